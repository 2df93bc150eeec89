//! How each tag stands with each git change, once copies and reverts are counted.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::copies::Copies;
use super::graph::Graph;
use crate::model::history::{GitChange, State};

pub struct Contents {
    /// In order.
    pub git_changes: Vec<GitChange>,
    /// For each tag, by the places of `git_changes`.
    of_tags: Vec<OfTag>,
    /// Each revert with the commits that it may undo, newest first.
    reverts: Vec<(usize, Vec<usize>)>,
}

struct OfTag {
    merged: FixedBitSet,
    held: FixedBitSet,
    /// What it would hold but for its reverts.
    ever_held: FixedBitSet,
    /// Its commits that no revert undoes.
    standing: FixedBitSet,
}

impl Contents {
    pub fn new(graph: &Graph, copies: &Copies) -> Self {
        let (git_changes, things): (Vec<_>, Vec<_>) = copies.git_changes().into_iter().unzip();
        let reverts = (0..graph.commits.len())
            .rev()
            .map(|at| (at, copies.targets_of(at)));
        let reverts: Vec<_> = reverts.filter(|(_, targets)| !targets.is_empty()).collect();
        let git_change_of: Vec<_> = (0..graph.commits.len())
            .map(|at| git_changes.binary_search(&graph.own_git_change(at)?).ok())
            .collect();
        let git_changes_held_by = |commits: &FixedBitSet| {
            let held = copies.held_by(commits);
            (0..things.len()).filter(|&at| held[things[at]]).collect()
        };
        let of_tag = |reach: &FixedBitSet| {
            let standing = without_reverted(graph, reach, &reverts);
            // A revert shows that its target was there, even if it came inside a squash.
            let mut ever = reach.clone();
            let in_effect = reverts.iter().filter(|(revert, _)| standing[*revert]);
            ever.extend(
                in_effect.flat_map(|(revert, _)| graph.commits[*revert].undoes.iter().copied()),
            );
            OfTag {
                merged: standing.ones().filter_map(|at| git_change_of[at]).collect(),
                held: git_changes_held_by(&standing),
                ever_held: git_changes_held_by(&ever),
                standing,
            }
        };
        let of_tags = graph.reaches.par_iter().map(of_tag).collect();
        Self {
            git_changes,
            of_tags,
            reverts,
        }
    }

    /// `git_change` is a place in `git_changes`.
    pub fn state(&self, tag: Option<usize>, git_change: usize) -> State {
        match tag.map(|tag| &self.of_tags[tag]) {
            Some(tag) if tag.merged.contains(git_change) => State::Merged,
            Some(tag) if tag.held.contains(git_change) => State::Copied,
            Some(tag) if tag.ever_held.contains(git_change) => State::Reverted,
            _ => State::Absent,
        }
    }

    pub fn state_of(&self, tag: usize, git_change: GitChange) -> State {
        self.git_changes
            .binary_search(&git_change)
            .map_or(State::Absent, |at| self.state(Some(tag), at))
    }

    pub fn stands(&self, tag: usize, commit: usize) -> bool {
        self.of_tags[tag].standing[commit]
    }

    /// The commits that this one may undo.
    pub fn targets_of(&self, commit: usize) -> &[usize] {
        let found = self
            .reverts
            .binary_search_by(|(revert, _)| commit.cmp(revert));
        found.map_or(&[], |at| &self.reverts[at].1)
    }
}

/// The newest revert goes first, since it may undo an older one. A pull request falls with half of its commits.
fn without_reverted(
    graph: &Graph,
    reach: &FixedBitSet,
    reverts: &[(usize, Vec<usize>)],
) -> FixedBitSet {
    let mut standing = reach.clone();
    for (revert, targets) in reverts {
        if !standing[*revert] {
            continue;
        }
        for &target in targets.iter().filter(|&&target| reach[target]) {
            standing.remove(target);
            let merge = graph.commits[target]
                .merged_by
                .filter(|&merge| graph.commits[*revert].merged_by != Some(merge));
            let fallen_merge =
                merge.filter(|&merge| is_half_gone(&graph.commits[merge].members, &standing));
            for fallen in [target]
                .into_iter()
                .chain(fallen_merge)
                .flat_map(|at| graph.with_members(at))
            {
                standing.remove(fallen);
            }
        }
    }
    standing
}

fn is_half_gone(commits: &[usize], standing: &FixedBitSet) -> bool {
    commits.iter().filter(|&&at| !standing[at]).count() * 2 >= commits.len()
}
