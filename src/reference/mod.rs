//! What notes refer to: tickets, bugs, advisories, and the issues and pull requests of a forge.

mod repository;

use std::fmt;

use compact_str::{CompactString, ToCompactString};

pub use self::repository::{ForgePage, Repository};
use crate::text::pattern;

/// Ids of security advisories. Written for a pattern that ignores case.
pub const ADVISORY: &str = r"CVE-[0-9]{4}-[0-9]{4,}|GHSA(?:-[0-9a-z]{4}){3}|(?:GO|RUSTSEC|PYSEC|OSV)-20[0-9]{2}-[0-9]{2,}|RHSA-20[0-9]{2}:[0-9]+";

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reference {
    /// `CVE-2023-44487`, `GHSA-…`, `RUSTSEC-…`.
    Advisory(CompactString),
    /// A Jira key such as `SHOP-7`, or a key that a configured tracker matches.
    Ticket(CompactString),
    /// A Bugzilla id.
    Bug(u64),
    Forge(ForgeItem),
}

/// An issue or pull request. A bare `#12` has no repository until the archive gives it one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ForgeItem {
    pub repository: Option<Repository>,
    pub number: u64,
    /// GitLab numbers its merge requests apart from its issues, and writes them `!12`.
    pub is_merge_request: bool,
}

impl Reference {
    /// An advisory id in its usual letter case.
    pub fn advisory(id: &str) -> Self {
        let mut id = CompactString::from(id).to_ascii_uppercase();
        if id.starts_with("GHSA") {
            id[4..].make_ascii_lowercase();
        }
        Self::Advisory(id)
    }

    /// What a link to a bug tracker or advisory database leads to. [`Repository::locate`] reads links to a forge.
    pub fn from_tracker_url(url: &str) -> Option<Self> {
        let last = |found: regex::Match| {
            found
                .as_str()
                .rsplit(['/', '='])
                .next()
                .unwrap_or_default()
                .to_owned()
        };
        // This address is written into pages, where any other scheme could run code.
        if !is_web_address(url) {
            return None;
        }
        let url = url.split('#').next()?;
        if let Some(id) = pattern!(&format!("(?i-u){ADVISORY}")).find(url) {
            return Some(Self::advisory(id.as_str()));
        }
        if let Some(key) =
            pattern!(r"(/browse/|/issues?/|selectedIssue=)[A-Z][A-Z0-9_]+-[0-9]+(?-u:\b)").find(url)
        {
            return Some(Self::Ticket(last(key).into()));
        }
        let id = pattern!(r"show_bug\.cgi\?id=[0-9]+|//bugzil[a-z.]+/[0-9]+$").find(url)?;
        last(id).parse().ok().map(Self::Bug)
    }

    /// The `SHOP` and the 7 of `SHOP-7`.
    pub fn ticket_parts(&self) -> Option<(&str, u64)> {
        let Self::Ticket(key) = self else { return None };
        let (prefix, number) = key.rsplit_once('-')?;
        Some((prefix, number.parse().ok()?))
    }

    pub fn is_advisory(&self) -> bool {
        matches!(self, Self::Advisory(_))
    }

    /// The address that follows from the reference alone.
    pub fn well_known_url(&self) -> Option<String> {
        match self {
            Self::Advisory(id) => Some(match id.split('-').next() {
                Some("CVE") => format!("https://www.cve.org/CVERecord?id={id}"),
                Some("GHSA") => format!("https://github.com/advisories/{id}"),
                Some("RHSA") => format!("https://access.redhat.com/errata/{id}"),
                _ => format!("https://osv.dev/vulnerability/{id}"),
            }),
            Self::Forge(item) if item.is_merge_request => item.pull_request_url(),
            Self::Forge(item) => Some(item.repository.as_ref()?.issue_url(item.number)),
            Self::Ticket(_) | Self::Bug(_) => None,
        }
    }
}

pub fn is_web_address(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

impl ForgeItem {
    /// `#12`, in a repository that is not known yet.
    pub fn bare(number: u64) -> Self {
        Self {
            repository: None,
            number,
            is_merge_request: false,
        }
    }

    pub fn pull_request_url(&self) -> Option<String> {
        Some(self.repository.as_ref()?.pull_request_url(self.number))
    }

    /// `#12`, without the repository.
    pub fn label(&self) -> CompactString {
        CompactString::const_new(self.sigil()) + &self.number.to_compact_string()
    }

    fn sigil(&self) -> &'static str {
        if self.is_merge_request { "!" } else { "#" }
    }

    /// The same item, in `repository` unless it names its own.
    pub fn or_in(&self, repository: Option<&Repository>) -> Self {
        Self {
            repository: self.repository.as_ref().or(repository).cloned(),
            ..*self
        }
    }
}

impl fmt::Display for ForgeItem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}{}",
            self.repository.as_ref().map_or("", Repository::path),
            self.sigil(),
            self.number
        )
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Advisory(key) | Self::Ticket(key) => f.write_str(key),
            Self::Bug(number) => write!(f, "Bug {number}"),
            Self::Forge(item) => item.fmt(f),
        }
    }
}
