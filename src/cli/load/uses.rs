//! Tells notes from the downloads and the stray files that lie among them.

use super::ReadNote;
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Section;
use crate::model::text::count;
use crate::read::format::{self, export, is_named_as_guide, is_named_as_notes};
use crate::read::source;

/// Whether a file shows itself to be notes or data, so that asking for it does not make it a download.
/// `1.0.0.txt`, `spring.rst` with a release and `releases.json` do. `shop-1.1.0-checksums.txt`, `settings.json` and a
/// `guide.rst` with no release do not.
pub fn shows_itself_as_notes(note: &ReadNote) -> bool {
    let (file, content) = (&note.source.file, &note.content);
    let has_metadata =
        note.source.sidecar.is_some() || content.states_version || content.has_drafts();
    if has_metadata
        || content.is_index
        || content.is_from_tags
        || content.records.is_some()
        || format::is_note_by_name(&file.name)
    {
        return true;
    }
    if content.is_unreadable {
        // What cannot be read may be a note, a draft or a list of releases.
        let start = source::read_start(file);
        return format::is_markup(&file.name)
            || format::has_draft_mark(&start)
            || export::is_export(&start);
    }
    let lists_changes_under_a_heading =
        |section: &Section| section.anchor.is_some() && lists_changes(section);
    if is_named_as_guide(file.base_stem()) {
        content.sections.iter().any(lists_changes_under_a_heading)
    } else if format::is_markup(&file.name) || format::is_json(&file.name) {
        !content.sections.is_empty()
    } else {
        content.sections.iter().any(lists_changes_of_a_release)
    }
}

fn lists_changes(section: &Section) -> bool {
    section.body.entries().next().is_some()
}

/// In plain text, a version in the file's name counts only if no other word follows it, as one does in `1.1.0-files`.
fn lists_changes_of_a_release(section: &Section) -> bool {
    let version = &section.version;
    let is_release =
        section.anchor.is_some() || !version.is_prerelease() || version.spells_prerelease();
    is_release && lists_changes(section)
}

/// Whether a file that was only found among a repository's others is no note. Its name or its text must show it to be
/// one.
pub fn is_stray(note: &ReadNote) -> bool {
    let (source, content) = (note.source, &note.content);
    if !source.is_only_found
        || source.sidecar.is_some()
        || source.is_introduction()
        || content.states_version
        || content.records.is_some()
    {
        return false;
    }
    // One that opens with "# cart 1.0" is about the package. One in `1.2.0/`, or with several releases, is notes.
    if source.file.base_stem().eq_ignore_ascii_case("readme") {
        return matches!(
            &content.sections[..],
            [] | [Section {
                anchor: Some(_),
                ..
            }]
        ) && !source.inner.split('/').any(is_named_as_notes);
    }
    let is_broken_text =
        !format::is_json(&source.file.name) && content.diagnostics.iter().any(Diagnostic::is_error);
    content.sections.is_empty() && !is_broken_text && !format::is_note_by_name(&source.file.name)
}

pub fn note_on_strays(names: &[String]) -> Option<Diagnostic> {
    if names.is_empty() {
        return None;
    }
    let message = format!(
        "skipped {} in which no release notes were found:\n{}",
        count(names.len(), "file"),
        names.join("\n")
    );
    Some(Diagnostic::note(
        message,
        "if one of these files is a release note, give it a heading with its version, or list its exact path in `notes`",
    ))
}
