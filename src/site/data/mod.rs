//! What the theme's scripts read. Search and compare look their results up in one table, which has each change and
//! each issue once. `docs/architecture.md` has the format.

mod advisories;
mod lineage;
mod names;
mod on_demand;
mod regressions;
mod row;
mod rules;
pub mod runs;
mod spellings;
mod step;
mod table;
pub mod tree;

use serde::Serialize;

pub use self::advisories::advisories;
pub use self::lineage::{PackedSlot, bundles, lineage, packed_slots};
use self::names::Layout;
pub use self::on_demand::OnDemand;
pub use self::regressions::regressions;
pub use self::rules::rules;
use self::table::ChangeTable;
pub use self::tree::Emit;
use self::tree::{Branch, to_json};
use crate::answer::Answers;
use crate::model::diagnostic::Result;
use crate::site::search::{Documents, Index, IndexManifest, Rows};
use crate::site::urls::Urls;
use crate::site::words::Words;

/// The one file of the table and the index that keeps its name.
pub const MANIFEST: &str = "search/index.json";

#[derive(Serialize)]
struct Manifest {
    #[serde(flatten)]
    layout: Layout,
    /// The top of the table's tree.
    rows: Vec<Branch<usize>>,
    #[serde(flatten)]
    index: IndexManifest,
}

/// Hands the table, the search index, and the step of each release to `emit`.
pub fn export(answers: &Answers, urls: &Urls, words: &Words, emit: Emit) -> Result<()> {
    let (archive, rows) = (answers.archive(), Rows::new(answers, urls, words));
    let documents = Documents::of(archive);
    let (index, rows) = rayon::join(
        || Index::build(archive, &documents)?.export(archive, emit),
        || {
            let table = ChangeTable::export(rows, &documents, emit)?;
            step::export(rows, &table, emit)?;
            tree::tree(table.leaves, emit)
        },
    );
    let manifest = Manifest {
        layout: Layout::default(),
        rows: rows?,
        index: index?,
    };
    emit(MANIFEST, &to_json(&manifest))
}
