//! Numbers the nodes of a forest, so that "does this one descend from that one?" is a comparison.

use std::ops::Range;

/// For each node: its place in a walk through the forest, up to the place after its last descendant. The range of a
/// node that a loop of parents keeps from any root is empty.
pub fn descents(parents: &[Option<usize>]) -> Vec<Range<u32>> {
    enum Step {
        Enter(usize),
        Leave(usize),
    }
    let mut children = vec![Vec::new(); parents.len()];
    let mut steps = Vec::new();
    for (node, parent) in parents.iter().enumerate() {
        match *parent {
            Some(parent) => children[parent].push(node),
            None => steps.push(Step::Enter(node)),
        }
    }
    let mut descents = vec![0..0; parents.len()];
    let mut place = 0;
    while let Some(step) = steps.pop() {
        match step {
            Step::Enter(node) => {
                descents[node].start = place;
                place += 1;
                steps.push(Step::Leave(node));
                steps.extend(children[node].iter().copied().map(Step::Enter));
            }
            Step::Leave(node) => descents[node].end = place,
        }
    }
    descents
}
