//! Takes from the messages the numbers that the history itself shows to mean something else.

use foldhash::HashMap;

use super::graph::Graph;

/// More commits than this with one number are no pull request and its copies.
const MAX_CARRIERS: usize = 50;

/// The commits that have each number as their own, oldest first.
type Carriers = HashMap<u64, Vec<usize>>;

pub fn settle(graph: &mut Graph) {
    let mut carriers = Carriers::default();
    for (at, commit) in graph.commits.iter().enumerate() {
        if let Some(number) = commit.message.number {
            carriers.entry(number).or_default().push(at);
        }
    }
    for own in carriers.values_mut() {
        let recent = own[own.len().saturating_sub(MAX_CARRIERS)..].to_vec();
        let early: Vec<_> = own
            .extract_if(.., |&mut at| {
                !recent.contains(&at) || is_continued(graph, at, &recent)
            })
            .collect();
        for at in early {
            graph.commits[at].message.number = None;
        }
    }
    for at in 0..graph.commits.len() {
        let message = &graph.commits[at].message;
        let quoted = message
            .quoted_number
            .filter(|number| carriers.contains_key(number) && message.originals.is_empty());
        let mut originals = [&message.originals[..], quoted.as_slice()].concat();
        originals.retain(|number| {
            !had_it_already(graph, at, carriers.get(number).map_or(&[], Vec::as_slice))
        });
        graph.commits[at].message.originals = originals;
    }
}

/// Some projects close a subject with an issue's number. Only the last commit for it then completes the work.
fn is_continued(graph: &Graph, at: usize, carriers: &[usize]) -> bool {
    let commit = &graph.commits[at];
    let is_other_git_change = |&other: &usize| {
        let theirs = &graph.commits[other];
        other > at
            && theirs.message.bare_title() != commit.message.bare_title()
            && commit.merged_by != Some(other)
    };
    let mut later = carriers.iter().copied().filter(is_other_git_change);
    commit.members.is_empty() && later.any(|other| graph.first_reach(other)[at])
}

/// No one copies what their branch has. The 35 of `backport-35-fix` is a version, and no original.
fn had_it_already(graph: &Graph, copy: usize, carriers: &[usize]) -> bool {
    let mut others = carriers
        .iter()
        .filter(|&&at| graph.commits[at].merged_by != Some(copy));
    let reach = graph.first_reach(copy);
    others.any(|&at| reach[at])
}
