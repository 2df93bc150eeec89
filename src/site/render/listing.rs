//! The paginated list of issues, and the pager of any list.

use tera::Value;

use super::{Content, View, list};
use crate::answer;
use crate::link::{Id, Issue};
use crate::model::reference::{Reference, Repository};

pub const ISSUES_PER_PAGE: usize = 500;
/// A pager links to this many pages on either side of the current one.
const NEAR_PAGES: usize = 2;

/// The URL of a list's page, counted from 0.
pub fn numbered(base: &str, page: usize) -> String {
    if page == 0 {
        base.to_owned()
    } else {
        format!("{base}page/{}/", page + 1)
    }
}

/// Links to the first and last pages and to those near the current one.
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
            links.push(gap());
        }
    }
    links.into()
}

/// What stands in a pager for the pages that it leaves out.
pub(super) fn gap() -> Value {
    map! { label: "…", path: Value::none(), current: false }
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
                let before = issues.rows()[..id.index()].last();
                let opens_tracker =
                    before.is_none_or(|it| tracker_name(it) != tracker_name(&archive[id]));
                map! {
                    opens_tracker,
                    issue: self.issue_link(id),
                    title: answer::issue_title(archive, id),
                    state: archive[id].report.as_ref().and_then(|it| it.state.as_deref()),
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
            .titled(self.words.text("site.issues"))
            .described(self.words.text("issues.description"))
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
        _ if issue.reference.as_bug().is_some() => "Bugzilla",
        Reference::Ticket(key) => key
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end_matches('-'),
        Reference::Bug { .. } => "Bugzilla",
        Reference::Forge(item) => item.repository.as_ref().map_or("", Repository::path),
    }
}
