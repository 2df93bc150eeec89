//! The order in which releases came out, as far as the notes show it.

use std::cmp::Reverse;

use jiff::Timestamp;

use crate::link::{Archive, ReleaseId};
use crate::model::date::Date;

type Moment = (Date, Option<Timestamp>);

pub struct Recent {
    pub release: ReleaseId,
    /// Its own, or else that of the release that it stands with.
    pub moment: Option<Moment>,
    /// In a project with no date at all, how many of its releases are newer.
    pub rank: Option<usize>,
}

/// `releases`, which are in the archive's order, newest first and without those that are still to come.
///
/// An undated release takes its place by version. A project with no date at all takes turns with the others.
pub fn newest_first(
    archive: &Archive,
    releases: impl IntoIterator<Item = ReleaseId>,
) -> Vec<Recent> {
    let mut releases = Vec::from_iter(releases);
    releases.retain(|&id| !archive[id].facts.unreleased);
    let projects = releases.chunk_by(|&a, &b| archive[a].project == archive[b].project);
    let mut recent: Vec<_> = projects.flat_map(|it| in_project(archive, it)).collect();

    let mut moments: Vec<_> = recent.iter().filter_map(|it| it.moment).collect();
    moments.sort_unstable_by_key(|&moment| Reverse(moment));
    for it in &mut recent {
        if let Some(rank) = it.rank {
            it.moment = moments.get(rank).or(moments.last()).copied();
        }
    }
    recent.sort_by_key(|it| (Reverse(it.moment), it.rank, Reverse(it.release)));
    recent
}

/// An undated release stands with the earlier of the dated versions beside it, and one above them all with the newest.
fn in_project(archive: &Archive, releases: &[ReleaseId]) -> Vec<Recent> {
    let own = |&id: &ReleaseId| Some((archive[id].facts.date?, archive[id].facts.time));
    let newest = releases.iter().filter_map(own).max();
    let mut below = None;
    let mut recent = Vec::new();
    for run in releases.split_inclusive(|id| own(id).is_some()) {
        let above = run.last().and_then(own);
        let borrowed = match (below, above) {
            (Some(below), Some(above)) => Some(Moment::min(below, above)),
            (None, Some(above)) => Some(above),
            (_, None) => newest,
        };
        for id in run {
            let newer_count = releases.len() - 1 - recent.len();
            recent.push(Recent {
                release: *id,
                moment: own(id).or(borrowed),
                rank: newest.is_none().then_some(newer_count),
            });
        }
        below = above;
    }
    recent
}
