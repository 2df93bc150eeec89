//! Ties each change of the notes to its pull request or commit in the history.

use foldhash::HashMap;

use crate::link::{Catalog, Change, ChangeId, Changes, Project, ProjectId, Release, ReleaseId};
use crate::model::history::{GitChange, History, TitleMark};
use crate::model::notes::{Entry, Few};
use crate::model::reference::{ForgeItem, Reference};
use crate::model::text::has_whole_key;

#[derive(Default)]
pub struct GitChanges {
    of_changes: HashMap<ChangeId, GitChange>,
    changes: HashMap<(ProjectId, GitChange), Few<ChangeId>>,
}

pub fn git_changes(catalog: &Catalog, changes: &Changes) -> GitChanges {
    let mut git_changes = GitChanges::default();
    for (release, row) in catalog.releases.iter() {
        let project = &catalog.projects[row.project];
        let Some(history) = &project.history else {
            continue;
        };
        let mut by_title = None;
        for id in changes.listed(release).map(|linked| linked.change) {
            let change = &changes.all[id];
            if git_changes.of_changes.contains_key(&id) {
                continue;
            }
            let git_change = cited_git_change(change, project, history).or_else(|| {
                let by_title = by_title.get_or_insert_with(|| new_titles(release, catalog));
                *by_title.get(&TitleMark::of(change.entry.first_line()))?
            });
            if let Some(git_change) = git_change {
                git_changes.of_changes.insert(id, git_change);
                git_changes
                    .changes
                    .entry((row.project, git_change))
                    .or_default()
                    .push(id);
            }
        }
    }
    git_changes
}

fn cited_git_change(change: &Change, project: &Project, history: &History) -> Option<GitChange> {
    let by_number = change
        .pull_request
        .as_ref()
        .and_then(|item| git_change_of_item(item, project));
    by_number.or_else(|| history.git_change_of_commit(change.entry.commit.as_ref()?))
}

/// The git change that a release and its own pre-releases merged, by title. A title that two have is of neither.
fn new_titles(release: ReleaseId, catalog: &Catalog) -> HashMap<TitleMark, Option<GitChange>> {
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
            .and_modify(|git_change| *git_change = None)
            .or_insert(Some(merge.git_change));
    }
    by_title
}

fn git_change_of_item(item: &ForgeItem, project: &Project) -> Option<GitChange> {
    let git_change = GitChange::PullRequest(item.number);
    let is_own = item.repository.is_none() || item.repository == project.repository;
    if is_own && project.history.as_ref()?.knows(git_change) {
        Some(git_change)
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
    let is_merged = |git_change| {
        project
            .history
            .as_ref()
            .is_some_and(|history| history.merges_of(git_change).next().is_some())
    };
    shares_numbers && git_change_of_item(item, project).is_some_and(is_merged)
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

impl GitChanges {
    pub fn of(&self, change: ChangeId) -> Option<GitChange> {
        self.of_changes.get(&change).copied()
    }

    pub fn changes(&self, project: ProjectId, git_change: GitChange) -> &[ChangeId] {
        self.changes
            .get(&(project, git_change))
            .map_or(&[], |changes| changes)
    }
}
