//! Which repository notes and changes belong to.

use std::collections::BTreeMap;

use super::{Catalog, ChangeId, Changes, Components, GitChanges, NoteId, Release};
use crate::model::diagnostic::Diagnostic;
use crate::model::history::{GitChange, History};
use crate::model::notes::{Rich, Section};
use crate::model::reference::{Forge, Reference, Repository};

/// A repository needs at least one vote in this many, since a few links among many bare numbers prove nothing.
const VOTES_PER_LINK: usize = 10;

/// The repository that the notes treat as their own: the one that their tags are in or, failing that, the one
/// that most of their own pull requests and commits are in.
pub fn evident(sections: &[(NoteId, Section)]) -> Option<Repository> {
    let homes = sections.iter().filter_map(|(_, section)| {
        let by_own_tag = section.link_to_own_tag().map(|link| &link.repository);
        section.facts.home.as_ref().or(by_own_tag)
    });
    if let Some(home) = majority(homes.map(Some)) {
        return Some(home);
    }
    // Headings that name their own repositories say nothing of the project's.
    let bodies = sections.iter().map(|(_, section)| &section.body);
    let bodies = bodies.filter(|body| body.headings().all(|heading| heading.components.is_empty()));
    let mut votes = Vec::new();
    for body in bodies {
        let pull_requests = body
            .entries()
            .filter_map(|entry| entry.pull_request.as_ref());
        votes.extend(pull_requests.map(|item| item.repository.as_ref()));
        let commits = body.code_links.iter().filter(|link| link.tag.is_none());
        votes.extend(commits.map(|link| Some(&link.repository)));
    }
    majority(votes.into_iter())
}

/// The repository with the forge that settings state, its URL shows, or the notes' links and numbers show. The
/// warning is for pull requests whose URL then has to be guessed.
pub fn on_its_forge(
    repository: Repository,
    stated: Option<Forge>,
    sections: &[(NoteId, Section)],
) -> (Repository, Option<Diagnostic>) {
    let forge = stated
        .or(repository.forge())
        .or_else(|| evident_forge(&repository, sections));
    if let Some(forge) = forge {
        return (repository.on(forge), None);
    }
    let entries = sections
        .iter()
        .flat_map(|(_, section)| section.body.entries());
    if entries
        .filter_map(|entry| entry.pull_request.as_ref())
        .all(|item| item.repository.is_some())
    {
        return (repository, None);
    }
    let message = format!(
        "relsite cannot tell which forge software {} runs, so issue and pull request numbers get GitHub-style URLs",
        repository.origin()
    );
    let remedy = "in the project's settings, set `forge` to \"github\", \"gitlab\", \"gitea\", \"forgejo\" or \"bitbucket\"";
    (repository, Some(Diagnostic::warning(message, remedy)))
}

fn evident_forge(own: &Repository, sections: &[(NoteId, Section)]) -> Option<Forge> {
    let bodies = || sections.iter().map(|(_, section)| &section.body);
    let mentions = bodies()
        .flat_map(|body| body.texts())
        .flat_map(Rich::mentions);
    let items: Vec<_> = mentions
        .filter_map(|mention| match &mention.reference {
            Reference::Forge(item) => Some(item),
            _ => None,
        })
        .collect();
    let homes = sections
        .iter()
        .filter_map(|(_, section)| section.facts.home.as_ref());
    let of_code = bodies()
        .flat_map(|body| &body.code_links)
        .map(|link| &link.repository);
    let linked = homes
        .chain(of_code)
        .chain(items.iter().filter_map(|item| item.repository.as_ref()));
    if let Some(forge) = linked
        .filter(|other| other.origin() == own.origin())
        .find_map(Repository::forge)
    {
        return Some(forge);
    }
    let has_bare_merge_request = items
        .iter()
        .any(|item| item.is_merge_request && item.repository.is_none());
    if own.is_in_subgroup() || has_bare_merge_request {
        Some(Forge::GitLab)
    } else {
        None
    }
}

/// What the project's newest known tag has before its version, such as `v`.
pub fn tag_prefix(sections: &[(NoteId, Section)]) -> Option<String> {
    sections.iter().rev().find_map(|(_, section)| {
        Some(
            section
                .tag()?
                .strip_suffix(section.version.as_str())?
                .to_owned(),
        )
    })
}

/// The tag that the notes give a release; or else one like the project's others; or else its version as written.
pub fn tag(sections: &[(NoteId, Section)], prefix: Option<&str>) -> Option<String> {
    if let Some(known) = sections.iter().find_map(|(_, section)| section.tag()) {
        return Some(known.to_owned());
    }
    let (_, Section { version, facts, .. }) = &sections[0];
    if facts.unreleased || !version.is_numbered() {
        return None;
    }
    let written = if facts.is_written_with_v { "v" } else { "" };
    Some([prefix.unwrap_or(written), version.as_str()].concat())
}

/// The repository that more than half of the links are in. `None` is the vote of a bare number.
fn majority<'a>(votes: impl Iterator<Item = Option<&'a Repository>>) -> Option<Repository> {
    let mut counts: BTreeMap<&Repository, usize> = BTreeMap::new();
    let mut all_votes = 0;
    for vote in votes {
        all_votes += 1;
        if let Some(repository) = vote {
            *counts.entry(repository).or_default() += 1;
        }
    }
    let links: usize = counts.values().sum();
    let (leader, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    if count * 2 > links && count * VOTES_PER_LINK >= all_votes {
        Some(leader.clone())
    } else {
        None
    }
}

/// The tables that tell which code a change is in.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub catalog: &'a Catalog,
    pub changes: &'a Changes,
    pub components: &'a Components,
    pub git_changes: &'a GitChanges,
}

impl<'a> Code<'a> {
    pub fn first_release(self, id: ChangeId) -> &'a Release {
        &self.catalog.releases[self.changes.all[id].first_release]
    }

    /// The history that a change is tied to, and its git change there.
    pub fn in_history(self, id: ChangeId) -> Option<(&'a History, GitChange)> {
        let project = &self.catalog.projects[self.changes.all[id].project];
        Some((project.history.as_deref()?, self.git_changes.of(id)?))
    }

    /// The changes of the same project as `id` that are tied to this git change.
    pub fn changes_beside(self, id: ChangeId, git_change: GitChange) -> &'a [ChangeId] {
        self.git_changes
            .changes(self.changes.all[id].project, git_change)
    }

    /// Whether two changes are in the same project and, as far as the notes show, the same repository.
    pub fn is_shared(self, a: ChangeId, b: ChangeId) -> bool {
        if self.changes.all[a].project != self.changes.all[b].project {
            return false;
        }
        if let Some((ours, theirs)) = self.changes.all[a]
            .repository()
            .zip(self.changes.all[b].repository())
        {
            return ours == theirs;
        }
        self.components.may_overlap(a, b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_needs_most_links_and_a_tenth_of_the_votes() {
        let (shop, other) = (
            Repository::parse("acme/shop"),
            Repository::parse("acme/other"),
        );
        let winner = |own: usize, foreign: usize, bare: usize| {
            majority(
                [
                    vec![shop.as_ref(); own],
                    vec![other.as_ref(); foreign],
                    vec![None; bare],
                ]
                .concat()
                .into_iter(),
            )
        };
        assert_eq!(
            [winner(2, 1, 0), winner(1, 0, 9)],
            [shop.clone(), shop.clone()]
        );
        assert_eq!(
            [winner(1, 1, 0), winner(1, 0, 10), winner(0, 0, 3)],
            [None, None, None]
        );
    }
}
