//! Writes a site to disk without ever losing anything.
//!
//! Files that differ from what is there are written to a staging folder. Only when all have rendered are they
//! renamed into place, so a failure leaves the old site whole and a kill leaves no file half-written. The
//! record of what relsite wrote is widened before that step and narrowed after it, so the next build can always
//! finish the job.

mod caps;
mod folder;

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Mutex;

use self::folder::Folder;
use crate::diagnostic::{Diagnostic, Result};
use crate::site::Site;

pub struct Report {
    pub files: usize,
    pub bytes: usize,
    pub written: usize,
    pub removed: usize,
    /// The hosts' caps that the site passes.
    pub notes: Vec<String>,
}

/// One file of the site.
struct Emitted {
    path: String,
    bytes: usize,
    is_written: bool,
}

/// `on_wait` is called if another build holds the folder, and `on_file` as each file is done.
pub fn publish(
    site: &Site,
    root: &Path,
    output: &Path,
    on_wait: impl FnOnce(),
    on_file: impl Fn() + Sync,
) -> Result<Report> {
    let folder = Folder::claim(root, output, on_wait)?;
    let before = folder.record()?;
    let emitted = Mutex::new(Vec::with_capacity(site.page_count()));
    site.emit(&|path, bytes| {
        let is_written = stage(&folder, &before, path, bytes)?;
        emitted.lock().expect("no holder panics").push(Emitted { path: path.into(), bytes: bytes.len(), is_written });
        on_file();
        Ok(())
    })?;
    let mut files = emitted.into_inner().expect("no holder panics");
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);

    let now: BTreeSet<_> = files.iter().map(|file| file.path.as_str()).collect();
    let stale: Vec<_> = before.iter().map(String::as_str).filter(|path| !now.contains(path)).collect();
    folder.write_record(now.iter().chain(&stale).copied())?;
    merge(&folder.stage(), output, &stale, output)?;
    stale.iter().try_for_each(|path| prune(output, path))?;
    if !stale.is_empty() {
        folder.write_record(now.iter().copied())?;
    }
    Ok(Report {
        files: files.len(),
        bytes: files.iter().map(|file| file.bytes).sum(),
        written: files.iter().filter(|file| file.is_written).count(),
        removed: stale.len(),
        notes: caps::passed(&files, site.config.group_issues),
    })
}

/// Stages a file unless the same bytes are already in place, and says whether it did.
fn stage(folder: &Folder, before: &BTreeSet<String>, path: &str, bytes: &[u8]) -> Result<bool> {
    if !folder.is_new() {
        let target = folder.path().join(path);
        match fs::read(&target) {
            Ok(present) if present == bytes || path == ".nojekyll" => return Ok(false),
            Ok(_) if !before.contains(path) => return Err(in_the_way(&target)),
            _ => {}
        }
    }
    let staged = folder.stage().join(path);
    let written = fs::write(&staged, bytes).or_else(|error| match (error.kind(), staged.parent()) {
        (ErrorKind::NotFound, Some(parent)) => fs::create_dir_all(parent).and_then(|()| fs::write(&staged, bytes)),
        _ => Err(error),
    });
    written.map(|()| true).map_err(|error| Diagnostic::io("write this file", &folder.path().join(path), &error))
}

fn in_the_way(path: &Path) -> Diagnostic {
    Diagnostic::error(
        "the site needs this name, but relsite did not write what is there",
        "move it away, then build again",
    )
    .in_file(path.display().to_string())
}

/// Renames what is in `from` into `to`. A folder that is not there yet moves whole.
fn merge(from: &Path, to: &Path, stale: &[&str], output: &Path) -> Result<()> {
    let failed = |path: &Path, error: io::Error| Diagnostic::io("move this into place", path, &error);
    let mut entries =
        fs::read_dir(from).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(|error| failed(to, error))?;
    // The search index's folder comes before its manifest, and assets before the pages that use them.
    entries.sort_by_cached_key(|entry| (entry.file_name() != "assets", entry.file_name()));
    for entry in entries {
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        let is_folder = entry.file_type().map_err(|error| failed(&target, error))?.is_dir();
        match fs::symlink_metadata(&target).map(|present| present.is_dir()) {
            Ok(true) if is_folder => {
                merge(&source, &target, stale, output)?;
                continue;
            }
            // A file of ours has become a folder, or the reverse.
            Ok(is_present_folder) if is_present_folder != is_folder => {
                stale
                    .iter()
                    .filter(|path| output.join(path).starts_with(&target))
                    .try_for_each(|path| prune(output, path))?;
                fs::create_dir_all(to).map_err(|error| failed(to, error))?;
                if fs::symlink_metadata(&target).is_ok() {
                    return Err(in_the_way(&target));
                }
            }
            _ => {}
        }
        fs::rename(&source, &target).map_err(|error| failed(&target, error))?;
    }
    Ok(())
}

/// Removes a file that an earlier build wrote, and the folders that this leaves empty.
fn prune(output: &Path, path: &str) -> Result<()> {
    let folders = || {
        Path::new(path)
            .ancestors()
            .skip(1)
            .filter(|folder| !folder.as_os_str().is_empty())
            .map(|folder| output.join(folder))
    };
    let file = output.join(path);
    // What lies behind a link is not in the output folder.
    if file.is_dir() || folders().any(|folder| folder.is_symlink()) {
        return Ok(());
    }
    match fs::remove_file(&file) {
        Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Err(Diagnostic::io("remove this file", &file, &error))
        }
        _ => Ok(_ = folders().find(|folder| fs::remove_dir(folder).is_err())),
    }
}
