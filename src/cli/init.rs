//! `relsite init`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::Outcome;
use super::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Result};
use crate::text::pattern;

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
    let names = |folder: &Path| {
        fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
    };
    let changelog = names(folder)
        .filter(|name| {
            pattern!(r"(?i)^(changelog|changes|history|news|releases)\.(md|markdown|txt)$")
                .is_match(name)
        })
        .min();
    let config = match &changelog {
        Some(name) => format!(
            "{CONFIG}\n# Notes are read where they are. More can go in content/.\n[projects.main]\nnotes = [\"{name}\"]\n"
        ),
        None => CONFIG.to_owned(),
    };
    let is_configured = create(&folder.join("config.toml"), &config, terminal)?;
    match changelog {
        Some(name) if is_configured => terminal.status(&format!("The site reads {name} where it is")),
        Some(name) => terminal.status(&format!(
            "To read {name} where it is, add notes = [\"{name}\"] under [projects.main] in config.toml"
        )),
        None if names(&folder.join("content")).next().is_none() => {
            _ = create(&folder.join("content/0.1.0.md"), FIRST_NOTE, terminal)?
        }
        None => {}
    }
    terminal.status(
        "Next, in that folder: `relsite serve --open` to preview, `relsite build` to publish",
    );
    Ok(())
}

/// Writes a file unless there is one, and says whether it did.
fn create(path: &Path, text: &str, terminal: Terminal) -> Result<bool> {
    let created = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::File::create_new(path)?.write_all(text.as_bytes()));
    let is_created = match created {
        Err(error)
            if error.kind() == ErrorKind::AlreadyExists && path.symlink_metadata().is_ok() =>
        {
            false
        }
        created => created
            .map(|()| true)
            .map_err(|error| Diagnostic::io("create this file", path, &error))?,
    };
    terminal.status(&format!(
        "{} {}",
        if is_created { "Created" } else { "Kept" },
        path.strip_prefix(".").unwrap_or(path).display()
    ));
    Ok(is_created)
}
