//! The words that a comparison has beside its changes and advisories.

use std::borrow::Cow;

use super::{Words, say};
use crate::answer::{Exposure, Mark, Span, support_end};
use crate::link::{Archive, RegressionId, ReleaseId};
use crate::model::notes::SupportEnd;
use crate::model::text::truncate;

const MAX_REGRESSION_CHARS: usize = 240;

/// The key of its words.
pub fn mark(mark: Mark) -> &'static str {
    match mark {
        Mark::AlreadyBackported => "mark.already_backported",
        Mark::ProbablyHad => "mark.probably_had",
        Mark::MayHaveHad => "mark.may_have_had",
        Mark::ProbablyAdded => "mark.probably_added",
        Mark::InDoubt => "mark.in_doubt",
        Mark::Reverted => "mark.reverted",
        Mark::LandedAgain => "mark.landed_again",
    }
}

/// The key of what a report says beside an advisory that shifts.
pub fn doubt(start: Exposure, target: Exposure) -> Option<&'static str> {
    match (start, target) {
        (_, Exposure::Partly) => Some("mark.partly"),
        (_, Exposure::Likely) => Some("mark.probably"),
        (Exposure::Likely, Exposure::Fixed) => Some("mark.probably_had"),
        (Exposure::Unknown | Exposure::Untraced, _) => Some("mark.may_have_had"),
        _ => None,
    }
}

/// The line that a list shows of a regression.
pub fn regression(archive: &Archive, id: RegressionId) -> Cow<'_, str> {
    truncate(&archive[id].text, MAX_REGRESSION_CHARS)
}

/// "since 2.1.0, fixed in 2.1.2". That later notes no longer list a known issue is no sign of a fix.
pub fn range_of_regression(
    words: &Words,
    archive: &Archive,
    id: RegressionId,
    span: Span,
) -> String {
    let name = |release: ReleaseId| archive[release].version.as_str();
    let since = name(span.introduced_in);
    match (span.fixed_in, archive[id].listed_in.last()) {
        (Some(fix), _) => say!(
            words,
            "regression.fixed",
            since = since,
            version = name(fix)
        ),
        (None, Some(&last)) => say!(
            words,
            "regression.last_listed",
            since = since,
            version = name(last)
        ),
        (None, None) => say!(words, "regression.open", since = since),
    }
}

/// It has no tense, since a report is read on any day.
pub fn support_in_words(words: &Words, archive: &Archive, release: ReleaseId) -> Option<String> {
    let stream = &archive[archive[release].stream?].name;
    Some(match support_end(archive, release)? {
        SupportEnd::On(date) => say!(
            words,
            "support.ends",
            stream = stream,
            date = words.date(date)
        ),
        SupportEnd::Past => say!(words, "support.has_ended", stream = stream),
    })
}
