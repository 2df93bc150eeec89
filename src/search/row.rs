//! What a search result shows.

use std::borrow::Cow;

use serde::Serialize;

use super::documents::{Document, image};
use crate::archive::{Archive, Basis, ChangeId, ProjectId, ReleaseId, Standing};
use crate::text::{count, short_hash, truncate};

const MAX_TEXT_CHARS: usize = 1200;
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
}

#[derive(Serialize)]
pub struct Link<'a> {
    pub name: &'a str,
    pub url: Cow<'a, str>,
}

/// The first release of a stream that has it.
#[derive(Serialize)]
pub struct InStream<'a> {
    pub project: &'a str,
    pub stream: &'a str,
    pub version: &'a str,
    #[serde(skip)]
    pub release: ReleaseId,
    /// `listed`, `inherited` or `mentioned`.
    pub basis: &'static str,
    /// What a reader must know before relying on it, such as "reverted in 4.15.7".
    pub caveat: Option<String>,
}

impl<'a> Row<'a> {
    pub(super) fn of(archive: &'a Archive, document: &'a Document) -> Self {
        let in_project = |kind, project: ProjectId, url| Self {
            kind,
            project: Some(&archive[project].name),
            url,
            ..Self::default()
        };
        match document {
            Document::Change(id) => Self::of_change(archive, *id),
            Document::Issue(id) => {
                let issue = &archive[*id];

                let streams = streams(archive, archive.standings_of_issue(*id));
                Self {
                    kind: "issue",
                    name: Some(&issue.label),
                    text: archive.issue_title(*id).unwrap_or_default(),
                    url: issue.path.clone(),
                    streams,
                    ..Self::default()
                }
            }
            Document::Release(id) => {
                let release = &archive[*id];
                let changes = (!release.lines.is_empty())
                    .then(|| count(archive.listed(*id).count(), "change"));
                let facts = [
                    release.facts.title.clone(),
                    release.facts.date.map(|date| date.to_string()),
                    changes,
                    release.facts.summary.clone(),
                ];
                let text = facts
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(" · ")
                    .into();
                Self {
                    name: Some(release.version.as_str()),
                    text,
                    ..in_project("release", release.project, archive.release_path(*id))
                }
            }
            Document::Stream(id) => {
                let stream = &archive[*id];
                let text = count(stream.releases.len(), "release").into();
                Self {
                    name: Some(&stream.name),
                    text,
                    ..in_project("stream", stream.project, archive.stream_path(*id))
                }
            }
            Document::Component(id) => {
                let component = &archive[*id];
                let text = count(component.changes.len(), "change").into();
                Self {
                    name: Some(&component.name),
                    text,
                    ..in_project("component", component.project, archive.component_path(*id))
                }
            }
            Document::Image { release, at, .. } => {
                let image = image(archive, *release, *at);
                let commit = image
                    .commit
                    .as_ref()
                    .map(|commit| [" from ", short_hash(commit)]);
                let text = [&image.name, ", ", image.status.name()]
                    .into_iter()
                    .chain(commit.into_iter().flatten())
                    .collect::<String>()
                    .into();
                let url = archive.release_path(*release) + "#" + &image.anchor();
                Self {
                    name: Some(archive[*release].version.as_str()),
                    text,
                    ..in_project("image", archive[*release].project, url)
                }
            }
            Document::Passage(passage) => {
                let page = passage
                    .release
                    .map(|id| archive.release_path(id))
                    .or(passage.project.map(|id| archive.project_path(id)));
                Self {
                    kind: passage.kind,
                    project: passage.project.map(|id| archive[id].name.as_str()),
                    name: passage.release.map(|id| archive[id].version.as_str()),
                    text: truncate(&passage.text, MAX_TEXT_CHARS),
                    url: page.unwrap_or_default()
                        + if passage.anchor.is_empty() { "" } else { "#" }
                        + &passage.anchor,
                    ..Self::default()
                }
            }
        }
    }

    fn of_change(archive: &'a Archive, id: ChangeId) -> Self {
        let change = &archive[id];
        let release = &archive[change.first_release()];
        Self {
            kind: "change",
            project: Some(&archive[release.project].name),
            name: release.stream.is_none().then(|| release.version.as_str()),
            text: truncate(&change.entry.text, MAX_TEXT_CHARS),
            url: archive.appearance_path(change.appearances[0]),
            components: change
                .components
                .iter()
                .take(MAX_LINKS)
                .map(|&id| Link {
                    name: &archive[id].name,
                    url: archive.component_path(id).into(),
                })
                .collect(),
            issues: change
                .issues
                .iter()
                .take(MAX_LINKS)
                .map(|&id| Link {
                    name: &archive[id].label,
                    url: archive[id].path.as_str().into(),
                })
                .collect(),
            pull_request: change.pull_request_url(),
            streams: streams(archive, archive.standings_of_change(id)),
        }
    }

    /// The streams that have it in their own notes.
    pub fn own_streams(&self) -> impl Iterator<Item = &InStream<'a>> {
        self.streams
            .iter()
            .filter(|it| it.basis != Basis::Inherited.name() || it.caveat.is_some())
    }

    /// The streams that only inherit it, with runs shortened: "4.16, 4.18 to 4.21".
    pub fn inheriting_streams(&self, archive: &Archive) -> String {
        let heirs: Vec<_> = self
            .streams
            .iter()
            .filter(|it| it.basis == Basis::Inherited.name() && it.caveat.is_none())
            .collect();
        let place = |it: &InStream| archive[it.release].stream.map(|stream| stream.index());
        let mut names = String::new();
        for run in
            heirs.chunk_by(|a, b| place(a).map(|at| at + 1) == place(b) && a.project == b.project)
        {
            names.extend([if names.is_empty() { "" } else { ", " }, run[0].stream]);
            names.extend(
                run[1..]
                    .last()
                    .into_iter()
                    .flat_map(|last| [" to ", last.stream]),
            );
        }
        names
    }
}

fn streams(archive: &Archive, standings: Vec<Standing>) -> Vec<InStream<'_>> {
    let in_stream = |standing: Standing| InStream {
        project: &archive[archive[standing.stream].project].name,
        stream: &archive[standing.stream].name,
        version: archive[standing.release].version.as_str(),
        release: standing.release,
        basis: standing.basis.name(),
        caveat: archive.caveat(&standing),
    };
    standings.into_iter().map(in_stream).collect()
}
