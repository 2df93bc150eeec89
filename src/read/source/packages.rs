//! Finds the notes that the settings `package_notes`, `component_notes` and `fragments` name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::walk::{self, Reach};
use super::{File, Manifest, NoteSource, PassedOver, Role, Skip, SourceFiles, read_text};
use crate::model::history::excerpts::Excerpts;
use crate::model::text::folder_of;
use crate::read::format::places;

impl SourceFiles {
    /// Each note that `path` leads to is that of the package around it. `role` is given that package's name.
    pub(super) fn add_notes_of_packages(
        &mut self,
        root: &Path,
        project: &str,
        path: &str,
        role: fn(String) -> Role,
    ) {
        let known = self.projects.get(project).map_or(0, |it| it.notes.len());
        self.add_named_notes(root, project, path);
        let notes = &mut self.projects.entry(project.into()).or_default().notes;
        let mut by_folder = BTreeMap::new();
        for note in notes.split_off(known) {
            let folder = note
                .file
                .name
                .rsplit('/')
                .nth(1)
                .unwrap_or(project)
                .to_owned();
            let package = by_folder
                .entry(folder_of(&note.file.name).to_owned())
                .or_insert_with(|| package_around(root, &note.file));
            match package.as_ref() {
                Some(Manifest {
                    is_private: true, ..
                }) => self.passed_over.push(PassedOver {
                    file: note.file,
                    reason: Skip::Private,
                }),
                manifest => notes.push(NoteSource {
                    role: role(manifest.map_or(folder, |it| it.name.clone())),
                    ..note
                }),
            }
        }
    }

    /// Those that no tag holds are one note. Git keeps no empty folder, so one that is missing has none.
    pub(super) fn add_fragments(
        &mut self,
        root: &Path,
        project: &str,
        folder: &str,
        released: &BTreeSet<String>,
    ) {
        let folder = folder.trim_start_matches("./").trim_end_matches('/');
        self.elsewhere.push(root.join(folder));
        if !root.join(folder).is_dir() {
            return;
        }
        let listing = walk::list(
            root,
            folder,
            self.config.output(),
            Reach::Repository { depth: 1 },
        );
        let mut files = self.take(listing);
        files.retain(|file| {
            places::may_be_fragment(file.base_name()) && !released.contains(&file.name)
        });
        let Some(first) = files.first().cloned() else {
            return;
        };
        let manifest = package_around(root, &first);
        if manifest.as_ref().is_none_or(|it| !it.is_private) {
            let package = manifest.map(|it| it.name);
            let note = NoteSource {
                role: Role::Fragments { files, package },
                ..NoteSource::new("", first)
            };
            self.add_note(project, note);
        }
    }

    /// The fragments that the last import found in a tag. A damaged file is reported when it is read as notes.
    pub(super) fn released_fragments(&self, project: &str) -> BTreeSet<String> {
        let mut notes = self.projects[project].notes.iter();
        let text = notes
            .find(|it| it.is_from_tags())
            .and_then(|it| read_text(&it.file, &mut Vec::new()).ok());
        let excerpts = text.and_then(|text| Excerpts::parse(&text).ok());
        excerpts.map(|(it, _)| it.released).unwrap_or_default()
    }
}

/// The nearest one, unless that is the whole repository.
fn package_around(root: &Path, file: &File) -> Option<Manifest> {
    let folders = Path::new(&file.name).ancestors().skip(1);
    let mut inner = folders.take_while(|it| it.file_name().is_some());
    inner.find_map(|folder| Manifest::in_folder(&root.join(folder)))
}
