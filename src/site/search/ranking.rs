//! Chooses and orders the results from what each term matches, as `themes/default/assets/ranking.js` does.

use std::cmp::Reverse;

use super::matching::{NAMED, Scores};
use super::query::Term;

/// The part that a term plays in its query.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// A result matches at least one of these.
    Key,
    /// A word beside a key that the archive has. It only orders that key's results.
    Ordering,
    Required,
    /// A result matches as many of these as any document does.
    Wanted,
    Excluded,
}

pub struct Match<'q> {
    pub term: &'q Term,
    pub part: Part,
    pub scores: Scores,
    /// Whether the archive has it as an identifier.
    pub is_found: bool,
}

#[derive(Default)]
pub struct Ranked {
    pub best_first: Vec<usize>,
    pub filtered_out: usize,
    pub is_whole: bool,
}

impl<'q> Match<'q> {
    /// From the scores of its identifiers.
    pub fn new(term: &'q Term, scores: Scores) -> Self {
        Self {
            term,
            part: if term.is_excluded {
                Part::Excluded
            } else {
                Part::Wanted
            },
            is_found: scores.iter().any(|&score| score > 0.0),
            scores,
        }
    }

    fn leads(&self) -> bool {
        self.term.may_lead && self.is_found
    }
}

/// The first key to lead counts double, so that it comes before any other that its title quotes.
pub fn give_parts(matches: &mut [Match]) {
    let mut asked: Vec<_> = matches
        .iter_mut()
        .filter(|it| it.part != Part::Excluded)
        .collect();
    let is_list = asked.iter().all(|it| it.is_found || !it.term.is_wordlike());
    let lead = asked.iter().position(|it| it.leads());
    for it in &mut asked {
        it.part = match lead {
            _ if is_list || it.leads() => Part::Key,
            Some(_) if it.term.is_key && it.term.may_lead => Part::Key,
            Some(_) => Part::Ordering,
            None if it.term.is_literal() => Part::Required,
            None => Part::Wanted,
        };
    }
    if let Some(lead) = lead {
        for score in &mut asked[lead].scores {
            *score *= 2.0;
        }
    }
}

/// The documents that the keys name, and how many they match in all.
pub fn of_keys(matches: &[Match]) -> (Vec<usize>, usize) {
    let keys = with_part(matches, Part::Key);
    let (mut named, mut count) = (Vec::new(), 0);
    for at in 0..keys.first().map_or(0, |scores| scores.len()) {
        if keys.iter().any(|scores| scores[at] >= NAMED) {
            named.push(at);
        }
        count += usize::from(matching(&keys, at) > 0);
    }
    (named, count)
}

/// `component` is the one that the words name, which comes first unless the query has keys.
pub fn rank(matches: &[Match], filters: &[Scores], component: &Scores) -> Ranked {
    let [keys, required, wanted, excluded] =
        [Part::Key, Part::Required, Part::Wanted, Part::Excluded].map(|it| with_part(matches, it));
    let filters: Vec<_> = filters.iter().collect();
    let is_only_filters = excluded.len() == matches.len();
    let mut ranked = Ranked::default();
    if is_only_filters && filters.is_empty() {
        return ranked;
    }
    let mut most = usize::from(keys.is_empty() && required.is_empty() && !wanted.is_empty());
    let mut candidates = Vec::new();
    for at in 0..component.len() {
        let count = matching(&wanted, at);
        let is_candidate = count >= most
            && (keys.is_empty() || matching(&keys, at) > 0)
            && matching(&required, at) == required.len()
            && matching(&excluded, at) == 0;
        if !is_candidate {
            continue;
        }
        if count > most {
            most = count;
            candidates.clear();
        }
        candidates.push(at);
    }
    ranked.is_whole = most == wanted.len() && !candidates.is_empty();
    let unfiltered = candidates.len();
    candidates.retain(|&at| matching(&filters, at) == filters.len());
    if !is_only_filters {
        ranked.filtered_out = unfiltered - candidates.len();
    }
    candidates.sort_by_cached_key(|&at| {
        let bonus = if keys.is_empty() { component[at] } else { 0.0 };
        let score = matches.iter().fold(bonus, |sum, it| sum + it.scores[at]);
        // Scores that differ only by rounding are a tie, and the newer document wins it.
        Reverse(((score * 1000.0).round() as u64, at))
    });
    ranked.best_first = candidates;
    ranked
}

fn with_part<'m>(matches: &'m [Match], part: Part) -> Vec<&'m Scores> {
    let chosen = matches.iter().filter(|it| it.part == part);
    chosen.map(|it| &it.scores).collect()
}

/// How many of `lists` the document matches.
fn matching(lists: &[&Scores], document: usize) -> usize {
    lists.iter().filter(|scores| scores[document] > 0.0).count()
}
