//! Gathers the versions that each advisory says are affected and fixed, from OSV files and from the notes.

mod declared;

use foldhash::HashMap;

pub use self::declared::{Coverage, Declared, Ranges};
use super::{Catalog, Changes, Issue, IssueId, Issues, ProjectId, Release, ReleaseId};
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::{Entry, ProductRanges};
use crate::model::version::{Version, VersionRange};

/// More are no advisory section's, and each release is held against every one.
const MAX_RANGES: usize = 200;

#[derive(Default)]
pub struct RangeTable(HashMap<(IssueId, ProjectId), Ranges>);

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
    // A file of data outranks the notes.
    for (id, issue) in issues.all.iter() {
        for (&project, ranges) in issue
            .vulnerability
            .iter()
            .flat_map(|vulnerability| &vulnerability.ranges)
        {
            diagnostics.extend(disagreements(issue, project, ranges, catalog, changes));
            let known = table.0.entry((id, project)).or_default();
            if ranges.affected.is_empty() && ranges.listed.is_empty() {
                known.is_incomplete = true;
            } else {
                *known = ranges.clone();
            }
        }
        let mut all = issue
            .projects
            .iter()
            .filter_map(|&project| table.of(id, project));
        if all.any(|it| it.is_incomplete) {
            diagnostics.push(not_read_whole(&issue.label));
        }
    }
    table
}

/// A warning for each stream whose notes first list the fix in another release than the ranges of an OSV file do.
fn disagreements(
    issue: &Issue,
    project: ProjectId,
    ranges: &Ranges,
    catalog: &Catalog,
    changes: &Changes,
) -> Vec<Diagnostic> {
    let mut listings: Vec<_> = issue
        .changes
        .iter()
        .map(|&id| changes.all[id].first_release)
        .collect();
    listings
        .retain(|&id| catalog.releases[id].project == project && catalog.releases[id].is_shipped());
    listings.sort_unstable();
    listings.dedup_by_key(|id| catalog.releases[*id].stream);
    let mut warnings = Vec::new();
    for id in listings {
        let version = &catalog.releases[id].version;
        let declared = match ranges.declare(version) {
            Some(Declared::Affected(_)) => "says that this version is affected".to_owned(),
            Some(Declared::Fixed(fixed) | Declared::Unaffected(fixed))
                if version.is_patch() && !fixed.has_numbers_of(version) =>
            {
                format!("says that the fix shipped in {fixed}")
            }
            _ => continue,
        };
        let message = format!(
            "the release notes of {version} list {} as fixed, but the OSV record {declared}",
            issue.label
        );
        warnings.push(catalog.warning(
            id,
            message,
            "correct the release notes or the OSV record; until then, relsite trusts the OSV record",
        ));
    }
    warnings
}

fn not_read_whole(advisory: &str) -> Diagnostic {
    let message = format!(
        "some version ranges of {advisory} could not be read, so answers based on its ranges are at best \"likely\""
    );
    let remedy = format!(
        "write the ranges with this project's version numbers instead of commits or other text, \
         and list at most {MAX_RANGES} ranges in the release notes"
    );
    Diagnostic::warning(message, remedy)
}

fn listed_but_affected(advisory: &str, release: ReleaseId, catalog: &Catalog) -> Diagnostic {
    let version = &catalog.releases[release].version;
    let message = format!(
        "the release notes of {version} list {advisory} as fixed, but the advisory's affected versions include {version}"
    );
    let remedy = "correct the affected versions, or move the section under \"Known issues\"; until then, relsite trusts the affected versions";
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
            if self.affected.len() <= MAX_RANGES && !self.affected.contains(range) {
                self.affected.push(range.clone());
            }
        }
        self.fixed.extend_from_slice(fixed);
        self.fixed.sort();
        self.fixed.dedup();
        self.fixed.truncate(MAX_RANGES + 1);
        self.is_incomplete = self.affected.len().max(self.fixed.len()) > MAX_RANGES;
    }

    /// The releases of the archive that it calls fixed.
    pub fn fixed_releases(&self, project: ProjectId, catalog: &Catalog) -> Vec<ReleaseId> {
        self.fixed
            .iter()
            .filter_map(|version| catalog.find_release(project, version))
            .collect()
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
    use crate::link::Id;
    use crate::link::testing::archive;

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
