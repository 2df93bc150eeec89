//! HTML that is safe by the way it is made.
//!
//! The names of tags and attributes are `'static`, so they come from this program and never from a note. Every other
//! string is escaped on its way in, and nothing is edited once it is written.

use crate::model::notes::{Link, Place, Placeholder, Rich};
use crate::model::text::{escape_html, printable};
use crate::read::format::raw_html::INLINE;

/// The name of an attribute, and its value.
pub type Attribute<'a> = (&'static str, &'a str);

/// What may scroll sideways must be reachable by keyboard.
pub const FOCUSABLE: Attribute = ("tabindex", "0");

const LINK: &str = "a";
/// Far past the stated limits on nesting. It keeps a search of the open elements short for any run of stray tags.
const MAX_OPEN: usize = 500;

#[derive(Default)]
pub struct SafeHtml {
    rich: Rich,
    /// Outermost first. All are closed in the end, so a note cannot close or swallow a part of its page.
    open: Vec<OpenElement>,
}

struct OpenElement {
    name: &'static str,
    /// The index of its placeholder, for a link whose URL is not known yet. Such a link has no tags so far.
    placeholder: Option<usize>,
}

impl SafeHtml {
    pub fn reserve(&mut self, bytes: usize) {
        self.rich.html.reserve(bytes);
    }

    pub fn placeholders(&self) -> &[Placeholder] {
        &self.rich.placeholders
    }

    pub fn finish(mut self) -> Rich {
        self.close_down_to(0);
        self.rich
    }

    pub fn text(&mut self, text: &str) {
        escape_html(&mut self.rich.html, &printable(text));
    }

    /// Opens an element, unless it cannot stand here. Its content is kept either way.
    pub fn open(&mut self, name: &'static str, attributes: &[Attribute]) {
        if self.make_room_for(name) && self.open.len() < MAX_OPEN {
            self.empty(name, attributes);
            self.open.push(OpenElement {
                name,
                placeholder: None,
            });
        }
    }

    /// Writes an element that has no content, such as `br`.
    pub fn empty(&mut self, name: &'static str, attributes: &[Attribute]) {
        self.rich.html.extend(["<", name]);
        self.finish_tag(attributes);
    }

    /// Closes the innermost element of that name with all that is open in it, if there is one.
    pub fn close(&mut self, name: &str) {
        if let Some(depth) = self.open.iter().rposition(|element| element.name == name) {
            self.close_down_to(depth);
        }
    }

    pub fn open_link(&mut self, url: LinkTarget) {
        let placeholder = match url {
            LinkTarget::Known(url) => {
                self.rich.html.push_str("<a href=");
                self.quoted_url(url);
                self.rich.html.push('>');
                None
            }
            LinkTarget::Later(link) => {
                let at = self.position();
                self.rich.placeholders.push(Placeholder {
                    place: Place::Label { start: at, end: at },
                    link,
                });
                Some(self.rich.placeholders.len() - 1)
            }
        };
        self.open.push(OpenElement {
            name: LINK,
            placeholder,
        });
    }

    pub fn close_link(&mut self) {
        self.close(LINK);
    }

    pub fn image(&mut self, url: LinkTarget, attributes: &[Attribute]) {
        self.rich.html.push_str("<img");
        match url {
            LinkTarget::Known(url) => {
                self.rich.html.push_str(" src=");
                self.quoted_url(url);
            }
            LinkTarget::Later(link) => self.rich.placeholders.push(Placeholder {
                place: Place::ImageSource(self.position()),
                link,
            }),
        }
        self.finish_tag(attributes);
    }

    fn position(&self) -> u32 {
        self.rich
            .html
            .len()
            .try_into()
            .expect("the limit on a note's size keeps its HTML under 4 GiB")
    }

    fn quoted_url(&mut self, url: SafeUrl) {
        self.rich.html.push('"');
        pulldown_cmark_escape::escape_href(&mut self.rich.html, url.0)
            .expect("a String accepts every write");
        self.rich.html.push('"');
    }

    fn finish_tag(&mut self, attributes: &[Attribute]) {
        for &(name, value) in attributes {
            self.rich.html.extend([" ", name]);
            if !matches!(name, "checked" | "disabled" | "open") {
                self.rich.html.push_str("=\"");
                self.text(value);
                self.rich.html.push('"');
            }
        }
        self.rich.html.push('>');
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            let OpenElement { name, placeholder } =
                self.open.pop().expect("the stack is deeper than `depth`");
            let Some(placeholder) = placeholder else {
                self.rich.html.extend(["</", name, ">"]);
                continue;
            };
            let position = self.position();
            if let Place::Label { end, .. } = &mut self.rich.placeholders[placeholder].place {
                *end = position;
            }
        }
    }

    /// Closes what a browser would close on meeting `name`, so that each of our closing tags finds its own element
    /// there. False if the element cannot stand here at all, as a cell outside a table.
    fn make_room_for(&mut self, name: &str) -> bool {
        let parents = required_parents(name);
        if !parents.is_empty() {
            let Some(depth) = self
                .open
                .iter()
                .rposition(|element| parents.contains(&element.name))
            else {
                return false;
            };
            self.close_down_to(depth + 1);
            return true;
        }
        let container = self
            .open
            .iter()
            .rposition(|element| !is_inline(element.name));
        match container.map(|depth| (depth, self.open[depth].name)) {
            Some((_, "table" | "thead" | "tbody" | "tfoot" | "tr")) => return false,
            Some((depth, "p")) if !is_inline(name) => self.close_down_to(depth),
            _ => {}
        }
        true
    }
}

/// Where a link or an image leads.
pub enum LinkTarget<'a> {
    Known(SafeUrl<'a>),
    /// Only the whole archive can tell.
    Later(Link),
}

/// A URL whose scheme cannot run code.
pub struct SafeUrl<'a>(&'a str);

impl<'a> SafeUrl<'a> {
    pub fn new(url: &'a str) -> Option<Self> {
        let starts_with =
            |start| crate::model::text::strip_prefix_ignore_case(url, start).is_some();
        if ["https://", "http://", "mailto:", "/"]
            .into_iter()
            .any(starts_with)
        {
            Some(Self(url))
        } else {
            None
        }
    }
}

fn required_parents(name: &str) -> &'static [&'static str] {
    match name {
        "li" => &["ul", "ol"],
        "dt" | "dd" => &["dl"],
        "caption" | "thead" | "tbody" | "tfoot" => &["table"],
        "tr" => &["table", "thead", "tbody", "tfoot"],
        "td" | "th" => &["table", "thead", "tbody", "tfoot", "tr"],
        _ => &[],
    }
}

fn is_inline(name: &str) -> bool {
    INLINE.contains(&name)
}
