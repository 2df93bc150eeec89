//! "Which known advisories affect this release, and which release fixes them?"

use std::cmp::Reverse;

use super::runs::releases_in;
use super::{Answers, Exposure, Runs, Status};
use crate::link::{Archive, IssueId, ProjectId, ReleaseId};
use crate::model::version::Version;

/// One advisory over all the releases of a project.
pub struct Trail {
    pub issue: IssueId,
    pub exposures: Runs<Exposure>,
}

/// The release to move to for a fix.
pub struct Remedy<'a> {
    pub version: &'a Version,
    /// `None` where an advisory names a version that the archive lacks.
    pub release: Option<ReleaseId>,
    pub is_only_likely: bool,
}

/// Every advisory that bears on a project and stands, the most severe first and then the newest.
pub fn trails(answers: &Answers, project: ProjectId) -> Vec<Trail> {
    let archive = answers.archive();
    let upstreams = archive.bundles.upstreams(project);
    let is_near = |id: &ProjectId| *id == project || upstreams.contains(id);
    let mut advisories: Vec<_> = archive.issues.advisories().collect();
    advisories
        .retain(|&id| !archive[id].is_withdrawn() && archive[id].projects.iter().any(is_near));
    advisories.sort_by_key(|&id| Reverse((archive[id].severity(), id)));
    let trail = |issue| {
        let fix = answers.issue(issue);
        let map = fix.map(project).filter(|_| fix.has_evidence(project))?;
        Some(Trail {
            issue,
            exposures: map.map(Status::exposure),
        })
    };
    advisories.into_iter().filter_map(trail).collect()
}

impl Trail {
    /// The nearest later version with the fix that people can install.
    pub fn remedy<'a>(&self, archive: &'a Archive, release: ReleaseId) -> Option<Remedy<'a>> {
        let own = &archive[release];
        let ranges = archive.ranges.of(self.issue, own.project);
        let mut declared = ranges.iter().flat_map(|it| &it.fixed);
        let elsewhere = declared
            .find(|fixed| fixed.precedence(&own.version).is_gt())
            .filter(|it| archive.catalog.lacks(own.project, it))
            .map(|version| Remedy {
                version,
                release: None,
                is_only_likely: false,
            });
        let in_archive = self.next_with_the_fix(archive, release).map(|id| Remedy {
            version: &archive[id].version,
            release: Some(id),
            is_only_likely: self.exposures.at(id) == Exposure::Likely,
        });
        in_archive
            .into_iter()
            .chain(elsewhere)
            .min_by_key(|it| it.version)
    }

    /// A final release, unless there is none.
    fn next_with_the_fix(&self, archive: &Archive, release: ReleaseId) -> Option<ReleaseId> {
        let end = archive[archive[release].project].release_range().end;
        let mut with_it = self
            .exposures
            .within(release..end)
            .filter(|(_, exposure)| exposure.has_the_fix())
            .flat_map(|(run, _)| releases_in(run))
            .filter(|&id| archive[id].is_shipped())
            .peekable();
        let any = *with_it.peek()?;
        with_it
            .find(|&id| !archive[id].is_prerelease())
            .or(Some(any))
    }
}
