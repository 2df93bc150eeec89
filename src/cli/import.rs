//! `relsite import git`.

use std::fs;
use std::path::Path;

use super::arguments::ImportGit;
use super::load::Loaded;
use super::terminal::Terminal;
use super::{Outcome, choice, coverage, directory};
use crate::git::{self, Folder, LocalClone};
use crate::link::ProjectId;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::history::{self, excerpts};
use crate::model::reference::Repository;
use crate::model::text::{count, pattern};
use crate::read::source::{self, File, MAIN, ProjectFiles, SourceFiles};

pub fn run(root: &Path, options: &ImportGit, terminal: Terminal) -> Outcome {
    let place = options.repository.as_deref().unwrap_or(root);
    let clone = LocalClone::open(place)?;
    clone.git.refuse_part_of_history()?;
    if clone.tags.is_empty() {
        let remedy =
            "run `git fetch --tags` in that clone, or tag each release, as in `git tag v1.0.0`";
        return Err(Diagnostic::error(format!("{} has no tags", place.display()), remedy).into());
    }
    import(root, &clone, options.project.as_deref(), terminal)?;
    coverage::report_on_site(root, terminal);
    Ok(())
}

/// Writes the files of one project.
pub fn import(
    root: &Path,
    clone: &LocalClone,
    project: Option<&str>,
    terminal: Terminal,
) -> Outcome {
    let mut source_files = source_files_without_imports(root)?;
    let mut loaded = super::load(&source_files);
    loaded.diagnostics.retain(Diagnostic::is_error);
    terminal.verdict(&loaded.diagnostics, false)?;
    let archive = &loaded.archive;

    let name = folder_name(root, &source_files, &loaded, project)?;
    let files = source_files
        .projects
        .remove(&name)
        .unwrap_or_else(|| ProjectFiles {
            config: source_files.config.project(&name, Default::default()),
            ..ProjectFiles::default()
        });
    let [history_file, notes_file] =
        [history::FILE_NAME, excerpts::FILE_NAME].map(|it| file_name(root, &name, it));
    refuse_newer_format(root, &history_file, history::is_of_newer_format)?;
    refuse_newer_format(root, &notes_file, excerpts::is_of_newer_format)?;
    let has_releases =
        |&id: &ProjectId| archive[id].folder == name && !archive[id].releases.is_empty();
    let of_remote = || Repository::of_remote(&clone.git.origin()?);
    let folder = Folder {
        archive,
        name: &name,
        files: &files,
        repository: files.config.repository.clone().or_else(of_remote),
        projects: archive
            .catalog
            .projects
            .ids()
            .filter(has_releases)
            .collect(),
    };
    let mut tags = git::releases(&clone.tags, &folder);
    if tags.is_empty() {
        let message = format!(
            "the clone has tags, such as {}, but no tag matches a version of the project {name}",
            clone.tags[0].name
        );
        let remedy =
            "pass the path of this project's repository, or choose another project with --project";
        return Err(Diagnostic::error(message, remedy).into());
    }
    let drafts: Vec<_> = tags.extract_if(.., |tag| folder.is_draft(tag)).collect();

    let steps = terminal.steps();
    steps.begin(&format!(
        "Reading the commits of {}",
        count(tags.len(), "tag")
    ));
    let keeps_titles = files
        .config
        .changes_from_git
        .unwrap_or(folder.projects.is_empty());
    let record = git::history(tags, &drafts, clone, &folder, keeps_titles)?;
    steps.begin("Reading the release notes at each tag");
    let notes = match files.config.notes_from_git {
        Some(false) => Default::default(),
        _ => git::notes::find(&record.tags, clone, &folder)?,
    };
    drop(steps);

    replace(&root.join(&history_file), &history::print(&record))?;
    terminal.status(&format!("Wrote {history_file}"));
    if !notes.is_empty() {
        replace(&root.join(&notes_file), &notes.print())?;
        terminal.status(&format!(
            "Wrote {notes_file}, with the release notes that were found only at tags"
        ));
    } else if let Some(file) = File::at(root, &notes_file) {
        fs::remove_file(&file.path)
            .map_err(|error| Diagnostic::io("remove this file", &file.path, &error))?;
        terminal.status(&format!(
            "Removed {notes_file}, because no release notes are imported from tags"
        ));
    }
    if !drafts.is_empty() {
        terminal.status(&format!(
            "Skipped {} of draft releases. Run `relsite import git` again when the drafts are published",
            count(drafts.len(), "tag")
        ));
    }
    if folder.projects.is_empty() && notes.is_empty() && files.config.changes_from_git.is_none() {
        terminal.status(
            "To list each tag's changes, set `changes_from_git = true` in the project's settings",
        );
    }
    Ok(())
}

/// The old files play no part, so a damaged one is simply replaced.
fn source_files_without_imports(root: &Path) -> Result<SourceFiles> {
    let content = root.join("content");
    if root.is_dir() {
        fs::create_dir_all(&content)
            .map_err(|error| Diagnostic::io("create this folder", &content, &error))?;
    }
    Ok(SourceFiles::without_imports(root))
}

/// A name that no project has yet is taken only for a site with none, or for a folder that is there.
fn folder_name(
    root: &Path,
    source_files: &SourceFiles,
    loaded: &Loaded,
    typed: Option<&str>,
) -> Result<String> {
    let folders: Vec<_> = source_files.projects.keys().map(String::as_str).collect();
    match (typed, &folders[..]) {
        (None, []) => Ok(MAIN.into()),
        (None, [only]) => Ok((*only).into()),
        (None, _) => Err(Diagnostic::error(
            "the site has several projects",
            format!("choose a project with --project: {}", folders.join(", ")),
        )),
        (Some(name), _) if folders.contains(&name) => Ok(name.into()),
        (Some(name), _) => {
            let is_new = pattern!(r"^\w[\w. -]*$").is_match(name)
                && (folders.is_empty() || root.join("content").join(name).is_dir());
            let all = directory::of_source(loaded);
            match choice::projects(&all, typed) {
                Ok(projects) => Ok(all[projects[0]].names.folder.clone()),
                Err(_) if is_new => Ok(name.into()),
                Err(error) => Err(error),
            }
        }
    }
}

fn file_name(root: &Path, folder: &str, name: &str) -> String {
    let in_folder = format!("content/{folder}");
    if folder == MAIN && !root.join(&in_folder).is_dir() {
        format!("content/{name}")
    } else {
        format!("{in_folder}/{name}")
    }
}

fn refuse_newer_format(
    root: &Path,
    name: &str,
    refusal: fn(&str) -> Option<Diagnostic>,
) -> Result<()> {
    let start = File::at(root, name).map(|file| source::read_start(&file));
    match start.and_then(|text| refusal(&text)) {
        Some(error) => Err(error.in_file(name)),
        None => Ok(()),
    }
}

/// The old file stays until the new one is whole.
fn replace(path: &Path, text: &str) -> Result<()> {
    let draft = path.with_file_name(format!(".import.{}", std::process::id()));
    let folder = path.parent().expect("the file is in content/");
    let written = fs::create_dir_all(folder)
        .and_then(|()| fs::write(&draft, text))
        .and_then(|()| fs::rename(&draft, path));
    written.map_err(|error| {
        fs::remove_file(&draft).ok();
        Diagnostic::io("write this file", path, &error)
    })
}
