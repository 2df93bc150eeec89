//! Records why a release holds a change. Every answer about a release is worked out from these records and the lineage.

use std::ops::Range;

use foldhash::HashMap;

use super::{
    Catalog, ChangeId, Changes, Lineage, LinkedEntry, Predecessor, Ranges, Release, ReleaseId,
    Table,
};
use crate::notes::{Few, ImageStatus};

/// A list that repeats fewer changes than this is more likely a summary than a replay.
const MIN_REPEATED: usize = 10;
/// A list this long that reaches a repository's first pull requests is its whole history.
const MIN_WHOLE_HISTORY: usize = 50;
/// Pull requests up to this number are a repository's first.
const FIRST_PULL_REQUESTS: u64 = 2;

/// One reason to say that a release, and all that follow from it, hold a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evidence {
    pub release: ReleaseId,
    pub kind: EvidenceKind,
    /// The index of the release's entry that shows it. Evidence from outside the notes has none.
    pub entry: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EvidenceKind {
    /// The release's notes list it.
    Listed,
    /// They list it among history that had shipped before, so an earlier release deserves the credit.
    Replayed,
    /// Its advisory calls the release fixed, and the release's own notes are silent.
    Declared,
}

pub struct EvidenceTable {
    /// In version order, at most one for each release. Never empty.
    of_changes: Table<ChangeId, Few<Evidence>>,
    /// The ranges of each release's entries that are a replay.
    replays: Table<ReleaseId, Vec<Range<usize>>>,
    /// The changes that a release holds by evidence from outside its notes.
    unlisted: HashMap<ReleaseId, Vec<ChangeId>>,
}

pub fn evidence(catalog: &Catalog, lineage: &Lineage, changes: &Changes) -> EvidenceTable {
    // A replay is told by what earlier releases list, so every entry first counts as a plain listing.
    let no_replays = Table::filled(Vec::new(), catalog.releases.len());
    let listings = from_entries(changes, no_replays);
    let judge = Judge {
        catalog,
        lineage,
        changes,
        listings: &listings,
    };
    let replays = catalog.releases.ids().map(|id| judge.replays(id));
    let mut table = from_entries(changes, replays.collect());
    for (id, change) in changes.all.iter() {
        let ranges = Ranges::of_entry(
            &change.entry,
            &catalog.releases[change.first_release],
            catalog,
        );
        for release in ranges.fixed_releases(change.project, catalog) {
            table.add_unlisted(id, release, EvidenceKind::Declared);
        }
    }
    table
}

fn from_entries(changes: &Changes, replays: Table<ReleaseId, Vec<Range<usize>>>) -> EvidenceTable {
    let mut table = EvidenceTable {
        of_changes: Table::filled(Few::new(), changes.all.len()),
        replays,
        unlisted: HashMap::default(),
    };
    for release in table.replays.ids() {
        for (at, entry) in (0..)
            .zip(changes.entries(release))
            .filter(|(_, entry)| !entry.is_repeat)
        {
            let kind = if table.is_replay(release, at as usize) {
                EvidenceKind::Replayed
            } else {
                EvidenceKind::Listed
            };
            table.of_changes[entry.change].push(Evidence {
                release,
                kind,
                entry: Some(at),
            });
        }
    }
    table
}

struct Judge<'a> {
    catalog: &'a Catalog,
    lineage: &'a Lineage,
    changes: &'a Changes,
    listings: &'a EvidenceTable,
}

impl Judge<'_> {
    fn replays(&self, id: ReleaseId) -> Vec<Range<usize>> {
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

    /// A long list goes back to its repository's start, though its release names a predecessor and its image is not new.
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

impl EvidenceTable {
    pub fn of(&self, change: ChangeId) -> &[Evidence] {
        &self.of_changes[change]
    }

    /// That of the lowest version that lists it.
    pub fn first(&self, change: ChangeId) -> Evidence {
        let mut listings = self.of(change).iter().filter(|it| it.entry.is_some());
        *listings.next().expect("every change comes from an entry")
    }

    pub fn in_release(&self, change: ChangeId, release: ReleaseId) -> Option<Evidence> {
        self.of(change)
            .iter()
            .copied()
            .find(|it| it.release == release)
    }

    /// The changes that a release holds, and that its notes do not list.
    pub fn unlisted(&self, release: ReleaseId) -> &[ChangeId] {
        self.unlisted.get(&release).map_or(&[], Vec::as_slice)
    }

    fn add_unlisted(&mut self, change: ChangeId, release: ReleaseId, kind: EvidenceKind) {
        let known = &mut self.of_changes[change];
        if let Err(at) = known.binary_search_by_key(&release, |it| it.release) {
            known.insert(
                at,
                Evidence {
                    release,
                    kind,
                    entry: None,
                },
            );
            self.unlisted.entry(release).or_default().push(change);
        }
    }

    /// Whether there is evidence for the change in the release or in one of its ancestors.
    pub fn shows(&self, release: ReleaseId, change: ChangeId, lineage: &Lineage) -> bool {
        self.of(change)
            .iter()
            .any(|evidence| lineage.descends(release, evidence.release))
    }

    /// Whether the release's entry with this index is part of a replay.
    pub fn is_replay(&self, release: ReleaseId, entry: usize) -> bool {
        let replays = &self.replays[release];
        replays
            .get(replays.partition_point(|range| range.end <= entry))
            .is_some_and(|range| range.contains(&entry))
    }
}

impl Evidence {
    pub fn entry_in<'a>(&self, changes: &'a Changes) -> Option<&'a LinkedEntry> {
        Some(&changes.entries(self.release)[self.entry? as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::EvidenceKind::{Listed, Replayed};
    use super::*;
    use crate::archive::testing::{archive, change};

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
