//! Gathers each project's components, from the headings, scopes and images that name them.

use compact_str::CompactString;
use foldhash::HashMap;

use super::{Archive, Component, ComponentId, ProjectId};
use crate::notes::{Few, Names};
use crate::slug::Slugs;

/// The components of each project, and the place among them of each name as written, in lower case.
pub type Gathered = Vec<Table>;

pub struct Table {
    project: ProjectId,
    components: Vec<Component>,
    places: HashMap<CompactString, usize>,
    aliases: HashMap<String, String>,
    /// The places of each change's components, in the order written.
    of_changes: Vec<(super::ChangeId, usize)>,
}

pub fn gather(archive: &Archive) -> Gathered {
    archive
        .project_ids()
        .map(|project| of_project(archive, project))
        .collect()
}

fn of_project(archive: &Archive, project: ProjectId) -> Table {
    let aliases = archive[project]
        .config
        .aliases
        .iter()
        .map(|(written, name)| (written.to_lowercase(), name.clone()))
        .collect();
    let mut table = Table {
        project,
        components: Vec::new(),
        places: HashMap::default(),
        aliases,
        of_changes: Vec::new(),
    };
    let mut last: (Names, Few<usize>) = Default::default();
    for &id in &archive[project].releases {
        let release = &archive[id];
        for heading in release.parts.iter().flat_map(|part| part.body.headings()) {
            for name in heading.components.iter() {
                let place = table.place(name);
                table.locate(
                    place,
                    heading.source.as_ref().map(|source| &source.repository),
                );
            }
        }
        for image in release.images() {
            let place = table.place(&image.name);
            table.locate(place, image.repository.as_ref());
            table.components[place].images.push((id, image.status));
        }
        for line in &release.lines {
            let (change, names) = (&archive[line.change], &line.entry.components);
            if change.first_release() != id && *names == change.entry.components {
                continue;
            }
            if last.0 != *names {
                last = (
                    Names::clone(names),
                    names.iter().map(|name| table.place(name)).collect(),
                );
            }
            table
                .of_changes
                .extend(last.1.iter().map(|&place| (line.change, place)));
        }
    }
    table
}

impl Table {
    fn place(&mut self, written: &CompactString) -> usize {
        if let Some(place) = in_any_case(&self.places, written) {
            return place;
        }
        let key = written.to_lowercase();
        let name = self
            .aliases
            .get(key.as_str())
            .map_or_else(|| written.clone(), CompactString::from);
        let place = *self
            .places
            .entry(name.to_lowercase())
            .or_insert(self.components.len());
        if place == self.components.len() {
            let slug = CompactString::default();
            self.components.push(Component {
                project: self.project,
                name,
                slug,
                repository: None,
                changes: Vec::new(),
                images: Vec::new(),
            });
        }
        self.places.insert(key, place);
        place
    }

    /// Code moves, so the newest release that names a repository is believed.
    fn locate(&mut self, place: usize, repository: Option<&crate::reference::Repository>) {
        let known = &mut self.components[place].repository;
        if repository.is_some() && known.as_ref() != repository {
            *known = repository.cloned();
        }
    }
}

impl Archive {
    pub(super) fn adopt_components(&mut self, gathered: Gathered) {
        for table in gathered {
            let mut components: Vec<_> = table.components.into_iter().enumerate().collect();
            components.sort_by_cached_key(|(_, component)| component.name.to_lowercase());
            let mut ids = vec![ComponentId::new(0); components.len()];
            let mut slugs = Slugs::reserving(&["index.html", "page"]);
            for (place, component) in components {
                ids[place] = ComponentId::new(self.components.len());
                self[table.project].components.push(ids[place]);
                self.components.push(Component {
                    slug: slugs.claim(&component.name),
                    ..component
                });
            }
            self[table.project].component_ids = table
                .places
                .into_iter()
                .map(|(name, place)| (name, ids[place]))
                .collect();
            for (change, place) in table.of_changes {
                if !self[change].components.contains(&ids[place]) {
                    self[change].components.push(ids[place]);
                    self[ids[place]].changes.push(change);
                }
            }
        }
        self.components
            .iter_mut()
            .for_each(|component| component.changes.sort());
    }

    /// The component that notes of a project call `name`.
    pub fn find_component(&self, project: ProjectId, name: &str) -> Option<ComponentId> {
        in_any_case(&self[project].component_ids, name)
    }
}

/// The keys are in lower case, and so are most names already.
fn in_any_case<T: Copy>(table: &HashMap<CompactString, T>, name: &str) -> Option<T> {
    table
        .get(name)
        .or_else(|| table.get(&CompactString::from_str_to_lowercase(name)))
        .copied()
}
