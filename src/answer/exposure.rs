//! "Which known advisories affect this release, and which release fixes them?"

use std::cmp::Reverse;

use serde::Serialize;

use super::standing::Strength;
use super::{Fix, Timeline, Verdict, verdict_timeline};
use crate::link::{Archive, BundledVersionId, IssueId, ProjectId, ReleaseId};
use crate::model::version::Version;

/// How a release stands with an advisory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    /// Nothing links the advisory to it.
    Untraced,
    /// An advisory or the notes say so.
    Affected,
    /// It lacks the fix, and nothing says whether it has the vulnerability.
    Lacking,
    Unknown,
    BeforeIntroduced,
    Likely,
    Fixed,
}

/// What a move from one release to another does to an advisory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shift {
    Fixed,
    Opened,
}

/// One advisory over all the releases of a project.
pub struct Trail {
    pub issue: IssueId,
    /// With the route of the parts that decide it, as they were where it turned.
    pub timeline: Timeline<(Exposure, Vec<BundledVersionId>)>,
    pub is_beyond_the_notes: bool,
}

/// The release to move to for a fix.
pub struct Remedy<'a> {
    pub version: &'a Version,
    /// `None` where an advisory names a version that the archive lacks.
    pub release: Option<ReleaseId>,
    pub is_only_likely: bool,
}

impl Exposure {
    /// In the order of their numbers.
    pub const ALL: [Self; 7] = [
        Self::Untraced,
        Self::Affected,
        Self::Lacking,
        Self::Unknown,
        Self::BeforeIntroduced,
        Self::Likely,
        Self::Fixed,
    ];

    fn of(fix: &Fix, verdict: &Verdict) -> Self {
        match (fix.strength(verdict), verdict.innermost()) {
            (Strength::Yes, _) => Self::Fixed,
            (Strength::Likely, _) => Self::Likely,
            _ if verdict.is_affected() => Self::Affected,
            (Strength::No | Strength::Partly, _) => Self::Lacking,
            _ if verdict.is_before_introduced() => Self::BeforeIntroduced,
            (_, Verdict::NotBundled | Verdict::OnlyMentioned) => Self::Untraced,
            _ => Self::Unknown,
        }
    }

    pub fn has_the_fix(self) -> bool {
        matches!(self, Self::Likely | Self::Fixed)
    }
}

pub fn shift(start: Exposure, target: Exposure) -> Option<Shift> {
    use Exposure::*;
    match (start, target) {
        (Affected | Lacking, Likely | Fixed) | (Unknown, Fixed) => Some(Shift::Fixed),
        (BeforeIntroduced | Likely | Fixed, Affected) | (Likely | Fixed, Lacking) => {
            Some(Shift::Opened)
        }
        _ => None,
    }
}

/// What a report says beside an advisory that shifts.
pub fn doubt(start: Exposure, target: Exposure) -> Option<&'static str> {
    match (start, target) {
        (_, Exposure::Likely) => Some("probably"),
        (Exposure::Unknown, _) => Some("may have had already"),
        _ => None,
    }
}

/// Every advisory that bears on a project and stands, the most severe first and then the newest.
pub fn trails(archive: &Archive, project: ProjectId) -> Vec<Trail> {
    advisory_fixes(archive, project)
        .filter(|(_, fix)| fix.has_evidence())
        .map(|(issue, fix)| Trail::of(issue, &fix))
        .collect()
}

/// Only those that the changes alone would not show.
pub(super) fn trails_beyond_the_notes(
    archive: &Archive,
    project: ProjectId,
) -> impl Iterator<Item = Trail> {
    advisory_fixes(archive, project)
        .filter(|(_, fix)| fix.is_beyond_the_notes())
        .map(|(issue, fix)| Trail::of(issue, &fix))
}

fn advisory_fixes(
    archive: &Archive,
    project: ProjectId,
) -> impl Iterator<Item = (IssueId, Fix<'_>)> {
    let upstreams = archive.bundles.upstreams(project);
    let is_near = |id: &ProjectId| *id == project || upstreams.contains(id);
    let mut advisories: Vec<_> = archive.issues.advisories().collect();
    advisories
        .retain(|&id| !archive[id].is_withdrawn() && archive[id].projects.iter().any(is_near));
    advisories.sort_by_key(|&id| Reverse((archive[id].severity(), id)));
    advisories
        .into_iter()
        .map(move |issue| (issue, Fix::of_issue(archive, issue, project)))
}

impl Trail {
    fn of(issue: IssueId, fix: &Fix) -> Self {
        let verdicts = verdict_timeline(fix);
        let mut timeline = Timeline {
            outset: (Exposure::of(fix, &verdicts.outset), Vec::new()),
            turns: Vec::new(),
        };
        for (release, verdict) in verdicts.turns {
            let (exposure, route) = (Exposure::of(fix, &verdict), verdict.route());
            let project_of =
                |route: &[BundledVersionId]| route.first().map(|&part| fix.archive[part].project);
            let (inherited, inherited_route) = timeline.at(fix.archive, release);
            // Which part keeps a release open matters all along, and which one brought the fix only once.
            if exposure != *inherited
                || (!exposure.has_the_fix() && project_of(&route) != project_of(inherited_route))
            {
                timeline.turns.push((release, (exposure, route)));
            }
        }
        Self {
            issue,
            timeline,
            is_beyond_the_notes: fix.is_beyond_the_notes(),
        }
    }

    pub fn at(&self, archive: &Archive, release: ReleaseId) -> Exposure {
        self.timeline.at(archive, release).0
    }

    /// The nearest later version with the fix that people can install.
    pub fn remedy<'a>(&self, archive: &'a Archive, release: ReleaseId) -> Option<Remedy<'a>> {
        let own = &archive[release];
        let declared = archive
            .ranges
            .of(self.issue, own.project)
            .and_then(|ranges| {
                ranges
                    .fixed
                    .iter()
                    .find(|fixed| fixed.precedence(&own.version).is_gt())
            });
        let elsewhere = declared
            .filter(|it| archive.catalog.lacks(own.project, it))
            .map(|version| Remedy {
                version,
                release: None,
                is_only_likely: false,
            });
        let in_archive = self.next_with_the_fix(archive, release).map(|id| Remedy {
            version: &archive[id].version,
            release: Some(id),
            is_only_likely: self.at(archive, id) == Exposure::Likely,
        });
        in_archive
            .into_iter()
            .chain(elsewhere)
            .min_by_key(|it| it.version)
    }

    /// A final release, unless there is none.
    fn next_with_the_fix(&self, archive: &Archive, release: ReleaseId) -> Option<ReleaseId> {
        let fixing = || {
            self.timeline
                .turns
                .iter()
                .filter(|(_, (it, _))| it.has_the_fix())
                .map(|(turn, _)| *turn)
        };
        let start = fixing().min()?.max(release);
        let releases = &archive[archive[release].project].releases;
        let later = releases[releases.partition_point(|&id| id < start)..]
            .iter()
            .copied();
        let mut with_it = later
            .filter(|&id| archive[id].is_shipped() && self.at(archive, id).has_the_fix())
            .peekable();
        let any = *with_it.peek()?;
        with_it
            .find(|&id| !archive[id].is_prerelease())
            .or(Some(any))
    }
}
