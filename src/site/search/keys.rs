//! The words and the terms that lead to a document.

use std::borrow::Cow;

use super::documents::{Document, Passage};
use super::terms::{Role, Terms};
use super::tokens::{without_accents, words};
use crate::answer;
use crate::link::{Archive, ChangeId, Issue, IssueId, ProjectId, ReleaseId};
use crate::model::category::Category;
use crate::model::history::{GitChange, History};
use crate::model::notes::{Entry, Facts};

/// Those of most documents fit, so that their buffer never grows.
const USUAL_TERM_BYTES: usize = 400;

/// The text to index a document by, without accents, and its terms.
pub fn of(archive: &Archive, document: &Document) -> (String, Terms) {
    let text = text_of(archive, document);
    let mut terms = Terms(String::with_capacity(USUAL_TERM_BYTES));
    let mut keys = Keys {
        archive,
        terms: &mut terms,
    };
    keys.add(document);
    terms.hashes_in(&text);
    (without_accents(&text).into_owned(), terms)
}

fn text_of<'a>(archive: &'a Archive, document: &'a Document) -> Cow<'a, str> {
    match document {
        Document::Change(id) => words_of_change(archive, *id).into(),
        Document::Release(id) => words_of_facts(&archive[*id].facts).into(),
        Document::Component(id) => archive[*id].name.as_str().into(),
        Document::Passage(passage) => passage.text.as_str().into(),
        Document::Issue(id) => words_of_issue(&archive[*id]).into(),
        Document::Stream(_) => "".into(),
    }
}

/// What an OSV file or its tracker calls it. The words of the notes lead to its changes.
fn words_of_issue(issue: &Issue) -> String {
    let mut lines: Vec<&str> = Vec::new();
    if let Some(vulnerability) = &issue.vulnerability {
        lines.extend(
            vulnerability
                .summary
                .as_deref()
                .or(vulnerability.opening.as_deref()),
        );
    }
    if let Some(report) = &issue.report {
        lines.extend(report.title.as_deref());
    }
    lines.extend(issue.tags());
    lines.join("\n")
}

fn words_of_facts(facts: &Facts) -> String {
    let mut lines: Vec<&str> = [&facts.title, &facts.summary, &facts.promoted_from]
        .into_iter()
        .flatten()
        .map(String::as_str)
        .collect();
    for status in facts.statuses().filter(|&status| status != "draft") {
        lines.push(status);
    }
    lines.join("\n")
}

/// The names of its components come first, where their places are the same in each change and so take little room.
fn words_of_change(archive: &Archive, id: ChangeId) -> String {
    let mut text = String::new();
    for &component in archive.components.of_change(id) {
        text.extend([&archive[component].name, "\n"]);
    }
    text + &wordings(archive, id)
}

/// A change's text, and any other that a later release gives it.
fn wordings(archive: &Archive, id: ChangeId) -> Cow<'_, str> {
    let mut text = Cow::from(&archive[id].entry.text);
    for later in archive
        .evidence
        .of(id)
        .iter()
        .filter_map(|evidence| evidence.entry_in(&archive.changes))
    {
        let other = &later.entry.text;
        if *other != text && !text.contains(other) {
            text.to_mut().extend(["\n", other]);
        }
    }
    text
}

/// Those under which `is:` finds a change. A fix that names an advisory is under two.
pub fn categories(archive: &Archive, id: ChangeId) -> impl Iterator<Item = Category> {
    let own = archive[id].category.filter(|&it| it != Category::Security);
    let security = answer::is_security(archive, id).then_some(Category::Security);
    own.into_iter().chain(security)
}

/// Writes the terms of a document.
struct Keys<'a> {
    archive: &'a Archive,
    terms: &'a mut Terms,
}

impl Keys<'_> {
    fn add(&mut self, document: &Document) {
        let archive = self.archive;
        match *document {
            Document::Change(id) => self.change(id),
            Document::Issue(id) => self.issue(id),
            Document::Release(id) => {
                self.terms
                    .add("v", archive[id].version.as_str(), Role::Names);
                if let Some(base) = archive[id].version.without_build() {
                    self.terms.add("v", base.as_str(), Role::Mentions);
                }
                self.digest(archive[id].facts.digest.as_deref());
                if let Some((history, tag)) = archive.catalog.git_tag(id) {
                    self.terms.hash(&history.tags[tag].commit, Role::Mentions);
                }
                self.in_release(id);
            }
            Document::Stream(id) => {
                self.terms.add("v", &archive[id].name, Role::Names);
                self.in_project(archive[id].project);
            }
            Document::Component(id) => {
                let name: Vec<_> = words(&archive[id].name)
                    .into_iter()
                    .map(|it| it.text)
                    .collect();
                self.terms.add("c", &name.join("-"), Role::Names);
                self.in_project(archive[id].project);
            }
            Document::Passage(ref passage) => self.passage(passage),
        }
    }

    fn issue(&mut self, id: IssueId) {
        let issue = &self.archive[id];
        for reference in issue.references() {
            self.terms.reference(reference, Role::Names);
        }
        for &project in &issue.projects {
            self.in_project(project);
            self.in_vendors_of(project);
        }
        if issue.reference.is_advisory() {
            self.terms.filter("is", "security");
        }
    }

    /// A search within a product finds the issues of what it ships.
    fn in_vendors_of(&mut self, project: ProjectId) {
        for &vendor in self.archive.bundles.vendors(project) {
            if self.archive[vendor].folder != self.archive[project].folder {
                self.in_project(vendor);
            }
        }
    }

    fn change(&mut self, id: ChangeId) {
        let archive = self.archive;
        let change = &archive[id];
        self.entry(&change.entry, change.first_release);
        for evidence in archive.evidence.of(id) {
            self.in_release(evidence.release);
            if let Some(linked) = evidence.entry_in(&archive.changes)
                && linked.entry.body.html != change.entry.body.html
            {
                self.entry(&linked.entry, evidence.release);
            }
        }
        for issue in archive
            .issues
            .advisories_of(id)
            .filter(|&it| archive[it].vulnerability.is_some())
        {
            for reference in archive[issue].references() {
                self.terms.reference(reference, Role::Mentions);
            }
        }
        if let Some(item) = &change.pull_request {
            self.terms.forge_item(item, Role::Names);
        }
        if let Some((history, git_change)) = archive.code().in_history(id) {
            self.commits(history, git_change);
        }
        for &component in archive.components.of_change(id) {
            self.terms.filter("component", &archive[component].name);
        }
        for category in categories(archive, id) {
            self.terms.filter("is", category.name());
        }
    }

    /// Those of the work itself name it, and those of its original and its copies lead to it too.
    fn commits(&mut self, history: &History, git_change: GitChange) {
        for member in history.family(git_change) {
            let role = if member == git_change {
                Role::Names
            } else {
                Role::Mentions
            };
            for hash in history.hashes(member) {
                self.terms.hash(&hash.to_string(), role);
            }
        }
    }

    fn entry(&mut self, entry: &Entry, release: ReleaseId) {
        self.terms
            .mentions(self.archive, &entry.body, Some(release));
        if let Some(commit) = &entry.commit {
            self.terms.hash(commit, Role::Names);
        }
        for author in &entry.authors {
            self.terms
                .filter("author", author.trim_end_matches("[bot]"));
        }
    }

    fn passage(&mut self, passage: &Passage) {
        self.terms.0.push_str(&passage.terms.0);
        match (passage.release, passage.project) {
            (Some(release), _) => self.in_release(release),
            (_, Some(project)) => self.in_project(project),
            _ => {}
        }
    }

    fn in_release(&mut self, id: ReleaseId) {
        let release = &self.archive[id];
        self.in_project(release.project);
        self.terms.filter("version", release.version.as_str());
        if let Some(base) = release.version.without_build() {
            self.terms.filter("version", base.as_str());
        }
        if let Some(stream) = release.stream {
            self.terms.filter("stream", &self.archive[stream].name);
        }
    }

    fn in_project(&mut self, id: ProjectId) {
        self.terms.filter("project", &self.archive[id].name);
    }

    fn digest(&mut self, digest: Option<&str>) {
        if let Some(hash) = digest.and_then(|digest| digest.strip_prefix("sha256:")) {
            self.terms.hash(hash, Role::Names);
        }
    }
}
