//! Packs the records of a few keys from a site's source.

use super::Lookup;
use crate::answer::Fix;
use crate::cli::load::Loaded;
use crate::link::{Id, ProjectId};
use crate::model::history::GitChange;
use crate::model::mentions::reference_in;
use crate::model::reference::Reference;
use crate::site::answers::{self, KeyIndex, Shard, ShardWriter};

pub struct Source<'a> {
    loaded: &'a Loaded,
    index: KeyIndex,
}

impl<'a> Source<'a> {
    pub fn of(loaded: &'a Loaded) -> Self {
        let index = KeyIndex::of(&loaded.archive);
        Self { loaded, index }
    }

    pub fn shard(&self, keys: &[String]) -> Shard {
        let mut writer = ShardWriter::for_question(&self.loaded.answers, &self.loaded.urls);
        for (key, meaning) in keys.iter().flat_map(|key| self.index.around(key)) {
            writer.add(key, meaning);
        }
        writer.finish()
    }

    pub fn advisories(&self, project: usize) -> Vec<String> {
        answers::advisories_of(&self.loaded.answers, ProjectId::new(project))
    }

    /// For the pull requests, commits and issues that git knows and no note names. A site does not publish these,
    /// since its repository may be private.
    pub fn only_in_git(&self, keys: &[&str], lookup: &Lookup, projects: &[usize]) -> Shard {
        let mut writer = ShardWriter::for_question(&self.loaded.answers, &self.loaded.urls);
        let repository = |&id: &usize| lookup.projects[id].names.repository.as_str();
        let mut projects = projects.to_vec();
        projects.sort_by_key(repository);
        for key in keys {
            // A bare number is another key in each repository. Any other is one key for all.
            let is_bare = key.starts_with(['#', '!']);
            for group in projects.chunk_by(|a, b| !is_bare || repository(a) == repository(b)) {
                let in_group = group.iter().map(|&id| ProjectId::new(id));
                let fixes: Vec<_> = in_group.filter_map(|id| self.fix_in_git(id, key)).collect();
                if !fixes.is_empty() {
                    let vocabulary = &lookup.manifest.vocabulary;
                    let candidates = vocabulary.candidates(key, repository(&group[0]));
                    writer.add_fixes(&candidates[0], &fixes);
                }
            }
        }
        writer.finish()
    }

    fn fix_in_git(&self, project: ProjectId, key: &str) -> Option<Fix<'a>> {
        let Loaded {
            archive, answers, ..
        } = self.loaded;
        let history = archive[project].history.as_ref()?;
        let repository = archive[project].repository.as_ref();
        if let Some(git_change) = history.git_change_of_commit(key) {
            return Some(Fix::of_git_change(answers, project, git_change));
        }
        let reference = match reference_in(&key.to_uppercase())? {
            Reference::Forge(item) => Reference::Forge(item.or_in(repository)),
            other => other,
        };
        if let Reference::Forge(item) = &reference
            && item.repository.as_ref() == repository
            && history.knows(GitChange::PullRequest(item.number))
        {
            let git_change = GitChange::PullRequest(item.number);
            return Some(Fix::of_git_change(answers, project, git_change));
        }
        Fix::of_commits(answers, project, &reference)
    }
}
