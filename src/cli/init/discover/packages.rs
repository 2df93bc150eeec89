//! Sorts the changelogs of packages: each makes a project of its own, or a component of one release.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::{Candidate, Contents};
use super::{Found, Tags, own};
use crate::model::text::{folder_of, last_part, plain_name};

/// `own` are the project's own notes, and `name` is that of the repository.
pub fn choose(
    candidates: &[Candidate],
    own: &[&Candidate],
    name: &str,
    tags: &Tags,
    found: &mut Found,
) {
    let (mut apart, mut together) = (Vec::new(), Vec::new());
    for candidate in candidates {
        let is_with_the_rest = is_released_with_the_rest(candidate, name, tags);
        let is_own = is_with_the_rest || is_called(candidate, name);
        if candidate.is_private() {
            found.pass_over(candidate, "its package is private");
        } else if candidate.releases.is_empty() && !is_with_the_rest {
            found.pass_over(candidate, "no release was found there");
        } else if is_own
            && !own.is_empty()
            && !candidate.releases.is_empty()
            && let Some(reason) = repeats(candidate, own, name, tags)
        {
            found.pass_over(candidate, reason);
        } else if is_with_the_rest {
            together.push(candidate);
        } else {
            apart.push(candidate);
        }
    }
    found.has_releases |= apart
        .iter()
        .chain(&together)
        .any(|it| !it.releases.is_empty());
    // One package alone is the project.
    if let [only] = together[..]
        && (own.is_empty() || is_called(only, name))
    {
        if is_called(only, name) {
            apart.push(only);
        } else {
            found.settings.notes.push(only.path.clone());
        }
        together.clear();
    }
    found.settings.package_notes = with_globs(&apart, candidates);
    found.settings.component_notes = with_globs(&together, candidates);
}

pub fn has_the_projects_releases(candidate: &Candidate, name: &str, tags: &Tags) -> bool {
    !candidate.is_private()
        && (is_released_with_the_rest(candidate, name, tags)
            || (is_called(candidate, name) && !candidate.releases.is_empty()))
}

/// The changelog at the top may gather those of the packages.
fn repeats(candidate: &Candidate, own: &[&Candidate], name: &str, tags: &Tags) -> Option<String> {
    if is_called(candidate, name) {
        return own::lacks_news(candidate, own, tags);
    }
    let is_told_there = |(release, theirs): &(_, &Contents)| {
        let mut known = own.iter().filter_map(|it| it.releases.get(*release));
        known.any(|it| it.shares_a_change(theirs))
    };
    let with_changes: Vec<_> = candidate
        .releases
        .iter()
        .filter(|(_, it)| !it.changes.is_empty())
        .collect();
    let is_repeated =
        with_changes.iter().filter(|it| is_told_there(it)).count() * 2 > with_changes.len();
    is_repeated.then(|| format!("{} already lists most of its changes", own[0].path))
}

/// By its manifest or by its folder.
fn is_called(candidate: &Candidate, name: &str) -> bool {
    let of_manifest = candidate.manifest.as_ref().map_or("", |it| &it.name);
    let ends_alike = |own: &str| plain_name(last_part(own)) == plain_name(last_part(name));
    plain_name(of_manifest) == plain_name(name)
        || ends_alike(of_manifest)
        || ends_alike(folder_of(&candidate.path))
}

/// Whether it has no tags of its own, and those of the whole repository are its releases. A bare list waits for the next.
fn is_released_with_the_rest(candidate: &Candidate, name: &str, tags: &Tags) -> bool {
    let is_of_repository =
        |prefix: Option<&str>| prefix.is_none_or(|it| it.eq_ignore_ascii_case(name));
    let prefixes: BTreeSet<_> = tags
        .all
        .iter()
        .map(|(prefix, _)| prefix.as_deref())
        .collect();
    let has_own_tags = prefixes
        .iter()
        .any(|&it| !is_of_repository(it) && it.is_some_and(|it| is_called(candidate, it)));
    if has_own_tags || !prefixes.iter().any(|&it| is_of_repository(it)) {
        return false;
    }
    match candidate.releases.len() {
        0 => candidate.is_bare_list || prefixes.iter().all(|&it| is_of_repository(it)),
        all => tags.count(candidate, is_of_repository) * 4 > all * 3,
    }
}

/// A glob stands for the same file of every package in a folder, so that a new package is read too. It leaves out the
/// private ones by itself.
fn with_globs(chosen: &[&Candidate], all: &[Candidate]) -> Vec<String> {
    let glob_of = |it: &Candidate| {
        let (folder, name) = (folder_of(&it.path), last_part(&it.path));
        format!(
            "{}*/{name}",
            folder.strip_suffix(last_part(folder)).unwrap_or_default()
        )
    };
    let mut by_glob: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for candidate in chosen {
        by_glob
            .entry(glob_of(candidate))
            .or_default()
            .push(candidate.path.clone());
    }
    let mut paths = Vec::new();
    for (glob, own) in by_glob {
        let public = all
            .iter()
            .filter(|it| glob_of(it) == glob && !it.is_private());
        // At the top, a glob would match the documentation and other projects' code too.
        if public.count() == own.len() && !glob.starts_with('*') {
            paths.push(glob);
        } else {
            paths.extend(own);
        }
    }
    paths
}
