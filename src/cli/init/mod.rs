//! `relsite init`.

mod advice;
mod discover;
mod settings;
mod surroundings;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use self::surroundings::{Surroundings, has_content, settings_of_another_tool};
use super::terminal::Terminal;
use super::{Failure, Outcome, coverage, import};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::pattern;
use crate::read::source::{MAIN, SourceFiles};

const FIRST_NOTE: &str = "\
# 0.1.0

This is a first note. Edit it, or put your own notes beside it: a file for each
release, or one changelog with all of them.

## Added

- A site for the release notes

## Fixed

- **search:** a word before the colon, in bold, names a component
";

/// `inner` is the site's folder, from `root`.
pub fn run(root: &Path, inner: &Path, terminal: Terminal) -> Outcome {
    let folder = &root.join(inner);
    fs::create_dir_all(folder)
        .map_err(|error| Diagnostic::io("create this folder", folder, &error))?;
    if let Some(name) = settings_of_another_tool(folder) {
        return Err(advice::on_another_tool(folder, name).into());
    }
    let around = Surroundings::of(root, folder);
    let has_content = has_content(folder);
    // An invented first note would stand among the real releases.
    let is_of_repository = !around.found.is_empty() || (around.may_have_tags() && !has_content);
    let project = project_name(&SourceFiles::of(folder), &around.name);

    let settings = settings::text(is_of_repository.then_some(&project), &around);
    let is_new = create(&folder.join("config.toml"), &settings, terminal)?;
    if !is_of_repository && !has_content {
        create(&folder.join("content/0.1.0.md"), FIRST_NOTE, terminal)?;
    }
    let site = SourceFiles::of(folder);
    advice::on_notes(&site, &project, &around, terminal);
    let mut is_import_pending = false;
    // An older site may be about any project, and have its history from another clone.
    if site.projects.values().any(|it| it.history.is_some()) {
        terminal.status("Kept the imported git history. To update it, run `relsite import git`");
    } else if around.may_have_tags() && (is_new || is_of_repository) {
        let is_the_only_one = site.projects.keys().all(|it| *it == project);
        is_import_pending = !import_history(
            folder,
            is_the_only_one.then_some(&project),
            &around,
            terminal,
        )?;
    }
    let names_notes = site.projects.values().any(|it| it.config.names_a_place());
    if is_import_pending && !has_content && !names_notes {
        terminal.status(&advice::on_empty_site(folder));
    } else {
        terminal.status(&advice::on_next_steps(folder));
    }
    coverage::report_on_site(folder, terminal);
    Ok(())
}

/// That of the one project which the site has. A new one is named after its repository.
fn project_name(site: &SourceFiles, repository: &str) -> String {
    let safe = pattern!(r"[^\w.-]+").replace_all(repository, "-");
    let own = safe.trim_matches(['.', '-']);
    let has = |name| site.projects.contains_key(name);
    match Vec::from_iter(site.projects.keys())[..] {
        [only] => only.clone(),
        _ if own.is_empty() || (has(MAIN) && !has(own)) => MAIN.into(),
        _ => own.into(),
    }
}

/// A site is of use without its history too, so what stands in the way is only a warning.
/// Returns false if the import failed.
fn import_history(
    folder: &Path,
    project: Option<&str>,
    around: &Surroundings,
    terminal: Terminal,
) -> std::result::Result<bool, Failure> {
    let imported = match (&around.refusal, &around.clone) {
        (Some(problem), _) => Err(problem.clone().into()),
        (None, Some(clone)) => import::import(folder, clone, project, terminal),
        (None, None) => Ok(()),
    };
    match imported {
        Err(Failure::Problem(problem)) => terminal.diagnostics(&[problem.into_warning()]),
        Err(Failure::Reported) => {}
        other => return other.map(|()| true),
    }
    terminal.status(&advice::on_failed_import(folder));
    Ok(false)
}

/// Writes a file unless there is one, and says whether it did.
fn create(path: &Path, text: &str, terminal: Terminal) -> Result<bool> {
    let is_created = match write_new(path, text) {
        Ok(()) => true,
        Err(error)
            if error.kind() == ErrorKind::AlreadyExists && path.symlink_metadata().is_ok() =>
        {
            false
        }
        Err(error) => return Err(Diagnostic::io("create this file", path, &error)),
    };
    let verb = if is_created { "Created" } else { "Kept" };
    terminal.status(&format!(
        "{verb} {}",
        path.strip_prefix(".").unwrap_or(path).display()
    ));
    Ok(is_created)
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let written = fs::File::create_new(path)?.write_all(text.as_bytes());
    if written.is_err() {
        // The next run would keep a file that is cut short.
        fs::remove_file(path).ok();
    }
    written
}
