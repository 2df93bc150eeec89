//! The page of an issue, which opens with where it is fixed.

use tera::Value;

use super::html::Html;
use super::tags::Tags;
use super::{Content, View, list};
use crate::answer::{self, Answer, Basis, FirstRelease, Fix, Reason, StatusMap};
use crate::link::{ChangeId, EvidenceKind, Id, IssueId, ProjectId, ReleaseId, StreamId};
use crate::model::notes::Severity;
use crate::site::answers::key_of;
use crate::site::urls::IssueKey;
use crate::site::words::{self, ByWords, say};

/// The keys that a row shows of the change that a stream has.
const MAX_KEYS: usize = 3;
/// How many single versions are named beside the affected ranges.
const MAX_LISTED: usize = 50;
/// All changes that name the issue are shown, with their streams. Of other changes and streams, only this many.
const MAX_OTHERS: usize = 40;
/// From this many streams in a row that have it from their start, only the first and the last are named.
const MIN_RUN: usize = 3;
/// Up to this many streams that have it through an upstream are each named, with the version that they ship.
const MAX_ROUTES: usize = 10;

/// The answer at the top names this many releases.
const MAX_IN_ANSWER: usize = 4;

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
    /// The releases with the whole fix, of the first project that has any.
    surely_fixed: Vec<ReleaseId>,
    /// The revert for which the newest release of that project lacks the fix, or may lack it.
    reverted_in: Option<ReleaseId>,
    /// Whether some stream has a part of the fix, had it, or may have it.
    is_maybe_fixed: bool,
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
            surely_fixed: Vec::new(),
            reverted_in: None,
            is_maybe_fixed: false,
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
        map! {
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
            answer: self.main_answer(&subject),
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

    /// What the page says to a reader who has named no version.
    fn main_answer(&self, subject: &Subject) -> Value {
        let (words, archive) = (self.words, self.archive);
        let sure = &subject.surely_fixed;
        let mut names: Vec<_> = sure
            .iter()
            .take(MAX_IN_ANSWER)
            .map(|&it| archive[it].version.to_string())
            .collect();
        if let Some(&first) = sure.first() {
            if archive.catalog.projects.len() > 1 {
                names[0] = self.release_name(first);
            }
            if sure.len() > names.len() {
                names.push(say!(words, "common.more", count = sure.len() - names.len()));
            }
            let text = say!(words, "issue.fixed_in", releases = words.list(&names));
            let Some(revert) = subject.reverted_in else {
                return map! { tone: "yes", text };
            };
            let version = archive[revert].version.as_str();
            let reverted = say!(words, "caveat.reverted_in", version = version);
            return map! { tone: "likely", text: format!("{text} {reverted}") };
        }
        let ranges = subject
            .projects
            .iter()
            .find_map(|&it| subject.fix.ranges(it));
        let declared: Vec<_> = ranges
            .iter()
            .flat_map(|it| &it.fixed)
            .rev()
            .take(MAX_IN_ANSWER)
            .map(|it| it.as_str())
            .collect();
        let text = if subject.is_maybe_fixed {
            say!(words, "issue.not_surely_fixed")
        } else if declared.is_empty() {
            say!(words, "issue.not_fixed")
        } else {
            say!(
                words,
                "issue.declared_fixed_in",
                releases = words.list(&declared)
            )
        };
        map! { tone: "unknown", text }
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
        let ByWords {
            own,
            inheriting,
            likely,
        } = ByWords::of(archive, &firsts);
        let mut own: Vec<_> = own.into_iter().rev().collect();
        let is_named =
            |first: &FirstRelease| first.change().is_some_and(|it| self.names(it, issue));
        let map = fix.map(project)?;
        let mut lanes = self.lanes(project, map, &firsts);
        let more_lane_count =
            self.limit_others(&mut lanes, |lane| lane.first.is_some_and(is_named));
        let is_maybe_fixed = own
            .iter()
            .any(|it| !matches!(it.basis, Basis::Affected | Basis::Mentioned));
        if subject.surely_fixed.is_empty() {
            let sure = |it: &&FirstRelease| match words::caveat(self.words, archive, it) {
                None => Some(it.first_final.unwrap_or(it.release)),
                Some(_) => self.fixed_for_good(it.stream, map),
            };
            subject.surely_fixed = own.iter().filter_map(sure).collect();
            if subject.surely_fixed.is_empty() && is_maybe_fixed {
                subject
                    .surely_fixed
                    .extend(inheriting.first().and_then(sure));
            }
            subject.reverted_in = self.last_revert(project, map);
        }
        subject.is_maybe_fixed |= is_maybe_fixed;
        subject.projects.push(project);
        let more_row_count = self.limit_others(&mut own, |first| is_named(first));
        let is_own_original =
            |&fix: &ChangeId| archive[fix].project == project && archive.backports.is_original(fix);
        let affected = ranges
            .iter()
            .flat_map(|it| it.affected.iter().chain(it.listed.iter().take(MAX_LISTED)));
        let rows = list(
            own.iter()
                .map(|first| self.stream_row(first, &own, subject)),
        );
        subject
            .in_tables
            .extend(own.iter().filter_map(|first| first.change()));
        Some(map! {
            project: self.project_link(project),
            lanes: self.lanes_html(project, map, &lanes).value(),
            more_lane_count,
            has_evidence: own.iter().any(|it| has_evidence(it)),
            rows,
            more_row_count,
            heirs: self.for_own_templates(|| self.versions_in_a_row(&inheriting)),
            fix_count: subject.fixes.iter().copied().filter(is_own_original).count(),
            likely_heirs: self.for_own_templates(|| self.versions_in_a_row(&likely)),
            affected_versions: list(affected.map(|it| self.words.range(it))),
            more_affected_count: ranges.map_or(0, |it| it.listed.len().saturating_sub(MAX_LISTED)),
            fixed_versions: list(ranges.iter().flat_map(|it| &it.fixed).map(|it| it.as_str())),
            verdicts: self.for_own_templates(|| self.verdicts(issue).into()),
        })
    }

    /// The release from which on a stream surely has the whole fix, and a final one if there is any.
    fn fixed_for_good(&self, stream: StreamId, map: &StatusMap) -> Option<ReleaseId> {
        let archive = self.archive;
        let newest_first = archive[stream].releases.iter().rev().copied();
        newest_first
            .filter(|&it| archive[it].is_shipped())
            .take_while(|&it| map.at(it).answer == Answer::Yes)
            .min_by_key(|&it| (archive[it].is_prerelease(), it))
    }

    /// The release whose revert took the fix from the newest release of a project, or may have.
    fn last_revert(&self, project: ProjectId, map: &StatusMap) -> Option<ReleaseId> {
        let mut releases = self.archive[project].releases.iter();
        let status = map.at(*releases.rfind(|&&it| self.archive[it].is_shipped())?);
        match (status.answer, status.reason) {
            (Answer::No, Reason::Reverted(it) | Reason::RevertedInGit(it)) => Some(it),
            (Answer::Unknown, Reason::RevertedElsewhere(it)) => Some(it),
            _ => None,
        }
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

    /// `rows` are all of its table.
    fn stream_row(&self, first: &FirstRelease, rows: &[&FirstRelease], subject: &Subject) -> Value {
        let (change, evidence) = match first.basis {
            Basis::Listed(change, evidence) => (Some(change), Some(evidence)),
            _ => (None, None),
        };
        let original = change.and_then(|change| self.archive.backports.original(change));
        let is_only_title = |change: ChangeId| {
            let (text, title) = (
                &self.archive[change].wording.text,
                subject.title.unwrap_or_default(),
            );
            let rest = text.replacen(title, "", 1).replacen(
                self.archive[subject.id].label.as_str(),
                "",
                1,
            );
            !rest.contains(char::is_alphanumeric)
        };
        map! {
            release: self.release_link(first.release),
            anchor: self.urls.anchor_in(first),
            first_final: first.first_final.map(|release| self.release_link(release)),
            basis: first.basis.name(),
            has_evidence: has_evidence(first),
            caveat: words::caveat(self.words, self.archive, first),
            via: list(first.via.iter().map(|&part| self.bundled_version_link(part))),
            replay: evidence.is_some_and(|evidence| evidence.kind == EvidenceKind::Replayed),
            declared: first.basis == Basis::Declared || evidence.is_some_and(|evidence| evidence.kind == EvidenceKind::Declared),
            keys: change.map(|change| self.keys(change, subject.id)),
            html: change.filter(|&it| !is_only_title(it)).map(|change| self.wording(change)),
            tags: change.map(|change| self.tags(change, self.tags_of_row(change, rows))),
            also_in: change.map(|change| self.other_listings(change, first, rows)),
            backport: original.map(|original| self.words.text(words::backport(original.reason))),
            inferred: original.is_some_and(|original| original.reason.is_inferred()),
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

/// Whether there is more to show of a stream than its row of the picture says.
fn has_evidence(first: &FirstRelease) -> bool {
    first.basis != Basis::Affected
        && (matches!(first.basis, Basis::Listed(..) | Basis::Declared) || !first.via.is_empty())
}
