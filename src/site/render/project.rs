//! The pages of a project and of a stream.

use tera::Value;

use super::listing::pager;
use super::summary::LINES_SHOWN;
use super::timeline::Timeline;
use super::{Content, View, extra, list, repository_link};
use crate::answer;
use crate::link::{NoteId, ProjectId, ReleaseId, StreamId};
use crate::site::urls::outline_of_introductions;
use crate::site::words::say;

pub const RELEASES_PER_PAGE: usize = 200;
pub const RECENT_RELEASES: usize = 10;

impl View<'_> {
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
            ticks: timeline.as_ref().map(|it| it.ticks(self.words)),
            streams: list(streams),
            line: self.line(id),
            has_prereleases: project.releases.iter().any(|&it| archive[it].is_prerelease()),
            has_support: project.streams.iter().any(|&stream| archive.support[stream].is_some()),
            upstreams: list(archive.bundles.upstreams(id).iter().map(|&it| self.project_link(it))),
            vendors: list(archive.bundles.vendors(id).iter().map(|&it| self.project_link(it))),
            bundled: self.bundled_by_stream(id),
            recent: self.recent(self.newest_first(&archive[id].releases)),
            extra: extra(&project.config.extra),
        };
        let description =
            project.config.summary.clone().unwrap_or_else(|| {
                say!(self.words, "project.description", project = project.title)
            });
        Content::new("project.html", variables)
            .titled(&project.title)
            .described(description)
    }

    /// Every release, where its streams would say nothing.
    fn line(&self, id: ProjectId) -> Option<Value> {
        if !answer::is_one_line(self.archive, id) {
            return None;
        }
        let newest_first = || self.archive[id].releases.iter().rev().copied();
        let newest = newest_first().take(RELEASES_PER_PAGE).enumerate();
        let older = || newest_first().skip(RELEASES_PER_PAGE);
        let mut older_streams: Vec<_> = older().filter_map(|it| self.archive[it].stream).collect();
        older_streams.dedup();
        Some(map! {
            newest: list(newest.map(|(at, release)| self.release_summary(release, lines_at(at)))),
            older: self.release_links(older()),
            older_streams: list(older_streams.into_iter().map(|it| self.stream_link(it))),
        })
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
        let rows = releases.enumerate().map(|(at, &release)| {
            let moved = archive
                .bundles
                .stated(release)
                .filter(|bundled| bundled.from.is_some());
            map! {
                summary: self.release_summary(release, lines_at(page * RELEASES_PER_PAGE + at)),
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
            pages: pager(self.urls.stream(id), page, page_count),
        };
        let title = format!("{} {}", archive[stream.project].title, stream.name);
        Content::new("stream.html", variables)
            .described(say!(self.words, "project.description", project = title))
            .titled(title)
    }

    /// A page at a stable URL that leads on to a release.
    pub fn latest(&self, release: ReleaseId) -> Content {
        let variables =
            map! { release: self.release_link(release), target: self.urls.release(release) };
        Content::new("latest.html", variables)
            .titled(self.release_name(release))
            .without_frame()
    }

    /// A page at a URL that readers guess, which leads on to the true one.
    pub fn forward(&self, target: &str) -> Content {
        Content::new("forward.html", map! { target })
            .titled(self.words.text("site.forward"))
            .without_frame()
    }

    pub(super) fn introduction(&self, notes: &[NoteId]) -> Value {
        self.text(&outline_of_introductions(self.archive, notes), None)
            .blocks
    }
}

/// Only the newest releases of a long list show some of their changes.
fn lines_at(place: usize) -> usize {
    if place < RECENT_RELEASES {
        LINES_SHOWN
    } else {
        0
    }
}
