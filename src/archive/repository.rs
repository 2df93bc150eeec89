//! Which repository notes and changes belong to.

use std::collections::BTreeMap;

use super::{Catalog, ChangeId, Changes, Components, NoteId, Release};
use crate::notes::Section;
use crate::reference::Repository;

/// A repository needs at least one vote in this many, since a few links among many bare numbers prove nothing.
const VOTES_PER_LINK: usize = 10;

/// The repository that the notes treat as their own: the one that their tags are in or, failing that, the one
/// that most of their own pull requests are in.
pub fn evident(sections: &[(NoteId, Section)]) -> Option<Repository> {
    let homes = sections
        .iter()
        .filter_map(|(_, section)| section.facts.home.as_ref());
    if let Some(home) = majority(homes.map(Some)) {
        return Some(home);
    }
    // Headings that name their own repositories say nothing of the project's.
    let bodies = sections.iter().map(|(_, section)| &section.body);
    let bodies = bodies.filter(|body| body.headings().all(|heading| heading.components.is_empty()));
    let pull_requests = bodies
        .flat_map(|body| body.entries())
        .filter_map(|entry| entry.pull_request.as_ref());
    majority(pull_requests.map(|item| item.repository.as_ref()))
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
}

impl<'a> Code<'a> {
    pub fn first_release(self, id: ChangeId) -> &'a Release {
        &self.catalog.releases[self.changes.all[id].first_release]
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
        let (ours, theirs) = (self.components.of_change(a), self.components.of_change(b));
        ours.is_empty()
            || theirs.is_empty()
            || ours.iter().any(|component| theirs.contains(component))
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
