//! What a search result shows.

use std::borrow::Cow;

use serde::Serialize;

use super::documents::{Document, Passage};
use crate::answer::{self, Answers, FirstRelease};
use crate::link::{Archive, ChangeId, Id, IssueId, ProjectId, ReleaseId};
use crate::model::notes::Image;
use crate::model::text::{count, short_hash, truncate};
use crate::site::urls::{Urls, image_anchor, with_fragment};
use crate::site::words::{self, Via};

pub const MAX_TEXT_CHARS: usize = 1200;
const MAX_LINKS: usize = 12;

/// URLs are from the site's root, except that of the pull request.
#[derive(Default, Serialize)]
pub struct Row<'a> {
    pub kind: &'static str,
    pub project: Option<&'a str>,
    /// The key, version or name of what was found. A change has only its text.
    pub name: Option<&'a str>,
    pub text: Cow<'a, str>,
    pub url: String,
    pub components: Vec<Link<'a>>,
    pub issues: Vec<Link<'a>>,
    pub pull_request: Option<String>,
    pub streams: Vec<InStream<'a>>,
    /// Those that an advisory declares, whether or not the archive has their notes.
    pub fixed_versions: Vec<&'a str>,
    /// An issue's other ids.
    pub aliases: Vec<String>,
    /// An issue's severity, state and labels.
    pub tags: Vec<&'a str>,
    /// The words of the query that it lacks, where no result has them all.
    pub lacks: Vec<String>,
}

#[derive(Serialize)]
pub struct Link<'a> {
    pub name: &'a str,
    pub url: &'a str,
}

/// The first release of a stream that has it.
#[derive(Serialize)]
pub struct InStream<'a> {
    pub project: &'a str,
    pub stream: &'a str,
    pub version: &'a str,
    #[serde(skip)]
    pub release: ReleaseId,
    pub basis: &'static str,
    /// What a reader must know before relying on it, such as "reverted in 4.15.7".
    pub caveat: Option<String>,
    /// The bundled project that it came through.
    pub via: Option<Via<'a>>,
    #[serde(skip)]
    pub through: Option<String>,
    #[serde(skip)]
    brief: Option<Brief>,
}

/// Streams of which there is only one word to say are named together.
#[derive(Clone, Copy, PartialEq)]
pub enum Brief {
    Inherited,
    Likely,
}

impl Brief {
    fn of(archive: &Archive, first: &FirstRelease) -> Option<Self> {
        if words::is_only_likely(first) {
            Some(Self::Likely)
        } else if words::is_only_inherited(archive, first) {
            Some(Self::Inherited)
        } else {
            None
        }
    }
}

/// Makes the rows of documents.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub archive: &'a Archive,
    answers: &'a Answers,
    pub urls: &'a Urls,
}

impl<'a> Rows<'a> {
    pub fn new(answers: &'a Answers, urls: &'a Urls) -> Self {
        Self {
            archive: answers.archive(),
            answers,
            urls,
        }
    }

    pub(super) fn of(self, document: &'a Document) -> Row<'a> {
        let Self { archive, urls, .. } = self;
        match *document {
            Document::Change(id) => self.change(id),
            Document::Issue(id) => self.issue(id),
            Document::Release(id) => self.release(id),
            Document::Stream(id) => Row {
                name: Some(&archive[id].name),
                text: count(archive[id].releases.len(), "release").into(),
                ..self.in_project("stream", archive[id].project, urls.stream(id))
            },
            Document::Component(id) => Row {
                name: Some(&archive[id].name),
                text: count(archive[id].changes.len(), "change").into(),
                ..self.in_project("component", archive[id].project, urls.component(id))
            },
            Document::Image { release, at, .. } => {
                self.image(release, &archive[release].images()[at as usize])
            }
            Document::Passage(ref passage) => self.passage(passage),
        }
    }

    fn in_project(self, kind: &'static str, project: ProjectId, url: impl Into<String>) -> Row<'a> {
        Row {
            kind,
            project: Some(&self.archive[project].name),
            url: url.into(),
            ..Row::default()
        }
    }

    fn change(self, id: ChangeId) -> Row<'a> {
        let Self { archive, urls, .. } = self;
        let change = &archive[id];
        let release = &archive[change.first_release];
        let components = archive.components.of_change(id).iter().take(MAX_LINKS);
        let issues = archive.issues.of_change(id).iter().take(MAX_LINKS);
        Row {
            // With no stream, nothing else would say that it is unreleased.
            name: if release.stream.is_none() {
                Some(release.version.as_str())
            } else {
                None
            },
            text: truncate(&change.wording.text, MAX_TEXT_CHARS),
            components: components
                .map(|&id| Link {
                    name: &archive[id].name,
                    url: urls.component(id),
                })
                .collect(),
            issues: issues
                .map(|&id| Link {
                    name: &archive[id].label,
                    url: urls.issue(id),
                })
                .collect(),
            pull_request: change
                .pull_request
                .as_ref()
                .and_then(|item| item.pull_request_url()),
            streams: self.streams(&answer::first_releases_of_change(self.answers, id)),
            ..self.in_project(
                "change",
                change.project,
                urls.evidence(archive.evidence.first(id)),
            )
        }
    }

    fn issue(self, id: IssueId) -> Row<'a> {
        Row {
            kind: "issue",
            name: Some(&self.archive[id].label),
            text: answer::issue_title(self.archive, id).unwrap_or_default(),
            fixed_versions: self.fixed_versions(id),
            aliases: self.archive[id]
                .aliases()
                .iter()
                .map(ToString::to_string)
                .collect(),
            tags: self.archive[id].tags(),
            url: self.urls.issue(id).to_owned(),
            streams: self.streams(&self.answers.issue(id).first_releases()),
            ..Row::default()
        }
    }

    fn fixed_versions(self, id: IssueId) -> Vec<&'a str> {
        let archive = self.archive;
        let ranges = archive[id]
            .projects
            .iter()
            .filter_map(|&project| archive.ranges.of(id, project));
        ranges
            .flat_map(|it| &it.fixed)
            .map(|version| version.as_str())
            .collect()
    }

    fn release(self, id: ReleaseId) -> Row<'a> {
        let release = &self.archive[id];
        let mut facts = Vec::from_iter(release.facts.title.clone());
        facts.extend(release.facts.date.map(|date| date.to_string()));
        let change_count = self.archive.changes.listed(id).count();
        if change_count > 0 {
            facts.push(count(change_count, "change"));
        }
        facts.extend(release.facts.summary.clone());
        Row {
            name: Some(release.version.as_str()),
            text: facts.join(" · ").into(),
            ..self.in_project("release", release.project, self.urls.release(id))
        }
    }

    fn image(self, id: ReleaseId, image: &Image) -> Row<'a> {
        let release = &self.archive[id];
        let mut text = [&image.name, ", ", image.status.name()].concat();
        if let Some(commit) = &image.commit {
            text.extend([" from ", short_hash(commit)]);
        }
        let url = with_fragment(self.urls.release(id), &image_anchor(image));
        Row {
            name: Some(release.version.as_str()),
            text: text.into(),
            ..self.in_project("image", release.project, url)
        }
    }

    fn passage(self, passage: &'a Passage) -> Row<'a> {
        let page = match (passage.release, passage.project) {
            (Some(release), _) => self.urls.release(release),
            (None, Some(project)) => self.urls.project(project),
            (None, None) => "",
        };
        Row {
            kind: passage.kind,
            project: passage.project.map(|id| self.archive[id].name.as_str()),
            name: passage.release.map(|id| self.archive[id].version.as_str()),
            text: truncate(&passage.text, MAX_TEXT_CHARS),
            url: with_fragment(page, &passage.anchor),
            ..Row::default()
        }
    }

    fn streams(self, firsts: &[FirstRelease]) -> Vec<InStream<'a>> {
        let archive = self.archive;
        let in_stream = |first: &FirstRelease| InStream {
            project: &archive[archive[first.stream].project].name,
            stream: &archive[first.stream].name,
            version: archive[first.release].version.as_str(),
            release: first.release,
            basis: first.basis.name(),
            caveat: words::caveat(archive, first),
            via: Via::of(archive, &first.via),
            through: words::through(archive, &first.via),
            brief: Brief::of(archive, first),
        };
        firsts.iter().map(in_stream).collect()
    }
}

impl<'a> Row<'a> {
    /// The streams of which there is more to say than that they inherit it.
    pub fn own_streams(&self) -> impl Iterator<Item = &InStream<'a>> {
        self.streams.iter().filter(|stream| stream.brief.is_none())
    }

    /// Whether a version has to be named with its project.
    pub fn spans_projects(&self) -> bool {
        self.streams
            .iter()
            .any(|it| it.project != self.streams[0].project)
    }

    /// The other streams, with runs shortened: "4.16, 4.18 to 4.21".
    pub fn brief_streams(&self, archive: &Archive, brief: Brief) -> String {
        let streams: Vec<_> = self
            .streams
            .iter()
            .filter(|stream| stream.brief == Some(brief))
            .collect();
        let place = |stream: &InStream| archive[stream.release].stream.map(Id::index);
        let mut names = String::new();
        let mut last_project = None;
        for run in
            streams.chunk_by(|a, b| a.project == b.project && place(a).map(|at| at + 1) == place(b))
        {
            if !names.is_empty() {
                names.push_str(", ");
            }
            if self.spans_projects() && last_project.replace(run[0].project) != Some(run[0].project)
            {
                names.extend([run[0].project, " "]);
            }
            names.push_str(run[0].stream);
            if let [_, .., last] = run {
                names.extend([" to ", last.stream]);
            }
        }
        names
    }
}
