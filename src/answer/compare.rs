//! "What changes if I upgrade?": the difference between two releases of a project.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::actions::{self, Action};
use super::advisories::{self, ShiftedAdvisory};
use super::contents::{self, Moved, Way};
use super::losses::{BetterTarget, better_target};
use super::repeats::without_repeats;
use super::upstreams::{self, Upstream};
use super::{
    Answers, Fate, Fix, Mark, Presence, Shift, Span, fate, is_news, is_security, marks, presences,
    regressions, route,
};
use crate::link::{Archive, ChangeId, RegressionId, ReleaseId};
use crate::model::notes::Block;
use crate::model::version::Version;

pub struct Comparison<'a> {
    pub from: ReleaseId,
    pub to: ReleaseId,
    pub added: Vec<ChangeId>,
    pub missing: Vec<ChangeId>,
    pub unconfirmed: Vec<ChangeId>,
    pub reverted: Vec<ChangeId>,
    /// The releases to stop at, ending with the target.
    pub route: Vec<ReleaseId>,
    pub better_target: BetterTarget,
    /// Those that the target has and the start lacks: its own, and then those of each upstream.
    pub regressions: Vec<(RegressionId, Span)>,
    /// For each stop its own, and then those of each upstream.
    pub actions: Vec<Action<'a>>,
    /// Those that the target fixes and the start does not, oldest fix first.
    pub advisories: Vec<ShiftedAdvisory>,
    /// Those that the target is open to and the start is not, the most severe first.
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
    /// The changes that the move may take away.
    at_risk: HashSet<ChangeId>,
    /// In the start and in the target, of each change that the move may touch.
    presences: HashMap<ChangeId, (Presence, Presence)>,
}

impl Comparison<'_> {
    pub fn marks_of(&self, change: ChangeId) -> Vec<Mark> {
        let ends = self.presences.get(&change);
        ends.map_or(Vec::new(), |&(start, target)| marks(start, target))
    }
}

pub fn compare(answers: &Answers, from: ReleaseId, to: ReleaseId) -> Comparison<'_> {
    let archive = answers.archive();
    let route = route::between(archive, from, to);
    let mut comparison = with_upstreams(answers, from, &route, false);
    // A reader who stops on the way passes through patches that the target does not follow from.
    if route.len() > 1 {
        let starts = [from].into_iter().chain(route.iter().copied());
        let legs = starts
            .zip(&route)
            .map(|(start, &stop)| with_upstreams(answers, start, &[stop], stop != to));
        comparison.actions = legs.flat_map(|leg| leg.actions).collect();
    }
    comparison.actions = without_repeats(archive, comparison.actions);
    let way = Way::between(archive, from, to);
    comparison.better_target = better_target(answers, &way, &comparison.at_risk);
    comparison
}

fn with_upstreams<'a>(
    answers: &'a Answers,
    from: ReleaseId,
    route: &[ReleaseId],
    goes_on: bool,
) -> Comparison<'a> {
    let mut comparison = compare_alone(answers, from, route, goes_on);
    comparison.upstreams = upstreams::between(answers, from, comparison.to, goes_on);
    for upstream in &mut comparison.upstreams {
        let Some(inner) = &mut upstream.comparison else {
            continue;
        };
        comparison.actions.append(&mut inner.actions);
        // Where the archive lacks the version that is shipped, it may lack the fix too.
        if answers.archive()[upstream.to].release.is_some() {
            comparison.regressions.append(&mut inner.regressions);
        }
    }
    for action in &mut comparison.actions {
        action.stop = comparison.to;
    }
    comparison
}

/// Without the comparisons of its upstreams. If the move `goes_on`, the end of the route is only a stop.
pub(super) fn compare_alone<'a>(
    answers: &'a Answers,
    from: ReleaseId,
    route: &[ReleaseId],
    goes_on: bool,
) -> Comparison<'a> {
    let (archive, to) = (answers.archive(), route[route.len() - 1]);
    let way = Way::between(archive, from, to);
    let gained = [
        brought_by(archive, &way.gained),
        with_event_in(archive, &way.left),
    ]
    .concat();
    let undone_by = |&(change, release)| Some((undone_by(archive, change)?, release));
    let lost = [
        brought_by(archive, &way.left),
        with_event_in(archive, &way.gained),
        gained.iter().filter_map(undone_by).collect(),
    ]
    .concat();

    let at_the_ends = |&(change, _): &(ChangeId, ReleaseId)| {
        let presences = presences(&Fix::of_change(answers, change, &[]), change);
        (change, (presences.at(from), presences.at(to)))
    };
    let presences: HashMap<_, _> = lost.par_iter().chain(&gained).map(at_the_ends).collect();
    let with_fate = |candidates: &[(ChangeId, ReleaseId)], wanted: Fate| -> Vec<_> {
        let mut seen = HashSet::default();
        let mut found = candidates.to_vec();
        found.retain(|&(change, _)| {
            let (start, target) = presences[&change];
            fate(start, target) == Some(wanted) && seen.insert(change)
        });
        found
    };
    let changes =
        |found: &[(ChangeId, ReleaseId)]| found.iter().map(|&(change, _)| change).collect();

    let added = with_fate(&gained, Fate::Added);
    let mut news = added.clone();
    news.retain(|(change, _)| is_news(presences[change].0, presences[change].1));
    let with_marks = |&(change, release): &(ChangeId, ReleaseId)| {
        let (start, target) = presences[&change];
        (change, release, marks(start, target))
    };
    let actions = actions::on_the_way(archive, &way, goes_on, news.iter().map(with_marks));
    let shifted = advisories::between(answers, from, route, &news).into_iter();
    let (mut fixed, opened): (Vec<_>, _) = shifted.partition(|it| it.shift == Shift::Fixed);
    fixed.sort_by_key(|it| it.release);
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
        missing: changes(&with_fate(&lost, Fate::Missing)),
        unconfirmed: changes(&with_fate(&lost, Fate::Unconfirmed)),
        reverted: changes(&with_fate(&lost, Fate::Reverted)),
        route: route.to_vec(),
        better_target: BetterTarget::default(),
        regressions: regressions::between(answers, from, to),
        actions,
        advisories: fixed,
        opened,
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
        at_risk: lost.iter().map(|&(change, _)| change).collect(),
        presences,
    }
}

/// Each change that the releases may bring, with the release that brings it.
pub(super) fn brought_by(archive: &Archive, releases: &[ReleaseId]) -> Vec<(ChangeId, ReleaseId)> {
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

/// Each change that the releases drop, revert or restore with no line of their notes tied to that.
pub(super) fn with_event_in(
    archive: &Archive,
    releases: &[ReleaseId],
) -> Vec<(ChangeId, ReleaseId)> {
    let of_release = |&release| {
        archive
            .evidence
            .with_event_in(release)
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
    use crate::answer::tests::answers;
    use crate::link::testing::release;

    #[test]
    fn an_upgrade_adds_misses_and_reverts() {
        let answers = answers(
            "## 1.1.0\n### Changes since 1.0.0\n- Keep the basket (#10)\n- Revert #1: it leaks (#11)\n\
             ## 1.0.1\n- Keep the basket (#12)\n- Round the total (#13)\n## 1.0.0\n- Cache prices (#1)",
        );
        let archive = answers.archive();
        let found = compare(
            &answers,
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
