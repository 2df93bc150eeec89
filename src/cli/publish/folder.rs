//! An output folder that this build alone may write to, and relsite's own files in it.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use crate::model::diagnostic::{Diagnostic, Result};
use crate::read::source::{RECORD_FOLDER, is_ignored};

pub struct Folder {
    path: PathBuf,
    is_new: bool,
    /// Held until the build ends, however it ends.
    _lock: File,
}

impl Folder {
    pub fn claim(root: &Path, output: &Path, on_wait: impl FnOnce()) -> Result<Self> {
        let failed = |error: io::Error| Diagnostic::io("use this output folder", output, &error);
        refuse_overlap(root, output)?;
        // A build writes its record before any other file, so the record is looked for last.
        let names = names_in(output).map_err(failed)?;
        if let Some(foreign) = names
            .iter()
            .find(|name| !is_ignored(name) && *name != "CNAME")
            && !output.join(RECORD_FOLDER).join("files").exists()
        {
            let message = format!(
                "the output folder contains `{foreign}`, and there is no record that relsite created this folder"
            );
            let error = Diagnostic::error(
                message,
                "empty the folder, or choose another folder with --output",
            );
            return Err(error.in_file(output.display().to_string()));
        }

        let lock = lock(&output.join(RECORD_FOLDER), on_wait).map_err(failed)?;
        let is_new = names_in(output).map_err(failed)? == [RECORD_FOLDER];
        let folder = Self {
            path: output.to_owned(),
            is_new,
            _lock: lock,
        };
        for scratch in [folder.stage(), folder.replaced()] {
            if scratch.exists() {
                fs::remove_dir_all(&scratch).map_err(failed)?;
            }
            fs::create_dir(&scratch).map_err(failed)?;
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether there is nothing in it to compare with.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    pub fn record(&self) -> PathBuf {
        self.path.join(RECORD_FOLDER).join("files")
    }

    /// Where new files wait. It is inside the output folder, because a rename cannot cross file systems.
    pub fn stage(&self) -> PathBuf {
        self.path.join(RECORD_FOLDER).join("stage")
    }

    /// Where old files are kept until all the new ones are in place.
    pub fn replaced(&self) -> PathBuf {
        self.path.join(RECORD_FOLDER).join("replaced")
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        for scratch in [self.stage(), self.replaced()] {
            // What is left is no part of the site, and the next build clears it if this fails.
            fs::remove_dir_all(scratch).ok();
        }
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries?
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect(),
    }
}

fn lock(folder: &Path, on_wait: impl FnOnce()) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    // Windows cannot lock a file that is open only for appending.
    let file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(folder.join("lock"))?;
    match file.try_lock() {
        Ok(()) => {}
        Err(TryLockError::WouldBlock) => {
            on_wait();
            file.lock()?;
        }
        Err(TryLockError::Error(error)) => return Err(error),
    }
    Ok(file)
}

fn refuse_overlap(root: &Path, output: &Path) -> Result<()> {
    let real_output = resolved(output);
    for name in ["content", "themes"] {
        let overlaps =
            |source: PathBuf| source.starts_with(&real_output) || real_output.starts_with(&source);
        if overlaps(resolved(&root.join(name))) || overlaps(resolved(root).join(name)) {
            let message = format!(
                "the output folder contains the site's {name}/ folder, or is inside that folder"
            );
            return Err(Diagnostic::error(
                message,
                "choose a separate folder with --output, such as public",
            )
            .in_file(output.display().to_string()));
        }
    }
    Ok(())
}

/// Where a path leads through its links and `..`, whether or not it exists yet.
fn resolved(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)
        .unwrap_or_else(|_| path.to_owned())
        .components()
    {
        match part {
            Component::ParentDir => {
                real.pop();
            }
            // On Windows, `C:` alone would lead to the current folder of that drive.
            Component::Prefix(_) => real.push(part),
            _ => {
                real.push(part);
                real = real.canonicalize().unwrap_or(real);
            }
        }
    }
    real
}
