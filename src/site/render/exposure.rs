//! The advisories that a release is open to.

use tera::Value;

use super::{View, list};
use crate::answer::{self, Exposure, Trail};
use crate::link::{ProjectId, ReleaseId};

/// A release's page lists this many of those that affect it, and counts the rest.
const MAX_AFFECTING: usize = 200;
/// An old release lacks every later fix, so far fewer of those are listed.
const MAX_LACKING: usize = 10;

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
