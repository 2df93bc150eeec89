//! Gathers the issues that the notes mention, and the changes and releases that mention each.

use std::borrow::Cow;

use compact_str::ToCompactString;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Archive, ChangeId, Issue, IssueId, Line, ReleaseId};
use crate::notes::{Evidence, Few, Mention};
use crate::reference::{ForgeItem, Reference, Repository};
use crate::slug::Slugs;
use crate::text::truncate;

/// One mention of an issue.
struct Sighting<'a> {
    reference: Cow<'a, Reference>,
    url: Option<&'a str>,
    release: ReleaseId,
    change: Option<ChangeId>,
}

pub struct Gathered {
    issues: Vec<Issue>,
    ids: HashMap<Reference, IssueId>,
    /// In the order in which each change mentions them.
    of_changes: Vec<(ChangeId, IssueId)>,
}

pub fn gather(archive: &Archive, groups_pages: bool) -> Gathered {
    let releases: Vec<_> = archive.release_ids().collect();
    let sightings: Vec<_> = releases
        .par_iter()
        .flat_map_iter(|&release| sightings(archive, release))
        .collect();
    let mut order: Vec<_> = (0..sightings.len()).collect();
    order.par_sort_by_cached_key(|&at| sort_key(&sightings[at].reference));

    let mut slugs = Slugs::reserving(&["index"]);
    let mut issues = Vec::new();
    let mut of_sightings = vec![None; sightings.len()];
    for same in order.chunk_by(|&a, &b| sightings[a].reference == sightings[b].reference) {
        let reference = sightings[same[0]].reference.clone().into_owned();
        let label = reference.to_compact_string();
        let slug = slugs.claim(&label);
        let linked = || {
            same.iter()
                .find_map(|&at| sightings[at].url)
                .map(String::from)
        };
        let mut issue = Issue {
            path: if groups_pages {
                format!("issues/{}.html#{slug}", group_of(&slug))
            } else {
                ["issues/", &slug, ".html"].concat()
            },
            url: if matches!(reference, Reference::Forge(_)) {
                None
            } else {
                linked()
            }
            .or_else(|| reference.well_known_url())
            .or_else(|| archive.trackers.url_of(&reference)),
            reference,
            label,
            changes: Few::new(),
            mentions: Vec::new(),
        };
        let mut seen = HashSet::default();
        for &at in same {
            match sightings[at].change {
                Some(change) if same.len() > 1 && !seen.insert(change) => {}
                Some(change) => {
                    issue.changes.push(change);
                    of_sightings[at] = Some((change, IssueId::new(issues.len())));
                }
                None => issue.mentions.push(sightings[at].release),
            }
        }
        issue.mentions.dedup();
        issues.push(issue);
    }
    let ids = issues
        .iter()
        .enumerate()
        .map(|(at, issue)| (issue.reference.clone(), IssueId::new(at)))
        .collect();
    Gathered {
        issues,
        ids,
        of_changes: of_sightings.into_iter().flatten().collect(),
    }
}

fn sightings(archive: &Archive, id: ReleaseId) -> impl Iterator<Item = Sighting<'_>> {
    let release = &archive[id];
    // A line that repeats a change word for word has nothing new to say.
    let is_news = move |line: &&Line| {
        let change = &archive[line.change];
        change.first_release() == id || line.entry.body.html != change.entry.body.html
    };
    let in_changes = release
        .lines
        .iter()
        .filter(is_news)
        .flat_map(|line| line.entry.body.mentions().map(|it| (it, Some(line.change))));
    let in_prose = release
        .parts
        .iter()
        .flat_map(|part| part.body.prose())
        .flat_map(|rich| rich.mentions())
        .map(|it| (it, None));
    in_changes.chain(in_prose).filter_map(move |(mention, change)| {
        let reference = archive.resolve(mention, release.repository.as_ref())?;
        let is_pull_request = matches!(&*reference, Reference::Forge(item) if archive.is_pull_request(item, mention));
        (!is_pull_request).then(|| Sighting { reference, url: mention.url.as_deref(), release: id, change })
    })
}

/// Keys of one tracker sort by number, so that SHOP-9 comes before SHOP-10.
fn sort_key(reference: &Reference) -> (u8, compact_str::CompactString, u64, Reference) {
    let label = reference.to_compact_string().to_ascii_lowercase();
    let prefix = label.trim_end_matches(|c: char| c.is_ascii_digit());
    let rank = match reference {
        Reference::Advisory(_) => 0,
        Reference::Ticket(_) | Reference::Bug(_) => 1,
        Reference::Forge(_) => 2,
    };
    (
        rank,
        prefix.into(),
        label[prefix.len()..].parse().unwrap_or(0),
        reference.clone(),
    )
}

/// A hundred keys in a row share a page, named for what they have in common: shop-358xx.
fn group_of(slug: &str) -> String {
    let digits = slug.len() - slug.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    format!("{}xx", &slug[..slug.len() - digits.min(2)])
}

impl Archive {
    pub(super) fn adopt_issues(&mut self, gathered: Gathered) {
        (self.issues, self.issue_ids) = (gathered.issues, gathered.ids);
        for (change, issue) in gathered.of_changes {
            self[change].issues.push(issue);
        }
    }

    /// What a mention in notes of `repository` refers to, unless it is only text after all.
    pub fn resolve<'a>(
        &self,
        mention: &'a Mention,
        repository: Option<&Repository>,
    ) -> Option<Cow<'a, Reference>> {
        match &mention.reference {
            Reference::Forge(item) if item.repository.is_none() => {
                Some(Cow::Owned(Reference::Forge(item.or_in(Some(repository?)))))
            }
            // `owner/name#12` is on the host of the notes' own repository.
            Reference::Forge(item)
                if mention.evidence == Evidence::Shape
                    && repository
                        .is_some_and(|own| !own.url().starts_with("https://github.com/")) =>
            {
                let repository = repository?.sibling(item.repository.as_ref()?.path());
                Some(Cow::Owned(Reference::Forge(ForgeItem {
                    repository,
                    ..*item
                })))
            }
            reference => self
                .trackers
                .believes(mention)
                .then_some(Cow::Borrowed(reference)),
        }
    }

    fn is_pull_request(&self, item: &ForgeItem, mention: &Mention) -> bool {
        match item.repository.as_ref().is_some_and(Repository::is_gitlab) {
            true => item.is_merge_request,
            false => {
                mention.evidence == Evidence::PullRequest || self.pull_requests.contains_key(item)
            }
        }
    }

    /// The notes have no title for an issue, so that of its first change stands in. A backport's often has a
    /// branch tag, so an original is preferred.
    pub fn issue_title(&self, id: IssueId) -> Option<Cow<'_, str>> {
        let changes = &self[id].changes;
        let original = changes
            .iter()
            .find(|&&change| self[change].original.is_none());
        let text = &self[*original.or(changes.first())?].entry.text;
        let start = &text[..text.floor_char_boundary(1000)];
        Some(truncate(start.lines().next().unwrap_or_default(), 200))
    }

    pub fn find_issue(&self, reference: &Reference) -> Option<IssueId> {
        self.issue_ids.get(reference).copied()
    }

    /// Every issue and pull request that a release mentions, each once, in the order of their labels.
    pub fn references(&self, release: ReleaseId) -> Vec<String> {
        let release = &self[release];
        let mentions = release
            .parts
            .iter()
            .flat_map(|part| part.body.texts())
            .flat_map(|rich| rich.mentions());
        let mut labels: Vec<_> = mentions
            .filter_map(|it| Some(self.resolve(it, release.repository.as_ref())?.to_string()))
            .collect();
        labels.sort();
        labels.dedup();
        labels
    }

    /// The issues that a release names outside its changes.
    pub fn issues_in_prose(&self, release: ReleaseId) -> impl Iterator<Item = IssueId> {
        let release = &self[release];
        let mentions = release
            .parts
            .iter()
            .flat_map(|part| part.body.prose())
            .flat_map(|rich| rich.mentions());
        mentions.filter_map(|mention| {
            self.find_issue(&*self.resolve(mention, release.repository.as_ref())?)
        })
    }
}
