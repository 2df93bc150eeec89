//! The kinds of forge, and the routes of each.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Forge {
    GitHub,
    GitLab,
    #[serde(alias = "forgejo")]
    Gitea,
    Bitbucket,
}

/// What follows a repository's URL.
pub struct Routes {
    pub pull_request: &'static str,
    pub issue: &'static str,
    pub commit: &'static str,
    /// This and the next go on with a tag and a path.
    pub file: &'static str,
    pub raw_file: &'static str,
}

impl Forge {
    /// By a part of the host's name, as in `gitlab.example.org`.
    pub fn of_host(host: &str) -> Option<Self> {
        let names = [
            ("github", Self::GitHub),
            (".ghe.com", Self::GitHub),
            ("gitlab", Self::GitLab),
            ("salsa.debian.org", Self::GitLab),
            ("codeberg", Self::Gitea),
            ("gitea", Self::Gitea),
            ("forgejo", Self::Gitea),
            ("bitbucket", Self::Bitbucket),
        ];
        names
            .into_iter()
            .find(|(name, _)| host.contains(name))
            .map(|(_, forge)| forge)
    }

    /// By a route that only one forge has. `page` follows the repository's name.
    pub fn of_page(page: &str) -> Option<Self> {
        match page.split('/').next()? {
            "pull" => Some(Self::GitHub),
            "merge_requests" => Some(Self::GitLab),
            "pulls" => Some(Self::Gitea),
            "pull-requests" => Some(Self::Bitbucket),
            _ => None,
        }
    }

    /// Whether pull request 12 and issue 12 are two things.
    pub fn numbers_apart(self) -> bool {
        matches!(self, Self::GitLab | Self::Bitbucket)
    }

    pub fn routes(self) -> Routes {
        match self {
            Self::GitHub => Routes {
                pull_request: "/pull/",
                issue: "/issues/",
                commit: "/commit/",
                file: "/blob/",
                raw_file: "/raw/",
            },
            Self::GitLab => Routes {
                pull_request: "/-/merge_requests/",
                issue: "/-/issues/",
                commit: "/-/commit/",
                file: "/-/blob/",
                raw_file: "/-/raw/",
            },
            Self::Gitea => Routes {
                pull_request: "/pulls/",
                issue: "/issues/",
                commit: "/commit/",
                file: "/src/",
                raw_file: "/raw/",
            },
            Self::Bitbucket => Routes {
                pull_request: "/pull-requests/",
                issue: "/issues/",
                commit: "/commits/",
                file: "/src/",
                raw_file: "/raw/",
            },
        }
    }
}

/// The page of a repository that a link leads to.
#[derive(Debug, PartialEq, Eq)]
pub enum ForgePage<'a> {
    PullRequest(u64),
    Issue(u64),
    Commit(&'a str),
    /// The files at a commit or a tag.
    Tree(&'a str),
    Compare {
        from: &'a str,
        to: &'a str,
    },
    /// By its tag.
    Release(&'a str),
}

impl<'a> ForgePage<'a> {
    pub(super) fn parse(page: &'a str) -> Option<Self> {
        let (kind, rest) = page.split_once('/')?;
        let first = rest.split('/').next()?;
        Some(match kind {
            "pull" | "pulls" | "merge_requests" | "pull-requests" => {
                Self::PullRequest(first.parse().ok()?)
            }
            "issues" | "work_items" => Self::Issue(first.parse().ok()?),
            "commit" | "commits"
                if first.len() >= 7 && first.bytes().all(|b| b.is_ascii_hexdigit()) =>
            {
                Self::Commit(first)
            }
            "tree" => Self::Tree(first),
            "compare" => {
                let (from, to) = rest.split_once("...").or(rest.split_once(".."))?;
                Self::Compare { from, to }
            }
            "releases" | "tags" => Self::Release(rest.strip_prefix("tag/").unwrap_or(rest)),
            _ => return None,
        })
    }

    /// The tag that the page is of, or leads up to.
    pub fn tag(&self) -> Option<&'a str> {
        match *self {
            Self::Tree(tag) | Self::Compare { to: tag, .. } | Self::Release(tag) => Some(tag),
            Self::PullRequest(_) | Self::Issue(_) | Self::Commit(_) => None,
        }
    }
}
