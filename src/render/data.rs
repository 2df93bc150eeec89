//! What the theme's scripts read. They look answers up, and hold no rule of their own.

use std::borrow::Cow;
use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::Serialize;
use serde_tuple::Serialize_tuple;

use super::View;
use super::version_1::{self, Presence};
use crate::answer::{self, Fate, GroupKind, Holding, Mark, Timeline};
use crate::archive::{ChangeId, Id, ProjectId, ReleaseId};
use crate::category::Category;
use crate::notes::ImageStatus;
use crate::text::truncate;
use crate::version::Version;

const MAX_TITLE_CHARS: usize = 500;
const MAX_ISSUES: usize = 12;

/// A `Timeline` as `timeline.js` reads it: answers by version, and the one at the outset under `""`.
type PackedTimeline<'a, T> = BTreeMap<&'a str, T>;

/// The tables that `comparison.js` looks a change up in.
#[derive(Serialize)]
struct Rules {
    /// By the number of the start's holding, and then of the target's.
    outcomes: [[Outcome; Holding::ALL.len()]; Holding::ALL.len()],
    /// By the number of the group. `None` where the components name it.
    groups: [Option<&'static str>; GroupKind::ALL.len()],
}

#[derive(Serialize)]
struct Outcome {
    fate: Option<Fate>,
    marks: Vec<&'static str>,
}

/// A release as `lineage.js` unpacks it. This and the next are arrays in JSON, since there are very many.
#[derive(Serialize_tuple)]
struct PackedRelease<'a> {
    version: &'a str,
    /// How many places back its parent is, or 0 for none.
    back: i64,
    /// The predecessor that the archive lacks.
    gap: &'a str,
    status: &'a str,
    /// Empty where it is the version.
    slug: &'a str,
    is_latest: u8,
    /// The place of `gap` among the project's gaps, oldest first.
    gap_rank: usize,
}

/// A change as `comparison.js` unpacks it.
#[derive(Serialize_tuple)]
struct PackedChange<'a> {
    /// Its anchor on the page of the release whose file this is, or the address of a change elsewhere.
    place: Cow<'a, str>,
    title: Cow<'a, str>,
    category: Option<Category>,
    is_security: u8,
    components: Vec<&'a str>,
    /// Their labels and addresses.
    issues: Vec<(&'a str, &'a str)>,
    /// Its label and address.
    pull_request: Option<(CompactString, Option<String>)>,
    /// Empty unless the site's theme has scripts of version 1.
    family: Vec<Presence<'a>>,
    reverts: Option<Box<PackedChange<'a>>>,
    /// Whether a reader loses `reverts` by this change.
    undoes: u8,
    holdings: PackedTimeline<'a, u8>,
    group: u8,
    /// Its place in the group.
    rank: u8,
    /// What tells that two releases list the same change. Empty where only one lists it.
    identity: String,
}

/// What one release adds to its parent.
#[derive(Serialize)]
struct ReleaseData<'a> {
    changes: Vec<PackedChange<'a>>,
    bundled: BTreeMap<&'a str, &'a str>,
    images: Vec<PackedImage<'a>>,
}

#[derive(Serialize_tuple)]
struct PackedImage<'a> {
    name: &'a str,
    status: ImageStatus,
    /// What the release adds to the count of the image.
    count: i32,
}

impl<'a> View<'a> {
    /// Oldest first.
    pub fn lineage_data(&self, project: ProjectId) -> Vec<u8> {
        let (releases, lineage) = (&self.archive[project].releases, &self.archive.lineage);
        let latest = answer::latest(self.archive, releases);
        let mut gaps: Vec<_> = releases.iter().filter_map(|&id| lineage.gap(id)).collect();
        gaps.sort();
        let mut rows = Vec::new();
        for &id in releases {
            let release = &self.archive[id];
            let (version, slug) = (release.version.as_str(), self.addresses.release_slug(id));
            let gap = lineage.gap(id);
            rows.push(PackedRelease {
                version,
                back: lineage
                    .parent(id)
                    .map_or(0, |parent| id.index() as i64 - parent.index() as i64),
                gap: gap.map_or("", Version::as_str),
                status: release.status().unwrap_or_default(),
                slug: if slug == version { "" } else { slug },
                is_latest: (latest == Some(id)).into(),
                gap_rank: gap.map_or(0, |gap| gaps.partition_point(|&other| other < gap)),
            });
        }
        to_json(&rows)
    }

    pub fn comparison_rules(&self) -> Vec<u8> {
        let outcome = |start, target| Outcome {
            fate: answer::fate(start, target),
            marks: answer::marks(start, target)
                .into_iter()
                .map(Mark::label)
                .collect(),
        };
        to_json(&Rules {
            outcomes: Holding::ALL.map(|start| Holding::ALL.map(|target| outcome(start, target))),
            groups: GroupKind::ALL.map(GroupKind::name),
        })
    }

    /// What "Is it in my version?" answers for each release, as JSON.
    pub(super) fn verdicts(&self, fixes: &[ChangeId]) -> String {
        let timeline = answer::verdict_timeline(self.archive, fixes);
        json_text(&self.packed_timeline(timeline, |verdict| verdict))
    }

    fn packed_timeline<T, P>(
        &self,
        timeline: Timeline<T>,
        pack: impl Fn(T) -> P,
    ) -> PackedTimeline<'a, P> {
        let mut packed = BTreeMap::from([("", pack(timeline.outset))]);
        for (release, answer) in timeline.turns {
            packed.insert(self.archive[release].version.as_str(), pack(answer));
        }
        packed
    }

    pub fn comparison_data(&self, id: ReleaseId) -> Vec<u8> {
        let release = &self.archive[id];
        let listed = self.listed_with_anchors(id);
        let images = release
            .images()
            .iter()
            .filter(|image| image.status != ImageStatus::Rebuilt);
        to_json(&ReleaseData {
            changes: listed
                .map(|(linked, anchor)| self.packed_change(linked.change, anchor.into()))
                .collect(),
            bundled: release
                .bundled()
                .iter()
                .map(|it| (it.name.as_str(), it.version.as_str()))
                .collect(),
            images: images
                .map(|image| PackedImage {
                    name: &image.name,
                    status: image.status,
                    count: answer::image_count(image.status),
                })
                .collect(),
        })
    }

    fn packed_change(&self, id: ChangeId, place: Cow<'a, str>) -> PackedChange<'a> {
        let Self {
            archive, addresses, ..
        } = *self;
        let change = &archive[id];
        let issues = archive.issues.of_change(id).iter().take(MAX_ISSUES);

        let reverts = archive.reverts.target(id).map(|target| {
            let address = addresses.evidence(archive.evidence.first(target));
            Box::new(self.packed_change(target, address.into()))
        });
        PackedChange {
            place,
            title: truncate(change.entry.first_line(), MAX_TITLE_CHARS),
            category: change.entry.category,
            is_security: answer::is_security(archive, id).into(),
            components: archive.components.names_of_change(id),
            issues: issues
                .map(|&issue| (archive[issue].label.as_str(), addresses.issue(issue)))
                .collect(),
            pull_request: change
                .pull_request
                .as_ref()
                .map(|item| (item.label(), item.pull_request_url())),
            family: if self.shared.has_version_1_scripts {
                version_1::own_and_other_forms(archive, id)
            } else {
                Vec::new()
            },
            reverts,
            undoes: answer::undone_by(archive, id).is_some().into(),
            holdings: self.packed_timeline(answer::holding_timeline(archive, id), |holding| {
                holding as u8
            }),
            group: GroupKind::of(archive, id) as u8,
            rank: answer::rank(archive, id),
            identity: match archive.evidence.of(id) {
                [first, _, ..] => addresses.evidence(*first),
                _ => String::new(),
            },
        }
    }
}

pub fn to_json(value: &impl Serialize) -> Vec<u8> {
    json_text(value).into_bytes()
}

pub fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings, numbers and lists are always JSON")
}
