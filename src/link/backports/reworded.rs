//! Joins the changes with which several streams do the same in other words: those that cite one pull request, and
//! those that fix the same advisories in one repository.

use foldhash::HashMap;

use super::inferred::{Inference, MAX_GROUP};
use super::{Join, Reason, is_in_newer_stream};
use crate::link::{ChangeId, IssueId, Issues, ReleaseId};

/// More changes than this for the same advisories are not joined. It keeps the pass linear.
const MAX_FIXES: usize = 500;
/// Within this many days of a patch, a newer stream's fix is more likely the same fix than a second one.
const SAME_ROUND_DAYS: i64 = 60;

impl Inference<'_> {
    /// Many projects cite the original's number in a patch's notes, and write the sentence anew.
    pub fn by_pull_request(&self) -> Vec<Join> {
        let mut joins = Vec::new();
        let groups = self.code.changes.by_pull_request();
        for group in groups.filter(|group| (2..=MAX_GROUP).contains(&group.len())) {
            joins.extend(self.to_newest_same_fix(group, Reason::SamePullRequest));
        }
        joins.sort_by_key(|join| join.backport);
        joins
    }

    /// Changes that name different sets of advisories stay apart, or one would seem to fix all that the other does.
    pub fn by_advisories(&self, issues: &Issues) -> Vec<Join> {
        let mut groups: HashMap<Vec<IssueId>, Vec<ChangeId>> = HashMap::default();
        for id in self.code.changes.all.ids() {
            let mut advisories: Vec<_> = issues.advisories_of(id).collect();
            if !advisories.is_empty() && self.title(id).reverts.is_none() {
                advisories.sort_unstable();
                groups.entry(advisories).or_default().push(id);
            }
        }
        let mut joins = Vec::new();
        for group in groups.values().filter(|group| group.len() <= MAX_FIXES) {
            joins.extend(self.to_newest_same_fix(group, Reason::SameAdvisory));
        }
        joins.sort_by_key(|join| join.backport);
        joins
    }

    fn to_newest_same_fix(&self, group: &[ChangeId], reason: Reason) -> impl Iterator<Item = Join> {
        group.iter().filter_map(move |&backport| {
            let &original = group.iter().rfind(|&&it| self.is_same_fix(backport, it))?;
            Some(Join {
                backport,
                original,
                reason,
            })
        })
    }

    /// A change in a release that has the first one already is a second fix, and no other wording of it.
    fn is_same_fix(&self, backport: ChangeId, original: ChangeId) -> bool {
        let only_one_is_a_revert =
            self.title(backport).reverts.is_some() != self.title(original).reverts.is_some();
        if only_one_is_a_revert || !is_in_newer_stream(self.code, original, backport) {
            return false;
        }
        let (patch, newer) = (
            self.code.first_release(backport),
            self.change(original).first_release,
        );
        let is_guess_on_the_way =
            |&exit: &ReleaseId| self.lineage.is_guessed(exit) && self.lineage.descends(newer, exit);
        let is_only_guessed = patch.version.is_patch()
            && patch
                .stream
                .is_some_and(|stream| self.lineage.exits(stream).iter().any(is_guess_on_the_way))
            && self
                .days_apart(backport, original)
                .is_none_or(|days| days <= SAME_ROUND_DAYS);
        is_only_guessed
            || !self
                .lineage
                .descends(newer, self.change(backport).first_release)
    }
}

#[cfg(test)]
mod tests {
    use crate::link::testing::{archive, change};
    use crate::model::testing::check_rule;

    #[test]
    fn changes_that_are_the_same_fix() {
        let is_joined = |newer: &str| {
            let archive = archive(&format!(
                "{newer}\n## 1.1.0 - 2024-02-10\n## 1.0.1 - 2024-02-01\n- Take the fix for CVE-2024-1000 (#12)"
            ));
            archive
                .backports
                .original(change(&archive.changes, 12))
                .is_some()
        };
        check_rule(
            is_joined,
            &[
                "## 1.1.1 - 2024-02-20\n- Update zlib, CVE-2024-1000 (#13)",
                "## 1.1.1 - 2024-02-20\n- Update zlib (#12)",
            ],
            &[
                "## 1.1.1 - 2024-12-01\n- Close another way to CVE-2024-1000 (#90)",
                "## 1.1.1 - 2024-02-20\n- Update zlib, CVE-2024-1000 and CVE-2024-2000 (#13)",
                "## 1.1.1 - 2024-02-20\n- Update zlib, CVE-2024-1000 (acme/till#13)",
            ],
        );
    }
}
