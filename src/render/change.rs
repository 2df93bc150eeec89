//! A change as a template sees it: on its release's page, and away from it.

use tera::Value;

use super::rich::Origin;
use super::{View, list};
use crate::archive::{Appearance, ChangeId, Line};
use crate::text::{escape_html, truncate};

/// Away from its release a change is shown once for each of its issues, so a long one is cut to its title.
const MAX_HTML_BYTES: usize = 3000;
const MAX_LINKS: usize = 16;

impl View<'_> {
    /// A line of a release's page. Components that a heading already names are left out.
    pub(super) fn line(&self, line: &Line, origin: Origin, shows_components: bool) -> Value {
        let change = &self.archive[line.change];
        map! {
            anchor: &*line.anchor(),
            html: self.html(&line.entry.body, origin),
            category: line.entry.category.map(|category| category.name()),
            components: shows_components.then(|| list(change.components.iter().take(MAX_LINKS).map(|&id| self.component_link(id)))),
            marks: self.marks(line.change),
        }
    }

    /// A change once, with the releases that list it.
    pub(super) fn change(&self, id: ChangeId, shows_components: bool) -> Value {
        let archive = self.archive;
        let change = &archive[id];
        let first = change.appearances[0];
        let html = if change.entry.body.html.len() <= MAX_HTML_BYTES && change.entry.body.links.len() <= MAX_LINKS {
            self.html(&change.entry.body, Origin { note: archive.note_of(first), release: Some(first.release) })
        } else {
            let mut html = String::new();
            escape_html(&mut html, &truncate(change.entry.text.get(..4000).unwrap_or(&change.entry.text), 300));
            Value::safe_string(&html)
        };
        let appearance = |&at: &Appearance| {
            let line = archive.line(at);
            map! { release: self.release_link(at.release), anchor: &*line.anchor(), replay: line.is_replay }
        };
        map! {
            html,
            category: change.entry.category.map(|category| category.name()),
            components: shows_components.then(|| list(change.components.iter().take(MAX_LINKS).map(|&id| self.component_link(id)))),
            marks: self.marks(id),
            appearances: list(change.appearances.iter().map(appearance)),
        }
    }

    /// What a change is a backport of, what it reverts, and what reverted it.
    fn marks(&self, id: ChangeId) -> Value {
        let archive = self.archive;
        let change = &archive[id];
        if change.original.is_none() && change.reverts.is_none() && change.reverted_by.is_empty() {
            return Value::none();
        }
        let mark = |kind: &str, label: String, reason: Option<&str>, other: ChangeId| {
            map! { kind, label, reason, path: archive.appearance_path(archive[other].appearances[0]) }
        };
        let version = |other: ChangeId| &archive[archive[other].first_release()].version;
        let name = |other: ChangeId| match &archive[other].pull_request {
            Some(item) => item.label(),
            None => format!("a change in {}", version(other)),
        };
        let original = change.original.map(|(original, reason)| {
            let label =
                format!("{}backport of {}", if reason.is_inferred() { "inferred " } else { "" }, name(original));
            mark("backport", label, Some(reason.explanation()), original)
        });
        let target = change.reverts.map(|target| mark("revert", format!("reverts {}", name(target)), None, target));
        let reverts = change.reverted_by.iter().take(MAX_LINKS).flat_map(|&revert| {
            let chain = std::iter::successors(Some(revert), |&id| archive[id].reverted_by.first().copied());
            chain
                .zip(["reverted", "restored"].into_iter().cycle())
                .map(|(id, turn)| mark(turn, format!("{turn} in {}", version(id)), None, id))
        });
        list(original.into_iter().chain(target).chain(reverts))
    }
}
