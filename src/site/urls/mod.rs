//! Where everything of the archive is on the site. URLs start from the site's root, and are made of slugs alone.

mod anchors;
mod files;
mod fragments;
mod issues;
mod links;

use std::collections::BTreeMap;

use compact_str::CompactString;
use rayon::prelude::*;

pub use self::anchors::{Placed, image_anchor, named_anchor, outline, outline_of_introductions};
pub use self::files::{Attachment, Form, PublishedFile};
pub use self::issues::IssueKey;
use self::issues::IssuePaths;
pub use self::links::Destination;
use self::links::Links;
use crate::answer::{Action, Basis, FirstRelease, Source};
use crate::link::{
    Archive, Change, ChangeId, ComponentId, Evidence, IssueId, LinkedEntry, ProjectId, Regression,
    RegressionId, ReleaseId, StreamId, Table, ToldIn,
};
use crate::model::slug::{Slugs, slug};

pub struct Urls {
    project_slugs: Table<ProjectId, CompactString>,
    release_slugs: Table<ReleaseId, CompactString>,
    projects: Table<ProjectId, String>,
    streams: Table<StreamId, String>,
    releases: Table<ReleaseId, String>,
    components: Table<ComponentId, String>,
    pub issues: IssuePaths,
    entry_anchors: Table<ReleaseId, Vec<CompactString>>,
    regressions: Table<RegressionId, String>,
    links: Links,
    /// The files that are published beside the pages, by their name in the site's folder.
    pub attachments: BTreeMap<String, Attachment>,
}

impl Urls {
    pub fn new(archive: &Archive, attachments: Vec<PublishedFile>, groups_issues: bool) -> Self {
        let catalog = &archive.catalog;
        let mut taken = Slugs::reserving(&["index.html"]);
        let project_slugs: Table<ProjectId, _> = catalog
            .projects
            .rows()
            .iter()
            .map(|project| taken.claim(&project.name))
            .collect();
        let (mut release_slugs, mut components) = (Table::default(), Table::default());
        for (id, project) in catalog.projects.iter() {
            let mut taken = Slugs::default();
            for &release in &project.releases {
                release_slugs.push(taken.claim(archive[release].version.as_str()));
            }
            let mut taken = Slugs::reserving(&["index.html", "page"]);
            for &component in archive.components.of_project(id) {
                components.push(format!(
                    "components/{}/{}/",
                    project_slugs[id],
                    taken.claim(&archive[component].name)
                ));
            }
        }
        let (issues, entry_anchors) = rayon::join(
            || IssuePaths::new(archive, groups_issues),
            || entry_anchors(archive),
        );
        let mut urls = Self {
            projects: project_slugs
                .rows()
                .iter()
                .map(|slug| format!("releases/{slug}/"))
                .collect(),
            streams: catalog
                .streams
                .rows()
                .iter()
                .map(|stream| {
                    format!(
                        "streams/{}/{}/",
                        project_slugs[stream.project],
                        slug(&stream.name)
                    )
                })
                .collect(),
            releases: catalog
                .releases
                .iter()
                .map(|(id, release)| {
                    format!(
                        "releases/{}/{}/",
                        project_slugs[release.project], release_slugs[id]
                    )
                })
                .collect(),
            project_slugs,
            release_slugs,
            components,
            issues,
            entry_anchors,
            regressions: Table::default(),
            links: Links::new(archive),
            attachments: files::attachments(attachments),
        };
        urls.regressions = urls.of_regressions(archive);
        urls
    }

    pub fn project_slug(&self, id: ProjectId) -> &str {
        &self.project_slugs[id]
    }

    pub fn release_slug(&self, id: ReleaseId) -> &str {
        &self.release_slugs[id]
    }

    pub fn project(&self, id: ProjectId) -> &str {
        &self.projects[id]
    }

    pub fn stream(&self, id: StreamId) -> &str {
        &self.streams[id]
    }

    pub fn release(&self, id: ReleaseId) -> &str {
        &self.releases[id]
    }

    pub fn component(&self, id: ComponentId) -> &str {
        &self.components[id]
    }

    /// It has a fragment where issues share pages.
    pub fn issue(&self, id: IssueId) -> &str {
        self.issues.path(IssueKey {
            issue: id,
            alias: None,
        })
    }

    /// The page that compares two releases of a project.
    pub fn comparison(&self, archive: &Archive, from: ReleaseId, to: ReleaseId) -> String {
        let query = form_urlencoded::Serializer::new(String::new())
            .append_pair("project", self.project_slug(archive[to].project))
            .append_pair("from", archive[from].version.as_str())
            .append_pair("to", archive[to].version.as_str())
            .finish();
        format!("compare/?{query}")
    }

    /// One for each of the release's entries.
    pub fn entry_anchors(&self, release: ReleaseId) -> &[CompactString] {
        &self.entry_anchors[release]
    }

    /// The first entry of each change that a release lists, with its anchor.
    pub fn listed_with_anchors<'a>(
        &'a self,
        archive: &'a Archive,
        release: ReleaseId,
    ) -> impl Iterator<Item = (&'a LinkedEntry, &'a str)> {
        let anchors = self.entry_anchors[release]
            .iter()
            .map(CompactString::as_str);
        let entries = archive.changes.entries(release).iter().zip(anchors);
        entries.filter(|(linked, _)| !linked.is_repeat)
    }

    /// The anchor of the entry that shows a change, on the page of its release.
    pub fn anchor_of(&self, evidence: Evidence) -> Option<&str> {
        Some(&self.entry_anchors[evidence.release][evidence.entry? as usize])
    }

    /// The anchor of the entry whose words readers get for a change, on the page of `worded_in`.
    pub fn anchor_of_wording(&self, change: &Change) -> &str {
        &self.entry_anchors[change.worded_in.release][change.worded_in.entry as usize]
    }

    /// Where a reader can see the words that they get for a change.
    pub fn wording(&self, change: &Change) -> String {
        let page = self.release(change.worded_in.release);
        with_fragment(page, self.anchor_of_wording(change))
    }

    /// The anchor of the line for which a stream's first release has a fix, if that release has such a line. A
    /// yanked release may have it, while the first is the next one that shipped.
    pub fn anchor_in(&self, first: &FirstRelease) -> Option<&str> {
        match first.basis {
            Basis::Listed(_, evidence) if evidence.release == first.release => {
                self.anchor_of(evidence)
            }
            _ => None,
        }
    }

    /// Where a reader can see a change that a release brings: there, if it lists it.
    pub fn change_in(&self, archive: &Archive, change: ChangeId, release: ReleaseId) -> String {
        let listing = archive
            .evidence
            .in_release(change, release)
            .filter(|it| it.entry.is_some());
        self.evidence(listing.unwrap_or_else(|| archive.evidence.first(change)))
    }

    /// Where a reader can see each action in its notes.
    pub fn actions(&self, archive: &Archive, actions: &[Action]) -> Vec<String> {
        let mut urls = Vec::new();
        for of_release in actions.chunk_by(|a, b| a.release == b.release) {
            let release = of_release[0].release;
            let (page, blocks) = (self.release(release), outline(archive, release));
            urls.extend(of_release.iter().map(|action| match action.source {
                Source::Change(change) => self.change_in(archive, change, release),
                Source::Prose {
                    heading: Some((at, _)),
                    ..
                } => with_fragment(page, &blocks[at].anchor),
                Source::Prose { heading: None, .. } | Source::Metadata => page.to_owned(),
            }));
        }
        urls
    }

    /// Where a reader can see more of a regression.
    pub fn regression(&self, id: RegressionId) -> &str {
        &self.regressions[id]
    }

    /// One of the settings is on the page of the release that brought it.
    fn of_regressions(&self, archive: &Archive) -> Table<RegressionId, String> {
        let mut outlines = BTreeMap::new();
        let url = |regression: &Regression| match regression.told_in {
            ToldIn::Change(change) => self.wording(&archive[change]),
            ToldIn::Notes(release, None) => self.release(release).to_owned(),
            ToldIn::Notes(release, Some(heading)) => {
                let blocks = outlines
                    .entry(release)
                    .or_insert_with(|| outline(archive, release));
                with_fragment(self.release(release), &blocks[heading].anchor)
            }
            ToldIn::Settings => {
                with_fragment(self.release(regression.introduced_in[0]), "_regressions")
            }
        };
        archive.regressions.all.rows().iter().map(url).collect()
    }

    /// Where a reader can see the evidence for a change.
    pub fn evidence(&self, evidence: Evidence) -> String {
        with_fragment(
            self.release(evidence.release),
            self.anchor_of(evidence).unwrap_or_default(),
        )
    }
}

/// An empty fragment is left out.
pub fn with_fragment(page: &str, fragment: &str) -> String {
    if fragment.is_empty() {
        page.to_owned()
    } else {
        [page, "#", fragment].concat()
    }
}

fn entry_anchors(archive: &Archive) -> Table<ReleaseId, Vec<CompactString>> {
    let releases: Vec<_> = archive.catalog.releases.ids().collect();
    let anchors: Vec<_> = releases
        .par_iter()
        .map(|&id| anchors::of_entries(archive.changes.entries(id)))
        .collect();
    anchors.into()
}
