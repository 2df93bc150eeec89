//! The advisories and the issues that a commit says it fixes, by the rule for a line of the notes.

use std::collections::BTreeSet;

use crate::model::mentions::{advisories_in, reference_in};
use crate::model::reference::Reference;
use crate::model::text::{last_bytes, pattern};
use crate::read::stance::{advisories_fixed_in, keys_fixed_in};

/// Enough for "resolves issues: ".
const VERB_BYTES: usize = 30;

/// `number` is that of the commit's own pull request.
pub fn in_message(title: &str, body: &str, number: Option<u64>) -> BTreeSet<Reference> {
    let mut fixed = BTreeSet::new();
    let is_work = !is_paperwork(title);
    if is_work {
        fixed.extend(advisories_fixed_in(title));
        fixed.extend(advisories_fixed_in(body));
        // GitHub's title for the merge of an advisory's private fork.
        if title.starts_with("Merge pull request from GHSA-") {
            fixed.extend(advisories_in(title));
        }
    }
    let message = [title, "\n\n", body].concat();
    if pattern!(r"[#/-][0-9]").is_match(&message) {
        for (before, key) in keys_fixed_in(&message) {
            // A body cites much, and a bare number in a title may be any pull request.
            let counts = match &key {
                Reference::Ticket(_) => closes(before) || (is_work && before.len() < title.len()),
                Reference::Forge(item) => {
                    closes(before) && !item.is_merge_request && Some(item.number) != number
                }
                Reference::Advisory(_) | Reference::Bug { .. } => false,
            };
            if counts {
                // A key is stored as it is written.
                fixed.extend(reference_in(&key.to_string()));
            }
        }
    }
    fixed
}

/// A commit that only writes about a fault, or tests for it, fixes none.
fn is_paperwork(title: &str) -> bool {
    pattern!(
        r"(?i-u)\b(change ?log|changes|notes?|news|history|readme|doc\w*|tests?|links?|typo)\b"
    )
    .is_match(title)
}

/// Whether the words before a key are those with which a forge closes an issue.
fn closes(before: &str) -> bool {
    pattern!(r"(?i-u)\b(fix(e[sd])?|close[sd]?|resolve[sd]?)( (issue|bug)s?)?:? +$")
        .is_match(last_bytes(before, VERB_BYTES))
}

#[cfg(test)]
mod tests {
    #[test]
    fn messages_that_fix_a_key() {
        crate::model::testing::check_rule(
            |text| !crate::git::message::read(text).fixes.is_empty(),
            &[
                "Round once (#15)\n\nFixes #12",
                "Round once, closes: #12",
                "Round once\n\nResolves https://github.com/acme/shop/issues/12",
                "SHOP-7: Round once",
                "Correct the docs\n\nFixes SHOP-7",
                "Escape names (CVE-2024-1000)",
                "Merge pull request from GHSA-2222-cccc-4444\n\nEscape names",
            ],
            &[
                "Round once (#15)",
                "Round once (#15)\n\nCloses #15",
                "Round once\n\nSee #12",
                "Round once\n\n* Try it (#12)\n* SHOP-7: Tidy",
                "Round once\n\nThis partially fixes #12",
                "Round once\n\nThis does not fix #12",
                "SHOP-7: Add a failing test",
                "Add a test for CVE-2024-1000",
                "Revert \"Round once\"\n\nFixes #12",
                "Read UTF-8",
            ],
        );
    }
}
