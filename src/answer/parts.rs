//! A stream's first release with a fix may have only some of its parts. This says what became of the others.

use super::standing::Strength;
use super::{Basis, FirstRelease, Fix};
use crate::archive::{Archive, ReleaseId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherParts {
    /// The stream's latest release still lacks some.
    Lacking,
    CameIn(ReleaseId),
    LikelyIn(ReleaseId),
    /// The first release probably has them, though nothing lists them there.
    Likely,
    /// The first release has them, but this one reverts some for good.
    LostIn(ReleaseId),
}

impl OtherParts {
    pub(super) fn in_words(self, archive: &Archive) -> String {
        match self {
            Self::Lacking => "partly".into(),
            Self::CameIn(id) => format!("partly, whole in {}", archive[id].version),
            Self::LikelyIn(id) => format!("partly, likely whole in {}", archive[id].version),
            Self::Likely => "other parts likely".into(),
            Self::LostIn(id) => format!("partly reverted in {}", archive[id].version),
        }
    }
}

/// `first` is the first release with any part, in a stream of the fix's project.
pub(super) fn weigh_other_parts(first: &mut FirstRelease, fix: &Fix) {
    let is_by_the_notes = matches!(
        first.basis,
        Basis::Listed(..) | Basis::Inherited | Basis::Likely
    );
    if fix.pieces.len() < 2 || !is_by_the_notes || !first.via.is_empty() {
        return;
    }
    match other_parts(first, fix) {
        None => {}
        Some(OtherParts::Likely) if !matches!(first.basis, Basis::Listed(..)) => {
            first.basis = Basis::Likely;
        }
        other_parts => {
            first.other_parts = other_parts;
            first.is_heir = false;
        }
    }
}

fn other_parts(first: &FirstRelease, fix: &Fix) -> Option<OtherParts> {
    let archive = fix.archive;
    let strength = |release| fix.strength(&fix.verdict(release));
    let releases = archive[first.stream].releases.iter().copied();
    let mut later = releases.filter(|&id| id > first.release && archive[id].is_shipped());
    let at_first = strength(first.release);
    let at_last = later.clone().next_back().map_or(at_first, strength);
    let mut turn = || later.find(|&id| strength(id) == at_last);
    match (at_first, at_last) {
        (Strength::Partly, Strength::Yes) => turn().map(OtherParts::CameIn),
        (Strength::Partly, Strength::Likely) => turn().map(OtherParts::LikelyIn),
        (Strength::Partly, _) => Some(OtherParts::Lacking),
        (Strength::Yes | Strength::Likely, Strength::Partly) => turn().map(OtherParts::LostIn),
        (Strength::Likely, _) => Some(OtherParts::Likely),
        _ => None,
    }
}
