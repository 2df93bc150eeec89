//! A comparison as JSON. Programs read these keys, so they are only ever added to.

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use crate::answer::{self, Action, Exposure, Mark, ShiftedAdvisory, Upstream};
use crate::cli::export::ChangeRecord;
use crate::link::ChangeId;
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
            "yanked": archive[comparison.to].facts.yanked,
            "actions": Value::from_iter(actions.map(|(action, url)| self.action(action, url))),
            "advisories": Value::from_iter(comparison.advisories.iter().map(|it| self.advisory(it))),
            "advisories_opened": Value::from_iter(comparison.opened.iter().map(|it| self.advisory(it))),
            "upstreams": Value::from_iter(comparison.upstreams.iter().map(|it| self.upstream_record(it))),
            "support_ends": answer::support_end(archive, comparison.to).and_then(SupportEnd::date),
            "added": self.records(&comparison.added),
            "missing": self.records(&comparison.missing),
            "unconfirmed": self.records(&comparison.unconfirmed),
            "reverted": self.records(&comparison.reverted),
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
            "via": Via::of(archive, &advisory.via),
            "url": self.urls.issue(advisory.issue),
            "probable": matches!(advisory.exposures, (Exposure::Unknown, _) | (_, Exposure::Likely)),
            "answer": advisory.answer,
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
            "text": parts.join("\n"),
            "url": url,
            "pull_request": pull_request.and_then(|item| item.pull_request_url()),
        })
    }

    /// In the order of the report.
    fn records(&self, changes: &[ChangeId]) -> Vec<MarkedChange<'_>> {
        let archive = self.archive;
        let record = |id| {
            let marks = self.comparison.marks_of(id);
            let mut change = ChangeRecord::new(archive, id, &archive[id].wording);
            change.category = archive[id].category;
            MarkedChange {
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
