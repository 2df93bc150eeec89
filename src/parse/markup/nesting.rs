//! The limit on nesting, which keeps every walk through a document shallow.

use pulldown_cmark::{CowStr, Event, TagEnd};

use super::html::{Nesting, UsedTags};
use crate::diagnostic::Diagnostic;

/// For each of: lists and quotes, emphasis and links, and tags of HTML.
const MAX_NESTING: usize = 100;

pub fn too_deep(line: usize) -> Diagnostic {
    let message =
        format!("quotes, lists or tags are nested deeper than the limit of {MAX_NESTING} levels");
    Diagnostic::error(message, "flatten them, or close the tags").on_line(line)
}

/// How deep a document is, as its events go by.
#[derive(Default)]
pub struct Depth<'a> {
    blocks: usize,
    spans: usize,
    /// Blocks of HTML may open a tag and close it several blocks later.
    html_blocks: Nesting,
    html_block: String,
    /// The tags among the words of the current block. Only its end shows which of them are more than text.
    tags_among_words: Vec<CowStr<'a>>,
}

impl<'a> Depth<'a> {
    pub fn stays_within_limit(&mut self, event: &Event<'a>) -> bool {
        match event {
            Event::Start(tag) => {
                if let Some(count) = self.count_of(tag.to_end()) {
                    *count += 1;
                }
            }
            Event::End(tag) => return self.end(*tag),
            Event::Html(line) => self.html_block.push_str(line),
            Event::InlineHtml(tag) => self.tags_among_words.push(tag.clone()),
            _ => {}
        }
        self.blocks.max(self.spans) <= MAX_NESTING
    }

    fn end(&mut self, tag: TagEnd) -> bool {
        if let Some(count) = self.count_of(tag) {
            *count -= 1;
        }
        match tag {
            TagEnd::HtmlBlock => {
                let source = std::mem::take(&mut self.html_block);
                self.html_blocks
                    .stays_within(MAX_NESTING, &source, &UsedTags::All)
            }
            // HTML that is left open ends with its list item or at the next heading, as it does on the page.
            TagEnd::Item | TagEnd::Heading(_) => {
                self.html_blocks = Nesting::default();
                self.end_words()
            }
            TagEnd::Paragraph | TagEnd::TableCell => self.end_words(),
            _ => true,
        }
    }

    fn end_words(&mut self) -> bool {
        let tags = std::mem::take(&mut self.tags_among_words);
        let used = UsedTags::among(tags.iter().map(|tag| &**tag));
        let mut nesting = Nesting::default();
        tags.iter().all(|tag| {
            self.html_blocks.close_by(tag);
            nesting.stays_within(MAX_NESTING, tag, &used)
        })
    }

    /// A list and its items are one level.
    fn count_of(&mut self, tag: TagEnd) -> Option<&mut usize> {
        match tag {
            TagEnd::List(_) | TagEnd::BlockQuote(_) | TagEnd::FootnoteDefinition => {
                Some(&mut self.blocks)
            }
            TagEnd::Emphasis
            | TagEnd::Strong
            | TagEnd::Strikethrough
            | TagEnd::Link
            | TagEnd::Image => Some(&mut self.spans),
            _ => None,
        }
    }
}
