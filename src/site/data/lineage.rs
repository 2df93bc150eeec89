//! A project's releases, what each follows from, and what each ships of other projects.

use serde::Serialize;
use serde_tuple::{Deserialize_tuple, Serialize_tuple};

use super::spellings::Spellings;
use super::tree::to_json;
use crate::answer;
use crate::link::{Archive, BundledVersionId, Id, ProjectId, ReleaseId};
use crate::model::version::Version;
use crate::site::urls::Urls;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Lineage<'a> {
    /// The project's name and its title.
    names: [&'a str; 2],
    /// Oldest first, as are the releases. Each name has the number of its releases beside it.
    streams: Vec<(&'a str, usize)>,
    releases: Vec<PackedRelease<'a>>,
    spellings: Spellings,
    /// The places of each stop's entrance, of its first target, of the end of its targets, and of the stop itself.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stops: Vec<[usize; 4]>,
    /// Whether the project has a file of regressions.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_regressions: bool,
}

/// A release as `lineage.js` unpacks it. It is an array in JSON, since there are very many.
#[derive(Serialize_tuple)]
struct PackedRelease<'a> {
    version: &'a str,
    /// How many places back its parent is, or 0 for none.
    back: i64,
    #[serde(skip_serializing_if = "Rare::is_empty")]
    rare: Rare<'a>,
}

/// What few releases have. Each text is empty for the rest.
#[derive(Default, PartialEq, Serialize_tuple)]
struct Rare<'a> {
    /// A letter for each that holds: it enters its stream by a `g`uess, is the `l`atest, is only `p`rose, is a
    /// `r`equired stop, has only a `t`ag, is a `c`andidate or another pre-release.
    flags: String,
    status: &'a str,
    /// Where it is not the version.
    slug: &'a str,
    /// The version that it is a build of.
    build_of: String,
    /// The predecessor that the archive lacks, and its place among the project's gaps, oldest first.
    gap: &'a str,
    gap_rank: usize,
}

impl Rare<'_> {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// A slot as `bundled.js` unpacks it.
#[derive(Serialize_tuple, Deserialize_tuple)]
pub struct PackedSlot {
    pub upstream_slug: String,
    /// Runs of the version that is shipped, with that of the release of the archive that it is.
    pub versions: Vec<(String, Option<Shipped>)>,
}

type Shipped = (String, Option<String>);

pub fn lineage(archive: &Archive, urls: &Urls, project: ProjectId) -> Vec<u8> {
    let (releases, lineage) = (&archive[project].releases, &archive.lineage);
    let latest = answer::latest(archive, releases);
    let mut gaps: Vec<_> = releases.iter().filter_map(|&id| lineage.gap(id)).collect();
    gaps.sort();
    let mut rows = Vec::new();
    for &id in releases {
        let release = &archive[id];
        let (version, slug) = (release.version.as_str(), urls.release_slug(id));
        let gap = lineage.gap(id);
        rows.push(PackedRelease {
            version,
            back: lineage
                .parent(id)
                .map_or(0, |parent| id.index() as i64 - parent.index() as i64),
            rare: Rare {
                gap: gap.map_or("", Version::as_str),
                status: release.status().unwrap_or_default(),
                slug: if slug == version { "" } else { slug },
                gap_rank: gap.map_or(0, |gap| gaps.partition_point(|&other| other < gap)),
                flags: flags(archive, id, latest),
                build_of: release
                    .version
                    .without_build()
                    .map(|it| it.to_string())
                    .unwrap_or_default(),
            },
        });
    }
    let streams = archive[project].streams.iter().map(|&id| &archive[id]);
    let place = |release: ReleaseId| release.index() - releases[0].index();
    let stops = answer::stops(archive, project).into_iter();
    let stops = stops.map(|it| [it.entrance, it.targets.start, it.targets.end, it.at].map(place));
    to_json(&Lineage {
        names: [&archive[project].name, &archive[project].title],
        stops: stops.collect(),
        has_regressions: !archive.regressions.of_project(project).is_empty(),
        streams: streams
            .map(|it| (it.name.as_str(), it.releases.len()))
            .collect(),
        releases: rows,
        spellings: Spellings::of(archive, project),
    })
}

fn flags(archive: &Archive, id: ReleaseId, latest: Option<ReleaseId>) -> String {
    let flags = [
        ('c', archive[id].is_prerelease()),
        ('g', answer::enters_by_a_guess(archive, id)),
        ('l', latest == Some(id)),
        ('p', answer::is_only_prose(archive, id)),
        ('r', archive[id].facts.is_required_stop),
        ('t', archive[id].is_tag_only()),
    ];
    flags
        .into_iter()
        .filter(|(_, holds)| *holds)
        .map(|(letter, _)| letter)
        .collect()
}

/// The versions that a project's releases ship of other projects.
pub fn bundles(archive: &Archive, urls: &Urls, project: ProjectId) -> Vec<u8> {
    to_json(&packed_slots(archive, urls, project))
}

pub fn packed_slots(archive: &Archive, urls: &Urls, project: ProjectId) -> Vec<PackedSlot> {
    let name = |release: ReleaseId| archive[release].version.to_string();
    let versions = |id: BundledVersionId| {
        let bundled = &archive[id];
        (bundled.version.to_string(), bundled.release.map(name))
    };
    let slots = archive.bundles.slots.of_vendor(project).iter().map(|&id| {
        let steps = archive[id].steps.iter();
        let steps = steps.map(|&(release, shipped)| (name(release), shipped.map(versions)));
        PackedSlot {
            upstream_slug: urls.project_slug(archive[id].upstream).into(),
            versions: [(String::new(), None)].into_iter().chain(steps).collect(),
        }
    });
    slots.collect()
}
