//! Which commits and pull requests stand for each other, and so what a set of commits holds.
//!
//! It reasons in two steps. A copy holds its originals. Then whatever is made only of things held is held too. The
//! second step never feeds the first, so a backport of two fixes does not make one of them pass for the other.

use foldhash::{HashMap, HashSet};

use super::graph::{Graph, Set};
use crate::model::history::{GitChange, Hash};

/// What may be held. Commits with one fingerprint are one thing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thing {
    Patch(u64),
    PullRequest(u64),
    /// One that a message names, and no tag has.
    Unknown(Hash),
}

/// A thing is named by its place in `commits_of`.
pub struct Copies<'a> {
    graph: &'a Graph,
    places: HashMap<Thing, usize>,
    /// The commits that are each thing.
    commits_of: Vec<Vec<usize>>,
    /// The things that each commit is: its patch, and its pull request if it merges one.
    things_of: Vec<Vec<usize>>,
    /// The things that each commit says it is a copy of.
    sources_of: Vec<Vec<usize>>,
    /// The commits that say so of each thing.
    copies_of: Vec<Vec<usize>>,
    /// A thing, and a set of others that together make it.
    recipes: Vec<(usize, Vec<usize>)>,
    /// The recipes that each thing is a part of.
    recipes_with: Vec<Vec<usize>>,
}

impl<'a> Copies<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let mut copies = Self {
            graph,
            places: HashMap::default(),
            commits_of: Vec::new(),
            things_of: Vec::new(),
            sources_of: Vec::new(),
            copies_of: Vec::new(),
            recipes: Vec::new(),
            recipes_with: Vec::new(),
        };
        for at in 0..graph.commits.len() {
            copies.add(at);
        }
        for at in 0..graph.commits.len() {
            copies.add_recipe_of_members(at);
        }
        copies.recipes_with = vec![Vec::new(); copies.commits_of.len()];
        for (recipe, (_, parts)) in copies.recipes.iter().enumerate() {
            for &part in parts {
                copies.recipes_with[part].push(recipe);
            }
        }
        copies
    }

    fn place(&mut self, thing: Thing) -> usize {
        *self.places.entry(thing).or_insert_with(|| {
            self.commits_of.push(Vec::new());
            self.copies_of.push(Vec::new());
            self.commits_of.len() - 1
        })
    }

    fn patch_of(&self, hash: Hash) -> Thing {
        self.graph.find(hash).map_or(Thing::Unknown(hash), |at| {
            Thing::Patch(self.graph.commits[at].fingerprint)
        })
    }

    fn add(&mut self, at: usize) {
        let commit = &self.graph.commits[at];
        let patch = self.place(Thing::Patch(commit.fingerprint));
        let mut things = vec![patch];
        if let Some(number) = commit.message.number {
            let pull_request = self.place(Thing::PullRequest(number));
            self.recipes
                .extend([(pull_request, vec![patch]), (patch, vec![pull_request])]);
            things.push(pull_request);
        }
        let picked: Vec<_> = commit
            .message
            .picked_from
            .iter()
            .map(|&hash| self.place(self.patch_of(hash)))
            .collect();
        let named: Vec<_> = commit
            .message
            .originals
            .iter()
            .map(|&number| self.place(Thing::PullRequest(number)))
            .collect();
        let sources = [&picked[..], &named].concat();
        for parts in [picked, named]
            .into_iter()
            .filter(|parts| !parts.is_empty())
        {
            self.recipes.push((patch, parts));
        }
        for &thing in &things {
            self.commits_of[thing].push(at);
        }
        for &source in &sources {
            self.copies_of[source].push(at);
        }
        self.things_of.push(things);
        self.sources_of.push(sources);
    }

    /// A backport often leaves out or redoes a test or a changelog. So a pull request is made of those of its commits
    /// that have a copy or an original anywhere, if they are at least half.
    fn add_recipe_of_members(&mut self, at: usize) {
        let members = &self.graph.commits[at].members;
        let has_kin = |&&member: &&usize| {
            let is_shared = |&thing: &usize| {
                self.commits_of[thing].len() > 1 || !self.copies_of[thing].is_empty()
            };
            !self.sources_of[member].is_empty() || self.things_of[member].iter().any(is_shared)
        };
        let parts: Vec<_> = members
            .iter()
            .filter(has_kin)
            .map(|&member| self.things_of[member][0])
            .collect();
        if !parts.is_empty() && parts.len() * 2 >= members.len() {
            self.recipes.push((self.things_of[at][0], parts));
        }
    }

    /// The things that are held once these commits join those that hold `before`.
    pub fn held_with(&self, before: &Set, commits: &Set) -> Set {
        let mut gained = Vec::new();
        let mut followed = HashSet::default();
        let mut waiting: Vec<_> = commits.iter().collect();
        while let Some(at) = waiting.pop() {
            gained.extend(&self.things_of[at]);
            for &source in &self.sources_of[at] {
                if followed.insert(source) {
                    gained.push(source);
                    let originals = self.commits_of[source].iter();
                    waiting.extend(originals.flat_map(|&it| self.graph.with_members(it)));
                }
            }
        }
        let mut held = before | gained.iter().collect::<Set>();
        while let Some(thing) = gained.pop() {
            for &recipe in &self.recipes_with[thing] {
                let (whole, parts) = &self.recipes[recipe];
                if parts.iter().all(|&part| held.contains(part)) && held.insert(*whole) {
                    gained.push(*whole);
                }
            }
        }
        held
    }

    /// Every git change with its thing.
    pub fn git_changes(&self) -> impl Iterator<Item = (GitChange, usize)> {
        let lone =
            (0..self.graph.commits.len()).filter_map(|at| match self.graph.own_git_change(at)? {
                git_change @ GitChange::Commit(_) => Some((git_change, self.things_of[at][0])),
                GitChange::PullRequest(_) => None,
            });
        let pull_requests = self
            .places
            .iter()
            .filter_map(|(thing, &place)| match thing {
                Thing::PullRequest(number) => Some((GitChange::PullRequest(*number), place)),
                _ => None,
            });
        lone.chain(pull_requests)
    }

    /// The commits that a revert may undo on any branch: those that it names, and their copies.
    pub fn targets_of(&self, revert: usize) -> Vec<usize> {
        let commit = &self.graph.commits[revert];
        let patches = commit
            .undoes
            .iter()
            .map(|&at| Thing::Patch(self.graph.commits[at].fingerprint));
        // A commit that no tag has may still be the original that a copy names.
        let unknown = commit
            .message
            .reverted_commits
            .iter()
            .filter(|_| !commit.message.is_partial_revert);
        let named = patches
            .chain(unknown.map(|&(hash, _)| Thing::Unknown(hash)))
            .chain(
                commit
                    .message
                    .reverted_numbers
                    .iter()
                    .map(|&it| Thing::PullRequest(it)),
            );
        let mut things: Vec<_> = named
            .filter_map(|thing| self.places.get(&thing).copied())
            .collect();
        let of_commits: Vec<_> = things
            .iter()
            .flat_map(|&thing| &self.commits_of[thing])
            .flat_map(|&at| &self.things_of[at])
            .copied()
            .collect();
        things.extend(of_commits);
        let commits = things
            .iter()
            .flat_map(|&thing| self.commits_of[thing].iter().chain(&self.copies_of[thing]));
        commits.copied().filter(|&at| at < revert).collect()
    }

    /// The one git change that a commit and its members are a copy of.
    pub fn original_of(&self, at: usize) -> Option<GitChange> {
        let own = self.graph.git_change(at);
        let mut originals: Vec<_> = self.graph.commits[at]
            .message
            .originals
            .iter()
            .map(|&it| GitChange::PullRequest(it))
            .collect();
        if originals.is_empty() {
            let oldest = self
                .graph
                .with_members(at)
                .filter_map(|member| self.oldest_kin(member));
            originals.extend(
                oldest
                    .filter_map(|kin| self.graph.git_change(kin))
                    .filter(|&git_change| Some(git_change) != own),
            );
        }
        let &first = originals.first()?;
        if originals.iter().all(|&other| other == first) {
            Some(first)
        } else {
            None
        }
    }

    fn oldest_kin(&self, at: usize) -> Option<usize> {
        let things = self.things_of[at].iter().chain(&self.sources_of[at]);
        let kin = things.flat_map(|&thing| &self.commits_of[thing]).copied();
        // With equal times, the main line is the one that a newer version reaches, and so is placed later.
        kin.min_by_key(|&kin| {
            (
                !self.sources_of[kin].is_empty(),
                self.graph.commits[kin].committed,
                std::cmp::Reverse(kin),
            )
        })
    }
}
