//! `relsite export`. Programs read these keys, so they are only ever added to.

use compact_str::CompactString;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::{Outcome, terminal};
use crate::archive::{Archive, ChangeId, ReleaseId};
use crate::category::Category;
use crate::date::Date;
use crate::notes::Entry;

#[derive(Serialize)]
struct ReleaseRecord<'a> {
    project: &'a str,
    version: &'a str,
    previous: Option<&'a str>,
    date: Option<Date>,
    unreleased: bool,
    yanked: bool,
    url: String,
    package: Option<&'a str>,
    stream: Option<&'a str>,
    prerelease: bool,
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
    text: &'a str,
    components: Vec<&'a str>,
    category: Option<Category>,
    issues: Vec<&'a str>,
    authors: &'a [CompactString],
    pull_request: Option<String>,
    backport_of: Option<String>,
    backport_inferred: bool,
    reverts: Option<String>,
    commit: Option<&'a str>,
}

pub fn run(archive: &Archive) -> Outcome {
    let releases: Vec<_> = archive.release_ids().collect();
    terminal::print(|out| {
        for batch in releases.chunks(256) {
            let lines: Vec<_> = batch
                .par_iter()
                .map(|&id| serde_json::to_string(&record(archive, id)))
                .collect::<Result<_, _>>()?;
            lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        }
        Ok(())
    })
}

fn record(archive: &Archive, id: ReleaseId) -> ReleaseRecord<'_> {
    let release = &archive[id];
    let (project, facts) = (&archive[release.project], &release.facts);
    ReleaseRecord {
        project: &project.name,
        version: release.version.as_str(),
        previous: archive.previous(id).map(|version| version.as_str()),
        date: facts.date,
        unreleased: facts.unreleased,
        yanked: facts.yanked,
        url: archive.release_path(id),
        package: project.package.as_deref(),
        stream: release.stream.map(|stream| archive[stream].name.as_str()),
        prerelease: release.is_prerelease(),
        title: facts.title.as_deref(),
        summary: facts.summary.as_deref(),
        digest: facts.digest.as_deref(),
        promoted_from: facts.promoted_from.as_deref(),
        references: archive.references(id),
        bundled: release
            .bundled()
            .map(|it| json!({ "name": it.name, "version": it.version, "from": it.from }))
            .collect(),
        images: release
            .images()
            .map(|it| json!({ "name": it.name, "status": it.status, "commit": it.commit, "digest": it.digest }))
            .collect(),
        new_contributors: release
            .parts
            .iter()
            .flat_map(|part| &part.body.new_contributors)
            .map(CompactString::as_str)
            .collect(),
        changes: archive.listed(id).map(|line| ChangeRecord::new(archive, line.change, &line.entry)).collect(),
    }
}

impl<'a> ChangeRecord<'a> {
    /// A change in the wording of `entry`.
    pub fn new(archive: &'a Archive, id: ChangeId, entry: &'a Entry) -> Self {
        let change = &archive[id];
        Self {
            text: &entry.text,
            components: change
                .components
                .iter()
                .map(|&component| archive[component].name.as_str())
                .collect(),
            category: entry.category,
            issues: change
                .issues
                .iter()
                .map(|&issue| archive[issue].label.as_str())
                .collect(),
            authors: &entry.authors,
            pull_request: change.pull_request_url(),
            backport_of: archive.original_url(id),
            backport_inferred: change
                .original
                .is_some_and(|(_, reason)| reason.is_inferred()),
            reverts: change
                .reverts
                .and_then(|target| archive[target].pull_request_url()),
            commit: entry.commit.as_deref(),
        }
    }
}
