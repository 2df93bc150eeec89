//! Reads one change from a list item or a table row: its words, credits, components and category.

mod breaking;
mod credits;
mod dependency;
mod group;
mod prefix;
mod table;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use self::credits::Credits;
pub use self::group::{Group, as_group};
pub use self::prefix::Prefix;
pub use self::table::from_table;
use super::{action, advisory, regression, stance};
use crate::model::category::Category;
use crate::model::notes::{Details, Entry, Names};
use crate::model::reference::Reference;
use crate::model::slug::forge_anchor;
use crate::model::text::first_line;
use crate::model::title;
use crate::read::format::Node;
use crate::read::markup::{Fragment, Markup, Writer};

/// What the headings and bullets above an item say about it.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub category: Option<Category>,
    /// The category of an item that neither a heading nor its own words give one.
    pub likely_category: Option<Category>,
    pub components: Names,
    /// That of the heading right above it, which an outer one may overrule.
    pub nearest_category: Option<Category>,
    pub is_upgrade_note: bool,
    /// Whether a heading such as "Reverts" says that each item undoes the change which it repeats.
    pub lists_reverts: bool,
}

pub fn from_item(item: Node, around: &Surroundings, markup: Markup) -> Option<Entry> {
    let fragment = markup.fragment(item.children());
    if fragment.is_blank() {
        None
    } else {
        Some(from_fragment(fragment, around))
    }
}

/// A change that is told in a paragraph, or in a heading and the blocks below it.
pub fn from_passage(blocks: &[Node], around: &Surroundings, markup: Markup) -> Entry {
    let mut writer = Writer::new(markup);
    if blocks[0].is_heading() {
        writer.anchor(&forge_anchor(&blocks[0].plain()));
    }
    writer.nodes(blocks.iter().copied());
    from_fragment(writer.finish(), around)
}

/// A passage that fixes these advisories, and no other that it names.
pub fn from_advisory(
    blocks: &[Node],
    fixed: &BTreeSet<Reference>,
    around: &Surroundings,
    markup: Markup,
) -> Entry {
    let mut entry = from_passage(blocks, around, markup);
    let named = entry.body.mentions().map(|mention| &mention.reference);
    let others = named.filter(|it| {
        !fixed.contains(it) && (it.is_advisory() || entry.details().only_named.contains(it))
    });
    let details = Details {
        only_named: others.cloned().collect(),
        is_advisory_section: blocks[0].is_heading(),
        ranges: advisory::ranges_of(blocks),
        ..*entry.details.take().unwrap_or_default()
    };
    Entry {
        details: details.boxed(),
        category: category(entry.category, Some(Category::Security)),
        ..entry
    }
}

pub(super) fn from_fragment(mut fragment: Fragment, around: &Surroundings) -> Entry {
    let Credits {
        words,
        pull_request,
        commit,
        authors,
    } = credits::read(&mut fragment);
    let text = &fragment.text;
    let (first_line, further_lines) = text.split_at(first_line(text).len());
    let words = &text[words];
    let prefix = Prefix::read(words, prefix::has_emphasised_label(&fragment));
    let own_components: Vec<_> = prefix
        .components
        .into_iter()
        .chain(prefix::interest_groups(text))
        .collect();
    let components = if own_components.is_empty() {
        Arc::clone(&around.components)
    } else {
        around
            .components
            .iter()
            .cloned()
            .chain(own_components)
            .collect()
    };
    let stated_category = category(prefix.category, around.category);
    let own_text = [words, further_lines].concat();
    let category = stated_category
        .or_else(|| Category::from_verb(words))
        .or(around.likely_category);
    let mut title = title::read(words, first_line);
    if around.lists_reverts && title.reverts.is_none() {
        title = title::of_revert(words, pull_request.clone());
    }
    let reverted = title.reverts.as_deref();
    // A revert repeats the number of its target, which is not its own.
    let of_target = reverted.and_then(|it| it.pull_request.as_ref());
    let pull_request =
        pull_request.filter(|own| of_target.is_none_or(|it| it.number != own.number));
    let mut details = Details {
        only_named: stance::only_named(
            &fragment,
            stance::Setting {
                category,
                title: &title,
                pull_request: pull_request.as_ref(),
            },
        ),
        causes: regression::fixed_by(&fragment, category),
        ..details(&fragment, &own_text, around)
    };
    // A security fix that breaks something stays among the security fixes, and is an upgrade note too.
    let is_marked = breaking::is_marked(&fragment);
    let is_breaking = is_marked && category != Some(Category::Security);
    details.is_upgrade_note |= is_marked && !is_breaking;
    Entry {
        title,
        details: details.boxed(),
        text: own_text,
        pull_request,
        commit,
        authors,
        components,
        is_category_stated: is_breaking || stated_category.is_some(),
        category: if is_breaking {
            Some(Category::Breaking)
        } else {
            category
        },
        body: fragment.rich,
    }
}

/// `own_text` is the fragment's without the keys and credits of its first line.
fn details(fragment: &Fragment, own_text: &str, around: &Surroundings) -> Details {
    let mut details = Details {
        code_blocks: moved_code_blocks(fragment, own_text),
        is_upgrade_note: around.is_upgrade_note || action::calls_for_action(own_text),
        ..Details::default()
    };
    if !fragment.rich.names_an_advisory() {
        details.dependency = dependency::read(own_text, around);
    }
    details
}

/// The blocks of code below the first line, which is shorter in `own_text`.
fn moved_code_blocks(fragment: &Fragment, own_text: &str) -> Vec<Range<usize>> {
    let cut = fragment.text.len() - own_text.len();
    let first_line_end = first_line(&fragment.text).len();
    let below = fragment
        .code_blocks
        .iter()
        .filter(|code| code.start > first_line_end);
    below.map(|code| code.start - cut..code.end - cut).collect()
}

/// A heading that warns outranks an item's own tag, and that tag outranks any other heading.
fn category(tagged: Option<Category>, heading: Option<Category>) -> Option<Category> {
    match (tagged, heading) {
        (Some(Category::Breaking), _) => tagged,
        (_, Some(Category::Breaking | Category::Security)) => heading,
        (None | Some(Category::Other), Some(_)) => heading,
        _ => tagged,
    }
}
