//! Finds the lists that replay history which had shipped before.

use std::ops::Range;

use super::{
    Catalog, ChangeId, Changes, EvidenceTable, LinkedEntry, Predecessor, ProvisionalLineage,
    Release, ReleaseId,
};
use crate::model::notes::ImageStatus;

/// A list that repeats fewer changes than this is more likely a summary than a replay.
const MIN_REPEATED: usize = 10;
/// A list this long that reaches a repository's first pull requests is its whole history.
const MIN_WHOLE_HISTORY: usize = 50;
/// Pull requests up to this number are a repository's first.
const FIRST_PULL_REQUESTS: u64 = 2;

pub struct Judge<'a> {
    pub catalog: &'a Catalog,
    pub lineage: &'a ProvisionalLineage,
    pub changes: &'a Changes,
    pub listings: &'a EvidenceTable,
}

impl Judge<'_> {
    /// The ranges of the release's entries that are one.
    pub fn replays(&self, id: ReleaseId) -> Vec<Range<usize>> {
        let mut replays = Vec::new();
        let mut start = 0;
        for list in self.catalog.releases[id]
            .bodies()
            .flat_map(|body| body.lists())
        {
            let range = start..start + list.len();
            start = range.end;
            let entries = &self.changes.entries(id)[range.clone()];
            if self.repeats_history(id, entries) || self.is_whole_history(id, entries) {
                replays.push(range);
            }
        }
        replays
    }

    /// At least ten of the list's changes, and half of it, had shipped before.
    fn repeats_history(&self, id: ReleaseId, list: &[LinkedEntry]) -> bool {
        if list.len() < MIN_REPEATED {
            return false;
        }
        let repeated = list
            .iter()
            .filter(|entry| self.had_shipped(entry.change, id))
            .count();
        repeated >= MIN_REPEATED && repeated * 2 >= list.len()
    }

    /// A final release that sums up its own pre-releases is telling the truth, so those do not count.
    fn had_shipped(&self, change: ChangeId, before: ReleaseId) -> bool {
        let first = &self.catalog.releases[self.changes.all[change].first_release];
        first.version.numbers() != self.catalog.releases[before].version.numbers()
            && self
                .lineage
                .parent(before)
                .is_some_and(|parent| self.listings.shows(parent, change, self.lineage))
    }

    /// A long list goes back to its repository's start, though its release names a predecessor and its image is not
    /// new.
    fn is_whole_history(&self, id: ReleaseId, list: &[LinkedEntry]) -> bool {
        let names_predecessor = matches!(
            self.lineage.predecessor(id),
            Predecessor::Stated(_) | Predecessor::Gap { .. }
        );
        let mut pull_requests = list
            .iter()
            .filter_map(|linked| linked.entry.pull_request.as_ref());
        list.len() >= MIN_WHOLE_HISTORY
            && names_predecessor
            && pull_requests.any(|item| item.number <= FIRST_PULL_REQUESTS)
            && !is_of_a_new_image(&list[0], &self.catalog.releases[id])
    }
}

fn is_of_a_new_image(linked: &LinkedEntry, release: &Release) -> bool {
    let mut new_images = release
        .images()
        .iter()
        .filter(|image| image.status == ImageStatus::New);
    new_images.any(|image| linked.entry.components.contains(&image.name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::EvidenceKind::{self, Listed, Replayed};
    use crate::link::testing::{archive, change};

    fn list(numbers: Range<u64>) -> String {
        numbers
            .map(|number| format!("- change {number} (#{number})\n"))
            .collect()
    }

    /// Those of pull request 10.
    fn kinds(changelog: &str) -> Vec<EvidenceKind> {
        let archive = archive(changelog);
        archive
            .evidence
            .of(change(&archive.changes, 10))
            .iter()
            .map(|evidence| evidence.kind)
            .collect()
    }

    #[test]
    fn a_list_that_mostly_had_shipped_is_a_replay() {
        let after = |version, later| {
            kinds(&format!(
                "## 1.0.0-rc.1\n{}## {version}\n{}",
                list(10..20),
                list(later)
            ))
        };
        assert_eq!(after("1.1.0", 10..30), [Listed, Replayed]);
        assert_eq!(after("1.1.0", 10..31), [Listed, Listed]);
        assert_eq!(after("1.1.0", 10..19), [Listed, Listed]);
        assert_eq!(after("1.0.0", 10..20), [Listed, Listed]);
    }

    #[test]
    fn a_whole_history_is_a_replay_unless_the_release_is_the_first() {
        assert_eq!(
            kinds(&format!(
                "## 1.1.0\n### Changes since 1.0.0\n{}",
                list(1..51)
            )),
            [Replayed]
        );
        assert_eq!(
            kinds(&format!(
                "## 1.1.0\n### Changes since 1.0.0\n{}",
                list(3..53)
            )),
            [Listed]
        );
        assert_eq!(kinds(&format!("## 1.0.0\n{}", list(1..51))), [Listed]);
    }
}
