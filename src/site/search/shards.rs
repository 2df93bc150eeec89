//! Exports the index as static JSON files, which `themes/default/assets/shards.js` reads.
//!
//! Words, terms and places are each a [tree](crate::site::data::tree) of files. `docs/architecture.md` has the format.

use std::collections::BTreeMap;

use compact_str::{CompactString, ToCompactString};
use foldhash::HashMap;
use serde::Serialize;
use tantivy::TERMINATED;
use tantivy::fieldnorm::FieldNormReader;
use tantivy::postings::Postings;
use tantivy::schema::IndexRecordOption;

use super::facets;
use super::identifier::Names;
use super::index::{Index, failure};
use super::occurrence::Occurrence;
use super::spelling::{COMMONER, ends, is_spelled};
use crate::link::Archive;
use crate::model::category::Category;
use crate::model::diagnostic::Result;
use crate::site::data::tree::{Branch, Emit, Leaves, store_leaf};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// The index's part of the manifest.
#[derive(Serialize)]
pub struct IndexManifest {
    documents: usize,
    tokens: u64,
    #[serde(flatten)]
    names: Names,
    categories: [Category; Category::ALL.len()],
    /// The file with the values of filters.
    facets: String,
    words: Vec<Branch<String>>,
    terms: Vec<Branch<String>>,
    /// The file with the top of their tree, which few queries need.
    places: String,
}

impl Index<'_> {
    pub fn export(self, archive: &Archive, emit: Emit) -> Result<IndexManifest> {
        let (words, (terms, places)) = rayon::join(
            || self.word_tree(emit),
            || rayon::join(|| self.term_tree(emit), || self.place_tree(emit)),
        );
        Ok(IndexManifest {
            documents: self.documents.all.len(),
            tokens: self.tokens,
            names: self.names,
            categories: Category::ALL,
            facets: store_leaf(&facets::by_project(archive), emit)?,
            words: words?,
            terms: terms?,
            places: store_leaf(&places?, emit)?,
        })
    }

    /// Stems with their postings; `crashing=crash` for a word that is written otherwise; and for corrections, words
    /// with their frequencies: under `=<c7` those of seven letters that begin with c, and under `=>h7` those that end
    /// in h. Only a common word corrects one that the notes have, so those are under `==<c7` and `==>h7` too.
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
                let mut keys = vec![format!("=<{first}{length}"), format!("=>{last}{length}")];
                if u64::from(frequencies[stem]) >= COMMONER {
                    keys.extend([format!("==<{first}{length}"), format!("==>{last}{length}")]);
                }
                for key in keys {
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
        let mut leaves = Leaves::new(|_| TERM_LEAF_BYTES, emit);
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

    /// Each term with a line for each of its places: the number of its release, its image, its event and, unless that
    /// is `image-` before the image, its anchor. Tabs stand between those.
    fn place_tree(&self, emit: Emit) -> Result<Vec<Branch<String>>> {
        let mut leaves = Leaves::new(|_| PLACE_LEAF_BYTES, emit);
        let mut lines = String::new();
        for places in self.documents.places.0.chunk_by(|a, b| a.term == b.term) {
            lines.clear();
            for place in places {
                if !lines.is_empty() {
                    lines.push('\n');
                }
                push_number(&mut lines, place.document);
                lines.extend([
                    "\t",
                    &place.image.replace(['\t', '\n'], " "),
                    "\t",
                    place.event,
                ]);
                let anchor = place.anchor();
                if anchor.strip_prefix("image-") != Some(place.image) {
                    lines.extend(["\t", &anchor]);
                }
            }
            leaves.add(&places[0].term, &lines)?;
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

// Smaller leaves cost a search less, but hosts cap files.

/// Most queries are a key, and fetch one leaf of terms.
const TERM_LEAF_BYTES: usize = 3_300;
/// The hashes of images are many, and seldom asked for.
const PLACE_LEAF_BYTES: usize = 30_000;

/// Every search for a version looks among the words that begin with a digit, and those compress badly. The lists
/// of common words are short, and a search needs few of them.
fn word_leaf_bytes(word: &str) -> usize {
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        3_000
    } else if word.starts_with("==") {
        1_500
    } else {
        5_000
    }
}

/// For each occurrence: the distance from the last document; that document's length, if it is another; the distance
/// from the last position in it, doubled, plus one if a mark follows; and that mark. Documents count from 1 here.
fn encode(mut postings: impl Postings, lengths: &FieldNormReader) -> String {
    let (mut out, mut positions) = (String::new(), Vec::new());
    let mut last_document = 0;
    while postings.doc() != TERMINATED {
        let document = postings.doc() + 1;
        postings.positions(&mut positions);
        let mut last_start = 0;
        for occurrence in positions.iter().copied().map(Occurrence::unpacked) {
            push_number(&mut out, document - last_document);
            if document > last_document {
                push_number(&mut out, lengths.fieldnorm(postings.doc()));
            }
            let (distance, mark) = (occurrence.start - last_start, occurrence.mark());
            push_number(&mut out, distance * 2 + u32::from(mark > 0));
            if mark > 0 {
                push_number(&mut out, mark);
            }
            (last_document, last_start) = (document, occurrence.start);
        }
        postings.advance();
    }
    out
}

/// Five bits to a base64 digit, lowest first. The sixth bit says that more follow.
pub fn push_number(out: &mut String, mut number: u32) {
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
