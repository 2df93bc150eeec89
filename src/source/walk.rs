//! Lists the files under a folder, in an order that does not depend on the disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::diagnostic::Diagnostic;
use crate::text::one_line;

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
    changed: (i64, i64),
}

impl File {
    /// The regular file of that name, if there is one.
    pub fn at(root: &Path, name: &str) -> Option<Self> {
        Self::new(root.join(name), name.to_owned())
    }

    fn new(path: PathBuf, name: String) -> Option<Self> {
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = (0, 0);
        Some(Self { path, name, stamp: Stamp { length: metadata.len(), modified: metadata.modified().ok(), changed } })
    }

    /// Its name without the extension.
    pub fn stem(&self) -> &str {
        self.name
            .rsplit_once('.')
            .filter(|(_, extension)| !extension.contains('/'))
            .map_or(&self.name, |(stem, _)| stem)
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.name[self.stem().len()..].trim_start_matches('.').to_ascii_lowercase()
    }
}

/// Whether a file or folder is hidden, or is one that an editor or a file manager leaves behind.
pub fn is_ignored(name: &str) -> bool {
    let endings = ["~", ".swp", ".swo", ".swx", ".tmp", ".bak", ".orig", "___jb_tmp___", "___jb_old___"];
    name.starts_with(['.', '#', '~'])
        || endings.iter().any(|ending| name.ends_with(ending))
        || ["4913", "Thumbs.db", "desktop.ini", "__MACOSX"].contains(&name)
}

/// Links are followed as long as they stay inside the site or inside `folder`, which may itself be a link.
pub fn files(root: &Path, folder: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<File> {
    let start = root.join(folder);
    let bounds: Vec<_> = [root, &start].into_iter().filter_map(|path| path.canonicalize().ok()).collect();
    let name_of = |path: &Path| {
        let parts = path.strip_prefix(&start).unwrap_or(path).iter().map(|part| part.to_string_lossy());
        parts.fold(folder.to_owned(), |name, part| name + "/" + &one_line(&part))
    };
    let is_ignored_at =
        |path: &Path| path != start && path.file_name().is_some_and(|name| is_ignored(&name.to_string_lossy()));
    let mut files = Vec::new();
    let mut walk = WalkDir::new(&start).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(&start);
                diagnostics.extend((!is_ignored_at(path)).then(|| unwalkable(&error, path).in_file(name_of(path))));
                continue;
            }
        };
        let path = entry.path();
        let is_inside = |target: PathBuf| bounds.iter().any(|bound| target.starts_with(bound));
        let leads_out = !is_ignored_at(path) && entry.path_is_symlink() && !path.canonicalize().is_ok_and(is_inside);
        if leads_out {
            let remedy = "copy what it leads to into the site, or name it in a project's `notes`";
            diagnostics.push(
                Diagnostic::warning("this link leads out of the site, so it is not followed", remedy)
                    .in_file(name_of(path)),
            );
        }
        match (leads_out || is_ignored_at(path), entry.file_type().is_dir()) {
            (true, true) => walk.skip_current_dir(),
            (false, false) => files.extend(File::new(path.to_owned(), name_of(path))),
            _ => {}
        }
    }
    files
}

fn unwalkable(error: &walkdir::Error, path: &Path) -> Diagnostic {
    match error.io_error() {
        None => {
            Diagnostic::warning("this link loops back to a folder above it, so it is not followed", "remove the link")
        }
        Some(_) if path.is_symlink() => {
            Diagnostic::warning("this link loops or leads nowhere", "mend or remove the link")
        }
        Some(error) => Diagnostic::io("list this folder", path, error),
    }
}
