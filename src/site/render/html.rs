//! A piece of HTML in the making, which reaches a template as a value that needs no escaping.

use tera::Value;

use crate::model::text::escape_html;
use crate::site::words::{Piece, Words};

/// Most pieces fit, so that their buffer never grows.
const USUAL_BYTES: usize = 500;

pub struct Html<'a> {
    root: &'a str,
    out: String,
}

impl<'a> Html<'a> {
    /// For a page from which `root` leads to the site's root.
    pub fn new(root: &'a str) -> Self {
        Self {
            root,
            out: String::new(),
        }
    }

    /// Most changes have no tags, so room is made only for the first piece.
    fn buffer(&mut self) -> &mut String {
        if self.out.capacity() == 0 {
            self.out.reserve(USUAL_BYTES);
        }
        &mut self.out
    }

    pub fn markup(&mut self, markup: &str) -> &mut Self {
        self.buffer().push_str(markup);
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        escape_html(self.buffer(), text);
        self
    }

    /// The sentence of a key. `fill` writes what belongs in the placeholder of a name.
    pub fn say(
        &mut self,
        words: &Words,
        key: &str,
        mut fill: impl FnMut(&mut Self, &str),
    ) -> &mut Self {
        for piece in words.pieces(key, None) {
            match piece {
                Piece::Text(text) => {
                    self.text(text);
                }
                Piece::Placeholder(name) => fill(self, name),
            }
        }
        self
    }

    /// A quoted URL of the site. Paths and anchors are made of slugs, which have nothing to escape.
    pub fn path(&mut self, path: &str, anchor: Option<&str>) -> &mut Self {
        let root = self.root;
        self.buffer().extend(["\"", root, path]);
        if let Some(anchor) = anchor {
            self.markup("#").markup(anchor);
        }
        self.markup("\"")
    }

    /// A quoted URL elsewhere.
    pub fn url(&mut self, url: &str) -> &mut Self {
        self.markup("\"").text(url).markup("\"")
    }

    /// Begins a link into the site, and leaves its opening tag for the caller to close.
    pub fn open_link(&mut self, path: &str, anchor: Option<&str>) -> &mut Self {
        self.markup("<a href=").path(path, anchor)
    }

    pub fn link(&mut self, path: &str, label: &str) -> &mut Self {
        self.open_link(path, None)
            .markup(">")
            .text(label)
            .markup("</a>")
    }

    pub fn clear(&mut self) -> &mut Self {
        self.out.clear();
        self
    }

    pub fn as_str(&self) -> &str {
        &self.out
    }

    pub fn value(&self) -> Value {
        Value::safe_string(&self.out)
    }
}
