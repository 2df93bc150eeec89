//! Finds the words that a mistyped one may have meant. `themes/default/assets/spelling.js` does the same.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::index::Index;
use super::joins::Join;
use super::matching::{Correction, Spelling};
use super::phrase::{Span, followed_by, side_by_side};
use super::query::Query;
use super::ranking::Match;
use super::tokens::Stems;
use crate::model::diagnostic::Result;
use crate::model::text::pattern;

const MAX_CORRECTIONS: usize = 3;
/// The lengths of words that are corrected, and from which length two edits are allowed.
const SPELLED: RangeInclusive<usize> = 3..=40;
const LONG_WORD: usize = 8;
/// Notes have typos too. A word that they have is taken for one only beside a word this many times as common.
pub(super) const COMMONER: u64 = 20;

impl Index<'_> {
    /// Replaces each word that matches nothing, or is doubted, by those that it may have meant.
    pub(super) fn match_corrected(&self, it: &mut Match, spelling: Spelling) -> Result<()> {
        let words = &it.term.words;
        let (mut spans, mut corrections) = (self.spans_of_words(words)?, Vec::new());
        for (word, spans) in words.iter().zip(&mut spans) {
            if spans.is_empty() || spelling == Spelling::Doubting(&word.text) {
                let (searched, meant) = self.meant_by(&word.text)?;
                if !searched.is_empty() {
                    let typed = word.text.clone();
                    corrections.push(Correction { typed, searched });
                    *spans = meant;
                }
            }
        }
        let spans = side_by_side(words, spans);
        if !spans.is_empty() && !corrections.is_empty() {
            it.scores.fill(0.0);
            it.corrections = corrections;
            self.add_scores(words, &spans, &mut it.scores)?;
        }
        Ok(())
    }

    /// The words near a mistyped one or else, for `basketlimit`, its two halves. With them comes where they stand.
    fn meant_by(&self, typed: &str) -> Result<(Vec<String>, Vec<Span>)> {
        let (near, mut spans) = (self.corrections(typed)?, Vec::new());
        for word in &near {
            spans.extend(self.spans_of(word, false)?);
        }
        let may_be_two = near.is_empty() && self.spans_of(typed, false)?.is_empty();
        for (start, end) in halves(typed).filter(|_| may_be_two) {
            let (left, right) = (self.spans_of(start, false)?, self.spans_of(end, false)?);
            let together = followed_by(&left, &right, Join::Hump);
            if !together.is_empty() {
                return Ok((vec![format!("{start} {end}")], together));
            }
        }
        Ok((near, spans))
    }

    /// The commonest words one edit away or, for a long word with none, two.
    fn corrections(&self, typed: &str) -> Result<Vec<String>> {
        if !is_spelled(typed) {
            return Ok(Vec::new());
        }
        let nearest = self.commonest_within(1, typed)?;
        if nearest.is_empty() && typed.chars().count() >= LONG_WORD {
            return self.commonest_within(2, typed);
        }
        Ok(nearest)
    }

    fn commonest_within(&self, edits: usize, typed: &str) -> Result<Vec<String>> {
        let length = typed.chars().count();
        let least_frequency = COMMONER * self.frequency(&Stems::default().of(typed))?;
        let mut near = Vec::new();
        for (word, stem) in &self.vocabulary {
            let is_near = word.chars().count().abs_diff(length) <= edits
                && is_spelled(word)
                && std::iter::zip(ends(word), ends(typed)).any(|(ours, theirs)| ours == theirs)
                && strsim::osa_distance(word, typed) <= edits;
            if !is_near {
                continue;
            }
            let frequency = self.frequency(stem)?;
            if frequency >= least_frequency {
                near.push((Reverse(frequency), word));
            }
        }
        near.sort();
        Ok(near
            .into_iter()
            .take(MAX_CORRECTIONS)
            .map(|(_, word)| word.to_string())
            .collect())
    }

    /// The word to doubt when every word matches something, and nothing matches them all.
    pub(super) fn rarest_word<'q>(&self, query: &'q Query) -> Result<Option<&'q str>> {
        let mut stemmer = Stems::default();
        let words = query
            .terms
            .iter()
            .filter(|term| term.is_correctable())
            .flat_map(|term| &term.words)
            .filter(|word| word.parts.is_empty())
            .map(|word| &word.text);
        let counted = words
            .filter(|word| is_spelled(word))
            .map(|word| Ok((self.frequency(&stemmer.of(word))?, word)));
        let rarest = counted
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .min_by_key(|&(frequency, _)| frequency);
        Ok(rarest.map(|(_, word)| word.as_str()))
    }
}

/// Each way to cut a word of English letters in two, of three letters or more.
fn halves(word: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_english = word.bytes().all(|byte| byte.is_ascii_lowercase());
    let cuts = (3..word.len().saturating_sub(2)).filter(move |_| is_english);
    cuts.map(|at| word.split_at(at))
}

/// Its first and last letter. A correction keeps one of them, as any one edit does, so the browser fetches few words.
pub(super) fn ends(word: &str) -> [char; 2] {
    [word.chars().next(), word.chars().next_back()].map(Option::unwrap_or_default)
}

/// Whether a word is one that can be misspelled, as `oauth2` can, unlike a number or a hash.
pub(super) fn is_spelled(word: &str) -> bool {
    SPELLED.contains(&word.chars().count())
        && pattern!(r"^\p{Alphabetic}+([0-9]{1,3}\p{Alphabetic}*)?$").is_match(word)
}

#[cfg(test)]
mod tests {
    #[test]
    fn spelled_words() {
        let takes = ["crash", "oauth2", "s390x", "k8s", "ошибка"];
        let leaves = ["of", "4.16", "2048", "a1b2c3d", "ab12345", "c++"];
        crate::model::testing::check_rule(super::is_spelled, &takes, &leaves);
    }
}
