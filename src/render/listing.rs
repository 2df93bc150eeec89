//! The paginated lists of issues and advisories.

use tera::Value;

use super::{Content, View, list};
use crate::archive::{Archive, Basis, IssueId, Standing};
use crate::reference::Reference;

pub const ISSUES_PER_PAGE: usize = 500;
pub const ADVISORIES_PER_PAGE: usize = 200;

/// How many advisories there are. They come first among the issues.
pub fn advisories(archive: &Archive) -> usize {
    archive
        .issues
        .partition_point(|issue| issue.reference.is_advisory())
}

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
    let mut shown: Vec<_> = (0..count)
        .map(|page| (page == 0 || page + 1 == count || page.abs_diff(current) <= 2).then_some(page))
        .collect();
    shown.dedup();
    list(shown.into_iter().map(|page| {
        map! { label: page.map_or("…".into(), |page| (page + 1).to_string()), path: page.map(|page| numbered(base, page)), current: page == Some(current) }
    }))
}

impl View<'_> {
    pub fn issue_index(&self, page: usize) -> Content {
        let archive = self.archive;
        let row = |id: IssueId| {
            let releases = archive[id].releases(archive);
            map! { issue: self.issue_link(id), title: self.archive.issue_title(id), release: releases.min().map(|release| self.release_link(release)) }
        };
        let mut first = 0;
        let trackers = archive.issues.chunk_by(|a, b| tracker(&a.reference) == tracker(&b.reference)).map(|issues| {
            let path = numbered("issues/", first / ISSUES_PER_PAGE);
            let value = map! { name: tracker(&issues[0].reference), count: issues.len(), path, anchor: format!("row-{}", first % ISSUES_PER_PAGE) };
            first += issues.len();
            value
        });
        let variables = map! {
            issue_count: archive.issues.len(),
            trackers: (page == 0).then(|| list(trackers)),
            issues: list(archive.issue_ids().skip(page * ISSUES_PER_PAGE).take(ISSUES_PER_PAGE).map(row)),
            pages: pager("issues/", page, archive.issues.len().div_ceil(ISSUES_PER_PAGE)),
        };
        Content::new("issues.html", variables)
            .titled("Issues")
            .described("Every issue that the release notes name.")
    }

    pub fn security(&self, page: usize) -> Content {
        let archive = self.archive;
        let row = |id: IssueId| {
            let standings = archive.standings_of_issue(id);
            let own = standings
                .iter()
                .rev()
                .filter(|standing| standing.basis != Basis::Inherited);
            let first = |standing: &Standing| map! { release: self.release_link(standing.release), caveat: archive.caveat(standing) };
            map! { issue: self.issue_link(id), title: self.archive.issue_title(id), streams: list(own.map(first)) }
        };
        let newest = self
            .newest_advisories()
            .into_iter()
            .skip(page * ADVISORIES_PER_PAGE)
            .take(ADVISORIES_PER_PAGE);
        let variables = map! {
            advisory_count: advisories(archive),
            advisories: list(newest.map(|(_, id)| row(id))),
            pages: pager("security/", page, advisories(archive).div_ceil(ADVISORIES_PER_PAGE)),
        };
        Content::new("security.html", variables)
            .titled("Security")
            .described("Advisories, and the releases that name them.")
    }

    /// Each advisory with the date of the last release to name it anew, newest first.
    pub(super) fn newest_advisories(&self) -> Vec<(Option<crate::date::Date>, IssueId)> {
        let archive = self.archive;
        let dated = |id: IssueId| {
            (
                archive[id]
                    .releases(archive)
                    .filter_map(|release| archive[release].facts.date)
                    .max(),
                id,
            )
        };
        let mut dated: Vec<_> = archive
            .issue_ids()
            .take(advisories(archive))
            .map(dated)
            .collect();
        dated.sort_by(|a, b| b.cmp(a));
        dated
    }
}

fn tracker(reference: &Reference) -> &str {
    match reference {
        Reference::Advisory(key) => key.split('-').next().unwrap_or_default(),
        Reference::Ticket(key) => key
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end_matches('-'),
        Reference::Bug(_) => "Bugzilla",
        Reference::Forge(item) => item
            .repository
            .as_ref()
            .map_or("", |repository| repository.path()),
    }
}
