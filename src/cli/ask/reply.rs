//! The answer for one key and one version. Programs read the keys of its JSON, so they are only ever added to.

use serde::Serialize;

use super::{Lookup, Records, Timeline, Upgrade};
use crate::answer::Answer;
use crate::cli::choice;
use crate::cli::directory::Point;
use crate::cli::terminal::STRONG;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::one_line;
use crate::site::words::{Via, Words, say};

#[derive(Serialize)]
pub struct Reply<'a> {
    pub answer: Answer,
    pub reason: String,
    /// The first release of the version's stream that has the fix.
    pub first: Option<String>,
    #[serde(flatten)]
    pub upgrade: Upgrade,
    /// `None` where no project has both the key and the version.
    pub project: Option<&'a str>,
    pub version: String,
    via: Option<Via<'a>>,
    /// Whether a project knows the key, and the version has a place among its releases.
    #[serde(skip)]
    pub is_placed: bool,
}

impl<'a> Reply<'a> {
    pub fn of(timeline: &Timeline<'a>, point: &Point) -> Result<Self> {
        let (project, upgrade) = (timeline.project, Upgrade::of(&[timeline], point));
        let version = project.name_of(point);
        let Some(verdict) = timeline.at(point) else {
            let reason = say!(
                Words::built_in(),
                "answer.version_not_in_archive",
                version = version
            );
            return Ok(Self {
                upgrade,
                is_placed: true,
                ..Self::unknown(version, reason)
            });
        };
        let (mut reason, via) = timeline.explain(&verdict, point)?;
        if let Point::Release(release) = *point
            && let Some(status) = project.status(release)
        {
            reason.extend([
                " ",
                &say!(Words::built_in(), "answer.has_status", status = status),
            ]);
        }
        Ok(Self {
            answer: verdict.answer,
            reason,
            first: timeline.first_in_stream(point),
            upgrade,
            project: Some(&project.names.name),
            version: version.to_owned(),
            via,
            is_placed: true,
        })
    }

    fn unknown(version: &str, reason: String) -> Self {
        Self {
            answer: Answer::Unknown,
            reason,
            first: None,
            upgrade: Upgrade::default(),
            project: None,
            version: version.to_owned(),
            via: None,
            is_placed: false,
        }
    }

    /// The answer with its reason, and then what to do about it, for the terminal.
    pub fn lines(&self) -> String {
        let (answer, reason) = (self.answer.name(), one_line(&self.reason));
        let line = format!("{STRONG}{answer}{STRONG:#}: {reason}");
        match self.advice() {
            Some(advice) => format!("{line}\n{advice}"),
            None => line,
        }
    }

    fn advice(&self) -> Option<String> {
        if !self.is_placed {
            return None;
        }
        let (key, version) = match (self.answer, &self.upgrade.sure, &self.upgrade.likely) {
            (Answer::Yes, ..) => ("answer.first_in_stream", self.first.as_deref()?),
            (Answer::No | Answer::Partly, Some(sure), _) => ("answer.upgrade", sure.as_str()),
            (_, Some(sure), _) => ("answer.upgrade_to_be_sure", sure.as_str()),
            (_, None, Some(likely)) => ("answer.likely_upgrade", likely.as_str()),
            (Answer::Likely, None, None) => return None,
            (_, None, None) => ("answer.no_upgrade", ""),
        };
        Some(say!(Words::built_in(), key, version = version))
    }
}

impl Lookup<'_> {
    /// The reply of each of these projects that has both the key and the version.
    ///
    /// A project that lacks the version judges it by its number only if `may_be_absent`, since the version of one
    /// project says nothing about another's fix.
    pub fn replies<'a>(
        &'a self,
        records: &'a Records,
        [key, version]: [&str; 2],
        projects: &[usize],
        may_be_absent: bool,
    ) -> Result<Vec<(usize, Reply<'a>)>> {
        let mut knowing = projects.to_vec();
        knowing.retain(|&id| records.of(key, self, id).is_some());
        let is_absent = may_be_absent && choice::is_absent_from(&self.projects, &knowing, version);
        if !is_absent {
            let having = choice::having(&self.projects, &knowing, &[version]);
            if having.is_empty() {
                return self.replies_of_builds(records, [key, version], &knowing);
            }
            knowing = having;
        }
        let mut replies = Vec::new();
        for id in knowing {
            let project = &self.projects[id];
            let point = project.find(version).map(Point::Release);
            let Some((point, timeline)) = point
                .or_else(|| project.absent(version))
                .zip(self.timeline(records, key, id)?)
            else {
                continue;
            };
            replies.push((id, Reply::of(&timeline, &point)?));
        }
        // Of several that could place the version, only those count that have a word on it.
        if replies.len() > 1 {
            replies.retain(|(_, reply)| reply.project.is_some());
        }
        Ok(replies)
    }

    /// The reply of each project that has several builds of the version, if they all have the same answer.
    fn replies_of_builds<'a>(
        &'a self,
        records: &'a Records,
        [key, version]: [&str; 2],
        projects: &[usize],
    ) -> Result<Vec<(usize, Reply<'a>)>> {
        let mut replies = Vec::new();
        for &id in projects {
            let builds = self.projects[id].builds_of(version);
            if builds.is_empty() {
                continue;
            }
            let Some(timeline) = self.timeline(records, key, id)? else {
                continue;
            };
            let each = builds
                .into_iter()
                .map(|it| Reply::of(&timeline, &Point::Release(it)));
            let mut each = each.collect::<Result<Vec<_>>>()?;
            if let Some(newest) = each.pop()
                && each.iter().all(|it| it.answer == newest.answer)
            {
                let same = say!(
                    Words::built_in(),
                    "answer.same_in_builds",
                    version = version
                );
                let reason = format!("{same} {}", newest.reason);
                replies.push((
                    id,
                    Reply {
                        reason,
                        version: version.to_owned(),
                        ..newest
                    },
                ));
            }
        }
        Ok(replies)
    }

    /// `None` where neither the project nor one that it ships knows the key.
    pub fn timeline<'a>(
        &'a self,
        records: &'a Records,
        key: &str,
        project: usize,
    ) -> Result<Option<Timeline<'a>>> {
        if records.is_cut_before(key, self, project) {
            let message = format!(
                "the site has no answer for {key} in {}, because too many projects include the fixed project",
                self.projects[project].names.name
            );
            let remedy = "ask about the project that has the fix, or ask in the site's source, without --site";
            return Err(Diagnostic::error(message, remedy));
        }
        let record = records.of(key, self, project);
        record
            .map(|it| Timeline::new(self, project, it))
            .transpose()
    }

    /// For a key that one of the projects knows, though none gave a reply. `written` is the key as the user wrote it.
    fn why_unknown(&self, projects: &[usize], written: &str, version: &str) -> String {
        if let Some(builds) = choice::several_builds(&self.projects, projects, version) {
            return format!("{builds}.");
        }
        match choice::having(&self.projects, projects, &[version]).first() {
            Some(&id) => {
                let title = &self.projects[id].names.title;
                say!(
                    Words::built_in(),
                    "answer.key_not_in_notes",
                    project = title,
                    key = written
                )
            }
            None => say!(
                Words::built_in(),
                "answer.version_not_in_archive",
                version = version
            ),
        }
    }

    /// For a key that no project gave a reply for, among those that `--project` chose if `is_chosen`.
    pub fn no_reply<'a>(
        &self,
        records: &Records,
        [written, key, version]: [&str; 3],
        projects: &[usize],
        is_chosen: bool,
    ) -> Reply<'a> {
        let is_known = projects
            .iter()
            .any(|&id| records.of(key, self, id).is_some());
        let reason = match (is_known, is_chosen) {
            (true, _) => self.why_unknown(projects, written, version),
            (false, true) => say!(
                Words::built_in(),
                "answer.key_not_in_project",
                key = written
            ),
            (false, false) => say!(
                Words::built_in(),
                "answer.key_not_in_archive",
                key = written
            ),
        };
        Reply::unknown(version, reason)
    }
}
