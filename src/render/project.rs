//! The home page, and the pages of a project and of a stream.

use tera::Value;

use super::listing::pager;
use super::timeline::Timeline;
use super::{Content, View, list, repository_link};
use crate::addresses::outline_of_introductions;
use crate::answer;
use crate::archive::{NoteId, ProjectId, ReleaseId, StreamId};

pub const RELEASES_PER_PAGE: usize = 200;
const RECENT_RELEASES: usize = 10;
/// On a home page that several projects share.
const STREAMS_PER_CARD: usize = 6;

impl View<'_> {
    pub fn home(&self) -> Content {
        let catalog = &self.archive.catalog;
        let variables = map! {
            introduction: self.introduction(catalog.introduction.as_slice()),
            projects: list(catalog.projects.ids().map(|id| self.project_card(id))),
            recent: self.recent(catalog.releases.ids()),
            release_count: catalog.releases.len(),
            change_count: self.archive.changes.all.len(),
            issue_count: self.archive.issues.all.len(),
        };
        Content::new("home.html", variables)
    }

    fn project_card(&self, id: ProjectId) -> Value {
        let archive = self.archive;
        let project = &archive[id];
        let shown = if archive.catalog.projects.len() == 1 {
            RECENT_RELEASES
        } else {
            STREAMS_PER_CARD
        };
        let latest = project
            .streams
            .iter()
            .rev()
            .filter_map(|&stream| self.latest_link(&archive[stream].releases));
        map! {
            project: self.project_link(id),
            summary: project.config.summary.as_deref(),
            release_count: project.releases.len(),
            stream_count: project.streams.len(),
            latest: list(latest.take(shown)),
        }
    }

    pub fn project(&self, id: ProjectId) -> Content {
        let archive = self.archive;
        let project = &archive[id];
        let timeline = Timeline::of(archive, id);
        let (written, preambles): (Vec<_>, Vec<_>) = project
            .introductions
            .iter()
            .partition(|&&note| archive[note].releases.is_empty());
        let upcoming = project
            .releases
            .iter()
            .copied()
            .filter(|&id| archive[id].facts.unreleased);
        let streams = project
            .streams
            .iter()
            .rev()
            .map(|&stream| self.timeline_row(stream, timeline.as_ref()));
        let variables = map! {
            project: self.project_link(id),
            summary: project.config.summary.as_deref(),
            repository: project.repository.as_ref().map(repository_link),
            introduction: self.introduction(&written),
            preamble: self.introduction(&preambles),
            latest: self.latest_link(&project.releases),
            upcoming: self.release_links(upcoming),
            release_count: project.releases.len(),
            component_count: archive.components.of_project(id).len(),
            ticks: timeline.as_ref().map(Timeline::ticks),
            streams: list(streams),
            has_support: project.streams.iter().any(|&stream| archive.support[stream].is_some()),
            upstreams: list(archive.bundles.upstreams(id).iter().map(|&it| self.project_link(it))),
            vendors: list(archive.bundles.vendors(id).iter().map(|&it| self.project_link(it))),
            bundled: self.bundled_by_stream(id),
            recent: self.recent(project.releases.iter().copied()),
            extra: Value::from_serializable(&project.config.extra),
        };
        let description = project
            .config
            .summary
            .clone()
            .unwrap_or_else(|| format!("Every release of {}, by stream.", project.title));
        Content::new("project.html", variables)
            .titled(&project.title)
            .described(description)
    }

    fn timeline_row(&self, stream: StreamId, timeline: Option<&Timeline>) -> Value {
        let releases = &self.archive[stream].releases;
        let (dated, undated): (Vec<_>, Vec<_>) = releases
            .iter()
            .partition(|&&id| timeline.is_some() && self.archive[id].facts.date.is_some());
        map! {
            stream: self.stream_link(stream),
            latest: self.latest_link(releases),
            release_count: releases.len(),
            lane: timeline.and_then(|timeline| timeline.lane(self, stream, &dated)),
            undated: self.release_links(undated.into_iter().rev()),
        }
    }

    pub fn stream(&self, id: StreamId, page: usize) -> Content {
        let archive = self.archive;
        let stream = &archive[id];
        let releases = stream
            .releases
            .iter()
            .rev()
            .skip(page * RELEASES_PER_PAGE)
            .take(RELEASES_PER_PAGE);
        let rows = releases.map(|&release| {
            let moved = archive
                .bundles
                .stated(release)
                .filter(|bundled| bundled.from.is_some());
            map! {
                summary: self.release_summary(release),
                moved: list(moved.map(|it| map! { name: &*it.name, version: &*it.version })),
            }
        });
        let page_count = stream.releases.len().div_ceil(RELEASES_PER_PAGE);
        let variables = map! {
            stream: self.stream_link(id),
            project: self.project_link(stream.project),
            latest: self.latest_link(&stream.releases),
            release_count: stream.releases.len(),
            releases: list(rows),
            pages: pager(self.addresses.stream(id), page, page_count),
        };
        let title = format!("{} {}", archive[stream.project].title, stream.name);
        Content::new("stream.html", variables)
            .described(format!("Every release of {title}."))
            .titled(title)
    }

    /// A page at a stable address that leads on to a release.
    pub fn latest(&self, release: ReleaseId) -> Content {
        Content::new("latest.html", map! { release: self.release_link(release) })
            .titled(self.release_name(release))
    }

    fn introduction(&self, notes: &[NoteId]) -> Value {
        self.text(&outline_of_introductions(self.archive, notes), None)
            .blocks
    }

    fn recent(&self, releases: impl Iterator<Item = ReleaseId>) -> Value {
        let newest = answer::newest_first(self.archive, releases)
            .into_iter()
            .take(RECENT_RELEASES);
        list(newest.map(|release| self.release_summary(release)))
    }
}
