//! Reads the raw HTML of a note. None of it is copied to a page: an allowed tag is written anew, by its name and its
//! harmless attributes. Any other tag is shown as text, so `UPSTREAM: <carry>:` stays readable.

use html5gum::{Token, Tokenizer};

use crate::model::text::pattern;

/// The elements that may stand inside a paragraph.
#[rustfmt::skip]
pub const INLINE: &[&str] = &[
    "a", "abbr", "b", "code", "del", "em", "i", "ins", "kbd", "mark", "s", "samp", "small", "span",
    "strike", "strong", "sub", "sup", "u",
];
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "blockquote", "caption", "dd", "details", "div", "dl", "dt", "figcaption", "figure", "li", "ol", "p", "pre",
    "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
];
const EMPTY: &[&str] = &["br", "hr", "img", "source"];
const HEADINGS: &[&str] = &["h1", "h2", "h3", "h4", "h5", "h6"];
/// Allowed in the source, but only their content reaches the page.
const UNWRAPPED: &[&str] = &["center", "font", "picture", "source"];
/// These close when the next of their kind opens, so a run of them is flat.
const SELF_CLOSING: &[&str] = &["a", "p", "li", "td", "th", "tr", "dd", "dt"];

pub enum Piece<'a> {
    Text(&'a str),
    Open(RawTag<'a>),
    Close(&'static str),
}

/// An opening tag that is on the allow-list.
pub struct RawTag<'a> {
    pub name: &'static str,
    pub source: &'a str,
}

/// Splits raw HTML into allowed tags and text, without its comments.
pub fn pieces(html: &str) -> Vec<Piece<'_>> {
    let comment_or_tag = pattern!(
        r#"(?sx)
          <!-- .*? (?: --> | \z )
        | < (?<slash> /? ) (?<name> [A-Za-z][A-Za-z0-9]* ) (?: \s (?: [^<>"'] | "[^"<]*" | '[^'<]*' )* | / )? >"#
    );
    let mut pieces = Vec::new();
    let mut done = 0;
    for found in comment_or_tag.captures_iter(html) {
        let whole = found.get_match();
        let mut tag = None;
        if let Some(written) = found.name("name") {
            let Some(name) = allowed_name(written.as_str()) else {
                continue;
            };
            let is_opening = found["slash"].is_empty();
            tag = Some(if is_opening {
                Piece::Open(RawTag {
                    name,
                    source: whole.as_str(),
                })
            } else {
                Piece::Close(name)
            });
        }
        pieces.push(Piece::Text(&html[done..whole.start()]));
        pieces.extend(tag);
        done = whole.end();
    }
    pieces.push(Piece::Text(&html[done..]));
    pieces
}

fn allowed_name(written: &str) -> Option<&'static str> {
    let mut names = [INLINE, BLOCKS, EMPTY, HEADINGS, UNWRAPPED]
        .into_iter()
        .flatten()
        .copied();
    names.find(|name| name.eq_ignore_ascii_case(written))
}

pub fn is_empty_element(name: &str) -> bool {
    EMPTY.contains(&name)
}

pub fn is_heading(name: &str) -> bool {
    HEADINGS.contains(&name)
}

pub fn is_unwrapped(name: &str) -> bool {
    UNWRAPPED.contains(&name)
}

impl RawTag<'_> {
    pub fn attribute(&self, name: &str) -> Option<String> {
        Tokenizer::new(self.source)
            .flatten()
            .find_map(|token| match token {
                Token::StartTag(tag) => {
                    Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?).into_owned())
                }
                _ => None,
            })
    }

    /// Those of its attributes that can neither run code nor pass for a part of the theme.
    pub fn harmless_attributes(&self) -> Vec<(&'static str, String)> {
        let own: &[_] = match self.name {
            "details" => &["open"],
            "ol" => &["start"],
            "td" | "th" => &["colspan", "rowspan"],
            _ => &[],
        };
        let names = ["title", "lang", "align"].iter().chain(own);
        names
            .filter_map(|&name| Some((name, self.attribute(name)?)))
            .collect()
    }
}

/// Which opening tags in a run of text are markup. "Support <details> blocks" speaks of a tag and does not use one.
pub enum UsedTags {
    /// In a block of HTML, every tag is meant.
    All,
    /// Among words, only a tag that is closed there too.
    Closed(Vec<&'static str>),
}

impl UsedTags {
    /// For a run of text with these pieces of raw HTML in it.
    pub fn among<'a>(sources: impl Iterator<Item = &'a str>) -> Self {
        let mut closed = Vec::new();
        for piece in sources.flat_map(pieces) {
            if let Piece::Close(name) = piece
                && !closed.contains(&name)
            {
                closed.push(name);
            }
        }
        Self::Closed(closed)
    }

    pub fn includes(&self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Closed(names) => is_empty_element(name) || names.contains(&name),
        }
    }
}

/// The tags that are open, as raw HTML goes by.
#[derive(Default)]
pub struct Nesting(Vec<&'static str>);

impl Nesting {
    /// Takes in more HTML. False as soon as more than `limit` tags are open.
    pub fn stays_within(&mut self, limit: usize, html: &str, used: &UsedTags) -> bool {
        for piece in pieces(html) {
            match piece {
                Piece::Open(RawTag { name, .. }) if nests(name) && used.includes(name) => {
                    self.open(name)
                }
                Piece::Close(name) => self.close(name),
                Piece::Open(_) | Piece::Text(_) => {}
            }
            if self
                .0
                .iter()
                .filter(|name| !SELF_CLOSING.contains(name))
                .count()
                > limit
            {
                return false;
            }
        }
        true
    }

    /// Takes in only the closing tags of `html`.
    pub fn close_by(&mut self, html: &str) {
        for piece in pieces(html) {
            if let Piece::Close(name) = piece {
                self.close(name);
            }
        }
    }

    fn close(&mut self, name: &str) {
        if let Some(depth) = self.0.iter().rposition(|&open| open == name) {
            self.0.truncate(depth);
        }
    }

    fn open(&mut self, name: &'static str) {
        if SELF_CLOSING.contains(&name) {
            let container = self
                .0
                .iter()
                .rposition(|open| ["ul", "ol", "dl", "table"].contains(open));
            if self.0[container.unwrap_or(0)..].contains(&name) {
                self.close(name);
            }
        }
        self.0.push(name);
    }
}

fn nests(name: &str) -> bool {
    !is_empty_element(name) && !is_heading(name) && !is_unwrapped(name)
}
