//! Finds the change that lands a reverted one again.

use foldhash::HashMap;

use super::repository::Code;
use super::{ChangeId, Issues, ProvisionalLineage, Reverts};

/// More changes than this with one key or title are an epic or a routine.
const MAX_CANDIDATES: usize = 40;

#[derive(Default)]
pub struct Relandings(HashMap<ChangeId, Vec<ChangeId>>);

/// A change lands another again if it comes after the revert, in the same code, with the same title or key.
pub fn relandings(
    code: Code,
    lineage: &ProvisionalLineage,
    issues: &Issues,
    reverts: &Reverts,
) -> Relandings {
    let changes = &code.changes.all;
    let reverted: Vec<_> = changes
        .ids()
        .filter(|&id| !reverts.of(id).is_empty())
        .collect();
    let mut by_title: HashMap<u64, Vec<ChangeId>> = reverted
        .iter()
        .map(|&id| (changes[id].entry.title.key, Vec::new()))
        .collect();
    for (id, change) in changes
        .iter()
        .filter(|(_, change)| change.entry.title.words > 0)
    {
        if let Some(same_title) = by_title.get_mut(&change.entry.title.key) {
            same_title.push(id);
        }
    }

    let mut table = Relandings::default();
    for id in reverted
        .into_iter()
        .filter(|&id| changes[id].entry.title.reverts.is_none())
    {
        let by_key = issues
            .of_change(id)
            .iter()
            .map(|&issue| &issues.all[issue].changes[..]);
        let groups = by_key.chain([&by_title[&changes[id].entry.title.key][..]]);
        let mut later: Vec<_> = groups
            .filter(|group| group.len() <= MAX_CANDIDATES)
            .flatten()
            .copied()
            .collect();
        later.sort_unstable();
        later.dedup();
        later.retain(|&other| {
            changes[other].entry.title.reverts.is_none()
                && code.is_shared(id, other)
                && reverts
                    .of(id)
                    .iter()
                    .any(|&revert| comes_after(other, revert, code, lineage))
        });
        if !later.is_empty() {
            table.0.insert(id, later);
        }
    }
    table
}

fn comes_after(
    change: ChangeId,
    revert: ChangeId,
    code: Code,
    lineage: &ProvisionalLineage,
) -> bool {
    let (change, revert) = (&code.changes.all[change], &code.changes.all[revert]);
    let is_later = match change.number().zip(revert.number()) {
        Some((ours, theirs)) => ours > theirs,
        None => change.first_release != revert.first_release || change.entry.title.lands_again,
    };
    is_later && lineage.descends(change.first_release, revert.first_release)
}

impl Relandings {
    /// The changes that land a reverted one again.
    pub fn of(&self, change: ChangeId) -> &[ChangeId] {
        self.0.get(&change).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use crate::link::testing::{archive, change};
    use crate::model::testing::check_rule;

    #[test]
    fn changes_that_land_a_reverted_one_again() {
        let lands_it = |later: &str| {
            let archive = archive(&format!(
                "## 1.0.2\n- {later}\n## 1.0.1\n- Revert #5: it leaks (#7)\n## 1.0.0\n- SHOP-1: Cache prices (#5)"
            ));
            !archive
                .relandings
                .of(change(&archive.changes, 5))
                .is_empty()
        };
        check_rule(
            lands_it,
            &[
                "SHOP-1: Cache prices, with a lock (#8)",
                "Cache prices (#8)",
                "Reapply \"Cache prices\" (#8)",
            ],
            &["SHOP-1: Test the cache (#6)", "Cache totals (#8)"],
        );
    }
}
