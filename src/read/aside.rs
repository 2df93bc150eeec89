//! Items and lists that stand among changes and are none: people, counts and thanks.

use super::entry::Prefix;
use crate::model::category::Category;
use crate::model::text::pattern;
use crate::read::format::Node;

/// Whether a paragraph says that the list below it is of people.
pub fn introduces_people(paragraph: &str) -> bool {
    let last_sentence = paragraph.trim_end().rsplit(". ").next().unwrap_or_default();
    let people = pattern!(
        r"(?isx) \b ( thank | grateful | kudos ) .* \b ( people | following | contribut\w+ | everyone | reporters | those | folks ) \b
               | \b ( following | these | [0-9]+ | new ) \s (\w+\s)? ( people | contributors | authors | individuals | volunteers ) \b
               | \b ( contributors | contributed ) \s ( to | for | of | in ) \s this \b"
    );
    let changes =
        pattern!(r"(?i)\b(following|these|the) (\w+ )?(changes|fixes|features|improvements)\b");
    let points_below = last_sentence.ends_with(':') || last_sentence.contains("following");
    points_below && people.is_match(last_sentence) && !changes.is_match(last_sentence)
}

/// How many items of a list that was announced as people are people. Markdown runs it together with a list of changes
/// below it, which begins at a blank line among tight items, or with a tag or a verb.
pub fn count_people(list: Node) -> usize {
    let ends_in_blank_line = |item: &Node| pattern!(r"\n\s*\n\s*$").is_match(item.source());
    let items: Vec<_> = list.children().collect();
    let tight = match items.iter().position(ends_in_blank_line) {
        Some(last @ 1..) => last + 1,
        _ => items.len(),
    };
    let is_person = |item: &&Node| {
        let text = item.plain();
        Prefix::read(&text, false).category.is_none() && Category::from_verb(&text).is_none()
    };
    items[..tight].iter().take_while(is_person).count()
}

/// A count or a bare "Release" may head a list of changes. Thanks and people head none.
pub fn is_aside(item: Node) -> bool {
    let line = item.plain_without_lists();
    let says_nothing = is_count(&line)
        || pattern!(r"(?i)^(released?|none|n/a|no (\w+ )?changes)\W*$").is_match(&line);
    is_about_people(&line) || (says_nothing && !item.children().any(|child| child.is_list()))
}

/// Whether a line is only thanks, or heads a list of people.
pub fn is_about_people(line: &str) -> bool {
    let thanks = pattern!(r"(?i)^\W*((many|special|big|huge|a big) )?(thanks|thank you|kudos)\b");
    // Changesets opens each change with "Thanks @ada! - ".
    let tells_of_work =
        pattern!(r"(?i)! [-–] |: \S|[#!][0-9]|\b(fix|add|remov|implement|improv)\w*");
    let people = pattern!(r"(?i)^([0-9]+ )?((new|first.time) )?(contributors?|committers?)\W*$");
    (thanks.is_match(line) && !tells_of_work.is_match(line)) || people.is_match(line)
}

/// "2 PRs merged", "1 minor feature".
pub fn is_count(line: &str) -> bool {
    pattern!(
        r"(?ix) ^ [0-9]+ \  ( \w+\  ){0,2}
          ( prs? | pull\ requests? | commits? | issues? | (bug)?fix(es)? | bugs? | features? | enhancements? | changes? | improvements?
          | deprecations? )
          ( \ (merged|closed|fixed|resolved) )? \W* $"
    )
    .is_match(line.trim())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn paragraphs_above_people() {
        check_rule(
            introduces_people,
            &[
                "We thank these people for their reports:",
                "The following contributors took part:",
            ],
            &[
                "Thanks to everyone. What is new:",
                "We thank the people who made these changes:",
            ],
        );
    }

    #[test]
    fn changes_below_a_list_of_people_are_kept() {
        for lists in [
            "- Ann\n- Bob\n\n- The till holds",
            "- Ann\n- [SECURITY] The till holds",
        ] {
            let note =
                crate::read::read_text("1.0.0.md", &format!("We thank these people:\n{lists}"));
            let texts: Vec<_> = note.sections[0]
                .body
                .entries()
                .map(|entry| &entry.text)
                .collect();
            assert!(
                matches!(texts[..], [only] if only.ends_with("holds")),
                "{texts:?}"
            );
        }
    }

    #[test]
    fn items_that_are_no_change() {
        check_rule(
            is_about_people,
            &["Thanks to @ada and @bob!", "2 new contributors:"],
            &[
                "Thanks @ada! - Keep it",
                "Thanks to @ada for fixing the till",
                "Release the lock",
            ],
        );
        check_rule(
            is_count,
            &["2 PRs merged:", "1 minor feature"],
            &["2 tills may share a drawer"],
        );
    }
}
