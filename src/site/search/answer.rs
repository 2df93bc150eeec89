//! Answers a query, step for step as `themes/default/assets/engine.js` does.

use serde::Serialize;

use super::documents::Document;
use super::index::Index;
use super::matching::{Correction, MENTIONED, NAMED, Spelling};
use super::phrase::utmost;
use super::query::Query;
use super::ranking::{self, Match};
use super::row::{Row, Rows};
use super::terms::Probe;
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
    /// The words that no result may have.
    pub excluded: Vec<String>,
    /// How many more results there would be without the filters.
    pub filtered_out: usize,
    pub unknown_filters: Vec<String>,
    #[serde(skip)]
    pub question: Option<Question>,
    #[serde(skip)]
    pub has_filters: bool,
    /// Whether something has all the words, even if a filter hides it.
    #[serde(skip)]
    is_whole: bool,
}

/// What a query with a key and one version asks: does that version have the issues among the results?
pub struct Question {
    pub version: String,
    /// In lower case. With none, any project is meant.
    pub projects: Vec<String>,
    /// Whether a project that lacks the version's notes may answer. It may not if the version could be another's.
    pub may_be_absent: bool,
}

impl Index<'_> {
    pub fn answer<'a>(&'a self, rows: Rows<'a>, text: &str, limit: usize) -> Result<Answer<'a>> {
        let query = Query::parse(text, &self.names);
        if query.is_paste {
            return self.run(rows, &query, Spelling::AsTyped, limit);
        }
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
        let matches = self.match_terms(query, spelling)?;
        let has_keys = matches.iter().any(|it| it.is_asked_for);
        let (named, _) = ranking::of_keys(&matches, |it| it.is_asked_for);
        let (filters, filter_corrections) = self.match_filters(rows, query, &named);
        let component = Vec::from_iter((!has_keys).then(|| as_component(&matches)));
        let bonus = self.match_identifiers(&component);
        let by_rarity = query.is_paste
            || matches
                .iter()
                .any(|it| !it.is_excluded && it.term.is_code());
        let ranked = ranking::rank(&matches, &filters, &bonus, by_rarity);
        let has_filters = !filters.is_empty();
        let unfiltered = has_filters.then(|| ranking::rank(&matches, &[], &bonus, by_rarity));
        let unfiltered = unfiltered.as_ref().unwrap_or(&ranked);
        let is_hidden = |&&at: &&usize| filters.iter().any(|scores| scores[at] == 0.0);

        let typed = |is_chosen: &dyn Fn(&Match) -> bool| -> Vec<String> {
            let chosen = matches.iter().filter(|it| is_chosen(it));
            chosen.map(|it| it.term.typed.clone()).collect()
        };
        let lacked_by =
            |at: usize| typed(&|it| !has_keys && !it.is_excluded && it.scores[at] == 0.0);
        let row = |&at: &usize| Row {
            lacks: lacked_by(at),
            ..self.row(rows, query, at)
        };
        let has_other_words = matches.iter().any(|it| !it.is_asked_for && !it.is_excluded);
        let corrections = matches.iter().flat_map(|it| it.corrections.clone());
        let excluded = typed(&|it| it.is_excluded);
        let unknown = (query.values_of("is").iter())
            .filter(|value| !Category::ALL.iter().any(|it| it.name() == *value));
        Ok(Answer {
            total: ranked.best_first.len(),
            results: ranked.best_first.iter().take(limit).map(row).collect(),
            absent: typed(&|it| it.is_absent()),
            corrections: (corrections.filter(|_| !query.is_paste))
                .chain(filter_corrections)
                .collect(),
            found_by: typed(&|it| has_other_words && it.is_asked_for && it.is_found),
            left_out: ranked
                .best_first
                .first()
                .map_or(Vec::new(), |&at| lacked_by(at)),
            excluded: excluded
                .iter()
                .map(|it| it.trim_start_matches('-').into())
                .collect(),
            filtered_out: unfiltered.best_first.iter().filter(is_hidden).count(),
            unknown_filters: unknown.map(|value| format!("is:{value}")).collect(),
            question: self.question(query, &matches),
            has_filters,
            is_whole: ranked.is_whole || unfiltered.is_whole,
        })
    }

    /// Beside a key that the archive has, words are only read if they are needed to order its results.
    fn match_terms<'q>(&self, query: &'q Query, spelling: Spelling) -> Result<Vec<Match<'q>>> {
        let by_identifier = query.terms.iter().map(|it| self.match_identifiers_of(it));
        let by_identifier: Vec<_> = by_identifier.collect();
        let has_lead = by_identifier.iter().any(Match::leads);
        let (named, count) = ranking::of_keys(&by_identifier, |it| it.leads());
        let needs_words = !has_lead || named.len() > 1 || count > FEW;
        let spelling = if has_lead {
            Spelling::AsTyped
        } else {
            spelling
        };
        let mut matches = Vec::new();
        for it in by_identifier {
            if needs_words || it.leads() || it.is_excluded || it.term.is_required {
                matches.extend(self.read(it, spelling)?);
            } else {
                matches.push(it);
            }
        }
        ranking::mark_asked_for(&mut matches);
        for it in &mut matches {
            if it.is_found && !it.is_asked_for {
                self.weigh_as_word(it);
            }
        }
        Ok(matches)
    }

    /// An identifier among other words, as the 12 of "line 12", counts by its rarity as they do.
    fn weigh_as_word(&self, it: &mut Match) {
        let count = it.scores.iter().filter(|&&score| score > 0.0).count();
        let weight = utmost(&self.weight(count));
        for score in it.scores.iter_mut().filter(|score| **score >= MENTIONED) {
            *score = weight / if *score >= NAMED { 2.0 } else { 4.0 };
        }
    }

    fn question(&self, query: &Query, matches: &[Match]) -> Option<Question> {
        let is_asked = |it: &&Match| !it.is_excluded && (it.is_found || query.is_question);
        let versions = matches.iter().filter(|it| it.term.is_version());
        let [version] = versions.filter(is_asked).collect::<Vec<_>>()[..] else {
            return None;
        };
        let mut projects = query.values_of("project").to_vec();
        if query.is_question {
            let typed = query.terms.iter().map(|it| it.typed.to_lowercase());
            projects.extend(typed.filter(|it| self.names.projects.contains(it)));
        }
        let question = Question {
            version: version.term.typed.clone(),
            may_be_absent: !version.is_found || !projects.is_empty(),
            projects,
        };
        matches.iter().any(Match::leads).then_some(question)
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
}

/// The component whose name is the query's words.
fn as_component(matches: &[Match]) -> Probe {
    let wanted = matches.iter().filter(|it| !it.is_excluded);
    let words = wanted.flat_map(|it| &it.term.words).map(|it| &*it.text);
    Probe::exact("c", &words.collect::<Vec<_>>().join("-"))
}
