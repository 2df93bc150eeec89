//! Finds the notes that a project's setting `notes` names: a file, a folder or a glob.

use std::path::{MAIN_SEPARATOR, Path};

use foldhash::HashSet;
use globset::{GlobBuilder, GlobMatcher};

use super::manifest::{self, PackageFolders};
use super::walk::{self, Reach};
use super::{CONFIG, File, NoteSource, SourceFiles, is_read};
use crate::model::text::pattern;
use crate::read::format;

/// A file in a folder of `notes` that is not read.
pub struct PassedOver {
    pub file: File,
    pub reason: Skip,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    /// Its name or its format is not that of notes, or it lies in a package that has a changelog.
    NoNote,
    IgnoredByGit,
    /// It lies in a package that has no changelog, so it may be what stands in for one.
    InPackage,
    /// The manifest of its package says that this is not published.
    Private,
}

impl SourceFiles {
    pub(super) fn add_named_notes(&mut self, root: &Path, project: &str, written: &str) {
        let files = self.projects.entry(project.into()).or_default();
        files.manifest_schemes = manifest::schemes_in(root);
        let path = written.replace(MAIN_SEPARATOR, "/");
        let path = path.trim_start_matches("./").trim_end_matches('/');
        if root.join(path).is_dir() {
            let files = self.walk_repository(root, path, usize::MAX, |_| true);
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
            "project `{project}` is set to read release notes from {path}, which does not exist"
        );
        self.refuse_setting(
            message,
            "correct the `notes` setting; paths are relative to the site's folder",
        );
    }

    /// A folder that the glob matches counts with all that is in it.
    fn add_matches(&mut self, root: &Path, project: &str, glob: &str) {
        let matcher = match compile_glob(glob) {
            Ok(matcher) => matcher,
            Err(message) => {
                let remedy =
                    "correct the `notes` setting; a glob looks like packages/*/CHANGELOG.md";
                return self.refuse_setting(message, remedy);
            }
        };
        let parts: Vec<_> = glob.split('/').collect();
        let (fixed, open) = parts.split_at(parts.iter().take_while(|part| !is_glob(part)).count());
        let folder = fixed.join("/");
        let names_files = format::is_note(glob) && !glob.contains("**");
        let mut files = Vec::new();
        if root.join(&folder).is_dir() {
            let depth = if names_files { open.len() } else { usize::MAX };
            let matches = |name: &str| Path::new(name).ancestors().any(|it| matcher.is_match(it));
            files = self.walk_repository(root, &folder, depth, matches);
        }
        if files.is_empty() {
            let message = format!(
                "project `{project}` is set to read release notes from {glob}, which matches no file"
            );
            let remedy = "correct the `notes` setting; globs are relative to the site's folder, and skip the files that git ignores";
            self.refuse_setting(message, remedy);
        }
        self.add_found(root, project, &folder, files);
    }

    /// The files that are `wanted`, by their names, and that git does not ignore.
    fn walk_repository(
        &mut self,
        root: &Path,
        folder: &str,
        depth: usize,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<File> {
        self.elsewhere.push(root.join(folder));
        let reach = Reach::Repository { depth };
        let mut listing = walk::list(root, folder, self.config.output(), reach);
        listing.files.retain(|file| is_wanted(&file.name));
        for file in listing.ignored_files.drain(..) {
            if is_wanted(&file.name) {
                let reason = Skip::IgnoredByGit;
                self.passed_over.push(PassedOver { file, reason });
            }
        }
        let ignored_folders = listing.ignored_folders.drain(..);
        self.ignored_folders
            .extend(ignored_folders.filter(|name| is_wanted(name)));
        self.take(listing)
    }

    fn add_found(&mut self, root: &Path, project: &str, folder: &str, files: Vec<File>) {
        let changelogs = files.iter().filter(|file| format::is_changelog(&file.name));
        let with_changelog: HashSet<_> = changelogs
            .filter_map(|file| Some(file.path.parent()?.to_owned()))
            .collect();
        let mut packages = PackageFolders::default();
        for file in files {
            if file.name.starts_with("content/") && folder.is_empty() {
                continue;
            }
            let inner = file.name[folder.len()..].trim_start_matches('/').to_owned();
            let skip = match package_around_other_file(&file, &inner, &mut packages) {
                _ if is_other_document(file.base_stem()) => Some(Skip::NoNote),
                Some(package) if with_changelog.contains(package) => Some(Skip::NoNote),
                Some(_) => Some(Skip::InPackage),
                None if is_read(&file) => None,
                None => Some(Skip::NoNote),
            };
            if let Some(reason) = skip {
                self.passed_over.push(PassedOver { file, reason });
                continue;
            }
            let note = NoteSource {
                is_only_found: true,
                ..NoteSource::new(&inner, file)
            };
            self.add_note_in_place(root, project, note);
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

pub(super) fn is_glob(path: &str) -> bool {
    path.contains(['*', '?', '[', '{'])
}

/// The error is the message for the user.
pub(super) fn compile_glob(glob: &str) -> Result<GlobMatcher, String> {
    match GlobBuilder::new(glob).literal_separator(true).build() {
        Ok(compiled) => Ok(compiled.compile_matcher()),
        Err(error) => Err(format!("`{glob}` is not a valid glob: {}", error.kind())),
    }
}

/// What repositories keep beside their notes. It may well name a version in a heading.
fn is_other_document(stem: &str) -> bool {
    pattern!(r"(?i)^(contributing|licen[cs]e|copying|security|code[-_]of[-_]conduct|authors|_?template|package(-lock)?|[tj]sconfig.*)$")
        .is_match(stem)
}

/// In a package, a note is named like one or lies in a folder that is. This gives the package of any other file.
fn package_around_other_file<'a>(
    file: &'a File,
    inner: &str,
    packages: &mut PackageFolders,
) -> Option<&'a Path> {
    let mut names = format::stem(inner).split('/');
    if names.any(format::is_named_as_notes) {
        return None;
    }
    let mut folders = file.path.ancestors().skip(1).take(inner.split('/').count());
    folders.find(|folder| packages.contains(folder))
}
