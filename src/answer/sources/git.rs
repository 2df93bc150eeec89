//! What git alone shows, of work that no note lists.

use super::{Layer, is_only_by_order, silent};
use crate::answer::{Answer, InGit, Reason, Status};
use crate::link::{Archive, IssueId, ProjectId, ReleaseId};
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

/// Where the notes do not settle an advisory, a tag probably has the fix if it holds a commit that says it is one.
pub fn with_commits(archive: &Archive, layer: Layer, issue: IssueId, project: ProjectId) -> Layer {
    let Some(history) = &archive[project].history else {
        return layer;
    };
    let commits: Vec<_> = archive[issue]
        .references()
        .flat_map(|it| history.fixes_of(it))
        .collect();
    if commits.is_empty() {
        return layer;
    }
    let mut named = silent(archive, project);
    for &release in &archive[project].releases {
        let states = || {
            archive[release]
                .facts
                .git_tag
                .into_iter()
                .flat_map(|tag| commits.iter().map(move |&it| history.state(tag, it)))
        };
        let is_held = states().any(State::is_held) && states().all(|it| it != State::Reverted);
        named.push(
            release,
            is_held.then_some(Answer::Likely.because(Reason::NamedInCommit)),
        );
    }
    layer.zip(&named, |status, named| {
        let is_settled = |it: &Status| it.answer.has_the_fix() || !is_only_by_order(*it);
        status.filter(is_settled).or(named).or(status)
    })
}
