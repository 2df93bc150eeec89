//! Which tag each follows, and which it is best written as a difference from.

use fixedbitset::FixedBitSet;

use crate::model::history::Tag;

/// How many older versions are tried. It keeps the work linear where tags share no history.
const MAX_LOOK_BACK: usize = 500;

/// `reaches` has the commits of each tag.
pub fn link(tags: &mut [Tag], reaches: &[FixedBitSet]) {
    for at in 0..tags.len() {
        tags[at].follows = follows(at, tags, reaches);
    }
    let sizes: Vec<_> = reaches.iter().map(|reach| reach.count_ones(..)).collect();
    let mut smallest_first: Vec<_> = (0..tags.len()).collect();
    smallest_first.sort_by_key(|&at| (sizes[at], at));
    // A base is smaller than its tag, so bases form no loop.
    for (rank, &at) in smallest_first.iter().enumerate() {
        let mut smaller = smallest_first[..rank]
            .iter()
            .rev()
            .take(MAX_LOOK_BACK)
            .copied();
        let ancestor = smaller.find(|&other| reaches[other].is_subset(&reaches[at]));
        let followed = tags[at]
            .follows
            .filter(|&other| (sizes[other], other) < (sizes[at], at));
        let candidates = followed.into_iter().chain(ancestor);
        tags[at].base =
            candidates.min_by_key(|&other| reaches[other].symmetric_difference_count(&reaches[at]));
    }
}

/// The highest older version that is an ancestor, as a patch is once its branch was merged back. But a stream is mostly
/// tagged on its branch, a few commits after it left the main line. So the release that opens a stream counts too, and
/// so does one of the tag's own stream, if the tag has at least half of what that stream had added.
fn follows(at: usize, tags: &[Tag], reaches: &[FixedBitSet]) -> Option<usize> {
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
        let mut added = reaches[other].clone();
        if let Some(before) = line.find(|&it| !is_in_stream_of(it, other)) {
            added.difference_with(&reaches[before]);
        }
        added.intersection_count(&reaches[at]) * 2 >= added.count_ones(..).max(1)
    };
    older.find(|&other| {
        reaches[other].is_subset(&reaches[at])
            || ((is_in_stream_of(other, at) || opens_its_stream(other)) && is_mostly_shared(other))
    })
}
