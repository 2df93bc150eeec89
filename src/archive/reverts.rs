//! Links a revert to the change that it undoes.

use foldhash::{HashMap, HashSet};

use super::{Archive, ChangeId};
use crate::notes::Reverts;
use crate::parse::comparable;
use crate::reference::{ForgeItem, Repository};

/// Real chains have three or four links. The limit keeps questions about them shallow.
const MAX_CHAIN: usize = 16;
/// How many changes with one title are considered, newest first.
const MAX_CANDIDATES: usize = 200;

impl Archive {
    pub(super) fn link_reverts(&mut self) {
        let reverts: Vec<_> = self
            .change_ids()
            .filter(|&id| self[id].entry.title.reverts.is_some())
            .collect();
        let wanted: HashSet<_> = reverts
            .iter()
            .filter_map(|&id| Some(self[id].entry.title.reverts.as_ref()?.title_key))
            .collect();
        let mut by_title: HashMap<u64, Vec<ChangeId>> = HashMap::default();
        for id in self
            .change_ids()
            .filter(|&id| wanted.contains(&self[id].entry.title.key))
        {
            by_title
                .entry(self[id].entry.title.key)
                .or_default()
                .push(id);
        }
        for revert in reverts {
            let Some(named) = self[revert].entry.title.reverts.as_deref() else {
                continue;
            };
            let Some(target) = self.target_of(revert, named, &by_title) else {
                continue;
            };
            let below = || std::iter::successors(Some(target), |&id| self[id].reverts);
            let above =
                std::iter::successors(Some(revert), |&id| self[id].reverted_by.first().copied());
            if below().all(|id| id != revert) && below().count() + above.count() <= MAX_CHAIN {
                self[revert].reverts = Some(target);
                self[target].reverted_by.push(revert);
            }
        }
    }

    fn target_of(
        &self,
        revert: ChangeId,
        named: &Reverts,
        by_title: &HashMap<u64, Vec<ChangeId>>,
    ) -> Option<ChangeId> {
        let own = &self[revert];
        let number = |id: ChangeId| self[id].pull_request.as_ref().map(|item| item.number);
        let could_be_undone = |&id: &ChangeId| {
            let is_earlier = number(id)
                .zip(number(revert))
                .is_none_or(|(theirs, ours)| theirs < ours);
            id != revert
                && is_earlier
                && self.share_code(id, revert)
                && own
                    .appearances
                    .iter()
                    .any(|it| self.contains(it.release, id))
        };
        let by_number = named
            .pull_request
            .as_ref()
            .map(|item| item.or_in(self.repository_of(revert)))
            .and_then(|item: ForgeItem| {
                let changes = self.pull_requests.get(&item)?;
                changes.iter().copied().rfind(could_be_undone)
            });
        by_number.or_else(|| {
            let same = by_title
                .get(&named.title_key)
                .filter(|_| !comparable(&named.quoted).is_empty())?;
            same.iter()
                .rev()
                .take(MAX_CANDIDATES)
                .copied()
                .filter(could_be_undone)
                .max_by_key(|&id| (number(id), id))
        })
    }

    /// What a bare number in a change's title refers to.
    pub(super) fn repository_of(&self, id: ChangeId) -> Option<&Repository> {
        let own = self[id]
            .pull_request
            .as_ref()
            .and_then(|item| item.repository.as_ref());
        own.or(self[self[id].first_release()].repository.as_ref())
    }

    /// Whether two changes are in the same project and, as far as the notes show, the same repository.
    pub(super) fn share_code(&self, a: ChangeId, b: ChangeId) -> bool {
        let (a, b) = (&self[a], &self[b]);
        let repositories = [a, b].map(|change| {
            change
                .pull_request
                .as_ref()
                .and_then(|item| item.repository.as_ref())
        });
        self[a.first_release()].project == self[b.first_release()].project
            && match repositories {
                [Some(a), Some(b)] => a == b,
                _ => {
                    a.components.is_empty()
                        || b.components.is_empty()
                        || a.components.iter().any(|it| b.components.contains(it))
                }
            }
    }
}
