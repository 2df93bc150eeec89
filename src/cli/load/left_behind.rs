//! The files that are neither read nor published, and the diagnostics for those that were probably meant to count.

use rayon::prelude::*;

use super::attachments::Requests;
use crate::link::Archive;
use crate::model::diagnostic::{Diagnostic, did_you_mean};
use crate::model::release_name::ReleaseName;
use crate::model::text::{count, pattern};
use crate::read::format::{self, export, is_named_as_notes};
use crate::read::source::{self, File, NoteSource, PassedOver, Skip, SourceFiles};
use crate::read::{Repeats, Settings};

/// `check --verbose` lists these.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct LeftBehind {
    pub name: String,
    pub reason: &'static str,
}

/// Those of the folders that the setting `notes` names.
pub fn outside_content(source_files: &SourceFiles) -> Vec<LeftBehind> {
    let files = source_files.passed_over.iter().map(|it| LeftBehind {
        name: it.file.name.clone(),
        reason: match it.reason {
            Skip::NoNote | Skip::InPackage => "the file name does not look like release notes",
            Skip::IgnoredByGit => "git ignores this file",
            Skip::Private => "this file belongs to a private package",
        },
    });
    let folders = source_files.ignored_folders.iter().map(|name| LeftBehind {
        name: format!("{name}/"),
        reason: "git ignores this folder, or the folder contains dependencies",
    });
    files.chain(folders).collect()
}

/// They give only counts, since the log of a build may be public.
pub fn notes(left_behind: &[LeftBehind], archive: &Archive) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    if !left_behind.is_empty() {
        notes.push(Diagnostic::note(
            format!("relsite did not read or publish {}", count(left_behind.len(), "path")),
            "run `relsite check --verbose` to list the paths; \
             to publish a file in content/, link to it from a release note or list it in `attachments`",
        ));
    }
    if !archive.catalog.drafts.is_empty() {
        notes.push(Diagnostic::note(
            format!("the published site leaves out {}", count(archive.catalog.drafts.len(), "draft")),
            "run `relsite check --verbose` to see why a release counts as a draft, or `relsite serve` to preview drafts",
        ));
    }
    notes
}

pub fn diagnostics(source_files: &SourceFiles, requests: &Requests) -> Vec<Diagnostic> {
    let in_content = source_files
        .unread
        .par_iter()
        .filter(|file| !requests.include(file));
    let in_content = in_content.filter_map(|file| {
        let found = stray_draft_mark(file)
            .or_else(|| orphan_sidecar(file))
            .or_else(|| unread_changelog(file))
            .or_else(|| unread_export(file));
        Some(found?.in_file(&file.name))
    });
    let elsewhere = source_files.passed_over.par_iter().filter_map(|passed| {
        let file = &passed.file;
        // Other tools keep their settings there too.
        let is_named_for_a_note = is_named_as_notes(file.base_stem())
            || ReleaseName::from_file_name(file.base_stem()).is_some();
        let found = is_named_for_a_note
            .then(|| stray_draft_mark(file))
            .flatten()
            .or_else(|| unread_changelog(file))
            .or_else(|| passed_over_note(passed));
        Some(found?.in_file(&file.name))
    });
    in_content.chain(elsewhere).collect()
}

/// The error for metadata that marks a draft and belongs to no note, since the note that it means would be published.
pub fn stray_draft_mark(file: &File) -> Option<Diagnostic> {
    if !pattern!(r"^(toml|ya?ml|json|meta)$").is_match(&file.extension()) {
        return None;
    }
    let start = source::read_start(file);
    let (line, _) = (1..)
        .zip(start.lines())
        .find(|(_, line)| format::marks_a_draft(line) && !line.trim_start().starts_with('#'))?;
    let error = Diagnostic::error(
        "this line marks a draft, but this file is not the metadata file of any release note",
        "a metadata file must be TOML and be named after its release note, such as 1.2.0.toml for 1.2.0.md; \
         if this file is not metadata, move it out of the site",
    );
    Some(error.in_file(&file.name).on_line(line))
}

fn orphan_sidecar(file: &File) -> Option<Diagnostic> {
    if file.extension() != "toml" {
        return None;
    }
    let hint = did_you_mean(file.base_name(), ["project.toml"]);
    let remedy = format!(
        "{hint}name a metadata file after its release note, such as 1.2.0.toml for 1.2.0.md"
    );
    Some(Diagnostic::warning(
        "this metadata file has no release note with a matching name",
        remedy,
    ))
}

/// The warning for a file that is named like notes, in a format that no reader takes.
fn unread_changelog(file: &File) -> Option<Diagnostic> {
    let remedy = match file.extension().as_str() {
        _ if !is_named_as_notes(file.base_stem()) => return None,
        "xml" | "yaml" | "yml" | "jsonl" | "ndjson" => {
            "convert the file to a JSON list such as [{\"tag_name\": \"1.2.0\", \"published_at\": \"2025-03-04\", \
             \"body\": \"- A change\"}]; if the file is meant as a download, link to it from a release note"
        }
        "org" | "textile" | "rdoc" | "pod" | "wiki" | "rd" => {
            "save the file as Markdown, with a name that ends in .md; \
             if the file is meant as a download, link to it from a release note"
        }
        _ => return None,
    };
    Some(Diagnostic::warning(
        "this file is named like release notes, but relsite cannot read its format",
        remedy,
    ))
}

fn unread_export(file: &File) -> Option<Diagnostic> {
    let may_be_export = pattern!(r"^(csv|tsv|jsonl|ndjson|xml|xls)$").is_match(&file.extension());
    if !may_be_export || !export::is_export(&source::read_start(file)) {
        return None;
    }
    Some(Diagnostic::note(
        "this file looks like an issue tracker export, but relsite cannot read its format",
        "export the issues as JSON from GitHub, GitLab or Jira, or as CSV from Jira with the language set to English",
    ))
}

/// The warning for a file that was passed over for where it lies, and that holds a release.
fn passed_over_note(PassedOver { file, reason }: &PassedOver) -> Option<Diagnostic> {
    let cause = match reason {
        Skip::NoNote | Skip::Private => return None,
        Skip::IgnoredByGit => "git ignores the file",
        Skip::InPackage => {
            "the file is inside a package and its name does not look like release notes"
        }
    };
    let may_be_note = format::is_note(&file.name)
        && (!format::is_json(&file.name) || format::is_note_by_name(&file.name));
    if !may_be_note {
        return None;
    }
    let source = NoteSource {
        is_only_found: true,
        ..NoteSource::new(&file.name, file.clone())
    };
    let content = super::read(&source, &Settings::default(), &Repeats::default(), &[]).into();
    let note = super::ReadNote {
        source: &source,
        content,
    };
    let section = note.content.sections.iter().find(|it| !it.facts.draft)?;
    if super::uses::is_stray(&note) {
        return None;
    }
    let message = format!(
        "this file has release notes for {}, but was skipped because {cause}",
        section.version
    );
    let remedy = "to publish the file, list its exact path in `notes`; \
        to keep it unpublished, mark it as a draft or make `notes` more specific";
    Some(Diagnostic::warning(message, remedy).on_line(section.line))
}
