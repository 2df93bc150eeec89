//! Finds what a typed key names in a project: an issue, a pull request or a commit.

use compact_str::ToCompactString;

use crate::answer::{Answers, Fix};
use crate::link::{Archive, ChangeId, IssueId, ProjectId};
use crate::model::history::{GitChange, Hash};
use crate::model::mentions::reference_in;
use crate::model::reference::Reference;

/// `None` where neither the notes of the project nor those of any inside it know the key.
pub fn fix<'a>(answers: &'a Answers, project: ProjectId, key: &str) -> Option<Fix<'a>> {
    let archive = answers.archive();
    // A bare number is the project's own, so only a key that says where it is from can be an upstream's.
    let is_bare =
        matches!(reference_in(key), Some(Reference::Forge(item)) if item.repository.is_none());
    let upstreams = archive.bundles.upstreams(project).iter().copied();
    let upstreams =
        upstreams.filter(|&id| !is_bare || archive[id].folder == archive[project].folder);
    let mut sources = [project].into_iter().chain(upstreams);
    sources.find_map(|source| fix_as_named_in(answers, project, source, key))
}

fn fix_as_named_in<'a>(
    answers: &'a Answers,
    project: ProjectId,
    source: ProjectId,
    key: &str,
) -> Option<Fix<'a>> {
    let archive = answers.archive();
    let vendors = [archive.bundles.upstreams(project), &[project]].concat();
    let fix = match issue(archive, source, key) {
        Some(issue) => Fix::of_issue(answers, issue, &vendors),
        None => {
            let changes = Some(changes(archive, source, key)).filter(|it| !it.is_empty())?;
            Fix::of_changes(answers, &changes, &vendors)
        }
    };
    fix.map(project).is_some().then_some(fix)
}

/// For a pull request, a commit or an issue that git knows and no note lists.
pub fn unlisted_fix<'a>(answers: &'a Answers, project: ProjectId, key: &str) -> Option<Fix<'a>> {
    let archive = answers.archive();
    match git_change(archive, project, key) {
        Some(git_change) => Some(Fix::of_git_change(answers, project, git_change)),
        None => Fix::of_commits(answers, project, &reference(archive, project, key)?),
    }
}

/// The pull request or commit in the imported history.
fn git_change(archive: &Archive, project: ProjectId, key: &str) -> Option<GitChange> {
    let history = archive[project].history.as_ref()?;
    match reference(archive, project, key) {
        Some(Reference::Forge(item)) if item.repository == archive[project].repository => {
            Some(GitChange::PullRequest(item.number))
                .filter(|&git_change| history.knows(git_change))
        }
        _ => history.git_change_of_commit(key),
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
        let is_its_key =
            |reference: &Reference| reference.to_compact_string().eq_ignore_ascii_case(key);
        archive
            .issues
            .all
            .ids()
            .find(|&id| archive[id].references().any(is_its_key))
    })
}

fn changes(archive: &Archive, project: ProjectId, key: &str) -> Vec<ChangeId> {
    let reference = reference(archive, project, key);
    let git_change = git_change(archive, project, key);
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
            || (git_change.is_some() && archive.git_changes.of(id) == git_change)
    };
    archive
        .changes
        .all
        .ids()
        .filter(|&id| archive[id].project == project && is_named(id))
        .collect()
}
