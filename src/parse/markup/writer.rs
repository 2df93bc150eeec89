//! Writes nodes as safe HTML and as plain text at once, and notes where the references stand.

use std::ops::Range;

use compact_str::CompactString;
use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, Event, LinkType, Tag};

use super::document::{Document, Node};
use super::highlight;
use super::html::{self, Piece};
use super::mentions::{self, Found, mention_in_link, reference_in};
use crate::notes::{Link, Mention, Rich};
use crate::reference::{ForgePage, Reference, Repository};
use crate::text::{escape_html, pattern, printable};

#[derive(Default)]
pub struct Fragment {
    pub rich: Rich,
    /// The words, with a line for each block.
    pub text: String,
    pub spans: Vec<Span>,
}

/// A place in a fragment's text that refers to something.
pub struct Span {
    pub range: Range<usize>,
    pub kind: SpanKind,
    /// Whether the text there is only the reference, and no part of a sentence.
    pub is_bare: bool,
}

pub enum SpanKind {
    /// The index of a mention among the fragment's links.
    Reference(usize),
    Author(CompactString),
    Commit(CompactString),
}

pub struct Writer<'a> {
    document: &'a Document<'a>,
    out: Fragment,
    /// Text is scanned in whole runs, because the parser cuts it at every bracket and escape.
    pending: String,
    /// Inside a link, references are collected here and shown after it, since links do not nest.
    deferred: Option<Vec<Mention>>,
    has_raw_html: bool,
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
            has_raw_html: false,
            offset,
            columns: &[],
        }
    }

    /// Makes room for the output of this many bytes of source.
    pub fn reserve(&mut self, bytes: usize) {
        self.out.rich.html.reserve(bytes);
        self.out.text.reserve(bytes);
    }

    pub fn finish(mut self) -> Fragment {
        self.flush();
        self.close_link();
        if self.has_raw_html {
            self.out.rich.html = html::sanitize(&self.out.rich.html);
        }
        self.out.text.truncate(self.out.text.trim_end().len());
        let length = self.out.text.len();
        self.out
            .spans
            .iter_mut()
            .for_each(|span| span.range = span.range.start.min(length)..span.range.end.min(length));
        self.out
    }

    /// Writes HTML that relsite made itself, and what stands for it in the plain text.
    pub fn markup(&mut self, html: &str, text: &str) {
        self.flush();
        self.out.rich.html.push_str(html);
        self.plain(text);
    }

    /// Writes text in which nothing is Markdown.
    pub fn text(&mut self, text: &str) {
        self.pending.push_str(text);
    }

    pub fn code(&mut self, code: &str) {
        self.markup("<code>", "");
        self.literal(code);
        self.markup("</code>", "");
        self.mentions_in_code(code);
    }

    /// Writes `label` as a link to what it mentions.
    pub fn mention(&mut self, mention: Mention, label: &str) {
        self.flush();
        let (start, at) = (self.out.text.len(), self.out.rich.links.len());
        self.hole(Link::Mention(mention), label);
        self.span(start, SpanKind::Reference(at), true);
    }

    /// Writes a link whose label is plain text.
    pub fn link(&mut self, url: &str, label: &str) {
        self.linked(url, label, |writer| writer.literal(label));
    }

    pub fn nodes(&mut self, nodes: impl Iterator<Item = Node<'a>>) {
        let nodes: Vec<_> = nodes.collect();
        let raw = |node: &Node<'a>| match &node.events[0].event {
            Event::InlineHtml(html) if html.starts_with("</") => html.to_ascii_lowercase(),
            _ => String::new(),
        };
        let closing_tags: String =
            nodes.iter().map(raw).collect::<std::collections::BTreeSet<_>>().into_iter().take(100).collect();
        for node in nodes {
            self.node(node, &closing_tags);
        }
    }

    fn node(&mut self, node: Node<'a>, closing_tags: &str) {
        self.offset = node.events[0].range.start;
        match &node.events[0].event {
            Event::Start(tag) => self.element(node, tag),
            Event::Text(text) => self.text(text),
            Event::Code(code) => self.code(code),
            Event::InlineHtml(html) => self.raw_html(html, closing_tags),
            Event::SoftBreak => self.text(" "),
            Event::HardBreak => self.markup("<br>", " "),
            Event::Rule => self.markup("<hr>", "\n"),
            Event::TaskListMarker(true) => {
                self.markup("<input type=\"checkbox\" checked disabled aria-label=\"done\"> ", "")
            }
            Event::TaskListMarker(false) => self.markup("<input type=\"checkbox\" disabled aria-label=\"to do\"> ", ""),
            Event::FootnoteReference(name) => self.footnote_mark(name),
            Event::End(_) | Event::Html(_) | Event::InlineMath(_) | Event::DisplayMath(_) => {}
        }
    }

    fn element(&mut self, node: Node<'a>, tag: &'a Tag<'a>) {
        match tag {
            Tag::Paragraph => self.block(node, "<p>", "</p>"),
            // The page's outline is made of the note's own headings, not of those inside quotes and lists.
            Tag::Heading { .. } => self.block(node, "<p><strong>", "</strong></p>"),
            Tag::BlockQuote(None) => self.block(node, "<blockquote>", "</blockquote>"),
            Tag::BlockQuote(Some(kind)) => self.block(node, &alert(*kind), "</blockquote>"),
            Tag::List(None) => self.list(node, "<ul>", "</ul>"),
            Tag::List(Some(start)) => self.list(node, &format!("<ol start=\"{start}\">"), "</ol>"),
            Tag::Item => self.block(node, "<div>", "</div>"),
            Tag::FootnoteDefinition(name) => {
                self.markup("<div class=\"footnote\">", "\n");
                self.footnote_mark(name);
                self.block(node, "", "</div>");
            }
            Tag::Table(columns) => {
                self.columns = columns;
                self.block(node, "<table tabindex=\"0\">", "</table>");
            }
            Tag::TableHead => self.row(node, "th"),
            Tag::TableRow => self.row(node, "td"),
            Tag::CodeBlock(kind) => self.code_block(kind, &printable(&node.plain())),
            Tag::HtmlBlock => {
                let source: String = node.children().map(|line| line.source()).collect();
                self.raw_html(&source, "*");
            }
            Tag::Emphasis => self.inline(node, "<em>", "</em>"),
            Tag::Strong => self.inline(node, "<strong>", "</strong>"),
            Tag::Strikethrough => self.inline(node, "<del>", "</del>"),
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                self.link(&format!("mailto:{dest_url}"), dest_url)
            }
            Tag::Link { link_type: LinkType::Autolink, dest_url, .. } => self.link(dest_url, dest_url),
            Tag::Link { dest_url, .. } => self.linked(dest_url, &node.plain(), |writer| writer.nodes(node.children())),
            Tag::Image { dest_url, .. } => self.image(dest_url, &node.plain(), None),
            _ => self.inline(node, "", ""),
        }
    }

    fn block(&mut self, node: Node<'a>, opening: &str, closing: &str) {
        self.markup(opening, "\n");
        self.nodes(node.children());
        self.markup(closing, "\n");
    }

    fn list(&mut self, list: Node<'a>, opening: &str, closing: &str) {
        self.markup(opening, "\n");
        list.children().for_each(|item| self.block(item, "<li>", "</li>"));
        self.markup(closing, "");
    }

    fn inline(&mut self, node: Node<'a>, opening: &str, closing: &str) {
        self.markup(opening, "");
        self.nodes(node.children());
        self.markup(closing, "");
    }

    fn row(&mut self, row: Node<'a>, cell_tag: &str) {
        self.markup("<tr>", "\n");
        for (cell, alignment) in row.children().zip(self.columns) {
            let align = match alignment {
                Alignment::Center => " align=\"center\"",
                Alignment::Right => " align=\"right\"",
                Alignment::Left | Alignment::None => "",
            };
            let tag = if cell.children().next().is_some() { cell_tag } else { "td" };
            self.inline(cell, &format!("<{tag}{align}>"), &format!("</{tag}>"));
            self.plain(" ");
        }
        self.markup("</tr>", "");
    }

    fn footnote_mark(&mut self, name: &str) {
        self.markup("<sup>[", "[");
        self.literal(name);
        self.markup("]</sup>", "]");
    }

    fn code_block(&mut self, kind: &CodeBlockKind, code: &str) {
        self.markup("<pre tabindex=\"0\"><code>", "\n");
        let language = if let CodeBlockKind::Fenced(language) = kind { language } else { "" };
        highlight::write(&mut self.out.rich.html, language, code);
        self.plain(code);
        self.markup("</code></pre>", "\n");
        self.mentions_in_code(code);
    }

    /// Code is full of things that look like keys, but an advisory's id is never anything else.
    fn mentions_in_code(&mut self, code: &str) {
        for (_, found) in mentions::scan(code, &[]) {
            match (found, &mut self.deferred) {
                (Found::Mention(mention), Some(deferred)) if mention.reference.is_advisory() => deferred.push(mention),
                (Found::Mention(mention), None) if mention.reference.is_advisory() => {
                    self.hole(Link::Mention(mention), "")
                }
                _ => {}
            }
        }
    }

    /// Writes raw HTML. An opening tag counts only if `closing_tags` has its end or is `*`: a title such as
    /// "Support <details> blocks" speaks of a tag and does not use one.
    pub fn raw_html(&mut self, source: &str, closing_tags: &str) {
        for piece in html::pieces(source) {
            let (name, is_closing, source) = match piece {
                Piece::Tag { name, is_closing, source } => (name, is_closing, source),
                Piece::Text(text) => {
                    self.text(&html_escape::decode_html_entities(text));
                    continue;
                }
            };
            if !is_closing
                && !html::is_void(&name)
                && closing_tags != "*"
                && !closing_tags.contains(&format!("</{name}"))
            {
                self.text(source);
                continue;
            }
            self.flush();
            self.has_raw_html = true;
            match (name.as_str(), is_closing) {
                ("a", true) => self.close_link(),
                ("a", false) => _ = html::attribute(source, "href").map(|url| self.open_link(&url, "")),
                ("img", _) => match html::attribute(source, "src") {
                    Some(url) => self.image(
                        &url,
                        &html::attribute(source, "alt").unwrap_or_default(),
                        html::attribute(source, "width"),
                    ),
                    None => self.text(source),
                },
                ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", _) => {
                    self.markup(if is_closing { "</strong></p>" } else { "<p><strong>" }, " ")
                }
                ("br" | "p" | "li" | "td" | "th" | "div" | "summary", _) => self.markup(source, " "),
                _ => self.markup(source, ""),
            }
        }
    }

    fn image(&mut self, url: &str, description: &str, width: Option<String>) {
        self.flush();
        let Some(opened) = self.open_url("img", "src", url) else { return self.literal(description) };
        opened.push_str(" alt=\"");
        escape_html(opened, &printable(description));
        opened.extend(width.filter(|width| width.parse::<u32>().is_ok()).map(|width| format!("\" width=\"{width}")));
        opened.push_str("\" loading=\"lazy\">");
    }

    /// Opens a tag that leads to `url`, unless its scheme could run code.
    fn open_url(&mut self, tag: &str, attribute: &str, url: &str) -> Option<&mut String> {
        let url = printable(url.trim());
        if pattern!(r"(?i)^(https?://|mailto:|/)").is_match(&url) {
            let html = &mut self.out.rich.html;
            html.extend(["<", tag, " ", attribute, "=\""]);
            pulldown_cmark_escape::escape_href(&mut *html, &url).expect("a String accepts every write");
            html.push('"');
        } else if url.is_empty() || pattern!(r"^[^/?#]*:").is_match(&url) {
            return None;
        } else {
            let line = self.document.line_at(self.offset);
            self.out.rich.open_hole(tag, Link::Local { target: url.into_owned(), line });
        }
        Some(&mut self.out.rich.html)
    }

    fn linked(&mut self, url: &str, label: &str, write_label: impl FnOnce(&mut Self)) {
        self.flush();
        let start = self.out.text.len();
        let kind = self.open_link(url, label);
        write_label(self);
        self.flush();
        if let Some(kind) = kind {
            let is_bare = label == url
                || pattern!(r"^\W*((?i:pr|issue|bug) )?([^\s]*[0-9]|[0-9a-f]{7,}|@\S+)\W*$").is_match(label)
                || matches!(kind, SpanKind::Author(_));
            self.span(start, kind, is_bare);
        }
        self.close_link();
    }

    fn open_link(&mut self, url: &str, label: &str) -> Option<SpanKind> {
        self.close_link();
        let url = &*printable(url);
        let kind = if let Some(mention) = mention_in_link(label, url) {
            self.out.rich.open_hole("a", Link::Mention(mention));
            Some(SpanKind::Reference(self.out.rich.links.len() - 1))
        } else {
            self.open_url("a", "href", url)?;
            let profile = pattern!(r"^https://[^/]*git[^/]+/(?:apps/)?([\w-]+)/?$").captures(url);
            match Repository::locate(url) {
                Some((_, ForgePage::Commit(hash))) => Some(SpanKind::Commit(hash.into())),
                _ => profile
                    .filter(|it| label.trim_start_matches('@').starts_with(&it[1]))
                    .map(|_| SpanKind::Author(label.trim_start_matches('@').into())),
            }
        };
        self.out.rich.html.push('>');
        self.deferred = Some(Vec::new());
        kind
    }

    fn close_link(&mut self) {
        self.flush();
        let Some(deferred) = self.deferred.take() else { return };
        self.out.rich.html.push_str("</a>");
        let own = self.out.rich.mentions().next_back().map(|mention| mention.reference.clone());
        // A number in a label repeats its link, rightly or not. An advisory or a key there is news.
        for mention in deferred
            .into_iter()
            .filter(|it| !matches!(it.reference, Reference::Forge(_)) && Some(&it.reference) != own.as_ref())
        {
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
                    deferred.extend(if let Found::Mention(mention) = found { Some(mention) } else { None });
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
        self.out.rich.open_hole("a", link);
        self.out.rich.html.push('>');
        self.literal(label);
        self.out.rich.html.push_str("</a>");
    }

    fn span(&mut self, start: usize, kind: SpanKind, is_bare: bool) {
        self.out.spans.push(Span { range: start..self.out.text.len(), kind, is_bare });
    }

    fn literal(&mut self, text: &str) {
        let text = printable(text);
        escape_html(&mut self.out.rich.html, &text);
        self.plain(&text);
    }

    /// The plain text has no blank lines, and no space at the start of a line.
    fn plain(&mut self, text: &str) {
        let is_line_start = self.out.text.is_empty() || self.out.text.ends_with('\n');
        self.out.text.push_str(if is_line_start { text.trim_start() } else { text });
    }
}

fn alert(kind: BlockQuoteKind) -> String {
    let title = match kind {
        BlockQuoteKind::Note => "Note",
        BlockQuoteKind::Tip => "Tip",
        BlockQuoteKind::Important => "Important",
        BlockQuoteKind::Warning => "Warning",
        BlockQuoteKind::Caution => "Caution",
    };
    format!(
        "<blockquote class=\"markdown-alert-{}\"><p class=\"markdown-alert-title\">{title}</p>",
        title.to_lowercase()
    )
}
