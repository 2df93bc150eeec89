//! One row of "Where is it fixed?", and what a reader must know before taking it for a shipped fix.

use super::{Answer, Reason, Status};
use crate::link::{Archive, BundledVersionId, ChangeId, Evidence, ReleaseId, StreamId};
use crate::model::version::Version;

/// The first release of one stream that has a fix, or that speaks of it.
#[derive(Clone, Debug)]
pub struct FirstRelease {
    pub stream: StreamId,
    /// One that shipped, if there is any.
    pub release: ReleaseId,
    pub answer: Answer,
    /// The first final release that has it, when the stream lists it first in a pre-release.
    pub first_final: Option<ReleaseId>,
    pub basis: Basis,
    /// Whether the answer rests on another sub-fix than the one that the stream lists.
    pub is_listed_in_part: bool,
    /// What became of the fix in the stream.
    pub turns: Vec<Turn>,
    /// The bundled versions through which it came, from the release's own inwards.
    pub via: Vec<BundledVersionId>,
    /// For a stream that is affected: the later version that an advisory calls fixed, which the archive lacks.
    pub fixed_later: Option<Version>,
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

/// A later change of the answer, such as "reverted in", with the release that the words lead to.
#[derive(Clone, Copy, Debug)]
pub struct Turn(&'static str, ReleaseId);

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

impl Turn {
    /// `steps` are the statuses of a stream from its row's release on, each with its first release.
    pub(super) fn all_of(steps: &[(ReleaseId, Status)]) -> Vec<Self> {
        use Answer::*;
        let mut turns = Vec::new();
        let mut before = steps[0].1.answer;
        for &(release, status) in &steps[1..] {
            let turn = match (before, status.answer) {
                (Partly, Yes) => Self("whole in", release),
                (Partly, Likely) => Self("likely whole in", release),
                (Likely | Yes, Partly) => Self("partly reverted in", release),
                (No | Unknown, Partly) => Self("partly restored in", release),
                (No | Unknown, Likely | Yes) => Self("restored in", release),
                (Partly | Likely | Yes, Unknown) if is_a_doubt(status) => {
                    Self::loss((release, status))
                }
                (Unknown | Partly | Likely | Yes, No) => Self::loss((release, status)),
                _ => continue,
            };
            turns.push(turn);
            before = status.answer;
        }
        turns
    }

    /// For a release whose answer is no, or unknown.
    pub(super) fn loss((release, status): (ReleaseId, Status)) -> Self {
        match status.reason {
            Reason::Reverted(it) | Reason::RevertedInGit(it) => Self("reverted in", it),
            Reason::RevertedElsewhere(it) => Self("may be reverted, as in", it),
            Reason::MayBeReverted(it) | Reason::DeclaredButReverted(it) => {
                Self("may be reverted in", it)
            }
            Reason::Affected | Reason::Declared { .. } if status.answer == Answer::No => {
                Self("affected in", release)
            }
            _ if status.answer == Answer::No => Self("reverted in", release),
            _ => Self("in doubt in", release),
        }
    }
}

/// A release that merely does not say which version it ships casts no doubt on the fix.
fn is_a_doubt(status: Status) -> bool {
    !matches!(
        status.reason,
        Reason::Bundled { .. } | Reason::NotBundled | Reason::OnlyMentioned
    )
}

impl FirstRelease {
    pub(super) fn new(stream: StreamId, release: ReleaseId, basis: Basis) -> Self {
        Self {
            stream,
            release,
            answer: Answer::Unknown,
            first_final: None,
            basis,
            is_listed_in_part: false,
            turns: Vec::new(),
            via: Vec::new(),
            fixed_later: None,
            inherits_it: false,
        }
    }

    /// `None` only where the release shipped with the whole fix, and the stream kept it.
    pub fn caveat(&self, archive: &Archive) -> Option<String> {
        let opening = match (self.basis, &self.fixed_later) {
            (_, Some(fixed)) => return Some(format!("affected, fixed in {fixed}")),
            (Basis::Mentioned, _) => Some("only mentioned"),
            (Basis::Affected, _) => Some("affected"),
            _ if self.answer == Answer::Likely && self.is_listed_in_part => {
                Some("other parts likely")
            }
            _ if matches!(self.answer, Answer::Partly | Answer::Likely) => Some(self.answer.name()),
            _ => archive[self.release].status(),
        };
        let turns = self
            .turns
            .iter()
            .map(|&Turn(words, it)| format!("{words} {}", archive[it].version));
        let notes: Vec<_> = opening.map(String::from).into_iter().chain(turns).collect();
        (!notes.is_empty()).then(|| notes.join(", "))
    }

    /// Whether there is no more to say than that the stream inherits it.
    pub fn is_only_inherited(&self, archive: &Archive) -> bool {
        self.inherits_it && self.caveat(archive).is_none()
    }

    /// Whether there is no more to say than that it probably does.
    pub fn is_only_likely(&self) -> bool {
        self.inherits_it && self.basis == Basis::Likely && self.turns.is_empty()
    }
}
