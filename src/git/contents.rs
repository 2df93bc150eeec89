//! How each tag stands with each piece of work, once copies and reverts are counted.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::copies::Copies;
use super::graph::Graph;
use crate::model::history::{State, Work};

pub struct Contents {
    /// In order.
    pub works: Vec<Work>,
    /// For each tag, by the places of `works`.
    of_tags: Vec<OfTag>,
    /// Each revert with the commits that it may undo, newest first.
    reverts: Vec<(usize, Vec<usize>)>,
}

struct OfTag {
    merged: FixedBitSet,
    held: FixedBitSet,
    /// What it would hold but for its reverts.
    ever_held: FixedBitSet,
}

impl Contents {
    pub fn new(graph: &Graph, copies: &Copies) -> Self {
        let (works, things): (Vec<_>, Vec<_>) = copies.works().into_iter().unzip();
        let reverts = (0..graph.commits.len())
            .rev()
            .map(|at| (at, copies.targets_of(at)));
        let reverts: Vec<_> = reverts.filter(|(_, targets)| !targets.is_empty()).collect();
        let work_of: Vec<_> = (0..graph.commits.len())
            .map(|at| works.binary_search(&graph.own_work(at)?).ok())
            .collect();
        let works_held_by = |commits: &FixedBitSet| {
            let held = copies.held_by(commits);
            (0..things.len()).filter(|&at| held[things[at]]).collect()
        };
        let of_tag = |reach: &FixedBitSet| {
            let standing = without_reverted(graph, reach, &reverts);
            OfTag {
                merged: standing.ones().filter_map(|at| work_of[at]).collect(),
                held: works_held_by(&standing),
                ever_held: works_held_by(reach),
            }
        };
        let of_tags = graph.reaches.par_iter().map(of_tag).collect();
        Self {
            works,
            of_tags,
            reverts,
        }
    }

    /// `work` is a place in `works`.
    pub fn state(&self, tag: Option<usize>, work: usize) -> State {
        match tag.map(|tag| &self.of_tags[tag]) {
            Some(tag) if tag.merged.contains(work) => State::Merged,
            Some(tag) if tag.held.contains(work) => State::Copied,
            Some(tag) if tag.ever_held.contains(work) => State::Reverted,
            _ => State::Absent,
        }
    }

    pub fn state_of(&self, tag: usize, work: Work) -> State {
        self.works
            .binary_search(&work)
            .map_or(State::Absent, |at| self.state(Some(tag), at))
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
