//! Puts answers into words, once for pages, for the browser's data and for the terminal.

mod audit_wordings;
mod caveat;
mod groups;
mod reason;
mod reason_wordings;
mod report;
mod report_wordings;
mod route;
mod sentence;
mod streams;

pub use self::audit_wordings::AuditWording;
pub use self::caveat::caveat;
use self::caveat::{is_only_inherited, is_only_likely};
pub use self::groups::{Group, LONG_GROUP, MAX_KEYS, filed_under, groups, headline};
pub use self::reason::{Sentences, own_sentences, sentences};
pub use self::reason_wordings::ReasonWording;
pub use self::report::{doubt, mark, range_of_regression, regression, support_in_words};
pub use self::report_wordings::ReportWording;
pub use self::route::{Via, bundled_name, through, through_around_route};
pub use self::streams::{ByWords, StreamSummary};
