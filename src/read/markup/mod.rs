//! From the nodes of a document to safe HTML and plain text, with the references in them marked.

mod blocks;
mod fragment;
mod highlight;
mod links;
mod raw;
mod safe_html;
mod writer;

use std::borrow::Cow;

pub use self::fragment::{Emphasis, Fragment, Span, SpanKind};
pub use self::writer::Writer;
use crate::model::config::Tracker;
use crate::model::mentions::mention_in_link;
use crate::model::notes::{Prose, Rich};
use crate::model::reference::Repository;
use crate::model::text::pattern;
use crate::read::format::Node;
use crate::read::format::raw_html::UsedTags;
use crate::read::source::locate;

/// The settings with which a note's text is written.
#[derive(Clone, Copy)]
pub struct Markup<'a> {
    pub trackers: &'a [Tracker],
    /// The repository on whose forge the text was written as the body of a release.
    pub forge: Option<&'a Repository>,
    pub at_tag: Option<AtTag<'a>>,
    /// Whether every line end is a line break.
    pub keeps_lines: bool,
}

/// Where a text stands that is no file of the site.
#[derive(Clone, Copy)]
pub struct AtTag<'a> {
    pub repository: Option<&'a Repository>,
    pub tag: &'a str,
    pub path: &'a str,
}

impl AtTag<'_> {
    /// The page of the file that a relative link names. With no repository it is empty, which makes no link.
    fn url_of(self, target: &str) -> String {
        let Some(repository) = self.repository else {
            return String::new();
        };
        let (path, _) = locate(
            if target.starts_with('/') {
                ""
            } else {
                self.path
            },
            target,
        );
        let fragment = target.find('#').map_or("", |at| &target[at..]);
        repository.file_url(Some(self.tag), &path) + fragment
    }
}

impl<'a> Markup<'a> {
    /// In the body of a release, a path from the root is on the forge. GitLab keeps uploads under their project.
    fn absolute<'u>(self, url: Cow<'u, str>) -> Cow<'u, str> {
        if let Some(at_tag) = self.at_tag
            && !pattern!(r"^([^/?#]*:|//|#|$)").is_match(url.trim())
            && Repository::short_commit(&url).is_none()
            && mention_in_link("", &url).is_none()
        {
            return at_tag.url_of(url.trim()).into();
        }
        match self.forge {
            Some(repository) if url.starts_with("/uploads/") => {
                [repository.url(), &url].concat().into()
            }
            Some(repository) if url.starts_with('/') && !url.starts_with("//") => {
                [repository.origin(), &url].concat().into()
            }
            _ => url,
        }
    }

    pub fn fragment(self, nodes: impl IntoIterator<Item = Node<'a>>) -> Fragment {
        let mut writer = Writer::new(self);
        writer.nodes(nodes);
        writer.finish()
    }

    pub fn prose(self, nodes: impl IntoIterator<Item = Node<'a>>) -> Prose {
        self.fragment(nodes).into()
    }

    /// Raw HTML from inside `node`, as far as the allow-list lets it through.
    pub fn html(self, html: &str, node: Node<'a>) -> Rich {
        let mut writer = Writer::new(self);
        writer.move_to(node);
        writer.raw_html(html, &UsedTags::All);
        writer.finish().rich
    }
}
