//! A text as a tree of blocks and spans, whatever its syntax. The tree is kept in one list, in reading order.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use super::DraftMark;
use crate::model::diagnostic::Diagnostic;
use crate::model::text::pattern;

pub struct Document<'a> {
    /// The text that the nodes were read from. It is empty for a document that was made from data.
    pub(super) text: &'a str,
    pub(super) nodes: Vec<Stored<'a>>,
    pub(super) line_ends: OnceLock<Vec<usize>>,
    /// The likely typos that its parser met.
    pub(super) likely_typos: Vec<Diagnostic>,
    pub(super) draft_marks: Vec<DraftMark>,
}

pub(super) struct Stored<'a> {
    pub kind: Kind<'a>,
    pub source: Range<usize>,
    /// How many nodes it has, itself included.
    pub size: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Kind<'a> {
    Heading(u8),
    Paragraph,
    Quote,
    Alert(Alert),
    /// An ordered list has a first number.
    List {
        start: Option<u64>,
    },
    Item,
    /// Only a fenced block has a language, which may be empty.
    CodeBlock {
        language: Option<Cow<'a, str>>,
    },
    Table(Vec<Alignment>),
    HeaderRow,
    Row,
    Cell,
    Footnote(Cow<'a, str>),
    Rule,
    HtmlBlock(Cow<'a, str>),

    Text(Cow<'a, str>),
    Code(Cow<'a, str>),
    Emphasis,
    Strong,
    Strikethrough,
    Link(Cow<'a, str>),
    /// A link whose label is its URL.
    AutoLink(Cow<'a, str>),
    Image(Cow<'a, str>),
    /// The number of an issue or a pull request, where the syntax says which it is.
    Issue,
    PullRequest,
    /// One tag or comment among words.
    Html(Cow<'a, str>),
    SoftBreak,
    HardBreak,
    Checkbox {
        is_done: bool,
    },
    FootnoteMark(Cow<'a, str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alert {
    Note,
    Tip,
    Important,
    Warning,
    Caution,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Center,
    Right,
}

/// A block or a span, with all that is in it.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document<'a>,
    /// Itself, then its descendants.
    stored: &'a [Stored<'a>],
}

impl<'a> Document<'a> {
    pub fn blocks(&self) -> Vec<Node<'_>> {
        self.siblings(&self.nodes).collect()
    }

    /// Every node, at any depth, in reading order.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes.iter().enumerate().map(|(at, stored)| Node {
            document: self,
            stored: &self.nodes[at..at + stored.size],
        })
    }

    pub fn draft_marks(&self) -> &[DraftMark] {
        &self.draft_marks
    }

    /// The document without some nodes, and without all that is in them.
    pub fn without(mut self, is_removed: impl Fn(Node) -> bool) -> Self {
        let mut is_kept = vec![true; self.nodes.len()];
        for (at, node) in self.nodes().enumerate() {
            if is_kept[at] && is_removed(node) {
                is_kept[at..at + node.stored.len()].fill(false);
            }
        }
        let mut kept_before = vec![0];
        for (at, &is_kept) in is_kept.iter().enumerate() {
            kept_before.push(kept_before[at] + usize::from(is_kept));
        }
        for (at, mut node) in std::mem::take(&mut self.nodes).into_iter().enumerate() {
            if is_kept[at] {
                node.size = kept_before[at + node.size] - kept_before[at];
                self.nodes.push(node);
            }
        }
        self
    }

    fn siblings(&'a self, mut rest: &'a [Stored<'a>]) -> impl Iterator<Item = Node<'a>> {
        std::iter::from_fn(move || {
            let stored = rest.split_off(..rest.first()?.size)?;
            Some(Node {
                document: self,
                stored,
            })
        })
    }

    pub(super) fn line_at(&self, offset: usize) -> usize {
        let ends = self
            .line_ends
            .get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        1 + ends.partition_point(|&end| end < offset)
    }
}

impl<'a> Node<'a> {
    pub fn kind(&self) -> &'a Kind<'a> {
        &self.stored[0].kind
    }

    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.document.siblings(&self.stored[1..])
    }

    /// Its own, and those of all that is in it.
    fn kinds(&self) -> impl Iterator<Item = &'a Kind<'a>> + use<'a> {
        self.stored.iter().map(|stored| &stored.kind)
    }

    /// The node as it is written in the file.
    pub fn source(&self) -> &'a str {
        &self.document.text[self.stored[0].source.clone()]
    }

    pub fn line(&self) -> usize {
        self.document.line_at(self.stored[0].source.start)
    }

    /// The words without their markup, with a line for each paragraph and item.
    pub fn plain(&self) -> String {
        let mut words = String::new();
        self.write_plain(&mut words);
        words
    }

    /// The words of an item, without those of the lists inside it.
    pub fn plain_without_lists(&self) -> String {
        let mut words = String::new();
        for child in self.children().filter(|child| !child.is_list()) {
            child.write_plain(&mut words);
        }
        words
    }

    fn write_plain(&self, out: &mut String) {
        for child in self.children() {
            child.write_plain(out);
        }
        match self.kind() {
            Kind::Text(text) | Kind::Code(text) => out.push_str(text),
            Kind::SoftBreak | Kind::HardBreak | Kind::Paragraph | Kind::Item => out.push('\n'),
            _ => {}
        }
    }

    pub fn urls(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.kinds().filter_map(|kind| match kind {
            Kind::Link(url) | Kind::AutoLink(url) => Some(&**url),
            _ => None,
        })
    }

    /// Its runs of text, without those of code spans.
    pub fn texts(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.kinds().filter_map(|kind| match kind {
            Kind::Text(text) => Some(&**text),
            _ => None,
        })
    }

    pub fn heading_level(&self) -> Option<u8> {
        match self.kind() {
            Kind::Heading(level) => Some(*level),
            _ => None,
        }
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.kind(), Kind::Heading(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.kind(), Kind::List { .. })
    }

    pub fn is_paragraph(&self) -> bool {
        matches!(self.kind(), Kind::Paragraph)
    }

    pub fn is_quote(&self) -> bool {
        matches!(self.kind(), Kind::Quote | Kind::Alert(_))
    }

    pub fn is_table(&self) -> bool {
        matches!(self.kind(), Kind::Table(_))
    }

    pub fn is_emphasised(&self) -> bool {
        matches!(self.kind(), Kind::Strong | Kind::Emphasis | Kind::Code(_))
    }

    pub fn is_struck_through(&self) -> bool {
        self.kinds().any(|kind| match kind {
            Kind::Strikethrough => true,
            Kind::Html(tag) => pattern!(r"(?i)^<(s|del|strike)>").is_match(tag),
            _ => false,
        })
    }

    /// Whether every word is the label of a link.
    pub fn is_only_links(&self) -> bool {
        match self.kind() {
            Kind::Link(_) | Kind::AutoLink(_) => true,
            Kind::Text(text) | Kind::Code(text) => text.trim().is_empty(),
            _ => self.children().all(|child| child.is_only_links()),
        }
    }
}
