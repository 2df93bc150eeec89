//! Which identifiers a piece of a query is, or may be. Text is in lower case, unless its case is asked about.

use std::collections::BTreeSet;

use super::terms::{HASH_DIGITS, Probe};
use crate::link::Archive;
use crate::model::reference::{ADVISORY, Reference};
use crate::model::text::pattern;

/// Git shortens a hash to no fewer digits.
const MIN_HASH_DIGITS: usize = 7;
/// A bare number of this many digits is no port or count, so it stands for the issue that has it.
const TELLING_DIGITS: usize = 6;
/// In lower case, a shorter number makes a name such as `etcd-3`, even where ETCD is a tracker.
const LOWER_CASE_KEY_DIGITS: usize = 3;

/// What reading a query needs to know of the archive, in lower case.
#[derive(Default)]
pub struct Names {
    /// The prefixes of keys.
    pub trackers: BTreeSet<String>,
    pub projects: Vec<String>,
    /// Whether it has any of a Bugzilla.
    pub has_bugs: bool,
}

impl Names {
    pub fn of(archive: &Archive) -> Self {
        let references = || archive.issues.all.rows().iter().map(|it| &it.reference);
        let prefixes: BTreeSet<_> = references()
            .filter_map(|it| Some(it.ticket_parts()?.0))
            .collect();
        let projects = archive.catalog.projects.rows().iter();
        Self {
            trackers: prefixes.into_iter().map(str::to_lowercase).collect(),
            projects: projects.map(|it| it.name.to_lowercase()).collect(),
            has_bugs: references().any(|it| matches!(it, Reference::Bug { .. })),
        }
    }
}

/// The identifier that `text` can only be.
pub fn certain(text: &str, names: &Names, was_upper_case: bool) -> Option<Vec<Probe>> {
    advisory(text)
        .or_else(|| hash_in_url(text))
        .or_else(|| forge_url(text))
        .or_else(|| bug(text, names))
        .or_else(|| forge_number(text))
        .or_else(|| author(text))
        .or_else(|| release_url(text))
        .or_else(|| ticket_url(text))
        .or_else(|| ticket(text, names, was_upper_case))
}

/// The keys of known trackers inside longer text, such as `fix/SHOP-7-basket` or `?jql=key%3DSHOP-7`, as they are
/// written.
pub fn tickets_inside<'a>(text: &'a str, names: &Names) -> Vec<&'a str> {
    let shaped = pattern!(r"(?i-u)(?:%[0-9a-f]{2})?([a-z][a-z0-9]*[-_][0-9]+)(\.?[0-9]+|[a-z]+)?");
    let whole = shaped.captures_iter(text).filter(|it| it.get(2).is_none());
    let mut keys: Vec<_> = whole.filter_map(|it| Some(it.get(1)?.as_str())).collect();
    keys.retain(|key| ticket(&key.to_lowercase(), names, is_upper_case(key)).is_some());
    keys
}

pub fn is_upper_case(text: &str) -> bool {
    !text.contains(|c: char| c.is_ascii_lowercase())
}

pub fn is_telling_number(text: &str) -> bool {
    text.len() >= TELLING_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The identifiers that `text` may be, besides being words.
pub fn possible(text: &str) -> Vec<Probe> {
    let mut probes = Vec::new();
    if pattern!("^[0-9]+$").is_match(text) {
        probes.push(Probe::starting(format!("n:{text} ")));
    } else if pattern!(r"^(v?[0-9]+[.-][0-9][0-9a-z.+_~-]*|v[0-9]+)$").is_match(text) {
        probes.push(Probe::exact("v", text.trim_start_matches('v')));
    } else if let Some(found) = pattern!(r"^([a-z][a-z0-9_]*)-([0-9]+)$").captures(text) {
        probes.push(Probe::exact("n", &format!("{} {}", &found[2], &found[1])));
    } else if pattern!(r"^\S*[0-9]$").is_match(text) {
        probes.push(Probe::exact("k", text));
    }
    if pattern!("^[0-9a-f]{7,64}$").is_match(text) && text.contains(|c: char| c.is_ascii_digit()) {
        probes.extend(hash(text));
    }
    probes
}

/// `cve-2024-1000`, alone or inside longer text.
fn advisory(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(&format!(r"(?ix-u) \b ({ADVISORY}) \b")).captures(text)?;
    Some(vec![Probe::exact("k", &found[1])])
}

/// `sha256:…`, or the URL of a commit.
fn hash_in_url(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(r"(?:sha256:|/commits?/)([0-9a-f]{7,64})(?:$|[/?#])").captures(text)?;
    Some(hash(&found[1]))
}

/// The URL of a pull request or of an issue.
fn forge_url(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(
        r"([^/]+/[^/]+)/(?:-/)?(?:pulls?|issues|work_items|merge_requests|pull-requests)/([0-9]+)"
    )
    .captures(text)?;
    Some(vec![in_forge(&found[2], found[1].trim_end_matches("/-"))])
}

/// `bz#1715020`, or its URL. Where the archive has no Bugzilla, `bug#12` is an issue of the forge.
fn bug(text: &str, names: &Names) -> Option<Vec<Probe>> {
    let found = pattern!(
        r"(?x)
        (?: show_bug\.cgi\?(?:.*&)?id= | bugzil[a-z.]+/ | ^ (?<word> bug | bz | rhbz | bugzilla ) [\#:_-]? )
        (?<number> [0-9]+ ) (?: $ | [^0-9a-z.] )"
    )
    .captures(text)?;
    let number = &found["number"];
    if found.name("word").is_some_and(|it| it.as_str() == "bug") && !names.has_bugs {
        return Some(vec![numbered(number, "bug"), in_forge(number, "")]);
    }
    Some(vec![numbered(number, "bug")])
}

/// `console#857` or `acme/console!857`. A bare `#857` may be a bug too.
fn forge_number(text: &str) -> Option<Vec<Probe>> {
    let (_, [path, number]) = pattern!(r"^([a-z0-9_./-]*)[#!]([0-9]+)$")
        .captures(text)?
        .extract();
    if text.starts_with('#') {
        return Some(vec![in_forge(number, path), numbered(number, "bug")]);
    }
    Some(vec![in_forge(number, path)])
}

/// `@ada`. A term has lost its closing punctuation, so a bot's name ends in `[bot`.
fn author(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(r"^@([a-z0-9_-]+)(?:\[bot)?$").captures(text)?;
    Some(vec![Probe::exact("author", &found[1])])
}

/// The URL of a release on a forge.
fn release_url(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(r"/releases/(?:tag/)?v?([0-9][^/?#]*)$").captures(text)?;
    Some(vec![Probe::exact("v", &found[1].replace("%2b", "+"))])
}

/// The URL of a ticket, of any tracker.
fn ticket_url(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(r"(?:/browse/|/issues?/|selectedissue=)([a-z][a-z0-9_]*)-([0-9]+)")
        .captures(text)?;
    if is_url(text) {
        Some(vec![numbered(&found[2], &found[1])])
    } else {
        None
    }
}

/// `shop-7` or `shop_7`, where the archive has that tracker.
pub fn ticket(text: &str, names: &Names, was_upper_case: bool) -> Option<Vec<Probe>> {
    let (_, [prefix, number]) = pattern!(r"^([a-z][a-z0-9_]*)[-_]([0-9]+)$")
        .captures(text)?
        .extract();
    let is_key = names.trackers.contains(prefix)
        && (was_upper_case || number.len() >= LOWER_CASE_KEY_DIGITS);
    if is_key {
        Some(vec![numbered(number, prefix)])
    } else {
        None
    }
}

fn is_url(text: &str) -> bool {
    pattern!(r"://|^[a-z0-9-]+(\.[a-z0-9-]+)+/").is_match(text)
}

fn numbered(number: &str, scope: &str) -> Probe {
    Probe::exact("n", &format!("{} {scope}", number.trim_start_matches('0')))
}

/// In any repository whose path ends in `path`.
fn in_forge(number: &str, path: &str) -> Probe {
    let suffix = if path.is_empty() {
        String::new()
    } else {
        format!("/{path} ")
    };
    Probe {
        prefix: format!("n:{number} /"),
        suffix,
    }
}

/// Notes shorten commits, so the notes' hash may be the longer or the shorter one.
fn hash(hex: &str) -> Vec<Probe> {
    let shorter = (MIN_HASH_DIGITS..hex.len().min(HASH_DIGITS))
        .map(|length| Probe::exact("h", &hex[..length]));
    shorter
        .chain([Probe::starting(format!("h:{hex:.HASH_DIGITS$}"))])
        .collect()
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn with_shop() -> Names {
        Names {
            trackers: BTreeSet::from(["shop".to_owned()]),
            ..Names::default()
        }
    }

    #[test]
    fn keys_inside_longer_text() {
        crate::model::testing::check_rule(
            |text| !tickets_inside(text, &with_shop()).is_empty(),
            &[
                "SHOP-7's",
                "fix/shop-123-basket",
                "x_SHOP_7",
                "?jql=key%3DSHOP-7",
            ],
            &["shop-3", "SHOP-1.2", "SHOP-7b", "WORKSHOP-7", "TILL-7"],
        );
    }

    #[test]
    fn certain_identifiers() {
        crate::model::testing::check_rule(
            |text| certain(text, &with_shop(), false).is_some(),
            &[
                "cve-2024-1000",
                "sha256:0123abcd",
                "a/b/pull/1",
                "bz#12",
                "cart#1",
                "@ada",
                "shop-123",
                "t.example/browse/till-1",
            ],
            &[
                "cve-2024", "0123abcd", "123", "shop-3", "till-123", "1.2.0", "a@b",
            ],
        );
    }
}
