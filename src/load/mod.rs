//! From a survey of the files to a linked archive, reading only what changed since the last time.

mod attachments;
mod uses;

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use self::attachments::LinkedFiles;
use self::uses::Use;
use crate::addresses::Addresses;
use crate::archive::{self, Archive, FolderInput, NoteInput};
use crate::config::{self, ProjectConfig};
use crate::diagnostic::Diagnostic;
use crate::history;
use crate::notes::{Drafts, Note};
use crate::reading::{self, Input, Metadata, Repeats, Settings};
use crate::source::{self, File, NoteSource, Stamp, Survey};

/// How many notes a thread takes at a time. Notes differ a thousandfold in size, so large shares would be uneven.
const NOTES_PER_TASK: usize = 8;

#[derive(Default)]
pub struct Loader {
    /// By project and file name.
    cache: HashMap<(String, String), Cached>,
}

#[derive(Clone)]
struct Cached {
    /// Of the file and of its sidecar.
    stamps: (Stamp, Option<Stamp>),
    /// The fingerprint of those that it was read with.
    settings: u64,
    note: Arc<Note>,
}

#[derive(Clone)]
pub struct Loaded {
    pub archive: Arc<Archive>,
    pub addresses: Arc<Addresses>,
    /// Sorted by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// How many notes had to be read.
    pub notes_read: usize,
}

/// All that [`Loader::load`] looks at in a survey. While it stays the same, so does the archive.
#[derive(PartialEq)]
pub struct Inputs {
    files: Vec<File>,
    diagnostics: Vec<Diagnostic>,
    settings: u64,
}

impl Inputs {
    pub fn of(survey: &Survey) -> Self {
        let of_projects: Vec<_> = survey
            .projects
            .iter()
            .map(|(name, it)| (name, &it.config))
            .collect();
        let of_introduction = survey.config.project("", ProjectConfig::default());
        Self {
            files: survey.content().cloned().collect(),
            diagnostics: survey.diagnostics.clone(),
            settings: config::fingerprint(&(
                of_projects,
                of_introduction,
                survey.config.group_issues,
            )),
        }
    }
}

/// A note with what it says.
struct ReadNote<'a> {
    source: &'a NoteSource,
    content: Arc<Note>,
}

struct ReadFolder<'a> {
    name: &'a str,
    config: &'a ProjectConfig,
    settings: u64,
    notes: Vec<ReadNote<'a>>,
    history: Option<ReadNote<'a>>,
}

impl Loader {
    pub fn load(&mut self, survey: &Survey, drafts: Drafts) -> Loaded {
        let mut folders = self.read_folders(survey);
        let notes_read = self.remember(&folders);
        let introduction = survey.introduction.as_ref().map(|source| {
            let config = survey.config.project("", ProjectConfig::default());
            ReadNote {
                source,
                content: Arc::new(read(source, &Settings::of(&config), &Repeats::default())),
            }
        });

        let mut diagnostics = survey.diagnostics.clone();
        for folder in &mut folders {
            let strays = folder.notes.extract_if(.., |note| uses::is_stray(note));
            let names: Vec<_> = strays.map(|note| note.source.file.name.clone()).collect();
            diagnostics.extend(uses::remark_on_strays(&names));
        }
        let linked = LinkedFiles::of(all_notes(&folders).chain(&introduction), drafts);
        diagnostics.extend(
            all_notes(&folders).filter_map(|note| uses::remark_on_linked_export(note, &linked)),
        );
        let mut files = survey.attachments.clone();
        for folder in &mut folders {
            folder.take_downloads(&linked, &mut files);
        }
        diagnostics.extend(
            all_notes(&folders)
                .chain(&introduction)
                .flat_map(|note| note.content.diagnostics.clone()),
        );
        diagnostics.extend(
            survey
                .passed_over
                .iter()
                .filter_map(attachments::unread_changelog),
        );
        let files = attachments::published(files, &linked, &mut diagnostics);
        if all_notes(&folders).all(|note| note.content.sections.is_empty())
            && !diagnostics.iter().any(Diagnostic::is_error)
        {
            let remedy = "put notes in content/, name them in a project's `notes`, or run `relsite import git`";
            diagnostics.push(Diagnostic::warning(
                "no release was found, so the site is empty",
                remedy,
            ));
        }

        let folders = folders.iter().map(ReadFolder::input).collect();
        let archive = archive::link(
            folders,
            introduction.as_ref().map(ReadNote::input),
            drafts,
            &mut diagnostics,
        );
        let addresses = Addresses::new(&archive, files, survey.config.group_issues);
        diagnostics.extend(addresses.dead_links(&archive, drafts));
        diagnostics.sort();
        diagnostics.dedup();
        Loaded {
            archive: Arc::new(archive),
            addresses: Arc::new(addresses),
            diagnostics,
            notes_read,
        }
    }

    fn read_folders<'a>(&self, survey: &'a Survey) -> Vec<ReadFolder<'a>> {
        let folders = survey.projects.par_iter().map(|(name, project)| {
            let (repeats, settings) = (Repeats::default(), Settings::of(&project.config));
            let fingerprint = config::fingerprint(&settings);
            let read_note = |source: &'a NoteSource| {
                let content = match self.cache.get(&(name.clone(), source.file.name.clone())) {
                    Some(cached)
                        if cached.stamps == source.stamps() && cached.settings == fingerprint =>
                    {
                        Arc::clone(&cached.note)
                    }
                    _ => Arc::new(read(source, &settings, &repeats)),
                };
                ReadNote { source, content }
            };
            ReadFolder {
                name,
                config: &project.config,
                notes: project
                    .notes
                    .par_iter()
                    .with_max_len(NOTES_PER_TASK)
                    .map(read_note)
                    .collect(),
                history: project.history.as_ref().map(read_note),
                settings: fingerprint,
            }
        });
        folders.collect()
    }

    /// Keeps these notes for the next time, and says how many of them are new.
    fn remember(&mut self, folders: &[ReadFolder]) -> usize {
        let before = std::mem::take(&mut self.cache);
        let mut new_count = 0;
        for folder in folders {
            for ReadNote { source, content } in folder.notes.iter().chain(&folder.history) {
                let key = (folder.name.to_owned(), source.file.name.clone());
                if before
                    .get(&key)
                    .is_none_or(|cached| !Arc::ptr_eq(&cached.note, content))
                {
                    new_count += 1;
                }
                self.cache.insert(
                    key,
                    Cached {
                        stamps: source.stamps(),
                        settings: folder.settings,
                        note: Arc::clone(content),
                    },
                );
            }
        }
        new_count
    }
}

fn all_notes<'a, 's>(folders: &'a [ReadFolder<'s>]) -> impl Iterator<Item = &'a ReadNote<'s>> {
    folders
        .iter()
        .flat_map(|folder| folder.notes.iter().chain(&folder.history))
}

impl ReadFolder<'_> {
    /// Moves the files that are no notes after all to `files`. Only those of `content/` are ever published.
    fn take_downloads(&mut self, linked: &LinkedFiles, files: &mut Vec<File>) {
        self.notes.retain(|note| {
            let file = &note.source.file;
            let is_in_content = file.name.starts_with("content/");
            let usage = uses::use_of(note, linked);
            if usage != Use::Notes && is_in_content {
                files.push(file.clone());
            }
            usage != Use::Download || !(is_in_content || note.source.is_only_found)
        });
    }

    fn input(&self) -> FolderInput {
        FolderInput {
            name: self.name.to_owned(),
            config: self.config.clone(),
            notes: self.notes.iter().map(ReadNote::input).collect(),
            history: self.history.as_ref().map(ReadNote::input),
        }
    }
}

impl ReadNote<'_> {
    fn input(&self) -> NoteInput {
        NoteInput {
            name: self.source.file.name.clone(),
            inner: self.source.inner.clone(),
            content: Arc::clone(&self.content),
        }
    }
}

fn read(source: &NoteSource, settings: &Settings, repeats: &Repeats) -> Note {
    // What cannot be read may be a draft, and then it must not pass for a download.
    let mut note = try_read(source, settings, repeats).unwrap_or_else(|error| Note {
        is_draft: source.sidecar.is_some()
            || reading::has_draft_mark(&source::read_start(&source.file)),
        ..Note::failed(error)
    });
    if source.file.stamp.length == 0 && source.sidecar.is_none() && !note.sections.is_empty() {
        let remedy = "write the release's notes into it, or delete it";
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

fn try_read(
    source: &NoteSource,
    settings: &Settings,
    repeats: &Repeats,
) -> Result<Note, Diagnostic> {
    let text = source::read_text(&source.file)?;
    let metadata = match &source.sidecar {
        Some(file) => Metadata::from_sidecar(&source::read_text(file)?)
            .map_err(|error| error.in_file(&file.name))?,
        None => Metadata::default(),
    };
    let input = Input {
        name: &source.inner,
        text: &text,
        metadata: &metadata,
        settings,
        repeats,
    };
    Ok(if source.is_introduction() {
        reading::introduction(&input)
    } else if source.inner == history::FILE_NAME {
        reading::history(&input)
    } else {
        reading::note(&input)
    })
}
