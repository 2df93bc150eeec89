//! Reads a table of changes, such as Jira exports.

use std::sync::Arc;

use super::prefix::scopes;
use super::{Surroundings, from_fragment};
use crate::model::category::Category;
use crate::model::notes::Entry;
use crate::model::text::pattern;
use crate::read::format::Node;
use crate::read::markup::{Markup, Writer};

/// The titles of a table's columns, and which of them say what.
struct Columns {
    titles: Vec<String>,
    key: usize,
    summary: usize,
    component: Option<usize>,
    kind: Option<usize>,
}

/// An entry for each row. `None` unless the table has a column of keys and one of summaries.
pub fn from_table(
    table: Node,
    category: Option<Category>,
    markup: Markup,
) -> Option<Vec<Arc<Entry>>> {
    let mut rows = table.children();
    let columns = Columns::of(rows.next()?)?;
    Some(
        rows.map(|row| Arc::new(columns.entry(row, category, markup)))
            .collect(),
    )
}

impl Columns {
    fn of(header: Node) -> Option<Self> {
        let titles: Vec<_> = header
            .children()
            .map(|cell| cell.plain().trim().to_owned())
            .collect();
        let find = |names: &regex::Regex| titles.iter().position(|title| names.is_match(title));
        let keys = pattern!(
            r"(?i)^(jira|issues?|tickets?|key|id|bug|pr|pull request|commit|cve)( (id|key|#))?$"
        );
        Some(Self {
            key: find(keys)?,
            summary: find(pattern!(
                r"(?i)^(summary|description|title|subject|change)$"
            ))?,
            component: find(pattern!(r"(?i)^(components?|module|area)$")),
            kind: find(pattern!(r"(?i)^(type|kind|category)$")),
            titles,
        })
    }

    fn entry(&self, row: Node, category: Option<Category>, markup: Markup) -> Entry {
        let cells: Vec<_> = row.children().collect();
        let mut writer = Writer::new(markup);
        writer.nodes(cells.get(self.key).into_iter().flat_map(Node::children));
        writer.separator(" ");
        writer.nodes(cells.get(self.summary).into_iter().flat_map(Node::children));
        for (at, (&cell, title)) in cells.iter().zip(&self.titles).enumerate() {
            // Apache's tables fill an empty cell with a dot.
            let is_empty = matches!(cell.plain().trim(), "" | ".");
            if at != self.key && at != self.summary && !is_empty {
                writer.field(title, cell);
            }
        }
        let text_in = |column: Option<usize>| {
            column
                .and_then(|at| cells.get(at))
                .map(Node::plain)
                .unwrap_or_default()
        };
        let around = Surroundings {
            category: Category::from_label(&text_in(self.kind)).or(category),
            components: scopes(&text_in(self.component)).into(),
            ..Surroundings::default()
        };
        from_fragment(writer.finish(), &around)
    }
}
