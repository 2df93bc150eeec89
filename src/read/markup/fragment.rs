//! What the writer makes of some nodes.

use std::ops::Range;

use compact_str::CompactString;

use crate::model::notes::{Link, Mention, Prose, Rich};

#[derive(Default)]
pub struct Fragment {
    pub rich: Rich,
    /// The words, with a line for each block.
    pub text: String,
    pub spans: Vec<Span>,
    pub emphases: Vec<Emphasis>,
    /// Where `text` is a block of code.
    pub code_blocks: Vec<Range<usize>>,
    pub(super) has_image: bool,
}

/// A place in a fragment's text that refers to something.
pub struct Span {
    pub range: Range<usize>,
    pub kind: SpanKind,
    /// Whether the text there is only the reference, and no part of a sentence.
    pub is_bare: bool,
}

pub enum SpanKind {
    /// The index of a mention among the fragment's placeholders.
    Reference(usize),
    Author(CompactString),
    Commit(CompactString),
}

/// A run of a fragment's text that is bold, italic or code, with no other markup in it.
pub struct Emphasis {
    pub range: Range<usize>,
    pub element: &'static str,
}

impl Fragment {
    pub fn is_blank(&self) -> bool {
        let has_anchor = || {
            self.rich
                .links()
                .any(|link| matches!(link, Link::Anchor(_)))
        };
        self.text.is_empty() && !self.has_image && !has_anchor()
    }

    pub fn mention_at(&self, span: &Span) -> Option<&Mention> {
        match span.kind {
            SpanKind::Reference(placeholder) => self.rich.placeholders[placeholder].link.mention(),
            SpanKind::Author(_) | SpanKind::Commit(_) => None,
        }
    }
}

impl From<Fragment> for Prose {
    fn from(fragment: Fragment) -> Self {
        Self {
            rich: fragment.rich,
            text: fragment.text,
            code_blocks: fragment.code_blocks,
            ..Self::default()
        }
    }
}
