//! The releases at which an upgrade has to stop on its way.

use std::ops::Range;

use super::latest;
use crate::link::{Archive, Id, ProjectId, ReleaseId};
use crate::model::config::UpgradeThrough;

/// A move that starts before `entrance` and ends in `targets` stops `at` a release.
pub struct Stop {
    pub entrance: ReleaseId,
    pub targets: Range<ReleaseId>,
    pub at: ReleaseId,
}

/// The releases to stop at, ending with the target.
pub(super) fn between(archive: &Archive, from: ReleaseId, to: ReleaseId) -> Vec<ReleaseId> {
    let stops = stops(archive, archive[to].project).into_iter();
    let on_the_way = stops.filter(|it| from < it.entrance && it.targets.contains(&to));
    let mut route: Vec<_> = on_the_way.map(|it| it.at).collect();
    route.retain(|&stop| from < stop && stop < to);
    route.sort_unstable();
    route.dedup();
    route.push(to);
    route
}

pub fn stops(archive: &Archive, project: ProjectId) -> Vec<Stop> {
    let mut stops = of_settings(archive, project);
    let end = archive[project].release_range().end;
    for &required in &archive[project].releases {
        let release = &archive[required];
        let Some(stream) = release.stream.filter(|_| release.facts.is_required_stop) else {
            continue;
        };
        let stream = &archive[stream];
        let stream_end = stream.release_range().end;
        // A move that ends inside the stream cannot stop at a later patch, so it stops at the first that it can.
        let mut from_it_on = stream.releases.iter().copied().filter(|&id| id >= required);
        let first = from_it_on.find(|&id| archive[id].is_shipped());
        let last = latest(archive, &stream.releases).max(first);
        let both = [
            (required.next()..stream_end, first),
            (stream_end..end, last),
        ];
        stops.extend(both.into_iter().filter_map(|(targets, at)| {
            Some(Stop {
                entrance: required,
                targets,
                at: at?,
            })
        }));
    }
    stops
}

/// The latest final release of each stream, or of each major version.
fn of_settings(archive: &Archive, project: ProjectId) -> Vec<Stop> {
    let Some(through) = archive[project].config.upgrade_through else {
        return Vec::new();
    };
    let major = |id: ReleaseId| archive[id].version.numbers()[0];
    let are_together = |&a: &ReleaseId, &b: &ReleaseId| match through {
        UpgradeThrough::Streams => archive[a].stream == archive[b].stream,
        UpgradeThrough::Majors => major(a) == major(b),
    };
    let stop = |releases: &[ReleaseId]| {
        Some(Stop {
            entrance: releases[0],
            targets: releases.last()?.next()..archive[project].release_range().end,
            at: latest(archive, releases).filter(|&id| !archive[id].is_prerelease())?,
        })
    };
    let groups = archive[project].releases.chunk_by(are_together);
    groups.filter_map(stop).collect()
}
