//! The condition of Sphinx's directive `only`, as it is decided for a build of HTML that is given no tag.

use std::iter::Peekable;

use crate::model::text::pattern;

/// A longer condition is not decided, which keeps the recursion shallow.
const MAX_WORDS: usize = 100;

/// `html` and `not latex` hold. `internal`, and a condition that cannot be read, do not.
pub fn holds_for_html(condition: &str) -> bool {
    let words: Vec<_> = pattern!(r"\w+|\S")
        .find_iter(condition)
        .map(|it| it.as_str())
        .collect();
    if words.len() > MAX_WORDS {
        return false;
    }
    let mut words = words.into_iter().peekable();
    any_of(&mut words) == Some(true) && words.next().is_none()
}

type Words<'a> = Peekable<std::vec::IntoIter<&'a str>>;

fn any_of(words: &mut Words) -> Option<bool> {
    let mut holds = all_of(words)?;
    while words.next_if_eq(&"or").is_some() {
        holds |= all_of(words)?;
    }
    Some(holds)
}

fn all_of(words: &mut Words) -> Option<bool> {
    let mut holds = one(words)?;
    while words.next_if_eq(&"and").is_some() {
        holds &= one(words)?;
    }
    Some(holds)
}

fn one(words: &mut Words) -> Option<bool> {
    match words.next()? {
        "not" => Some(!one(words)?),
        "(" => {
            let holds = any_of(words)?;
            words.next_if_eq(&")").map(|_| holds)
        }
        tag => Some(matches!(tag, "html" | "format_html" | "builder_html")),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn conditions() {
        crate::model::testing::check_rule(
            super::holds_for_html,
            &[
                "html",
                "latex or html",
                "not (epub or latex)",
                "html and not internal",
            ],
            &[
                "internal",
                "not html",
                "html and (latex or draft)",
                "html and",
                "(html",
                "html x",
                "",
            ],
        );
    }
}
