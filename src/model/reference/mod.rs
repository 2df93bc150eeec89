//! What notes refer to: tickets, bugs, advisories, and the issues and pull requests of a forge.

pub mod advisory;
mod forge;
mod repository;

use std::fmt;

use compact_str::{CompactString, ToCompactString, format_compact};

pub use self::advisory::{ADVISORY, is_placeholder};
pub use self::forge::{Forge, ForgePage};
pub use self::repository::Repository;
use crate::model::text::pattern;

pub const RED_HAT_BUGZILLA: &str = "bugzilla.redhat.com";
pub const DEBIAN_BUGS: &str = "https://bugs.debian.org/";
pub const LAUNCHPAD_BUGS: &str = "https://bugs.launchpad.net/bugs/";
/// Below this, `BZ-12` may be a ticket of a project that is called BZ.
const LEAST_BUG_IN_A_KEY: u64 = 100_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Reference {
    /// `CVE-2023-44487`, `GHSA-…`, `RUSTSEC-…`.
    Advisory(CompactString),
    /// A Jira key such as `SHOP-7`, `LP#12` or `Debian#12`, or a key that a configured tracker matches.
    Ticket(CompactString),
    /// A Bugzilla id. In the archive, those of its main Bugzilla have no host.
    Bug {
        number: u64,
        host: Option<CompactString>,
    },
    Forge(ForgeItem),
}

/// An issue or pull request. A bare `#12` has no repository until the archive gives it one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ForgeItem {
    pub repository: Option<Repository>,
    pub number: u64,
    /// GitLab and Bitbucket number pull requests apart from issues. They are written `!12`.
    pub is_merge_request: bool,
    /// Whether the note says "pull request #12". [`ForgeItem::or_in`] settles what that means, and clears it.
    pub is_called_pull_request: bool,
}

impl Reference {
    /// An advisory id in its usual letter case.
    pub fn advisory(id: &str) -> Self {
        Self::Advisory(advisory::spelled(id))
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
        // This URL is written into pages, where any other scheme could run code.
        if !is_web_url(url) {
            return None;
        }
        let url = url.split('#').next()?;
        if let Some(id) = pattern!(&format!(r"(?ix-u) \b (?: {ADVISORY} )")).find(url) {
            return (!is_placeholder(id.as_str())).then(|| Self::advisory(id.as_str()));
        }
        if let Some(key) =
            pattern!(r"(/browse/|/issues?/|selectedIssue=)[A-Z][A-Z0-9_]+-[0-9]+(?-u:\b)").find(url)
        {
            return Some(Self::Ticket(last(key).into()));
        }
        let of_distribution = pattern!(
            r"(?x) //bugs\.debian\.org/ (?: cgi-bin/bugreport\.cgi\?bug= )? (?<debian> [0-9]+ ) $
              | //(?:bugs\.)?launchpad\.net/ (?: bugs | .*/\+bug ) / (?<launchpad> [0-9]+ ) $"
        );
        if let Some(found) = of_distribution.captures(url) {
            let tracker = if found.name("debian").is_some() {
                "Debian"
            } else {
                "LP"
            };
            let (_, [number]) = found.extract();
            return Some(Self::Ticket(format_compact!("{tracker}#{number}")));
        }
        let id = pattern!(r"show_bug\.cgi\?id=[0-9]+|//bugzil[a-z.]+/[0-9]+$").find(url)?;
        let host = url.split('/').nth(2)?.trim_start_matches("www.");
        let host = if host == "bugzil.la" {
            "bugzilla.mozilla.org"
        } else {
            host
        };
        Some(Self::Bug {
            number: last(id).parse().ok()?,
            host: Some(host.into()),
        })
    }

    /// The `SHOP` and the 7 of `SHOP-7`.
    pub fn ticket_parts(&self) -> Option<(&str, u64)> {
        let Self::Ticket(key) = self else { return None };
        let (prefix, number) = key.rsplit_once('-')?;
        Some((prefix, number.parse().ok()?))
    }

    /// The bug that `BZ-2096106` or `RHBZ-2096106` spells as if it were a ticket.
    pub fn as_bug(&self) -> Option<Self> {
        match self.ticket_parts()? {
            ("BZ" | "RHBZ", number @ LEAST_BUG_IN_A_KEY..) => {
                Some(Self::Bug { number, host: None })
            }
            _ => None,
        }
    }

    pub fn is_advisory(&self) -> bool {
        matches!(self, Self::Advisory(_))
    }

    pub fn is_about_security(&self) -> bool {
        matches!(self, Self::Advisory(id) if advisory::is_about_security(id))
    }

    /// The URL that follows from the reference alone.
    pub fn well_known_url(&self) -> Option<String> {
        match self {
            Self::Advisory(id) => Some(advisory::url(id)),
            Self::Forge(item) if item.is_merge_request => item.pull_request_url(),
            Self::Forge(item) => item.issue_url(),
            Self::Ticket(key) => match key.split_once('#')? {
                ("LP", number) => Some([LAUNCHPAD_BUGS, number].concat()),
                ("Debian", number) => Some([DEBIAN_BUGS, number].concat()),
                _ => None,
            },
            Self::Bug { number, host } => Some(format!(
                "https://{}/show_bug.cgi?id={number}",
                host.as_ref()?
            )),
        }
    }
}

pub fn is_web_url(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

impl ForgeItem {
    /// `#12`, in a repository that is not known yet.
    pub fn bare(number: u64) -> Self {
        Self {
            repository: None,
            number,
            is_merge_request: false,
            is_called_pull_request: false,
        }
    }

    pub fn pull_request_url(&self) -> Option<String> {
        Some(self.repository.as_ref()?.pull_request_url(self.number))
    }

    pub fn issue_url(&self) -> Option<String> {
        Some(self.repository.as_ref()?.issue_url(self.number))
    }

    /// `#12`, without the repository.
    pub fn label(&self) -> CompactString {
        CompactString::const_new(self.sigil()) + &self.number.to_compact_string()
    }

    fn sigil(&self) -> &'static str {
        if self.is_merge_request { "!" } else { "#" }
    }

    /// What the item means in notes of the repository `own`.
    pub fn or_in(&self, own: Option<&Repository>) -> Self {
        let repository = match &self.repository {
            Some(named) => Some(named.seen_from(own)),
            None => own.cloned(),
        };
        let is_merge_request = match repository.as_ref().and_then(Repository::forge) {
            Some(forge) => {
                forge.numbers_apart() && (self.is_merge_request || self.is_called_pull_request)
            }
            None => self.is_merge_request,
        };
        Self {
            repository,
            is_merge_request,
            ..Self::bare(self.number)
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
            Self::Bug { number, host: None } => write!(f, "Bug {number}"),
            Self::Bug {
                number,
                host: Some(host),
            } => write!(f, "Bug {number} ({host})"),
            Self::Forge(item) => item.fmt(f),
        }
    }
}
