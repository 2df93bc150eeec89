//! Finds the project of the site that the name of a bundled part stands for.

use foldhash::HashMap;

use super::stated::Stated;
use crate::link::{Catalog, Project, ProjectId};
use crate::model::diagnostic::{Diagnostic, did_you_mean};

/// Every key is in lower case.
pub struct Names<'a> {
    catalog: &'a Catalog,
    on_site: HashMap<String, ProjectId>,
    /// The packages of each folder.
    in_folders: HashMap<(&'a str, String), ProjectId>,
}

impl<'a> Names<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let mut names = Self {
            catalog,
            on_site: HashMap::default(),
            in_folders: HashMap::default(),
        };
        for (id, project) in catalog.projects.iter() {
            // A name outranks another project's title.
            names.on_site.insert(project.name.to_lowercase(), id);
            if project.package.is_none() {
                names
                    .on_site
                    .entry(project.title.to_lowercase())
                    .or_insert(id);
            }
            for name in catalog.package_names(id) {
                names
                    .in_folders
                    .insert((&project.folder, name.to_lowercase()), id);
            }
        }
        names
    }

    pub fn project_of(&self, stated: &Stated, vendor: &Project) -> Option<ProjectId> {
        let name = stated.bundled.name.to_lowercase();
        let mut settings = vendor.config.bundles.iter();
        if let Some((_, project)) = settings.find(|(written, _)| written.to_lowercase() == name) {
            return self.find(project, vendor);
        }
        let found = self.find(&name, vendor);
        if found.is_some() || !stated.is_sibling {
            return found;
        }
        // The package `@shop/cart` lies in the folder `cart`.
        let (_scope, unscoped) = name.rsplit_once('/')?;
        self.in_folders
            .get(&(&vendor.folder, unscoped.to_owned()))
            .copied()
    }

    fn find(&self, name: &str, vendor: &Project) -> Option<ProjectId> {
        let name = name.to_lowercase();
        let in_folder = self.in_folders.get(&(&vendor.folder, name.clone()));
        in_folder.or(self.on_site.get(&name)).copied()
    }

    /// A warning for each entry of `bundles` that names no project. An empty one only keeps a name from being linked.
    pub fn unknown_projects(&self, vendor: &Project) -> impl Iterator<Item = Diagnostic> {
        let entries = vendor.config.bundles.iter();
        let unknown = entries
            .filter(|(_, project)| !project.is_empty() && self.find(project, vendor).is_none());
        unknown.map(|(name, project)| {
            let known = self
                .catalog
                .projects
                .rows()
                .iter()
                .map(|it| it.name.as_str());
            Diagnostic::warning(
                format!(
                    "the `bundles` setting of {} maps {name} to `{project}`, but there is no project with that name",
                    vendor.folder
                ),
                format!(
                    "{}use the name of the project's folder in content/",
                    did_you_mean(project, known)
                ),
            )
        })
    }
}
