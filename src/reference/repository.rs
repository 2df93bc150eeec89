//! Repositories on GitHub, GitLab and their like, and what a link into one leads to.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::ForgeItem;

/// Forges ignore letter case in names, so two repositories that differ only in that are equal.
#[derive(Clone, Debug)]
pub struct Repository(Arc<Address>);

#[derive(Debug)]
struct Address {
    url: String,
    path_start: usize,
    forge: Forge,
    identity: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Forge {
    GitHub,
    GitLab,
    Gitea,
    Bitbucket,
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
    Release,
}

impl Repository {
    /// Reads a repository's own address: a URL, a clone address, or GitHub's `owner/name`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_end_matches('/').trim_end_matches(".git");
        if let Some((host, path)) = text
            .strip_prefix("git@")
            .and_then(|address| address.split_once(':'))
        {
            return Self::new("https", host, path, None);
        }
        match (split_url(text), text.split_once('/')?) {
            (Some((scheme, host, path)), _) => Self::new(scheme, host, path, None),
            (None, (host, path)) if host.contains('.') => Self::new("https", host, path, None),
            (None, _) => Self::new("https", "github.com", text, None),
        }
    }

    /// The repository that `url` points into, and the page there.
    pub fn locate(url: &str) -> Option<(Self, ForgePage<'_>)> {
        let (scheme, host, path) = split_url(url)?;
        let path = path.split(['?', '#']).next()?;
        let (name, page, forge) = match path.split_once("/-/") {
            Some((name, page)) => (name, page, Some(Forge::GitLab)),
            None => {
                let (end, _) = path.match_indices('/').nth(1)?;
                (
                    &path[..end],
                    &path[end + 1..],
                    if path[end..].starts_with("/pulls/") {
                        Some(Forge::Gitea)
                    } else {
                        None
                    },
                )
            }
        };
        let page = ForgePage::parse(page)?;
        Some((Self::new(scheme, host, name, forge)?, page))
    }

    fn new(scheme: &str, host: &str, path: &str, forge: Option<Forge>) -> Option<Self> {
        let is_plain = |text: &str| {
            text.bytes()
                .all(|b| b.is_ascii_alphanumeric() || b"-_./:~".contains(&b))
        };
        if !is_plain(host) || !is_plain(path) || !path.contains('/') {
            return None;
        }
        let host = host
            .trim_start_matches("www.")
            .trim_start_matches("redirect.");
        let forge = match host {
            "github.com" => Forge::GitHub,
            "codeberg.org" => Forge::Gitea,
            "bitbucket.org" => Forge::Bitbucket,
            _ => forge.unwrap_or(if host.contains("gitlab") {
                Forge::GitLab
            } else {
                Forge::GitHub
            }),
        };
        let scheme = if host == "github.com" {
            "https"
        } else {
            scheme
        };
        Some(Self::shared(
            [scheme, "://", host, "/", path].concat(),
            path.len(),
            forge,
        ))
    }

    /// Links that follow each other mostly lead into one repository, so they share its address.
    fn shared(url: String, path_length: usize, forge: Forge) -> Self {
        thread_local!(static LAST: RefCell<Option<Repository>> = const { RefCell::new(None) });
        LAST.with_borrow_mut(|last| {
            last.take_if(|last| last.0.url != url || last.0.forge != forge);
            let make = || {
                let identity = xxh3_64(
                    url.trim_start_matches(char::is_alphabetic)
                        .to_ascii_lowercase()
                        .as_bytes(),
                );
                Self(Arc::new(Address {
                    path_start: url.len() - path_length,
                    url,
                    forge,
                    identity,
                }))
            };
            last.get_or_insert_with(make).clone()
        })
    }

    /// Another repository on the same host.
    pub fn sibling(&self, path: &str) -> Option<Self> {
        let (scheme, host, _) = split_url(self.url())?;
        Self::new(scheme, host, path, Some(self.0.forge))
    }

    pub fn url(&self) -> &str {
        &self.0.url
    }

    /// `owner/name`.
    pub fn path(&self) -> &str {
        &self.0.url[self.0.path_start..]
    }

    pub fn name(&self) -> &str {
        self.path().rsplit('/').next().unwrap_or_default()
    }

    pub fn is_gitlab(&self) -> bool {
        self.0.forge == Forge::GitLab
    }

    pub fn pull_request(&self, number: u64) -> ForgeItem {
        ForgeItem {
            repository: Some(self.clone()),
            number,
            is_merge_request: self.is_gitlab(),
        }
    }

    pub fn issue(&self, number: u64) -> ForgeItem {
        ForgeItem {
            repository: Some(self.clone()),
            number,
            is_merge_request: false,
        }
    }

    pub fn pull_request_url(&self, number: u64) -> String {
        let page = match self.0.forge {
            Forge::GitHub => "pull",
            Forge::GitLab => "merge_requests",
            Forge::Gitea => "pulls",
            Forge::Bitbucket => "pull-requests",
        };
        self.page_url(
            page,
            &compact_str::ToCompactString::to_compact_string(&number),
        )
    }

    pub fn issue_url(&self, number: u64) -> String {
        self.page_url("issues", &number.to_string())
    }

    pub fn commit_url(&self, commit: &str) -> String {
        self.page_url("commit", commit)
    }

    pub fn file_url(&self, path: &str) -> String {
        self.page_url("blob/HEAD", path)
    }

    fn page_url(&self, page: &str, name: &str) -> String {
        [
            self.url(),
            if self.is_gitlab() { "/-/" } else { "/" },
            page,
            "/",
            name,
        ]
        .concat()
    }
}

impl<'a> ForgePage<'a> {
    fn parse(page: &'a str) -> Option<Self> {
        let (kind, rest) = page.split_once('/')?;
        let first = rest.split('/').next()?;
        Some(match kind {
            "pull" | "pulls" | "merge_requests" | "pull-requests" => {
                Self::PullRequest(first.parse().ok()?)
            }
            "issues" => Self::Issue(first.parse().ok()?),
            "commit" | "commits"
                if first.len() >= 7 && first.bytes().all(|b| b.is_ascii_hexdigit()) =>
            {
                Self::Commit(first)
            }
            "tree" => Self::Tree(first),
            "compare" => rest
                .split_once("...")
                .or(rest.split_once(".."))
                .map(|(from, to)| Self::Compare { from, to })?,
            "releases" | "tags" => Self::Release,
            _ => return None,
        })
    }
}

/// Scheme, host and path.
fn split_url(url: &str) -> Option<(&str, &str, &str)> {
    let (scheme, rest) = ["https", "http"]
        .into_iter()
        .find_map(|s| Some((s, url.strip_prefix(s)?.strip_prefix("://")?)))?;
    let (host, path) = rest.split_once('/')?;
    Some((scheme, host, path))
}

impl PartialEq for Repository {
    fn eq(&self, other: &Self) -> bool {
        self.0.identity == other.0.identity
    }
}

impl Eq for Repository {}

impl Hash for Repository {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.identity.hash(state);
    }
}

impl Ord for Repository {
    fn cmp(&self, other: &Self) -> Ordering {
        let [ours, theirs] =
            [self, other].map(|it| it.path().bytes().map(|b| b.to_ascii_lowercase()));
        ours.cmp(theirs)
            .then(self.0.identity.cmp(&other.0.identity))
    }
}

impl PartialOrd for Repository {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
