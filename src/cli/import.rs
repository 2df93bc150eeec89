//! `relsite import git`.

use std::fs;
use std::path::Path;

use super::arguments::ImportGit;
use super::terminal::Terminal;
use super::{Outcome, choice};
use crate::git::Git;
use crate::git::{self, Folder};
use crate::link::{Archive, ProjectId};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::history::{self, Record};
use crate::model::reference::Repository;
use crate::model::text::{count, pattern};
use crate::model::version::Numbering;
use crate::read::source::{self, File, MAIN, SourceFiles};

pub fn run(root: &Path, options: &ImportGit, terminal: Terminal) -> Outcome {
    let clone = options.repository.as_deref().unwrap_or(root);
    let git = Git::open(clone)?;
    let git_tags = git.tags()?;
    if git_tags.is_empty() {
        let remedy = "run `git fetch --tags` there, or tag each release, as in `git tag v1.0.0`";
        return Err(Diagnostic::error(format!("{} has no tags", clone.display()), remedy).into());
    }
    let mut source_files = source_files_without_histories(root)?;
    let mut loaded = super::load(&source_files);
    loaded.diagnostics.retain(Diagnostic::is_error);
    terminal.verdict(&loaded.diagnostics, false)?;
    let archive = &loaded.archive;

    let name = folder_name(root, &source_files, archive, options.project.as_deref())?;
    let config = source_files
        .projects
        .remove(&name)
        .map(|project| project.config);
    let config = config.unwrap_or_else(|| source_files.config.project(&name, Default::default()));
    let file = file_name(root, &name);
    refuse_newer_format(root, &file)?;
    let has_releases =
        |&id: &ProjectId| archive[id].folder == name && !archive[id].releases.is_empty();
    let folder = Folder {
        archive,
        name: &name,
        projects: archive
            .catalog
            .projects
            .ids()
            .filter(has_releases)
            .collect(),
        numbering: Numbering {
            scheme: config.versions,
            streams: config.stream_numbers.unwrap_or_default(),
            ..Numbering::default()
        },
    };
    let mut tags = git::releases(&git_tags, &folder);
    if tags.is_empty() {
        let message = format!(
            "none of the tags of {}, such as {}, is a version of {name}",
            clone.display(),
            git_tags[0].name
        );
        let remedy = "name the project's own repository, or choose another project with --project";
        return Err(Diagnostic::error(message, remedy).into());
    }
    let drafts: Vec<_> = tags.extract_if(.., |tag| folder.is_draft(tag)).collect();
    git::fill(
        &mut tags,
        &drafts,
        &git,
        config
            .changes_from_git
            .unwrap_or(folder.projects.is_empty()),
    )?;

    let repository = match (&config.repository, git.origin()) {
        (None, Some(url)) => Repository::of_remote(&url),
        _ => None,
    };
    let record = Record { repository, tags };
    replace(&root.join(&file), &history::print(&record))?;
    terminal.status(&format!(
        "Wrote {file}, with {}",
        count(record.tags.len(), "tag")
    ));
    if !drafts.is_empty() {
        terminal.status(&format!(
            "Left out {} of drafts. Import again when they are published",
            count(drafts.len(), "tag")
        ));
    }
    if folder.projects.is_empty() && config.changes_from_git.is_none() {
        terminal.status("To list each tag's pull requests, set `changes_from_git = true` in the project's settings");
    }
    Ok(())
}

/// The old files play no part, so a damaged one is simply replaced.
fn source_files_without_histories(root: &Path) -> Result<SourceFiles> {
    let content = root.join("content");
    if root.is_dir() {
        fs::create_dir_all(&content)
            .map_err(|error| Diagnostic::io("create this folder", &content, &error))?;
    }
    let mut source_files = SourceFiles::of(root);
    for project in source_files.projects.values_mut() {
        project.history = None;
    }
    Ok(source_files)
}

/// A name that no project has yet is taken only for a site with none, or for a folder that is there.
fn folder_name(
    root: &Path,
    source_files: &SourceFiles,
    archive: &Archive,
    typed: Option<&str>,
) -> Result<String> {
    let folders: Vec<_> = source_files.projects.keys().map(String::as_str).collect();
    match (typed, &folders[..]) {
        (None, []) => Ok(MAIN.into()),
        (None, [only]) => Ok((*only).into()),
        (None, _) => Err(Diagnostic::error(
            "the site has several projects",
            format!("choose with --project: {}", folders.join(", ")),
        )),
        (Some(name), _) if folders.contains(&name) => Ok(name.into()),
        (Some(name), _) => {
            let is_new = pattern!(r"^\w[\w. -]*$").is_match(name)
                && (folders.is_empty() || root.join("content").join(name).is_dir());
            match choice::projects(archive, typed) {
                Ok(projects) => Ok(archive[projects[0]].folder.clone()),
                Err(_) if is_new => Ok(name.into()),
                Err(error) => Err(error),
            }
        }
    }
}

fn file_name(root: &Path, folder: &str) -> String {
    let in_folder = format!("content/{folder}");
    if folder == MAIN && !root.join(&in_folder).is_dir() {
        format!("content/{}", history::FILE_NAME)
    } else {
        format!("{in_folder}/{}", history::FILE_NAME)
    }
}

fn refuse_newer_format(root: &Path, name: &str) -> Result<()> {
    let start = File::at(root, name).map(|file| source::read_start(&file));
    match start.and_then(|text| history::is_of_newer_format(&text)) {
        Some(error) => Err(error.in_file(name)),
        None => Ok(()),
    }
}

/// The old file stays until the new one is whole.
fn replace(path: &Path, text: &str) -> Result<()> {
    let draft = path.with_file_name(format!(".{}.{}", history::FILE_NAME, std::process::id()));
    let folder = path.parent().expect("the file is in content/");
    let written = fs::create_dir_all(folder)
        .and_then(|()| fs::write(&draft, text))
        .and_then(|()| fs::rename(&draft, path));
    written.map_err(|error| {
        fs::remove_file(&draft).ok();
        Diagnostic::io("write this file", path, &error)
    })
}
