//! Gathers each project's components, from the headings, scopes and images that name them.

use compact_str::CompactString;
use foldhash::HashMap;

use super::{Catalog, ChangeId, Changes, ComponentId, Id, Project, ProjectId, ReleaseId, Table};
use crate::model::notes::{Body, Few, ImageStatus};
use crate::model::reference::Repository;

pub struct Components {
    /// By project, then by name.
    pub all: Table<ComponentId, Component>,
    of_projects: Table<ProjectId, Vec<ComponentId>>,
    of_changes: Table<ChangeId, Few<ComponentId>>,
    /// By a name as written, in lower case.
    by_name: Table<ProjectId, HashMap<CompactString, ComponentId>>,
}

pub struct Component {
    pub project: ProjectId,
    pub name: CompactString,
    pub repository: Option<Repository>,
    /// In the version order of their first entries.
    pub changes: Vec<ChangeId>,
    /// When its image was added, rebuilt or removed, in version order.
    pub images: Vec<(ReleaseId, ImageStatus)>,
}

/// One place where the notes name a component.
enum Sighting<'a> {
    Heading(Option<&'a Repository>),
    Image {
        release: ReleaseId,
        status: ImageStatus,
        repository: Option<&'a Repository>,
    },
    Change(ChangeId),
}

pub fn components(catalog: &Catalog, changes: &Changes) -> Components {
    let mut all = Table::default();
    let mut of_changes: Table<ChangeId, Few<ComponentId>> =
        Table::filled(Few::new(), changes.all.len());
    let (mut of_projects, mut by_name) = (Table::default(), Table::default());
    for (id, project) in catalog.projects.iter() {
        let sightings = sightings(project, catalog, changes);
        let first = all.len();
        let ids = add_named(
            &mut all,
            id,
            project,
            sightings.iter().map(|(name, _)| *name),
        );
        for (name, sighting) in sightings {
            let id = in_any_case(&ids, name).expect("every name has a component");
            let component = &mut all[id];
            match sighting {
                Sighting::Heading(repository) => component.move_to(repository),
                Sighting::Image {
                    release,
                    status,
                    repository,
                } => {
                    component.move_to(repository);
                    component.images.push((release, status));
                }
                Sighting::Change(change) if !of_changes[change].contains(&id) => {
                    of_changes[change].push(id);
                    component.changes.push(change);
                }
                Sighting::Change(_) => {}
            }
        }
        of_projects.push((first..all.len()).map(ComponentId::new).collect());
        by_name.push(ids);
    }
    for id in all.ids() {
        all[id].changes.sort();
    }
    Components {
        all,
        of_projects,
        of_changes,
        by_name,
    }
}

/// Each with the name as written, oldest release first.
fn sightings<'a>(
    project: &Project,
    catalog: &'a Catalog,
    changes: &'a Changes,
) -> Vec<(&'a str, Sighting<'a>)> {
    let mut sightings = Vec::new();
    for &id in &project.releases {
        let release = &catalog.releases[id];
        for heading in release.bodies().flat_map(Body::headings) {
            let repository = heading.source.as_ref().map(|source| &source.repository);
            sightings.extend(
                heading
                    .components
                    .iter()
                    .map(|name| (name.as_str(), Sighting::Heading(repository))),
            );
        }
        for image in release.images() {
            sightings.push((
                &image.name,
                Sighting::Image {
                    release: id,
                    status: image.status,
                    repository: image.repository.as_ref(),
                },
            ));
        }
        for linked in changes.entries(id) {
            let (change, names) = (&changes.all[linked.change], &linked.entry.components);
            if change.first_release == id || *names != change.entry.components {
                sightings.extend(
                    names
                        .iter()
                        .map(|name| (name.as_str(), Sighting::Change(linked.change))),
                );
            }
        }
    }
    sightings
}

/// Adds a component for each name, apart from its letter case and after its alias. The first spelling is kept.
/// Returns their ids by every name that leads to them, in lower case.
fn add_named<'a>(
    all: &mut Table<ComponentId, Component>,
    id: ProjectId,
    project: &Project,
    written_names: impl Iterator<Item = &'a str>,
) -> HashMap<CompactString, ComponentId> {
    let aliases: HashMap<_, _> = project
        .config
        .aliases
        .iter()
        .map(|(written, name)| (written.to_lowercase(), name))
        .collect();
    let mut names: Vec<&str> = Vec::new();
    let mut places: HashMap<CompactString, usize> = HashMap::default();
    for written in written_names {
        if in_any_case(&places, written).is_some() {
            continue;
        }
        let name = aliases
            .get(&written.to_lowercase())
            .map_or(written, |name| name.as_str());
        let place = *places
            .entry(CompactString::from_str_to_lowercase(name))
            .or_insert(names.len());
        if place == names.len() {
            names.push(name);
        }
        places.insert(CompactString::from_str_to_lowercase(written), place);
    }

    let mut sorted: Vec<_> = names.into_iter().enumerate().collect();
    sorted.sort_by_cached_key(|(_, name)| name.to_lowercase());
    let mut ids = HashMap::default();
    for (place, name) in sorted {
        let component = Component {
            project: id,
            name: name.into(),
            repository: None,
            changes: Vec::new(),
            images: Vec::new(),
        };
        ids.insert(place, all.push(component));
    }
    places
        .into_iter()
        .map(|(name, place)| (name, ids[&place]))
        .collect()
}

/// The keys are in lower case, and so are most names already.
fn in_any_case<T: Copy>(table: &HashMap<CompactString, T>, name: &str) -> Option<T> {
    table
        .get(name)
        .or_else(|| table.get(&CompactString::from_str_to_lowercase(name)))
        .copied()
}

impl Component {
    /// Code moves, so the newest release that names a repository is believed.
    fn move_to(&mut self, repository: Option<&Repository>) {
        if repository.is_some() && self.repository.as_ref() != repository {
            self.repository = repository.cloned();
        }
    }
}

impl Components {
    pub fn of_project(&self, project: ProjectId) -> &[ComponentId] {
        &self.of_projects[project]
    }

    /// In the order written.
    pub fn of_change(&self, change: ChangeId) -> &[ComponentId] {
        &self.of_changes[change]
    }

    /// Whether two changes have a component in common. One that names none may be in any.
    pub fn may_overlap(&self, a: ChangeId, b: ChangeId) -> bool {
        let (ours, theirs) = (self.of_change(a), self.of_change(b));
        ours.is_empty()
            || theirs.is_empty()
            || ours.iter().any(|component| theirs.contains(component))
    }

    pub fn names_of_change(&self, change: ChangeId) -> Vec<&str> {
        self.of_change(change)
            .iter()
            .map(|&id| self.all[id].name.as_str())
            .collect()
    }

    /// The component that notes of a project call `name`.
    pub fn find(&self, project: ProjectId, name: &str) -> Option<ComponentId> {
        in_any_case(&self.by_name[project], name)
    }
}

#[cfg(test)]
mod tests {
    use crate::link::testing::folder;
    use crate::model::notes::Drafts;

    #[test]
    fn letter_case_and_aliases_give_one_component() {
        let mut folder =
            folder("## 1.0.0\n- **Till:** a\n- **basket:** b\n- **till:** c\n- **Cart:** d");
        folder.config.aliases.insert("Basket".into(), "cart".into());
        let components =
            crate::link::link(vec![folder], None, Drafts::LeftOut, &mut Vec::new()).components;
        let found: Vec<_> = components
            .all
            .rows()
            .iter()
            .map(|it| (it.name.as_str(), it.changes.len()))
            .collect();
        assert_eq!(found, [("cart", 2), ("Till", 2)]);
    }
}
