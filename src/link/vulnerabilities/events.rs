//! Turns the events of an advisory's ranges into spans of a project's versions, by the rules of the OSV schema.

use std::ops::Bound;

use super::packages::Likeness;
use crate::link::{Catalog, Coverage, ProjectId, Ranges};
use crate::model::notes::{AffectedPackage, Event, EventKind};
use crate::model::text::pattern;
use crate::model::version::{Numbering, Version, VersionRange};

/// A fix may come in a major version that the archive does not have yet.
const MAJORS_AHEAD: u64 = 2;

/// How a project numbers its releases, and which major versions it has.
pub struct Scale<'a> {
    catalog: &'a Catalog,
    project: ProjectId,
    numbering: Numbering,
    lowest_major: u64,
    highest_major: u64,
}

impl<'a> Scale<'a> {
    /// `None` for a project with no numbered release.
    pub fn of(project: ProjectId, catalog: &'a Catalog) -> Option<Self> {
        let releases = catalog.projects[project]
            .releases
            .iter()
            .map(|&id| &catalog.releases[id].version);
        let majors = releases.filter(|it| it.is_numbered()).map(major);
        Some(Self {
            catalog,
            project,
            numbering: catalog.projects[project].numbering,
            lowest_major: majors.clone().min()?,
            highest_major: majors.max()?,
        })
    }

    /// `None` where nothing that the package says can be trusted.
    pub fn ranges(&self, package: &AffectedPackage, likeness: Likeness) -> Option<Ranges> {
        let mut all = Ranges {
            coverage: Coverage::Whole,
            ..Ranges::default()
        };
        for events in package.ranges.iter().chain(&package.custom_ranges) {
            let Some(one) = self.read(events) else {
                all.coverage = Coverage::Part;
                // Go's database repeats a range of pseudo-versions in the project's own numbers, as a custom range.
                all.is_incomplete |=
                    package.custom_ranges.is_empty() || package.custom_ranges.contains(events);
                continue;
            };
            if one.ends().next().is_none() {
                if self.may_take_every_version(package) {
                    all.unite(one);
                }
            } else if one.ends().any(|end| self.has_major_of(end)) {
                all.unite(one);
            } else {
                all.coverage = Coverage::Part;
            }
        }
        let listed = package
            .versions
            .iter()
            .filter_map(|text| self.version(text));
        all.add_listed(listed.filter(|it| self.has_major_of(it)));
        let is_empty = all.affected.is_empty() && all.listed.is_empty();
        if is_empty
            || (likeness == Likeness::Module && !self.is_numbered_with_project(package, &all))
        {
            return None;
        }
        Some(all)
    }

    /// `None` if one of the events has no version of this numbering.
    fn read(&self, events: &[Event]) -> Option<Ranges> {
        let mut sorted = Vec::new();
        let mut limits = Vec::new();
        for event in events {
            match (event.kind, event.version.as_str()) {
                (EventKind::Introduced, "0") => sorted.push((None, event.kind)),
                (EventKind::Limit, "*") => limits.push(None),
                (EventKind::Limit, text) => limits.push(Some(self.version(text)?)),
                (kind, text) => sorted.push((Some(self.version(text)?), kind)),
            }
        }
        sorted.sort();
        let limits: Option<Vec<_>> = limits.into_iter().collect();
        Some(spans(sorted, limits.and_then(|it| it.into_iter().max())))
    }

    fn version(&self, text: &str) -> Option<Version> {
        let version = Version::parse_in(text.trim_end_matches("+incompatible"), self.numbering)?;
        if version.is_pseudo_version() {
            None
        } else {
            Some(version)
        }
    }

    fn has_major_of(&self, version: &Version) -> bool {
        (self.lowest_major..=self.highest_major.saturating_add(MAJORS_AHEAD))
            .contains(&major(version))
    }

    /// In Go's database, "every version" is of one module. It also stands in for versions that Go cannot spell.
    fn may_take_every_version(&self, package: &AffectedPackage) -> bool {
        package.ecosystem != "Go"
            || (package.custom_ranges.is_empty()
                && major_of_module(&package.name).unwrap_or(1) == self.highest_major.max(1))
    }

    /// A module inside a repository has versions of its own, unless its path ends in the major version of a release
    /// that fixes it.
    fn is_numbered_with_project(&self, package: &AffectedPackage, ranges: &Ranges) -> bool {
        ranges.fixed.iter().any(|fixed| {
            major_of_module(&package.name) == Some(major(fixed))
                && self.catalog.find_release(self.project, fixed).is_some()
        })
    }
}

/// The events are in order, and `None` is the start of all versions.
fn spans(events: Vec<(Option<Version>, EventKind)>, limit: Option<Version>) -> Ranges {
    let mut ranges = Ranges {
        coverage: Coverage::Whole,
        ..Ranges::default()
    };
    let mut start = None;
    for (version, kind) in events {
        if limit.is_some() && version >= limit {
            break;
        }
        let to = match (kind, version) {
            (EventKind::Fixed, Some(version)) => {
                ranges.fixed.push(version.clone());
                Bound::Excluded(version)
            }
            (EventKind::LastAffected, Some(version)) => Bound::Included(version),
            (_, version) => {
                start.get_or_insert(version.map_or(Bound::Unbounded, Bound::Included));
                continue;
            }
        };
        ranges
            .affected
            .extend(start.take().map(|from| VersionRange { from, to }));
    }
    let to = limit.map_or(Bound::Unbounded, Bound::Excluded);
    ranges
        .affected
        .extend(start.map(|from| VersionRange { from, to }));
    ranges
}

fn major(version: &Version) -> u64 {
    version.numbers()[0]
}

/// The 3 of `go.etcd.io/etcd/v3`.
fn major_of_module(path: &str) -> Option<u64> {
    pattern!(r"[/.]v([0-9]+)$").captures(path)?[1].parse().ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::link::testing::catalog;
    use crate::link::{Declared, Id};

    /// The schema's own algorithm, on the minor numbers of versions.
    fn is_vulnerable(events: &[(EventKind, u8)], minor: u8) -> bool {
        let limits: Vec<_> = events
            .iter()
            .filter(|it| it.0 == EventKind::Limit)
            .collect();
        let mut sorted = events.to_vec();
        sorted.sort_by_key(|&(kind, at)| (at, kind));
        let mut is_open = false;
        for (kind, at) in sorted {
            match kind {
                EventKind::Introduced if minor >= at => is_open = true,
                EventKind::Fixed if minor >= at => is_open = false,
                EventKind::LastAffected if minor > at => is_open = false,
                _ => {}
            }
        }
        is_open && (limits.is_empty() || limits.iter().any(|limit| minor < limit.1))
    }

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn a_version_is_affected_as_the_schema_says(
            ranges in prop::collection::vec(prop::collection::btree_map(0..12_u8, prop::sample::select(
                &[EventKind::Introduced, EventKind::Introduced, EventKind::Fixed, EventKind::LastAffected, EventKind::Limit][..]
            ), 1..6), 1..3),
        ) {
            let ranges: Vec<Vec<_>> = ranges.iter().map(|it| it.iter().rev().map(|(&at, &kind)| (kind, at)).collect()).collect();
            let event = |&(kind, at): &(EventKind, u8)| Event { kind, version: format!("1.{at}.0") };
            let package = AffectedPackage {
                name: "shop".into(),
                ecosystem: "npm".into(),
                repository: None,
                ranges: ranges.iter().map(|events| events.iter().map(event).collect()).collect(),
                custom_ranges: Vec::new(),
                versions: Vec::new(),
            };
            let catalog = catalog("## 1.0.0");
            let read = Scale::of(ProjectId::new(0), &catalog).unwrap().ranges(&package, Likeness::Whole).unwrap_or_default();
            for minor in 0..13 {
                let version = Version::parse(&format!("1.{minor}.0")).unwrap();
                let is_affected = matches!(read.declare(&version), Some(Declared::Affected(_)));
                prop_assert_eq!(is_affected, ranges.iter().any(|events| is_vulnerable(events, minor)), "{}", version);
            }
        }
    }
}
