//! What a suffix means by the rules of each ecosystem. Property tests hold each to another implementation.
//!
//! The crates for SemVer, Maven and RubyGems are only such oracles, since an archive must also order the versions that
//! break those rules, such as `1.2` beside `1.2.1`.

use pep440_rs::PrereleaseKind;

use super::Scheme;
use super::customs::{self, is_letter};
use super::suffix::{Part, Stage, runs};

/// `None` where the scheme has no rule for this suffix.
pub fn read(suffix: &str, scheme: Scheme) -> Option<(Stage, Vec<Part>)> {
    match scheme {
        Scheme::Semver => semver(suffix),
        Scheme::Pep440 => pep440(suffix),
        Scheme::Maven => Some(maven(&suffix.to_ascii_lowercase())),
        Scheme::Rubygems => Some(rubygems(suffix)),
        Scheme::Letters if is_letter(suffix) => Some((Stage::Post, customs::parts(suffix))),
        Scheme::Debian | Scheme::Rpm => Some((packaged(suffix), Vec::new())),
        Scheme::Letters | Scheme::Decimal => None,
    }
}

/// Numbers come before words, which are in the order of ASCII.
fn semver(suffix: &str) -> Option<(Stage, Vec<Part>)> {
    let identifiers = suffix.strip_prefix('-')?.split('.');
    let parts = identifiers.map(|identifier| match identifier.parse() {
        Ok(number) => Part::number(1, number),
        Err(_) => Part::word(2, identifier),
    });
    Some((Stage::Development, parts.collect()))
}

fn pep440(suffix: &str) -> Option<(Stage, Vec<Part>)> {
    let version: pep440_rs::Version = format!("0{suffix}").parse().ok()?;
    let stage = match (version.pre().map(|pre| pre.kind), version.post()) {
        (Some(PrereleaseKind::Alpha), _) => Stage::Alpha,
        (Some(PrereleaseKind::Beta), _) => Stage::Beta,
        (Some(PrereleaseKind::Rc), _) => Stage::Candidate,
        (None, Some(_)) => Stage::Post,
        (None, None) if version.is_dev() => Stage::Development,
        (None, None) => Stage::Final,
    };
    let ranked = [
        (0, version.pre().map(|pre| pre.number)),
        (1, version.post()),
        (-1, version.dev()),
    ];
    let parts =
        ranked.map(|(rank, number)| number.map_or_else(Part::default, |it| Part::number(rank, it)));
    Some((stage, parts.into()))
}

/// The known qualifiers have ranks of their own. Any other comes after them, and a number after that.
fn maven(suffix: &str) -> (Stage, Vec<Part>) {
    let mut parts = Vec::new();
    for run in runs(suffix) {
        let end = run.as_ptr().addr() - suffix.as_ptr().addr() + run.len();
        let is_before_digit = suffix[end..].starts_with(|c: char| c.is_ascii_digit());
        parts.push(match (run, run.parse()) {
            (_, Ok(0)) | ("final" | "ga" | "release", _) => Part::default(),
            (_, Ok(number)) => Part::number(3, number),
            ("a", _) if is_before_digit => Part::word(-5, ""),
            ("b", _) if is_before_digit => Part::word(-4, ""),
            ("m", _) if is_before_digit => Part::word(-3, ""),
            ("alpha", _) => Part::word(-5, ""),
            ("beta", _) => Part::word(-4, ""),
            ("milestone", _) => Part::word(-3, ""),
            ("rc" | "cr", _) => Part::word(-2, ""),
            ("snapshot", _) => Part::word(-1, ""),
            ("sp", _) => Part::word(1, ""),
            _ => Part::word(2, run),
        });
    }
    (Stage::Final, parts)
}

/// Words come before numbers, and a dash stands for `.pre.`.
fn rubygems(suffix: &str) -> (Stage, Vec<Part>) {
    let suffix = suffix.replace('-', ".pre.");
    let parts = runs(&suffix).map(|run| match run.parse() {
        Ok(number) => Part::number(0, number),
        Err(_) => Part::word(-1, run),
    });
    (Stage::Final, parts.collect())
}

/// Only a tilde before the revision makes a pre-release. The order is that of the whole text.
fn packaged(suffix: &str) -> Stage {
    let upstream = suffix.rsplit_once('-').map_or(suffix, |(it, _)| it);
    if upstream.contains('~') {
        Stage::Preview
    } else if is_letter(upstream) || upstream.starts_with('^') {
        Stage::Post
    } else {
        Stage::Final
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering;

    use proptest::prelude::*;

    use crate::model::version::{Numbering, Scheme, Version};

    fn read(text: &str, scheme: Scheme) -> Version {
        Version::parse_in(text, Numbering::of(scheme)).unwrap_or_else(|| panic!("{text} is read"))
    }

    fn order(texts: &[String; 2], scheme: Scheme) -> Ordering {
        read(&texts[0], scheme).precedence(&read(&texts[1], scheme))
    }

    fn pair(version: &'static str) -> impl Strategy<Value = [String; 2]> {
        prop::array::uniform2(version)
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3000, ..crate::model::testing::seeded() })]

        #[test]
        fn semver_and_go(texts in pair(
            r"1\.0\.[01](-(0|1|10|alpha|dev|RC|rc|rc2|rc10|post|a-b)(\.(0|2|10|x|20250210120000-0123456789ab)){0,2})?"
        )) {
            let [a, b] = texts.each_ref().map(|text| semver::Version::parse(text).unwrap());
            prop_assert_eq!(order(&texts, Scheme::Semver), a.cmp(&b));
            prop_assert_eq!(read(&texts[0], Scheme::Semver).is_prerelease(), !a.pre.is_empty());
        }

        #[test]
        fn pep440(texts in pair(
            r"(1!)?1\.0(\.[01])?([-.]?(a|alpha|b|c|rc|pre)[012]?)?(-1|\.post[01]?|\.r2)?(\.dev[01]?)?(\+(1|r))?"
        )) {
            let [a, b] = texts.each_ref().map(|text| text.parse::<pep440_rs::Version>().unwrap());
            prop_assert_eq!(order(&texts, Scheme::Pep440), a.cmp(&b));
            prop_assert_eq!(read(&texts[0], Scheme::Pep440).is_prerelease(), a.any_prerelease());
        }

        #[test]
        fn maven(texts in pair(
            r"1\.[12](\.1)?(-(Final|RELEASE|GA|jre|android|SNAPSHOT|1|10|(alpha|Beta|RC|CR|sp)-?(1|2|10)(-SNAPSHOT)?|[abM][12]))?"
        )) {
            let [a, b] = texts.each_ref().map(|text| mvn_version::ComparableVersion::new(text));
            prop_assert_eq!(order(&texts, Scheme::Maven), a.cmp(&b));
        }

        #[test]
        fn rubygems(texts in pair(r"1\.[12](\.1)?([-.](pre|rc|beta|racecar)(\.?(0|1|10))?(\.alpha1)?)?")) {
            let [a, b] = texts.each_ref().map(|text| text.parse::<gem_version::GemVersion>().unwrap());
            prop_assert_eq!(order(&texts, Scheme::Rubygems), a.cmp(&b));
        }

        #[test]
        fn debian(texts in pair(
            r"(1:)?1\.[01](a|~rc1|\+dfsg|\.0|~)?(-(1|2|10)(\+deb12u1|~bpo11\+1|ubuntu1|\.1)?)?"
        )) {
            let [a, b] = texts.each_ref().map(|text| text.parse::<debversion::Version>().unwrap());
            prop_assert_eq!(order(&texts, Scheme::Debian), a.cmp(&b));
        }
    }
}
