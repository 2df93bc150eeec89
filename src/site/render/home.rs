//! The home page.

use tera::Value;

use super::project::RECENT_RELEASES;
use super::recency::Recent;
use super::summary::LINES_SHOWN;
use super::{Content, View, list};
use crate::answer;
use crate::link::{ProjectId, Table};

/// On a home page that several projects share.
const RELEASES_PER_CARD: usize = 6;
/// How many of the newest releases one project may have before others, so that a busy one does not hide them.
const FAIR_SHARE: usize = 4;

impl View<'_> {
    pub fn home(&self) -> Content {
        let catalog = &self.archive.catalog;
        let cards: Vec<_> = catalog
            .projects
            .ids()
            .map(|id| (id, self.project_card(id)))
            .collect();
        let folders =
            cards.chunk_by(|a, b| catalog.projects[a.0].folder == catalog.projects[b.0].folder);
        let variables = map! {
            introduction: self.introduction(catalog.introduction.as_slice()),
            groups: list(folders.map(|cards| self.group(cards))),
            projects: list(cards.iter().map(|(_, card)| card.clone())),
            recent: self.recent(self.newest_of_site()),
            release_count: catalog.releases.len(),
            change_count: self.archive.changes.all.len(),
            issue_count: self.archive.issues.all.len(),
        };
        Content::new("home.html", variables)
    }

    /// Of `newest_first`, those that readers most likely come for. In order of precedence, a release comes before
    /// others if it is dated, is of a main project, is final, and is among the newest of its project.
    /// A list of one project also keeps the pre-release of what comes next.
    pub(super) fn recent(&self, mut newest_first: Vec<Recent>) -> Value {
        let archive = self.archive;
        let project = |it: &Recent| archive[it.release].project;
        let has_several = newest_first
            .iter()
            .any(|it| project(it) != project(&newest_first[0]));
        let shipped = newest_first.iter().map(|it| it.release);
        let highest = shipped
            .filter(|&it| !has_several && archive[it].is_shipped())
            .max();
        let tier = |it: &Recent| {
            let release = &archive[it.release];
            let is_undated = has_several && release.facts.date.is_none();
            (
                is_undated,
                archive[release.project].package.is_some(),
                release.is_prerelease() && Some(it.release) != highest,
            )
        };
        newest_first.sort_by_key(tier);
        let mut counts = Table::filled(0, archive.catalog.projects.len());
        let mut ranked = Vec::new();
        for (place, it) in newest_first.iter().enumerate() {
            counts[project(it)] += 1;
            ranked.push((tier(it), counts[project(it)] > FAIR_SHARE, place));
        }
        ranked.sort_unstable();
        let mut places: Vec<_> = ranked.iter().take(RECENT_RELEASES).map(|it| it.2).collect();
        places.sort_unstable();
        list(
            places
                .into_iter()
                .map(|at| self.release_summary(newest_first[at].release, LINES_SHOWN)),
        )
    }

    /// The projects of one folder: its own, if it has one, and its packages.
    fn group(&self, cards: &[(ProjectId, Value)]) -> Value {
        let first = &self.archive[cards[0].0];
        let (own, packages) = cards.split_at(first.package.is_none().into());
        let unnamed = if first.folder == crate::read::source::MAIN {
            self.words.text("home.packages")
        } else {
            &first.folder
        };
        map! {
            title: first.config.title.as_deref().unwrap_or(unnamed),
            own: own.first().map(|(_, card)| card.clone()),
            packages: list(packages.iter().map(|(_, card)| card.clone())),
        }
    }

    fn project_card(&self, id: ProjectId) -> Value {
        let archive = self.archive;
        let project = &archive[id];
        let shown = if archive.catalog.projects.len() == 1 {
            RECENT_RELEASES
        } else {
            RELEASES_PER_CARD
        };
        let streams = project.streams.iter().rev();
        let latest = streams.filter_map(|&stream| self.latest_link(&archive[stream].releases));
        let newest = project.releases.iter().rev().copied();
        map! {
            project: self.project_link(id),
            package: project.package.as_deref(),
            summary: project.config.summary.as_deref(),
            release_count: project.releases.len(),
            stream_count: project.streams.len(),
            is_one_line: answer::is_one_line(archive, id),
            latest_release: self.latest_link(&project.releases),
            latest: list(latest.take(shown)),
            newest: self.release_links(newest.filter(|&it| archive[it].is_shipped()).take(shown)),
        }
    }
}
