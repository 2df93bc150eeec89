//! Works out from a clone what each release contains.
//!
//! - **In:** a clone, and the names of its release tags.
//! - **Out:** the history that `import git` writes to a file.
//! - **Invariant:** this is the only stage that runs git. A build reads only the file.

mod command;
mod contents;
mod copies;
mod graph;
mod message;
mod numbers;
mod patches;
mod reverts;
mod succession;
mod tags;

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

pub use self::command::{Git, GitCommit, GitTag};
use self::contents::Contents;
use self::copies::Copies;
use self::graph::Graph;
pub use self::tags::{Folder, releases};
use crate::model::diagnostic::Result;
use crate::model::history::{GitChange, Merge, State, Tag, TitleMark};

/// Gives the tags their lineage and their contents. Nothing is recorded of the tags of `drafts`.
pub fn fill(tags: &mut [Tag], drafts: &[Tag], git: &Git, keeps_titles: bool) -> Result<()> {
    let tips: Vec<_> = tags
        .iter()
        .chain(drafts)
        .map(|tag| tag.commit.as_str())
        .collect();
    let mut graph = Graph::read(git, &tips)?;
    let of_drafts = graph.reaches.split_off(tags.len());
    let private = commits_of_drafts(&of_drafts, &graph.reaches);
    numbers::settle(&mut graph);
    reverts::settle(&mut graph);
    patches::link(&mut graph, git)?;
    succession::link(tags, &graph.reaches);
    let copies = Copies::new(&graph);
    let contents = Contents::new(&graph, &copies);
    let recorder = Recorder {
        graph: &graph,
        copies: &copies,
        contents: &contents,
        keeps_titles,
        private,
    };
    for (at, tag) in tags.iter_mut().enumerate() {
        recorder.record(at, tag);
    }
    Ok(())
}

/// The commits that came with a draft: only its tag has them, and the tags that were made on top of it. A tag of the
/// same commit is not on top of it, since that release has those commits in its own right.
fn commits_of_drafts(of_drafts: &[FixedBitSet], of_others: &[FixedBitSet]) -> FixedBitSet {
    let mut private = FixedBitSet::new();
    for draft in of_drafts {
        let mut own = draft.clone();
        for other in of_others {
            let is_on_top = other != draft && draft.is_subset(other);
            if !is_on_top {
                own.difference_with(other);
            }
        }
        private.union_with(&own);
    }
    private
}

struct Recorder<'a> {
    graph: &'a Graph,
    copies: &'a Copies<'a>,
    contents: &'a Contents,
    keeps_titles: bool,
    /// The commits whose titles are not kept in any case.
    private: FixedBitSet,
}

impl Recorder<'_> {
    fn record(&self, at: usize, tag: &mut Tag) {
        let reach = &self.graph.reaches[at];
        let is_new = |&commit: &usize| {
            tag.base
                .is_none_or(|base| !self.graph.reaches[base][commit])
        };
        let own_git_change = |commit| Some((self.graph.own_git_change(commit)?, commit));
        let new: BTreeMap<_, _> = reach
            .ones()
            .filter(is_new)
            .filter_map(own_git_change)
            .collect();
        for (place, &git_change) in self.contents.git_changes.iter().enumerate() {
            let mut told = self.contents.state(tag.base, place);
            let state = self.contents.state(Some(at), place);
            // What a revert of a revert brings back is merged again, by the commit that it had before.
            let restored = || {
                reach
                    .ones()
                    .rfind(|&commit| self.graph.own_git_change(commit) == Some(git_change))
            };
            let commit = match new.get(&git_change) {
                None if state == State::Merged && told != state => restored(),
                commit => commit.copied(),
            };
            if let Some(commit) = commit {
                tag.merges.push(self.merge(git_change, commit, at));
                told = State::Merged;
            }
            match state {
                _ if state == told => {}
                State::Copied => tag.copied.push(git_change),
                State::Reverted => tag.reverted.push(git_change),
                State::Absent | State::Merged => tag.lacks.push(git_change),
            }
        }
        tag.doubts = self.doubts(at, tag.follows);
    }

    /// What the tag still holds, though a commit that is new in it reverts a part of that, or may mean that.
    fn doubts(&self, tag: usize, follows: Option<usize>) -> Vec<GitChange> {
        let graph = self.graph;
        let is_new = |&at: &usize| {
            follows.is_none_or(|it| !graph.reaches[it][at]) && self.contents.stands(tag, at)
        };
        let mut doubts = BTreeSet::new();
        for revert in graph.reaches[tag].ones().filter(is_new) {
            let commit = &graph.commits[revert];
            let parts = commit
                .undoes
                .iter()
                .filter(|&&at| graph.own_git_change(at).is_none());
            let doubted = parts
                .chain(&commit.may_undo)
                .filter_map(|&at| graph.git_change(at));
            doubts.extend(doubted.filter(|&it| {
                Some(it) != graph.git_change(revert) && self.contents.state_of(tag, it).is_held()
            }));
        }
        doubts.into_iter().collect()
    }

    fn merge(&self, git_change: GitChange, commit: usize, tag: usize) -> Merge {
        let (graph, message) = (self.graph, &self.graph.commits[commit].message);
        let parts = graph
            .with_members(commit)
            .filter(|&at| at == commit || graph.own_git_change(at).is_none());
        // A commit that its own pull request takes back is no part of what was merged.
        let taken_back: BTreeSet<_> = graph
            .with_members(commit)
            .filter(|&at| self.contents.stands(tag, at))
            .flat_map(|at| {
                graph.commits[at]
                    .undoes
                    .iter()
                    .chain(&graph.commits[at].may_undo)
            })
            .collect();
        let hashes = parts
            .filter(|at| !taken_back.contains(at))
            .map(|at| graph.commits[at].hash)
            .filter(|&hash| git_change != GitChange::Commit(hash));
        let targets = graph
            .with_members(commit)
            .flat_map(|at| self.contents.targets_of(at));
        let mut undone = targets
            .filter(|&&at| graph.reaches[tag][at])
            .filter_map(|&at| graph.git_change(at));
        let public = graph
            .with_members(commit)
            .filter(|&at| !self.private.contains(at) && graph.git_change(at) == Some(git_change));
        let advisories: BTreeSet<_> = public
            .flat_map(|at| &graph.commits[at].message.advisories)
            .collect();
        Merge {
            git_change,
            fixes: advisories.into_iter().cloned().collect(),
            commits: hashes.collect(),
            title_mark: TitleMark::of(&message.title),
            original: self
                .copies
                .original_of(commit)
                .filter(|&it| self.contents.state_of(tag, it) != State::Absent),
            reverts: undone
                .find(|&it| it != git_change && self.contents.state_of(tag, it) == State::Reverted),
            title: if self.keeps_titles
                && !self.private.contains(commit)
                && !message.title.is_empty()
            {
                Some(message.title.clone())
            } else {
                None
            },
        }
    }
}
