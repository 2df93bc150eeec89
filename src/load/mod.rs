//! From a survey of the files to a linked archive, parsing only what changed since the last time.

mod attachments;

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use self::attachments::Links;
use crate::archive::{self, Archive, NoteSource, ProjectSource};
use crate::config::Tracker;
use crate::diagnostic::Diagnostic;
use crate::notes::Drafts;
use crate::parse::{self, Input, Metadata, Parsed, Repeats};
use crate::source::{self, File, Note, Stamp, Survey};

#[derive(Default)]
pub struct Loader {
    settings: Vec<File>,
    /// By project and file name.
    cache: HashMap<(String, String), Cached>,
}

struct Cached {
    stamps: (Stamp, Option<Stamp>),
    parsed: Arc<Parsed>,
}

pub struct Loaded {
    pub archive: Archive,
    /// Sorted by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// How many notes had to be parsed.
    pub parsed: usize,
}

impl Loader {
    pub fn load(&mut self, survey: &Survey, drafts: Drafts) -> Loaded {
        if self.settings != survey.settings {
            *self = Self {
                settings: survey.settings.clone(),
                cache: HashMap::default(),
            };
        }
        let notes = survey.projects.iter().flat_map(|(name, project)| {
            let repeats = Arc::new(Repeats::default());
            project
                .notes
                .iter()
                .map(move |note| (name, project, note, Arc::clone(&repeats)))
        });
        let files: Vec<_> = notes
            .collect::<Vec<_>>()
            .into_par_iter()
            .with_max_len(8)
            .map(|(name, project, note, repeats)| {
                let key = (name.clone(), note.file.name.clone());
                let stamps = (
                    note.file.stamp,
                    note.sidecar.as_ref().map(|sidecar| sidecar.stamp),
                );
                let known = self
                    .cache
                    .get(&key)
                    .filter(|cached| cached.stamps == stamps);
                let parsed = known.map_or_else(
                    || Arc::new(read(note, &project.config.trackers, &repeats)),
                    |cached| Arc::clone(&cached.parsed),
                );
                (key, Cached { stamps, parsed }, known.is_none())
            })
            .collect();
        let parsed = files.iter().filter(|(_, _, is_new)| *is_new).count();
        self.cache = files
            .into_iter()
            .map(|(key, cached, _)| (key, cached))
            .collect();

        let projects = survey.projects.iter().map(|(name, project)| {
            let source = |note: &Note| NoteSource {
                parsed: Arc::clone(&self.cache[&(name.clone(), note.file.name.clone())].parsed),
                file: note.file.clone(),
                inner: note.inner.clone(),
            };
            ProjectSource {
                name: name.clone(),
                config: project.config.clone(),
                notes: project.notes.iter().map(source).collect(),
            }
        });
        let introduction = survey.introduction.clone().map(|file| {
            let note = Note {
                file,
                inner: String::new(),
                sidecar: None,
            };
            NoteSource {
                parsed: Arc::new(read(&note, &survey.config.trackers, &Repeats::default())),
                file: note.file,
                inner: note.inner,
            }
        });
        let mut projects: Vec<_> = projects.collect();

        let mut diagnostics = Vec::new();
        let links = Links::of(
            projects
                .iter()
                .flat_map(|project| &project.notes)
                .chain(&introduction),
            drafts,
        );
        let mut files = survey.attachments.clone();
        for project in &mut projects {
            let downloads = project
                .notes
                .extract_if(.., |note| attachments::is_download(note, &links));
            files.extend(
                downloads
                    .map(|note| note.file)
                    .filter(|file| file.name.starts_with("content/")),
            );
        }
        let attachments = attachments::published(files, &links, &mut diagnostics);
        diagnostics.extend(
            survey
                .passed_over
                .iter()
                .filter_map(attachments::unread_changelog),
        );

        let finds_no_release = projects
            .iter()
            .flat_map(|it| &it.notes)
            .all(|note| note.parsed.releases.is_empty());
        let groups_issues = survey.config.group_issues;
        let sources = archive::Sources {
            projects,
            introduction,
            attachments: &attachments,
            drafts,
            groups_issues,
        };
        let (archive, of_linking) = Archive::link(sources);
        diagnostics.extend(of_linking);
        diagnostics.extend(survey.diagnostics.iter().cloned());
        if finds_no_release && !diagnostics.iter().any(Diagnostic::is_error) {
            let remedy = "put notes in content/, with names that end in .md, or name them in a project's `notes`";
            diagnostics.push(Diagnostic::warning(
                "no release was found, so the site is empty",
                remedy,
            ));
        }
        diagnostics.sort();
        diagnostics.dedup();
        Loaded {
            archive,
            diagnostics,
            parsed,
        }
    }
}

fn read(note: &Note, trackers: &[Tracker], repeats: &Repeats) -> Parsed {
    let sidecar = note.sidecar.as_ref().map(|file| {
        source::read_text(file)
            .and_then(|text| Metadata::from_sidecar(&text))
            .map_err(|error| error.in_file(&file.name))
    });
    let mut parsed = match (source::read_text(&note.file), sidecar.transpose()) {
        (Ok(text), Ok(sidecar)) => {
            let input = Input {
                name: &note.inner,
                text: &text,
                sidecar: &sidecar.unwrap_or_default(),
                trackers,
                repeats,
            };
            if note.is_introduction() {
                parse::introduction(&input)
            } else {
                parse::notes(&input)
            }
        }
        // What cannot be read may be a draft, and then it must not pass for a download.
        (Err(error), _) | (_, Err(error)) => Parsed {
            is_draft: note.sidecar.is_some()
                || parse::has_draft_mark(&source::read_start(&note.file)),
            ..Parsed::failed(error)
        },
    };
    if note.file.stamp.length == 0 && note.sidecar.is_none() && !parsed.releases.is_empty() {
        let remedy = "write the release's notes into it, or delete it";
        parsed.diagnostics.push(Diagnostic::warning(
            "this file is empty, so its release has no notes",
            remedy,
        ));
    }
    for diagnostic in &mut parsed.diagnostics {
        diagnostic
            .file
            .get_or_insert_with(|| note.file.name.clone());
    }
    parsed
}
