//! Readies a text for the parser, by rewriting the titles that it would miss.

use std::ops::Range;

use super::limits::Load;
use crate::model::diagnostic::Result;
use crate::model::text::pattern;
use crate::read::format::DEEPEST_HEADING;
use crate::read::format::lines::{Line, lines_of};

/// The signs of the older two-line titles, from the highest level down.
const UNDERLINES: [char; 5] = ['=', '-', '~', '^', '+'];

#[derive(Default)]
pub struct Prepared {
    pub text: String,
    /// For each of its lines, where that is in the file.
    sources: Vec<Range<usize>>,
    /// The lines that set an attribute, and those that are a comment.
    pub attributes: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
}

impl Prepared {
    /// Each title becomes a line of its own, one level lower. The text then has no header, in which the parser would
    /// take a line below the title for its author, and may have several titles of the highest level.
    pub fn of(text: &str) -> Result<Self> {
        let lines = lines_of(text);
        let mut load = Load::default();
        let written: Vec<_> = text.split('\n').collect();
        let mut prepared = Self::default();
        let mut open_block = None;
        let mut is_in_header = false;
        let mut at = 0;
        while let Some(line) = lines.get(at) {
            if open_block.is_none_or(|delimiter: &str| delimiter.starts_with('|')) {
                load.add(line).map_err(|error| error.on_line(at + 1))?;
            }
            if open_block.is_none()
                && let Some(title) = title(&lines, at)
            {
                let marks = "=".repeat(usize::from(DEEPEST_HEADING).min(title.level + 1));
                if at > 0 && !is_about_next_block(&lines[at - 1]) {
                    prepared.push("", line);
                }
                prepared.push(&format!("{marks} {}", title.words), line);
                is_in_header = title.level == 1;
                at += title.length;
                continue;
            }
            is_in_header &= !line.is_blank();
            if is_in_header && sets_attribute(line) {
                // Below the line of the author, it would be taken for more of that paragraph.
                prepared.push("", line);
            }
            match open_block {
                // The parser would take a comment in a table for text of a cell.
                Some(delimiter) if delimiter.starts_with('|') && is_comment(line) => {
                    at += 1;
                    continue;
                }
                None if sets_attribute(line) => {
                    load.add_attribute()
                        .map_err(|error| error.on_line(at + 1))?;
                    prepared.attributes.push(line.source());
                }
                None if is_comment(line) => prepared.comments.push(line.source()),
                Some(delimiter) if delimiter == line.text => open_block = None,
                None => open_block = verbatim_delimiter(line),
                Some(_) => {}
            }
            prepared.push(written[at].trim_end(), line);
            at += 1;
        }
        Ok(prepared)
    }

    fn push(&mut self, text: &str, origin: &Line) {
        self.text.extend([text, "\n"]);
        self.sources.push(origin.source());
    }

    /// Lines are counted from 1.
    pub fn source_of_line(&self, number: usize) -> Range<usize> {
        let source = self.sources.get(number.saturating_sub(1));
        source.or(self.sources.last()).cloned().unwrap_or_default()
    }
}

/// With their numbers. The line under a title opens no listing.
pub fn lines_outside_listings(text: &str) -> Vec<(usize, &str)> {
    let lines = lines_of(text);
    let mut outside = Vec::new();
    let mut open_block = None;
    for (at, (line, written)) in lines.iter().zip(text.split('\n')).enumerate() {
        let is_underline = || at > 0 && title(&lines, at - 1).is_some_and(|it| it.length == 2);
        match open_block {
            Some(delimiter) if delimiter == line.text => open_block = None,
            None if !is_underline() => open_block = verbatim_delimiter(line),
            _ => {}
        }
        if open_block.is_none_or(|delimiter: &str| !delimiter.starts_with(['-', '.', '`'])) {
            outside.push((at + 1, written));
        }
    }
    outside
}

struct Title<'a> {
    /// From 1.
    level: usize,
    words: &'a str,
    /// In lines.
    length: usize,
}

fn title<'a>(lines: &[Line<'a>], at: usize) -> Option<Title<'a>> {
    let line = &lines[at];
    if line.indent > 0 {
        return None;
    }
    if let Some(found) =
        pattern!(r"^(={1,6}|#{1,6})[ \t]+(\S.*?)(?:[ \t]+=+)?$").captures(line.text)
    {
        let (_, [marks, words]) = found.extract();
        return Some(Title {
            level: marks.len(),
            words,
            length: 1,
        });
    }
    let underline = lines.get(at + 1).filter(|below| below.is_rule())?;
    let level = 1 + UNDERLINES
        .iter()
        .position(|&sign| underline.text.starts_with(sign))?;
    let begins_block = at == 0 || lines[at - 1].is_blank() || is_about_next_block(&lines[at - 1]);
    // Four signs may open a block instead, so they underline only what is as long.
    let is_as_long = line.text.chars().count().abs_diff(underline.text.len()) <= 1;
    let may_be_title = line.text.starts_with(char::is_alphanumeric) && !line.text.ends_with(':');
    if begins_block && may_be_title && (is_as_long || underline.text.len() > "----".len()) {
        return Some(Title {
            level,
            words: line.text,
            length: 2,
        });
    }
    None
}

/// `:product: Shop` or `:!toc:`.
fn sets_attribute(line: &Line) -> bool {
    pattern!(r"^:!?\w[\w -]*!?:(\s|$)").is_match(line.text)
}

fn is_comment(line: &Line) -> bool {
    line.indent == 0 && line.text.starts_with("//") && !line.text.starts_with("///")
}

/// `[[anchor]]` or `[discrete]`.
fn is_about_next_block(line: &Line) -> bool {
    line.text.starts_with('[') && line.text.ends_with(']')
}

/// The line that will close the block of code, comment or table which this one opens.
fn verbatim_delimiter<'a>(line: &Line<'a>) -> Option<&'a str> {
    let opening = pattern!(r"^(-{4,}$|\.{4,}$|\+{4,}$|/{4,}$|\|={3,}$|```)").find(line.text)?;
    if line.indent == 0 {
        Some(opening.as_str())
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles() {
        crate::model::testing::check_rule(
            |text| title(&lines_of(text), 0).is_some(),
            &[
                "= News",
                "== 1.2.0 ==",
                "## 1.2.0",
                "1.2.0\n-----",
                "1.2\n~~~",
            ],
            &[
                "==1.2.0",
                " == 1.2.0",
                "Run this\n----",
                "[source]\n--------",
                "====",
            ],
        );
    }
}
