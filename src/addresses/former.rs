//! The addresses that format version 1 gave to what is now elsewhere. It filed a folder's only package under the
//! folder's name, and cut some versions short.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::Addresses;
use crate::archive::{Archive, ProjectId, ReleaseId};
use crate::slug::slug;

impl Addresses {
    /// Where several releases could claim a free address, the first to come out has it.
    pub fn former_releases(&self, archive: &Archive) -> BTreeMap<String, ReleaseId> {
        let taken: HashSet<_> = self.releases.rows().iter().collect();
        let mut former: BTreeMap<String, ReleaseId> = BTreeMap::new();
        for (id, release) in archive.catalog.releases.iter() {
            let project = &archive[release.project];
            if project.package.is_none() && release.facts.former_version.is_none() {
                continue;
            }
            let version = release
                .facts
                .former_version
                .as_deref()
                .unwrap_or(release.version.as_str());
            let address = format!("releases/{}/{}/", slug(&project.folder), slug(version));
            let is_first = former
                .get(&address)
                .is_none_or(|&other| archive[other].facts.came_after(&release.facts));
            if is_first && !taken.contains(&address) {
                former.insert(address, id);
            }
        }
        former
    }

    /// The slug of each folder that has no project of its own, with the package that came out first.
    pub fn former_projects(&self, archive: &Archive) -> BTreeMap<String, ProjectId> {
        let first_date = |id: ProjectId| {
            archive[id]
                .releases
                .iter()
                .filter_map(|&release| archive[release].facts.date)
                .min()
        };
        let taken: HashSet<_> = self.project_slugs.rows().iter().collect();
        let mut former: BTreeMap<String, ProjectId> = BTreeMap::new();
        for (id, project) in archive.catalog.projects.iter() {
            let folder = slug(&project.folder);
            let is_first = former
                .get(folder.as_str())
                .is_none_or(|&other| first_date(id) < first_date(other));
            if project.package.is_some() && is_first && !taken.contains(&folder) {
                former.insert(folder.into(), id);
            }
        }
        former
    }
}
