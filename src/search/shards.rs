//! Exports the index as static JSON files, which `themes/default/assets/shards.js` reads.
//!
//! Words, terms and result rows are each a [tree](super::tree) of files. `docs/architecture.md` has the format.

use std::borrow::Cow;
use std::collections::BTreeMap;

use compact_str::{CompactString, ToCompactString};
use foldhash::HashMap;
use rayon::prelude::*;
use serde_json::json;
use serde_tuple::Serialize_tuple;
use tantivy::TERMINATED;
use tantivy::fieldnorm::FieldNormReader;
use tantivy::postings::Postings;
use tantivy::schema::{Field, IndexRecordOption};

use super::documents::Document;
use super::facets;
use super::index::{Index, failure};
use super::row::{Brief, Link, MAX_TEXT_CHARS, Row, Rows};
use super::spelling::{ends, is_spelled};
use super::tree::{Branch, Emit, Leaves, store_leaf, tree};
use crate::addresses::Addresses;
use crate::archive::{Archive, Id};
use crate::category::Category;
use crate::diagnostic::Result;
use crate::reference::ADVISORY;

/// The one file of the index that keeps its name.
pub const MANIFEST: &str = "search/index.json";

const WORD_LEAF_BYTES: usize = 4_000;
const TERM_LEAF_BYTES: usize = 8_000;
/// About 40 changes.
const ROW_LEAF_WEIGHT: usize = 200;
/// Roughly the bytes of a row that one unit of weight stands for.
const BYTES_PER_WEIGHT: usize = 50;

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

impl Index {
    pub fn export(&self, archive: &Archive, addresses: &Addresses, emit: Emit) -> Result<()> {
        let (rows, (words, terms)) = rayon::join(
            || self.row_tree(Rows { archive, addresses }, emit),
            || rayon::join(|| self.word_tree(emit), || self.term_tree(emit)),
        );
        let mut tokens = 0;
        for segment in self.searcher.segment_readers() {
            tokens += segment
                .inverted_index(self.words)
                .map_err(failure)?
                .total_num_tokens();
        }
        let facets = facets::by_project(archive);
        let manifest = json!({
            "documents": self.documents.len(),
            "tokens": tokens,
            "advisory": ADVISORY.split_whitespace().collect::<String>(),
            "trackers": self.names.trackers,
            "projects": self.names.projects,
            "hasBugs": self.names.has_bugs,
            "categories": Category::ALL,
            "facets": store_leaf(&facets::of_all(&facets), emit)?,
            "facetsByProject": store_leaf(&facets, emit)?,
            "words": words?,
            "terms": terms?,
            "rows": rows?,
        });
        emit(MANIFEST, manifest.to_string().as_bytes())
    }

    fn row_tree(&self, rows: Rows, emit: Emit) -> Result<Vec<Branch<usize>>> {
        let mut starts = vec![0];
        let mut leaf_weight = 0;
        for (at, document) in self.documents.iter().enumerate() {
            if leaf_weight >= ROW_LEAF_WEIGHT {
                starts.push(at);
                leaf_weight = 0;
            }
            leaf_weight += weight(document);
        }
        starts.push(self.documents.len());
        let leaves = starts.par_windows(2).map(|bounds| {
            let leaf: Vec<_> = self.documents[bounds[0]..bounds[1]]
                .iter()
                .map(|document| rows.of(document))
                .collect();
            let packed: Vec<_> = leaf.iter().map(|row| PackedRow::new(row, rows)).collect();
            Ok((bounds[0], store_leaf(&packed, emit)?))
        });
        tree(leaves.collect::<Result<_>>()?, emit)
    }

    /// Stems with their postings; `crashing=crash` for a word that is written otherwise; and for corrections, words with
    /// their frequencies: under `=<c7` those of seven letters that begin with c, and under `=>h7` those that end in h.
    fn word_tree(&self, emit: Emit) -> Result<Vec<Branch<String>>> {
        let mut entries = BTreeMap::new();
        let mut frequencies = HashMap::default();
        self.each_term(self.words, |stem, frequency, postings| {
            frequencies.insert(CompactString::from(stem), frequency);
            entries.insert(stem.to_owned(), postings.to_owned());
            Ok(())
        })?;
        for (word, stem) in &self.vocabulary {
            if word != stem {
                entries.insert(format!("{word}={stem}"), String::new());
            }
            if is_spelled(word) {
                let (length, [first, last]) = (word.chars().count(), ends(word));
                // A `spelling.js` of format version 1 reads all words of a length.
                for key in [
                    format!("=<{first}{length}"),
                    format!("=>{last}{length}"),
                    format!("={length}"),
                ] {
                    let list = entries.entry(key).or_default();
                    list.extend([word, " ", &frequencies[stem].to_compact_string(), ","]);
                }
            }
        }
        let mut leaves = Leaves::new(WORD_LEAF_BYTES, emit);
        for (key, value) in &entries {
            leaves.add(key, value)?;
        }
        leaves.finish()
    }

    fn term_tree(&self, emit: Emit) -> Result<Vec<Branch<String>>> {
        let mut leaves = Leaves::new(TERM_LEAF_BYTES, emit);
        let mut kind = String::new();
        self.each_term(self.terms, |term, _, postings| {
            // Any query of words looks among the few names of components, and should fetch nothing else with them.
            if !term.starts_with(&kind) || kind.is_empty() {
                kind = term.split_inclusive(':').take(1).collect();
                leaves.cut()?;
            }
            leaves.add(term, postings)
        })?;
        leaves.finish()
    }

    /// Gives `take` each term, how many documents have it, and its encoded postings.
    fn each_term(
        &self,
        field: Field,
        mut take: impl FnMut(&str, u32, &str) -> Result<()>,
    ) -> Result<()> {
        let Some(segment) = self.searcher.segment_readers().first() else {
            return Ok(());
        };
        let reader = segment.inverted_index(field).map_err(failure)?;
        let mut terms = reader.terms().stream().map_err(failure)?;
        let (record, lengths) = if field == self.words {
            (
                IndexRecordOption::WithFreqsAndPositions,
                Some(segment.get_fieldnorms_reader(field).map_err(failure)?),
            )
        } else {
            (IndexRecordOption::Basic, None)
        };
        let mut encoded = String::new();
        while terms.advance() {
            let postings = reader
                .read_postings_from_terminfo(terms.value(), record)
                .map_err(failure)?;
            encoded.clear();
            encode(postings, lengths.as_ref(), &mut encoded);
            take(
                &String::from_utf8_lossy(terms.key()),
                terms.value().doc_freq,
                &encoded,
            )?;
        }
        Ok(())
    }
}

/// It hardly depends on a row's words, so that editing one moves no boundary between leaves.
fn weight(document: &Document) -> usize {
    match document {
        Document::Image { .. } => 1,
        Document::Passage(passage) => 1 + passage.text.len().min(MAX_TEXT_CHARS) / BYTES_PER_WEIGHT,
        Document::Issue(_) => 3,
        _ => 5,
    }
}

/// For each document, its distance from the last. For a word, also the document's length and the distances
/// between the word's positions, doubled, plus one where another follows.
fn encode(mut postings: impl Postings, lengths: Option<&FieldNormReader>, out: &mut String) {
    let mut positions = Vec::new();
    let mut last_document = 0;
    while postings.doc() != TERMINATED {
        push_number(out, postings.doc() - last_document);
        last_document = postings.doc();
        if let Some(lengths) = lengths {
            push_number(out, lengths.fieldnorm(last_document));
            postings.positions(&mut positions);
            let mut last_position = 0;
            for (at, &position) in positions.iter().enumerate() {
                let another_follows = at + 1 < positions.len();
                push_number(
                    out,
                    (position - last_position) * 2 + u32::from(another_follows),
                );
                last_position = position;
            }
        }
        postings.advance();
    }
}

/// Five bits to a base64 digit, lowest first. The sixth bit says that more follow.
fn push_number(out: &mut String, mut number: u32) {
    while number >= 32 {
        out.push(DIGITS[(number % 32 + 32) as usize].into());
        number /= 32;
    }
    out.push(DIGITS[number as usize].into());
}

/// A row as an array, in the order in which `shards.js` unpacks it.
#[derive(Serialize_tuple)]
struct PackedRow<'a> {
    kind: &'a str,
    text: &'a str,
    url: &'a str,
    /// Its project, name and pull request, each of which may be empty.
    labels: [&'a str; 3],
    components: Vec<(&'a str, &'a str)>,
    issues: Vec<(&'a str, &'a str)>,
    streams: Vec<PackedStream<'a>>,
    inheriting_streams: String,
    likely_streams: String,
    fixed_versions: String,
    /// Its aliases and tags.
    tags: Vec<&'a str>,
    /// The numbers of all its streams, encoded: the first and the last of each run.
    stream_runs: String,
}

#[derive(Serialize_tuple)]
struct PackedStream<'a> {
    /// Its version, with its project and the way that it came where those matter.
    label: Cow<'a, str>,
    url: &'a str,
    caveat: &'a str,
}

impl<'a> PackedRow<'a> {
    fn new(row: &'a Row, rows: Rows<'a>) -> Self {
        let pairs = |links: &'a [Link]| links.iter().map(|link| (link.name, link.url)).collect();
        let streams = row.own_streams().map(|stream| PackedStream {
            label: match &stream.through {
                Some(through) => format!("{} {} {through}", stream.project, stream.version).into(),
                None if row.spans_projects() => {
                    format!("{} {}", stream.project, stream.version).into()
                }
                None => stream.version.into(),
            },
            url: rows.addresses.release(stream.release),
            caveat: stream.caveat.as_deref().unwrap_or_default(),
        });
        Self {
            kind: row.kind,
            text: &row.text,
            url: &row.url,
            labels: [row.project, row.name, row.pull_request.as_deref()]
                .map(Option::unwrap_or_default),
            components: pairs(&row.components),
            issues: pairs(&row.issues),
            streams: streams.collect(),
            inheriting_streams: row.brief_streams(rows.archive, Brief::Inherited),
            likely_streams: row.brief_streams(rows.archive, Brief::Likely),
            fixed_versions: row.fixed_versions.join(", "),
            tags: row
                .aliases
                .iter()
                .map(String::as_str)
                .chain(row.tags.iter().copied())
                .collect(),
            stream_runs: stream_runs(row, rows.archive),
        }
    }
}

fn stream_runs(row: &Row, archive: &Archive) -> String {
    let streams = row
        .streams
        .iter()
        .filter_map(|it| archive[it.release].stream);
    let numbers: Vec<_> = streams.map(|id| id.index() as u32).collect();
    let mut encoded = String::new();
    for run in numbers.chunk_by(|a, b| a + 1 == *b) {
        push_number(&mut encoded, run[0]);
        push_number(&mut encoded, run[run.len() - 1]);
    }
    encoded
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The browser tests hold the script's decoder to the same vectors.
    #[test]
    fn numbers_are_encoded_as_the_script_reads_them() {
        let vectors: BTreeMap<String, Vec<u32>> =
            serde_json::from_str(include_str!("../../tests/fixtures/numbers.json")).unwrap();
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
