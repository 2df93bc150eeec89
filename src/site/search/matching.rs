//! Finds the documents that match one term, and how well. `matching.js` does the same.
//!
//! One rule decides how a term is read: a reading that finds nothing gives way to the next. The readings are its
//! identifiers, its words as typed, its words corrected, and then the terms that stand in for it.

use serde::Serialize;
use tantivy::Score;

use super::index::Index;
use super::joins::Join;
use super::phrase::{Likeness, side_by_side};
use super::ranking::{Match, matching};
use super::term::Term;
use super::terms::{Probe, Role};
use super::tokens::words;
use crate::model::diagnostic::Result;
use crate::model::text::pattern;

/// What an identifier names comes first, then what mentions it, then words by BM25, then mere completions.
pub const NAMED: Score = 2000.0;
pub const MENTIONED: Score = 200.0;
const COMPLETED: Score = 0.01;
/// The frames of a traceback are full of rare names too, and its error has to outweigh several of them.
const ERROR_WEIGHT: Score = 4.0;

/// One for each document, which is 0 where it does not match.
pub type Scores = Vec<Score>;

#[derive(Clone, Serialize)]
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

    pub(super) fn match_identifiers_of<'q>(&self, term: &'q Term) -> Match<'q> {
        Match::new(term, self.match_identifiers(&term.probes))
    }

    /// Adds what the words of a term match to what its identifiers do, or else gives the terms that stand in for it.
    pub(super) fn read<'q>(&self, mut it: Match<'q>, spelling: Spelling) -> Result<Vec<Match<'q>>> {
        let term = it.term;
        if it.is_excluded && !self.is_flag(term)? {
            let spans = self.spans_of_phrase(&term.words)?;
            self.add_scores(&term.words, &spans, &mut it.scores)?;
            return Ok(vec![it]);
        }
        it.is_excluded = false;
        self.match_words(term, &mut it.scores)?;
        if term.names_error {
            (it.scores.iter_mut()).for_each(|score| *score *= ERROR_WEIGHT);
        }
        let is_doubted = (term.words.iter()).any(|it| spelling == Spelling::Doubting(&it.text));
        let may_correct = term.is_correctable() && !it.is_found && spelling != Spelling::AsTyped;
        if may_correct && (is_doubted || it.is_empty()) {
            self.match_corrected(&mut it, spelling)?;
        }
        if !it.is_empty() {
            return Ok(vec![it]);
        }
        Ok(self.stand_ins(term, spelling)?.unwrap_or_else(|| vec![it]))
    }

    /// `None` if they find nothing either. Those of a key have to find something together.
    fn stand_ins<'q>(&self, term: &'q Term, spelling: Spelling) -> Result<Option<Vec<Match<'q>>>> {
        let mut matches = Vec::new();
        for other in &term.instead {
            matches.extend(self.read(self.match_identifiers_of(other), spelling)?);
        }
        let all: Vec<_> = matches.iter().map(|it| &it.scores).collect();
        let needed = if term.is_key { all.len().max(1) } else { 1 };
        if !(0..self.documents.all.len()).any(|at| matching(&all, at) >= needed) {
            return Ok(None);
        }
        let words: Vec<_> = matches.iter().map(|it| &*it.term.typed).collect();
        let searched = words.join(" and ");
        if searched != term.typed {
            matches[0].corrections.push(Correction {
                typed: term.typed.clone(),
                searched: vec![searched],
            });
        }
        Ok(Some(matches))
    }

    /// What looks like an exclusion is a flag if the archive has it with its dash. A plain word always excludes, since
    /// notes have stray dashes too.
    fn is_flag(&self, term: &Term) -> Result<bool> {
        if term.is_quoted || !pattern!(r"^-.*[^\p{Lowercase}]").is_match(&term.typed) {
            return Ok(false);
        }
        let name = words(term.typed.split('=').next().unwrap_or_default());
        let spans = self.spans_of_phrase(&name)?;
        Ok((spans.iter()).any(|it| it.likeness(Join::Flag) > Likeness::SameWords))
    }

    /// By its words, by each name inside it, and by what its last word may be the start of.
    fn match_words(&self, term: &Term, scores: &mut Scores) -> Result<()> {
        for words in [&term.words].into_iter().chain(&term.names) {
            let spans = self.spans_of_phrase(words)?;
            self.add_scores(words, &spans, scores)?;
        }
        if let Some((last, others)) = term.words.split_last()
            && term.is_open
            && !last.text.starts_with(|c: char| c.is_ascii_digit())
        {
            let mut spans = self.spans_of_words(others)?;
            spans.push(self.spans_of_word(last, true)?);
            for span in side_by_side(&term.words, spans) {
                let score = &mut scores[span.document as usize];
                *score = score.max(COMPLETED);
            }
        }
        Ok(())
    }
}
