//! What other sites show of a project: its badge, and its newest changes.

use super::{Content, View, list};
use crate::answer;
use crate::link::{ProjectId, ReleaseId};
use crate::model::text::{escape_html, truncate};
use crate::site::words::say;

const RELEASES_SHOWN: usize = 3;
const LINES_SHOWN: usize = 6;
const MAX_LINE_CHARS: usize = 200;

const MAX_LABEL_CHARS: usize = 40;
/// In pixels. The text is fitted to this, since the reader's font is not known.
const LETTER_WIDTH: usize = 7;
const PADDING: usize = 6;

impl View<'_> {
    /// The newest releases that people can install, with the most severe changes of each first.
    pub fn whats_new(&self, id: ProjectId) -> Content {
        let archive = self.archive;
        let latest = answer::latest(archive, &archive[id].releases);
        let has_final = latest.is_some_and(|it| !archive[it].is_prerelease());
        let is_stable =
            |it: ReleaseId| archive[it].is_shipped() && !(has_final && archive[it].is_prerelease());
        let newest = self
            .newest_first(archive[id].releases.iter().filter(|&&it| is_stable(it)))
            .into_iter();
        let releases = newest.take(RELEASES_SHOWN).map(|recent| {
            let changes = self.changes_by_weight(recent.release);
            let entries: Vec<_> = changes.iter().map(|&it| &archive[it].wording).collect();
            let lines = entries.iter().take(LINES_SHOWN);
            map! {
                release: self.release_link(recent.release),
                summary: archive[recent.release].facts.summary.as_deref(),
                lines: list(lines.map(|it| truncate(it.first_line(), MAX_LINE_CHARS))),
                more_count: entries.len().saturating_sub(LINES_SHOWN),
            }
        });
        let variables = map! { project: self.project_link(id), releases: list(releases) };
        Content::new("whats-new.html", variables).titled(say!(
            self.words,
            "project.whats_new",
            project = archive[id].title
        ))
    }

    pub fn badge(&self, id: ProjectId) -> Vec<u8> {
        let archive = self.archive;
        let latest = answer::latest(archive, &archive[id].releases);
        let version = latest.map_or(self.words.text("status.unreleased"), |it| {
            archive[it].version.as_str()
        });
        let name = Label::new(&archive[id].title, 0);
        let version = Label::new(version, name.width());
        let (width, title) = (
            name.width() + version.width(),
            format!("{} {}", name.html, version.html),
        );
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"20\" role=\"img\" \
             font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\"><title>{title}</title>{}{}</svg>\n",
            name.svg("#4a5058"),
            version.svg("#2b5fc7"),
        )
        .into_bytes()
    }
}

/// One half of a badge.
struct Label {
    html: String,
    left: usize,
    text_width: usize,
}

impl Label {
    fn new(text: &str, left: usize) -> Self {
        let text = truncate(text, MAX_LABEL_CHARS);
        let mut html = String::new();
        escape_html(&mut html, &text);
        // Letters of three bytes and more are mostly twice as wide.
        let letters: usize = text.chars().map(|c| c.len_utf8().div_ceil(2)).sum();
        Self {
            html,
            left,
            text_width: letters * LETTER_WIDTH,
        }
    }

    fn width(&self) -> usize {
        self.text_width + 2 * PADDING
    }

    fn svg(&self, colour: &str) -> String {
        let Self {
            html,
            left,
            text_width,
        } = self;
        format!(
            "<rect x=\"{left}\" width=\"{}\" height=\"20\" fill=\"{colour}\"/>\
             <text x=\"{}\" y=\"14\" textLength=\"{text_width}\" fill=\"#fff\">{html}</text>",
            self.width(),
            left + PADDING,
        )
    }
}
