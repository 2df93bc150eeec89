//! Turns the events of an advisory's ranges into spans of a project's versions, by the rules of the OSV schema.

use std::ops::Bound;

use super::go;
use super::packages::{Identity, Likeness, is_distribution};
use crate::link::{Catalog, Coverage, ProjectId, Ranges, Release};
use crate::model::notes::{AffectedPackage, Event, EventKind};
use crate::model::release_name::Tag;
use crate::model::version::{Numbering, Version, VersionRange};

/// A project, as advisories are held against it.
pub struct Subject<'a> {
    catalog: &'a Catalog,
    pub project: ProjectId,
    pub identity: Identity,
    numbering: Numbering,
    /// The numbered ones, in order. Never empty.
    releases: Vec<&'a Release>,
}

impl<'a> Subject<'a> {
    /// `None` for a project with no numbered release.
    pub fn of(project: ProjectId, identity: Identity, catalog: &'a Catalog) -> Option<Self> {
        let ids = catalog.projects[project].releases.iter();
        let mut releases: Vec<_> = ids.map(|&id| &catalog.releases[id]).collect();
        releases.retain(|release| release.version.is_numbered());
        (!releases.is_empty()).then_some(Self {
            catalog,
            project,
            identity,
            numbering: catalog.projects[project].numbering,
            releases,
        })
    }

    /// `None` where it is about versions that are not the project's.
    pub fn ranges(&self, package: &AffectedPackage, likeness: Likeness) -> Option<Ranges> {
        let mut all = if package.ecosystem == "Go" {
            self.of_module(package)?
        } else {
            self.read_all(&package.ranges)
        };
        all.add_listed(package.versions.iter().filter_map(|it| self.listed(it)));
        if is_distribution(&package.ecosystem) {
            // A fix that this changelog lacks was made for another release of the distribution.
            let is_draft = |fixed: &Version| self.catalog.drafts.iter().any(|it| it.covers(fixed));
            all.fixed
                .retain(|fixed| self.has_release(fixed) || is_draft(fixed));
        }
        // A module inside a repository has versions of its own, unless its path ends in the major version of a release
        // that fixes it.
        let (_, major) = go::split_major(&package.name);
        let is_own_fix = |it: &Version| major == Some(it.numbers()[0]) && self.has_release(it);
        (likeness != Likeness::Module || all.fixed.iter().any(is_own_fix)).then_some(all)
    }

    /// Where Go cannot spell a project's versions, its database gives them as custom ranges. "Every version" or
    /// pseudo-versions then stand in for those.
    fn of_module(&self, package: &AffectedPackage) -> Option<Ranges> {
        let mut own = self.read_all(&package.ranges);
        if own.fixed.iter().any(|fixed| self.is_apart(fixed)) {
            own = Ranges {
                coverage: Coverage::Part,
                is_incomplete: true,
                ..Ranges::default()
            };
        }
        let majors = go::majors(&package.name, &own);
        let is_in_module = |it: &&Release| (majors[0]..=majors[1]).contains(&it.version.minor()[0]);
        let has_releases = self.releases.iter().any(is_in_module);
        if package.custom_ranges.is_empty() {
            if self
                .releases
                .iter()
                .any(|it| it.version.minor()[0] > majors[1])
                || majors[0] > 0
            {
                go::close_open_ends(&mut own, majors, self.numbering);
            }
            return has_releases.then_some(own);
        }
        let mut custom = self.read_all(&package.custom_ranges);
        if own.is_incomplete {
            custom.coverage = Coverage::Part;
        } else if has_releases && own.ends().next().is_some() {
            go::close_open_ends(&mut own, majors, self.numbering);
            custom.unite(own);
        }
        Some(custom)
    }

    fn read_all(&self, ranges: &[Vec<Event>]) -> Ranges {
        let mut all = Ranges {
            coverage: Coverage::Whole,
            ..Ranges::default()
        };
        for events in ranges {
            match self.read(events) {
                Some(one) => all.unite(one),
                None => (all.coverage, all.is_incomplete) = (Coverage::Part, true),
            }
        }
        all
    }

    /// `None` if one of the events has no version of this numbering.
    fn read(&self, events: &[Event]) -> Option<Ranges> {
        let mut sorted = Vec::new();
        let mut limits = Vec::new();
        for event in events {
            match (event.kind, event.version.as_str()) {
                // The second is the least version of SemVer.
                (EventKind::Introduced, "0" | "0.0.0-0") => sorted.push((None, event.kind)),
                (EventKind::Limit, text) if text.contains('*') => limits.push(None),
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
        let above = self.releases.partition_point(|it| it.version <= version);
        match self.releases.get(above) {
            Some(next) if go::is_misplaced(&version, next) => None,
            _ => Some(version),
        }
    }

    fn is_apart(&self, version: &Version) -> bool {
        let above = self.releases.partition_point(|it| it.version <= *version);
        let (earlier, later) = self.releases.split_at(above);
        later
            .first()
            .is_some_and(|next| go::is_apart(version, earlier.last().copied(), next))
    }

    /// Beside a range of commits, the list has the names of tags.
    fn listed(&self, text: &str) -> Option<Version> {
        let of_tag = || {
            let Tag { package, version } = Tag::parse_known(text)?;
            let is_own = package.is_none_or(|name| self.identity.is_called(&name));
            is_own.then(|| version.read_in(self.numbering))
        };
        self.version(text).or_else(of_tag)
    }

    fn has_release(&self, version: &Version) -> bool {
        self.catalog.find_release(self.project, version).is_some()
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
            let identity = Identity::of(&catalog.projects[ProjectId::new(0)], []);
            let read = Subject::of(ProjectId::new(0), identity, &catalog).unwrap().ranges(&package, Likeness::Whole).unwrap_or_default();
            for minor in 0..13 {
                let version = Version::parse(&format!("1.{minor}.0")).unwrap();
                let is_affected = matches!(read.declare(&version), Some(Declared::Affected(_)));
                prop_assert_eq!(is_affected, ranges.iter().any(|events| is_vulnerable(events, minor)), "{}", version);
            }
        }
    }
}
