//! Adds what git shows each tag to hold, wherever that differs from what the notes and the lineage say.

use super::GitChanges;
use crate::link::evidence::EventKind;
use crate::link::{
    Backports, Catalog, ChangeId, Changes, EvidenceKind, EvidenceTable, Lineage, LinkedEntry,
    ReleaseId, is_for_one_stream,
};
use crate::model::diagnostic::Diagnostic;
use crate::model::history::{Merge, Shift, State};
use crate::model::notes::Rule;

pub struct Tables<'a> {
    pub catalog: &'a Catalog,
    pub lineage: &'a Lineage,
    pub changes: &'a Changes,
    pub git_changes: &'a GitChanges,
    pub backports: &'a Backports,
}

pub fn add_evidence(
    mut evidence: EvidenceTable,
    tables: &Tables,
    diagnostics: &mut Vec<Diagnostic>,
) -> EvidenceTable {
    let mut parents_first: Vec<_> = tables
        .catalog
        .releases
        .ids()
        .filter(|&id| tables.catalog.git_tag(id).is_some())
        .collect();
    tables.lineage.sort_parents_first(&mut parents_first);
    for release in parents_first {
        tables.refute_early_listings(release, &mut evidence, diagnostics);
        let mut shifts = tables.shifts(release);
        // What it lacks comes first. Then the forms that it has itself, which make evidence for their copies needless.
        shifts.sort_by_key(|shift| (shift.after != State::Absent, shift.after != State::Merged));
        for shift in shifts {
            for &change in tables
                .git_changes
                .changes(tables.catalog.releases[release].project, shift.git_change)
            {
                tables.record(change, &shift, release, &mut evidence);
            }
        }
        for change in tables.of_included_patches(release) {
            if !evidence.shows(release, change, tables.lineage) {
                evidence.add_unlisted(change, release, EvidenceKind::Copied);
            }
        }
        for change in tables.doubts(release) {
            evidence.add_event(change, release, EventKind::MayBeReverted);
        }
    }
    evidence
}

impl Tables<'_> {
    /// From the nearest ancestor that has a tag.
    fn shifts(&self, release: ReleaseId) -> Vec<Shift> {
        let before = self.lineage.tag_before(release, self.catalog);
        let own = self.catalog.git_tag(release);
        own.map_or(Vec::new(), |(history, tag)| history.shifts(before, tag))
    }

    /// The lines that are tied to no commit, of the patches whose work the release holds whole.
    fn of_included_patches(&self, release: ReleaseId) -> impl Iterator<Item = ChangeId> {
        let project = self.catalog.releases[release].project;
        let tag = self.catalog.git_tag(release).into_iter();
        let patches = tag.flat_map(|(history, tag)| {
            history.tags[tag]
                .includes
                .iter()
                .map(|&at| &history.tags[at])
        });
        let listed = patches
            .filter_map(move |patch| self.catalog.find_release(project, &patch.version))
            .flat_map(|patch| self.changes.listed(patch).map(move |it| (patch, it)));
        // What is done for one stream, such as a new version of a library, is not what the other got.
        let is_carried = |&(patch, linked): &(ReleaseId, &LinkedEntry)| {
            let stream = self.catalog.releases[patch].version.stream();
            self.git_changes.of(linked.change).is_none()
                && !is_for_one_stream(linked.entry.first_line(), stream)
        };
        listed.filter(is_carried).map(|(_, it)| it.change)
    }

    fn doubts(&self, release: ReleaseId) -> impl Iterator<Item = ChangeId> {
        let project = self.catalog.releases[release].project;
        let tag = self.catalog.git_tag(release);
        let doubts = tag
            .into_iter()
            .flat_map(|(history, tag)| &history.tags[tag].doubts);
        doubts
            .flat_map(move |&it| self.git_changes.changes(project, it))
            .copied()
    }

    fn record(
        &self,
        change: ChangeId,
        shift: &Shift,
        release: ReleaseId,
        evidence: &mut EvidenceTable,
    ) {
        let is_shown = |form| evidence.shows(release, form, self.lineage);
        let is_undone = evidence.undone_in(release, change, self.lineage).is_some();
        match shift.after {
            // A release that lists it may have it redone by hand, and metadata may insist on the predecessor.
            State::Absent
                if evidence.in_release(change, release).is_some()
                    || self.has_declared_parent(release) => {}
            State::Absent if is_shown(change) => {
                evidence.add_event(change, release, EventKind::Dropped)
            }
            State::Absent => {}
            State::Reverted => {
                if !self.backports.family(change).any(is_shown) {
                    evidence.add_unlisted(change, release, EvidenceKind::Merged);
                }
                evidence.add_event(change, release, EventKind::Reverted);
            }
            State::Merged | State::Copied => {
                if shift.after == State::Merged
                    && !is_shown(change)
                    && !self.lists_a_form(release, change, evidence)
                {
                    evidence.add_unlisted(change, release, EvidenceKind::Merged);
                } else if !self.backports.family(change).any(is_shown) {
                    evidence.add_unlisted(change, release, EvidenceKind::Copied);
                }
                if is_undone {
                    evidence.add_event(change, release, EventKind::Restored);
                }
            }
        }
    }

    fn lists_a_form(&self, release: ReleaseId, change: ChangeId, evidence: &EvidenceTable) -> bool {
        self.backports
            .family(change)
            .any(|form| evidence.in_release(form, release).is_some())
    }

    fn has_declared_parent(&self, release: ReleaseId) -> bool {
        self.catalog.releases[release].facts.previous_rule == Some(Rule::Metadata)
    }

    /// Whether the first tag to hold a change shows that an earlier `release`, which lists it, did not have it. In
    /// another stream that is not so if `release` may have a port by hand, which leaves a commit that no line explains.
    fn refutes(&self, holder: ReleaseId, release: ReleaseId) -> bool {
        let own = &self.catalog.releases[release];
        let (Some((history, tag)), Some((_, of_holder))) =
            (self.catalog.git_tag(release), self.catalog.git_tag(holder))
        else {
            return false;
        };
        let is_explained = |merge: &&Merge| {
            !self
                .git_changes
                .changes(own.project, merge.git_change)
                .is_empty()
        };
        own.stream == self.catalog.releases[holder].stream
            || (history.ancestry(of_holder).any(|it| it == tag)
                && (!own.version.is_patch() || history.new_merges(tag).iter().all(is_explained)))
    }

    /// A release cannot have had what git shows to come only later.
    fn refute_early_listings(
        &self,
        release: ReleaseId,
        evidence: &mut EvidenceTable,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let catalog = self.catalog;
        let later = &catalog.projects[catalog.releases[release].project].releases;
        let later = &later[later.partition_point(|&id| id <= release)..];
        for change in self.changes.listed(release).map(|linked| linked.change) {
            let Some(git_change) = self.git_changes.of(change) else {
                continue;
            };
            let state = |id| {
                catalog
                    .git_tag(id)
                    .map(|(history, tag)| history.state(tag, git_change))
            };
            if state(release) != Some(State::Absent) {
                continue;
            }
            let own = &catalog.releases[release].version;
            if catalog
                .git_tag(release)
                .is_some_and(|(history, _)| history.is_pending(git_change))
            {
                evidence.add_event(change, release, EventKind::Dropped);
                let message = format!(
                    "the release notes of {own} list {git_change}, \
                     but git shows that this change was merged after the last tag; relsite trusts git"
                );
                diagnostics.push(catalog.warning(
                    release,
                    message,
                    "move the entry to the unreleased changes, or correct the number in the entry",
                ));
            } else if let Some(&first) = later
                .iter()
                .find(|&&id| state(id).is_some_and(State::is_held))
                && self.refutes(first, release)
            {
                evidence.add_event(change, release, EventKind::Dropped);
                let first = &catalog.releases[first].version;
                let message = format!(
                    "the release notes of {own} list {git_change}, \
                     but git shows that this change first shipped in {first}; relsite trusts git"
                );
                diagnostics.push(catalog.warning(
                    release,
                    message,
                    "move the entry to the release that shipped the change, or correct the number in the entry",
                ));
            }
        }
    }
}
