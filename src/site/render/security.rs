//! The paginated list of advisories.

use tera::Value;

use super::listing::pager;
use super::{Content, View, list};
use crate::answer::{self, Basis, FirstRelease};
use crate::link::{IssueId, ProjectId};
use crate::model::date::Date;
use crate::model::notes::Severity;
use crate::site::words::{self, ByWords, StreamSummary};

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
            .titled(self.words.text("site.security"))
            .described(self.words.text("security.description"))
    }

    fn streams_to_choose(&self, project: ProjectId) -> Value {
        let names = self.archive[project]
            .streams
            .iter()
            .rev()
            .map(|&id| self.archive[id].name.as_str());
        map! { project: self.project_link(project), names: list(names), has_advisories: !self.trails(project).is_empty() }
    }

    fn advisory_row(&self, id: IssueId) -> Value {
        let archive = self.archive;
        let firsts = self.answers.issue(id).first_releases();
        let mut projects = archive[id].projects.to_vec();
        projects.extend(firsts.iter().map(|first| archive[first.stream].project));
        projects.sort_unstable();
        projects.dedup();
        let of_projects =
            || firsts.chunk_by(|a, b| archive[a.stream].project == archive[b.stream].project);
        let own = of_projects().flat_map(|it| ByWords::of(archive, it).own.into_iter().rev());
        let streams = own.map(|first| {
            map! {
                release: self.release_link(first.release),
                is_affected: first.basis == Basis::Affected,
                caveat: words::caveat(self.words, archive, first),
                through: words::through(self.words, archive, &first.via),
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
            inheriting: list(of_projects().filter_map(|it| self.inheriting(it))),
            fixed_versions: list(ranges.flat_map(|it| &it.fixed).map(|it| it.as_str())),
        }
    }

    /// The streams of one project that have a fix from their start. `None` where there are none.
    fn inheriting(&self, firsts: &[FirstRelease]) -> Option<Value> {
        let archive = self.archive;
        let ByWords {
            inheriting, likely, ..
        } = ByWords::of(archive, firsts);
        let all = [inheriting, likely].concat();
        let summary = StreamSummary::of(self.words, archive, firsts);
        Some(map! {
            project: self.project_link(archive[all.first()?.stream].project),
            names: list(all.iter().map(|it| archive[it.stream].name.as_str())),
            sure: summary.inheriting.as_str(),
            likely: summary.likely.as_str(),
        })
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
