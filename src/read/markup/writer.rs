//! Writes safe HTML and plain text at once. This file has the words; `blocks`, `links` and `raw` have the rest.

use super::Markup;
use super::fragment::{Emphasis, Fragment, Span, SpanKind};
use super::safe_html::{Attribute, SafeHtml};
use crate::model::mentions::{self, Found};
use crate::model::notes::{Link, Mention};
use crate::model::text::printable;
use crate::read::format::Node;

pub struct Writer<'a> {
    pub(super) markup: Markup<'a>,
    /// All but its HTML, which is in `html` until the end.
    pub(super) out: Fragment,
    pub(super) html: SafeHtml,
    /// Text is scanned in whole runs, because a parser cuts it at every bracket and escape.
    pending: String,
    /// While a link is open: the references in its label. They are shown after it, since links do not nest.
    pub(super) in_label: Option<Vec<Mention>>,
    /// The element that opened last and where its text starts, until any other markup follows.
    pub(super) last_opened: Option<(&'static str, usize)>,
    /// The node that is being written, if the text comes from a document.
    current: Option<Node<'a>>,
}

impl<'a> Writer<'a> {
    pub fn new(markup: Markup<'a>) -> Self {
        Self {
            markup,
            out: Fragment::default(),
            html: SafeHtml::default(),
            pending: String::new(),
            in_label: None,
            last_opened: None,
            current: None,
        }
    }

    /// Makes room for the output of this many bytes of source.
    pub fn reserve(&mut self, bytes: usize) {
        self.html.reserve(bytes);
        self.out.text.reserve(bytes);
    }

    /// Says where in its file the text stands from now on.
    pub fn move_to(&mut self, node: Node<'a>) {
        self.current = Some(node);
    }

    pub(super) fn line(&self) -> usize {
        self.current.map_or(1, |node| node.line())
    }

    pub fn finish(mut self) -> Fragment {
        self.close_link();
        let length = self.out.text.trim_end().len();
        self.out.text.truncate(length);
        let spans = self.out.spans.iter_mut().map(|span| &mut span.range);
        for range in spans.chain(&mut self.out.code_blocks) {
            *range = range.start.min(length)..range.end.min(length);
        }
        Fragment {
            rich: self.html.finish(),
            ..self.out
        }
    }

    /// Writes text in which nothing is markup, and finds the references in it.
    pub fn text(&mut self, text: &str) {
        self.pending.push_str(text);
    }

    /// Writes text that sets two things apart, and is no part of a reference on either side.
    pub fn separator(&mut self, text: &str) {
        self.flush();
        self.literal(text);
    }

    pub fn code(&mut self, code: &str) {
        self.open("code", &[]);
        self.literal(code);
        self.close("code");
        self.advisories_in_code(code);
    }

    pub(super) fn open(&mut self, name: &'static str, attributes: &[Attribute]) {
        self.flush();
        self.html.open(name, attributes);
        self.last_opened = Some((name, self.out.text.len()));
    }

    pub(super) fn close(&mut self, name: &'static str) {
        self.flush();
        self.html.close(name);
        if let Some((element @ ("strong" | "em" | "code"), start)) = self.last_opened.take() {
            self.out.emphases.push(Emphasis {
                range: start..self.out.text.len(),
                element,
            });
        }
    }

    /// Writes an element with no content, and what stands for it in the plain text.
    pub(super) fn empty(&mut self, name: &'static str, attributes: &[Attribute], text: &str) {
        self.flush();
        self.html.empty(name, attributes);
        self.last_opened = None;
        self.plain(text);
    }

    /// Writes the text that is pending.
    pub(super) fn flush(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        let mut pending = std::mem::take(&mut self.pending);
        let text = printable(&pending);
        let mut done = 0;
        for (range, found) in mentions::scan(&text, self.markup.trackers) {
            self.literal(&text[done..range.start]);
            done = range.end;
            self.found(found, &text[range]);
        }
        self.literal(&text[done..]);
        // The buffer is kept for the next run.
        pending.clear();
        self.pending = pending;
    }

    fn found(&mut self, found: Found, written: &str) {
        match (found, &mut self.in_label) {
            (Found::Emoji(emoji), _) => self.literal(emoji),
            (Found::Mention(mention), Some(in_label)) => {
                in_label.push(mention);
                self.literal(written);
            }
            (_, Some(_)) => self.literal(written),
            (Found::Mention(mention), None) => self.mention(mention, written),
            (Found::BareUrl(scheme), None) => self.link(&[scheme, written].concat(), written),
            (Found::Version(version), None) => {
                self.placeholder(Link::Version(version.into()), written)
            }
            (Found::Url(url), None) => self.bare_url(url),
            (Found::Author(name), None) => {
                let start = self.out.text.len();
                self.literal(written);
                self.span(start, SpanKind::Author(name.into()), true);
            }
        }
    }

    /// Marks the text from `start` up to here.
    pub(super) fn span(&mut self, start: usize, kind: SpanKind, is_bare: bool) {
        self.out.spans.push(Span {
            range: start..self.out.text.len(),
            kind,
            is_bare,
        });
    }

    /// Writes text as it is.
    pub fn literal(&mut self, text: &str) {
        self.html.text(text);
        self.plain(&printable(text));
    }

    /// Writes to the plain text alone, which has no blank lines, and no space at the start of a line.
    pub(super) fn plain(&mut self, text: &str) {
        let is_line_start = self.out.text.is_empty() || self.out.text.ends_with('\n');
        self.out.text.push_str(if is_line_start {
            text.trim_start()
        } else {
            text
        });
    }
}
