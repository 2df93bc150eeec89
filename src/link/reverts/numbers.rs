//! Finds the changes that a revert could mean by the numbers that it names, such as `#4`.

use foldhash::HashMap;

use super::targets::Search;
use crate::link::{ChangeId, ProjectId, ReleaseId};
use crate::model::notes::{Rich, Role};
use crate::model::reference::{ForgeItem, Reference};
use crate::model::text::pattern;

/// Numbers that a release names where it takes something back.
pub struct NamedNumbers {
    pub release: ReleaseId,
    /// `None` for prose.
    pub change: Option<ChangeId>,
    pub items: Vec<ForgeItem>,
}

/// A change whose line has a number.
struct Citation {
    change: ChangeId,
    item: ForgeItem,
    /// Whether the number is the change's own pull request or issue, unlike that in "follow-up to #4".
    is_own: bool,
}

/// The citations of each number that a revert names, in its project.
pub struct Citations(HashMap<(ProjectId, u64), Vec<Citation>>);

/// The pull requests and issues that a text mentions, each with its role.
pub fn forge_items(text: &Rich) -> impl Iterator<Item = (&ForgeItem, Role)> {
    text.mentions().filter_map(|it| match &it.reference {
        Reference::Forge(item) => Some((item, it.role)),
        _ => None,
    })
}

/// The numbers that a text writes as `#4`, `!4`, `gh-4` or the end of a URL.
pub fn numbers_in(text: &str) -> impl Iterator<Item = u64> {
    let found = pattern!(r"(?i-u)(?:[#!/]|\bgh-)([0-9]+)\b").captures_iter(text);
    found.filter_map(|it| it[1].parse().ok())
}

impl Citations {
    pub fn index(search: &Search, named: &[NamedNumbers]) -> Self {
        let catalog = search.code.catalog;
        let mut index: HashMap<_, Vec<_>> = HashMap::default();
        for it in named {
            let project = catalog.releases[it.release].project;
            for item in &it.items {
                index.entry((project, item.number)).or_default();
            }
        }
        if index.is_empty() {
            return Self(index);
        }
        for (id, change) in search.code.changes.all.iter() {
            let own = change.pull_request.iter().map(|item| (item, Role::Credit));
            for (item, role) in own.chain(forge_items(&change.entry.body)) {
                if let Some(citations) = index.get_mut(&(change.project, item.number)) {
                    citations.push(Citation {
                        change: id,
                        item: search.code.changes.named_by(id, item, catalog),
                        is_own: matches!(role, Role::Credit | Role::Issue),
                    });
                }
            }
        }
        Self(index)
    }

    /// The changes in the release that cite one of the numbers. Only another repository rules a citation out, unless
    /// some other citation fits better.
    pub fn possible_targets(&self, search: &Search, named: &NamedNumbers) -> Vec<ChangeId> {
        let code = search.code;
        let release = &code.catalog.releases[named.release];
        let mut found = Vec::new();
        for item in &named.items {
            let item = named.change.map_or_else(
                || item.or_in(release.repository.as_ref()),
                |id| code.changes.named_by(id, item, code.catalog),
            );
            let are_repositories_known =
                |it: &Citation| it.item.repository.is_some() && item.repository.is_some();
            let mut citations: Vec<_> = self.0[&(release.project, item.number)]
                .iter()
                .filter(|it| !are_repositories_known(it) || it.item == item)
                .filter(|it| named.comes_after(search, it.change))
                .collect();
            let fits_well = |it: &&Citation| {
                let may_overlap = |id| code.components.may_overlap(id, it.change);
                it.is_own
                    && it.item.is_merge_request == item.is_merge_request
                    && (are_repositories_known(it) || named.change.is_none_or(may_overlap))
            };
            if citations.iter().any(fits_well) {
                citations.retain(fits_well);
            }
            found.extend(citations.iter().map(|it| it.change));
        }
        found
    }
}

impl NamedNumbers {
    /// Whether the release has the target, and got it before the revert. Within one release, only
    /// the numbers of two changes give their order.
    fn comes_after(&self, search: &Search, target: ChangeId) -> bool {
        let changes = &search.code.changes.all;
        let is_later = |revert: ChangeId| {
            let numbers = changes[target].number().zip(changes[revert].number());
            let [listed, reverted] = [target, revert].map(|id| changes[id].first_release);
            if listed == reverted {
                target != revert
                    && numbers.is_none_or(|(of_target, of_revert)| of_target < of_revert)
            } else {
                !search.lineage.descends(listed, reverted)
            }
        };
        self.change.is_none_or(is_later)
            && search.evidence.shows(self.release, target, search.lineage)
    }
}
