//! Nodes and the links between them: which descend from which, and which are joined at all.

use std::collections::BTreeMap;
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

/// The groups that the links join, whichever way they point. Each is in order, and so are they.
pub fn joined<T: Copy + Ord>(links: &[(T, T)]) -> Vec<Vec<T>> {
    let mut neighbours: BTreeMap<T, Vec<T>> = BTreeMap::new();
    for &(a, b) in links {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let mut groups = Vec::new();
    while let Some((first, mut waiting)) = neighbours.pop_first() {
        let mut group = vec![first];
        while let Some(node) = waiting.pop() {
            if let Some(further) = neighbours.remove(&node) {
                group.push(node);
                waiting.extend(further);
            }
        }
        group.sort();
        groups.push(group);
    }
    groups
}

#[cfg(test)]
mod tests {
    #[test]
    fn links_join_in_both_directions_and_through_each_other() {
        let groups = super::joined(&[(5, 1), (2, 2), (3, 5), (1, 3), (4, 6)]);
        assert_eq!(groups, [vec![1, 3, 5], vec![2], vec![4, 6]]);
    }
}
