//! A stream's first release with a fix may have only some of its pieces. This says what became of the others.

use super::standing::Strength;
use super::{Basis, FirstRelease, Fix};
use crate::link::{Archive, ReleaseId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherPieces {
    /// The stream's latest release still lacks some.
    Lacking,
    CameIn(ReleaseId),
    LikelyIn(ReleaseId),
    /// The first release probably has them, though nothing lists them there.
    Likely,
    /// The first release has them, but this one reverts some for good.
    LostIn(ReleaseId),
}

impl OtherPieces {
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

/// `first` is the first release with any piece, in a stream of the fix's project.
pub(super) fn weigh_other_pieces(first: &mut FirstRelease, fix: &Fix) {
    let is_by_the_notes = matches!(
        first.basis,
        Basis::Listed(..) | Basis::Inherited | Basis::Likely
    );
    if fix.pieces.len() < 2 || !is_by_the_notes || !first.via.is_empty() {
        return;
    }
    match other_pieces(first, fix) {
        None => {}
        Some(OtherPieces::Likely) if !matches!(first.basis, Basis::Listed(..)) => {
            first.basis = Basis::Likely;
        }
        other_pieces => {
            first.other_pieces = other_pieces;
            first.inherits_it = false;
        }
    }
}

fn other_pieces(first: &FirstRelease, fix: &Fix) -> Option<OtherPieces> {
    let archive = fix.archive;
    let strength = |release| fix.strength(&fix.verdict(release));
    let releases = archive[first.stream].releases.iter().copied();
    let mut later = releases.filter(|&id| id > first.release && archive[id].is_shipped());
    let at_first = strength(first.release);
    let at_last = later.clone().next_back().map_or(at_first, strength);
    let mut turn = || later.find(|&id| strength(id) == at_last);
    match (at_first, at_last) {
        (Strength::Partly, Strength::Yes) => turn().map(OtherPieces::CameIn),
        (Strength::Partly, Strength::Likely) => turn().map(OtherPieces::LikelyIn),
        (Strength::Partly, _) => Some(OtherPieces::Lacking),
        (Strength::Yes | Strength::Likely, Strength::Partly) => turn().map(OtherPieces::LostIn),
        (Strength::Likely, _) => Some(OtherPieces::Likely),
        _ => None,
    }
}
