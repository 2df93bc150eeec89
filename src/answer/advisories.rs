//! The advisories that a move between two releases fixes or opens.

use foldhash::HashSet;

use super::exposure::{Exposure, Shift, Trail, doubt, shift, trails_beyond_the_notes};
use super::issue::only_undoes;
use crate::link::{Archive, BundledVersionId, ChangeId, IssueId, ReleaseId};

pub struct ShiftedAdvisory {
    pub issue: IssueId,
    /// The release from which the target's line has stood so.
    pub release: ReleaseId,
    /// `None` where only ranges or bundled versions show it.
    pub change: Option<ChangeId>,
    /// The parts through which it comes.
    pub via: Vec<BundledVersionId>,
    pub doubt: Option<&'static str>,
}

pub(super) struct Advisories {
    /// Oldest fix first.
    pub fixed: Vec<ShiftedAdvisory>,
    /// Most severe first.
    pub opened: Vec<ShiftedAdvisory>,
}

/// The advisories that a change fixes. A revert quotes those that it opens again.
pub fn advisories_fixed_by(archive: &Archive, change: ChangeId) -> impl Iterator<Item = IssueId> {
    let advisories = archive.issues.advisories_of(change);
    advisories.filter(move |&issue| !only_undoes(archive, change, issue))
}

/// Whether ranges or bundled versions deny that a move fixes what one of its changes claims to.
pub fn denies_a_fix(start: Exposure, target: Exposure) -> bool {
    matches!(start, Exposure::Fixed | Exposure::BeforeIntroduced) || target == Exposure::Affected
}

/// `news` are the changes that take effect with the move, each with the release that brings it.
pub(super) fn between(
    archive: &Archive,
    from: ReleaseId,
    to: ReleaseId,
    news: Vec<(ChangeId, ReleaseId)>,
) -> Advisories {
    let (mut fixed, mut opened) = (by_changes(archive, news), Vec::new());
    for trail in trails_beyond_the_notes(archive, archive[to].project) {
        let (start, target) = (trail.at(archive, from), trail.at(archive, to));
        fixed.retain(|it| it.issue != trail.issue || !denies_a_fix(start, target));
        match shift(start, target) {
            Some(Shift::Fixed) if fixed.iter().all(|it| it.issue != trail.issue) => {
                fixed.push(shifted(archive, &trail, from, to))
            }
            Some(Shift::Opened) => opened.push(shifted(archive, &trail, from, to)),
            _ => {}
        }
    }
    fixed.sort_by_key(|it| it.release);
    Advisories { fixed, opened }
}

fn by_changes(archive: &Archive, mut news: Vec<(ChangeId, ReleaseId)>) -> Vec<ShiftedAdvisory> {
    news.sort_by_key(|&(_, release)| release);
    let mut seen = HashSet::default();
    let mut fixed = Vec::new();
    for (change, release) in news {
        let unseen = advisories_fixed_by(archive, change).filter(|&issue| seen.insert(issue));
        fixed.extend(unseen.map(|issue| ShiftedAdvisory {
            issue,
            release,
            change: Some(change),
            via: Vec::new(),
            doubt: None,
        }));
    }
    fixed
}

fn shifted(archive: &Archive, trail: &Trail, from: ReleaseId, to: ReleaseId) -> ShiftedAdvisory {
    let (release, (target, via)) = match trail.timeline.turn_at(archive, to) {
        Some((turn, answer)) => (*turn, answer),
        None => (to, &trail.timeline.outset),
    };
    ShiftedAdvisory {
        issue: trail.issue,
        release,
        change: None,
        via: via.clone(),
        doubt: doubt(trail.at(archive, from), *target),
    }
}
