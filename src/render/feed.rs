//! Atom feeds and the sitemap, the files that need the base URL.

use tera::Value;

use super::{Content, View, list};
use crate::archive::{Basis, IssueId, ProjectId, ReleaseId, StreamId};
use crate::date::Date;
use crate::text::{count, escape_html, truncate};

const ENTRIES: usize = 20;
const LINES_IN_ENTRY: usize = 20;

#[derive(Clone, Copy)]
pub enum Feed {
    Site,
    Project(ProjectId),
    Stream(StreamId),
    Security,
}

impl View<'_> {
    pub fn feed(&self, feed: Feed) -> Content {
        let archive = self.archive;
        let releases = |ids: Vec<ReleaseId>| -> Vec<_> {
            archive
                .newest_first(ids)
                .into_iter()
                .take(ENTRIES)
                .map(|id| (archive[id].facts.date, self.release_entry(id)))
                .collect()
        };
        let (title, subject, entries) = match feed {
            Feed::Site => (
                self.site_title(),
                String::new(),
                releases(archive.release_ids().collect()),
            ),
            Feed::Project(id) => (
                format!("{} releases", archive[id].title),
                archive.project_path(id),
                releases(archive[id].releases.clone()),
            ),
            Feed::Stream(id) => {
                let title = format!(
                    "{} {} releases",
                    archive[archive[id].project].title, archive[id].name
                );
                (
                    title,
                    archive.stream_path(id),
                    releases(archive[id].releases.clone()),
                )
            }
            Feed::Security => {
                let newest = self
                    .newest_advisories()
                    .into_iter()
                    .take(ENTRIES)
                    .map(|(date, id)| (date, self.advisory_entry(id, date)));
                (
                    format!("{}: security advisories", self.site_title()),
                    "security/".into(),
                    newest.collect(),
                )
            }
        };
        let updated = timestamp(entries.first().and_then(|(date, _)| *date));
        let entries = list(entries.into_iter().map(|(_, entry)| entry));
        Content::new("atom.xml", map! { subject, updated, entries }).titled(title)
    }

    fn release_entry(&self, id: ReleaseId) -> Value {
        let archive = self.archive;
        let release = &archive[id];
        let status = release
            .status()
            .map(|status| format!(" ({status})"))
            .unwrap_or_default();
        let lines = archive
            .listed(id)
            .map(|line| line.entry.first_line().to_owned());
        let summary = release
            .facts
            .summary
            .clone()
            .unwrap_or_else(|| count(archive.listed(id).count(), "change"));
        entry(
            self.release_name(id) + &status,
            archive.release_path(id),
            release.facts.date,
            &summary,
            lines,
        )
    }

    fn advisory_entry(&self, id: IssueId, date: Option<Date>) -> Value {
        let archive = self.archive;
        let lines = archive
            .standings_of_issue(id)
            .into_iter()
            .filter(|it| it.basis != Basis::Inherited)
            .map(|standing| {
                let (release, caveat) = (
                    &archive[standing.release],
                    archive
                        .caveat(&standing)
                        .map(|caveat| format!(" ({caveat})")),
                );
                format!(
                    "{} {}{}",
                    archive[release.project].title,
                    release.version,
                    caveat.unwrap_or_default()
                )
            });
        entry(
            archive[id].label.to_string(),
            archive[id].path.clone(),
            date,
            &self.archive.issue_title(id).unwrap_or_default(),
            lines,
        )
    }
}

fn entry(
    title: String,
    path: String,
    date: Option<Date>,
    summary: &str,
    lines: impl Iterator<Item = String>,
) -> Value {
    let mut html = String::from("<p>");
    escape_html(&mut html, summary);
    html.push_str("</p><ul>");
    for (at, line) in lines.take(LINES_IN_ENTRY + 1).enumerate() {
        html.push_str("<li>");
        escape_html(
            &mut html,
            &truncate(if at < LINES_IN_ENTRY { &line } else { "…" }, 300),
        );
        html.push_str("</li>");
    }
    map! { title, path, updated: timestamp(date), html: html + "</ul>" }
}

/// Atom demands a time. Where the notes give none, the epoch says so and keeps builds repeatable.
fn timestamp(date: Option<Date>) -> String {
    format!("{}T00:00:00Z", date.unwrap_or(Date::constant(1970, 1, 1)))
}

pub fn sitemap(base_url: &str, paths: impl Iterator<Item = String>) -> Vec<u8> {
    locations(["urlset", "url"], base_url, paths)
}

pub fn sitemap_index(base_url: &str, paths: impl Iterator<Item = String>) -> Vec<u8> {
    locations(["sitemapindex", "sitemap"], base_url, paths)
}

fn locations(
    [outer, inner]: [&str; 2],
    base_url: &str,
    paths: impl Iterator<Item = String>,
) -> Vec<u8> {
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{outer} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n"
    );
    for path in paths {
        xml.extend([
            "<", inner, "><loc>", base_url, &path, "</loc></", inner, ">\n",
        ]);
    }
    xml.extend(["</", outer, ">\n"]);
    xml.into_bytes()
}
