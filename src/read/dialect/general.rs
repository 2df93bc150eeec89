//! Any note in a text syntax, with one release or many: GitHub's notes, Keep a Changelog and their kin.

use super::Dialect;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::Note;
use crate::read::body::{self, Habits};
use crate::read::format::{self, DEEPEST_HEADING, Document, Syntax, plain};
use crate::read::releases::slips;
use crate::read::{Input, component, draft_rows, drafts, releases};

pub const DIALECT: Dialect = Dialect {
    name: "markdown",
    claims: |_| true,
    read,
};

/// The plain reading of a file wins where it finds this many times as much, in percent, as that of its markup.
const CLEARLY_MORE: usize = 125;

fn read(input: &Input) -> Result<Note> {
    if let Some(syntax) = input.origin.syntax {
        return read_in(input, syntax);
    }
    let note = read_in(input, format::syntax_of(input.name, input.text))?;
    if !format::may_be_plain(input.name, input.text) || note.dialect == plain::SYNTAX.name {
        return Ok(note);
    }
    let with_changes = |note: &Note| {
        let sections = note.sections.iter().filter(|it| it.anchor.is_some());
        sections
            .filter(|it| it.body.entries().next().is_some())
            .count()
    };
    Ok(match read_in(input, &plain::SYNTAX) {
        Ok(plain) if with_changes(&plain) * 100 > with_changes(&note) * CLEARLY_MORE => plain,
        _ => note,
    })
}

fn read_in(input: &Input, syntax: &Syntax) -> Result<Note> {
    let text = (syntax.mend)(input.text);
    let as_written = read_mending_slips(input, syntax, &text)?;
    if as_written.sections.iter().any(|it| it.anchor.is_some()) {
        return Ok(as_written);
    }
    // No heading names a release, but text that was pasted has no headings.
    for guess in syntax.guess_headings {
        let note = read_mending_slips(input, syntax, &guess(&text))?;
        if !note.sections.is_empty() {
            return Ok(note);
        }
    }
    Ok(as_written)
}

fn read_mending_slips(input: &Input, syntax: &Syntax, text: &str) -> Result<Note> {
    let (mut note, document) = read_text(input, syntax, text)?;
    // Plain text has no marks to slip with.
    if syntax.name == plain::SYNTAX.name || note.diagnostics.iter().any(Diagnostic::is_error) {
        return Ok(note);
    }
    let slips = slips::find(&document, text, &note.sections);
    if let Some(mended) = slips::mended(text, &slips) {
        (note, _) = read_text(input, syntax, &mended)?;
    }
    let diagnostics = slips.iter().map(|slip| slip.diagnostic(&note.sections));
    note.diagnostics.extend(diagnostics);
    Ok(note)
}

fn read_text<'a>(input: &Input, syntax: &Syntax, text: &'a str) -> Result<(Note, Document<'a>)> {
    let document = draft_rows::leave_out((syntax.parse)(text)?, input.drafts)?;
    let habits = Habits::of(text);
    let mut note = releases::read(input, &document, DEEPEST_HEADING, |blocks, facts| {
        let body = body::read(blocks, input.markup(), &habits, facts);
        match input.origin.component {
            Some(name) => component::wrap(body, blocks, name, input.markup()),
            None => body,
        }
    });
    note.dialect = syntax.name;
    drafts::apply_marks(&document, text, &mut note);
    let likely_typos = (syntax.likely_typos)(&document);
    // Both may tell of one block.
    if !likely_typos.iter().any(Diagnostic::is_error) {
        note.diagnostics
            .extend(releases::swallowed_by_code(&document, &note.sections));
    }
    note.diagnostics.extend(likely_typos);
    Ok((note, document))
}
