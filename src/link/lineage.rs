//! Which release follows which. Predecessors form a forest, and a release has what its ancestors have.

use std::ops::Range;

use super::{Catalog, Id, Release, ReleaseId, StreamId, Table, git};
use crate::model::diagnostic::Diagnostic;
use crate::model::forest;
use crate::model::version::Version;

/// How far to look back for a release that is older by date as well as by version. It keeps the pass linear.
const MAX_LOOK_BACK: usize = 500;
/// How many members of a loop a warning names.
const MAX_NAMED: usize = 10;

pub struct Lineage {
    predecessors: Table<ReleaseId, Predecessor>,
    successors: Table<ReleaseId, Vec<ReleaseId>>,
    entrances: Table<StreamId, Vec<ReleaseId>>,
    exits: Table<StreamId, Vec<ReleaseId>>,
    /// A release's place in a walk through the forest, up to the place after its last descendant.
    descents: Table<ReleaseId, Range<u32>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Predecessor {
    None,
    /// The notes name it.
    Stated(ReleaseId),
    /// Git shows it.
    History(ReleaseId),
    /// It is the previous version.
    Guessed(ReleaseId),
    /// The notes name one that the archive lacks. The chain goes on from the version before that.
    Gap {
        missing: Version,
        nearest: Option<ReleaseId>,
    },
}

pub fn lineage(catalog: &Catalog, diagnostics: &mut Vec<Diagnostic>) -> Lineage {
    let mut predecessors = catalog
        .releases
        .iter()
        .map(|(id, release)| {
            git::predecessor(id, predecessor(catalog, release), catalog, diagnostics)
        })
        .collect();
    for members in loops(&predecessors) {
        // The oldest member names a later version, so its claim is the one to drop.
        let oldest = *members.iter().min().expect("a loop has a member");
        diagnostics.push(loop_warning(catalog, &members, oldest));
        predecessors[oldest] = Predecessor::None;
    }

    Lineage::of(predecessors, catalog)
}

fn predecessor(catalog: &Catalog, release: &Release) -> Predecessor {
    let Some(named) = &release.facts.previous else {
        return version_before(catalog, &release.version, release)
            .map_or(Predecessor::None, Predecessor::Guessed);
    };
    match catalog.find_release(release.project, named) {
        Some(parent) => Predecessor::Stated(parent),
        None => Predecessor::Gap {
            missing: named.clone(),
            nearest: version_before(catalog, named.min(&release.version), release),
        },
    }
}

/// The last version before `version` that `release` can follow from.
fn version_before(catalog: &Catalog, version: &Version, release: &Release) -> Option<ReleaseId> {
    let releases = &catalog.projects[release.project].releases;
    let older =
        &releases[..releases.partition_point(|&id| catalog.releases[id].version < *version)];
    older.iter().rev().take(MAX_LOOK_BACK).copied().find(|&id| {
        can_follow(release, &catalog.releases[id])
            && !is_undated_patch(catalog, id, version, release)
    })
}

/// Without dates nothing shows that a patch of an older stream came out before the release. A stream that is all
/// patches is still followed from its first, so that the chain holds together.
fn is_undated_patch(
    catalog: &Catalog,
    id: ReleaseId,
    version: &Version,
    release: &Release,
) -> bool {
    let older = &catalog.releases[id];
    let is_first = older
        .stream
        .is_some_and(|stream| catalog.streams[stream].releases[0] == id);
    let is_dated = older.facts.date.is_some() && release.facts.date.is_some();
    older.version.is_patch()
        && older.version.series() != version.series()
        && !(is_first || is_dated || release.facts.unreleased)
}

/// A release cannot follow what has not come out, or what another stream put out later: 1.2.9 after 1.3.0.
fn can_follow(release: &Release, older: &Release) -> bool {
    if older.facts.unreleased || older.facts.draft {
        return false;
    }
    !older.facts.came_after(&release.facts) || older.stream == release.stream
}

/// The members of each chain of predecessors that comes back to itself.
fn loops(predecessors: &Table<ReleaseId, Predecessor>) -> Vec<Vec<ReleaseId>> {
    let mut loops = Vec::new();
    let mut is_seen = Table::filled(false, predecessors.len());
    for start in predecessors.ids() {
        let mut path = Vec::new();
        let mut next = Some(start);
        while let Some(id) = next
            && !is_seen[id]
        {
            is_seen[id] = true;
            path.push(id);
            next = predecessors[id].parent();
        }
        if let Some(first) = path.iter().position(|&id| Some(id) == next) {
            loops.push(path.split_off(first));
        }
    }
    loops
}

fn loop_warning(catalog: &Catalog, members: &[ReleaseId], oldest: ReleaseId) -> Diagnostic {
    let named = members.iter().take(MAX_NAMED).chain(&members[..1]);
    let versions: Vec<_> = named
        .map(|&id| catalog.releases[id].version.as_str())
        .collect();
    let message = format!(
        "the chain of predecessors loops: {}",
        versions.join(" follows ")
    );
    let oldest = &catalog.releases[oldest];
    let remedy = format!(
        "correct the predecessor of {}, which is ignored until then",
        oldest.version
    );
    let (note, _) = oldest.sections[0];
    Diagnostic::warning(message, remedy).in_file(&catalog.notes[note].name)
}

impl Predecessor {
    fn parent(&self) -> Option<ReleaseId> {
        match *self {
            Self::None => None,
            Self::Stated(parent) | Self::History(parent) | Self::Guessed(parent) => Some(parent),
            Self::Gap { nearest, .. } => nearest,
        }
    }
}

impl Lineage {
    fn of(predecessors: Table<ReleaseId, Predecessor>, catalog: &Catalog) -> Self {
        let mut successors = Table::filled(Vec::new(), catalog.releases.len());
        let mut entrances = Table::filled(Vec::new(), catalog.streams.len());
        let mut exits = Table::filled(Vec::new(), catalog.streams.len());
        for (id, release) in catalog.releases.iter() {
            let Some(parent) = predecessors[id].parent() else {
                continue;
            };
            successors[parent].push(id);
            let older = catalog.releases[parent].stream;
            if let Some(stream) = release.stream
                && older != Some(stream)
            {
                entrances[stream].push(id);
                if let Some(older) = older {
                    exits[older].push(id);
                }
            }
        }
        let parents: Vec<_> = predecessors
            .rows()
            .iter()
            .map(|it| it.parent().map(Id::index))
            .collect();
        Self {
            descents: forest::descents(&parents).into(),
            predecessors,
            successors,
            entrances,
            exits,
        }
    }

    /// The lineage with other predecessors for some releases. Each must be an ancestor of the one that it replaces.
    pub fn corrected(
        mut self,
        corrections: Vec<(ReleaseId, Predecessor)>,
        catalog: &Catalog,
    ) -> Self {
        for (release, predecessor) in corrections {
            self.predecessors[release] = predecessor;
        }
        Self::of(self.predecessors, catalog)
    }

    pub fn predecessor(&self, release: ReleaseId) -> &Predecessor {
        &self.predecessors[release]
    }

    /// The nearest release of the archive whose changes this one has.
    pub fn parent(&self, release: ReleaseId) -> Option<ReleaseId> {
        self.predecessors[release].parent()
    }

    /// The predecessor that the notes name and the archive lacks.
    pub fn gap(&self, release: ReleaseId) -> Option<&Version> {
        match &self.predecessors[release] {
            Predecessor::Gap { missing, .. } => Some(missing),
            _ => None,
        }
    }

    pub fn successors(&self, release: ReleaseId) -> &[ReleaseId] {
        &self.successors[release]
    }

    /// The releases of a stream whose parent is in another.
    pub fn entrances(&self, stream: StreamId) -> &[ReleaseId] {
        &self.entrances[stream]
    }

    /// The releases of other streams whose parent is in this one.
    pub fn exits(&self, stream: StreamId) -> &[ReleaseId] {
        &self.exits[stream]
    }

    pub fn is_guessed(&self, release: ReleaseId) -> bool {
        matches!(self.predecessors[release], Predecessor::Guessed(_))
    }

    /// The release at which the way from `stream` to `release` leaves that stream, if it does so by a guess.
    pub fn guessed_exit(&self, stream: StreamId, release: ReleaseId) -> Option<ReleaseId> {
        let mut exits = self.exits(stream).iter().copied();
        exits.find(|&exit| self.is_guessed(exit) && self.descends(release, exit))
    }

    /// The places of a release and of its descendants in a walk through the forest.
    pub fn descent(&self, release: ReleaseId) -> Range<u32> {
        self.descents[release].clone()
    }

    pub fn sort_parents_first(&self, releases: &mut [ReleaseId]) {
        releases.sort_unstable_by_key(|&id| self.descents[id].start);
    }

    /// The release, its parent, and so on.
    pub fn ancestry(&self, release: ReleaseId) -> impl Iterator<Item = ReleaseId> {
        std::iter::successors(Some(release), |&id| self.parent(id))
    }

    /// Whether `release` is `ancestor` or follows from it.
    pub fn descends(&self, release: ReleaseId, ancestor: ReleaseId) -> bool {
        self.descents[ancestor].contains(&self.descents[release].start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::{catalog, release};

    /// The ancestry of `version`, and how many warnings there are.
    fn ancestry(changelog: &str, version: &str) -> (String, usize) {
        let (catalog, mut diagnostics) = (catalog(changelog), Vec::new());
        let lineage = lineage(&catalog, &mut diagnostics);
        let start = release(&catalog, version);
        let ancestors: Vec<_> = lineage.ancestry(start).collect();
        for id in catalog.releases.ids() {
            assert_eq!(lineage.descends(start, id), ancestors.contains(&id));
        }
        let versions: Vec<_> = ancestors
            .iter()
            .map(|&id| catalog.releases[id].version.as_str())
            .collect();
        (versions.join(" "), diagnostics.len())
    }

    #[test]
    fn a_patch_that_came_out_later_is_passed_over() {
        let changelog = "## 1.1.0 - 2024-02-01\n## 1.0.2 - 2024-03-01\n## 1.0.1 - 2024-01-15\n## 1.0.0 - 2024-01-01";
        assert_eq!(
            ancestry(changelog, "1.1.0"),
            ("1.1.0 1.0.1 1.0.0".into(), 0)
        );
    }

    #[test]
    fn without_dates_a_stream_follows_the_opening_of_the_last() {
        let changelog = "## Unreleased\n## 1.2.1\n## 1.2.0\n## 1.1.1\n## 1.1.0\n## 1.0.8\n## 1.0.7";
        assert_eq!(
            ancestry(changelog, "unreleased").0,
            "unreleased 1.2.1 1.2.0 1.1.0 1.0.7"
        );
    }

    #[test]
    fn a_stated_predecessor_is_believed_and_a_gap_is_bridged() {
        let changelog = "## 1.2.0\n### Changes since 1.0.5\n## 1.1.0\n### Changes since 1.0.0\n## 1.0.1\n## 1.0.0";
        assert_eq!(ancestry(changelog, "1.1.0"), ("1.1.0 1.0.0".into(), 0));
        assert_eq!(
            ancestry(changelog, "1.2.0"),
            ("1.2.0 1.0.1 1.0.0".into(), 0)
        );
    }

    #[test]
    fn a_loop_is_cut_at_its_oldest_member() {
        assert_eq!(
            ancestry("## 1.1.0\n## 1.0.0\n### Changes since 1.1.0", "1.1.0"),
            ("1.1.0 1.0.0".into(), 1)
        );
    }
}
