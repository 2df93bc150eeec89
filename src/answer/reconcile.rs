//! Brings the first releases that the notes give into line with what OSV records and bundled versions say.

use super::standing::Strength;
use super::{Basis, FirstRelease, Fix, Verdict};
use crate::link::{BundledVersionId, Declared, ReleaseId, StreamId};

/// A release that shipped, with its verdict.
struct Judged<'a> {
    release: ReleaseId,
    verdict: Verdict<'a>,
    strength: Strength,
}

/// `firsts` are of any projects, by stream. Those of the fix's own project change, and move to the end.
pub(super) fn reconciled(mut firsts: Vec<FirstRelease>, fix: &Fix) -> Vec<FirstRelease> {
    if !fix.is_beyond_the_notes() {
        return firsts;
    }
    let mut older_stream_began_with_it = false;
    for &stream in &fix.archive[fix.project].streams {
        let judged = judged(fix, stream);
        let listed = firsts
            .iter()
            .position(|it| it.stream == stream)
            .map(|at| firsts.remove(at));
        let mut first = of_stream(fix, stream, &judged, listed);
        let begins_with_it = judged
            .first()
            .is_some_and(|it| it.strength >= Strength::Likely);
        if let Some(first) = first
            .as_mut()
            .filter(|it| !it.via.is_empty() && it.release == judged[0].release)
        {
            first.inherits_it = begins_with_it
                && (older_stream_began_with_it || is_from_an_older_stream(&judged[0].verdict));
        }
        older_stream_began_with_it = begins_with_it;
        firsts.extend(first);
    }
    firsts
}

fn is_from_an_older_stream(verdict: &Verdict) -> bool {
    matches!(
        verdict.innermost(),
        Verdict::Declared(
            Declared::Unaffected(_) | Declared::AfterAll(_) | Declared::AfterLastAffected(_)
        )
    )
}

fn judged<'a>(fix: &Fix<'a>, stream: StreamId) -> Vec<Judged<'a>> {
    let archive = fix.archive;
    let has_own_evidence = fix.has_own_evidence();
    let mut judged: Vec<Judged> = Vec::new();
    for &release in archive[stream]
        .releases
        .iter()
        .filter(|&&id| archive[id].is_shipped())
    {
        let verdict = match judged.last() {
            Some(last) if !has_own_evidence && archive.bundles.are_alike(last.release, release) => {
                last.verdict.clone()
            }
            _ => fix.verdict(release),
        };
        judged.push(Judged {
            release,
            strength: fix.strength(&verdict),
            verdict,
        });
    }
    judged
}

/// `listed` is what the notes alone give.
fn of_stream(
    fix: &Fix,
    stream: StreamId,
    judged: &[Judged],
    listed: Option<FirstRelease>,
) -> Option<FirstRelease> {
    let strongest = judged.iter().map(|it| it.strength).max();
    let Some(at) = judged
        .iter()
        .position(|it| Some(it.strength) == strongest && it.strength >= Strength::Partly)
    else {
        return without_the_fix(fix, stream, judged, listed);
    };
    let Judged {
        release,
        verdict,
        strength,
    } = &judged[at];
    let is_listed_there = listed
        .as_ref()
        .is_some_and(|it| it.release == *release && matches!(it.basis, Basis::Listed(..)));
    let basis = match (verdict, strength) {
        (Verdict::Standing(_) | Verdict::Lacks { .. }, _) => return listed,
        _ if is_listed_there => return listed,
        (_, Strength::Likely) => Basis::Likely,
        (_, Strength::Partly) => Basis::Partly,
        (Verdict::Bundled(_), _) => Basis::Bundled,
        (Verdict::Declared(Declared::Unaffected(_)), _) => Basis::Inherited,
        _ => Basis::Declared,
    };
    let is_final =
        |it: &&Judged| it.strength == *strength && !fix.archive[it.release].is_prerelease();
    let first_final = judged[at..].iter().find(is_final).map(|it| it.release);
    let mut first = FirstRelease {
        first_final: first_final.filter(|id| id != release),
        turns: turns(&judged[at..]),
        via: route_that_brought_it(fix, &judged[..=at]),
        ..FirstRelease::new(stream, *release, basis)
    };
    first.inherits_it &=
        first.via.is_empty() && (at == 0 || fix.archive[judged[at - 1].release].is_prerelease());
    Some(first)
}

/// A stream whose latest release is affected says so. What only the notes claim falls where ranges or parts deny it.
fn without_the_fix(
    fix: &Fix,
    stream: StreamId,
    judged: &[Judged],
    listed: Option<FirstRelease>,
) -> Option<FirstRelease> {
    let Some(last) = judged.last() else {
        return listed;
    };
    if last.verdict.is_affected() {
        let version = &fix.archive[last.release].version;
        let mut later = fix.ranges.iter().flat_map(|it| &it.fixed);
        return Some(FirstRelease {
            via: last.verdict.route(),
            fixed_later: later
                .find(|it| *it > version && it.series() == version.series())
                .cloned(),
            ..FirstRelease::new(stream, last.release, Basis::Affected)
        });
    }
    let is_overruled = matches!(last.verdict, Verdict::Declared(_) | Verdict::Bundled(_));
    listed.filter(|it| !(it.inherits_it && is_overruled))
}

/// Of several parts that have it, the one that the release before was waiting for.
fn route_that_brought_it(fix: &Fix, up_to_it: &[Judged]) -> Vec<BundledVersionId> {
    let first = &up_to_it[up_to_it.len() - 1];
    if let ([.., before, _], Verdict::Bundled(findings), Strength::Yes) =
        (up_to_it, &first.verdict, first.strength)
        && let Some(&awaited) = before.verdict.route().first()
        && let Some(found) = findings
            .iter()
            .find(|it| fix.archive[it.part].project == fix.archive[awaited].project)
    {
        return found.route();
    }
    first.verdict.route()
}

/// The releases in which the stream loses it, or has it again.
fn turns(from_the_first: &[Judged]) -> Vec<ReleaseId> {
    let known = from_the_first
        .iter()
        .filter(|it| it.strength != Strength::Unknown);
    let mut states: Vec<_> = known
        .map(|it| {
            (
                it.release,
                it.strength >= from_the_first[0].strength.min(Strength::Likely),
            )
        })
        .collect();
    states.dedup_by_key(|&mut (_, has_it)| has_it);
    states
        .into_iter()
        .skip(1)
        .map(|(release, _)| release)
        .collect()
}
