//! The list of the files that earlier builds wrote. Only those are ever replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path};

use super::folder::Folder;
use crate::model::diagnostic::{Diagnostic, Result};

const HEADER: &str = "# Files that relsite wrote, and may replace or remove. Format 1.";

#[derive(Default)]
pub struct Record(BTreeSet<String>);

impl Record {
    pub fn read(folder: &Folder) -> Result<Self> {
        let path = folder.record();
        let text = match fs::read_to_string(&path) {
            Ok(text) => text,
            Err(error) => match error.kind() {
                ErrorKind::NotFound => return Ok(Self::default()),
                ErrorKind::InvalidData | ErrorKind::IsADirectory => return Err(damaged(folder)),
                _ => {
                    return Err(Diagnostic::io(
                        "read the last build's list of files",
                        &path,
                        &error,
                    ));
                }
            },
        };
        let mut lines = text.lines();
        if lines.next() != Some(HEADER) || text.contains('\0') {
            return Err(damaged(folder));
        }
        Ok(Self(
            lines
                .filter(|line| stays_inside(line))
                .map(String::from)
                .collect(),
        ))
    }

    pub fn write<'a>(folder: &Folder, files: impl Iterator<Item = &'a str>) -> Result<()> {
        let text: String = [HEADER]
            .into_iter()
            .chain(files)
            .flat_map(|line| [line, "\n"])
            .collect();
        let path = folder.record();
        if fs::read(&path).is_ok_and(|present| present == text.as_bytes()) {
            return Ok(());
        }
        let draft = path.with_extension("new");
        fs::write(&draft, text)
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(|error| Diagnostic::io("write this build's list of files", &path, &error))
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.contains(path)
    }
}

/// A line that would lead out of the folder is not believed.
fn stays_inside(line: &str) -> bool {
    !line.is_empty()
        && Path::new(line)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
}

fn damaged(folder: &Folder) -> Diagnostic {
    let message = "the last build's list of files is damaged or was written by a newer relsite, so relsite cannot tell its own files from yours";
    let remedy = format!(
        "move any files of your own out of {}, delete that folder, and build again",
        folder.path().display()
    );
    Diagnostic::error(message, remedy).in_file(folder.record().display().to_string())
}
