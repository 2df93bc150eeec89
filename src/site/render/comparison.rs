//! What the compare page reads: one file of rules, and one of what each release brings.

use std::borrow::Cow;
use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::Serialize;
use serde_tuple::Serialize_tuple;
use tera::Value;

use super::View;
use super::data::{PackedRuns, to_json};
use super::html::Html;
use super::rich::Origin;
use crate::answer::{self, Action, Answer, Exposure, Fate, Presence, Shift, Source};
use crate::link::{BundledVersionId, ChangeId, ReleaseId};
use crate::model::category::Category;
use crate::model::date::Date;
use crate::model::notes::{ImageStatus, SupportEnd};
use crate::site::words;

/// The tables that `comparison.js` looks a change up in.
#[derive(Serialize)]
struct Rules<'a> {
    /// By the number of the start's presence, and then of the target's.
    outcomes: [[Outcome; Presence::ALL.len()]; Presence::ALL.len()],
    /// The same for the exposures of an advisory.
    shifts: [[ShiftOutcome; Exposure::ALL.len()]; Exposure::ALL.len()],
    /// The name and the title of each, by its number.
    categories: [[&'static str; 2]; Category::ALL.len()],
    /// For a version that the archive lacks, after a release with the fix: the answer, and its words around that one.
    after_a_yes: (Answer, [&'static str; 2]),
    long_group: usize,
    /// What a copied report puts before a URL.
    base_url: &'a str,
}

#[derive(Serialize)]
struct Outcome {
    fate: Option<Fate>,
    marks: Vec<&'static str>,
    is_news: bool,
}

#[derive(Serialize)]
struct ShiftOutcome {
    shift: Option<Shift>,
    doubt: Option<&'static str>,
}

/// What one release adds to its parent.
#[derive(Serialize)]
struct ReleaseData<'a> {
    changes: Vec<PackedChange<'a>>,
    /// Those that it may bring and does not list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unlisted: Vec<PackedChange<'a>>,
    /// Those that it drops, reverts or restores with no line of its notes tied to that.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    with_event: Vec<PackedChange<'a>>,
    /// Those of its prose and its metadata.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    actions: Vec<PackedAction>,
    /// Each name with its version before and after.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dependencies: Vec<(&'a str, Option<&'a str>, Option<&'a str>)>,
    bundled: BTreeMap<&'a str, &'a str>,
    /// The projects of the site that it ships.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    upstreams: Vec<PackedBundledVersion<'a>>,
    /// A sentence about its stream's end of support, and the date.
    #[serde(skip_serializing_if = "Option::is_none")]
    support: Option<(String, Option<Date>)>,
    images: Vec<PackedImage<'a>>,
}

/// A bundled version as `upstreams.js` unpacks it.
#[derive(Serialize_tuple)]
struct PackedBundledVersion<'a> {
    project_slug: &'a str,
    project_title: &'a str,
    version: &'a str,
    /// The release of the archive that stands for it.
    nearest: Option<&'a str>,
    is_in_archive: u8,
}

/// A change as `comparison.js` unpacks it.
#[derive(Serialize_tuple)]
struct PackedChange<'a> {
    /// Its anchor on the page of the release whose file this is, or the URL of a change elsewhere.
    place: Cow<'a, str>,
    title: Cow<'a, str>,
    category: Option<Category>,
    is_security: u8,
    components: Vec<&'a str>,
    /// Their labels and URLs.
    issues: Vec<(&'a str, &'a str)>,
    /// Its label and URL.
    pull_request: Option<(CompactString, Option<String>)>,
    reverts: Option<Box<PackedChange<'a>>>,
    /// Whether a reader loses `reverts` by this change.
    undoes: u8,
    presences: PackedRuns<'a, u8>,
    /// The number of the category that it is filed under.
    filed_under: u8,
    /// What tells that two releases list the same change. Empty where only one lists it.
    identity: String,
    action: Option<PackedAction>,
    /// The label of each that it fixes.
    advisories: Vec<&'a str>,
}

#[derive(Serialize)]
struct PackedAction {
    kind: &'static str,
    /// Its place among the actions of one release.
    rank: u8,
    url: String,
    title: Option<String>,
    /// Words and code by turns.
    parts: Vec<String>,
    /// The same as the release's page has it.
    html: Value,
}

#[derive(Serialize_tuple)]
struct PackedImage<'a> {
    name: &'a str,
    status: ImageStatus,
    /// What the release adds to the count of the image.
    count: i32,
}

impl<'a> View<'a> {
    pub fn comparison_rules(&self) -> Vec<u8> {
        let outcome = |start, target| Outcome {
            fate: answer::fate(start, target),
            marks: answer::marks(start, target)
                .into_iter()
                .map(words::mark)
                .collect(),
            is_news: answer::is_news(start, target),
        };
        let shift = |start, target| ShiftOutcome {
            shift: answer::shift(start, target),
            doubt: words::doubt(start, target),
        };
        to_json(&Rules {
            shifts: Exposure::ALL.map(|start| Exposure::ALL.map(|target| shift(start, target))),
            outcomes: Presence::ALL.map(|start| Presence::ALL.map(|target| outcome(start, target))),
            categories: Category::ALL.map(|category| [category.name(), category.title()]),
            after_a_yes: (Answer::Likely, words::AFTER_RELEASE),
            long_group: words::LONG_GROUP,
            base_url: self.config.base_url.for_copied_text(),
        })
    }

    pub fn comparison_data(&self, id: ReleaseId) -> Vec<u8> {
        // Its HTML is shown on the page `compare/`.
        let view = Self {
            root: "../",
            ..*self
        };
        let (archive, release) = (self.archive, &self.archive[id]);
        let is_change = |change| !answer::is_only_a_version(archive, change);
        let listed = self
            .listed_with_anchors(id)
            .filter(|(linked, _)| is_change(linked.change));
        let unlisted = answer::unlisted_candidates(archive, id)
            .into_iter()
            .filter(|&it| is_change(it));
        let actions = answer::own_actions(archive, id);
        let urls = self.urls.actions(archive, &actions);
        let dependencies = answer::dependency_lines(archive, id);
        let images = release
            .images()
            .iter()
            .filter(|image| image.status != ImageStatus::Rebuilt);
        to_json(&ReleaseData {
            changes: listed
                .map(|(linked, anchor)| view.packed_change(linked.change, id, anchor.into()))
                .collect(),
            unlisted: unlisted
                .map(|change| view.packed_change_elsewhere(change, id))
                .collect(),
            with_event: archive
                .evidence
                .with_event_in(id)
                .iter()
                .map(|&change| view.packed_change_elsewhere(change, id))
                .collect(),
            actions: actions
                .iter()
                .zip(urls)
                .map(|(it, url)| view.packed_action(it, url))
                .collect(),
            dependencies: dependencies
                .map(|it| (&*it.name, it.from.as_deref(), it.to.as_deref()))
                .collect(),
            bundled: archive
                .bundles
                .stated(id)
                .map(|it| (it.name.as_str(), it.version.as_str()))
                .collect(),
            upstreams: archive
                .bundles
                .inside(id, &archive.catalog)
                .into_iter()
                .map(|id| self.packed_bundled_version(id))
                .collect(),
            support: words::support_in_words(archive, id).map(|words| {
                (
                    words,
                    answer::support_end(archive, id).and_then(SupportEnd::date),
                )
            }),
            images: images
                .map(|image| PackedImage {
                    name: &image.name,
                    status: image.status,
                    count: answer::image_count(image.status),
                })
                .collect(),
        })
    }

    fn packed_bundled_version(&self, id: BundledVersionId) -> PackedBundledVersion<'a> {
        let bundled = &self.archive[id];
        PackedBundledVersion {
            project_slug: self.urls.project_slug(bundled.project),
            project_title: &self.archive[bundled.project].title,
            version: bundled.version.as_str(),
            nearest: bundled
                .nearest
                .map(|release| self.archive[release].version.as_str()),
            is_in_archive: bundled.release.is_some().into(),
        }
    }

    fn packed_change_elsewhere(&self, id: ChangeId, release: ReleaseId) -> PackedChange<'a> {
        let url = self.urls.evidence(self.archive.evidence.first(id));
        self.packed_change(id, release, url.into())
    }

    /// `release` is the one whose file it is in.
    fn packed_change(
        &self,
        id: ChangeId,
        release: ReleaseId,
        place: Cow<'a, str>,
    ) -> PackedChange<'a> {
        let Self { archive, urls, .. } = *self;
        let change = &archive[id];
        let issues = archive.issues.of_change(id).iter().take(words::MAX_KEYS);
        let action = answer::action_of(archive, id).map(|kind| Action {
            kind,
            release,
            source: Source::Change(id),
        });
        let advisories =
            answer::advisories_fixed_by(archive, id).map(|it| archive[it].label.as_str());
        PackedChange {
            place,
            title: words::headline(archive, id),
            category: change.category,
            is_security: answer::is_security(archive, id).into(),
            components: archive.components.names_of_change(id),
            issues: issues
                .map(|&issue| (archive[issue].label.as_str(), urls.issue(issue)))
                .collect(),
            pull_request: change
                .pull_request
                .as_ref()
                .map(|item| (item.label(), item.pull_request_url())),
            reverts: archive
                .reverts
                .target(id)
                .map(|it| Box::new(self.packed_change_elsewhere(it, release))),
            undoes: answer::undone_by(archive, id).is_some().into(),
            presences: self.packed_runs(&answer::presences(self.answers, id), |_, it| it as u8),
            filed_under: words::filed_under(archive, id) as u8,
            identity: match archive.evidence.of(id) {
                [_, _, ..] => urls.evidence(archive.evidence.first(id)),
                _ => String::new(),
            },
            action: action.map(|it| self.packed_action(&it, urls.change_in(archive, id, release))),
            advisories: advisories.collect(),
        }
    }

    fn packed_action(&self, action: &Action, url: String) -> PackedAction {
        let parts = action.parts(self.archive);
        let html = match action.source {
            Source::Change(change) => self.whole_wording(change),
            Source::Prose { prose, note, .. } => self.html(
                &prose.rich,
                Origin {
                    note,
                    release: Some(action.release),
                },
            ),
            Source::Metadata => Html::new(self.root).text(&parts[0]).value(),
        };
        PackedAction {
            kind: action.kind.name(),
            rank: action.kind as u8,
            url,
            title: action.title().map(String::from),
            parts,
            html,
        }
    }
}
