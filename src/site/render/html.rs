//! A piece of HTML that may be shown on pages at any depth, and reaches a template as a value that needs no escaping.

use std::borrow::Cow;

use smallvec::SmallVec;
use tera::Value;

use crate::model::text::escape_html;

/// Most pieces fit, so that their buffer never grows.
const USUAL_BYTES: usize = 500;

#[derive(Clone, Default)]
pub struct Html {
    out: String,
    /// Where each URL of the site begins. The way from a page to the site's root belongs there.
    roots: SmallVec<[u32; 4]>,
}

impl Html {
    pub fn of_text(text: &str) -> Self {
        let mut html = Self::default();
        html.text(text);
        html
    }

    pub fn is_empty(&self) -> bool {
        self.out.is_empty()
    }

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

    /// A quoted URL of the site. Paths and anchors are made of slugs, which have nothing to escape.
    pub fn path(&mut self, path: &str, anchor: Option<&str>) -> &mut Self {
        self.markup("\"");
        self.roots.push(self.out.len() as u32);
        self.markup(path);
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

    /// For a page from which `root` leads to the site's root.
    pub fn seen_from(&self, root: &str) -> Cow<'_, str> {
        if self.roots.is_empty() {
            return self.out.as_str().into();
        }
        let mut html = String::with_capacity(self.out.len() + self.roots.len() * root.len());
        let mut done = 0;
        for &at in &self.roots {
            html.extend([&self.out[done..at as usize], root]);
            done = at as usize;
        }
        html.push_str(&self.out[done..]);
        html.into()
    }

    pub fn value(&self, root: &str) -> Value {
        Value::safe_string(&self.seen_from(root))
    }
}
