//! Any note in a text syntax, with one release or many: GitHub's notes, Keep a Changelog and their kin.

use super::Dialect;
use crate::diagnostic::Result;
use crate::format::{self, DEEPEST_HEADING, Syntax};
use crate::notes::Note;
use crate::reading::body::{self, Habits};
use crate::reading::{Input, releases};

pub const DIALECT: Dialect = Dialect {
    name: "markdown",
    claims: |_| true,
    read,
};

fn read(input: &Input) -> Result<Note> {
    let syntax = format::syntax_of(input.name, input.text);
    let note = read_in(input, syntax)?.unwrap_or_else(releases::no_version);
    Ok(Note {
        dialect: syntax.name,
        ..note
    })
}

fn read_in(input: &Input, syntax: &Syntax) -> Result<Option<Note>> {
    let text = (syntax.mend)(input.text);
    let as_written = read_text(input, syntax, &text)?;
    let mut sections = as_written.iter().flat_map(|note| &note.sections);
    if sections.any(|section| section.anchor.is_some()) {
        return Ok(as_written);
    }
    // No heading names a release, but text that was pasted has no headings.
    for guess in syntax.guess_headings {
        if let Some(note) = read_text(input, syntax, &guess(&text))? {
            return Ok(Some(note));
        }
    }
    Ok(as_written)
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
