//! The joins that a tracker's clone links declare.

use super::{Join, Reason, is_in_newer_stream};
use crate::link::repository::Code;
use crate::link::{ChangeId, Issues};
use crate::model::reference::Reference;

/// A family with more changes than this was cloned from a template.
const MAX_CHANGES: usize = 200;

/// People clone in both directions, so the original is whichever is in the newest stream.
pub fn joins(families: &[Vec<&Reference>], code: Code, issues: &Issues) -> Vec<Join> {
    let mut joins = Vec::new();
    for family in families {
        let named = family.iter().filter_map(|reference| issues.find(reference));
        let mut changes: Vec<_> = named
            .flat_map(|id| issues.all[id].changes.iter().copied())
            .collect();
        // A revert quotes the key of what it undoes.
        changes.retain(|&id| code.changes.all[id].entry.title.reverts.is_none());
        if changes.len() > MAX_CHANGES {
            continue;
        }
        for &backport in &changes {
            let has_other_key = |id| !issues.of_change(id).iter().eq(issues.of_change(backport));
            let mut originals = changes.clone();
            originals.retain(|&id| is_in_newer_stream(code, id, backport) && has_other_key(id));
            if let Some(original) = likeliest(&originals, backport, code) {
                joins.push(Join {
                    backport,
                    original,
                    reason: Reason::Cloned,
                });
            }
        }
    }
    joins
}

/// An issue may have several changes. The one with the backport's title is its original, and else the first of the
/// newest stream.
fn likeliest(originals: &[ChangeId], backport: ChangeId, code: Code) -> Option<ChangeId> {
    let title = |id: ChangeId| code.changes.all[id].entry.title.unscoped_key;
    originals.iter().copied().max_by_key(|&id| {
        (
            title(id) == title(backport),
            code.first_release(id).version.series(),
            std::cmp::Reverse(id),
        )
    })
}
