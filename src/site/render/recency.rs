//! The order in which releases came out, as far as the notes show it.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::View;
use crate::link::{Archive, ReleaseId, Table};
use crate::model::date::Date;

pub type Moment = (Date, Option<Timestamp>);

#[derive(Clone, Copy)]
pub struct Recent {
    pub release: ReleaseId,
    pub moment: Option<Moment>,
    /// How many of the listed releases of its project are newer.
    pub rank: usize,
}

/// A release's own moment, or else that of the nearest older version that has one. So no later release moves it.
fn moments(archive: &Archive) -> Table<ReleaseId, Option<Moment>> {
    let mut moments = Table::filled(None, archive.catalog.releases.len());
    for project in archive.catalog.projects.rows() {
        let mut last = None;
        for &release in &project.releases {
            let facts = &archive[release].facts;
            last = facts.date.map(|date| (date, facts.time)).or(last);
            moments[release] = last;
        }
    }
    moments
}

impl View<'_> {
    /// Releases of one project, newest first and without those that are still to come.
    pub(super) fn newest_first<'r>(
        &self,
        releases: impl IntoIterator<Item = &'r ReleaseId>,
    ) -> Vec<Recent> {
        let moments = self.shared.moments.get_or_init(|| moments(self.archive));
        let mut releases: Vec<_> = releases.into_iter().copied().collect();
        releases.retain(|&id| !self.archive[id].facts.unreleased);
        releases.sort_unstable_by_key(|&id| Reverse((moments[id], id)));
        let recent = |(rank, release)| Recent {
            release,
            moment: moments[release],
            rank,
        };
        releases.into_iter().enumerate().map(recent).collect()
    }

    /// The releases of all projects, newest first.
    ///
    /// Nothing orders an undated release among those of other projects. So in a site of several, the undated ones come
    /// last, where their projects take turns.
    pub(super) fn newest_of_site(&self) -> Vec<Recent> {
        let projects = self.archive.catalog.projects.rows();
        let mut all: Vec<_> = projects
            .iter()
            .flat_map(|it| self.newest_first(&it.releases))
            .collect();
        if projects.len() > 1 {
            let own = |it: &Recent| self.archive[it.release].facts.date.and(it.moment);
            all.sort_by_key(|it| (Reverse(own(it)), it.rank));
        }
        all
    }
}
