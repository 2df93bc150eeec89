//! Reads every text of a repository, and keeps those that have releases or are named as if they did.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashSet;
use rayon::prelude::*;

use crate::model::date::Date;
use crate::model::notes::{Drafts, Note, Rule};
use crate::model::text::{folder_of, last_part, pattern};
use crate::model::version::Version;
use crate::read;
use crate::read::format::{self, places};
use crate::read::source::{self, File, Manifest};

/// A larger file that is not named like notes is data.
const MAX_UNNAMED_BYTES: u64 = 2 << 20;

/// What a path says for a candidate, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The changelog at the top.
    Top,
    /// A changelog, or a folder of notes, in the documentation or in a package.
    Named,
    /// Only its text speaks for it.
    Unnamed,
    /// A packager's changelog.
    Packager,
}

/// A file, a folder of notes, or the files whose names differ only in a version.
pub struct Candidate {
    /// As a setting names it.
    pub path: String,
    pub files: Vec<String>,
    pub standing: Standing,
    /// Of the package that it is the changelog of.
    pub manifest: Option<Manifest>,
    pub releases: BTreeMap<Release, Contents>,
    /// The files that it links to.
    pub links: BTreeSet<String>,
    /// Whether it has no heading of a release, and lists changes.
    pub is_bare_list: bool,
    /// Whether a line is only "Release notes", "Changelog" or the like.
    pub has_heading_of_notes: bool,
}

/// The package that its heading names, and its version without trailing zeros.
pub type Release = (Option<String>, String);

#[derive(Default)]
pub struct Contents {
    pub version: Option<Version>,
    pub date: Option<Date>,
    /// The words of each change.
    pub changes: HashSet<u64>,
    /// The numbers of their pull requests.
    pub numbers: HashSet<u64>,
}

impl Contents {
    /// Whether both tell of one change, by its words or by its pull request.
    pub fn shares_a_change(&self, other: &Self) -> bool {
        !self.changes.is_disjoint(&other.changes) || !self.numbers.is_disjoint(&other.numbers)
    }
}

pub fn of(files: &[File]) -> Vec<Candidate> {
    let read: Vec<_> = files.par_iter().filter_map(Candidate::of_file).collect();
    let mut by_path: BTreeMap<String, Candidate> = BTreeMap::new();
    for candidate in read {
        match by_path.get_mut(&candidate.path) {
            Some(group) => {
                group.releases.extend(candidate.releases);
                group.files.extend(candidate.files);
                group.links.extend(candidate.links);
            }
            None => _ = by_path.insert(candidate.path.clone(), candidate),
        }
    }
    by_path.into_values().collect()
}

/// `ChangeLog-1.2.md` is renamed or gets a sibling with each stream, so a glob names it.
fn with_any_version(path: &str) -> String {
    let name = last_part(path);
    let version = pattern!(r"[0-9]+([._-]([0-9]+|x\b))+");
    if !format::is_note_by_name(name) || !pattern!(r"^[\w./ -]+$").is_match(path) {
        return path.into();
    }
    [
        &path[..path.len() - name.len()],
        &version.replace(name, "[0-9]*"),
    ]
    .concat()
}

/// The same for 1.2 and 1.2.0.
pub fn plain(version: &Version) -> String {
    pattern!(r"(\.0)+$")
        .replace(version.as_str(), "")
        .into_owned()
}

impl Candidate {
    fn of_file(file: &File) -> Option<Self> {
        let (path, standing, manifest) = place_of(file)?;
        let is_named = standing != Standing::Unnamed;
        let text = source::read_text(file, &mut Vec::new()).unwrap_or_default();
        if !is_named && !pattern!(r"[0-9]\.[0-9]").is_match(&text) {
            return None;
        }
        let is_file = path == file.name;
        let name = if is_file {
            &file.name
        } else {
            &file.name[path.len() + 1..]
        };
        let note = read::note_alone(name, &text);
        let links = note
            .local_links(Drafts::LeftOut)
            .map(|(target, _)| source::locate(&file.name, target).0);
        let candidate = Self {
            releases: releases_of(&note, is_named),
            links: links.collect(),
            has_heading_of_notes: pattern!(
                r"(?im)^(title:|\W)*(\S+ ){0,2}(change ?log|changes|release +(notes|history)|releases|(version )?history|news|what.s new)\W*$"
            )
            .is_match(&text),
            is_bare_list: note.sections.is_empty() && pattern!(r"(?m)^[-*] ").is_match(&text),
            path: if is_file && manifest.is_none() { with_any_version(&path) } else { path },
            files: vec![file.name.clone()],
            standing,
            manifest,
        };
        ((is_file && is_named) || !candidate.releases.is_empty()).then_some(candidate)
    }

    pub fn is_named_as_notes(&self) -> bool {
        format::is_note_by_name(&self.files[0])
    }

    pub fn is_private(&self) -> bool {
        self.manifest.as_ref().is_some_and(|it| it.is_private)
    }

    pub fn dated_releases(&self) -> usize {
        self.releases
            .values()
            .filter(|it| it.date.is_some())
            .count()
    }

    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.releases.values().filter_map(|it| it.version.as_ref())
    }

    pub fn newest(&self) -> Option<&Version> {
        self.versions().max()
    }
}

/// A file that is not named like notes needs a dotted version in a heading, and a change below it.
fn releases_of(note: &Note, is_named: bool) -> BTreeMap<Release, Contents> {
    let mut releases: BTreeMap<_, Contents> = BTreeMap::new();
    for section in note.shown_sections(Drafts::LeftOut) {
        let version = &section.version;
        let is_plain_to_see = section.anchor.is_some()
            && version.numbers().len() > 1
            && section.body.entries().next().is_some();
        if !version.is_numbered() || !(is_named || is_plain_to_see) {
            continue;
        }
        let contents = releases
            .entry((section.package.clone(), plain(version)))
            .or_default();
        contents.version = (section.version_rule != Rule::DateAsHeading).then(|| version.clone());
        contents.date = contents.date.or(section.facts.date);
        for entry in section.body.entries() {
            contents.changes.insert(entry.title.key);
            contents
                .numbers
                .extend(entry.pull_request.as_ref().map(|it| it.number));
        }
    }
    releases
}

/// The file itself or its folder, with what that path says for it.
fn place_of(file: &File) -> Option<(String, Standing, Option<Manifest>)> {
    let (name, base) = (file.name.as_str(), file.base_name());
    let folder = folder_of(name);
    let is_changelog = places::is_own_changelog(base) || format::is_changelog(base);
    if pattern!(r"(?i)^debian/changelog$|^((rpm|packag\w+|dist|contrib)/)*[^/]+\.spec(\.in)?$")
        .is_match(name)
    {
        return Some((name.into(), Standing::Packager, None));
    }
    if !(is_changelog || format::is_note(name))
        || format::is_json(name)
        || places::is_fragment(name)
    {
        return None;
    }
    let is_in_documentation =
        |path: &str| path.is_empty() || path.split('/').all(places::is_documentation);
    let mut folders_of_notes = Path::new(folder).ancestors().take(2).filter(|it| {
        let (own, above) = (
            it.file_name().and_then(|it| it.to_str()),
            it.parent().and_then(Path::to_str),
        );
        own.is_some_and(places::holds_notes)
            && above.is_some_and(|it| {
                is_in_documentation(it) || it.split('/').take(1).any(places::is_documentation)
            })
    });
    if let Some(of_notes) = folders_of_notes.next() {
        return Some((of_notes.to_str()?.into(), Standing::Named, None));
    }
    let manifest = || file.path.parent().and_then(Manifest::in_folder);
    let (standing, manifest) = match folder {
        "" if is_changelog => (Standing::Top, None),
        _ if is_changelog && is_in_documentation(folder) => (Standing::Named, None),
        _ if is_changelog && let Some(manifest) = manifest() => (Standing::Named, Some(manifest)),
        _ if file.stamp.length > MAX_UNNAMED_BYTES
            || format::is_named_as_guide(file.base_stem()) =>
        {
            return None;
        }
        _ => (Standing::Unnamed, None),
    };
    Some((name.into(), standing, manifest))
}
