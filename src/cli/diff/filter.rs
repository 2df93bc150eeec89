//! Narrows a comparison, and counts what that hides.

use super::summary::Counts;
use crate::answer::Comparison;
use crate::cli::arguments::Diff;
use crate::cli::choice;
use crate::link::{Archive, ChangeId, ComponentId, ProjectId};
use crate::model::category::Category;
use crate::model::diagnostic::Result;
use crate::site::words::{self, Words, say};

pub struct Filter {
    component: Option<ComponentId>,
    category: Option<Category>,
}

pub struct Hidden {
    /// "component till" and "category fixed".
    pub by: Vec<String>,
    pub counts: Counts,
}

impl Filter {
    pub fn of(archive: &Archive, project: ProjectId, options: &Diff) -> Result<Self> {
        let component = options
            .component
            .as_ref()
            .map(|name| choice::find_component(archive, project, name));
        let typed = options.category.as_deref().unwrap_or_default();
        Ok(Self {
            component: component.transpose()?,
            category: Category::ALL
                .into_iter()
                .find(|it| it.name().eq_ignore_ascii_case(typed)),
        })
    }

    /// What no change shows has neither a component nor a category, and is never hidden. `None` where there is no
    /// filter.
    pub fn apply(&self, archive: &Archive, comparison: &mut Comparison) -> Option<Hidden> {
        let by_component = self.component.map(|id| {
            say!(
                Words::built_in(),
                "compare.by_component",
                name = archive[id].name
            )
        });
        let by_category = self
            .category
            .map(|it| say!(Words::built_in(), "compare.by_category", name = it.name()));
        let by: Vec<_> = by_component.into_iter().chain(by_category).collect();
        if by.is_empty() {
            return None;
        }
        let before = Counts::of(archive, comparison);
        let is_wanted = |change| self.takes(archive, change);
        let Comparison {
            added,
            missing,
            unconfirmed,
            reverted,
            ..
        } = comparison;
        for changes in [added, missing, unconfirmed, reverted] {
            changes.retain(|&change| is_wanted(change));
        }
        comparison
            .actions
            .retain(|action| action.change().is_none_or(is_wanted));
        comparison
            .advisories
            .retain(|advisory| advisory.change.is_none_or(is_wanted));
        Some(Hidden {
            by,
            counts: before.without(Counts::of(archive, comparison)),
        })
    }

    fn takes(&self, archive: &Archive, change: ChangeId) -> bool {
        self.component
            .is_none_or(|it| archive.components.of_change(change).contains(&it))
            && self
                .category
                .is_none_or(|it| words::filed_under(archive, change) == it)
    }
}
