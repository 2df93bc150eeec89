//! Takes from the messages the numbers that the history itself shows to mean something else.

use foldhash::HashMap;

use super::graph::Graph;
use crate::model::reference::{ForgeItem, Reference};

/// More commits than this with one number are no pull request and its copies.
const MAX_CARRIERS: usize = 50;
/// The commits of a pull request that was rebased land within this many seconds.
const MAX_SECONDS_TO_LAND: u64 = 3600;

/// The commits that have each number as their own, oldest first.
type Carriers = HashMap<u64, Vec<usize>>;

pub fn settle(graph: &mut Graph) {
    let mut carriers = Carriers::default();
    for (at, commit) in graph.commits.iter().enumerate() {
        if let Some(number) = commit.message.number {
            carriers.entry(number).or_default().push(at);
        }
    }
    for (&number, own) in &mut carriers {
        let recent = own[own.len().saturating_sub(MAX_CARRIERS)..].to_vec();
        let is_issue = is_issue(graph, &recent);
        let others: Vec<_> = own
            .extract_if(.., |&mut at| {
                is_issue
                    || !recent.contains(&at)
                    || continuations(graph, at, &recent).next().is_some()
            })
            .collect();
        for at in others {
            let message = &mut graph.commits[at].message;
            message.number = None;
            if is_issue {
                message
                    .fixes
                    .insert(Reference::Forge(ForgeItem::bare(number)));
            }
        }
    }
    carriers.retain(|_, own| !own.is_empty());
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

/// Some projects close a subject with an issue's number. A pull request lands once, so work that goes on under one
/// number, and that no merge has, is for an issue.
fn is_issue(graph: &Graph, carriers: &[usize]) -> bool {
    let time = |at: usize| graph.commits[at].committed;
    let goes_on = |&at: &usize| {
        continuations(graph, at, carriers)
            .any(|it| time(it).abs_diff(time(at)) > MAX_SECONDS_TO_LAND)
    };
    carriers.iter().all(|&at| !graph.commits[at].is_merge()) && carriers.iter().any(goes_on)
}

/// The later commits of the same line that have its number and another title. Only the last completes the work.
fn continuations(graph: &Graph, at: usize, carriers: &[usize]) -> impl Iterator<Item = usize> {
    let commit = &graph.commits[at];
    carriers.iter().copied().filter(move |&other| {
        other > at
            && commit.members.is_empty()
            && graph.commits[other].message.bare_title() != commit.message.bare_title()
            && commit.merged_by != Some(other)
            && graph.first_reach(other).contains(at)
    })
}

/// No one copies what their branch has. The 35 of `backport-35-fix` is a version, and no original.
fn had_it_already(graph: &Graph, copy: usize, carriers: &[usize]) -> bool {
    let mut others = carriers
        .iter()
        .filter(|&&at| graph.commits[at].merged_by != Some(copy));
    let reach = graph.first_reach(copy);
    others.any(|&at| reach.contains(at))
}
