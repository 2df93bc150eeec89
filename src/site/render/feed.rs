//! Atom feeds and the sitemap, the files that need the base URL.

use tera::Value;

use super::recency::Recent;
use super::{Content, View, list};
use crate::answer;
use crate::link::{IssueId, ProjectId, StreamId};
use crate::model::config::BaseUrl;
use crate::model::date::Date;
use crate::model::text::{escape_html, truncate};
use crate::site::words::{self, say};

const MAX_ITEMS: usize = 20;
const MAX_LINES: usize = 20;
const MAX_LINE_CHARS: usize = 300;
/// Atom requires a time of every feed and entry. This one stands where the notes give none, and never moves.
const NO_DATE: Date = Date::constant(1970, 1, 1);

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
    summary: String,
    lines: Vec<String>,
    footnote: Option<&'a str>,
}

impl<'a> View<'a> {
    pub fn feed(&self, feed: Feed) -> Content {
        let (words, archive) = (self.words, self.archive);
        let titled = |name: &str| say!(words, "site.title", project = name);
        let (title, subject, items) = match feed {
            Feed::Site => (
                self.site_title(),
                "",
                self.release_items(self.newest_of_site()),
            ),
            Feed::Project(id) => {
                let recent = self.newest_first(&archive[id].releases);
                (
                    titled(&archive[id].title),
                    self.urls.project(id),
                    self.release_items(recent),
                )
            }
            Feed::Stable(id) => {
                let releases = archive[id].releases.iter();
                let recent =
                    self.newest_first(releases.filter(|&&it| !archive[it].is_prerelease()));
                let title = say!(words, "feed.stable_title", project = archive[id].title);
                (title, self.urls.project(id), self.release_items(recent))
            }
            Feed::Stream(id) => {
                let project = archive[id].project;
                let recent = self.newest_first(&archive[id].releases);
                let name = format!("{} {}", archive[project].title, archive[id].name);
                (
                    titled(&name),
                    self.urls.stream(id),
                    self.release_items(recent),
                )
            }
            Feed::Security => {
                let title = say!(words, "feed.security_title", site = self.site_title());
                (title, "security/", self.advisory_items())
            }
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

    fn release_items(&self, recent: Vec<Recent>) -> Vec<Item<'a>> {
        recent
            .iter()
            .take(MAX_ITEMS)
            .map(|it| self.release_item(it))
            .collect()
    }

    fn release_item(&self, recent: &Recent) -> Item<'a> {
        let id = recent.release;
        let release = &self.archive[id];
        let listed = || self.archive.changes.listed(id);
        Item {
            title: format!(
                "{} {}",
                self.archive[release.project].title,
                self.words.version_with_status(release)
            ),
            path: self.urls.release(id),
            date: recent.moment.map(|(date, _)| date),
            footnote: release
                .facts
                .date
                .is_none()
                .then(|| self.words.text("feed.undated")),
            summary: release
                .facts
                .summary
                .clone()
                .unwrap_or_else(|| say!(self.words, "count.changes", count = listed().count())),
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
            footnote: None,
            summary: answer::issue_title(archive, id)
                .unwrap_or_default()
                .into_owned(),
            lines: own
                .map(|first| match words::caveat(self.words, archive, first) {
                    Some(caveat) => format!("{}: {caveat}", self.release_name(first.release)),
                    None => self.release_name(first.release),
                })
                .collect(),
        }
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
        if let Some(footnote) = self.footnote {
            html.push_str("<p>");
            escape_html(&mut html, footnote);
            html.push_str("</p>");
        }
        map! { title: &*self.title, path: self.path, updated: timestamp(self.date), is_dated: self.date.is_some(), html }
    }
}

fn timestamp(date: Option<Date>) -> String {
    format!("{}T00:00:00Z", date.unwrap_or(NO_DATE))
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
