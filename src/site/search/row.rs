//! What a search result shows.

use std::borrow::Cow;

use serde::Serialize;

use super::documents::{Document, Passage};
use super::places::Place;
use crate::answer::{self, Answers, FirstRelease};
use crate::link::{Archive, ChangeId, IssueId, ProjectId, ReleaseId};
use crate::model::text::truncate;
use crate::site::urls::{Urls, with_fragment};
use crate::site::words::{self, Via, Words, say};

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
    /// What `streams` is made from.
    #[serde(skip)]
    pub first_releases: Vec<FirstRelease>,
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
    pub basis: &'static str,
    /// What a reader must know before relying on it, such as "Reverted in 4.15.7."
    pub caveat: Option<String>,
    /// The bundled project that it came through.
    pub via: Option<Via<'a>>,
}

/// Makes the rows of documents.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub archive: &'a Archive,
    pub answers: &'a Answers,
    pub urls: &'a Urls,
    pub words: &'a Words,
}

impl<'a> Rows<'a> {
    pub fn new(answers: &'a Answers, urls: &'a Urls, words: &'a Words) -> Self {
        Self {
            archive: answers.archive(),
            answers,
            urls,
            words,
        }
    }

    pub fn of(self, document: &'a Document) -> Row<'a> {
        let Self { archive, urls, .. } = self;
        match *document {
            Document::Change(id) => self.change(id),
            Document::Issue(id) => self.issue(id),
            Document::Release(id) => self.release(id),
            Document::Stream(id) => Row {
                name: Some(&archive[id].name),
                text: say!(
                    self.words,
                    "count.releases",
                    count = archive[id].releases.len()
                )
                .into(),
                ..self.in_project("stream", archive[id].project, urls.stream(id))
            },
            Document::Component(id) => Row {
                name: Some(&archive[id].name),
                text: say!(
                    self.words,
                    "count.changes",
                    count = archive[id].changes.len()
                )
                .into(),
                ..self.in_project("component", archive[id].project, urls.component(id))
            },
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
        let first_releases = answer::shown_fix_of_change(self.answers, id).first_releases();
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
            streams: self.streams(&first_releases),
            first_releases,
            ..self.in_project("change", change.project, urls.wording(change))
        }
    }

    fn issue(self, id: IssueId) -> Row<'a> {
        let first_releases = self.answers.issue(id).first_releases();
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
            streams: self.streams(&first_releases),
            first_releases,
            ..Row::default()
        }
    }

    pub fn fixed_versions(self, id: IssueId) -> Vec<&'a str> {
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
            facts.push(say!(self.words, "count.changes", count = change_count));
        }
        facts.extend(release.facts.summary.clone());
        Row {
            name: Some(release.version.as_str()),
            text: facts.join(" · ").into(),
            ..self.in_project("release", release.project, self.urls.release(id))
        }
    }

    pub(super) fn image(self, id: ReleaseId, place: &Place) -> Row<'a> {
        let release = &self.archive[id];
        let url = with_fragment(self.urls.release(id), &place.anchor());
        Row {
            name: Some(release.version.as_str()),
            text: place.text().into(),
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
            basis: first.basis.name(),
            caveat: words::caveat(self.words, archive, first),
            via: Via::of(archive, &first.via),
        };
        firsts.iter().map(in_stream).collect()
    }
}
