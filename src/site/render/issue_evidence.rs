//! The evidence that an issue's page has for each stream: the change that fixes it there, and how that is known.

use tera::Value;

use super::html::Html;
use super::tags::Tags;
use super::{View, list};
use crate::answer::{Basis, FirstRelease};
use crate::link::{ChangeId, EvidenceKind, IssueId};
use crate::site::words;

/// The keys that a row shows of the change that a stream has.
const MAX_KEYS: usize = 3;

impl View<'_> {
    /// The row of one of `rows`, and whether it says more than the picture does.
    pub(super) fn evidence_row(
        &self,
        first: &FirstRelease,
        rows: &[&FirstRelease],
        issue: IssueId,
        title: Option<&str>,
    ) -> (Value, bool) {
        let archive = self.archive;
        let (change, kind) = match first.basis {
            Basis::Listed(change, evidence) => (Some(change), Some(evidence.kind)),
            _ => (None, None),
        };
        let original = change.and_then(|change| archive.backports.original(change));
        let says_more_than_title = |&change: &ChangeId| {
            let rest = archive[change]
                .wording
                .text
                .replacen(title.unwrap_or_default(), "", 1);
            rest.replacen(archive[issue].label.as_str(), "", 1)
                .contains(char::is_alphanumeric)
        };
        let keys = change.map(|change| self.keys(change, issue));
        let html = change
            .filter(says_more_than_title)
            .map(|change| self.wording(change));
        let tags = change.map(|change| self.tags(change, self.tags_of_row(change, rows)));
        let also_in = change.map(|change| self.other_listings(change, first, rows));
        let declared = first.basis == Basis::Declared || kind == Some(EvidenceKind::Declared);
        let replay = kind == Some(EvidenceKind::Replayed);
        let has_evidence = [&keys, &html, &tags, &also_in]
            .into_iter()
            .flatten()
            .any(Value::is_truthy)
            || (!first.via.is_empty() && first.basis != Basis::Affected)
            || kind.is_some_and(EvidenceKind::is_from_git)
            || original.is_some()
            || declared
            || replay;
        let row = map! {
            release: self.release_link(first.release),
            anchor: self.urls.anchor_in(first),
            first_final: first.first_final.map(|release| self.release_link(release)),
            basis: first.basis.name(),
            caveat: words::caveat(self.words, archive, first),
            via: list(first.via.iter().map(|&part| self.bundled_version_link(part))),
            backport: original.map(|original| self.words.text(words::backport(original.reason))),
            inferred: original.is_some_and(|original| original.reason.is_inferred()),
            has_evidence,
            replay,
            declared,
            keys,
            html,
            tags,
            also_in,
        };
        (row, has_evidence)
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
