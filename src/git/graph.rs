//! The commits of the tags: their order, the pull request that each is part of, and which of them a tag reaches.

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::message::{self, Message};
use crate::git::{Git, GitCommit};
use crate::model::diagnostic::Result;
use crate::model::history::{GitChange, Hash};

/// A commit is named by its place in `commits`, where each comes after its ancestors.
pub struct Graph {
    pub commits: Vec<Commit>,
    places: HashMap<Hash, usize>,
    /// The commits that each tip reaches.
    pub reaches: Vec<FixedBitSet>,
}

pub struct Commit {
    pub hash: Hash,
    pub whole_hash: String,
    parents: Vec<Hash>,
    /// The same for a commit and a copy of it that git made.
    pub fingerprint: u64,
    pub committed: i64,
    pub message: Message,
    /// The merge of the pull request that brought it.
    pub merged_by: Option<usize>,
    /// The commits that it brought, if it is such a merge, without the merges among them.
    pub members: Vec<usize>,
    /// The commits that it reverts.
    pub undoes: Vec<usize>,
    /// Those that it reverts in part, or that its words could mean.
    pub may_undo: Vec<usize>,
}

impl Graph {
    /// `tips` are whole hashes, oldest version first.
    pub fn read(git: &Git, tips: &[&str]) -> Result<Self> {
        let mut unsorted = HashMap::default();
        git.commits(tips.iter().copied(), |commit| {
            unsorted.extend(Commit::of(&commit).map(|it| (it.hash, it)))
        })?;
        let tips: Vec<_> = tips.iter().filter_map(|tip| Hash::parse(tip)).collect();
        let mut graph = Self {
            commits: Vec::new(),
            places: HashMap::default(),
            reaches: Vec::new(),
        };
        for &tip in &tips {
            graph.add_ancestry(tip, &mut unsorted);
        }
        let parents: Vec<Vec<_>> = graph
            .commits
            .iter()
            .map(|it| {
                it.parents
                    .iter()
                    .filter_map(|&hash| graph.find(hash))
                    .collect()
            })
            .collect();
        graph.reaches = tips
            .par_iter()
            .map(|&tip| reach(graph.find(tip), &parents))
            .collect();
        Ok(graph)
    }

    /// Walks first parents first. What is still new on the other side of a merge is then what the merge brought.
    fn add_ancestry(&mut self, tip: Hash, unsorted: &mut HashMap<Hash, Commit>) {
        struct Visit {
            commit: Commit,
            next_parent: usize,
            /// How many commits were placed when its first parent was.
            brought_from: usize,
        }
        let visit = |commit| Visit {
            commit,
            next_parent: 0,
            brought_from: 0,
        };
        let mut path = Vec::from_iter(unsorted.remove(&tip).map(visit));
        while let Some(current) = path.last_mut() {
            if current.next_parent <= 1 {
                current.brought_from = self.commits.len();
            }
            if let Some(&parent) = current.commit.parents.get(current.next_parent) {
                current.next_parent += 1;
                path.extend(unsorted.remove(&parent).map(visit));
            } else if let Some(done) = path.pop() {
                self.place(done.commit, done.brought_from);
            }
        }
    }

    fn place(&mut self, mut commit: Commit, brought_from: usize) {
        let place = self.commits.len();
        if commit.message.number.is_some() {
            for (at, brought) in self.commits.iter_mut().enumerate().skip(brought_from) {
                if brought.merged_by.is_none() {
                    brought.merged_by = Some(place);
                    if !brought.is_merge() {
                        commit.members.push(at);
                    }
                }
            }
        }
        self.places.insert(commit.hash, place);
        self.commits.push(commit);
    }

    pub fn find(&self, hash: Hash) -> Option<usize> {
        self.places.get(&hash).copied()
    }

    /// The git change that a commit stands for. A part of a pull request, and a merge that is none, stand for no git
    /// change.
    pub fn own_git_change(&self, at: usize) -> Option<GitChange> {
        let commit = &self.commits[at];
        match commit.message.number {
            Some(number) => Some(GitChange::PullRequest(number)),
            None if commit.merged_by.is_none() && !commit.is_merge() => {
                Some(GitChange::Commit(commit.hash))
            }
            None => None,
        }
    }

    /// The git change that it stands for, or is a part of.
    pub fn git_change(&self, at: usize) -> Option<GitChange> {
        self.own_git_change(at)
            .or_else(|| self.own_git_change(self.commits[at].merged_by?))
    }

    /// The commits of the lowest version to have this one.
    pub fn first_reach(&self, at: usize) -> &FixedBitSet {
        self.reaches
            .iter()
            .find(|reach| reach[at])
            .expect("every commit was read for a tag")
    }

    /// The commit and its members.
    pub fn with_members(&self, at: usize) -> impl Iterator<Item = usize> {
        [at].into_iter()
            .chain(self.commits[at].members.iter().copied())
    }
}

/// Ancestors come first, so one pass down from the tip finds them all.
fn reach(tip: Option<usize>, parents: &[Vec<usize>]) -> FixedBitSet {
    let mut reach = FixedBitSet::with_capacity(parents.len());
    reach.extend(tip);
    for at in (0..tip.map_or(0, |tip| tip + 1)).rev() {
        if reach[at] {
            reach.extend(parents[at].iter().copied());
        }
    }
    reach
}

impl Commit {
    fn of(commit: &GitCommit) -> Option<Self> {
        let message = message::read(commit.message);
        let fingerprint = match commit.parents[..] {
            [_, _, ..] => commit.hash.to_owned(),
            _ => [commit.authorship, message.bare_title()].join(" "),
        };
        Some(Self {
            hash: Hash::parse(commit.hash)?,
            whole_hash: commit.hash.into(),
            parents: commit
                .parents
                .iter()
                .filter_map(|parent| Hash::parse(parent))
                .collect(),
            fingerprint: xxh3_64(fingerprint.as_bytes()),
            committed: commit.committed,
            message,
            merged_by: None,
            members: Vec::new(),
            undoes: Vec::new(),
            may_undo: Vec::new(),
        })
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}
