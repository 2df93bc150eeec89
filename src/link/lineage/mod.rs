//! Which release follows which. Predecessors form a forest, and a release has what its ancestors have.

mod predecessors;

use std::cmp::Reverse;
use std::ops::{Deref, Range};

use self::predecessors::{is_other_product, predecessors};
use super::{Catalog, Id, Project, ProjectId, ReleaseId, StreamId, Table};
use crate::model::diagnostic::Diagnostic;
use crate::model::forest;
use crate::model::notes::Few;
use crate::model::version::Version;

/// The lineage before its guesses are held against the backports. The passes that find those have to use it.
pub struct ProvisionalLineage(Forest);

/// The lineage that answers rest on.
pub struct Lineage {
    forest: Forest,
    descendants: Table<ReleaseId, Few<Range<ReleaseId>>>,
    products: Table<ProjectId, Vec<Range<ReleaseId>>>,
}

/// What both kinds of lineage can tell.
pub struct Forest {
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

pub fn lineage(catalog: &Catalog, diagnostics: &mut Vec<Diagnostic>) -> ProvisionalLineage {
    ProvisionalLineage(Forest::of(predecessors(catalog, diagnostics), catalog))
}

impl ProvisionalLineage {
    /// Gives other predecessors to some releases. Each must be an ancestor of the one that it replaces.
    pub fn corrected(
        self,
        corrections: Vec<(ReleaseId, Predecessor)>,
        catalog: &Catalog,
    ) -> Lineage {
        let mut predecessors = self.0.predecessors;
        for (release, predecessor) in corrections {
            predecessors[release] = predecessor;
        }
        let projects = catalog.projects.rows().iter();
        let products = projects
            .map(|it| products(it, &predecessors, catalog))
            .collect();
        let forest = Forest::of(predecessors, catalog);
        Lineage {
            descendants: descendants(&forest.successors, &forest.descents),
            products,
            forest,
        }
    }
}

impl Lineage {
    /// The release and all that follow from it, in version order.
    pub fn descendants(&self, release: ReleaseId) -> &[Range<ReleaseId>] {
        &self.descendants[release]
    }

    /// The releases of each product. There are several where unrelated notes share a folder.
    pub fn products(&self, project: ProjectId) -> &[Range<ReleaseId>] {
        &self.products[project]
    }
}

impl Deref for ProvisionalLineage {
    type Target = Forest;

    fn deref(&self) -> &Forest {
        &self.0
    }
}

impl Deref for Lineage {
    type Target = Forest;

    fn deref(&self) -> &Forest {
        &self.forest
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

impl Forest {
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

    pub fn sort_parents_first(&self, releases: &mut [ReleaseId]) {
        releases.sort_unstable_by_key(|&id| self.descents[id].start);
    }

    /// The release, its parent, and so on.
    pub fn ancestry(&self, release: ReleaseId) -> impl Iterator<Item = ReleaseId> {
        std::iter::successors(Some(release), |&id| self.parent(id))
    }

    /// The place in the history of the nearest tag that the release follows from.
    pub fn tag_before(&self, release: ReleaseId, catalog: &Catalog) -> Option<usize> {
        let mut before = self.ancestry(release).skip(1);
        before.find_map(|id| catalog.git_tag(id).map(|(_, tag)| tag))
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
