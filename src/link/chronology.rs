//! When each release branched off, as far as dates and the numbers of pull requests show, and which streams are branches.

use super::contradictions::Contents;
use super::{
    Catalog, Change, Id, Lineage, Predecessor, Project, ProjectId, Release, ReleaseId, StreamId,
    Table,
};
use crate::model::date::Date;

pub struct Chronology {
    moments: Table<ReleaseId, Moment>,
    branch_points: Table<ProjectId, Vec<ReleaseId>>,
    version_steps: Table<ProjectId, Vec<ReleaseId>>,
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
}

pub fn chronology(contents: &Contents, lineage: &Lineage) -> Chronology {
    let catalog = contents.code.catalog;
    let projects = || catalog.projects.rows().iter();
    let releases_where = |is_wanted: fn(ReleaseId, &Catalog, &Lineage) -> bool| {
        let of_project = |project: &Project| {
            let releases = project.releases.iter().copied();
            releases
                .filter(|&id| is_wanted(id, catalog, lineage))
                .collect()
        };
        projects().map(of_project).collect()
    };
    Chronology {
        moments: moments(contents, lineage),
        after_gaps: releases_where(is_after_gap),
        branch_points: releases_where(is_branch_point),
        version_steps: projects()
            .map(|project| version_steps(&project.releases, catalog))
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
            lists_a_number: own_highest.is_some(),
            is_numbered: mostly_has_numbers || (continues_stream && inherited.is_numbered),
        };
    }
    moments
}

fn is_branch_point(release: ReleaseId, catalog: &Catalog, lineage: &Lineage) -> bool {
    let follows_its_neighbour = lineage.parent(release).is_some_and(|parent| {
        parent.next() == release
            && catalog.releases[parent].stream == catalog.releases[release].stream
    });
    !(follows_its_neighbour && catalog.releases[release].version.is_patch())
}

fn version_steps(releases: &[ReleaseId], catalog: &Catalog) -> Vec<ReleaseId> {
    let mut steps = releases.to_vec();
    steps.dedup_by_key(|&mut id| {
        let version = &catalog.releases[id].version;
        (
            version.series(),
            version.is_prerelease(),
            version.is_numbered(),
        )
    });
    steps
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

    /// The releases that may take in changes which their parent lacks and their notes do not list, in version order.
    /// Any other release is a patch of the one before it.
    pub fn branch_points(&self, project: ProjectId) -> &[ReleaseId] {
        &self.branch_points[project]
    }

    /// The release itself if it is a branch point, or else the one that it is a patch of.
    pub fn last_branch_point(&self, project: ProjectId, release: ReleaseId) -> ReleaseId {
        let branch_points = &self.branch_points[project];
        branch_points[branch_points.partition_point(|&id| id <= release) - 1]
    }

    /// The releases that begin a stream, or a row of pre-releases or of final releases. In version order.
    pub fn version_steps(&self, project: ProjectId) -> &[ReleaseId] {
        &self.version_steps[project]
    }

    /// The releases that have only a tag, or follow one that the archive lacks. In version order.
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
