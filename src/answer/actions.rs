//! "What must I read before I upgrade?"

use std::ops::Range;

use foldhash::HashSet;
use serde::Serialize;

use super::contents::Way;
use crate::link::{Archive, ChangeId, NoteId, ReleaseId};
use crate::model::category::Category;
use crate::model::notes::{ActionKind, Block, Entry, Prose};

const REQUIRED_STOP: &str = "Upgrade to this release before you go on to a later one.";

pub struct Action<'a> {
    pub kind: ActionKind,
    pub release: ReleaseId,
    pub source: Source<'a>,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Change(ChangeId),
    Prose {
        prose: &'a Prose,
        note: NoteId,
        /// The place among the release's blocks of the heading above it, and that heading's words.
        heading: Option<(usize, &'a str)>,
    },
    Metadata,
}

/// Which releases of a move an action of prose or metadata counts in.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Any whose version is between the start and the target. The same words count again in each.
    Between,
    /// Those that the target follows from and the start does not.
    Gained,
    Target,
}

impl Scope {
    pub fn of(kind: ActionKind) -> Self {
        match kind {
            ActionKind::RequiredStop => Self::Between,
            ActionKind::KnownIssue => Self::Target,
            _ => Self::Gained,
        }
    }
}

/// What a reader who gets this change has to do with it.
pub fn action_of(archive: &Archive, change: ChangeId) -> Option<ActionKind> {
    match archive[change].category {
        Some(Category::Breaking) => Some(ActionKind::Breaking),
        _ if archive[change].wording.details().is_upgrade_note => Some(ActionKind::UpgradeNote),
        Some(Category::Removed) if !is_housekeeping(&archive[change].wording) => {
            Some(ActionKind::Removal)
        }
        Some(Category::Deprecated) => Some(ActionKind::Deprecation),
        _ => None,
    }
}

/// The title of a pull request or a commit that merely opens with "Remove" is mostly about code that no user sees.
fn is_housekeeping(entry: &Entry) -> bool {
    !entry.is_category_stated && (entry.pull_request.is_some() || entry.commit.is_some())
}

/// What a release's metadata and prose ask of a reader, whatever the way.
pub fn own_actions(archive: &Archive, release: ReleaseId) -> Vec<Action<'_>> {
    let mut actions = Vec::new();
    if archive[release].facts.is_required_stop {
        actions.push(Action {
            kind: ActionKind::RequiredStop,
            release,
            source: Source::Metadata,
        });
    }
    let sections = archive[release].sections.iter();
    let blocks =
        sections.flat_map(|(note, section)| section.body.blocks.iter().map(|block| (*note, block)));
    let mut heading = None;
    for (at, (note, block)) in blocks.enumerate() {
        match block {
            Block::Heading(above) => heading = Some((at, above.title.text.as_str())),
            Block::Prose(
                prose @ Prose {
                    action: Some(kind), ..
                },
            ) => {
                actions.push(Action {
                    kind: *kind,
                    release,
                    source: Source::Prose {
                        prose,
                        note,
                        heading,
                    },
                });
            }
            _ => {}
        }
    }
    actions
}

/// Oldest release first, and the most severe first within one. `changes` are those that the target gains, with the
/// releases that bring them. Prose that several releases repeat is there once.
pub(super) fn on_the_way<'a>(
    archive: &'a Archive,
    way: &Way,
    changes: impl Iterator<Item = (ChangeId, ReleaseId)>,
) -> Vec<Action<'a>> {
    let mut actions = Vec::new();
    let gained: HashSet<_> = way.gained.iter().copied().collect();
    for &release in &archive[archive[way.to].project].releases {
        let applies = |kind: ActionKind| match Scope::of(kind) {
            Scope::Between => way.from < release && release < way.to,
            Scope::Target => release == way.to && way.from != way.to,
            Scope::Gained => gained.contains(&release),
        };
        actions.extend(
            own_actions(archive, release)
                .into_iter()
                .filter(|action| applies(action.kind)),
        );
    }
    let mut seen = HashSet::default();
    actions.retain(|action| {
        Scope::of(action.kind) == Scope::Between || seen.insert(action.parts(archive).join("\n"))
    });
    for (change, release) in changes {
        if let Some(kind) = action_of(archive, change) {
            actions.push(Action {
                kind,
                release,
                source: Source::Change(change),
            });
        }
    }
    actions.sort_by_key(|action| (action.release, action.kind as u8));
    actions
}

impl<'a> Action<'a> {
    pub fn change(&self) -> Option<ChangeId> {
        match self.source {
            Source::Change(change) => Some(change),
            _ => None,
        }
    }

    /// The heading that names its subject. One in brackets is an aside, such as "(Read this first)".
    pub fn title(&self) -> Option<&'a str> {
        match self.source {
            Source::Prose {
                prose,
                heading: Some((_, title)),
                ..
            } if prose.is_titled && !title.starts_with('(') => Some(title),
            _ => None,
        }
    }

    /// Its whole text, as words and code by turns. The first is words, and may be empty.
    pub fn parts(&self, archive: &Archive) -> Vec<String> {
        let mut parts = match self.source {
            Source::Change(change) => split(
                &archive[change].wording.text,
                &archive[change].wording.details().code_blocks,
            ),
            Source::Prose { prose, .. } => split(&prose.text, &prose.code_blocks),
            Source::Metadata => vec![REQUIRED_STOP.to_owned()],
        };
        if let Some(title) = self.title() {
            parts[0] = format!("{title}\n{}", parts[0]).trim_end().to_owned();
        }
        parts
    }
}

fn split(text: &str, code_blocks: &[Range<usize>]) -> Vec<String> {
    let mut parts = Vec::new();
    let mut done = 0;
    for code in code_blocks {
        parts.extend([text[done..code.start].trim(), &text[code.clone()]].map(String::from));
        done = code.end;
    }
    parts.push(text[done..].trim().to_owned());
    parts
}
