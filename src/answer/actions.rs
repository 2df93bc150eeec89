//! "What must I read before I upgrade?"

use foldhash::HashSet;
use serde::Serialize;

use super::Mark;
use super::contents::Way;
use crate::link::{Archive, ChangeId, NoteId, ReleaseId};
use crate::model::category::Category;
use crate::model::notes::{ActionKind, Block, Entry, Point, Prose};

const REQUIRED_STOP: &str = "Upgrade to this release before you go on to a later one. The route says where a later patch will do.";

pub struct Action<'a> {
    pub kind: ActionKind,
    pub release: ReleaseId,
    pub source: Source<'a>,
    /// The release of the route before which a reader must see it. For an upstream's action, that is the vendor's.
    pub stop: ReleaseId,
    /// What the report says beside its change.
    pub marks: Vec<Mark>,
    /// Where earlier actions have made some of its points, the other ones.
    pub only_points: Option<Vec<&'a Point>>,
    /// The last release that says some of it again.
    pub repeated_up_to: Option<ReleaseId>,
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
        actions.push(Action::new(
            ActionKind::RequiredStop,
            release,
            Source::Metadata,
        ));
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
                let source = Source::Prose {
                    prose,
                    note,
                    heading,
                };
                actions.push(Action::new(*kind, release, source));
            }
            _ => {}
        }
    }
    actions
}

/// Oldest release first, and the most severe first within one. `changes` are those that the target gains, with the
/// releases that bring them and their marks. If the move `goes_on`, its target is only a stop.
pub(super) fn on_the_way<'a>(
    archive: &'a Archive,
    way: &Way,
    goes_on: bool,
    changes: impl Iterator<Item = (ChangeId, ReleaseId, Vec<Mark>)>,
) -> Vec<Action<'a>> {
    let mut actions = Vec::new();
    let gained: HashSet<_> = way.gained.iter().copied().collect();
    for &release in &archive[archive[way.to].project].releases {
        let applies = |kind: ActionKind| match Scope::of(kind) {
            Scope::Between => {
                way.from < release && (release < way.to || (release == way.to && goes_on))
            }
            Scope::Target => release == way.to && way.from != way.to,
            Scope::Gained => gained.contains(&release),
        };
        actions.extend(
            own_actions(archive, release)
                .into_iter()
                .filter(|action| applies(action.kind)),
        );
    }
    for (change, release, marks) in changes {
        if let Some(kind) = action_of(archive, change) {
            let action = Action::new(kind, release, Source::Change(change));
            actions.push(Action { marks, ..action });
        }
    }
    actions.sort_by_key(|action| (action.release, action.kind as u8));
    actions
}

impl<'a> Action<'a> {
    pub fn new(kind: ActionKind, release: ReleaseId, source: Source<'a>) -> Self {
        Self {
            kind,
            release,
            source,
            stop: release,
            marks: Vec::new(),
            only_points: None,
            repeated_up_to: None,
        }
    }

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

    /// The same words under another title, or about another component, are another action.
    pub fn subject(&self, archive: &Archive) -> String {
        match self.source {
            Source::Change(change) => archive.components.names_of_change(change).join(", "),
            _ => self.title().unwrap_or_default().to_owned(),
        }
    }

    /// Its text, as words and code by turns. The first is words, and may be empty.
    pub fn parts(&self, archive: &Archive) -> Vec<String> {
        let title = Vec::from_iter(self.title().map(|it| vec![it.to_owned()]));
        let texts = match (self.source, &self.only_points) {
            (_, Some(points)) => points.iter().map(|it| it.prose.parts()).collect(),
            (Source::Change(change), _) => vec![archive[change].wording.parts()],
            (Source::Prose { prose, .. }, _) => vec![prose.parts()],
            (Source::Metadata, _) => vec![vec![REQUIRED_STOP.to_owned()]],
        };
        let mut parts = vec![String::new()];
        for text in [title, texts].concat() {
            let last = parts.pop().unwrap_or_default();
            parts.push(format!("{last}\n{}", text[0]).trim().to_owned());
            parts.extend_from_slice(&text[1..]);
        }
        parts
    }
}
