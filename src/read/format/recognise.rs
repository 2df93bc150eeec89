//! Tells the syntax of a file whose name does not, such as `CHANGES.txt` or `NEWS`.

use regex::Regex;

use super::{Syntax, asciidoc, markdown, plain, rst};
use crate::model::text::pattern;

/// A text is taken for plain unless it has a sign of markup in this many lines, on average.
const LINES_PER_SIGN: usize = 100;
/// A heading with a version says as much as this many lesser signs.
const WEIGHT_OF_HEADING: usize = 20;

pub fn syntax_in(text: &str) -> &'static Syntax {
    let count = |signs: &Regex| signs.find_iter(text).count();
    let of_markdown = WEIGHT_OF_HEADING
        * count(pattern!(
            r"(?m)^ {0,3}#{1,6}[^\n0-9#]*[0-9]+[.-][0-9]+[^:\n]*$"
        ))
        + count(pattern!(
            r"(?mx) ^ \#{1,6}\ \S | ^ \ * ``` | \]\( [^\s)]+ \) | ^ \[ [^\]\n]+ \]:\ \S | \*\* \w [^*\n]* \*\* | ^ \| [\ :|-]+ \| $
              | ^ >\  | </[a-z]+> | <!-- | (?i: ^ what.?s\ changed | ^ full\ changelog )"
        ));
    let of_rst = count(pattern!(
        r"(?m):[a-z]+:`|`__?(\W|$)|^ *\.\. (_|[a-z-]+::)|[^`]``[^\s`'][^`'\n]*``[^`]"
    ));
    let of_asciidoc =
        WEIGHT_OF_HEADING * count(pattern!(r"(?m)^={1,5} [^\n=]*[0-9]\.[0-9][^\n=]*$"));

    let least = 1.max(text.lines().count() / LINES_PER_SIGN);
    if of_markdown.max(of_rst).max(of_asciidoc) < least {
        return &plain::SYNTAX;
    }
    // Bold text is written alike in both.
    if of_rst * 2 > of_markdown && of_rst >= of_asciidoc {
        &rst::SYNTAX
    } else if of_asciidoc > of_markdown {
        &asciidoc::SYNTAX
    } else {
        &markdown::SYNTAX
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn syntaxes() {
        for (text, expected) in [
            ("# 1.2.0\n * Keep it", "markdown"),
            ("v1.2.0\n\nWhat's Changed\n• Keep it", "markdown"),
            ("1.2.0\n- Keep [it](https://a.example)", "markdown"),
            (
                "1.2.0\n=====\n\n- Keep it (:issue:`12`)",
                "restructuredtext",
            ),
            ("== 1.2.0\n\n* Keep it", "asciidoc"),
            ("1.2.0\n=====\n\n- Keep `it'", "text"),
            ("1.2.0\n\n#12: Use zlib 1.3", "text"),
        ] {
            assert_eq!(super::syntax_in(text).name, expected, "{text}");
        }
    }
}
