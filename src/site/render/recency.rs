//! The order in which releases came out, as far as the notes show it.

use std::cmp::Reverse;

use jiff::Timestamp;

use crate::link::{Archive, ProjectId, ReleaseId};
use crate::model::date::Date;

type Moment = (Date, Option<Timestamp>);

#[derive(Clone, Copy)]
pub struct Recent {
    pub release: ReleaseId,
    /// Its own, or else that of the nearest older version that has one. So no later release moves it.
    pub moment: Option<Moment>,
    /// How many of the listed releases of its project are newer.
    pub rank: usize,
}

/// The releases of a project that `is_wanted`, newest first and without those that are still to come.
pub fn of_project(
    archive: &Archive,
    project: ProjectId,
    is_wanted: impl Fn(ReleaseId) -> bool,
) -> Vec<Recent> {
    let mut moment = None;
    let mut dated = Vec::new();
    for &release in &archive[project].releases {
        let facts = &archive[release].facts;
        if facts.unreleased {
            continue;
        }
        moment = facts.date.map(|date| (date, facts.time)).or(moment);
        if is_wanted(release) {
            dated.push((moment, release));
        }
    }
    dated.sort_unstable_by_key(|&it| Reverse(it));
    let ranked = dated.into_iter().zip(0..);
    ranked
        .map(|((moment, release), rank)| Recent {
            release,
            moment,
            rank,
        })
        .collect()
}

/// The releases of all projects, newest first.
///
/// Nothing orders an undated release among those of other projects. So in a site of several, the undated ones come
/// last, where their projects take turns.
pub fn of_site(archive: &Archive) -> Vec<Recent> {
    let projects = archive.catalog.projects.ids();
    let mut all: Vec<_> = projects
        .flat_map(|id| of_project(archive, id, |_| true))
        .collect();
    if archive.catalog.projects.len() > 1 {
        let own = |it: &Recent| archive[it.release].facts.date.and(it.moment);
        all.sort_by_key(|it| (Reverse(own(it)), it.rank));
    }
    all
}
