//! A file of the site, and the ways to read it.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::diagnostic::{Diagnostic, Result};
use crate::text;

const MAX_TEXT_BYTES: u64 = 64 << 20;
/// Enough for front matter, for the first line of a key, or for the titles of an export's columns.
const START_BYTES: u64 = 16 << 10;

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
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// Its name without the folders and the extension.
    pub fn base_stem(&self) -> &str {
        self.stem().rsplit('/').next().unwrap_or_default()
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

/// The text of a file, [normalized](text::normalized).
pub fn read_text(file: &File) -> Result<String> {
    if file.stamp.length > MAX_TEXT_BYTES {
        let error = Diagnostic::error(
            "this file is larger than the limit of 64 MiB",
            "split it into smaller files",
        );
        return Err(error.in_file(&file.name));
    }
    let bytes = read_bytes(file)?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let first_bad = if is_malformed {
        text.find(['\0', '\u{FFFD}'])
    } else {
        text.find('\0')
    };
    if let Some(at) = first_bad {
        let remedy = "save it as UTF-8, or move it out of the site";
        let error = Diagnostic::error("this file is not UTF-8 or UTF-16 text", remedy);
        return Err(error.in_file(&file.name).on_line(text::line_at(&text, at)));
    }
    Ok(text::normalized(&text))
}

/// The first few lines of a file of any kind and size. One that cannot be read is reported when it is published.
pub fn read_start(file: &File) -> String {
    let mut bytes = Vec::new();
    match fs::File::open(&file.path)
        .and_then(|opened| opened.take(START_BYTES).read_to_end(&mut bytes))
    {
        Ok(_) => text::normalized(&encoding_rs::UTF_8.decode(&bytes).0),
        Err(_) => String::new(),
    }
}
