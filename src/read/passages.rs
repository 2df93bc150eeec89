//! Finds the changes of a release that tells them in headings or paragraphs instead of a list.

use std::ops::Range;

use super::aside::is_about_people;
use super::releases::date_of_block;
use super::topic::{Topic, Topics};
use crate::model::category::Category;
use crate::model::text::pattern;
use crate::read::format::{Kind, Node};

/// A shorter heading is a topic, such as "Bug fixes" or "The till".
const MIN_HEADING_WORDS: usize = 3;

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
                after_paragraph(text.trim(), topics.current(), later)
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
fn after_paragraph(paragraph: &str, topic: Topic, later: &[Node]) -> Option<usize> {
    if !is_change(paragraph, topic) {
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

/// A paragraph that opens with a verb of change, cites its pull request, or stands under a category. One that denies
/// something is a statement, as "The shop is not affected by CVE-2024-1000" is.
fn is_change(paragraph: &str, topic: Topic) -> bool {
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
        r"(?i)^(no|none|nothing|see|please|note|full)\b|\b(not|un) ?(affected|vulnerable|impacted)"
    )
    .is_match(paragraph);
    let is_under_category = matches!(topic, Topic::Changes(Some(_)));
    (Category::from_verb(paragraph).is_some() && !is_advice)
        || opens_with_past_tense(paragraph)
        || cites_number(paragraph)
        || (is_under_category && !is_statement)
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
                "### Fixed\nThe basket lost items.",
                "### Baskets outlive a reload\nThe basket is stored.",
                "### Keep the basket (#1)\n- It is stored\n### Round the total (#2)",
            ],
            &[
                "Fixed the basket.\n\n- Round the total",
                "The basket is our best yet.",
                "Sponsored by the basket makers.",
                "### Security\nThe basket is not affected by CVE-2024-1000.",
                "### How to empty the basket\nPress the button.",
                "### Known issues\nFixed prices upset the basket.",
            ],
        );
    }
}
