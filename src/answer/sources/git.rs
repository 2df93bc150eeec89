//! What git alone shows, of work that no note lists.

use super::{Layer, silent};
use crate::answer::{Answer, InGit, Reason};
use crate::link::{Archive, ChangeId, ProjectId, ReleaseId};
use crate::model::history::{GitChange, State};

/// A pull request or a commit.
pub fn change(archive: &Archive, project: ProjectId, git_change: GitChange) -> Layer {
    let state = |id| {
        let (history, tag) = archive.catalog.git_tag(id)?;
        Some(history.state(tag, git_change))
    };
    let is_in_doubt = |id| {
        archive
            .catalog
            .git_tag(id)
            .is_some_and(|(history, tag)| history.doubts(tag, git_change))
    };
    let is_pending = archive[project]
        .history
        .as_ref()
        .is_some_and(|it| it.is_pending(git_change));
    let releases = archive[project].releases.iter().copied();
    let holders: Vec<_> = releases
        .clone()
        .filter(|&id| state(id).is_some_and(State::is_held))
        .collect();
    let mut layer = silent(archive, project);
    for release in releases {
        let (answer, shown) = match state(release) {
            None => (Answer::Unknown, InGit::NoTag),
            Some(State::Merged | State::Copied) if is_in_doubt(release) => {
                (Answer::Unknown, InGit::MayBeReverted)
            }
            Some(State::Merged) => (Answer::Yes, InGit::Merged),
            Some(State::Copied) => (Answer::Yes, InGit::Copied),
            Some(State::Reverted) => (Answer::No, InGit::Reverted),
            Some(State::Absent) if is_pending => (Answer::No, InGit::Pending),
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
pub(super) fn later_holder(
    archive: &Archive,
    release: ReleaseId,
    holders: &[ReleaseId],
) -> Option<ReleaseId> {
    let next = *holders.get(holders.partition_point(|&id| id < release))?;
    let came_later = archive.lineage.descends(next, release)
        || archive[next].facts.came_after(&archive[release].facts);
    (archive[next].stream == archive[release].stream || (next == holders[0] && came_later))
        .then_some(next)
}

/// No tag has a change that was merged after the last of them.
pub fn with_pending(archive: &Archive, layer: Layer, change: ChangeId) -> Layer {
    match archive.code().in_history(change) {
        Some((history, git_change)) if history.is_pending(git_change) => layer.zip(
            &self::change(archive, archive[change].project, git_change),
            |status, in_git| status.filter(|it| it.answer != Answer::Unknown).or(in_git),
        ),
        _ => layer,
    }
}
