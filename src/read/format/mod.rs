//! The syntaxes that notes are written in. Each builds a [`Document`], and knows nothing of changes or categories.
//!
//! A new syntax is one module here and a line in `names`.

mod asciidoc;
mod builder;
mod document;
mod draft_marks;
pub mod export;
pub mod lines;
pub mod markdown;
mod maven;
mod names;
pub mod places;
pub mod plain;
pub mod raw_html;
mod recognise;
mod rst;

use std::borrow::Cow;

pub use self::builder::Builder;
pub use self::document::{Alert, Alignment, Document, Kind, Node};
pub use self::draft_marks::{DraftMark, has_draft_mark, marks_a_draft};
use self::names::{Format, format_of};
pub use self::names::{
    is_changelog, is_json, is_markup, is_named_as_guide, is_named_as_notes, is_note,
    is_note_by_name, stem,
};
use crate::model::diagnostic::{Diagnostic, Result};

pub const DEEPEST_HEADING: u8 = 6;

pub struct Syntax {
    /// What `check --verbose` prints.
    pub name: &'static str,
    /// Mends what was plainly meant as this syntax. It keeps every line's number, as do the next.
    pub mend: fn(&str) -> Cow<'_, str>,
    /// Ways to find the headings in a text that has none for its releases, likeliest first.
    pub guess_headings: &'static [fn(&str) -> String],
    pub parse: fn(&str) -> Result<Document<'_>>,
    /// The lines that are not in a sample of code, with their numbers.
    pub lines_outside_code: fn(&str) -> Vec<(usize, &str)>,
    /// The diagnostics of likely typos that hide text or a release.
    pub likely_typos: fn(&Document) -> Vec<Diagnostic>,
}

impl Syntax {
    /// One whose parser does all that is needed.
    const fn new(name: &'static str, parse: fn(&str) -> Result<Document<'_>>) -> Self {
        Self {
            name,
            mend: |text| text.into(),
            guess_headings: &[],
            parse,
            lines_outside_code: |text| markdown::lines_outside_code(text).collect(),
            likely_typos: |document| document.likely_typos.clone(),
        }
    }
}

/// Whether a file's name leaves its syntax open. One that settings name as notes may have any name.
pub fn is_unmarked_text(name: &str) -> bool {
    matches!(format_of(name), Some(Format::Text) | None)
}

/// Whether a file that has signs of markup may be plain text after all. One with a comment is not, since plain text
/// would show it.
pub fn may_be_plain(name: &str, text: &str) -> bool {
    let comments = ["<!--", "\n[//]:", "\n..", "\n//"];
    is_unmarked_text(name) && !comments.iter().any(|mark| text.contains(mark))
}

/// By the name that `check --verbose` prints.
pub fn syntax_named(name: &str) -> Option<&'static Syntax> {
    let all = [
        &markdown::SYNTAX,
        &markdown::MDX,
        &rst::SYNTAX,
        &asciidoc::SYNTAX,
        &plain::SYNTAX,
    ];
    all.into_iter().find(|syntax| syntax.name == name)
}

pub fn syntax_of(name: &str, text: &str) -> &'static Syntax {
    match format_of(name) {
        Some(Format::Marked(syntax)) => syntax,
        Some(Format::Text | Format::Json) | None => recognise::syntax_in(text),
    }
}
