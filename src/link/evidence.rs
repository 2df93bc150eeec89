//! Records why a release holds a change. Every answer about a release is worked out from these records and the lineage.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::replays::Judge;
use super::{
    Catalog, ChangeId, Changes, Forest, LinkedEntry, ProvisionalLineage, Ranges, Release,
    ReleaseId, Table,
};
use crate::model::notes::{Few, Rule, Section};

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
    /// They list it under a heading that the release shares with a later patch, which may be the first to have it.
    Shared,
    /// Its advisory calls the release fixed, and the release's own notes are silent.
    Declared,
    /// Git shows its commits in the release's tag.
    Merged,
    /// Git shows a copy of them there.
    Copied,
}

/// A release where a change was dropped, reverted or restored, though no entry of its notes is tied to that.
#[derive(Clone, Copy)]
pub struct Event {
    pub release: ReleaseId,
    pub kind: EventKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    /// The release does not inherit the change from its parent. That is no proof of a loss.
    Dropped,
    /// Git shows it reverted.
    Reverted,
    /// The release reverts something that may be this change.
    MayBeReverted,
    Restored,
}

pub struct EvidenceTable {
    /// In version order, at most one for each release. Never empty.
    of_changes: Table<ChangeId, Few<Evidence>>,
    /// The ranges of each release's entries that are a replay.
    replays: Table<ReleaseId, Vec<Range<usize>>>,
    /// The changes that a release holds by evidence from outside its notes.
    unlisted: HashMap<ReleaseId, Vec<ChangeId>>,
    /// Ancestors first.
    events: HashMap<ChangeId, Few<Event>>,
    /// The changes that have an event in each release.
    changes_with_event: HashMap<ReleaseId, Vec<ChangeId>>,
}

pub fn evidence(
    catalog: &Catalog,
    lineage: &ProvisionalLineage,
    changes: &Changes,
) -> EvidenceTable {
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
        mark_shared_headings(&mut table.of_changes[id], catalog);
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

/// Of several patches under one heading, only the last surely has every change. The same holds where the checkout has
/// moved a line from an older tag's notes to a later patch, as when a release failed and was made again.
fn mark_shared_headings(evidence: &mut [Evidence], catalog: &Catalog) {
    for at in 1..evidence.len() {
        let [earlier, later] = [at - 1, at].map(|at| &catalog.releases[evidence[at].release]);
        let has_its_text = |(_, section): &(_, Section)| {
            later
                .sections
                .iter()
                .any(|it| Arc::ptr_eq(&it.1.body, &section.body))
        };
        let is_from_tags = |it: &Release| {
            it.notes()
                .all(|(_, it)| it.version_rule == Rule::NotesAtTag)
        };
        let is_moved = is_from_tags(earlier) && !is_from_tags(later);
        if earlier.stream == later.stream
            && !earlier.version.has_numbers_of(&later.version)
            && (is_moved
                || earlier
                    .sections
                    .iter()
                    .filter(|it| !it.1.body.blocks.is_empty())
                    .any(has_its_text))
        {
            evidence[at - 1].kind = EvidenceKind::Shared;
            evidence[at].kind = EvidenceKind::Listed;
        }
    }
}

fn from_entries(changes: &Changes, replays: Table<ReleaseId, Vec<Range<usize>>>) -> EvidenceTable {
    let mut table = EvidenceTable {
        of_changes: Table::filled(Few::new(), changes.all.len()),
        replays,
        unlisted: HashMap::default(),
        events: HashMap::default(),
        changes_with_event: HashMap::default(),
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

    /// The next release after this one with evidence of its own for the change, or else this one.
    pub fn listing_after(&self, change: ChangeId, release: ReleaseId) -> ReleaseId {
        let mut later = self
            .of(change)
            .iter()
            .filter(|it| it.kind != EvidenceKind::Shared);
        later
            .find(|it| it.release > release)
            .map_or(release, |it| it.release)
    }

    /// The changes that a release holds, and that its notes do not list.
    pub fn unlisted(&self, release: ReleaseId) -> &[ChangeId] {
        self.unlisted.get(&release).map_or(&[], Vec::as_slice)
    }

    pub fn events(&self, change: ChangeId) -> &[Event] {
        self.events.get(&change).map_or(&[], |events| events)
    }

    pub fn with_event_in(&self, release: ReleaseId) -> &[ChangeId] {
        self.changes_with_event
            .get(&release)
            .map_or(&[], Vec::as_slice)
    }

    /// The table with an event of one kind for each of these changes, in the release beside it.
    pub(super) fn with_events(mut self, kind: EventKind, events: &[(ChangeId, ReleaseId)]) -> Self {
        for &(change, release) in events {
            self.add_event(change, release, kind);
            self.events
                .entry(change)
                .or_default()
                .sort_by_key(|it| it.release);
        }
        self
    }

    pub(super) fn add_event(&mut self, change: ChangeId, release: ReleaseId, kind: EventKind) {
        self.events
            .entry(change)
            .or_default()
            .push(Event { release, kind });
        self.changes_with_event
            .entry(release)
            .or_default()
            .push(change);
    }

    pub(super) fn add_unlisted(
        &mut self,
        change: ChangeId,
        release: ReleaseId,
        kind: EvidenceKind,
    ) {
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
    pub fn shows(&self, release: ReleaseId, change: ChangeId, lineage: &Forest) -> bool {
        self.of(change)
            .iter()
            .any(|&evidence| self.reaches(evidence, change, release, lineage))
    }

    /// Whether one piece of a change's evidence holds for a release.
    pub fn reaches(
        &self,
        evidence: Evidence,
        change: ChangeId,
        release: ReleaseId,
        lineage: &Forest,
    ) -> bool {
        let is_between = |it: &Event| {
            lineage.descends(release, it.release) && lineage.descends(it.release, evidence.release)
        };
        lineage.descends(release, evidence.release)
            && !self
                .events(change)
                .iter()
                .any(|it| it.kind == EventKind::Dropped && is_between(it))
    }

    /// The release or ancestor in which git shows the change reverted, unless it shows it restored since.
    pub fn undone_in(
        &self,
        release: ReleaseId,
        change: ChangeId,
        lineage: &Forest,
    ) -> Option<ReleaseId> {
        let mut events = self.events(change).iter();
        let last = events.rfind(|it| {
            matches!(it.kind, EventKind::Reverted | EventKind::Restored)
                && lineage.descends(release, it.release)
        })?;
        if last.kind == EventKind::Reverted {
            Some(last.release)
        } else {
            None
        }
    }

    /// Whether the release's entry with this index is part of a replay.
    pub fn is_replay(&self, release: ReleaseId, entry: usize) -> bool {
        let replays = &self.replays[release];
        replays
            .get(replays.partition_point(|range| range.end <= entry))
            .is_some_and(|range| range.contains(&entry))
    }
}

impl EvidenceKind {
    pub fn is_from_git(self) -> bool {
        matches!(self, Self::Merged | Self::Copied)
    }
}

impl Evidence {
    pub fn entry_in<'a>(&self, changes: &'a Changes) -> Option<&'a LinkedEntry> {
        Some(&changes.entries(self.release)[self.entry? as usize])
    }
}
