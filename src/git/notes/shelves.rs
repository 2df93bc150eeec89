//! Where in a commit the notes of a package may lie. Files are renamed and split over the years, so a name is judged
//! anew in each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashMap;

use crate::git::Folder;
use crate::git::objects::Objects;
use crate::model::diagnostic::Result;
use crate::model::history::Tag;
use crate::model::release_name::ReleaseName;
use crate::model::text::{folder_of, last_part, pattern};
use crate::read::format::{self, places};
use crate::read::source::Role;

/// `docs/source/en/releases/1.2.0.rst` is this many folders below its package.
const MAX_DEPTH: usize = 4;

/// The folders with the notes of a project, or of one of its components.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shelf {
    pub component: Option<String>,
    folders: Vec<String>,
    /// The paths that the checkout's notes have.
    files: BTreeSet<String>,
}

/// By package. `top` is that of the clone's work tree.
pub fn of(
    tags: &[Tag],
    folder: &Folder,
    top: Option<&Path>,
) -> BTreeMap<Option<String>, Vec<Shelf>> {
    let mut shelves: BTreeMap<(Option<String>, Option<String>), Shelf> = BTreeMap::new();
    let notes = folder.archive.catalog.notes.rows();
    let notes: HashMap<_, _> = notes.iter().map(|it| (&it.name, it)).collect();
    for source in &folder.files.notes {
        let note = notes
            .get(&source.file.name)
            .filter(|it| !it.content.sections.is_empty());
        let (component, path) = match (&source.role, relative(&source.file.path, top)) {
            (Role::Component(name), Some(path)) => (Some(name.clone()), path),
            (Role::Note | Role::Package(_), Some(path)) if note.is_some() => (None, path),
            _ => continue,
        };
        let project = note
            .and_then(|it| it.project)
            .filter(|_| component.is_none());
        let package = project.and_then(|id| folder.archive[id].package.clone());
        let shelf = shelves.entry((package, component)).or_default();
        shelf.add_folder(folder_of(&path));
        shelf.files.insert(path);
    }
    for package in tags.iter().map(|it| &it.package).collect::<BTreeSet<_>>() {
        let shelf = shelves.entry((package.clone(), None)).or_default();
        let names = match package {
            Some(name) => vec![last_part(name)],
            None => {
                shelf.add_folder("");
                folder.own_names().collect()
            }
        };
        // The folder of a component may have the project's name.
        for name in names
            .into_iter()
            .filter(|_| folder.config().component_notes.is_empty() || package.is_some())
        {
            for above in ["", "packages/", "crates/"] {
                shelf.add_folder(&[above, name].concat());
            }
        }
    }
    let mut by_package: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for ((package, component), shelf) in shelves {
        by_package
            .entry(package)
            .or_default()
            .push(Shelf { component, ..shelf });
    }
    by_package
}

/// The path of a file or a folder from the top of the clone, if it is in there.
pub fn relative(path: &Path, top: Option<&Path>) -> Option<String> {
    let path = path.canonicalize().ok()?;
    let parts: Option<Vec<_>> = path
        .strip_prefix(top?)
        .ok()?
        .iter()
        .map(|it| it.to_str())
        .collect();
    Some(parts?.join("/"))
}

impl Shelf {
    fn add_folder(&mut self, folder: &str) {
        if !self.folders.iter().any(|it| it == folder) {
            self.folders.push(folder.into());
        }
    }

    /// The path and the id of each file that may be notes, likeliest first.
    pub fn files_at(&self, commit: &str, objects: &mut Objects) -> Result<Vec<(String, String)>> {
        let mut waiting = Vec::new();
        for folder in &self.folders {
            waiting.push((folder.clone(), 0, objects.entries_at(commit, folder)?));
        }
        let (mut files, mut done) = (Vec::new(), 0);
        while let Some((folder, depth, entries)) = waiting.get(done).cloned() {
            done += 1;
            let holds_notes = folder.split('/').any(places::holds_notes);
            for entry in entries.iter() {
                let path = || {
                    [
                        folder.as_str(),
                        if folder.is_empty() { "" } else { "/" },
                        &entry.name,
                    ]
                    .concat()
                };
                let is_note = || {
                    places::is_own_changelog(&entry.name)
                        || self.files.contains(&path())
                        || (holds_notes && format::is_note_by_name(&entry.name))
                };
                if entry.is_folder {
                    let may_hold_notes =
                        places::holds_notes(&entry.name) || places::is_documentation(&entry.name);
                    if may_hold_notes && depth < MAX_DEPTH && !self.folders.contains(&path()) {
                        waiting.push((path(), depth + 1, objects.entries(&entry.id)?));
                    }
                } else if is_note() && !format::is_json(&entry.name) {
                    // Metadata beside a note may mark a draft in it.
                    let sidecars =
                        [format::stem(&entry.name), &entry.name].map(|it| format!("{it}.toml"));
                    match entries.iter().find(|it| sidecars.contains(&it.name)) {
                        Some(sidecar)
                            if objects
                                .text(&sidecar.id)?
                                .lines()
                                .any(format::marks_a_draft) => {}
                        _ => files.push((path(), entry.id.clone())),
                    }
                }
            }
        }
        files.sort_by_key(|(path, _)| !self.files.contains(path));
        Ok(files)
    }
}

/// The 1 and the 2 of `ChangeLog-1.2.md`, which has no other stream, unlike `CHANGES_BEFORE_1.2.md`.
pub fn numbers_in_name(path: &str) -> Option<Vec<u64>> {
    let stem = format::stem(last_part(path));
    let is_archive =
        pattern!(r"(?i)^[0-9]+[-_]\pL|[-_.](pre|before|until)[-_.]?v?[0-9]").is_match(stem);
    let name =
        ReleaseName::from_file_name(stem).filter(|it| !is_archive && it.version().is_numbered())?;
    Some(name.version().numbers().to_vec())
}
