//! What the theme's scripts read of lineage and verdicts. They look answers up, and hold no rule of their own.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_tuple::Serialize_tuple;

use super::View;
use crate::answer::{self, Fix, Strength, Timeline, Verdict};
use crate::link::{Id, ProjectId, ReleaseId};
use crate::model::version::Version;

/// A `Timeline` as `timeline.js` reads it: answers by version, and the one at the outset under `""`.
pub type PackedTimeline<'a, T> = BTreeMap<&'a str, T>;

/// A strength and its reason.
type Answer = (Strength, String);

/// What `my-version.js` looks a version up in.
#[derive(Serialize_tuple)]
struct Verdicts<'a> {
    of_releases: PackedTimeline<'a, Answer>,
    /// For versions that the archive lacks: each answer holds from those numbers up to the next.
    of_ranges: Vec<(Vec<u64>, Option<Answer>)>,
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
    /// A letter for each that holds: it enters its stream by a `g`uess, is only `p`rose, is a `r`equired stop, is
    /// `u`ntold.
    flags: String,
    /// The version that it is a build of, or empty.
    build_of: String,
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
            });
        }
        to_json(&rows)
    }

    fn flags(&self, id: ReleaseId) -> String {
        let flags = [
            ('g', answer::enters_by_a_guess(self.archive, id)),
            ('p', answer::is_only_prose(self.archive, id)),
            ('r', self.archive[id].facts.is_required_stop),
            ('u', self.archive[id].is_tag_only()),
        ];
        flags
            .into_iter()
            .filter(|(_, holds)| *holds)
            .map(|(letter, _)| letter)
            .collect()
    }

    /// What "Is it in my version?" answers for each version, as JSON.
    pub(super) fn verdicts(&self, fix: &Fix) -> String {
        let in_words = |verdict: Verdict| (fix.strength(&verdict), fix.reason(&verdict));
        let steps = fix.declared_steps().into_iter();
        json_text(&Verdicts {
            of_releases: self.packed_timeline(answer::worded_timeline(fix), |it| it),
            of_ranges: steps
                .map(|(start, declared)| {
                    (
                        start.numbers().to_vec(),
                        declared.map(Verdict::Declared).map(in_words),
                    )
                })
                .collect(),
        })
    }

    pub(super) fn packed_timeline<T, P>(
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
}

pub fn to_json(value: &impl Serialize) -> Vec<u8> {
    json_text(value).into_bytes()
}

pub fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings, numbers and lists are always JSON")
}
