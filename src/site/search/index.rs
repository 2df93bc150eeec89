//! Builds the index of an archive, in memory: tantivy's of its words, and a table of its terms.

use std::sync::{Arc, Mutex, MutexGuard};

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;
use tantivy::directory::RamDirectory;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{Token, TokenStream, Tokenizer, TokenizerManager};
use tantivy::{ReloadPolicy, Searcher, SingleSegmentIndexWriter, TantivyDocument};

use super::documents::{self, Document};
use super::identifier::Names;
use super::keys::Needs;
use super::query::Query;
use super::term_table::TermTable;
use super::tokens::{Stems, words};
use crate::link::Archive;
use crate::model::diagnostic::{Diagnostic, Result};

/// How many documents are made ready, in parallel, while the batch before is indexed.
const BATCH: usize = 8192;
/// What tantivy's writer starts with. With a single segment it grows as needed.
const WRITER_BYTES: usize = 5_000_000;

pub struct Index {
    /// By the number that tantivy gives each. One segment keeps those numbers in this order.
    pub(super) documents: Vec<Document>,
    pub(super) searcher: Searcher,
    /// Stems, with their positions.
    pub(super) words: Field,
    /// Identifiers and filters, spelled as `terms` says.
    pub(super) terms: TermTable,
    /// Each word as it is written, with its stem, in order. Prefixes and corrections are found here.
    pub(super) vocabulary: Vec<(CompactString, CompactString)>,
    pub(super) names: Names,
}

impl Index {
    pub fn build(archive: &Archive) -> Result<Self> {
        Self::new(archive, None)
    }

    /// An index that leaves out what this one query cannot ask for, and so is ready much sooner.
    pub fn for_query(archive: &Archive, query: &str) -> Result<Self> {
        Self::new(archive, Some(query))
    }

    fn new(archive: &Archive, query: Option<&str>) -> Result<Self> {
        let names = Names::of(archive);
        let query = query.map(|text| Query::parse(text, &names));
        let needs = Needs::of(query.as_ref());

        let mut schema = Schema::builder();
        let record = if needs.positions {
            IndexRecordOption::WithFreqsAndPositions
        } else {
            IndexRecordOption::WithFreqs
        };
        let words = schema.add_text_field("words", field(record));
        let stemming = Stemming::default();
        let tokenizers = TokenizerManager::new();
        tokenizers.register("words", stemming.clone());

        let documents = documents::list(archive);
        let builder = tantivy::Index::builder()
            .schema(schema.build())
            .tokenizers(tokenizers);
        let mut writer: SingleSegmentIndexWriter = builder
            .single_segment_index_writer(RamDirectory::create(), WRITER_BYTES)
            .map_err(failure)?;
        let prepare = |document: &Document| {
            let text = needs.text(archive, document);
            let mut prepared = TantivyDocument::with_capacity(text.len() + 8);
            if !text.is_empty() {
                prepared.add_text(words, text);
            }
            prepared
        };
        let (reader, terms) = rayon::join(
            || {
                add_all(&mut writer, &documents, prepare)?;
                let reader = writer.finalize()?.reader_builder();
                reader.reload_policy(ReloadPolicy::Manual).try_into()
            },
            || TermTable::of(&documents, |document| needs.terms(archive, document)),
        );

        let mut vocabulary: Vec<_> = stemming
            .known
            .lock()
            .expect("the indexer did not panic")
            .stems
            .drain()
            .collect();
        vocabulary.sort_unstable();
        Ok(Self {
            documents,
            searcher: reader.map_err(failure)?.searcher(),
            words,
            terms,
            vocabulary,
            names,
        })
    }
}

fn field(record: IndexRecordOption) -> TextOptions {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("words")
        .set_index_option(record);
    TextOptions::default().set_indexing_options(indexing)
}

/// Prepares each batch while the one before it is written.
fn add_all(
    writer: &mut SingleSegmentIndexWriter,
    documents: &[Document],
    prepare: impl Fn(&Document) -> TantivyDocument + Sync,
) -> tantivy::Result<()> {
    let mut write = |batch: Vec<_>| {
        batch
            .into_iter()
            .try_for_each(|document| writer.add_document(document))
    };
    let mut ready = Vec::new();
    for batch in documents.chunks(BATCH) {
        let (written, next) =
            rayon::join(|| write(ready), || batch.par_iter().map(&prepare).collect());
        written?;
        ready = next;
    }
    write(ready)
}

/// The index lives in memory, so only a fault in relsite or tantivy leads here.
pub(super) fn failure(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        format!("the search index failed: {error}"),
        "please report this, with the notes that cause it",
    )
}

/// Stems the words of folded text. An archive repeats its words, so each is stemmed once and remembered.
#[derive(Clone, Default)]
struct Stemming {
    known: Arc<Mutex<Known>>,
    token: Token,
}

#[derive(Default)]
struct Known {
    stemmer: Stems,
    stems: HashMap<CompactString, CompactString>,
}

impl Tokenizer for Stemming {
    type TokenStream<'a> = Stemmed<'a>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Stemmed<'a> {
        self.token.reset();
        Stemmed {
            known: self.known.lock().expect("the indexer did not panic"),
            token: &mut self.token,
            words: Box::new(words(text)),
        }
    }
}

struct Stemmed<'a> {
    known: MutexGuard<'a, Known>,
    token: &'a mut Token,
    words: Box<dyn Iterator<Item = &'a str> + 'a>,
}

impl TokenStream for Stemmed<'_> {
    fn advance(&mut self) -> bool {
        let Some(word) = self.words.next() else {
            return false;
        };
        let Known { stemmer, stems } = &mut *self.known;
        let stem = stems
            .entry(word.into())
            .or_insert_with(|| stemmer.of(word).into());
        self.token.text.clear();
        self.token.text.push_str(stem);
        self.token.position = self.token.position.wrapping_add(1);
        true
    }

    fn token(&self) -> &Token {
        self.token
    }

    fn token_mut(&mut self) -> &mut Token {
        self.token
    }
}
