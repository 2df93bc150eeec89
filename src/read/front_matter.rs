//! Finds a note's front matter. What is nearly front matter is read or refused, since as text it would publish a draft.

use std::borrow::Cow;
use std::ops::Range;

use super::metadata::{FrontMatter, Metadata};
use crate::model::config;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::{line_at, pattern};

/// The front matter, and the text with blank lines in its place, so that line numbers still hold.
pub fn split(text: &str) -> Result<(Metadata, Cow<'_, str>)> {
    let Some(block) = find(text)? else {
        return Ok((Metadata::default(), Cow::Borrowed(text)));
    };
    let source = "\n".repeat(line_at(text, block.content.start) - 1) + &text[block.content];
    let FrontMatter(metadata) = if block.is_toml {
        config::from_toml(&source)?
    } else {
        from_yaml(&source)?
    };
    let blank_lines = "\n".repeat(text[block.whole.clone()].matches('\n').count());
    Ok((
        metadata,
        [
            &text[..block.whole.start],
            &blank_lines,
            &text[block.whole.end..],
        ]
        .concat()
        .into(),
    ))
}

/// The number of the last line that is front matter, or 0. A text that opens with a brace may be front matter in JSON
/// down to any line.
pub fn last_line(text: &str) -> Result<usize> {
    Ok(match find(text)? {
        Some(block) => line_at(text, block.whole.end),
        None if text.trim_start().starts_with('{') => usize::MAX,
        None => 0,
    })
}

struct Block {
    /// With its fences.
    whole: Range<usize>,
    content: Range<usize>,
    is_toml: bool,
}

fn find(text: &str) -> Result<Option<Block>> {
    let opening = pattern!(
        r"(?x)
        \A (?<above> (?: \s* <!-- (?s:.*?) --> )? (?: \s* \#\ .* \n )? ) \s*
        (?<fence> (?<marks> -{2,} | \+{2,} | —+ ) [\ \t]* (?<syntax> (?i: ya?ml | toml ) )? ) [\ \t]* \n"
    );
    let Some(found) = opening.captures(&text[..text.floor_char_boundary(MAX_BYTES_ABOVE)]) else {
        return Ok(None);
    };
    let (fence, start) = (
        found.name("fence").expect("the pattern has this group"),
        found.get_match().end(),
    );
    let has_pluses = found["marks"].starts_with('+');
    let closing = if has_pluses {
        pattern!(r"(?m)^\+{2,}[ \t]*$")
    } else {
        pattern!(r"(?m)^(-{2,}|—+|\.\.\.)[ \t]*$")
    };
    let end = closing.find_at(text, start);
    let content = start..end.map_or(text.len(), |end| end.start());

    let is_first = found["above"].is_empty();
    let is_certain = is_first
        && (fence.as_str() == "+++" || (fence.as_str() == "---" && opens_as_yaml(&text[start..])));
    let is_likely = end.is_some()
        && holds_only_settings(&text[content.clone()])
        && (is_first || sets_a_key_of_ours(&text[content.clone()]));
    if !is_certain && !is_likely {
        return Ok(None);
    }
    let Some(end) = end else {
        let remedy = format!("close the front matter with a line of `{}`", fence.as_str());
        return Err(Diagnostic::error("the front matter is not closed", remedy)
            .on_line(line_at(text, fence.start())));
    };
    let is_toml = found.name("syntax").map_or(has_pluses, |syntax| {
        syntax.as_str().eq_ignore_ascii_case("toml")
    });
    Ok(Some(Block {
        whole: fence.start()..end.end(),
        content,
        is_toml,
    }))
}

/// Room for a licence in a comment, and a title.
const MAX_BYTES_ABOVE: usize = 4096;

/// A `---` that no `key:` follows may be a rule across the page.
fn opens_as_yaml(content: &str) -> bool {
    pattern!(r#"\A\s*(#.*\n\s*)*["']?[\w-]+["']?[ \t]*:(\s|\z)"#).is_match(content)
}

/// Whether a block opens with a setting, however it is spelled, and has no line that only a note would have.
fn holds_only_settings(content: &str) -> bool {
    let setting = pattern!(
        r#"^\s*(["']?[\w$@][\w./-]*( [\w./-]+){0,2}["']?[ \t]*[:=：]([^/]|$)|[{}]|\[[\w."]+\]$)"#
    );
    let continuation = pattern!(r"^(\s|- |\])");
    let mut lines = content
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with("# "));
    lines.next().is_some_and(|first| setting.is_match(first))
        && lines.all(|line| setting.is_match(line) || continuation.is_match(line))
}

fn sets_a_key_of_ours(content: &str) -> bool {
    pattern!(r"(?m)^(version|date|title|previous|yanked|(?i:draft|published|status))[ \t]*[:=]")
        .is_match(content)
}

fn from_yaml(source: &str) -> Result<FrontMatter> {
    serde_saphyr::from_str(source).map_err(|error| {
        let line = error.location().and_then(|location| location.line().try_into().ok()).unwrap_or(1);
        let remedy = "correct the front matter; between the `---` lines, write each key as `key: value`, \
            with a space after the colon, and put quotes around a value that contains a colon";
        Diagnostic::error(error.without_snippet().to_string(), remedy).on_line(line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_across_the_page_is_no_front_matter() {
        for text in [
            "---\n\nSome words.\n\n---\n",
            "---\nSee also: the guide\n\n## 1.0.0\n- a\n\n---\n",
            "# 1.0.0\n---\nNote: read the guide\n---\n",
            "---\n- a change\n---\n",
            "---\nhttps://example.org/\n---\n",
        ] {
            assert!(find(text).unwrap().is_none(), "{text}");
        }
    }
}
