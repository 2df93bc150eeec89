//! Some notes list each change twice: in a line of a summary, and below with its details. That is one change.

use std::sync::Arc;

use foldhash::HashMap;

use crate::model::notes::{Block, Entry};
use crate::model::text::first_line;

/// Takes out each entry of one line that an entry of a later list repeats, where that list has details. A heading goes
/// with the last entry below it.
pub fn remove(blocks: &mut Vec<Block>) {
    let mut later: HashMap<String, Vec<_>> = HashMap::default();
    for at in (0..blocks.len()).rev() {
        let Block::Changes { entries, .. } = &mut blocks[at] else {
            continue;
        };
        if !later.is_empty() {
            entries.retain(|entry| {
                let mut twins = later.get(title(entry)).into_iter().flatten();
                has_details(entry) || !twins.any(|twin: &Arc<Entry>| repeats(twin, entry))
            });
        }
        if at > 1 && entries.iter().filter(|it| has_details(it)).count() * 2 > entries.len() {
            for entry in entries.iter() {
                later
                    .entry(title(entry).to_owned())
                    .or_default()
                    .push(entry.clone());
            }
        }
        if entries.is_empty() {
            let is_heading = |block: Option<&Block>| matches!(block, Some(Block::Heading(_)));
            let is_all_of_heading =
                at > 0 && is_heading(blocks.get(at - 1)) && is_heading(blocks.get(at + 1));
            blocks.remove(at);
            if is_all_of_heading {
                blocks.remove(at - 1);
            }
        }
    }
}

fn has_details(entry: &Entry) -> bool {
    entry.text.contains('\n')
}

/// Its first line without a label, which a summary may shorten.
fn title(entry: &Entry) -> &str {
    let line = first_line(&entry.text);
    line.split_once(": ").map_or(line, |(_, title)| title)
}

/// Whether the details are of the same category and components, and name all that the summary does.
fn repeats(details: &Entry, summary: &Entry) -> bool {
    let mut named = summary.body.mentions().map(|it| &it.reference).peekable();
    let has_same_line = first_line(&details.text) == summary.text;
    (has_same_line || named.peek().is_some())
        && details.components == summary.components
        && (!summary.is_category_stated || details.category == summary.category)
        && named.all(|reference| details.body.mentions().any(|it| it.reference == *reference))
}
