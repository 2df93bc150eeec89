//! Finds the backports whose titles are nearly those of their originals: cut short, or a typo apart.

use foldhash::HashMap;
use rayon::prelude::*;

use super::inferred::{Inference, MAX_GROUP};
use super::{Join, is_in_newer_stream};
use crate::link::ChangeId;
use crate::model::notes::Title;
use crate::model::title::{comparable, title_words};

/// In a shorter word one letter often makes another word, as in "arm" and "amd".
const MIN_MISTYPED_LETTERS: usize = 5;

impl Inference<'_> {
    /// Joins a title that the forge cut short to one that begins with it.
    pub fn by_cut_title(&self) -> Vec<Join> {
        let ids = || self.code.changes.all.ids();
        let cut = ids().filter(|&id| self.is_cut(id));
        let mut by_start: HashMap<u64, Vec<ChangeId>> = cut
            .map(|id| (self.title(id).start_key, Vec::new()))
            .collect();
        for id in ids() {
            if let Some(group) = by_start.get_mut(&self.title(id).start_key) {
                group.push(id);
            }
        }
        let groups = by_start
            .values()
            .filter(|group| (2..=MAX_GROUP).contains(&group.len()));
        let mut joins: Vec<_> = groups
            .flat_map(|group| self.among_same_start(group))
            .collect();
        joins.sort_by_key(|join| join.backport);
        joins
    }

    fn among_same_start(&self, group: &[ChangeId]) -> Vec<Join> {
        let mut titles: Vec<_> = group
            .iter()
            .map(|&id| (id, comparable(self.change(id).entry.first_line())))
            .collect();
        titles.retain(|(_, letters)| letters.len() >= Title::START_BYTES);
        let is_start_of = |(id, start): &(ChangeId, String), (_, whole): &(ChangeId, String)| {
            self.is_cut(*id) && whole.starts_with(start)
        };
        let mut joins = Vec::new();
        for title in &titles {
            let alike = titles
                .iter()
                .filter(|other| is_start_of(title, other) || is_start_of(other, title));
            let alike: Vec<_> = alike.map(|(id, _)| *id).collect();
            if !self.is_routine(&alike) {
                joins.extend(self.join_to_best(title.0, &alike));
            }
        }
        joins
    }

    /// Joins long titles that differ by one typo.
    pub fn by_mistyped_title(&self) -> Vec<Join> {
        let long = self.code.changes.all.iter();
        let long = long
            .filter(|(_, change)| usize::from(change.entry.title.letters) > 2 * Title::EDGE_BYTES);
        let mut keyed: Vec<_> = long
            .flat_map(|(id, change)| {
                change
                    .entry
                    .title
                    .edge_keys
                    .map(|key| (change.project, key, id))
            })
            .collect();
        keyed.par_sort_unstable();
        let same_edges = keyed.par_chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        let groups = same_edges.filter(|same| (2..=MAX_GROUP).contains(&same.len()));
        groups
            .flat_map_iter(|same| {
                same.iter().filter_map(|&(_, _, copy)| {
                    let mut others = same.iter().map(|&(_, _, id)| id);
                    let original =
                        others.find(|&original| self.is_mistyped_copy(copy, original))?;
                    self.join_to_best(copy, &[original])
                })
            })
            .collect()
    }

    fn is_mistyped_copy(&self, copy: ChangeId, original: ChangeId) -> bool {
        let (ours, theirs) = (self.title(copy), self.title(original));
        ours.key != theirs.key
            && ours.letters.abs_diff(theirs.letters) <= 1
            && is_in_newer_stream(self.code, original, copy)
            && are_a_typo_apart(
                self.change(copy).entry.first_line(),
                self.change(original).entry.first_line(),
            )
    }

    fn is_cut(&self, id: ChangeId) -> bool {
        self.change(id).entry.first_line().ends_with('…')
    }
}

/// Whether the titles differ in one long word alone, and there by one typo. Other digits are another change.
fn are_a_typo_apart(ours: &str, theirs: &str) -> bool {
    let [ours, theirs] = [ours, theirs].map(title_words);
    let mut differences = ours.iter().zip(&theirs).filter(|(a, b)| a != b);
    let (Some((a, b)), None) = (differences.next(), differences.next()) else {
        return false;
    };
    let is_long_word = |word: &str| {
        word.chars().count() >= MIN_MISTYPED_LETTERS && word.chars().all(char::is_alphabetic)
    };
    ours.len() == theirs.len()
        && is_long_word(a)
        && is_long_word(b)
        && strsim::osa_distance(a, b) == 1
}

#[cfg(test)]
mod tests {
    use crate::model::testing::check_rule;

    #[test]
    fn titles_a_typo_apart() {
        check_rule(
            |title| super::are_a_typo_apart(title, "Enable the basket on arm and IPv4"),
            &[
                "Enable the baskket on arm and IPv4",
                "[release-1.0] enable the bakset on arm and IPv4",
            ],
            &[
                "Disable the basket on arm and IPv4",
                "Enable the basket on ard and IPv4",
                "Enable the basket on arm and IPv6",
                "Enabel the baskket on arm and IPv4",
            ],
        );
    }
}
