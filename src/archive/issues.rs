//! Gathers the issues that the notes mention, and the changes and releases that mention each.

use std::borrow::Cow;

use compact_str::{CompactString, ToCompactString};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{
    Catalog, ChangeId, Changes, IssueId, LinkedEntry, Project, ReleaseId, Table, Trackers, git,
};
use crate::notes::{Body, Few, Mention, Rich, Role};
use crate::reference::{Reference, Repository};

pub struct Issues {
    /// Advisories, then keys, then the issues of forges; each by name and number.
    pub all: Table<IssueId, Issue>,
    ids: HashMap<Reference, IssueId>,
    of_changes: Table<ChangeId, Few<IssueId>>,
}

pub struct Issue {
    pub reference: Reference,
    pub label: CompactString,
    /// Its page in its tracker.
    pub url: Option<String>,
    pub changes: Few<ChangeId>,
    /// The releases that name it in prose, or in a change that does not fix it.
    pub mentions: Vec<ReleaseId>,
    /// Those of them that say they are open to it.
    pub affected: Vec<ReleaseId>,
}

/// One mention of an issue.
struct Sighting<'a> {
    reference: Cow<'a, Reference>,
    url: Option<&'a str>,
    release: ReleaseId,
    change: Option<ChangeId>,
}

pub fn issues(catalog: &Catalog, changes: &Changes, trackers: &Trackers) -> Issues {
    let releases: Vec<_> = catalog.releases.ids().collect();
    let sightings: Vec<_> = releases
        .par_iter()
        .flat_map_iter(|&release| sightings(release, catalog, changes, trackers))
        .collect();
    let mut sorted: Vec<_> = sightings.iter().collect();
    sorted.par_sort_by_cached_key(|sighting| SortKey::of(&sighting.reference));
    let same_issues = sorted.chunk_by(|a, b| a.reference == b.reference);
    let all: Table<IssueId, _> = same_issues
        .map(|same| issue(same, catalog, trackers))
        .collect();
    let ids: HashMap<_, _> = all
        .iter()
        .map(|(id, issue)| (issue.reference.clone(), id))
        .collect();

    let mut of_changes = Table::filled(Few::new(), changes.all.len());
    let mut seen = HashSet::default();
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

fn issue(sightings: &[&Sighting], catalog: &Catalog, trackers: &Trackers) -> Issue {
    let reference = sightings[0].reference.clone().into_owned();
    // A link to one comment of a forge's issue is not the issue's own address.
    let mut urls = sightings.iter().filter_map(|sighting| sighting.url);
    let written = urls
        .find(|url| !matches!(reference, Reference::Forge(_)) || !url.contains('#'))
        .map(String::from);
    let url = written
        .or_else(|| reference.well_known_url())
        .or_else(|| trackers.url_of(&reference));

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
        catalog.releases[id]
            .bodies()
            .any(|body| body.affected_by.contains(&reference))
    });
    Issue {
        label: reference.to_compact_string(),
        reference,
        url,
        changes,
        mentions,
        affected,
    }
}

fn sightings<'a>(
    id: ReleaseId,
    catalog: &'a Catalog,
    changes: &'a Changes,
    trackers: &Trackers,
) -> Vec<Sighting<'a>> {
    let release = &catalog.releases[id];
    let mut sightings = Vec::new();
    let mut add = |text: &'a Rich, linked: Option<&LinkedEntry>| {
        for mention in text.mentions() {
            let Some(reference) = trackers.resolve(mention, release.repository.as_ref()) else {
                continue;
            };
            if !is_pull_request(
                &reference,
                mention,
                changes,
                &catalog.projects[release.project],
            ) {
                let fixing =
                    linked.filter(|it| !it.entry.details().only_named.contains(&mention.reference));
                sightings.push(Sighting {
                    reference,
                    url: mention.url.as_deref(),
                    release: id,
                    change: fixing.map(|it| it.change),
                });
            }
        }
    };
    for linked in changes
        .entries(id)
        .iter()
        .filter(|linked| says_something_new(linked, id, changes))
    {
        add(&linked.entry.body, Some(linked));
    }
    for text in release.bodies().flat_map(Body::prose) {
        add(text, None);
    }
    sightings
}

/// An entry that repeats an earlier release word for word has nothing new to say.
fn says_something_new(linked: &LinkedEntry, release: ReleaseId, changes: &Changes) -> bool {
    let change = &changes.all[linked.change];
    change.first_release == release || linked.entry.body.html != change.entry.body.html
}

/// Some forges number pull requests apart. Elsewhere a number is a pull request if its place shows that, or
/// if some change has it as its own, or if git shows it merged.
fn is_pull_request(
    reference: &Reference,
    mention: &Mention,
    changes: &Changes,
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
    mention.role == Role::PullRequest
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
        self.ids.get(reference).copied()
    }

    /// In the order in which the change mentions them.
    pub fn of_change(&self, change: ChangeId) -> &[IssueId] {
        &self.of_changes[change]
    }

    pub fn advisories_of(&self, change: ChangeId) -> impl Iterator<Item = IssueId> {
        let named = self.of_change(change).iter().copied();
        named.filter(|&issue| self.all[issue].reference.is_advisory())
    }

    /// How many of the first issues are advisories.
    pub fn advisory_count(&self) -> usize {
        self.all
            .rows()
            .partition_point(|issue| issue.reference.is_advisory())
    }
}

impl Issue {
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
    use crate::archive::testing::archive;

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
