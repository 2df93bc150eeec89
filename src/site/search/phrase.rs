//! Finds words that stand side by side, however they are joined, and scores them. `phrase.js` does the same.

use std::collections::BTreeMap;

use foldhash::HashMap;
use tantivy::postings::Postings;
use tantivy::query::Bm25Weight;
use tantivy::schema::IndexRecordOption;
use tantivy::{DocSet, Score, TERMINATED};

use super::index::{Index, failure};
use super::joins::Join;
use super::occurrence::Occurrence;
use super::tokens::{Stems, Word};
use crate::model::diagnostic::Result;

/// A plain word counts this much where it is only a part of a longer name.
const AS_A_PART: Score = 0.5;

/// A run of words in a document.
#[derive(Clone, Copy)]
pub struct Span {
    pub document: u32,
    at: Occurrence,
    /// Whether its words are joined to each other as they were typed.
    is_as_typed: bool,
}

/// How near a span comes to what was typed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// `app` for `--app`, or `basket limit` for `BasketLimit`.
    SameWords,
    /// `--app-dir`, or `DefaultBasketLimit`.
    InLongerName,
    Exact,
}

impl Span {
    /// `typed` is what stood before the first word of the query's name.
    pub fn likeness(&self, typed: Join) -> Likeness {
        if !self.is_as_typed || (typed != Join::None && typed != self.at.join) {
            Likeness::SameWords
        } else if self.at.goes_on || self.at.join.is_tight() {
            Likeness::InLongerName
        } else {
            Likeness::Exact
        }
    }
}

/// The spans of `left` that one of `right` follows, each taken to the end of that one.
pub fn followed_by(left: &[Span], right: &[Span], typed: Join) -> Vec<Span> {
    let by_start: HashMap<_, _> = right
        .iter()
        .map(|it| ((it.document, it.at.start), it))
        .collect();
    let joined = |first: &Span| {
        let next = by_start.get(&(first.document, first.at.end))?;
        Some(Span {
            document: first.document,
            at: Occurrence {
                end: next.at.end,
                goes_on: next.at.goes_on,
                ..first.at
            },
            is_as_typed: first.is_as_typed && next.is_as_typed && next.at.join == typed,
        })
    };
    left.iter().filter_map(joined).collect()
}

/// Joins the spans of each word to those of the next.
pub fn side_by_side(words: &[Word], spans: Vec<Vec<Span>>) -> Vec<Span> {
    let mut spans = spans.into_iter();
    let first = spans.next().unwrap_or_default();
    let rest = spans.zip(words.iter().skip(1));
    rest.fold(first, |left, (right, word)| {
        followed_by(&left, &right, word.join)
    })
}

impl Index<'_> {
    /// Where a word stands, whole or by its parts. Only those show its humps to be as typed. With `is_open`, its end
    /// may be the start of a longer word.
    pub(super) fn spans_of_word(&self, word: &Word, is_open: bool) -> Result<Vec<Span>> {
        let mut by_parts = Vec::new();
        for (at, part) in word.parts.iter().enumerate() {
            let spans = self.spans_of(part, is_open && at + 1 == word.parts.len())?;
            by_parts = match at {
                0 => spans,
                _ => followed_by(&by_parts, &spans, Join::Hump),
            };
        }
        let mut whole = self.spans_of(&word.text, is_open)?;
        for span in &mut whole {
            span.is_as_typed = word.parts.is_empty();
        }
        Ok([whole, by_parts].concat())
    }

    pub(super) fn spans_of_words(&self, words: &[Word]) -> Result<Vec<Vec<Span>>> {
        let each = words.iter().map(|word| self.spans_of_word(word, false));
        each.collect()
    }

    /// Where the words stand side by side.
    pub(super) fn spans_of_phrase(&self, words: &[Word]) -> Result<Vec<Span>> {
        Ok(side_by_side(words, self.spans_of_words(words)?))
    }

    /// Those of a folded word in any form or, with `is_open`, of every word that starts so.
    pub(super) fn spans_of(&self, word: &str, is_open: bool) -> Result<Vec<Span>> {
        let stems = if is_open && word.chars().count() > 1 {
            self.completions(word)
        } else {
            vec![Stems::default().of(word)]
        };
        let (mut spans, mut positions) = (Vec::new(), Vec::new());
        for segment in self.searcher.segment_readers() {
            let reader = segment.inverted_index(self.words).map_err(failure)?;
            for stem in &stems {
                let with_positions = IndexRecordOption::WithFreqsAndPositions;
                let postings = reader.read_postings(&self.word(stem), with_positions);
                let Some(mut postings) = postings.map_err(failure)? else {
                    continue;
                };
                while postings.doc() != TERMINATED {
                    postings.positions(&mut positions);
                    spans.extend(positions.iter().map(|&packed| Span {
                        document: postings.doc(),
                        at: Occurrence::unpacked(packed),
                        is_as_typed: true,
                    }));
                    postings.advance();
                }
            }
        }
        Ok(spans)
    }

    /// Adds the BM25 of the spans of `words` to the scores. For code, each step of likeness adds more than BM25 can,
    /// so the exact spelling comes first, and a name outweighs the plain words around it.
    pub(super) fn add_scores(
        &self,
        words: &[Word],
        spans: &[Span],
        scores: &mut [Score],
    ) -> Result<()> {
        let (Some(first), Some(segment)) = (words.first(), self.searcher.segment_readers().first())
        else {
            return Ok(());
        };
        let mut by_document = BTreeMap::new();
        for span in spans {
            let (times, best) = by_document
                .entry(span.document)
                .or_insert((0, Likeness::SameWords));
            *times += 1;
            *best = span.likeness(first.join).max(*best);
        }
        let is_code = words.iter().any(Word::is_code);
        let weights = [Likeness::SameWords, Likeness::InLongerName, Likeness::Exact].map(|least| {
            let alike = by_document.values().filter(|it| !is_code || it.1 >= least);
            self.weight(alike.count())
        });
        let lengths = segment.get_fieldnorms_reader(self.words).map_err(failure)?;
        for (document, (times, likeness)) in by_document {
            let weight = &weights[likeness as usize];
            let bm25 = weight.score(lengths.fieldnorm_id(document), times);
            scores[document as usize] += match likeness {
                _ if is_code => bm25 + f32::from(likeness as u8) * utmost(weight),
                Likeness::Exact => bm25,
                _ => bm25 * AS_A_PART,
            };
        }
        Ok(())
    }

    /// That of something which `count` documents have.
    pub(super) fn weight(&self, count: usize) -> Bm25Weight {
        let documents = self.documents.all.len();
        let average_length = self.tokens as Score / documents as Score;
        Bm25Weight::for_one_term_without_explain(count as u64, documents as u64, average_length)
    }

    /// The stems that start with `prefix`, and those of the words that do, in order.
    fn completions(&self, prefix: &str) -> Vec<String> {
        let starting = self.vocabulary.iter();
        let starting =
            starting.filter(|(word, stem)| word.starts_with(prefix) || stem.starts_with(prefix));
        let mut stems: Vec<_> = starting.map(|(_, stem)| stem.to_string()).collect();
        stems.sort();
        stems.dedup();
        stems
    }

    pub(super) fn frequency(&self, stem: &str) -> Result<u64> {
        self.searcher.doc_freq(&self.word(stem)).map_err(failure)
    }

    fn word(&self, stem: &str) -> tantivy::Term {
        tantivy::Term::from_field_text(self.words, stem)
    }
}

/// The score that BM25 tends to, as a document has the words more and more often.
pub fn utmost(weight: &Bm25Weight) -> Score {
    weight.score(0, u32::MAX)
}
