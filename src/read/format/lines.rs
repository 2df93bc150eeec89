//! A text as lines with their indentation, for the syntaxes in which indentation is structure.

use std::ops::Range;

use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::pattern;

const TAB_STOP: usize = 8;
const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without the space around it.
    pub text: &'a str,
    /// The column in which `text` begins.
    pub indent: usize,
    /// The offset of `text` in the file.
    pub start: usize,
}

pub fn lines_of(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for whole in text.split('\n') {
        let line = Line {
            text: whole.trim_end(),
            indent: 0,
            start,
        };
        lines.push(line.after(0));
        start += whole.len() + 1;
    }
    lines
}

pub fn refuse_long_lines(text: &str) -> Result<()> {
    if text.len() > MAX_LINE_BYTES
        && let Some(at) = text
            .split('\n')
            .position(|line| line.len() > MAX_LINE_BYTES)
    {
        let error = Diagnostic::error(
            "this line is longer than the limit of 1 MiB",
            "split the line into shorter lines",
        );
        return Err(error.on_line(at + 1));
    }
    Ok(())
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub fn source(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// What follows its first `bytes`, such as a bullet, and the space after them.
    pub fn after(&self, bytes: usize) -> Self {
        let text = self.text[bytes..].trim_start();
        let skipped = &self.text[..self.text.len() - text.len()];
        let mut indent = self.indent;
        for character in skipped.chars() {
            indent += match character {
                '\t' => TAB_STOP - indent % TAB_STOP,
                _ => 1,
            };
        }
        Self {
            text,
            indent,
            start: self.start + skipped.len(),
        }
    }

    /// Whether it is one sign, three times or more, or `==`: an underline, or a rule between parts.
    pub fn is_rule(&self) -> bool {
        match self.text.as_bytes() {
            b"==" => true,
            [first, rest @ ..] if first.is_ascii_punctuation() => {
                rest.len() >= 2 && rest.iter().all(|byte| byte == first)
            }
            _ => false,
        }
    }

    /// The length of the bullet that it begins with.
    pub fn bullet(&self) -> Option<usize> {
        let bullet = pattern!(r"^([-*+–—](\s|$)|[•●·‣⁃∙◦○▪■])").find(self.text)?;
        Some(bullet.end())
    }

    /// The number of `1.`, `2)` or `(3)` at its start, and the length of that mark.
    pub fn number(&self) -> Option<(u64, usize)> {
        let (mark, [digits]) = pattern!(r"^\(?([0-9]{1,3})[.)]\s")
            .captures(self.text)?
            .extract();
        Some((digits.parse().ok()?, mark.len()))
    }
}

/// From the start of the first line that is not blank to the end of the last.
pub fn source(lines: &[Line]) -> Range<usize> {
    let mut filled = lines.iter().filter(|line| !line.is_blank());
    let Some(first) = filled.next() else {
        return lines.first().map_or(0..0, Line::source);
    };
    first.start..filled.next_back().unwrap_or(first).source().end
}

pub fn count_while<'a>(lines: &[Line<'a>], holds: impl Fn(&Line<'a>) -> bool) -> usize {
    lines.iter().take_while(|line| holds(line)).count()
}

pub fn first_filled<'l, 'a>(lines: &'l [Line<'a>]) -> Option<&'l Line<'a>> {
    lines.iter().find(|line| !line.is_blank())
}

/// How many of the first lines are deeper than `indent`, with the blank ones between them.
pub fn count_deeper(lines: &[Line], indent: usize) -> usize {
    let length = count_while(lines, |line| line.is_blank() || line.indent > indent);
    let last = lines[..length].iter().rposition(|line| !line.is_blank());
    last.map_or(0, |at| at + 1)
}

/// Whether an item of these lines has more than one paragraph.
pub fn is_loose(lines: &[Line]) -> bool {
    lines.iter().any(Line::is_blank)
}

/// The lines as they stand, less the indentation that they share.
pub fn preformatted(lines: &[Line]) -> String {
    let filled = lines.iter().filter(|line| !line.is_blank());
    let margin = filled.map(|line| line.indent).min().unwrap_or_default();
    let mut text = String::new();
    for line in lines {
        text.extend(std::iter::repeat_n(' ', line.indent.saturating_sub(margin)));
        text.extend([line.text, "\n"]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tab_reaches_the_next_stop() {
        let line = lines_of("a\n  \t*\tb ")[1];
        assert_eq!((line.indent, line.text, line.start), (8, "*\tb", 5));
        let rest = line.after(1);
        assert_eq!((rest.indent, rest.text, rest.start), (16, "b", 7));
    }
}
