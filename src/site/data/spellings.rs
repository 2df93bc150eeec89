//! The other ways to type the versions of a project, so that a page finds the release that the commands find.
//!
//! Each is tried on the parser here. The browser only cuts a version after its numbers, and looks the rest up.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use serde::Serialize;

use crate::link::{Archive, ProjectId};
use crate::model::text::pattern;
use crate::model::version::{Numbering, Version};

/// The words that one scheme or another takes for the same. The empty one is a final release.
const SYNONYMS: [&[&str]; 7] = [
    &["a", "alpha"],
    &["b", "beta"],
    &["c", "cr", "rc", "pre", "preview"],
    &["m", "milestone"],
    &["post", "r", "rev"],
    &["dev"],
    &["", "final", "ga", "release"],
];
const SEPARATORS: [&str; 4] = ["", "-", ".", "_"];
/// Patterns for zeros that most schemes ignore, each with a way to write 1.2 that shows whether this one does.
const ZEROS: [(&str, &str); 2] = [(r"(\.0+)+$", "1.2.0"), (r"\b0+(?=\d)", "1.02")];

#[derive(Serialize)]
pub struct Spellings {
    /// What is taken out of the numbers of two versions before they are compared.
    ignored: Vec<&'static str>,
    /// For the start of a suffix as the notes write it, up to its first number, the other ways to write that. All are
    /// in lower case: `-beta.` may be typed as `b`.
    openings: BTreeMap<String, BTreeSet<String>>,
}

impl Spellings {
    pub fn of(archive: &Archive, project: ProjectId) -> Self {
        let numbering = archive[project].numbering;
        let mut openings = BTreeMap::new();
        let mut tried = HashSet::default();
        for &release in &archive[project].releases {
            let version = &archive[release].version;
            for version in [version].into_iter().chain(&version.without_build()) {
                let [numbers, opening, rest] = parts(version.as_str());
                // The `a` of 1.1.1a is no alpha, so a spelling must hold for each shape of version.
                if tried.insert((version.numbers().len(), [opening, rest].concat())) {
                    let others = openings
                        .entry(opening.to_lowercase())
                        .or_insert_with_key(|own| candidates(own));
                    others.retain(|it| is_same(&[numbers, it, rest].concat(), version, numbering));
                }
            }
        }
        openings.retain(|_, others| !others.is_empty());
        let plain = Version::parse_in("1.2", numbering).expect("it is a version in any scheme");
        let ignored = ZEROS
            .into_iter()
            .filter(|(_, typed)| is_same(typed, &plain, numbering));
        Self {
            ignored: ignored.map(|(pattern, _)| pattern).collect(),
            openings,
        }
    }
}

/// `1.0.0`, `-beta.` and `2+r1`, of `1.0.0-beta.2+r1`.
fn parts(version: &str) -> [&str; 3] {
    let found =
        pattern!(r"^((?:[0-9]+[!:])?[0-9]+(?:\.[0-9]+)*|)([^0-9+]*)(.*)$").captures(version);
    found.expect("any text has these parts").extract().1
}

/// The word of an opening and its synonyms, with each separator before and after.
fn candidates(opening: &str) -> BTreeSet<String> {
    let word = opening.trim_matches(['-', '.', '_']);
    let synonyms = SYNONYMS.into_iter().find(|it| it.contains(&word));
    let mut candidates = BTreeSet::new();
    for word in synonyms.unwrap_or(&[word]) {
        for before in SEPARATORS {
            candidates.extend(SEPARATORS.map(|after| [before, word, after].concat()));
        }
    }
    candidates.remove(opening);
    candidates
}

fn is_same(typed: &str, version: &Version, numbering: Numbering) -> bool {
    Version::parse_in(typed, numbering).is_some_and(|it| it.precedence(version).is_eq())
}
