//! Finds the changes of a release that tells them in headings or paragraphs instead of a list.

use std::ops::Range;

use super::aside::is_about_people;
use super::releases::date_of_block;
use super::topic::{Topic, Topics};
use crate::model::category::Category;
use crate::model::mentions::advisories_in;
use crate::model::release_name::{is_pending_line, is_yanked_line, says_draft};
use crate::model::text::pattern;
use crate::read::format::{Kind, Node};

/// A shorter heading is a topic, such as "Bug fixes" or "The till".
const MIN_HEADING_WORDS: usize = 3;
/// A longer paragraph is an introduction, even where it is all that a release has.
const MAX_LINE_BYTES: usize = 160;

/// The blocks of each change, in order. Empty where the changes are in lists.
pub fn find(blocks: &[Node]) -> Vec<Range<usize>> {
    let lists = blocks
        .iter()
        .filter(|block| block.is_list() || block.is_table())
        .count();
    // Where most headings cite a pull request, a list below one only explains it.
    let citing = blocks
        .iter()
        .filter(|block| block.is_heading() && cites_number(&block.plain()))
        .count();
    if lists > 0 && citing <= lists {
        return Vec::new();
    }
    let mut told = (0..blocks.len())
        .filter(|&at| date_of_block(&blocks[at]).is_none() && *blocks[at].kind() != Kind::Rule);
    let only_line = match (told.next(), told.next()) {
        (Some(only), None) if may_be_only_change(&blocks[only]) => Some(only),
        _ => None,
    };
    let (mut passages, mut topics) = (Vec::new(), Topics::default());
    let mut at = 0;
    while let Some(block) = blocks.get(at) {
        let (text, later) = (block.plain(), &blocks[at + 1..]);
        let further_blocks = match block.heading_level() {
            Some(level) => {
                topics.open(level, &text);
                below_heading(&text, level, later, lists > 0)
            }
            None if lists == 0 && block.is_paragraph() && date_of_block(block).is_none() => {
                let is_expected = only_line == Some(at) || topics.current().category().is_some();
                after_paragraph(text.trim(), is_expected, later)
            }
            None => None,
        };
        let end = at + 1 + further_blocks.unwrap_or(0);
        if further_blocks.is_some() && matches!(topics.current(), Topic::Changes(_)) {
            passages.push(at..end);
        }
        at = end;
    }
    passages
}

/// How many of the `later` blocks belong to a heading's change. `None` if it is no change.
fn below_heading(heading: &str, level: u8, later: &[Node], has_lists: bool) -> Option<usize> {
    let below = later.iter().take_while(|block| !block.is_heading()).count();
    let is_above_others = later.get(below).and_then(Node::heading_level) > Some(level);
    if cites_number(heading) || (!has_lists && !is_above_others && tells_a_change(heading)) {
        Some(below)
    } else {
        None
    }
}

/// The same for a paragraph.
fn after_paragraph(paragraph: &str, is_expected: bool, later: &[Node]) -> Option<usize> {
    if !is_change(paragraph, is_expected) {
        return None;
    }
    Some(later.iter().take_while(|block| goes_on(block)).count())
}

/// Code, or a paragraph that explains the one above it.
fn goes_on(block: &Node) -> bool {
    let explains = pattern!(
        r"(?i)^\W*(this|these|it|if|as|note|you|for|to|see|please|however|also|otherwise|related|previously)\b"
    );
    matches!(block.kind(), Kind::CodeBlock { .. })
        || (block.is_paragraph() && explains.is_match(&block.plain()))
}

/// "Opened the shop". Some such words only date, credit or place a release.
fn opens_with_past_tense(paragraph: &str) -> bool {
    pattern!(r"^[A-Z][a-z]+ed ").is_match(paragraph)
        && !pattern!(r"^(Yanked|Released|Published|Based|Signed|Related|Tagged|Generated|Detailed|Affected|Reported|Need|Unreleased|Dedicated)").is_match(paragraph)
        && !pattern!(r"^\w+ (by|on|in|with|versions?)\b").is_match(paragraph)
}

fn cites_number(text: &str) -> bool {
    pattern!(r"(?i)^\W*((pull request|issue|pr|bug) )?#[0-9]+\b.*\w|\(#[0-9]+\)\W*$")
        .is_match(text.trim())
}

/// A heading of some words that is no topic, no question and no advice.
fn tells_a_change(heading: &str) -> bool {
    let is_other = pattern!(
        r"(?ix) \? | \b ( how | what | why | about | overview | summary | introduction | highlights | upgrading | migrat\w+ | notes?
                       | changes | changelog | requirements | compatibility | getting | installing | known | thanks ) \b
              | ^ \w+ \  ( in | since | and | or ) \ "
    );
    let names_category =
        Category::from_label(heading).is_some() && Category::from_verb(heading).is_none();
    heading.split_whitespace().count() >= MIN_HEADING_WORDS
        && !names_category
        && !is_other.is_match(heading)
}

/// Whether the only block of a release is a line about what changed. One about the release itself, such as "Release
/// canceled", must cite a number. One that names an advisory is left to the rules for prose.
fn may_be_only_change(block: &Node) -> bool {
    let line = block.plain().to_lowercase();
    let is_about_release = ["releas", "version", "skipped", "this "]
        .iter()
        .any(|word| line.contains(word));
    let is_first = line.starts_with("initial ") || line.starts_with("first ");
    line.len() <= MAX_LINE_BYTES
        && line.trim().lines().count() == 1
        && !block.is_only_links()
        && !block
            .children()
            .any(|span| matches!(span.kind(), Kind::Image(_)))
        && (!is_about_release || is_first || line.contains('#'))
        && advisories_in(&block.plain()).is_empty()
}

/// Whether a line is a whole change, so that the next begins another.
pub fn is_line_of_change(line: &str) -> bool {
    (cites_number(line) && line.contains(char::is_alphabetic))
        || (line.starts_with(char::is_uppercase) && Category::from_verb(line).is_some())
}

/// A paragraph that opens with a verb of change, cites its pull request, or is expected to be one: under a category, or
/// as the only line of its release. One that denies something is a statement, as "The shop is not affected by
/// CVE-2024-1000" is.
fn is_change(paragraph: &str, is_expected: bool) -> bool {
    if paragraph.is_empty()
        || paragraph.starts_with(char::is_lowercase) && !cites_number(paragraph)
        || paragraph.ends_with(':')
        || is_about_people(paragraph)
    {
        return false;
    }
    let is_advice = pattern!(
        r"(?i)^(update|upgrade|add|remove|drop|change) (to|now|your|it|this|the following)\b"
    )
    .is_match(paragraph);
    let is_statement = pattern!(
        r"(?i)^(no|none|nothing|see|please|note|full|changes (since|from))\b|\b(no|any) ([\w-]+ ){0,2}changes?\b|\b(not|un) ?(affected|vulnerable|impacted)"
    )
    .is_match(paragraph);
    let is_status =
        is_pending_line(paragraph) || is_yanked_line(paragraph) || says_draft(paragraph);
    (Category::from_verb(paragraph).is_some() && !is_advice)
        || opens_with_past_tense(paragraph)
        || cites_number(paragraph)
        || (is_expected && !is_statement && !is_status)
}

#[cfg(test)]
mod tests {
    use crate::model::testing::check_rule;
    use crate::read::read_text;

    #[test]
    fn passages_that_are_a_change() {
        check_rule(
            |text| {
                read_text("1.0.0.md", text).sections[0]
                    .body
                    .entries()
                    .any(|entry| entry.text.contains("basket"))
            },
            &[
                "Fixed the basket.",
                "The basket keeps its items.",
                "Tills round (#1)\nThe basket is kept (#2)\n\n- Print receipts",
                "### Fixed\nThe basket lost items.",
                "### Baskets outlive a reload\nThe basket is stored.",
                "### Keep the basket (#1)\n- It is stored\n### Round the total (#2)",
            ],
            &[
                "Fixed the basket.\n\n- Round the total",
                "The basket is our best yet.\n\nEnjoy it.",
                "Sponsored by the basket makers.\n\nEnjoy it.",
                "See the notes of the basket.",
                "### Security\nThe basket is not affected by CVE-2024-1000.",
                "### How to empty the basket\nPress the button.",
                "### Known issues\nFixed prices upset the basket.",
            ],
        );
    }
}
