//! The evidence that an issue's page has for each stream: the change that fixes it there, and how that is known.

use tera::Value;

use super::html::Html;
use super::tags::Tags;
use super::{View, list};
use crate::answer::{Basis, FirstRelease};
use crate::link::{BackportReason, ChangeId, EvidenceKind, IssueId};
use crate::site::words;

/// The keys that a row shows of the change that a stream has.
const MAX_KEYS: usize = 3;

/// That of one stream. Each value is finished HTML, and may be empty or none.
pub struct Evidence<'a> {
    first: &'a FirstRelease,
    kind: Option<EvidenceKind>,
    backport: Option<BackportReason>,
    /// The change's own words, unless they only repeat the issue's title.
    wording: Value,
    keys: Value,
    tags: Value,
    also_in: Value,
}

impl Evidence<'_> {
    fn is_declared(&self) -> bool {
        self.first.basis == Basis::Declared || self.kind == Some(EvidenceKind::Declared)
    }

    fn is_replay(&self) -> bool {
        self.kind == Some(EvidenceKind::Replayed)
    }
}

impl View<'_> {
    /// For one of `rows`.
    pub(super) fn evidence<'a>(
        &self,
        first: &'a FirstRelease,
        rows: &[&FirstRelease],
        issue: IssueId,
        title: Option<&str>,
    ) -> Evidence<'a> {
        let archive = self.archive;
        let (change, kind) = match first.basis {
            Basis::Listed(change, evidence) => (Some(change), Some(evidence.kind)),
            _ => (None, None),
        };
        let label = archive[issue].label.as_str();
        let says_more = |&it: &ChangeId| {
            !is_only_title(&archive[it].wording.text, label, title.unwrap_or(label))
        };
        Evidence {
            first,
            kind,
            backport: change
                .and_then(|it| archive.backports.original(it))
                .map(|it| it.reason),
            wording: change.filter(says_more).map(|it| self.wording(it)).into(),
            keys: change.map(|it| self.keys(it, issue)).into(),
            tags: change
                .map(|it| self.tags(it, self.tags_of_row(it, rows)))
                .into(),
            also_in: change.map(|it| self.other_listings(it, first, rows)).into(),
        }
    }

    /// The terms and descriptions of a `<dl>`, for the streams of which there is more to say than the picture does.
    pub(super) fn evidence_html(&self, all: &[Evidence]) -> Value {
        let (mut html, mut description) = (Html::new(self.root), Html::new(self.root));
        for evidence in all.iter().filter(|it| it.first.basis != Basis::Affected) {
            self.describe(description.clear(), evidence);
            if !description.as_str().is_empty() {
                html.markup("<dt>")
                    .text(self.archive[evidence.first.release].version.as_str());
                html.markup("<dd>").markup(description.as_str());
            }
        }
        html.value()
    }

    fn describe(&self, html: &mut Html, evidence: &Evidence) {
        let words = self.words;
        let change = evidence.wording.as_str().or(evidence.keys.as_str());
        html.markup(change.unwrap_or_default())
            .markup(evidence.tags.as_str().unwrap_or_default());
        for (at, &id) in evidence.first.via.iter().enumerate() {
            html.markup(if at == 0 { " " } else { " → " });
            html.link(
                self.path_of_bundled(id),
                &words::bundled_name(self.archive, id),
            );
            if self.archive[id].release.is_none() {
                html.markup(" ").text(words.text("common.not_in_archive"));
            }
        }
        let also_in = evidence.also_in.as_str().filter(|it| !it.is_empty());
        let notes = [
            evidence.backport.map(words::backport),
            also_in.map(|_| "issue.also_listed"),
            evidence.is_replay().then_some("issue.replay"),
            evidence.is_declared().then_some("issue.declared"),
            evidence
                .kind
                .filter(|it| it.is_from_git())
                .map(|_| "issue.by_git"),
        ];
        for key in notes.into_iter().flatten() {
            html.markup("<small>").say(words, key, |html, _| {
                html.markup(also_in.unwrap_or_default());
            });
            html.markup("</small>");
        }
    }

    /// The same as data, for a theme that draws its own table.
    pub(super) fn evidence_row(&self, evidence: &Evidence) -> Value {
        let first = evidence.first;
        map! {
            release: self.release_link(first.release),
            anchor: self.urls.anchor_in(first),
            first_final: first.first_final.map(|release| self.release_link(release)),
            basis: first.basis.name(),
            caveat: words::caveat(self.words, self.archive, first),
            via: list(first.via.iter().map(|&part| self.bundled_version_link(part))),
            backport: evidence.backport.map(|it| self.words.text(words::backport(it))),
            inferred: evidence.backport.is_some_and(BackportReason::is_inferred),
            replay: evidence.is_replay(),
            declared: evidence.is_declared(),
            keys: evidence.keys.clone(),
            html: evidence.wording.clone(),
            tags: evidence.tags.clone(),
            also_in: evidence.also_in.clone(),
        }
    }

    /// Components that all rows share are said once, with the change of the first.
    fn tags_of_row(&self, change: ChangeId, rows: &[&FirstRelease]) -> Tags {
        let components = |id| self.archive.components.of_change(id);
        let mut changes = rows.iter().filter_map(|it| it.change()).peekable();
        let is_first = changes.peek() == Some(&change);
        if !is_first && changes.all(|id| components(id) == components(change)) {
            Tags::OnlyReverts
        } else {
            Tags::WithoutOriginal
        }
    }

    /// The releases of a change that no row names. The first row that has the change shows them.
    fn other_listings(
        &self,
        change: ChangeId,
        row: &FirstRelease,
        rows: &[&FirstRelease],
    ) -> Value {
        let with_it = || rows.iter().filter(|it| it.change() == Some(change));
        if with_it().next().is_some_and(|it| it.stream != row.stream) {
            return Value::none();
        }
        let is_named =
            |release| with_it().any(|it| it.release == release || it.first_final == Some(release));
        let evidence = self.archive.evidence.of(change).iter().copied();
        self.listings(evidence.filter(|it| !is_named(it.release)), usize::MAX)
    }

    /// Links to the other issues of a change, and to its pull request.
    fn keys(&self, change: ChangeId, own: IssueId) -> Value {
        let mut html = Html::new(self.root);
        let others = self
            .archive
            .issues
            .of_change(change)
            .iter()
            .filter(|&&it| it != own);
        for &issue in others.take(MAX_KEYS) {
            html.link(self.urls.issue(issue), &self.archive[issue].label)
                .markup(" ");
        }
        if let Some(item) = &self.archive[change].pull_request {
            match item.pull_request_url() {
                Some(url) => html
                    .markup("<a href=")
                    .url(&url)
                    .markup(">")
                    .text(&item.label())
                    .markup("</a>"),
                None => html.text(&item.label()),
            };
        }
        html.value()
    }
}

/// Whether a change says no more than an issue's title, with or without the issue's key before or after it.
fn is_only_title(text: &str, key: &str, title: &str) -> bool {
    let after_key = text.strip_prefix(key).and_then(|it| it.strip_prefix(": "));
    let rest = after_key.unwrap_or(text).strip_prefix(title);
    rest.is_some_and(|it| ["", key].contains(&it.trim_matches([' ', '(', ')', '.'])))
}
