//! Which identifiers a piece of a query is, or may be. Text is in lower case, unless its case is asked about.

use std::collections::BTreeSet;

use serde::Serialize;

use super::shapes::{self, Shape};
use super::terms::{HASH_DIGITS, Probe};
use crate::link::Archive;
use crate::model::reference::Reference;
use crate::model::text::pattern;

/// Git shortens a hash to no fewer digits.
const MIN_HASH_DIGITS: usize = 7;
/// A bare number of this many digits is no port or count, so it stands for the issue that has it.
const TELLING_DIGITS: usize = 6;
/// After a word or a `#`, a number of this many digits is no status code or stack frame, so it makes a key.
pub const LONG_NUMBER_DIGITS: usize = 5;
/// In lower case, a shorter number makes a name such as `etcd-3`, even where ETCD is a tracker.
const LOWER_CASE_KEY_DIGITS: usize = 3;
/// The words that stand around a key in "is #12 fixed in 1.2?" and its like.
const QUESTION_WORDS: &str = "a already are available backported been by contain contains did do does fix fixed for \
    from has have i in include included includes is it my of on patched release released resolved shipped the to \
    version was what when where which with yet";

/// What reading a query needs to know of the archive, in lower case.
#[derive(Serialize)]
pub struct Names {
    /// The prefixes of keys.
    pub trackers: BTreeSet<String>,
    pub projects: Vec<String>,
    asking: &'static str,
    /// The shapes of text that can only be an identifier, and those of text that may be one.
    certain: Vec<Shape>,
    possible: Vec<Shape>,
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
            asking: QUESTION_WORDS,
            certain: shapes::certain(references().any(|it| matches!(it, Reference::Bug { .. }))),
            possible: shapes::possible(),
        }
    }

    pub fn is_part_of_a_question(&self, word: &str) -> bool {
        self.asking.split(' ').any(|it| it == word) || self.projects.iter().any(|it| it == word)
    }
}

/// The identifier that `text` can only be.
pub fn certain(text: &str, names: &Names, was_upper_case: bool) -> Option<Vec<Probe>> {
    by_shape(&names.certain, text).or_else(|| certain_ticket(text, names, was_upper_case))
}

/// The keys of known trackers inside longer text, such as `fix/SHOP-7-basket` or `?jql=key%3DSHOP-7`, as they are
/// written.
pub fn tickets_inside<'a>(text: &'a str, names: &Names) -> Vec<&'a str> {
    let shaped = pattern!(r"(?i-u)(?:%[0-9a-f]{2})?([a-z][a-z0-9]*[-_][0-9]+)(\.?[0-9]+|[a-z]+)?");
    let whole = shaped.captures_iter(text).filter(|it| it.get(2).is_none());
    let mut keys: Vec<_> = whole.filter_map(|it| Some(it.get(1)?.as_str())).collect();
    keys.retain(|key| certain_ticket(&key.to_lowercase(), names, is_upper_case(key)).is_some());
    keys
}

pub fn is_upper_case(text: &str) -> bool {
    !text.contains(|c: char| c.is_ascii_lowercase())
}

pub fn is_telling_number(text: &str) -> bool {
    text.len() >= TELLING_DIGITS && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The identifiers that `text` may be, besides being words.
pub fn possible(text: &str, names: &Names) -> Vec<Probe> {
    let mut probes = by_shape(&names.possible, text).unwrap_or_default();
    probes.extend(ticket(text, names).map(|it| it.probe));
    if pattern!("^[0-9a-f]{7,64}$").is_match(text) && text.contains(|c: char| c.is_ascii_digit()) {
        probes.extend(hash(text));
    }
    probes
}

/// The first shape that fits decides.
fn by_shape(shapes: &[Shape], text: &str) -> Option<Vec<Probe>> {
    let probes = shapes.iter().find_map(|shape| shape.probes(text))?;
    match probes[0].prefix.strip_prefix("h:") {
        Some(hex) => Some(hash(hex)),
        None => Some(probes),
    }
}

struct Ticket {
    probe: Probe,
    has_separator: bool,
    digits: usize,
}

/// `shop-7`, `shop_7` or `shop7`, where the archive has that tracker.
fn ticket(text: &str, names: &Names) -> Option<Ticket> {
    let (_, [prefix, separator, number]) = pattern!(r"^([a-z][a-z0-9_]*?)([-_]?)([0-9]+)$")
        .captures(text)?
        .extract();
    names.trackers.contains(prefix).then(|| Ticket {
        probe: Probe::exact("n", &format!("{} {prefix}", number.trim_start_matches('0'))),
        has_separator: !separator.is_empty(),
        digits: number.len(),
    })
}

fn certain_ticket(text: &str, names: &Names, was_upper_case: bool) -> Option<Vec<Probe>> {
    let ticket = ticket(text, names)?;
    let least_digits = match ticket.has_separator {
        true if was_upper_case => 1,
        true => LOWER_CASE_KEY_DIGITS,
        false => LONG_NUMBER_DIGITS,
    };
    (ticket.digits >= least_digits).then(|| vec![ticket.probe])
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
            projects: Vec::new(),
            asking: QUESTION_WORDS,
            certain: shapes::certain(false),
            possible: shapes::possible(),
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
                "shop35801",
                "t.example/browse/till-1",
            ],
            &[
                "cve-2024", "0123abcd", "123", "shop-3", "shop310", "till-123", "1.2.0", "a@b",
            ],
        );
    }
}
