//! The tags after a change: its components, and its ties to other changes.

use compact_str::CompactString;
use tera::Value;

use super::View;
use super::html::Html;
use crate::link::{BackportReason, ChangeId, EventKind};
use crate::site::words::say;

const MAX_TAGS: usize = 16;

/// Which tags a change has besides those of reverts. A heading or the page may have said the rest already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tags {
    All,
    WithoutComponents,
    WithoutOriginal,
    OnlyReverts,
}

impl View<'_> {
    /// A change's components, what it is a backport of, what it reverts, and what reverted it.
    pub(super) fn tags(&self, id: ChangeId, wanted: Tags) -> Value {
        let mut html = Html::new(self.root);
        self.write_tags(&mut html, id, wanted);
        html.value()
    }

    pub(super) fn write_tags(&self, html: &mut Html, id: ChangeId, wanted: Tags) {
        let archive = self.archive;
        if matches!(wanted, Tags::All | Tags::WithoutOriginal) {
            for &component in archive.components.of_change(id).iter().take(MAX_TAGS) {
                html.markup(" ")
                    .open_link(self.urls.component(component), None);
                html.markup(" class=\"tag\">")
                    .text(&archive[component].name)
                    .markup("</a>");
            }
        }
        if matches!(wanted, Tags::All | Tags::WithoutComponents)
            && let Some(original) = archive.backports.original(id)
        {
            let key = match original.reason {
                BackportReason::SameOriginal => "change.same_as",
                reason if reason.is_inferred() => "change.likely_backport",
                _ => "change.backport",
            };
            self.tie(
                html,
                original.change,
                "backport",
                key,
                &self.short_name(original.change),
            );
        }
        if let Some(target) = archive.reverts.target(id) {
            self.tie(
                html,
                target,
                "revert",
                "change.reverts",
                &self.short_name(target),
            );
        }
        let reverts = archive.reverts.of(id);
        for &revert in reverts.iter().take(MAX_TAGS) {
            let turns = [
                ("reverted", "change.reverted"),
                ("restored", "change.restored"),
            ]
            .into_iter()
            .cycle();
            for (other, (class, key)) in archive.reverts.chain_from(revert).zip(turns) {
                self.tie(html, other, class, key, self.first_version(other));
            }
        }
        if reverts.is_empty() {
            self.tags_of_events(html, id);
        }
    }

    /// The reverts that no entry is tied to.
    fn tags_of_events(&self, html: &mut Html, id: ChangeId) {
        for event in self.archive.evidence.events(id).iter().take(MAX_TAGS) {
            let (class, key) = match event.kind {
                EventKind::Reverted => ("reverted", "change.reverted"),
                EventKind::MayBeReverted => ("warn", "change.may_be_reverted"),
                EventKind::Restored => ("restored", "change.restored"),
                EventKind::Dropped => continue,
            };
            let mut version = self.archive[event.release].version.to_string();
            if event.kind != EventKind::MayBeReverted {
                version = say!(self.words, "change.from_git", version = version);
            }
            html.markup(" ")
                .open_link(self.urls.release(event.release), None);
            html.markup(" class=\"tag ").markup(class).markup("\">");
            html.text(&say!(self.words, key, version = version))
                .markup("</a>");
        }
    }

    /// A tag that leads to another change.
    fn tie(&self, html: &mut Html, other: ChangeId, class: &str, key: &str, name: &str) {
        let listing = self.archive.evidence.first(other);
        html.markup(" ").open_link(
            self.urls.release(listing.release),
            self.urls.anchor_of(listing),
        );
        html.markup(" class=\"tag ").markup(class).markup("\">");
        html.say(self.words, key, |html, _| {
            html.text(name);
        })
        .markup("</a>");
    }

    fn short_name(&self, id: ChangeId) -> CompactString {
        match &self.archive[id].pull_request {
            Some(item) => item.label(),
            None => say!(
                self.words,
                "change.unnamed",
                version = self.first_version(id)
            )
            .into(),
        }
    }

    fn first_version(&self, id: ChangeId) -> &str {
        self.archive[self.archive[id].first_release]
            .version
            .as_str()
    }
}
