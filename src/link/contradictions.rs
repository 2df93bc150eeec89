//! Corrects the guessed predecessors that the notes contradict.
//!
//! 1.3.0 is first taken to follow the last patch before it, say 1.2.4. If 1.3.1 then lists a fix of 1.2.3, 1.3.0
//! cannot have had that fix, and so follows 1.2.2 at most.

use super::repository::Code;
use super::{Backports, ChangeId, EvidenceKind, EvidenceTable, Lineage, Predecessor, ReleaseId};

/// The tables that tell which releases have a change, in any form.
pub struct Contents<'a> {
    pub code: Code<'a>,
    pub evidence: &'a EvidenceTable,
    pub backports: &'a Backports,
}

pub fn resolve(lineage: Lineage, contents: &Contents) -> Lineage {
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

impl Contents<'_> {
    /// Of the patches of an older stream that lead up to `entrance`, the oldest with a change that it must lack.
    fn first_contradicted_patch(
        &self,
        entrance: ReleaseId,
        lineage: &Lineage,
    ) -> Option<ReleaseId> {
        let releases = &self.code.catalog.releases;
        let stream = releases[lineage.parent(entrance)?].stream;
        let is_patch =
            |&id: &ReleaseId| releases[id].stream == stream && releases[id].version.is_patch();
        let is_contradicted = |&patch: &ReleaseId| {
            let mut own = self.code.changes.listed(patch).map(|linked| linked.change);
            own.any(|change| {
                self.code.changes.all[change].first_release == patch
                    && self.is_listed_only_after(entrance, change)
            })
        };
        let patches = lineage.ancestry(entrance).skip(1).take_while(is_patch);
        patches.filter(is_contradicted).last()
    }

    /// Whether the stream of `entrance` lists a form of the change, and that release itself does not.
    fn is_listed_only_after(&self, entrance: ReleaseId, change: ChangeId) -> bool {
        let stream = self.code.catalog.releases[entrance].stream;
        let evidence = self
            .backports
            .family(change)
            .flat_map(|form| self.evidence.of(form));
        let in_stream = evidence.filter(|it| {
            it.kind != EvidenceKind::Replayed
                && self.code.catalog.releases[it.release].stream == stream
        });
        in_stream
            .map(|it| it.release)
            .min()
            .is_some_and(|first| first > entrance)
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
