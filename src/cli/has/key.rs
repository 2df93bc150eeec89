//! Finds what a typed key names in a project: an issue, a pull request or a commit.

use crate::answer::Fix;
use crate::archive::{Archive, ChangeId, IssueId, ProjectId};
use crate::history::{Hash, Work};
use crate::markup::reference_in;
use crate::reference::Reference;

/// `None` where the project's notes do not name the key.
pub fn fix<'a>(archive: &'a Archive, project: ProjectId, key: &str) -> Option<Fix<'a>> {
    if let Some(issue) = issue(archive, project, key) {
        let mut releases = archive[issue].releases(&archive.changes);
        let is_named = releases.any(|release| archive[release].project == project);
        return if is_named {
            Some(Fix::of_issue(archive, issue, project))
        } else {
            None
        };
    }
    let changes = changes(archive, project, key);
    if changes.is_empty() {
        None
    } else {
        Some(Fix::of_changes(archive, changes, project))
    }
}

/// The pull request or commit in the imported history.
pub fn work(archive: &Archive, project: ProjectId, key: &str) -> Option<Work> {
    let history = archive[project].history.as_ref()?;
    match reference(archive, project, key) {
        Some(Reference::Forge(item)) if item.repository == archive[project].repository => {
            Some(Work::PullRequest(item.number)).filter(|&work| history.knows(work))
        }
        _ => history.work_of_commit(key),
    }
}

fn reference(archive: &Archive, project: ProjectId, key: &str) -> Option<Reference> {
    match reference_in(key)? {
        Reference::Forge(item) => Some(Reference::Forge(
            item.or_in(archive[project].repository.as_ref()),
        )),
        other => Some(archive.trackers.without_main_host(&other).into_owned()),
    }
}

/// A key may be typed in any letter case.
fn issue(archive: &Archive, project: ProjectId, key: &str) -> Option<IssueId> {
    let by_reference = reference(archive, project, key).and_then(|it| archive.issues.find(&it));
    by_reference.or_else(|| {
        archive
            .issues
            .all
            .ids()
            .find(|&id| archive[id].label.eq_ignore_ascii_case(key))
    })
}

fn changes(archive: &Archive, project: ProjectId, key: &str) -> Vec<ChangeId> {
    let reference = reference(archive, project, key);
    let work = work(archive, project, key);
    let hash = if Hash::span(key).is_some() {
        key.to_lowercase()
    } else {
        String::new()
    };
    let is_named = |id: ChangeId| {
        let change = &archive[id];
        let is_its_commit = |commit: &str| {
            !hash.is_empty() && (commit.starts_with(&hash) || hash.starts_with(commit))
        };
        matches!(&reference, Some(Reference::Forge(item)) if change.pull_request.as_ref() == Some(item))
            || change.entry.commit.as_deref().is_some_and(is_its_commit)
            || (work.is_some() && archive.works.of(id) == work)
    };
    archive
        .changes
        .all
        .ids()
        .filter(|&id| archive[id].project == project && is_named(id))
        .collect()
}
