//! A change as a template sees it: on its release's page, and away from it.
//!
//! A large site shows changes some 300,000 times, so their runs of links come as finished HTML. As maps for a
//! template to loop over, they cost a fifth of the build.

use compact_str::CompactString;
use tera::Value;

use super::View;
use super::html::Html;
use super::rich::Origin;
use crate::link::{BackportReason, ChangeId, ComponentId, EventKind, EvidenceKind, LinkedEntry};
use crate::model::category::Category;
use crate::model::text::truncate;

/// Away from its release a change is shown once for each of its issues, so a long one is cut to its title.
const MAX_HTML_BYTES: usize = 3000;
const MAX_LINKS: usize = 16;
const MAX_TITLE_CHARS: usize = 300;

/// Whether a change's tags name its components. A heading or the page may have named them already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ComponentTags {
    Shown,
    LeftOut,
}

/// A tag that leads to another change.
struct Relation<'a> {
    other: ChangeId,
    class: &'static str,
    label: [&'a str; 2],
    explanation: Option<&'static str>,
}

impl View<'_> {
    /// An entry on its release's page.
    pub(super) fn entry(
        &self,
        linked: &LinkedEntry,
        anchor: &str,
        origin: Origin,
        component_tags: ComponentTags,
    ) -> Value {
        map! {
            anchor,
            html: self.html(&linked.entry.body, origin),
            category: linked.entry.category.map(Category::name),
            tags: self.tags(linked.change, component_tags),
        }
    }

    /// A change once, with the releases that list it.
    pub(super) fn change(&self, id: ChangeId, component_tags: ComponentTags) -> Value {
        let mut releases = Html::new(self.root);
        for &evidence in self.archive.evidence.of(id) {
            releases
                .open_link(&self.urls.evidence(evidence))
                .markup(">");
            releases.text(self.archive[evidence.release].version.as_str());
            releases.markup(match evidence.kind {
                EvidenceKind::Listed | EvidenceKind::Shared => "</a> ",
                EvidenceKind::Replayed => " (replay)</a> ",
                EvidenceKind::Merged | EvidenceKind::Copied => " (by git)</a> ",
                EvidenceKind::Declared => " (by its advisory)</a> ",
            });
        }
        map! {
            html: self.wording(id),
            category: self.archive[id].category.map(Category::name),
            tags: self.tags(id, component_tags),
            releases: releases.value(),
        }
    }

    fn wording(&self, id: ChangeId) -> Value {
        let entry = &self.archive[id].wording;
        if entry.body.html.len() <= MAX_HTML_BYTES && entry.body.placeholders.len() <= MAX_LINKS {
            return self.whole_wording(id);
        }
        Html::new(self.root)
            .text(&truncate(&entry.text, MAX_TITLE_CHARS))
            .value()
    }

    pub(super) fn whole_wording(&self, id: ChangeId) -> Value {
        let change = &self.archive[id];
        let origin = Origin {
            note: change.worded_in.note,
            release: Some(change.worded_in.release),
        };
        self.html_elsewhere(&change.wording.body, origin)
    }

    /// A change's components, what it is a backport of, what it reverts, and what reverted it.
    fn tags(&self, id: ChangeId, component_tags: ComponentTags) -> Value {
        let archive = self.archive;
        let mut html = Html::new(self.root);
        if component_tags == ComponentTags::Shown {
            for &component in archive.components.of_change(id).iter().take(MAX_LINKS) {
                self.component_tag(&mut html, component);
            }
        }
        if let Some(original) = archive.backports.original(id) {
            let opening = match original.reason {
                BackportReason::SameOriginal => "same as ",
                reason if reason.is_inferred() => "inferred backport of ",
                _ => "backport of ",
            };
            let label = [opening, &self.short_name(original.change)];
            let explanation = Some(original.reason.explanation());
            self.relation_tag(
                &mut html,
                &Relation {
                    other: original.change,
                    class: "backport",
                    label,
                    explanation,
                },
            );
        }
        if let Some(other) = archive.reverts.target(id) {
            let label = ["reverts ", &self.short_name(other)];
            self.relation_tag(
                &mut html,
                &Relation {
                    other,
                    class: "revert",
                    label,
                    explanation: None,
                },
            );
        }
        for &revert in archive.reverts.of(id).iter().take(MAX_LINKS) {
            let turns = [("reverted", "reverted in "), ("restored", "restored in ")]
                .into_iter()
                .cycle();
            for (other, (class, opening)) in archive.reverts.chain_from(revert).zip(turns) {
                let label = [opening, self.first_version(other)];
                self.relation_tag(
                    &mut html,
                    &Relation {
                        other,
                        class,
                        label,
                        explanation: None,
                    },
                );
            }
        }
        if archive.reverts.of(id).is_empty() {
            self.tags_of_events(&mut html, id);
        }
        html.value()
    }

    /// The reverts that no entry is tied to.
    fn tags_of_events(&self, html: &mut Html, id: ChangeId) {
        for event in self.archive.evidence.events(id).iter().take(MAX_LINKS) {
            let (class, words, source) = match event.kind {
                EventKind::Reverted => ("reverted", "reverted", ", by git"),
                EventKind::MayBeReverted => ("warn", "may be reverted", ""),
                EventKind::Restored => ("restored", "restored", ", by git"),
                EventKind::Dropped => continue,
            };
            let version = &self.archive[event.release].version;
            html.markup(" ").open_link(self.urls.release(event.release));
            html.markup(" class=\"tag ").markup(class).markup("\">");
            html.text(&format!("{words} in {version}{source}"))
                .markup("</a>");
        }
    }

    fn component_tag(&self, html: &mut Html, id: ComponentId) {
        html.markup(" ").open_link(self.urls.component(id));
        html.markup(" class=\"tag\">")
            .text(&self.archive[id].name)
            .markup("</a>");
    }

    fn relation_tag(&self, html: &mut Html, relation: &Relation) {
        html.markup(" ").open_link(
            &self
                .urls
                .evidence(self.archive.evidence.first(relation.other)),
        );
        if let Some(explanation) = relation.explanation {
            html.markup(" title=\"").text(explanation).markup("\"");
        }
        let [opening, name] = relation.label;
        html.markup(" class=\"tag ")
            .text(relation.class)
            .markup("\">");
        html.text(opening).text(name).markup("</a>");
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
