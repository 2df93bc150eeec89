//! The lineage and the changes that the theme's scripts read.

use std::borrow::Cow;
use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::Serialize;
use serde_tuple::Serialize_tuple;

use super::View;
use crate::answer;
use crate::archive::{Archive, ChangeId, Id, ProjectId, ReleaseId};
use crate::category::Category;
use crate::notes::ImageStatus;
use crate::text::truncate;
use crate::version::Version;

const MAX_TITLE_CHARS: usize = 500;
const MAX_ISSUES: usize = 12;

/// The versions that list a change, and the same for each revert of it.
#[derive(Serialize_tuple)]
pub struct Presence<'a> {
    versions: Vec<&'a str>,
    reverts: Vec<Presence<'a>>,
}

impl<'a> Presence<'a> {
    pub fn of(archive: &'a Archive, change: ChangeId) -> Self {
        Self {
            versions: archive
                .evidence
                .of(change)
                .iter()
                .map(|it| archive[it.release].version.as_str())
                .collect(),
            reverts: archive
                .reverts
                .of(change)
                .iter()
                .map(|&revert| Self::of(archive, revert))
                .collect(),
        }
    }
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
    /// Its own presence, then that of its original and backports.
    family: Vec<Presence<'a>>,
    reverts: Option<Box<PackedChange<'a>>>,
}

/// What one release adds to its parent.
#[derive(Serialize)]
struct ReleaseData<'a> {
    changes: Vec<PackedChange<'a>>,
    bundled: BTreeMap<&'a str, &'a str>,
    images: Vec<(&'a str, ImageStatus)>,
}

impl<'a> View<'a> {
    /// Oldest first.
    pub fn lineage_data(&self, project: ProjectId) -> Vec<u8> {
        to_json(
            &self.archive[project]
                .releases
                .iter()
                .map(|&id| self.packed_release(id))
                .collect::<Vec<_>>(),
        )
    }

    fn packed_release(&self, id: ReleaseId) -> PackedRelease<'a> {
        let (release, lineage) = (&self.archive[id], &self.archive.lineage);
        let (version, slug) = (release.version.as_str(), self.addresses.release_slug(id));
        PackedRelease {
            version,
            back: lineage
                .parent(id)
                .map_or(0, |parent| id.index() as i64 - parent.index() as i64),
            gap: lineage.gap(id).map_or("", Version::as_str),
            status: release.status().unwrap_or_default(),
            slug: if slug == version { "" } else { slug },
        }
    }

    pub fn comparison_data(&self, id: ReleaseId) -> Vec<u8> {
        let release = &self.archive[id];
        let entries = self
            .archive
            .changes
            .entries(id)
            .iter()
            .zip(self.addresses.entry_anchors(id));
        let listed = entries.filter(|(linked, _)| !linked.is_repeat);
        let images = release
            .images()
            .iter()
            .filter(|image| image.status != ImageStatus::Rebuilt);
        to_json(&ReleaseData {
            changes: listed
                .map(|(linked, anchor)| self.packed_change(linked.change, anchor.as_str().into()))
                .collect(),
            bundled: release
                .bundled()
                .iter()
                .map(|it| (it.name.as_str(), it.version.as_str()))
                .collect(),
            images: images
                .map(|image| (image.name.as_str(), image.status))
                .collect(),
        })
    }

    fn packed_change(&self, id: ChangeId, place: Cow<'a, str>) -> PackedChange<'a> {
        let Self {
            archive, addresses, ..
        } = *self;
        let change = &archive[id];
        let issues = archive.issues.of_change(id).iter().take(MAX_ISSUES);
        let other_forms = archive.backports.family(id).filter(|&member| member != id);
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
            family: [id]
                .into_iter()
                .chain(other_forms)
                .map(|member| Presence::of(archive, member))
                .collect(),
            reverts,
        }
    }
}

pub fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("strings, numbers and lists are always JSON")
}
