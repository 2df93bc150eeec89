//! Builds a [`Document`] for any format, within the limit on nesting that keeps every walk through it shallow.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use super::document::{Document, Kind, Stored};
use super::draft_marks::{DraftMark, marks_a_draft};
use super::lines::{self, Line};
use super::raw_html::{Nesting, UsedTags};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::{line_at, pattern};

/// For each of: lists and quotes, emphasis and links, and tags of HTML.
const MAX_NESTING: usize = 100;
const MAX_LIKELY_TYPOS: usize = 20;

#[derive(Default)]
pub struct Builder<'a> {
    text: &'a str,
    nodes: Vec<Stored<'a>>,
    /// The indices of the nodes that are open, outermost first.
    open: Vec<usize>,
    open_blocks: usize,
    open_spans: usize,
    /// Blocks of HTML may open a tag and close it several blocks later.
    open_html: Nesting,
    /// The tags among the words of the current block. Only its end shows which of them are more than text.
    tags_among_words: Vec<String>,
    likely_typos: Vec<Diagnostic>,
    /// The offset of each mark of a draft, whether it is a comment, and whether it is in a list.
    draft_marks: Vec<(usize, bool, bool)>,
}

impl<'a> Builder<'a> {
    /// Each node's `source` is a range of `text`. A document that is made from data has none, and uses `0..0`.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    /// Begins a node that has others in it.
    pub fn open(&mut self, kind: Kind<'a>, source: Range<usize>) -> Result<()> {
        let start = source.start;
        self.open.push(self.nodes.len());
        self.nodes.push(Stored {
            kind,
            source,
            size: 1,
        });
        if let Some(depth) = self.depth_of(self.nodes.len() - 1) {
            *depth += 1;
        }
        self.refuse_unless(self.open_blocks.max(self.open_spans) <= MAX_NESTING, start)
    }

    /// Ends the innermost node that is open.
    pub fn close(&mut self) -> Result<()> {
        let at = self.open.pop().expect("a node is open");
        self.nodes[at].size = self.nodes.len() - at;
        if let Some(depth) = self.depth_of(at) {
            *depth -= 1;
        }
        match self.nodes[at].kind {
            // HTML that is left open ends with its list item or at the next heading, as it does on the page.
            Kind::Item | Kind::Heading(_) => self.open_html = Nesting::default(),
            Kind::Paragraph | Kind::Cell => {}
            _ => return Ok(()),
        }
        let is_within_limit = self.end_words();
        self.refuse_unless(is_within_limit, self.nodes[at].source.start)
    }

    /// Adds a node that has no others in it.
    pub fn leaf(&mut self, kind: Kind<'a>, source: Range<usize>) -> Result<()> {
        if let Kind::Html(html) | Kind::HtmlBlock(html) = &kind {
            for comment in pattern!(r"(?s)<!--(.*?)-->").captures_iter(html) {
                let offset = source.start + comment.get_match().start();
                // MDX hands its exports over as comments.
                if comment[1].starts_with(" export ") {
                    self.hidden_setting(&comment[1], offset);
                } else {
                    self.hidden_comment(&comment[1], offset);
                }
            }
        }
        match &kind {
            Kind::Html(tag) => self.tags_among_words.push(tag.to_string()),
            Kind::HtmlBlock(html) => {
                let is_within_limit =
                    self.open_html
                        .stays_within(MAX_NESTING, html, &UsedTags::All);
                self.refuse_unless(is_within_limit, source.start)?;
            }
            _ => {}
        }
        self.nodes.push(Stored {
            kind,
            source,
            size: 1,
        });
        Ok(())
    }

    /// Adds a node that has only this text in it.
    pub fn text_in(
        &mut self,
        kind: Kind<'a>,
        text: impl Into<Cow<'a, str>>,
        source: Range<usize>,
    ) -> Result<()> {
        self.open(kind, source.clone())?;
        self.leaf(Kind::Text(text.into()), source)?;
        self.close()
    }

    /// Adds a part of the text in which nothing is markup. A line end, with the space around it, is a soft break.
    pub fn words(&mut self, source: Range<usize>) -> Result<()> {
        let mut start = source.start;
        for gap in pattern!(r"[ \t]*\n\s*").find_iter(&self.text[source.clone()]) {
            let gap = source.start + gap.start()..source.start + gap.end();
            self.run_of_text(start..gap.start)?;
            start = gap.end;
            self.leaf(Kind::SoftBreak, gap)?;
        }
        self.run_of_text(start..source.end)
    }

    fn run_of_text(&mut self, source: Range<usize>) -> Result<()> {
        if source.is_empty() {
            return Ok(());
        }
        self.leaf(Kind::Text(self.text[source.clone()].into()), source)
    }

    /// Adds lines as a block of code, unless all are blank.
    pub fn preformatted(&mut self, language: &'a str, code: &[Line]) -> Result<()> {
        let code = &code[lines::count_while(code, Line::is_blank)..];
        if code.is_empty() {
            return Ok(());
        }
        let language = Some(language.into());
        self.text_in(
            Kind::CodeBlock { language },
            lines::preformatted(code),
            lines::source(code),
        )
    }

    pub fn is_in_list(&self) -> bool {
        let innermost = self.open.last().map(|&at| &self.nodes[at].kind);
        matches!(innermost, Some(Kind::List { .. }))
    }

    /// For a parser whose own calls may nest where no node does.
    pub fn refuse_depth(&self, depth: usize, offset: usize) -> Result<()> {
        self.refuse_unless(depth <= MAX_NESTING, offset)
    }

    /// Notes a likely typo at this place in the text. Past the first few, more would only bury them.
    pub fn report(&mut self, likely_typo: Diagnostic, offset: usize) {
        if self.likely_typos.len() < MAX_LIKELY_TYPOS {
            self.likely_typos
                .push(likely_typo.on_line(line_at(self.text, offset)));
        }
    }

    /// Takes a comment at this place in the text. It gives no node, but may mark a draft.
    pub fn hidden_comment(&mut self, comment: &str, offset: usize) {
        self.hidden(comment, offset, true);
    }

    /// The same for an attribute, a field or the like.
    pub fn hidden_setting(&mut self, setting: &str, offset: usize) {
        self.hidden(setting, offset, false);
    }

    fn hidden(&mut self, text: &str, offset: usize, is_comment: bool) {
        if marks_a_draft(text) {
            let mut open = self.open.iter().map(|&at| &self.nodes[at].kind);
            let is_in_list = open.any(|kind| *kind == Kind::Item);
            self.draft_marks.push((offset, is_comment, is_in_list));
        }
    }

    pub fn finish(self) -> Document<'a> {
        assert!(self.open.is_empty(), "every node is closed");
        let mut document = Document {
            text: self.text,
            nodes: self.nodes,
            line_ends: OnceLock::new(),
            likely_typos: self.likely_typos,
            draft_marks: Vec::new(),
        };
        for (offset, is_comment, is_in_list) in self.draft_marks {
            let line = document.line_at(offset);
            document.draft_marks.push(DraftMark {
                line,
                is_comment,
                is_in_list,
            });
        }
        document
    }

    /// The count that a node adds to while it is open. A list and its items are one level.
    fn depth_of(&mut self, node: usize) -> Option<&mut usize> {
        match self.nodes[node].kind {
            Kind::List { .. } | Kind::Quote | Kind::Alert(_) | Kind::Footnote(_) => {
                Some(&mut self.open_blocks)
            }
            Kind::Emphasis
            | Kind::Strong
            | Kind::Strikethrough
            | Kind::Link(_)
            | Kind::Image(_) => Some(&mut self.open_spans),
            _ => None,
        }
    }

    /// False if the tags among the words that just ended nest too deep.
    fn end_words(&mut self) -> bool {
        let tags = std::mem::take(&mut self.tags_among_words);
        let used = UsedTags::among(tags.iter().map(String::as_str));
        let mut nesting = Nesting::default();
        for tag in &tags {
            self.open_html.close_by(tag);
            if !nesting.stays_within(MAX_NESTING, tag, &used) {
                return false;
            }
        }
        true
    }

    fn refuse_unless(&self, is_within_limit: bool, offset: usize) -> Result<()> {
        if is_within_limit {
            return Ok(());
        }
        let message = format!(
            "quotes, lists or HTML tags are nested deeper than the limit of {MAX_NESTING} levels"
        );
        Err(Diagnostic::error(
            message,
            "reduce the nesting, or close any unclosed HTML tags",
        )
        .on_line(line_at(self.text, offset)))
    }
}
