//! reStructuredText, with what Sphinx adds to it, as far as changelogs use them.
//!
//! It is written by hand because `rst_parser` has no roles, fields or source lines, takes a directive that it does not
//! know for a comment, and refuses a whole file for one likely typo.

mod blocks;
mod changelog;
mod conditions;
mod definitions;
mod directives;
mod roles;
mod spans;
mod timeline;

use self::definitions::Definitions;
use super::lines::lines_of;
use super::{Builder, Document, Syntax};
use crate::model::diagnostic::{Diagnostic, Result};

pub const SYNTAX: Syntax = Syntax {
    lines_outside_code: unindented_lines,
    ..Syntax::new("restructuredtext", parse)
};

struct Reader<'a> {
    text: &'a str,
    builder: Builder<'a>,
    definitions: Definitions,
    /// Each way of underlining a title, in the order in which they first appear. That order gives them their levels.
    title_styles: Vec<blocks::TitleStyle>,
    /// The level of the last title.
    level: u8,
    /// Whether a `changelog` directive has had a date. One with none is then old, and not still to come.
    has_seen_release: bool,
    /// How many runs of blocks are open.
    depth: usize,
}

/// A sample of code is always indented.
fn unindented_lines(text: &str) -> Vec<(usize, &str)> {
    let lines = (1..).zip(text.split('\n'));
    lines
        .filter(|(_, line)| !line.starts_with([' ', '\t']))
        .collect()
}

fn parse(text: &str) -> Result<Document<'_>> {
    let mut lines = lines_of(text);
    let mut reader = Reader {
        text,
        builder: Builder::new(text),
        definitions: Definitions::of(text, &lines),
        title_styles: Vec::new(),
        level: 0,
        has_seen_release: false,
        depth: 0,
    };
    reader.blocks(&mut lines)?;
    if reader.definitions.is_spent() {
        let warning = Diagnostic::warning(
            "the references in this file expand to too much text, so the later references are not turned into links",
            "split the file into smaller files",
        );
        reader.builder.report(warning, 0);
    }
    Ok(reader.builder.finish())
}
