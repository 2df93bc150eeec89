//! Whether notes that the archive lacks could change an answer.

use super::presumption::order;
use crate::link::{Archive, ChangeId, ReleaseId};

/// The oldest release on the way whose lacking notes, or whose predecessor's, could have listed one of the forms.
pub fn gap_that_may_hold(
    archive: &Archive,
    release: ReleaseId,
    forms: &[ChangeId],
) -> Option<ReleaseId> {
    let listings = || {
        forms.iter().flat_map(|&form| {
            archive
                .evidence
                .of(form)
                .iter()
                .map(move |it| (form, it.release))
        })
    };
    let last_gap = |id| archive.chronology.moment(id).last_gap;
    let is_known_to_git = forms
        .iter()
        .any(|&form| archive.git_changes.of(form).is_some());
    let could_hold_it = |&gap: &ReleaseId| {
        let is_listed_later = listings()
            .any(|(_, listing)| listing > gap && archive[listing].stream == archive[gap].stream);
        let is_younger =
            listings().all(|(form, listing)| order(archive, form, listing, gap).rules_it_out());
        let is_seen_by_git = is_known_to_git && archive.lineage.gap(gap).is_none();
        !(is_listed_later || is_younger || is_seen_by_git)
    };
    let on_the_way = std::iter::successors(last_gap(release), |&gap| {
        last_gap(archive.lineage.parent(gap)?)
    });
    // What a release lists as new was in none of its ancestors.
    let apart = on_the_way
        .take_while(|&gap| !listings().any(|(_, listing)| archive.lineage.descends(listing, gap)));
    apart.filter(could_hold_it).last()
}
