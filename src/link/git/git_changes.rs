//! Ties each change of the notes to its pull request or commit in the history.

use foldhash::HashMap;

use crate::link::{Catalog, Change, ChangeId, Changes, Project, ProjectId, ReleaseId};
use crate::model::history::{GitChange, History, TitleMark};
use crate::model::notes::Few;
use crate::model::reference::ForgeItem;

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

pub(super) fn git_change_of_item(item: &ForgeItem, project: &Project) -> Option<GitChange> {
    let git_change = GitChange::PullRequest(item.number);
    let is_own = item.repository.is_none() || item.repository == project.repository;
    let history = project.history.as_ref()?;
    if is_own && history.knows(git_change) {
        Some(git_change)
    } else {
        None
    }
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
