//! Judges a version that the archive lacks. Only ranges and the releases around it in its stream can speak of it.

use smallvec::smallvec;

use super::declared;
use crate::answer::{Answer, Fix, Reason, Status};
use crate::link::{BundledVersionId, Id, ProjectId, ReleaseId};
use crate::model::version::Version;

impl Fix<'_> {
    pub fn status_of_absent(&self, project: ProjectId, version: &Version) -> Status {
        let earlier = self.archive().catalog.earlier_in_stream(project, version);
        self.status_by_place(project, version)
            .unwrap_or(self.status_after(earlier))
    }

    pub fn status_of_bundled(&self, id: BundledVersionId) -> Status {
        let bundled = &self.archive()[id];
        match bundled.release {
            Some(release) => self.status(release),
            None if bundled.is_only_a_stream => self.status_after(bundled.nearest),
            None => self.status_of_absent(bundled.project, &bundled.version),
        }
    }

    /// What ranges say, or else that a fix which a stream lists in a later patch was not in it earlier.
    pub fn status_by_place(&self, project: ProjectId, version: &Version) -> Option<Status> {
        let by_ranges = self
            .ranges(project)
            .and_then(|it| Some(declared::status(it, it.declare(version)?, 0)));
        by_ranges.or_else(|| {
            Some(Answer::No.because(Reason::LaterInStream(self.later_patch(project, version)?)))
        })
    }

    /// Versions of plain numbers, in order. From one up to the next, `status_by_place` gives the same for all.
    pub fn places(&self, project: ProjectId) -> Vec<Version> {
        let archive = self.archive();
        let ends = self.ranges(project).into_iter().flat_map(|it| it.ends());
        let edges = self.edges_of_patches(project).flat_map(|id| {
            let previous = archive[id].facts.previous.as_ref();
            [&archive[id].version].into_iter().chain(previous)
        });
        let mut numbers: Vec<_> = ends
            .chain(edges)
            .flat_map(Version::plain_neighbours)
            .collect();
        if numbers.is_empty() {
            return Vec::new();
        }
        numbers.push(smallvec![0]);
        numbers.sort_unstable();
        numbers.dedup();
        let numbering = archive[project].numbering;
        let mut places: Vec<_> = numbers
            .into_iter()
            .map(|it| Version::of_numbers(it, numbering))
            .collect();
        places.sort();
        places.dedup();
        places
    }

    /// The releases on both sides of each point in a stream where [`Self::later_patch`] may begin or end to speak.
    fn edges_of_patches(&self, project: ProjectId) -> impl Iterator<Item = ReleaseId> {
        let may_speak = |status: Status| match status.reason {
            Reason::Listed(listing) => listing.join.is_none(),
            reason => matches!(reason, Reason::LaterInStream(_)),
        };
        let runs = || self.map(project).into_iter().flat_map(|map| map.iter());
        let turns = runs().zip(runs().skip(1));
        let turns =
            turns.filter(move |((_, before), (_, after))| may_speak(*before) || may_speak(*after));
        let starts = turns.map(|(_, (run, _))| run.start);
        let patches = starts.filter(|&id| self.archive()[id].version.is_patch());
        patches.flat_map(|id| [ReleaseId::new(id.index() - 1), id])
    }

    fn later_patch(&self, project: ProjectId, version: &Version) -> Option<ReleaseId> {
        let archive = self.archive();
        let releases = &archive[project].releases;
        let next =
            *releases.get(releases.partition_point(|&id| archive[id].version <= *version))?;
        let patch = match self.status(next).reason {
            Reason::LaterInStream(patch) => patch,
            Reason::Listed(listing) if listing.release == next && listing.join.is_none() => {
                // Notes that name an older predecessor cover the absent version too.
                let is_covered = archive[next]
                    .facts
                    .previous
                    .as_ref()
                    .is_some_and(|it| it < version);
                let earlier = archive.catalog.earlier_in_stream(project, version);
                Some(next).filter(|_| {
                    !is_covered && earlier.is_none_or(|it| self.status(it).answer == Answer::No)
                })?
            }
            _ => return None,
        };
        let own = &archive[patch].version;
        (own.is_patch() && own.series() == version.series() && !own.has_numbers_of(version))
            .then_some(patch)
    }

    fn status_after(&self, earlier: Option<ReleaseId>) -> Status {
        match earlier.filter(|&id| self.status(id).answer == Answer::Yes) {
            Some(release) => Answer::Likely.because(Reason::AfterRelease(release)),
            None => Answer::Unknown.because(Reason::NotInArchive),
        }
    }
}
