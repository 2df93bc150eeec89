//! What a repository's tags hold, as `relsite import git` records it.
//!
//! Each tag gives only its difference from another, its *base*, so the whole grows with the number of commits.

pub mod excerpts;
mod index;
mod text;

use std::collections::BTreeSet;
use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

pub use self::index::{History, Shift};
pub use self::text::{is_of_newer_format, print};
use crate::model::date::Date;
use crate::model::reference::{Reference, Repository};
use crate::model::text::pattern;
use crate::model::version::Version;

/// Its name in a project's folder.
pub const FILE_NAME: &str = "git.history";

/// The contents of the file.
#[derive(Debug, Default, PartialEq)]
pub struct Record {
    pub repository: Option<Repository>,
    /// By package, then in version order.
    pub tags: Vec<Tag>,
    pub untagged: Vec<Untagged>,
    pub pending: Pending,
}

/// A release of the notes that the clone has no tag for.
#[derive(Debug, PartialEq)]
pub struct Untagged {
    pub version: Version,
    /// The one that its notes gave it. With another, the record says nothing of the release.
    pub date: Option<Date>,
    pub package: Option<String>,
    /// Whether the clone shows that it is still to come.
    pub is_unreleased: bool,
}

/// What the main branch got after the last tag.
#[derive(Debug, Default, PartialEq)]
pub struct Pending {
    pub merges: BTreeSet<GitChange>,
    pub fixes: BTreeSet<Reference>,
}

#[derive(Debug, PartialEq)]
pub struct Tag {
    pub name: String,
    pub version: Version,
    pub commit: String,
    pub date: Option<Date>,
    /// `None` for the project of the folder itself.
    pub package: Option<String>,
    /// The place of the tag that it is the successor of. That one may have a few commits that this one lacks.
    pub follows: Option<usize>,
    /// The place of the tag that the lists below are a difference from. It is mostly the one that it follows.
    pub base: Option<usize>,
    pub merges: Vec<Merge>,
    /// What it holds only as a copy.
    pub copied: Vec<GitChange>,
    pub reverted: Vec<GitChange>,
    pub lacks: Vec<GitChange>,
    /// What it holds and may revert. Unlike the others, this list is of the commits since the tag that it follows.
    pub doubts: Vec<GitChange>,
    /// The places of the patches that it does not follow from, and all of whose work it holds.
    pub includes: Vec<usize>,
    /// The versions of other packages that the heading of its notes names too.
    pub beside: Vec<Version>,
}

/// A pull request, or a commit that is in none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GitChange {
    PullRequest(u64),
    Commit(Hash),
}

/// A git change in the tag that first has its commits.
#[derive(Debug, PartialEq)]
pub struct Merge {
    pub git_change: GitChange,
    /// Those of a pull request, its merge first.
    pub commits: Vec<Hash>,
    pub title_mark: TitleMark,
    /// What it is a whole copy of.
    pub original: Option<GitChange>,
    pub reverts: Option<GitChange>,
    /// The advisories and the issues that its messages say it fixes.
    pub fixes: Vec<Reference>,
    /// Only where the project makes changes of them, since titles would be most of the file.
    pub title: Option<String>,
}

/// How a tag stands with a git change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Absent,
    Merged,
    Copied,
    Reverted,
}

/// The first digits of a commit's hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hash(u64);

/// A short hash of a title's letters. It ties a note that cites no number or commit to the git change of that title.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TitleMark(u32);

impl Tag {
    /// It follows none, and holds nothing.
    pub fn new(name: &str, version: Version, commit: &str, date: Option<Date>) -> Self {
        Self {
            name: name.into(),
            version,
            commit: commit.into(),
            date,
            package: None,
            follows: None,
            base: None,
            merges: Vec::new(),
            copied: Vec::new(),
            reverted: Vec::new(),
            lacks: Vec::new(),
            doubts: Vec::new(),
            includes: Vec::new(),
            beside: Vec::new(),
        }
    }
}

/// The place of the nearest tag that one follows from, past the pre-releases of its own version.
pub fn previous_release(tags: &[Tag], tag: usize) -> Option<usize> {
    let mut line = std::iter::successors(tags[tag].follows, |&at| tags[at].follows);
    line.find(|&at| !tags[at].version.has_numbers_of(&tags[tag].version))
}

impl State {
    pub fn is_held(self) -> bool {
        matches!(self, Self::Merged | Self::Copied)
    }
}

impl Hash {
    const DIGITS: usize = 12;

    /// The lowest and the highest hash that begin with these digits. They are equal for a whole hash.
    pub fn span(hex: &str) -> Option<(Self, Self)> {
        let digits = pattern!(r"^[0-9a-fA-F]{7,64}$").find(hex)?.as_str();
        let digits = &digits[..digits.len().min(Self::DIGITS)];
        let open_bits = 4 * (Self::DIGITS - digits.len());
        let lowest = u64::from_str_radix(digits, 16).ok()? << open_bits;
        Some((Self(lowest), Self(lowest + (1 << open_bits) - 1)))
    }

    /// The one value that all hashes of a span have in `sorted`. `None` where there is none, or there are several.
    pub fn only_in<T: Copy + PartialEq>(
        (lowest, highest): (Self, Self),
        sorted: &[(Self, T)],
    ) -> Option<T> {
        let from = sorted.partition_point(|(hash, _)| *hash < lowest);
        let mut found = sorted[from..]
            .iter()
            .take_while(|(hash, _)| *hash <= highest);
        let &(_, first) = found.next()?;
        found.all(|&(_, other)| other == first).then_some(first)
    }

    pub fn parse(hex: &str) -> Option<Self> {
        let (lowest, highest) = Self::span(hex)?;
        if lowest == highest {
            Some(lowest)
        } else {
            None
        }
    }
}

impl TitleMark {
    /// Generators of changelogs drop a commit's type and scope. Marks are stored, so this rule is part of the format.
    pub fn of(title: &str) -> Self {
        let frame = pattern!(r"^([\w./-]+(\([^)]*\))?!?: )+|\([#!][0-9]+\)");
        let mut letters = frame.replace_all(title, "").to_lowercase();
        letters.retain(char::is_alphanumeric);
        Self(xxh3_64(letters.as_bytes()) as u32 & 0xff_ffff)
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:0width$x}", self.0, width = Self::DIGITS)
    }
}

impl fmt::Display for GitChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PullRequest(number) => write!(f, "#{number}"),
            Self::Commit(hash) => hash.fmt(f),
        }
    }
}
