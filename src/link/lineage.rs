//! Which release follows which. Predecessors form a forest, and a release has what its ancestors have.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Catalog, Id, Project, ProjectId, Release, ReleaseId, StreamId, Table, git};
use crate::model::diagnostic::Diagnostic;
use crate::model::forest;
use crate::model::notes::Few;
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
    descendants: Table<ReleaseId, Few<Range<ReleaseId>>>,
    products: Table<ProjectId, Vec<Range<ReleaseId>>>,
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
            nearest: version_before(catalog, named.min(&release.version), release)
                .filter(|&id| !is_other_product(catalog, &catalog.releases[id], release)),
        },
    }
}

/// Whether a release that names a predecessor of its own belongs to another product than the `older` one before it.
/// Their major versions differ, and so do their repositories or, where a major version lies between, their dialects.
fn is_other_product(catalog: &Catalog, older: &Release, release: &Release) -> bool {
    let major = |version: &Version| version.numbers().first().copied().unwrap_or_default();
    let dialect = |it: &Release| catalog.notes[it.sections[0].0].content.dialect;
    let named = release.facts.previous.as_ref();
    let majors_apart = named.map_or(0, major).saturating_sub(major(&older.version));
    let homes = older.facts.home.as_ref().zip(release.facts.home.as_ref());
    match homes {
        Some((theirs, ours)) => majors_apart > 0 && theirs != ours,
        None => majors_apart > 1 && dialect(older) != dialect(release),
    }
}

/// The releases of each product of a project.
fn products(
    project: &Project,
    predecessors: &Table<ReleaseId, Predecessor>,
    catalog: &Catalog,
) -> Vec<Range<ReleaseId>> {
    let is_same_product = |&older: &ReleaseId, &id: &ReleaseId| {
        !matches!(predecessors[id], Predecessor::Gap { nearest: None, .. })
            || !is_other_product(catalog, &catalog.releases[older], &catalog.releases[id])
    };
    let products = project.releases.chunk_by(is_same_product);
    products.map(|it| it[0]..it[it.len() - 1].next()).collect()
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

/// Each release with all that follow from it, as ranges in version order.
fn descendants(
    successors: &Table<ReleaseId, Vec<ReleaseId>>,
    descents: &Table<ReleaseId, Range<u32>>,
) -> Table<ReleaseId, Few<Range<ReleaseId>>> {
    let mut children_first: Vec<_> = descents.ids().collect();
    children_first.sort_unstable_by_key(|&id| Reverse(descents[id].start));
    let mut descendants: Table<_, Few<Range<ReleaseId>>> =
        Table::filled(Few::new(), descents.len());
    for id in children_first {
        let of_children = successors[id].iter().flat_map(|&it| &descendants[it]);
        let mut ranges: Vec<_> = of_children.cloned().collect();
        ranges.push(id..id.next());
        ranges.sort_unstable_by_key(|range| range.start);
        for range in ranges {
            match descendants[id].last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => descendants[id].push(range),
            }
        }
    }
    descendants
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
        let descents = forest::descents(&parents).into();
        let projects = catalog.projects.rows().iter();
        Self {
            products: projects
                .map(|it| products(it, &predecessors, catalog))
                .collect(),
            descendants: descendants(&successors, &descents),
            descents,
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

    /// The release and all that follow from it, in version order.
    pub fn descendants(&self, release: ReleaseId) -> &[Range<ReleaseId>] {
        &self.descendants[release]
    }

    /// The releases of each product. There are several where unrelated notes share a folder.
    pub fn products(&self, project: ProjectId) -> &[Range<ReleaseId>] {
        &self.products[project]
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
