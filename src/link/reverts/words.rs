//! Finds changes by the words of a revert.

use compact_str::CompactString;
use foldhash::HashMap;
use rayon::prelude::*;

use crate::link::{ChangeId, Changes, Id};
use crate::model::stems::{all_stems, stems};

/// The changes with each of some words in their first line, in order.
pub struct Words(HashMap<CompactString, Vec<ChangeId>>);

impl Words {
    /// For the words of these lines.
    pub fn index<'a>(changes: &Changes, lines: impl Iterator<Item = &'a str>) -> Self {
        let mut index: HashMap<_, _> = lines
            .flat_map(stems)
            .map(|stem| (stem, Vec::new()))
            .collect();
        if !index.is_empty() {
            let of_changes =
                changes
                    .all
                    .rows()
                    .par_iter()
                    .enumerate()
                    .flat_map_iter(|(at, change)| {
                        let wanted = all_stems(change.entry.first_line())
                            .filter(|it| index.contains_key(it));
                        wanted.map(move |stem| (stem, ChangeId::new(at)))
                    });
            for (stem, change) in of_changes.collect::<Vec<_>>() {
                index.entry(stem).or_default().push(change);
            }
        }
        index.values_mut().for_each(Vec::dedup);
        Self(index)
    }

    /// The changes that have at least half of a line's words are among those that have one of its rarer half.
    pub fn changes_with_the_rarest(&self, line: &str) -> Vec<ChangeId> {
        let mut lists: Vec<_> = stems(line)
            .iter()
            .filter_map(|stem| self.0.get(stem))
            .collect();
        lists.sort_by_key(|list| list.len());
        lists.truncate(lists.len() / 2 + 1);
        let mut changes: Vec<_> = lists.into_iter().flatten().copied().collect();
        changes.sort_unstable();
        changes.dedup();
        changes
    }

    /// The candidates that have the most of `stems`, if that is at least `needed`.
    pub fn most_alike(
        &self,
        candidates: impl IntoIterator<Item = ChangeId>,
        stems: &[CompactString],
        needed: usize,
    ) -> Vec<ChangeId> {
        let shared = |id| stems.iter().filter(|stem| self.has(id, stem)).count();
        let counted: Vec<_> = candidates.into_iter().map(|id| (shared(id), id)).collect();
        let most = counted
            .iter()
            .map(|&(count, _)| count)
            .fold(needed, usize::max);
        let best = counted.into_iter().filter(|&(count, _)| count == most);
        best.map(|(_, id)| id).collect()
    }

    fn has(&self, change: ChangeId, stem: &str) -> bool {
        self.0
            .get(stem)
            .is_some_and(|list| list.binary_search(&change).is_ok())
    }
}
