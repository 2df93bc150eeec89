//! The tags that name a version and are no release. These rules hold only for a tag with no notes.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::Candidate;
use crate::model::text::pattern;
use crate::model::version::{Scheme, Version};

/// A spelling that more tags have is a habit.
const MAX_RARE: usize = 2;

/// Such tags are snapshots, open the work on a version, speak to Go's module proxy, or name no stage that a release can
/// be in.
pub fn marks_no_release(version: &Version) -> bool {
    let has_odd_word = version.is_prerelease()
        && !version.spells_prerelease()
        && pattern!(r"\pL{3}").is_match(version.as_str());
    let snapshot = pattern!(
        r"(?ix) [-.+_] ( dev0? | devel | retract | git ) $ | ^ 0\.0\.0 - | snapshot | nightly | canary | experimental
              | - .* \b g? [0-9a-f]{7,} $"
    );
    has_odd_word || snapshot.is_match(version.as_str())
}

/// The 2.0.1 of `2.0.1-stable`.
pub fn without_word_for_final(version: &Version) -> Option<Version> {
    let word = pattern!(r"(?i)[-._](stable|final|release|ga)$").find(version.as_str())?;
    Version::parse(&version.as_str()[..word.start()])
}

/// The tags that are spelled unlike the others: a lone number among dotted versions, a third number among decimals, and a
/// tag with both a rare beginning and a rare count of numbers. One of those is enough where it is out of order in time.
pub(super) fn strays(all: &[Candidate]) -> HashSet<String> {
    let (rare_beginnings, rare_counts) = (rare(all, beginning), rare(all, count_of_numbers));
    let are_most_dotted = all.iter().filter(|it| count_of_numbers(it) > 1).count() * 2 > all.len();
    let is_out_of_order = |own: &Candidate| {
        let lower_and_later = all
            .iter()
            .filter(|it| it.version < own.version && it.named.tag.date > own.named.tag.date);
        lower_and_later.count() * 2 > all.len()
    };
    let is_stray = |it: &&Candidate| match count_of_numbers(it) {
        1 if are_most_dotted => true,
        3.. if it.version.scheme() == Some(Scheme::Decimal) => true,
        count => match (
            rare_beginnings.contains(&beginning(it)),
            rare_counts.contains(&count),
        ) {
            (true, true) => true,
            (false, false) => false,
            _ => is_out_of_order(it),
        },
    };
    all.iter()
        .filter(is_stray)
        .map(|it| it.named.tag.name.clone())
        .collect()
}

/// What few tags have, and none that has notes.
fn rare<T: Hash + Eq>(all: &[Candidate], of: fn(&Candidate) -> T) -> HashSet<T> {
    let mut counts: HashMap<T, usize> = HashMap::default();
    for it in all {
        *counts.entry(of(it)).or_default() += if it.release.is_some() { all.len() } else { 1 };
    }
    let few = counts
        .into_iter()
        .filter(|&(_, count)| count <= MAX_RARE && count * 2 < all.len());
    few.map(|(it, _)| it).collect()
}

fn beginning(it: &Candidate) -> String {
    it.named
        .tag
        .name
        .chars()
        .take_while(|c| !c.is_ascii_digit())
        .collect()
}

/// As the tag has them, whatever the project's scheme makes of them.
fn count_of_numbers(it: &Candidate) -> usize {
    it.named.version.numbers().len()
}

/// Whether another name for the same commit is the real one: `v1.2.3` beside the moving `v1`, or `v2.35.0` beside the
/// `v0.35.0` that Go's modules need. A pre-release that was promoted as it was stays a release of its own.
pub fn is_alias(version: &Version, twin: &Version, has_twin_notes: bool) -> bool {
    let (ours, theirs) = (version.numbers(), twin.numbers());
    let is_shorter = ours.len() < theirs.len() && theirs.starts_with(ours);
    is_shorter
        || (ours[0] != theirs[0]
            && ours.len() == theirs.len()
            && (has_twin_notes || ours[0] < theirs[0]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn tags_that_mark_no_release() {
        check_rule(
            |text| marks_no_release(&Version::parse(text).unwrap()),
            &[
                "1.3.0-devel",
                "1.3.0.dev0",
                "1.2.0+git",
                "1.2.0-retract",
                "1.2.0-before-rewrite",
                "0.0.0-nightly-1a2b3c4d5-20240502",
                "1.3.0-canary.12",
                "1.3.0-next-1a2b3c4",
            ],
            &[
                "1.3.0-rc.1",
                "1.3.0.dev1",
                "1.3.0-1",
                "1.3.0+rke2r1",
                "1.3.20240502",
                "1.3.0-next.2",
            ],
        );
    }
}
