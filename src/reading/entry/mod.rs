//! Reads one change from a list item or a table row: its words, credits, components and category.

mod credits;
mod group;
mod prefix;
mod table;
pub mod title;

use std::sync::Arc;

use self::credits::Credits;
pub use self::group::as_group;
pub use self::prefix::Prefix;
pub use self::table::from_table;
pub use self::title::comparable;
use crate::category::Category;
use crate::format::Node;
use crate::markup::{Fragment, Markup, Writer};
use crate::notes::{Entry, Names};
use crate::slug::forge_anchor;
use crate::text::first_line;

/// What the headings and bullets above an item say about it.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub category: Option<Category>,
    /// The category of an item that neither a heading nor its own words give one.
    pub likely_category: Option<Category>,
    pub components: Names,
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

fn from_fragment(mut fragment: Fragment, around: &Surroundings) -> Entry {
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
    Entry {
        title: title::read(words, first_line),
        text: [words, further_lines].concat(),
        pull_request,
        commit,
        authors,
        components,
        category: category(prefix.category, around.category)
            .or_else(|| Category::from_verb(words))
            .or(around.likely_category),
        body: fragment.rich,
    }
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
