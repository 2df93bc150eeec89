//! The tags after a change: its components, and its ties to other changes.

use compact_str::CompactString;
use tera::Value;

use super::View;
use super::html::Html;
use crate::link::{BackportReason, ChangeId, EventKind};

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
        let archive = self.archive;
        let mut html = Html::new(self.root);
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
            let opening = match original.reason {
                BackportReason::SameOriginal => "same as ",
                reason if reason.is_inferred() => "inferred backport of ",
                _ => "backport of ",
            };
            self.tie(
                &mut html,
                original.change,
                "backport",
                [opening, &self.short_name(original.change)],
            );
        }
        if let Some(target) = archive.reverts.target(id) {
            self.tie(
                &mut html,
                target,
                "revert",
                ["reverts ", &self.short_name(target)],
            );
        }
        let reverts = archive.reverts.of(id);
        for &revert in reverts.iter().take(MAX_TAGS) {
            let turns = [("reverted", "reverted in "), ("restored", "restored in ")]
                .into_iter()
                .cycle();
            for (other, (class, opening)) in archive.reverts.chain_from(revert).zip(turns) {
                self.tie(
                    &mut html,
                    other,
                    class,
                    [opening, self.first_version(other)],
                );
            }
        }
        if reverts.is_empty() {
            self.tags_of_events(&mut html, id);
        }
        html.value()
    }

    /// The reverts that no entry is tied to.
    fn tags_of_events(&self, html: &mut Html, id: ChangeId) {
        for event in self.archive.evidence.events(id).iter().take(MAX_TAGS) {
            let (class, words, source) = match event.kind {
                EventKind::Reverted => ("reverted", "reverted", ", by git"),
                EventKind::MayBeReverted => ("warn", "may be reverted", ""),
                EventKind::Restored => ("restored", "restored", ", by git"),
                EventKind::Dropped => continue,
            };
            let version = &self.archive[event.release].version;
            html.markup(" ")
                .open_link(self.urls.release(event.release), None);
            html.markup(" class=\"tag ").markup(class).markup("\">");
            html.text(&format!("{words} in {version}{source}"))
                .markup("</a>");
        }
    }

    /// A tag that leads to another change.
    fn tie(&self, html: &mut Html, other: ChangeId, class: &str, [opening, name]: [&str; 2]) {
        let listing = self.archive.evidence.first(other);
        html.markup(" ").open_link(
            self.urls.release(listing.release),
            self.urls.anchor_of(listing),
        );
        html.markup(" class=\"tag ").markup(class).markup("\">");
        html.markup(opening).text(name).markup("</a>");
    }

    fn short_name(&self, id: ChangeId) -> CompactString {
        match &self.archive[id].pull_request {
            Some(item) => item.label(),
            None => ["a change in ", self.first_version(id)].concat().into(),
        }
    }

    fn first_version(&self, id: ChangeId) -> &str {
        self.archive[self.archive[id].first_release]
            .version
            .as_str()
    }
}
