//! What one release adds to its parent, for the compare page. Its changes are ids in the table.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;
use serde_tuple::Serialize_tuple;

use super::runs::by_version;
use super::table::ChangeTable;
use super::tree::{Branch, Emit, to_json};
use crate::answer::{self, Action, Scope, Source};
use crate::link::{BundledVersionId, ChangeId, ReleaseId};
use crate::model::date::Date;
use crate::model::diagnostic::Result;
use crate::model::notes::SupportEnd;
use crate::site::render::{Html, Linker, Origin};
use crate::site::search::Rows;
use crate::site::words;

/// The way to the site's root from the page `compare/`, which shows the HTML of actions.
const ROOT: &str = "../";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Step<'a> {
    /// Those of the table that have its changes, and the changes that those undo.
    leaves: BTreeSet<&'a Branch<usize>>,
    /// The distance of each id from the one before.
    listed: Vec<i64>,
    /// By id, those that differ from the anchor in the change's row.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    anchors: BTreeMap<u32, &'a str>,
    /// The ids of the changes that it may bring and does not list.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unlisted: Vec<u32>,
    /// The ids of those that it drops, reverts or restores with no line of its notes tied to that.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    with_event: Vec<u32>,
    /// The runs of presence of the changes that it reverts or drops, for the search for a target that loses nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    undone: Vec<Vec<(&'a str, u8)>>,
    /// Those of its prose and its metadata.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    actions: Vec<PackedAction>,
    /// Each name with its version before and after.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dependencies: Vec<(&'a str, Option<&'a str>, Option<&'a str>)>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    bundled: BTreeMap<&'a str, &'a str>,
    /// The projects of the site that it ships.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    upstreams: Vec<PackedBundledVersion<'a>>,
    /// A sentence about its stream's end of support, and the date.
    #[serde(skip_serializing_if = "Option::is_none")]
    support: Option<(String, Option<Date>)>,
    /// Each name with what the release adds to its count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    images: Vec<(&'a str, i32)>,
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

#[derive(Serialize)]
pub struct PackedAction {
    kind: &'static str,
    scope: Scope,
    /// Its place among the actions of one release.
    rank: u8,
    /// That of a change is the change's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    /// Words and code by turns.
    parts: Vec<String>,
    /// The same as the release's page has it.
    html: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    points: Vec<PackedPoint>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PackedPoint {
    parts: Vec<String>,
    html: String,
    is_context: bool,
}

pub fn export(rows: Rows, table: &ChangeTable, emit: Emit) -> Result<()> {
    let releases: Vec<_> = rows.archive.catalog.releases.ids().collect();
    releases.into_par_iter().try_for_each(|id| {
        let project = rows.urls.project_slug(rows.archive[id].project);
        let path = format!("compare/{project}/{}.json", rows.urls.release_slug(id));
        emit(&path, &to_json(&Step::of(id, rows, table)))
    })
}

impl<'a> Step<'a> {
    fn of(id: ReleaseId, rows: Rows<'a>, table: &'a ChangeTable) -> Self {
        let Rows { archive, urls, .. } = rows;
        let actions = answer::own_actions(archive, id);
        let actions = actions.iter().zip(urls.actions(archive, &actions));
        let upstreams = archive.bundles.inside(id, &archive.catalog).into_iter();
        let images = archive[id].images().iter();
        let images = images.map(|it| (it.name.as_str(), answer::image_count(it.status)));
        let support_end = answer::support_end(archive, id).and_then(SupportEnd::date);
        let mut step = Self {
            leaves: BTreeSet::new(),
            listed: Vec::new(),
            anchors: BTreeMap::new(),
            unlisted: Vec::new(),
            with_event: Vec::new(),
            undone: (answer::undone_in(rows.answers, id).iter())
                .map(|runs| by_version(archive, runs, |_, it| it as u8))
                .collect(),
            actions: actions
                .map(|(it, url)| PackedAction::of(it, rows, Some(url)))
                .collect(),
            dependencies: answer::dependency_lines(archive, id)
                .map(|it| (&*it.name, it.from.as_deref(), it.to.as_deref()))
                .collect(),
            bundled: archive
                .bundles
                .stated(id)
                .map(|it| (it.name.as_str(), it.version.as_str()))
                .collect(),
            upstreams: upstreams
                .map(|it| PackedBundledVersion::of(it, rows))
                .collect(),
            support: words::support_in_words(rows.words, archive, id)
                .map(|words| (words, support_end)),
            images: images.filter(|&(_, count)| count != 0).collect(),
        };
        step.add_changes(id, rows, table);
        step
    }

    fn add_changes(&mut self, release: ReleaseId, rows: Rows<'a>, table: &'a ChangeTable) {
        let Rows { archive, urls, .. } = rows;
        let mut id_of = |change: ChangeId| {
            let needed = [change]
                .into_iter()
                .chain(answer::undone_by(archive, change));
            self.leaves.extend(needed.map(|it| table.leaf_of(it)));
            table.ids[change]
        };
        let is_change = |change: &ChangeId| !answer::is_only_a_version(archive, *change);
        let mut last_id = 0;
        for (linked, anchor) in urls.listed_with_anchors(archive, release) {
            if !is_change(&linked.change) {
                continue;
            }
            let id = id_of(linked.change);
            self.listed.push(i64::from(id) - i64::from(last_id));
            last_id = id;
            if urls.anchor_of_wording(&archive[linked.change]) != anchor {
                self.anchors.insert(id, anchor);
            }
        }
        let unlisted = answer::unlisted_candidates(archive, release).into_iter();
        self.unlisted = unlisted.filter(is_change).map(&mut id_of).collect();
        self.with_event = archive
            .evidence
            .with_event_in(release)
            .iter()
            .copied()
            .map(id_of)
            .collect();
    }
}

impl<'a> PackedBundledVersion<'a> {
    fn of(id: BundledVersionId, Rows { archive, urls, .. }: Rows<'a>) -> Self {
        let bundled = &archive[id];
        Self {
            project_slug: urls.project_slug(bundled.project),
            project_title: &archive[bundled.project].title,
            version: bundled.version.as_str(),
            nearest: bundled
                .nearest
                .map(|release| archive[release].version.as_str()),
            is_in_archive: bundled.release.is_some().into(),
        }
    }
}

impl PackedAction {
    pub fn of(
        action: &Action,
        Rows {
            archive,
            urls,
            words,
            ..
        }: Rows,
        url: Option<String>,
    ) -> Self {
        let (linker, parts) = (
            Linker {
                words,
                archive,
                urls,
                root: ROOT,
            },
            action.parts(archive),
        );
        let mut points = Vec::new();
        let html = match action.source {
            Source::Change(change) => linker.wording(change),
            Source::Prose { prose, note, .. } => {
                let release = Some(action.release);
                let origin = Origin { note, release };
                points.extend(prose.points.iter().map(|point| PackedPoint {
                    parts: point.prose.parts(),
                    html: linker.html(&point.prose.rich, origin).as_str().into(),
                    is_context: point.is_context,
                }));
                linker.html(&prose.rich, origin)
            }
            Source::Metadata => {
                let mut html = Html::new(ROOT);
                html.text(&parts[0]);
                html
            }
        };
        Self {
            kind: action.kind.name(),
            scope: Scope::of(action.kind),
            rank: action.kind as u8,
            url,
            title: action.title().map(String::from),
            parts,
            html: html.as_str().into(),
            points,
        }
    }
}
