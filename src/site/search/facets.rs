//! The values that the search page's filters suggest. Each finds something.

use std::collections::BTreeSet;

use serde::Serialize;

use super::keys::categories;
use crate::link::{Archive, Table};
use crate::model::category::Category;

/// Its fields are named after the filters.
#[derive(Serialize)]
pub struct OfProject<'a> {
    pub project: String,
    /// Oldest first. All projects' streams in a row have the numbers that rows give them.
    stream: Vec<&'a str>,
    pub component: Vec<&'a str>,
    is: BTreeSet<Category>,
}

pub fn by_project(archive: &Archive) -> Vec<OfProject<'_>> {
    let mut found = Table::filled(BTreeSet::new(), archive.catalog.projects.len());
    for (id, change) in archive.changes.all.iter() {
        found[change.project].extend(categories(archive, id));
    }
    for issue in archive.issues.advisories() {
        for &project in &archive[issue].projects {
            found[project].insert(Category::Security);
        }
    }
    let mut facets = Vec::new();
    for (id, project) in archive.catalog.projects.iter() {
        let components = archive
            .components
            .of_project(id)
            .iter()
            .map(|&it| &archive[it]);
        // A query has no way to quote a quotation mark.
        let findable = components
            .filter(|it| !it.changes.is_empty() && !it.name.contains(['"', '“', '”', '„']));
        facets.push(OfProject {
            project: project.name.to_lowercase(),
            stream: project
                .streams
                .iter()
                .map(|&it| archive[it].name.as_str())
                .collect(),
            component: findable.map(|it| it.name.as_str()).collect(),
            is: std::mem::take(&mut found[id]),
        });
    }
    facets
}
