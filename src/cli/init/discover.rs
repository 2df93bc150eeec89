//! Finds the release notes that a repository has. Names only suggest where they may be, so each place is read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::cli::load::Loader;
use crate::model::notes::Drafts;
use crate::model::text::pattern;
use crate::model::version::Version;
use crate::read::format;
use crate::read::source::{self, File, SourceFiles};

/// `docs/source/releases/1.2.0.rst` is this deep.
const MAX_DEPTH: usize = 5;

/// Where notes may be, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// Named like notes, or in a folder that is.
    Own,
    /// A packager's changelog, which counts only where the project has no notes of its own.
    Packager,
}

/// What reading one value of `notes` gives.
struct Trial {
    path: String,
    standing: Standing,
    releases: Releases,
}

/// By project and version.
type Releases = BTreeSet<(String, Version)>;

impl Trial {
    /// Whether a second place is worth reading. An archive of older notes is, and so is the place where the newest ones
    /// are kept. A copy is not.
    fn adds_to(&self, known: &Releases) -> bool {
        let is_mostly_new = self.releases.difference(known).count() * 2 > self.releases.len();
        is_mostly_new || newest(&self.releases) > newest(known)
    }
}

fn newest(releases: &Releases) -> Option<&Version> {
    let versions = releases.iter().map(|(_, version)| version);
    versions.filter(|version| version.is_numbered()).max()
}

/// The values for the setting `notes`.
pub fn notes_in(root: &Path) -> Vec<String> {
    let mut places = BTreeMap::new();
    for file in source::files_of_repository(root, MAX_DEPTH) {
        places.extend(place_of(&file));
    }
    let mut trials: Vec<_> = places
        .into_iter()
        .map(|(path, standing)| try_reading(root, path, standing))
        .collect();
    trials.sort_by_key(|trial| {
        (
            trial.standing,
            Reverse(trial.releases.len()),
            trial.path.len(),
        )
    });

    let (mut chosen, mut known) = (Vec::new(), BTreeSet::new());
    for trial in &trials {
        if trial.adds_to(&known) && (trial.standing == Standing::Own || chosen.is_empty()) {
            known.extend(trial.releases.iter().cloned());
            chosen.push(trial.path.clone());
        }
    }
    if chosen.is_empty() {
        // A changelog that gives no release yet is still the one to read, and a build will say what is wrong with it.
        let mut paths = trials.into_iter().map(|trial| trial.path);
        chosen.extend(paths.find(|path| format::is_changelog(path) && !path.contains('/')));
    }
    chosen.sort();
    chosen
}

/// The file itself, its folder, or a glob for the same file of each package.
fn place_of(file: &File) -> Option<(String, Standing)> {
    let name = file.name.as_str();
    let folders: Vec<_> = name.split('/').rev().skip(1).collect();
    if !format::is_note(name) || folders.iter().any(|folder| holds_no_own_notes(folder)) {
        return None;
    }
    if pattern!(r"(?i)^debian/changelog$|^((rpm|packag\w+|dist|contrib)/)*[^/]+\.spec(\.in)?$")
        .is_match(name)
    {
        return Some((name.into(), Standing::Packager));
    }
    let folder = name.rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_in_documentation =
        |folders: &[&str]| folders.iter().all(|folder| is_documentation(folder));
    let place = match &folders[..] {
        [_, above @ ..]
            if format::is_changelog(name) && source::is_package(file.path.parent()?) =>
        {
            let above: String = above
                .iter()
                .rev()
                .map(|folder| format!("{folder}/"))
                .collect();
            format!("{above}*/{}", file.base_name())
        }
        [own, above @ ..] if holds_notes(own) && is_in_documentation(above) => folder.to_owned(),
        _ if format::is_note_by_name(name)
            && !format::is_json(name)
            && is_in_documentation(&folders) =>
        {
            name.to_owned()
        }
        _ => return None,
    };
    Some((place, Standing::Own))
}

fn holds_notes(folder: &str) -> bool {
    pattern!(r"(?i)^(change[-_]?logs?|changes|history|news|releases|rel(ease)?[-_ ]?notes|whats[-_]?new)$").is_match(folder)
}

fn is_documentation(folder: &str) -> bool {
    pattern!(r"(?i)^(docs?|documentation|source|src|en|build|site|sites|www|website|pages|about|project|meta|manual|asciidoc|modules|root)$")
        .is_match(folder)
}

/// Other projects' code, samples, and the site's own folders.
fn holds_no_own_notes(folder: &str) -> bool {
    pattern!(r"(?i)^(_?vendor(ed)?|third[-_]?party|3rdparty|deps|extern(al)?|tests?|testdata|_*fixtures_*|examples?|templates?|content|themes|target)$")
        .is_match(folder)
}

fn try_reading(root: &Path, path: String, standing: Standing) -> Trial {
    let loaded = Loader::default().load(&SourceFiles::of_notes(root, &path), Drafts::Shown);
    let catalog = &loaded.archive.catalog;
    let mut releases = Releases::new();
    for release in catalog.releases.rows() {
        let project = &catalog.projects[release.project];
        releases.insert((project.name.clone(), release.version.clone()));
    }
    Trial {
        path,
        standing,
        releases,
    }
}
