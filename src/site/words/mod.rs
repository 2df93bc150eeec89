//! Puts answers into words, once for pages, for the browser's data and for the terminal.

mod caveat;
mod groups;
mod reason;
mod report;
mod route;

pub use self::caveat::{caveat, is_only_inherited, is_only_likely};
pub use self::groups::{Group, LONG_GROUP, MAX_KEYS, filed_under, groups, headline};
pub use self::reason::{AFTER_RELEASE, own_reason, reason, words_around_route};
pub use self::report::{doubt, mark, support_in_words};
pub use self::route::{Via, bundled_name, through, through_around_route};
