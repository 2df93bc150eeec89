//! Repositories on GitHub, GitLab and their like, and what a link into one leads to.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use compact_str::ToCompactString;
use xxhash_rust::xxh3::xxh3_64;

use super::forge::Routes;
use super::{Forge, ForgeItem, ForgePage};
use crate::model::text::{last_part, pattern};

/// Forges ignore letter case in names, so two repositories that differ only in that are equal.
#[derive(Clone, Debug)]
pub struct Repository(Arc<RepositoryUrl>);

#[derive(Debug)]
struct RepositoryUrl {
    url: String,
    path_start: usize,
    /// `None` where nothing shows it. GitHub's routes are then used.
    forge: Option<Forge>,
    /// Whether it was written without a host, which is then that of the notes' own repository.
    is_short: bool,
    identity: u64,
}

impl Repository {
    /// Reads a repository's own URL: a URL, a clone URL, or GitHub's `owner/name`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_end_matches('/').trim_end_matches(".git");
        let url = pattern!(
            r"(?ix) ^ (?: (?:git\+)? (?<scheme> https? | ssh | git ) (?:\+ssh)? :// )? (?: [^/]*@ )?
              (?<host> [^/:]+ ) (?: (?<port> :[0-9]+ )? / | (?<colon> : ) /? ) (?<path> .+ ) $"
        )
        .captures(text)?;
        let part = |name| url.name(name).map_or("", |found| found.as_str());
        let host = part("host").to_ascii_lowercase();
        match (
            part("scheme").to_ascii_lowercase().as_str(),
            host.as_str(),
            part("colon"),
        ) {
            (web @ ("http" | "https"), _, _) => {
                Self::new(web, &[&host, part("port")].concat(), part("path"), None)
            }
            ("", "github" | "gitlab", ":") => {
                Self::new("https", &format!("{host}.com"), part("path"), None)
            }
            ("", "bitbucket", ":") => Self::new("https", "bitbucket.org", part("path"), None),
            ("", _, "") if !host.contains('.') => Self::new("https", "github.com", text, None),
            ("", _, "") => Self::new("https", &[&host, part("port")].concat(), part("path"), None),
            // The port of SSH is not that of the web.
            _ => Self::new("https", host.trim_start_matches("ssh."), part("path"), None),
        }
    }

    /// That of a clone's remote, unless it is only another folder. An alias of SSH's settings is no host on the web,
    /// though one such as `github.com-work` names it.
    pub fn of_remote(url: &str) -> Option<Self> {
        if pattern!(r"^(https?|git)://").is_match(url) {
            return Self::parse(url);
        }
        let (_, [host, path]) =
            pattern!(r"^(?:ssh://(?:[^/@]+@)?|[\w.-]+@)([\w.-]+)(?::[0-9]+/|:/?|/)(.+)$")
                .captures(url.trim())?
                .extract();
        let alias = pattern!(
            r"(?i)^(?:\w+[-_.])?(github|gitlab|bitbucket|codeberg)(?:\.com|\.org)?(?:[-_.]\w+)?$"
        );
        let ends_like_a_host = pattern!(r"(?i)\.[a-z]{2,}$|^[0-9.]+$").is_match(host);
        let forge = alias.captures(host).map(|found| found[1].to_lowercase());
        let host = match forge.as_deref() {
            Some(forge @ ("github" | "gitlab")) if !ends_like_a_host => format!("{forge}.com"),
            Some(forge) if !ends_like_a_host => format!("{forge}.org"),
            _ if ends_like_a_host => host.to_owned(),
            _ => return None,
        };
        Self::parse(&format!("ssh://{host}/{path}"))
    }

    /// The `acme/cart` of `acme/cart#12`. It is on `likely_host` unless the notes have a repository of their own.
    pub fn short(path: &str, likely_host: &str) -> Option<Self> {
        if path.split('/').next()?.contains('.') {
            return Self::parse(path);
        }
        let Self(url) = Self::new("https", likely_host, path, None)?;
        Some(Self(Arc::new(RepositoryUrl {
            url: url.url.clone(),
            is_short: true,
            ..*url
        })))
    }

    /// GitLab's `acme/shop@0123abc`.
    pub fn short_commit(text: &str) -> Option<(Self, &str)> {
        let (_, [path, hash]) = pattern!(r"^([\w-]+(?:/[\w.-]+)+)@([0-9a-f]{7,64})$")
            .captures(text)?
            .extract();
        Some((Self::short(path, "gitlab.com")?, hash))
    }

    /// The repository that `url` points into, and the page there.
    pub fn locate(url: &str) -> Option<(Self, ForgePage<'_>)> {
        let (scheme, host, path) = split_url(url)?;
        let path = path.split(['?', '#']).next()?;
        let (host, path) = with_folder_of_forge(url, host, path);
        let (name, page, forge) = match path.split_once("/-/") {
            Some((name, page)) => (name, page, Some(Forge::GitLab)),
            None => {
                let (end, _) = path.match_indices('/').nth(1)?;
                (
                    &path[..end],
                    &path[end + 1..],
                    Forge::of_page(&path[end + 1..]),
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
        let (scheme, forge) = match host {
            "github.com" => ("https", Some(Forge::GitHub)),
            _ => (scheme, forge.or_else(|| Forge::of_host(host))),
        };
        Some(Self::shared(
            [scheme, "://", host, "/", path].concat(),
            path.len(),
            forge,
        ))
    }

    /// Links that follow each other mostly lead into one repository, so they share its URL.
    fn shared(url: String, path_length: usize, forge: Option<Forge>) -> Self {
        thread_local!(static LAST: RefCell<Option<Repository>> = const { RefCell::new(None) });
        LAST.with_borrow_mut(|last| {
            last.take_if(|last| last.0.url != url || last.0.forge != forge);
            let make = || {
                let identity = xxh3_64(
                    url.trim_start_matches(char::is_alphabetic)
                        .to_ascii_lowercase()
                        .as_bytes(),
                );
                Self(Arc::new(RepositoryUrl {
                    path_start: url.len() - path_length,
                    url,
                    forge,
                    is_short: false,
                    identity,
                }))
            };
            last.get_or_insert_with(make).clone()
        })
    }

    /// The same repository, known to be on this forge.
    pub fn on(&self, forge: Forge) -> Self {
        Self::shared(self.url().to_owned(), self.path().len(), Some(forge))
    }

    /// What notes of the repository `own` mean by this one. A short name is on their host, and a host has one forge.
    pub fn seen_from(&self, own: Option<&Self>) -> Self {
        match own {
            Some(own) if self.0.is_short => Self::shared(
                [own.origin(), "/", self.path()].concat(),
                self.path().len(),
                own.forge(),
            ),
            Some(own) if own.forge() != self.forge() && own.origin() == self.origin() => own
                .forge()
                .map_or_else(|| self.clone(), |forge| self.on(forge)),
            _ => self.clone(),
        }
    }

    pub fn url(&self) -> &str {
        &self.0.url
    }

    /// The scheme and the host.
    pub fn origin(&self) -> &str {
        &self.0.url[..self.0.path_start - 1]
    }

    /// `owner/name`.
    pub fn path(&self) -> &str {
        &self.0.url[self.0.path_start..]
    }

    pub fn name(&self) -> &str {
        last_part(self.path())
    }

    pub fn forge(&self) -> Option<Forge> {
        self.0.forge
    }

    /// Only GitLab has them.
    pub fn is_in_subgroup(&self) -> bool {
        self.path().matches('/').count() > 1
    }

    pub fn numbers_apart(&self) -> bool {
        self.forge().is_some_and(Forge::numbers_apart)
    }

    pub fn pull_request(&self, number: u64) -> ForgeItem {
        ForgeItem {
            is_merge_request: self.numbers_apart(),
            ..self.issue(number)
        }
    }

    pub fn issue(&self, number: u64) -> ForgeItem {
        ForgeItem {
            repository: Some(self.clone()),
            ..ForgeItem::bare(number)
        }
    }

    pub fn pull_request_url(&self, number: u64) -> String {
        [
            self.url(),
            self.routes().pull_request,
            &number.to_compact_string(),
        ]
        .concat()
    }

    pub fn issue_url(&self, number: u64) -> String {
        [self.url(), self.routes().issue, &number.to_compact_string()].concat()
    }

    pub fn commit_url(&self, commit: &str) -> String {
        [self.url(), self.routes().commit, commit].concat()
    }

    /// The page of a file at a tag, or else at the tip. An image gets its bytes, so that it can be shown.
    pub fn file_url(&self, tag: Option<&str>, path: &str) -> String {
        let is_image = pattern!(r"(?i)\.(png|jpe?g|gif|svg|webp|avif)$").is_match(path);
        let route = if is_image {
            self.routes().raw_file
        } else {
            self.routes().file
        };
        let kind = if self.forge() == Some(Forge::Gitea) && tag.is_some() {
            "tag/"
        } else {
            ""
        };
        [self.url(), route, kind, tag.unwrap_or("HEAD"), "/", path].concat()
    }

    fn routes(&self) -> Routes {
        self.forge().unwrap_or(Forge::GitHub).routes()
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

/// A forge may be served under a path. Gitea's pages of a release and of a pull request show where that ends.
fn with_folder_of_forge<'a>(url: &'a str, host: &'a str, path: &'a str) -> (&'a str, &'a str) {
    let Some((folder, inside)) = path.split_once('/').filter(|_| !path.contains("/-/")) else {
        return (host, path);
    };
    let page = inside.splitn(3, '/').nth(2).unwrap_or_default();
    match url.find(host) {
        Some(at)
            if host != "github.com"
                && (page.starts_with("releases/tag/") || page.starts_with("pulls/")) =>
        {
            (
                url.get(at..=at + host.len() + folder.len()).unwrap_or(host),
                inside,
            )
        }
        _ => (host, path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clone_urls() {
        let takes = [
            "acme/shop",
            "github.com/acme/shop",
            "github:acme/shop",
            "git@github.com:acme/shop.git",
            "git://github.com/acme/shop",
            "ssh://git@ssh.github.com:443/acme/shop.git",
            "git+https://github.com/acme/shop.git",
            "git+ssh://git@github.com:acme/shop",
            "https://ada:secret@GitHub.com/acme/shop/",
        ];
        crate::model::testing::check_rule(
            |text| {
                Repository::parse(text).is_some_and(|it| it.url() == "https://github.com/acme/shop")
            },
            &takes,
            &["shop", "javascript://github.com/acme/shop"],
        );
    }
}
