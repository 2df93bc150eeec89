//! A comparison as JSON. Programs read these keys, so they are only ever added to.

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use crate::answer::{self, Action, Exposure, Mark, ShiftedAdvisory, Span, Upstream};
use crate::cli::export::ChangeRecord;
use crate::link::{ChangeId, RegressionId, ReleaseId};
use crate::model::notes::{Severity, SupportEnd};
use crate::site::words::{self, Via};

#[derive(Serialize)]
struct MarkedChange<'a> {
    #[serde(flatten)]
    change: ChangeRecord<'a>,
    already_backported: bool,
    reverted: bool,
    /// Whether it is among the added only by the order of things.
    probable: bool,
    /// The first release that lists it on the way to the end of the move that has it, and its line there.
    version: &'a str,
    url: String,
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let (archive, comparison) = (self.archive, &self.comparison);
        let gaps: Vec<_> = comparison
            .gaps
            .iter()
            .map(|version| version.as_str())
            .collect();
        let bundled = comparison.bundled.iter();
        let bundled = bundled
            .map(|(name, moved)| json!({ "name": name, "from": moved.from, "to": moved.to }));
        let actions = comparison
            .actions
            .iter()
            .zip(self.urls.actions(archive, &comparison.actions));
        let in_prose = comparison.in_prose.iter();
        let in_prose = in_prose.map(
            |&id| json!({ "version": archive[id].version.as_str(), "url": self.urls.release(id) }),
        );
        json!({
            "project": archive[archive[comparison.from].project].name,
            "from": archive[comparison.from].version.as_str(),
            "to": archive[comparison.to].version.as_str(),
            "route": self.versions(&comparison.route),
            "first_without_loss": comparison.better_target.without_loss.map(|id| archive[id].version.as_str()),
            "first_with_least_loss": comparison.better_target.with_least_loss.map(|id| archive[id].version.as_str()),
            "regressions": Value::from_iter(comparison.regressions.iter().map(|&(id, span)| self.regression(id, span))),
            "yanked": archive[comparison.to].facts.yanked,
            "actions": Value::from_iter(actions.map(|(action, url)| self.action(action, url))),
            "advisories": Value::from_iter(comparison.advisories.iter().map(|it| self.advisory(it))),
            "advisories_opened": Value::from_iter(comparison.opened.iter().map(|it| self.advisory(it))),
            "upstreams": Value::from_iter(comparison.upstreams.iter().map(|it| self.upstream_record(it))),
            "support_ends": answer::support_end(archive, comparison.to).and_then(SupportEnd::date),
            "added": self.records(&comparison.added, comparison.to),
            "missing": self.records(&comparison.missing, comparison.from),
            "unconfirmed": self.records(&comparison.unconfirmed, comparison.from),
            "reverted": self.records(&comparison.reverted, comparison.from),
            "gaps": gaps,
            "without_notes": self.versions(&comparison.tag_only),
            "guesses": self.versions(&comparison.guesses),
            "in_prose": Value::from_iter(in_prose),
            "bundled": Value::from_iter(bundled),
            "images_added": comparison.images_added,
            "images_removed": comparison.images_removed,
            "filter": self.hidden.as_ref().map(|hidden| json!({ "by": hidden.by, "hides": hidden.counts })),
        })
    }

    fn advisory(&self, advisory: &ShiftedAdvisory) -> Value {
        let archive = self.archive;
        json!({
            "id": archive[advisory.issue].label,
            "title": answer::issue_title(archive, advisory.issue),
            "severity": archive[advisory.issue].severity().map(Severity::name),
            "version": archive[advisory.release].version.as_str(),
            "stop": archive[advisory.stop].version.as_str(),
            "via": Via::of(archive, &advisory.via),
            "url": self.urls.issue(advisory.issue),
            "probable": matches!(advisory.exposures, (Exposure::Unknown, _) | (_, Exposure::Likely)),
            "answer": advisory.answer,
        })
    }

    fn regression(&self, id: RegressionId, span: Span) -> Value {
        let archive = self.archive;
        let name = |release: ReleaseId| archive[release].version.as_str();
        json!({
            "project": archive[archive[id].project].name,
            "text": archive[id].text,
            "url": self.urls.regression(id),
            "introduced_in": name(span.introduced_in),
            "fixed_in": span.fixed_in.map(name),
            "last_listed_in": archive[id].listed_in.last().copied().map(name),
        })
    }

    fn upstream_record(&self, upstream: &Upstream) -> Value {
        let archive = self.archive;
        let comparison = upstream.comparison.as_ref();
        json!({
            "project": archive[archive[upstream.to].project].name,
            "from": archive[upstream.from].version.as_str(),
            "to": archive[upstream.to].version.as_str(),
            "url": comparison.map(|it| self.urls.comparison(archive, it.from, it.to)),
            "added": comparison.map(|it| it.added.len()),
            "missing": comparison.map(|it| it.missing.len()),
            "gaps": upstream.absent_versions(archive),
        })
    }

    fn action(&self, action: &Action, url: String) -> Value {
        let archive = self.archive;
        let mut parts = action.parts(archive);
        parts.retain(|part| !part.is_empty());
        let pull_request = action
            .change()
            .and_then(|change| archive[change].pull_request.as_ref());
        json!({
            "kind": action.kind.name(),
            "project": archive[archive[action.release].project].name,
            "version": archive[action.release].version.as_str(),
            "stop": archive[action.stop].version.as_str(),
            "repeated_up_to": action.repeated_up_to.map(|id| archive[id].version.as_str()),
            "text": parts.join("\n"),
            "url": url,
            "pull_request": pull_request.and_then(|item| item.pull_request_url()),
        })
    }

    /// In the order of the report. `end` is the end of the move that has them.
    fn records(&self, changes: &[ChangeId], end: ReleaseId) -> Vec<MarkedChange<'_>> {
        let archive = self.archive;
        let record = |id| {
            let marks = self.comparison.marks_of(id);
            let mut change = ChangeRecord::new(archive, id, &archive[id].wording);
            change.category = archive[id].category;
            let listing = self.listing(id, end);
            MarkedChange {
                version: archive[listing.release].version.as_str(),
                url: self.urls.evidence(listing),
                change,
                already_backported: marks.contains(&Mark::AlreadyBackported),
                reverted: marks.contains(&Mark::Reverted),
                probable: marks.contains(&Mark::ProbablyAdded),
            }
        };
        let groups = words::groups(archive, changes).into_iter();
        groups.flat_map(|group| group.changes).map(record).collect()
    }
}
