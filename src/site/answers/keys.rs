//! The one spelling that `answers/` has of each key, and what each key of the archive means.
//!
//! ```text
//! cve-2025-1000    shop-7    bug 1715020    github.com/acme/shop#12    commit 0123abc
//! ```

use std::collections::BTreeSet;

use compact_str::{CompactString, ToCompactString, format_compact};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::smallvec;
use xxhash_rust::xxh3::xxh3_64;

use super::shapes::{self, Shape};
use crate::link::{Archive, ChangeId, IssueId};
use crate::model::history::{GitChange, Hash};
use crate::model::mentions::reference_in;
use crate::model::notes::Few;
use crate::model::reference::{ForgeItem, Reference, Repository, is_web_url};

/// What the key of a commit has before its hash.
pub const COMMIT: &str = "commit ";
/// Git shortens a hash to no fewer digits.
const MIN_HASH_DIGITS: usize = 7;
/// A shard has at least this many keys, and about twice as many.
const MIN_SHARD_KEYS: usize = 250;
const MAX_SHARD_KEYS: usize = 1000;

/// Every key of the archive, in order.
pub struct KeyIndex(Vec<(CompactString, Meaning)>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Own(Few<Subject>),
    /// The same as this other key.
    Alias(CompactString),
}

/// An issue comes before the changes that have the same key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Issue(IssueId),
    Change(ChangeId),
}

/// What it takes to find the keys of one site in a text, and to spell them.
#[derive(Serialize, Deserialize)]
pub struct Vocabulary {
    /// The hosts of the repositories that keys name.
    hosts: BTreeSet<String>,
    /// The host of the Bugzilla whose bugs are written without one.
    bugzilla: Option<String>,
    /// Those of the keys of its trackers.
    pub(super) shapes: Vec<Shape>,
}

pub fn key_of(reference: &Reference) -> CompactString {
    match reference {
        Reference::Forge(item) => key_of_item(item),
        other => in_lower_case(other.to_compact_string()),
    }
}

fn key_of_item(item: &ForgeItem) -> CompactString {
    let place = item.repository.as_ref().map_or("", without_scheme);
    let mut key = CompactString::with_capacity(place.len() + item.label().len());
    key.extend([place, &item.label()]);
    in_lower_case(key)
}

/// Nearly every key is ASCII, which takes a fraction of the time.
fn in_lower_case(mut key: CompactString) -> CompactString {
    if !key.is_ascii() {
        return key.to_lowercase();
    }
    key.make_ascii_lowercase();
    key
}

pub(super) fn without_scheme(repository: &Repository) -> &str {
    let url = repository.url();
    url.split_once("://").map_or(url, |(_, rest)| rest)
}

/// A key as the user typed it, or its URL, in the spelling that [`Vocabulary::candidates`] takes.
pub fn typed_key(typed: &str) -> String {
    match reference_in(typed) {
        // `acme/shop#12` does not say on which host it is.
        Some(Reference::Forge(item)) if item.repository.is_some() && !is_web_url(typed) => {
            typed.to_lowercase()
        }
        Some(reference) => key_of(&reference.as_bug().unwrap_or(reference)).into(),
        None => typed.to_lowercase(),
    }
}

/// The part of a key that decides its shard. All hashes that a shortened one may mean are in one group.
pub fn group_of(key: &str) -> &str {
    if key.starts_with(COMMIT) {
        key.get(..COMMIT.len() + MIN_HASH_DIGITS).unwrap_or(key)
    } else {
        key
    }
}

impl Vocabulary {
    pub(super) fn of(archive: &Archive) -> Self {
        let references = || archive.issues.all.rows().iter().map(|it| &it.reference);
        let of_issues = references().filter_map(|it| match it {
            Reference::Forge(item) => item.repository.as_ref(),
            _ => None,
        });
        let of_changes = archive.changes.all.rows().iter();
        let of_changes = of_changes.filter_map(|it| it.repository());
        let projects = archive.catalog.projects.rows();
        let of_projects = projects.iter().filter_map(|it| it.repository.as_ref());
        let repositories = of_issues.chain(of_changes).chain(of_projects);
        let repositories: HashSet<_> = repositories.collect();
        let hosts = repositories
            .into_iter()
            .filter_map(|it| without_scheme(it).split('/').next());
        let prefixes = references().filter_map(|it| Some(it.ticket_parts()?.0));
        let trackers = projects.iter().flat_map(|it| &it.config.trackers);
        let patterns = trackers.map(|it| it.pattern.as_str());
        let hosts: BTreeSet<_> = hosts.collect();
        Self {
            hosts: hosts.into_iter().map(str::to_lowercase).collect(),
            bugzilla: archive.trackers.main_bugzilla().map(str::to_lowercase),
            shapes: shapes::of_trackers(patterns.collect(), prefixes.collect()),
        }
    }

    /// The keys that a typed one may mean in a project with this repository, the likeliest first.
    pub fn candidates(&self, key: &str, repository: &str) -> Vec<String> {
        if key.starts_with(['#', '!']) {
            return vec![[repository, key].concat()];
        }
        let in_main_bugzilla = self.bugzilla.as_ref().and_then(|host| {
            let bug = key.strip_suffix(&format!(" ({host})"))?;
            Some(bug.to_owned())
        });
        let mut candidates = vec![in_main_bugzilla.unwrap_or(key.to_owned())];
        if key.contains('/') {
            candidates.extend(self.hosts.iter().map(|host| format!("{host}/{key}")));
        }
        if Hash::span(key).is_some() {
            candidates.push([COMMIT, key].concat());
        }
        candidates
    }
}

impl KeyIndex {
    pub fn of(archive: &Archive) -> Self {
        let mut keys = Vec::new();
        let own = |key, subject| (key, Meaning::Own(smallvec![subject]));
        for (id, issue) in archive.issues.all.iter() {
            keys.extend(
                issue
                    .references()
                    .map(|it| own(key_of(it), Subject::Issue(id))),
            );
        }
        for id in archive.changes.all.ids() {
            let of_change = keys_of_change(archive, id).into_iter();
            keys.extend(of_change.map(|key| own(key, Subject::Change(id))));
        }
        keys.par_sort_unstable();
        keys.dedup();
        keys.dedup_by(|next, kept| match (next, kept) {
            ((key, Meaning::Own(more)), (kept_key, Meaning::Own(subjects))) if key == kept_key => {
                subjects.append(more);
                true
            }
            _ => false,
        });

        // Of the keys that have the same subjects, the first has the answers.
        let mut first_places = HashMap::default();
        for at in 0..keys.len() {
            if let Meaning::Own(subjects) = &keys[at].1 {
                let first = *first_places.entry(subjects.clone()).or_insert(at);
                if first != at {
                    keys[at].1 = Meaning::Alias(keys[first].0.clone());
                }
            }
        }
        Self(keys)
    }

    /// The keys of the same [group](group_of) as this one.
    pub fn around(&self, key: &str) -> &[(CompactString, Meaning)] {
        let group = group_of(key);
        let rest = &self.0[self.0.partition_point(|it| group_of(&it.0) < group)..];
        &rest[..rest.partition_point(|it| group_of(&it.0) == group)]
    }

    /// Cuts fall on keys that their hash picks, so that a new key changes one file and not all that follow.
    pub(super) fn shards(&self) -> Vec<&[(CompactString, Meaning)]> {
        let mut shards = Vec::new();
        let mut start = 0;
        for (at, (key, _)) in self.0.iter().enumerate() {
            let is_picked = || xxh3_64(key.as_bytes()).is_multiple_of(MIN_SHARD_KEYS as u64);
            let is_full = match at - start {
                ..MIN_SHARD_KEYS => false,
                MIN_SHARD_KEYS..MAX_SHARD_KEYS => is_picked(),
                _ => true,
            };
            if is_full && group_of(key) != group_of(&self.0[at - 1].0) {
                shards.push(&self.0[start..at]);
                start = at;
            }
        }
        shards.extend(Some(&self.0[start..]).filter(|it| !it.is_empty()));
        shards
    }
}

/// Its pull request and its commits, as the notes and the imported history give them.
fn keys_of_change(archive: &Archive, id: ChangeId) -> Few<CompactString> {
    let change = &archive[id];
    let mut keys = Few::from_iter(change.pull_request.as_ref().map(key_of_item));
    if let Some(hash) = &change.entry.commit {
        keys.push(format_compact!("{COMMIT}{}", hash.to_lowercase()));
    }
    if let Some((history, git_change)) = archive.code().in_history(id) {
        let hashes = history.hashes(git_change);
        keys.extend(hashes.map(|hash| format_compact!("{COMMIT}{hash}")));
        if let GitChange::PullRequest(number) = git_change {
            let item = ForgeItem {
                is_called_pull_request: true,
                ..ForgeItem::bare(number)
            };
            let repository = archive[change.project].repository.as_ref();
            keys.push(key_of_item(&item.or_in(repository)));
        }
    }
    keys
}
