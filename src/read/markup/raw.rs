//! Writes the raw HTML of a note anew, tag by tag.

use super::Writer;
use super::safe_html::FOCUSABLE;
use crate::read::format::raw_html::{self, Piece, RawTag, UsedTags};

impl Writer<'_> {
    pub(super) fn raw_html(&mut self, source: &str, used_tags: &UsedTags) {
        for piece in raw_html::pieces(source) {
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
                if let Some(name) = tag.attribute("name").or_else(|| tag.attribute("id")) {
                    self.anchor(&name);
                }
                if let Some(url) = tag.attribute("href") {
                    self.open_link(&url, "");
                }
            }
            "img" => self.raw_image(tag),
            name if raw_html::is_unwrapped(name) => {}
            name if raw_html::is_empty_element(name) => self.empty(name, &[], ""),
            name if raw_html::is_heading(name) => {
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

    fn raw_image(&mut self, tag: &RawTag) {
        let Some(url) = tag.attribute("src") else {
            return self.text(tag.source);
        };
        let width = tag.attribute("width").and_then(|width| width.parse().ok());
        self.image(&url, &tag.attribute("alt").unwrap_or_default(), width);
    }

    fn close_raw(&mut self, name: &'static str) {
        match name {
            "a" => self.close_link(),
            "br" => self.empty("br", &[], ""),
            _ if raw_html::is_heading(name) => self.close("p"),
            _ => self.close(name),
        }
        self.part_words_at(name);
    }

    /// The words on either side of some tags do not run together.
    fn part_words_at(&mut self, name: &str) {
        if raw_html::is_heading(name)
            || matches!(name, "br" | "p" | "li" | "td" | "th" | "div" | "summary")
        {
            self.plain(" ");
        }
    }
}
