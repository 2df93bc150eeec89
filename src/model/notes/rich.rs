//! The text of a note as HTML, with what it refers to.

use compact_str::CompactString;

use crate::model::reference::Reference;

/// Safe HTML, and beside it the places of the links that only the whole archive can resolve.
#[derive(Debug, Default)]
pub struct Rich {
    pub html: String,
    /// In the order in which they begin.
    pub placeholders: Vec<Placeholder>,
}

/// A place in a piece of HTML that `render` gives a URL.
#[derive(Debug)]
pub struct Placeholder {
    pub place: Place,
    pub link: Link,
}

/// Offsets are in bytes.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// The HTML in this range is the label of a link. It may be empty, and it may hold images.
    Label { start: u32, end: u32 },
    /// An image's `src` attribute belongs here.
    ImageSource(u32),
}

#[derive(Debug)]
pub enum Link {
    Mention(Mention),
    /// A version named in the text, which may be a release of the same project.
    Version(CompactString),
    /// No link, but the place that one may lead to, such as a footnote or `<a name>`. In lower case.
    Anchor(CompactString),
    /// A relative link to another file, or to a place in this one.
    Local {
        target: String,
        line: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub reference: Reference,
    /// Where the author linked it to, unless that follows from the reference.
    pub url: Option<Box<str>>,
    pub role: Role,
}

/// What a mention's surroundings show it to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It only has the shape of a reference.
    Unknown,
    /// It stands where keys go, or is linked, or is configured.
    Issue,
    /// It is a number among the credits of its line. That is mostly a pull request, and sometimes an issue.
    Credit,
    /// Its link or the words before it show that it is a pull request.
    PullRequest,
}

impl Role {
    pub fn may_be_pull_request(self) -> bool {
        matches!(self, Self::Credit | Self::PullRequest)
    }
}

impl Rich {
    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.placeholders
            .iter()
            .map(|placeholder| &placeholder.link)
    }

    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.links().filter_map(Link::mention)
    }

    pub fn names_an_advisory(&self) -> bool {
        self.mentions()
            .any(|mention| mention.reference.is_advisory())
    }
}

impl Link {
    pub fn mention(&self) -> Option<&Mention> {
        match self {
            Self::Mention(mention) => Some(mention),
            _ => None,
        }
    }
}

impl Place {
    pub fn start(self) -> usize {
        match self {
            Self::Label { start, .. } | Self::ImageSource(start) => start as usize,
        }
    }
}
