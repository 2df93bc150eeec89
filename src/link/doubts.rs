//! Warns of notes that were read, and may not mean what they were taken for.

use super::{Catalog, NoteInput, Release};
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Section;

/// Where this many notes state their version for each that does not, stating it is the site's habit.
const STATED_PER_GUESSED: usize = 5;

pub fn disagreeing_dates(catalog: &Catalog, release: &Release) -> Option<Diagnostic> {
    let mut dated = release
        .notes()
        .filter(|(_, section)| section.facts.date.is_some());
    let (first_note, first) = dated.next()?;
    let (note, other) = dated.find(|(_, other)| other.facts.date != first.facts.date)?;
    let message = format!(
        "{} is dated {} here and {} in {}:{}, which is used",
        other.version,
        other.facts.date?,
        first.facts.date?,
        catalog.notes[*first_note].name,
        first.line
    );
    let remedy =
        "make the dates agree; if these are two packages, set `package` in each note's metadata";
    Some(
        Diagnostic::warning(message, remedy)
            .in_file(&catalog.notes[*note].name)
            .on_line(other.line),
    )
}

/// Among posts that state their version, one that does not may be about something else.
pub fn guessed_versions(notes: &[NoteInput]) -> Vec<Diagnostic> {
    let posts = notes.iter().filter(|note| note.content.sections.len() == 1);
    let (stated, guessed): (Vec<_>, Vec<_>) = posts.partition(|note| note.content.states_version);
    if stated.len() < STATED_PER_GUESSED * guessed.len() {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for note in guessed {
        let Section {
            version,
            anchor: None,
            ..
        } = &note.content.sections[0]
        else {
            continue;
        };
        let message = format!(
            "read as release {version} by its title or name, while the notes beside it state their version"
        );
        let remedy = "set `version`, or `package` if it is about another product";
        warnings.push(
            Diagnostic::warning(message, remedy)
                .in_file(&note.name)
                .on_line(1),
        );
    }
    warnings
}
