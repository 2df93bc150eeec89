//! The notes, projects, streams and releases of an archive.

use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;

use super::{DraftRelease, Id, NoteId, ProjectId, ReleaseId, StreamId, Table};
use crate::model::config::ProjectConfig;
use crate::model::diagnostic::Diagnostic;
use crate::model::history::History;
use crate::model::notes::{Body, Facts, Image, Note, Records, Section};
use crate::model::reference::Repository;
use crate::model::version::{Numbering, Version};

#[derive(Default)]
pub struct Catalog {
    pub notes: Table<NoteId, NoteFile>,
    pub projects: Table<ProjectId, Project>,
    pub streams: Table<StreamId, Stream>,
    /// By project, then in version order, so that ids of one project compare as their versions do.
    pub releases: Table<ReleaseId, Release>,
    /// The site's own `_index.md`.
    pub introduction: Option<NoteId>,
    /// The files of data that are shown.
    pub data: Vec<DataFile>,
    /// The releases that are left out as drafts. The preview has none, since it shows them.
    pub drafts: Vec<DraftRelease>,
}

pub struct DataFile {
    pub note: NoteId,
    /// Its name inside its folder, without the extension.
    pub stem: String,
    pub folder: String,
}

/// A note, and where in the archive it went.
pub struct NoteFile {
    /// What diagnostics and links call it.
    pub name: String,
    pub content: Arc<Note>,
    pub project: Option<ProjectId>,
    pub releases: Vec<ReleaseId>,
}

/// A folder of `content/`, or one package of a monorepo in it.
pub struct Project {
    pub name: String,
    pub title: String,
    pub package: Option<String>,
    /// The folder of `content/` that it is in.
    pub folder: String,
    pub config: ProjectConfig,
    pub numbering: Numbering,
    pub repository: Option<Repository>,
    /// That of its whole folder.
    pub history: Option<Arc<History>>,
    /// The notes that have text outside any release, an `_index.md` first.
    pub introductions: Vec<NoteId>,
    /// Oldest first, as are streams.
    pub releases: Vec<ReleaseId>,
    pub streams: Vec<StreamId>,
}

pub struct Stream {
    pub project: ProjectId,
    pub name: CompactString,
    /// Oldest first.
    pub releases: Vec<ReleaseId>,
}

pub struct Release {
    pub project: ProjectId,
    /// `None` for notes that have no version yet.
    pub stream: Option<StreamId>,
    pub version: Version,
    pub facts: Facts,
    /// What a bare `#12` refers to.
    pub repository: Option<Repository>,
    /// Where its files are in that repository. `None` before it is released.
    pub tag: Option<String>,
    /// Every section about this version, with its note. Never empty.
    pub sections: Vec<(NoteId, Section)>,
}

impl Project {
    /// Its releases, whose ids follow each other in version order.
    pub fn release_range(&self) -> Range<ReleaseId> {
        range_of(&self.releases)
    }
}

impl Stream {
    pub fn release_range(&self) -> Range<ReleaseId> {
        range_of(&self.releases)
    }
}

fn range_of(releases: &[ReleaseId]) -> Range<ReleaseId> {
    match (releases.first(), releases.last()) {
        (Some(&first), Some(last)) => first..last.next(),
        _ => ReleaseId::new(0)..ReleaseId::new(0),
    }
}

impl Catalog {
    pub fn records(&self) -> impl Iterator<Item = (&DataFile, &Records)> {
        let files = self.data.iter();
        files.filter_map(|file| Some((file, self.notes[file.note].content.records.as_ref()?)))
    }

    /// Those that a file of data may be about: the projects of its folder or, if that has none, of the site.
    pub fn projects_around(&self, file: &DataFile) -> Vec<ProjectId> {
        let mut projects: Vec<_> = self.projects.ids().collect();
        if self.notes[file.note].project.is_some() {
            projects.retain(|&id| self.projects[id].folder == file.folder);
        }
        projects
    }

    /// What a package of a monorepo is called: by its tags or its folder, and by a heading such as `# @shop/cart`.
    pub fn package_names(&self, id: ProjectId) -> impl Iterator<Item = &str> {
        let project = &self.projects[id];
        let introductions = project
            .introductions
            .iter()
            .filter_map(|&note| self.notes[note].content.introduction.as_ref());
        let titles =
            introductions.filter_map(|body| Some(body.headings().next()?.title.text.as_str()));
        project
            .package
            .as_deref()
            .into_iter()
            .chain(titles.filter(|_| project.package.is_some()))
    }

    /// The history that has the release's tag, and the place of the tag in it.
    pub fn git_tag(&self, release: ReleaseId) -> Option<(&History, usize)> {
        let release = &self.releases[release];
        Some((
            self.projects[release.project].history.as_deref()?,
            release.facts.git_tag?,
        ))
    }

    /// A warning about what the notes of a release say, at their start.
    pub fn warning(&self, release: ReleaseId, message: String, remedy: &str) -> Diagnostic {
        let (note, section) = &self.releases[release].sections[0];
        Diagnostic::warning(message, remedy)
            .in_file(&self.notes[*note].name)
            .on_line(section.line)
    }

    /// The release of that version, or else of one that differs only in trailing zeros.
    pub fn find_release(&self, project: ProjectId, version: &Version) -> Option<ReleaseId> {
        let releases = &self.projects[project].releases;
        let version = &version.read_in(self.projects[project].numbering);
        let exact = releases.binary_search_by(|&id| self.releases[id].version.cmp(version));
        let level =
            || releases.binary_search_by(|&id| self.releases[id].version.precedence(version));
        let at = exact.or_else(|_| level()).ok()?;
        Some(releases[at])
    }

    /// The last release of a version's stream before that version.
    pub fn earlier_in_stream(&self, project: ProjectId, version: &Version) -> Option<ReleaseId> {
        let releases = &self.projects[project].releases;
        let earlier =
            &releases[..releases.partition_point(|&id| self.releases[id].version < *version)];
        earlier
            .last()
            .copied()
            .filter(|&id| self.releases[id].version.series() == version.series())
    }

    /// Whether there is neither a release of that version nor a build of it.
    pub fn lacks(&self, project: ProjectId, version: &Version) -> bool {
        self.find_release(project, version).is_none() && self.builds_of(project, version).is_empty()
    }

    /// That release, or else the only build of that version.
    pub fn release_or_only_build(
        &self,
        project: ProjectId,
        version: &Version,
    ) -> Option<ReleaseId> {
        self.find_release(project, version)
            .or_else(|| match self.builds_of(project, version)[..] {
                [only] => Some(only),
                _ => None,
            })
    }

    /// The releases that are builds of that version, as 1.28.3+r1 is of 1.28.3.
    fn builds_of(&self, project: ProjectId, version: &Version) -> Vec<ReleaseId> {
        let version = version.read_in(self.projects[project].numbering);
        let mut builds = self.projects[project].releases.clone();
        builds.retain(|&id| self.releases[id].version.is_build_of(&version));
        builds
    }
}

impl Release {
    /// Whether people can install it: only then is it "latest", or the release that has a fix.
    pub fn is_shipped(&self) -> bool {
        self.status().is_none()
    }

    /// Whether it is one to tell people to move to.
    pub fn is_final(&self) -> bool {
        self.is_shipped() && !self.is_prerelease()
    }

    /// Why it has not shipped.
    pub fn status(&self) -> Option<&'static str> {
        self.facts.statuses().next()
    }

    pub fn is_prerelease(&self) -> bool {
        self.facts
            .prerelease
            .unwrap_or(self.version.is_prerelease())
    }

    /// Its sections without that of its tag. There are none where the tag is all that is known of it.
    pub fn notes(&self) -> impl Iterator<Item = &(NoteId, Section)> {
        self.sections
            .iter()
            .filter(|(_, section)| section.facts.git_tag.is_none())
    }

    pub fn has_notes(&self) -> bool {
        self.notes().next().is_some()
    }

    /// Whether nothing tells what it changed. The notes of a final release speak for its pre-releases.
    pub fn is_tag_only(&self) -> bool {
        !self.has_notes()
            && !self.is_prerelease()
            && self.bodies().all(|body| body.blocks.is_empty())
    }

    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.sections.iter().map(|(_, section)| &*section.body)
    }

    /// Those of the first section that has any, since a second one would repeat them.
    pub fn images(&self) -> &[Image] {
        self.bodies()
            .find(|body| !body.images.is_empty())
            .map_or(&[], |body| &body.images)
    }

    pub fn new_contributors(&self) -> impl Iterator<Item = &str> {
        self.bodies()
            .flat_map(|body| &body.new_contributors)
            .map(CompactString::as_str)
    }
}
