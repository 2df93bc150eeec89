//! Builds the index of an archive, in memory: tantivy's of its words, and a table of its terms.

use compact_str::CompactString;
use rayon::prelude::*;
use tantivy::directory::RamDirectory;
use tantivy::query::Bm25StatisticsProvider;
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::TokenizerManager;
use tantivy::{ReloadPolicy, Searcher, SingleSegmentIndexWriter, TantivyDocument};

use super::documents::Documents;
use super::identifier::Names;
use super::keys;
use super::term_table::{TermTable, TermsOfBatch};
use super::tokenizer::Stemming;
use crate::link::Archive;
use crate::model::diagnostic::{Diagnostic, Result};

/// How many documents one thread makes ready at a time.
const BATCH: usize = 2048;
/// How many batches are made ready, in parallel, while those before are indexed.
const BATCHES_AT_ONCE: usize = 4;
/// What tantivy's writer starts with. With a single segment it grows as needed.
const WRITER_BYTES: usize = 5_000_000;

pub struct Index<'a> {
    /// By the number that tantivy gives each. One segment keeps those numbers in this order.
    pub(super) documents: &'a Documents<'a>,
    pub(super) searcher: Searcher,
    /// Stems, with their [occurrences](super::occurrence).
    pub(super) words: Field,
    /// How many of those there are in all.
    pub(super) tokens: u64,
    /// Identifiers and filters, spelled as `terms` says.
    pub(super) terms: TermTable,
    /// Each word as it is written, with its stem, in order. Prefixes and corrections are found here.
    pub(super) vocabulary: Vec<(CompactString, CompactString)>,
    pub(super) names: Names,
}

impl<'a> Index<'a> {
    pub fn build(archive: &Archive, documents: &'a Documents<'a>) -> Result<Self> {
        let mut schema = Schema::builder();
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("words")
            .set_index_option(IndexRecordOption::WithFreqsAndPositions);
        let words = schema.add_text_field(
            "words",
            TextOptions::default().set_indexing_options(indexing),
        );
        let stemming = Stemming::default();
        let tokenizers = TokenizerManager::new();
        tokenizers.register("words", stemming.clone());

        let builder = tantivy::Index::builder()
            .schema(schema.build())
            .tokenizers(tokenizers);
        let mut writer: SingleSegmentIndexWriter = builder
            .single_segment_index_writer(RamDirectory::create(), WRITER_BYTES)
            .map_err(failure)?;
        let terms = add_all(&mut writer, archive, documents, words).map_err(failure)?;
        let finish = || {
            writer
                .finalize()?
                .reader_builder()
                .reload_policy(ReloadPolicy::Manual)
                .try_into()
        };
        let (reader, terms) = rayon::join(finish, || TermTable::of(terms));

        let searcher = reader.map_err(failure)?.searcher();
        Ok(Self {
            documents,
            tokens: searcher.total_num_tokens(words).map_err(failure)?,
            searcher,
            words,
            terms,
            vocabulary: stemming.into_vocabulary(),
            names: Names::of(archive),
        })
    }
}

/// Gives tantivy the words of each document, and returns their terms.
fn add_all(
    writer: &mut SingleSegmentIndexWriter,
    archive: &Archive,
    documents: &Documents,
    words: Field,
) -> tantivy::Result<Vec<TermsOfBatch>> {
    let prepare = |first: usize| {
        let (mut texts, mut all_terms) = (Vec::with_capacity(BATCH), TermsOfBatch::default());
        for (number, document) in (first as u32..).zip(&documents.all[first..]).take(BATCH) {
            let (text, terms) = keys::of(archive, document);
            texts.push(text);
            all_terms.add(number, &terms);
        }
        (texts, all_terms)
    };
    let mut write = |batches: Vec<Vec<String>>| {
        batches.into_iter().flatten().try_for_each(|text| {
            let mut document = TantivyDocument::with_capacity(text.len() + 8);
            if !text.is_empty() {
                document.add_text(words, text);
            }
            writer.add_document(document)
        })
    };
    let starts: Vec<_> = (0..documents.all.len()).step_by(BATCH).collect();
    let (mut ready, mut terms) = (Vec::new(), Vec::new());
    for starts in starts.chunks(BATCHES_AT_ONCE) {
        let next = || starts.par_iter().map(|&first| prepare(first)).unzip();
        let (written, (texts, more_terms)): (_, (_, Vec<_>)) = rayon::join(|| write(ready), next);
        written?;
        ready = texts;
        terms.extend(more_terms);
    }
    write(ready)?;
    Ok(terms)
}

/// The index lives in memory, so only a fault in relsite or tantivy leads here.
pub(super) fn failure(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        format!("the search index failed: {error}"),
        "please report this, with the notes that cause it",
    )
}
