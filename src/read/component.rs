//! Makes the notes of a package into one part of a release that has several.

use std::sync::Arc;

use super::aside::is_aside;
use super::format::Node;
use super::markup::{Markup, Writer};
use crate::model::notes::{Block, Body, Heading, Names};

/// The body under a heading for the component, with each change in that component. One that only says "No changes" is
/// left empty.
pub fn wrap(mut body: Body, blocks: &[Node], component: &str, markup: Markup) -> Body {
    if blocks
        .iter()
        .all(|it| it.is_list() && it.children().all(is_aside))
    {
        return Body::default();
    }
    let own: Names = [component.into()].into();
    for block in &mut body.blocks {
        let Block::Changes { entries, .. } = block else {
            continue;
        };
        for entry in entries.iter_mut().filter_map(Arc::get_mut) {
            entry.components = own.iter().chain(entry.components.iter()).cloned().collect();
        }
    }
    let mut title = Writer::new(markup);
    title.literal(component);
    let heading = Heading {
        // It stands above every level that a text can have.
        level: 0,
        title: title.finish().into(),
        components: own,
        ..Heading::default()
    };
    body.blocks.insert(0, Block::Heading(Box::new(heading)));
    body
}
