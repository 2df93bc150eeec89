//! The documents that each identifier and filter leads to. They are matched whole and never ranked, so a sorted list
//! does for them what tantivy does for words.

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::terms::Terms;

/// The numbers of documents, in order. Most terms have one or two.
type Numbers = SmallVec<[u32; 4]>;

/// In the order of the terms.
pub struct TermTable(pub Vec<(CompactString, Numbers)>);

/// The terms of some documents that follow each other.
#[derive(Default)]
pub struct TermsOfBatch(HashMap<CompactString, Numbers>);

impl TermsOfBatch {
    pub fn add(&mut self, document: u32, terms: &Terms) {
        let terms = || terms.0.split_terminator('\n');
        for term in terms() {
            match self.0.get_mut(term) {
                Some(numbers) if numbers.last() == Some(&document) => {}
                Some(numbers) => numbers.push(document),
                None => drop(self.0.insert(term.into(), smallvec![document])),
            }
        }
        // A change mentions its own pull request, and that adds nothing to naming it.
        for mention in terms().filter_map(|term| term.strip_suffix('!')) {
            if let Some(numbers) = self.0.get_mut(mention)
                && numbers.last() == Some(&document)
            {
                numbers.pop();
                if numbers.is_empty() {
                    self.0.remove(mention);
                }
            }
        }
    }
}

impl TermTable {
    pub fn of(batches: Vec<TermsOfBatch>) -> Self {
        let mut rows = Vec::with_capacity(batches.iter().map(|it| it.0.len()).sum());
        rows.extend(batches.into_iter().flat_map(|it| it.0));
        rows.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1[0].cmp(&b.1[0])));
        rows.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1.append(&mut later.1);
            }
            is_same
        });
        Self(rows)
    }

    pub fn starting_with(&self, prefix: &str) -> impl Iterator<Item = &(CompactString, Numbers)> {
        let first = self.0.partition_point(|(term, _)| term.as_str() < prefix);
        self.0[first..]
            .iter()
            .take_while(move |(term, _)| term.starts_with(prefix))
    }
}
