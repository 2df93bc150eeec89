//! A component's history, and the index of a project's components.

use std::ops::Range;

use tera::Value;

use super::change::ComponentTags;
use super::{Content, View, list, repository_link};
use crate::archive::{Archive, ChangeId, ComponentId, ProjectId, ReleaseId, StreamId};
use crate::notes::ImageStatus;
use crate::slug::slug;

/// A longer history has a page for each stream, so that a new release rewrites only its own stream's page.
const CHANGES_PER_PAGE: usize = 300;
/// More bars than this do not fit the page.
const CHART_STREAMS: usize = 30;

/// One page of a history.
pub struct HistoryPage {
    /// From the component's own address.
    pub path: String,
    /// The first page has this one too, which stays its own when a newer stream takes its place.
    pub alias: Option<String>,
    stream: Option<StreamId>,
    changes: Range<usize>,
}

/// Newest first. Never empty.
pub fn history_pages(archive: &Archive, id: ComponentId) -> Vec<HistoryPage> {
    let changes = &archive[id].changes;
    if changes.len() <= CHANGES_PER_PAGE {
        let newest = changes.last().and_then(|&it| stream_of(archive, it));
        return vec![HistoryPage {
            path: String::new(),
            alias: newest.map(|stream| format!("{}/", slug(&archive[stream].name))),
            stream: None,
            changes: 0..changes.len(),
        }];
    }
    let mut pages = Vec::new();
    let mut start = 0;
    for of_stream in by_stream(archive, changes) {
        let stream = stream_of(archive, of_stream[0]);
        let name = stream_name(archive, stream);
        for (number, part) in (1..).zip(of_stream.chunks(CHANGES_PER_PAGE)) {
            let path = if number == 1 {
                format!("{name}/")
            } else {
                format!("{name}/{number}/")
            };
            pages.push(HistoryPage {
                path,
                alias: None,
                stream,
                changes: start..start + part.len(),
            });
            start += part.len();
        }
    }
    pages.reverse();
    pages[0].alias = Some(std::mem::take(&mut pages[0].path));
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
        let pages = history_pages(archive, id);
        let changes = &component.changes[pages[page].changes.clone()];
        let variables = map! {
            component: self.component_link(id),
            project: self.project_link(component.project),
            repository: component.repository.as_ref().map(repository_link),
            overview: if page == 0 { Some(self.overview(id)) } else { None },
            history: list(by_stream(archive, changes).rev().map(|it| self.stream_history(it))),
            pages: self.history_links(id, &pages, &pages[page]),
        };
        let description = format!(
            "The history of {} in {}.",
            component.name, archive[component.project].title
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
            changes: list(newest_first.map(|&id| self.change(id, ComponentTags::LeftOut))),
        }
    }

    /// Another stream is one link, to its newest page. The current one shows all its pages.
    fn history_links(
        &self,
        id: ComponentId,
        pages: &[HistoryPage],
        current: &HistoryPage,
    ) -> Value {
        let mut links = Vec::new();
        for of_stream in pages.chunk_by(|a, b| a.stream == b.stream) {
            let name = stream_name(self.archive, of_stream[0].stream);
            let shown = if of_stream[0].stream == current.stream {
                of_stream
            } else {
                &of_stream[..1]
            };
            for (number, page) in (1..).zip(shown) {
                links.push(map! {
                    label: if number == 1 { name.to_owned() } else { format!("{name}, page {number}") },
                    path: [self.addresses.component(id), &page.path].concat(),
                    current: page.path == current.path,
                });
            }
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
        Content::new("components.html", variables)
            .titled(format!("Components of {}", archive[project].title))
    }
}
