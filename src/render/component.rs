//! A component's history, and the index of a project's components.

use std::ops::Range;

use tera::Value;

use super::{Content, View, list};
use crate::archive::{Archive, ChangeId, ComponentId, ProjectId, StreamId};
use crate::notes::ImageStatus;

/// A longer history has a page for each stream, so that a new release rewrites only its own stream's page.
const CHANGES_PER_PAGE: usize = 300;
const CHART_STREAMS: usize = 30;
/// Stands for the stream of changes that have none.
const UNRELEASED: &str = "unreleased";

/// One page of a history.
pub struct HistoryPage {
    /// From the component's own address.
    pub path: String,
    stream: Option<StreamId>,
    changes: Range<usize>,
}

/// Newest first. Never empty.
pub fn history_pages(archive: &Archive, id: ComponentId) -> Vec<HistoryPage> {
    let changes = &archive[id].changes;
    if changes.len() <= CHANGES_PER_PAGE {
        return vec![HistoryPage {
            path: String::new(),
            stream: None,
            changes: 0..changes.len(),
        }];
    }
    let mut pages = Vec::new();
    let mut start = 0;
    for run in by_stream(archive, changes) {
        let stream = stream_of(archive, run[0]);
        let name = stream.map_or(UNRELEASED, |stream| &archive[stream].name);
        for (number, part) in (1..).zip(run.chunks(CHANGES_PER_PAGE)) {
            let path = if number == 1 {
                format!("{name}/")
            } else {
                format!("{name}/{number}/")
            };
            pages.push(HistoryPage {
                path,
                stream,
                changes: start..start + part.len(),
            });
            start += part.len();
        }
    }
    pages.reverse();
    pages[0].path.clear();
    pages
}

fn stream_of(archive: &Archive, change: ChangeId) -> Option<StreamId> {
    archive[archive[change].first_release()].stream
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
        let base = archive.component_path(id);
        let history = by_stream(archive, &component.changes[pages[page].changes.clone()])
            .rev()
            .map(|run| {
                // Within a release the notes' own order, newest first, is kept.
                let releases = run
                    .chunk_by(|&a, &b| archive[a].first_release() == archive[b].first_release())
                    .rev();
                map! {
                    stream: stream_of(archive, run[0]).map(|stream| self.stream_link(stream)),
                    changes: list(releases.flatten().map(|&change| self.change(change, false))),
                }
            });
        // Another stream is one link, to its newest page. This one shows all its pages.
        let links = pages.chunk_by(|a, b| a.stream == b.stream).flat_map(|parts| {
            let name = parts[0].stream.map_or(UNRELEASED, |stream| &archive[stream].name);
            let shown = if parts[0].stream == pages[page].stream { parts } else { &parts[..1] };
            (1..)
                .zip(shown)
                .map(|(number, part)| {
                    let label = if number == 1 { name.to_owned() } else { format!("{name}, page {number}") };
                    map! { label, path: format!("{base}{}", part.path), current: part.path == pages[page].path }
                })
                .collect::<Vec<_>>()
        });
        let variables = map! {
            component: self.component_link(id),
            project: self.project_link(component.project),
            repository: component.repository.as_ref().map(|it| map! { name: it.path(), url: it.url() }),
            overview: (page == 0).then(|| self.overview(id)),
            history: list(history),
            pages: list(links),
        };
        let description = format!(
            "The history of {} in {}.",
            component.name, archive[component.project].title
        );
        Content::new("component.html", variables)
            .titled(component.name.as_str())
            .described(description)
    }

    fn overview(&self, id: ComponentId) -> Value {
        let archive = self.archive;
        let component = &archive[id];
        let counts: Vec<_> = by_stream(archive, &component.changes)
            .filter_map(|run| Some((stream_of(archive, run[0])?, run.len())))
            .collect();
        let counts = &counts[counts.len().saturating_sub(CHART_STREAMS)..];
        let most = counts.iter().map(|&(_, count)| count).max().unwrap_or(1);
        let with = |status| {
            component
                .images
                .iter()
                .filter(move |(_, it)| *it == status)
                .map(|&(release, _)| release)
        };
        let rebuilt: Vec<_> = with(ImageStatus::Rebuilt).rev().collect();
        let rebuilt_in =
            |releases: &[_]| list(releases.iter().map(|&release| self.release_link(release)));
        map! {
            change_count: component.changes.len(),
            activity: list(counts.iter().map(|&(stream, count)| map! { stream: &*archive[stream].name, count, percent: (count * 100).div_ceil(most) })),
            added: list(with(ImageStatus::New).map(|release| self.release_link(release))),
            removed: list(with(ImageStatus::Removed).map(|release| self.release_link(release))),
            rebuilt_count: rebuilt.len(),
            rebuilt: list(rebuilt.chunk_by(|&a, &b| archive[a].stream == archive[b].stream).map(rebuilt_in)),
        }
    }

    pub fn component_index(&self, project: ProjectId) -> Content {
        let archive = self.archive;
        let row = |&id: &ComponentId| {
            let component = &archive[id];
            map! {
                component: self.component_link(id),
                change_count: component.changes.len(),
                last_changed: component.changes.last().map(|&change| self.release_link(archive[change].first_release())),
            }
        };
        let variables = map! { project: self.project_link(project), components: list(archive[project].components.iter().map(row)) };
        Content::new("components.html", variables)
            .titled(format!("Components of {}", archive[project].title))
    }
}
