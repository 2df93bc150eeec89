//! Finds and reads a site's files. Nothing else reads the disk on the way in.

mod file;
mod link;
mod walk;

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

pub use self::file::{File, Stamp, read_bytes, read_start, read_text};
pub use self::link::locate;
pub use self::walk::{RECORD_FOLDER, is_ignored};
use crate::config::{self, Config, ProjectConfig};
use crate::diagnostic::{Diagnostic, did_you_mean};

/// The project that files directly in `content/` form.
const MAIN: &str = "main";

/// A site's files at one moment: its settings read, its notes only listed.
#[derive(Default)]
pub struct Survey {
    pub config: Config,
    /// The files that settings were read from.
    pub settings: Vec<File>,
    pub projects: BTreeMap<String, ProjectFiles>,
    pub introduction: Option<File>,
    pub attachments: Vec<File>,
    /// The files of the site's own theme, by their path inside it.
    pub theme: Vec<(String, File)>,
    /// The files in folders of `notes` that are no notes. They are not published.
    pub passed_over: Vec<File>,
    /// Files and folders outside `content/` that the settings name, and symbolic links.
    pub elsewhere: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct ProjectFiles {
    pub config: ProjectConfig,
    pub notes: Vec<Note>,
}

pub struct Note {
    pub file: File,
    /// Its path inside its project's folder.
    pub inner: String,
    pub sidecar: Option<File>,
}

impl Note {
    pub fn is_introduction(&self) -> bool {
        is_introduction(&self.file)
    }
}

impl Survey {
    pub fn of(root: &Path) -> Self {
        let mut survey = Self::default();
        let config = File::at(root, "config.toml");
        survey.config = config
            .map(|file| survey.read_settings(file))
            .unwrap_or_default();
        survey.content(root);
        survey.notes_elsewhere(root);
        survey.find_theme(root);
        survey
    }

    /// Every file that the site is made from.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        let notes = self.projects.values().flat_map(|project| &project.notes);
        let notes = notes.flat_map(|note| [&note.file].into_iter().chain(&note.sidecar));
        let theme = self.theme.iter().map(|(_, file)| file);
        self.settings
            .iter()
            .chain(notes)
            .chain(&self.introduction)
            .chain(&self.attachments)
            .chain(theme)
    }

    fn read_settings<T: Default + serde::de::DeserializeOwned>(&mut self, file: File) -> T {
        let settings = read_text(&file).and_then(|text| config::from_toml(&text));
        let settings = settings.map_err(|error| self.diagnostics.push(error.in_file(&file.name)));
        self.settings.push(file);
        settings.unwrap_or_default()
    }

    fn content(&mut self, root: &Path) {
        let mut configs: BTreeMap<String, ProjectConfig> = self
            .config
            .projects
            .keys()
            .map(|name| (name.clone(), ProjectConfig::default()))
            .collect();
        let mut sidecars = BTreeMap::new();
        if root.join("content").is_dir() {
            for file in self.walk(root, "content") {
                let inside = file.name["content/".len()..].to_owned();
                let (project, inner) = inside.split_once('/').unwrap_or((MAIN, &inside));
                match file.extension().as_str() {
                    "toml" if inner.eq_ignore_ascii_case("project.toml") => {
                        _ = configs.insert(project.into(), self.read_settings(file))
                    }
                    "toml" => _ = sidecars.insert(file.stem().to_lowercase(), (file, false)),
                    _ if inner == inside && is_note(&file) && is_introduction(&file) => {
                        self.introduction = Some(file)
                    }
                    _ if is_note(&file) => self.add_note(project, inner, file),
                    _ => self.attachments.push(file),
                }
            }
        } else if self
            .config
            .projects
            .values()
            .all(|project| project.notes.is_empty())
        {
            let remedy =
                "run `relsite init` to start a site, or name the site's folder with --root";
            self.diagnostics.push(Diagnostic::error(
                format!("there is no content/ folder in {}", root.display()),
                remedy,
            ));
        }
        for note in self
            .projects
            .values_mut()
            .flat_map(|project| &mut project.notes)
        {
            let key = [note.file.stem(), &note.file.name]
                .map(str::to_lowercase)
                .into_iter()
                .find(|key| sidecars.contains_key(key));
            if let Some((sidecar, is_used)) = key.and_then(|key| sidecars.get_mut(&key)) {
                (note.sidecar, *is_used) = (Some(sidecar.clone()), true);
            }
        }
        for (file, _) in sidecars.into_values().filter(|(_, is_used)| !is_used) {
            let hint = did_you_mean(file.base_name(), ["project.toml"]);
            let remedy =
                format!("{hint}a sidecar has the name of its note, as 1.2.0.toml has of 1.2.0.md");
            self.diagnostics.push(
                Diagnostic::warning("no note has the name of this metadata file", remedy)
                    .in_file(&file.name),
            );
            self.attachments.push(file);
        }
        configs
            .keys()
            .for_each(|name| _ = self.projects.entry(name.clone()).or_default());
        for (name, project) in &mut self.projects {
            project.config = self
                .config
                .project(name, configs.remove(name).unwrap_or_default());
        }
    }

    fn notes_elsewhere(&mut self, root: &Path) {
        let named = |(name, project): (&String, &ProjectFiles)| {
            project
                .config
                .notes
                .iter()
                .map(|path| (name.clone(), path.clone()))
                .collect::<Vec<_>>()
        };
        for (project, path) in self.projects.iter().flat_map(named).collect::<Vec<_>>() {
            let path = path.replace(MAIN_SEPARATOR, "/");
            let path = path.trim_start_matches("./").trim_end_matches('/');
            self.elsewhere.push(root.join(path));
            if root.join(path).is_dir() {
                for file in self.walk(root, path) {
                    if is_note(&file) {
                        self.add_note(&project, &file.name.clone()[path.len() + 1..], file);
                    } else {
                        self.passed_over.push(file);
                    }
                }
            } else if let Some(file) = File::at(root, path) {
                self.add_note(&project, path, file);
            } else {
                let message = format!(
                    "the notes of project `{project}` are said to be in {path}, which does not exist"
                );
                self.diagnostics.push(
                    Diagnostic::error(
                        message,
                        "correct `notes`; a path starts from the site's folder",
                    )
                    .in_file("config.toml"),
                );
            }
        }
    }

    fn walk(&mut self, root: &Path, folder: &str) -> Vec<File> {
        let listing = walk::list(root, folder, self.config.output());
        self.elsewhere.extend(listing.links);
        self.diagnostics.extend(listing.diagnostics);
        listing.files
    }

    fn add_note(&mut self, project: &str, inner: &str, file: File) {
        self.projects
            .entry(project.into())
            .or_default()
            .notes
            .push(Note {
                file,
                inner: inner.into(),
                sidecar: None,
            });
    }

    fn find_theme(&mut self, root: &Path) {
        let folder = format!("themes/{}", self.config.theme());
        if root.join(&folder).is_dir() {
            let files = self.walk(root, &folder);
            self.theme = files
                .into_iter()
                .map(|file| (file.name[folder.len() + 1..].to_owned(), file))
                .collect();
        } else if self.config.theme() != "default" {
            let error = Diagnostic::error(
                format!("there is no folder {folder}"),
                "create it, or remove `theme` to use the built-in one",
            );
            self.diagnostics.push(error.in_file("config.toml"));
        }
        let Some(logo) = &self.config.logo else {
            return;
        };
        self.elsewhere.push(root.join(logo));
        match File::at(root, logo) {
            Some(file) => self
                .theme
                .push((format!("assets/logo.{}", file.extension()), file)),
            None => {
                let error = Diagnostic::error(
                    format!("the logo {logo} does not exist"),
                    "correct `logo`; a path starts from the site's folder",
                );
                self.diagnostics.push(error.in_file("config.toml"));
            }
        }
    }
}

fn is_note(file: &File) -> bool {
    matches!(
        file.extension().as_str(),
        "md" | "markdown" | "txt" | "json"
    )
}

fn is_introduction(file: &File) -> bool {
    file.base_stem().eq_ignore_ascii_case("_index")
}
