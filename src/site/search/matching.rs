//! Asks the index which documents match one term, and how well. `phrase.js` works the same scores out from the shards.

use serde::Serialize;
use tantivy::Score;
use tantivy::query::{EnableScoring, PhraseQuery, Query, TermQuery};
use tantivy::schema::IndexRecordOption;

use super::index::{Index, failure};
use super::query::Term;
use super::terms::{Probe, Role};
use super::tokens::Stems;
use crate::model::diagnostic::Result;

/// What an identifier names comes first, then what mentions it, then words by BM25, then mere completions.
pub const NAMED: Score = 1000.0;
const MENTIONED: Score = 100.0;
const COMPLETED: Score = 0.01;

const MAX_PHRASE_COMPLETIONS: usize = 50;

/// One for each document, which is 0 where it does not match.
pub type Scores = Vec<Score>;

#[derive(Serialize)]
pub struct Correction {
    pub typed: String,
    pub searched: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling<'a> {
    AsTyped,
    /// A word that matches nothing is corrected.
    Corrected,
    /// So is this one, even though it matches something.
    Doubting(&'a str),
}

impl Index<'_> {
    pub(super) fn match_identifiers(&self, probes: &[Probe]) -> Scores {
        let mut scores: Scores = vec![0.0; self.documents.all.len()];
        let mut raise = |document: u32, role| {
            let known = &mut scores[document as usize];
            *known = known.max(if role == Role::Names {
                NAMED
            } else {
                MENTIONED
            });
        };
        for probe in probes {
            for (term, documents) in self.terms.starting_with(&probe.prefix) {
                if let Some(role) = probe.accepts(term) {
                    documents.iter().for_each(|&document| raise(document, role));
                }
            }
        }
        for (place, role) in self.documents.places.matching(probes) {
            raise(place.document, role);
        }
        scores
    }

    /// Raises the scores of the documents that have the term's words side by side.
    pub(super) fn match_words(
        &self,
        term: &Term,
        spelling: Spelling,
        scores: &mut Scores,
    ) -> Result<Vec<Correction>> {
        let mut corrections = Vec::new();
        let Some(last) = term.words.last() else {
            return Ok(corrections);
        };
        let may_go_on = term.is_open
            && last.chars().count() > 1
            && !last.starts_with(|c: char| c.is_ascii_digit());
        let completions = if may_go_on {
            self.completions(last)?
        } else {
            Vec::new()
        };
        let spellings =
            self.spellings(term, spelling, !completions.is_empty(), &mut corrections)?;
        for stems in &spellings {
            self.raise(scores, &*self.side_by_side(stems), None)?;
        }
        let before_last = &spellings[0][..term.words.len() - 1];
        let limit = if before_last.is_empty() {
            usize::MAX
        } else {
            MAX_PHRASE_COMPLETIONS
        };
        for stem in completions.into_iter().take(limit) {
            let completed = self.side_by_side(&[before_last, &[stem]].concat());
            self.raise(scores, &*completed, Some(COMPLETED))?;
        }
        Ok(corrections)
    }

    /// Raises the score of each match to `fixed`, or else to its BM25.
    fn raise(&self, scores: &mut Scores, query: &dyn Query, fixed: Option<Score>) -> Result<()> {
        let scoring = EnableScoring::enabled_from_searcher(&self.searcher);
        let weight = query.weight(scoring).map_err(failure)?;
        for segment in self.searcher.segment_readers() {
            let mut raise = |document, score| {
                let known = &mut scores[document as usize];
                *known = known.max(fixed.unwrap_or(score));
            };
            weight.for_each(segment, &mut raise).map_err(failure)?;
        }
        Ok(())
    }

    /// The stems of a term's words: once, or once for each correction of a word. Correcting stops as soon as there
    /// are several, since their number would multiply.
    fn spellings(
        &self,
        term: &Term,
        spelling: Spelling,
        last_is_completed: bool,
        corrections: &mut Vec<Correction>,
    ) -> Result<Vec<Vec<String>>> {
        let mut stemmer = Stems::default();
        let mut spellings = vec![
            term.words
                .iter()
                .map(|word| stemmer.of(word))
                .collect::<Vec<_>>(),
        ];
        for (at, word) in term.words.iter().enumerate() {
            if spelling == Spelling::AsTyped || spellings.len() > 1 {
                break;
            }
            let is_completed = last_is_completed && at + 1 == term.words.len();
            let is_unknown = !is_completed && self.frequency(&spellings[0][at])? == 0;
            if !is_unknown && spelling != Spelling::Doubting(word) {
                continue;
            }
            let searched = self.corrections(word)?;
            if searched.is_empty() {
                continue;
            }
            spellings = vec![spellings[0].clone(); searched.len()];
            for (stems, correction) in spellings.iter_mut().zip(&searched) {
                stems[at] = stemmer.of(correction);
            }
            corrections.push(Correction {
                typed: word.clone(),
                searched,
            });
        }
        Ok(spellings)
    }

    fn side_by_side(&self, stems: &[String]) -> Box<dyn Query> {
        match stems {
            [stem] => Box::new(TermQuery::new(
                self.word(stem),
                IndexRecordOption::WithFreqs,
            )),
            _ => Box::new(PhraseQuery::new(
                stems.iter().map(|stem| self.word(stem)).collect(),
            )),
        }
    }

    /// The stems of the words that start with `prefix`, in order.
    fn completions(&self, prefix: &str) -> Result<Vec<String>> {
        let written = self.vocabulary[self
            .vocabulary
            .partition_point(|(word, _)| word.as_str() < prefix)..]
            .iter();
        let mut stems = self.stems_starting_with(prefix)?;
        stems.extend(
            written
                .take_while(|(word, _)| word.starts_with(prefix))
                .map(|(_, stem)| stem.to_string()),
        );
        stems.sort();
        stems.dedup();
        Ok(stems)
    }

    pub(super) fn frequency(&self, stem: &str) -> Result<u64> {
        self.searcher.doc_freq(&self.word(stem)).map_err(failure)
    }

    fn word(&self, stem: &str) -> tantivy::Term {
        tantivy::Term::from_field_text(self.words, stem)
    }

    fn stems_starting_with(&self, prefix: &str) -> Result<Vec<String>> {
        let mut found = Vec::new();
        for segment in self.searcher.segment_readers() {
            let reader = segment.inverted_index(self.words).map_err(failure)?;
            let mut terms = reader
                .terms()
                .range()
                .ge(prefix)
                .into_stream()
                .map_err(failure)?;
            while terms.advance() && terms.key().starts_with(prefix.as_bytes()) {
                found.push(String::from_utf8_lossy(terms.key()).into_owned());
            }
        }
        Ok(found)
    }
}
