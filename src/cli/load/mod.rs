//! From the source files to a linked archive, reading only what changed since the last time.

mod attachments;
mod inert;
mod left_behind;
mod links;
mod notes;
mod read;
mod uses;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use self::attachments::Requests;
pub use self::left_behind::LeftBehind;
use self::links::LinkedFiles;
use self::notes::{Notes, ReadFolder, ReadNote};
use self::read::{read, read_introduction};
use crate::answer::Answers;
use crate::link::{self, Archive};
use crate::model::config::{self, ProjectConfig};
use crate::model::diagnostic::{Diagnostic, Severity};
use crate::model::history::{self, excerpts};
use crate::model::notes::{Drafts, Note};
use crate::model::text::last_part;
use crate::read::source::{File, NoteSource, SourceFiles};
use crate::read::{Repeats, Settings};
use crate::site::urls::Urls;

/// How many notes a thread takes at a time. Notes differ a thousandfold in size, so large shares would be uneven.
const NOTES_PER_TASK: usize = 8;

#[derive(Default)]
pub struct Loader {
    /// By project and file name.
    cache: HashMap<(String, String), Cached>,
}

#[derive(Clone)]
struct Cached {
    /// All that it was read from.
    files: Vec<File>,
    /// The fingerprint of those that it was read with.
    settings: u64,
    name_in_manifest: Option<String>,
    note: Arc<Note>,
}

#[derive(Clone)]
pub struct Loaded {
    pub archive: Arc<Archive>,
    pub answers: Arc<Answers>,
    pub urls: Arc<Urls>,
    /// Sorted by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// Sorted by name.
    pub left_behind: Vec<LeftBehind>,
    /// How many notes had to be read.
    pub notes_read: usize,
}

/// All that [`Loader::load`] looks at in the source files. While it stays the same, so does the archive.
#[derive(PartialEq)]
pub struct Inputs {
    files: Vec<File>,
    attachments: BTreeSet<String>,
    diagnostics: Vec<Diagnostic>,
    settings: u64,
}

impl Inputs {
    pub fn of(source_files: &SourceFiles) -> Self {
        let of_projects: Vec<_> = source_files
            .projects
            .iter()
            .map(|(name, it)| (name, &it.config))
            .collect();
        let of_introduction = source_files.config.project("", ProjectConfig::default());
        Self {
            files: source_files.content().cloned().collect(),
            attachments: source_files.attachments.clone(),
            diagnostics: source_files.diagnostics.clone(),
            settings: config::fingerprint(&(
                of_projects,
                of_introduction,
                source_files.config.group_issues,
            )),
        }
    }
}

/// No one can mend the notes of a tag, so what is wrong with them does not make `--strict` fail.
fn soften_those_about_tags(diagnostics: &mut [Diagnostic]) {
    for it in diagnostics {
        let is_about_a_tag = it.file.as_deref().is_some_and(|name| {
            [excerpts::FILE_NAME, history::FILE_NAME].contains(&last_part(name))
        }) && it.line.is_some();
        if is_about_a_tag && it.severity == Severity::Warning {
            it.severity = Severity::Note;
            it.remedy = "this data was imported from a git tag; to override it, add a release note for that release to the site".into();
        }
    }
}

impl Loader {
    pub fn load(&mut self, source_files: &SourceFiles, drafts: Drafts) -> Loaded {
        let folders = self.read_folders(source_files);
        let notes_read = self.remember(&folders);
        let mut notes = Notes {
            folders,
            introduction: read_introduction(source_files, &[]),
        };
        if drafts == Drafts::LeftOut {
            notes.leave_out_rows_of_drafts(source_files);
        }

        let mut diagnostics = source_files.diagnostics.clone();
        let mut left_behind = left_behind::outside_content(source_files);
        notes.remove_strays(&mut diagnostics);
        let mut requests = Requests {
            links: LinkedFiles::of(notes.all(), drafts),
            named: &source_files.attachments,
        };
        let downloads = notes.take_downloads(&requests);
        if !downloads.is_empty() {
            // A download is no published note, so its own links ask for nothing.
            requests.links = LinkedFiles::of(notes.all(), drafts);
        }
        diagnostics.extend(notes.diagnostics());
        diagnostics.extend(left_behind::diagnostics(source_files, &requests));
        if notes.all().all(|note| note.content.sections.is_empty())
            && !diagnostics.iter().any(Diagnostic::is_error)
        {
            let remedy = "put release notes in content/, list their paths in a project's `notes` setting, or run `relsite import git`";
            diagnostics.push(Diagnostic::warning(
                "no release was found, so the site is empty",
                remedy,
            ));
        }

        let (folders, introduction) = notes.inputs();
        let archive = link::link(folders, introduction, drafts, &mut diagnostics);
        let data = notes.public_data(&requests, &archive, &mut diagnostics);
        let files = [source_files.unread.clone(), downloads, data].concat();
        let files = attachments::choose(files, &requests, &mut left_behind, &mut diagnostics);
        let urls = Urls::new(&archive, files, source_files.config.group_issues);
        diagnostics.extend(urls.dead_links(&archive, drafts));
        diagnostics.extend(left_behind::notes(&left_behind, &archive));
        soften_those_about_tags(&mut diagnostics);
        diagnostics.sort();
        diagnostics.dedup();
        left_behind.sort();
        let archive = Arc::new(archive);
        Loaded {
            answers: Arc::new(Answers::new(Arc::clone(&archive))),
            archive,
            urls: Arc::new(urls),
            diagnostics,
            left_behind,
            notes_read,
        }
    }

    fn read_folders<'a>(&self, source_files: &'a SourceFiles) -> Vec<ReadFolder<'a>> {
        let folders = source_files.projects.par_iter().map(|(name, project)| {
            let (repeats, settings) = (Repeats::default(), Settings::of(&project.config));
            let fingerprint = config::fingerprint(&settings);
            let read_note = |source: &'a NoteSource| {
                let content = match self.cache.get(&(name.clone(), source.file.name.clone())) {
                    Some(cached)
                        if source.files().eq(&cached.files)
                            && cached.settings == fingerprint
                            && cached.name_in_manifest.as_deref() == source.name_in_manifest() =>
                    {
                        Arc::clone(&cached.note)
                    }
                    _ => Arc::new(read(source, &settings, &repeats, &[])),
                };
                ReadNote { source, content }
            };
            ReadFolder {
                name,
                config: &project.config,
                manifest_schemes: &project.manifest_schemes,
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
                        files: source.files().cloned().collect(),
                        name_in_manifest: source.name_in_manifest().map(String::from),
                        settings: folder.settings,
                        note: Arc::clone(content),
                    },
                );
            }
        }
        new_count
    }
}
