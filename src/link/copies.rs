//! Keeps a release from being listed twice, where one file repeats another.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::NoteId;
use crate::model::notes::{Block, Body, Section};

/// A version with more sections than this is in no copies of one file.
const MAX_COMPARED: usize = 8;

/// Empties each section whose every change and every key is in another section of its version. It still gives its facts.
pub fn leave_out(sections: &mut [(NoteId, Section)]) {
    let mut by_version: HashMap<&str, Vec<usize>> = HashMap::default();
    for (at, (_, section)) in sections.iter().enumerate() {
        by_version
            .entry(section.version.as_str())
            .or_default()
            .push(at);
    }
    let mut copies = HashSet::default();
    for rivals in by_version
        .into_values()
        .filter(|it| (2..=MAX_COMPARED).contains(&it.len()))
    {
        for &at in rivals.iter().rev() {
            let (note, own) = &sections[at];
            let has_it_all = |other: &usize| {
                let (their_note, theirs) = &sections[*other];
                their_note != note
                    && !copies.contains(other)
                    && theirs.facts.draft == own.facts.draft
                    && repeats(&own.body, &theirs.body)
            };
            if rivals.iter().any(has_it_all) {
                copies.insert(at);
            }
        }
    }
    for at in copies {
        sections[at].1.body = Arc::default();
    }
}

fn repeats(copy: &Body, original: &Body) -> bool {
    fn words(body: &Body) -> HashSet<(&str, String)> {
        let of_entries = body
            .entries()
            .map(|it| (it.text.as_str(), it.components.join(" ")));
        let of_prose = body.blocks.iter().filter_map(|block| match block {
            Block::Prose(prose) => Some((prose.text.as_str(), String::new())),
            _ => None,
        });
        of_entries.chain(of_prose).collect()
    }
    let keys = |body: &Body| -> HashSet<_> {
        body.texts()
            .flat_map(|it| it.mentions())
            .map(|it| it.reference.clone())
            .collect()
    };
    copy.entries().next().is_some()
        && copy.images.is_empty()
        && copy.bundled.is_empty()
        && words(copy).is_subset(&words(original))
        && keys(copy).is_subset(&keys(original))
}
