//! Joins the changes with which several streams do the same in other words: those that cite one pull request, and
//! those that fix the same advisories in one repository.

use foldhash::HashMap;

use super::inferred::{Inference, MAX_GROUP};
use super::{Join, Reason, is_in_newer_stream};
use crate::archive::{ChangeId, IssueId, Issues};

/// More changes than this for the same advisories are not joined. It keeps the pass linear.
const MAX_FIXES: usize = 500;
/// Within this many days of a patch, a newer stream's fix is more likely the same fix than a second one.
const SAME_ROUND_DAYS: i64 = 60;

impl Inference<'_> {
    /// Many projects cite the original's number in a patch's notes, and write the sentence anew.
    pub fn by_pull_request(&self) -> Vec<Join> {
        let mut joins = Vec::new();
        for (backport, change) in self.code.changes.all.iter() {
            let group = change
                .pull_request
                .as_ref()
                .map_or(&[][..], |item| self.code.changes.of_pull_request(item));
            if group.len() > MAX_GROUP {
                continue;
            }
            if let Some(&original) = group
                .iter()
                .rfind(|&&original| self.is_same_fix(backport, original))
            {
                joins.push(Join {
                    backport,
                    original,
                    reason: Reason::SamePullRequest,
                });
            }
        }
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
            for &backport in group {
                let mut newest_first = group.iter().copied().rev();
                if let Some(original) =
                    newest_first.find(|&original| self.is_same_fix(backport, original))
                {
                    joins.push(Join {
                        backport,
                        original,
                        reason: Reason::SameAdvisory,
                    });
                }
            }
        }
        joins.sort_by_key(|join| join.backport);
        joins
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
        let is_only_guessed = patch.version.is_patch()
            && patch
                .stream
                .is_some_and(|stream| self.lineage.guessed_exit(stream, newer).is_some())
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
    use crate::archive::testing::{archive, change};
    use crate::testing::check_rule;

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
