//! What is known of a release apart from its text, and which rule found it.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

use crate::model::config::Extra;
use crate::model::date::Date;
use crate::model::reference::Repository;
use crate::model::version::Version;

#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub date: Option<Date>,
    pub date_rule: Option<Rule>,
    /// When on that day, if a forge says so.
    pub time: Option<Timestamp>,
    /// The predecessor that the notes name.
    pub previous: Option<Version>,
    pub previous_rule: Option<Rule>,
    pub draft: bool,
    pub yanked: bool,
    pub unreleased: bool,
    /// `None` leaves it to the version.
    pub prerelease: Option<bool>,
    /// The rule for the four above.
    pub status_rule: Option<Rule>,
    /// Whether an upgrade may not pass over it.
    pub is_required_stop: bool,
    pub title: Option<String>,
    pub summary: Option<String>,
    /// The repository that metadata names.
    pub repository: Option<Repository>,
    /// The repository that the notes link to as their own, by a tag, a comparison or a release page.
    pub home: Option<Repository>,
    /// Its tag in the repository, where a forge or a link gives it.
    pub tag: Option<Box<str>>,
    /// The place of that tag in the imported history.
    pub git_tag: Option<usize>,
    /// Whether it was out when that history was imported, with a tag or without.
    pub is_in_history: bool,
    pub is_written_with_v: bool,
    /// Its page on the forge.
    pub forge_page: Option<Box<str>>,
    pub downloads: Vec<Download>,
    pub created: Option<String>,
    pub digest: Option<String>,
    pub promoted_from: Option<String>,
    /// Tables of metadata. That of a whole file is shared by all its releases.
    pub backports: Vec<Arc<BTreeMap<String, String>>>,
    /// The bundled versions that metadata gives, by name.
    pub bundled: BTreeMap<String, String>,
    /// Shared in the same way. A later table outranks an earlier one.
    pub extra: Vec<Arc<Extra>>,
}

#[derive(Clone, Debug)]
pub struct Download {
    pub name: String,
    pub url: String,
}

/// Where a fact comes from. `check --verbose` prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Metadata,
    TitleInMetadata,
    FileName,
    JsonField,
    ForgeTag,
    ForgeName,
    GitTag,
    NotesAtTag,
    NoTag,
    Heading,
    HeadingLikeItsNeighbours,
    DateAsHeading,
    StruckThrough,
    DraftMark,
    LineBelowHeading,
    FirstItem,
    SummaryTable,
    CreatedLine,
    Signature,
    ChangesSince,
    FullChangelog,
    CompareLinkInHeading,
}

impl Rule {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Metadata => "set in metadata",
            Self::TitleInMetadata => "from the title in metadata",
            Self::FileName => "from the file name, the folder name or the URL",
            Self::JsonField => "from a field in the JSON",
            Self::ForgeTag => "from the release's tag",
            Self::GitTag => "from the git tag",
            Self::NotesAtTag => "from the release notes at a git tag",
            Self::NoTag => "because the version is newer than every git tag",
            Self::ForgeName => "from the release's name",
            Self::Heading => "from the heading",
            Self::HeadingLikeItsNeighbours => {
                "from a heading that is the file's title, or that looks like the other release headings"
            }
            Self::DateAsHeading => "from a heading that is only a date, in a file with no versions",
            Self::StruckThrough => "because the heading is struck through",
            Self::DraftMark => "from a comment, an attribute or a field that marks a draft",
            Self::LineBelowHeading => "from a line below the heading",
            Self::FirstItem => "from the first list item, which only gives the release date",
            Self::SummaryTable => "from the table above the releases",
            Self::CreatedLine => "from the `Created:` line",
            Self::Signature => "from the packager's signature line",
            Self::ChangesSince => "from a heading such as \"Changes since\"",
            Self::FullChangelog => "from the \"Full Changelog\" line",
            Self::CompareLinkInHeading => "from the compare link in the heading",
        }
    }
}

impl Facts {
    /// Sets the date, if one is given.
    pub fn set_date(&mut self, date: Option<Date>, rule: Rule) {
        if date.is_some() {
            (self.date, self.time, self.date_rule) = (date, None, Some(rule));
        }
    }

    /// Sets the predecessor, if one is given.
    pub fn set_previous(&mut self, previous: Option<Version>, rule: Rule) {
        if previous.is_some() {
            (self.previous, self.previous_rule) = (previous, Some(rule));
        }
    }

    /// Whether this release is known to have come out after the other.
    pub fn came_after(&self, other: &Self) -> bool {
        match (self.time, other.time, self.date, other.date) {
            (Some(ours), Some(theirs), _, _) => ours > theirs,
            (_, _, Some(ours), Some(theirs)) => ours > theirs,
            _ => false,
        }
    }

    /// Each reason that the release does not count as shipped, as readers see it.
    pub fn statuses(&self) -> impl Iterator<Item = &'static str> + use<> {
        let reasons = [
            (self.draft, "draft"),
            (self.unreleased, "unreleased"),
            (self.yanked, "yanked"),
        ];
        reasons
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, reason)| reason)
    }

    /// These facts, completed from `other` where they are silent.
    pub fn or(self, other: Self) -> Self {
        Self {
            time: if self.date.is_none_or(|date| Some(date) == other.date) {
                self.time.or(other.time)
            } else {
                self.time
            },
            date: self.date.or(other.date),
            date_rule: self.date_rule.or(other.date_rule),
            previous: self.previous.or(other.previous),
            previous_rule: self.previous_rule.or(other.previous_rule),
            draft: self.draft || other.draft,
            yanked: self.yanked || other.yanked,
            unreleased: self.unreleased || other.unreleased,
            prerelease: self.prerelease.max(other.prerelease),
            status_rule: self.status_rule.or(other.status_rule),
            is_required_stop: self.is_required_stop || other.is_required_stop,
            title: self.title.or(other.title),
            summary: self.summary.or(other.summary),
            repository: self.repository.or(other.repository),
            home: self.home.or(other.home),
            tag: self.tag.or(other.tag),
            git_tag: self.git_tag.or(other.git_tag),
            is_in_history: self.is_in_history || other.is_in_history,
            is_written_with_v: self.is_written_with_v || other.is_written_with_v,
            forge_page: self.forge_page.or(other.forge_page),
            downloads: if self.downloads.is_empty() {
                other.downloads
            } else {
                self.downloads
            },
            created: self.created.or(other.created),
            digest: self.digest.or(other.digest),
            promoted_from: self.promoted_from.or(other.promoted_from),
            backports: other.backports.into_iter().chain(self.backports).collect(),
            bundled: other.bundled.into_iter().chain(self.bundled).collect(),
            extra: other.extra.into_iter().chain(self.extra).collect(),
        }
    }
}
