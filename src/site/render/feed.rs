//! Atom feeds and the sitemap, the files that need the base URL.

use tera::Value;

use super::recency::{self, Recent};
use super::{Content, View, list};
use crate::answer;
use crate::link::{IssueId, ProjectId, ReleaseId, StreamId};
use crate::model::config::BaseUrl;
use crate::model::date::Date;
use crate::model::text::{count, escape_html, truncate};
use crate::site::words;

const MAX_ITEMS: usize = 20;
const MAX_LINES: usize = 20;
const MAX_LINE_CHARS: usize = 300;

#[derive(Clone, Copy)]
pub enum Feed {
    Site,
    Project(ProjectId),
    /// Without pre-releases.
    Stable(ProjectId),
    Stream(StreamId),
    Security,
}

/// What Atom calls an entry.
struct Item<'a> {
    title: String,
    path: &'a str,
    date: Option<Date>,
    is_date_borrowed: bool,
    summary: String,
    lines: Vec<String>,
}

impl<'a> View<'a> {
    pub fn feed(&self, feed: Feed) -> Content {
        let archive = self.archive;
        let items = match feed {
            Feed::Site => self.release_items(archive.catalog.releases.ids()),
            Feed::Project(id) => self.release_items(archive[id].releases.iter().copied()),
            Feed::Stable(id) => {
                let releases = archive[id].releases.iter().copied();
                self.release_items(releases.filter(|&it| !archive[it].is_prerelease()))
            }
            Feed::Stream(id) => self.release_items(archive[id].releases.iter().copied()),
            Feed::Security => self.advisory_items(),
        };
        let (title, subject) = match feed {
            Feed::Site => (self.site_title(), ""),
            Feed::Project(id) => (
                format!("{} releases", archive[id].title),
                self.urls.project(id),
            ),
            Feed::Stable(id) => (
                format!("{} stable releases", archive[id].title),
                self.urls.project(id),
            ),
            Feed::Stream(id) => {
                let title = format!(
                    "{} {} releases",
                    archive[archive[id].project].title, archive[id].name
                );
                (title, self.urls.stream(id))
            }
            Feed::Security => (
                format!("{}: security advisories", self.site_title()),
                "security/",
            ),
        };
        let updated = items.iter().filter_map(|item| item.date).max();
        let variables = map! {
            subject,
            updated: timestamp(updated),
            is_dated: updated.is_some(),
            entries: list(items.iter().map(Item::value)),
        };
        Content::new("atom.xml", variables).titled(title)
    }

    /// The latest release of a project with no dates may be the newest of all, so it is never cut.
    fn release_items(&self, releases: impl Iterator<Item = ReleaseId>) -> Vec<Item<'a>> {
        let recent = recency::newest_first(self.archive, releases)
            .into_iter()
            .enumerate();
        recent
            .filter(|(at, it)| *at < MAX_ITEMS || it.rank == Some(0))
            .map(|(_, it)| self.release_item(&it))
            .collect()
    }

    fn release_item(&self, recent: &Recent) -> Item<'a> {
        let id = recent.release;
        let release = &self.archive[id];
        let listed = || self.archive.changes.listed(id);
        Item {
            title: with_status(self.release_name(id), release.status()),
            path: self.urls.release(id),
            date: recent.moment.map(|(date, _)| date),
            is_date_borrowed: release.facts.date.is_none() && recent.moment.is_some(),
            summary: release
                .facts
                .summary
                .clone()
                .unwrap_or_else(|| count(listed().count(), "change")),
            lines: listed()
                .take(MAX_LINES + 1)
                .map(|linked| linked.entry.first_line().to_owned())
                .collect(),
        }
    }

    fn advisory_items(&self) -> Vec<Item<'a>> {
        self.newest_advisories()
            .into_iter()
            .take(MAX_ITEMS)
            .map(|(date, id)| self.advisory_item(id, date))
            .collect()
    }

    fn advisory_item(&self, id: IssueId, date: Option<Date>) -> Item<'a> {
        let archive = self.archive;
        let firsts = self.answers.issue(id).first_releases();
        let own = firsts.iter().filter(|first| !first.inherits_it);
        Item {
            title: archive[id].label.to_string(),
            path: self.urls.issue(id),
            date,
            is_date_borrowed: false,
            summary: answer::issue_title(archive, id)
                .unwrap_or_default()
                .into_owned(),
            lines: own
                .map(|first| {
                    with_status(
                        self.release_name(first.release),
                        words::caveat(archive, first).as_deref(),
                    )
                })
                .collect(),
        }
    }
}

fn with_status(name: String, status: Option<&str>) -> String {
    match status {
        Some(status) => format!("{name} ({status})"),
        None => name,
    }
}

impl Item<'_> {
    fn value(&self) -> Value {
        let mut html = String::from("<p>");
        escape_html(&mut html, &self.summary);
        html.push_str("</p><ul>");
        for line in self.lines.iter().take(MAX_LINES) {
            html.push_str("<li>");
            escape_html(&mut html, &truncate(line, MAX_LINE_CHARS));
            html.push_str("</li>");
        }
        if self.lines.len() > MAX_LINES {
            html.push_str("<li>…</li>");
        }
        html.push_str("</ul>");
        if self.is_date_borrowed {
            html.push_str(
                "<p>The notes give no date, so this entry has that of another release.</p>",
            );
        }
        map! { title: &*self.title, path: self.path, updated: timestamp(self.date), is_dated: self.date.is_some(), html }
    }
}

fn timestamp(date: Option<Date>) -> Option<String> {
    Some(format!("{}T00:00:00Z", date?))
}

/// The protocol allows only whole URLs, so a site with no host lists none.
pub fn sitemap(base_url: &BaseUrl, paths: impl Iterator<Item = String>) -> Vec<u8> {
    locations("urlset", "url", base_url, paths)
}

pub fn sitemap_index(base_url: &BaseUrl, paths: impl Iterator<Item = String>) -> Vec<u8> {
    locations("sitemapindex", "sitemap", base_url, paths)
}

fn locations(
    outer: &str,
    inner: &str,
    base_url: &BaseUrl,
    paths: impl Iterator<Item = String>,
) -> Vec<u8> {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml.extend([
        "<",
        outer,
        " xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n",
    ]);
    if !base_url.has_host() {
        xml.push_str("<!-- A sitemap needs whole URLs. Give base_url a host. -->\n");
    }
    for path in paths.filter(|_| base_url.has_host()) {
        xml.extend([
            "<",
            inner,
            "><loc>",
            base_url.as_str(),
            &path,
            "</loc></",
            inner,
            ">\n",
        ]);
    }
    xml.extend(["</", outer, ">\n"]);
    xml.into_bytes()
}
