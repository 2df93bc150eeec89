//! How each tag stands with each git change, once copies and reverts are counted.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::copies::Copies;
use super::graph::{Graph, Set};
use crate::model::history::{GitChange, State, Tag};
use crate::model::notes::Few;

pub struct Contents<'a> {
    graph: &'a Graph,
    /// The thing that each git change is, and the commits that stand for it.
    git_changes: HashMap<GitChange, (usize, Few<usize>)>,
    of_things: HashMap<usize, Few<GitChange>>,
    of_tags: Vec<OfTag>,
    /// Each revert with the commits that it may undo, newest first.
    reverts: Vec<(usize, Vec<usize>)>,
}

#[derive(Clone, Default)]
struct OfTag {
    /// Of its commits that no revert undoes.
    standing: Holding,
    /// Of those that it would have but for its reverts.
    ever: Holding,
}

/// Some commits of a tag and the things that they hold, and the same for the part that it shares with its base.
#[derive(Clone, Default)]
struct Holding {
    commits: Set,
    things: Set,
    shared_commits: Set,
    shared_things: Set,
}

impl Holding {
    /// It builds on the work that was done for the base, so that a tag costs only what it adds.
    fn new(commits: Set, base: &Self, copies: &Copies) -> Self {
        let shared_commits = &commits & &base.commits;
        let shared_things = if shared_commits == base.commits {
            base.things.clone()
        } else if base.shared_commits.is_subset(&shared_commits) {
            copies.held_with(
                &base.shared_things,
                &(&shared_commits - &base.shared_commits),
            )
        } else {
            copies.held_with(&Set::new(), &shared_commits)
        };
        Self {
            things: copies.held_with(&shared_things, &(&commits - &shared_commits)),
            commits,
            shared_commits,
            shared_things,
        }
    }
}

impl<'a> Contents<'a> {
    /// `bases_first` has the places of the tags.
    pub fn new(graph: &'a Graph, copies: &Copies, tags: &[Tag], bases_first: &[usize]) -> Self {
        let reverts = (0..graph.commits.len())
            .rev()
            .map(|at| (at, copies.targets_of(at)));
        let mut contents = Self {
            graph,
            git_changes: HashMap::default(),
            of_things: HashMap::default(),
            of_tags: vec![OfTag::default(); tags.len()],
            reverts: reverts.filter(|(_, targets)| !targets.is_empty()).collect(),
        };
        for (git_change, thing) in copies.git_changes() {
            contents.git_changes.insert(git_change, (thing, Few::new()));
            contents
                .of_things
                .entry(thing)
                .or_default()
                .push(git_change);
        }
        for at in 0..graph.commits.len() {
            if let Some(git_change) = graph.own_git_change(at) {
                contents
                    .git_changes
                    .entry(git_change)
                    .or_default()
                    .1
                    .push(at);
            }
        }
        for &tag in bases_first {
            contents.of_tags[tag] = contents.of_tag(tag, tags[tag].base, copies);
        }
        contents
    }

    fn of_tag(&self, tag: usize, base: Option<usize>, copies: &Copies) -> OfTag {
        let (nothing, reach) = (OfTag::default(), &self.graph.reaches[tag]);
        let base = base.map_or(&nothing, |base| &self.of_tags[base]);
        let standing = without_reverted(self.graph, reach, &self.reverts);
        // A revert shows that its target was there, even if it came inside a squash.
        let in_effect = self.reverts.iter().filter(|it| standing.contains(it.0));
        let undone = in_effect.flat_map(|(revert, _)| &self.graph.commits[*revert].undoes);
        OfTag {
            ever: Holding::new(reach | undone.collect::<Set>(), &base.ever, copies),
            standing: Holding::new(standing, &base.standing, copies),
        }
    }

    /// The git changes whose commits or whose state may differ between a tag and its base.
    pub fn differences(&self, tag: usize, base: Option<usize>) -> BTreeSet<GitChange> {
        let (nothing, own) = (OfTag::default(), &self.of_tags[tag]);
        let theirs = base.map_or(&nothing, |base| &self.of_tags[base]);
        let commits =
            self.graph.since(base, tag) | (&own.standing.commits ^ &theirs.standing.commits);
        let things = (&own.standing.things ^ &theirs.standing.things)
            | (&own.ever.things ^ &theirs.ever.things);
        let of_things = things.iter().filter_map(|it| self.of_things.get(&it));
        let of_commits = commits
            .iter()
            .filter_map(|at| self.graph.own_git_change(at));
        of_commits.chain(of_things.flatten().copied()).collect()
    }

    pub fn state(&self, tag: usize, git_change: GitChange) -> State {
        let Some((thing, commits)) = self.git_changes.get(&git_change) else {
            return State::Absent;
        };
        let OfTag { standing, ever } = &self.of_tags[tag];
        if commits.iter().any(|&at| standing.commits.contains(at)) {
            State::Merged
        } else if standing.things.contains(*thing) {
            State::Copied
        } else if ever.things.contains(*thing) {
            State::Reverted
        } else {
            State::Absent
        }
    }

    /// The commits that stand for a git change, oldest first.
    pub fn commits_of(&self, git_change: GitChange) -> &[usize] {
        &self.git_changes[&git_change].1
    }

    pub fn stands(&self, tag: usize, commit: usize) -> bool {
        self.of_tags[tag].standing.commits.contains(commit)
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
fn without_reverted(graph: &Graph, reach: &Set, reverts: &[(usize, Vec<usize>)]) -> Set {
    let mut standing = reach.clone();
    for (revert, targets) in reverts {
        if !standing.contains(*revert) {
            continue;
        }
        for &target in targets.iter().filter(|&&target| reach.contains(target)) {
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

fn is_half_gone(commits: &[usize], standing: &Set) -> bool {
    commits.iter().filter(|&&at| !standing.contains(at)).count() * 2 >= commits.len()
}
