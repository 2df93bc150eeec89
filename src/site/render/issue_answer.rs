//! The one answer at the top of an issue's page, for a reader who has named no version.

use tera::Value;

use super::View;
use crate::answer::{Answer, Basis, FirstRelease, Fix, Reason, StatusMap};
use crate::link::{ProjectId, ReleaseId, StreamId};
use crate::site::words::{self, ByWords, say};

/// The answer names this many releases.
const MAX_NAMED: usize = 4;

/// What the projects of the page have shown so far.
#[derive(Default)]
pub struct MainAnswer {
    /// The releases with the whole fix, newest first, of the first project that has any.
    surely_fixed: Vec<ReleaseId>,
    /// The revert for which the newest release of that project lacks the fix, or may lack it.
    reverted_in: Option<ReleaseId>,
    /// Whether some stream has a part of the fix, had it, or may have it.
    is_maybe_fixed: bool,
}

impl MainAnswer {
    pub fn add(&mut self, view: &View, project: ProjectId, map: &StatusMap, streams: &ByWords) {
        let speaks_of_a_fix =
            |it: &&FirstRelease| !matches!(it.basis, Basis::Affected | Basis::Mentioned);
        let is_maybe_fixed = streams.own.iter().any(speaks_of_a_fix);
        self.is_maybe_fixed |= is_maybe_fixed;
        if !self.surely_fixed.is_empty() {
            return;
        }
        let sure = |it: &&FirstRelease| match words::caveat(view.words, view.archive, it) {
            None => Some(it.first_final.unwrap_or(it.release)),
            Some(_) => view.fixed_for_good(it.stream, map),
        };
        self.surely_fixed = streams.own.iter().rev().filter_map(sure).collect();
        if self.surely_fixed.is_empty() && is_maybe_fixed {
            self.surely_fixed
                .extend(streams.inheriting.first().and_then(sure));
        }
        self.reverted_in = view.last_revert(project, map);
    }

    /// `projects` are those that were added.
    pub fn value(&self, view: &View, fix: &Fix, projects: &[ProjectId]) -> Value {
        let words = view.words;
        if let Some(text) = self.fixed_in(view) {
            let Some(revert) = self.reverted_in else {
                return map! { tone: "yes", text };
            };
            let reverted = say!(
                words,
                "caveat.reverted_in",
                version = view.archive[revert].version.as_str()
            );
            return map! { tone: "likely", text: format!("{text} {reverted}") };
        }
        let ranges = projects.iter().find_map(|&it| fix.ranges(it));
        let newest_first = ranges.iter().flat_map(|it| &it.fixed).rev();
        let declared: Vec<_> = newest_first.take(MAX_NAMED).map(|it| it.as_str()).collect();
        let key = match (self.is_maybe_fixed, declared.is_empty()) {
            (true, _) => "issue.not_surely_fixed",
            (false, true) => "issue.not_fixed",
            (false, false) => "issue.declared_fixed_in",
        };
        map! { tone: "unknown", text: say!(words, key, releases = words.list(&declared)) }
    }

    /// "Fixed in Shop 2.4.1 and 2.3.3."
    fn fixed_in(&self, view: &View) -> Option<String> {
        let (words, archive, all) = (view.words, view.archive, &self.surely_fixed);
        let first = *all.first()?;
        let named = all.iter().take(MAX_NAMED);
        let mut names: Vec<_> = named.map(|&it| archive[it].version.to_string()).collect();
        if archive.catalog.projects.len() > 1 {
            names[0] = view.release_name(first);
        }
        if all.len() > MAX_NAMED {
            names.push(say!(words, "common.more", count = all.len() - MAX_NAMED));
        }
        Some(say!(words, "issue.fixed_in", releases = words.list(&names)))
    }
}

impl View<'_> {
    /// The release from which on a stream surely has the whole fix, and a final one if there is any.
    fn fixed_for_good(&self, stream: StreamId, map: &StatusMap) -> Option<ReleaseId> {
        let archive = self.archive;
        let newest_first = archive[stream].releases.iter().rev().copied();
        newest_first
            .filter(|&it| archive[it].is_shipped())
            .take_while(|&it| map.at(it).answer == Answer::Yes)
            .min_by_key(|&it| (archive[it].is_prerelease(), it))
    }

    /// The release whose revert took the fix from the newest release of a project, or may have.
    fn last_revert(&self, project: ProjectId, map: &StatusMap) -> Option<ReleaseId> {
        let mut releases = self.archive[project].releases.iter();
        let status = map.at(*releases.rfind(|&&it| self.archive[it].is_shipped())?);
        match (status.answer, status.reason) {
            (Answer::No, Reason::Reverted(it) | Reason::RevertedInGit(it)) => Some(it),
            (Answer::Unknown, Reason::RevertedElsewhere(it)) => Some(it),
            _ => None,
        }
    }
}
