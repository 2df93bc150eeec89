//! The notes of a site once they are read, and the steps that ready them for linking.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::attachments::{Requests, export_is_not_published};
use super::left_behind::stray_draft_mark;
use super::read::{read, read_introduction};
use super::uses;
use crate::link::{self, Archive, FolderInput, NoteInput, Owner};
use crate::model::config::ProjectConfig;
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::{Drafts, Note};
use crate::model::version::Scheme;
use crate::read::format;
use crate::read::source::{File, NoteSource, Role, SourceFiles};
use crate::read::{Repeats, Settings};

pub struct Notes<'a> {
    pub folders: Vec<ReadFolder<'a>>,
    /// The site's own `_index.md`.
    pub introduction: Option<ReadNote<'a>>,
}

pub struct ReadFolder<'a> {
    pub name: &'a str,
    pub config: &'a ProjectConfig,
    pub manifest_schemes: &'a [Scheme],
    /// The fingerprint of those that its notes were read with.
    pub settings: u64,
    pub notes: Vec<ReadNote<'a>>,
    pub history: Option<ReadNote<'a>>,
}

/// A note with what it says.
pub struct ReadNote<'a> {
    pub source: &'a NoteSource,
    pub content: Arc<Note>,
}

impl<'a> Notes<'a> {
    pub fn all(&self) -> impl Iterator<Item = &ReadNote<'a>> {
        let folders = self.folders.iter();
        let of_folders = folders.flat_map(|folder| folder.notes.iter().chain(&folder.history));
        of_folders.chain(&self.introduction)
    }

    pub fn inputs(&self) -> (Vec<FolderInput>, Option<NoteInput>) {
        let folders = self.folders.iter().map(ReadFolder::input).collect();
        (folders, self.introduction.as_ref().map(ReadNote::input))
    }

    /// A table in one file may have a row for a draft in another. Only all notes together show which releases are
    /// drafts, so the notes beside one are read a second time, without those rows.
    pub fn leave_out_rows_of_drafts(&mut self, source_files: &'a SourceFiles) {
        if !self.all().any(|note| note.content.has_drafts()) {
            return;
        }
        let (folders, introduction) = self.inputs();
        let catalog = link::catalog(folders, introduction, Drafts::LeftOut, &mut Vec::new());
        let files: HashMap<_, _> = catalog
            .notes
            .rows()
            .iter()
            .map(|it| (it.name.as_str(), it))
            .collect();
        let drafts_for =
            |note: &ReadNote| catalog.drafts_named_in(files[note.source.file.name.as_str()]);
        for folder in &mut self.folders {
            let (settings, repeats) = (Settings::of(folder.config), Repeats::default());
            folder.notes.par_iter_mut().for_each(|note| {
                let is_published_text =
                    !note.content.is_draft && !format::is_json(&note.source.file.name);
                let drafts = if is_published_text {
                    drafts_for(note)
                } else {
                    Vec::new()
                };
                if !drafts.is_empty() {
                    note.content = Arc::new(read(note.source, &settings, &repeats, &drafts));
                }
            });
        }
        if let Some(introduction) = self.introduction.as_ref().filter(|it| !it.content.is_draft) {
            self.introduction = read_introduction(source_files, &drafts_for(introduction));
        }
    }

    pub fn remove_strays(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        for folder in &mut self.folders {
            let strays = folder.notes.extract_if(.., |note| uses::is_stray(note));
            let names: Vec<_> = strays.map(|note| note.source.file.name.clone()).collect();
            diagnostics.extend(uses::note_on_strays(&names));
        }
    }

    /// Takes out the files that were asked for and are no notes after all, and gives those of `content/`. No other file
    /// is ever published.
    pub fn take_downloads(&mut self, requests: &Requests) -> Vec<File> {
        let is_download = |note: &mut ReadNote| {
            let is_named_in_notes = !note.is_in_content() && !note.source.is_only_found;
            !is_named_in_notes
                && requests.include(&note.source.file)
                && !uses::shows_itself_as_notes(note)
        };
        let folders = self.folders.iter_mut();
        let downloads = folders.flat_map(|folder| folder.notes.extract_if(.., is_download));
        downloads
            .filter(ReadNote::is_in_content)
            .map(|note| note.source.file.clone())
            .collect()
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::new();
        for ReadNote { source, content } in self.all() {
            diagnostics.extend(content.diagnostics.iter().cloned());
            // JSON is read as notes, but one that gives nothing may have been meant as a sidecar.
            if content.sections.is_empty() && content.records.is_none() {
                diagnostics.extend(stray_draft_mark(&source.file));
            }
        }
        diagnostics
    }

    /// The files of data that were asked for, and that may be published besides being read: advisories and ends of
    /// support, unless they belong to a draft.
    pub fn public_data(
        &self,
        requests: &Requests,
        archive: &Archive,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<File> {
        let embargoed: HashSet<_> = archive
            .embargoed_files
            .iter()
            .map(|&id| &archive[id].name)
            .collect();
        let mut files = Vec::new();
        for note in self.all() {
            let file = &note.source.file;
            let Some(records) = &note.content.records else {
                continue;
            };
            if !note.is_in_content() || !requests.include(file) {
                continue;
            }
            if records.advisories.is_empty() && records.cycles.is_empty() {
                diagnostics.extend(
                    records
                        .reports
                        .first()
                        .map(|_| export_is_not_published(file)),
                );
            } else if !note.content.is_draft && !embargoed.contains(&file.name) {
                files.push(file.clone());
            }
        }
        files
    }
}

impl ReadFolder<'_> {
    fn input(&self) -> FolderInput {
        FolderInput {
            name: self.name.to_owned(),
            config: self.config.clone(),
            manifest_schemes: self.manifest_schemes.to_vec(),
            notes: self.notes.iter().map(ReadNote::input).collect(),
            history: self.history.as_ref().map(ReadNote::input),
        }
    }
}

impl ReadNote<'_> {
    fn is_in_content(&self) -> bool {
        self.source.file.name.starts_with("content/")
    }

    fn input(&self) -> NoteInput {
        NoteInput {
            name: self.source.file.name.clone(),
            inner: self.source.inner.clone(),
            stem: format::stem(&self.source.inner).to_owned(),
            is_changelog: format::is_changelog(&self.source.inner),
            owner: match &self.source.role {
                Role::Note if !self.source.is_from_tags() => Owner::ByFolder,
                Role::Package(name)
                | Role::Fragments {
                    package: Some(name),
                    ..
                } => Owner::Package(name.clone()),
                _ => Owner::Project,
            },
            content: Arc::clone(&self.content),
        }
    }
}
