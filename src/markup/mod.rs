//! From the nodes of a document to safe HTML and plain text, with the references in them marked.

mod blocks;
mod fragment;
mod highlight;
mod keys;
mod links;
mod mentions;
mod raw;
mod safe_html;
mod writer;

pub use self::fragment::{Emphasis, Fragment, Span, SpanKind};
pub use self::keys::{may_be_issue, points_elsewhere};
pub use self::mentions::{mention_in_link, reference_in};
pub use self::writer::Writer;
use crate::config::Tracker;
use crate::format::Node;
use crate::format::raw_html::UsedTags;
use crate::notes::{Prose, Rich};

/// The settings with which a note's text is written.
#[derive(Clone, Copy)]
pub struct Markup<'a> {
    pub trackers: &'a [Tracker],
}

impl<'a> Markup<'a> {
    pub fn fragment(self, nodes: impl IntoIterator<Item = Node<'a>>) -> Fragment {
        let mut writer = Writer::new(self);
        writer.nodes(nodes);
        writer.finish()
    }

    pub fn prose(self, nodes: impl IntoIterator<Item = Node<'a>>) -> Prose {
        self.fragment(nodes).into()
    }

    /// Raw HTML from inside `node`, as far as the allow-list lets it through.
    pub fn html(self, html: &str, node: Node<'a>) -> Rich {
        let mut writer = Writer::new(self);
        writer.move_to(node);
        writer.raw_html(html, &UsedTags::All);
        writer.finish().rich
    }
}
