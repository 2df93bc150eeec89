//! Looks up what `has`, `audit` and `search` answer, in the records of `site::answers`.
//!
//! The records are packed from the site's source or fetched from its URL. All that follows is the same for both.

mod published;
mod records;
mod reply;
mod source;
#[cfg(test)]
mod tests;
mod timeline;
mod upgrade;
mod verdict;

use std::path::Path;

use self::published::Published;
use self::records::MAX_ALIASES;
pub use self::records::Records;
pub use self::reply::Reply;
use self::source::Source;
pub use self::timeline::Timeline;
pub use self::upgrade::Upgrade;
use super::directory::{self, Project};
use super::load::Loaded;
use super::terminal::Terminal;
use super::{Outcome, load_for_question};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::site::answers::{Manifest, Shard};
use crate::site::words::Words;

pub struct Lookup<'a> {
    pub manifest: Manifest,
    pub projects: Vec<Project>,
    origin: Origin<'a>,
}

enum Origin<'a> {
    Source(Source<'a>),
    Published(Published),
}

impl<'a> Lookup<'a> {
    /// Of the site at that URL, or else of the one in that folder.
    pub fn open(url: Option<&str>, root: &Path, terminal: Terminal) -> Outcome<Self> {
        let Some(url) = url else {
            return Ok(Self::of_source(load_for_question(root, terminal)?));
        };
        let site = Published::at(url)?;
        let manifest = site.manifest()?;
        Ok(Self {
            projects: site.projects(&manifest)?,
            manifest,
            origin: Origin::Published(site),
        })
    }

    pub fn of_source(loaded: &'a Loaded) -> Self {
        Self {
            manifest: Manifest::of(&loaded.archive, &loaded.urls, Words::built_in()),
            projects: directory::of_source(loaded),
            origin: Origin::Source(Source::of(loaded)),
        }
    }

    /// The records of all that these keys may mean in these projects.
    pub fn records(&self, keys: &[&str], projects: &[usize]) -> Result<Records> {
        let repositories = projects
            .iter()
            .map(|&id| &self.projects[id].names.repository);
        let mut wanted = Vec::new();
        for repository in std::collections::BTreeSet::from_iter(repositories) {
            let candidates = |key: &&str| self.manifest.vocabulary.candidates(key, repository);
            wanted.extend(keys.iter().flat_map(candidates));
        }
        let mut records = Records::default();
        records.add(self.shards(wanted)?);
        for _ in 0..MAX_ALIASES {
            records.add(self.shards(records.missing_targets(keys, self, projects))?);
        }
        if let Origin::Source(source) = &self.origin {
            let is_unknown = |key: &&str| {
                let mut meant = projects.iter();
                !meant.any(|&id| records.of(key, self, id).is_some())
            };
            let unknown: Vec<_> = keys.iter().copied().filter(is_unknown).collect();
            records.add(vec![source.only_in_git(&unknown, self, projects)]);
        }
        Ok(records)
    }

    fn shards(&self, mut keys: Vec<String>) -> Result<Vec<Shard>> {
        keys.sort_unstable();
        keys.dedup();
        match &self.origin {
            Origin::Source(source) => Ok(vec![source.shard(&keys)]),
            Origin::Published(site) => site.shards(&self.manifest, &keys),
        }
    }

    /// The keys of the advisories that bear on a project, the most severe first.
    pub fn advisories(&self, project: usize) -> Vec<String> {
        match &self.origin {
            Origin::Source(source) => source.advisories(project),
            Origin::Published(_) => self.projects[project].releases.advisories.clone(),
        }
    }
}

/// For a published file that refers to something which is not there.
fn damaged() -> Diagnostic {
    Diagnostic::error(
        "the site's answer files are damaged",
        "ask its maintainers to build and publish it again",
    )
}
