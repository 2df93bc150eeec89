//! The paginated lists of issues and advisories.

use tera::Value;

use super::{Content, View, list};
use crate::answer;
use crate::archive::{Issue, IssueId};
use crate::date::Date;
use crate::reference::{Reference, Repository};

pub const ISSUES_PER_PAGE: usize = 500;
pub const ADVISORIES_PER_PAGE: usize = 200;
/// A pager links to this many pages on either side of the current one.
const NEAR_PAGES: usize = 2;

/// The address of a list's page, counted from 0.
pub fn numbered(base: &str, page: usize) -> String {
    if page == 0 {
        base.to_owned()
    } else {
        format!("{base}page/{}/", page + 1)
    }
}

/// Links to the first and last pages and to those near the current one. A gap has no path.
pub(super) fn pager(base: &str, current: usize, count: usize) -> Value {
    let is_linked =
        |page: usize| page == 0 || page + 1 == count || page.abs_diff(current) <= NEAR_PAGES;
    let mut links = Vec::new();
    for page in 0..count {
        if is_linked(page) {
            links.push(map! {
                label: (page + 1).to_string(),
                path: numbered(base, page),
                current: page == current,
            });
        } else if is_linked(page - 1) {
            links.push(map! { label: "…", path: Value::none(), current: false });
        }
    }
    links.into()
}

impl View<'_> {
    pub fn issue_index(&self, page: usize) -> Content {
        let archive = self.archive;
        let issues = &archive.issues.all;
        let rows = issues
            .ids()
            .skip(page * ISSUES_PER_PAGE)
            .take(ISSUES_PER_PAGE)
            .map(|id| {
                let first = archive[id].releases(&archive.changes).min();
                map! {
                    issue: self.issue_link(id),
                    title: answer::issue_title(archive, id),
                    release: first.map(|release| self.release_link(release)),
                }
            });
        let variables = map! {
            issue_count: issues.len(),
            trackers: if page == 0 { Some(trackers(issues.rows())) } else { None },
            issues: list(rows),
            pages: pager("issues/", page, issues.len().div_ceil(ISSUES_PER_PAGE)),
        };
        Content::new("issues.html", variables)
            .titled("Issues")
            .described("Every issue that the release notes name.")
    }

    pub fn security(&self, page: usize) -> Content {
        let count = self.archive.issues.advisory_count();
        let newest = self
            .newest_advisories()
            .into_iter()
            .skip(page * ADVISORIES_PER_PAGE)
            .take(ADVISORIES_PER_PAGE);
        let variables = map! {
            advisory_count: count,
            advisories: list(newest.map(|(_, id)| self.advisory_row(id))),
            pages: pager("security/", page, count.div_ceil(ADVISORIES_PER_PAGE)),
        };
        Content::new("security.html", variables)
            .titled("Security")
            .described("Advisories, and the releases that name them.")
    }

    fn advisory_row(&self, id: IssueId) -> Value {
        let firsts = answer::first_releases_of_issue(self.archive, id);
        let own = firsts.iter().rev().filter(|first| first.is_stated());
        let streams = own.map(|first| {
            map! { release: self.release_link(first.release), caveat: first.caveat(self.archive) }
        });
        map! {
            issue: self.issue_link(id),
            title: answer::issue_title(self.archive, id),
            streams: list(streams),
        }
    }

    /// Each advisory with the date of the last release to name it anew, newest first.
    pub(super) fn newest_advisories(&self) -> Vec<(Option<Date>, IssueId)> {
        let archive = self.archive;
        let last_date = |issue: &Issue| {
            issue
                .releases(&archive.changes)
                .filter_map(|release| archive[release].facts.date)
                .max()
        };
        let advisories = archive
            .issues
            .all
            .iter()
            .take(archive.issues.advisory_count());
        let mut dated: Vec<_> = advisories
            .map(|(id, issue)| (last_date(issue), id))
            .collect();
        dated.sort_by(|a, b| b.cmp(a));
        dated
    }
}

/// A link to the first row of each tracker.
fn trackers(issues: &[Issue]) -> Value {
    let mut links = Vec::new();
    let mut first_row = 0;
    for of_tracker in issues.chunk_by(|a, b| tracker_name(a) == tracker_name(b)) {
        links.push(map! {
            name: tracker_name(&of_tracker[0]),
            count: of_tracker.len(),
            path: numbered("issues/", first_row / ISSUES_PER_PAGE),
            anchor: format!("row-{}", first_row % ISSUES_PER_PAGE),
        });
        first_row += of_tracker.len();
    }
    links.into()
}

fn tracker_name(issue: &Issue) -> &str {
    match &issue.reference {
        Reference::Advisory(key) => key.split('-').next().unwrap_or_default(),
        Reference::Ticket(key) => key
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end_matches('-'),
        Reference::Bug { .. } => "Bugzilla",
        Reference::Forge(item) => item.repository.as_ref().map_or("", Repository::path),
    }
}
