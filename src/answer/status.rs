//! Whether a release has a fix, and why.

use serde::{Deserialize, Serialize};

use super::Runs;
use crate::link::{BackportReason, ChangeId, IssueId, ReleaseId, SlotId};

/// The status of one fix in every release of one project.
pub type StatusMap = Runs<Status>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub answer: Answer,
    pub reason: Reason,
}

/// Ordered from least to most likely to contain the fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    No,
    Unknown,
    Partly,
    Likely,
    Yes,
}

/// The rule that gave an answer. A `ReleaseId` without a name is the release that the rule found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// An advisory's ranges speak of the release. `run` tells apart two runs for which they name other versions.
    Declared {
        claim: Claim,
        run: u32,
    },
    /// They call it fixed, but the fix was reverted after the version that they name.
    DeclaredButReverted(ReleaseId),

    /// There is evidence for a change in the release or in an ancestor of it.
    Listed(Listing),
    /// The same for one of so many forms that they are not told apart.
    ListedInSomeForm,
    Reverted(ReleaseId),
    RevertedInGit(ReleaseId),
    /// A release of another stream reverts it, and this stream may have the revert without listing it.
    RevertedElsewhere(ReleaseId),
    /// An ancestor reverts something that may be the fix.
    MayBeReverted(ReleaseId),
    /// The release's own stream lists it only later.
    LaterInStream(ReleaseId),
    /// The notes that list it cover this release and a later one together.
    SummedUp(ReleaseId),
    /// The release lacks some of the fix's sub-fixes.
    Lacks(Lacking),
    /// The release's notes say that it is affected.
    Affected,
    /// They say so, and list a fix too.
    AffectedAndFixed,
    /// An ancestor was affected, and nothing has said more since.
    WasAffected(ReleaseId),
    /// A commit of the release's tag says that it fixes the issue.
    NamedInCommit,
    /// The release has a fix, but a commit of a later one says that it fixes the issue too.
    FollowedUp(ReleaseId),
    /// No note lists the change, so git alone speaks of it.
    Git(InGit),

    /// The version that the release ships in a slot decides. It has done so in the same way from `since` on.
    Bundled {
        slot: SlotId,
        since: ReleaseId,
        exposure: Exposure,
    },

    /// No older release has it, or the release's own line lists it only later.
    Later(ReleaseId),
    /// An older stream got it after this one branched off.
    ShippedAfter(Clock, ReleaseId),
    /// An older stream has it, and nothing shows when it came.
    Unordered(ReleaseId),
    ShippedBefore(Clock, ReleaseId),
    /// The archive lacks the notes of this ancestor or of its predecessor, which may list it.
    BehindGap(ReleaseId),
    /// This ancestor names the issue, in words that do not show whether it fixes it.
    Mentioned(ReleaseId),
    /// A change follows the status of a key that it fixes, which has this answer.
    ByKey(IssueId, Answer),
    /// This release has a change that does the same again, or more.
    Superseded(ChangeId),
    /// Only dates speak against a line that each stream writes for itself.
    OnlyABump(ReleaseId),
    /// Of a version that the archive lacks: an earlier release of its stream has the fix.
    AfterRelease(ReleaseId),

    /// Only the notes of another product in the same folder list it.
    OtherProduct,
    OnlyMentioned,
    /// The fix is an upstream's, and nothing says which version of that the release ships.
    NotBundled,
    NotInArchive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing {
    pub change: ChangeId,
    /// The release with the evidence.
    pub release: ReleaseId,
    /// The inferred join by which `change` stands for the one that was asked about.
    pub join: Option<BackportReason>,
    /// The release at which a guessed predecessor carries the change into a newer stream.
    pub guess: Option<ReleaseId>,
}

/// What ranges claim of a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    Affected,
    /// It is newer than a fix in an older stream, and outside every range.
    Unaffected,
    /// Any other statement about its own stream.
    Stated,
    /// It is newer than all that they name.
    Inferred,
    BeforeIntroduced,
}

/// How many sub-fixes a release lacks, with a change of each of the first few.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lacking {
    pub count: u32,
    pub named: [Option<ChangeId>; 3],
}

/// What git shows of a change in a release's tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InGit {
    Merged,
    Copied,
    Reverted,
    MayBeReverted,
    Later(ReleaseId),
    /// It was merged after the last tag.
    Pending,
    NoCopy,
    NoTag,
}

/// What shows which of two things came first. Ordered from least to most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clock {
    /// Both are in one stream, or one is still to come.
    Versions,
    Numbers,
    Dates,
}

/// A status as the lists of advisories tell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    /// Nothing links the advisory to the release.
    Untraced,
    /// An advisory or the notes say so.
    Affected,
    /// It lacks the fix, and nothing says whether it has the vulnerability.
    Lacking,
    Partly,
    Unknown,
    BeforeIntroduced,
    Likely,
    Fixed,
}

impl Answer {
    /// In the order of their numbers.
    pub const ALL: [Self; 5] = [
        Self::No,
        Self::Unknown,
        Self::Partly,
        Self::Likely,
        Self::Yes,
    ];

    /// In the order of an audit.
    pub const WORST_FIRST: [Self; 5] = [
        Self::No,
        Self::Partly,
        Self::Unknown,
        Self::Likely,
        Self::Yes,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::No => "no",
            Self::Unknown => "unknown",
            Self::Partly => "partly",
            Self::Likely => "likely",
            Self::Yes => "yes",
        }
    }

    pub fn because(self, reason: Reason) -> Status {
        Status {
            answer: self,
            reason,
        }
    }

    pub fn has_the_fix(self) -> bool {
        self >= Self::Likely
    }
}

impl Status {
    pub fn exposure(self) -> Exposure {
        match (self.answer, self.reason) {
            (Answer::Yes, _) => Exposure::Fixed,
            (Answer::Likely, _) => Exposure::Likely,
            (_, Reason::Bundled { exposure, .. }) => exposure,
            (
                _,
                Reason::Affected
                | Reason::Declared {
                    claim: Claim::Affected,
                    ..
                },
            ) => Exposure::Affected,
            (
                _,
                Reason::Declared {
                    claim: Claim::BeforeIntroduced,
                    ..
                },
            ) => Exposure::BeforeIntroduced,
            (_, Reason::NotBundled | Reason::OnlyMentioned | Reason::OtherProduct) => {
                Exposure::Untraced
            }
            (Answer::No, _) => Exposure::Lacking,
            (Answer::Partly, _) => Exposure::Partly,
            (Answer::Unknown, _) => Exposure::Unknown,
        }
    }

    pub fn listing(self) -> Option<Listing> {
        match self.reason {
            Reason::Listed(listing) => Some(listing),
            _ => None,
        }
    }

    /// The release that reverts the fix.
    pub fn reverted_in(self) -> Option<ReleaseId> {
        match self.reason {
            Reason::Reverted(release) | Reason::RevertedInGit(release) => Some(release),
            _ => None,
        }
    }
}

impl Exposure {
    /// In the order of their numbers.
    pub const ALL: [Self; 8] = [
        Self::Untraced,
        Self::Affected,
        Self::Lacking,
        Self::Partly,
        Self::Unknown,
        Self::BeforeIntroduced,
        Self::Likely,
        Self::Fixed,
    ];

    pub fn has_the_fix(self) -> bool {
        matches!(self, Self::Likely | Self::Fixed)
    }
}
