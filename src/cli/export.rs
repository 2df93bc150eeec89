//! `relsite export`. Programs read these keys, so they are only ever added to.

use std::borrow::Cow;

use compact_str::CompactString;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::{Outcome, terminal};
use crate::answer;
use crate::cli::load::Loaded;
use crate::link::{Archive, ChangeId, Release, ReleaseId};
use crate::model::category::Category;
use crate::model::date::Date;
use crate::model::notes::{Entry, SupportEnd};
use crate::model::reference::{ForgeItem, Reference};
use crate::model::version::Version;

/// How many releases are made ready, in parallel, before they are printed.
const BATCH: usize = 256;

/// More references than this are a list, and no credits of one change.
const MAX_NUMBERS: usize = 50;

#[derive(Serialize)]
pub struct ReleaseRecord<'a> {
    project: &'a str,
    version: &'a str,
    previous: Option<&'a str>,
    date: Option<Date>,
    unreleased: bool,
    yanked: bool,
    url: &'a str,
    package: Option<&'a str>,
    stream: Option<&'a str>,
    support_ends: Option<Date>,
    prerelease: bool,
    has_notes: bool,
    tag: Option<&'a str>,
    commit: Option<&'a str>,
    title: Option<&'a str>,
    summary: Option<&'a str>,
    digest: Option<&'a str>,
    promoted_from: Option<&'a str>,
    references: Vec<String>,
    bundled: Vec<serde_json::Value>,
    images: Vec<serde_json::Value>,
    new_contributors: Vec<&'a str>,
    changes: Vec<ChangeRecord<'a>>,
}

#[derive(Serialize)]
pub struct ChangeRecord<'a> {
    text: Cow<'a, str>,
    components: Vec<&'a str>,
    pub category: Option<Category>,
    issues: Vec<&'a str>,
    authors: &'a [CompactString],
    pull_request: Option<String>,
    backport_of: Option<String>,
    backport_inferred: bool,
    reverts: Option<String>,
    commit: Option<&'a str>,
}

pub fn run(loaded: &Loaded) -> Outcome {
    let releases: Vec<_> = loaded.archive.catalog.releases.ids().collect();
    terminal::print(|out| {
        for batch in releases.chunks(BATCH) {
            let lines: Vec<_> = batch
                .par_iter()
                .map(|&id| serde_json::to_string(&record(loaded, id)))
                .collect();
            for line in lines {
                writeln!(out, "{}", line?)?;
            }
        }
        Ok(())
    })
}

pub fn record(loaded: &Loaded, id: ReleaseId) -> ReleaseRecord<'_> {
    let archive = &loaded.archive;
    let release = &archive[id];
    let (project, facts) = (&archive[release.project], &release.facts);
    let tag = archive
        .catalog
        .git_tag(id)
        .map(|(history, tag)| &history.tags[tag]);
    let bundled = archive
        .bundles
        .stated(id)
        .map(|it| json!({ "name": it.name, "version": it.version, "from": it.from }));
    let images = release.images().iter().map(|it| {
        json!({ "name": it.name, "status": it.status, "commit": it.commit, "digest": it.digest })
    });
    ReleaseRecord {
        project: &project.name,
        version: release.version.as_str(),
        previous: answer::previous_version(archive, id).map(Version::as_str),
        date: facts.date,
        unreleased: facts.unreleased,
        yanked: facts.yanked,
        url: loaded.urls.release(id),
        package: project.package.as_deref(),
        stream: release.stream.map(|stream| archive[stream].name.as_str()),
        support_ends: answer::support_end(archive, id).and_then(SupportEnd::date),
        prerelease: release.is_prerelease(),
        has_notes: release.has_notes(),
        tag: tag.map(|tag| tag.name.as_str()),
        commit: tag.map(|tag| tag.commit.as_str()),
        title: facts.title.as_deref(),
        summary: facts.summary.as_deref(),
        digest: facts.digest.as_deref(),
        promoted_from: facts.promoted_from.as_deref(),
        references: answer::references(archive, id),
        bundled: bundled.collect(),
        images: images.collect(),
        new_contributors: release.new_contributors().collect(),
        changes: archive
            .changes
            .listed(id)
            .map(|linked| ChangeRecord::new(archive, linked.change, &linked.entry))
            .collect(),
    }
}

impl<'a> ChangeRecord<'a> {
    /// A change in the wording of `entry`.
    pub fn new(archive: &'a Archive, id: ChangeId, entry: &'a Entry) -> Self {
        let url = |item: &Option<ForgeItem>| item.as_ref()?.pull_request_url();
        Self {
            text: with_unlinked_numbers(entry, &archive[archive[id].first_release]),
            components: archive.components.names_of_change(id),
            category: entry.category,
            issues: archive
                .issues
                .of_change(id)
                .iter()
                .map(|&issue| archive[issue].label.as_str())
                .collect(),
            authors: &entry.authors,
            pull_request: url(&archive[id].pull_request),
            backport_of: url(&answer::original_pull_request(archive, id)),
            backport_inferred: archive
                .backports
                .original(id)
                .is_some_and(|original| original.reason.is_inferred()),
            reverts: archive
                .reverts
                .target(id)
                .and_then(|target| url(&archive[target].pull_request)),
            commit: entry.commit.as_deref(),
        }
    }
}

/// With no repository known, no other key of the record has the numbers that closed the first line.
fn with_unlinked_numbers<'a>(entry: &'a Entry, release: &Release) -> Cow<'a, str> {
    let mut numbers = Vec::new();
    for mention in entry
        .body
        .mentions()
        .filter(|_| release.repository.is_none())
        .take(MAX_NUMBERS)
    {
        if let Reference::Forge(
            item @ ForgeItem {
                repository: None, ..
            },
        ) = &mention.reference
            && !entry.text.contains(item.label().as_str())
        {
            numbers.push(item.label());
        }
    }
    if numbers.is_empty() {
        return entry.text.as_str().into();
    }
    let (first_line, rest) = entry.text.split_at(entry.first_line().len());
    format!("{first_line} ({}){rest}", numbers.join(", ")).into()
}
