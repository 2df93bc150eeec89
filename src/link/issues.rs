//! Gathers the issues that the notes mention, with the changes and releases that mention each, and the vulnerabilities
//! that only OSV files know.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use compact_str::{CompactString, ToCompactString};
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use rayon::prelude::*;

use super::reports::Reports;
use super::vulnerabilities::Vulnerabilities;
use super::{
    Catalog, ChangeId, Changes, IssueId, LinkedEntry, Project, ProjectId, Release, ReleaseId,
    Table, Trackers, Vulnerability, git,
};
use crate::model::mentions::reference_in;
use crate::model::notes::{Body, Few, Mention, PublicReport, Rich, Severity};
use crate::model::reference::{Reference, Repository};
use crate::model::text::has_whole_key;

pub struct Issues {
    /// Advisories, then keys, then the issues of forges; each by name and number.
    pub all: Table<IssueId, Issue>,
    /// An issue is there under each of its ids.
    ids: HashMap<Reference, IssueId>,
    of_changes: Table<ChangeId, Few<IssueId>>,
}

pub struct Issue {
    pub reference: Reference,
    pub label: CompactString,
    aliases: Box<[Reference]>,
    /// Its page in its tracker.
    pub url: Option<String>,
    pub changes: Few<ChangeId>,
    /// The releases that name it in prose, or in a change that does not fix it.
    pub mentions: Vec<ReleaseId>,
    /// Those of them that say they are open to it.
    pub affected: Vec<ReleaseId>,
    /// Those whose notes name it or that an OSV file has it for, in order.
    pub projects: Few<ProjectId>,
    /// What an export of its tracker says.
    pub report: Option<Box<PublicReport>>,
    /// What OSV files say.
    pub vulnerability: Option<Arc<Vulnerability>>,
}

/// One mention of an issue.
struct Sighting<'a> {
    /// The same for all ids and spellings of the issue.
    reference: Cow<'a, Reference>,
    written: &'a Reference,
    url: Option<&'a str>,
    release: ReleaseId,
    change: Option<ChangeId>,
}

/// The tables that issues are gathered from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub catalog: &'a Catalog,
    pub changes: &'a Changes,
    pub trackers: &'a Trackers,
    pub reports: &'a Reports<'a>,
    pub vulnerabilities: &'a Vulnerabilities,
}

pub fn issues(sources: Sources) -> Issues {
    let releases: Vec<_> = sources.catalog.releases.ids().collect();
    let sightings: Vec<_> = releases
        .par_iter()
        .flat_map_iter(|&release| sources.sightings(release))
        .collect();
    let mut sorted: Vec<_> = sightings.iter().collect();
    sorted.par_sort_by_cached_key(|sighting| SortKey::of(&sighting.reference));
    let same_issues = sorted.par_chunk_by(|a, b| a.reference == b.reference);
    let named = same_issues.map(|same| sources.issue(&same[0].reference, same));
    let all: Table<IssueId, _> = sources.with_unnamed_vulnerabilities(named.collect()).into();
    let mut ids = HashMap::with_capacity(all.len());
    for (id, issue) in all.iter() {
        ids.extend(issue.references().map(|reference| (reference.clone(), id)));
    }

    let mut of_changes = Table::filled(Few::new(), sources.changes.all.len());
    let mut seen = HashSet::with_capacity(sightings.len());
    for sighting in &sightings {
        let Some(change) = sighting.change else {
            continue;
        };
        let issue = ids[&*sighting.reference];
        if seen.insert((change, issue)) {
            of_changes[change].push(issue);
        }
    }
    Issues {
        all,
        ids,
        of_changes,
    }
}

impl<'a> Sources<'a> {
    fn with_unnamed_vulnerabilities(self, mut named: Vec<Issue>) -> Vec<Issue> {
        let others = named.split_off(named.partition_point(|it| it.reference.is_advisory()));
        let mut advisories = named;
        let seen: HashSet<_> = advisories.iter().map(|it| it.reference.clone()).collect();
        let unnamed = self
            .vulnerabilities
            .all
            .iter()
            .filter(|vulnerability| !seen.contains(&vulnerability.id));
        advisories.extend(unnamed.map(|vulnerability| self.issue(&vulnerability.id, &[])));
        advisories.sort_by(|a, b| SortKey::of(&a.reference).cmp(&SortKey::of(&b.reference)));
        advisories.extend(others);
        advisories
    }

    fn issue(self, reference: &Reference, sightings: &[&Sighting]) -> Issue {
        let vulnerability = self.vulnerabilities.of(reference);
        let (reference, aliases) = match vulnerability {
            Some(vulnerability) => (reference, vulnerability.aliases.to_vec()),
            None => spellings(reference, sightings),
        };
        let mut changes: Few<_> = sightings
            .iter()
            .filter_map(|sighting| sighting.change)
            .collect();
        if changes.len() > 1 {
            let mut seen = HashSet::default();
            changes.retain(|change| seen.insert(*change));
        }
        let in_prose = sightings
            .iter()
            .filter(|sighting| sighting.change.is_none());
        let mut mentions: Vec<_> = in_prose.map(|sighting| sighting.release).collect();
        mentions.dedup();
        let mut affected = mentions.clone();
        affected.retain(|&id| {
            let mut bodies = self.catalog.releases[id].bodies();
            bodies.any(|body| {
                let mut ids = [reference].into_iter().chain(&aliases);
                ids.any(|it| body.affected_by.contains(it))
            })
        });
        let mut projects: Few<_> = sightings
            .iter()
            .map(|it| self.catalog.releases[it.release].project)
            .collect();
        projects.extend(
            vulnerability
                .iter()
                .flat_map(|it| it.projects.iter().copied()),
        );
        projects.sort_unstable();
        projects.dedup();
        projects.shrink_to_fit();
        Issue {
            reference: reference.clone(),
            label: reference.to_compact_string(),
            aliases: aliases.into(),
            url: self.url(reference, sightings),
            changes,
            mentions,
            affected,
            projects,
            report: self.reports.of(reference).cloned().map(Box::new),
            vulnerability: vulnerability.cloned(),
        }
    }

    fn url(self, reference: &Reference, sightings: &[&Sighting]) -> Option<String> {
        // A link to one comment of a forge's issue is not the issue's own URL.
        // Nor is a link that took a bug for a ticket, where the notes know the bug.
        let own = sightings
            .iter()
            .filter(|it| it.written == reference || it.written.as_bug().is_none());
        let mut urls = own.filter_map(|sighting| sighting.url);
        if let Some(written) =
            urls.find(|url| !matches!(reference, Reference::Forge(_)) || !url.contains('#'))
        {
            return Some(written.into());
        }
        match self.vulnerabilities.of(reference) {
            // No public database has an id of the vendor's own.
            Some(vulnerability)
                if reference_in(&reference.to_string()).as_ref() != Some(reference) =>
            {
                vulnerability.url.clone()
            }
            _ => reference
                .well_known_url()
                .or_else(|| self.trackers.url_of(reference)),
        }
    }

    fn sightings(self, id: ReleaseId) -> Vec<Sighting<'a>> {
        let release = &self.catalog.releases[id];
        let project = &self.catalog.projects[release.project];
        let mut sightings = Vec::new();
        let mut add = |text: &'a Rich, linked: Option<&LinkedEntry>| {
            for mention in text.mentions() {
                let Some(reference) = self.trackers.resolve(mention, release.repository.as_ref())
                else {
                    continue;
                };
                if is_pull_request(&reference, mention, self.changes, release, project)
                    && self.reports.of(&reference).is_none()
                {
                    continue;
                }
                let fixing =
                    linked.filter(|it| !it.entry.details().only_named.contains(&mention.reference));
                sightings.push(Sighting {
                    reference: match self.vulnerabilities.of(&reference) {
                        Some(vulnerability) => Cow::Borrowed(&vulnerability.id),
                        None => reference.as_bug().map_or(reference, Cow::Owned),
                    },
                    written: &mention.reference,
                    url: mention.url.as_deref(),
                    release: id,
                    change: fixing.map(|it| it.change),
                });
            }
        };
        let entries = self.changes.entries(id).iter();
        for linked in entries.filter(|linked| says_something_new(linked, id, self.changes)) {
            add(&linked.entry.body, Some(linked));
        }
        for text in release.bodies().flat_map(Body::prose) {
            add(text, None);
        }
        sightings
    }
}

/// The reference that names an issue, and its aliases. `BZ-2096106` names a bug only where no note calls it a bug.
fn spellings<'a>(
    reference: &'a Reference,
    sightings: &[&Sighting<'a>],
) -> (&'a Reference, Vec<Reference>) {
    let written = || sightings.iter().map(|it| it.written);
    let as_tickets: BTreeSet<_> = written().filter(|it| it.as_bug().is_some()).collect();
    let name = match as_tickets.first() {
        Some(&ticket) if written().all(|it| as_tickets.contains(it)) => ticket,
        _ => reference,
    };
    let all = [reference].into_iter().chain(as_tickets);
    (name, all.filter(|&it| it != name).cloned().collect())
}

/// An entry that repeats an earlier release word for word has nothing new to say.
fn says_something_new(linked: &LinkedEntry, release: ReleaseId, changes: &Changes) -> bool {
    let change = &changes.all[linked.change];
    change.first_release == release || linked.entry.body.html != change.entry.body.html
}

/// Some forges number pull requests apart. Elsewhere a number is a pull request if its line shows that, or
/// if some change has it as its own, or if git shows it merged.
fn is_pull_request(
    reference: &Reference,
    mention: &Mention,
    changes: &Changes,
    release: &Release,
    project: &Project,
) -> bool {
    let Reference::Forge(item) = reference else {
        return false;
    };
    if item
        .repository
        .as_ref()
        .is_some_and(Repository::numbers_apart)
    {
        return item.is_merge_request;
    }
    git::shows_pull_request(mention.role, item, release, project)
        || !changes.of_pull_request(item).is_empty()
        || git::is_pull_request(item, project)
}

/// Keys of one tracker sort by number, so that SHOP-9 comes before SHOP-10.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey<'a> {
    kind: u8,
    prefix: CompactString,
    number: u64,
    reference: &'a Reference,
}

impl<'a> SortKey<'a> {
    fn of(reference: &'a Reference) -> Self {
        let label = reference.to_compact_string().to_ascii_lowercase();
        let prefix = label.trim_end_matches(|c: char| c.is_ascii_digit());
        let kind = match reference {
            Reference::Advisory(_) => 0,
            Reference::Ticket(_) | Reference::Bug { .. } => 1,
            Reference::Forge(_) => 2,
        };
        Self {
            kind,
            prefix: prefix.into(),
            number: label[prefix.len()..].parse().unwrap_or(0),
            reference,
        }
    }
}

impl Issues {
    pub fn find(&self, reference: &Reference) -> Option<IssueId> {
        let found = self.ids.get(reference);
        found
            .or_else(|| self.ids.get(&reference.as_bug()?))
            .copied()
    }

    /// In the order in which the change mentions them.
    pub fn of_change(&self, change: ChangeId) -> &[IssueId] {
        &self.of_changes[change]
    }

    pub fn advisories_of(&self, change: ChangeId) -> impl Iterator<Item = IssueId> {
        let named = self.of_change(change).iter().copied();
        named.filter(|&issue| self.all[issue].reference.is_advisory())
    }

    /// Those of the security page: all but the withdrawn ones that no note names.
    pub fn advisories(&self) -> impl Iterator<Item = IssueId> {
        let all = self
            .all
            .iter()
            .take_while(|(_, issue)| issue.reference.is_advisory());
        all.filter(|(_, issue)| issue.is_named_in_notes() || !issue.is_withdrawn())
            .map(|(id, _)| id)
    }
}

impl Issue {
    /// Its own, and then its aliases.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        [&self.reference].into_iter().chain(&self.aliases)
    }

    pub fn aliases(&self) -> &[Reference] {
        &self.aliases
    }

    /// Whether a text has one of its keys.
    pub fn is_named_in(&self, text: &str) -> bool {
        has_whole_key(text, &self.label)
            || self
                .aliases()
                .iter()
                .any(|id| has_whole_key(text, &id.to_string()))
    }

    pub fn is_named_in_notes(&self) -> bool {
        !self.changes.is_empty() || !self.mentions.is_empty()
    }

    pub fn is_withdrawn(&self) -> bool {
        self.vulnerability
            .as_ref()
            .is_some_and(|vulnerability| vulnerability.is_withdrawn)
    }

    pub fn severity(&self) -> Option<Severity> {
        self.vulnerability.as_ref()?.severity
    }

    /// The words that stand beside it: its severity, its state in its tracker, and its labels there.
    pub fn tags(&self) -> Vec<&str> {
        let mut tags = Vec::from_iter(self.severity().map(Severity::name));
        if self.is_withdrawn() {
            tags.push("withdrawn");
        }
        if let Some(report) = &self.report {
            tags.extend(
                report
                    .state
                    .iter()
                    .chain(&report.labels)
                    .map(CompactString::as_str),
            );
        }
        tags
    }

    /// The releases that first list each of its changes, and those that name it in prose.
    pub fn releases(&self, changes: &Changes) -> impl Iterator<Item = ReleaseId> {
        let of_changes = self
            .changes
            .iter()
            .map(|&change| changes.all[change].first_release);
        of_changes.chain(self.mentions.iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use crate::link::testing::archive;

    /// Each issue with its counts of changes and of mentions.
    fn issues(changelog: &str) -> Vec<String> {
        let issues = archive(changelog).issues;
        issues
            .all
            .rows()
            .iter()
            .map(|it| format!("{} {} {}", it.label, it.changes.len(), it.mentions.len()))
            .collect()
    }

    #[test]
    fn issues_are_sorted_and_a_pull_request_is_none() {
        let found = issues(
            "## 1.0.0\nMind SHOP-10.\n- SHOP-10: a, fixes #3 (#4)\n- SHOP-9: CVE-2024-1000 after #4",
        );
        assert_eq!(
            found,
            [
                "CVE-2024-1000 1 0",
                "SHOP-9 1 0",
                "SHOP-10 1 1",
                "acme/shop#3 1 0"
            ]
        );
    }

    #[test]
    fn what_only_looks_like_a_key_is_none() {
        assert_eq!(issues("## 1.0.0\n- Support the MODEL-3 till"), [""; 0]);
    }
}
