//! The page of an issue, which opens with where it is fixed.

use tera::Value;

use super::html::Html;
use super::issue_answer::MainAnswer;
use super::{Content, View, list};
use crate::answer::{self, FirstRelease, Fix};
use crate::link::{ChangeId, Id, IssueId, ProjectId};
use crate::model::notes::Severity;
use crate::site::answers::key_of;
use crate::site::urls::IssueKey;
use crate::site::words::{self, ByWords, say};

/// How many single versions are named beside the affected ranges.
const MAX_LISTED: usize = 50;
/// All changes that name the issue are shown, with their streams. Of other changes and streams, only this many.
const MAX_OTHERS: usize = 40;
/// From this many streams in a row that have it from their start, only the first and the last are named.
const MIN_RUN: usize = 3;
/// Up to this many streams that have it through an upstream are each named, with the version that they ship.
const MAX_ROUTES: usize = 10;

/// Each alias has a page, so those name only this many other ids. The advisory's own page names all.
const MAX_IDS_AT_ALIAS: usize = 20;

/// What the parts of an issue's page have in common.
struct Subject<'a> {
    id: IssueId,
    fix: Fix<'a>,
    title: Option<&'a str>,
    fixes: &'a [ChangeId],
    /// The changes that the table of some project shows, so that the list below need not.
    in_tables: Vec<ChangeId>,
    /// The projects that the page is about.
    projects: Vec<ProjectId>,
    answer: MainAnswer,
}

impl View<'_> {
    /// One issue, or those that share a page.
    pub fn issues(&self, keys: &[IssueKey]) -> Content {
        let variables = map! {
            issues: list(keys.iter().map(|&key| self.issue(key))),
            grouped: self.config.group_issues,
        };
        let content = Content::new("issue.html", variables);
        let &[IssueKey { issue: id, .. }] = keys else {
            return content.titled(self.words.text("site.issues"));
        };
        let label = &self.archive[id].label;
        let description = answer::issue_title(self.archive, id)
            .unwrap_or_else(|| say!(self.words, "issue.description", issue = label).into());
        content.titled(label.as_str()).described(description)
    }

    fn issue(&self, key: IssueKey) -> Value {
        let (archive, id) = (self.archive, key.issue);
        let issue = &archive[id];
        let fixes = answer::fixes(archive, id);
        let title = answer::issue_title(archive, id);
        let mut subject = Subject {
            id,
            fix: self.answers.issue(id),
            title: title.as_deref(),
            fixes: &fixes,
            in_tables: Vec::new(),
            projects: Vec::new(),
            answer: MainAnswer::default(),
        };
        let projects = subject.fix.projects().into_iter();
        let projects =
            list(projects.filter_map(|project| self.answer_for_project(&mut subject, project)));
        subject.in_tables.sort_unstable();
        let other_ids = key.alias.map_or(usize::MAX, |_| MAX_IDS_AT_ALIAS);
        let related = issue.vulnerability.iter().flat_map(|vulnerability| &vulnerability.related).take(other_ids).map(|reference| {
            map! { label: reference.to_string(), path: archive.issues.find(reference).map(|id| self.urls.issue(id)) }
        });
        let report = issue.report.as_ref();
        let mut changes: Vec<_> = fixes.iter().chain(&issue.changes).copied().collect();
        changes.sort_unstable_by(|a, b| b.cmp(a));
        changes.dedup();
        let more_change_count = self.limit_others(&mut changes, |&change| self.names(change, id));
        let is_other = |id: &&ChangeId| subject.in_tables.binary_search(id).is_err();
        let other_changes = changes.iter().filter(is_other);
        sparse_map! { self;
            label: &*issue.label,
            anchor: self.urls.issues.path(key).split_once('#').map(|(_, anchor)| anchor),
            url: issue.url.as_deref(),
            title: subject.title,
            advisory: issue.reference.is_advisory(),
            aliases: list(issue.aliases().iter().take(other_ids).map(ToString::to_string)),
            related: list(related),
            severity: issue.severity().map(Severity::name),
            withdrawn: issue.is_withdrawn(),
            state: report.and_then(|it| it.state.as_deref()),
            labels: list(report.iter().flat_map(|it| &it.labels).map(|it| it.as_str())),
            answer: subject.answer.value(self, &subject.fix, &subject.projects),
            project_slugs: Vec::from_iter(subject.projects.iter().map(|&it| self.urls.project_slug(it))).join(" "),
            verdicts: self.verdicts(id),
            projects,
            other_changes: list(other_changes.map(|&id| self.change_of_issue(id))),
            changes: self.for_own_templates(|| list(changes.iter().map(|&id| self.change_of_issue(id)))),
            change_count: changes.len(),
            more_change_count,
            mentions: self.release_links(issue.mentions.iter().copied()),
        }
    }

    /// What the built-in script looks the answers up by.
    fn verdicts(&self, id: IssueId) -> String {
        serde_json::Value::from(key_of(&self.archive[id].reference).as_str()).to_string()
    }

    /// `None` where there is nothing to say of the project.
    fn answer_for_project(&self, subject: &mut Subject, project: ProjectId) -> Option<Value> {
        let (archive, fix, issue) = (self.archive, &subject.fix, subject.id);
        let ranges = fix.ranges(project);
        let firsts = fix.first_releases_in(project);
        if firsts.is_empty() && !fix.has_evidence(project) {
            return None;
        }
        let (map, streams) = (fix.map(project)?, ByWords::of(archive, &firsts));
        subject.answer.add(self, project, map, &streams);
        let ByWords {
            own,
            inheriting,
            likely,
        } = streams;
        let mut own: Vec<_> = own.into_iter().rev().collect();
        let is_named =
            |first: &FirstRelease| first.change().is_some_and(|it| self.names(it, issue));
        let mut lanes = self.lanes(project, map, &firsts);
        let more_lane_count =
            self.limit_others(&mut lanes, |lane| lane.first.is_some_and(is_named));
        subject.projects.push(project);
        let more_row_count = self.limit_others(&mut own, |first| is_named(first));
        let is_own_original =
            |&fix: &ChangeId| archive[fix].project == project && archive.backports.is_original(fix);
        let affected = ranges
            .iter()
            .flat_map(|it| it.affected.iter().chain(it.listed.iter().take(MAX_LISTED)));
        let evidence = |first| self.evidence(first, &own, issue, subject.title);
        let evidence: Vec<_> = own.iter().copied().map(evidence).collect();
        subject
            .in_tables
            .extend(own.iter().filter_map(|first| first.change()));
        Some(sparse_map! { self;
            project: self.project_link(project),
            lanes: self.lanes_html(project, map, &lanes).value(),
            more_lane_count,
            evidence: self.evidence_html(&evidence),
            rows: self.for_own_templates(|| list(evidence.iter().map(|it| self.evidence_row(it)))),
            more_row_count,
            heirs: self.for_own_templates(|| self.versions_in_a_row(&inheriting)),
            fix_count: self.for_own_templates(|| subject.fixes.iter().copied().filter(is_own_original).count().into()),
            likely_heirs: self.for_own_templates(|| self.versions_in_a_row(&likely)),
            affected_versions: list(affected.map(|it| self.words.range(it))),
            more_affected_count: ranges.map_or(0, |it| it.listed.len().saturating_sub(MAX_LISTED)),
            fixed_versions: list(ranges.iter().flat_map(|it| &it.fixed).map(|it| it.as_str())),
            verdicts: self.for_own_templates(|| self.verdicts(issue).into()),
        })
    }

    /// Keeps each item that `is_own` and the first few others, and says how many it removed.
    fn limit_others<T>(&self, items: &mut Vec<T>, is_own: impl Fn(&T) -> bool) -> usize {
        if items.len() <= MAX_OTHERS {
            return 0;
        }
        let mut others: usize = 0;
        items.retain(|item| {
            if is_own(item) {
                return true;
            }
            others += 1;
            others <= MAX_OTHERS
        });
        others.saturating_sub(MAX_OTHERS)
    }

    fn names(&self, change: ChangeId, issue: IssueId) -> bool {
        self.archive.issues.of_change(change).contains(&issue)
    }

    /// "1.2.0, 1.4.1 and the first release of each later stream up to 1.9".
    fn versions_in_a_row(&self, firsts: &[&FirstRelease]) -> Value {
        let archive = self.archive;
        let follows = |a: &&FirstRelease, b: &&FirstRelease| {
            let mut releases = archive[b.stream].releases.iter();
            a.stream.index() + 1 == b.stream.index()
                && (firsts.len() > MAX_ROUTES || (a.via.is_empty() && b.via.is_empty()))
                && releases.find(|&&id| archive[id].is_shipped()) == Some(&b.release)
        };
        let mut html = Html::new(self.root);
        for run in firsts.chunk_by(follows) {
            let write = |html: &mut Html, first: &FirstRelease| {
                html.link(
                    self.urls.release(first.release),
                    archive[first.release].version.as_str(),
                );
                if let Some(through) = words::through(self.words, archive, &first.via) {
                    html.markup(" (").text(&through).markup(")");
                }
            };
            for part in run.chunks(if run.len() < MIN_RUN { 1 } else { run.len() }) {
                if !html.as_str().is_empty() {
                    html.markup(", ");
                }
                let [first, .., last] = part else {
                    write(&mut html, part[0]);
                    continue;
                };
                html.say(self.words, "issue.through_to", |html, name| match name {
                    "first" => write(html, first),
                    _ => {
                        html.text(&archive[last.stream].name);
                    }
                });
            }
        }
        html.value()
    }
}
