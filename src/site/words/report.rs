//! The words that a comparison has beside its changes and advisories.

use crate::answer::{Exposure, Mark, support_end};
use crate::link::{Archive, ReleaseId};
use crate::model::notes::SupportEnd;

pub fn mark(mark: Mark) -> &'static str {
    match mark {
        Mark::AlreadyBackported => "already had as a backport",
        Mark::ProbablyHad => "probably had already",
        Mark::MayHaveHad => "may have had already",
        Mark::ProbablyAdded => "probably, from an older stream",
        Mark::InDoubt => "in doubt",
        Mark::Reverted => "reverted",
        Mark::LandedAgain => "reverted, and landed again",
    }
}

/// What a report says beside an advisory that shifts.
pub fn doubt(start: Exposure, target: Exposure) -> Option<&'static str> {
    match (start, target) {
        (_, Exposure::Partly) => Some("partly"),
        (_, Exposure::Likely) => Some("probably"),
        (Exposure::Likely, Exposure::Fixed) => Some("probably had already"),
        (Exposure::Unknown | Exposure::Untraced, _) => Some("may have had already"),
        _ => None,
    }
}

/// It has no tense, since a report is read on any day.
pub fn support_in_words(archive: &Archive, release: ReleaseId) -> Option<String> {
    let stream = &archive[archive[release].stream?].name;
    Some(match support_end(archive, release)? {
        SupportEnd::On(date) => format!("End of support for {stream}: {date}."),
        SupportEnd::Past => format!("Support for {stream} has ended."),
    })
}
