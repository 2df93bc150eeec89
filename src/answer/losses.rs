//! Whether a move loses anything, and the first release of the target's stream that does not.

use foldhash::HashSet;

use super::compare::{brought_by, undone_by, with_event_in};
use super::contents::Way;
use super::runs::releases_in;
use super::{Answers, Exposure, Fate, Fix, Presence, Runs, Shift, fate, presences, shift, trails};
use crate::link::{Archive, ChangeId, Id, ReleaseId};

pub fn loses_change(start: Presence, target: Presence) -> bool {
    matches!(fate(start, target), Some(Fate::Missing | Fate::Reverted))
}

/// A vulnerability that is newer than the start is opened, but no fix is lost by that.
pub fn loses_advisory(start: Exposure, target: Exposure) -> bool {
    shift(start, target) == Some(Shift::Opened) && start != Exposure::BeforeIntroduced
}

/// The presences of the changes that a release reverts or drops.
pub fn undone_in(answers: &Answers, release: ReleaseId) -> Vec<Runs<Presence>> {
    let archive = answers.archive();
    let reverts = brought_by(archive, &[release]).into_iter();
    let reverted = reverts.filter_map(|(change, _)| undone_by(archive, change));
    let with_event = with_event_in(archive, &[release]).into_iter();
    let changes = reverted.chain(with_event.map(|(change, _)| change));
    changes.map(|it| presences_of(answers, it)).collect()
}

/// The first release of the target's stream, from the target on, that loses less.
#[derive(Clone, Copy, Default)]
pub struct BetterTarget {
    /// It is the target where the move loses nothing.
    pub without_loss: Option<ReleaseId>,
    /// Where every release loses something: the first with as few of the target's losses as any, if that is a later one.
    pub with_least_loss: Option<ReleaseId>,
}

/// `at_risk` are the changes that the move to the target may take away. A later release may take away others.
pub(super) fn better_target(
    answers: &Answers,
    way: &Way,
    at_risk: &HashSet<ChangeId>,
) -> BetterTarget {
    let (archive, from, to) = (answers.archive(), way.from, way.to);
    let at_risk: Vec<_> = at_risk
        .iter()
        .map(|&it| presences_of(answers, it))
        .collect();
    let trails = trails(answers, archive[to].project);
    let count_among = |changes: &[Runs<Presence>], release| {
        let lost = changes
            .iter()
            .filter(|it| loses_change(it.at(from), it.at(release)));
        lost.count()
    };
    // An advisory weighs more than any number of changes.
    let losses = |release| {
        let advisories = trails.iter().map(|it| &it.exposures);
        let opened = advisories.filter(|it| loses_advisory(it.at(from), it.at(release)));
        (opened.count(), count_among(&at_risk, release))
    };
    let stream = archive[to].stream;
    let releases = to..stream.map_or(to.next(), |it| archive[it].release_range().end);
    let is_target = |&release: &ReleaseId| release == to || is_other_target(archive, way, release);
    let mut undone_since = Vec::new();
    let without_loss = releases_in(releases.clone()).find(|&release| {
        if release != to {
            undone_since.extend(undone_in(answers, release));
        }
        is_target(&release) && losses(release) == (0, 0) && count_among(&undone_since, release) == 0
    });
    let targets = releases_in(releases).filter(|it| without_loss.is_none() && is_target(it));
    BetterTarget {
        without_loss,
        with_least_loss: targets.min_by_key(|&it| losses(it)).filter(|&it| it != to),
    }
}

/// A final release that has all that the start and the target have in common.
fn is_other_target(archive: &Archive, way: &Way, release: ReleaseId) -> bool {
    let parent = |&oldest: &ReleaseId| archive.lineage.parent(oldest);
    let last_shared = way.left.last().map_or(Some(way.from), parent);
    archive[release].is_final()
        && last_shared.is_none_or(|it| archive.lineage.descends(release, it))
}

fn presences_of(answers: &Answers, change: ChangeId) -> Runs<Presence> {
    presences(&Fix::of_change(answers, change, &[]), change)
}
