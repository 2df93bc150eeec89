//! Finds the release notes that a repository has, by what its files hold.

mod candidates;
mod own;
mod packages;

use std::collections::BTreeSet;
use std::path::Path;

use self::candidates::{Candidate, plain};
use crate::git::GitTag;
use crate::model::config::ProjectConfig;
use crate::model::history::{self, excerpts};
use crate::model::release_name::Tag;
use crate::model::text::folder_of;
use crate::read::format::places;
use crate::read::source::{self, File};

/// `docs/source/en/releases/1.2.0.rst` is this deep.
const MAX_DEPTH: usize = 5;
/// A walk passes over these, since they are hidden.
const HIDDEN_FRAGMENTS: [&str; 5] = [
    ".changeset",
    ".changes/unreleased",
    ".changes",
    ".changelog/unreleased",
    ".changelog",
];

#[derive(Default)]
pub struct Found {
    /// Those that name notes, by their paths from the top of the repository.
    pub settings: ProjectConfig,
    /// The candidates that are not read, each with the reason.
    pub passed_over: Vec<(String, String)>,
    /// Whether the project's own notes have a release.
    pub has_releases: bool,
}

/// What the tags of a repository say about its notes.
pub struct Tags {
    /// Each with the name before it, in lower case.
    all: BTreeSet<(Option<String>, String)>,
}

impl Found {
    pub fn is_empty(&self) -> bool {
        !self.settings.names_a_place()
    }

    fn pass_over(&mut self, candidate: &Candidate, reason: impl Into<String>) {
        let path = match &candidate.files[..] {
            [only] => only,
            _ => &candidate.path,
        };
        self.passed_over.push((path.clone(), reason.into()));
    }
}

impl Tags {
    pub fn of(tags: &[GitTag]) -> Self {
        let named = tags.iter().filter_map(|tag| Tag::parse_known(&tag.name));
        Self {
            all: named
                .map(|it| {
                    (
                        it.package.map(|name| name.to_lowercase()),
                        plain(&it.version),
                    )
                })
                .collect(),
        }
    }

    /// How many of a candidate's releases have a tag with a name before it that `is_meant`.
    fn count(&self, candidate: &Candidate, is_meant: impl Fn(Option<&str>) -> bool) -> usize {
        let tags = self
            .all
            .iter()
            .filter(|(name, _)| is_meant(name.as_deref()));
        let versions: BTreeSet<_> = tags.map(|(_, version)| version).collect();
        candidate
            .releases
            .keys()
            .filter(|(_, version)| versions.contains(version))
            .count()
    }
}

/// `name` is that of the repository. The folder `content` is the site's, and is read in any case.
pub fn notes_in(root: &Path, content: &Path, name: &str, tags: &Tags) -> Found {
    let mut files = source::files_of_repository(root, MAX_DEPTH);
    files.retain(|file| {
        !file
            .name
            .split('/')
            .rev()
            .skip(1)
            .any(places::holds_no_own_notes)
    });
    files.retain(|file| !Path::new(&file.name).starts_with(content));
    // Another site in the repository may have the files that `import git` writes, which are not release notes.
    files.retain(|file| ![history::FILE_NAME, excerpts::FILE_NAME].contains(&file.base_name()));

    let (of_packages, others): (Vec<_>, Vec<_>) = candidates::of(&files)
        .into_iter()
        .partition(|it| it.manifest.is_some());
    let mut found = Found::default();
    found.settings.fragments = fragments_in(root, &files, &of_packages);
    let is_in_packages = of_packages
        .iter()
        .any(|it| packages::has_the_projects_releases(it, name, tags));
    let chosen = own::choose(&others, is_in_packages, name, tags, &mut found);
    packages::choose(&of_packages, &chosen, name, tags, &mut found);
    found.passed_over.sort();
    found
}

fn fragments_in(root: &Path, files: &[File], packages: &[Candidate]) -> Vec<String> {
    let fragments = files.iter().filter(|file| places::is_fragment(&file.name));
    let mut folders: BTreeSet<_> = fragments
        .map(|file| folder_of(&file.name).to_owned())
        .collect();
    for package in packages
        .iter()
        .map(|it| format!("{}/", folder_of(&it.path)))
        .chain([String::new()])
    {
        for folder in HIDDEN_FRAGMENTS.map(|it| [&package, it].concat()) {
            let mut entries = root
                .join(&folder)
                .read_dir()
                .into_iter()
                .flatten()
                .flatten();
            let has_one = entries.any(|it| {
                places::is_fragment(&format!("{folder}/{}", it.file_name().to_string_lossy()))
            });
            if has_one || (places::holds_fragments(&folder) && root.join(&folder).is_dir()) {
                folders.insert(folder);
            }
        }
    }
    folders.into_iter().collect()
}
