//! Exports the index as static JSON files, which `themes/default/assets/shards.js` reads.
//!
//! Terms and result rows are each a sorted tree of files named by their content, so a look-up costs a few small
//! fetches at any size, and a new release leaves most files as they were. `docs/architecture.md` has the format.

use std::collections::{BTreeMap, BTreeSet};

use compact_str::{CompactString, ToCompactString};
use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;
use tantivy::postings::Postings;
use tantivy::schema::{Field, IndexRecordOption};
use tantivy::{SegmentReader, TERMINATED};
use xxhash_rust::xxh3::xxh3_64;

use super::documents::Document;
use super::index::{Index, failure};
use super::row::{Link, Row};
use super::spelling::is_spelled;
use crate::archive::Archive;
use crate::diagnostic::Result;

/// The one file of the index that keeps its name.
pub const MANIFEST: &str = "search/index.json";

const TERM_LEAF_BYTES: usize = 8_000;
const IDENTIFIER_LEAF_BYTES: usize = 12_000;
/// About 56 changes. A row's weight depends on its kind alone, so editing one moves no boundary.
const ROW_LEAF_WEIGHT: usize = 280;
const FAN_OUT: usize = 64;

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// Takes the path and the bytes of a file.
pub type Emit<'a> = &'a (dyn Fn(&str, &[u8]) -> Result<()> + Sync);

/// The first key of a file, and its name.
type Branch<K> = (K, String);

impl Index {
    pub fn export(&self, archive: &Archive, emit: Emit) -> Result<()> {
        let (rows, (words, terms)) = rayon::join(
            || self.row_tree(archive, emit),
            || rayon::join(|| self.word_tree(emit), || self.term_tree(emit)),
        );
        let tokens = self.searcher.segment_readers().iter().map(|segment| {
            Ok(segment
                .inverted_index(self.words)
                .map_err(failure)?
                .total_num_tokens())
        });
        let mut streams: Vec<_> = archive
            .streams
            .iter()
            .map(|stream| (archive[stream.releases[0]].version.series(), &stream.name))
            .collect();
        streams.sort_by(|a, b| b.cmp(a));
        streams.dedup();
        let facets = json!({
            "stream": streams.into_iter().map(|(_, name)| name).collect::<Vec<_>>(),
            "component": archive.components.iter().map(|component| &component.name).collect::<BTreeSet<_>>(),
        });
        let manifest = json!({
            "documents": self.documents.len(),
            "tokens": tokens.sum::<Result<u64>>()?,
            "trackers": self.trackers,
            "projects": self.projects,
            "facets": store('l', &facets, emit)?,
            "words": words?,
            "terms": terms?,
            "rows": rows?,
        });
        emit(MANIFEST, manifest.to_string().as_bytes())
    }

    fn row_tree(&self, archive: &Archive, emit: Emit) -> Result<Vec<Branch<usize>>> {
        let mut starts = vec![0];
        let mut weight = 0;
        for (at, document) in self.documents.iter().enumerate() {
            if weight >= ROW_LEAF_WEIGHT {
                starts.push(at);
                weight = 0;
            }
            weight += match document {
                Document::Image { .. } => 1,
                Document::Passage(passage) => 1 + passage.text.len().min(1200) / 50,
                Document::Issue(_) => 3,
                _ => 5,
            };
        }
        starts.push(self.documents.len());
        let leaves = starts.par_windows(2).map(|range| {
            let rows: Vec<_> = self.documents[range[0]..range[1]]
                .iter()
                .map(|document| Row::of(archive, document))
                .collect();
            Ok((
                range[0],
                store(
                    'l',
                    &rows
                        .iter()
                        .map(|row| packed(archive, row))
                        .collect::<Vec<_>>(),
                    emit,
                )?,
            ))
        });
        tree(leaves.collect::<Result<_>>()?, emit)
    }

    /// Stems with their postings; `crashing=crash` for a word that is written otherwise; and under `=7`, for
    /// corrections, the words of seven letters with their frequencies.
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
                let list = entries
                    .entry(format!("={}", word.chars().count()))
                    .or_default();
                list.extend([word, " ", &frequencies[stem].to_compact_string(), ","]);
            }
        }
        let mut leaves = Leaves::new(TERM_LEAF_BYTES, emit);
        entries
            .iter()
            .try_for_each(|(key, value)| leaves.add(key, value))?;
        leaves.finish()
    }

    fn term_tree(&self, emit: Emit) -> Result<Vec<Branch<String>>> {
        let mut leaves = Leaves::new(IDENTIFIER_LEAF_BYTES, emit);
        self.each_term(self.terms, |term, _, postings| leaves.add(term, postings))?;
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
        let mut encoded = String::new();
        while terms.advance() {
            let option = if field == self.words {
                IndexRecordOption::WithFreqsAndPositions
            } else {
                IndexRecordOption::Basic
            };
            let postings = reader
                .read_postings_from_terminfo(terms.value(), option)
                .map_err(failure)?;
            encoded.clear();
            encode(
                postings,
                (field == self.words).then_some((segment, field)),
                &mut encoded,
            )?;
            take(
                &String::from_utf8_lossy(terms.key()),
                terms.value().doc_freq,
                &encoded,
            )?;
        }
        Ok(())
    }
}

/// For each document, its distance from the last. For a word, also the document's length and the distances
/// between the word's positions, doubled, plus one where another follows.
fn encode(
    mut postings: impl Postings,
    lengths: Option<(&SegmentReader, Field)>,
    out: &mut String,
) -> Result<()> {
    let lengths = lengths
        .map(|(segment, field)| segment.get_fieldnorms_reader(field))
        .transpose()
        .map_err(failure)?;
    let mut positions = Vec::new();
    let mut last = 0;
    while postings.doc() != TERMINATED {
        push_number(out, postings.doc() - last);
        last = postings.doc();
        if let Some(lengths) = &lengths {
            push_number(out, lengths.fieldnorm(last));
            postings.positions(&mut positions);
            for (at, position) in positions.iter().enumerate() {
                let distance = position - at.checked_sub(1).map_or(0, |before| positions[before]);
                push_number(out, distance * 2 + u32::from(at + 1 < positions.len()));
            }
        }
        postings.advance();
    }
    Ok(())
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
fn packed<'a>(archive: &Archive, row: &'a Row) -> impl Serialize + use<'a> {
    let links = |links: &'a [Link]| {
        links
            .iter()
            .map(|link| (link.name, &*link.url))
            .collect::<Vec<_>>()
    };
    let streams: Vec<_> = row
        .own_streams()
        .map(|it| {
            (
                it.version,
                archive.release_path(it.release),
                it.caveat.as_deref().unwrap_or(""),
            )
        })
        .collect();
    let optional =
        [row.project, row.name, row.pull_request.as_deref()].map(Option::unwrap_or_default);
    (
        row.kind,
        &*row.text,
        &row.url,
        optional,
        links(&row.components),
        links(&row.issues),
        streams,
        row.inheriting_streams(archive),
    )
}

/// Cuts sorted entries into files of about one size.
struct Leaves<'a> {
    size: usize,
    emit: Emit<'a>,
    entries: Vec<(String, String)>,
    bytes: usize,
    last_key: String,
    branches: Vec<Branch<String>>,
}

impl<'a> Leaves<'a> {
    fn new(size: usize, emit: Emit<'a>) -> Self {
        Self {
            size,
            emit,
            entries: Vec::new(),
            bytes: 0,
            last_key: String::new(),
            branches: Vec::new(),
        }
    }

    /// A frequent term gets a file of its own. Other cuts fall on keys that their hash picks, so that a new
    /// term moves one boundary and not all that follow.
    fn add(&mut self, key: &str, value: &str) -> Result<()> {
        let is_full = self.bytes >= self.size
            && (xxh3_64(key.as_bytes()).is_multiple_of(32) || self.bytes >= self.size * 3 / 2);
        if is_full || value.len() >= self.size / 2 {
            self.cut()?;
        }
        self.bytes += key.len() + value.len() + 8;
        self.entries.push((key.into(), value.into()));
        if value.len() >= self.size / 2 {
            self.cut()
        } else {
            Ok(())
        }
    }

    fn cut(&mut self) -> Result<()> {
        let Some((first, _)) = self.entries.first() else {
            return Ok(());
        };
        // As little of the first key as sets it apart from the file before.
        let shared = first
            .chars()
            .zip(self.last_key.chars())
            .take_while(|(a, b)| a == b)
            .count();
        self.branches.push((
            first.chars().take(shared + 1).collect(),
            store('l', &self.entries, self.emit)?,
        ));
        self.last_key = self.entries.drain(..).next_back().unwrap_or_default().0;
        self.bytes = 0;
        Ok(())
    }

    fn finish(mut self) -> Result<Vec<Branch<String>>> {
        self.cut()?;
        tree(self.branches, self.emit)
    }
}

/// Stacks nodes on `branches` until the top is small enough for the manifest.
fn tree<K: Clone + Serialize>(mut branches: Vec<Branch<K>>, emit: Emit) -> Result<Vec<Branch<K>>> {
    while branches.len() > FAN_OUT {
        branches = branches
            .chunks(FAN_OUT)
            .map(|node| Ok((node[0].0.clone(), store('n', &node, emit)?)))
            .collect::<Result<_>>()?;
    }
    Ok(branches)
}

/// Writes a leaf (`l`) or a node (`n`), and returns its name.
fn store(kind: char, content: &impl Serialize, emit: Emit) -> Result<String> {
    let mut bytes = Vec::with_capacity(1 << 15);
    serde_json::to_writer(&mut bytes, content).map_err(failure)?;
    let name = format!("{kind}{:012x}", xxh3_64(&bytes) >> 16);
    emit(&format!("search/index/{name}.json"), &bytes)?;
    Ok(name)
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
