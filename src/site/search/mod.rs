//! Full-text search. tantivy indexes the archive and answers `relsite search`; its terms and postings are also
//! exported as small static files, from which `themes/default/assets/engine.js` gives the same answers.

mod answer;
mod documents;
mod facets;
mod filters;
mod identifier;
mod index;
mod joins;
mod keys;
mod matching;
mod occurrence;
mod phrase;
mod places;
mod qualified;
mod query;
mod ranking;
mod row;
mod shapes;
mod shards;
mod spaced_keys;
mod spelling;
mod term;
mod term_table;
mod terms;
mod tokenizer;
mod tokens;

pub use self::answer::{Answer, Question};
pub use self::documents::{Document, Documents};
pub use self::index::Index;
pub use self::row::{MAX_TEXT_CHARS, Row, Rows};
pub use self::shards::{IndexManifest, push_number};
