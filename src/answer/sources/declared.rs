//! What an advisory's ranges say of the releases of a project.

use super::{Layer, silent};
use crate::answer::runs::releases_in;
use crate::answer::{Answer, Claim, Reason, Status};
use crate::link::{Archive, Declared, Id, ProjectId, Ranges, ReleaseId};
use crate::model::version::Version;

pub fn ranges(archive: &Archive, project: ProjectId, ranges: &Ranges) -> Layer {
    let mut steps = archive.chronology.version_steps(project).to_vec();
    for end in ranges.ends() {
        steps.extend(releases_around(archive, project, end));
    }
    steps.sort_unstable();
    steps.dedup();
    let mut claims: Vec<_> = steps
        .into_iter()
        .map(|release| (release, ranges.declare(&archive[release].version)))
        .collect();
    claims.dedup_by_key(|(_, declared)| *declared);
    let mut layer = silent(archive, project);
    for (run, (release, declared)) in (0..).zip(claims) {
        layer.push(release, declared.map(|it| status(ranges, it, run)));
    }
    layer
}

/// The releases with the numbers of a version, such as its pre-releases and builds, and the one after them.
fn releases_around(archive: &Archive, project: ProjectId, version: &Version) -> Vec<ReleaseId> {
    let (releases, all) = (&archive[project].releases, archive[project].release_range());
    let place = all.start.index() + releases.partition_point(|&id| archive[id].version < *version);
    let place = ReleaseId::new(place);
    let has_its_numbers = |&id: &ReleaseId| archive[id].version.has_numbers_of(version);
    let first = releases_in(all.start..place)
        .rev()
        .take_while(has_its_numbers)
        .last();
    let after = releases_in(place..all.end).find(|id| !has_its_numbers(id));
    releases_in(first.unwrap_or(place)..after.map_or(all.end, Id::next)).collect()
}

pub fn status(ranges: &Ranges, declared: Declared, run: u32) -> Status {
    // A record that was not read whole may have another range for the same versions.
    let fixed = if ranges.is_incomplete {
        Answer::Likely
    } else {
        Answer::Yes
    };
    let (answer, claim) = match declared {
        Declared::Fixed(_) => (fixed, Claim::Stated),
        Declared::Unaffected(_) => (fixed, Claim::Unaffected),
        Declared::AfterAll(_) | Declared::AfterLastAffected(_) => (Answer::Likely, Claim::Inferred),
        Declared::Affected(_) => (Answer::No, Claim::Affected),
        Declared::FixedLater(_) => (Answer::No, Claim::Stated),
        Declared::Contradictory(_) | Declared::Disputed(_) => (Answer::Unknown, Claim::Stated),
        Declared::BeforeIntroduced(_) => (Answer::Unknown, Claim::BeforeIntroduced),
    };
    let claim = if answer == Answer::Likely {
        Claim::Inferred
    } else {
        claim
    };
    answer.because(Reason::Declared { claim, run })
}

/// An advisory knows nothing of a revert that came after the version which it calls fixed.
pub fn with_later_reverts(
    archive: &Archive,
    ranges: &Ranges,
    declared: &Layer,
    notes: &Layer,
) -> Layer {
    declared.zip(notes, |declared, notes| {
        let Some(reverting) = notes.and_then(Status::reverted_in) else {
            return declared;
        };
        let version = &archive[reverting].version;
        let knows_of_it = ranges
            .fixed
            .iter()
            .any(|fixed| fixed.precedence(version).is_ge() && fixed.series() == version.series());
        let was_declared_fixed = matches!(
            ranges.declare(version),
            Some(Declared::Fixed(_) | Declared::Unaffected(_))
        );
        if declared?.answer == Answer::Yes && was_declared_fixed && !knows_of_it {
            Some(Answer::Unknown.because(Reason::DeclaredButReverted(reverting)))
        } else {
            declared
        }
    })
}
