//! What can be found, in which order, and by which words and terms.

use compact_str::CompactString;
use foldhash::HashSet;

use super::terms::{Role, Terms};
use super::tokens::{fold, words};
use crate::archive::{Archive, ChangeId, ComponentId, IssueId, Placed, ProjectId, Release, ReleaseId, StreamId};
use crate::category::Category;
use crate::date::Date;
use crate::notes::{Block, Bundled, Image, Rich};
use crate::text::{pattern, short_hash};

pub enum Document {
    Change(ChangeId),
    Issue(IssueId),
    Release(ReleaseId),
    Stream(StreamId),
    Component(ComponentId),
    /// The image at this place in its release's list, and whether it is the first in its stream with its commit.
    Image {
        release: ReleaseId,
        at: u32,
        is_new_commit: bool,
    },
    Passage(Box<Passage>),
}

/// A heading and the prose under it, or a fact that reads as a sentence.
pub struct Passage {
    pub kind: &'static str,
    pub project: Option<ProjectId>,
    pub release: Option<ReleaseId>,
    pub anchor: String,
    pub text: String,
    /// Whether the words of `text` lead to it, or only `terms`.
    has_words: bool,
    terms: Terms,
}

/// Oldest first. A higher number breaks a tie in ranking, and a new release leaves earlier numbers as they are.
pub fn list(archive: &Archive) -> Vec<Document> {
    let mut documents = Vec::new();
    passages(archive, archive.outline_of_introductions(archive.introduction.as_slice()), None, None, &mut documents);
    for project in archive.project_ids() {
        passages(
            archive,
            archive.outline_of_introductions(&archive[project].introductions),
            Some(project),
            None,
            &mut documents,
        );
    }
    let mut releases: Vec<_> = archive.release_ids().collect();
    // A release with no date stands with the dated one before it in version order.
    let carry = |date: &mut Option<Date>, release: &Release| {
        *date = release.facts.date.or(*date);
        Some(*date)
    };
    let dates: Vec<_> = archive.releases.iter().scan(None, carry).collect();
    releases.sort_by_key(|id| dates[id.index()]);

    let mut seen = Seen {
        changes: vec![false; archive.changes.len()],
        issues: vec![false; archive.issues.len()],
        ..Seen::default()
    };
    for id in releases {
        seen.release(archive, id, &mut documents);
    }
    documents
}

#[derive(Default)]
struct Seen<'a> {
    changes: Vec<bool>,
    issues: Vec<bool>,
    streams: HashSet<StreamId>,
    components: HashSet<ComponentId>,
    commits: HashSet<(Option<StreamId>, &'a CompactString, &'a str)>,
}

impl<'a> Seen<'a> {
    fn release(&mut self, archive: &'a Archive, id: ReleaseId, documents: &mut Vec<Document>) {
        let release = &archive[id];
        let is_first = |flag: &mut bool| !std::mem::replace(flag, true);
        documents.extend(release.stream.filter(|&stream| self.streams.insert(stream)).map(Document::Stream));
        let mut components: Vec<_> =
            release.images().filter_map(|image| archive.find_component(release.project, &image.name)).collect();
        for heading in release.parts.iter().flat_map(|part| part.body.headings()) {
            components
                .extend(heading.components.iter().filter_map(|name| archive.find_component(release.project, name)));
        }
        let fact = |kind, anchor: &str, text: String, has_words, terms| {
            Document::Passage(Box::new(Passage {
                kind,
                project: Some(release.project),
                release: Some(id),
                anchor: anchor.into(),
                text,
                has_words,
                terms,
            }))
        };
        for placed in archive.outline(id) {
            let Block::Heading(heading) = placed.block else { continue };
            let Some((name, commit)) =
                heading.components.first().zip(heading.source.as_ref().and_then(|it| it.commit.as_deref()))
            else {
                continue;
            };
            if self.commits.insert((release.stream, name, commit)) {
                let mut terms = Terms::default();
                terms.hash(commit, Role::Mentions);
                documents.push(fact(
                    "image",
                    &placed.anchor,
                    format!("{}, built from {}", heading.title.text, short_hash(commit)),
                    false,
                    terms,
                ));
            }
        }
        for (at, image) in (0..).zip(release.images()) {
            let is_new_commit = image
                .commit
                .as_deref()
                .is_some_and(|commit| self.commits.insert((release.stream, &image.name, commit)));
            documents.extend((is_new_commit || image.digest.is_some()).then_some(Document::Image {
                release: id,
                at,
                is_new_commit,
            }));
        }
        let is_news = |it: &&Bundled| {
            release.parent.is_none_or(|parent| {
                archive[parent].bundled().all(|old| (&old.name, &old.version) != (&it.name, &it.version))
            })
        };
        documents.extend(
            release
                .bundled()
                .take(100)
                .filter(is_news)
                .map(|it| fact("bundled", "", format!("{} {}", it.name, it.version), true, Terms::default())),
        );
        passages(archive, archive.outline(id), Some(release.project), Some(id), documents);
        documents.extend(
            archive.issues_in_prose(id).filter(|issue| is_first(&mut self.issues[issue.index()])).map(Document::Issue),
        );
        // Notes list the newest change first.
        for line in release.lines.iter().rev().filter(|line| is_first(&mut self.changes[line.change.index()])) {
            let change = &archive[line.change];
            documents.push(Document::Change(line.change));
            documents.extend(
                change
                    .issues
                    .iter()
                    .filter(|issue| is_first(&mut self.issues[issue.index()]))
                    .map(|&issue| Document::Issue(issue)),
            );
            components.extend(&change.components);
        }
        documents.extend(
            components.into_iter().filter(|&component| self.components.insert(component)).map(Document::Component),
        );
        documents.push(Document::Release(id));
    }
}

fn passages<'a>(
    archive: &Archive,
    outline: impl Iterator<Item = Placed<'a>>,
    project: Option<ProjectId>,
    release: Option<ReleaseId>,
    documents: &mut Vec<Document>,
) {
    let open = |anchor| Passage {
        kind: "note",
        project,
        release,
        anchor,
        text: String::new(),
        has_words: true,
        terms: Terms::default(),
    };
    let mut passages = vec![open(String::new())];
    for Placed { block, anchor, .. } in outline {
        let prose = match block {
            Block::Prose(prose) => prose,
            Block::Heading(heading) => {
                passages.push(open(anchor));
                // "Fixed" and "What's Changed" head nearly every release, and finding them helps nobody.
                let text = &heading.title.text;
                if !heading.components.is_empty()
                    || (text.split(' ').count() <= 2
                        && (Category::from_label(text).is_some() || pattern!("(?i)change").is_match(text)))
                {
                    continue;
                }
                &heading.title
            }
            _ => continue,
        };
        let passage = passages.last_mut().expect("one is open");
        passage.text.extend([if passage.text.is_empty() { "" } else { "\n" }, &prose.text]);
        mentions(archive, &prose.rich, release, &mut passage.terms);
    }
    documents.extend(
        passages
            .into_iter()
            .filter(|passage| !passage.text.is_empty())
            .map(|passage| Document::Passage(Box::new(passage))),
    );
}

/// A key is found even where it is only text on the page, as a bare `#857` may be.
fn mentions(archive: &Archive, rich: &Rich, release: Option<ReleaseId>, terms: &mut Terms) {
    for mention in rich.mentions() {
        let resolved = archive.resolve(mention, release.and_then(|id| archive[id].repository.as_ref()));
        terms.reference(resolved.as_deref().unwrap_or(&mention.reference), Role::Mentions);
    }
}

pub fn image(archive: &Archive, release: ReleaseId, at: u32) -> &Image {
    archive[release].images().nth(at as usize).expect("the release listed this image")
}

impl Document {
    /// The folded text and the terms that lead to this document.
    pub fn keys(&self, archive: &Archive) -> (String, Terms) {
        let mut terms = Terms::default();
        let mut text = String::new();
        match self {
            Self::Change(id) => change_keys(archive, *id, &mut text, &mut terms),
            Self::Issue(id) => {
                let issue = &archive[*id];
                terms.reference(&issue.reference, Role::Names);
                issue
                    .releases(archive)
                    .for_each(|release| terms.filter("project", &archive[archive[release].project].name));
                if issue.reference.is_advisory() {
                    terms.filter("is", "security");
                }
            }
            Self::Release(id) => {
                let release = &archive[*id];
                terms.add("v", release.version.as_str(), Role::Names);
                release.facts.digest.iter().for_each(|digest| digest_key(digest, Role::Names, &mut terms));
                place(archive, *id, &mut terms);
                text = [&release.facts.title, &release.facts.summary, &release.facts.promoted_from]
                    .into_iter()
                    .flatten()
                    .map(|it| format!("{it}\n"))
                    .collect();
            }
            Self::Stream(id) => {
                let stream = &archive[*id];
                terms.add("v", &stream.name, Role::Names);
                terms.filter("project", &archive[stream.project].name);
            }
            Self::Component(id) => {
                let component = &archive[*id];
                text = component.name.to_string();
                terms.add("c", &words(&fold(&text)).collect::<Vec<_>>().join("-"), Role::Names);
                terms.filter("project", &archive[component.project].name);
            }
            Self::Image { release, at, is_new_commit } => {
                let image = image(archive, *release, *at);
                image.digest.iter().for_each(|digest| digest_key(digest, Role::Names, &mut terms));
                image.commit.iter().filter(|_| *is_new_commit).for_each(|commit| terms.hash(commit, Role::Mentions));
                terms.filter("project", &archive[archive[*release].project].name);
            }
            Self::Passage(passage) => {
                terms.0.clone_from(&passage.terms.0);
                match (passage.release, passage.project) {
                    (Some(release), _) if passage.has_words => place(archive, release, &mut terms),
                    (_, Some(project)) => terms.filter("project", &archive[project].name),
                    _ => {}
                }
                if passage.has_words {
                    text.clone_from(&passage.text);
                }
            }
        }
        let text = fold(&text).into_owned();
        for hash in pattern!(r"(?-u)\b[0-9a-f]{7,64}\b")
            .find_iter(&text)
            .filter(|hash| hash.as_str().contains(char::is_alphabetic))
        {
            terms.hash(hash.as_str(), Role::Mentions);
        }
        (text, terms)
    }
}

fn change_keys(archive: &Archive, id: ChangeId, text: &mut String, terms: &mut Terms) {
    let change = &archive[id];
    for (count, &appearance) in change.appearances.iter().enumerate() {
        place(archive, appearance.release, terms);
        let entry = &archive.line(appearance).entry;
        if count == 0 || entry.body.html != change.entry.body.html {
            if !text.contains(&entry.text) {
                text.extend([&entry.text, "\n"]);
            }
            mentions(archive, &entry.body, Some(appearance.release), terms);
            entry.commit.iter().for_each(|commit| terms.hash(commit, Role::Names));
            entry.authors.iter().for_each(|author| terms.filter("author", author.trim_end_matches("[bot]")));
        }
    }
    change.pull_request.iter().for_each(|item| terms.forge_item(item, Role::Names));
    change.components.iter().for_each(|&component| terms.filter("component", &archive[component].name));
    if archive.is_security(id) {
        terms.filter("is", "security");
    }
}

fn place(archive: &Archive, id: ReleaseId, terms: &mut Terms) {
    let release = &archive[id];
    terms.filter("project", &archive[release.project].name);
    terms.filter("version", release.version.as_str());
    release.stream.iter().for_each(|&stream| terms.filter("stream", &archive[stream].name));
}

fn digest_key(digest: &str, role: Role, terms: &mut Terms) {
    digest.strip_prefix("sha256:").iter().for_each(|hash| terms.hash(hash, role));
}
