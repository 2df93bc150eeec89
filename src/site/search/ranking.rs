//! Chooses and orders the results from what each term matches, as `themes/default/assets/ranking.js` does.

use std::cmp::Reverse;

use tantivy::Score;

use super::matching::{Correction, NAMED, Scores};
use super::term::Term;

/// Where the rarest terms decide, a result needs this share of the best score.
const LEAST_SHARE: f64 = 0.25;
/// Results with all the terms but less than this share have only the words of a name, as "the till app" has of
/// `till --app`. They do not hide the name itself.
const WHOLE_SHARE: f64 = 0.5;

pub struct Match<'q> {
    pub term: &'q Term,
    pub scores: Scores,
    /// Whether the archive has it as an identifier.
    pub is_found: bool,
    pub is_excluded: bool,
    /// Whether it is one of the identifiers that the query asks for. The other terms then only order the results.
    pub is_asked_for: bool,
    pub corrections: Vec<Correction>,
}

#[derive(Default)]
pub struct Ranked {
    pub best_first: Vec<usize>,
    /// Whether the results have all the terms.
    pub is_whole: bool,
}

impl<'q> Match<'q> {
    /// From the scores of its identifiers.
    pub fn new(term: &'q Term, scores: Scores) -> Self {
        Self {
            term,
            is_found: scores.iter().any(|&score| score > 0.0),
            is_excluded: term.is_excluded,
            is_asked_for: false,
            corrections: Vec::new(),
            scores,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.scores.iter().all(|&score| score == 0.0)
    }

    pub fn leads(&self) -> bool {
        self.term.may_lead && self.is_found && !self.is_excluded
    }

    pub fn is_absent(&self) -> bool {
        self.term.is_required && !self.is_excluded && self.is_empty()
    }
}

/// A query asks for its keys, or for all its terms where each is an identifier. Beside a key, a version is only what
/// the key is asked about. The first key to lead counts double, so that it comes before any that its title quotes.
pub fn mark_asked_for(matches: &mut [Match]) {
    let mut wanted: Vec<_> = matches.iter_mut().filter(|it| !it.is_excluded).collect();
    let is_list = (wanted.iter()).all(|it| it.is_found || !it.term.is_wordlike());
    let lead = wanted.iter().position(|it| it.leads());
    let lacks_key = wanted.iter().any(|it| it.is_absent());
    for it in &mut wanted {
        it.is_asked_for = match lead {
            Some(_) => it.leads() || it.is_absent() || (is_list && !it.term.is_version()),
            None if lacks_key => it.is_absent(),
            None => is_list,
        };
    }
    if let Some(lead) = lead {
        (wanted[lead].scores.iter_mut()).for_each(|score| *score *= 2.0);
    }
}

/// The documents that the keys name, and how many they match in all.
pub fn of_keys(matches: &[Match], is_key: fn(&Match) -> bool) -> (Vec<usize>, usize) {
    let keys = scores_of(matches, is_key);
    let (mut named, mut count) = (Vec::new(), 0);
    for at in 0..keys.first().map_or(0, |scores| scores.len()) {
        if keys.iter().any(|scores| scores[at] >= NAMED) {
            named.push(at);
        }
        count += usize::from(matching(&keys, at) > 0);
    }
    (named, count)
}

/// Results have a key that is asked for. Without one they have all the terms or, if nothing does, the most. Most of an
/// error message is common words, so `by_rarity` they are those with the rarest. `bonus` lifts the component that the
/// words name.
pub fn rank(matches: &[Match], filters: &[Scores], bonus: &[Score], by_rarity: bool) -> Ranked {
    let keys = scores_of(matches, |it| it.is_asked_for);
    let wanted = scores_of(matches, |it| !it.is_excluded);
    let excluded = scores_of(matches, |it| it.is_excluded);
    let filters: Vec<_> = filters.iter().collect();
    if wanted.is_empty() && filters.is_empty() {
        return Ranked::default();
    }
    let allowed = (0..bonus.len())
        .filter(|&at| matching(&filters, at) == filters.len() && matching(&excluded, at) == 0);
    let has_all = |&at: &usize| match keys.len() {
        0 => matching(&wanted, at) == wanted.len(),
        _ => matching(&keys, at) > 0,
    };
    let score = |at: usize| {
        let scores = wanted.iter().map(|scores| f64::from(scores[at]));
        scores.fold(f64::from(bonus[at]), |sum, score| sum + score)
    };
    let best_of = |documents: &[usize], merit: &dyn Fn(usize) -> f64| {
        documents.iter().map(|&at| merit(at)).fold(0.0, f64::max)
    };
    let with_all: Vec<_> = allowed.clone().filter(has_all).collect();
    let mut with_any = Vec::new();
    if keys.is_empty() && (by_rarity || with_all.is_empty()) {
        with_any.extend(allowed.filter(|&at| matching(&wanted, at) > 0));
    }
    let is_outdone =
        by_rarity && best_of(&with_all, &score) < WHOLE_SHARE * best_of(&with_any, &score);
    let is_whole = !with_all.is_empty() && !is_outdone;
    let mut best_first = if is_whole {
        with_all
    } else {
        // A quoted phrase is the last thing to be left out.
        let quoted = scores_of(matches, |it| it.term.is_quoted && !it.is_excluded);
        let count =
            |at: usize| (matching(&quoted, at) * wanted.len() + matching(&wanted, at)) as f64;
        let (merit, share): (&dyn Fn(usize) -> f64, _) = match by_rarity {
            true => (&score, LEAST_SHARE),
            false => (&count, 1.0),
        };
        let best = best_of(&with_any, merit);
        with_any.retain(|&at| merit(at) >= share * best);
        with_any
    };
    // Scores that differ only by rounding are a tie, and the newer document wins it.
    best_first.sort_by_cached_key(|&at| Reverse(((score(at) * 1000.0).round() as u64, at)));
    Ranked {
        best_first,
        is_whole,
    }
}

fn scores_of<'m>(matches: &'m [Match], is_chosen: fn(&Match) -> bool) -> Vec<&'m Scores> {
    let chosen = matches.iter().filter(|it| is_chosen(it));
    chosen.map(|it| &it.scores).collect()
}

/// How many of `lists` the document matches.
pub fn matching(lists: &[&Scores], document: usize) -> usize {
    lists.iter().filter(|scores| scores[document] > 0.0).count()
}
