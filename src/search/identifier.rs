//! Which identifiers a piece of a query is, or may be. All text here is in lower case.

use std::collections::BTreeSet;

use super::terms::{HASH_DIGITS, Probe};
use crate::reference::ADVISORY;
use crate::text::pattern;

/// Git shortens a hash to no fewer digits.
const MIN_HASH_DIGITS: usize = 7;
/// Bugzilla's ids have at least this many digits, so "bug 123" may be an issue of the forge too.
const BUGZILLA_DIGITS: usize = 6;
/// In lower case, a shorter number makes a name such as `etcd-3`, even where ETCD is a tracker.
const LOWER_CASE_KEY_DIGITS: usize = 3;

/// The identifier that `text` can only be.
pub fn certain(
    text: &str,
    trackers: &BTreeSet<String>,
    was_upper_case: bool,
) -> Option<Vec<Probe>> {
    let rules = [
        advisory,
        hash_in_address,
        forge_url,
        bug,
        forge_number,
        author,
        release_url,
        ticket_url,
    ];
    rules
        .into_iter()
        .find_map(|rule| rule(text))
        .or_else(|| ticket(text, trackers, was_upper_case))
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

/// `cve-2024-1000`, alone or in an address.
fn advisory(text: &str) -> Option<Vec<Probe>> {
    let found =
        pattern!(&format!(r"(?ix-u) (?:^|[/=]) ({ADVISORY}) (?:$|[/?\#\]])")).captures(text)?;
    Some(vec![Probe::exact("k", &found[1])])
}

/// `sha256:…`, or the address of a commit.
fn hash_in_address(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(r"(?:sha256:|/commits?/)([0-9a-f]{7,64})(?:$|[/?#])").captures(text)?;
    Some(hash(&found[1]))
}

/// The address of a pull request or of an issue.
fn forge_url(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(
        r"([^/]+/[^/]+)/(?:-/)?(?:pulls?|issues|work_items|merge_requests|pull-requests)/([0-9]+)"
    )
    .captures(text)?;
    Some(vec![in_forge(&found[2], found[1].trim_end_matches("/-"))])
}

/// `bz#1715020`, or its address.
fn bug(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(
        r"(?x)
        (?: show_bug\.cgi\?id= | bugzil[a-z.]+/ | ^ (?: bug | bz | rhbz | bugzilla ) [\#:-]? )
        ([0-9]+) (?: $ | [\#&] )"
    )
    .captures(text)?;
    let number = &found[1];
    let mut probes = vec![numbered(number, "bug")];
    if number.len() < BUGZILLA_DIGITS && !is_url(text) {
        probes.push(in_forge(number, ""));
    }
    Some(probes)
}

/// `#857`, `console#857` or `acme/console!857`.
fn forge_number(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(r"^([a-z0-9_./-]*)[#!]([0-9]+)$").captures(text)?;
    Some(vec![in_forge(&found[2], &found[1])])
}

/// `@ada`. A term has lost its closing punctuation, so a bot's name ends in `[bot`.
fn author(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(r"^@([a-z0-9_-]+)(?:\[bot)?$").captures(text)?;
    Some(vec![Probe::exact("author", &found[1])])
}

/// The address of a release on a forge.
fn release_url(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(r"/releases/(?:tag/)?v?([0-9][^/?#]*)$").captures(text)?;
    Some(vec![Probe::exact("v", &found[1].replace("%2b", "+"))])
}

/// The address of a ticket, of any tracker.
fn ticket_url(text: &str) -> Option<Vec<Probe>> {
    let found = pattern!(r"(?:/browse/|/issues?/|selectedissue=)([a-z][a-z0-9_]*)-([0-9]+)")
        .captures(text)?;
    if is_url(text) {
        Some(vec![numbered(&found[2], &found[1])])
    } else {
        None
    }
}

/// `shop-7`, where the archive has that tracker.
fn ticket(text: &str, trackers: &BTreeSet<String>, was_upper_case: bool) -> Option<Vec<Probe>> {
    let (_, [prefix, number]) = pattern!(r"^([a-z][a-z0-9_]*)-([0-9]+)$")
        .captures(text)?
        .extract();
    let is_key =
        trackers.contains(prefix) && (was_upper_case || number.len() >= LOWER_CASE_KEY_DIGITS);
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
mod tests {
    use super::*;

    #[test]
    fn certain_identifiers() {
        let trackers = BTreeSet::from(["shop".to_owned()]);
        crate::testing::check_rule(
            |text| certain(text, &trackers, false).is_some(),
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
