//! The releases that are drafts, and what else is private with them: their tags, and their rows in tables.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::packages::Package;
use super::{Catalog, NoteFile};
use crate::model::notes::{Body, Drafts};
use crate::model::release_name::Tag;
use crate::model::version::Version;

/// A release whose notes are all drafts.
pub struct DraftRelease {
    pub folder: String,
    pub package: Option<String>,
    pub version: Version,
    pub body: Arc<Body>,
}

/// Lists the releases of a folder that are drafts and, unless those are shown, takes them out of their packages.
pub fn take(folder: &str, packages: &mut Vec<Package>, drafts: Drafts) -> Vec<DraftRelease> {
    let mut found = Vec::new();
    for package in packages.iter_mut() {
        let sections = || package.sections.iter().map(|(_, section)| section);
        if !sections().any(|section| section.facts.draft) {
            continue;
        }
        let published = sections().filter(|section| !section.facts.draft);
        let published: BTreeSet<_> = published.map(|section| &section.version).collect();
        for section in sections().filter(|it| !published.contains(&it.version)) {
            found.push(DraftRelease {
                folder: folder.to_owned(),
                package: package.name.clone(),
                version: section.version.clone(),
                body: Arc::clone(&section.body),
            });
        }
        if drafts == Drafts::LeftOut {
            package.sections.retain(|(_, section)| !section.facts.draft);
        }
    }
    packages.retain(|package| !package.sections.is_empty());
    found
}

impl DraftRelease {
    /// Whether a version with no notes of its own is this release, a build of it, or one of its pre-releases.
    pub fn covers(&self, version: &Version) -> bool {
        let is_level = |version: &Version| self.version.precedence(version).is_eq();
        let leads_up_to_it = version.is_prerelease() && !self.version.is_prerelease();
        self.version.is_numbered()
            && self.version.has_numbers_of(version)
            && (leads_up_to_it
                || is_level(version)
                || version.without_build().is_some_and(|it| is_level(&it)))
    }

    /// Whether a tag with no notes belongs to this release. Only a package that has published notes is known to be
    /// another one.
    pub fn owns_tag(
        &self,
        package: Option<&str>,
        version: &Version,
        is_package_published: bool,
    ) -> bool {
        (self.package.as_deref() == package || !is_package_published) && self.covers(version)
    }
}

impl Catalog {
    /// The ways in which a table of this note may name a draft. A version alone is not one if the note's project has
    /// published that version.
    pub fn drafts_named_in(&self, note: &NoteFile) -> Vec<Tag> {
        let folder = note.project.map(|id| &self.projects[id].folder);
        let mut tags = Vec::new();
        for draft in &self.drafts {
            if folder.is_some_and(|folder| *folder != draft.folder) {
                continue;
            }
            let named = |package: Option<&String>| Tag {
                package: package.cloned(),
                version: draft.version.clone(),
            };
            if draft.package.is_some() {
                tags.push(named(draft.package.as_ref()));
            } else {
                let projects = self.projects.rows().iter();
                let own = projects.filter(|it| it.folder == draft.folder && it.package.is_none());
                let names = own.map(|it| &it.title).chain([&draft.folder]);
                tags.extend(names.map(|name| named(Some(name))));
            }
            if note
                .project
                .is_none_or(|id| self.find_release(id, &draft.version).is_none())
            {
                tags.push(named(None));
            }
        }
        tags
    }
}
