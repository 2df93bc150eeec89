//! What can be found, and in which order.

use foldhash::HashSet;

use super::terms::{Role, Terms};
use crate::answer;
use crate::link::{Archive, ChangeId, ComponentId, IssueId, ProjectId, ReleaseId, StreamId, Table};
use crate::model::category::Category;
use crate::model::notes::{Block, Body, Bundled, Heading};
use crate::model::text::{pattern, short_hash};
use crate::site::urls::{Placed, outline, outline_of_introductions};

/// Each bundled version is compared with all of its parent's, so only this many are looked at.
const MAX_BUNDLED: usize = 100;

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
#[derive(Default)]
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
    let mut list = DocumentList {
        archive,
        documents: Vec::new(),
        is_change_listed: Table::filled(false, archive.changes.all.len()),
        is_issue_listed: Table::filled(false, archive.issues.all.len()),
        streams: HashSet::default(),
        components: HashSet::default(),
        builds: HashSet::default(),
    };
    list.add_passages(
        outline_of_introductions(archive, archive.catalog.introduction.as_slice()),
        None,
        None,
    );
    for (id, project) in archive.catalog.projects.iter() {
        list.add_passages(
            outline_of_introductions(archive, &project.introductions),
            Some(id),
            None,
        );
    }
    for (id, _) in archive
        .issues
        .all
        .iter()
        .filter(|(_, issue)| !issue.is_named_in_notes())
    {
        list.add_issue(id);
    }
    for id in oldest_first(archive) {
        list.add_release(id);
    }
    list.documents
}

/// A release with no date stands with the dated one before it in version order.
fn oldest_first(archive: &Archive) -> Vec<ReleaseId> {
    let mut dated = Vec::new();
    let mut date = None;
    for (id, release) in archive.catalog.releases.iter() {
        date = release.facts.date.or(date);
        dated.push((date, id));
    }
    dated.sort();
    dated.into_iter().map(|(_, id)| id).collect()
}

/// The documents so far, and what they already cover.
struct DocumentList<'a> {
    archive: &'a Archive,
    documents: Vec<Document>,
    is_change_listed: Table<ChangeId, bool>,
    is_issue_listed: Table<IssueId, bool>,
    streams: HashSet<StreamId>,
    components: HashSet<ComponentId>,
    builds: HashSet<Build<'a>>,
}

/// An image as one stream has it.
#[derive(PartialEq, Eq, Hash)]
struct Build<'a> {
    stream: Option<StreamId>,
    image: &'a str,
    commit: &'a str,
}

impl<'a> DocumentList<'a> {
    fn add_release(&mut self, id: ReleaseId) {
        let archive = self.archive;
        let release = &archive[id];
        if let Some(stream) = release.stream
            && self.streams.insert(stream)
        {
            self.documents.push(Document::Stream(stream));
        }
        let outline = outline(archive, id);
        for placed in &outline {
            if let Block::Heading(heading) = placed.block {
                self.add_build(id, heading, &placed.anchor);
            }
        }
        self.add_images(id);
        self.add_bundled(id);
        self.add_passages(outline, Some(release.project), Some(id));
        for issue in answer::mentioned_issues(archive, id) {
            self.add_issue(issue);
        }

        let of_images = release.images().iter().map(|image| &image.name);
        let of_headings = release
            .bodies()
            .flat_map(Body::headings)
            .flat_map(|heading| heading.components.iter());
        let mut components: Vec<_> = of_images
            .chain(of_headings)
            .filter_map(|name| archive.components.find(release.project, name))
            .collect();
        // Notes list the newest change first.
        for linked in archive.changes.entries(id).iter().rev() {
            if !self.is_change_listed[linked.change] {
                self.add_change(linked.change);
                components.extend(archive.components.of_change(linked.change));
            }
        }
        for component in components {
            if self.components.insert(component) {
                self.documents.push(Document::Component(component));
            }
        }
        self.documents.push(Document::Release(id));
    }

    fn add_change(&mut self, id: ChangeId) {
        self.is_change_listed[id] = true;
        self.documents.push(Document::Change(id));
        for &issue in self.archive.issues.of_change(id) {
            self.add_issue(issue);
        }
    }

    fn add_issue(&mut self, id: IssueId) {
        if !self.is_issue_listed[id] {
            self.is_issue_listed[id] = true;
            self.documents.push(Document::Issue(id));
        }
    }

    /// The commit that a heading says its image was built from, the first time that a stream has it.
    fn add_build(&mut self, id: ReleaseId, heading: &'a Heading, anchor: &str) {
        let commit = heading
            .source
            .as_ref()
            .and_then(|source| source.commit.as_deref());
        let (Some(image), Some(commit)) = (heading.components.first(), commit) else {
            return;
        };
        if !self.builds.insert(Build {
            stream: self.archive[id].stream,
            image,
            commit,
        }) {
            return;
        }
        let text = format!("{}, built from {}", heading.title.text, short_hash(commit));
        let mut passage = Passage {
            anchor: anchor.into(),
            text,
            ..self.passage_in(id, "image")
        };
        passage.terms.hash(commit, Role::Mentions);
        self.documents.push(Document::Passage(Box::new(passage)));
    }

    fn add_images(&mut self, id: ReleaseId) {
        let release = &self.archive[id];
        for (at, image) in (0..).zip(release.images()) {
            let is_new_commit = match &image.commit {
                Some(commit) => self.builds.insert(Build {
                    stream: release.stream,
                    image: &image.name,
                    commit,
                }),
                None => false,
            };
            if is_new_commit || image.digest.is_some() {
                self.documents.push(Document::Image {
                    release: id,
                    at,
                    is_new_commit,
                });
            }
        }
    }

    /// Those that the release's parent did not have.
    fn add_bundled(&mut self, id: ReleaseId) {
        let archive = self.archive;
        let before = archive
            .lineage
            .parent(id)
            .map_or(&[][..], |parent| archive.bundles.of(parent));
        for Bundled { name, version, .. } in archive.bundles.stated(id).take(MAX_BUNDLED) {
            if !before
                .iter()
                .any(|old| old.stated.name == *name && old.stated.version == *version)
            {
                let passage = Passage {
                    text: format!("{name} {version}"),
                    has_words: true,
                    ..self.passage_in(id, "bundled")
                };
                self.documents.push(Document::Passage(Box::new(passage)));
            }
        }
    }

    fn passage_in(&self, release: ReleaseId, kind: &'static str) -> Passage {
        Passage {
            kind,
            project: Some(self.archive[release].project),
            release: Some(release),
            ..Passage::default()
        }
    }

    /// One for each heading with the prose under it.
    fn add_passages(
        &mut self,
        outline: Vec<Placed>,
        project: Option<ProjectId>,
        release: Option<ReleaseId>,
    ) {
        let begin = |anchor| Passage {
            kind: "note",
            project,
            release,
            anchor,
            has_words: true,
            ..Passage::default()
        };
        let mut passage = begin(String::new());
        for Placed { block, anchor, .. } in outline {
            let prose = match block {
                Block::Prose(prose) => prose,
                Block::Heading(heading) => {
                    self.add_unless_empty(std::mem::replace(&mut passage, begin(anchor)));
                    if !heading.components.is_empty() || is_common_heading(&heading.title.text) {
                        continue;
                    }
                    &heading.title
                }
                _ => continue,
            };
            if !passage.text.is_empty() {
                passage.text.push('\n');
            }
            passage.text.push_str(&prose.text);
            passage.terms.mentions(self.archive, &prose.rich, release);
        }
        self.add_unless_empty(passage);
    }

    fn add_unless_empty(&mut self, passage: Passage) {
        if !passage.text.is_empty() {
            self.documents.push(Document::Passage(Box::new(passage)));
        }
    }
}

/// "Fixed" and "What's Changed" head nearly every release, and finding them helps nobody.
fn is_common_heading(text: &str) -> bool {
    text.split(' ').count() <= 2
        && (Category::from_label(text).is_some() || pattern!("(?i)change").is_match(text))
}

#[cfg(test)]
mod tests {
    #[test]
    fn common_headings() {
        let leaves = ["Upgrading", "Changes to the basket"];
        crate::model::testing::check_rule(
            super::is_common_heading,
            &["Bug fixes", "What's Changed"],
            &leaves,
        );
    }
}
