//! Any note in a text syntax, with one release or many: GitHub's notes, Keep a Changelog and their kin.

use super::Dialect;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::Note;
use crate::read::body::{self, Habits};
use crate::read::format::{self, DEEPEST_HEADING, Syntax};
use crate::read::{Input, draft_rows, drafts, releases};

pub const DIALECT: Dialect = Dialect {
    name: "markdown",
    claims: |_| true,
    read,
};

fn read(input: &Input) -> Result<Note> {
    let syntax = format::syntax_of(input.name, input.text);
    let note = read_in(input, syntax)?;
    Ok(Note {
        dialect: syntax.name,
        ..note
    })
}

fn read_in(input: &Input, syntax: &Syntax) -> Result<Note> {
    let text = (syntax.mend)(input.text);
    let as_written = read_text(input, syntax, &text)?;
    if as_written.sections.iter().any(|it| it.anchor.is_some()) {
        return Ok(as_written);
    }
    // No heading names a release, but text that was pasted has no headings.
    for guess in syntax.guess_headings {
        let note = read_text(input, syntax, &guess(&text))?;
        if !note.sections.is_empty() {
            return Ok(note);
        }
    }
    Ok(as_written)
}

fn read_text(input: &Input, syntax: &Syntax, text: &str) -> Result<Note> {
    let document = draft_rows::leave_out((syntax.parse)(text)?, input.drafts)?;
    let habits = Habits::of(text);
    let mut note = releases::read(input, &document, DEEPEST_HEADING, |blocks, facts| {
        body::read(blocks, input.markup(), habits, facts)
    });
    drafts::apply_marks(&document, text, &mut note);
    let likely_typos = (syntax.likely_typos)(&document, &note.sections);
    // Both may tell of one block.
    if !likely_typos.iter().any(Diagnostic::is_error) {
        note.diagnostics
            .extend(releases::swallowed_by_code(&document, &note.sections));
    }
    note.diagnostics.extend(likely_typos);
    Ok(note)
}
