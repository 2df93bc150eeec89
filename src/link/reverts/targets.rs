//! Finds the change that a revert undoes.

use foldhash::HashMap;

use super::numbers::numbers_in;
use super::words::Words;
use crate::link::repository::Code;
use crate::link::{ChangeId, EvidenceTable, Issues, ProvisionalLineage};
use crate::model::notes::RevertedTitle;
use crate::model::title::{comparable, is_same_bare_title};

/// Of the changes with one title or number that a revert's release holds, this many are compared, newest first.
const MAX_CANDIDATES: usize = 200;

pub struct Search<'a> {
    pub code: Code<'a>,
    pub lineage: &'a ProvisionalLineage,
    pub evidence: &'a EvidenceTable,
    pub issues: &'a Issues,
}

impl Search<'_> {
    /// Each revert with its target, those that git shows first.
    pub fn pairs(&self) -> Vec<(ChangeId, ChangeId)> {
        let changes = &self.code.changes.all;
        let by_git = changes
            .ids()
            .filter_map(|revert| Some((revert, self.by_history(revert)?)));
        let mut pairs: Vec<_> = by_git.collect();
        let titles = changes
            .iter()
            .filter_map(|(id, change)| Some((id, change.entry.title.reverts.as_deref()?)));
        let mut open: Vec<_> = titles.collect();
        let mut by_title: HashMap<_, Vec<_>> = open
            .iter()
            .map(|(_, title)| (title.key, Vec::new()))
            .collect();
        for (id, change) in changes.iter() {
            if let Some(same_title) = by_title.get_mut(&change.entry.title.key) {
                same_title.push(id);
            }
        }
        let mut settle =
            |open: &mut Vec<_>, find: &dyn Fn(ChangeId, &RevertedTitle) -> Option<ChangeId>| {
                open.retain(|&(revert, title)| {
                    let target = find(revert, title);
                    pairs.extend(target.map(|target| (revert, target)));
                    target.is_none()
                });
            };
        let numbered = |revert, title: &RevertedTitle| self.with_number(revert, title);
        let titled = |title: &RevertedTitle| {
            if comparable(&title.quoted).is_empty() {
                Vec::new()
            } else {
                let same_title = by_title[&title.key].iter().copied();
                same_title
                    .filter(|&id| !self.reverts_another_number(id, title))
                    .collect()
            }
        };
        settle(&mut open, &|revert, title| {
            self.held(revert, numbered(revert, title))
                .or_else(|| self.held(revert, &titled(title)))
        });
        let words = Words::index(
            self.code.changes,
            open.iter().map(|(_, title)| title.quoted.as_str()),
        );
        settle(&mut open, &|revert, title| {
            let mut alike = words.changes_with_the_rarest(&title.quoted);
            alike.retain(|&id| {
                self.can_undo(revert, id)
                    && !self.reverts_another_number(id, title)
                    && is_same_bare_title(&title.quoted, changes[id].entry.first_line())
            });
            self.held(revert, &alike)
                .or_else(|| self.by_key(revert, title))
                .or_else(|| self.in_older_stream(revert, numbered(revert, title)))
                .or_else(|| self.in_older_stream(revert, &alike))
        });
        pairs
    }

    fn by_history(&self, revert: ChangeId) -> Option<ChangeId> {
        let (history, git_change) = self.code.in_history(revert)?;
        let undone = history
            .merges_of(git_change)
            .find_map(|merge| merge.reverts)?;
        let beside = self.code.changes_beside(revert, undone).iter();
        beside.copied().rfind(|&target| target != revert)
    }

    /// With no repository, changes that share a number may be unrelated, so the number has to fit only one.
    fn with_number(&self, revert: ChangeId, title: &RevertedTitle) -> &[ChangeId] {
        let changes = self.code.changes;
        let Some(item) = &title.pull_request else {
            return &[];
        };
        let item = changes.named_by(revert, item, self.code.catalog);
        if item.repository.is_some() {
            return changes.of_pull_request(&item);
        }
        let numbered = changes.of_bare_number(changes.all[revert].project, item);
        let mut candidates = numbered
            .iter()
            .filter(|&&id| self.can_undo(revert, id) && self.is_held_by(revert, id));
        match (candidates.next(), candidates.next()) {
            (Some(only), None) => std::slice::from_ref(only),
            _ => &[],
        }
    }

    /// Titles are compared without their numbers, but `Revert "Revert #4"` does not undo "Revert #6".
    fn reverts_another_number(&self, candidate: ChangeId, title: &RevertedTitle) -> bool {
        let reverted = self.code.changes.all[candidate]
            .entry
            .title
            .reverts
            .as_ref();
        let item = reverted
            .filter(|it| !it.is_a_title)
            .and_then(|it| it.pull_request.as_ref());
        item.is_some_and(|item| numbers_in(&title.quoted).all(|number| number != item.number))
    }

    /// Of the candidates that the revert's own release holds, the one that was opened last.
    fn held(&self, revert: ChangeId, candidates: &[ChangeId]) -> Option<ChangeId> {
        let newest = candidates.iter().rev().copied();
        let held = newest.filter(|&id| self.can_undo(revert, id) && self.is_held_by(revert, id));
        held.take(MAX_CANDIDATES)
            .max_by_key(|&id| (self.code.changes.all[id].number(), id))
    }

    /// The notes may list only the backport of what the main line reverts.
    fn in_older_stream(&self, revert: ChangeId, candidates: &[ChangeId]) -> Option<ChangeId> {
        let series = |id| self.code.first_release(id).version.series();
        candidates
            .iter()
            .copied()
            .rfind(|&id| series(id) < series(revert) && self.can_undo(revert, id))
    }

    /// "Revert the fix for SHOP-7" quotes no title. It undoes the one change for that key.
    fn by_key(&self, revert: ChangeId, title: &RevertedTitle) -> Option<ChangeId> {
        let changes = &self.code.changes.all;
        let mut issues = self
            .issues
            .of_change(revert)
            .iter()
            .map(|&id| &self.issues.all[id]);
        let issue = issues
            .find(|issue| issue.is_named_in(&title.quoted))
            .filter(|_| !title.is_a_title)?;
        let mut fixes = issue.changes.iter().rev().copied().filter(|&id| {
            changes[id].entry.title.reverts.is_none()
                && self.can_undo(revert, id)
                && self.is_held_by(revert, id)
        });
        fixes.next().filter(|_| fixes.next().is_none())
    }

    /// A revert undoes a change of the same code that was opened before it.
    pub fn can_undo(&self, revert: ChangeId, target: ChangeId) -> bool {
        let changes = &self.code.changes.all;
        let numbers = changes[target].number().zip(changes[revert].number());
        target != revert
            && numbers.is_none_or(|(of_target, of_revert)| of_target < of_revert)
            && self.code.is_shared(target, revert)
    }

    fn is_held_by(&self, revert: ChangeId, target: ChangeId) -> bool {
        let mut listings = self.evidence.of(revert).iter();
        listings.any(|it| self.evidence.shows(it.release, target, self.lineage))
    }
}
