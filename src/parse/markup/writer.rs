//! Writes nodes as safe HTML and as plain text at once, and notes where the references stand.

use std::ops::Range;

use compact_str::CompactString;
use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, Event, LinkType, Tag};

use super::document::{Document, Node};
use super::highlight;
use super::html::{self, Piece, RawTag, UsedTags};
use super::mentions::{self, Found, mention_in_link, reference_in};
use super::safe_html::{Address, Attribute, SafeHtml, SafeUrl};
use crate::notes::{Link, Mention, Prose, Rich};
use crate::reference::{ForgePage, Reference, Repository};
use crate::text::{pattern, printable};

/// What may scroll sideways must be reachable by keyboard.
const FOCUSABLE: Attribute = ("tabindex", "0");

#[derive(Default)]
pub struct Fragment {
    pub rich: Rich,
    /// The words, with a line for each block.
    pub text: String,
    pub spans: Vec<Span>,
    pub emphases: Vec<Emphasis>,
    has_image: bool,
}

impl Fragment {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && !self.has_image
    }
}

impl From<Fragment> for Prose {
    fn from(fragment: Fragment) -> Self {
        Self {
            rich: fragment.rich,
            text: fragment.text,
        }
    }
}

/// A run of a fragment's text that is bold, italic or code, with no other markup in it.
pub struct Emphasis {
    pub range: Range<usize>,
    pub element: &'static str,
}

/// A place in a fragment's text that refers to something.
pub struct Span {
    pub range: Range<usize>,
    pub kind: SpanKind,
    /// Whether the text there is only the reference, and no part of a sentence.
    pub is_bare: bool,
}

pub enum SpanKind {
    /// The index of a mention among the fragment's holes.
    Reference(usize),
    Author(CompactString),
    Commit(CompactString),
}

pub struct Writer<'a> {
    document: &'a Document<'a>,
    /// All but its HTML, which is in `html` until the end.
    out: Fragment,
    html: SafeHtml,
    /// Text is scanned in whole runs, because the parser cuts it at every bracket and escape.
    pending: String,
    /// Inside a link, references are collected here and shown after it, since links do not nest.
    deferred: Option<Vec<Mention>>,
    /// The element that opened last and where its text starts, until any other markup follows.
    last_opened: Option<(&'static str, usize)>,
    offset: usize,
    columns: &'a [Alignment],
}

impl<'a> Writer<'a> {
    pub fn new(near: &Node<'a>) -> Self {
        let offset = near.events[0].range.start;
        Self {
            document: near.document(),
            out: Fragment::default(),
            pending: String::new(),
            deferred: None,
            last_opened: None,
            html: SafeHtml::default(),
            offset,
            columns: &[],
        }
    }

    /// Makes room for the output of this many bytes of source.
    pub fn reserve(&mut self, bytes: usize) {
        self.html.reserve(bytes);
        self.out.text.reserve(bytes);
    }

    pub fn finish(mut self) -> Fragment {
        self.flush();
        self.close_link();
        self.out.rich = self.html.finish();
        self.out.text.truncate(self.out.text.trim_end().len());
        let length = self.out.text.len();
        self.out
            .spans
            .iter_mut()
            .for_each(|span| span.range = span.range.start.min(length)..span.range.end.min(length));
        self.out
    }

    /// Writes text that sets two things apart, and is no part of a reference on either side.
    pub fn separator(&mut self, text: &str) {
        self.flush();
        self.literal(text);
    }

    /// Writes a further cell of a table's row, after the title of its column.
    pub fn field(&mut self, title: &str, content: impl Iterator<Item = Node<'a>>) {
        self.flush();
        self.html.text(" ");
        self.open("small", &[("class", "field")]);
        self.html.text(&format!("{title}: "));
        self.plain("\n");
        self.nodes(content);
        self.close("small");
    }

    fn open(&mut self, name: &'static str, attributes: &[Attribute]) {
        self.flush();
        self.html.open(name, attributes);
        self.last_opened = Some((name, self.out.text.len()));
    }

    fn close(&mut self, name: &'static str) {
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
    fn empty(&mut self, name: &'static str, attributes: &[Attribute], text: &str) {
        self.flush();
        self.html.empty(name, attributes);
        self.last_opened = None;
        self.plain(text);
    }

    /// Writes text in which nothing is Markdown.
    pub fn text(&mut self, text: &str) {
        self.pending.push_str(text);
    }

    pub fn code(&mut self, code: &str) {
        self.open("code", &[]);
        self.literal(code);
        self.close("code");
        self.mentions_in_code(code);
    }

    /// Writes `label` as a link to what it mentions.
    pub fn mention(&mut self, mention: Mention, label: &str) {
        self.flush();
        let (start, at) = (self.out.text.len(), self.html.holes().len());
        self.hole(Link::Mention(mention), label);
        self.span(start, SpanKind::Reference(at), true);
    }

    /// Writes a link whose label is plain text.
    pub fn link(&mut self, url: &str, label: &str) {
        self.linked(url, label, |writer| writer.literal(label));
    }

    pub fn nodes(&mut self, nodes: impl Iterator<Item = Node<'a>>) {
        let nodes: Vec<_> = nodes.collect();
        let used_tags = UsedTags::among(nodes.iter().filter_map(Node::inline_html));
        for node in nodes {
            self.node(node, &used_tags);
        }
    }

    fn node(&mut self, node: Node<'a>, used_tags: &UsedTags) {
        self.offset = node.events[0].range.start;
        match &node.events[0].event {
            Event::Start(tag) => self.element(node, tag),
            Event::Text(text) => self.text(text),
            Event::Code(code) => self.code(code),
            Event::InlineHtml(html) => self.raw_html(html, used_tags),
            Event::SoftBreak => self.text(" "),
            Event::HardBreak => self.empty("br", &[], " "),
            Event::Rule => self.empty("hr", &[], "\n"),
            Event::TaskListMarker(is_done) => self.checkbox(*is_done),
            Event::FootnoteReference(name) => self.footnote_mark(name),
            Event::End(_) | Event::Html(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {}
        }
    }

    fn element(&mut self, node: Node<'a>, tag: &'a Tag<'a>) {
        match tag {
            Tag::Paragraph => self.block(node, "p", &[]),
            // The page's outline is made of the note's own headings, not of those inside quotes and lists.
            Tag::Heading { .. } => {
                self.open("p", &[]);
                self.block(node, "strong", &[]);
                self.close("p");
            }
            Tag::BlockQuote(None) => self.block(node, "blockquote", &[]),
            Tag::BlockQuote(Some(kind)) => self.alert(node, *kind),
            Tag::List(None) => self.list(node, "ul", &[]),
            Tag::List(Some(start)) => self.list(node, "ol", &[("start", &start.to_string())]),
            Tag::Item => self.block(node, "div", &[]),
            Tag::FootnoteDefinition(name) => {
                self.open("div", &[("class", "footnote")]);
                self.plain("\n");
                self.footnote_mark(name);
                self.finish_block(node, "div");
            }
            Tag::Table(columns) => {
                self.columns = columns;
                self.block(node, "table", &[FOCUSABLE]);
            }
            Tag::TableHead => self.row(node, "th"),
            Tag::TableRow => self.row(node, "td"),
            Tag::CodeBlock(kind) => self.code_block(kind, &node.plain()),
            Tag::HtmlBlock => {
                let source: String = node.children().map(|line| line.source()).collect();
                self.raw_html(&source, &UsedTags::All);
            }
            Tag::Emphasis => self.inline(node, "em", &[]),
            Tag::Strong => self.inline(node, "strong", &[]),
            Tag::Strikethrough => self.inline(node, "del", &[]),
            Tag::Link {
                link_type: LinkType::Email,
                dest_url,
                ..
            } => self.link(&format!("mailto:{dest_url}"), dest_url),
            Tag::Link {
                link_type: LinkType::Autolink,
                dest_url,
                ..
            } => self.link(dest_url, dest_url),
            Tag::Link { dest_url, .. } => self.linked(dest_url, &node.plain(), |writer| {
                writer.nodes(node.children())
            }),
            Tag::Image { dest_url, .. } => self.image(dest_url, &node.plain(), None),
            _ => self.nodes(node.children()),
        }
    }

    fn block(&mut self, node: Node<'a>, name: &'static str, attributes: &[Attribute]) {
        self.open(name, attributes);
        self.finish_block(node, name);
    }

    /// Writes the content of a block that is open, and closes it.
    fn finish_block(&mut self, node: Node<'a>, name: &'static str) {
        self.plain("\n");
        self.nodes(node.children());
        self.close(name);
        self.plain("\n");
    }

    fn alert(&mut self, node: Node<'a>, kind: BlockQuoteKind) {
        let title = alert_title(kind);
        self.open(
            "blockquote",
            &[("class", &format!("markdown-alert-{}", title.to_lowercase()))],
        );
        self.open("p", &[("class", "markdown-alert-title")]);
        self.html.text(title);
        self.close("p");
        self.finish_block(node, "blockquote");
    }

    fn list(&mut self, list: Node<'a>, name: &'static str, attributes: &[Attribute]) {
        self.open(name, attributes);
        self.plain("\n");
        for item in list.children() {
            self.block(item, "li", &[]);
        }
        self.close(name);
    }

    fn inline(&mut self, node: Node<'a>, name: &'static str, attributes: &[Attribute]) {
        self.open(name, attributes);
        self.nodes(node.children());
        self.close(name);
    }

    fn row(&mut self, row: Node<'a>, cell_name: &'static str) {
        self.open("tr", &[]);
        self.plain("\n");
        for (cell, alignment) in row.children().zip(self.columns) {
            let attributes: &[Attribute] = match alignment {
                Alignment::Center => &[("align", "center")],
                Alignment::Right => &[("align", "right")],
                Alignment::Left | Alignment::None => &[],
            };
            let name = if cell.children().next().is_some() {
                cell_name
            } else {
                "td"
            };
            self.inline(cell, name, attributes);
            self.plain(" ");
        }
        self.close("tr");
    }

    fn checkbox(&mut self, is_done: bool) {
        let attributes: &[Attribute] = if is_done {
            &[
                ("type", "checkbox"),
                ("checked", ""),
                ("disabled", ""),
                ("aria-label", "done"),
            ]
        } else {
            &[
                ("type", "checkbox"),
                ("disabled", ""),
                ("aria-label", "to do"),
            ]
        };
        self.empty("input", attributes, "");
        self.html.text(" ");
    }

    fn footnote_mark(&mut self, name: &str) {
        self.open("sup", &[]);
        self.literal(&format!("[{name}]"));
        self.close("sup");
    }

    fn code_block(&mut self, kind: &CodeBlockKind, code: &str) {
        self.open("pre", &[FOCUSABLE]);
        self.html.open("code", &[]);
        self.plain("\n");
        let language = if let CodeBlockKind::Fenced(language) = kind {
            language
        } else {
            ""
        };
        highlight::write(&mut self.html, language, code);
        self.plain(code);
        self.close("pre");
        self.plain("\n");
        self.mentions_in_code(code);
    }

    /// Code is full of things that look like keys, but an advisory's id is never anything else.
    fn mentions_in_code(&mut self, code: &str) {
        for (_, found) in mentions::scan(code, &[]) {
            match (found, &mut self.deferred) {
                (Found::Mention(mention), Some(deferred)) if mention.reference.is_advisory() => {
                    deferred.push(mention)
                }
                (Found::Mention(mention), None) if mention.reference.is_advisory() => {
                    self.hole(Link::Mention(mention), "")
                }
                _ => {}
            }
        }
    }

    pub fn raw_html(&mut self, source: &str, used_tags: &UsedTags) {
        for piece in html::pieces(source) {
            match piece {
                Piece::Text(text) => self.text(&html_escape::decode_html_entities(text)),
                Piece::Open(tag) if used_tags.includes(tag.name) => self.open_raw(&tag),
                Piece::Open(tag) => self.text(tag.source),
                Piece::Close(name) => self.close_raw(name),
            }
        }
    }

    fn open_raw(&mut self, tag: &RawTag) {
        self.flush();
        match tag.name {
            "a" => {
                if let Some(url) = tag.attribute("href") {
                    self.open_link(&url, "");
                }
            }
            "img" => match tag.attribute("src") {
                Some(url) => self.image(
                    &url,
                    &tag.attribute("alt").unwrap_or_default(),
                    tag.attribute("width"),
                ),
                None => self.text(tag.source),
            },
            name if html::is_unwrapped(name) => {}
            name if html::is_empty_element(name) => self.empty(name, &[], ""),
            name if html::is_heading(name) => {
                self.open("p", &[]);
                self.open("strong", &[]);
            }
            name => {
                let harmless = tag.harmless_attributes();
                let mut attributes: Vec<_> = harmless
                    .iter()
                    .map(|(name, value)| (*name, value.as_str()))
                    .collect();
                if matches!(name, "pre" | "table") {
                    attributes.push(FOCUSABLE);
                }
                self.open(name, &attributes);
            }
        }
        self.part_words_at(tag.name);
    }

    fn close_raw(&mut self, name: &'static str) {
        match name {
            "a" => self.close_link(),
            "br" => self.empty("br", &[], ""),
            _ if html::is_heading(name) => self.close("p"),
            _ => self.close(name),
        }
        self.part_words_at(name);
    }

    /// The words on either side of some tags do not run together.
    fn part_words_at(&mut self, name: &str) {
        if html::is_heading(name)
            || matches!(name, "br" | "p" | "li" | "td" | "th" | "div" | "summary")
        {
            self.plain(" ");
        }
    }

    fn image(&mut self, url: &str, description: &str, width: Option<String>) {
        self.flush();
        let url = printable(url.trim());
        let Some(address) = self.address(&url) else {
            return self.literal(description);
        };
        let mut attributes = vec![("alt", description)];
        if let Some(width) = width
            .as_deref()
            .filter(|width| width.parse::<u32>().is_ok())
        {
            attributes.push(("width", width));
        }
        attributes.push(("loading", "lazy"));
        self.html.image(address, &attributes);
        self.out.has_image = true;
        self.last_opened = None;
    }

    /// `None` for an address whose scheme could run code.
    fn address<'u>(&self, url: &'u str) -> Option<Address<'u>> {
        if let Some(url) = SafeUrl::new(url) {
            return Some(Address::Known(url));
        }
        if url.is_empty() || pattern!(r"^[^/?#]*:").is_match(url) {
            return None;
        }
        Some(Address::Later(Link::Local {
            target: url.to_owned(),
            line: self.document.line_at(self.offset),
        }))
    }

    fn linked(&mut self, url: &str, label: &str, write_label: impl FnOnce(&mut Self)) {
        self.flush();
        let start = self.out.text.len();
        let kind = self.open_link(url, label);
        write_label(self);
        self.flush();
        if let Some(kind) = kind {
            let is_bare = label == url
                || pattern!(r"^\W*((?i:pr|issue|bug) )?([^\s]*[0-9]|[0-9a-f]{7,}|@\S+)\W*$")
                    .is_match(label)
                || matches!(kind, SpanKind::Author(_));
            self.span(start, kind, is_bare);
        }
        self.close_link();
    }

    fn open_link(&mut self, url: &str, label: &str) -> Option<SpanKind> {
        self.close_link();
        let url = &*printable(url);
        let kind = if let Some(mention) = mention_in_link(label, url) {
            self.html.open_link(Address::Later(Link::Mention(mention)));
            Some(SpanKind::Reference(self.html.holes().len() - 1))
        } else {
            self.html.open_link(self.address(url.trim())?);
            let profile = pattern!(r"^https://[^/]*git[^/]+/(?:apps/)?([\w-]+)/?$").captures(url);
            match Repository::locate(url) {
                Some((_, ForgePage::Commit(hash))) => Some(SpanKind::Commit(hash.into())),
                _ => profile
                    .filter(|it| label.trim_start_matches('@').starts_with(&it[1]))
                    .map(|_| SpanKind::Author(label.trim_start_matches('@').into())),
            }
        };
        self.last_opened = None;
        self.deferred = Some(Vec::new());
        kind
    }

    fn close_link(&mut self) {
        self.flush();
        let Some(deferred) = self.deferred.take() else {
            return;
        };
        self.html.close_link();
        if deferred.is_empty() {
            return;
        }
        let last_mention = self
            .html
            .holes()
            .iter()
            .rev()
            .find_map(|hole| hole.link.mention());
        let own = last_mention.map(|mention| mention.reference.clone());
        // A number in a label repeats its link, rightly or not. An advisory or a key there is news.
        for mention in deferred.into_iter().filter(|it| {
            !matches!(it.reference, Reference::Forge(_)) && Some(&it.reference) != own.as_ref()
        }) {
            self.hole(Link::Mention(mention), "");
        }
    }

    fn flush(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        let mut pending = std::mem::take(&mut self.pending);
        let text = printable(&pending);
        let mut done = 0;
        for (range, found) in mentions::scan(&text, self.document.trackers()) {
            self.literal(&text[done..range.start]);
            let (label, start) = (&text[range.clone()], self.out.text.len());
            done = range.end;
            match (found, &mut self.deferred) {
                (Found::Emoji(emoji), _) => self.literal(emoji),
                (found, Some(deferred)) => {
                    deferred.extend(if let Found::Mention(mention) = found {
                        Some(mention)
                    } else {
                        None
                    });
                    self.literal(label);
                }
                (Found::Mention(mention), None) => self.mention(mention, label),
                (Found::Version(version), None) => self.hole(Link::Version(version.into()), label),
                // A forge shortens the URL of one of its own pages, and so do we.
                (Found::Url(url), None) => match reference_in(url) {
                    Some(reference @ Reference::Forge(_)) => {
                        self.linked(url, url, |writer| writer.literal(&reference.to_string()))
                    }
                    _ => self.link(url, url),
                },
                (Found::Author(name), None) => {
                    self.literal(label);
                    self.span(start, SpanKind::Author(name.into()), true);
                }
            }
        }
        self.literal(&text[done..]);
        pending.clear();
        self.pending = pending;
    }

    fn hole(&mut self, link: Link, label: &str) {
        self.html.open_link(Address::Later(link));
        self.literal(label);
        self.html.close_link();
        self.last_opened = None;
    }

    fn span(&mut self, start: usize, kind: SpanKind, is_bare: bool) {
        self.out.spans.push(Span {
            range: start..self.out.text.len(),
            kind,
            is_bare,
        });
    }

    fn literal(&mut self, text: &str) {
        let text = printable(text);
        self.html.text(&text);
        self.plain(&text);
    }

    /// The plain text has no blank lines, and no space at the start of a line.
    fn plain(&mut self, text: &str) {
        let is_line_start = self.out.text.is_empty() || self.out.text.ends_with('\n');
        self.out.text.push_str(if is_line_start {
            text.trim_start()
        } else {
            text
        });
    }
}

fn alert_title(kind: BlockQuoteKind) -> &'static str {
    match kind {
        BlockQuoteKind::Note => "Note",
        BlockQuoteKind::Tip => "Tip",
        BlockQuoteKind::Important => "Important",
        BlockQuoteKind::Warning => "Warning",
        BlockQuoteKind::Caution => "Caution",
    }
}
