//! "What changes if I upgrade?": the difference between two releases of a project.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use serde::Serialize;

use super::actions::{self, Action};
use super::advisories::{self, ShiftedAdvisory};
use super::contents::{self, Moved, Way};
use super::upstreams::{self, Upstream};
use super::{Holding, holding, is_security};
use crate::link::{Archive, ChangeId, ReleaseId};
use crate::model::notes::Block;
use crate::model::version::Version;

pub struct Comparison<'a> {
    pub from: ReleaseId,
    pub to: ReleaseId,
    pub added: Vec<ChangeId>,
    pub missing: Vec<ChangeId>,
    pub unconfirmed: Vec<ChangeId>,
    pub reverted: Vec<ChangeId>,
    /// Its own, and then those of each upstream.
    pub actions: Vec<Action<'a>>,
    /// Those that the target fixes and the start does not, oldest fix first.
    pub advisories: Vec<ShiftedAdvisory>,
    /// Those that the target is open to and the start is not, by ranges or by bundled versions.
    pub opened: Vec<ShiftedAdvisory>,
    pub upstreams: Vec<Upstream<'a>>,
    /// Releases on the way that the archive lacks.
    pub gaps: BTreeSet<&'a Version>,
    /// Releases on the way that enter their stream by a guessed predecessor, oldest first.
    pub guesses: Vec<ReleaseId>,
    /// Releases on the way that have only a tag, oldest first.
    pub tag_only: Vec<ReleaseId>,
    /// Releases on the way whose notes list no change, and have to be read. Oldest first.
    pub in_prose: Vec<ReleaseId>,
    /// The bundled versions and the dependencies that differ, by name.
    pub bundled: BTreeMap<&'a str, Moved<'a>>,
    pub images_added: BTreeSet<&'a str>,
    pub images_removed: BTreeSet<&'a str>,
}

/// What a move from one release to another does to a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// The target contains it and the start does not.
    Added,
    /// It is in force in the start, and there is evidence that the target lacks it.
    Missing,
    /// It is in force in the start, and the target probably has it, though nothing lists it there.
    Unconfirmed,
    /// It is in force in the start, and is reverted on the way to the target.
    Reverted,
}

pub fn fate(start: Holding, target: Holding) -> Option<Fate> {
    match (start, target) {
        (Holding::InForce, Holding::Absent) => Some(Fate::Missing),
        (Holding::InForce, Holding::Probable) => Some(Fate::Unconfirmed),
        (Holding::InForce, Holding::Reverted) => Some(Fate::Reverted),
        (Holding::Absent | Holding::Needless, Holding::Probable) => Some(Fate::Added),
        _ if target.contains() && !start.contains() => Some(Fate::Added),
        _ => None,
    }
}

/// What a report says beside a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    AlreadyBackported,
    ProbablyHad,
    ProbablyAdded,
    Reverted,
    LandedAgain,
}

impl Mark {
    pub fn label(self) -> &'static str {
        match self {
            Self::AlreadyBackported => "already had as a backport",
            Self::ProbablyHad => "probably had already",
            Self::ProbablyAdded => "probably, from an older stream",
            Self::Reverted => "reverted",
            Self::LandedAgain => "reverted, and landed again",
        }
    }
}

pub fn marks(start: Holding, target: Holding) -> Vec<Mark> {
    let of_start = match start {
        Holding::InOtherForm => Some(Mark::AlreadyBackported),
        Holding::Probable => Some(Mark::ProbablyHad),
        _ => None,
    };
    let of_target = match target {
        Holding::Probable if start != Holding::InForce => Some(Mark::ProbablyAdded),
        Holding::Reverted => Some(Mark::Reverted),
        Holding::RevertedButInOtherForm => Some(Mark::LandedAgain),
        _ => None,
    };
    of_start.into_iter().chain(of_target).collect()
}

/// Whether an added change takes effect with this move. Only then is it an action, or the fix of an advisory.
pub fn is_news(start: Holding, target: Holding) -> bool {
    start != Holding::InOtherForm && matches!(target, Holding::InForce | Holding::Probable)
}

impl Comparison<'_> {
    /// The change may be an upstream's.
    pub fn marks_of(&self, archive: &Archive, change: ChangeId) -> Vec<Mark> {
        let mut inner = self
            .upstreams
            .iter()
            .filter_map(|it| it.comparison.as_ref());
        let own = inner
            .find(|it| archive[it.to].project == archive[change].project)
            .unwrap_or(self);
        marks(
            holding(archive, own.from, change),
            holding(archive, own.to, change),
        )
    }
}

pub fn compare(archive: &Archive, from: ReleaseId, to: ReleaseId) -> Comparison<'_> {
    let mut comparison = compare_alone(archive, from, to);
    comparison.upstreams = upstreams::between(archive, from, to);
    for inner in comparison
        .upstreams
        .iter_mut()
        .filter_map(|it| it.comparison.as_mut())
    {
        comparison.actions.append(&mut inner.actions);
    }
    comparison
}

/// Without the comparisons of its upstreams.
pub(super) fn compare_alone(archive: &Archive, from: ReleaseId, to: ReleaseId) -> Comparison<'_> {
    let way = Way::between(archive, from, to);
    let holdings = |change| (holding(archive, from, change), holding(archive, to, change));
    let with_fate = |candidates: &[(ChangeId, ReleaseId)], wanted: Fate| -> Vec<_> {
        let mut seen = HashSet::default();
        let mut found = candidates.to_vec();
        found.retain(|&(change, _)| seen.insert(change));
        found.retain(|&(change, _)| {
            let (start, target) = holdings(change);
            fate(start, target) == Some(wanted)
        });
        found
    };
    let changes =
        |found: &[(ChangeId, ReleaseId)]| found.iter().map(|&(change, _)| change).collect();

    let broken = broken_by(archive, &way.gained);
    let left = [brought_by(archive, &way.left), broken.clone()].concat();
    let gained = [
        brought_by(archive, &way.gained),
        broken_by(archive, &way.left),
    ]
    .concat();
    let added = with_fate(&gained, Fate::Added);
    let undone = added
        .iter()
        .filter_map(|&(change, release)| Some((undone_by(archive, change)?, release)));
    let mut news = added.clone();
    news.retain(|&(change, _)| {
        let (start, target) = holdings(change);
        is_news(start, target)
    });
    let actions = actions::on_the_way(archive, &way, news.iter().copied());
    let advisories = advisories::between(archive, from, to, news);
    let balances = contents::image_balances(archive, &way);
    let images = |sign: i32| {
        let of_sign = balances
            .iter()
            .filter(|(_, balance)| balance.signum() == sign);
        of_sign.map(|(&name, _)| name).collect()
    };
    Comparison {
        from,
        to,
        added: changes(&added),
        missing: changes(&with_fate(&left, Fate::Missing)),
        unconfirmed: changes(&with_fate(&left, Fate::Unconfirmed)),
        reverted: changes(&with_fate(
            &undone.chain(broken).collect::<Vec<_>>(),
            Fate::Reverted,
        )),
        actions,
        advisories: advisories.fixed,
        opened: advisories.opened,
        upstreams: Vec::new(),
        gaps: &gaps(archive, &way.left) ^ &gaps(archive, &way.gained),
        guesses: oldest_first(way.left.iter().chain(&way.gained), |id| {
            enters_by_a_guess(archive, id)
        }),
        tag_only: oldest_first(way.left.iter().chain(&way.gained), |id| {
            archive[id].is_tag_only()
        }),
        in_prose: oldest_first(way.gained.iter(), |id| is_only_prose(archive, id)),
        bundled: contents::moved(archive, &way),
        images_added: images(1),
        images_removed: images(-1),
    }
}

/// Each change that the releases may bring, with the release that brings it.
fn brought_by(archive: &Archive, releases: &[ReleaseId]) -> Vec<(ChangeId, ReleaseId)> {
    let mut brought = Vec::new();
    for &release in releases {
        let listed = archive.changes.listed(release).map(|linked| linked.change);
        let changes = listed.chain(unlisted_candidates(archive, release));
        brought.extend(
            changes
                .filter(|&id| !is_only_a_version(archive, id))
                .map(|id| (id, release)),
        );
    }
    brought
}

/// Each change that git shows the releases to lack, revert or restore.
fn broken_by(archive: &Archive, releases: &[ReleaseId]) -> Vec<(ChangeId, ReleaseId)> {
    let of_release = |&release| {
        archive
            .evidence
            .with_git_event_in(release)
            .iter()
            .map(move |&change| (change, release))
    };
    releases.iter().flat_map(of_release).collect()
}

/// A dependency's line is compared as a version, and is no change to gain or lose.
pub fn is_only_a_version(archive: &Archive, change: ChangeId) -> bool {
    archive[change].entry.details().dependency.is_some()
}

/// The changes that a release may bring without listing them: those that other evidence shows, and those of the
/// patches that it passes over. Notes that name their predecessor say what is new since, except for advisories.
pub fn unlisted_candidates(archive: &Archive, release: ReleaseId) -> Vec<ChangeId> {
    let mut candidates = archive.evidence.unlisted(release).to_vec();
    if let Some(parent) = archive.lineage.parent(release)
        && let Some(stream) = archive[parent].stream
        && archive[release].stream != Some(stream)
    {
        let passed_over = archive[stream].releases.iter().filter(|&&id| id > parent);
        let changes = passed_over
            .flat_map(|&id| archive.changes.listed(id))
            .map(|linked| linked.change);
        candidates.extend(changes.filter(|&change| {
            archive.backports.is_original(change)
                && (archive.lineage.is_guessed(release) || is_security(archive, change))
        }));
    }
    candidates
}

/// What a reader loses by a revert. Undoing another revert loses nothing.
pub fn undone_by(archive: &Archive, revert: ChangeId) -> Option<ChangeId> {
    let target = archive.reverts.target(revert)?;
    if archive.reverts.target(target).is_some() {
        None
    } else {
        Some(target)
    }
}

fn gaps<'a>(archive: &'a Archive, releases: &[ReleaseId]) -> BTreeSet<&'a Version> {
    releases
        .iter()
        .filter_map(|&id| archive.lineage.gap(id))
        .collect()
}

fn oldest_first<'a>(
    releases: impl Iterator<Item = &'a ReleaseId>,
    is_wanted: impl Fn(ReleaseId) -> bool,
) -> Vec<ReleaseId> {
    let mut wanted: Vec<_> = releases.copied().filter(|&id| is_wanted(id)).collect();
    wanted.sort_unstable();
    wanted
}

/// Within a stream the previous version is a safe guess, and is not pointed out.
pub fn enters_by_a_guess(archive: &Archive, release: ReleaseId) -> bool {
    archive.lineage.is_guessed(release)
        && archive[release]
            .stream
            .is_some_and(|stream| archive.lineage.entrances(stream).contains(&release))
}

pub fn is_only_prose(archive: &Archive, release: ReleaseId) -> bool {
    let mut blocks = archive[release].bodies().flat_map(|body| &body.blocks);
    archive.changes.entries(release).is_empty()
        && blocks.any(|block| matches!(block, Block::Prose(_)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::{archive, release};

    #[test]
    fn an_upgrade_adds_misses_and_reverts() {
        let archive = archive(
            "## 1.1.0\n### Changes since 1.0.0\n- Keep the basket (#10)\n- Revert #1: it leaks (#11)\n\
             ## 1.0.1\n- Keep the basket (#12)\n- Round the total (#13)\n## 1.0.0\n- Cache prices (#1)",
        );
        let found = compare(
            &archive,
            release(&archive.catalog, "1.0.1"),
            release(&archive.catalog, "1.1.0"),
        );
        let numbers = |changes: &[ChangeId]| {
            changes
                .iter()
                .filter_map(|&id| archive[id].number())
                .collect::<Vec<_>>()
        };
        assert_eq!(
            [&found.added, &found.missing, &found.reverted].map(|it| numbers(it)),
            [vec![10, 11], vec![13], vec![1]]
        );
    }
}
