//! The words and the terms that lead to a document.

use std::borrow::Cow;

use super::documents::{Document, image};
use super::query::Query;
use super::terms::{Probe, Role, Terms};
use super::tokens::{fold, words};
use crate::archive::{Archive, ChangeId, ReleaseId};

/// What a query can ask for. An index for that query alone leaves out the rest.
pub struct Needs {
    words: bool,
    /// Whether it asks for words side by side.
    pub positions: bool,
    hashes: bool,
    /// Whether it asks for any term but the name of a component, which every query may be.
    terms: bool,
    /// `None` for all.
    probes: Option<Vec<Probe>>,
}

impl Needs {
    pub fn of(query: Option<&Query>) -> Self {
        let Some(query) = query else {
            return Self {
                words: true,
                positions: true,
                hashes: true,
                terms: true,
                probes: None,
            };
        };
        let probes = query.probes();
        Self {
            words: query.terms.iter().any(|term| !term.is_key),
            positions: query.terms.iter().any(|term| term.words.len() > 1),
            hashes: probes.iter().any(|probe| probe.prefix.starts_with("h:")),
            terms: probes.iter().any(|probe| !probe.prefix.starts_with("c:")),
            probes: Some(probes),
        }
    }

    /// The folded text and the terms to index a document by.
    pub fn keys(&self, archive: &Archive, document: &Document) -> (String, Terms) {
        let text = if self.words || self.hashes {
            document.text(archive)
        } else {
            String::new()
        };
        let has_terms = self.terms || matches!(document, Document::Component(_));
        let mut terms = if has_terms {
            document.terms(archive)
        } else {
            Terms::default()
        };
        if self.hashes {
            terms.hashes_in(&text);
        }
        self.probes.iter().for_each(|probes| terms.retain(probes));
        (if self.words { text } else { String::new() }, terms)
    }
}

impl Document {
    /// Its words, folded.
    fn text(&self, archive: &Archive) -> String {
        let text: Cow<str> = match self {
            Self::Change(id) => wordings(archive, *id),
            Self::Release(id) => {
                let facts = &archive[*id].facts;
                let stated = [&facts.title, &facts.summary, &facts.promoted_from]
                    .into_iter()
                    .flatten();
                let statuses = facts.statuses().filter(|&status| status != "draft");
                stated
                    .map(String::as_str)
                    .chain(statuses)
                    .flat_map(|fact| [fact, "\n"])
                    .collect()
            }
            Self::Component(id) => archive[*id].name.as_str().into(),
            Self::Passage(passage) if passage.has_words => passage.text.as_str().into(),
            Self::Passage(_) | Self::Issue(_) | Self::Stream(_) | Self::Image { .. } => "".into(),
        };
        fold(&text)
    }

    fn terms(&self, archive: &Archive) -> Terms {
        let mut terms = Terms::default();
        match self {
            Self::Change(id) => change_terms(archive, *id, &mut terms),
            Self::Issue(id) => {
                let issue = &archive[*id];
                terms.reference(&issue.reference, Role::Names);
                issue.releases(archive).for_each(|release| {
                    terms.filter("project", &archive[archive[release].project].name)
                });
                if issue.reference.is_advisory() {
                    terms.filter("is", "security");
                }
            }
            Self::Release(id) => {
                let release = &archive[*id];
                terms.add("v", release.version.as_str(), Role::Names);
                release
                    .facts
                    .digest
                    .iter()
                    .for_each(|digest| digest_key(digest, Role::Names, &mut terms));
                place(archive, *id, &mut terms);
            }
            Self::Stream(id) => {
                let stream = &archive[*id];
                terms.add("v", &stream.name, Role::Names);
                terms.filter("project", &archive[stream.project].name);
            }
            Self::Component(id) => {
                let component = &archive[*id];

                terms.add(
                    "c",
                    &words(&self.text(archive)).collect::<Vec<_>>().join("-"),
                    Role::Names,
                );
                terms.filter("project", &archive[component.project].name);
            }
            Self::Image {
                release,
                at,
                is_new_commit,
            } => {
                let image = image(archive, *release, *at);
                image
                    .digest
                    .iter()
                    .for_each(|digest| digest_key(digest, Role::Names, &mut terms));
                image
                    .commit
                    .iter()
                    .filter(|_| *is_new_commit)
                    .for_each(|commit| terms.hash(commit, Role::Mentions));
                terms.filter("project", &archive[archive[*release].project].name);
            }
            Self::Passage(passage) => {
                terms.0.clone_from(&passage.terms.0);
                match (passage.release, passage.project) {
                    (Some(release), _) if passage.has_words => place(archive, release, &mut terms),
                    (_, Some(project)) => terms.filter("project", &archive[project].name),
                    _ => {}
                }
            }
        }
        terms
    }
}

/// A change's text, and any other that a later release gives it.
fn wordings(archive: &Archive, id: ChangeId) -> Cow<'_, str> {
    let mut text = Cow::from(&archive[id].entry.text);
    for other in archive[id].appearances[1..]
        .iter()
        .map(|&appearance| &archive.line(appearance).entry.text)
    {
        if *other != text && !text.contains(other) {
            text.to_mut().extend(["\n", other]);
        }
    }
    text
}

fn change_terms(archive: &Archive, id: ChangeId, terms: &mut Terms) {
    let change = &archive[id];
    for (count, &appearance) in change.appearances.iter().enumerate() {
        place(archive, appearance.release, terms);
        let entry = &archive.line(appearance).entry;
        if count == 0 || entry.body.html != change.entry.body.html {
            terms.mentions(archive, &entry.body, Some(appearance.release));
            entry
                .commit
                .iter()
                .for_each(|commit| terms.hash(commit, Role::Names));
            entry
                .authors
                .iter()
                .for_each(|author| terms.filter("author", author.trim_end_matches("[bot]")));
        }
    }
    change
        .pull_request
        .iter()
        .for_each(|item| terms.forge_item(item, Role::Names));
    change
        .components
        .iter()
        .for_each(|&component| terms.filter("component", &archive[component].name));
    if archive.is_security(id) {
        terms.filter("is", "security");
    }
}

fn place(archive: &Archive, id: ReleaseId, terms: &mut Terms) {
    let release = &archive[id];
    terms.filter("project", &archive[release.project].name);
    terms.filter("version", release.version.as_str());
    release
        .stream
        .iter()
        .for_each(|&stream| terms.filter("stream", &archive[stream].name));
}

fn digest_key(digest: &str, role: Role, terms: &mut Terms) {
    digest
        .strip_prefix("sha256:")
        .iter()
        .for_each(|hash| terms.hash(hash, role));
}
