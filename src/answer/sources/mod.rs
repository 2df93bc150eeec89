//! The sources of evidence. Each gives a status for the releases that it knows something of, and [`overlay`] alone
//! decides between them.

mod absent;
pub mod bundled;
pub mod commits;
pub mod declared;
pub mod git;
pub mod inferred;
pub mod listed;
pub mod notes;
pub mod superseded;

use super::{Answer, Claim, Reason, Runs, Status};
use crate::link::{Archive, ProjectId};

/// What one source says of the releases of a project: `None` where it is silent.
pub type Layer = Runs<Option<Status>>;

pub fn silent(archive: &Archive, project: ProjectId) -> Layer {
    Runs::new(archive[project].release_range(), None)
}

/// For each release, the status with the higher rank. On a tie, that of `upper`.
pub fn overlay(upper: &Layer, lower: &Layer) -> Layer {
    upper.zip(lower, stronger)
}

pub fn stronger(upper: Option<Status>, lower: Option<Status>) -> Option<Status> {
    if lower.map(rank) > upper.map(rank) {
        lower
    } else {
        upper
    }
}

/// The precedence of evidence, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The notes leave it open.
    Open,
    /// The versions that the release ships leave it open.
    OpenInBundle,
    /// The release is newer than all that an advisory names.
    InferredFromRanges,
    /// It rests on like titles, a guessed predecessor, or the order of dates and numbers.
    Inferred,
    Bundled,
    /// The notes or git speak of the release's own line, and do not show the whole fix there.
    Denied,
    /// An advisory says that the vulnerability came later.
    BeforeIntroduced,
    /// The notes or git show the fix in the release's own line.
    Listed,
    Declared,
}

pub fn rank(status: Status) -> Rank {
    match status.reason {
        Reason::Declared {
            claim: Claim::Inferred,
            ..
        } => Rank::InferredFromRanges,
        Reason::Declared {
            claim: Claim::BeforeIntroduced,
            ..
        } => Rank::BeforeIntroduced,
        Reason::Declared { .. } | Reason::DeclaredButReverted(_) => Rank::Declared,
        Reason::Listed(_) | Reason::ListedInSomeForm if status.answer == Answer::Yes => {
            Rank::Listed
        }
        Reason::NamedInCommit if status.answer == Answer::Yes => Rank::Listed,
        Reason::FollowedUp(_)
        | Reason::Reverted(_)
        | Reason::RevertedInGit(_)
        | Reason::MayBeReverted(_)
        | Reason::LaterInStream(_)
        | Reason::Lacks(_)
        | Reason::Affected
        | Reason::AffectedAndFixed => Rank::Denied,
        Reason::Bundled { .. } if status.answer == Answer::Unknown => Rank::OpenInBundle,
        Reason::Bundled { .. } => Rank::Bundled,
        Reason::RevertedElsewhere(_) => Rank::Inferred,
        _ if status.answer == Answer::Unknown => Rank::Open,
        _ => Rank::Inferred,
    }
}

/// Whether a status rests on nothing but the order of things, or on silence.
pub fn is_only_by_order(status: Status) -> bool {
    let has_other_grounds = matches!(
        status.reason,
        Reason::Listed(_)
            | Reason::RevertedElsewhere(_)
            | Reason::SummedUp(_)
            | Reason::OtherProduct
    );
    rank(status) <= Rank::Inferred && !has_other_grounds
}
