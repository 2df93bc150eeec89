//! What the checkout has for the folder that a clone is imported into.

use std::collections::BTreeMap;

use crate::link::{Archive, DraftRelease, ProjectId, Release};
use crate::model::config::ProjectConfig;
use crate::model::history::Tag;
use crate::model::reference::Repository;
use crate::model::version::{Numbering, Version};
use crate::read::source::ProjectFiles;

pub struct Folder<'a> {
    /// Of the notes alone.
    pub archive: &'a Archive,
    pub name: &'a str,
    pub files: &'a ProjectFiles,
    /// That of the settings, or else of the clone's remote.
    pub repository: Option<Repository>,
    /// Those that have releases. A new folder has none.
    pub projects: Vec<ProjectId>,
}

impl Folder<'_> {
    pub fn config(&self) -> &ProjectConfig {
        &self.files.config
    }

    pub fn own_names(&self) -> impl Iterator<Item = &str> {
        let of_notes = self
            .projects
            .first()
            .and_then(|&id| self.archive[id].repository.as_ref());
        let repositories = of_notes.into_iter().chain(&self.repository);
        repositories.map(Repository::name).chain([self.name])
    }

    pub fn project_of(&self, tag: &Tag) -> Option<ProjectId> {
        self.projects
            .iter()
            .copied()
            .find(|&id| self.archive[id].package == tag.package)
    }

    /// `all` are in the order of their packages.
    pub fn tags_of<'t>(&self, project: ProjectId, all: &'t [Tag]) -> &'t [Tag] {
        let package = &self.archive[project].package;
        &all[all.partition_point(|it| it.package < *package)
            ..all.partition_point(|it| it.package <= *package)]
    }

    pub fn numbering_of(&self, project: Option<ProjectId>) -> Numbering {
        let of_settings = Numbering {
            scheme: self.config().versions,
            streams: self.config().stream_numbers.unwrap_or_default(),
            ..Numbering::default()
        };
        project.map_or(of_settings, |id| self.archive[id].numbering)
    }

    pub fn release(&self, project: Option<ProjectId>, version: &Version) -> Option<&Release> {
        Some(&self.archive[self.archive.catalog.find_release(project?, version)?])
    }

    pub fn release_of(&self, tag: &Tag) -> Option<&Release> {
        self.release(self.project_of(tag), &tag.version)
    }

    /// The versions of each heading that names several.
    pub fn shared_headings(&self, project: Option<ProjectId>) -> Vec<Vec<&Version>> {
        let mut headings: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &id in project.iter().flat_map(|&id| &self.archive[id].releases) {
            for (note, section) in self.archive[id]
                .sections
                .iter()
                .filter(|it| it.1.anchor.is_some())
            {
                headings
                    .entry((*note, section.line))
                    .or_default()
                    .push(&self.archive[id].version);
            }
        }
        headings.into_values().filter(|it| it.len() > 1).collect()
    }

    /// Whether a tag belongs to a release that is a draft.
    pub fn is_draft(&self, tag: &Tag) -> bool {
        self.drafts().any(|draft| {
            let project = self.project_of(tag);
            draft.owns_tag(tag.package.as_deref(), &tag.version, project.is_some())
                && self.release(project, &tag.version).is_none()
        })
    }

    pub fn has_drafts(&self) -> bool {
        self.drafts().next().is_some()
    }

    fn drafts(&self) -> impl Iterator<Item = &DraftRelease> {
        let all = self.archive.catalog.drafts.iter();
        all.filter(|it| it.folder == self.name)
    }
}
