//! One row of "Where is it fixed?"

use super::{Answer, Reason, Status};
use crate::link::{BundledVersionId, ChangeId, Evidence, ReleaseId, StreamId};
use crate::model::version::Version;

/// The first release of one stream that has a fix, or that speaks of it.
#[derive(Clone, Debug)]
pub struct FirstRelease {
    pub stream: StreamId,
    /// One that shipped, if there is any.
    pub release: ReleaseId,
    pub status: Status,
    /// The first final release that has it, when the stream lists it first in a pre-release.
    pub first_final: Option<ReleaseId>,
    pub basis: Basis,
    /// Each later release of the stream whose status differs from that of the one before.
    pub later_steps: Vec<(ReleaseId, Status)>,
    /// The bundled versions through which it came, from the release's own inwards.
    pub via: Vec<BundledVersionId>,
    /// For a stream that is affected: the later version that an advisory calls fixed, which the archive lacks.
    pub fixed_later: Option<Box<Version>>,
    /// Whether the stream has it from its start because older ones had it, so that one word is enough.
    pub inherits_it: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// There is evidence for this change in a release of the stream itself.
    Listed(ChangeId, Evidence),
    /// An advisory's ranges call it fixed.
    Declared,
    /// It ships a version of another project that has it.
    Bundled,
    /// Only some of the projects that it ships have it.
    Partly,
    /// The stream has it through the predecessors of its releases.
    Inherited,
    /// Nothing lists it there, but an older stream had it before this one branched off.
    Likely,
    /// The notes name the issue, but not as something that they fix.
    Mentioned,
    /// They say that the release is open to it, or an advisory does.
    Affected,
}

impl Basis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Listed(_, evidence) if evidence.kind.is_from_git() => "git",
            Self::Listed(..) => "listed",
            Self::Declared => "declared",
            Self::Bundled => "bundled",
            Self::Partly => "partly",
            Self::Inherited => "inherited",
            Self::Likely => "likely",
            Self::Mentioned => "mentioned",
            Self::Affected => "affected",
        }
    }
}

impl FirstRelease {
    /// The change that the stream has, where it has one of its own.
    pub fn change(&self) -> Option<ChangeId> {
        match self.basis {
            Basis::Listed(change, _) => Some(change),
            _ => None,
        }
    }

    pub(super) fn new(stream: StreamId, release: ReleaseId, basis: Basis) -> Self {
        Self {
            stream,
            release,
            status: Answer::Unknown.because(Reason::OnlyMentioned),
            first_final: None,
            basis,
            later_steps: Vec::new(),
            via: Vec::new(),
            fixed_later: None,
            inherits_it: false,
        }
    }
}
