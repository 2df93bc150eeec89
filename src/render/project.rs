//! The home page, and the pages of a project and of a stream.

use tera::Value;

use super::listing::pager;
use super::timeline::Timeline;
use super::{Content, View, list};
use crate::archive::{NoteId, ProjectId, ReleaseId, StreamId};

pub const RELEASES_PER_PAGE: usize = 200;
const RECENT_RELEASES: usize = 10;
const HOME_STREAMS: usize = 6;
const MAX_BUNDLED_COLUMNS: usize = 12;

impl View<'_> {
    pub fn home(&self) -> Content {
        let archive = self.archive;
        let project = |id: ProjectId| {
            let project = &archive[id];
            let latest = project
                .streams
                .iter()
                .rev()
                .filter_map(|&stream| archive.latest(&archive[stream].releases));
            map! {
                project: self.project_link(id),
                summary: project.config.summary.as_deref(),
                release_count: project.releases.len(),
                stream_count: project.streams.len(),
                latest: list(latest.take(if archive.projects.len() == 1 { RECENT_RELEASES } else { HOME_STREAMS }).map(|release| self.release_link(release))),
            }
        };
        let variables = map! {
            introduction: self.introduction(archive.introduction.as_slice()),
            projects: list(archive.project_ids().map(project)),
            recent: self.recent(archive.release_ids()),
            release_count: archive.releases.len(),
            change_count: archive.changes.len(),
            issue_count: archive.issues.len(),
        };
        Content::new("home.html", variables)
    }

    pub fn project(&self, id: ProjectId) -> Content {
        let archive = self.archive;
        let project = &archive[id];
        let timeline = Timeline::of(archive, &project.releases);
        let stream = |&stream: &StreamId| {
            let releases = &archive[stream].releases;
            let (dated, undated): (Vec<_>, Vec<_>) = releases
                .iter()
                .partition(|&&id| timeline.is_some() && archive[id].facts.date.is_some());
            map! {
                stream: self.stream_link(stream),
                latest: archive.latest(releases).map(|release| self.release_link(release)),
                release_count: releases.len(),
                lane: timeline.as_ref().and_then(|timeline| timeline.lane(self, &dated)),
                undated: list(undated.into_iter().rev().map(|release| self.release_link(release))),
            }
        };
        let (written, preambles): (Vec<_>, Vec<_>) = project
            .introductions
            .iter()
            .partition(|&&note| archive[note].releases.is_empty());
        let variables = map! {
            project: self.project_link(id),
            summary: project.config.summary.as_deref(),
            repository: project.repository.as_ref().map(|it| map! { name: it.path(), url: it.url() }),
            introduction: self.introduction(&written),
            preamble: self.introduction(&preambles),
            latest: archive.latest(&project.releases).map(|release| self.release_link(release)),
            upcoming: list(project.releases.iter().filter(|&&id| archive[id].facts.unreleased).map(|&release| self.release_link(release))),
            release_count: project.releases.len(),
            component_count: project.components.len(),
            ticks: timeline.as_ref().map(Timeline::ticks),
            streams: list(project.streams.iter().rev().map(stream)),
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

    pub fn stream(&self, id: StreamId, page: usize) -> Content {
        let archive = self.archive;
        let stream = &archive[id];
        let releases = stream
            .releases
            .iter()
            .rev()
            .skip(page * RELEASES_PER_PAGE)
            .take(RELEASES_PER_PAGE);
        let row = |&release: &ReleaseId| {
            let moved = archive[release]
                .bundled()
                .filter(|it| it.from.is_some())
                .map(|it| map! { name: &*it.name, version: &*it.version });
            map! { summary: self.release_summary(release), moved: list(moved) }
        };
        let variables = map! {
            stream: self.stream_link(id),
            project: self.project_link(stream.project),
            latest: archive.latest(&stream.releases).map(|release| self.release_link(release)),
            release_count: stream.releases.len(),
            releases: list(releases.map(row)),
            pages: pager(&archive.stream_path(id), page, stream.releases.len().div_ceil(RELEASES_PER_PAGE)),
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
        self.blocks(self.archive.outline_of_introductions(notes), None)
            .0
    }

    fn recent(&self, releases: impl Iterator<Item = ReleaseId>) -> Value {
        list(
            self.archive
                .newest_first(releases)
                .into_iter()
                .take(RECENT_RELEASES)
                .map(|release| self.release_summary(release)),
        )
    }

    /// For each stream, the first and the last version that it has of each thing that the project bundles.
    fn bundled_by_stream(&self, project: ProjectId) -> Option<Value> {
        let archive = self.archive;
        let mut names: Vec<&str> = Vec::new();
        for bundled in archive[project]
            .releases
            .iter()
            .rev()
            .flat_map(|&release| archive[release].bundled())
        {
            if names.len() < MAX_BUNDLED_COLUMNS && !names.contains(&bundled.name.as_str()) {
                names.push(&bundled.name);
            }
        }
        let row = |&stream: &StreamId| {
            let bundled = || {
                archive[stream]
                    .releases
                    .iter()
                    .flat_map(|&release| archive[release].bundled())
            };
            let cell = |name: &&str| {
                let versions = || {
                    bundled()
                        .filter(|it| it.name == *name)
                        .map(|it| it.version.as_str())
                };
                map! { first: versions().next(), last: versions().last() }
            };
            bundled().next().map(
                |_| map! { stream: self.stream_link(stream), cells: list(names.iter().map(cell)) },
            )
        };
        (!names.is_empty()).then(|| map! { names: list(names.iter().copied()), rows: list(archive[project].streams.iter().rev().filter_map(row)) })
    }
}
