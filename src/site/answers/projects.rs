//! The projects of a site and their releases, as far as a question needs them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::keys::{key_of, without_scheme};
use crate::answer::{self, Answers};
use crate::link::{Archive, ProjectId};
use crate::model::version::Numbering;
use crate::site::data::{PackedSlot, packed_slots};
use crate::site::urls::Urls;

/// The status of a release that has shipped, and is not final.
pub const PRE_RELEASE: &str = "pre-release";

#[derive(Clone, Serialize, Deserialize)]
pub struct ProjectName {
    pub name: String,
    pub title: String,
    /// What stands for it in URLs, and in the other files.
    pub slug: String,
    /// The folder of `content/` that it is in.
    pub folder: String,
    /// What goes before a bare `#12` to make it a key. It is empty for a project with no repository.
    pub repository: String,
    /// Whether the page can place a version that the archive lacks, by comparing whole numbers.
    follows_whole_numbers: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Releases {
    pub slug: String,
    /// Oldest first.
    pub versions: Vec<String>,
    /// By version, why a release is none to move to: it is a pre-release, yanked or unreleased.
    pub statuses: BTreeMap<String, String>,
    pub numbering: Numbering,
    pub slots: Vec<PackedSlot>,
    /// The keys of those that bear on the project, the most severe first.
    pub advisories: Vec<String>,
}

impl ProjectName {
    pub fn all(archive: &Archive, urls: &Urls) -> Vec<Self> {
        let projects = archive.catalog.projects.iter().map(|(id, project)| {
            let repository = project.repository.as_ref().map_or("", without_scheme);
            Self {
                name: project.name.clone(),
                title: project.title.clone(),
                slug: urls.project_slug(id).into(),
                folder: project.folder.clone(),
                repository: repository.to_lowercase(),
                follows_whole_numbers: project.numbering.follows_whole_numbers(),
            }
        });
        projects.collect()
    }
}

impl Releases {
    /// Without the advisories, which take long to work out.
    pub fn of(archive: &Archive, urls: &Urls, project: ProjectId) -> Self {
        let releases = || archive[project].releases.iter().map(|&id| &archive[id]);
        let statuses = releases().filter_map(|release| {
            let status = release.status();
            let status = status.or(release.is_prerelease().then_some(PRE_RELEASE))?;
            Some((release.version.to_string(), status.to_owned()))
        });
        Self {
            slug: urls.project_slug(project).into(),
            versions: releases().map(|it| it.version.to_string()).collect(),
            statuses: statuses.collect(),
            numbering: archive[project].numbering,
            slots: packed_slots(archive, urls, project),
            advisories: Vec::new(),
        }
    }
}

pub fn advisories_of(answers: &Answers, project: ProjectId) -> Vec<String> {
    let issues = answer::trails(answers, project).into_iter();
    let references = issues.map(|trail| &answers.archive()[trail.issue].reference);
    references.map(|it| key_of(it).into()).collect()
}
