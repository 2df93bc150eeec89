//! `relsite init`.

mod discover;
mod surroundings;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use self::surroundings::Surroundings;
use super::terminal::Terminal;
use super::{Failure, Outcome, coverage, import};
use crate::model::config::{self, Config};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::{and_list, one_line, pattern};
use crate::read::source::{self, File, MAIN, SourceFiles};

const OPENING: &str = "# Settings of this relsite site. Every key is optional.\n";

const SUGGESTIONS: &str = r##"
# title = "Shop releases"
# description = "Which release has the fix, and what changes when you upgrade."

# Where the site is published. Feeds, the sitemap and the 404 page need it.
# base_url = "https://example.org/releases/"

# accent = "#0b7261"
# navigation = [{ title = "Documentation", url = "https://example.org/docs/" }]

# A tracker whose keys the notes never link. $0 stands for the whole key.
# trackers = [{ pattern = 'SHOP-\d+', url = "https://issues.example.org/browse/$0" }]
"##;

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
    refuse_settings_of_another_tool(folder)?;
    let around = Surroundings::of(root, folder);
    let has_content = has_content(folder);
    let is_of_repository = !around.found.is_empty() || (around.may_have_tags() && !has_content);
    let project = project_name(folder, &around);

    let own_settings = is_of_repository.then(|| settings_of(&project, &around));
    let is_new = write_config(folder, own_settings.as_deref(), &around, terminal)?;
    if is_of_repository {
        report_notes(folder, &project, &around, is_new, terminal);
    } else if !has_content {
        create(&folder.join("content/0.1.0.md"), FIRST_NOTE, terminal)?;
    }
    let is_imported =
        (is_of_repository || has_content) && import_history(folder, &project, &around, terminal)?;
    let root = match folder.strip_prefix(".").unwrap_or(folder) {
        here if here.as_os_str().is_empty() => String::new(),
        elsewhere => format!(" --root {}", for_shell(&elsewhere.to_string_lossy())),
    };
    terminal.status(&format!(
        "Next: `relsite serve{root} --open` to preview, `relsite build{root}` to publish"
    ));
    if is_imported && !terminal.is_quiet {
        coverage::report(
            &super::load(&SourceFiles::of(folder)).archive,
            false,
            terminal,
        );
    }
    Ok(())
}

/// Hugo, Zola and others have a `config.toml` too.
pub fn has_settings_of_another_tool(folder: &Path) -> bool {
    let text = File::at(folder, "config.toml").map(|file| source::read_start(&file));
    text.is_some_and(|text| {
        !text.starts_with(OPENING)
            && !text.contains("projects.")
            && config::from_toml::<Config>(&text).is_err()
    })
}

fn refuse_settings_of_another_tool(folder: &Path) -> Result<()> {
    if !has_settings_of_another_tool(folder) {
        return Ok(());
    }
    let inner = for_shell(
        &folder
            .strip_prefix(".")
            .unwrap_or(folder)
            .join("release-site")
            .to_string_lossy(),
    );
    let remedy = format!(
        "if it is another tool's, run `relsite init {inner}`, which starts a site in a folder of its own; if not, `relsite check` names its mistake"
    );
    Err(
        Diagnostic::error("these are not settings that relsite can read", remedy)
            .in_file("config.toml"),
    )
}

/// That of the one project which the site has. A new one is named after its repository.
fn project_name(folder: &Path, around: &Surroundings) -> String {
    let projects: Vec<_> = SourceFiles::of(folder).projects.into_keys().collect();
    let of_repository = pattern!(r"[^\w.-]+")
        .replace_all(&around.name, "-")
        .trim_matches(['.', '-'])
        .to_owned();
    match &projects[..] {
        [only] => only.clone(),
        _ if of_repository.is_empty()
            || (projects.iter().any(|it| it == MAIN) && !projects.contains(&of_repository)) =>
        {
            MAIN.into()
        }
        _ => of_repository,
    }
}

/// No line opens a table, so that a key which is added at the end is one of the site.
fn settings_of(project: &str, around: &Surroundings) -> String {
    let table = format!("projects.{}", key_of(project));
    let mut settings = format!("\n{table}.title = {}\n", quoted(&around.name));
    for (key, paths) in around.places() {
        let comment = match key {
            "notes" => "Notes are read where they are. More can go in content/.",
            "package_notes" => {
                "Each package has releases of its own, and the name in its manifest."
            }
            "component_notes" => "These packages are released together, so each is a component.",
            _ => "Each file here is one change. Those that no tag holds are unreleased.",
        };
        settings += &format!("# {comment}\n{table}.{key} = {}\n", list_of(&paths));
    }
    // An invented first note would stand among the real releases.
    if !around.found.has_releases && around.may_have_tags() {
        settings += &format!(
            "# A tag with no notes lists its pull requests and commits.\n{table}.changes_from_git = true\n"
        );
    }
    settings
}

fn write_config(
    folder: &Path,
    own: Option<&str>,
    around: &Surroundings,
    terminal: Terminal,
) -> Result<bool> {
    let mut config = format!("{OPENING}\n# What a bare #12 in the notes refers to.\n");
    // A new folder for a site may lie in any repository.
    match around
        .repository
        .as_ref()
        .filter(|_| own.is_some() || folder.join(".git").exists())
    {
        Some(repository) => config += &format!("repository = {}\n", quoted(repository.url())),
        None => config += "# repository = \"https://github.com/acme/shop\"\n",
    }
    config += own.unwrap_or_default();
    create(
        &folder.join("config.toml"),
        &(config + SUGGESTIONS),
        terminal,
    )
}

/// Says what is read and what is not, and how to add what older settings lack.
fn report_notes(
    folder: &Path,
    project: &str,
    around: &Surroundings,
    is_new: bool,
    terminal: Terminal,
) {
    let source_files = SourceFiles::of(folder);
    let named: Vec<_> = source_files
        .projects
        .values()
        .flat_map(|it| it.config.places())
        .flat_map(|it| it.1)
        .collect();
    let is_read = |path: &String| {
        is_new || named.contains(&path) || source_files.content().any(|it| it.name == *path)
    };
    let mut read = Vec::new();
    for (key, paths) in around.places() {
        let (own, lacking): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_read);
        read.extend(own);
        if lacking.is_empty() {
            continue;
        }
        let config = source_files.projects.get(project).map(|it| &it.config);
        let is_set = config.is_some_and(|it| {
            it.places()
                .iter()
                .any(|(own, paths)| *own == key && !paths.is_empty())
        });
        let step = if is_set {
            format!(
                "add {} to the list `{key}` of the project {project}",
                and_list(&Vec::from_iter(lacking.iter().map(|it| quoted(it))))
            )
        } else {
            format!(
                "add the line `{key} = {}` to content/{project}/project.toml",
                list_of(&lacking)
            )
        };
        terminal.status(&format!(
            "To read {} in place, {step}",
            one_line(&and_list(&lacking))
        ));
    }
    if !read.is_empty() {
        terminal.status(&format!(
            "The site reads {} in place",
            one_line(&and_list(&read))
        ));
    }
    for (path, reason) in around
        .found
        .passed_over
        .iter()
        .filter(|(path, _)| !named.contains(&path))
    {
        terminal.status(&one_line(&format!("Passed over {path}, since {reason}")));
    }
}

/// Says whether it did. A site is of use without its history too, so what stands in the way is only a warning.
fn import_history(
    folder: &Path,
    project: &str,
    around: &Surroundings,
    terminal: Terminal,
) -> Outcome<bool> {
    let Some(clone) = around.clone.as_ref().filter(|_| around.may_have_tags()) else {
        return Ok(false);
    };
    let has_several = SourceFiles::of(folder)
        .projects
        .keys()
        .any(|it| it != project);
    let imported = match &around.refusal {
        Some(problem) => Err(problem.clone().into()),
        None => import::import(
            folder,
            clone,
            Some(project).filter(|_| !has_several),
            terminal,
        ),
    };
    match imported {
        Ok(()) => return Ok(true),
        Err(Failure::Problem(problem)) => terminal.diagnostics(&[problem.into_warning()]),
        Err(Failure::Reported) => {}
        Err(other) => return Err(other),
    }
    terminal.status("The history is not imported. When that is mended, run `relsite import git`");
    Ok(false)
}

fn key_of(name: &str) -> String {
    if pattern!(r"^[A-Za-z0-9_-]+$").is_match(name) {
        name.into()
    } else {
        quoted(name)
    }
}

fn list_of(paths: &[String]) -> String {
    format!(
        "[{}]",
        Vec::from_iter(paths.iter().map(|path| quoted(path))).join(", ")
    )
}

fn for_shell(path: &str) -> String {
    if pattern!(r"^[\w./][\w./-]*$").is_match(path) {
        path.into()
    } else {
        format!("'{}'", path.replace('\'', r"'\''"))
    }
}

/// A string of JSON is one of TOML too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(one_line(text)).to_string()
}

fn has_content(folder: &Path) -> bool {
    fs::read_dir(folder.join("content")).is_ok_and(|mut entries| entries.next().is_some())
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
