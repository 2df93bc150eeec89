//! `relsite has`. Programs read the keys of its JSON, so they are only ever added to.

use serde::Serialize;

use super::arguments::Has;
use super::terminal::{self, STRONG};
use super::{Failure, Outcome, choice};
use crate::answer::{Fix, Strength, Verdict};
use crate::archive::{Archive, IssueId, ProjectId};
use crate::diagnostic::Result;
use crate::markup::reference_in;
use crate::reference::{ForgeItem, Reference};
use crate::text::{one_line, pattern};
use crate::version::Version;

#[derive(Serialize)]
struct Answer<'a> {
    answer: Strength,
    reason: String,
    /// The first release of the version's stream that has the fix.
    first: Option<&'a str>,
    project: Option<&'a str>,
    version: String,
}

pub fn run(archive: &Archive, options: &Has) -> Outcome {
    let answer = answer(archive, options)?;
    terminal::print(|out| {
        if options.json {
            return writeln!(out, "{}", serde_json::to_string(&answer)?);
        }
        writeln!(
            out,
            "{STRONG}{}{STRONG:#}: {}",
            answer.answer.name(),
            one_line(&answer.reason)
        )?;
        match answer.first {
            Some(first) => writeln!(
                out,
                "The first release of its stream with the fix is {first}."
            ),
            None => Ok(()),
        }
    })?;
    if answer.answer == Strength::Yes {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

fn answer<'a>(archive: &'a Archive, options: &Has) -> Result<Answer<'a>> {
    let (key, typed) = (options.key.trim(), options.version.trim());
    let projects = choice::projects(archive, options.project.as_deref())?;
    let fixes: Vec<_> = projects
        .iter()
        .filter_map(|&project| find_fix(archive, project, key))
        .collect();
    let unknown = |reason: String| Answer {
        answer: Strength::Unknown,
        reason,
        first: None,
        project: None,
        version: typed.to_owned(),
    };
    if fixes.is_empty() {
        let place = if options.project.is_some() {
            "project"
        } else {
            "archive"
        };
        return Ok(unknown(format!("{key} was not found in this {place}.")));
    }
    let mut answers: Vec<_> = fixes
        .iter()
        .filter_map(|fix| Some((fix.project, of_release(fix, typed)?)))
        .collect();
    if answers.is_empty() {
        answers = fixes
            .iter()
            .filter_map(|fix| Some((fix.project, of_ranges(fix, typed)?)))
            .collect();
    }
    if answers.len() > 1 {
        let projects: Vec<_> = answers.iter().map(|(project, _)| *project).collect();
        return Err(choice::ambiguous(
            archive,
            "several projects have that key and that version",
            &projects,
        ));
    }
    if let Some((_, only)) = answers.pop() {
        return Ok(only);
    }
    let elsewhere = projects
        .iter()
        .find(|&&project| choice::find_release(archive, project, typed).is_some());
    Ok(unknown(match elsewhere {
        Some(&project) => format!("The notes of {} do not name {key}.", archive[project].title),
        None => format!("Version {typed} is not in this archive."),
    }))
}

fn of_release<'a>(fix: &Fix<'a>, typed: &str) -> Option<Answer<'a>> {
    let release = choice::find_release(fix.archive, fix.project, typed)?;
    let mut answer = in_words(fix, &fix.archive[release].version, &fix.verdict(release));
    if let Some(status) = fix.archive[release].status() {
        answer.reason += &format!(" This version is {status}.");
    }
    Some(answer)
}

/// For a version that the archive lacks. Only one of plain numbers can be placed without its notes.
fn of_ranges<'a>(fix: &Fix<'a>, typed: &str) -> Option<Answer<'a>> {
    let version = Version::parse(pattern!(r"^[vV]?[0-9.]+$").find(typed)?.as_str())?;
    Some(in_words(
        fix,
        &version,
        &Verdict::Declared(fix.declared(&version)?),
    ))
}

fn in_words<'a>(fix: &Fix<'a>, version: &Version, verdict: &Verdict) -> Answer<'a> {
    Answer {
        answer: fix.strength(verdict),
        reason: fix.reason(verdict),
        first: fix.first_in_stream_of(version).map(Version::as_str),
        project: Some(&fix.archive[fix.project].name),
        version: version.to_string(),
    }
}

/// `None` where the project's notes do not name the key.
fn find_fix<'a>(archive: &'a Archive, project: ProjectId, key: &str) -> Option<Fix<'a>> {
    let reference = match reference_in(key) {
        Some(Reference::Forge(item)) => Some(Reference::Forge(
            item.or_in(archive[project].repository.as_ref()),
        )),
        other => other,
    };
    if let Some(issue) = find_issue(archive, reference.as_ref(), key) {
        let mut releases = archive[issue].releases(&archive.changes);
        let is_named = releases.any(|release| archive[release].project == project);
        return if is_named {
            Some(Fix::of_issue(archive, issue, project))
        } else {
            None
        };
    }
    match reference? {
        Reference::Forge(item) => of_pull_request(archive, project, &item),
        _ => None,
    }
}

/// A key may be typed in any letter case, and a bug without its host.
fn find_issue(archive: &Archive, reference: Option<&Reference>, key: &str) -> Option<IssueId> {
    let by_reference =
        reference.and_then(|it| archive.issues.find(&archive.trackers.without_main_host(it)));
    by_reference.or_else(|| {
        archive
            .issues
            .all
            .ids()
            .find(|&id| archive[id].label.eq_ignore_ascii_case(key))
    })
}

fn of_pull_request<'a>(
    archive: &'a Archive,
    project: ProjectId,
    item: &ForgeItem,
) -> Option<Fix<'a>> {
    let own = archive
        .changes
        .all
        .iter()
        .filter(|(_, change)| change.project == project);
    let changes: Vec<_> = own
        .filter(|(_, change)| change.pull_request.as_ref() == Some(item))
        .map(|(id, _)| id)
        .collect();
    if changes.is_empty() {
        None
    } else {
        Some(Fix::of_changes(archive, changes, project))
    }
}
