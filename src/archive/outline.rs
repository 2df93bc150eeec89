//! The blocks of a release in reading order, with the anchors that its page gives their headings.

use foldhash::HashMap;

use super::{Archive, Line, NoteId, ReleaseId};
use crate::notes::{Block, Body};
use crate::slug;
use crate::text::pattern;

pub struct Placed<'a> {
    pub note: NoteId,
    pub block: &'a Block,
    /// Of a heading. Empty for any other block.
    pub anchor: String,
    /// Of a list of changes.
    pub lines: &'a [Line],
}

impl Archive {
    pub fn outline(&self, release: ReleaseId) -> impl Iterator<Item = Placed<'_>> {
        place(
            self[release]
                .parts
                .iter()
                .map(|part| (part.note, &*part.body)),
            &self[release].lines,
        )
    }

    /// The text that these notes have outside any release.
    pub fn outline_of_introductions<'a>(
        &'a self,
        notes: &'a [NoteId],
    ) -> impl Iterator<Item = Placed<'a>> {
        place(
            notes
                .iter()
                .filter_map(|&note| Some((note, self[note].parsed.introduction.as_ref()?))),
            &[],
        )
    }
}

fn place<'a>(
    bodies: impl Iterator<Item = (NoteId, &'a Body)>,
    mut lines: &'a [Line],
) -> impl Iterator<Item = Placed<'a>> {
    let mut repeats: HashMap<String, usize> = HashMap::default();
    bodies
        .flat_map(|(note, body)| body.blocks.iter().map(move |block| (note, block)))
        .map(move |(note, block)| {
            let mut placed = Placed {
                note,
                block,
                anchor: String::new(),
                lines: &[],
            };
            match block {
                Block::Changes { entries, .. } => {
                    placed.lines = lines.split_off(..entries.len()).unwrap_or_default()
                }
                Block::Heading(heading) => {
                    let name = slug::anchor(
                        heading
                            .components
                            .first()
                            .map_or(&heading.title.text, |first| first),
                    );
                    let name = if name.is_empty() {
                        "section".to_owned()
                    } else {
                        name
                    };
                    let count = repeats
                        .entry(name.clone())
                        .or_insert(usize::from(is_reserved(&name)));
                    placed.anchor = if *count == 0 {
                        name
                    } else {
                        format!("{name}-{count}")
                    };
                    *count += 1;
                }
                _ => {}
            }
            placed
        })
}

/// The anchors that a page gives its changes and its own parts.
fn is_reserved(anchor: &str) -> bool {
    pattern!(r"^(pr-[0-9]+|c-[0-9a-f]{6}|_main|relsite-errors)$").is_match(anchor)
}
