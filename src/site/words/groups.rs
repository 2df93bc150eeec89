//! The order and the headings of changes in a report: by category, and by component within it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Words;
use crate::answer::is_security;
use crate::link::{Archive, ChangeId};
use crate::model::category::Category;
use crate::model::text::truncate;

/// A group with more changes than this is folded.
pub const LONG_GROUP: usize = 10;
/// How many of its keys a report shows beside a change.
pub const MAX_KEYS: usize = 12;
const MAX_HEADLINE_CHARS: usize = 500;

/// Changes under one heading, with or without headings inside it.
pub struct Group<'a> {
    /// Empty where the changes need no heading.
    pub title: &'a str,
    pub is_folded: bool,
    /// Those of its inner groups too, in their order.
    pub changes: Vec<ChangeId>,
    pub inner: Vec<Group<'a>>,
}

/// A change that names an advisory is filed under security, unless it breaks something.
pub fn filed_under(archive: &Archive, change: ChangeId) -> Category {
    match archive[change].category {
        Some(Category::Breaking) => Category::Breaking,
        _ if is_security(archive, change) => Category::Security,
        category => category.unwrap_or(Category::Other),
    }
}

/// A long group is folded, unless it is the only one, or is inside one that may be folded.
pub fn groups<'a>(archive: &'a Archive, changes: &[ChangeId]) -> Vec<Group<'a>> {
    let mut by_category: BTreeMap<Category, Vec<ChangeId>> = BTreeMap::new();
    for &change in changes {
        by_category
            .entry(filed_under(archive, change))
            .or_default()
            .push(change);
    }
    let has_several = by_category.len() > 1;
    let mut groups = Vec::new();
    for (category, changes) in by_category {
        let inner = by_component(archive, &changes, !has_several);
        groups.push(Group {
            title: if has_several || category != Category::Other {
                Words::built_in().name("category_heading", category.name())
            } else {
                ""
            },
            is_folded: has_several && changes.len() > LONG_GROUP,
            changes: inner
                .iter()
                .flat_map(|group| &group.changes)
                .copied()
                .collect(),
            inner,
        });
    }
    groups
}

/// A change with several components is under its first.
fn by_component<'a>(archive: &'a Archive, changes: &[ChangeId], may_fold: bool) -> Vec<Group<'a>> {
    let mut by_name: BTreeMap<_, Vec<ChangeId>> = BTreeMap::new();
    for &change in changes {
        let name = archive.components.names_of_change(change).first().copied();
        by_name
            .entry((name.is_none(), name))
            .or_default()
            .push(change);
    }
    let has_several = by_name.len() > 1;
    let group = |((_, name), changes): ((bool, Option<&'a str>), Vec<ChangeId>)| Group {
        title: name.unwrap_or(if has_several {
            Words::built_in().text("compare.general")
        } else {
            ""
        }),
        is_folded: may_fold && has_several && changes.len() > LONG_GROUP,
        changes,
        inner: Vec::new(),
    };
    by_name.into_iter().map(group).collect()
}

/// The line that a report shows of a change.
pub fn headline(archive: &Archive, change: ChangeId) -> Cow<'_, str> {
    truncate(archive[change].wording.first_line(), MAX_HEADLINE_CHARS)
}
