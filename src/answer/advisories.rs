//! The advisories that a move between two releases fixes or opens.

use foldhash::HashMap;
use serde::Serialize;

use super::issue::only_undoes;
use super::{Answer, Answers, Exposure, Trail, trails};
use crate::link::{Archive, BundledVersionId, ChangeId, IssueId, ReleaseId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shift {
    Fixed,
    Opened,
}

pub struct ShiftedAdvisory {
    pub issue: IssueId,
    pub shift: Shift,
    /// What `relsite has` says of the target.
    pub answer: Answer,
    /// The release of the route from which on it stands so.
    pub stop: ReleaseId,
    /// The release from which that stop's line has stood so, or the stop where it always has.
    pub release: ReleaseId,
    /// `None` where only ranges or bundled versions show it.
    pub change: Option<ChangeId>,
    /// The bundled versions through which it comes.
    pub via: Vec<BundledVersionId>,
    /// In the start, and in the target.
    pub exposures: (Exposure, Exposure),
}

pub fn shift(start: Exposure, target: Exposure) -> Option<Shift> {
    use Exposure::*;
    match (start, target) {
        (Affected | Lacking, Partly | Likely | Fixed)
        | (Partly, Likely | Fixed)
        | (Untraced | Unknown | Likely, Fixed) => Some(Shift::Fixed),
        (BeforeIntroduced | Partly, Affected) | (Likely | Fixed, Affected | Lacking | Partly) => {
            Some(Shift::Opened)
        }
        _ => None,
    }
}

/// The advisories that a change fixes. A revert quotes those that it opens again.
pub fn advisories_fixed_by(archive: &Archive, change: ChangeId) -> impl Iterator<Item = IssueId> {
    let advisories = archive.issues.advisories_of(change);
    advisories.filter(move |&issue| !only_undoes(archive, change, issue))
}

/// The most severe first. `news` are the changes that take effect with the move, each with the release that brings it.
pub(super) fn between(
    answers: &Answers,
    from: ReleaseId,
    route: &[ReleaseId],
    news: &[(ChangeId, ReleaseId)],
) -> Vec<ShiftedAdvisory> {
    let archive = answers.archive();
    let to = route[route.len() - 1];
    let mut changes = HashMap::default();
    for &(change, release) in news {
        for issue in advisories_fixed_by(archive, change) {
            changes.entry((issue, release)).or_insert(change);
        }
    }
    let shifted = |trail: Trail| {
        let (start, target) = (trail.exposures.at(from), trail.exposures.at(to));
        let shift = shift(start, target)?;
        let is_as_in_target = |&&stop: &&ReleaseId| {
            let there = trail.exposures.at(stop);
            there == target || (there.has_the_fix() && target.has_the_fix())
        };
        let stop = *route.iter().rev().take_while(is_as_in_target).last()?;
        let is_turn = |&id: &ReleaseId| {
            archive
                .lineage
                .parent(id)
                .is_some_and(|it| trail.exposures.at(it) != trail.exposures.at(stop))
        };
        let release = archive.lineage.ancestry(stop).find(is_turn).unwrap_or(stop);
        let fix = answers.issue(trail.issue);
        Some(ShiftedAdvisory {
            issue: trail.issue,
            shift,
            answer: fix.status(to).answer,
            stop,
            release,
            change: changes.get(&(trail.issue, release)).copied(),
            via: fix.route(release),
            exposures: (start, target),
        })
    };
    trails(answers, archive[to].project)
        .into_iter()
        .filter_map(shifted)
        .collect()
}
