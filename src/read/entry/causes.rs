//! Finds the issues that an entry blames for the fault which it mends. It does not fix those.

use std::collections::BTreeSet;

use crate::model::mentions::leads_to_a_cause;
use crate::model::reference::Reference;
use crate::read::markup::Fragment;

/// Those that the entry names only as causes. Advisories have rules of their own.
pub fn named_in(fragment: &Fragment) -> BTreeSet<Reference> {
    let (mut causes, mut others) = (BTreeSet::new(), BTreeSet::new());
    for span in &fragment.spans {
        let Some(mention) = fragment.mention_at(span) else {
            continue;
        };
        let before = &fragment.text[..span.range.start];
        if leads_to_a_cause(before) && !mention.reference.is_advisory() {
            causes.insert(&mention.reference);
        } else {
            others.insert(&mention.reference);
        }
    }
    causes.difference(&others).copied().cloned().collect()
}
