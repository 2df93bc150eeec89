//! Judges a release by the versions of other projects that it ships.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::{Layer, silent};
use crate::answer::{Answer, Exposure, Fix, Reason, Runs, Status};
use crate::link::{Archive, ProjectId, ReleaseId, SlotId};

/// `fix` holds the maps of the `finished` projects. `None` where the fix is about none that the vendor ships.
pub fn upstreams(fix: &Fix, vendor: ProjectId, finished: &HashSet<ProjectId>) -> Option<Layer> {
    let archive = fix.archive();
    let slots = archive.bundles.slots.of_vendor(vendor).iter().copied();
    let layers: Vec<_> = slots
        .filter(|&id| {
            finished.contains(&archive[id].upstream) && fix.has_evidence(archive[id].upstream)
        })
        .map(|id| (archive[id].upstream, slot(fix, id)))
        .collect();
    let deciding: Vec<_> = layers
        .iter()
        .map(|(upstream, layer)| unless_shipped_directly(fix, vendor, *upstream, layer, &layers))
        .collect();
    Runs::reduce(&deciding, &|a, b| match (a, b) {
        (Some(a), Some(b)) => Some(both(a, b)),
        _ => a.or(b),
    })
}

/// Carries the upstream's runs over to the vendor. Each run costs one binary search in each stretch.
fn slot(fix: &Fix, slot: SlotId) -> Layer {
    let archive = fix.archive();
    let map = fix
        .map(archive[slot].upstream)
        .expect("the upstream has a map");
    let mut layer = silent(archive, archive[slot].vendor);
    let mut last_run = None;
    for mut stretch in archive[slot].stretches() {
        while let Some(&(since, version)) = stretch.first() {
            let run = version
                .and_then(|it| archive[it].release)
                .map(|it| map.run_of(it).0);
            if run.is_none() || run != last_run {
                let status = version.map(|it| fix.status_of_bundled(it));
                layer.push(since, status.map(|it| passed_on(it, slot, since)));
            }
            let in_the_run = stretch.partition_point(|&(_, version)| {
                let release = version.and_then(|it| archive[it].release);
                run.as_ref()
                    .zip(release)
                    .is_some_and(|(run, release)| release < run.end)
            });
            stretch = &stretch[in_the_run.max(1)..];
            last_run = run;
        }
    }
    layer
}

pub fn passed_on(upstream: Status, slot: SlotId, since: ReleaseId) -> Status {
    let exposure = upstream.exposure();
    upstream.answer.because(Reason::Bundled {
        slot,
        since,
        exposure,
    })
}

/// A release of a monorepo has one version of each package. So where it names the versions of the packages that have
/// the fix, it does not matter which ones its other packages were last released with.
fn unless_shipped_directly(
    fix: &Fix,
    vendor: ProjectId,
    upstream: ProjectId,
    layer: &Layer,
    all: &[(ProjectId, Layer)],
) -> Layer {
    let archive = fix.archive();
    if fix.has_own_evidence(upstream) || all.len() == 1 {
        return layer.clone();
    }
    let mut is_settled = layer.map(|_| true);
    for source in fix
        .sources()
        .filter(|it| archive.bundles.upstreams(upstream).contains(it))
    {
        match all.iter().find(|(project, _)| *project == source) {
            Some((_, direct)) if is_same_monorepo(archive, source, vendor) => {
                is_settled = is_settled.zip(direct, |so_far, direct| so_far && direct.is_some());
            }
            _ => return layer.clone(),
        }
    }
    layer.zip(&is_settled, |status, is_settled| {
        status.filter(|_| !is_settled)
    })
}

fn is_same_monorepo(archive: &Archive, a: ProjectId, b: ProjectId) -> bool {
    archive[a].folder == archive[b].folder
}

/// A release needs the fix in everything that it ships, except in what is older than the vulnerability. The reason is
/// that of the least certain status, and on a tie that of the one which came last.
pub fn both(a: Status, b: Status) -> Status {
    let needs_no_fix = |status: Status| status.exposure() == Exposure::BeforeIntroduced;
    let since = |status: Status| match status.reason {
        Reason::Bundled { since, .. } => Some(since),
        _ => None,
    };
    // What is only partly fixed is named for the version that lacks the fix.
    let lacks_it =
        |status: Status| matches!(status.exposure(), Exposure::Affected | Exposure::Lacking);
    let certainty = |&status: &Status| {
        let answer = if lacks_it(status) {
            Answer::No
        } else {
            status.answer
        };
        (
            needs_no_fix(status),
            answer,
            Reverse(since(status).filter(|_| answer.has_the_fix())),
        )
    };
    let weakest = std::cmp::min_by_key(a, b, certainty);
    if lacks_it(weakest) && a.answer.max(b.answer) >= Answer::Partly {
        Answer::Partly.because(weakest.reason)
    } else {
        weakest
    }
}
