//! How a release stands with one piece of a fix, and on what ground.

use super::holding::{contains, is_in_force, is_probable};
use super::presumption::{Presumption, order, presumption};
use crate::archive::{Archive, BreakKind, ChangeId, Evidence, ReleaseId};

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
    /// No release on the way lists it, but the predecessor of this one is not in the archive, and may.
    BehindGap(ReleaseId),
}

/// Any one of `forms` counts as the piece.
pub fn standing(archive: &Archive, release: ReleaseId, forms: &[ChangeId]) -> Standing {
    if let Some(held) = best_held(archive, release, forms) {
        return held;
    }
    let contained = forms
        .iter()
        .filter(|&&form| contains(archive, release, form));
    let mut reverts = contained.clone().flat_map(|&form| archive.reverts.of(form));
    if let Some(&revert) = reverts.find(|&&revert| is_in_force(archive, release, revert)) {
        return Standing::Reverted(archive[revert].first_release);
    }
    if let Some(undone) = contained
        .clone()
        .find_map(|&form| archive.evidence.undone_in(release, form, &archive.lineage))
    {
        return Standing::RevertedInGit(undone);
    }
    let presumed = presumption(archive, release, forms.iter().copied());
    if presumed.rules_it_out() {
        return gap_that_may_hold_it(archive, release, forms)
            .map_or(Standing::Presumed(presumed), Standing::BehindGap);
    }
    let reverts: Option<Vec<_>> = forms
        .iter()
        .map(|&form| {
            last_word_against(archive, form)
                .map(|revert| archive[revert].first_release)
                .or_else(|| undone_in_git(archive, form))
        })
        .collect();
    match reverts {
        Some(reverts) => Standing::ProbablyReverted(reverts[0]),
        None => Standing::Presumed(presumed),
    }
}

/// Of the forms that are in force, the one with the strongest evidence, and then the oldest.
fn best_held(archive: &Archive, release: ReleaseId, forms: &[ChangeId]) -> Option<Standing> {
    let mut best: Option<Standing> = None;
    for &change in forms
        .iter()
        .filter(|&&form| is_in_force(archive, release, form))
    {
        let casts_doubt = |&revert: &ChangeId| {
            !contains(archive, release, revert)
                && is_probable(archive, release, revert)
                && !is_held_in_git(archive, release, change)
        };
        let doubt = last_word_against(archive, change)
            .filter(casts_doubt)
            .map(|revert| archive[revert].first_release);
        let inherited = archive.evidence.of(change).iter();
        for &evidence in inherited.filter(|&&it| {
            archive
                .evidence
                .reaches(it, change, release, &archive.lineage)
        }) {
            let stream = archive[evidence.release].stream;
            let guess = stream.and_then(|stream| archive.lineage.guessed_exit(stream, release));
            let held = doubt.map_or(
                Standing::Held {
                    change,
                    evidence,
                    guess,
                },
                Standing::ProbablyReverted,
            );
            if best.is_none_or(|best| held.strength(archive) > best.strength(archive)) {
                best = Some(held);
            }
        }
    }
    best
}

/// A revert of the change that nothing undoes.
fn last_word_against(archive: &Archive, change: ChangeId) -> Option<ChangeId> {
    let mut reverts = archive.reverts.of(change).iter().copied();
    reverts.find(|&revert| archive.reverts.chain_from(revert).count() % 2 == 1)
}

/// The release in which git last shows the change reverted, if that is the last that it shows.
fn undone_in_git(archive: &Archive, change: ChangeId) -> Option<ReleaseId> {
    let last = archive
        .evidence
        .breaks(change)
        .iter()
        .rfind(|it| it.kind != BreakKind::Lacks)?;
    if last.kind == BreakKind::Reverted {
        Some(last.release)
    } else {
        None
    }
}

/// Whether git shows the change in force where the release's line was last cut.
fn is_held_in_git(archive: &Archive, release: ReleaseId, change: ChangeId) -> bool {
    let Some(work) = archive.works.of(change) else {
        return false;
    };
    let cut = archive
        .chronology
        .last_cut(archive[release].project, release);
    let tag = archive
        .lineage
        .ancestry(cut)
        .find_map(|id| archive.catalog.git_tag(id));
    tag.is_some_and(|(history, tag)| history.state(tag, work).is_held())
}

/// The oldest release on the way whose lacking predecessor could have had the change. It could not if a later release
/// of that line lists the change as new, or if the change is younger than the gap.
fn gap_that_may_hold_it(
    archive: &Archive,
    release: ReleaseId,
    forms: &[ChangeId],
) -> Option<ReleaseId> {
    let gaps = archive
        .chronology
        .after_gaps(archive[release].project)
        .iter()
        .copied();
    gaps.filter(|&after| archive.lineage.descends(release, after))
        .find(|&after| {
            let listings = || {
                let of_form = |&form| {
                    archive
                        .evidence
                        .of(form)
                        .iter()
                        .map(move |it| (form, it.release))
                };
                forms.iter().flat_map(of_form)
            };
            let is_younger = |(form, listing)| order(archive, form, listing, after).rules_it_out();
            let is_in_its_line = |listing: ReleaseId| {
                archive.lineage.descends(listing, after)
                    || (listing > after && archive[listing].stream == archive[after].stream)
            };
            !listings().any(|(_, listing)| is_in_its_line(listing)) && !listings().all(is_younger)
        })
}

impl Standing {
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
