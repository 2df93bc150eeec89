//! The page of an issue, which opens with where it is fixed.

use tera::Value;

use super::data::Presence;
use super::html::Html;
use super::{Content, View, list};
use crate::archive::{Basis, Change, ChangeId, IssueId, Standing};

/// The keys that a row shows of the change that a stream has.
const MAX_KEYS: usize = 3;

impl View<'_> {
    /// One issue, or those that share a page.
    pub fn issues(&self, ids: &[IssueId]) -> Content {
        let is_grouped = self.config.group_issues;
        let variables =
            map! { issues: list(ids.iter().map(|&id| self.issue(id))), grouped: is_grouped };
        let content = Content::new("issue.html", variables);
        let &[id] = ids else {
            return content.titled("Issues");
        };
        let label = &self.archive[id].label;
        let description = self
            .archive
            .issue_title(id)
            .unwrap_or_else(|| format!("The releases that name {label}.").into());
        content.titled(label.as_str()).described(description)
    }

    fn issue(&self, id: IssueId) -> Value {
        let archive = self.archive;
        let issue = &archive[id];
        let fixes = archive.fixes(id);
        let standings = archive.standings_of_issue(id);
        let mut changes: Vec<_> = fixes.iter().chain(&issue.changes).copied().collect();
        changes.sort_unstable_by(|a, b| b.cmp(a));
        changes.dedup();
        let projects =
            standings.chunk_by(|a, b| archive[a.stream].project == archive[b.stream].project);
        map! {
            label: &*issue.label,
            anchor: issue.path.split_once('#').map(|(_, anchor)| anchor),
            url: issue.url.as_deref(),
            title: self.archive.issue_title(id),
            advisory: issue.reference.is_advisory(),
            projects: list(projects.map(|standings| self.answer(standings, &fixes))),
            changes: list(changes.into_iter().map(|change| self.change(change, true))),
            mentions: list(issue.mentions.iter().map(|&release| self.release_link(release))),
        }
    }

    /// How the streams of one project stand.
    fn answer(&self, standings: &[Standing], fixes: &[ChangeId]) -> Value {
        let archive = self.archive;
        let project = archive[standings[0].stream].project;
        let is_plain_heir = |standing: &&Standing| {
            standing.basis == Basis::Inherited && archive.caveat(standing).is_none()
        };
        let originals = fixes.iter().copied().filter(|&fix| {
            archive[fix].original.is_none()
                && archive[archive[fix].first_release()].project == project
        });
        let families: Vec<Vec<_>> = originals
            .map(|fix| {
                archive
                    .family(fix)
                    .map(|member| Presence::of(archive, member))
                    .collect()
            })
            .collect();
        let mut heirs = Html::new(self.root);
        for (at, &Standing { release, .. }) in standings.iter().filter(is_plain_heir).enumerate() {
            heirs.markup(if at > 0 { ", " } else { "" });
            heirs.link(
                &archive.release_path(release),
                archive[release].version.as_str(),
            );
        }
        map! {
            project: self.project_link(project),
            rows: list(standings.iter().rev().filter(|it| !is_plain_heir(it)).map(|standing| self.row(standing))),
            heirs: heirs.value(),
            fix_count: families.len(),
            presence: serde_json::to_string(&families).unwrap_or_default(),
        }
    }

    fn row(&self, standing: &Standing) -> Value {
        let archive = self.archive;
        let listed = if let Basis::Listed(change, at) = standing.basis {
            Some((&archive[change], at))
        } else {
            None
        };
        let change = listed.map(|(change, _)| change);
        let reason = change.and_then(|change| Some(change.original?.1));
        map! {
            release: self.release_link(standing.release),
            anchor: listed.filter(|(_, at)| at.release == standing.release).map(|(_, at)| Value::from(&*archive.line(at).anchor)),
            first_final: standing.first_final.map(|release| self.release_link(release)),
            basis: standing.basis.name(),
            caveat: archive.caveat(standing),
            replay: listed.is_some_and(|(_, at)| archive.line(at).is_replay),
            keys: change.map(|change| self.keys(change)),
            backport: reason.map(|reason| reason.explanation()),
            inferred: reason.is_some_and(|reason| reason.is_inferred()),
        }
    }

    /// Links to the issues and the pull request of a change.
    fn keys(&self, change: &Change) -> Value {
        let mut html = Html::new(self.root);
        for issue in change
            .issues
            .iter()
            .take(MAX_KEYS)
            .map(|&id| &self.archive[id])
        {
            html.link(&issue.path, &issue.label).markup(" ");
        }
        match change
            .pull_request
            .as_ref()
            .map(|item| (item.label(), item.pull_request_url()))
        {
            Some((label, Some(url))) => html
                .markup("<a href=")
                .url(&url)
                .markup(">")
                .text(&label)
                .markup("</a>"),
            Some((label, None)) => html.text(&label),
            None => &html,
        }
        .value()
    }
}
