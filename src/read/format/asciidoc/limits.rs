//! Refuses what would cost the parser far more than its size. Each limit is far above real use.

use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::{pattern, thousands};
use crate::read::format::lines::Line;

/// The parser's time grows with the square of the marks in one paragraph.
const MAX_MARKS_IN_PARAGRAPH: usize = 2_000;
/// A reference to an attribute may stand for 4 KiB of text, and a `9*|` in a table for as many cells as it says.
const MAX_REPEATS: usize = 50_000;
/// The parser keeps a copy of the attributes with each cell that holds AsciiDoc of its own.
const MAX_ATTRIBUTES: usize = 500;

/// What the lines so far ask of the parser.
#[derive(Default)]
pub struct Load {
    marks_in_paragraph: usize,
    repeats: usize,
    attributes: usize,
}

impl Load {
    pub fn add_attribute(&mut self) -> Result<()> {
        self.attributes += 1;
        if self.attributes > MAX_ATTRIBUTES {
            let message = format!(
                "this file exceeds the limit of {MAX_ATTRIBUTES} lines that set an attribute"
            );
            return Err(Diagnostic::error(
                message,
                "split the file into smaller ones",
            ));
        }
        Ok(())
    }

    pub fn add(&mut self, line: &Line) -> Result<()> {
        if pattern!(r"^($|([-*.]+|[0-9]+\.|[a-zA-Z]\.|<[0-9]+>)\s|\||.*::(\s|$))")
            .is_match(line.text)
        {
            self.marks_in_paragraph = 0;
        }
        self.marks_in_paragraph += line
            .text
            .matches(['*', '_', '`', '#', '[', '+', '{', '<', '(', '^', '~', ':'])
            .count();
        if self.marks_in_paragraph > MAX_MARKS_IN_PARAGRAPH {
            let limit = thousands(MAX_MARKS_IN_PARAGRAPH);
            let message = format!("this paragraph exceeds the limit of {limit} markup characters");
            return Err(Diagnostic::error(
                message,
                "split the paragraph with blank lines",
            ));
        }
        for found in
            pattern!(r"\{[\w-]+\}|([0-9]{1,9})(?:\.[0-9]+)?[*+]\S{0,5}\|").captures_iter(line.text)
        {
            self.repeats += found
                .get(1)
                .and_then(|count| count.as_str().parse().ok())
                .unwrap_or(1);
        }
        if self.repeats > MAX_REPEATS {
            let limit = thousands(MAX_REPEATS);
            let message = format!(
                "this file exceeds the limit of {limit} attribute references and repeated table cells"
            );
            return Err(Diagnostic::error(
                message,
                "split the file into smaller ones",
            ));
        }
        Ok(())
    }
}
