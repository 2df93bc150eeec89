//! The tags that name a version and are no release. These rules hold only for a tag with no notes.

use crate::model::text::pattern;
use crate::model::version::{Scheme, Version};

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

/// A lone number among dotted versions, or a third number among decimals.
pub fn is_unlike_the_others(version: &Version, are_most_dotted: bool) -> bool {
    let numbers = pattern!(r"^[0-9.]*").find(version.as_str());
    let dots = numbers.map_or(0, |it| {
        it.as_str().trim_end_matches('.').matches('.').count()
    });
    (are_most_dotted && version.numbers().len() == 1)
        || (version.scheme() == Some(Scheme::Decimal) && dots > 1)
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
    use crate::model::version::Numbering;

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

    #[test]
    fn tags_that_are_unlike_decimals() {
        let read = |text: &str| Version::parse_in(text, Numbering::of(Scheme::Decimal)).unwrap();
        check_rule(
            |text| is_unlike_the_others(&read(text), true),
            &["13", "5.18.03"],
            &["5.18", "6.14_001"],
        );
    }
}
