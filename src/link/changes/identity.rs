//! Decides which entries of which releases are the same change.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::{Change, Place};
use crate::link::{Catalog, ChangeId, ProjectId, Release, ReleaseId, Table, git};
use crate::model::notes::{Entry, Few};
use crate::model::reference::{ForgeItem, Repository};

/// How many changes of one pull request are compared. It keeps the work linear when thousands of entries cite one
/// number.
const MAX_LOOK_BACK: usize = 200;
/// How many of them are compared word by word, which is far slower.
const MAX_REWORDED: usize = 5;
/// A longer title is compared by its start.
const MAX_COMPARED_WORDS: usize = 40;

/// What makes two entries the same change.
pub enum Identity {
    PullRequest(ForgeItem),
    /// `number` is a pull request whose repository is not known.
    Wording {
        hash: u64,
        number: Option<ForgeItem>,
    },
}

pub fn identity(entry: &Entry, release: &Release, catalog: &Catalog) -> Identity {
    match git::pull_request_of(
        entry,
        own_pull_request(entry, release),
        release,
        &catalog.projects[release.project],
    ) {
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
        entry.title.reverts.is_some(),
        &entry.components,
        &entry.commit,
        keys,
        version,
    ))
}

/// The changes that the pass has met so far.
#[derive(Default)]
pub struct Known {
    pub changes: Table<ChangeId, Change>,
    /// Beside `changes`, so that a comparison does not reach into every entry.
    sightings: Table<ChangeId, Sighting>,
    pub by_pull_request: HashMap<ForgeItem, Few<ChangeId>>,
    by_wording: HashMap<u64, ChangeId>,
    pub by_bare_number: HashMap<(ProjectId, ForgeItem), Few<ChangeId>>,
}

struct Sighting {
    project: ProjectId,
    title_key: u64,
    is_a_revert: bool,
    last_release: ReleaseId,
}

impl Known {
    pub fn for_entries(count: usize) -> Self {
        Self {
            by_pull_request: HashMap::with_capacity(count / 2),
            ..Self::default()
        }
    }

    /// The change that an entry stands for, and whether its release has listed that already.
    pub fn place(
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
            is_a_revert: entry.title.reverts.is_some(),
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
            .filter(|&id| {
                self.sightings[id].project == own.project
                    && self.sightings[id].is_a_revert == entry.title.reverts.is_some()
            })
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
