//! Which nodes the markup among words becomes. What has no node of its own keeps its text.

use std::ops::Range;

use asciidoc_parser::HasSpan;
use asciidoc_parser::content::Content;
use asciidoc_parser::inlines::{
    CharRef, InlineNode, RawForm, Ref, RefVariant, StyleVariant, Styled,
};
use html_escape::decode_html_entities;

use super::Reader;
use crate::model::diagnostic::Result;
use crate::model::text::one_line;
use crate::read::format::Kind;
use crate::read::format::raw_html::{self, Piece};

impl<'a> Reader<'a, '_> {
    pub(super) fn spans_in(
        &mut self,
        kind: Kind<'a>,
        words: &Content,
        source: &Range<usize>,
    ) -> Result<()> {
        self.wrapped(kind, words.inlines(), source)
    }

    fn wrapped(
        &mut self,
        kind: Kind<'a>,
        spans: &[InlineNode],
        source: &Range<usize>,
    ) -> Result<()> {
        self.builder.open(kind, source.clone())?;
        self.spans(spans, source)?;
        self.builder.close()
    }

    pub(super) fn spans(&mut self, spans: &[InlineNode], source: &Range<usize>) -> Result<()> {
        for span in spans {
            match span {
                InlineNode::Styled(styled) => self.styled(styled, source)?,
                InlineNode::Ref(link) => self.link(link, source)?,
                InlineNode::Image(image) if !image.is_icon => {
                    let description = image.alt.as_deref().unwrap_or_default().to_owned();
                    self.builder.text_in(
                        Kind::Image(image.target.to_string().into()),
                        description,
                        source.clone(),
                    )?;
                }
                InlineNode::Footnote(note) if !note.children.is_empty() => {
                    self.between([" (", ")"], &note.children, source)?
                }
                InlineNode::IndexTerm(term) if term.visible => {
                    self.spans(&term.children, source)?
                }
                InlineNode::Raw {
                    value,
                    form: RawForm::AsIs,
                    ..
                } if value.len() > 1 && value.contains('<') => {
                    self.rendered(value, source)?;
                }
                InlineNode::LineBreak { .. } => {
                    self.builder.leaf(Kind::HardBreak, source.clone())?
                }
                InlineNode::Anchor(_) | InlineNode::IndexTerm(_) | InlineNode::Image(_) => {}
                _ => self.text(&plain(span), source)?,
            }
        }
        Ok(())
    }

    fn styled(&mut self, styled: &Styled, source: &Range<usize>) -> Result<()> {
        let inner = &styled.children;
        match styled.variant {
            StyleVariant::Strong => self.wrapped(Kind::Strong, inner, source),
            StyleVariant::Emphasis => self.wrapped(Kind::Emphasis, inner, source),
            StyleVariant::Code if inner.iter().any(|span| matches!(span, InlineNode::Ref(_))) => {
                self.spans(inner, source)
            }
            StyleVariant::Code => {
                let code: String = inner.iter().map(as_typed).collect();
                self.builder.leaf(
                    Kind::Code(one_line(&code).into_owned().into()),
                    source.clone(),
                )
            }
            StyleVariant::DoubleQuote => self.between(["“", "”"], inner, source),
            StyleVariant::SingleQuote => self.between(["‘", "’"], inner, source),
            // In "#12 and Cart#" the signs are meant, though AsciiDoc takes them for a highlight.
            StyleVariant::Mark => self.between(["#", "#"], inner, source),
            StyleVariant::Subscript => self.between(["~", "~"], inner, source),
            StyleVariant::Superscript => self.between(["^", "^"], inner, source),
            _ if styled.roles.iter().any(|role| &**role == "line-through") => {
                self.wrapped(Kind::Strikethrough, inner, source)
            }
            _ => self.spans(inner, source),
        }
    }

    /// A cross-reference leads into documentation that the site does not have, and keeps its words.
    fn link(&mut self, link: &Ref, source: &Range<usize>) -> Result<()> {
        let url = one_line(&decode_html_entities(&*link.target)).into_owned();
        let label: String = link.children.iter().map(plain).collect();
        match link.variant {
            RefVariant::Xref if label.is_empty() => self.text(&url, source),
            RefVariant::Xref => self.spans(&link.children, source),
            // As text it is a link too, and that of an issue is shortened.
            _ if label.is_empty() || label == url => self.text(&url, source),
            _ => self.wrapped(Kind::Link(url.into()), &link.children, source),
        }
    }

    fn between(
        &mut self,
        [opening, closing]: [&str; 2],
        spans: &[InlineNode],
        source: &Range<usize>,
    ) -> Result<()> {
        self.text(opening, source)?;
        self.spans(spans, source)?;
        self.text(closing, source)
    }

    fn text(&mut self, text: &str, source: &Range<usize>) -> Result<()> {
        for (at, line) in text.split('\n').enumerate() {
            if at > 0 {
                self.builder.leaf(Kind::SoftBreak, source.clone())?;
            }
            self.builder.leaf(
                Kind::Text(one_line(line).into_owned().into()),
                source.clone(),
            )?;
        }
        Ok(())
    }

    /// The parser gives a title only as HTML.
    pub(super) fn rendered_in(
        &mut self,
        kind: Kind<'a>,
        html: &str,
        source: &Range<usize>,
    ) -> Result<()> {
        self.builder.open(kind, source.clone())?;
        self.rendered(html, source)?;
        self.builder.close()
    }

    /// Keeps the words of HTML, and its links.
    fn rendered(&mut self, html: &str, source: &Range<usize>) -> Result<()> {
        let mut url = None;
        for piece in raw_html::pieces(html) {
            match (piece, &url) {
                (Piece::Open(tag), _) if tag.name == "a" => {
                    url = tag.attribute("href").filter(|it| !it.starts_with('#'))
                }
                (Piece::Close("a"), _) => url = None,
                (Piece::Text(words), Some(url)) => {
                    let words = one_line(&decode_html_entities(words)).into_owned();
                    self.builder
                        .text_in(Kind::Link(url.clone().into()), words, source.clone())?;
                }
                (Piece::Text(words), None) => self.text(&decode_html_entities(words), source)?,
                _ => {}
            }
        }
        Ok(())
    }
}

/// In code, `--` and `...` are meant as they are.
fn as_typed(span: &InlineNode) -> String {
    match span {
        InlineNode::CharRef {
            value: CharRef::Replacement(_),
            location,
        } => location.data().to_owned(),
        InlineNode::Styled(styled) if styled.passthrough.is_none() => {
            styled.location.data().to_owned()
        }
        _ => plain(span),
    }
}

fn plain(span: &InlineNode) -> String {
    match span {
        InlineNode::Text { value, .. } | InlineNode::Raw { value, .. } => value.to_string(),
        InlineNode::CharRef { value, .. } => match value {
            CharRef::Special(sign) => sign.to_string(),
            CharRef::Replacement(text) => without_fine_spaces(&decode_html_entities(text)),
            CharRef::Entity(entity) => decode_html_entities(&**entity).into_owned(),
        },
        InlineNode::Styled(styled) => styled.children.iter().map(plain).collect(),
        InlineNode::Ref(link) => link.children.iter().map(plain).collect(),
        _ => span.span().data().to_owned(),
    }
}

/// The parser sets a dash between thin spaces, and follows an ellipsis with one of no width.
fn without_fine_spaces(text: &str) -> String {
    text.replace('\u{200b}', "").replace('\u{2009}', " ")
}
