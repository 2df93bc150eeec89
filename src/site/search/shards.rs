//! Exports the index as static JSON files, which `themes/default/assets/shards.js` reads.
//!
//! Words, terms and result rows are each a [tree](super::tree) of files. `docs/architecture.md` has the format.

use std::collections::BTreeMap;
use std::ops::Range;

use compact_str::{CompactString, ToCompactString};
use foldhash::HashMap;
use rayon::prelude::*;
use serde_json::json;
use tantivy::TERMINATED;
use tantivy::fieldnorm::FieldNormReader;
use tantivy::postings::Postings;
use tantivy::schema::IndexRecordOption;

use super::facets;
use super::index::{Index, failure};
use super::row::Rows;
use super::row_leaves;
use super::spelling::{ends, is_spelled};
use super::tree::{Branch, Emit, Leaves, store, store_leaf, tree};
use crate::link::Archive;
use crate::model::category::Category;
use crate::model::diagnostic::Result;
use crate::model::reference::ADVISORY;

/// The one file of the index that keeps its name.
pub const MANIFEST: &str = "search/index.json";

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

impl Index {
    pub fn export(&self, rows: Rows, emit: Emit) -> Result<()> {
        self.export_with(rows.archive, emit, |range| {
            store('l', &row_leaves::leaf(rows, &self.documents[range])?, emit)
        })
    }

    /// `row_leaf` gives the name of the file that has the rows of these documents.
    pub(super) fn export_with(
        &self,
        archive: &Archive,
        emit: Emit,
        row_leaf: impl Fn(Range<usize>) -> Result<String> + Sync,
    ) -> Result<()> {
        let row_tree = || {
            let ranges = row_leaves::ranges(&self.documents).into_par_iter();
            let leaves = ranges.map(|range| Ok((range.start, row_leaf(range)?)));
            tree(leaves.collect::<Result<_>>()?, emit)
        };
        let ((words, terms), rows) = rayon::join(
            || rayon::join(|| self.word_tree(emit), || self.term_tree(emit)),
            row_tree,
        );
        let mut tokens = 0;
        for segment in self.searcher.segment_readers() {
            tokens += segment
                .inverted_index(self.words)
                .map_err(failure)?
                .total_num_tokens();
        }
        let manifest = json!({
            "documents": self.documents.len(),
            "tokens": tokens,
            "advisory": ADVISORY.split_whitespace().collect::<String>(),
            "trackers": self.names.trackers,
            "projects": self.names.projects,
            "hasBugs": self.names.has_bugs,
            "categories": Category::ALL,
            "facets": store_leaf(&facets::by_project(archive), emit)?,
            "words": words?,
            "terms": terms?,
            "rows": rows?,
        });
        emit(MANIFEST, manifest.to_string().as_bytes())
    }

    /// Stems with their postings; `crashing=crash` for a word that is written otherwise; and for corrections, words
    /// with their frequencies: under `=<c7` those of seven letters that begin with c, and under `=>h7` those that end
    /// in h.
    fn word_tree(&self, emit: Emit) -> Result<Vec<Branch<String>>> {
        let mut entries = BTreeMap::new();
        let mut frequencies = HashMap::default();
        self.each_stem(|stem, frequency, postings| {
            frequencies.insert(CompactString::from(stem), frequency);
            entries.insert(stem.to_owned(), postings);
        })?;
        for (word, stem) in &self.vocabulary {
            if word != stem {
                entries.insert(format!("{word}={stem}"), String::new());
            }
            if is_spelled(word) {
                let (length, [first, last]) = (word.chars().count(), ends(word));
                for key in [format!("=<{first}{length}"), format!("=>{last}{length}")] {
                    let list = entries.entry(key).or_default();
                    list.extend([word, " ", &frequencies[stem].to_compact_string(), ","]);
                }
            }
        }
        let mut leaves = Leaves::new(word_leaf_bytes, emit);
        for (key, value) in &entries {
            leaves.add(key, value)?;
        }
        leaves.finish()
    }

    fn term_tree(&self, emit: Emit) -> Result<Vec<Branch<String>>> {
        let mut leaves = Leaves::new(term_leaf_bytes, emit);
        let mut kind = None;
        let mut postings = String::new();
        for (term, documents) in &self.terms.0 {
            // Any query of words looks among the few names of components, and should fetch nothing else with them.
            if kind.is_none_or(|kind| !term.starts_with(kind)) {
                kind = term.split_inclusive(':').next();
                leaves.cut()?;
            }
            postings.clear();
            let mut last = 0;
            for &document in documents {
                push_number(&mut postings, document - last);
                last = document;
            }
            leaves.add(term, &postings)?;
        }
        leaves.finish()
    }

    /// Gives `take` each stem, how many documents have it, and its encoded postings.
    fn each_stem(&self, mut take: impl FnMut(&str, u32, String)) -> Result<()> {
        let Some(segment) = self.searcher.segment_readers().first() else {
            return Ok(());
        };
        let reader = segment.inverted_index(self.words).map_err(failure)?;
        let lengths = segment.get_fieldnorms_reader(self.words).map_err(failure)?;
        let mut stems = reader.terms().stream().map_err(failure)?;
        while stems.advance() {
            let postings = reader
                .read_postings_from_terminfo(
                    stems.value(),
                    IndexRecordOption::WithFreqsAndPositions,
                )
                .map_err(failure)?;
            let stem = String::from_utf8_lossy(stems.key());
            take(&stem, stems.value().doc_freq, encode(postings, &lengths));
        }
        Ok(())
    }
}

// Smaller leaves cost a search less, but hosts cap files: the index of 60,000 changes is to stay under 3,000.

/// Every search for a version looks among the words that begin with a digit, and those compress badly.
fn word_leaf_bytes(word: &str) -> usize {
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        3_000
    } else {
        8_000
    }
}

/// Hashes are many, and seldom asked for.
fn term_leaf_bytes(term: &str) -> usize {
    if term.starts_with("h:") {
        40_000
    } else {
        8_000
    }
}

/// For each document: its distance from the last, its length, and the distances between the word's positions, doubled,
/// plus one where another follows.
fn encode(mut postings: impl Postings, lengths: &FieldNormReader) -> String {
    let (mut out, mut positions) = (String::new(), Vec::new());
    let mut last_document = 0;
    while postings.doc() != TERMINATED {
        push_number(&mut out, postings.doc() - last_document);
        last_document = postings.doc();
        push_number(&mut out, lengths.fieldnorm(last_document));
        postings.positions(&mut positions);
        let mut last_position = 0;
        for (at, &position) in positions.iter().enumerate() {
            let another_follows = at + 1 < positions.len();
            push_number(
                &mut out,
                (position - last_position) * 2 + u32::from(another_follows),
            );
            last_position = position;
        }
        postings.advance();
    }
    out
}

/// Five bits to a base64 digit, lowest first. The sixth bit says that more follow.
pub(super) fn push_number(out: &mut String, mut number: u32) {
    while number >= 32 {
        out.push(DIGITS[(number % 32 + 32) as usize].into());
        number /= 32;
    }
    out.push(DIGITS[number as usize].into());
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The browser tests hold the script's decoder to the same vectors.
    #[test]
    fn numbers_are_encoded_as_the_script_reads_them() {
        let vectors: BTreeMap<String, Vec<u32>> =
            serde_json::from_str(include_str!("../../../tests/fixtures/numbers.json")).unwrap();
        assert!(!vectors.is_empty());
        for (expected, numbers) in vectors {
            let mut encoded = String::new();
            for number in numbers {
                push_number(&mut encoded, number);
            }
            assert_eq!(encoded, expected);
        }
    }
}
