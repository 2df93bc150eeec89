//! What a move between two releases does to the projects that they ship.

use super::Comparison;
use super::compare::compare_alone;
use crate::link::{Archive, BundledVersionId, ReleaseId};

/// Each is a comparison of its own, which the browser has to fetch.
const MAX_UPSTREAMS: usize = 30;

/// A project that both releases ship, in different versions.
pub struct Upstream<'a> {
    pub from: BundledVersionId,
    pub to: BundledVersionId,
    /// Between the nearest releases that the archive has. `None` where it has none for one end.
    pub comparison: Option<Comparison<'a>>,
}

/// The parts of a release that a comparison looks into, nearest first.
pub fn compared_parts(archive: &Archive, release: ReleaseId) -> Vec<BundledVersionId> {
    let mut parts = archive.bundles.inside(release, &archive.catalog);
    parts.truncate(MAX_UPSTREAMS);
    parts
}

pub(super) fn between(archive: &Archive, from: ReleaseId, to: ReleaseId) -> Vec<Upstream<'_>> {
    let before = compared_parts(archive, from);
    let mut upstreams = Vec::new();
    for to in compared_parts(archive, to) {
        if let Some(&from) = before
            .iter()
            .find(|&&it| it != to && archive[it].project == archive[to].project)
        {
            let ends = archive[from].nearest.zip(archive[to].nearest);
            let comparison = ends.map(|(from, to)| compare_alone(archive, from, to));
            upstreams.push(Upstream {
                from,
                to,
                comparison,
            });
        }
    }
    upstreams
}

impl Upstream<'_> {
    /// Those of its two ends whose notes the archive lacks.
    pub fn absent_versions<'a>(&self, archive: &'a Archive) -> Vec<&'a str> {
        let absent = [self.from, self.to]
            .into_iter()
            .filter(|&part| archive[part].release.is_none());
        absent.map(|part| archive[part].version.as_str()).collect()
    }
}
