//! The marks by which an entry calls itself breaking, wherever in it they stand.

use crate::model::text::pattern;
use crate::read::markup::Fragment;

/// The words must be set apart: by brackets, by emphasis, by capitals, or as a label before a colon.
pub fn is_marked(fragment: &Fragment) -> bool {
    let marks = pattern!(
        r"(?x-u) (?i: \b ( breaking ( [\ -] (api\ )? changes? )? | bc [\ -] break | backwards? [\ -] incompatible (\ change)? )
                  \b ) | ^ Break \b"
    );
    let text = &fragment.text;
    marks.find_iter(text).any(|mark| {
        let place = mark.range();
        let is_code = fragment
            .code_blocks
            .iter()
            .any(|code| code.contains(&place.start));
        let (before, after) = (
            text[..place.start].trim_end_matches(' '),
            text[place.end..].trim_start_matches(' '),
        );
        let is_emphasised = fragment.emphases.iter().any(|it| {
            let words = text.get(it.range.clone()).unwrap_or_default();
            it.element != "code"
                && it.range.contains(&place.start)
                && words.trim_matches(|c: char| !c.is_alphabetic()) == mark.as_str()
        });
        let opens = !before.ends_with(|c: char| c.is_alphabetic() || c == '-')
            || text[..place.start].ends_with("- ");
        let closes = after.starts_with([':', ']', ')', '!', '–', '—']) || after.starts_with("- ");
        let is_said = ["his is a", "his is an API"]
            .iter()
            .any(|it| before.ends_with(it))
            && mark.as_str().contains("change");
        let is_shouted = mark.as_str().starts_with("BREAKING");
        !is_code
            && !is_denied(after)
            && (is_said || (opens && (closes || is_emphasised || is_shouted)))
    })
}

/// A form asks "Breaking change:", and its author answers "none".
fn is_denied(after: &str) -> bool {
    let answer = after
        .lines()
        .next()
        .unwrap_or_default()
        .trim_matches([':', ' ', '.', ')', ']']);
    ["no", "none", "n/a", "false"]
        .iter()
        .any(|word| answer.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use crate::model::category::Category;
    use crate::model::testing::check_rule;
    use crate::read::read_text;

    #[test]
    fn marks() {
        check_rule(
            |item| {
                let note = read_text("1.0.0.md", &format!("- {item}"));
                note.sections[0].body.entries().next().unwrap().category == Some(Category::Breaking)
            },
            &[
                "1a2b3c4 Breaking: Close the till",
                "**(Breaking)** Close the till",
                "**Breaking change** Close the till",
                "Break: the till is closed",
                "⚠️ **Breaking Change:** Close the till",
                "cart: BREAKING close the till",
                "Close the till (backwards incompatible)",
                "Close the till. This is a breaking change.",
                "Close the till\n\n  BREAKING CHANGE: it stays shut",
            ],
            &[
                "Avoid breaking long lines",
                "Fix line breaking: receipts wrap",
                "Close the till (non-breaking)",
                "Close the till. This is not a breaking change.",
                "Close the till. Breaking change: none",
                "Break long receipts into pages",
                "Rename the option `breaking`",
            ],
        );
    }
}
