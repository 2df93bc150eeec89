//! The documents that each identifier and filter leads to. They are matched whole and never ranked, so a sorted list
//! does for them what tantivy does for words.

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::documents::Document;
use super::terms::Terms;

const DOCUMENTS_PER_TASK: usize = 4096;

/// The numbers of documents, in order. Most terms have one or two.
type Numbers = SmallVec<[u32; 4]>;

/// In the order of the terms.
pub struct TermTable(pub Vec<(CompactString, Numbers)>);

impl TermTable {
    pub fn of(documents: &[Document], terms_of: impl Fn(&Document) -> Terms + Sync) -> Self {
        let tasks = documents.par_chunks(DOCUMENTS_PER_TASK).enumerate();
        let mut rows: Vec<_> = tasks
            .flat_map_iter(|(task, documents)| {
                let mut found: HashMap<CompactString, Numbers> = HashMap::default();
                for (number, document) in ((task * DOCUMENTS_PER_TASK) as u32..).zip(documents) {
                    for term in terms_of(document).0.split_terminator('\n') {
                        let numbers = found.entry(term.into()).or_default();
                        if numbers.last() != Some(&number) {
                            numbers.push(number);
                        }
                    }
                }
                found
            })
            .collect();
        rows.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1[0].cmp(&b.1[0])));
        rows.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1.append(&mut later.1);
            }
            is_same
        });
        drop_mentions_of_itself(&mut rows);
        Self(rows)
    }

    pub fn starting_with(&self, prefix: &str) -> impl Iterator<Item = &(CompactString, Numbers)> {
        let first = self.0.partition_point(|(term, _)| term.as_str() < prefix);
        self.0[first..]
            .iter()
            .take_while(move |(term, _)| term.starts_with(prefix))
    }
}

/// A change mentions its own pull request, and that adds nothing to naming it. The term that names comes right after
/// the one that mentions.
fn drop_mentions_of_itself(rows: &mut Vec<(CompactString, Numbers)>) {
    for at in 1..rows.len() {
        let (before, after) = rows.split_at_mut(at);
        let ((mention, mentioning), (name, named)) = (&mut before[at - 1], &after[0]);
        if name.strip_suffix('!') == Some(mention) {
            mentioning.retain(|document| named.binary_search(document).is_err());
        }
    }
    rows.retain(|(_, documents)| !documents.is_empty());
}
