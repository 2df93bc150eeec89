//! "What changes if I upgrade?": the difference between two releases of a project.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use serde::Serialize;

use super::{Holding, holding, is_security};
use crate::archive::{Archive, ChangeId, ReleaseId};
use crate::category::Category;
use crate::notes::ImageStatus;
use crate::version::Version;

pub struct Comparison<'a> {
    pub from: ReleaseId,
    pub to: ReleaseId,
    pub added: Vec<ChangeId>,
    pub missing: Vec<ChangeId>,
    pub reverted: Vec<ChangeId>,
    /// Releases on the way that the archive lacks.
    pub gaps: BTreeSet<&'a Version>,
    /// The bundled versions that differ, by name.
    pub bundled: BTreeMap<&'a str, Moved<'a>>,
    pub images_added: BTreeSet<&'a str>,
    pub images_removed: BTreeSet<&'a str>,
}

#[derive(Default)]
pub struct Moved<'a> {
    pub from: Option<&'a str>,
    pub to: Option<&'a str>,
}

/// What a move from one release to another does to a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// The target contains it and the start does not.
    Added,
    /// It is in force in the start, on a branch that the target does not follow, and in the target in no form.
    Missing,
    /// It is in force in the start, and is reverted on the way to the target.
    Reverted,
}

pub fn fate(start: Holding, target: Holding) -> Option<Fate> {
    match (start, target) {
        (Holding::InForce, Holding::Absent) => Some(Fate::Missing),
        (Holding::InForce, Holding::Reverted) => Some(Fate::Reverted),
        _ if target.contains() && !start.contains() => Some(Fate::Added),
        _ => None,
    }
}

/// What a report says beside a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    AlreadyBackported,
    Reverted,
}

impl Mark {
    pub fn label(self) -> &'static str {
        match self {
            Self::AlreadyBackported => "already had as a backport",
            Self::Reverted => "reverted",
        }
    }
}

pub fn marks(start: Holding, target: Holding) -> Vec<Mark> {
    let mut marks = Vec::new();
    if start == Holding::InOtherForm {
        marks.push(Mark::AlreadyBackported);
    }
    if target.is_reverted() {
        marks.push(Mark::Reverted);
    }
    marks
}

impl Comparison<'_> {
    pub fn marks_of(&self, archive: &Archive, change: ChangeId) -> Vec<Mark> {
        marks(
            holding(archive, self.from, change),
            holding(archive, self.to, change),
        )
    }
}

pub fn compare(archive: &Archive, from: ReleaseId, to: ReleaseId) -> Comparison<'_> {
    let (left, gained) = (
        ancestors_of_only(archive, from, to),
        ancestors_of_only(archive, to, from),
    );
    let with_fate = |candidates: Vec<ChangeId>, wanted: Fate| -> Vec<_> {
        let mut seen = HashSet::default();
        let has_it = |&change: &ChangeId| {
            fate(holding(archive, from, change), holding(archive, to, change)) == Some(wanted)
        };
        candidates
            .into_iter()
            .filter(|&change| seen.insert(change))
            .filter(has_it)
            .collect()
    };
    let added = with_fate(listed_in(archive, &gained), Fate::Added);
    let missing = with_fate(listed_in(archive, &left), Fate::Missing);
    let reverted = with_fate(
        added
            .iter()
            .filter_map(|&change| undone_by(archive, change))
            .collect(),
        Fate::Reverted,
    );

    let balances = image_balances(archive, &left, &gained);
    let images = |sign: i32| {
        balances
            .iter()
            .filter(|(_, balance)| balance.signum() == sign)
            .map(|(&name, _)| name)
            .collect()
    };
    Comparison {
        from,
        to,
        added,
        missing,
        reverted,
        gaps: gaps(archive, &left)
            .symmetric_difference(&gaps(archive, &gained))
            .copied()
            .collect(),
        bundled: moved(archive, from, to),
        images_added: images(1),
        images_removed: images(-1),
    }
}

/// The releases that `ours` follows from and `theirs` does not, newest first.
fn ancestors_of_only(archive: &Archive, ours: ReleaseId, theirs: ReleaseId) -> Vec<ReleaseId> {
    archive
        .lineage
        .ancestry(ours)
        .take_while(|&id| !archive.lineage.descends(theirs, id))
        .collect()
}

fn listed_in(archive: &Archive, releases: &[ReleaseId]) -> Vec<ChangeId> {
    releases
        .iter()
        .flat_map(|&id| archive.changes.listed(id))
        .map(|entry| entry.change)
        .collect()
}

/// What a reader loses by a revert. Undoing another revert loses nothing.
pub fn undone_by(archive: &Archive, revert: ChangeId) -> Option<ChangeId> {
    let target = archive.reverts.target(revert)?;
    if archive.reverts.target(target).is_some() {
        None
    } else {
        Some(target)
    }
}

fn gaps<'a>(archive: &'a Archive, releases: &[ReleaseId]) -> BTreeSet<&'a Version> {
    releases
        .iter()
        .filter_map(|&id| archive.lineage.gap(id))
        .collect()
}

fn moved(archive: &Archive, from: ReleaseId, to: ReleaseId) -> BTreeMap<&str, Moved<'_>> {
    let mut versions: BTreeMap<&str, Moved> = BTreeMap::new();
    for bundled in archive[from].bundled() {
        versions.entry(&bundled.name).or_default().from = Some(&bundled.version);
    }
    for bundled in archive[to].bundled() {
        versions.entry(&bundled.name).or_default().to = Some(&bundled.version);
    }
    versions.retain(|_, moved| moved.from != moved.to);
    versions
}

/// Walks back from the start and on to the target, counting each image in and out.
fn image_balances<'a>(
    archive: &'a Archive,
    left: &[ReleaseId],
    gained: &[ReleaseId],
) -> BTreeMap<&'a str, i32> {
    let mut balances: BTreeMap<&str, i32> = BTreeMap::new();
    for (releases, direction) in [(left, -1), (gained, 1)] {
        for image in releases.iter().flat_map(|&id| archive[id].images()) {
            *balances.entry(&image.name).or_default() += direction * image_count(image.status);
        }
    }
    balances
}

/// What a release does to the count of an image.
pub fn image_count(status: ImageStatus) -> i32 {
    match status {
        ImageStatus::New => 1,
        ImageStatus::Removed => -1,
        ImageStatus::Rebuilt => 0,
    }
}

/// Changes that a report shows under one heading.
pub struct Group {
    pub name: String,
    /// By category.
    pub changes: Vec<ChangeId>,
}

/// In the order of a report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GroupKind {
    Breaking,
    Security,
    Components,
    General,
}

impl GroupKind {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [
        Self::Breaking,
        Self::Security,
        Self::Components,
        Self::General,
    ];

    pub fn of(archive: &Archive, change: ChangeId) -> Self {
        if archive[change].entry.category == Some(Category::Breaking) {
            Self::Breaking
        } else if is_security(archive, change) {
            Self::Security
        } else if archive.components.of_change(change).is_empty() {
            Self::General
        } else {
            Self::Components
        }
    }

    /// `None` where the components name the group.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Breaking => Some("Breaking changes"),
            Self::Security => Some("Security"),
            Self::Components => None,
            Self::General => Some("General"),
        }
    }
}

/// The place of a change within its group.
pub fn rank(archive: &Archive, change: ChangeId) -> u8 {
    archive[change].entry.category.unwrap_or(Category::Other) as u8
}

pub fn groups(archive: &Archive, changes: &[ChangeId]) -> Vec<Group> {
    let mut by_heading: BTreeMap<(GroupKind, String), Vec<ChangeId>> = BTreeMap::new();
    for &change in changes {
        let kind = GroupKind::of(archive, change);
        let name = kind.name().map_or_else(
            || archive.components.names_of_change(change).join(", "),
            String::from,
        );
        by_heading.entry((kind, name)).or_default().push(change);
    }
    let mut groups = Vec::new();
    for ((_, name), mut changes) in by_heading {
        changes.sort_by_key(|&change| rank(archive, change));
        groups.push(Group { name, changes });
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::archive::testing::{archive, release};

    #[test]
    fn an_upgrade_adds_misses_and_reverts() {
        let archive = archive(
            "## 1.1.0\n### Changes since 1.0.0\n- Keep the basket (#10)\n- Revert #1: it leaks (#11)\n\
             ## 1.0.1\n- Keep the basket (#12)\n- Round the total (#13)\n## 1.0.0\n- Cache prices (#1)",
        );
        let found = compare(
            &archive,
            release(&archive.catalog, "1.0.1"),
            release(&archive.catalog, "1.1.0"),
        );
        let numbers = |changes: &[ChangeId]| {
            changes
                .iter()
                .filter_map(|&id| archive[id].number())
                .collect::<Vec<_>>()
        };
        assert_eq!(
            [&found.added, &found.missing, &found.reverted].map(|it| numbers(it)),
            [vec![10, 11], vec![13], vec![1]]
        );
    }
}
