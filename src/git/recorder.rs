//! Writes down, for each tag, how it differs from its base.

use std::collections::BTreeSet;

use super::contents::Contents;
use super::copies::Copies;
use super::graph::{Graph, Set};
use crate::model::history::{GitChange, Merge, State, Tag, TitleMark};

/// The commits that came with a draft: only its tag has them, and the tags that were made on top of it. A tag of the
/// same commit is not on top of it, since that release has those commits in its own right.
pub fn commits_of_drafts(of_drafts: &[Set], of_others: &[Set]) -> Set {
    let mut private = Set::new();
    for draft in of_drafts {
        let mut own = draft.clone();
        for other in of_others {
            let is_on_top = other != draft && draft.is_subset(other);
            if !is_on_top {
                own = own - other;
            }
        }
        private |= own;
    }
    private
}

pub struct Recorder<'a> {
    pub graph: &'a Graph,
    pub copies: &'a Copies<'a>,
    pub contents: &'a Contents<'a>,
    pub keeps_titles: bool,
    /// The commits whose titles are not kept in any case.
    pub private: Set,
}

impl Recorder<'_> {
    pub fn record(&self, at: usize, tag: &mut Tag) {
        let (reach, new) = (&self.graph.reaches[at], self.graph.since(tag.base, at));
        for git_change in self.contents.differences(at, tag.base) {
            let mut told = tag
                .base
                .map_or(State::Absent, |base| self.contents.state(base, git_change));
            let state = self.contents.state(at, git_change);
            let last_in = |commits: &Set| {
                let mut own = self.contents.commits_of(git_change).iter().copied();
                own.rfind(|&commit| commits.contains(commit))
            };
            let commit = match last_in(&new) {
                // What a revert of a revert brings back is merged again, by the commit that it had before.
                None if state == State::Merged && told != state => last_in(reach),
                commit => commit,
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
        let mut doubts = BTreeSet::new();
        let new = graph.since(follows, tag);
        for revert in new.iter().filter(|&at| self.contents.stands(tag, at)) {
            let commit = &graph.commits[revert];
            let parts = commit
                .undoes
                .iter()
                .filter(|&&at| graph.own_git_change(at).is_none());
            let doubted = parts
                .chain(&commit.may_undo)
                .filter_map(|&at| graph.git_change(at));
            doubts.extend(doubted.filter(|&it| {
                Some(it) != graph.git_change(revert) && self.contents.state(tag, it).is_held()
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
            .filter(|&&at| graph.reaches[tag].contains(at))
            .filter_map(|&at| graph.git_change(at));
        let public = graph
            .with_members(commit)
            .filter(|&at| !self.private.contains(at) && graph.git_change(at) == Some(git_change))
            .filter(|at| !taken_back.contains(at));
        let fixes: BTreeSet<_> = public
            .flat_map(|at| &graph.commits[at].message.fixes)
            .collect();
        Merge {
            git_change,
            fixes: fixes.into_iter().cloned().collect(),
            commits: hashes.collect(),
            title_mark: TitleMark::of(&message.title),
            original: self
                .copies
                .original_of(commit)
                .filter(|&it| self.contents.state(tag, it) != State::Absent),
            reverts: undone
                .find(|&it| it != git_change && self.contents.state(tag, it) == State::Reverted),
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
