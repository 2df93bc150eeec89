//! Gathers the versions that each advisory says are affected and fixed.

use std::ops::Bound;

use foldhash::HashMap;

use super::{Catalog, Changes, IssueId, Issues, ProjectId, Release, ReleaseId};
use crate::diagnostic::Diagnostic;
use crate::notes::{Entry, ProductRanges};
use crate::version::{Version, VersionRange};

/// More are no advisory's, and each release is held against every one.
const MAX_RANGES: usize = 200;

#[derive(Default)]
pub struct RangeTable(HashMap<(IssueId, ProjectId), Ranges>);

/// What an advisory declares for one project.
#[derive(Default)]
pub struct Ranges {
    pub affected: Vec<VersionRange>,
    /// In order.
    pub fixed: Vec<Version>,
}

/// What ranges say of one version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declared<'a> {
    Fixed(&'a Version),
    Affected(&'a VersionRange),
    /// Its stream is fixed in this later version.
    FixedLater(&'a Version),
    /// This version is called both affected and fixed.
    Contradictory(&'a Version),
    /// Its stream is newer than this, the last fixed version.
    AfterAll(&'a Version),
}

pub fn ranges(
    catalog: &Catalog,
    changes: &Changes,
    issues: &Issues,
    diagnostics: &mut Vec<Diagnostic>,
) -> RangeTable {
    let mut table = RangeTable::default();
    for (id, release) in catalog.releases.iter() {
        for linked in changes
            .entries(id)
            .iter()
            .filter(|it| !it.entry.details().ranges.is_empty())
        {
            let own = Ranges::of_entry(&linked.entry, release, catalog);
            for issue in issues.advisories_of(linked.change) {
                if let Some(Declared::Affected(_) | Declared::Contradictory(_)) =
                    own.declare(&release.version)
                {
                    diagnostics.push(listed_but_affected(&issues.all[issue].label, id, catalog));
                }
                if !own.affected.is_empty() || !own.fixed.is_empty() {
                    table
                        .0
                        .entry((issue, release.project))
                        .or_default()
                        .add(&own.affected, &own.fixed);
                }
            }
        }
    }
    table
}

fn listed_but_affected(advisory: &str, release: ReleaseId, catalog: &Catalog) -> Diagnostic {
    let version = &catalog.releases[release].version;
    let message =
        format!("{version} lists {advisory} as fixed, but is among its affected versions");
    let remedy = "correct the versions, or move the section under \"Known issues\"; until then the versions are believed";
    catalog.warning(release, message, remedy)
}

impl RangeTable {
    pub fn of(&self, issue: IssueId, project: ProjectId) -> Option<&Ranges> {
        self.0.get(&(issue, project))
    }
}

impl Ranges {
    /// Those of an entry that are about the project of its release.
    pub fn of_entry(entry: &Entry, release: &Release, catalog: &Catalog) -> Self {
        let numbering = catalog.projects[release.project].numbering;
        let mut own = Self::default();
        for product in &entry.details().ranges {
            let affected: Vec<_> = product
                .affected
                .iter()
                .map(|it| it.read_in(numbering))
                .collect();
            let fixed: Vec<_> = product
                .fixed
                .iter()
                .map(|it| it.read_in(numbering))
                .collect();
            if is_own_product(product, release, catalog) {
                own.add(&affected, &fixed);
            }
        }
        own
    }

    fn add(&mut self, affected: &[VersionRange], fixed: &[Version]) {
        for range in affected {
            if self.affected.len() < MAX_RANGES && !self.affected.contains(range) {
                self.affected.push(range.clone());
            }
        }
        self.fixed.extend_from_slice(fixed);
        self.fixed.sort();
        self.fixed.dedup();
        self.fixed.truncate(MAX_RANGES);
    }

    /// The releases of the archive that it calls fixed.
    pub fn fixed_releases(&self, project: ProjectId, catalog: &Catalog) -> Vec<ReleaseId> {
        self.fixed
            .iter()
            .filter_map(|version| catalog.find_release(project, version))
            .collect()
    }

    /// The first fixed version in the stream of this one.
    pub fn fixed_in_stream_of(&self, version: &Version) -> Option<&Version> {
        self.fixed
            .iter()
            .find(|fixed| fixed.series() == version.series())
    }

    /// Advisories write "1.3.0 and earlier" beside "fixed in 1.2.5", so a fix outranks a range that ends in another
    /// stream.
    pub fn declare(&self, version: &Version) -> Option<Declared<'_>> {
        let mut affecting = self.affected.iter().filter(|range| range.contains(version));
        let ends_in_its_stream = |range: &VersionRange| matches!(&range.to, Bound::Included(end) | Bound::Excluded(end) if end.series() == version.series());
        let own_fix = self.fixed_in_stream_of(version);
        if let Some(fixed) = own_fix
            && version.precedence(fixed).is_ge()
        {
            return Some(if affecting.any(ends_in_its_stream) {
                Declared::Contradictory(fixed)
            } else {
                Declared::Fixed(fixed)
            });
        }
        let last_fix = self.fixed.last();
        let is_after_all = last_fix.is_some_and(|last| last.series() < version.series());
        // "1.0 and later" ends with the last fix.
        let affecting = affecting.filter(|range| !is_after_all || range.to != Bound::Unbounded);
        if let Some(range) = affecting.min_by_key(|range| !ends_in_its_stream(range)) {
            return Some(Declared::Affected(range));
        }
        if is_after_all {
            return last_fix.map(Declared::AfterAll);
        }
        own_fix.map(Declared::FixedLater)
    }
}

/// An advisory may give the versions of a dependency. Those of the project are fixed in the release's own stream or,
/// where none is called fixed, end in it.
fn is_own_product(product: &ProductRanges, release: &Release, catalog: &Catalog) -> bool {
    let numbering = catalog.projects[release.project].numbering;
    let is_in_own_stream =
        |version: &Version| version.read_in(numbering).series() == release.version.series();
    if product.fixed.is_empty() {
        product
            .affected
            .iter()
            .flat_map(VersionRange::ends)
            .any(is_in_own_stream)
    } else {
        product.fixed.iter().any(is_in_own_stream)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::archive::Id;
    use crate::archive::testing::archive;

    #[test]
    fn what_ranges_say_of_a_version() {
        let archive = archive(
            "## 1.3.1\n### CVE-2024-1000: Baskets leak\nAffected:\n- till <= 1.3.0\n- till 1.1.0 - 1.1.7\n- proxy < 9.0.1\n\n\
             Fixed:\n- till 1.3.1, 1.2.5, 1.1.7\n- proxy 9.0.1",
        );
        let ranges = archive
            .ranges
            .of(IssueId::new(0), ProjectId::new(0))
            .unwrap();
        for (version, expected) in [
            ("0.9.0", "Affected"),
            ("1.1.7", "Contradictory"),
            ("1.1.8", "Fixed"),
            ("1.2.4", "Affected"),
            ("1.2.5", "Fixed"),
            ("1.3.1-rc.1", "FixedLater"),
            ("1.4.0", "AfterAll"),
        ] {
            let found = ranges.declare(&Version::parse(version).unwrap()).unwrap();
            assert!(
                format!("{found:?}").starts_with(&format!("{expected}(")),
                "{version}: {found:?}"
            );
        }
    }
}
