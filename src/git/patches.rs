//! Finds the copies that only their patches show, as when a bot squashes a backport under its own name.
//!
//! A patch is slow to make, so one is asked for only where two commits change the same files.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::graph::Graph;
use crate::git::Git;
use crate::model::diagnostic::Result;
use crate::model::history::Hash;

/// The same patch after more than half a year is more likely the same thing done again.
const MAX_SECONDS_APART: i64 = 183 * 24 * 3600;
/// A commit with more files is an import of other code, whose patch would take most of the time.
const MAX_FILES: usize = 100;
/// How many commits one run of git takes, so that several can run at once.
const BATCH: usize = 1000;

/// Has each such copy name its original, as `git cherry-pick -x` would have.
pub fn link(graph: &mut Graph, git: &Git) -> Result<()> {
    let strays = strays(graph);
    let mut times: Vec<_> = strays
        .iter()
        .map(|&at| graph.commits[at].committed)
        .collect();
    times.sort_unstable();
    let is_near_a_stray = |time: i64| {
        let next = times
            .get(times.partition_point(|&other| other < time.saturating_sub(MAX_SECONDS_APART)));
        next.is_some_and(|&other| other <= time.saturating_add(MAX_SECONDS_APART))
    };
    let near = (0..graph.commits.len()).filter(|&at| {
        !graph.commits[at].is_merge() && is_near_a_stray(graph.commits[at].committed)
    });

    let by_files = grouped(graph, near.collect(), |hashes| {
        let changes = git
            .changed_files(hashes)?
            .into_iter()
            .filter(|(_, files)| files.len() <= MAX_FILES);
        Ok(changes
            .map(|(commit, files)| (commit, files.join("\n")))
            .collect())
    })?;
    let alike = by_files
        .iter()
        .flat_map(|group| pairs(graph, group, &strays))
        .flat_map(|(stray, others)| [vec![stray], others].concat());
    let alike: BTreeSet<_> = alike.collect();
    let by_patch = grouped(graph, alike.into_iter().collect(), |hashes| {
        git.patch_ids(hashes)
    })?;
    let copies: Vec<_> = by_patch
        .iter()
        .flat_map(|group| pairs(graph, group, &strays))
        .collect();
    for (stray, others) in copies {
        // The newest version's is the main line's.
        if let Some(&original) = others.last() {
            let hash = graph.commits[original].hash;
            graph.commits[stray].message.picked_from.push(hash);
        }
    }
    Ok(())
}

/// The commits off the main line that nothing else ties to one on it. The main line is the largest tag.
fn strays(graph: &Graph) -> BTreeSet<usize> {
    let Some(main_line) = graph.reaches.iter().max_by_key(|reach| reach.len()) else {
        return BTreeSet::new();
    };
    let on_main_line: BTreeSet<_> = main_line
        .iter()
        .map(|at| graph.commits[at].fingerprint)
        .collect();
    let names_an_original = |at: usize| {
        let message = &graph.commits[at].message;
        !message.originals.is_empty()
            || message
                .picked_from
                .iter()
                .any(|&hash| graph.find(hash).is_some())
    };
    let is_stray = |&at: &usize| {
        let commit = &graph.commits[at];
        !commit.is_merge()
            && !on_main_line.contains(&commit.fingerprint)
            && !names_an_original(at)
            && !commit.merged_by.is_some_and(names_an_original)
    };
    (0..graph.commits.len()).filter(is_stray).collect()
}

/// The commits to which `describe` gives the same text, each group in order.
fn grouped(
    graph: &Graph,
    commits: Vec<usize>,
    describe: impl Fn(&[String]) -> Result<Vec<(String, String)>> + Sync,
) -> Result<Vec<Vec<usize>>> {
    let hashes: Vec<_> = commits
        .iter()
        .map(|&at| graph.commits[at].whole_hash.clone())
        .collect();
    let described: Vec<_> = hashes
        .par_chunks(BATCH)
        .map(&describe)
        .collect::<Result<_>>()?;
    let mut groups: HashMap<u64, Vec<usize>> = HashMap::default();
    for (commit, text) in described.iter().flatten() {
        let place = Hash::parse(commit).and_then(|hash| graph.find(hash));
        groups
            .entry(xxh3_64(text.as_bytes()))
            .or_default()
            .extend(place);
    }
    Ok(groups.into_values().collect())
}

/// Each stray of a group, with the commits of newer branches there that it may be a copy of.
fn pairs(graph: &Graph, group: &[usize], strays: &BTreeSet<usize>) -> Vec<(usize, Vec<usize>)> {
    let mut pairs = Vec::new();
    for &stray in group.iter().filter(|stray| strays.contains(stray)) {
        let is_near = |other: usize| {
            graph.commits[other]
                .committed
                .abs_diff(graph.commits[stray].committed)
                <= MAX_SECONDS_APART as u64
        };
        let mut others = group.to_vec();
        others.retain(|&other| {
            other > stray && is_near(other) && !graph.first_reach(other).contains(stray)
        });
        if !others.is_empty() {
            pairs.push((stray, others));
        }
    }
    pairs
}
