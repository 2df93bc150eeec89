//! What `init` tells the user to do, in words that can be followed as they stand.

use std::path::Path;

use super::settings::{list_of, quoted};
use super::surroundings::Surroundings;
use crate::cli::terminal::Terminal;
use crate::model::diagnostic::Diagnostic;
use crate::model::text::{and_list, one_line, pattern};
use crate::read::source::SourceFiles;

/// Says what is read and what is not, and how to add what older settings lack.
pub fn on_notes(site: &SourceFiles, project: &str, around: &Surroundings, terminal: Terminal) {
    let places = site.projects.values().flat_map(|it| it.config.places());
    let named: Vec<_> = places.flat_map(|(_, paths)| paths).collect();
    let is_read =
        |path: &String| named.contains(&path) || site.content().any(|it| it.name == *path);
    let mut read = Vec::new();
    for (key, paths) in around.places() {
        let (own, lacking): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_read);
        read.extend(own);
        if !lacking.is_empty() {
            let step = how_to_add(&lacking, key, project, site);
            terminal.status(&one_line(&format!(
                "To include {} in the site, {step}",
                and_list(&lacking)
            )));
        }
    }
    if !read.is_empty() {
        terminal.status(&one_line(&format!(
            "The site reads release notes from {}",
            and_list(&read)
        )));
    }
    for (path, reason) in around
        .found
        .passed_over
        .iter()
        .filter(|(path, _)| !is_read(path))
    {
        terminal.status(&one_line(&format!("Skipped {path}, because {reason}")));
    }
}

/// A line of `project.toml` is right whatever tables `config.toml` has.
fn how_to_add(paths: &[String], key: &str, project: &str, site: &SourceFiles) -> String {
    let mut places = site
        .projects
        .get(project)
        .into_iter()
        .flat_map(|it| it.config.places());
    if places.any(|(own, paths)| own == key && !paths.is_empty()) {
        let paths: Vec<_> = paths.iter().map(|it| quoted(it)).collect();
        format!(
            "add {} to the `{key}` list of the project {project}",
            and_list(&paths)
        )
    } else {
        format!(
            "add the line `{key} = {}` to content/{project}/project.toml",
            list_of(paths)
        )
    }
}

pub fn on_another_tool(folder: &Path, settings: &str) -> Diagnostic {
    let inner = for_shell(&folder.join("release-site"));
    let remedy = format!(
        "run `relsite init {inner}` to create the site in a separate folder; \
         if this file is meant for relsite, run `relsite check` to see what is wrong with it"
    );
    Diagnostic::error(
        "this configuration file seems to belong to another tool",
        remedy,
    )
    .in_file(settings)
}

pub fn on_next_steps(folder: &Path) -> String {
    let root = root_flag(folder);
    format!("Next: `relsite serve{root} --open` to preview, `relsite build{root}` to publish")
}

pub fn on_failed_import(folder: &Path) -> String {
    let root = root_flag(folder);
    format!(
        "The git history was not imported. Fix the problem above, then run `relsite import git{root}`"
    )
}

/// Replaces the next steps when the site has neither notes nor an imported history, so there is nothing to build.
pub fn on_empty_site(folder: &Path) -> String {
    format!(
        "The site has no releases to build until you import the git history or put release notes in {}/",
        for_shell(&folder.join("content"))
    )
}

fn root_flag(folder: &Path) -> String {
    match for_shell(folder).as_str() {
        "''" => String::new(),
        elsewhere => format!(" --root {elsewhere}"),
    }
}

fn for_shell(path: &Path) -> String {
    let path = path.strip_prefix(".").unwrap_or(path).to_string_lossy();
    if pattern!(r"^[\w./][\w./-]*$").is_match(&path) {
        path.into()
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}
