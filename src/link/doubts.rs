//! Warns of notes that were read, and may not mean what they were taken for.

use super::{Catalog, NoteId, NoteInput, Release};
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::{Rule, Section};

/// Where this many notes state their version for each that does not, stating it is the site's habit.
const STATED_PER_GUESSED: usize = 5;

pub fn disagreeing_dates(catalog: &Catalog, release: &Release) -> Option<Diagnostic> {
    let mut dated = release
        .notes()
        .filter(|(_, section)| section.facts.date.is_some());
    let (first_note, first) = dated.next()?;
    let (note, other) = dated.find(|(_, other)| other.facts.date != first.facts.date)?;
    let message = format!(
        "{} has two dates: {} here and {} in {}:{}; relsite uses the second date",
        other.version,
        other.facts.date?,
        first.facts.date?,
        catalog.notes[*first_note].name,
        first.line
    );
    let remedy = "use the same date in both places; if these are two different packages, set `package` in each release note's metadata";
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
            "this file was read as release {version} because of its title or file name, \
             but the release notes next to it set their version explicitly"
        );
        let remedy = "set `version` in this file's metadata, or set `package` if the file is about another product";
        warnings.push(
            Diagnostic::warning(message, remedy)
                .in_file(&note.name)
                .on_line(1),
        );
    }
    warnings
}

/// Headings that are only dates name releases in a time when the project had no versions. A file whose dates reach
/// into the time of its versions is an index of something else, such as advisories.
pub fn leave_out_indexes_of_dates(
    sections: &mut Vec<(NoteId, Section)>,
    notes: &[(NoteId, &NoteInput)],
) -> Vec<Diagnostic> {
    let is_named_by_date = |section: &Section| section.version_rule == Rule::DateAsHeading;
    let has_versions = |note: &NoteInput| {
        let mut sections = note.content.sections.iter();
        sections.any(|it| it.version.is_numbered() && !is_named_by_date(it))
    };
    let with_versions = notes.iter().filter(|(_, note)| has_versions(note));
    let versioned: Vec<_> = with_versions
        .flat_map(|it| &it.1.content.sections)
        .collect();
    let dates = || versioned.iter().filter_map(|it| it.facts.date);
    let (first, last) = (dates().min(), dates().max());
    let mut diagnostics = Vec::new();
    for &(id, note) in notes {
        let dates = || note.content.sections.iter().filter_map(|it| it.facts.date);
        let is_apart = first.is_some() && (dates().max() < first || dates().min() > last);
        if versioned.is_empty() || is_apart || has_versions(note) || dates().next().is_none() {
            continue;
        }
        sections.retain(|(of, _)| *of != id);
        let diagnostic = Diagnostic::note(
            "this file is not published, because its headings are dates and the other releases from the same period \
             have version numbers",
            "if these headings are releases, put the version in each heading",
        );
        diagnostics.push(diagnostic.in_file(&note.name));
    }
    diagnostics
}
