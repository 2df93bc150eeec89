//! What one note says, before it is linked to the rest of the archive.
//!
//! Every reader produces these values, and nothing after `reading` knows which reader it was.

mod body;
mod details;
mod facts;
mod records;
mod rich;

use std::sync::Arc;

use smallvec::SmallVec;

pub use self::body::{
    Block, Body, Bundled, CodeLink, Entry, Heading, Image, ImageStatus, Names, Point, Prose,
    RevertedTitle, Source, Title,
};
pub use self::details::{ActionKind, Cause, Dependency, Details, KnownIssue, ProductRanges};
pub use self::facts::{Download, Facts, Rule};
pub use self::records::{
    Advisory, AffectedPackage, Cycle, Event, EventKind, PublicReport, Records, Report, Severity,
    SupportEnd,
};
pub use self::rich::{Link, Mention, Place, Placeholder, Rich, Role};
use crate::model::diagnostic::Diagnostic;
use crate::model::history::History;
use crate::model::release_name::Tag;
use crate::model::text::pattern;
use crate::model::version::Version;

/// A few values, without an allocation.
pub type Few<T> = SmallVec<[T; 2]>;

/// What one file says. Diagnostics have their line, and leave naming the file to the caller.
#[derive(Debug, Default)]
pub struct Note {
    /// The name of the reader or, for the general one, of the syntax. It is for `check --verbose`.
    pub dialect: &'static str,
    pub sections: Vec<Section>,
    /// Text that belongs to no release: an `_index.md`, or what stands above the first of many releases.
    pub introduction: Option<Body>,
    /// The rows of its tables that give bundled versions for each release.
    pub bundled_by_release: Vec<(Tag, Vec<Bundled>)>,
    /// Whether an error kept all of the file from being read.
    pub is_unreadable: bool,
    /// Whether it is an `_index.md`.
    pub is_index: bool,
    /// The title that an `_index.md` gives its site or project.
    pub title: Option<String>,
    /// Whether metadata stated the version.
    pub states_version: bool,
    /// Whether the whole file is a draft.
    pub is_draft: bool,
    /// Set for the file that `import git` wrote, which has a section for each tag.
    pub history: Option<Arc<History>>,
    /// Whether it is the file with the notes that `import git` took from tags.
    pub is_from_tags: bool,
    /// The lines on which text begins that is in no release.
    pub ends: Vec<usize>,
    /// Set for a file of data, which has no sections.
    pub records: Option<Records>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The part of a note that is about one release.
#[derive(Clone, Debug)]
pub struct Section {
    pub version: Version,
    pub version_rule: Rule,
    /// The package of a monorepo that the version belongs to.
    pub package: Option<String>,
    /// The words before the version in its heading, in lower case. They may name another package.
    pub product: String,
    /// The line of the file on which it begins.
    pub line: usize,
    /// The fragment by which links in the source reach its heading, if it has one.
    pub anchor: Option<String>,
    pub facts: Facts,
    pub body: Arc<Body>,
}

/// Whether drafts are part of the site, as they are in the preview.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Drafts {
    Shown,
    LeftOut,
}

impl Section {
    /// Whether it is empty, or only says where the notes are: "See the changelog of the branch 1.x".
    pub fn is_pointer(&self) -> bool {
        match &self.body.blocks[..] {
            [] => self.body.images.is_empty() && self.body.bundled.is_empty(),
            [Block::Prose(only)] => says_where_notes_are(&only.text),
            [Block::Changes { entries, .. }] => {
                matches!(&entries[..], [only] if says_where_notes_are(&only.text))
            }
            _ => false,
        }
    }

    /// A link in its text to its own release, or to a comparison that ends at it.
    pub fn link_to_own_tag(&self) -> Option<&CodeLink> {
        let is_own = |tag: &str| {
            Tag::version_in_url(tag)
                .is_some_and(|version| version.as_str() == self.version.as_str())
        };
        self.body
            .code_links
            .iter()
            .find(|link| link.tag.as_deref().is_some_and(is_own))
    }

    /// Where the note gives it.
    pub fn tag(&self) -> Option<&str> {
        self.facts
            .tag
            .as_deref()
            .or_else(|| self.link_to_own_tag()?.tag.as_deref())
    }
}

fn says_where_notes_are(text: &str) -> bool {
    pattern!(
        r"(?isx) ^ .{0,100} \b ( ( see | check | refer\ to ) \b .{0,60} \b ( change\ ?log | notes | changes | branch )
                              | ( change\ ?log | notes | changes ) \b .{0,40} \b ( is | are | found | moved ) \ ( in | at | on | to ) )
          \b .{0,150} $"
    )
    .is_match(text)
}

impl Note {
    pub fn failed(diagnostic: Diagnostic) -> Self {
        Self {
            dialect: "unread",
            is_unreadable: true,
            diagnostics: vec![diagnostic],
            ..Self::default()
        }
    }

    pub fn has_drafts(&self) -> bool {
        self.is_draft || self.sections.iter().any(|section| section.facts.draft)
    }

    pub fn shown_sections(&self, drafts: Drafts) -> impl Iterator<Item = &Section> {
        self.sections
            .iter()
            .filter(move |section| drafts == Drafts::Shown || !section.facts.draft)
    }

    pub fn shown_records(&self, drafts: Drafts) -> Option<&Records> {
        if drafts == Drafts::LeftOut && self.is_draft {
            return None;
        }
        self.records.as_ref()
    }

    /// The text above releases is shown only with one of them.
    pub fn shown_introduction(&self, drafts: Drafts) -> Option<&Body> {
        let is_shown = if self.sections.is_empty() {
            drafts == Drafts::Shown || !self.is_draft
        } else {
            self.shown_sections(drafts).next().is_some()
        };
        if is_shown {
            self.introduction.as_ref()
        } else {
            None
        }
    }

    /// The target and the line of each relative link in the text that is shown.
    pub fn local_links(&self, drafts: Drafts) -> impl Iterator<Item = (&str, usize)> {
        let of_sections = self.shown_sections(drafts).map(|section| &*section.body);
        let bodies = of_sections.chain(self.shown_introduction(drafts));
        bodies
            .flat_map(Body::texts)
            .flat_map(Rich::links)
            .filter_map(|link| match link {
                Link::Local { target, line } => Some((target.as_str(), *line)),
                _ => None,
            })
    }
}
