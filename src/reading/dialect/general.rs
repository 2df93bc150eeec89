//! Any note in a text syntax, with one release or many: GitHub's notes, Keep a Changelog and their kin.

use super::Dialect;
use crate::diagnostic::Result;
use crate::format::{self, Syntax};
use crate::notes::Note;
use crate::reading::body::{self, Habits};
use crate::reading::{Input, releases};

pub const DIALECT: Dialect = Dialect {
    name: "markdown",
    claims: |_| true,
    read,
};

const DEEPEST_HEADING: u8 = 6;

fn read(input: &Input) -> Result<Note> {
    let syntax = format::syntax_of(input.name);
    let text = (syntax.mend)(input.text);
    if let Some(note) = read_text(input, syntax, &text)?
        && note.sections.iter().any(|section| section.anchor.is_some())
    {
        return Ok(note);
    }
    // No heading names a release, but plain text has no headings.
    for guess in syntax.guess_headings {
        if let Some(note) = read_text(input, syntax, &guess(&text))? {
            return Ok(note);
        }
    }
    Ok(releases::no_version())
}

fn read_text(input: &Input, syntax: &Syntax, text: &str) -> Result<Option<Note>> {
    let document = (syntax.parse)(text)?;
    let habits = Habits::of(text);
    let mut note = releases::read(input, &document, DEEPEST_HEADING, |blocks, facts| {
        body::read(blocks, input.markup(), habits, facts)
    });
    if let Some(note) = &mut note {
        note.diagnostics
            .extend((syntax.slips)(&document, &note.sections));
    }
    Ok(note)
}
