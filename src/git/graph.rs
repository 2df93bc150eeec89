//! The commits of the tags: their order, the pull request that each is part of, and which of them a tag reaches.

use std::collections::BinaryHeap;

use foldhash::HashMap;
use range_set_blaze::RangeSetBlaze;
use xxhash_rust::xxh3::xxh3_64;

use super::message::{self, Message};
use crate::git::{Git, GitCommit};
use crate::model::diagnostic::Result;
use crate::model::history::{GitChange, Hash};

/// Places in a list. What a tag has is a few long runs of them, so the set stays small however long the history is.
pub type Set = RangeSetBlaze<usize>;

/// A commit is named by its place in `commits`, where each comes after its ancestors.
pub struct Graph {
    pub commits: Vec<Commit>,
    places: HashMap<Hash, usize>,
    /// The commit of each tip.
    pub tips: Vec<usize>,
    /// The commits that each tip reaches.
    pub reaches: Vec<Set>,
}

pub struct Commit {
    pub hash: Hash,
    pub whole_hash: String,
    parents: Vec<Hash>,
    /// The first tip to reach it.
    first_tip: usize,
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
        let mut graph = Self {
            commits: Vec::new(),
            places: HashMap::default(),
            tips: Vec::new(),
            reaches: Vec::new(),
        };
        for tip in tips.iter().filter_map(|tip| Hash::parse(tip)) {
            let first_new = graph.commits.len();
            graph.add_ancestry(tip, &mut unsorted);
            for commit in &mut graph.commits[first_new..] {
                commit.first_tip = graph.tips.len();
            }
            graph.tips.push(graph.places[&tip]);
        }
        let mut ancestors_first = graph.tips.clone();
        ancestors_first.sort_unstable();
        let mut reaches = HashMap::default();
        for tip in ancestors_first {
            reaches.insert(tip, graph.reach(tip, &reaches));
        }
        graph.reaches = graph.tips.iter().map(|tip| reaches[tip].clone()).collect();
        Ok(graph)
    }

    /// Walks down from a commit, but not past those whose reach is `known`.
    fn reach(&self, tip: usize, known: &HashMap<usize, Set>) -> Set {
        let mut reach = Set::new();
        let mut waiting = BinaryHeap::from([tip]);
        while let Some(at) = waiting.pop() {
            if !reach.insert(at) {
                continue;
            }
            match known.get(&at) {
                Some(below) => reach |= below,
                None => waiting.extend(
                    self.commits[at]
                        .parents
                        .iter()
                        .flat_map(|&it| self.find(it)),
                ),
            }
        }
        reach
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
            for (at, brought) in (brought_from..).zip(&mut self.commits[brought_from..]) {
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
    pub fn first_reach(&self, at: usize) -> &Set {
        &self.reaches[self.commits[at].first_tip]
    }

    /// Whether the commit of one tip is that of another, or an ancestor of it.
    pub fn is_ancestor(&self, tip: usize, of: usize) -> bool {
        self.reaches[of].contains(self.tips[tip])
    }

    /// The commits that a tip has and another lacks.
    pub fn since(&self, other: Option<usize>, tip: usize) -> Set {
        match other {
            Some(other) => &self.reaches[tip] - &self.reaches[other],
            None => self.reaches[tip].clone(),
        }
    }

    /// The commit and its members.
    pub fn with_members(&self, at: usize) -> impl Iterator<Item = usize> {
        [at].into_iter()
            .chain(self.commits[at].members.iter().copied())
    }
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
            first_tip: 0,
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
