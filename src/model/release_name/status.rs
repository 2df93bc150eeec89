//! The words by which a heading gives its release a status. Each must stand apart, as a phrase of its own.

use std::borrow::Cow;

use crate::model::text::pattern;

/// The phrases of a heading from which the versions and the date have been cut.
pub fn phrases(text: &str) -> impl Iterator<Item = &str> {
    let pieces = pattern!(r"[\[\](){}|:,;*~—–]|(^|\s)[-/]+(\s|$)").split(text);
    pieces
        .map(|piece| piece.trim_matches(|c: char| !c.is_alphanumeric() && c != '?'))
        .filter(|piece| !piece.is_empty())
}

pub fn is_yanked(phrase: &str) -> bool {
    pattern!(
        r"(?ix) ^ ( (this\ )? (release|version)\  )? ( (was|is|has\ been)\  )? ( yanked | withdrawn | retracted )
          ( \ (release|version) | \ (from|due|because|on|for|in\ favou?r) \b .* )? $"
    )
    .is_match(phrase)
}

pub fn is_draft(phrase: &str) -> bool {
    pattern!(r"(?i)^(draft( (release|version|notes|release notes))?|do not publish)$")
        .is_match(phrase)
}

/// Whether a version is said to be still to come, by a word or by a date that is not filled in.
pub fn is_pending(phrase: &str) -> bool {
    pattern!(
        r"(?ix) ^ ( (release\ )?date\  | (currently|still|yet)\  )?
          ( unreleased | unpublished | tb[acd] | not\ (yet\ )?(officially\ )?released | not\ yet | (in|under)\ development | (work\ )?in\ progress | upcoming
          | wip | pending | ([0-9]{4}|[xy?]{4}) - ( xx | mm | tb[acd] | \?\? ) \S* | [0-9]{4}-[0-9]{2}-( xx | dd | \?\? ) )
          ( \ (release|version|changes|yet) )? $"
    )
    .is_match(phrase)
}

/// A date whose day is not filled in, as `xx Jan 2024` or `XXX XXXXXX XX XXXX`, says that the release is to come.
pub fn with_blank_date_as_word(text: &str) -> Cow<'_, str> {
    let blank = pattern!(
        r"(?i)(^|[\s(\[,])(xx+|\?\?+)([ /-]+(xx+|\?\?+|[a-z]{3,9}|[0-9]{2}))+[ /-]+([0-9x?]{4})\b"
    );
    blank.replace(text, "$1 | unreleased | ")
}

/// Whether a line below a heading opens by saying that the release was withdrawn.
pub fn is_yanked_line(line: &str) -> bool {
    phrases(line.split(". ").next().unwrap_or_default())
        .next()
        .is_some_and(is_yanked)
}

/// Whether a line below a heading says no more than that the release is still to come.
pub fn is_pending_line(line: &str) -> bool {
    says_only(line, is_pending)
}

/// Whether a block below a heading says no more than that the release is a draft, or has a line that gives that status.
pub fn says_draft(block: &str) -> bool {
    // "Draft:" is the label of what follows it.
    let is_banner = !block.ends_with(':') && says_only(block, is_draft);
    is_banner || pattern!(r"(?im)^status: *draft\W*$").is_match(block)
}

fn says_only(line: &str, is_status: fn(&str) -> bool) -> bool {
    let is_label =
        |phrase: &&str| pattern!(r"(?i)^(released?( on| date)?|date|status)$").is_match(phrase);
    let mut phrases = phrases(line).filter(|phrase| !is_label(phrase)).peekable();
    phrases.peek().is_some() && phrases.all(is_status)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_say_a_release_was_withdrawn() {
        let takes = [
            "Yanked from the index due to a bug, see #3.",
            "This release was withdrawn. Use 1.0.1.",
        ];
        crate::model::testing::check_rule(
            is_yanked_line,
            &takes,
            &["Yanked crates are skipped.", "1.0.0 was yanked."],
        );
    }

    #[test]
    fn lines_that_say_a_release_is_a_draft() {
        let takes = [
            "DRAFT",
            "Date: soon\nStatus: draft",
            "Draft - do not publish",
        ];
        let leaves = ["Draft:", "Draft orders are kept.", "Drafts"];
        crate::model::testing::check_rule(says_draft, &takes, &leaves);
    }

    #[test]
    fn lines_that_say_a_release_is_to_come() {
        let takes = ["Unreleased", "(Not yet released.)", "Release date: TBD"];
        let leaves = [
            "Pending orders are listed.",
            "Unreleased, for the most part",
            "Released",
        ];
        crate::model::testing::check_rule(is_pending_line, &takes, &leaves);
    }
}
