//! When each release was cut, as far as dates and the numbers of pull requests show, and which streams are branches.

use super::contradictions::Contents;
use super::{
    Catalog, Change, Id, Lineage, Predecessor, ProjectId, Release, ReleaseId, StreamId, Table,
};
use crate::model::date::Date;

pub struct Chronology {
    moments: Table<ReleaseId, Moment>,
    branch_points: Table<ProjectId, Vec<BranchPoint>>,
    after_gaps: Table<ProjectId, Vec<ReleaseId>>,
    is_branch: Table<StreamId, bool>,
}

/// What shows when a release was made. The numbers are those of the project's own repository.
#[derive(Clone, Copy, Default)]
pub struct Moment {
    /// The latest date of the release and its ancestors.
    pub not_before: Option<Date>,
    /// The highest number that it and its ancestors list.
    pub highest_number: Option<u64>,
    /// Whether its own stream has notes that mostly give numbers by then. If not, it may be far later than
    /// `highest_number` says.
    pub is_numbered: bool,
    /// Whether the release itself lists one.
    pub lists_a_number: bool,
    /// The nearest of it and its ancestors that has only a tag, or follows a release that the archive lacks.
    pub last_gap: Option<ReleaseId>,
}

/// A release that may take in changes which its parent lacks and its notes do not list. Any other release is a patch
/// of the one before it.
#[derive(Clone, Copy)]
pub struct BranchPoint {
    pub release: ReleaseId,
    /// Whether every later release of the project follows from it.
    pub leads_to_all_later: bool,
}

pub fn chronology(contents: &Contents, lineage: &Lineage) -> Chronology {
    let catalog = contents.code.catalog;
    let projects = || catalog.projects.rows().iter();
    let after_gaps = |releases: &[ReleaseId]| {
        releases
            .iter()
            .copied()
            .filter(|&id| is_after_gap(id, catalog, lineage))
            .collect()
    };
    Chronology {
        moments: moments(contents, lineage),
        after_gaps: projects()
            .map(|project| after_gaps(&project.releases))
            .collect(),
        branch_points: projects()
            .map(|project| branch_points(&project.releases, catalog, lineage))
            .collect(),
        is_branch: branches(contents, lineage),
    }
}

/// The number of a change, if it is one of the sequence that its release's repository gives out.
pub fn own_number(change: &Change, release: &Release) -> Option<u64> {
    if change.repository() == release.repository.as_ref() {
        change.number()
    } else {
        None
    }
}

fn is_after_gap(release: ReleaseId, catalog: &Catalog, lineage: &Lineage) -> bool {
    lineage.gap(release).is_some() || catalog.releases[release].is_tag_only()
}

fn moments(contents: &Contents, lineage: &Lineage) -> Table<ReleaseId, Moment> {
    let releases = &contents.code.catalog.releases;
    let mut parents_first: Vec<_> = releases.ids().collect();
    lineage.sort_parents_first(&mut parents_first);
    let mut moments = Table::filled(Moment::default(), releases.len());
    for id in parents_first {
        let release = &releases[id];
        let parent = lineage.parent(id);
        let inherited = parent.map_or(Moment::default(), |parent| moments[parent]);
        let continues_stream =
            parent.is_some_and(|parent| releases[parent].stream == release.stream);
        let listed = contents
            .code
            .changes
            .listed(id)
            .map(|linked| &contents.code.changes.all[linked.change]);
        let listed = listed.filter(|change| change.entry.details().dependency.is_none());
        let numbers: Vec<_> = listed.map(|change| own_number(change, release)).collect();
        let own_highest = numbers.iter().flatten().copied().max();
        let mostly_has_numbers = numbers.iter().flatten().count() * 2 >= numbers.len().max(1);
        moments[id] = Moment {
            not_before: inherited.not_before.max(release.facts.date),
            highest_number: inherited.highest_number.max(own_highest),
            last_gap: if is_after_gap(id, contents.code.catalog, lineage) {
                Some(id)
            } else {
                inherited.last_gap
            },
            lists_a_number: own_highest.is_some(),
            is_numbered: mostly_has_numbers || (continues_stream && inherited.is_numbered),
        };
    }
    moments
}

fn branch_points(releases: &[ReleaseId], catalog: &Catalog, lineage: &Lineage) -> Vec<BranchPoint> {
    let mut branch_points = Vec::new();
    // The first and the last place in the walk of the releases from here on.
    let (mut lowest, mut highest) = (u32::MAX, 0);
    for &release in releases.iter().rev() {
        let descent = lineage.descent(release);
        (lowest, highest) = (lowest.min(descent.start), highest.max(descent.start));
        let follows_its_neighbour = lineage.parent(release).is_some_and(|parent| {
            parent.index() + 1 == release.index()
                && catalog.releases[parent].stream == catalog.releases[release].stream
        });
        if !(follows_its_neighbour && catalog.releases[release].version.is_patch()) {
            let leads_to_all_later = descent.contains(&lowest) && descent.contains(&highest);
            branch_points.push(BranchPoint {
                release,
                leads_to_all_later,
            });
        }
    }
    branch_points.reverse();
    branch_points
}

/// A project keeps its habits, so the stream after one that shows a branch is taken for a branch too.
fn branches(contents: &Contents, lineage: &Lineage) -> Table<StreamId, bool> {
    let mut is_branch = Table::default();
    for project in contents.code.catalog.projects.rows() {
        let mut last_showed_it = false;
        for &stream in &project.streams {
            let shows_it = shows_a_branch(stream, contents, lineage);
            is_branch.push(shows_it || last_showed_it);
            last_showed_it = shows_it;
        }
    }
    is_branch
}

/// Whether a patch of the stream came out after the next stream began, is passed over by the predecessor which that
/// stream names, or has a change that a newer stream lists too.
fn shows_a_branch(stream: StreamId, contents: &Contents, lineage: &Lineage) -> bool {
    let releases = &contents.code.catalog.releases;
    let of_stream = contents.code.catalog.streams[stream]
        .releases
        .iter()
        .copied();
    let mut patches = of_stream.filter(|&id| releases[id].version.is_patch());
    patches.any(|patch| {
        let is_passed_over = lineage.exits(stream).iter().any(|&exit| {
            let is_stated =
                matches!(lineage.predecessor(exit), Predecessor::Stated(parent) | Predecessor::History(parent) if *parent < patch);
            is_stated || releases[patch].facts.came_after(&releases[exit].facts)
        });
        let forms = contents
            .code.changes
            .listed(patch)
            .flat_map(|linked| contents.backports.family(linked.change));
        let mut evidence = forms.flat_map(|form| contents.evidence.of(form));
        is_passed_over || evidence.any(|it| releases[it.release].stream > Some(stream))
    })
}

impl Chronology {
    pub fn moment(&self, release: ReleaseId) -> Moment {
        self.moments[release]
    }

    /// Those of the project from this release on, in version order.
    pub fn branch_points_from(&self, project: ProjectId, release: ReleaseId) -> &[BranchPoint] {
        let branch_points = &self.branch_points[project];
        &branch_points
            [branch_points.partition_point(|branch_point| branch_point.release < release)..]
    }

    /// The release itself if it is a cut, or else the one that it is a patch of.
    pub fn last_branch_point(&self, project: ProjectId, release: ReleaseId) -> ReleaseId {
        let branch_points = &self.branch_points[project];
        branch_points
            [branch_points.partition_point(|branch_point| branch_point.release <= release) - 1]
            .release
    }

    /// The releases that are the `last_gap` of some, in version order.
    pub fn after_gaps(&self, project: ProjectId) -> &[ReleaseId] {
        &self.after_gaps[project]
    }

    /// Whether the stream's patches are made apart from the main line.
    pub fn is_branch(&self, stream: StreamId) -> bool {
        self.is_branch[stream]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::archive;
    use crate::model::testing::check_rule;

    #[test]
    fn streams_that_are_branches() {
        check_rule(
            |changelog| {
                archive(&format!("{changelog}\n## 1.0.0"))
                    .chronology
                    .is_branch(StreamId::new(0))
            },
            &[
                "## 1.1.0 - 2024-02-01\n## 1.0.1 - 2024-03-01",
                "## 1.1.0\n### Changes since 1.0.0\n## 1.0.1",
                "## 1.1.0\n- Keep the basket (#1)\n## 1.0.1\n- Keep the basket (#1)",
            ],
            &[
                "## 1.1.0 - 2024-03-01\n## 1.0.1 - 2024-02-01",
                "## 1.1.0\n## 1.0.1",
            ],
        );
    }
}
