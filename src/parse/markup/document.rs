//! pulldown-cmark's events, kept in one list and walked as a tree.

use std::ops::Range;
use std::sync::OnceLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::nesting::{Depth, too_deep};
use crate::config::Tracker;
use crate::diagnostic::{Diagnostic, Result};
use crate::text::{line_at, one_line, pattern};

const MAX_LINE_BYTES: usize = 1 << 20;

pub struct Document<'a> {
    text: &'a str,
    events: Vec<Located<'a>>,
    trackers: &'a [Tracker],
    line_starts: OnceLock<Vec<usize>>,
}

pub(super) struct Located<'a> {
    pub event: Event<'a>,
    pub range: Range<usize>,
    /// How many events the node that starts here has.
    length: usize,
}

/// An element with all that is in it, or a single piece of text.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    document: &'a Document<'a>,
    pub(super) events: &'a [Located<'a>],
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str, trackers: &'a [Tracker]) -> Result<Self> {
        if text.len() > MAX_LINE_BYTES
            && let Some(long) = text
                .split('\n')
                .position(|line| line.len() > MAX_LINE_BYTES)
        {
            return Err(Diagnostic::error(
                "this line is longer than the limit of 1 MiB",
                "break it into shorter lines",
            )
            .on_line(long + 1));
        }
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_GFM;
        let mut events: Vec<Located> = Vec::with_capacity(text.len() / 24);
        let mut open = Vec::new();
        let mut depth = Depth::default();
        for (mut event, range) in Parser::new_ext(text, options).into_offset_iter() {
            match &mut event {
                Event::Start(_) => open.push(events.len()),
                Event::End(_) => {
                    let start = open.pop().expect("events are balanced");
                    events[start].length = events.len() + 1 - start;
                }
                // An entity such as `&#10;` or `&#27;` can spell what the file itself may not hold.
                Event::Text(words)
                    if text[range.clone()].starts_with('&') && **words != text[range.clone()] =>
                {
                    *words = one_line(words).into_owned().into();
                }
                _ => {}
            }
            if !depth.stays_within_limit(&event) {
                return Err(too_deep(line_at(text, range.start)));
            }
            events.push(Located {
                event,
                range,
                length: 1,
            });
        }
        Ok(Self {
            text,
            events,
            trackers,
            line_starts: OnceLock::new(),
        })
    }

    pub fn blocks(&self) -> Vec<Node<'_>> {
        self.nodes(&self.events).collect()
    }

    fn nodes(&'a self, mut events: &'a [Located<'a>]) -> impl Iterator<Item = Node<'a>> {
        std::iter::from_fn(move || {
            Some(Node {
                document: self,
                events: events.split_off(..events.first()?.length)?,
            })
        })
    }

    pub(super) fn line_at(&self, offset: usize) -> usize {
        let starts = self
            .line_starts
            .get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        1 + starts.partition_point(|&start| start < offset)
    }

    pub(super) fn trackers(&self) -> &[Tracker] {
        self.trackers
    }
}

impl<'a> Node<'a> {
    pub(super) fn document(&self) -> &'a Document<'a> {
        self.document
    }

    fn tag(&self) -> Option<&'a Tag<'a>> {
        match &self.events[0].event {
            Event::Start(tag) => Some(tag),
            _ => None,
        }
    }

    pub fn children(&self) -> impl Iterator<Item = Self> + use<'a> {
        self.document.nodes(
            self.events
                .get(1..self.events.len() - 1)
                .unwrap_or_default(),
        )
    }

    /// The node as it is written in the file.
    pub fn source(&self) -> &'a str {
        &self.document.text[self.events[0].range.clone()]
    }

    pub fn line(&self) -> usize {
        self.document.line_at(self.events[0].range.start)
    }

    /// The words without their markup.
    pub fn plain(&self) -> String {
        let pieces = self.events.iter().map(|located| match &located.event {
            Event::Text(text) | Event::Code(text) => text,
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph | TagEnd::Item) => {
                "\n"
            }
            _ => "",
        });
        pieces.collect()
    }

    pub fn urls(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.events
            .iter()
            .filter_map(|located| match &located.event {
                Event::Start(Tag::Link { dest_url, .. }) => Some(&**dest_url),
                _ => None,
            })
    }

    pub fn heading_level(&self) -> Option<u8> {
        match self.tag()? {
            Tag::Heading { level, .. } => Some(*level as u8),
            _ => None,
        }
    }

    /// The first number of an ordered list.
    pub fn list_start(&self) -> Option<u64> {
        match self.tag()? {
            Tag::List(start) => *start,
            _ => None,
        }
    }

    /// The source of a block of raw HTML.
    pub fn html(&self) -> Option<&'a str> {
        matches!(self.tag()?, Tag::HtmlBlock).then(|| self.source())
    }

    /// The source of a tag or a comment that stands among words.
    pub(super) fn inline_html(&self) -> Option<&'a str> {
        match &self.events[0].event {
            Event::InlineHtml(html) => Some(html),
            _ => None,
        }
    }

    pub fn is_fenced_code(&self) -> bool {
        matches!(self.tag(), Some(Tag::CodeBlock(kind)) if kind.is_fenced())
    }

    pub fn is_list(&self) -> bool {
        matches!(self.tag(), Some(Tag::List(_)))
    }

    pub fn is_paragraph(&self) -> bool {
        matches!(self.tag(), Some(Tag::Paragraph))
    }

    pub fn is_quote(&self) -> bool {
        matches!(self.tag(), Some(Tag::BlockQuote(_)))
    }

    pub fn is_table(&self) -> bool {
        matches!(self.tag(), Some(Tag::Table(_)))
    }

    pub fn is_rule(&self) -> bool {
        self.events[0].event == Event::Rule
    }

    pub fn is_emphasised(&self) -> bool {
        matches!(
            self.events[0].event,
            Event::Start(Tag::Strong | Tag::Emphasis) | Event::Code(_)
        )
    }

    pub fn is_struck_through(&self) -> bool {
        self.events.iter().any(|located| match &located.event {
            Event::Start(Tag::Strikethrough) => true,
            Event::InlineHtml(html) => pattern!(r"(?i)^<(s|del|strike)>").is_match(html),
            _ => false,
        })
    }

    /// Whether every word is the label of a link.
    pub fn is_only_links(&self) -> bool {
        match &self.events[0].event {
            Event::Start(Tag::Link { .. }) => true,
            Event::Text(text) | Event::Code(text) => text.trim().is_empty(),
            _ => self.children().all(|child| child.is_only_links()),
        }
    }
}
