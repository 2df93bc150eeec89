//! Finds the notes that a project's setting `notes` names: a file, a folder or a glob.

use std::path::{MAIN_SEPARATOR, Path};

use globset::GlobBuilder;

use super::walk::{self, Reach};
use super::{CONFIG, File, NoteSource, Survey, is_read};
use crate::format;
use crate::text::pattern;

/// A folder with one of these is a package, full of files that are no notes.
const MANIFESTS: [&str; 12] = [
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "setup.py",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "composer.json",
    "pubspec.yaml",
    "mix.exs",
    "Gemfile",
];

impl Survey {
    pub(super) fn add_named_notes(&mut self, root: &Path, project: &str, written: &str) {
        let path = written.replace(MAIN_SEPARATOR, "/");
        let path = path.trim_start_matches("./").trim_end_matches('/');
        if root.join(path).is_dir() {
            let files = self.walk_repository(root, path, usize::MAX);
            return self.add_found(root, project, path, files);
        }
        if let Some(file) = File::at(root, path) {
            self.elsewhere.push(root.join(path));
            return self.add_note_in_place(root, project, NoteSource::new(path, file));
        }
        if is_glob(path) {
            return self.add_matches(root, project, path);
        }
        self.elsewhere.push(root.join(path));
        let message = format!(
            "the notes of project `{project}` are said to be in {path}, which does not exist"
        );
        self.refuse_setting(
            message,
            "correct `notes`; a path starts from the site's folder",
        );
    }

    /// A folder that the glob matches counts with all that is in it.
    fn add_matches(&mut self, root: &Path, project: &str, glob: &str) {
        let matcher = match GlobBuilder::new(glob).literal_separator(true).build() {
            Ok(glob) => glob.compile_matcher(),
            Err(error) => {
                let remedy = "correct `notes`; a glob is written like packages/*/CHANGELOG.md";
                return self
                    .refuse_setting(format!("`{glob}` is no glob: {}", error.kind()), remedy);
            }
        };
        let parts: Vec<_> = glob.split('/').collect();
        let (fixed, open) = parts.split_at(parts.iter().take_while(|part| !is_glob(part)).count());
        let folder = fixed.join("/");
        let names_files = format::is_note(glob) && !glob.contains("**");
        let mut files = Vec::new();
        if root.join(&folder).is_dir() {
            files = self.walk_repository(
                root,
                &folder,
                if names_files { open.len() } else { usize::MAX },
            );
        }
        files.retain(|file| {
            Path::new(&file.name)
                .ancestors()
                .any(|path| matcher.is_match(path))
        });
        if files.is_empty() {
            let message = format!(
                "the notes of project `{project}` are said to be in {glob}, which matches no file"
            );
            let remedy = "correct `notes`; a glob starts from the site's folder, and passes over what git ignores";
            self.refuse_setting(message, remedy);
        }
        self.add_found(root, project, &folder, files);
    }

    fn walk_repository(&mut self, root: &Path, folder: &str, depth: usize) -> Vec<File> {
        self.elsewhere.push(root.join(folder));
        self.take(walk::list(
            root,
            folder,
            self.config.output(),
            Reach::Repository { depth },
        ))
    }

    fn add_found(&mut self, root: &Path, project: &str, folder: &str, files: Vec<File>) {
        for file in files {
            let inner = file.name[folder.len()..].trim_start_matches('/').to_owned();
            let is_in_content = file.name.starts_with("content/") && folder.is_empty();
            if is_in_content
                || is_other_document(file.base_stem())
                || is_other_file_of_package(&file, &inner)
            {
                continue;
            }
            if is_read(&file) {
                let note = NoteSource {
                    is_only_found: true,
                    ..NoteSource::new(&inner, file)
                };
                self.add_note_in_place(root, project, note);
            } else {
                self.passed_over.push(file);
            }
        }
    }

    /// Among a repository's other files, only the exact name makes a sidecar.
    fn add_note_in_place(&mut self, root: &Path, project: &str, mut note: NoteSource) {
        let names = [note.file.stem(), &note.file.name].map(|name| format!("{name}.toml"));
        note.sidecar = names
            .iter()
            .filter(|name| *name != CONFIG)
            .find_map(|name| File::at(root, name));
        if !note.is_only_found {
            self.elsewhere.extend(names.map(|name| root.join(name)));
        }
        // Two paths of the setting may lead to one file.
        if self
            .named
            .insert((project.to_owned(), note.file.name.clone()))
        {
            self.add_note(project, note);
        }
    }
}

fn is_glob(path: &str) -> bool {
    path.contains(['*', '?', '[', '{'])
}

/// What repositories keep beside their notes. It may well name a version in a heading.
fn is_other_document(stem: &str) -> bool {
    pattern!(r"(?i)^(contributing|licen[cs]e|copying|security|code[-_]of[-_]conduct|authors|_?template|package(-lock)?|[tj]sconfig.*)$")
        .is_match(stem)
}

pub fn is_package(folder: &Path) -> bool {
    MANIFESTS.iter().any(|name| folder.join(name).is_file())
}

/// In a package, a note is named like one or lies in a folder that is.
fn is_other_file_of_package(file: &File, inner: &str) -> bool {
    let has_name_of_notes = format::stem(inner)
        .split('/')
        .any(format::is_named_as_notes);
    let mut folders = file.path.ancestors().skip(1).take(inner.split('/').count());
    !has_name_of_notes && folders.any(is_package)
}
