//! Links a revert to the change that it undoes.

use foldhash::HashMap;

use super::repository::Code;
use super::{ChangeId, EvidenceTable, Issues, Lineage};
use crate::model::notes::RevertedTitle;
use crate::model::title::comparable;

/// Real chains have three or four links. The limit keeps questions about them shallow.
const MAX_CHAIN: usize = 16;
/// How many changes with one title are considered, newest first. It keeps the pass linear.
const MAX_CANDIDATES: usize = 200;

/// No chain of reverts loops.
#[derive(Default)]
pub struct Reverts {
    targets: HashMap<ChangeId, ChangeId>,
    reverted_by: HashMap<ChangeId, Vec<ChangeId>>,
}

pub fn reverts(
    code: Code,
    lineage: &Lineage,
    evidence: &EvidenceTable,
    issues: &Issues,
) -> Reverts {
    let changes = &code.changes.all;
    let named: Vec<_> = changes
        .iter()
        .filter_map(|(id, change)| Some((id, change.entry.title.reverts.as_deref()?)))
        .collect();
    let mut by_title: HashMap<u64, Vec<ChangeId>> = named
        .iter()
        .map(|(_, title)| (title.key, Vec::new()))
        .collect();
    for (id, change) in changes.iter() {
        if let Some(same_title) = by_title.get_mut(&change.entry.title.key) {
            same_title.push(id);
        }
    }

    let search = Search {
        code,
        lineage,
        evidence,
        issues,
        by_title,
    };
    let by_git = changes
        .ids()
        .filter_map(|revert| Some((revert, search.by_history(revert)?)));
    let by_notes = named.into_iter().filter_map(|(revert, title)| {
        Some((
            revert,
            search
                .by_number(revert, title)
                .or_else(|| search.by_title(revert, title))
                .or_else(|| search.by_key(revert, title))?,
        ))
    });
    let mut reverts = Reverts::default();
    for (revert, target) in by_git.chain(by_notes) {
        if reverts.target(revert).is_none() && reverts.can_link(revert, target) {
            reverts.targets.insert(revert, target);
            reverts.reverted_by.entry(target).or_default().push(revert);
        }
    }
    reverts
}

/// Finds the target of a revert.
struct Search<'a> {
    code: Code<'a>,
    lineage: &'a Lineage,
    evidence: &'a EvidenceTable,
    issues: &'a Issues,
    /// The changes with each title that some revert quotes.
    by_title: HashMap<u64, Vec<ChangeId>>,
}

impl Search<'_> {
    fn by_history(&self, revert: ChangeId) -> Option<ChangeId> {
        let (history, git_change) = self.code.in_history(revert)?;
        let undone = history
            .merges_of(git_change)
            .find_map(|merge| merge.reverts)?;
        self.code
            .changes_beside(revert, undone)
            .iter()
            .copied()
            .rfind(|&target| target != revert)
    }

    fn by_number(&self, revert: ChangeId, title: &RevertedTitle) -> Option<ChangeId> {
        let item =
            self.code
                .changes
                .named_by(revert, title.pull_request.as_ref()?, self.code.catalog);
        self.code
            .changes
            .of_pull_request(&item)
            .iter()
            .copied()
            .rfind(|&id| self.can_undo(revert, id))
    }

    /// Of several with that title, the one that was opened last.
    fn by_title(&self, revert: ChangeId, title: &RevertedTitle) -> Option<ChangeId> {
        if comparable(&title.quoted).is_empty() {
            return None;
        }
        let newest = self
            .by_title
            .get(&title.key)?
            .iter()
            .rev()
            .take(MAX_CANDIDATES)
            .copied();
        newest
            .filter(|&id| self.can_undo(revert, id))
            .max_by_key(|&id| (self.code.changes.all[id].number(), id))
    }

    /// "Revert the fix for SHOP-7" quotes no title. It undoes the one change for that key.
    fn by_key(&self, revert: ChangeId, title: &RevertedTitle) -> Option<ChangeId> {
        let changes = &self.code.changes.all;
        if title.pull_request.is_some() || changes[revert].entry.first_line().contains(['"', '“'])
        {
            return None;
        }
        let mut issues = self
            .issues
            .of_change(revert)
            .iter()
            .map(|&id| &self.issues.all[id]);
        let issue = issues.find(|issue| issue.is_named_in(&title.quoted))?;
        let newest = issue.changes.iter().rev().take(MAX_CANDIDATES).copied();
        let mut fixes = newest
            .filter(|&id| changes[id].entry.title.reverts.is_none() && self.can_undo(revert, id));
        match (fixes.next(), fixes.next()) {
            (only, None) => only,
            _ => None,
        }
    }

    /// A revert undoes a change of the same code that was opened before it, and that its own release holds.
    fn can_undo(&self, revert: ChangeId, target: ChangeId) -> bool {
        let changes = &self.code.changes.all;
        let numbers = changes[target].number().zip(changes[revert].number());
        target != revert
            && numbers.is_none_or(|(of_target, of_revert)| of_target < of_revert)
            && self.code.is_shared(target, revert)
            && self
                .evidence
                .of(revert)
                .iter()
                .any(|it| self.evidence.shows(it.release, target, self.lineage))
    }
}

impl Reverts {
    /// What a change reverts.
    pub fn target(&self, revert: ChangeId) -> Option<ChangeId> {
        self.targets.get(&revert).copied()
    }

    /// The changes that revert one.
    pub fn of(&self, change: ChangeId) -> &[ChangeId] {
        self.reverted_by.get(&change).map_or(&[], Vec::as_slice)
    }

    /// A revert, the first revert of that, and so on.
    pub fn chain_from(&self, revert: ChangeId) -> impl Iterator<Item = ChangeId> {
        std::iter::successors(Some(revert), |&id| self.of(id).first().copied())
    }

    fn can_link(&self, revert: ChangeId, target: ChangeId) -> bool {
        let below: Vec<_> = std::iter::successors(Some(target), |&id| self.target(id)).collect();
        !below.contains(&revert) && below.len() + self.chain_from(revert).count() <= MAX_CHAIN
    }
}

#[cfg(test)]
mod tests {
    use crate::link::testing::{archive, change};
    use crate::model::testing::check_rule;

    #[test]
    fn a_revert_names_an_earlier_change_of_its_own_line() {
        let undoes_it = |later: &str| {
            let archive = archive(&format!("## 1.0.0\n- Cache prices (#5)\n{later}"));
            !archive.reverts.of(change(&archive.changes, 5)).is_empty()
        };
        check_rule(
            undoes_it,
            &[
                "## 1.0.1\n- Revert \"Cache prices\" (#6)",
                "## 1.0.1\n- Revert #5: it leaks (#6)",
            ],
            &[
                "## 1.0.1\n- Revert \"Cache prices\" (#4)",
                "## 0.9.1\n- Revert \"Cache prices\" (#6)",
                "## 1.0.1\n- Revert \"Cache totals\" (#6)",
            ],
        );
    }
}
