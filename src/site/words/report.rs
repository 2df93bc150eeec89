//! The words that a comparison has beside its changes and advisories.

use std::borrow::Cow;

use super::ReportWording;
use crate::answer::{Exposure, Mark, Span, support_end};
use crate::link::{Archive, RegressionId, ReleaseId};
use crate::model::notes::SupportEnd;
use crate::model::text::truncate;

const MAX_REGRESSION_CHARS: usize = 240;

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

/// The line that a list shows of a regression.
pub fn regression(archive: &Archive, id: RegressionId) -> Cow<'_, str> {
    truncate(&archive[id].text, MAX_REGRESSION_CHARS)
}

/// "since 2.1.0, fixed in 2.1.2". That later notes no longer list a known issue is no sign of a fix.
pub fn range_of_regression(archive: &Archive, id: RegressionId, span: Span) -> String {
    let name = |release: ReleaseId| archive[release].version.as_str();
    let since = name(span.introduced_in);
    match (span.fixed_in, archive[id].listed_in.last()) {
        (Some(fix), _) => ReportWording::RangeWithFix.with(&[since, name(fix)]),
        (None, Some(&last)) => ReportWording::RangeWithListing.with(&[since, name(last)]),
        (None, None) => ReportWording::OpenRange.with(&[since]),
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
