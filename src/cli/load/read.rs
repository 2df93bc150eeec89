//! Reads one note from the disk.

use std::sync::Arc;

use super::ReadNote;
use crate::model::config::ProjectConfig;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::history;
use crate::model::notes::Note;
use crate::model::release_name::Tag;
use crate::read::fragments::Fragment;
use crate::read::source::{self, File, NoteSource, Role, SourceFiles};
use crate::read::{self, Input, Metadata, Origin, Repeats, Settings};

/// The site's own `_index.md`.
pub fn read_introduction<'a>(
    source_files: &'a SourceFiles,
    drafts: &[Tag],
) -> Option<ReadNote<'a>> {
    let source = source_files.introduction.as_ref()?;
    let settings = Settings::of(&source_files.config.project("", ProjectConfig::default()));
    let content = Arc::new(read(source, &settings, &Repeats::default(), drafts));
    Some(ReadNote { source, content })
}

/// The rows about `drafts` are left out of its tables.
pub fn read(source: &NoteSource, settings: &Settings, repeats: &Repeats, drafts: &[Tag]) -> Note {
    let mut warnings = Vec::new();
    let mut note = match read_files(source, &mut warnings) {
        Ok((text, metadata)) => {
            let input = Input {
                name: &source.inner,
                text: &text,
                metadata: &metadata,
                settings,
                repeats,
                drafts,
                origin: Origin {
                    component: match &source.role {
                        Role::Component(name) => Some(name),
                        _ => None,
                    },
                    ..Origin::default()
                },
            };
            if let Role::Fragments { files, .. } = &source.role {
                read::fragments::read(&input, &read_fragments(files, &mut warnings))
            } else if source.is_from_tags() {
                read::notes_from_tags(&input)
            } else if source.is_introduction() {
                read::introduction(&input)
            } else if source.inner == history::FILE_NAME {
                read::history(&input)
            } else {
                read::note(&input)
            }
        }
        Err(error) => Note::failed(error),
    };
    note.diagnostics.extend(warnings);
    if source.files().all(|it| it.stamp.length == 0)
        && source.sidecar.is_none()
        && !note.sections.is_empty()
    {
        let remedy = "write the release notes in this file, or delete the file";
        note.diagnostics.push(Diagnostic::warning(
            "this file is empty, so its release has no notes",
            remedy,
        ));
    }
    for diagnostic in &mut note.diagnostics {
        diagnostic
            .file
            .get_or_insert_with(|| source.file.name.clone());
    }
    note
}

fn read_fragments(files: &[File], diagnostics: &mut Vec<Diagnostic>) -> Vec<Fragment> {
    let mut fragments = Vec::new();
    for file in files {
        match source::read_text(file, diagnostics) {
            Ok(text) => fragments.push(Fragment {
                name: file.name.clone(),
                text,
            }),
            Err(error) => diagnostics.push(error),
        }
    }
    fragments
}

/// The note's text, and its sidecar.
fn read_files(source: &NoteSource, warnings: &mut Vec<Diagnostic>) -> Result<(String, Metadata)> {
    let text = source::read_text(&source.file, warnings)?;
    let metadata = match &source.sidecar {
        Some(file) => Metadata::from_sidecar(&source::read_text(file, warnings)?)
            .map_err(|error| error.in_file(&file.name))?,
        None => Metadata::default(),
    };
    Ok((text, metadata))
}
