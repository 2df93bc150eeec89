//! The paginated list of advisories.

use tera::Value;

use super::listing::pager;
use super::{Content, View, list};
use crate::answer;
use crate::link::{IssueId, ProjectId};
use crate::model::date::Date;
use crate::model::notes::Severity;
use crate::site::words;

pub const ADVISORIES_PER_PAGE: usize = 200;

impl View<'_> {
    pub fn security(&self, page: usize) -> Content {
        let archive = self.archive;
        let newest = self.newest_advisories();
        let shown = newest
            .iter()
            .skip(page * ADVISORIES_PER_PAGE)
            .take(ADVISORIES_PER_PAGE);
        let is_used = |severity: &Severity| {
            newest
                .iter()
                .any(|&(_, id)| archive[id].severity() == Some(*severity))
        };
        let page_count = newest.len().div_ceil(ADVISORIES_PER_PAGE);
        let variables = map! {
            page_count,
            advisory_count: newest.len(),
            advisories: list(shown.map(|&(_, id)| self.advisory_row(id))),
            pages: pager("security/", page, page_count),
            streams: list(archive.catalog.projects.ids().map(|id| self.streams_to_choose(id))),
            severities: list(Severity::ALL.into_iter().filter(is_used).map(Severity::name)),
        };
        Content::new("security.html", variables)
            .titled("Security")
            .described("Advisories, and the releases that fix them.")
    }

    fn streams_to_choose(&self, project: ProjectId) -> Value {
        let names = self.archive[project]
            .streams
            .iter()
            .rev()
            .map(|&id| self.archive[id].name.as_str());
        map! { project: self.project_link(project), names: list(names) }
    }

    fn advisory_row(&self, id: IssueId) -> Value {
        let archive = self.archive;
        let mut firsts = self.answers.issue(id).first_releases();
        firsts.retain(|first| !first.inherits_it);
        let mut projects = archive[id].projects.to_vec();
        projects.extend(firsts.iter().map(|first| archive[first.stream].project));
        projects.sort_unstable();
        projects.dedup();
        let streams = firsts.iter().rev().map(|first| {
            map! {
                release: self.release_link(first.release),
                caveat: words::caveat(archive, first),
                through: words::through(archive, &first.via),
            }
        });
        let ranges = archive[id]
            .projects
            .iter()
            .filter_map(|&project| archive.ranges.of(id, project));
        map! {
            issue: self.issue_link(id),
            title: answer::issue_title(archive, id),
            aliases: list(archive[id].aliases().iter().map(ToString::to_string)),
            withdrawn: archive[id].is_withdrawn(),
            projects: list(projects.into_iter().map(|id| self.project_link(id))),
            streams: list(streams),
            fixed_versions: list(ranges.flat_map(|it| &it.fixed).map(|it| it.as_str())),
        }
    }

    /// Each advisory with the date of the last release to name it anew, or else of its OSV record. Newest first.
    pub(super) fn newest_advisories(&self) -> Vec<(Option<Date>, IssueId)> {
        let archive = self.archive;
        let last_date = |id: IssueId| {
            let dates = archive[id]
                .releases(&archive.changes)
                .filter_map(|release| archive[release].facts.date);
            dates
                .max()
                .or_else(|| archive[id].vulnerability.as_ref()?.published)
        };
        let mut dated: Vec<_> = archive
            .issues
            .advisories()
            .map(|id| (last_date(id), id))
            .collect();
        dated.sort_by(|a, b| b.cmp(a));
        dated
    }
}
