//! Markdown as a tree of nodes, and its way to safe HTML with the references in it marked.

mod document;
mod highlight;
mod html;
mod mentions;
mod nesting;
mod safe_html;
mod writer;

pub use self::document::{Document, Node};
pub use self::mentions::{may_be_issue, mention_in_link, reference_in};
pub use self::writer::{Emphasis, Fragment, Span, SpanKind, Writer};
use crate::notes::{Prose, Rich};

pub fn fragment(nodes: &[Node]) -> Fragment {
    let Some(first) = nodes.first() else {
        return Fragment::default();
    };
    let mut writer = Writer::new(first);
    writer.nodes(nodes.iter().copied());
    writer.finish()
}

pub fn prose(nodes: &[Node]) -> Prose {
    fragment(nodes).into()
}

/// Raw HTML from inside `node`, as far as the allow-list lets it through.
pub fn from_html(html: &str, node: &Node) -> Rich {
    let mut writer = Writer::new(node);
    writer.raw_html(html, &html::UsedTags::All);
    writer.finish().rich
}
