//! What can be found, and in which order.

use foldhash::HashSet;

use super::places::{PlaceList, Places};
use super::terms::Terms;
use crate::answer;
use crate::link::{Archive, ChangeId, ComponentId, IssueId, ProjectId, ReleaseId, StreamId, Table};
use crate::model::category::Category;
use crate::model::notes::{Block, Body, Bundled};
use crate::model::text::pattern;
use crate::site::urls::{Placed, outline, outline_of_introductions};

/// Each bundled version is compared with all of its parent's, so only this many are looked at.
const MAX_BUNDLED: usize = 100;

pub enum Document {
    Change(ChangeId),
    Issue(IssueId),
    Release(ReleaseId),
    Stream(StreamId),
    Component(ComponentId),
    Passage(Box<Passage>),
}

impl Document {
    /// An issue has the first that names it, and the site's introduction has none.
    pub fn project(&self, archive: &Archive) -> Option<ProjectId> {
        match *self {
            Self::Change(id) => Some(archive[id].project),
            Self::Issue(id) => archive[id].projects.first().copied(),
            Self::Release(id) => Some(archive[id].project),
            Self::Stream(id) => Some(archive[id].project),
            Self::Component(id) => Some(archive[id].project),
            Self::Passage(ref passage) => passage.project,
        }
    }
}

/// A heading and the prose under it, or a fact that reads as a sentence.
#[derive(Default)]
pub struct Passage {
    pub kind: &'static str,
    pub project: Option<ProjectId>,
    pub release: Option<ReleaseId>,
    pub anchor: String,
    pub text: String,
    pub terms: Terms,
}

pub struct Documents<'a> {
    /// Oldest first. A higher number breaks a tie in ranking, and a new release leaves earlier numbers as they are.
    pub all: Vec<Document>,
    /// The number of each change.
    pub of_changes: Table<ChangeId, u32>,
    pub places: Places<'a>,
}

impl<'a> Documents<'a> {
    pub fn of(archive: &'a Archive) -> Self {
        let mut list = DocumentList {
            archive,
            documents: Vec::new(),
            of_changes: Table::filled(None, archive.changes.all.len()),
            is_issue_listed: Table::filled(false, archive.issues.all.len()),
            streams: HashSet::default(),
            components: HashSet::default(),
            places: PlaceList::default(),
        };
        let introduction = archive.catalog.introduction.as_slice();
        list.add_passages(&outline_of_introductions(archive, introduction), None, None);
        for (id, project) in archive.catalog.projects.iter() {
            list.add_passages(
                &outline_of_introductions(archive, &project.introductions),
                Some(id),
                None,
            );
        }
        for (id, issue) in archive.issues.all.iter() {
            if !issue.is_named_in_notes() {
                list.add_issue(id);
            }
        }
        for id in oldest_first(archive) {
            list.add_release(id);
        }
        let numbers = list.of_changes.rows().iter();
        Self {
            of_changes: numbers
                .map(|it| it.expect("some release lists each change"))
                .collect(),
            all: list.documents,
            places: list.places.finish(),
        }
    }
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
    of_changes: Table<ChangeId, Option<u32>>,
    is_issue_listed: Table<IssueId, bool>,
    streams: HashSet<StreamId>,
    components: HashSet<ComponentId>,
    places: PlaceList<'a>,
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
        self.add_bundled(id);
        self.add_passages(&outline, Some(release.project), Some(id));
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
        // Notes list the newest change first. Changes stand together, so that a comparison fetches nothing else.
        let newest_last = archive.changes.entries(id).iter().rev().map(|it| it.change);
        let new_changes: Vec<_> = newest_last
            .filter(|&it| self.of_changes[it].is_none())
            .collect();
        for &change in &new_changes {
            components.extend(archive.components.of_change(change));
            for &issue in archive.issues.of_change(change) {
                self.add_issue(issue);
            }
        }
        for change in new_changes {
            self.add_change(change);
        }
        for component in components {
            if self.components.insert(component) {
                self.documents.push(Document::Component(component));
            }
        }
        self.places
            .add_release(archive, id, &outline, self.next_number());
        self.documents.push(Document::Release(id));
    }

    fn next_number(&self) -> u32 {
        self.documents.len() as u32
    }

    fn add_change(&mut self, id: ChangeId) {
        if self.of_changes[id].is_none() {
            self.of_changes[id] = Some(self.next_number());
            self.documents.push(Document::Change(id));
        }
    }

    fn add_issue(&mut self, id: IssueId) {
        if !self.is_issue_listed[id] {
            self.is_issue_listed[id] = true;
            self.documents.push(Document::Issue(id));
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
                    kind: "bundled",
                    project: Some(archive[id].project),
                    release: Some(id),
                    text: format!("{name} {version}"),
                    ..Passage::default()
                };
                self.documents.push(Document::Passage(Box::new(passage)));
            }
        }
    }

    /// One for each heading with the prose under it.
    fn add_passages(
        &mut self,
        outline: &[Placed],
        project: Option<ProjectId>,
        release: Option<ReleaseId>,
    ) {
        let begin = |anchor| Passage {
            kind: "note",
            project,
            release,
            anchor,
            ..Passage::default()
        };
        let mut passage = begin(String::new());
        for Placed { block, anchor, .. } in outline {
            let prose = match block {
                Block::Prose(prose) => prose,
                Block::Heading(heading) => {
                    self.add_unless_empty(std::mem::replace(&mut passage, begin(anchor.clone())));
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
