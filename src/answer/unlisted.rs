//! "Is it in my version?" for a pull request or a commit that git knows and no note lists.

use super::Strength;
use crate::link::{Archive, ReleaseId};
use crate::model::history::{GitChange, State};

pub struct Unlisted {
    pub strength: Strength,
    pub reason: String,
    /// The first release of the stream to ship with it.
    pub first: Option<ReleaseId>,
}

pub fn unlisted_git_change(
    archive: &Archive,
    release: ReleaseId,
    git_change: GitChange,
) -> Unlisted {
    let state = |id| {
        archive
            .catalog
            .git_tag(id)
            .map(|(history, tag)| history.state(tag, git_change))
    };
    let holders = archive[archive[release].project].releases.iter().copied();
    let mut holders = holders.filter(|&id| state(id).is_some_and(State::is_held));
    let first = holders
        .clone()
        .find(|&id| archive[id].stream == archive[release].stream && archive[id].is_shipped());
    let later = first.or(holders.next()).filter(|&id| id > release);
    let (strength, reason) = match (state(release), later) {
        (None, _) => (
            Strength::Unknown,
            "No note lists it, and the imported history has no tag for this version.".into(),
        ),
        (Some(State::Merged), _) => (Strength::Yes, "Git shows that its tag has it.".into()),
        (Some(State::Copied), _) => (
            Strength::Yes,
            "Git shows that its tag has it, as a copy or as its original.".into(),
        ),
        (Some(State::Reverted), _) => (Strength::No, "Git shows it reverted.".into()),
        (Some(State::Absent), Some(later)) => (
            Strength::No,
            format!("Git shows it only later, in {}.", archive[later].version),
        ),
        (Some(State::Absent), None) => (
            Strength::Unknown,
            "Git shows no copy of it there, but it may have been redone by hand.".into(),
        ),
    };
    Unlisted {
        strength,
        reason,
        first,
    }
}
