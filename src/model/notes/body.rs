//! The text of a section: its headings, its prose and its entries.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;
use serde::Serialize;

use super::{ActionKind, Details, KnownIssue, Rich};
use crate::model::category::Category;
use crate::model::reference::{ForgeItem, Reference, Repository};
use crate::model::text::first_line;

#[derive(Debug, Default)]
pub struct Body {
    /// In reading order.
    pub blocks: Vec<Block>,
    pub bundled: Vec<Bundled>,
    /// The other packages of a monorepo that it moves to. Each version holds until a later release gives another.
    pub updated_packages: Vec<Bundled>,
    pub images: Vec<Image>,
    pub new_contributors: Vec<CompactString>,
    pub code_links: Vec<CodeLink>,
    /// The advisories that its prose says the release is open to.
    pub affected_by: BTreeSet<Reference>,
}

/// A link to a commit, a comparison or a release, which may show the project's repository.
#[derive(Debug)]
pub struct CodeLink {
    pub repository: Repository,
    /// `None` for a commit.
    pub tag: Option<Box<str>>,
}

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
    /// The fragment that a forge gives it, from its words as they were typed.
    pub forge_anchor: String,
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
    /// Where `text` is a block of code.
    pub code_blocks: Vec<Range<usize>>,
    pub action: Option<ActionKind>,
    /// Whether the heading above it names its subject, as in a list of known issues.
    pub is_titled: bool,
    /// Whether it is a bullet among changes, and the next block the list inside that bullet.
    pub is_label: bool,
    /// Those of an action that makes several.
    pub points: Box<[Point]>,
    pub known_issues: Box<[KnownIssue]>,
}

/// A bullet or a paragraph of an action, which a later release may repeat beside other ones.
#[derive(Debug)]
pub struct Point {
    pub prose: Prose,
    /// Whether it only labels or introduces other points.
    pub is_context: bool,
}

/// Component names, shared by the entries under one heading.
pub type Names = Arc<[CompactString]>;

/// A change in the words of one section.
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
    /// Whether a heading or a tag gives the category, and not just its opening verb.
    pub is_category_stated: bool,
    pub title: Title,
    pub details: Option<Box<Details>>,
}

/// What the title of a change tells about its backports and reverts.
#[derive(Debug, Default)]
pub struct Title {
    /// A hash of its words, which is the same for a change and its backport.
    pub key: u64,
    /// The same, without a scope such as `i18n:` that a backport may have dropped.
    pub unscoped_key: u64,
    /// The same, of its first letters only, which a title that the forge cut short still has.
    pub start_key: u64,
    /// Hashes of a few letters at its start and at its end. One typo leaves at least one of them as it was.
    pub edge_keys: [u32; 2],
    pub letters: u16,
    pub words: u8,
    /// The pull request that it says it is a backport of.
    pub backport_of: Option<Box<ForgeItem>>,
    /// Whether it calls itself a backport, by that word or by a tag such as `[release-4.15]`.
    pub is_marked_backport: bool,
    pub reverts: Option<Box<RevertedTitle>>,
    /// Whether it says that it lands a change again, as `Reapply "…"` does. Its keys are then those of that change.
    pub lands_again: bool,
}

/// How a revert names its target.
#[derive(Debug)]
pub struct RevertedTitle {
    pub pull_request: Option<ForgeItem>,
    pub key: u64,
    /// The part of the revert's title that speaks of the target.
    pub quoted: String,
    /// Whether that part stands in quotes, and so is the title of the target.
    pub is_a_title: bool,
}

/// Something shipped inside the release that has a version of its own.
#[derive(Clone, Debug)]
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

impl ImageStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Removed => "removed",
            Self::Rebuilt => "rebuilt",
        }
    }
}

impl Body {
    /// The entries of each list of changes.
    pub fn lists(&self) -> impl Iterator<Item = &[Arc<Entry>]> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Changes { entries, .. } => Some(entries.as_slice()),
            _ => None,
        })
    }

    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.lists().flatten()
    }

    pub fn headings(&self) -> impl Iterator<Item = &Heading> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Heading(heading) => Some(&**heading),
            _ => None,
        })
    }

    /// The text outside the entries.
    pub fn prose(&self) -> impl Iterator<Item = &Rich> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Heading(heading) => Some(&heading.title.rich),
            Block::Prose(prose) => Some(&prose.rich),
            Block::FoldStart(summary) => Some(summary),
            Block::Changes { .. } | Block::FoldEnd => None,
        })
    }

    /// All the text, entries first.
    pub fn texts(&self) -> impl Iterator<Item = &Rich> {
        self.entries().map(|entry| &entry.body).chain(self.prose())
    }
}

impl Prose {
    pub fn parts(&self) -> Vec<String> {
        words_and_code(&self.text, &self.code_blocks)
    }
}

/// A text as words and code by turns. The first and the last are words, and may be empty.
fn words_and_code(text: &str, code_blocks: &[Range<usize>]) -> Vec<String> {
    let mut parts = Vec::new();
    let mut done = 0;
    for code in code_blocks {
        parts.extend([text[done..code.start].trim(), &text[code.clone()]].map(String::from));
        done = code.end;
    }
    parts.push(text[done..].trim().to_owned());
    parts
}

impl Entry {
    pub fn parts(&self) -> Vec<String> {
        words_and_code(&self.text, &self.details().code_blocks)
    }

    pub fn first_line(&self) -> &str {
        first_line(&self.text)
    }

    pub fn details(&self) -> &Details {
        self.details.as_deref().unwrap_or(Details::NONE)
    }
}

impl Title {
    /// How many bytes of letters `start_key` covers.
    pub const START_BYTES: usize = 40;
    /// How many each of `edge_keys` covers.
    pub const EDGE_BYTES: usize = 20;

    /// Whether the same words stand under two different scopes, as in `helm: rename files` and
    /// `samples: rename files`. A scope that only one of them has is no conflict, since a backport may drop it.
    pub fn has_other_scope_than(&self, other: &Self) -> bool {
        let both_have_a_scope = self.key != self.unscoped_key && other.key != other.unscoped_key;
        both_have_a_scope && self.unscoped_key == other.unscoped_key && self.key != other.key
    }
}
