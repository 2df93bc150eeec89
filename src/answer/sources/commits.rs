//! What the commits show that say they fix an advisory or an issue. Each counts as a line of the notes would.

use super::git::later_holder;
use super::{Layer, is_only_by_order, silent};
use crate::answer::{Answer, InGit, Reason, Status};
use crate::link::{Archive, ProjectId, ReleaseId};
use crate::model::history::{GitChange, State};
use crate::model::reference::Reference;

/// An issue with more commits than this is an epic, which no one commit fixes.
const MAX_COMMITS: usize = 200;

struct Commits<'a> {
    archive: &'a Archive,
    all: Vec<GitChange>,
    /// Whether there is one after the last tag.
    is_pending: bool,
    /// The releases that hold any.
    holders: Vec<ReleaseId>,
    /// Each with a release that holds it, and whose predecessor does not.
    arrivals: Vec<(ReleaseId, GitChange)>,
}

/// `None` where no commit names any of the keys.
pub fn layer<'k>(
    archive: &Archive,
    project: ProjectId,
    keys: impl Iterator<Item = &'k Reference>,
) -> Option<Layer> {
    let commits = Commits::of(archive, project, keys)?;
    let mut layer = silent(archive, project);
    for &release in &archive[project].releases {
        layer.push(release, Some(commits.status(release)));
    }
    Some(layer)
}

/// What the notes and the commits say together. `parts` is how many sub-fixes the notes tell of.
pub fn lay_over<'k>(
    archive: &Archive,
    project: ProjectId,
    notes: Layer,
    keys: impl Iterator<Item = &'k Reference>,
    parts: usize,
) -> Layer {
    let Some(commits) = Commits::of(archive, project, keys) else {
        return notes;
    };
    let mut layer = silent(archive, project);
    for &release in &archive[project].releases {
        let mut of_commits = commits.status(release);
        // A commit does not say which of the parts it is.
        if parts > 1 {
            of_commits.answer = of_commits.answer.min(Answer::Likely);
        }
        layer.push(
            release,
            commits.weigh(release, notes.at(release), of_commits),
        );
    }
    layer
}

impl<'a> Commits<'a> {
    fn of<'k>(
        archive: &'a Archive,
        project: ProjectId,
        keys: impl Iterator<Item = &'k Reference>,
    ) -> Option<Self> {
        let (history, repository) = (
            archive[project].history.as_ref()?,
            archive[project].repository.as_ref(),
        );
        let mut commits = Self {
            archive,
            all: Vec::new(),
            is_pending: false,
            holders: Vec::new(),
            arrivals: Vec::new(),
        };
        for key in keys {
            commits.all.extend(history.fixes_of(key, repository));
            commits.is_pending |= history.has_pending_fix(key, repository);
        }
        if (commits.all.is_empty() && !commits.is_pending) || commits.all.len() > MAX_COMMITS {
            return None;
        }
        for &release in &archive[project].releases {
            let held: Vec<_> = commits.in_state(release, State::is_held).collect();
            let before = archive.lineage.tag_before(release, &archive.catalog);
            let new = held
                .iter()
                .filter(|&&it| before.is_none_or(|tag| !history.state(tag, it).is_held()));
            commits.arrivals.extend(new.map(|&it| (release, it)));
            commits.holders.extend(held.first().map(|_| release));
        }
        Some(commits)
    }

    fn in_state(
        &self,
        release: ReleaseId,
        is_meant: fn(State) -> bool,
    ) -> impl Iterator<Item = GitChange> {
        let tag = self.archive.catalog.git_tag(release);
        self.all
            .iter()
            .copied()
            .filter(move |&it| tag.is_some_and(|(history, tag)| is_meant(history.state(tag, it))))
    }

    fn status(&self, release: ReleaseId) -> Status {
        let in_git = |answer: Answer, shown| answer.because(Reason::Git(shown));
        let Some((history, tag)) = self.archive.catalog.git_tag(release) else {
            return in_git(Answer::Unknown, InGit::NoTag);
        };
        let held: Vec<_> = self.in_state(release, State::is_held).collect();
        let is_any_reverted = self
            .in_state(release, |it| it == State::Reverted)
            .next()
            .is_some();
        if held.is_empty() {
            return match later_holder(self.archive, release, &self.holders) {
                _ if is_any_reverted => in_git(Answer::No, InGit::Reverted),
                Some(holder) => in_git(Answer::No, InGit::Later(holder)),
                None if self.holders.is_empty() && self.is_pending => {
                    in_git(Answer::No, InGit::Pending)
                }
                None => in_git(Answer::Unknown, InGit::NoCopy),
            };
        }
        if is_any_reverted || held.iter().any(|&it| history.doubts(tag, it)) {
            return in_git(Answer::Unknown, InGit::MayBeReverted);
        }
        let is_further = |(later, it): &&(ReleaseId, GitChange)| {
            !held.contains(it) && self.archive.lineage.descends(*later, release)
        };
        match self.arrivals.iter().find(is_further) {
            Some(&(later, _)) => Answer::Partly.because(Reason::FollowedUp(later)),
            None if self.is_pending => in_git(Answer::Partly, InGit::Pending),
            None => Answer::Yes.because(Reason::NamedInCommit),
        }
    }

    /// The commits settle what the notes leave open, or infer. What the notes state, only a further fix weakens.
    fn weigh(
        &self,
        release: ReleaseId,
        of_notes: Option<Status>,
        of_commits: Status,
    ) -> Option<Status> {
        let archive = self.archive;
        let Some(of_notes) = of_notes else {
            return (of_commits.reason != Reason::Git(InGit::NoTag)).then_some(of_commits);
        };
        let is_open = of_notes.answer == Answer::Likely
            || is_only_by_order(of_notes)
            || matches!(of_notes.reason, Reason::SummedUp(_));
        Some(match (of_notes.reason, of_commits.reason) {
            (_, Reason::FollowedUp(later))
                if of_notes.answer == Answer::Yes && self.is_later_patch(later, release) =>
            {
                of_commits
            }
            (Reason::Listed(listing), Reason::Git(InGit::Pending))
                if self.is_last_tagged(listing.release) =>
            {
                Status {
                    answer: of_commits.answer.max(Answer::Unknown),
                    ..of_commits
                }
            }
            _ if !is_open => of_notes,
            (Reason::Later(listing), Reason::NamedInCommit)
                if archive.lineage.descends(listing, release)
                    && !archive[listing]
                        .version
                        .has_numbers_of(&archive[release].version) =>
            {
                Answer::Unknown.because(Reason::NamedInCommit)
            }
            (_, Reason::Git(InGit::NoTag | InGit::NoCopy)) => of_notes,
            (_, Reason::Git(InGit::Later(_) | InGit::Pending))
                if of_notes.answer != Answer::Unknown =>
            {
                of_notes
            }
            _ => of_commits,
        })
    }

    fn is_later_patch(&self, later: ReleaseId, release: ReleaseId) -> bool {
        let (later, own) = (&self.archive[later], &self.archive[release]);
        later.stream == own.stream && !later.version.has_numbers_of(&own.version)
    }

    /// A line for work that came after the last tag may slip under that tag's heading.
    fn is_last_tagged(&self, release: ReleaseId) -> bool {
        let releases = &self.archive[self.archive[release].project].releases;
        releases
            .iter()
            .rfind(|&&it| self.archive[it].facts.git_tag.is_some())
            == Some(&release)
    }
}
