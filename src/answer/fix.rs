//! A fix as one project has it: its pieces, its ranges, and the same in the projects that it bundles.

use super::fixes;
use super::holding::{are_in_one_line, equivalent_changes, is_ever_reverted};
use crate::link::{Archive, ChangeId, IssueId, ProjectId, Ranges, ReleaseId};

/// An issue with more fixes than this is an epic, and each of them counts as a piece of its own.
const MAX_COMPARED: usize = 200;
/// A fix is followed into this many of the projects that ship it, nearest first.
const MAX_VENDORS: usize = 20;

/// All that one project did about an issue or in a pull request.
pub struct Fix<'a> {
    pub archive: &'a Archive,
    pub project: ProjectId,
    pub issue: Option<IssueId>,
    /// The changes that were asked about, where no issue was.
    pub asked: Vec<ChangeId>,
    /// A release has the fix if it has each piece, in any one of its forms.
    pub pieces: Vec<Vec<ChangeId>>,
    pub ranges: Option<&'a Ranges>,
    /// The same in each project inside this one, through any chain, that has evidence. They have none of their own.
    pub upstreams: Vec<Fix<'a>>,
}

impl<'a> Fix<'a> {
    pub fn of_issue(archive: &'a Archive, issue: IssueId, project: ProjectId) -> Self {
        let mut originals = fixes(archive, issue);
        originals.retain(|&fix| archive.backports.is_original(fix));
        Self::with_upstreams(archive, project, |project| {
            let own = in_project(archive, &originals, project);
            Self {
                archive,
                project,
                issue: Some(issue),
                asked: Vec::new(),
                pieces: pieces(archive, &own, archive[issue].reference.is_advisory()),
                ranges: archive.ranges.of(issue, project),
                upstreams: Vec::new(),
            }
        })
    }

    /// The changes of one pull request, in any projects.
    pub fn of_changes(archive: &'a Archive, changes: &[ChangeId], project: ProjectId) -> Self {
        Self::with_upstreams(archive, project, |project| {
            let asked = in_project(archive, changes, project);
            let forms: Vec<_> = asked
                .iter()
                .flat_map(|&change| equivalent_changes(archive, change))
                .collect();
            Self {
                archive,
                project,
                issue: None,
                pieces: if forms.is_empty() {
                    Vec::new()
                } else {
                    vec![forms]
                },
                asked,
                ranges: None,
                upstreams: Vec::new(),
            }
        })
    }

    fn with_upstreams(
        archive: &Archive,
        project: ProjectId,
        own: impl Fn(ProjectId) -> Self,
    ) -> Self {
        let upstreams = archive.bundles.upstreams(project).iter().map(|&id| own(id));
        Self {
            upstreams: upstreams.filter(Self::has_own_evidence).collect(),
            ..own(project)
        }
    }

    pub fn has_own_evidence(&self) -> bool {
        let mut affected = self.affected().iter();
        !self.pieces.is_empty()
            || self.ranges.is_some()
            || affected.any(|&id| self.archive[id].project == self.project)
    }

    pub fn has_evidence(&self) -> bool {
        self.has_own_evidence() || !self.upstreams.is_empty()
    }

    /// Whether OSV records or bundled versions bear on it, which the changes alone would not show.
    pub fn is_beyond_the_notes(&self) -> bool {
        let vulnerability = self
            .issue
            .and_then(|issue| self.archive[issue].vulnerability.as_ref());
        !self.upstreams.is_empty()
            || vulnerability.is_some_and(|it| it.ranges.contains_key(&self.project))
    }

    pub(super) fn upstream(&self, project: ProjectId) -> Option<&Self> {
        self.upstreams.iter().find(|it| it.project == project)
    }

    /// The releases whose notes say that they are open to it.
    pub fn affected(&self) -> &'a [ReleaseId] {
        self.issue
            .map_or(&[], |issue| &self.archive[issue].affected)
    }
}

/// Those that name the issue or fix it, and then those that ship one of them.
pub fn projects_of_issue(archive: &Archive, issue: IssueId) -> Vec<ProjectId> {
    let mut projects = archive[issue].projects.to_vec();
    projects.extend(
        fixes(archive, issue)
            .into_iter()
            .map(|fix| archive[fix].project),
    );
    projects.sort_unstable();
    projects.dedup();
    let vendors = projects
        .iter()
        .flat_map(|&id| archive.bundles.vendors(id).iter().take(MAX_VENDORS));
    for vendor in vendors.copied().collect::<Vec<_>>() {
        if !projects.contains(&vendor) && Fix::of_issue(archive, issue, vendor).has_evidence() {
            projects.push(vendor);
        }
    }
    projects
}

fn in_project(archive: &Archive, changes: &[ChangeId], project: ProjectId) -> Vec<ChangeId> {
    changes
        .iter()
        .copied()
        .filter(|&id| archive[id].project == project)
        .collect()
}

fn pieces(archive: &Archive, originals: &[ChangeId], is_advisory: bool) -> Vec<Vec<ChangeId>> {
    let mut pieces: Vec<Vec<ChangeId>> = Vec::new();
    for &original in originals {
        let forms: Vec<_> = equivalent_changes(archive, original).collect();
        let same = if originals.len() <= MAX_COMPARED {
            pieces
                .iter_mut()
                .find(|piece| is_same_piece(archive, piece, &forms, is_advisory))
        } else {
            None
        };
        match same {
            Some(piece) => piece.extend(forms),
            None => pieces.push(forms),
        }
    }
    pieces
}

/// Two changes to the same code are one piece if no release has both, as with the wordings of two branches, or if one
/// was reverted or lands the other again. For an advisory they always are, unless each is in a component of its own.
fn is_same_piece(
    archive: &Archive,
    ours: &[ChangeId],
    theirs: &[ChangeId],
    is_advisory: bool,
) -> bool {
    if theirs.iter().any(|form| ours.contains(form)) {
        return true;
    }
    let is_reverted =
        |forms: &[ChangeId]| forms.iter().all(|&form| is_ever_reverted(archive, form));
    let are_parallel = ours
        .iter()
        .all(|&a| theirs.iter().all(|&b| !are_in_one_line(archive, a, b)));
    archive.code().is_shared(ours[0], theirs[0])
        && (are_parallel
            || is_reverted(ours)
            || is_reverted(theirs)
            || (is_advisory && archive.components.may_overlap(ours[0], theirs[0])))
}
