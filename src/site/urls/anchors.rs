//! The anchors that a page gives its headings, entries and images.

use std::ops::Range;

use compact_str::{CompactString, ToCompactString, format_compact};
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::link::{Archive, LinkedEntry, NoteId, ReleaseId};
use crate::model::notes::{Block, Body, Heading};
use crate::model::slug;
use crate::model::text::pattern;

/// A block in its place on a page.
pub struct Placed<'a> {
    pub note: NoteId,
    pub block: &'a Block,
    /// Of a heading. Empty for any other block.
    pub anchor: String,
    /// Which of the release's entries a list of changes holds.
    pub entries: Range<usize>,
}

/// The blocks of a release, in reading order.
pub fn outline(archive: &Archive, release: ReleaseId) -> Vec<Placed<'_>> {
    place(
        archive[release]
            .sections
            .iter()
            .map(|(note, section)| (*note, &*section.body)),
    )
}

/// The text that these notes have outside any release.
pub fn outline_of_introductions<'a>(archive: &'a Archive, notes: &[NoteId]) -> Vec<Placed<'a>> {
    place(
        notes
            .iter()
            .filter_map(|&note| Some((note, archive[note].content.introduction.as_ref()?))),
    )
}

fn place<'a>(bodies: impl Iterator<Item = (NoteId, &'a Body)>) -> Vec<Placed<'a>> {
    let mut placed = Vec::new();
    let mut uses = HashMap::default();
    let mut entry_count = 0;
    for (note, body) in bodies {
        for block in &body.blocks {
            let start = entry_count;
            let mut anchor = String::new();
            match block {
                Block::Changes { entries, .. } => entry_count += entries.len(),
                Block::Heading(heading) => anchor = heading_anchor(heading, &mut uses),
                _ => {}
            }
            placed.push(Placed {
                note,
                block,
                anchor,
                entries: start..entry_count,
            });
        }
    }
    placed
}

/// `uses` counts the headings above by their names.
fn heading_anchor(heading: &Heading, uses: &mut HashMap<String, usize>) -> String {
    let mut name = slug::anchor(
        heading
            .components
            .first()
            .map_or(&heading.title.text, |first| first),
    );
    if name.is_empty() {
        name = "section".to_owned();
    }
    let count = uses
        .entry(name.clone())
        .or_insert(usize::from(is_reserved(&name)));
    let anchor = if *count == 0 {
        name
    } else {
        format!("{name}-{count}")
    };
    *count += 1;
    anchor
}

/// The anchors that a page gives its entries and its own parts.
fn is_reserved(anchor: &str) -> bool {
    pattern!(r"^(pr-[0-9]+|c-[0-9a-f]{6}|_main|relsite-errors)$").is_match(anchor)
}

/// They depend on one release's notes alone, so links to them outlive other releases coming and going.
pub(super) fn of_entries(entries: &[LinkedEntry]) -> Vec<CompactString> {
    let mut uses: HashMap<CompactString, u32> = HashMap::default();
    let mut anchors = Vec::with_capacity(entries.len());
    for LinkedEntry { entry, .. } in entries {
        let name = match &entry.pull_request {
            Some(item) => CompactString::const_new("pr-") + &item.number.to_compact_string(),
            None => format_compact!("c-{:06x}", xxh3_64(entry.text.as_bytes()) & 0xff_ffff),
        };
        let count = uses.entry(name.clone()).or_default();
        *count += 1;
        anchors.push(if *count == 1 {
            name
        } else {
            format_compact!("{name}-{count}")
        });
    }
    anchors
}

pub fn image_anchor(name: &str) -> String {
    ["image-", &slug::slug(name)].concat()
}

/// That of a place which a note names itself. The prefix keeps it from the page's own ids, as on GitHub.
pub fn named_anchor(name: &str) -> String {
    ["user-content-", &slug::anchor(name)].concat()
}
