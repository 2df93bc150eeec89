//! `relsite init`.

mod discover;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::Outcome;
use super::terminal::Terminal;
use crate::git::Git;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::reference::Repository;
use crate::model::text::{and_list, one_line};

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

pub fn run(folder: &Path, terminal: Terminal) -> Outcome {
    fs::create_dir_all(folder)
        .map_err(|error| Diagnostic::io("create this folder", folder, &error))?;
    let has_tags = Git::open(folder)
        .and_then(|git| git.tags())
        .is_ok_and(|tags| !tags.is_empty());
    let has_content = names_in(&folder.join("content")).next().is_some();
    let notes = discover::notes_in(folder);
    if !notes.is_empty() {
        around_notes(folder, &notes, terminal)?;
    } else if has_tags && !has_content {
        around_tags(folder, terminal)?;
    } else {
        from_scratch(folder, has_content, terminal)?;
    }
    if has_tags {
        terminal.status("This repository has tags. `relsite import git` adds their dates, and what each one holds");
    }
    terminal.status(
        "Next, in that folder: `relsite serve --open` to preview, `relsite build` to publish",
    );
    Ok(())
}

fn around_notes(folder: &Path, notes: &[String], terminal: Terminal) -> Result<()> {
    let list: Vec<_> = notes.iter().map(|path| quoted(path)).collect();
    let setting = format!("notes = [{}]", list.join(", "));
    let own = format!(
        "\n# Notes are read where they are. More can go in content/.\nprojects.main.{setting}\n"
    );
    let found = one_line(&and_list(notes)).into_owned();
    if write_config(folder, Some(&own), terminal)? {
        terminal.status(&format!("The site reads {found} in place"));
    } else {
        terminal.status(&format!(
            "To read {found} in place, add {setting} under [projects.main] in config.toml"
        ));
    }
    Ok(())
}

/// An invented first note would stand among the real releases.
fn around_tags(folder: &Path, terminal: Terminal) -> Result<()> {
    let own = "\n# A tag with no notes lists its merged pull requests.\nprojects.main.changes_from_git = true\n";
    write_config(folder, Some(own), terminal)?;
    let content = folder.join("content");
    fs::create_dir_all(&content)
        .map_err(|error| Diagnostic::io("create this folder", &content, &error))
}

fn from_scratch(folder: &Path, has_content: bool, terminal: Terminal) -> Result<()> {
    write_config(folder, None, terminal)?;
    if !has_content {
        create(&folder.join("content/0.1.0.md"), FIRST_NOTE, terminal)?;
    }
    Ok(())
}

/// `own` has the settings of a site about the folder's own project. No line opens a table, so that a key which is added
/// at the end is one of the site.
fn write_config(folder: &Path, own: Option<&str>, terminal: Terminal) -> Result<bool> {
    // A new folder for a site may lie in any repository.
    let is_its_site = own.is_some() || folder.join(".git").exists();
    let remote = Git::origin_of(folder).filter(|_| is_its_site);
    let repository = remote.as_deref().and_then(Repository::of_remote);
    let mut config = format!("{OPENING}\n# What a bare #12 in the notes refers to.\n");
    match &repository {
        Some(repository) => config += &format!("repository = {}\n", quoted(repository.url())),
        None => config += "# repository = \"https://github.com/acme/shop\"\n",
    }
    if let Some(own) = own {
        config += own;
        if let Some(name) = repository
            .map(|it| it.name().to_owned())
            .or_else(|| name_of(folder))
        {
            config += &format!("projects.main.title = {}\n", quoted(&name));
        }
    }
    create(
        &folder.join("config.toml"),
        &(config + SUGGESTIONS),
        terminal,
    )
}

fn name_of(folder: &Path) -> Option<String> {
    Some(
        folder
            .canonicalize()
            .ok()?
            .file_name()?
            .to_string_lossy()
            .into_owned(),
    )
}

/// A string of JSON is one of TOML too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(one_line(text)).to_string()
}

/// A folder that cannot be listed has none.
fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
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
