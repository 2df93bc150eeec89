//! Builds tantivy's index of an archive, in memory.

use std::sync::{Arc, Mutex};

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
use super::tokens::{Stems, words};
use crate::archive::Archive;
use crate::diagnostic::{Diagnostic, Result};

/// How many documents are made ready, in parallel, while the batch before is indexed.
const BATCH: usize = 8192;
/// What tantivy's writer starts with. With a single segment it grows as needed.
const WRITER_BYTES: usize = 50_000_000;

pub struct Index {
    /// By the number that tantivy gives each. One segment keeps those numbers in this order.
    pub(super) documents: Vec<Document>,
    pub(super) searcher: Searcher,
    /// Stems, with their positions.
    pub(super) words: Field,
    /// Identifiers and filters, spelled as `terms` says.
    pub(super) terms: Field,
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
        let words = schema.add_text_field("words", field("words", record));
        let terms = schema.add_text_field("terms", field("lines", IndexRecordOption::Basic));
        let stemming = Stemming::default();
        let tokenizers = TokenizerManager::new();
        tokenizers.register("words", stemming.clone());
        tokenizers.register("lines", Lines::default());

        let documents = documents::list(archive);
        let builder = tantivy::Index::builder()
            .schema(schema.build())
            .tokenizers(tokenizers);
        let mut writer: SingleSegmentIndexWriter = builder
            .single_segment_index_writer(RamDirectory::create(), WRITER_BYTES)
            .map_err(failure)?;
        let prepare = |document: &Document| {
            let (text, keys) = needs.keys(archive, document);
            let mut prepared = TantivyDocument::with_capacity(text.len() + keys.0.len() + 16);
            for (field, value) in [(words, text), (terms, keys.0)]
                .into_iter()
                .filter(|(_, value)| !value.is_empty())
            {
                prepared.add_text(field, value);
            }
            prepared
        };
        add_all(&mut writer, &documents, prepare).map_err(failure)?;
        let reader = writer
            .finalize()
            .and_then(|index| {
                index
                    .reader_builder()
                    .reload_policy(ReloadPolicy::Manual)
                    .try_into()
            })
            .map_err(failure)?;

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
            searcher: reader.searcher(),
            words,
            terms,
            vocabulary,
            names,
        })
    }
}

fn field(tokenizer: &str, record: IndexRecordOption) -> TextOptions {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer(tokenizer)
        .set_index_option(record);
    TextOptions::default().set_indexing_options(indexing.set_fieldnorms(record.has_freq()))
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
    type TokenStream<'a> = Stream<'a, Box<dyn Iterator<Item = CompactString> + 'a>>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Self::TokenStream<'a> {
        let mut known = self.known.lock().expect("the indexer did not panic");
        let stems = words(text).map(move |word| {
            let Known { stemmer, stems } = &mut *known;
            stems
                .entry(word.into())
                .or_insert_with(|| stemmer.of(word).into())
                .clone()
        });
        Stream::new(&mut self.token, Box::new(stems))
    }
}

/// A token for each line.
#[derive(Clone, Default)]
struct Lines(Token);

impl Tokenizer for Lines {
    type TokenStream<'a> = Stream<'a, std::str::SplitTerminator<'a, char>>;

    fn token_stream<'a>(&'a mut self, text: &'a str) -> Self::TokenStream<'a> {
        Stream::new(&mut self.0, text.split_terminator('\n'))
    }
}

struct Stream<'a, I> {
    token: &'a mut Token,
    texts: I,
}

impl<'a, I> Stream<'a, I> {
    fn new(token: &'a mut Token, texts: I) -> Self {
        token.reset();
        Self { token, texts }
    }
}

impl<I: Iterator<Item: AsRef<str>>> TokenStream for Stream<'_, I> {
    fn advance(&mut self) -> bool {
        let Some(text) = self.texts.next() else {
            return false;
        };
        self.token.text.clear();
        self.token.text.push_str(text.as_ref());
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
