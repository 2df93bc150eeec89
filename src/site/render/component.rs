//! A component's history, and the index of a project's components.

use std::collections::BTreeSet;
use std::ops::Range;

use tera::Value;

use super::listing::gap;
use super::{Content, View, list, repository_link};
use crate::link::{Archive, ChangeId, ComponentId, ProjectId, ReleaseId, StreamId};
use crate::model::notes::ImageStatus;
use crate::model::slug::slug;
use crate::site::words::say;

/// A longer history has a page for each stream, so that a new release rewrites only its own stream's page.
const CHANGES_PER_PAGE: usize = 300;
/// More bars than this do not fit the page.
const CHART_STREAMS: usize = 30;
/// A page links to this many others on either side, and to the first and the last.
const NEAR_LINKS: usize = 24;

/// One page of a history.
#[derive(Clone)]
pub struct HistoryPage {
    /// From the component's own URL.
    pub path: String,
    stream: Option<StreamId>,
    /// Among the pages of its stream, from 1 for the newest.
    number: usize,
    changes: Range<usize>,
}

/// The pages of a history, newest first. The first is at the component's own URL.
#[derive(Clone)]
pub struct History {
    pub pages: Vec<HistoryPage>,
    /// The URLs of streams that the first page shows. So each keeps its URL as the history grows.
    pub aliases: Vec<String>,
}

impl History {
    pub(super) fn of(archive: &Archive, id: ComponentId) -> Self {
        let changes = &archive[id].changes;
        let mut pages = pages_by_stream(archive, changes);
        if changes.len() > CHANGES_PER_PAGE {
            let aliases = vec![std::mem::take(&mut pages[0].path)];
            return Self { pages, aliases };
        }
        let whole = HistoryPage {
            path: String::new(),
            stream: None,
            number: 1,
            changes: 0..changes.len(),
        };
        Self {
            aliases: pages.into_iter().map(|page| page.path).collect(),
            pages: vec![whole],
        }
    }
}

/// Newest first. A URL counts from a stream's oldest page, which a new release leaves as it is.
fn pages_by_stream(archive: &Archive, changes: &[ChangeId]) -> Vec<HistoryPage> {
    let mut pages = Vec::new();
    let mut start = 0;
    for of_stream in by_stream(archive, changes) {
        let stream = stream_of(archive, of_stream[0]);
        let name = slug(stream_name(archive, stream));
        let count = of_stream.len().div_ceil(CHANGES_PER_PAGE);
        for (at, part) in of_stream.chunks(CHANGES_PER_PAGE).enumerate() {
            pages.push(HistoryPage {
                path: match at {
                    0 => format!("{name}/"),
                    _ => format!("{name}/{}/", at + 1),
                },
                stream,
                number: count - at,
                changes: start..start + part.len(),
            });
            start += part.len();
        }
    }
    pages.reverse();
    pages
}

fn stream_of(archive: &Archive, change: ChangeId) -> Option<StreamId> {
    archive[archive[change].first_release].stream
}

fn stream_name(archive: &Archive, stream: Option<StreamId>) -> &str {
    stream.map_or("unreleased", |stream| &archive[stream].name)
}

fn by_stream<'a>(
    archive: &'a Archive,
    changes: &'a [ChangeId],
) -> impl DoubleEndedIterator<Item = &'a [ChangeId]> {
    changes.chunk_by(|&a, &b| stream_of(archive, a) == stream_of(archive, b))
}

impl View<'_> {
    pub fn component(&self, id: ComponentId, page: usize) -> Content {
        let archive = self.archive;
        let component = &archive[id];
        let pages = &self.shared.history(archive, id).pages;
        let changes = &component.changes[pages[page].changes.clone()];
        let variables = map! {
            component: self.component_link(id),
            project: self.project_link(component.project),
            repository: component.repository.as_ref().map(repository_link),
            overview: if page == 0 { Some(self.overview(id)) } else { None },
            history: list(by_stream(archive, changes).rev().map(|it| self.stream_history(it))),
            pages: self.history_links(id, pages, page),
        };
        let project = &archive[component.project].title;
        let description = say!(
            self.words,
            "component.description",
            component = component.name,
            project = project
        );
        Content::new("component.html", variables)
            .titled(component.name.as_str())
            .described(description)
    }

    /// Newest release first. Within a release the notes' own order is kept.
    fn stream_history(&self, changes: &[ChangeId]) -> Value {
        let archive = self.archive;
        let by_release =
            changes.chunk_by(|&a, &b| archive[a].first_release == archive[b].first_release);
        let newest_first = by_release.rev().flatten();
        map! {
            stream: stream_of(archive, changes[0]).map(|stream| self.stream_link(stream)),
            changes: list(newest_first.map(|&id| self.change_of_component(id))),
        }
    }

    /// Another stream is one link, to its newest page. The current one shows all its pages.
    fn history_links(&self, id: ComponentId, pages: &[HistoryPage], current: usize) -> Value {
        let is_linked =
            |&at: &usize| pages[at].number == 1 || pages[at].stream == pages[current].stream;
        let last = (0..pages.len()).rfind(is_linked).unwrap_or(0);
        let before = (0..current).rev().filter(is_linked).take(NEAR_LINKS);
        let after = (current..pages.len())
            .filter(is_linked)
            .take(NEAR_LINKS + 1);
        let shown: BTreeSet<_> = before.chain(after).chain([0, last]).collect();
        let mut links = Vec::new();
        let mut next = 0;
        for at in shown {
            if (next..at).any(|skipped| is_linked(&skipped)) {
                links.push(gap());
            }
            next = at + 1;
            let HistoryPage {
                path,
                stream,
                number,
                ..
            } = &pages[at];
            let name = stream.map_or(self.words.text("component.unreleased"), |id| {
                &self.archive[id].name
            });
            links.push(map! {
                label: if *number == 1 { name.to_owned() } else { say!(self.words, "component.page", stream = name, number = number.to_string()) },
                path: [self.urls.component(id), path].concat(),
                current: at == current,
            });
        }
        links.into()
    }

    fn overview(&self, id: ComponentId) -> Value {
        let component = &self.archive[id];
        let releases_with = |wanted: ImageStatus| -> Vec<ReleaseId> {
            component
                .images
                .iter()
                .filter(|(_, status)| *status == wanted)
                .map(|&(release, _)| release)
                .collect()
        };
        let mut rebuilt = releases_with(ImageStatus::Rebuilt);
        rebuilt.reverse();
        let by_stream = rebuilt.chunk_by(|&a, &b| self.archive[a].stream == self.archive[b].stream);
        map! {
            change_count: component.changes.len(),
            activity: self.activity(&component.changes),
            added: self.release_links(releases_with(ImageStatus::New)),
            removed: self.release_links(releases_with(ImageStatus::Removed)),
            rebuilt_count: rebuilt.len(),
            rebuilt: list(by_stream.map(|releases| self.release_links(releases.iter().copied()))),
        }
    }

    /// A bar for each of the last streams.
    fn activity(&self, changes: &[ChangeId]) -> Value {
        let archive = self.archive;
        let counts = by_stream(archive, changes)
            .filter_map(|of_stream| Some((stream_of(archive, of_stream[0])?, of_stream.len())));
        let counts: Vec<_> = counts.collect();
        let counts = &counts[counts.len().saturating_sub(CHART_STREAMS)..];
        let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(1);
        list(counts.iter().map(|&(stream, count)| {
            map! { stream: &*archive[stream].name, count, percent: (count * 100).div_ceil(most) }
        }))
    }

    pub fn component_index(&self, project: ProjectId) -> Content {
        let archive = self.archive;
        let rows = archive.components.of_project(project).iter().map(|&id| {
            let changes = &archive[id].changes;
            let last_release = changes.last().map(|&change| archive[change].first_release);
            map! {
                component: self.component_link(id),
                change_count: changes.len(),
                last_changed: last_release.map(|release| self.release_link(release)),
            }
        });
        let variables = map! { project: self.project_link(project), components: list(rows) };
        Content::new("components.html", variables).titled(say!(
            self.words,
            "component.index_title",
            project = archive[project].title
        ))
    }
}
