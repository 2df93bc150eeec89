//! The text of a release or an introduction as a list of blocks, and the outline of its headings.

use tera::Value;

use super::html::Html;
use super::rich::Origin;
use super::tags::Tags;
use super::{View, list};
use crate::link::ReleaseId;
use crate::model::notes::{Block, Heading};
use crate::model::text::{short_hash, truncate};
use crate::site::urls::Placed;

/// A longer list is shown as several, so that a browser can pass over those that are out of view.
const CHANGES_PER_LIST: usize = 50;
const DEEPEST_IN_OUTLINE: usize = 3;
const MAX_OUTLINE_CHARS: usize = 80;

pub struct Text {
    pub blocks: Value,
    pub outline: Value,
}

struct OutlineEntry<'a> {
    anchor: &'a str,
    text: &'a str,
    level: usize,
    change_count: usize,
}

/// The note's levels of headings, as far as they are open.
#[derive(Default)]
pub struct Levels(Vec<u8>);

impl Levels {
    /// The level on the page, where headings start at 2 and skip none.
    pub fn open(&mut self, level: u8) -> usize {
        self.0.retain(|&open| open < level);
        self.0.push(level);
        (self.0.len() + 1).min(6)
    }
}

impl View<'_> {
    pub(super) fn text(&self, placed: &[Placed], release: Option<ReleaseId>) -> Text {
        let mut blocks = Vec::new();
        let mut outline = Vec::new();
        let mut levels = Levels::default();
        let mut tags = Tags::All;
        let mut is_labelled = false;
        for placed in placed {
            let origin = Origin {
                note: placed.note,
                release,
            };
            match placed.block {
                Block::Heading(heading) => {
                    let (anchor, level) = (placed.anchor.as_str(), levels.open(heading.level));
                    blocks.push(self.heading(heading, anchor, level, origin));
                    if level <= DEEPEST_IN_OUTLINE {
                        outline.push(OutlineEntry {
                            anchor,
                            text: &heading.title.text,
                            level,
                            change_count: 0,
                        });
                    }
                    tags = if heading.components.is_empty() {
                        Tags::All
                    } else {
                        Tags::WithoutComponents
                    };
                }
                Block::Changes { start, .. } => {
                    if let Some(heading) = outline.last_mut() {
                        heading.change_count += placed.entries.len();
                    }
                    blocks.extend(self.lists(
                        placed,
                        *start,
                        origin,
                        tags,
                        std::mem::take(&mut is_labelled),
                    ));
                }
                Block::Prose(prose) => {
                    is_labelled = prose.is_label;
                    blocks.push(map! { kind: "prose", html: self.html(&prose.rich, origin), label: prose.is_label });
                }
                Block::FoldStart(summary) => {
                    blocks.push(map! { kind: "fold", html: self.html(summary, origin) });
                }
                Block::FoldEnd => blocks.push(map! { kind: "end_of_fold" }),
            }
        }
        let outline = outline.into_iter().map(|entry| {
            map! {
                anchor: entry.anchor,
                text: truncate(entry.text, MAX_OUTLINE_CHARS),
                level: entry.level,
                count: entry.change_count,
            }
        });
        Text {
            blocks: blocks.into(),
            outline: list(outline),
        }
    }

    fn lists(
        &self,
        placed: &Placed,
        first_number: Option<u64>,
        origin: Origin,
        tags: Tags,
        is_labelled: bool,
    ) -> Vec<Value> {
        let Some(release) = origin.release else {
            return Vec::new();
        };
        let entries = self.archive.changes.entries(release);
        let anchors = self.urls.entry_anchors(release);
        let mut lists = Vec::new();
        for start in placed.entries.clone().step_by(CHANGES_PER_LIST) {
            let end = placed.entries.end.min(start + CHANGES_PER_LIST);
            let changes =
                (start..end).map(|at| self.entry(&entries[at], &anchors[at], origin, tags));
            let mut items = Html::new(self.root);
            for at in start..end {
                self.write_entry(&mut items, &entries[at], &anchors[at], origin, tags);
            }
            let above = start - placed.entries.start;
            lists.push(map! {
                kind: "changes",
                start: first_number.map(|first| first + above as u64),
                replay: above == 0 && self.archive.evidence.is_replay(release, start),
                nested: is_labelled,
                items: items.value(),
                count: end - start,
                changes: self.for_own_templates(|| list(changes)),
            });
        }
        lists
    }

    fn heading(&self, heading: &Heading, anchor: &str, level: usize, origin: Origin) -> Value {
        let project = origin.release.map(|release| self.archive[release].project);
        let components = heading
            .components
            .iter()
            .filter_map(|name| self.archive.components.find(project?, name));
        let source = heading.source.as_ref();
        let commit = source.and_then(|source| source.commit.as_deref());
        sparse_map! { self;
            kind: "heading",
            level,
            anchor,
            repeats_title: heading.components.is_empty() && origin.release.is_some_and(|it| self.only_names(it, &heading.title.text)),
            html: self.html(&heading.title.rich, origin),
            components: list(components.map(|id| self.component_link(id))),
            commit: commit.map(short_hash),
            commit_url: source.zip(commit).map(|(source, hash)| source.repository.commit_url(hash)),
            compare_url: source.and_then(|source| source.compare_url.as_deref()),
        }
    }
}
