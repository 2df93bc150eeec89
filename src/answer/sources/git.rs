//! What git alone shows, of work that no note lists.

use super::{Layer, silent};
use crate::answer::{Answer, InGit, Reason, Status};
use crate::link::{Archive, ProjectId, ReleaseId};
use crate::model::history::{GitChange, State};

/// A pull request or a commit.
pub fn change(archive: &Archive, project: ProjectId, git_change: GitChange) -> Layer {
    let state = |id| {
        let (history, tag) = archive.catalog.git_tag(id)?;
        Some(history.state(tag, git_change))
    };
    let releases = archive[project].releases.iter().copied();
    let holders: Vec<_> = releases
        .clone()
        .filter(|&id| state(id).is_some_and(State::is_held))
        .collect();
    let mut layer = silent(archive, project);
    for release in releases {
        let (answer, shown) = match state(release) {
            None => (Answer::Unknown, InGit::NoTag),
            Some(State::Merged) => (Answer::Yes, InGit::Merged),
            Some(State::Copied) => (Answer::Yes, InGit::Copied),
            Some(State::Reverted) => (Answer::No, InGit::Reverted),
            Some(State::Absent) => match later_holder(archive, release, &holders) {
                Some(holder) => (Answer::No, InGit::Later(holder)),
                None => (Answer::Unknown, InGit::NoCopy),
            },
        };
        layer.push(release, Some(answer.because(Reason::Git(shown))));
    }
    layer
}

/// The lack of a copy proves nothing, so a release lacks the change only if its own stream gets it later, or if no
/// older release has it and it came after this one.
fn later_holder(archive: &Archive, release: ReleaseId, holders: &[ReleaseId]) -> Option<ReleaseId> {
    let next = *holders.get(holders.partition_point(|&id| id < release))?;
    let came_later = archive.lineage.descends(next, release)
        || archive[next].facts.came_after(&archive[release].facts);
    (archive[next].stream == archive[release].stream || (next == holders[0] && came_later))
        .then_some(next)
}

/// A commit that names an advisory probably fixes it, in the release that brings the commit and in all that follow.
pub fn commits(archive: &Archive, layer: &mut Layer, releases: &[ReleaseId]) {
    for &release in releases {
        let named = Answer::Likely.because(Reason::NamedInCommit(release));
        let is_settled = |status: &Status| {
            status.answer.has_the_fix() || super::rank(*status) > super::Rank::Inferred
        };
        layer.update(archive.lineage.descendants(release), |status| {
            status.filter(is_settled).or(Some(named))
        });
    }
}
