//! What the theme's scripts read of lineage and verdicts. They look answers up, and hold no rule of their own.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_tuple::Serialize_tuple;

use super::View;
use crate::answer::{self, Answer, Fix, Runs};
use crate::link::{BundledVersionId, Id, ProjectId, ReleaseId};
use crate::model::version::Version;
use crate::site::words;

/// Runs as `runs.js` reads them: each value under the version where its run begins, and the first under `""`.
pub type PackedRuns<'a, T> = BTreeMap<&'a str, T>;

/// Words with a gap for each version of a route, which differ from release to release within a run.
#[derive(Serialize_tuple, Clone, PartialEq)]
pub struct AlongRoute {
    words: Vec<String>,
    /// The place of each slot among those of its vendor.
    slots: Vec<usize>,
}

/// What `my-version.js` looks a version up in.
#[derive(Serialize_tuple)]
struct Verdicts<'a> {
    of_releases: PackedRuns<'a, (Answer, AlongRoute)>,
    /// For versions that the archive lacks.
    of_absent: Vec<Step>,
}

/// An answer with its reason, which holds from these numbers up to those of the next step.
type Step = (Vec<u64>, Option<(Answer, String)>);

/// A slot as `route.js` unpacks it.
#[derive(Serialize_tuple)]
struct PackedSlot<'a> {
    upstream_slug: &'a str,
    /// The version that is shipped, and that of the release of the archive that it is.
    versions: PackedRuns<'a, Option<(&'a str, Option<&'a str>)>>,
}

/// A release as `lineage.js` unpacks it. It is an array in JSON, since there are very many.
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
    /// A letter for each that holds: it enters its stream by a `g`uess, is only `p`rose, is a `r`equired stop, has
    /// only a `t`ag.
    flags: String,
    /// The version that it is a build of, or empty.
    build_of: String,
    stream: &'a str,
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
            let (version, slug) = (release.version.as_str(), self.urls.release_slug(id));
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
                flags: self.flags(id),
                build_of: release
                    .version
                    .without_build()
                    .map(|it| it.to_string())
                    .unwrap_or_default(),
                stream: release.stream.map_or("", |it| &self.archive[it].name),
            });
        }
        to_json(&rows)
    }

    fn flags(&self, id: ReleaseId) -> String {
        let flags = [
            ('g', answer::enters_by_a_guess(self.archive, id)),
            ('p', answer::is_only_prose(self.archive, id)),
            ('r', self.archive[id].facts.is_required_stop),
            ('t', self.archive[id].is_tag_only()),
        ];
        flags
            .into_iter()
            .filter(|(_, holds)| *holds)
            .map(|(letter, _)| letter)
            .collect()
    }

    /// The versions that a project's releases ship of other projects.
    pub fn bundle_data(&self, project: ProjectId) -> Vec<u8> {
        let archive = self.archive;
        let versions = |id: BundledVersionId| {
            let release = archive[id].release.map(|it| archive[it].version.as_str());
            (archive[id].version.as_str(), release)
        };
        let slots = archive.bundles.slots.of_vendor(project).iter().map(|&id| {
            let steps = archive[id].steps.iter();
            let steps = steps.map(|&(release, shipped)| {
                (archive[release].version.as_str(), shipped.map(versions))
            });
            PackedSlot {
                upstream_slug: self.urls.project_slug(archive[id].upstream),
                versions: steps.chain([("", None)]).collect(),
            }
        });
        to_json(&slots.collect::<Vec<_>>())
    }

    /// What "Is it in my version?" answers for each version of a project, as JSON.
    pub(super) fn verdicts(&self, fix: &Fix, project: ProjectId) -> String {
        let map = fix
            .map(project)
            .expect("the page shows only projects with a map");
        json_text(&Verdicts {
            of_releases: self.packed_runs(map, |release, status| {
                (
                    status.answer,
                    self.along_route(fix, release, words::words_around_route(fix, release)),
                )
            }),
            of_absent: self.verdicts_of_absent(fix, project),
        })
    }

    /// For versions that are only numbers.
    fn verdicts_of_absent(&self, fix: &Fix, project: ProjectId) -> Vec<Step> {
        // The page compares whole numbers.
        if !self.archive[project].numbering.follows_whole_numbers() {
            return Vec::new();
        }
        let step = |start: &Version| {
            let status = fix.status_by_place(project, start);
            (
                start.numbers().to_vec(),
                status.map(|it| (it.answer, words::own_reason(fix, project, start, it))),
            )
        };
        let mut steps: Vec<_> = fix
            .places(project)
            .iter()
            .map(step)
            .skip_while(|it| it.1.is_none())
            .collect();
        steps.dedup_by(|a, b| a.1 == b.1);
        steps
    }

    pub(super) fn along_route(
        &self,
        fix: &Fix,
        release: ReleaseId,
        words: Vec<String>,
    ) -> AlongRoute {
        let slots = fix.steps_of_route(release).map(|(slot, _)| {
            let of_vendor = self
                .archive
                .bundles
                .slots
                .of_vendor(self.archive[slot].vendor);
            slot.index() - of_vendor[0].index()
        });
        AlongRoute {
            words,
            slots: slots.collect(),
        }
    }

    /// `pack` is given the first release of each run. Neighbours that it packs alike become one run.
    pub(super) fn packed_runs<T: Copy + PartialEq, P: PartialEq>(
        &self,
        runs: &Runs<T>,
        pack: impl Fn(ReleaseId, T) -> P,
    ) -> PackedRuns<'a, P> {
        let runs = runs.iter().map(|(run, value)| {
            (
                self.archive[run.start].version.as_str(),
                pack(run.start, value),
            )
        });
        let mut packed: Vec<_> = runs.collect();
        packed.dedup_by(|a, b| a.1 == b.1);
        packed[0].0 = "";
        packed.into_iter().collect()
    }
}

pub fn to_json(value: &impl Serialize) -> Vec<u8> {
    json_text(value).into_bytes()
}

pub fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings, numbers and lists are always JSON")
}
