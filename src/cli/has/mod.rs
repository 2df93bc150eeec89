//! `relsite has`. Programs read the keys of its JSON, so they are only ever added to.

mod key;

use serde::Serialize;

use super::arguments::Has;
use super::terminal::{self, STRONG};
use super::{Failure, Outcome, choice};
use crate::answer::{self, Fix, Strength, Verdict, Via};
use crate::link::{Archive, ProjectId};
use crate::model::diagnostic::Result;
use crate::model::text::{one_line, pattern};
use crate::model::version::Version;

#[derive(Serialize)]
struct Answer<'a> {
    answer: Strength,
    reason: String,
    /// The first release of the version's stream that has the fix.
    first: Option<&'a str>,
    project: Option<&'a str>,
    version: String,
    /// The bundled project that decides it.
    via: Option<Via<'a>>,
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
        .filter_map(|&project| key::fix(archive, project, key))
        .collect();
    let mut answers = if fixes.is_empty() {
        projects
            .iter()
            .filter_map(|&id| Some((id, of_history(archive, id, key, typed)?)))
            .collect()
    } else {
        of_fixes(&fixes, typed)
    };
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
    let reason = if fixes.is_empty() {
        let place = if options.project.is_some() {
            "project"
        } else {
            "archive"
        };
        format!("{key} was not found in this {place}.")
    } else {
        why_unknown(archive, &projects, key, typed)
    };
    Ok(Answer {
        answer: Strength::Unknown,
        reason,
        first: None,
        project: None,
        version: typed.to_owned(),
        via: None,
    })
}

/// Ranges answer only where no project has the version, or builds of it.
fn of_fixes<'a>(fixes: &[Fix<'a>], typed: &str) -> Vec<(ProjectId, Answer<'a>)> {
    let archive = fixes[0].archive;
    let projects: Vec<_> = fixes.iter().map(|fix| fix.project).collect();
    let having = choice::having(archive, &projects, &[typed]);
    if having.is_empty() && choice::several_builds(archive, &projects, typed).is_none() {
        return fixes
            .iter()
            .filter_map(|fix| Some((fix.project, of_ranges(fix, typed)?)))
            .collect();
    }
    let meant = fixes.iter().filter(|fix| having.contains(&fix.project));
    meant
        .filter_map(|fix| Some((fix.project, of_release(fix, typed)?)))
        .collect()
}

/// For a key that the archive has.
fn why_unknown(archive: &Archive, projects: &[ProjectId], key: &str, typed: &str) -> String {
    if let Some(builds) = choice::several_builds(archive, projects, typed) {
        return format!("{builds}.");
    }
    match choice::having(archive, projects, &[typed]).first() {
        Some(&project) => format!("The notes of {} do not name {key}.", archive[project].title),
        None => format!("Version {typed} is not in this archive."),
    }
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

/// For a git change that no note lists.
fn of_history<'a>(
    archive: &'a Archive,
    project: ProjectId,
    key: &str,
    typed: &str,
) -> Option<Answer<'a>> {
    let release = choice::find_release(archive, project, typed)?;
    let found =
        answer::unlisted_git_change(archive, release, key::git_change(archive, project, key)?);
    Some(Answer {
        answer: found.strength,
        reason: found.reason,
        first: found.first.map(|id| archive[id].version.as_str()),
        project: Some(&archive[project].name),
        version: archive[release].version.to_string(),
        via: None,
    })
}

fn in_words<'a>(fix: &Fix<'a>, version: &Version, verdict: &Verdict) -> Answer<'a> {
    Answer {
        answer: fix.strength(verdict),
        reason: fix.reason(verdict),
        first: fix.first_in_stream_of(version).map(Version::as_str),
        project: Some(&fix.archive[fix.project].name),
        version: version.to_string(),
        via: Via::of(fix.archive, &verdict.route()),
    }
}
