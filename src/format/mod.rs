//! The syntaxes that notes are written in. Each builds a [`Document`], and knows nothing of changes or categories.
//!
//! A new syntax is one module here and a line in [`FORMATS`].

mod builder;
mod document;
pub mod markdown;
pub mod raw_html;

use std::borrow::Cow;

pub use self::builder::Builder;
pub use self::document::{Alert, Alignment, Document, Kind, Node};
use crate::diagnostic::{Diagnostic, Result};
use crate::notes::Section;
use crate::text::pattern;

/// By extension. These files are notes, and all others are not.
const FORMATS: [(&str, Format); 4] = [
    ("md", Format::Text(&markdown::SYNTAX)),
    ("markdown", Format::Text(&markdown::SYNTAX)),
    ("txt", Format::Text(&markdown::SYNTAX)),
    ("json", Format::Json),
];

#[derive(Clone, Copy)]
enum Format {
    Text(&'static Syntax),
    /// It has a structure of its own, from which its reader builds sections directly.
    Json,
}

pub struct Syntax {
    /// Mends what was plainly meant as this syntax. It keeps every line's number, as do the next.
    pub mend: fn(&str) -> Cow<'_, str>,
    /// Ways to find the headings in a text that has none for its releases, likeliest first.
    pub guess_headings: &'static [fn(&str) -> String],
    pub parse: fn(&str) -> Result<Document<'_>>,
    /// Warnings of slips that hide text or a release, given the sections that were found.
    pub slips: fn(&Document, &[Section]) -> Vec<Diagnostic>,
}

fn format_of(file_name: &str) -> Option<Format> {
    let (_, extension) = file_name.rsplit_once('.')?;
    FORMATS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(extension))
        .map(|&(_, format)| format)
}

pub fn is_note(file_name: &str) -> bool {
    format_of(file_name).is_some()
}

pub fn is_json(file_name: &str) -> bool {
    matches!(format_of(file_name), Some(Format::Json))
}

/// A file that settings name as notes may have any extension, and is then taken for Markdown.
pub fn syntax_of(file_name: &str) -> &'static Syntax {
    match format_of(file_name) {
        Some(Format::Text(syntax)) => syntax,
        Some(Format::Json) | None => &markdown::SYNTAX,
    }
}

/// Whether a file has one of the usual names of a changelog, in a syntax that is read.
pub fn is_changelog(file_name: &str) -> bool {
    pattern!(r"(?i)^(changelog|changes|history|news|releases)\.\w+$").is_match(file_name)
        && matches!(format_of(file_name), Some(Format::Text(_)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn changelogs() {
        let leaves = ["README.md", "releases.json", "CHANGELOG.pdf"];
        crate::testing::check_rule(super::is_changelog, &["CHANGELOG.md", "news.TXT"], &leaves);
    }
}
