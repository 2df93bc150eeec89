//! Finds and reads a site's files. Nothing else reads the disk on the way in.

mod attachments;
mod exclusions;
mod file;
mod link;
mod manifest;
mod named;
mod packages;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

pub use self::file::{File, read_bytes, read_start, read_text};
pub use self::link::locate;
pub use self::manifest::Manifest;
pub use self::named::{PassedOver, Skip};
use self::walk::{Listing, Reach};
pub use self::walk::{RECORD_FOLDER, is_ignored};
use crate::model::config::{self, Config, ProjectConfig};
use crate::model::diagnostic::Diagnostic;
use crate::model::history::{self, excerpts};
use crate::model::version::Scheme;
use crate::read::{format, records};

/// The project that files directly in `content/` form.
pub const MAIN: &str = "main";
const CONFIG: &str = "config.toml";

/// A site's files at one moment: its settings read, its notes only listed.
#[derive(Default)]
pub struct SourceFiles {
    pub config: Config,
    /// The files that settings were read from.
    pub settings: Vec<File>,
    pub projects: BTreeMap<String, ProjectFiles>,
    pub introduction: Option<NoteSource>,
    /// The files of `content/` that are not read. Each is published only if it is asked for.
    pub unread: Vec<File>,
    /// The names of the files that a setting `attachments` asks for.
    pub attachments: BTreeSet<String>,
    /// The files in folders of `notes` that are not read. None is published.
    pub passed_over: Vec<PassedOver>,
    /// The folders there that git ignores.
    pub ignored_folders: BTreeSet<String>,
    /// The files of the site's own theme, by their path inside it.
    pub theme: Vec<(String, File)>,
    /// Files and folders outside `content/` that the settings name, and symbolic links.
    pub elsewhere: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
    /// The project and the name of each note that `notes` has led to.
    named: BTreeSet<(String, String)>,
}

#[derive(Default)]
pub struct ProjectFiles {
    pub config: ProjectConfig,
    pub notes: Vec<NoteSource>,
    /// What `import git` wrote.
    pub history: Option<NoteSource>,
    /// Those of the manifests in the site's folder, where the project's notes are read in place.
    pub manifest_schemes: Vec<Scheme>,
}

/// The files that a note is read from.
pub struct NoteSource {
    pub file: File,
    /// Its path inside its project's folder.
    pub inner: String,
    pub sidecar: Option<File>,
    /// Whether it only lies in a folder of `notes` or matches a glob there, as other files may.
    pub is_only_found: bool,
    pub role: Role,
}

/// Which setting led to a note.
pub enum Role {
    Note,
    Package(String),
    Component(String),
    /// The note is gathered from these files, of which its own is the first.
    Fragments {
        files: Vec<File>,
        package: Option<String>,
    },
}

impl NoteSource {
    pub fn new(inner: &str, file: File) -> Self {
        Self {
            inner: inner.into(),
            file,
            sidecar: None,
            is_only_found: false,
            role: Role::Note,
        }
    }

    pub fn is_introduction(&self) -> bool {
        is_introduction(&self.file)
    }

    pub fn is_from_tags(&self) -> bool {
        self.inner == excerpts::FILE_NAME
    }

    /// All that it is read from.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        let own = match &self.role {
            Role::Fragments { files, .. } => files,
            _ => std::slice::from_ref(&self.file),
        };
        own.iter().chain(&self.sidecar)
    }

    /// The name that a manifest gives its package or its component.
    pub fn name_in_manifest(&self) -> Option<&str> {
        match &self.role {
            Role::Note => None,
            Role::Package(name) | Role::Component(name) => Some(name),
            Role::Fragments { package, .. } => package.as_deref(),
        }
    }
}

impl SourceFiles {
    pub fn of(root: &Path) -> Self {
        Self::with(root, |_| {})
    }

    /// Without the files that `import git` wrote, so that they have no part in the next import.
    pub fn without_imports(root: &Path) -> Self {
        Self::with(root, |project| {
            project.history = None;
            project.notes.retain(|note| !note.is_from_tags());
        })
    }

    fn with(root: &Path, adjust_content: fn(&mut ProjectFiles)) -> Self {
        let mut source_files = Self::default();
        if let Some(file) = File::at(root, CONFIG) {
            source_files.config = source_files.read_settings(file.clone());
            source_files.check_accent(&file);
        }
        source_files.find_content(root);
        source_files.projects.values_mut().for_each(adjust_content);
        source_files.find_attachments();
        source_files.find_notes_elsewhere(root);
        source_files.find_theme(root);
        source_files.find_logo(root, "logo", source_files.config.logo.clone());
        source_files.find_logo(root, "logo_dark", source_files.config.logo_dark.clone());
        source_files
    }

    /// Every file that the site is made from.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        let theme = self.theme.iter().map(|(_, file)| file);
        self.settings.iter().chain(self.content()).chain(theme)
    }

    /// Those that are neither settings nor of the theme.
    pub fn content(&self) -> impl Iterator<Item = &File> {
        let notes = self
            .projects
            .values()
            .flat_map(|project| project.notes.iter().chain(&project.history))
            .chain(&self.introduction);
        let notes = notes.flat_map(NoteSource::files);
        let passed_over = self.passed_over.iter().map(|it| &it.file);
        notes.chain(&self.unread).chain(passed_over)
    }

    /// Settings with a mistake count as empty, so that one run can report the other files' mistakes too.
    fn read_settings<T: Default + DeserializeOwned>(&mut self, file: File) -> T {
        let settings = read_text(&file, &mut self.diagnostics)
            .and_then(|text| config::from_toml(&text))
            .unwrap_or_else(|error| {
                self.diagnostics.push(error.in_file(&file.name));
                T::default()
            });
        self.settings.push(file);
        settings
    }

    fn check_accent(&mut self, file: &File) {
        let Some(accent) = self.config.accent.as_ref().filter(|it| !it.is_known()) else {
            return;
        };
        let text = read_text(file, &mut Vec::new()).unwrap_or_default();
        let line = text
            .lines()
            .position(|it| it.trim_start().starts_with("accent"));
        let warning = Diagnostic::warning(
            format!(
                "the accent `{}` is not a valid colour, so the pages use the default colour",
                accent.0
            ),
            "write a colour such as \"#0b7261\" or \"teal\"",
        );
        self.diagnostics
            .push(warning.in_file(CONFIG).on_line(line.unwrap_or(0) + 1));
    }

    fn find_content(&mut self, root: &Path) {
        let mut own_settings = BTreeMap::new();
        let mut sidecars = Vec::new();
        for file in self.content_files(root) {
            let inside = file.name["content/".len()..].to_owned();
            let (project, inner) = inside.split_once('/').unwrap_or((MAIN, &inside));
            if inner.eq_ignore_ascii_case("project.toml") {
                own_settings.insert(project.to_owned(), self.read_settings(file));
            } else if inner == history::FILE_NAME {
                self.projects.entry(project.into()).or_default().history =
                    Some(NoteSource::new(inner, file));
            } else if inner == excerpts::FILE_NAME {
                self.add_note(project, NoteSource::new(inner, file));
            } else if file.extension() == "toml" {
                sidecars.push(file);
            } else if !is_read(&file) {
                self.unread.push(file);
            } else if inner == inside && is_introduction(&file) {
                self.introduction = Some(NoteSource::new("", file));
            } else {
                self.add_note(project, NoteSource::new(inner, file));
            }
        }
        self.pair_sidecars(sidecars);
        for name in self.config.projects.keys().chain(own_settings.keys()) {
            self.projects.entry(name.clone()).or_default();
        }
        for (name, project) in &mut self.projects {
            project.config = self
                .config
                .project(name, own_settings.remove(name).unwrap_or_default());
        }
    }

    fn content_files(&mut self, root: &Path) -> Vec<File> {
        if root.join("content").is_dir() {
            return self.walk(root, "content");
        }
        // Settings with a mistake may well name the notes.
        let mut projects = self.config.projects.values();
        if self.diagnostics.is_empty() && !projects.any(ProjectConfig::names_a_place) {
            let message = format!("there is no content/ folder in {}", root.display());
            let remedy =
                "run `relsite init` to create a site, or pass the site's folder with --root";
            self.diagnostics.push(Diagnostic::error(message, remedy));
        }
        Vec::new()
    }

    /// The sidecar of `1.2.0.md` is `1.2.0.toml` or `1.2.0.md.toml`, in any letter case.
    fn pair_sidecars(&mut self, sidecars: Vec<File>) {
        let by_stem: BTreeMap<_, _> = sidecars
            .iter()
            .map(|file| (file.stem().to_lowercase(), file))
            .collect();
        let mut used = BTreeSet::new();
        let of_projects = self.projects.values_mut().flat_map(|it| &mut it.notes);
        for note in of_projects.chain(&mut self.introduction) {
            let names = [note.file.stem(), &note.file.name];
            if let Some(&sidecar) = names
                .iter()
                .find_map(|name| by_stem.get(&name.to_lowercase()))
            {
                used.insert(&sidecar.name);
                note.sidecar = Some(sidecar.clone());
            }
        }
        let orphans = sidecars.iter().filter(|file| !used.contains(&file.name));
        self.unread.extend(orphans.cloned());
    }

    fn find_notes_elsewhere(&mut self, root: &Path) {
        let named: Vec<_> = self
            .projects
            .iter()
            .map(|(name, project)| (name.clone(), project.config.clone()))
            .collect();
        for (project, config) in named {
            for path in &config.notes {
                self.add_named_notes(root, &project, path);
            }
            for path in &config.package_notes {
                self.add_notes_of_packages(root, &project, path, Role::Package);
            }
            for path in &config.component_notes {
                self.add_notes_of_packages(root, &project, path, Role::Component);
            }
            if !config.fragments.is_empty() {
                let released = self.released_fragments(&project);
                for folder in &config.fragments {
                    self.add_fragments(root, &project, folder, &released);
                }
            }
        }
        // What one path of a setting passes over, another may name.
        let notes = self.projects.values().flat_map(|project| &project.notes);
        let read = notes.flat_map(NoteSource::files);
        let mut seen: BTreeSet<_> = read.map(|file| file.name.clone()).collect();
        self.passed_over
            .retain(|it| seen.insert(it.file.name.clone()));
    }

    fn find_theme(&mut self, root: &Path) {
        let folder = format!("themes/{}", self.config.theme());
        if root.join(&folder).is_dir() {
            let files = self.walk(root, &folder).into_iter();
            self.theme = files
                .map(|file| (file.name[folder.len() + 1..].to_owned(), file))
                .collect();
        } else if self.config.theme() != "default" {
            self.refuse_setting(
                format!("the theme folder {folder} does not exist"),
                "create the folder, or remove the `theme` setting to use the built-in theme",
            );
        }
    }

    fn find_logo(&mut self, root: &Path, setting: &str, path: Option<String>) {
        let Some(logo) = &path else {
            return;
        };
        self.elsewhere.push(root.join(logo));
        match File::at(root, logo) {
            Some(file) => self
                .theme
                .push((format!("assets/{setting}.{}", file.extension()), file)),
            None => self.refuse_setting(
                format!("the logo {logo} does not exist"),
                &format!(
                    "correct the `{setting}` setting; the path is relative to the site's folder"
                ),
            ),
        }
    }

    fn walk(&mut self, root: &Path, folder: &str) -> Vec<File> {
        self.take(walk::list(
            root,
            folder,
            self.config.output(),
            Reach::Everything,
        ))
    }

    fn take(&mut self, listing: Listing) -> Vec<File> {
        self.elsewhere.extend(listing.links);
        self.diagnostics.extend(listing.diagnostics);
        listing.files
    }

    fn add_note(&mut self, project: &str, note: NoteSource) {
        self.projects
            .entry(project.into())
            .or_default()
            .notes
            .push(note);
    }

    fn refuse_setting(&mut self, message: String, remedy: &str) {
        self.diagnostics
            .push(Diagnostic::error(message, remedy).in_file(CONFIG));
    }
}

/// Those down to `depth` that git does not ignore.
pub fn files_of_repository(root: &Path, depth: usize) -> Vec<File> {
    walk::list(
        root,
        "",
        Config::default().output(),
        Reach::Repository { depth },
    )
    .files
}

/// Whether a file may be notes or data.
fn is_read(file: &File) -> bool {
    format::is_note(&file.name) || records::is_data(&file.name, || read_start(file))
}

fn is_introduction(file: &File) -> bool {
    file.base_stem().eq_ignore_ascii_case("_index")
}
