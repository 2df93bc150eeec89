//! Settles which commits each revert undoes, and which it may undo where that is not clear.

use foldhash::HashMap;

use super::graph::Graph;
use crate::model::history::Hash;
use crate::model::stems::{all_stems, stems};
use crate::model::title::comparable;

/// A revert in free words is compared with this many commits before it.
const MAX_LOOK_BACK: usize = 1000;

pub fn settle(graph: &mut Graph) {
    let mut by_hash: Vec<_> = graph.commits.iter().map(|it| it.hash).zip(0..).collect();
    by_hash.sort_unstable();
    let mut by_title: HashMap<String, Vec<usize>> = HashMap::default();
    for at in 0..graph.commits.len() {
        let message = &graph.commits[at].message;
        let named: Vec<_> = message
            .reverted_commits
            .iter()
            .filter_map(|&span| Hash::only_in(span, &by_hash))
            .collect();
        let is_settled = !named.is_empty()
            || !message.reverted_numbers.is_empty()
            || graph.commits[at]
                .members
                .iter()
                .any(|&member| graph.commits[member].message.reverted_title.is_some());
        let (mut undone, mut doubted) = (named, Vec::new());
        if let Some(title) = message.reverted_title.as_ref().filter(|_| !is_settled) {
            let reach = graph.first_reach(at);
            let same_title = by_title
                .get(&comparable(&title.quoted))
                .into_iter()
                .flatten();
            let with_number =
                |number| (0..at).rfind(|&it| graph.commits[it].message.number == Some(number));
            let by_number = title
                .pull_request
                .as_ref()
                .and_then(|it| with_number(it.number));
            undone.extend(by_number.or(same_title.copied().rfind(|&it| reach.contains(it))));
            if undone.is_empty() {
                doubted = with_like_words(graph, at, &title.quoted);
            }
        }
        if message.is_partial_revert {
            doubted.append(&mut undone);
        }
        for title in [message.bare_title(), &message.subject].map(comparable) {
            if !title.is_empty() {
                by_title.entry(title).or_default().push(at);
            }
        }
        (graph.commits[at].undoes, graph.commits[at].may_undo) = (undone, doubted);
    }
}

/// The commits before a revert whose titles have at least two thirds of its words, and at least two.
fn with_like_words(graph: &Graph, revert: usize, words: &str) -> Vec<usize> {
    let (wanted, reach) = (stems(words), graph.first_reach(revert));
    let needed = (2 * wanted.len()).div_ceil(3).max(2);
    let is_alike = |&at: &usize| {
        let message = &graph.commits[at].message;
        let own: Vec<_> = all_stems(&message.title).collect();
        message.reverted_title.is_none()
            && wanted.iter().filter(|it| own.contains(it)).count() >= needed
    };
    let before = (0..revert).rev().filter(|&at| reach.contains(at));
    before.take(MAX_LOOK_BACK).filter(is_alike).collect()
}
