//! How a release stands with one piece of a fix, and on what ground.

use super::gaps::gap_that_may_hold;
use super::holding::{contains, is_in_force, is_probable};
use super::presumption::{Presumption, presumption};
use crate::link::{Archive, ChangeId, Evidence, GitEventKind, ReleaseId};

/// The strength of an answer, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Strength {
    No,
    Unknown,
    Partly,
    Likely,
    Yes,
}

impl Strength {
    pub fn name(self) -> &'static str {
        match self {
            Self::No => "no",
            Self::Unknown => "unknown",
            Self::Partly => "partly",
            Self::Likely => "likely",
            Self::Yes => "yes",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Held {
        change: ChangeId,
        evidence: Evidence,
        /// The release at which a guessed predecessor carries it into a newer stream.
        guess: Option<ReleaseId>,
    },
    /// In this release.
    Reverted(ReleaseId),
    /// The same, where only git shows it.
    RevertedInGit(ReleaseId),
    /// This release of an older branch reverts it, and so the main line probably does too.
    ProbablyReverted(ReleaseId),
    Presumed(Presumption),
    /// No release on the way lists it, but the archive lacks the notes of this one or of its predecessor, which may.
    BehindGap(ReleaseId),
}

/// Any one of `forms` counts as the piece.
pub fn standing(archive: &Archive, release: ReleaseId, forms: &[ChangeId]) -> Standing {
    if let Some(held) = best_held(archive, release, forms) {
        return held;
    }
    for &form in forms
        .iter()
        .filter(|&&form| contains(archive, release, form))
    {
        let mut reverts = archive.reverts.of(form).iter().copied();
        if let Some(revert) = reverts.find(|&revert| is_in_force(archive, release, revert)) {
            return Standing::Reverted(archive[revert].first_release);
        }
        if let Some(undone) = archive.evidence.undone_in(release, form, &archive.lineage) {
            return Standing::RevertedInGit(undone);
        }
    }
    let presumed = presumption(archive, release, forms.iter().copied());
    if presumed.rules_it_out() {
        return match gap_that_may_hold(archive, release, forms) {
            Some(gap) => Standing::BehindGap(gap),
            None => Standing::Presumed(presumed),
        };
    }
    let is_reverted_everywhere = forms
        .iter()
        .all(|&form| reverted_for_good(archive, form).is_some());
    match reverted_for_good(archive, forms[0]) {
        Some(reverting) if is_reverted_everywhere => Standing::ProbablyReverted(reverting),
        _ => Standing::Presumed(presumed),
    }
}

/// Of the forms that are in force, the one with the strongest evidence, and then the oldest.
fn best_held(archive: &Archive, release: ReleaseId, forms: &[ChangeId]) -> Option<Standing> {
    let mut best: Option<Standing> = None;
    for &change in forms
        .iter()
        .filter(|&&form| is_in_force(archive, release, form))
    {
        let doubt = probable_revert(archive, release, change);
        for &evidence in archive.evidence.of(change) {
            if !archive
                .evidence
                .reaches(evidence, change, release, &archive.lineage)
            {
                continue;
            }
            let stream = archive[evidence.release].stream;
            let guess = stream.and_then(|stream| archive.lineage.guessed_exit(stream, release));
            let held = match doubt {
                Some(revert) => Standing::ProbablyReverted(archive[revert].first_release),
                None => Standing::Held {
                    change,
                    evidence,
                    guess,
                },
            };
            if best.is_none_or(|best| held.strength(archive) > best.strength(archive)) {
                best = Some(held);
            }
        }
    }
    best
}

/// A revert on an older branch that the release probably has too, unless git shows otherwise.
fn probable_revert(archive: &Archive, release: ReleaseId, change: ChangeId) -> Option<ChangeId> {
    let revert = effective_revert(archive, change)?;
    let is_probably_there =
        !contains(archive, release, revert) && is_probable(archive, release, revert);
    if is_probably_there && !is_held_in_git(archive, release, change) {
        Some(revert)
    } else {
        None
    }
}

/// The release that reverts the change, by the notes or by git, if none restores it.
fn reverted_for_good(archive: &Archive, change: ChangeId) -> Option<ReleaseId> {
    if let Some(revert) = effective_revert(archive, change) {
        return Some(archive[revert].first_release);
    }
    let last = archive
        .evidence
        .git_events(change)
        .iter()
        .rfind(|it| it.kind != GitEventKind::Dropped)?;
    if last.kind == GitEventKind::Reverted {
        Some(last.release)
    } else {
        None
    }
}

/// A revert of the change that nothing undoes.
fn effective_revert(archive: &Archive, change: ChangeId) -> Option<ChangeId> {
    let mut reverts = archive.reverts.of(change).iter().copied();
    reverts.find(|&revert| archive.reverts.chain_from(revert).count() % 2 == 1)
}

/// Whether git shows the change in force where the release's line was last cut.
fn is_held_in_git(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    let Some(git_change) = archive.git_changes.of(change) else {
        return false;
    };
    let cut = archive
        .chronology
        .last_branch_point(archive[release].project, release);
    let tag = archive
        .lineage
        .ancestry(cut)
        .find_map(|id| archive.catalog.git_tag(id));
    tag.is_some_and(|(history, tag)| history.state(tag, git_change).is_held())
}

impl Standing {
    pub(super) fn held_since(self) -> Option<ReleaseId> {
        match self {
            Self::Held { evidence, .. } => Some(evidence.release),
            _ => None,
        }
    }

    pub fn strength(self, archive: &Archive) -> Strength {
        let is_on_branch = |release: ReleaseId| {
            archive[release].version.is_patch()
                && archive[release]
                    .stream
                    .is_some_and(|it| archive.chronology.is_branch(it))
        };
        let is_undated_patch = |release: ReleaseId, exit: ReleaseId| {
            archive[release].version.is_patch()
                && archive[release]
                    .facts
                    .date
                    .and(archive[exit].facts.date)
                    .is_none()
        };
        match self {
            Self::Held {
                evidence,
                guess: Some(exit),
                ..
            } if is_on_branch(evidence.release) || is_undated_patch(evidence.release, exit) => {
                Strength::Likely
            }
            Self::Held { .. } => Strength::Yes,
            Self::Presumed(Presumption::ShippedBefore(..)) => Strength::Likely,
            // Where a project shows no branches, the order of its versions is that of its releases.
            Self::Presumed(Presumption::Unordered(listing)) if !is_on_branch(listing) => {
                Strength::Likely
            }
            Self::Presumed(Presumption::Unordered(_))
            | Self::ProbablyReverted(_)
            | Self::BehindGap(_) => Strength::Unknown,
            Self::Presumed(_) | Self::Reverted(_) | Self::RevertedInGit(_) => Strength::No,
        }
    }
}
