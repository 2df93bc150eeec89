//! `relsite has`. Programs read the keys of its JSON, so they are only ever added to.

mod key;

use serde::Serialize;

use super::arguments::Has;
use super::terminal::{self, STRONG};
use super::{Failure, Outcome, choice};
use crate::answer::{Answer, Answers, Fix, Reason};
use crate::link::{Archive, ProjectId};
use crate::model::diagnostic::Result;
use crate::model::text::{one_line, pattern};
use crate::model::version::Version;
use crate::site::search::Question;
use crate::site::words::{self, Via};

#[derive(Serialize)]
pub struct Reply<'a> {
    answer: Answer,
    reason: String,
    /// The first release of the version's stream that has the fix.
    first: Option<&'a str>,
    pub project: Option<&'a str>,
    pub version: String,
    /// The bundled project that decides it.
    via: Option<Via<'a>>,
}

impl Reply<'_> {
    /// The answer and its reason, for the terminal.
    pub fn line(&self) -> String {
        let (answer, reason) = (self.answer.name(), one_line(&self.reason));
        format!("{STRONG}{answer}{STRONG:#}: {reason}")
    }
}

pub fn run(answers: &Answers, options: &Has) -> Outcome {
    let reply = reply(answers, options)?;
    terminal::print(|out| {
        if options.json {
            return writeln!(out, "{}", serde_json::to_string(&reply)?);
        }
        writeln!(out, "{}", reply.line())?;
        match reply.first {
            Some(first) => writeln!(
                out,
                "The first release of its stream with the fix is {first}."
            ),
            None => Ok(()),
        }
    })?;
    if reply.answer == Answer::Yes {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

fn reply<'a>(answers: &'a Answers, options: &Has) -> Result<Reply<'a>> {
    let archive = answers.archive();
    let (key, typed) = (options.key.trim(), options.version.trim());
    let projects = choice::projects(archive, options.project.as_deref())?;
    let found_by = |find: fn(&'a Answers, ProjectId, &str) -> Option<Fix<'a>>| -> Vec<_> {
        projects
            .iter()
            .filter_map(|&id| Some((id, find(answers, id, key)?)))
            .collect()
    };
    let mut fixes = found_by(key::fix);
    if fixes.is_empty() {
        fixes = found_by(key::unlisted_fix);
    }
    let may_be_absent = is_absent_from(archive, &projects, typed);
    let mut replies = of_fixes(archive, &fixes, typed, may_be_absent);
    if replies.len() > 1 {
        let projects: Vec<_> = replies.iter().map(|(project, _)| *project).collect();
        return Err(choice::ambiguous(
            archive,
            "several projects have that key and that version",
            &projects,
        ));
    }
    if let Some((_, only)) = replies.pop() {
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
    Ok(unknown(typed, reason))
}

/// For a search that names an issue and a version: the reply of each project that has both.
pub fn replies<'a>(answers: &'a Answers, key: &str, question: &Question) -> Vec<Reply<'a>> {
    let (archive, typed) = (answers.archive(), &question.version);
    let mut projects: Vec<_> = archive.catalog.projects.ids().collect();
    if !question.projects.is_empty() {
        projects.retain(|&id| question.projects.contains(&archive[id].name.to_lowercase()));
    }
    let fixes: Vec<_> = (projects.iter())
        .filter_map(|&id| Some((id, key::fix(answers, id, key)?)))
        .collect();
    let replies = of_fixes(archive, &fixes, typed, question.may_be_absent);
    if replies.is_empty() {
        return vec![unknown(typed, why_unknown(archive, &projects, key, typed))];
    }
    replies.into_iter().map(|(_, reply)| reply).collect()
}

fn unknown<'a>(typed: &str, reason: String) -> Reply<'a> {
    Reply {
        answer: Answer::Unknown,
        reason,
        first: None,
        project: None,
        version: typed.to_owned(),
        via: None,
    }
}

/// None of the projects has the version, or builds of it.
fn is_absent_from(archive: &Archive, projects: &[ProjectId], typed: &str) -> bool {
    choice::having(archive, projects, &[typed]).is_empty()
        && choice::several_builds(archive, projects, typed).is_none()
}

/// A project that lacks the version judges it by its number only if `may_be_absent`, since the version of one
/// project says nothing about another's fix.
fn of_fixes<'a>(
    archive: &Archive,
    fixes: &[(ProjectId, Fix<'a>)],
    typed: &str,
    may_be_absent: bool,
) -> Vec<(ProjectId, Reply<'a>)> {
    let projects: Vec<_> = fixes.iter().map(|(project, _)| *project).collect();
    let having = choice::having(archive, &projects, &[typed]);
    let is_absent = may_be_absent && is_absent_from(archive, &projects, typed);
    let judge = if is_absent {
        of_absent_version
    } else {
        of_release
    };
    let meant = fixes
        .iter()
        .filter(|(project, _)| is_absent || having.contains(project));
    meant
        .filter_map(|(project, fix)| Some((*project, judge(fix, *project, typed)?)))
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

fn of_release<'a>(fix: &Fix<'a>, project: ProjectId, typed: &str) -> Option<Reply<'a>> {
    let archive = fix.archive();
    let release = choice::find_release(archive, project, typed)?;
    let version = &archive[release].version;
    let mut reason = words::reason(fix, release);
    if let Some(status) = archive[release].status() {
        reason += &format!(" This version is {status}.");
    }
    Some(Reply {
        answer: fix.status(release).answer,
        reason,
        first: fix
            .first_in_stream_of(project, version)
            .map(Version::as_str),
        project: Some(&archive[project].name),
        version: version.to_string(),
        via: Via::of(archive, &fix.route(release)),
    })
}

/// Only a version of plain numbers can be placed without its notes.
fn of_absent_version<'a>(fix: &Fix<'a>, project: ProjectId, typed: &str) -> Option<Reply<'a>> {
    let archive = fix.archive();
    let numbers = pattern!(r"^[vV]?[0-9.]+$").find(typed)?.as_str();
    let version = Version::parse_in(numbers, archive[project].numbering)?;
    let status = fix.status_of_absent(project, &version);
    (status.reason != Reason::NotInArchive).then(|| Reply {
        answer: status.answer,
        reason: words::own_reason(fix, project, &version, status),
        first: fix
            .first_in_stream_of(project, &version)
            .map(Version::as_str),
        project: Some(&archive[project].name),
        version: version.to_string(),
        via: None,
    })
}
