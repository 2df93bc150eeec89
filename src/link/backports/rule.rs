//! Whether one change may be a copy of another that looks like it.
//!
//! A backport has a pull request of its own and usually a key of its own, but its title survives. A title alone
//! proves little, so a join also needs a date nearby and the order of the pull requests.

use crate::model::notes::Title;
use crate::model::text::pattern;

/// An original may first be listed months after its backport, in the next stream's first release.
const MAX_DAYS_APART: i64 = 500;
/// Weaker signs need dates as close as this.
const NEAR_DAYS: i64 = 200;
/// Patches of two streams this close are one round of releases.
const SIDE_BY_SIDE_DAYS: i64 = 14;
/// A shorter title, such as "Fix tests", is often written twice by chance.
const PLAUSIBLE_TITLE_WORDS: u8 = 3;
/// A title this long is believed even where the numbers do not show which came first.
const DISTINCTIVE_TITLE_WORDS: u8 = 4;
/// A sentence this long is not written twice by chance, however far apart.
const WHOLE_SENTENCE_WORDS: u8 = 7;

/// What is known of a supposed copy and its original.
#[derive(Clone, Copy, Default)]
pub struct Pair {
    pub days_apart: Option<i64>,
    pub only_one_is_a_revert: bool,
    pub opened_after_original: bool,
    /// Whether neither has a pull request.
    pub are_unnumbered: bool,
    pub title_words: u8,
    /// Whether the copy first shipped in a patch release, or calls itself a backport.
    pub is_on_branch: bool,
    pub original_is_on_branch: bool,
    pub is_marked_backport: bool,
    pub original_descends_from_copy: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum CopyRule {
    LaterPullRequest,
    DistinctiveTitleOnBranch,
    ShippedSideBySide,
    SameSentence,
}

pub fn copy_rule(pair: &Pair) -> Option<CopyRule> {
    if pair.only_one_is_a_revert {
        return None;
    }
    if pair.are_unnumbered
        && pair.title_words >= WHOLE_SENTENCE_WORDS
        && pair.is_on_branch
        && !pair.original_descends_from_copy
    {
        return Some(CopyRule::SameSentence);
    }
    if pair.days_apart.is_some_and(|days| days > MAX_DAYS_APART) {
        return None;
    }
    let dates_are_near = pair.days_apart.is_none_or(|days| days <= NEAR_DAYS);
    let is_plausible =
        pair.title_words >= PLAUSIBLE_TITLE_WORDS || dates_are_near || pair.is_on_branch;
    if pair.opened_after_original && is_plausible {
        return Some(CopyRule::LaterPullRequest);
    }
    // An "original" that simply comes later in the same line is the same thing done again.
    let is_apart = !pair.original_descends_from_copy || pair.is_marked_backport;
    if pair.is_on_branch
        && pair.title_words >= DISTINCTIVE_TITLE_WORDS
        && is_apart
        && dates_are_near
    {
        return Some(CopyRule::DistinctiveTitleOnBranch);
    }
    let is_one_round = pair
        .days_apart
        .is_some_and(|days| days <= SIDE_BY_SIDE_DAYS);
    if pair.is_on_branch && pair.original_is_on_branch && is_apart && is_one_round {
        return Some(CopyRule::ShippedSideBySide);
    }
    None
}

/// Whether two changes with this very title are surely the same, once they are joined.
pub fn is_distinctive(title: &Title) -> bool {
    title.words >= PLAUSIBLE_TITLE_WORDS
}

/// Whether a title is one that a bot writes again and again.
pub fn is_routine_title(title: &str) -> bool {
    pattern!(
        r"(?ix)
          ^ \W* ( \w+ (\(\w+\))? :\ )?    # chore(deps):
            ( update\ .*references\b | updating\ .*\ to\ be\ consistent\ with
            | synchroni[sz]e\ (from|versions) | lock\ file\ maintenance )
        | \[bot\]"
    )
    .is_match(title)
}

#[cfg(test)]
mod tests {
    use super::CopyRule::{DistinctiveTitleOnBranch, LaterPullRequest};
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn a_copy_is_opened_later_or_has_a_distinctive_title() {
        let later = Pair {
            opened_after_original: true,
            title_words: 2,
            ..Pair::default()
        };
        let on_branch = Pair {
            is_on_branch: true,
            title_words: 4,
            ..Pair::default()
        };
        for (pair, expected) in [
            (later, Some(LaterPullRequest)),
            (
                Pair {
                    days_apart: Some(300),
                    ..later
                },
                None,
            ),
            (
                Pair {
                    days_apart: Some(300),
                    title_words: 3,
                    ..later
                },
                Some(LaterPullRequest),
            ),
            (
                Pair {
                    days_apart: Some(501),
                    title_words: 9,
                    ..later
                },
                None,
            ),
            (
                Pair {
                    only_one_is_a_revert: true,
                    ..later
                },
                None,
            ),
            (on_branch, Some(DistinctiveTitleOnBranch)),
            (
                Pair {
                    title_words: 3,
                    ..on_branch
                },
                None,
            ),
            (
                Pair {
                    original_descends_from_copy: true,
                    ..on_branch
                },
                None,
            ),
        ] {
            assert_eq!(copy_rule(&pair), expected);
        }
    }

    #[test]
    fn a_short_title_is_believed_in_patches_that_ship_side_by_side() {
        let pair = |days| Pair {
            is_on_branch: true,
            original_is_on_branch: true,
            title_words: 2,
            days_apart: Some(days),
            ..Pair::default()
        };
        assert_eq!(
            [1, 15].map(|days| copy_rule(&pair(days))),
            [Some(CopyRule::ShippedSideBySide), None]
        );
    }

    #[test]
    fn routine_titles() {
        let takes = [
            "chore(deps): update Konflux references",
            "Lock file maintenance",
            "Bump by mend[bot]",
        ];
        check_rule(
            is_routine_title,
            &takes,
            &["Update the basket", "Fix references in the docs"],
        );
    }
}
