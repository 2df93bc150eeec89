//! Tells notes from the downloads and the stray files that lie among them.

use super::ReadNote;
use super::attachments::LinkedFiles;
use crate::diagnostic::Diagnostic;
use crate::format::{self, is_named_as_notes};
use crate::notes::{Note, Section};
use crate::text::count;

/// What a file of `content/` that could hold notes turns out to be.
#[derive(PartialEq)]
pub enum Use {
    Notes,
    Download,
    /// Notes or data that a note links to, in a format that version 1 did not read. The file keeps the address that it had.
    Both,
}

/// It is a download if it does not show itself to be notes, and a note links to it or version 1 took it for one.
/// `shop-1.1.0-checksums.txt`, `settings.json` and `guide.rst` are downloads; `1.0.0.txt` and `releases.json` are not.
pub fn use_of(note: &ReadNote, links: &LinkedFiles) -> Use {
    let (file, content) = (&note.source.file, &note.content);
    let is_linked = links.lead_to(file);
    let was_attachment = format::was_attachment(&file.name);
    if content.has_drafts() || !(is_linked || was_attachment) {
        return Use::Notes;
    }
    if let Some(records) = &content.records {
        return if is_linked && !records.has_restricted_report() {
            Use::Both
        } else {
            Use::Notes
        };
    }
    let is_broken = content.diagnostics.iter().any(Diagnostic::is_error);
    let is_empty = content.sections.is_empty() && content.introduction.is_none();
    let is_named = format::is_note_by_name(&file.name);
    let is_download = match file.extension().as_str() {
        _ if content.states_version => false,
        _ if !is_linked => is_empty && !is_broken && !is_named && content.dialect != "rpm",
        _ if is_empty && (was_attachment || !is_broken) => true,
        "json" => is_empty && !is_named,
        "md" | "markdown" => false,
        "spec" | "in" => true,
        _ => !is_named && !lists_changes_under_a_version(content),
    };
    if is_download {
        Use::Download
    } else if is_linked && was_attachment {
        Use::Both
    } else {
        Use::Notes
    }
}

fn lists_changes_under_a_version(note: &Note) -> bool {
    let mut sections = note.sections.iter();
    sections.any(|section| section.anchor.is_some() && section.body.entries().next().is_some())
}

/// Whether a file that was only found among a repository's others is no note. Its name or its text must show it to be one.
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

pub fn remark_on_strays(names: &[String]) -> Option<Diagnostic> {
    if names.is_empty() {
        return None;
    }
    let message = format!(
        "passed over as no release notes, {}:\n{}",
        count(names.len(), "file"),
        names.join("\n")
    );
    Some(Diagnostic::remark(
        message,
        "if one is, give it a heading with its version, or name the file itself in `notes`",
    ))
}

/// A link asks for the whole of an export to be published, which is more than the site would show of it.
pub fn remark_on_linked_export(note: &ReadNote, links: &LinkedFiles) -> Option<Diagnostic> {
    let (file, records) = (&note.source.file, note.content.records.as_ref()?);
    if records.reports.is_empty() || !links.lead_to(file) {
        return None;
    }
    let remedy = "remove the link, and only titles, states and labels are published";
    let diagnostic = if records.has_restricted_report() {
        let message = "a note links to this export, but it has an issue with a security level, so it is not published";
        Diagnostic::warning(message, "remove the link")
    } else {
        Diagnostic::remark(
            "this export is published whole, since a note links to it",
            remedy,
        )
    };
    Some(diagnostic.in_file(&file.name))
}
