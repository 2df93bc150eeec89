//! Ties each change of the notes to its pull request or commit in the history.

use foldhash::HashMap;

use crate::link::{Catalog, Change, ChangeId, Changes, Project, ProjectId, Release, ReleaseId};
use crate::model::history::{History, TitleMark, Work};
use crate::model::notes::{Entry, Few};
use crate::model::reference::{ForgeItem, Reference};
use crate::model::text::has_whole_key;

#[derive(Default)]
pub struct Works {
    of_changes: HashMap<ChangeId, Work>,
    changes: HashMap<(ProjectId, Work), Few<ChangeId>>,
}

pub fn works(catalog: &Catalog, changes: &Changes) -> Works {
    let mut works = Works::default();
    for (release, row) in catalog.releases.iter() {
        let project = &catalog.projects[row.project];
        let Some(history) = &project.history else {
            continue;
        };
        let mut by_title = None;
        for id in changes.listed(release).map(|linked| linked.change) {
            let change = &changes.all[id];
            if works.of_changes.contains_key(&id) {
                continue;
            }
            let work = cited_work(change, project, history).or_else(|| {
                let by_title = by_title.get_or_insert_with(|| new_titles(release, catalog));
                *by_title.get(&TitleMark::of(change.entry.first_line()))?
            });
            if let Some(work) = work {
                works.of_changes.insert(id, work);
                works
                    .changes
                    .entry((row.project, work))
                    .or_default()
                    .push(id);
            }
        }
    }
    works
}

fn cited_work(change: &Change, project: &Project, history: &History) -> Option<Work> {
    let by_number = change
        .pull_request
        .as_ref()
        .and_then(|item| work_of_item(item, project));
    by_number.or_else(|| history.work_of_commit(change.entry.commit.as_ref()?))
}

/// The work that a release and its own pre-releases merged, by title. A title that two have is of neither.
fn new_titles(release: ReleaseId, catalog: &Catalog) -> HashMap<TitleMark, Option<Work>> {
    let mut by_title = HashMap::default();
    let Some((history, tag)) = catalog.git_tag(release) else {
        return by_title;
    };
    let own = history.ancestry(tag).take_while(|&at| {
        history.tags[at]
            .version
            .has_numbers_of(&history.tags[tag].version)
    });
    for merge in own.flat_map(|at| history.new_merges(at)) {
        by_title
            .entry(merge.title_mark)
            .and_modify(|work| *work = None)
            .or_insert(Some(merge.work));
    }
    by_title
}

fn work_of_item(item: &ForgeItem, project: &Project) -> Option<Work> {
    let work = Work::PullRequest(item.number);
    let is_own = item.repository.is_none() || item.repository == project.repository;
    if is_own && project.history.as_ref()?.knows(work) {
        Some(work)
    } else {
        None
    }
}

/// Whether git shows a number to be a pull request, on a forge where issues are numbered with them.
pub fn is_pull_request(item: &ForgeItem, project: &Project) -> bool {
    let shares_numbers = item
        .repository
        .as_ref()
        .is_none_or(|repository| !repository.numbers_apart());
    let is_merged = |work| {
        project
            .history
            .as_ref()
            .is_some_and(|history| history.merges_of(work).next().is_some())
    };
    shares_numbers && work_of_item(item, project).is_some_and(is_merged)
}

/// The pull request among the credits of an entry. Some generators link every number as an issue.
pub fn credited_pull_request(
    entry: &Entry,
    release: &Release,
    project: &Project,
) -> Option<ForgeItem> {
    project.history.as_ref()?;
    entry.body.mentions().find_map(|mention| {
        let Reference::Forge(item) = &mention.reference else {
            return None;
        };
        let item = item.or_in(release.repository.as_ref());
        let label = item.label();
        let is_in_a_sentence =
            has_whole_key(&entry.text, &label) && !entry.text.contains(&format!("({label})"));
        if !is_in_a_sentence && is_pull_request(&item, project) {
            Some(item)
        } else {
            None
        }
    })
}

impl Works {
    pub fn of(&self, change: ChangeId) -> Option<Work> {
        self.of_changes.get(&change).copied()
    }

    pub fn changes(&self, project: ProjectId, work: Work) -> &[ChangeId] {
        self.changes
            .get(&(project, work))
            .map_or(&[], |changes| changes)
    }
}
