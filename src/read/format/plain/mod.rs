//! Text with no markup, as `NEWS`, `ChangeLog` and Perl's `Changes` are: its structure is in its layout.
//!
//! No library reads these, since they follow habits and no specification.

mod blocks;
mod layout;
mod release_lines;

use std::ops::Range;

use super::lines::{Line, lines_of};
use super::{Builder, Document, Kind, Syntax};
use crate::model::diagnostic::Result;

pub const SYNTAX: Syntax = Syntax::new("text", parse);

const RELEASE_LEVEL: u8 = 2;

/// Finds the words of a text that mean something in a kind of file, and says what each run of them is.
pub type FindSpans = fn(&str) -> Vec<(Range<usize>, Kind<'static>)>;

struct Reader<'a> {
    text: &'a str,
    builder: Builder<'a>,
    /// Only a packager's entry has them. Its labels name people, and so make no headings.
    own_spans: Option<FindSpans>,
}

fn parse(text: &str) -> Result<Document<'_>> {
    let mut lines = lines_of(text);
    let mut reader = Reader {
        text,
        builder: Builder::new(text),
        own_spans: None,
    };
    let releases = release_lines::find(&lines);
    let end = lines.len();
    let start_of = |at: usize| releases.get(at).map_or(end, |release| release.lines.start);
    reader.introduction(&mut lines[..start_of(0)])?;
    for (at, release) in releases.iter().enumerate() {
        reader.words_in(Kind::Heading(RELEASE_LEVEL), release.title.clone())?;
        reader.release(
            &mut lines[release.lines.end..start_of(at + 1)],
            release.indent,
        )?;
    }
    Ok(reader.builder.finish())
}

/// The lines of one entry of a packager's changelog, which are some of those of `text`.
pub fn parse_entry<'a>(
    text: &'a str,
    lines: &mut [Line<'a>],
    own_spans: FindSpans,
) -> Result<Document<'a>> {
    let mut reader = Reader {
        text,
        builder: Builder::new(text),
        own_spans: Some(own_spans),
    };
    reader.release(lines, 0)?;
    Ok(reader.builder.finish())
}
