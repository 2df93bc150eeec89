//! The advisories that a release is open to, and its regressions.

use tera::Value;

use super::{View, list};
use crate::answer::{self, Exposure, Span, Trail};
use crate::link::{ProjectId, RegressionId, ReleaseId};
use crate::site::words;

/// A release's page lists this many of those that affect it, and counts the rest.
const MAX_AFFECTING: usize = 200;
/// An old release lacks every later fix, so far fewer of those are listed.
const MAX_LACKING: usize = 10;
/// Each regression is on the page of every release that has it, so a page lists only the newest.
const MAX_REGRESSIONS: usize = 10;

impl<'a> View<'a> {
    pub fn trails(&self, project: ProjectId) -> &'a [Trail] {
        self.shared.trails[project].get_or_init(|| answer::trails(self.answers, project))
    }

    /// `None` where no advisory bears on the project.
    pub(super) fn exposure(&self, release: ReleaseId) -> Option<Value> {
        let trails = self.trails(self.archive[release].project);
        if trails.is_empty() {
            return None;
        }
        let (mut affecting, mut lacking, mut unknown_count) = (Vec::new(), Vec::new(), 0_usize);
        for trail in trails {
            match trail.exposures.at(release) {
                Exposure::Affected => affecting.push(trail),
                Exposure::Lacking | Exposure::Partly => lacking.push(trail),
                Exposure::Unknown | Exposure::Untraced => unknown_count += 1,
                Exposure::BeforeIntroduced | Exposure::Likely | Exposure::Fixed => {}
            }
        }
        let rows = |trails: &[&Trail], limit| {
            list(
                trails
                    .iter()
                    .take(limit)
                    .map(|trail| self.open_advisory(trail, release)),
            )
        };
        Some(map! {
            affecting: rows(&affecting, MAX_AFFECTING),
            affecting_count: affecting.len(),
            lacking: rows(&lacking, MAX_LACKING),
            lacking_count: lacking.len(),
            unknown_count,
        })
    }

    /// How many advisories a later release surely fixes, and this one does not.
    pub(super) fn count_fixed_since(&self, release: ReleaseId, later: ReleaseId) -> usize {
        let is_open = |it| {
            matches!(
                it,
                Exposure::Affected | Exposure::Lacking | Exposure::Partly
            )
        };
        let trails = self.trails(self.archive[release].project).iter();
        trails
            .filter(|it| {
                is_open(it.exposures.at(release)) && it.exposures.at(later) == Exposure::Fixed
            })
            .count()
    }

    /// `None` where the release is not known to have any.
    pub(super) fn regressions(&self, release: ReleaseId) -> Option<Value> {
        let archive = self.archive;
        let courses = self.answers.regressions(archive[release].project).iter();
        let own = courses.filter_map(|it| Some((it.regression, it.spans.at(release)?)));
        // Nothing shows whether a release still has an issue that only earlier notes list, and that no note fixes.
        let is_only_earlier = |&(id, span): &(RegressionId, Span)| {
            span.fixed_in.is_none() && archive[id].listed_in.last().is_some_and(|&it| it < release)
        };
        let (earlier, affecting): (Vec<_>, Vec<_>) = own.partition(is_only_earlier);
        let rows = |all: &[(RegressionId, Span)]| {
            list(all.iter().take(MAX_REGRESSIONS).map(|&(id, span)| {
                map! {
                    text: words::regression(archive, id),
                    path: self.urls.regression(id),
                    range: words::range_of_regression(self.words, archive, id, span),
                    introduced_in: self.release_link(span.introduced_in),
                    fixed_in: span.fixed_in.map(|it| self.release_link(it)),
                }
            }))
        };
        (affecting.len() + earlier.len() > 0).then(|| {
            map! {
                affecting: rows(&affecting),
                affecting_count: affecting.len(),
                earlier: rows(&earlier),
                earlier_count: earlier.len(),
            }
        })
    }

    fn open_advisory(&self, trail: &Trail, release: ReleaseId) -> Value {
        let archive = self.archive;
        let route = self.answers.issue(trail.issue).route(release);
        let remedy = trail.remedy(archive, release).map(|remedy| {
            map! {
                version: remedy.version.as_str(),
                path: remedy.release.map(|id| self.urls.release(id)),
                likely: remedy.is_only_likely,
            }
        });
        map! {
            issue: self.issue_link(trail.issue),
            title: answer::issue_title(archive, trail.issue),
            upstream: route.last().map(|&id| self.project_link(archive[id].project)),
            fixed_in: remedy,
        }
    }
}
