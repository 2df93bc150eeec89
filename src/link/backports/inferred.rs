//! Finds the backports that nothing states, by their titles and their keys.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;

use super::rule::{Pair, copy_rule, is_distinctive, is_routine_title};
use super::{Join, Reason, is_in_newer_stream};
use crate::link::repository::Code;
use crate::link::{Change, ChangeId, Issues, ProvisionalLineage, Reverts};
use crate::model::notes::Title;
use crate::model::version::Series;

/// A title that comes back this often within one stream is a routine, such as a bot's.
const ROUTINE_REPEATS: usize = 3;
/// More changes than this with one title or key are a routine or an epic in any case.
pub(super) const MAX_GROUP: usize = 40;

pub struct Inference<'a> {
    pub code: Code<'a>,
    pub lineage: &'a ProvisionalLineage,
    pub reverts: &'a Reverts,
}

impl Inference<'_> {
    /// Joins changes of one repository whose titles have the same `key`.
    pub fn by_title(&self, key: fn(&Title) -> u64) -> Vec<Join> {
        let titled = self
            .code
            .changes
            .all
            .iter()
            .filter(|(_, change)| change.entry.title.words > 0);
        let mut keyed: Vec<_> = titled
            .map(|(id, change)| (key(&change.entry.title), id))
            .collect();
        keyed.par_sort_unstable();
        let mut joins = Vec::new();
        for same_title in keyed
            .chunk_by(|(a, _), (b, _)| a == b)
            .filter(|same| same.len() > 1)
        {
            let mut by_repository: HashMap<_, Vec<ChangeId>> = HashMap::default();
            for &(_, id) in same_title {
                by_repository
                    .entry((self.change(id).project, self.change(id).repository()))
                    .or_default()
                    .push(id);
            }
            for group in by_repository
                .values()
                .filter(|group| group.len() > 1 && !self.is_routine(group))
            {
                joins.extend(group.iter().filter_map(|&id| self.join_to_best(id, group)));
            }
        }
        joins
    }

    /// Joins changes that share an issue's key, as long as each is the only one of its stream with that key.
    pub fn by_key(&self, issues: &Issues) -> Vec<Join> {
        let mut joins = Vec::new();
        for issue in issues.all.rows() {
            let group = &issue.changes;
            if issue.reference.is_advisory() || !(2..=MAX_GROUP).contains(&group.len()) {
                continue;
            }
            for &backport in group.iter().filter(|&&id| self.is_on_branch(id)) {
                let Some(&original) = group
                    .iter()
                    .find(|&&id| is_in_newer_stream(self.code, id, backport))
                else {
                    continue;
                };
                let is_plain_fix =
                    |id| self.title(id).reverts.is_none() && self.is_alone_in_its_stream(id, group);
                if is_plain_fix(backport)
                    && is_plain_fix(original)
                    && self.may_copy(backport, original)
                {
                    joins.push(Join {
                        backport,
                        original,
                        reason: Reason::SharedKey,
                    });
                }
            }
        }
        joins
    }

    /// Of the changes that this one may be a copy of, the one opened last before it, or else the nearest in version.
    pub(super) fn join_to_best(&self, backport: ChangeId, group: &[ChangeId]) -> Option<Join> {
        let candidates = group.iter().copied().filter(|&original| {
            is_in_newer_stream(self.code, original, backport)
                && !self
                    .title(backport)
                    .has_other_scope_than(self.title(original))
                && self.may_copy(backport, original)
        });
        let original = candidates.max_by_key(|&original| {
            let number = self.change(original).number();
            let earlier_number = if number < self.change(backport).number() {
                number
            } else {
                None
            };
            (earlier_number, Reverse(original))
        })?;
        let is_equal = is_distinctive(self.title(backport))
            && self.title(backport).key == self.title(original).key;
        Some(Join {
            backport,
            original,
            reason: if is_equal {
                Reason::SameTitle
            } else {
                Reason::LikeTitle
            },
        })
    }

    fn may_copy(&self, copy: ChangeId, original: ChangeId) -> bool {
        let numbers = self
            .change(copy)
            .number()
            .zip(self.change(original).number());
        let title = self.title(copy);
        let pair = Pair {
            days_apart: self.days_apart(copy, original),
            only_one_is_a_revert: title.reverts.is_some() != self.title(original).reverts.is_some(),
            opened_after_original: numbers.is_some_and(|(ours, theirs)| ours > theirs),
            are_unnumbered: [copy, original]
                .iter()
                .all(|&id| self.change(id).number().is_none()),
            title_words: title.words,
            is_on_branch: self.is_on_branch(copy),
            original_is_on_branch: self.is_on_branch(original),
            is_marked_backport: title.is_marked_backport,
            original_descends_from_copy: self.lineage.descends(
                self.change(original).first_release,
                self.change(copy).first_release,
            ),
        };
        copy_rule(&pair).is_some()
    }

    pub(super) fn days_apart(&self, a: ChangeId, b: ChangeId) -> Option<i64> {
        let [ours, theirs] = [a, b].map(|id| self.code.first_release(id).facts.date);
        Some(ours?.duration_since(theirs?).as_hours().abs() / 24)
    }

    /// Whether changes with one title are the same chore done again, and no copies. A reverted try does not count.
    pub(super) fn is_routine(&self, group: &[ChangeId]) -> bool {
        let kept = group.iter().filter(|&&id| self.reverts.of(id).is_empty());
        let mut streams: Vec<_> = kept.map(|&id| self.series(id)).collect();
        streams.sort_unstable();
        group.len() > MAX_GROUP
            || streams
                .chunk_by(|a, b| a == b)
                .any(|same| same.len() >= ROUTINE_REPEATS)
            || (group.len() > 1 && is_routine_title(self.change(group[0]).entry.first_line()))
    }

    fn is_alone_in_its_stream(&self, id: ChangeId, group: &[ChangeId]) -> bool {
        !group.iter().any(|&other| {
            other != id && self.series(other) == self.series(id) && self.code.is_shared(id, other)
        })
    }

    fn is_on_branch(&self, id: ChangeId) -> bool {
        self.code.first_release(id).version.is_patch() || self.title(id).is_marked_backport
    }

    pub(super) fn series(&self, id: ChangeId) -> Series {
        self.code.first_release(id).version.series()
    }

    pub(super) fn change(&self, id: ChangeId) -> &Change {
        &self.code.changes.all[id]
    }

    pub(super) fn title(&self, id: ChangeId) -> &Title {
        &self.change(id).entry.title
    }
}
