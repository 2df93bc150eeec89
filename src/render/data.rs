//! The site's JSON: release lists for users' scripts, and the lineage and changes that the compare page reads.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use crate::archive::{Appearance, Archive, ChangeId, ProjectId, ReleaseId};
use crate::category::Category;
use crate::notes::ImageStatus;
use crate::text::truncate;

const MAX_TITLE_CHARS: usize = 500;
const MAX_LINKS: usize = 12;

/// The versions that list a change, and the same for each revert of it. With the lineage, that is enough to
/// tell whether any release has it.
#[derive(Serialize)]
pub struct Presence<'a>(Vec<&'a str>, Vec<Presence<'a>>);

impl<'a> Presence<'a> {
    pub fn of(archive: &'a Archive, change: ChangeId) -> Self {
        let versions = archive[change]
            .appearances
            .iter()
            .map(|it| archive[it.release].version.as_str());
        Self(
            versions.collect(),
            archive[change]
                .reverted_by
                .iter()
                .map(|&revert| Self::of(archive, revert))
                .collect(),
        )
    }
}

/// A change as `comparison.js` unpacks it: an array, since there are very many.
#[derive(Serialize)]
struct Packed<'a>(
    /// Its anchor on the page of the release whose file this is, or the address of a change elsewhere.
    compact_str::CompactString,
    std::borrow::Cow<'a, str>,
    Option<Category>,
    /// Whether it is about security.
    u8,
    /// The names of its components.
    Vec<&'a str>,
    /// Its issues' labels and addresses.
    Vec<(&'a str, &'a str)>,
    /// Its pull request's label and address.
    Option<(compact_str::CompactString, Option<String>)>,
    /// Its own presence, then that of its original and backports.
    Vec<Presence<'a>>,
    /// What it reverts.
    Option<Box<Packed<'a>>>,
);

fn pack(archive: &Archive, id: ChangeId, place: compact_str::CompactString) -> Packed<'_> {
    let change = &archive[id];
    let kin = archive.family(id).filter(|&member| member != id);
    let elsewhere = |at: Appearance| archive.appearance_path(at).into();
    Packed(
        place,
        truncate(change.entry.first_line(), MAX_TITLE_CHARS),
        change.entry.category,
        archive.is_security(id).into(),
        change
            .components
            .iter()
            .map(|&component| archive[component].name.as_str())
            .collect(),
        change
            .issues
            .iter()
            .take(MAX_LINKS)
            .map(|&issue| (archive[issue].label.as_str(), archive[issue].path.as_str()))
            .collect(),
        change
            .pull_request
            .as_ref()
            .map(|item| (item.label(), item.pull_request_url())),
        [id].into_iter()
            .chain(kin)
            .map(|member| Presence::of(archive, member))
            .collect(),
        change.reverts.map(|target| {
            Box::new(pack(
                archive,
                target,
                elsewhere(archive[target].appearances[0]),
            ))
        }),
    )
}

/// What one release adds to its predecessor.
pub fn comparison_data(archive: &Archive, id: ReleaseId) -> Vec<u8> {
    #[derive(Serialize)]
    struct Data<'a> {
        changes: Vec<Packed<'a>>,
        bundled: BTreeMap<&'a str, &'a str>,
        images: Vec<(&'a str, ImageStatus)>,
    }
    to_json(&Data {
        changes: archive
            .listed(id)
            .map(|line| pack(archive, line.change, line.anchor.clone()))
            .collect(),
        bundled: archive[id]
            .bundled()
            .map(|it| (it.name.as_str(), it.version.as_str()))
            .collect(),
        images: archive[id]
            .images()
            .filter(|it| it.status != ImageStatus::Rebuilt)
            .map(|it| (it.name.as_str(), it.status))
            .collect(),
    })
}

/// For each release, oldest first: its version, how many places back its parent is (0 for none), the predecessor
/// that the archive lacks, why it has not shipped, and its slug where that is not its version.
pub fn lineage_data(archive: &Archive, project: ProjectId) -> Vec<u8> {
    let row = |&id: &ReleaseId| {
        let release = &archive[id];
        let back = release
            .parent
            .map_or(0, |parent| id.index() as i64 - parent.index() as i64);
        let gap = archive
            .previous(id)
            .filter(|_| release.has_gap)
            .map_or("", |version| version.as_str());
        let slug = if release.slug == release.version.as_str() {
            ""
        } else {
            &release.slug
        };
        (
            release.version.as_str(),
            back,
            gap,
            release.status().unwrap_or_default(),
            slug,
        )
    };
    to_json(
        &archive[project]
            .releases
            .iter()
            .map(row)
            .collect::<Vec<_>>(),
    )
}

/// Every release of a project, newest first.
pub fn releases_json(archive: &Archive, project: ProjectId) -> Vec<u8> {
    to_json(
        &archive[project]
            .releases
            .iter()
            .rev()
            .map(|&id| summary(archive, id))
            .collect::<Vec<_>>(),
    )
}

/// The latest release of a project and of each of its streams.
pub fn latest_json(archive: &Archive, project: ProjectId) -> Vec<u8> {
    let latest = |releases: &[ReleaseId]| archive.latest(releases).map(|id| summary(archive, id));
    let streams: BTreeMap<_, _> = archive[project]
        .streams
        .iter()
        .filter_map(|&id| Some((&archive[id].name, latest(&archive[id].releases)?)))
        .collect();
    to_json(&json!({ "latest": latest(&archive[project].releases), "streams": streams }))
}

fn summary(archive: &Archive, id: ReleaseId) -> serde_json::Value {
    let release = &archive[id];
    json!({
        "version": release.version.as_str(),
        "stream": release.stream.map(|stream| &archive[stream].name),
        "date": release.facts.date,
        "previous": archive.previous(id).map(|version| version.as_str()),
        "prerelease": release.is_prerelease(),
        "unreleased": release.facts.unreleased,
        "yanked": release.facts.yanked,
        "url": archive.release_path(id),
    })
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("strings, numbers and lists are always JSON")
}
