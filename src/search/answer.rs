//! Answers a query through tantivy. These answers are the oracle for those of the script in the browser.

use serde::Serialize;
use tantivy::collector::{Count, TopDocs};
use tantivy::query::{
    BooleanQuery, ConstScoreQuery, DisjunctionMaxQuery, EmptyQuery, Occur, PhraseQuery, TermQuery,
    TermSetQuery,
};
use tantivy::schema::IndexRecordOption;
use tantivy::{DocId, Score, SegmentReader};

use super::index::{Index, failure};
use super::query::{Query, Term};
use super::row::{Row, Rows};
use super::terms::{Probe, Role};
use super::tokens::Stems;
use crate::diagnostic::Result;

/// What an identifier names comes first, then what mentions it, then words by BM25, then mere completions.
const NAMED: Score = 1000.0;
const MENTIONED: Score = 100.0;
const COMPLETED: Score = 0.01;

const MAX_PHRASE_COMPLETIONS: usize = 50;

type Clause = Box<dyn tantivy::query::Query>;

#[derive(Default, Serialize)]
pub struct Answer<'a> {
    pub total: usize,
    pub results: Vec<Row<'a>>,
    /// Keys that the query names and the archive lacks.
    pub absent: Vec<String>,
    pub corrections: Vec<Correction>,
}

#[derive(Serialize)]
pub struct Correction {
    pub typed: String,
    pub searched: Vec<String>,
}

impl Index {
    pub fn answer<'a>(&'a self, rows: Rows<'a>, text: &str, limit: usize) -> Result<Answer<'a>> {
        let query = Query::parse(text, &self.trackers, &self.projects);
        let answer = self.run(rows, &query, None, limit)?;
        if answer.total > 0 || !answer.corrections.is_empty() {
            return Ok(answer);
        }
        // Every word matches something, but the notes have typos too.
        let Some(doubted) = self.rarest_word(&query)? else {
            return Ok(answer);
        };
        let corrected = self.run(rows, &query, Some(doubted), limit)?;
        Ok(if corrected.total > 0 {
            corrected
        } else {
            answer
        })
    }

    /// `doubted` is a word to correct even though it matches something.
    fn run<'a>(
        &'a self,
        rows: Rows<'a>,
        query: &Query,
        doubted: Option<&str>,
        limit: usize,
    ) -> Result<Answer<'a>> {
        let mut answer = Answer::default();
        let Some(query) = self.plan(query, doubted, &mut answer)? else {
            return Ok(answer);
        };
        // Scores that differ only by the order of a sum are a tie.
        let rank = |_: &SegmentReader| {
            |document: DocId, score: Score| ((score * 1000.0).round() as u64, document)
        };
        let top =
            TopDocs::with_limit(limit.clamp(1, self.documents.len().max(1))).tweak_score(rank);
        let (total, found) = self
            .searcher
            .search(&query, &(Count, top))
            .map_err(failure)?;
        answer.total = total;
        answer.results = found
            .into_iter()
            .take(limit)
            .map(|(_, address)| rows.of(&self.documents[address.doc_id as usize]))
            .collect();
        Ok(answer)
    }

    fn plan(
        &self,
        query: &Query,
        doubted: Option<&str>,
        answer: &mut Answer,
    ) -> Result<Option<BooleanQuery>> {
        let is_list = query
            .terms
            .iter()
            .all(|term| term.is_excluded || !term.probes.is_empty());
        let mut clauses = Vec::new();
        // Of several pasted keys, any one will do.
        let mut keys = Vec::new();
        for term in &query.terms {
            let mut identifiers = self.identifiers(&term.probes)?;
            if term.is_excluded {
                if !term.is_key {
                    identifiers.push(self.phrase(term, doubted, answer)?);
                }
                clauses.push((Occur::MustNot, best_of(identifiers)));
            } else if term.is_key && (is_list || !identifiers.is_empty()) {
                if identifiers.is_empty() {
                    answer.absent.push(term.typed.clone());
                }
                keys.push(best_of(identifiers));
            } else {
                let words = self.phrase(term, doubted, answer)?;
                let clause = best_of(identifiers.into_iter().chain([words]));
                if is_list {
                    keys.push(clause)
                } else {
                    clauses.push((Occur::Must, clause))
                }
            }
        }
        if !keys.is_empty() {
            clauses.push((Occur::Must, Box::new(BooleanQuery::union(keys))));
        }
        for probes in query.filters.values() {
            clauses.push((Occur::Must, scored(best_of(self.identifiers(probes)?), 0.0)));
        }
        if clauses.iter().all(|(occur, _)| *occur == Occur::MustNot) {
            return Ok(None);
        }
        if !is_list {
            clauses.push((
                Occur::Should,
                best_of(self.identifiers(&[query.as_component()])?),
            ));
        }
        Ok(Some(BooleanQuery::new(clauses)))
    }

    /// No clause when the index has no such identifier.
    fn identifiers(&self, probes: &[Probe]) -> Result<Vec<Clause>> {
        let (mut naming, mut mentioning) = (Vec::new(), Vec::new());
        for probe in probes {
            for text in self.starting_with(self.terms, &probe.prefix)? {
                let term = tantivy::Term::from_field_text(self.terms, &text);
                match probe.accepts(&text) {
                    Some(Role::Names) => naming.push(term),
                    Some(Role::Mentions) => mentioning.push(term),
                    None => {}
                }
            }
        }
        let mut clauses = Vec::new();
        for (terms, score) in [(naming, NAMED), (mentioning, MENTIONED)] {
            if !terms.is_empty() {
                clauses.push(scored(Box::new(TermSetQuery::new(terms)), score));
            }
        }
        Ok(clauses)
    }

    /// The words of a term, side by side. `answer` is told of any that is corrected.
    fn phrase(&self, term: &Term, doubted: Option<&str>, answer: &mut Answer) -> Result<Clause> {
        let Some(last) = term.words.last() else {
            return Ok(Box::new(EmptyQuery));
        };
        let may_go_on = term.is_open
            && last.chars().count() > 1
            && !last.starts_with(|c: char| c.is_ascii_digit());
        let completions = if may_go_on {
            self.completions(last)?
        } else {
            Vec::new()
        };
        let spellings = self.spellings(term, doubted, !completions.is_empty(), answer)?;

        let before_last = &spellings[0][..term.words.len() - 1];
        let completed = if before_last.is_empty() {
            Box::new(TermSetQuery::new(
                completions.iter().map(|stem| self.word(stem)),
            ))
        } else {
            let completions = completions.into_iter().take(MAX_PHRASE_COMPLETIONS);
            best_of(completions.map(|stem| self.side_by_side(&[before_last, &[stem]].concat())))
        };
        let whole = spellings.iter().map(|stems| self.side_by_side(stems));
        Ok(best_of(whole.chain([scored(completed, COMPLETED)])))
    }

    /// The stems of a term's words: once, or once for each correction of a word. Correcting stops as soon as there
    /// are several, since their number would multiply.
    fn spellings(
        &self,
        term: &Term,
        doubted: Option<&str>,
        last_is_completed: bool,
        answer: &mut Answer,
    ) -> Result<Vec<Vec<String>>> {
        let mut stemmer = Stems::default();
        let mut spellings = vec![
            term.words
                .iter()
                .map(|word| stemmer.of(word))
                .collect::<Vec<_>>(),
        ];
        for (at, word) in term.words.iter().enumerate() {
            if !term.is_correctable() || spellings.len() > 1 {
                break;
            }
            let is_completed = last_is_completed && at + 1 == term.words.len();
            let is_unknown = !is_completed && self.frequency(&spellings[0][at])? == 0;
            if !is_unknown && doubted != Some(word) {
                continue;
            }
            let searched = self.corrections(word)?;
            if searched.is_empty() {
                continue;
            }
            spellings = vec![spellings[0].clone(); searched.len()];
            for (spelling, correction) in spellings.iter_mut().zip(&searched) {
                spelling[at] = stemmer.of(correction);
            }
            answer.corrections.push(Correction {
                typed: word.clone(),
                searched,
            });
        }
        Ok(spellings)
    }

    fn side_by_side(&self, stems: &[String]) -> Clause {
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
        let mut stems = self.starting_with(self.words, prefix)?;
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

    fn starting_with(&self, field: tantivy::schema::Field, prefix: &str) -> Result<Vec<String>> {
        let mut found = Vec::new();
        for segment in self.searcher.segment_readers() {
            let reader = segment.inverted_index(field).map_err(failure)?;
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

fn best_of(clauses: impl IntoIterator<Item = Clause>) -> Clause {
    Box::new(DisjunctionMaxQuery::new(clauses.into_iter().collect()))
}

fn scored(clause: Clause, score: Score) -> Clause {
    Box::new(ConstScoreQuery::new(clause, score))
}
