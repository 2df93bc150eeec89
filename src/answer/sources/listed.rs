//! What the notes and git show: a change is in the release that has evidence for it, and in all that follow from that.

use std::cmp::Reverse;

use super::{Layer, silent};
use crate::answer::runs::releases_in;
use crate::answer::{Answer, Listing, Reason, Runs, Status};
use crate::link::{Archive, ChangeId, EventKind, Evidence, EvidenceKind, ReleaseId};

/// The status of this very change, in each release that contains it. Its backports do not count.
pub fn change(archive: &Archive, change: ChangeId) -> Layer {
    let mut layer = contained(archive, change);
    if !archive.evidence.events(change).is_empty() {
        layer = layer.zip(&undone_by_events(archive, change), undone);
    }
    for &revert in archive.reverts.of(change) {
        let reverted = Answer::No.because(Reason::Reverted(archive[revert].first_release));
        let by_revert = self::change(archive, revert).map(|of_revert| match of_revert?.answer {
            Answer::No => None,
            _ => Some(reverted),
        });
        layer = layer.zip(&by_revert, undone);
    }
    layer
}

/// Only what a release contains can be undone.
fn undone(contained: Option<Status>, undoing: Option<Status>) -> Option<Status> {
    contained.map(|status| undoing.unwrap_or(status))
}

/// Each release that the change's evidence reaches, reverted or not.
fn contained(archive: &Archive, change: ChangeId) -> Layer {
    let of_evidence = |&evidence: &Evidence| reach(archive, change, evidence);
    match archive.evidence.of(change) {
        [only] => of_evidence(only),
        several => {
            let layers: Vec<_> = several.iter().map(of_evidence).collect();
            let surest_then_oldest = |status: Option<Status>| {
                status.map(|it| (it.answer, Reverse(it.listing().map(|it| it.release))))
            };
            Runs::reduce(&layers, &|a, b| {
                if surest_then_oldest(b) > surest_then_oldest(a) {
                    b
                } else {
                    a
                }
            })
            .expect("every change has evidence")
        }
    }
}

/// The releases that one piece of evidence holds for.
fn reach(archive: &Archive, change: ChangeId, evidence: Evidence) -> Layer {
    let (lineage, release) = (&archive.lineage, evidence.release);
    let mut layer = silent(archive, archive[release].project);
    let mut cover = |from, status| layer.update(lineage.descendants(from), |_| status);
    let listing = Listing {
        change,
        release,
        join: None,
        guess: None,
    };
    if evidence.kind == EvidenceKind::Shared {
        let last = archive.evidence.listing_after(change, release);
        cover(
            release,
            Some(Answer::Unknown.because(Reason::SummedUp(last))),
        );
    } else {
        cover(release, Some(Answer::Yes.because(Reason::Listed(listing))));
        let exits = archive[release]
            .stream
            .map_or(&[][..], |it| lineage.exits(it));
        for &exit in exits {
            if lineage.is_guessed(exit) && lineage.descends(exit, release) {
                let reason = Reason::Listed(Listing {
                    guess: Some(exit),
                    ..listing
                });
                cover(
                    exit,
                    Some(after_a_guess(archive, release, exit).because(reason)),
                );
            }
        }
    }
    for event in archive.evidence.events(change) {
        if event.kind == EventKind::Dropped && lineage.descends(event.release, release) {
            cover(event.release, None);
        }
    }
    layer
}

/// A guessed predecessor proves nothing about a patch that was made on a branch, or that has no date.
pub fn after_a_guess(archive: &Archive, listing: ReleaseId, exit: ReleaseId) -> Answer {
    let is_dated = archive[listing].facts.date.is_some() && archive[exit].facts.date.is_some();
    if is_on_branch(archive, listing) || (archive[listing].version.is_patch() && !is_dated) {
        Answer::Likely
    } else {
        Answer::Yes
    }
}

pub fn is_on_branch(archive: &Archive, release: ReleaseId) -> bool {
    let release = &archive[release];
    release.version.is_patch()
        && release
            .stream
            .is_some_and(|it| archive.chronology.is_branch(it))
}

/// The nearest event among a release's ancestors counts.
fn undone_by_events(archive: &Archive, change: ChangeId) -> Layer {
    let mut layer = silent(archive, archive[change].project);
    for event in archive.evidence.events(change) {
        let doubt = Answer::Unknown.because(Reason::MayBeReverted(event.release));
        layer.update(
            archive.lineage.descendants(event.release),
            |before| match event.kind {
                EventKind::Dropped => before,
                EventKind::Reverted => {
                    Some(Answer::No.because(Reason::RevertedInGit(event.release)))
                }
                EventKind::MayBeReverted => before.or(Some(doubt)),
                EventKind::Restored => None,
            },
        );
    }
    layer
}

/// A fix that a stream lists later was not in it earlier, unless those notes sum up pre-releases that have none.
pub fn later_in_stream(archive: &Archive, changes: &[ChangeId]) -> Layer {
    let mut listings: Vec<_> = evidence_of(archive, changes)
        .filter(|(_, evidence)| evidence.kind != EvidenceKind::Replayed)
        .map(|(change, evidence)| (evidence.release, change))
        .collect();
    listings.sort_unstable();
    listings.dedup_by_key(|&mut (release, _)| archive[release].stream);
    let mut layer = silent(archive, archive[changes[0]].project);
    for (listing, change) in listings {
        let Some(stream) = archive[listing].stream else {
            continue;
        };
        layer.push(
            archive[stream].releases[0],
            Some(Answer::No.because(Reason::LaterInStream(listing))),
        );
        if archive.git_changes.of(change).is_none()
            && let Some(first) = summed_up_by(archive, listing)
        {
            layer.push(
                first,
                Some(Answer::Unknown.because(Reason::SummedUp(listing))),
            );
        }
        layer.push(listing, None);
    }
    layer
}

/// The first of the pre-releases of a version that come right before its notes, and have none of their own.
fn summed_up_by(archive: &Archive, listing: ReleaseId) -> Option<ReleaseId> {
    let start = archive[archive[listing].project].release_range().start;
    let earlier = releases_in(start..listing).rev();
    let is_summed_up = |&id: &ReleaseId| {
        !archive[id].has_notes()
            && archive[id].version.is_prerelease()
            && archive[id]
                .version
                .has_numbers_of(&archive[listing].version)
    };
    earlier.take_while(is_summed_up).last()
}

/// All evidence for the changes, but for a line that git shows to stand under the wrong release.
pub fn evidence_of<'a>(
    archive: &'a Archive,
    changes: &'a [ChangeId],
) -> impl Iterator<Item = (ChangeId, Evidence)> + 'a {
    changes.iter().flat_map(move |&change| {
        let is_dropped = move |release| {
            let mut events = archive.evidence.events(change).iter();
            events.any(|it| it.kind == EventKind::Dropped && it.release == release)
        };
        let evidence = archive.evidence.of(change).iter();
        evidence
            .filter(move |it| !is_dropped(it.release))
            .map(move |&it| (change, it))
    })
}
