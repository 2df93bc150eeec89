//! Lists the files under a folder, in an order that does not depend on the disk.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::File;
use super::exclusions::Exclusions;
use crate::model::diagnostic::Diagnostic;
use crate::model::text::{one_line, pattern};
use crate::read::format;

/// The folder in which a build keeps its record. It shows that the folder around it is output.
pub const RECORD_FOLDER: &str = ".relsite";

/// What a walk takes in.
#[derive(Clone, Copy)]
pub enum Reach {
    Everything,
    /// All that is not among the [`Exclusions`], down to this many levels.
    Repository {
        depth: usize,
    },
}

/// What a walk found.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<File>,
    /// The files that a `.gitignore` excludes.
    pub ignored_files: Vec<File>,
    /// The names of the folders that are among the [`Exclusions`]. They are not entered.
    pub ignored_folders: Vec<String>,
    /// The symbolic links that it met, whether or not they lead anywhere.
    pub links: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Whether a file or folder is hidden, or is one that an editor, a merge tool or a file manager leaves behind.
pub fn is_ignored(name: &str) -> bool {
    pattern!(
        r"(?x)
          ^ [.\#~]
        | (?i: ~ | \.(sw[pox] | tmp | bak | orig) | ___jb_(tmp|old)___ ) $
        | (?i: _(backup | base | local | remote)_[0-9]{3,} \. | conflicted\ copy | \.sync-conflict- )
        | ^ (?i: 4913 | thumbs\.db | desktop\.ini | __macosx | icon\r ) $"
    )
    .is_match(name)
}

/// Links are followed as long as they stay inside the site or inside `folder`, which may itself be a link. A built
/// site is passed over: the one in `output`, and any that has a record.
pub fn list(root: &Path, folder: &str, output: &str, reach: Reach) -> Listing {
    let start = root.join(folder);
    let walk = Walk {
        bounds: [root, &start]
            .into_iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect(),
        output: root.join(output).canonicalize().ok(),
        folder,
        start: &start,
    };
    let mut listing = Listing::default();
    let (mut exclusions, depth) = match reach {
        Reach::Everything => (None, usize::MAX),
        Reach::Repository { depth } => (Some(Exclusions::new(root, &start)), depth),
    };
    let mut entries = WalkDir::new(&start)
        .max_depth(depth)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = entries.next() {
        match entry {
            Ok(entry) => {
                let is_folder = entry.file_type().is_dir();
                let inner = entry.path().strip_prefix(&start).unwrap_or(entry.path());
                let is_admitted = exclusions
                    .as_mut()
                    .is_none_or(|it| it.admit(inner, is_folder));
                if !is_admitted {
                    walk.note_ignored(&entry, &mut listing);
                }
                let is_wanted = is_admitted && walk.visit(&entry, &mut listing);
                if !is_wanted && is_folder {
                    entries.skip_current_dir();
                }
            }
            Err(error) => walk.report(&error, &mut listing),
        }
    }
    listing
}

struct Walk<'a> {
    folder: &'a str,
    start: &'a Path,
    bounds: Vec<PathBuf>,
    output: Option<PathBuf>,
}

impl Walk<'_> {
    /// False for an entry that is passed over.
    fn visit(&self, entry: &DirEntry, listing: &mut Listing) -> bool {
        let path = entry.path();
        if self.is_ignored(path) {
            return false;
        }
        if entry.path_is_symlink() {
            listing.links.push(path.to_owned());
            if !self.is_inside(path) {
                let remedy = "copy the link's target into the site, or list the target in a project's `notes` setting";
                let warning = Diagnostic::warning(
                    "this symbolic link points outside the site, so relsite does not follow it",
                    remedy,
                );
                listing
                    .diagnostics
                    .push(warning.in_file(self.name_of(path)));
                return false;
            }
        }
        if entry.file_type().is_dir() {
            return path == self.start || !self.is_output(path);
        }
        listing
            .files
            .extend(File::new(path.to_owned(), self.name_of(path)));
        true
    }

    fn note_ignored(&self, entry: &DirEntry, listing: &mut Listing) {
        let (path, name) = (entry.path(), self.name_of(entry.path()));
        if self.is_ignored(path) || entry.path_is_symlink() {
            return;
        }
        if entry.file_type().is_dir() {
            listing.ignored_folders.push(name);
        } else {
            listing
                .ignored_files
                .extend(File::new(path.to_owned(), name));
        }
    }

    fn report(&self, error: &walkdir::Error, listing: &mut Listing) {
        let path = error.path().unwrap_or(self.start);
        if self.is_ignored(path) {
            return;
        }
        let diagnostic = match error.io_error() {
            None => Diagnostic::warning(
                "this symbolic link loops back to a parent folder, so relsite does not follow it",
                "remove the link",
            ),
            Some(_) if path.is_symlink() => {
                listing.links.push(path.to_owned());
                let (message, remedy) = (
                    "this symbolic link is broken or forms a loop",
                    "fix or remove the link",
                );
                // The site would lose the releases that the link stood for.
                if format::is_note_by_name(&self.name_of(path)) {
                    Diagnostic::error(message, remedy)
                } else {
                    Diagnostic::warning(message, remedy)
                }
            }
            Some(error) => Diagnostic::io("list this folder", path, error),
        };
        listing
            .diagnostics
            .push(diagnostic.in_file(self.name_of(path)));
    }

    fn is_ignored(&self, path: &Path) -> bool {
        path != self.start
            && path
                .file_name()
                .is_some_and(|name| is_ignored(&name.to_string_lossy()))
    }

    fn is_inside(&self, link: &Path) -> bool {
        link.canonicalize()
            .is_ok_and(|target| self.bounds.iter().any(|bound| target.starts_with(bound)))
    }

    fn is_output(&self, folder: &Path) -> bool {
        folder.join(RECORD_FOLDER).is_dir()
            || (self.output.is_some() && folder.canonicalize().ok() == self.output)
    }

    fn name_of(&self, path: &Path) -> String {
        let mut name = self.folder.to_owned();
        for part in path.strip_prefix(self.start).unwrap_or(path) {
            let separator = if name.is_empty() { "" } else { "/" };
            name.extend([separator, &one_line(&part.to_string_lossy())]);
        }
        name
    }
}
