//! What can be found, and in which order.

use compact_str::CompactString;
use foldhash::HashSet;

use super::terms::{Role, Terms};
use crate::archive::{
    Archive, ChangeId, ComponentId, IssueId, Placed, ProjectId, Release, ReleaseId, StreamId,
};
use crate::category::Category;
use crate::date::Date;
use crate::notes::{Block, Bundled, Image};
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
    pub has_words: bool,
    pub terms: Terms,
}

/// Oldest first. A higher number breaks a tie in ranking, and a new release leaves earlier numbers as they are.
pub fn list(archive: &Archive) -> Vec<Document> {
    let mut documents = Vec::new();
    passages(
        archive,
        archive.outline_of_introductions(archive.introduction.as_slice()),
        None,
        None,
        &mut documents,
    );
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
        documents.extend(
            release
                .stream
                .filter(|&stream| self.streams.insert(stream))
                .map(Document::Stream),
        );
        let mut components: Vec<_> = release
            .images()
            .filter_map(|image| archive.find_component(release.project, &image.name))
            .collect();
        for heading in release.parts.iter().flat_map(|part| part.body.headings()) {
            components.extend(
                heading
                    .components
                    .iter()
                    .filter_map(|name| archive.find_component(release.project, name)),
            );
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
            let Block::Heading(heading) = placed.block else {
                continue;
            };
            let Some((name, commit)) = heading
                .components
                .first()
                .zip(heading.source.as_ref().and_then(|it| it.commit.as_deref()))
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
            documents.extend((is_new_commit || image.digest.is_some()).then_some(
                Document::Image {
                    release: id,
                    at,
                    is_new_commit,
                },
            ));
        }
        let is_news = |it: &&Bundled| {
            release.parent.is_none_or(|parent| {
                archive[parent]
                    .bundled()
                    .all(|old| (&old.name, &old.version) != (&it.name, &it.version))
            })
        };
        documents.extend(release.bundled().take(100).filter(is_news).map(|it| {
            fact(
                "bundled",
                "",
                format!("{} {}", it.name, it.version),
                true,
                Terms::default(),
            )
        }));
        passages(
            archive,
            archive.outline(id),
            Some(release.project),
            Some(id),
            documents,
        );
        documents.extend(
            archive
                .issues_in_prose(id)
                .filter(|issue| is_first(&mut self.issues[issue.index()]))
                .map(Document::Issue),
        );
        // Notes list the newest change first.
        for line in release
            .lines
            .iter()
            .rev()
            .filter(|line| is_first(&mut self.changes[line.change.index()]))
        {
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
            components
                .into_iter()
                .filter(|&component| self.components.insert(component))
                .map(Document::Component),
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
                        && (Category::from_label(text).is_some()
                            || pattern!("(?i)change").is_match(text)))
                {
                    continue;
                }
                &heading.title
            }
            _ => continue,
        };
        let passage = passages.last_mut().expect("one is open");
        passage
            .text
            .extend([if passage.text.is_empty() { "" } else { "\n" }, &prose.text]);
        passage.terms.mentions(archive, &prose.rich, release);
    }
    documents.extend(
        passages
            .into_iter()
            .filter(|passage| !passage.text.is_empty())
            .map(|passage| Document::Passage(Box::new(passage))),
    );
}

pub fn image(archive: &Archive, release: ReleaseId, at: u32) -> &Image {
    archive[release]
        .images()
        .nth(at as usize)
        .expect("the release listed this image")
}
