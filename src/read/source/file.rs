//! A file of the site, and the ways to read it.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text;

const MAX_TEXT_BYTES: u64 = 64 << 20;
/// Enough for front matter, or for the titles of an export with thousands of columns.
const START_BYTES: u64 = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub path: PathBuf,
    /// Its path from the site's root, with `/` between the parts.
    pub name: String,
    pub stamp: Stamp,
}

/// Differs whenever a file's content may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub length: u64,
    modified: Option<SystemTime>,
    /// Catches a file that was swapped for another of the same length and age.
    #[cfg(unix)]
    changed: (i64, i64),
    #[cfg(not(unix))]
    created: Option<SystemTime>,
}

impl Stamp {
    fn of(metadata: &fs::Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            changed: (metadata.ctime(), metadata.ctime_nsec()),
            #[cfg(not(unix))]
            created: metadata.created().ok(),
        }
    }
}

impl File {
    /// The regular file of that name, if there is one.
    pub fn at(root: &Path, name: &str) -> Option<Self> {
        Self::new(root.join(name), name.to_owned())
    }

    pub(super) fn new(path: PathBuf, name: String) -> Option<Self> {
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some(Self {
            path,
            name,
            stamp: Stamp::of(&metadata),
        })
    }

    /// Its name without the extension.
    pub fn stem(&self) -> &str {
        match self.name.rsplit_once('.') {
            Some((stem, extension)) if !extension.contains('/') => stem,
            _ => &self.name,
        }
    }

    /// Its name without the folders.
    pub fn base_name(&self) -> &str {
        text::last_part(&self.name)
    }

    /// Its name without the folders and the extension.
    pub fn base_stem(&self) -> &str {
        text::last_part(self.stem())
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.name[self.stem().len()..]
            .trim_start_matches('.')
            .to_ascii_lowercase()
    }

    pub fn open(&self) -> Result<fs::File> {
        fs::File::open(&self.path).map_err(|error| self.unreadable(&error))
    }

    fn unreadable(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::io("read this file", Path::new(&self.name), error)
    }
}

pub fn read_bytes(file: &File) -> Result<Vec<u8>> {
    fs::read(&file.path).map_err(|error| file.unreadable(&error))
}

/// The text of a file, [normalized](text::normalized). A byte that is not UTF-8 becomes U+FFFD, and adds a warning.
pub fn read_text(file: &File, warnings: &mut Vec<Diagnostic>) -> Result<String> {
    if file.stamp.length > MAX_TEXT_BYTES {
        let error = Diagnostic::error(
            "this file is larger than the limit of 64 MiB",
            "split the file into smaller files",
        );
        return Err(error.in_file(&file.name));
    }
    let bytes = read_bytes(file)?;
    let (decoded, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let place = |diagnostic: Diagnostic, at: usize| {
        let before = text::normalized(&decoded[..at]);
        let line = text::line_at(&before, before.len());
        diagnostic.in_file(&file.name).on_line(line)
    };
    if let Some(at) = decoded.find('\0') {
        let remedy = "save the file as UTF-8, or move it out of the site";
        let error = Diagnostic::error("this file is not UTF-8 or UTF-16 text", remedy);
        return Err(place(error, at));
    }
    if is_malformed && let Some(at) = decoded.find(char::REPLACEMENT_CHARACTER) {
        let message = "this file has bytes that are not valid UTF-8, starting on this line; each invalid byte is shown as \u{FFFD}";
        let remedy = "save the file as UTF-8";
        warnings.push(place(Diagnostic::warning(message, remedy), at));
    }
    Ok(text::normalized(&decoded))
}

/// The first part of a file of any size. A file that cannot be read gives none, and is reported if it is published.
pub fn read_start(file: &File) -> String {
    let mut bytes = Vec::new();
    let read = fs::File::open(&file.path)
        .and_then(|opened| opened.take(START_BYTES).read_to_end(&mut bytes));
    let (decoded, ..) = encoding_rs::UTF_8.decode(&bytes);
    match read {
        // What follows a NUL is no text.
        Ok(_) => text::normalized(decoded.split('\0').next().unwrap_or_default()),
        Err(_) => String::new(),
    }
}
