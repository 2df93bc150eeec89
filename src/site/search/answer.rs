//! Answers a query, step for step as `themes/default/assets/engine.js` does.

use serde::Serialize;

use super::documents::Document;
use super::index::Index;
use super::matching::{Correction, NAMED, Scores, Spelling};
use super::query::{Query, Term};
use super::ranking::{self, Match, Part};
use super::row::{Row, Rows};
use crate::model::category::Category;
use crate::model::diagnostic::Result;

/// So few results of a key are all in view, and the words around the key need not order them.
const FEW: usize = 10;

#[derive(Default, Serialize)]
pub struct Answer<'a> {
    pub total: usize,
    pub results: Vec<Row<'a>>,
    /// Keys that the query names and the archive lacks.
    pub absent: Vec<String>,
    pub corrections: Vec<Correction>,
    /// The keys that chose the results, where the query has words too.
    pub found_by: Vec<String>,
    /// Where no result has all the words, those that the first lacks.
    pub left_out: Vec<String>,
    /// How many more results there would be without the filters.
    pub filtered_out: usize,
    pub unknown_filters: Vec<String>,
    #[serde(skip)]
    pub has_filters: bool,
    /// Whether something has all the words, even if a filter hides it.
    #[serde(skip)]
    is_whole: bool,
}

impl Index<'_> {
    pub fn answer<'a>(&'a self, rows: Rows<'a>, text: &str, limit: usize) -> Result<Answer<'a>> {
        let query = Query::parse(text, &self.names);
        let answer = self.run(rows, &query, Spelling::Corrected, limit)?;
        if answer.is_whole || !answer.corrections.is_empty() || !answer.absent.is_empty() {
            return Ok(answer);
        }
        // Every word matches something, but the notes have typos too.
        let Some(doubted) = self.rarest_word(&query)? else {
            return Ok(answer);
        };
        let corrected = self.run(rows, &query, Spelling::Doubting(doubted), limit)?;
        Ok(if corrected.is_whole {
            corrected
        } else {
            answer
        })
    }

    fn run<'a>(
        &'a self,
        rows: Rows<'a>,
        query: &Query,
        spelling: Spelling,
        limit: usize,
    ) -> Result<Answer<'a>> {
        let mut answer = Answer::default();
        let mut matches = self.match_keys(&query.terms);
        let (named, key_count) = ranking::of_keys(&matches);
        let needs_order = named.len() > 1 || key_count > FEW;
        for it in &mut matches {
            let is_only_key = it.term.is_key && (it.is_found || it.part != Part::Required);
            if is_only_key || (it.part == Part::Ordering && !needs_order) {
                continue;
            }
            let may_correct = it.term.is_correctable() && !it.is_found && it.part != Part::Ordering;
            let spelling = if may_correct {
                spelling
            } else {
                Spelling::AsTyped
            };
            let corrections = self.match_words(it.term, spelling, &mut it.scores)?;
            answer.corrections.extend(corrections);
        }
        let filters = self.match_filters(rows, query, &named);
        let component = self.match_identifiers(&[query.as_component()]);
        let ranked = ranking::rank(&matches, &filters, &component);

        let typed = |wanted: &dyn Fn(&Match) -> bool| -> Vec<String> {
            let chosen = matches.iter().filter(|it| wanted(it));
            chosen.map(|it| it.term.typed.clone()).collect()
        };
        let lacked_by = |at: usize| typed(&|it| it.part == Part::Wanted && it.scores[at] == 0.0);
        for &at in ranked.best_first.iter().take(limit) {
            answer.results.push(Row {
                lacks: lacked_by(at),
                ..self.row(rows, query, at)
            });
        }
        answer.total = ranked.best_first.len();
        answer.filtered_out = ranked.filtered_out;
        answer.has_filters = !filters.is_empty();
        answer.is_whole = ranked.is_whole;
        if let Some(&first) = ranked.best_first.first() {
            answer.left_out = lacked_by(first);
        }
        answer.absent = typed(&|it| {
            let is_missed =
                it.part == Part::Key || (it.part == Part::Required && answer.total == 0);
            it.term.is_key && !it.is_found && is_missed
        });
        if matches.iter().any(|it| it.part == Part::Ordering) {
            answer.found_by = typed(&|it| it.part == Part::Key && it.is_found);
        }
        for value in query.values_of("is") {
            if !Category::ALL.iter().any(|it| it.name() == value) {
                answer.unknown_filters.push(format!("is:{value}"));
            }
        }
        Ok(answer)
    }

    /// A release that was found by the hash of an image stands for that image.
    fn row<'a>(&'a self, rows: Rows<'a>, query: &Query, number: usize) -> Row<'a> {
        let terms = query.terms.iter();
        let mut places = terms.flat_map(|term| self.documents.places.matching(&term.probes));
        match (
            &self.documents.all[number],
            places.find(|(it, _)| it.document as usize == number),
        ) {
            (&Document::Release(release), Some((place, _))) => rows.image(release, place),
            (document, _) => rows.of(document),
        }
    }

    /// Each term with the identifiers that it matches, and the part that this gives it.
    fn match_keys<'q>(&self, terms: &'q [Term]) -> Vec<Match<'q>> {
        let mut matches = Vec::new();
        for term in terms {
            matches.push(Match::new(term, self.match_identifiers(&term.probes)));
        }
        ranking::give_parts(&mut matches);
        matches
    }

    /// What a key names is in each stream that has it in any way, and anything else only where it is listed.
    fn match_filters(&self, rows: Rows, query: &Query, named: &[usize]) -> Vec<Scores> {
        let (streams, projects) = (query.values_of("stream"), query.values_of("project"));
        let is_asked = |project: &str, stream: &str| {
            streams.contains(&stream.to_lowercase())
                && (projects.is_empty() || projects.contains(&project.to_lowercase()))
        };
        let mut filters = Vec::new();
        for name in query.filters.keys() {
            let mut scores = self.match_identifiers(&query.probes_of_filter(name));
            for &at in named.iter().filter(|_| name == "stream") {
                let row = rows.of(&self.documents.all[at]);
                if row.streams.iter().any(|it| is_asked(it.project, it.stream)) {
                    scores[at] = NAMED;
                }
            }
            filters.push(scores);
        }
        filters
    }
}
