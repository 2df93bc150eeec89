//! Which tag each follows, and which it is best written as a difference from.

use super::graph::Graph;
use crate::model::history::Tag;

/// How many older versions are tried. It keeps the work linear where tags share no history.
const MAX_LOOK_BACK: usize = 500;

/// Gives the places of the tags, each after its base.
pub fn link(tags: &mut [Tag], graph: &Graph) -> Vec<usize> {
    for at in 0..tags.len() {
        tags[at].follows = follows(at, tags, graph);
    }
    let reaches = &graph.reaches;
    let rank_of = |at: usize| (reaches[at].len(), at);
    let mut smallest_first: Vec<_> = (0..tags.len()).collect();
    smallest_first.sort_by_key(|&at| rank_of(at));
    // A base is smaller than its tag, so bases form no loop.
    for (rank, &at) in smallest_first.iter().enumerate() {
        let mut smaller = smallest_first[..rank]
            .iter()
            .rev()
            .take(MAX_LOOK_BACK)
            .copied();
        let ancestor = smaller.find(|&other| graph.is_ancestor(other, at));
        let followed = tags[at].follows.filter(|&it| rank_of(it) < rank_of(at));
        let candidates = followed.into_iter().chain(ancestor);
        tags[at].base = candidates.min_by_key(|&other| (&reaches[other] ^ &reaches[at]).len());
    }
    smallest_first
}

/// The highest older version that is an ancestor, as a patch is once its branch was merged back. But a stream is mostly
/// tagged on its branch, a few commits after it left the main line. So the release that opens a stream counts too, and
/// so does one of the tag's own stream, if the tag has at least half of what that stream had added.
fn follows(at: usize, tags: &[Tag], graph: &Graph) -> Option<usize> {
    let mut older = (0..at)
        .rev()
        .take(MAX_LOOK_BACK)
        .take_while(|&other| tags[other].package == tags[at].package);
    let is_in_stream_of = |a: usize, b: usize| {
        tags[a].package == tags[b].package && tags[a].version.series() == tags[b].version.series()
    };
    let opens_its_stream = |other: usize| {
        let is_final = |at: usize| !tags[at].version.is_prerelease();
        is_final(other)
            && !(0..other)
                .rev()
                .take_while(|&it| is_in_stream_of(it, other))
                .any(is_final)
    };
    let is_mostly_shared = |other: usize| {
        let mut line = std::iter::successors(Some(other), |&it| tags[it].follows);
        let added = graph.since(line.find(|&it| !is_in_stream_of(it, other)), other);
        (&added & &graph.reaches[at]).len() * 2 >= added.len().max(1)
    };
    older.find(|&other| {
        graph.is_ancestor(other, at)
            || ((is_in_stream_of(other, at) || opens_its_stream(other)) && is_mostly_shared(other))
    })
}
