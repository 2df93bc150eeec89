//! Runs as the files of a site have them.

use crate::answer::{Fix, Runs};
use crate::link::{Archive, Id, ReleaseId};

/// The place of each slot of a release's route among those of its vendor.
pub fn slots(fix: &Fix, release: ReleaseId) -> Vec<usize> {
    let archive = fix.archive();
    let places = fix.steps_of_route(release).map(|(slot, _)| {
        let of_vendor = archive.bundles.slots.of_vendor(archive[slot].vendor);
        slot.index() - of_vendor[0].index()
    });
    places.collect()
}

/// Runs as `runs.js` reads them: each value after the version where its run begins, and the first after `""`. Unlike
/// the id of a release, a version stays as it is when another release comes.
///
/// `pack` is given the first release of each run. Neighbours that it packs alike become one run.
pub fn by_version<'a, T: Copy + PartialEq, P: PartialEq>(
    archive: &'a Archive,
    runs: &Runs<T>,
    mut pack: impl FnMut(ReleaseId, T) -> P,
) -> Vec<(&'a str, P)> {
    let runs = runs
        .iter()
        .map(|(run, value)| (archive[run.start].version.as_str(), pack(run.start, value)));
    let mut packed: Vec<_> = runs.collect();
    packed.dedup_by(|a, b| a.1 == b.1);
    if let Some(first) = packed.first_mut() {
        first.0 = "";
    }
    packed
}
