//! `relsite init`.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::Outcome;
use super::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Result};
use crate::format;
use crate::source::Git;

const CONFIG: &str = r##"# Settings of this relsite site. Every key is optional.

# title = "Shop releases"
# description = "Which release has the fix, and what changes when you upgrade."

# Where the site is published. Feeds, the sitemap and the 404 page need it.
# base_url = "https://example.org/releases/"

# What a bare #12 in the notes refers to, where their own links do not show it.
# repository = "https://github.com/acme/shop"

# accent = "#0b7261"
# navigation = [{ title = "Documentation", url = "https://example.org/docs/" }]

# A tracker whose keys the notes never link. $0 stands for the whole key.
# [[trackers]]
# pattern = 'SHOP-\d+'
# url = "https://issues.example.org/browse/$0"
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
    match names_in(folder)
        .filter(|name| format::is_changelog(name))
        .min()
    {
        Some(changelog) => around_changelog(folder, &changelog, terminal)?,
        None if has_tags && names_in(&folder.join("content")).next().is_none() => {
            around_tags(folder, terminal)?
        }
        None => from_scratch(folder, terminal)?,
    }
    if has_tags {
        terminal.status("This repository has tags. `relsite import git` adds their dates, and what each one holds");
    }
    terminal.status(
        "Next, in that folder: `relsite serve --open` to preview, `relsite build` to publish",
    );
    Ok(())
}

fn around_changelog(folder: &Path, name: &str, terminal: Terminal) -> Result<()> {
    let setting = format!("notes = [\"{name}\"]");
    let config = format!(
        "{CONFIG}\n# Notes are read where they are. More can go in content/.\n[projects.main]\n{setting}\n"
    );
    if create(&folder.join("config.toml"), &config, terminal)? {
        terminal.status(&format!("The site reads {name} where it is"));
    } else {
        terminal.status(&format!(
            "To read {name} where it is, add {setting} under [projects.main] in config.toml"
        ));
    }
    Ok(())
}

/// An invented first note would stand among the real releases.
fn around_tags(folder: &Path, terminal: Terminal) -> Result<()> {
    let config = format!(
        "{CONFIG}\n# A tag with no notes lists its merged pull requests.\n[projects.main]\nchanges_from_git = true\n"
    );
    create(&folder.join("config.toml"), &config, terminal)?;
    let content = folder.join("content");
    fs::create_dir_all(&content)
        .map_err(|error| Diagnostic::io("create this folder", &content, &error))
}

fn from_scratch(folder: &Path, terminal: Terminal) -> Result<()> {
    create(&folder.join("config.toml"), CONFIG, terminal)?;
    if names_in(&folder.join("content")).next().is_none() {
        create(&folder.join("content/0.1.0.md"), FIRST_NOTE, terminal)?;
    }
    Ok(())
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
    fs::File::create_new(path)?.write_all(text.as_bytes())
}
