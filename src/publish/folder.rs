//! An output folder that this build alone may write to, and relsite's own files in it.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};

const OWN: &str = ".relsite";
const RECORD_HEADER: &str = "# Files that relsite wrote, and may replace or remove. Format 1.";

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
        let names = || -> Result<Vec<_>> {
            match fs::read_dir(output) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
                entries => Ok(entries
                    .map_err(failed)?
                    .flatten()
                    .map(|entry| entry.file_name().to_string_lossy().into_owned())
                    .collect()),
            }
        };
        // A build writes its record before any other file, so the record is looked for last.
        if let Some(foreign) = names()?.iter().find(|name| !name.starts_with('.') && *name != "CNAME")
            && !output.join(OWN).join("files").exists()
        {
            let message = format!("the output folder holds `{foreign}`, and relsite did not make it");
            return Err(Diagnostic::error(message, "empty the folder, or choose another with --output")
                .in_file(output.display().to_string()));
        }

        fs::create_dir_all(output.join(OWN)).map_err(failed)?;
        let lock = File::options().create(true).append(true).open(output.join(OWN).join("lock")).map_err(failed)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                on_wait();
                lock.lock().map_err(failed)?;
            }
            Err(TryLockError::Error(error)) => return Err(failed(error)),
            Ok(()) => {}
        }
        let folder = Self { path: output.to_owned(), is_new: names()? == [OWN], _lock: lock };
        if folder.stage().exists() {
            fs::remove_dir_all(folder.stage()).map_err(failed)?;
        }
        fs::create_dir(folder.stage()).map_err(failed)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether there is nothing in it to compare with.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// It is inside the output folder, because a rename cannot cross file systems.
    pub fn stage(&self) -> PathBuf {
        self.path.join(".relsite/stage")
    }

    /// The files that earlier builds wrote. A line that would lead out of the folder is not believed.
    pub fn record(&self) -> Result<BTreeSet<String>> {
        let path = self.path.join(OWN).join("files");
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            text => text.map_err(|error| Diagnostic::io("read the record of the last build", &path, &error))?,
        };
        let is_inside = |line: &&str| {
            !line.is_empty() && Path::new(line).components().all(|part| matches!(part, Component::Normal(_)))
        };
        Ok(text.lines().skip(1).filter(is_inside).map(String::from).collect())
    }

    pub fn write_record<'a>(&self, files: impl Iterator<Item = &'a str>) -> Result<()> {
        let text: String = [RECORD_HEADER].into_iter().chain(files).flat_map(|line| [line, "\n"]).collect();
        let (path, draft) = (self.path.join(OWN).join("files"), self.path.join(OWN).join("files.new"));
        if fs::read(&path).is_ok_and(|present| present == text.as_bytes()) {
            return Ok(());
        }
        fs::write(&draft, text)
            .and_then(|()| fs::rename(&draft, &path))
            .map_err(|error| Diagnostic::io("write the record of this build", &path, &error))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // What is left was never in place, and the next build clears it if this fails.
        _ = fs::remove_dir_all(self.stage());
    }
}

fn refuse_overlap(root: &Path, output: &Path) -> Result<()> {
    let real_output = resolved(output);
    for name in ["content", "themes"] {
        let overlaps = |source: PathBuf| source.starts_with(&real_output) || real_output.starts_with(&source);
        if overlaps(resolved(&root.join(name))) || overlaps(resolved(root).join(name)) {
            let message = format!("the output folder holds the site's {name}/ folder, or lies inside it");
            return Err(Diagnostic::error(message, "choose a folder of its own with --output, such as public")
                .in_file(output.display().to_string()));
        }
    }
    Ok(())
}

/// Where a path leads through its links and `..`, whether or not it exists yet.
fn resolved(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}
