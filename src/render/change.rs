//! A change as a template sees it: on its release's page, and away from it.
//!
//! A large site shows changes some 300,000 times, so their runs of links come as finished HTML. As maps for a
//! template to loop over, they cost a fifth of the build.

use tera::Value;

use super::View;
use super::html::Html;
use super::rich::Origin;
use crate::archive::{Appearance, ChangeId, Line};
use crate::text::truncate;

/// Away from its release a change is shown once for each of its issues, so a long one is cut to its title.
const MAX_HTML_BYTES: usize = 3000;
const MAX_LINKS: usize = 16;

impl View<'_> {
    /// A line of a release's page. Components that a heading already names are left out.
    pub(super) fn line(&self, line: &Line, origin: Origin, shows_components: bool) -> Value {
        map! {
            anchor: &*line.anchor,
            html: self.html(&line.entry.body, origin),
            category: line.entry.category.map(|category| category.name()),
            tags: self.tags(line.change, shows_components),
        }
    }

    /// A change once, with the releases that list it.
    pub(super) fn change(&self, id: ChangeId, shows_components: bool) -> Value {
        let archive = self.archive;
        let change = &archive[id];
        let (first, body) = (change.appearances[0], &change.entry.body);
        let html = if body.html.len() <= MAX_HTML_BYTES && body.holes.len() <= MAX_LINKS {
            self.html(
                body,
                Origin {
                    note: archive.note_of(first),
                    release: Some(first.release),
                },
            )
        } else {
            Html::new(self.root)
                .text(&truncate(&change.entry.text, 300))
                .value()
        };
        let mut releases = Html::new(self.root);
        for &at in &change.appearances {
            self.open_appearance(&mut releases, at)
                .markup(">")
                .text(archive[at.release].version.as_str());
            releases.markup(if archive.line(at).is_replay {
                " (replay)</a> "
            } else {
                "</a> "
            });
        }
        map! {
            html,
            category: change.entry.category.map(|category| category.name()),
            tags: self.tags(id, shows_components),
            releases: releases.value(),
        }
    }

    /// A change's components, what it is a backport of, what it reverts, and what reverted it.
    fn tags(&self, id: ChangeId, shows_components: bool) -> Value {
        let archive = self.archive;
        let change = &archive[id];
        let mut html = Html::new(self.root);
        for &component in
            change
                .components
                .iter()
                .take(if shows_components { MAX_LINKS } else { 0 })
        {
            html.markup(" ")
                .open_link(&archive.component_path(component));
            html.markup(" class=\"tag\">")
                .text(&archive[component].name)
                .markup("</a>");
        }
        let mut mark = |other: ChangeId, kind: &str, label: [&str; 2], reason: Option<&str>| {
            self.open_appearance(html.markup(" "), archive[other].appearances[0]);
            reason.inspect(|reason| _ = html.markup(" title=\"").text(reason).markup("\""));
            html.markup(" class=\"tag ")
                .text(kind)
                .markup("\">")
                .text(label[0])
                .text(label[1])
                .markup("</a>");
        };
        let version = |other: ChangeId| archive[archive[other].first_release()].version.as_str();
        let name = |other: ChangeId| match &archive[other].pull_request {
            Some(item) => item.label(),
            None => ["a change in ", version(other)].concat().into(),
        };
        if let Some((original, reason)) = change.original {
            let opening = if reason.is_inferred() {
                "inferred backport of "
            } else {
                "backport of "
            };
            mark(
                original,
                "backport",
                [opening, &name(original)],
                Some(reason.explanation()),
            );
        }
        change
            .reverts
            .inspect(|&target| mark(target, "revert", ["reverts ", &name(target)], None));
        for &revert in change.reverted_by.iter().take(MAX_LINKS) {
            let chain =
                std::iter::successors(Some(revert), |&id| archive[id].reverted_by.first().copied());
            let turns = [("reverted", "reverted in "), ("restored", "restored in ")]
                .into_iter()
                .cycle();
            chain
                .zip(turns)
                .for_each(|(id, (kind, opening))| mark(id, kind, [opening, version(id)], None));
        }
        html.value()
    }

    fn open_appearance<'h, 'r>(&self, html: &'h mut Html<'r>, at: Appearance) -> &'h mut Html<'r> {
        html.open_link(&self.archive.appearance_path(at))
    }
}
