//! What a move between two releases does to the projects that they ship.

use super::compare::compare_alone;
use super::{Answers, Comparison};
use crate::link::{Archive, BundledVersionId, ReleaseId};

/// A project that both releases ship, in different versions.
pub struct Upstream<'a> {
    pub from: BundledVersionId,
    pub to: BundledVersionId,
    /// Between the nearest releases that the archive has. `None` where it has none for one end.
    pub comparison: Option<Comparison<'a>>,
}

/// If the move `goes_on`, its target is only a stop.
pub(super) fn between(
    answers: &Answers,
    from: ReleaseId,
    to: ReleaseId,
    goes_on: bool,
) -> Vec<Upstream<'_>> {
    let archive = answers.archive();
    let before = archive.bundles.inside(from, &archive.catalog);
    let mut upstreams = Vec::new();
    for to in archive.bundles.inside(to, &archive.catalog) {
        if let Some(&from) = before
            .iter()
            .find(|&&it| it != to && archive[it].project == archive[to].project)
        {
            let ends = archive[from].nearest.zip(archive[to].nearest);
            let comparison = ends.map(|(from, to)| compare_alone(answers, from, &[to], goes_on));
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
            .filter(|&id| archive[id].release.is_none());
        absent.map(|id| archive[id].version.as_str()).collect()
    }
}
