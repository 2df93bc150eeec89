//! Writes the files that differ from those in place to the staging folder.

use std::fs;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::Path;

use foldhash::HashSet;

use super::folder::Folder;
use super::record::Record;
use super::{Emitted, in_the_way};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::read::source::File;

const BUFFER_BYTES: usize = 1 << 16;

pub struct Stage<'a> {
    folder: &'a Folder,
    before: &'a Record,
    /// The recorded files in lower case, as far as that differs.
    recased: HashSet<String>,
}

impl<'a> Stage<'a> {
    pub fn new(folder: &'a Folder, before: &'a Record) -> Self {
        let recased = before
            .files()
            .filter(|path| path.contains(char::is_uppercase))
            .map(str::to_lowercase)
            .collect();
        Self {
            folder,
            before,
            recased,
        }
    }

    pub fn bytes(&self, path: &str, bytes: &[u8]) -> Result<Emitted> {
        let is_written = self.is_needed(path, |present| {
            Ok(path == ".nojekyll" || fs::read(present)? == bytes)
        })?;
        if is_written {
            self.write(path, |staged| staged.write_all(bytes))?;
        }
        Ok(Emitted {
            path: path.into(),
            bytes: bytes.len() as u64,
            is_written,
        })
    }

    /// An attachment may be larger than memory, so it is compared and copied a piece at a time.
    pub fn attachment(&self, path: &str, file: &File) -> Result<Emitted> {
        let mut source = file.open()?;
        let is_written = self.is_needed(path, |present| have_same_bytes(present, &file.path))?;
        if is_written {
            self.write(path, |staged| io::copy(&mut source, staged).map(drop))?;
        }
        Ok(Emitted {
            path: path.into(),
            bytes: file.stamp.length,
            is_written,
        })
    }

    /// Whether the file in place differs or is missing. One of the user's own that differs is an error.
    fn is_needed(
        &self,
        path: &str,
        is_same: impl FnOnce(&Path) -> io::Result<bool>,
    ) -> Result<bool> {
        if self.folder.is_new() || self.has_changed_case(path) {
            return Ok(true);
        }
        let present = self.folder.path().join(path);
        match is_same(&present) {
            Ok(true) => Ok(false),
            _ if !self.before.contains(path) && present.is_file() => Err(in_the_way(&present)),
            _ => Ok(true),
        }
    }

    /// On Windows and macOS the file under the old spelling would pass for this one, and then be removed as stale.
    fn has_changed_case(&self, path: &str) -> bool {
        if self.before.contains(path) {
            return false;
        }
        let folded = path.to_lowercase();
        self.recased.contains(&folded) || self.before.contains(&folded)
    }

    fn write(&self, path: &str, fill: impl FnOnce(&mut fs::File) -> io::Result<()>) -> Result<()> {
        let written = create_with_folders(&self.folder.stage().join(path))
            .and_then(|mut staged| fill(&mut staged));
        written.map_err(|error| {
            Diagnostic::io("write this file", &self.folder.path().join(path), &error)
        })
    }
}

/// Most files go into a folder that is there already, so that is tried first.
fn create_with_folders(path: &Path) -> io::Result<fs::File> {
    match (fs::File::create(path), path.parent()) {
        (Err(error), Some(parent)) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(parent)?;
            fs::File::create(path)
        }
        (created, _) => created,
    }
}

fn have_same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    let (one, mut other) = (fs::File::open(one)?, fs::File::open(other)?);
    if one.metadata()?.len() != other.metadata()?.len() {
        return Ok(false);
    }
    let mut one = BufReader::with_capacity(BUFFER_BYTES, one);
    let mut theirs = vec![0; BUFFER_BYTES];
    loop {
        let ours = one.fill_buf()?;
        let length = ours.len();
        other.read_exact(&mut theirs[..length])?;
        if length == 0 || *ours != theirs[..length] {
            return Ok(length == 0);
        }
        one.consume(length);
    }
}
