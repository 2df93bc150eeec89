//! The archive's tables. Rows refer to each other by dense ids, and `archive[id]` looks one up.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut, Range};
use std::sync::{Arc, OnceLock};

use compact_str::CompactString;
use foldhash::HashMap;

use super::trackers::Trackers;
use crate::config::ProjectConfig;
use crate::notes::{Body, Bundled, Entry, Facts, Few, Image, ImageStatus};
use crate::parse::Parsed;
use crate::reference::{ForgeItem, Reference, Repository};
use crate::source::File;
use crate::version::Version;

#[derive(Default)]
pub struct Archive {
    pub projects: Vec<Project>,
    pub streams: Vec<Stream>,
    /// By project, then in version order, so that ids of one project compare as their versions do.
    pub releases: Vec<Release>,
    pub changes: Vec<Change>,
    /// In the order of their references.
    pub issues: Vec<Issue>,
    /// By project, then by name.
    pub components: Vec<Component>,
    pub notes: Vec<Note>,
    /// The site's own `_index.md`.
    pub introduction: Option<NoteId>,
    /// Files published as they are, by their name in the site's folder.
    pub attachments: BTreeMap<String, Attachment>,
    pub(super) trackers: Trackers,
    pub(super) issue_ids: HashMap<Reference, IssueId>,
    pub(super) pull_requests: HashMap<ForgeItem, Few<ChangeId>>,
    pub(super) note_ids: HashMap<String, NoteId>,
}

macro_rules! tables {
    ($($id:ident: $table:ident of $row:ty, all $all:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);

        impl $id {
            pub fn new(index: usize) -> Self {
                Self(index.try_into().expect("a table has fewer than 2^32 rows"))
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Archive {
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = $id> + use<> {
                (0..self.$table.len()).map($id::new)
            }
        }

        impl Index<$id> for Archive {
            type Output = $row;

            fn index(&self, id: $id) -> &$row {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$id> for Archive {
            fn index_mut(&mut self, id: $id) -> &mut $row {
                &mut self.$table[id.index()]
            }
        }
    )*};
}

tables! {
    ProjectId: projects of Project, all project_ids;
    StreamId: streams of Stream, all stream_ids;
    ReleaseId: releases of Release, all release_ids;
    ChangeId: changes of Change, all change_ids;
    IssueId: issues of Issue, all issue_ids;
    ComponentId: components of Component, all component_ids;
    NoteId: notes of Note, all note_ids;
}

/// A folder of `content/`, or one package of a monorepo in it.
pub struct Project {
    pub name: String,
    pub slug: CompactString,
    pub title: String,
    pub package: Option<String>,
    pub config: ProjectConfig,
    pub repository: Option<Repository>,
    /// The notes that have text outside any release, an `_index.md` first.
    pub introductions: Vec<NoteId>,
    /// Oldest first, as are streams.
    pub releases: Vec<ReleaseId>,
    pub streams: Vec<StreamId>,
    pub components: Vec<ComponentId>,
    /// By a name as written, in lower case.
    pub(super) component_ids: HashMap<CompactString, ComponentId>,
}

pub struct Stream {
    pub project: ProjectId,
    pub name: CompactString,
    /// Oldest first.
    pub releases: Vec<ReleaseId>,
    /// The releases whose predecessor is in another stream.
    pub(super) entrances: Vec<ReleaseId>,
}

pub struct Release {
    pub project: ProjectId,
    /// `None` for notes that have no version yet.
    pub stream: Option<StreamId>,
    pub version: Version,
    pub slug: CompactString,
    pub facts: Facts,
    /// What a bare `#12` refers to.
    pub repository: Option<Repository>,
    /// One for each time that the notes tell of this version.
    pub parts: Vec<Part>,
    /// The changes that it lists, in the order of its parts.
    pub lines: Vec<Line>,
    /// The nearest release of the archive whose changes this one has.
    pub parent: Option<ReleaseId>,
    /// Whether the notes name a predecessor that the archive lacks.
    pub has_gap: bool,
    pub successors: Vec<ReleaseId>,
    /// Its place and its descendants' places in a walk through the lineage.
    pub(super) descent: Range<u32>,
}

pub struct Part {
    pub note: NoteId,
    pub body: Arc<Body>,
    pub anchor: Option<String>,
    /// How many of the release's lines come from the parts before it.
    pub(super) first_line: u32,
}

pub struct Line {
    pub entry: Arc<Entry>,
    pub change: ChangeId,
    /// It depends on this release's notes alone, so links to it outlive other releases coming and going.
    pub anchor: CompactString,
    /// Whether its section lists history that had shipped before.
    pub is_replay: bool,
}

pub struct Change {
    /// The wording of its first appearance.
    pub entry: Arc<Entry>,
    pub pull_request: Option<ForgeItem>,
    /// One for each release that lists it, in version order. Never empty.
    pub appearances: Few<Appearance>,
    pub issues: Few<IssueId>,
    pub components: Few<ComponentId>,
    /// What it is a backport of. An original is never itself a backport.
    pub original: Option<(ChangeId, Reason)>,
    pub backports: Vec<ChangeId>,
    /// Always an earlier change, so a chain of reverts ends.
    pub reverts: Option<ChangeId>,
    pub reverted_by: Vec<ChangeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Appearance {
    pub release: ReleaseId,
    pub line: u32,
}

/// Why a change is taken for a backport.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Declared,
    Stated,
    SameTitle,
    SharedKey,
}

pub struct Issue {
    pub reference: Reference,
    pub label: CompactString,
    /// The address of its page, from the site's root.
    pub path: String,
    /// Its page in its tracker.
    pub url: Option<String>,
    pub changes: Few<ChangeId>,
    /// The releases that name it outside any change.
    pub mentions: Vec<ReleaseId>,
}

pub struct Component {
    pub project: ProjectId,
    pub name: CompactString,
    pub slug: CompactString,
    pub repository: Option<Repository>,
    /// In the version order of their first appearance.
    pub changes: Vec<ChangeId>,
    /// When its image was added, rebuilt or removed, in version order.
    pub images: Vec<(ReleaseId, ImageStatus)>,
}

/// A file that was read as notes.
pub struct Note {
    pub file: File,
    pub parsed: Arc<Parsed>,
    pub project: Option<ProjectId>,
    pub releases: Vec<ReleaseId>,
    /// The releases that each fragment of the file is in.
    pub(super) anchors: OnceLock<HashMap<String, Vec<ReleaseId>>>,
}

pub struct Attachment {
    pub file: File,
    pub path: String,
}

impl Release {
    /// Whether people can install it: only then is it "latest", or the release that has a fix.
    pub fn is_shipped(&self) -> bool {
        self.status().is_none()
    }

    /// Why it has not shipped.
    pub fn status(&self) -> Option<&str> {
        self.facts.statuses().next()
    }

    pub fn is_prerelease(&self) -> bool {
        self.facts.prerelease || self.version.is_prerelease()
    }

    /// Each once, though two parts may tell of it.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.parts
            .iter()
            .map(|part| &part.body.images)
            .find(|images| !images.is_empty())
            .into_iter()
            .flatten()
    }

    pub fn bundled(&self) -> impl Iterator<Item = &Bundled> {
        self.parts
            .iter()
            .map(|part| &part.body.bundled)
            .find(|bundled| !bundled.is_empty())
            .into_iter()
            .flatten()
    }
}

impl Change {
    pub fn first_release(&self) -> ReleaseId {
        self.appearances[0].release
    }

    pub fn pull_request_url(&self) -> Option<String> {
        self.pull_request.as_ref()?.pull_request_url()
    }
}

impl Issue {
    /// The releases that first list each of its changes, and those that name it in prose.
    pub fn releases<'a>(&'a self, archive: &'a Archive) -> impl Iterator<Item = ReleaseId> {
        self.changes
            .iter()
            .map(|&change| archive[change].first_release())
            .chain(self.mentions.iter().copied())
    }
}

impl Reason {
    pub fn is_inferred(self) -> bool {
        matches!(self, Self::SameTitle | Self::SharedKey)
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Declared => "declared in metadata",
            Self::Stated => "its title says so",
            Self::SameTitle => "same repository and title as a change in a newer stream",
            Self::SharedKey => "it quotes the key of a change in a newer stream",
        }
    }
}

impl Archive {
    pub fn project_path(&self, project: ProjectId) -> String {
        ["releases/", &self[project].slug, "/"].concat()
    }

    pub fn stream_path(&self, stream: StreamId) -> String {
        [
            "streams/",
            &self[self[stream].project].slug,
            "/",
            &self[stream].name,
            "/",
        ]
        .concat()
    }

    pub fn release_path(&self, release: ReleaseId) -> String {
        [
            "releases/",
            &self[self[release].project].slug,
            "/",
            &self[release].slug,
            "/",
        ]
        .concat()
    }

    pub fn component_path(&self, component: ComponentId) -> String {
        [
            "components/",
            &self[self[component].project].slug,
            "/",
            &self[component].slug,
            "/",
        ]
        .concat()
    }

    pub fn line(&self, appearance: Appearance) -> &Line {
        &self[appearance.release].lines[appearance.line as usize]
    }

    /// The file that a line was written in.
    pub fn note_of(&self, appearance: Appearance) -> NoteId {
        let parts = &self[appearance.release].parts;
        parts[parts.partition_point(|part| part.first_line <= appearance.line) - 1].note
    }

    /// The address of a change on the page of one release.
    pub fn appearance_path(&self, appearance: Appearance) -> String {
        let release = &self[appearance.release];
        [
            "releases/",
            &self[release.project].slug,
            "/",
            &release.slug,
            "/#",
            &self.line(appearance).anchor,
        ]
        .concat()
    }

    /// The changes that a release lists, each once, with the line that lists it.
    pub fn listed(&self, release: ReleaseId) -> impl Iterator<Item = &Line> {
        let is_first = move |&(at, line): &(usize, &Line)| {
            self.appearance_in(line.change, release)
                .is_some_and(|it| it.line as usize == at)
        };
        self[release]
            .lines
            .iter()
            .enumerate()
            .filter(is_first)
            .map(|(_, line)| line)
    }

    pub fn appearance_in(&self, change: ChangeId, release: ReleaseId) -> Option<Appearance> {
        let appearances = &self[change].appearances;
        appearances
            .binary_search_by_key(&release, |it| it.release)
            .ok()
            .map(|at| appearances[at])
    }

    /// The newest of `releases` to have shipped, and a final one if there is any.
    pub fn latest(&self, releases: &[ReleaseId]) -> Option<ReleaseId> {
        let shipped = || releases.iter().copied().filter(|&id| self[id].is_shipped());
        shipped()
            .rfind(|&id| !self[id].is_prerelease())
            .or_else(|| shipped().next_back())
    }

    /// `releases` by date and then by version, newest first, without those that are still to come.
    pub fn newest_first(&self, releases: impl IntoIterator<Item = ReleaseId>) -> Vec<ReleaseId> {
        let mut releases: Vec<_> = releases
            .into_iter()
            .filter(|&id| !self[id].facts.unreleased)
            .collect();
        releases.sort_by_key(|&id| std::cmp::Reverse((self[id].facts.date, id)));
        releases
    }

    /// The release of that version, or else of one that differs only in trailing zeros.
    pub fn find_release(&self, project: ProjectId, version: &Version) -> Option<ReleaseId> {
        let releases = &self[project].releases;
        let exact = releases.binary_search_by(|&id| self[id].version.cmp(version));
        exact
            .or_else(|_| releases.binary_search_by(|&id| self[id].version.precedence(version)))
            .ok()
            .map(|at| releases[at])
    }

    /// Whether a change is filed under security, or names an advisory.
    pub fn is_security(&self, change: ChangeId) -> bool {
        let change = &self[change];
        change.entry.category == Some(crate::category::Category::Security)
            || change
                .issues
                .iter()
                .any(|&issue| self[issue].reference.is_advisory())
    }
}
