//! Corrects the predecessors that the notes contradict.
//!
//! 1.3.0 is first taken to follow the last patch before it, say 1.2.4. If 1.3.1 then lists a fix of 1.2.3, 1.3.0
//! cannot have had that fix, and so follows 1.2.2 at most.

use super::repository::Code;
use super::{
    Backports, ChangeId, EvidenceKind, EvidenceTable, Forest, Lineage, Predecessor,
    ProvisionalLineage, ReleaseId,
};
use crate::model::notes::Rule;

/// The tables that tell which releases have a change, in any form.
pub struct Contents<'a> {
    pub code: Code<'a>,
    pub evidence: &'a EvidenceTable,
    pub backports: &'a Backports,
}

pub fn resolve(lineage: ProvisionalLineage, contents: &Contents) -> Lineage {
    let streams = contents.code.catalog.streams.ids();
    let entrances = streams.flat_map(|stream| lineage.entrances(stream));
    let mut corrections = Vec::new();
    for &entrance in entrances.filter(|&&id| lineage.is_guessed(id)) {
        if let Some(patch) = contents.first_contradicted_patch(entrance, &lineage) {
            let before = lineage
                .parent(patch)
                .map_or(Predecessor::None, Predecessor::Guessed);
            corrections.push((entrance, before));
        }
    }
    lineage.corrected(corrections, contents.code.catalog)
}

/// A predecessor that the notes state stands. But a stream does not inherit the change of a patch that came out after
/// the stream began, nor one that it gets in a patch of its own. Gives each with the release that begins the stream.
pub fn dropped(lineage: &Lineage, contents: &Contents) -> Vec<(ChangeId, ReleaseId)> {
    let (catalog, mut dropped) = (contents.code.catalog, Vec::new());
    for &entrance in catalog
        .streams
        .ids()
        .flat_map(|stream| lineage.entrances(stream))
    {
        let facts = &catalog.releases[entrance].facts;
        if !matches!(lineage.predecessor(entrance), Predecessor::Stated(_))
            || facts.previous_rule == Some(Rule::Metadata)
        {
            continue;
        }
        for patch in contents.patches_before(entrance, lineage) {
            let came_later = catalog.releases[patch].facts.came_after(facts);
            let is_lacking = |&change: &ChangeId| match contents
                .first_listing_in_stream_of(entrance, change)
            {
                Some(listing) => listing > entrance && catalog.releases[listing].version.is_patch(),
                None => came_later,
            };
            dropped.extend(
                contents
                    .new_in(patch)
                    .filter(is_lacking)
                    .map(|change| (change, entrance)),
            );
        }
    }
    dropped
}

impl Contents<'_> {
    /// Of the patches of an older stream that lead up to `entrance`, the oldest with a change that it must lack.
    fn first_contradicted_patch(&self, entrance: ReleaseId, lineage: &Forest) -> Option<ReleaseId> {
        let is_listed_only_after =
            |change| self.first_listing_in_stream_of(entrance, change) > Some(entrance);
        let patches = self.patches_before(entrance, lineage);
        patches
            .filter(|&patch| self.new_in(patch).any(is_listed_only_after))
            .last()
    }

    /// The patches of an older stream that lead up to `entrance`, newest first.
    fn patches_before(
        &self,
        entrance: ReleaseId,
        lineage: &Forest,
    ) -> impl Iterator<Item = ReleaseId> {
        let releases = &self.code.catalog.releases;
        let stream = lineage
            .parent(entrance)
            .and_then(|parent| releases[parent].stream);
        let ancestors = lineage.ancestry(entrance).skip(1);
        ancestors
            .take_while(move |&id| releases[id].stream == stream && releases[id].version.is_patch())
    }

    fn new_in(&self, release: ReleaseId) -> impl Iterator<Item = ChangeId> {
        let listed = self
            .code
            .changes
            .listed(release)
            .map(|linked| linked.change);
        listed.filter(move |&change| self.code.changes.all[change].first_release == release)
    }

    /// Of any form of the change.
    fn first_listing_in_stream_of(
        &self,
        entrance: ReleaseId,
        change: ChangeId,
    ) -> Option<ReleaseId> {
        let stream = self.code.catalog.releases[entrance].stream;
        let evidence = self
            .backports
            .family(change)
            .flat_map(|form| self.evidence.of(form));
        let in_stream = evidence.filter(|it| {
            it.kind != EvidenceKind::Replayed
                && self.code.catalog.releases[it.release].stream == stream
        });
        in_stream.map(|it| it.release).min()
    }
}

#[cfg(test)]
mod tests {
    use crate::link::testing::{archive, release};

    /// The parent of 1.1.0, given what it and 1.1.1 list.
    fn parent(opening: &str, patch: &str) -> String {
        let archive = archive(&format!(
            "## 1.1.1 - 2024-05-01\n{patch}\n## 1.1.0 - 2024-04-01\n{opening}\n## 1.0.3 - 2024-03-20\n\
             ## 1.0.2 - 2024-03-10\n- Keep the basket (#12)\n## 1.0.1 - 2024-02-01\n## 1.0.0 - 2024-01-01"
        ));
        let parent = archive.lineage.parent(release(&archive.catalog, "1.1.0"));
        archive[parent.unwrap()].version.to_string()
    }

    #[test]
    fn a_stream_does_not_follow_a_patch_whose_fix_it_lists_later() {
        assert_eq!(parent("", "- Keep the basket (#12)"), "1.0.1");
        assert_eq!(parent("", "- Keep the basket (#11)"), "1.0.1");
        assert_eq!(
            parent("- Keep the basket (#12)", "- Keep the basket (#12)"),
            "1.0.3"
        );
        assert_eq!(parent("", "- Round the total (#13)"), "1.0.3");
    }
}
