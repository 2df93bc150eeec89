//! Moves the staged files into place and the stale ones out: all of them, or none.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use walkdir::WalkDir;

use super::folder::Folder;
use super::in_the_way;
use crate::model::diagnostic::{Diagnostic, Result};

/// The renames that turn the old site into the new one. Paths are from the output folder.
pub struct Plan<'a> {
    folder: &'a Folder,
    stale: BTreeSet<&'a Path>,
    /// Stale files and folders whose names the new site needs.
    obstacles: Vec<PathBuf>,
    /// Staged files, and staged folders that are not in place yet and so move whole.
    arrivals: Vec<PathBuf>,
}

pub struct Failure {
    pub cause: Diagnostic,
    /// Whether the old site is back as it was.
    pub is_undone: bool,
}

/// The rename that takes one step back.
struct Undo {
    from: PathBuf,
    to: PathBuf,
}

impl<'a> Plan<'a> {
    /// Changes nothing, and refuses if a file of the user's is in the way.
    pub fn new(folder: &'a Folder, stale: &[&'a str], now: &BTreeSet<&str>) -> Result<Self> {
        let is_ours = |path: &&Path| is_plain_file(folder.path(), path);
        let mut plan = Self {
            folder,
            stale: stale
                .iter()
                .map(|&path| Path::new(path))
                .filter(is_ours)
                .collect(),
            obstacles: Vec::new(),
            arrivals: Vec::new(),
        };
        if !plan.stale.is_empty() {
            // On Windows and macOS, a name that only changed its case is still taken.
            let needed: HashSet<_> = now.iter().map(|path| path.to_lowercase()).collect();
            let recased = stale
                .iter()
                .filter(|path| needed.contains(&path.to_lowercase()))
                .map(Path::new);
            plan.obstacles
                .extend(recased.filter(is_ours).map(Path::to_owned));
        }
        plan.add_arrivals(Path::new(""))?;
        plan.stale.retain(|path| {
            !plan
                .obstacles
                .iter()
                .any(|obstacle| path.starts_with(obstacle))
        });
        Ok(plan)
    }

    fn add_arrivals(&mut self, inside: &Path) -> Result<()> {
        let failed = |error| refused(&self.folder.path().join(inside), &error);
        let entries = fs::read_dir(self.folder.stage().join(inside)).map_err(failed)?;
        let mut entries = entries.collect::<io::Result<Vec<_>>>().map_err(failed)?;
        // The search index's folder comes before its manifest, and assets before the pages that use them.
        entries.sort_by_cached_key(|entry| (entry.file_name() != "assets", entry.file_name()));
        for entry in entries {
            let path = inside.join(entry.file_name());
            let target = self.folder.path().join(&path);
            let is_folder = entry
                .file_type()
                .map_err(|error| refused(&target, &error))?
                .is_dir();
            match fs::symlink_metadata(&target) {
                Ok(present) if present.is_dir() && is_folder => {
                    self.add_arrivals(&path)?;
                    continue;
                }
                // A file has become a folder, or the reverse.
                Ok(present) if present.is_dir() != is_folder => {
                    if !self.holds_only_stale_files(&path) {
                        return Err(in_the_way(&target));
                    }
                    self.obstacles.push(path.clone());
                }
                _ => {}
            }
            self.arrivals.push(path);
        }
        Ok(())
    }

    fn holds_only_stale_files(&self, path: &Path) -> bool {
        let output = self.folder.path();
        WalkDir::new(output.join(path))
            .follow_root_links(false)
            .into_iter()
            .all(|entry| {
                let Ok(entry) = entry else { return false };
                entry.file_type().is_dir()
                    || entry
                        .path()
                        .strip_prefix(output)
                        .is_ok_and(|it| self.stale.contains(it))
            })
    }

    pub fn carry_out(&self) -> std::result::Result<(), Failure> {
        let mut journal = Vec::new();
        if let Err(cause) = self.rename_all(&mut journal) {
            let undone = journal
                .iter()
                .rev()
                .filter(|undo| fs::rename(&undo.from, &undo.to).is_ok())
                .count();
            return Err(Failure {
                cause,
                is_undone: undone == journal.len(),
            });
        }
        for path in &self.stale {
            remove_empty_folders(self.folder.path(), path);
        }
        Ok(())
    }

    fn rename_all(&self, journal: &mut Vec<Undo>) -> Result<()> {
        for path in &self.obstacles {
            self.take_out(path, journal)?;
        }
        for path in &self.arrivals {
            self.put_in(path, journal)?;
        }
        for path in &self.stale {
            self.take_out(path, journal)?;
        }
        Ok(())
    }

    fn take_out(&self, path: &Path, journal: &mut Vec<Undo>) -> Result<()> {
        let (target, kept) = (self.folder.path().join(path), self.place_to_keep(journal));
        fs::rename(&target, &kept)
            .map_err(|error| Diagnostic::io("remove this file", &target, &error))?;
        journal.push(Undo {
            from: kept,
            to: target,
        });
        Ok(())
    }

    /// The old file is kept under a second name, not moved, so that readers never find its own name empty.
    fn put_in(&self, path: &Path, journal: &mut Vec<Undo>) -> Result<()> {
        let (staged, target) = (
            self.folder.stage().join(path),
            self.folder.path().join(path),
        );
        let kept = self.place_to_keep(journal);
        let undo = match keep(&target, &kept) {
            Ok(()) => Undo {
                from: kept,
                to: target.clone(),
            },
            Err(error) if error.kind() == ErrorKind::NotFound => Undo {
                from: target.clone(),
                to: staged.clone(),
            },
            Err(error) => return Err(refused(&target, &error)),
        };
        fs::rename(&staged, &target).map_err(|error| refused(&target, &error))?;
        journal.push(undo);
        Ok(())
    }

    fn place_to_keep(&self, journal: &[Undo]) -> PathBuf {
        self.folder.replaced().join(journal.len().to_string())
    }
}

/// Some file systems, such as FAT, have no hard links.
fn keep(file: &Path, kept: &Path) -> io::Result<()> {
    fs::hard_link(file, kept).or_else(|_| fs::copy(file, kept).map(drop))
}

fn refused(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::io("move this file or folder into place", path, error)
}

/// What lies behind a link is not in the output folder.
fn is_plain_file(output: &Path, path: &Path) -> bool {
    let is_file = fs::symlink_metadata(output.join(path)).is_ok_and(|present| !present.is_dir());
    is_file && !folders_above(path).any(|folder| output.join(folder).is_symlink())
}

fn remove_empty_folders(output: &Path, removed: &Path) {
    for folder in folders_above(removed) {
        if fs::remove_dir(output.join(folder)).is_err() {
            return;
        }
    }
}

/// Innermost first.
fn folders_above(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors()
        .skip(1)
        .filter(|folder| !folder.as_os_str().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_takes_back_all_before_it() {
        let root = tempfile::tempdir().unwrap();
        let folder = Folder::claim(root.path(), &root.path().join("public"), || {}).unwrap();
        for name in ["changed", "folder", "stale"] {
            fs::write(folder.path().join(name), "old").unwrap();
        }
        fs::create_dir(folder.stage().join("folder")).unwrap();
        for name in ["added", "changed", "folder/inner", "last"] {
            fs::write(folder.stage().join(name), "new").unwrap();
        }
        let plan = Plan::new(&folder, &["folder", "stale"], &BTreeSet::new()).unwrap();
        fs::remove_file(folder.stage().join("last")).unwrap();

        assert!(plan.carry_out().is_err_and(|failure| failure.is_undone));
        for name in ["changed", "folder", "stale"] {
            assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "old");
        }
        assert!(!folder.path().join("added").exists());
    }
}
