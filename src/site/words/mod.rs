//! Puts answers into words, once for pages, for the browser's data and for the terminal.
//!
//! The sentences themselves are in the theme's `words.toml`. The code here chooses among them.

mod caveat;
mod groups;
mod message;
mod phrases;
mod reason;
mod report;
mod route;
mod streams;
mod table;

pub use self::caveat::{caveat, is_only_inherited, is_only_likely, turns};
pub use self::groups::{Group, LONG_GROUP, MAX_KEYS, filed_under, groups, headline};
pub use self::message::Piece;
pub use self::reason::{Sentences, backport, own_sentences, sentences};
pub use self::report::{doubt, mark, range_of_regression, regression, support_in_words};
pub use self::route::{Via, bundled_name, through, through_around_route};
pub use self::streams::{ByWords, StreamSummary};
pub use self::table::Words;

/// The sentence of a key, with its placeholders filled: `say!(words, "answer.upgrade", version = "1.2.0")`.
/// A `count` goes first, and chooses the plural form.
macro_rules! say {
    ($words:expr, $key:expr, count = $count:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $words.filled($key, Some($count), &[$((stringify!($name), AsRef::<str>::as_ref(&$value))),*])
    };
    ($words:expr, $key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $words.filled($key, None, &[$((stringify!($name), AsRef::<str>::as_ref(&$value))),*])
    };
}
pub(crate) use say;
