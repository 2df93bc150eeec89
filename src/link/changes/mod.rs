//! The changes of the archive, and the entries that tell of each.

mod identity;

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use self::identity::{Known, identity};
use super::{Catalog, ChangeId, NoteId, ProjectId, Release, ReleaseId, Table};
use crate::model::category::Category;
use crate::model::notes::{Entry, Few};
use crate::model::reference::{ForgeItem, Repository};

pub struct Changes {
    /// In the order of their first entries.
    pub all: Table<ChangeId, Change>,
    entries: Table<ReleaseId, Vec<LinkedEntry>>,
    by_pull_request: HashMap<ForgeItem, Few<ChangeId>>,
    /// The changes with a number whose repository is not known.
    by_bare_number: HashMap<(ProjectId, ForgeItem), Few<ChangeId>>,
    with_dependencies: Table<ProjectId, Vec<ReleaseId>>,
}

/// One thing that was done to the code, however many releases list it.
pub struct Change {
    pub project: ProjectId,
    /// The lowest version that lists it.
    pub first_release: ReleaseId,
    /// Its wording there.
    pub entry: Arc<Entry>,
    /// The release whose words readers get: the first, or the last of that version if that was a pre-release.
    pub worded_in: Place,
    pub wording: Arc<Entry>,
    /// That of its wording, unless another entry gives it a more severe one.
    pub category: Option<Category>,
    pub pull_request: Option<ForgeItem>,
}

/// Where an entry stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub release: ReleaseId,
    pub note: NoteId,
    /// Among the entries of the release.
    pub entry: u32,
}

/// An entry of a release, with the change that it stands for.
pub struct LinkedEntry {
    pub entry: Arc<Entry>,
    pub change: ChangeId,
    /// Whether an entry above it in the same release stands for that change too.
    pub is_repeat: bool,
}

pub fn changes(catalog: &Catalog) -> Changes {
    let identities: Vec<Vec<_>> = catalog
        .releases
        .rows()
        .par_iter()
        .map(|release| {
            entries_of(release)
                .map(|(_, entry)| identity(entry, release, catalog))
                .collect()
        })
        .collect();
    let entry_count: usize = identities.iter().map(Vec::len).sum();
    let mut known = Known::for_entries(entry_count);
    let mut entries = Table::default();
    for ((id, release), identities) in catalog.releases.iter().zip(identities) {
        let linked =
            entries_of(release)
                .zip(identities)
                .zip(0..)
                .map(|(((note, entry), identity), at)| {
                    let place = Place {
                        release: id,
                        note,
                        entry: at,
                    };
                    let (change, is_repeat) = known.place(entry, identity, place, catalog);
                    LinkedEntry {
                        entry: Arc::clone(entry),
                        change,
                        is_repeat,
                    }
                });
        let mut linked: Vec<_> = linked.collect();
        linked.shrink_to_fit();
        entries.push(linked);
    }
    Changes {
        with_dependencies: with_dependencies(catalog),
        all: known.changes,
        entries,
        by_pull_request: known.by_pull_request,
        by_bare_number: known.by_bare_number,
    }
}

fn with_dependencies(catalog: &Catalog) -> Table<ProjectId, Vec<ReleaseId>> {
    let mut table = Table::filled(Vec::new(), catalog.projects.len());
    for (id, release) in catalog.releases.iter() {
        if entries_of(release).any(|(_, entry)| entry.details().dependency.is_some()) {
            table[release.project].push(id);
        }
    }
    table
}

fn entries_of(release: &Release) -> impl Iterator<Item = (NoteId, &Arc<Entry>)> {
    release
        .sections
        .iter()
        .flat_map(|(note, section)| section.body.entries().map(|entry| (*note, entry)))
}

impl Changes {
    /// In the order of the release's sections.
    pub fn entries(&self, release: ReleaseId) -> &[LinkedEntry] {
        &self.entries[release]
    }

    /// The first entry of each change that a release lists.
    pub fn listed(&self, release: ReleaseId) -> impl Iterator<Item = &LinkedEntry> {
        self.entries[release]
            .iter()
            .filter(|entry| !entry.is_repeat)
    }

    /// Those that have a line with a dependency's version, in order.
    pub fn releases_with_dependencies(&self, project: ProjectId) -> &[ReleaseId] {
        &self.with_dependencies[project]
    }

    /// The changes of each pull request, in no order.
    pub fn by_pull_request(&self) -> impl Iterator<Item = &[ChangeId]> {
        self.by_pull_request.values().map(|changes| &changes[..])
    }

    pub fn of_pull_request(&self, item: &ForgeItem) -> &[ChangeId] {
        self.by_pull_request
            .get(item)
            .map_or(&[], |changes| changes)
    }

    /// The changes of a project that have this number as their own, where no repository is known.
    pub fn of_bare_number(&self, project: ProjectId, item: ForgeItem) -> &[ChangeId] {
        self.by_bare_number
            .get(&(project, item))
            .map_or(&[], |changes| changes)
    }

    /// A pull request that a change's title names. A bare number is in the change's own repository.
    pub fn named_by(&self, id: ChangeId, item: &ForgeItem, catalog: &Catalog) -> ForgeItem {
        let change = &self.all[id];
        item.or_in(
            change
                .repository()
                .or(catalog.releases[change.first_release].repository.as_ref()),
        )
    }
}

impl Change {
    /// Takes in a further entry.
    fn retell(&mut self, entry: &Arc<Entry>, place: Place, catalog: &Catalog) {
        let (earlier, later) = (
            &catalog.releases[self.worded_in.release],
            &catalog.releases[place.release],
        );
        let is_same_release = place.release == self.worded_in.release;
        let is_nearer_final = !is_same_release
            && earlier.is_prerelease()
            && earlier.version.has_numbers_of(&later.version);
        let is_more_severe = Category::severity(entry.category) > Category::severity(self.category);
        let is_as_severe = Category::severity(entry.category) == Category::severity(self.category);
        // A release may list a change under "Features", and say what to do about it under "Urgent".
        if is_nearer_final || (is_same_release && is_more_severe) {
            (self.worded_in, self.wording) = (place, Arc::clone(entry));
        }
        if is_more_severe || (is_nearer_final && is_as_severe) {
            self.category = entry.category;
        }
    }

    /// That of its pull request.
    pub fn repository(&self) -> Option<&Repository> {
        self.pull_request.as_ref()?.repository.as_ref()
    }

    /// That of its pull request.
    pub fn number(&self) -> Option<u64> {
        Some(self.pull_request.as_ref()?.number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::catalog;
    use crate::model::testing::check_rule;

    #[test]
    fn two_entries_are_one_change() {
        check_rule(
            |changelog| changes(&catalog(changelog)).all.len() == 1,
            &[
                "## 1.0.0\n- Keep the basket (#1)\n## 1.0.0-rc.1\n- Keep a basket (#1)",
                "## 1.0.0\n- Update dependencies\n## 1.0.0-rc.1\n- Update dependencies",
                "## 1.1.0\n- Keep the basket on a reload (#1)\n## 1.0.1\n- Keep the basket on reload (#1)",
                "## 1.1.0\n- Close CVE-2024-1000\n## 1.0.1\n- Close CVE-2024-1000",
            ],
            &[
                "## 1.0.0\n- Keep the basket (#1)\n- Round the total (#1)",
                "## 1.1.0\n- Update dependencies\n## 1.0.0\n- Update dependencies",
                "## 1.1.0\n- Fix the price cache (#1)\n## 1.0.0\n- Add a price cache (#1)",
                "## 1.1.0\n- Keep the basket (#2)\n## 1.0.0\n- Keep the basket (#1)",
            ],
        );
    }

    #[test]
    fn a_release_lists_a_change_once() {
        let catalog =
            catalog("## 1.0.0\n- Keep the basket (#1)\n### Fixed\n- Keep the basket (#1)");
        let (changes, release) = (changes(&catalog), catalog.releases.ids().next().unwrap());
        assert_eq!(
            (
                changes.entries(release).len(),
                changes.listed(release).count()
            ),
            (2, 1)
        );
    }
}
