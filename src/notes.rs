//! What the notes of one release say, before they are linked to the rest of the archive.
//!
//! Every dialect produces these values, and nothing after `parse` knows which dialect it was.

use std::collections::BTreeMap;
use std::sync::Arc;

use compact_str::CompactString;
use serde::Serialize;
use smallvec::SmallVec;

use crate::category::Category;
use crate::config::Extra;
use crate::date::Date;
use crate::reference::{ForgeItem, Reference, Repository};
use crate::version::Version;

/// One release, as one file tells it.
#[derive(Clone, Debug)]
pub struct Notes {
    pub version: Version,
    /// The package of a monorepo that the version belongs to.
    pub package: Option<String>,
    /// The line of the file on which the release begins.
    pub line: usize,
    /// The fragment by which links in the source reach the release's heading.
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

/// What is known of a release apart from its text.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub date: Option<Date>,
    pub previous: Option<Version>,
    pub title: Option<String>,
    pub summary: Option<String>,
    pub draft: bool,
    pub yanked: bool,
    pub unreleased: bool,
    pub prerelease: bool,
    /// The repository that metadata names.
    pub repository: Option<Repository>,
    /// The repository that the notes link to as their own, by a tag, a comparison or a release page.
    pub home: Option<Repository>,
    pub created: Option<String>,
    pub digest: Option<String>,
    pub promoted_from: Option<String>,
    pub backports: BTreeMap<String, String>,
    pub extra: Extra,
}

#[derive(Debug, Default)]
pub struct Body {
    pub blocks: Vec<Block>,
    pub bundled: Vec<Bundled>,
    pub images: Vec<Image>,
    pub new_contributors: Vec<CompactString>,
}

/// The text of a release, in reading order.
#[derive(Debug)]
pub enum Block {
    Heading(Box<Heading>),
    Prose(Prose),
    /// A list of changes, numbered from `start` if it is an ordered one.
    Changes {
        entries: Vec<Arc<Entry>>,
        start: Option<u64>,
    },
    /// A `<details>` element opens, with this summary. Blocks up to the matching `FoldEnd` are inside it.
    FoldStart(Rich),
    FoldEnd,
}

#[derive(Debug, Default)]
pub struct Heading {
    pub level: u8,
    pub title: Prose,
    /// The components that the heading is made of.
    pub components: Names,
    /// Where those components' code is.
    pub source: Option<Source>,
}

#[derive(Debug)]
pub struct Source {
    pub repository: Repository,
    pub commit: Option<String>,
    pub compare_url: Option<String>,
}

#[derive(Debug, Default)]
pub struct Prose {
    pub rich: Rich,
    pub text: String,
}

/// Component names, shared by the changes under one heading.
pub type Names = Arc<[CompactString]>;

/// A change as one release lists it.
#[derive(Debug, Default)]
pub struct Entry {
    /// The whole item as written.
    pub body: Rich,
    /// Its words, without the keys before and the credits after. Nested text follows on further lines.
    pub text: String,
    pub pull_request: Option<ForgeItem>,
    pub commit: Option<CompactString>,
    pub authors: Vec<CompactString>,
    pub components: Names,
    pub category: Option<Category>,
    pub title: Title,
}

/// What the title of a change tells about its kin.
#[derive(Debug, Default)]
pub struct Title {
    /// A hash of its words, which is the same for a change and its backport.
    pub key: u64,
    /// The same, without a scope such as `i18n:` that a backport may have dropped.
    pub unscoped_key: u64,
    /// The same, of its first letters only, which a title that the forge cut short still has.
    pub start_key: u64,
    pub words: u8,
    /// The pull request that it says it is a backport of.
    pub backport_of: Option<Box<ForgeItem>>,
    /// Whether it calls itself a backport, by that word or by a tag such as `[release-4.15]`.
    pub is_marked_backport: bool,
    pub reverts: Option<Box<Reverts>>,
}

impl Title {
    /// How many bytes of letters `start_key` covers.
    pub const START: usize = 40;

    /// A backport may drop a scope, but `helm: rename files` is no copy of `samples: rename files`.
    pub fn may_share_scope(&self, other: &Self) -> bool {
        self.unscoped_key != other.unscoped_key
            || [other.key, self.unscoped_key].contains(&self.key)
            || other.key == other.unscoped_key
    }
}

/// How a revert names its target.
#[derive(Debug)]
pub struct Reverts {
    pub pull_request: Option<ForgeItem>,
    pub title_key: u64,
    /// The part of the title that speaks of the target.
    pub quoted: String,
}

/// Safe HTML, and beside it the places of the links that only the whole archive can resolve.
#[derive(Debug, Default)]
pub struct Rich {
    pub html: String,
    /// In the order in which they begin.
    pub holes: Vec<Hole>,
}

/// A place in a piece of HTML that `render` gives an address.
#[derive(Debug)]
pub struct Hole {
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
    pub evidence: Evidence,
}

/// Why a piece of text is taken for a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// It has the shape of one.
    Shape,
    /// It stands where keys go, or is linked, or is configured.
    Issue,
    /// Its link or its place shows that it is a pull request.
    PullRequest,
}

/// Something shipped inside the release that has a version of its own.
#[derive(Debug)]
pub struct Bundled {
    pub name: String,
    pub version: String,
    pub from: Option<String>,
}

#[derive(Debug)]
pub struct Image {
    pub name: CompactString,
    pub status: ImageStatus,
    pub repository: Option<Repository>,
    pub commit: Option<String>,
    /// A digest, or a `:tag`.
    pub digest: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ImageStatus {
    New,
    Removed,
    Rebuilt,
}

impl Image {
    /// Its place on its release's page.
    pub fn anchor(&self) -> String {
        ["image-", &crate::slug::slug(&self.name)].concat()
    }
}

impl ImageStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Removed => "removed",
            Self::Rebuilt => "rebuilt",
        }
    }
}

impl Facts {
    /// Each reason that the release does not count as shipped, as readers see it.
    pub fn statuses(&self) -> impl Iterator<Item = &str> {
        let reasons = [
            (self.draft, "draft"),
            (self.unreleased, "unreleased"),
            (self.yanked, "yanked"),
        ];
        reasons
            .into_iter()
            .filter_map(|(holds, reason)| holds.then_some(reason))
    }

    /// These facts, completed from `other` where they are silent.
    pub fn or(self, other: Self) -> Self {
        Self {
            date: self.date.or(other.date),
            previous: self.previous.or(other.previous),
            title: self.title.or(other.title),
            summary: self.summary.or(other.summary),
            draft: self.draft || other.draft,
            yanked: self.yanked || other.yanked,
            unreleased: self.unreleased || other.unreleased,
            prerelease: self.prerelease || other.prerelease,
            repository: self.repository.or(other.repository),
            home: self.home.or(other.home),
            created: self.created.or(other.created),
            digest: self.digest.or(other.digest),
            promoted_from: self.promoted_from.or(other.promoted_from),
            backports: other.backports.into_iter().chain(self.backports).collect(),
            extra: other.extra.into_iter().chain(self.extra).collect(),
        }
    }
}

impl Body {
    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.blocks.iter().flat_map(|block| match block {
            Block::Changes { entries, .. } => entries.as_slice(),
            _ => &[],
        })
    }

    pub fn headings(&self) -> impl Iterator<Item = &Heading> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Heading(heading) => Some(&**heading),
            _ => None,
        })
    }

    /// The text outside the changes.
    pub fn prose(&self) -> impl Iterator<Item = &Rich> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Heading(heading) => Some(&heading.title.rich),
            Block::Prose(prose) => Some(&prose.rich),
            Block::FoldStart(summary) => Some(summary),
            Block::Changes { .. } | Block::FoldEnd => None,
        })
    }

    /// All the text, changes first.
    pub fn texts(&self) -> impl Iterator<Item = &Rich> {
        self.entries().map(|entry| &entry.body).chain(self.prose())
    }
}

impl Entry {
    pub fn first_line(&self) -> &str {
        self.text.split('\n').next().unwrap_or_default()
    }
}

impl Rich {
    pub fn links(&self) -> impl DoubleEndedIterator<Item = &Link> {
        self.holes.iter().map(|hole| &hole.link)
    }

    pub fn mentions(&self) -> impl DoubleEndedIterator<Item = &Mention> {
        self.links().filter_map(Link::mention)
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

/// A few ids, without an allocation.
pub type Few<T> = SmallVec<[T; 2]>;
