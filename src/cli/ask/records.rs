//! The entries of the shards that a question needs.

use std::collections::BTreeMap;

use compact_str::CompactString;

use super::Lookup;
use crate::site::answers::{Advisory, COMMIT, Entry, ProjectAnswers, Shard, group_of};

/// A commit may stand for a pull request, that for a ticket, and that for another spelling of the ticket.
pub const MAX_ALIASES: usize = 3;

#[derive(Default)]
pub struct Records {
    shards: Vec<Shard>,
    /// The shard that has each key.
    places: BTreeMap<CompactString, usize>,
}

/// The answers for one key in one project.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub answers: &'a ProjectAnswers,
    pub names: &'a [CompactString],
    pub advisory: Option<&'a Advisory>,
}

impl Records {
    pub(super) fn add(&mut self, shards: Vec<Shard>) {
        for shard in shards {
            let keys = shard.keys.keys().cloned();
            self.places.extend(keys.map(|it| (it, self.shards.len())));
            self.shards.push(shard);
        }
    }

    /// The keys that these are aliases of, as far as their entries are still to be read.
    pub(super) fn missing_targets(
        &self,
        keys: &[&str],
        lookup: &Lookup,
        projects: &[usize],
    ) -> Vec<String> {
        let pairs = keys
            .iter()
            .flat_map(|key| projects.iter().map(move |&id| (key, id)));
        let targets = pairs.flat_map(|(key, project)| self.meanings(key, lookup, project));
        let missing = targets.filter(|&it| !self.places.contains_key(it));
        missing.map(String::from).collect()
    }

    /// `None` where neither the project nor one that it ships knows the key.
    pub fn of(&self, key: &str, lookup: &Lookup, project: usize) -> Option<Record<'_>> {
        let slug = &lookup.projects[project].names.slug;
        self.meanings(key, lookup, project).find_map(|key| {
            let shard = &self.shards[*self.places.get(key)?];
            let Entry::Answers(projects) = &shard.keys[key] else {
                return None;
            };
            let is_own = |it: &&ProjectAnswers| {
                let name = shard.names.get(it.slug as usize);
                name.is_some_and(|name| name == slug)
            };
            Some(Record {
                answers: projects.iter().find(is_own)?,
                names: &shard.names,
                advisory: shard.advisories.get(key),
            })
        })
    }

    /// Whether the site follows the key into only some of the projects that ship it, and this is none of them.
    pub fn is_cut_before(&self, key: &str, lookup: &Lookup, project: usize) -> bool {
        let is_cut = |key: &str| {
            let place = self.places.get(key);
            place.is_some_and(|&at| self.shards[at].cut.contains(key))
        };
        let ships_others = !lookup.projects[project].releases.slots.is_empty();
        ships_others
            && self.of(key, lookup, project).is_none()
            && self.meanings(key, lookup, project).any(is_cut)
    }

    /// The keys under which the answers for a typed one may be.
    fn meanings<'a>(
        &'a self,
        key: &str,
        lookup: &Lookup,
        project: usize,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let repository = &lookup.projects[project].names.repository;
        let candidates = lookup.manifest.vocabulary.candidates(key, repository);
        candidates.into_iter().filter_map(|candidate| {
            let target = |key: &&'a str| match &self.shards[*self.places.get(*key)?].keys[*key] {
                Entry::Alias(other) => Some(other.as_str()),
                Entry::Answers(_) => None,
            };
            let chain = std::iter::successors(self.find(&candidate), target);
            chain.take(1 + MAX_ALIASES).last()
        })
    }

    /// Either hash may be the shortened one. One that may mean two commits means none.
    fn find(&self, key: &str) -> Option<&str> {
        let group = group_of(key);
        let near = self.places.range(CompactString::from(group)..);
        let mut near = near.map(|(it, _)| it.as_str());
        if !key.starts_with(COMMIT) {
            return near.next().filter(|&it| it == key);
        }
        let fitting: Vec<_> = near
            .take_while(|it| it.starts_with(group))
            .filter(|it| it.starts_with(key) || key.starts_with(it))
            .collect();
        let longest = *fitting.iter().max_by_key(|it| it.len())?;
        let is_one_commit = fitting.iter().all(|it| longest.starts_with(it));
        is_one_commit.then_some(longest)
    }
}
