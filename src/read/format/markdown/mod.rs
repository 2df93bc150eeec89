//! GitHub's Markdown, and plain text that is typed like it.

mod likely_typos;
mod mdx;
mod mend;

use std::ops::Range;

use pulldown_cmark::{
    BlockQuoteKind, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd,
};

pub use self::likely_typos::unclosed_blocks;
pub use self::mend::{lines_outside_code, with_markdown_lists};
use super::lines::refuse_long_lines;
use super::{Alert, Alignment, Builder, Document, Kind, Syntax};
use crate::model::diagnostic::Result;
use crate::model::text::{last_bytes, one_line, pattern};

pub const SYNTAX: Syntax = Syntax {
    name: "markdown",
    mend: mend::mend,
    guess_headings: &[
        mend::with_release_lines_as_headings,
        mend::with_release_items_as_headings,
    ],
    parse,
    lines_outside_code: |text| lines_outside_code(text).collect(),
    likely_typos: likely_typos::all,
};

pub const MDX: Syntax = Syntax {
    name: "mdx",
    mend: mdx::mend,
    ..SYNTAX
};

/// How far back the start of a URL is looked for.
const MAX_URL_BYTES: usize = 300;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

pub fn parse(text: &str) -> Result<Document<'_>> {
    refuse_long_lines(text)?;
    let mut builder = Builder::new(text);
    let mut events = Parser::new_ext(text, EXTENSIONS).into_offset_iter();
    // `[//]: # (words)` is a comment by custom.
    for (_, definition) in events.reference_definitions().iter() {
        if let Some(title) = definition
            .title
            .as_ref()
            .filter(|_| matches!(&*definition.dest, "#" | ""))
        {
            builder.hidden_comment(title, definition.span.start);
        }
    }
    let mut follows_text = false;
    while let Some((event, source)) = events.next() {
        let is_in_url = follows_text
            && matches!(event, Event::Start(Tag::Emphasis | Tag::Strong))
            && continues_url(text, &source);
        follows_text = is_in_url || matches!(event, Event::Text(_));
        match event {
            _ if is_in_url => {
                // The event that ends an element has the same source as the one that starts it.
                events.find(|(event, end)| matches!(event, Event::End(_)) && *end == source);
                builder.leaf(Kind::Text(text[source.clone()].into()), source)?;
            }
            Event::Start(Tag::HtmlBlock) => builder.leaf(
                Kind::HtmlBlock(html_block(text, &mut events).into()),
                source,
            )?,
            Event::Start(tag) => builder.open(container(tag), source)?,
            Event::End(_) => builder.close()?,
            event => builder.leaf(leaf(event, &text[source.clone()]), source)?,
        }
    }
    Ok(builder.finish())
}

/// Whether emphasis is really part of a bare URL, as in `https://example.org/__init__.py`.
fn continues_url(text: &str, emphasis: &Range<usize>) -> bool {
    let before = last_bytes(&text[..emphasis.start], MAX_URL_BYTES);
    pattern!(r"(https?://|www\.)[^\s<>)]*$").is_match(before)
        && !text[emphasis.clone()].contains(char::is_whitespace)
}

/// The lines up to the block's end, without the marks of the quotes and lists around it.
fn html_block<'a>(text: &str, events: impl Iterator<Item = (Event<'a>, Range<usize>)>) -> String {
    let lines = events.take_while(|(event, _)| *event != Event::End(TagEnd::HtmlBlock));
    lines.map(|(_, source)| &text[source]).collect()
}

fn container(tag: Tag<'_>) -> Kind<'_> {
    match tag {
        Tag::Heading { level, .. } => Kind::Heading(level as u8),
        Tag::Paragraph => Kind::Paragraph,
        Tag::BlockQuote(None) => Kind::Quote,
        Tag::BlockQuote(Some(kind)) => Kind::Alert(alert(kind)),
        Tag::List(start) => Kind::List { start },
        Tag::Item => Kind::Item,
        Tag::CodeBlock(CodeBlockKind::Indented) => Kind::CodeBlock { language: None },
        Tag::CodeBlock(CodeBlockKind::Fenced(language)) => Kind::CodeBlock {
            language: Some(language.into()),
        },
        Tag::Table(columns) => Kind::Table(columns.into_iter().map(alignment).collect()),
        Tag::TableHead => Kind::HeaderRow,
        Tag::TableRow => Kind::Row,
        Tag::TableCell => Kind::Cell,
        Tag::FootnoteDefinition(name) => Kind::Footnote(name.into()),
        Tag::Emphasis => Kind::Emphasis,
        Tag::Strong => Kind::Strong,
        Tag::Strikethrough => Kind::Strikethrough,
        Tag::Link {
            link_type: LinkType::Email,
            dest_url,
            ..
        } => Kind::AutoLink(format!("mailto:{dest_url}").into()),
        Tag::Link {
            link_type: LinkType::Autolink,
            dest_url,
            ..
        } => Kind::AutoLink(dest_url.into()),
        Tag::Link { dest_url, .. } => Kind::Link(dest_url.into()),
        Tag::Image { dest_url, .. } => Kind::Image(dest_url.into()),
        other => unreachable!("{other:?} belongs to an extension that is off"),
    }
}

fn leaf<'a>(event: Event<'a>, source: &str) -> Kind<'a> {
    match event {
        // An entity such as `&#10;` or `&#27;` can spell what the file itself may not hold.
        Event::Text(text) if source.starts_with('&') && *text != *source => {
            Kind::Text(one_line(&text).into_owned().into())
        }
        Event::Text(text) => Kind::Text(text.into()),
        Event::Code(code) => Kind::Code(code.into()),
        Event::InlineHtml(tag) => Kind::Html(tag.into()),
        Event::SoftBreak => Kind::SoftBreak,
        Event::HardBreak => Kind::HardBreak,
        Event::Rule => Kind::Rule,
        Event::TaskListMarker(is_done) => Kind::Checkbox { is_done },
        Event::FootnoteReference(name) => Kind::FootnoteMark(name.into()),
        other => unreachable!("{other:?} is no leaf, or belongs to an extension that is off"),
    }
}

fn alert(kind: BlockQuoteKind) -> Alert {
    match kind {
        BlockQuoteKind::Note => Alert::Note,
        BlockQuoteKind::Tip => Alert::Tip,
        BlockQuoteKind::Important => Alert::Important,
        BlockQuoteKind::Warning => Alert::Warning,
        BlockQuoteKind::Caution => Alert::Caution,
    }
}

fn alignment(alignment: pulldown_cmark::Alignment) -> Alignment {
    match alignment {
        pulldown_cmark::Alignment::Center => Alignment::Center,
        pulldown_cmark::Alignment::Right => Alignment::Right,
        pulldown_cmark::Alignment::Left | pulldown_cmark::Alignment::None => Alignment::Left,
    }
}
