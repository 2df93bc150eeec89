//! A change as a template sees it: on its release's page, and away from it.
//!
//! A large site shows changes some 250,000 times, so their runs of links come as finished HTML. As maps for a
//! template to loop over, they cost a fifth of the build.

use tera::Value;

use super::View;
use super::html::Html;
use super::rich::Origin;
use super::tags::Tags;
use crate::link::{ChangeId, Evidence, EvidenceKind, LinkedEntry};
use crate::model::category::Category;
use crate::model::notes::Entry;
use crate::model::text::truncate;
use crate::site::words::say;

/// Away from its release a change is shown once for each of its issues, so a long one is cut to its title.
const MAX_HTML_BYTES: usize = 3000;
const MAX_LINKS: usize = 16;
const MAX_TITLE_CHARS: usize = 300;

impl View<'_> {
    /// An entry on its release's page.
    pub(super) fn entry(
        &self,
        linked: &LinkedEntry,
        anchor: &str,
        origin: Origin,
        tags: Tags,
    ) -> Value {
        map! {
            anchor,
            html: self.html(&linked.entry.body, origin),
            category: linked.entry.category.map(Category::name),
            tags: self.tags(linked.change, tags),
        }
    }

    /// The same as an item of a list.
    pub(super) fn write_entry(
        &self,
        html: &mut Html,
        linked: &LinkedEntry,
        anchor: &str,
        origin: Origin,
        tags: Tags,
    ) {
        html.markup("<li id=\"").text(anchor);
        if let Some(category) = linked.entry.category {
            html.markup("\" class=\"").markup(category.name());
        }
        html.markup("\">");
        self.linker().write(html, &linked.entry.body, origin);
        self.write_tags(html, linked.change, tags);
    }

    /// A change on the page of an issue, with a link to each release that lists it.
    pub(super) fn change_of_issue(&self, id: ChangeId) -> Value {
        map! {
            html: self.wording(id),
            category: self.archive[id].category.map(Category::name),
            tags: self.tags(id, Tags::All),
            releases: self.listings(self.archive.evidence.of(id).iter().copied(), usize::MAX),
        }
    }

    /// A change in a component's history. It links to its line in the first release, which leads on to the pull request
    /// and the later releases, so those are only named.
    pub(super) fn change_of_component(&self, id: ChangeId) -> Value {
        let title = self.title_if_long(id);
        map! {
            html: title.unwrap_or_else(|| self.linker().wording_without_pull_request(id).value()),
            category: self.archive[id].category.map(Category::name),
            tags: self.tags(id, Tags::WithoutComponents),
            releases: self.listings(self.archive.evidence.of(id).iter().copied(), 1),
        }
    }

    pub(super) fn listings(
        &self,
        evidence: impl Iterator<Item = Evidence>,
        link_count: usize,
    ) -> Value {
        let mut html = Html::new(self.root);
        for (at, evidence) in evidence.enumerate() {
            if at > 0 {
                html.markup(", ");
            }
            if at < link_count {
                html.open_link(
                    self.urls.release(evidence.release),
                    self.urls.anchor_of(evidence),
                )
                .markup(">");
            }
            let version = self.archive[evidence.release].version.as_str();
            let key = match evidence.kind {
                EvidenceKind::Listed | EvidenceKind::Shared => None,
                EvidenceKind::Replayed => Some("change.listed_again"),
                EvidenceKind::Merged | EvidenceKind::Copied => Some("change.from_git"),
                EvidenceKind::Declared => Some("change.from_advisory"),
            };
            match key {
                Some(key) => html.text(&say!(self.words, key, version = version)),
                None => html.text(version),
            };
            if at < link_count {
                html.markup("</a>");
            }
        }
        html.value()
    }

    pub(super) fn wording(&self, id: ChangeId) -> Value {
        let title = self.title_if_long(id);
        title.unwrap_or_else(|| self.linker().wording(id).value())
    }

    fn title_if_long(&self, id: ChangeId) -> Option<Value> {
        let Entry { body, text, .. } = &*self.archive[id].wording;
        let is_long = body.html.len() > MAX_HTML_BYTES || body.placeholders.len() > MAX_LINKS;
        is_long.then(|| {
            Html::new(self.root)
                .text(&truncate(text, MAX_TITLE_CHARS))
                .value()
        })
    }
}
