//! Links a revert to the change that it undoes.

mod doubts;
mod numbers;
mod targets;
mod words;

use foldhash::HashMap;

pub use self::targets::Search;
use super::{Backports, ChangeId, ReleaseId};
use crate::model::category::Category;

/// Real chains have three or four links. The limit keeps questions about them shallow.
const MAX_CHAIN: usize = 16;

/// No chain of reverts loops.
#[derive(Default)]
pub struct Reverts {
    targets: HashMap<ChangeId, ChangeId>,
    reverted_by: HashMap<ChangeId, Vec<ChangeId>>,
}

pub fn reverts(search: &Search) -> Reverts {
    let mut reverts = Reverts::default();
    for (revert, target) in search.pairs() {
        if reverts.target(revert).is_none() && reverts.can_link(revert, target) {
            reverts.targets.insert(revert, target);
            reverts.reverted_by.entry(target).or_default().push(revert);
        }
    }
    reverts
}

/// A revert undoes every form of its target that its release has. Gives the table with those, and each change that
/// may be reverted, with the release that casts the doubt.
pub fn widened(
    mut reverts: Reverts,
    search: &Search,
    backports: &Backports,
) -> (Reverts, Vec<(ChangeId, ReleaseId)>) {
    let changes = &search.code.changes.all;
    let mut doubts = doubts::doubts(search, &reverts);
    let mut pairs: Vec<_> = reverts
        .targets
        .iter()
        .map(|(&revert, &target)| (revert, target))
        .collect();
    pairs.sort_unstable();
    for (revert, target) in pairs {
        let release = changes[revert].first_release;
        let others = backports.family(target).filter(|&form| {
            let title = &changes[form].entry.title;
            form != target
                && title.reverts.is_none()
                && !title.lands_again
                && search.can_undo(revert, form)
                && search.evidence.shows(release, form, search.lineage)
        });
        for form in others.chain(breaking_notes(search, target, release)) {
            if backports
                .inferred_join(target, form)
                .is_none_or(|join| join.is_proof())
            {
                reverts.reverted_by.entry(form).or_default().push(revert);
            } else {
                doubts.push((form, release));
            }
        }
    }
    (reverts, doubts)
}

/// Conventional commits tell of a breaking change twice, the second time in other words and with only its scope. Such
/// a note goes with a change that its own release reverts, if no other change there has that scope.
fn breaking_notes(search: &Search, target: ChangeId, release: ReleaseId) -> Vec<ChangeId> {
    let code = search.code;
    let scope = code.components.of_change(target);
    if code.changes.all[target].first_release != release || scope.is_empty() {
        return Vec::new();
    }
    let listed = code.changes.listed(release).map(|linked| linked.change);
    let others: Vec<_> = listed
        .filter(|&id| {
            id != target
                && code.components.of_change(id) == scope
                && code.changes.all[id].entry.title.reverts.is_none()
        })
        .collect();
    let is_a_note = |&id: &ChangeId| {
        let change = &code.changes.all[id];
        change.category == Some(Category::Breaking)
            && change.pull_request.is_none()
            && change.entry.commit.is_none()
    };
    if others.iter().all(is_a_note) {
        others
    } else {
        Vec::new()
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
                "## 1.0.1\n- [till] Revert \"perf(till): cache prices\" (#6)",
                "## 1.0.1\n### Reverts\n- perf: cache prices (#5)",
            ],
            &[
                "## 1.0.1\n- Revert \"Cache prices\" (#4)",
                "## 0.9.1\n- Revert \"Cache prices\" (#6)",
                "## 1.0.1\n- Revert \"Cache totals\" (#6)",
            ],
        );
    }
}
