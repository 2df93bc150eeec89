//! Follows a fix through the streams of a project, to the first release of each that has it.

use super::holding::{contains, is_ever_reverted, is_in_force};
use super::presumption::is_declared_open;
use super::standing::{Standing, Strength, standing};
use super::{Basis, FirstRelease};
use crate::link::{Archive, ChangeId, Evidence, EvidenceKind, Id, ReleaseId, StreamId};

/// Any one of `changes` counts as the fix.
pub fn first_releases(archive: &Archive, changes: &[ChangeId]) -> Vec<FirstRelease> {
    let mut arrivals = Vec::new();
    for &change in changes {
        let of_change = archive
            .evidence
            .of(change)
            .iter()
            .map(|&evidence| Arrival { change, evidence });
        arrivals.extend(of_change.filter(|arrival| arrival.is_news(archive)));
    }
    arrivals.sort_by_key(|arrival| arrival.evidence.release);
    let is_ever_reverted = changes
        .iter()
        .any(|&change| is_ever_reverted(archive, change));

    let mut firsts = Vec::new();
    let project = |arrival: &Arrival| archive[arrival.evidence.release].project;
    for arrivals in arrivals.chunk_by(|a, b| project(a) == project(b)) {
        let Some(oldest) = archive[arrivals[0].evidence.release].stream else {
            continue;
        };
        let streams = &archive[archive[oldest].project].streams;
        let mut own = changes.to_vec();
        own.retain(|&change| archive[change].project == archive[oldest].project);
        let fix = Trace {
            archive,
            changes: &own,
            arrivals,
            is_ever_reverted,
        };
        let from_oldest = &streams[streams.partition_point(|&stream| stream < oldest)..];
        firsts.extend(
            from_oldest
                .iter()
                .filter_map(|&stream| fix.first_release(stream)),
        );
    }
    firsts
}

/// A place where a change enters the lineage.
#[derive(Clone, Copy)]
struct Arrival {
    change: ChangeId,
    evidence: Evidence,
}

impl Arrival {
    /// A release that lists what its parent had takes no credit for it.
    fn is_news(&self, archive: &Archive) -> bool {
        let parent = archive.lineage.parent(self.evidence.release);
        self.reaches(archive, self.evidence.release)
            && parent.is_none_or(|parent| !contains(archive, parent, self.change))
    }

    fn reaches(&self, archive: &Archive, release: ReleaseId) -> bool {
        archive
            .evidence
            .reaches(self.evidence, self.change, release, &archive.lineage)
    }

    fn is_first(&self, archive: &Archive) -> bool {
        self.evidence == archive.evidence.first(self.change)
    }
}

/// A fix on its way through one project.
struct Trace<'a> {
    archive: &'a Archive,
    changes: &'a [ChangeId],
    /// In version order.
    arrivals: &'a [Arrival],
    is_ever_reverted: bool,
}

impl Trace<'_> {
    fn first_release(&self, stream: StreamId) -> Option<FirstRelease> {
        let Some(Arrival { change, evidence }) = self.credited_arrival(stream) else {
            return self.inherited(stream).or_else(|| self.likely(stream));
        };
        let shipped = || self.shipped_with_it(stream, evidence.release);
        // A release that lists a change with its revert never shipped it.
        let in_force = shipped().find(|&id| self.is_in_force(id));
        let release = in_force
            .or_else(|| shipped().next())
            .unwrap_or(evidence.release);
        let mut doubted_in = None;
        if self.is_ever_reverted {
            match standing(self.archive, release, self.changes) {
                Standing::ProbablyReverted(reverting) => doubted_in = Some(reverting),
                // With the stream's own form reverted, a guess may be all that is left.
                other if other.strength(self.archive) == Strength::Likely => {
                    return Some(FirstRelease::new(stream, release, Basis::Likely));
                }
                _ => {}
            }
        }
        let Arrival { change, evidence } = self
            .arrival_in_force(stream, release)
            .unwrap_or(Arrival { change, evidence });
        let mut first_final = None;
        if self.archive[release].is_prerelease() {
            first_final = shipped().find(|&id| {
                id > release && !self.archive[id].is_prerelease() && self.is_in_force(id)
            });
        }
        Some(FirstRelease {
            first_final,
            doubted_in,
            turns: self.turns(shipped().skip_while(|&id| id < release)),
            ..FirstRelease::new(stream, release, Basis::Listed(change, evidence))
        })
    }

    fn inherited(&self, stream: StreamId) -> Option<FirstRelease> {
        let entrance = self.entrance(stream)?;
        let mut release = self
            .shipped_with_it(stream, entrance)
            .next()
            .unwrap_or(entrance);
        let mut turns = self.turns(self.shipped_with_it(stream, entrance));
        // What was reverted before the stream began is in it only from the release that restores it.
        if turns.first() == Some(&release) {
            release = *turns.get(1)?;
            turns.drain(..2);
        }
        let is_beyond_doubt = !self.is_ever_reverted && !self.is_after_guess(release);
        if !is_beyond_doubt && self.is_in_force(release) && self.strength(release) != Strength::Yes
        {
            return None;
        }
        Some(FirstRelease {
            turns,
            ..FirstRelease::new(stream, release, Basis::Inherited)
        })
    }

    fn likely(&self, stream: StreamId) -> Option<FirstRelease> {
        let archive = self.archive;
        let cuts = archive
            .chronology
            .branch_points_from(archive[stream].project, archive[stream].releases[0]);
        let mut own = cuts
            .iter()
            .map(|cut| cut.release)
            .take_while(|&id| archive[id].stream == Some(stream));
        let release =
            own.find(|&id| archive[id].is_shipped() && self.strength(id) == Strength::Likely)?;
        if self
            .changes
            .iter()
            .any(|&change| is_declared_open(archive, release, change))
        {
            return None;
        }
        Some(FirstRelease::new(stream, release, Basis::Likely))
    }

    fn strength(&self, release: ReleaseId) -> Strength {
        standing(self.archive, release, self.changes).strength(self.archive)
    }

    fn is_after_guess(&self, release: ReleaseId) -> bool {
        let mut streams = self
            .arrivals
            .iter()
            .filter_map(|it| self.archive[it.evidence.release].stream);
        streams.any(|stream| self.archive.lineage.guessed_exit(stream, release).is_some())
    }

    /// Where a first try was reverted, the arrival in the stream that the release has it by.
    fn arrival_in_force(&self, stream: StreamId, release: ReleaseId) -> Option<Arrival> {
        if !self.is_ever_reverted {
            return None;
        }
        self.arrivals.iter().copied().find(|it| {
            self.archive[it.evidence.release].stream == Some(stream)
                && is_in_force(self.archive, release, it.change)
        })
    }

    /// A replay passes a change on like any listing, but is credited only where nothing else shows it.
    fn credited_arrival(&self, stream: StreamId) -> Option<Arrival> {
        let own = || {
            self.arrivals
                .iter()
                .copied()
                .filter(|it| self.archive[it.evidence.release].stream == Some(stream))
        };
        let first_own = own().next()?;
        let no_replay = own()
            .find(|it| it.evidence.kind != EvidenceKind::Replayed || it.is_first(self.archive));
        if no_replay.is_none() && self.entrance(stream).is_none() {
            Some(first_own)
        } else {
            no_replay
        }
    }

    /// The first release of the stream whose parent, in another stream, has it.
    fn entrance(&self, stream: StreamId) -> Option<ReleaseId> {
        let lineage = &self.archive.lineage;
        lineage.entrances(stream).iter().copied().find(|&id| {
            lineage
                .parent(id)
                .is_some_and(|parent| self.has_arrived_in(parent))
                && self.has_arrived_in(id)
        })
    }

    /// The releases of the stream, from `first` on, that shipped and contain it.
    fn shipped_with_it(
        &self,
        stream: StreamId,
        first: ReleaseId,
    ) -> impl Iterator<Item = ReleaseId> {
        let releases = &self.archive[stream].releases;
        let onwards = &releases[first.index() - releases[0].index()..];
        onwards
            .iter()
            .copied()
            .filter(|&id| self.archive[id].is_shipped() && self.has_arrived_in(id))
    }

    /// Those of `releases` in which it stops being in force, or is in force again.
    fn turns(&self, releases: impl Iterator<Item = ReleaseId>) -> Vec<ReleaseId> {
        let mut turns = Vec::new();
        if !self.is_ever_reverted {
            return turns;
        }
        let mut was_in_force = true;
        for release in releases {
            if self.is_in_force(release) != was_in_force {
                was_in_force = !was_in_force;
                turns.push(release);
            }
        }
        turns
    }

    fn has_arrived_in(&self, release: ReleaseId) -> bool {
        self.arrivals
            .iter()
            .any(|arrival| arrival.reaches(self.archive, release))
    }

    /// For a release that it has arrived in.
    fn is_in_force(&self, release: ReleaseId) -> bool {
        !self.is_ever_reverted
            || self
                .changes
                .iter()
                .any(|&change| is_in_force(self.archive, release, change))
    }
}
