//! Decides which entries of which releases are the same change.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

use super::{Catalog, ChangeId, NoteId, ProjectId, Release, ReleaseId, Table, git};
use crate::category::Category;
use crate::notes::{Entry, Few};
use crate::reference::{ForgeItem, Repository};

/// How many changes of one pull request are compared. It keeps the work linear when thousands of entries cite one number.
const MAX_LOOK_BACK: usize = 200;
/// How many of them are compared word by word, which is far slower.
const MAX_REWORDED: usize = 5;
/// A longer title is compared by its start.
const MAX_COMPARED_WORDS: usize = 40;

pub struct Changes {
    /// In the order of their first entries.
    pub all: Table<ChangeId, Change>,
    entries: Table<ReleaseId, Vec<LinkedEntry>>,
    by_pull_request: HashMap<ForgeItem, Few<ChangeId>>,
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
    /// That of its wording, unless another entry gives it a graver one.
    pub category: Option<Category>,
    pub pull_request: Option<ForgeItem>,
}

/// Where an entry stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub release: ReleaseId,
    pub note: NoteId,
}

/// An entry of a release, with the change that it stands for.
pub struct LinkedEntry {
    pub entry: Arc<Entry>,
    pub change: ChangeId,
    /// Whether an entry above it in the same release stands for that change too.
    pub is_repeat: bool,
}

/// What makes two entries the same change.
enum Identity {
    PullRequest(ForgeItem),
    /// `number` is a pull request whose repository is not known.
    Wording {
        hash: u64,
        number: Option<ForgeItem>,
    },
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
    let mut known = Known {
        by_pull_request: HashMap::with_capacity(entry_count / 2),
        ..Known::default()
    };
    let mut entries = Table::default();
    for ((id, release), identities) in catalog.releases.iter().zip(identities) {
        let linked = entries_of(release)
            .zip(identities)
            .map(|((note, entry), identity)| {
                let (change, is_repeat) =
                    known.place(entry, identity, Place { release: id, note }, catalog);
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

fn identity(entry: &Entry, release: &Release, catalog: &Catalog) -> Identity {
    let shown_by_git =
        || git::credited_pull_request(entry, release, &catalog.projects[release.project]);
    match own_pull_request(entry, release).or_else(shown_by_git) {
        Some(item) if item.repository.is_some() => Identity::PullRequest(item),
        number => Identity::Wording {
            hash: wording(entry, release),
            number,
        },
    }
}

/// On GitLab and Bitbucket a plain `#12` is an issue.
fn own_pull_request(entry: &Entry, release: &Release) -> Option<ForgeItem> {
    let item = entry
        .pull_request
        .as_ref()?
        .or_in(release.repository.as_ref());
    let is_issue = item
        .repository
        .as_ref()
        .is_some_and(Repository::numbers_apart)
        && !item.is_merge_request;
    if is_issue { None } else { Some(item) }
}

/// With no pull request, the words must agree, and so must a commit, a number or a key. Words alone ("Update
/// dependencies") are the same change only in a release and its own pre-releases.
fn wording(entry: &Entry, release: &Release) -> u64 {
    let keys: Vec<_> = entry
        .body
        .mentions()
        .map(|mention| &mention.reference)
        .collect();
    let has_only_words = entry.commit.is_none() && keys.is_empty();
    let version = if has_only_words {
        release.version.numbers()
    } else {
        &[]
    };
    let hasher = foldhash::quality::FixedState::default();
    hasher.hash_one((
        release.project,
        &entry.text,
        &entry.components,
        &entry.commit,
        keys,
        version,
    ))
}

/// The changes that the pass has met so far.
#[derive(Default)]
struct Known {
    changes: Table<ChangeId, Change>,
    /// Beside `changes`, so that a comparison does not reach into every entry.
    sightings: Table<ChangeId, Sighting>,
    by_pull_request: HashMap<ForgeItem, Few<ChangeId>>,
    by_wording: HashMap<u64, ChangeId>,
    by_bare_number: HashMap<(ProjectId, ForgeItem), Few<ChangeId>>,
}

struct Sighting {
    project: ProjectId,
    title_key: u64,
    last_release: ReleaseId,
}

impl Known {
    /// The change that an entry stands for, and whether its release has listed that already.
    fn place(
        &mut self,
        entry: &Arc<Entry>,
        identity: Identity,
        place: Place,
        catalog: &Catalog,
    ) -> (ChangeId, bool) {
        let release = place.release;
        let project = catalog.releases[release].project;
        let same = match &identity {
            Identity::PullRequest(item) => self.same_pull_request(item, entry, release, catalog),
            Identity::Wording { hash, number } => {
                self.by_wording.get(hash).copied().or_else(|| {
                    let known = self.by_bare_number.get(&(project, number.clone()?))?;
                    self.reworded_since_prerelease(known, release, catalog)
                })
            }
        };
        if let Some(change) = same {
            let last_release = std::mem::replace(&mut self.sightings[change].last_release, release);
            self.changes[change].retell(entry, place, catalog);
            return (change, last_release == release);
        }

        let change = self.sightings.push(Sighting {
            project,
            title_key: entry.title.key,
            last_release: release,
        });
        let pull_request = match identity {
            Identity::PullRequest(item) => {
                self.by_pull_request
                    .entry(item.clone())
                    .or_default()
                    .push(change);
                Some(item)
            }
            Identity::Wording { hash, number } => {
                self.by_wording.insert(hash, change);
                if let Some(item) = &number {
                    self.by_bare_number
                        .entry((project, item.clone()))
                        .or_default()
                        .push(change);
                }
                number
            }
        };
        self.changes.push(Change {
            project,
            first_release: release,
            entry: Arc::clone(entry),
            worded_in: place,
            wording: Arc::clone(entry),
            category: entry.category,
            pull_request,
        });
        (change, false)
    }

    /// A number alone is no identity. Two entries that cite it are one change if their words are alike, or if one is
    /// in a pre-release of the other's version. Within one release, other words are always another change.
    fn same_pull_request(
        &self,
        item: &ForgeItem,
        entry: &Entry,
        release: ReleaseId,
        catalog: &Catalog,
    ) -> Option<ChangeId> {
        let own = &catalog.releases[release];
        let recent = self
            .by_pull_request
            .get(item)?
            .iter()
            .rev()
            .take(MAX_LOOK_BACK);
        let candidates: Few<_> = recent
            .copied()
            .filter(|&id| self.sightings[id].project == own.project)
            .collect();
        if let Some(&same) = candidates
            .iter()
            .find(|&&id| self.sightings[id].title_key == entry.title.key)
        {
            return Some(same);
        }
        let mut in_earlier_releases = candidates
            .iter()
            .copied()
            .take(MAX_REWORDED)
            .filter(|&id| self.sightings[id].last_release != release);
        let alike = in_earlier_releases
            .find(|&id| are_alike(self.changes[id].entry.first_line(), entry.first_line()));
        alike.or_else(|| self.reworded_since_prerelease(&candidates, release, catalog))
    }

    /// The only change of a pull request, if it was last listed in a pre-release of this version.
    fn reworded_since_prerelease(
        &self,
        candidates: &[ChangeId],
        release: ReleaseId,
        catalog: &Catalog,
    ) -> Option<ChangeId> {
        let &[only] = candidates else {
            return None;
        };
        let last = self.sightings[only].last_release;
        let (earlier, own) = (&catalog.releases[last], &catalog.releases[release]);
        if last != release
            && earlier.is_prerelease()
            && earlier.version.has_numbers_of(&own.version)
        {
            Some(only)
        } else {
            None
        }
    }
}

/// Whether one title is a light edit of the other: at least three in four of their words are in both.
fn are_alike(ours: &str, theirs: &str) -> bool {
    let [ours, theirs] = [ours, theirs].map(|title| {
        let words = title
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        words
            .take(MAX_COMPARED_WORDS)
            .map(str::to_lowercase)
            .collect::<BTreeSet<_>>()
    });
    ours.intersection(&theirs).count() * 4 >= ours.union(&theirs).count() * 3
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

    pub fn of_pull_request(&self, item: &ForgeItem) -> &[ChangeId] {
        self.by_pull_request
            .get(item)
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
        let is_graver = Category::gravity(entry.category) > Category::gravity(self.category);
        let is_as_grave = Category::gravity(entry.category) == Category::gravity(self.category);
        // A release may list a change under "Features", and say what to do about it under "Urgent".
        if is_nearer_final || (is_same_release && is_graver) {
            (self.worded_in, self.wording) = (place, Arc::clone(entry));
        }
        if is_graver || (is_nearer_final && is_as_grave) {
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
    use crate::archive::testing::catalog;
    use crate::testing::check_rule;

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
