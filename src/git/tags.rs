//! Which tags are releases, and of which package.

use crate::git::GitTag;
use crate::link::{Archive, ProjectId};
use crate::model::history::Tag;
use crate::model::release_name;
use crate::model::text::pattern;
use crate::model::version::{Numbering, Version};

/// The projects that a folder has by its notes. A new folder has none.
pub struct Folder<'a> {
    pub archive: &'a Archive,
    pub name: &'a str,
    pub projects: Vec<ProjectId>,
    pub numbering: Numbering,
}

/// By package, then in version order.
pub fn releases(tags: &[GitTag], folder: &Folder) -> Vec<Tag> {
    let named = tags
        .iter()
        .filter_map(|tag| Some((tag, release_name::Tag::parse_known(&tag.name)?)));
    let named: Vec<_> = named
        .filter(|(_, name)| name.version.is_numbered())
        .collect();
    // Where every tag has the same prefix, that is the product's name.
    let has_one_prefix = named
        .iter()
        .all(|(_, name)| name.package == named[0].1.package);
    let is_own =
        |name: &release_name::Tag| has_one_prefix || folder.is_own(name.package.as_deref());
    let has_own_tags = named.iter().any(|(_, name)| is_own(name));
    let mut found = Vec::new();
    for (tag, name) in &named {
        let Some((package, project)) =
            folder.home(name.package.as_deref(), is_own(name), has_own_tags)
        else {
            continue;
        };
        let numbering = project.map_or(folder.numbering, |id| folder.archive[id].numbering);
        let has_notes = project.is_some_and(|id| {
            folder
                .archive
                .catalog
                .find_release(id, &name.version)
                .is_some()
        });
        if has_notes || !marks_no_release(&name.version) {
            let version = name.version.read_in(numbering);
            found.push((
                Tag {
                    package,
                    ..Tag::new(&tag.name, version, &tag.commit, tag.date)
                },
                has_notes,
            ));
        }
    }
    let is_alias: Vec<_> = found
        .iter()
        .map(|(tag, has_notes)| !has_notes && is_alias(tag, &found))
        .collect();
    let mut releases: Vec<_> = found
        .into_iter()
        .zip(is_alias)
        .filter(|(_, is_alias)| !is_alias)
        .map(|((tag, _), _)| tag)
        .collect();
    // Of `1.2` and `1.2.0`, the shorter often moves on with its stream.
    releases.sort_by(|a, b| {
        a.package
            .cmp(&b.package)
            .then(a.version.precedence(&b.version))
            .then(b.version.cmp(&a.version))
    });
    releases.dedup_by(|a, b| a.package == b.package && a.version.precedence(&b.version).is_eq());
    releases
}

/// Such tags open the work on a version, speak to Go's module proxy, or name no stage that a release can be in.
fn marks_no_release(version: &Version) -> bool {
    let has_odd_word = version.is_prerelease()
        && !version.spells_prerelease()
        && pattern!(r"\pL{3}").is_match(version.as_str());
    has_odd_word
        || pattern!(r"(?i)[-.+_](dev|devel|snapshot|retract|git)$").is_match(version.as_str())
}

/// Whether a second name for the commit is the real one: `v1.2.3` beside the moving `v1`, or `v2.35.0` beside the
/// `v0.35.0` that Go's modules need. A pre-release that was promoted as it was stays a release of its own.
fn is_alias(tag: &Tag, all: &[(Tag, bool)]) -> bool {
    let mut twins = all
        .iter()
        .filter(|(other, _)| other.commit == tag.commit && other.package == tag.package);
    twins.any(|(other, has_notes)| {
        let (ours, theirs) = (tag.version.numbers(), other.version.numbers());
        let is_shorter = ours.len() < theirs.len() && theirs.starts_with(ours);
        is_shorter
            || (ours[0] != theirs[0]
                && ours.len() == theirs.len()
                && (*has_notes || ours[0] < theirs[0]))
    })
}

impl Folder<'_> {
    /// Whether a tag belongs to a release that is a draft.
    pub fn is_draft(&self, tag: &Tag) -> bool {
        let (catalog, package) = (&self.archive.catalog, tag.package.as_deref());
        let mut projects = self.projects.iter().copied();
        let project = projects.find(|&id| self.archive[id].package.as_deref() == package);
        let has_notes = project.is_some_and(|id| catalog.find_release(id, &tag.version).is_some());
        let mut drafts = catalog.drafts.iter().filter(|it| it.folder == self.name);
        !has_notes && drafts.any(|draft| draft.owns_tag(package, &tag.version, project.is_some()))
    }

    fn is_own(&self, package: Option<&str>) -> bool {
        let repositories = self
            .projects
            .iter()
            .filter_map(|&id| self.archive[id].repository.as_ref());
        let mut names = repositories.map(|it| it.name()).chain([self.name]);
        package.is_none_or(|package| names.any(|name| name.eq_ignore_ascii_case(package)))
    }

    /// The package that the file gives a tag, and its project if the notes have one. `None` for a tag of something
    /// else.
    fn home(
        &self,
        wanted: Option<&str>,
        is_own: bool,
        has_own_tags: bool,
    ) -> Option<(Option<String>, Option<ProjectId>)> {
        let package_of = |id: ProjectId| self.archive[id].package.as_deref();
        let projects = || self.projects.iter().copied();
        let by_name = projects().find(|&id| package_of(id) == wanted);
        let by_last_part =
            || projects().find(|&id| package_of(id).map(last_part) == wanted.map(last_part));
        let project = match (by_name.or_else(by_last_part), &self.projects[..]) {
            (Some(project), _) => project,
            (None, []) if is_own => return Some((None, None)),
            // Beside tags of the whole repository, the others are mostly Go's for its inner modules.
            (None, []) if !has_own_tags => return Some((wanted.map(String::from), None)),
            (None, &[only]) if is_own => only,
            (None, _) if is_own => projects().find(|&id| package_of(id).is_none())?,
            (None, _) => return None,
        };
        Some((package_of(project).map(String::from), Some(project)))
    }
}

/// `cart`, of `@acme/cart` and of `packages/cart`.
fn last_part(package: &str) -> String {
    package
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_that_mark_no_release() {
        crate::model::testing::check_rule(
            |text| marks_no_release(&Version::parse(text).unwrap()),
            &[
                "1.3.0-devel",
                "1.2.0+git",
                "1.2.0-retract",
                "1.2.0-before-rewrite",
            ],
            &["1.3.0-rc.1", "1.3.0.dev1", "1.3.0-1", "1.3.0+rke2r1"],
        );
    }
}
