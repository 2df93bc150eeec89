//! "Where is it fixed?": for each stream, the first release that has a fix. Each row is a scan of the status map.

use std::ops::Range;

use smallvec::SmallVec;

use super::runs::releases_in;
use super::sources::listed::evidence_of;
use super::{
    Answer, Answers, Basis, Claim, Exposure, FirstRelease, Fix, Reason, Status, StatusMap,
};
use crate::link::{Archive, ChangeId, Evidence, EvidenceKind, ProjectId, ReleaseId, StreamId};

/// A search shows a change with the first releases of this many of the projects that ship it.
const MAX_VENDORS_OF_CHANGE: usize = 3;

/// The rows of one project.
struct Scan<'a> {
    fix: &'a Fix<'a>,
    archive: &'a Archive,
    map: &'a StatusMap,
    /// Where a form of the fix is new, in version order.
    listings: Vec<(ChangeId, Evidence)>,
    /// The releases that name the issue, in order.
    mentions: Vec<ReleaseId>,
}

/// The first release of a run that counts, and its status.
type Step = (ReleaseId, Status);

/// A change in its own project, and in those that a search shows to ship it.
pub fn shown_fix_of_change(answers: &Answers, change: ChangeId) -> Fix<'_> {
    let archive = answers.archive();
    let vendors = archive.bundles.vendors(archive[change].project);
    let shown = &vendors[..vendors.len().min(MAX_VENDORS_OF_CHANGE)];
    Fix::of_change(answers, change, shown)
}

impl<'a> Fix<'a> {
    /// Oldest stream first, project by project, with those that only ship it last.
    pub fn first_releases(&self) -> Vec<FirstRelease> {
        let of_projects = self
            .projects()
            .into_iter()
            .map(|project| self.first_releases_in(project));
        let joined = of_projects.reduce(|mut all, rows| {
            all.extend(rows);
            all
        });
        joined.unwrap_or_default()
    }

    pub fn first_releases_in(&self, project: ProjectId) -> Vec<FirstRelease> {
        let Some(scan) = Scan::of(self, project) else {
            return Vec::new();
        };
        let streams = scan.streams(project);
        let mut rows: Vec<FirstRelease> = Vec::with_capacity(streams.len());
        let mut older_stream_began_with_it = false;
        for &stream in streams {
            let mut row = scan.row(stream);
            let begins_with_it = row.as_ref().is_some_and(|it| scan.begins_with_it(it));
            if let Some(row) = row.as_mut().filter(|_| begins_with_it) {
                row.inherits_it = match row.via.last() {
                    Some(&inner) => {
                        older_stream_began_with_it || is_inherited(self.status_of_bundled(inner))
                    }
                    None => matches!(row.basis, Basis::Inherited | Basis::Likely),
                };
            }
            older_stream_began_with_it = begins_with_it;
            rows.extend(row);
        }
        rows
    }
}

/// Whether ranges clear a version for what an older stream got.
fn is_inherited(status: Status) -> bool {
    matches!(
        status.reason,
        Reason::Declared {
            claim: Claim::Unaffected | Claim::Inferred,
            ..
        }
    )
}

impl<'a> Scan<'a> {
    fn of(fix: &'a Fix, project: ProjectId) -> Option<Self> {
        let (archive, map) = (fix.archive(), fix.map(project)?);
        let changes: Vec<_> = fix
            .sub_fixes(project)
            .iter()
            .flat_map(|it| it.changes())
            .collect();
        // A release takes no credit for what its parent had, nor for a replay of what it inherits.
        let is_new = |&(change, evidence): &(ChangeId, Evidence)| {
            archive
                .lineage
                .parent(evidence.release)
                .is_none_or(|parent| {
                    let is_replay = evidence.kind == EvidenceKind::Replayed
                        && evidence != archive.evidence.first(change);
                    let is_shared = archive
                        .evidence
                        .in_release(change, parent)
                        .is_some_and(|it| it.kind == EvidenceKind::Shared);
                    let is_inherited = (is_replay && map.at(parent).answer.has_the_fix())
                        || (!is_shared && archive.evidence.shows(parent, change, &archive.lineage));
                    evidence.kind != EvidenceKind::Shared && !is_inherited
                })
        };
        let mut listings: Vec<_> = evidence_of(archive, &changes).filter(is_new).collect();
        listings.sort_by_key(|(_, it)| it.release);
        let issue = fix.issue.map(|id| &archive[id]);
        let mut mentions: Vec<_> = issue
            .iter()
            .flat_map(|it| it.releases(&archive.changes))
            .collect();
        mentions.sort_unstable();
        Some(Self {
            fix,
            archive,
            map,
            listings,
            mentions,
        })
    }

    /// Without those that are older than all that speaks of the fix.
    fn streams(&self, project: ProjectId) -> &'a [StreamId] {
        let streams = &self.archive[project].streams;
        let Some((
            run,
            Status {
                reason: Reason::Later(_),
                ..
            },
        )) = self.map.iter().next()
        else {
            return streams;
        };
        let start = self.mentions.first().map_or(run.end, |&it| it.min(run.end));
        &streams[streams.partition_point(|&id| self.archive[id].release_range().end <= start)..]
    }

    fn row(&self, stream: StreamId) -> Option<FirstRelease> {
        let shipped = self.steps(stream, |id| self.archive[id].is_shipped());
        if let Some(row) = self.with_the_fix(stream, &shipped) {
            return Some(row);
        }
        self.with_the_fix(stream, &self.steps(stream, |_| true))
            .or_else(|| self.affected(stream, &shipped))
            .or_else(|| self.listed_in_vain(stream))
            .or_else(|| self.mentioned(stream))
    }

    fn steps(&self, stream: StreamId, counts: impl Fn(ReleaseId) -> bool) -> SmallVec<[Step; 4]> {
        let runs = self.map.within(self.archive[stream].release_range());
        runs.filter_map(|(run, status)| Some((releases_in(run).find(|&id| counts(id))?, status)))
            .collect()
    }

    /// The row begins where the stream has its surest answer, or earlier if the fix came in several steps.
    fn with_the_fix(&self, stream: StreamId, steps: &[Step]) -> Option<FirstRelease> {
        let best = steps
            .iter()
            .map(|(_, it)| it.answer)
            .max()
            .filter(|&it| it >= Answer::Partly)?;
        let listings = self.listings_in(self.archive[stream].release_range());
        let is_first = |&(release, status): &Step| match status.reason {
            Reason::Lacks(_) => {
                best == Answer::Partly || listings.first().is_some_and(|it| it.1.release <= release)
            }
            _ => status.answer == best,
        };
        let steps = &steps[steps.iter().position(is_first)?..];
        let (release, status) = steps[0];
        let mut row = FirstRelease::new(stream, release, self.basis(steps[0], listings));
        row.status = status;
        if matches!(status.reason, Reason::Bundled { .. }) {
            row.via = self.fix.route(release);
        }
        row.later_steps = steps[1..].to_vec();
        if !matches!(row.basis, Basis::Inherited | Basis::Likely)
            && self.archive[release].is_prerelease()
        {
            row.first_final =
                releases_in(release..self.archive[stream].release_range().end).find(|&id| {
                    self.archive[id].is_shipped()
                        && !self.archive[id].is_prerelease()
                        && self.map.at(id).answer >= status.answer
                });
        }
        Some(row)
    }

    /// `listings` are those of the step's stream.
    fn basis(&self, (release, status): Step, listings: &[(ChangeId, Evidence)]) -> Basis {
        let so_far = &listings[..listings.partition_point(|(_, it)| it.release <= release)];
        let listed = match status.reason {
            Reason::Declared { .. } | Reason::Bundled { .. } => {
                so_far.iter().find(|(_, it)| it.release == release)
            }
            Reason::Listed(listing) => so_far
                .iter()
                .find(|it| it.0 == listing.change)
                .or(so_far.last()),
            Reason::ListedInSomeForm => so_far.last(),
            Reason::Lacks(_) => so_far.first(),
            _ => so_far
                .last()
                .filter(|_| self.fix.sub_fixes(self.archive[release].project).len() > 1),
        };
        match (listed, status.answer, status.reason) {
            (Some(&(change, evidence)), ..) => Basis::Listed(change, evidence),
            (_, Answer::Likely, _) => Basis::Likely,
            (_, Answer::Partly, Reason::Bundled { .. }) => Basis::Partly,
            (_, _, Reason::Bundled { .. }) => Basis::Bundled,
            (
                _,
                _,
                Reason::Declared {
                    claim: Claim::Stated,
                    ..
                },
            ) => Basis::Declared,
            _ => Basis::Inherited,
        }
    }

    /// Whether the stream had the whole fix before its first final release.
    fn begins_with_it(&self, row: &FirstRelease) -> bool {
        let mut earlier = releases_in(self.archive[row.stream].releases[0]..row.release);
        row.status.answer.has_the_fix()
            && earlier.all(|id| !self.archive[id].is_shipped() || self.archive[id].is_prerelease())
    }

    /// A stream whose latest release is affected says so, and so does one whose notes warn.
    fn affected(&self, stream: StreamId, steps: &[Step]) -> Option<FirstRelease> {
        let archive = self.archive;
        if let Some(&(release, _)) = steps.iter().find(|(_, it)| it.reason == Reason::Affected) {
            return Some(FirstRelease::new(stream, release, Basis::Affected));
        }
        steps
            .last()
            .filter(|(_, it)| it.exposure() == Exposure::Affected)?;
        let latest = *archive[stream]
            .releases
            .iter()
            .rfind(|&&id| archive[id].is_shipped())?;
        let version = &archive[latest].version;
        let mut fixed = self
            .fix
            .ranges(archive[stream].project)
            .into_iter()
            .flat_map(|it| &it.fixed);
        Some(FirstRelease {
            via: self.fix.route(latest),
            fixed_later: fixed
                .find(|it| *it > version && it.series() == version.series())
                .cloned()
                .map(Box::new),
            ..FirstRelease::new(stream, latest, Basis::Affected)
        })
    }

    /// The stream lists the fix, but no release of it has the fix for sure.
    fn listed_in_vain(&self, stream: StreamId) -> Option<FirstRelease> {
        let &(change, evidence) = self
            .listings_in(self.archive[stream].release_range())
            .first()?;
        Some(FirstRelease {
            status: self.map.at(evidence.release),
            ..FirstRelease::new(stream, evidence.release, Basis::Listed(change, evidence))
        })
    }

    fn mentioned(&self, stream: StreamId) -> Option<FirstRelease> {
        let releases = self.archive[stream].release_range();
        let first = self
            .mentions
            .get(self.mentions.partition_point(|&id| id < releases.start));
        let release = *first.filter(|it| releases.contains(it))?;
        Some(FirstRelease::new(stream, release, Basis::Mentioned))
    }

    fn listings_in(&self, releases: Range<ReleaseId>) -> &[(ChangeId, Evidence)] {
        let place = |release| {
            self.listings
                .partition_point(|(_, it)| it.release < release)
        };
        &self.listings[place(releases.start)..place(releases.end)]
    }
}
