//! Full-text search. tantivy indexes the archive and answers `relsite search`; its terms and postings are also
//! exported as small static files, from which `themes/default/assets/engine.js` gives the same answers.

mod answer;
mod documents;
mod facets;
mod identifier;
mod index;
mod keys;
mod matching;
mod on_demand;
mod query;
mod ranking;
mod row;
mod row_leaves;
mod shards;
mod spelling;
mod term_table;
mod terms;
mod tokens;
mod tree;

pub use self::answer::Answer;
pub use self::index::Index;
pub use self::on_demand::OnDemand;
pub use self::row::{Brief, Row, Rows};
pub use self::shards::MANIFEST;
pub use self::tree::Emit;
