//! Versions as projects write them, and their true order.

mod build;
mod customs;
mod decimal;
mod ecosystems;
mod numbering;
mod packaged;
mod range;
mod suffix;

use std::cmp::Ordering;
use std::fmt;

use compact_str::{CompactString, ToCompactString};
use smallvec::{SmallVec, smallvec};

use self::numbering::Era;
pub use self::numbering::{Minor, Numbering, Retired, Scheme, StreamNumbers};
pub use self::range::VersionRange;
use self::suffix::{Stage, Suffix};
use crate::model::text::{pattern, strip_prefix_ignore_case};

const MAX_LENGTH: usize = 100;
/// The epoch of [`Version::unreleased`], and of no written version.
const UNRELEASED: u64 = u64::MAX;

type Numbers = SmallVec<[u64; 4]>;

#[derive(Clone, Debug)]
pub struct Version {
    text: CompactString,
    /// The 1 of `1!0.1` and `1:0.1`.
    epoch: u64,
    numbers: Numbers,
    suffix: Suffix,
    scheme: Option<Scheme>,
    stream_numbers: StreamNumbers,
    era: Era,
}

/// What the releases of one stream share. A newer stream's is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Series {
    era: Era,
    epoch: u64,
    numbers: [u64; 3],
}

impl Version {
    /// Reads the whole of `text` as a version. A leading `v` is dropped.
    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_in(text, Numbering::default())
    }

    pub fn parse_in(text: &str, numbering: Numbering) -> Option<Self> {
        let text = text.trim();
        let text =
            strip_prefix_ignore_case(text, "v").map_or(text, |rest| rest.trim_start_matches('.'));
        let shape = match numbering.scheme {
            Some(Scheme::Debian | Scheme::Rpm) => {
                pattern!(r"^([0-9]{1,4}[!:])?[0-9]([-+_^~]|\.?[0-9A-Za-z+~-])*$")
            }
            _ => pattern!(r"^([0-9]{1,4}[!:])?[0-9]([0-9A-Za-z]|([-.+_^]|~+)[0-9A-Za-z])*~*$"),
        };
        if text.len() > MAX_LENGTH || !shape.is_match(text) {
            return None;
        }
        let (epoch, rest) = text.split_once(['!', ':']).unwrap_or(("0", text));
        let core = pattern!(r"^([0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]+(\.[0-9]+)*)").find(rest)?;
        let numbers = core
            .as_str()
            .split(['.', '-'])
            .map(|number| number.parse().ok());
        let mut numbers: SmallVec<_> = numbers.collect::<Option<_>>()?;
        let suffix = Suffix::parse(&rest[core.end()..], &numbers, numbering.scheme)?;
        if numbering.scheme == Some(Scheme::Decimal) && numbers.len() > 1 {
            numbers = smallvec![numbers[0], decimal::fraction(rest)?];
        }
        let version = Self {
            text: text.into(),
            epoch: epoch.parse().ok()?,
            suffix,
            numbers,
            ..Self::unreleased()
        };
        Some(version.placed_in(numbering))
    }

    /// The same text, as a project with this numbering means it. Only versions of one numbering can be compared.
    pub fn read_in(&self, numbering: Numbering) -> Self {
        if numbering.scheme != self.scheme
            && let Some(read) = Self::parse_in(&self.text, numbering)
        {
            return read;
        }
        self.clone().placed_in(numbering)
    }

    fn placed_in(self, numbering: Numbering) -> Self {
        if !self.is_numbered() {
            return self;
        }
        Self {
            scheme: numbering.scheme,
            stream_numbers: numbering.stream_numbers_in(self.minor()),
            era: numbering.era_of(self.minor()),
            ..self
        }
    }

    /// Another text with the same numbers, in the numbering of this one.
    fn respelled(&self, text: &str) -> Option<Self> {
        let numbering = self.scheme.map(Numbering::of).unwrap_or_default();
        Some(Self {
            stream_numbers: self.stream_numbers,
            era: self.era,
            ..Self::parse_in(text, numbering)?
        })
    }

    /// The version that is only these numbers. They are whole ones, whatever the scheme.
    pub fn of_numbers(numbers: Numbers, numbering: Numbering) -> Self {
        let mut text = CompactString::default();
        for number in &numbers {
            if !text.is_empty() {
                text.push('.');
            }
            text.push_str(&number.to_compact_string());
        }
        let version = Self {
            text,
            epoch: 0,
            numbers,
            ..Self::unreleased()
        };
        version.placed_in(numbering)
    }

    /// The numbers at which an answer may turn that turns at this version: its own, those of the next patch, and the
    /// starts of its stream and of the next.
    pub fn plain_neighbours(&self) -> [Numbers; 4] {
        let stream = self.stream_numbers as usize;
        let whole = self.numbers.len().max(stream + 1);
        [(stream, 0), (stream, 1), (whole, 0), (whole, 1)].map(|(length, step)| {
            let mut numbers: Numbers = (0..length).map(|at| self.number(at)).collect();
            numbers[length - 1] = numbers[length - 1].saturating_add(step);
            numbers
        })
    }

    /// The stand-in for notes that have no version yet. It sorts after every real version.
    pub fn unreleased() -> Self {
        Self {
            text: "unreleased".into(),
            epoch: UNRELEASED,
            numbers: SmallVec::from_slice(&[UNRELEASED]),
            suffix: Suffix::default(),
            scheme: None,
            stream_numbers: StreamNumbers::default(),
            era: Era::Current,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn scheme(&self) -> Option<Scheme> {
        self.scheme
    }

    pub fn numbers(&self) -> &[u64] {
        &self.numbers
    }

    pub fn minor(&self) -> Minor {
        [self.number(0), self.number(1)]
    }

    /// Whether it is a patch that a letter counts, as 1.0.2k is.
    pub fn is_lettered_patch(&self) -> bool {
        let suffix = self.text.trim_start_matches(|c: char| !c.is_alphabetic());
        self.suffix.stage == Stage::Post && customs::is_letter(suffix)
    }

    pub fn is_numbered(&self) -> bool {
        self.epoch != UNRELEASED
    }

    pub fn is_prerelease(&self) -> bool {
        self.suffix.is_prerelease()
    }

    /// Whether it calls itself a pre-release in words that leave no doubt, unlike `7.1.1-39`, `2.0-jre` and `3.5a`.
    pub fn spells_prerelease(&self) -> bool {
        self.is_prerelease() && has_word_of_prerelease(&self.text)
    }

    /// Whether the two have the same numbers, as a release and its pre-releases do. Trailing zeros do not count.
    pub fn has_numbers_of(&self, other: &Self) -> bool {
        self.compare_numbers(other).is_eq()
    }

    /// Whether it is one of `1.28.x`, for the numbers 1 and 28.
    pub fn begins_with(&self, numbers: &[u64]) -> bool {
        (0..)
            .zip(numbers)
            .all(|(at, &number)| self.number(at) == number)
    }

    pub fn series(&self) -> Series {
        let in_stream = |at| at < self.stream_numbers as usize;
        Series {
            era: self.era,
            epoch: self.epoch,
            numbers: std::array::from_fn(|at| if in_stream(at) { self.number(at) } else { 0 }),
        }
    }

    /// The name of the stream, as written: "4.17" for 4.17.0-rc.4.
    pub fn stream(&self) -> &str {
        let has_epoch = self.text.contains(['!', ':']);
        let count = self.numbers.len().min(self.stream_numbers as usize) + usize::from(has_epoch);
        let mut ends = self.text.match_indices(|c: char| !c.is_ascii_digit());
        &self.text[..ends.nth(count - 1).map_or(self.text.len(), |(at, _)| at)]
    }

    /// Whether this is a later release of its stream, such as 4.17.3, and so comes from a branch.
    pub fn is_patch(&self) -> bool {
        let mut later_numbers = self.numbers.iter().skip(self.stream_numbers as usize);
        self.suffix.stage == Stage::Post || later_numbers.any(|&number| number > 0)
    }

    /// The order of precedence, in which 1.2 and 1.2.0 are level, except to packagers.
    pub fn precedence(&self, other: &Self) -> Ordering {
        let by_scheme = || match (self.scheme, other.scheme) {
            (Some(Scheme::Debian), Some(Scheme::Debian)) => {
                packaged::debian(&self.text, &other.text)
            }
            (Some(Scheme::Rpm), Some(Scheme::Rpm)) => packaged::rpm(&self.text, &other.text),
            _ => self
                .compare_numbers(other)
                .then_with(|| self.suffix.cmp(&other.suffix)),
        };
        (self.era, self.epoch)
            .cmp(&(other.era, other.epoch))
            .then_with(by_scheme)
    }

    fn compare_numbers(&self, other: &Self) -> Ordering {
        let ours = (self.epoch, without_last_zeros(&self.numbers));
        ours.cmp(&(other.epoch, without_last_zeros(&other.numbers)))
    }

    fn number(&self, at: usize) -> u64 {
        self.numbers.get(at).copied().unwrap_or(0)
    }
}

fn without_last_zeros(mut numbers: &[u64]) -> &[u64] {
    while let [rest @ .., 0] = numbers {
        numbers = rest;
    }
    numbers
}

fn has_word_of_prerelease(text: &str) -> bool {
    pattern!(
        r"(?ix) [^a-z] ( dev | snapshot | nightly | alpha | beta | pre | preview | rc | next | canary | edge | experimental
                       | (a|b|c|cr|ec|m) \.? [0-9]+ ) ( [^a-z] | $ )"
    )
    .is_match(text)
}

impl Ord for Version {
    fn cmp(&self, other: &Self) -> Ordering {
        self.precedence(other)
            .then(self.numbers.len().cmp(&other.numbers.len()))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Version {}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn version(text: &str) -> Version {
        Version::parse(text).unwrap_or_else(|| panic!("{text} is a version"))
    }

    #[test]
    fn orders_every_scheme() {
        let ascending = "0.1 1.1.1 1.1.1a 1.1.1b 1.2.3+r1 1.2.3+r2 1.2.3+r10 1.17.0-rc5 1.17.0-rc10 2.3.0 2.3.0.1 \
            4.0.0.pre.alpha1 4.0.0 4.1.2 4.1.10 4.17.0-0.nightly-2024 4.17.0-ec.3 4.17.0-rc.4 4.17.0-rc.10 4.17.0 \
            21.4.dev1 21.4a1 21.4b0 21.4rc1 21.4 21.4.post1 2021.01.07 2021.01.07-1 2021-02-01";
        let versions: Vec<_> = ascending
            .split_whitespace()
            .map(version)
            .chain([Version::unreleased()])
            .collect();
        for pair in versions.windows(2) {
            assert!(pair[0] < pair[1], "{} < {}", pair[0], pair[1]);
        }
        assert_eq!(version("V1.0.0-RC1"), version("1.0.0-rc.1"));
    }

    #[track_caller]
    fn assert_ascending(texts: &str, scheme: Option<Scheme>) {
        let numbering = Numbering {
            scheme,
            ..Numbering::default()
        };
        let versions: Vec<_> = texts
            .split_whitespace()
            .map(|text| version(text).read_in(numbering))
            .collect();
        for (at, earlier) in versions.iter().enumerate() {
            for later in &versions[at + 1..] {
                assert!(earlier < later, "{earlier} < {later}");
            }
        }
    }

    #[test]
    fn orders_the_vectors_of_packaging() {
        let vectors = include_str!("../../../tests/fixtures/versions/pep440.txt");
        let (_credit, ascending) = vectors.split_once("\n\n").unwrap();
        assert_ascending(ascending, None);
        assert_ascending(ascending, Some(Scheme::Pep440));
    }

    #[test]
    fn orders_as_dpkg_does() {
        let vectors = include_str!("../../../tests/fixtures/versions/debian.txt");
        let (_method, ascending) = vectors.split_once("\n\n").unwrap();
        assert_ascending(ascending, Some(Scheme::Debian));
    }

    #[test]
    fn a_scheme_settles_what_projects_disagree_on() {
        assert_ascending(
            "1.0~rc1-1 1.0-1.el8 1.0-1.el8_4 1.0-2 1.0-10 1.0^git1-1 1.0.1-1 1:0.1-1",
            Some(Scheme::Rpm),
        );
        assert_ascending("96a 1997 1997a 2023m 2023z 2024a 2024c 2025b", None);
        assert_ascending("2.0-M1 2.0.RC1 2.0 2.0-jre", Some(Scheme::Maven));
        assert_eq!(version("4.1.8.Final"), version("4.1.8"));
        assert_ascending("3.5-rc 3.5 3.5a 3.5b 3.6", Some(Scheme::Letters));
        assert_ascending("1.0.0-1 1.0.0-hotfix 1.0.0", Some(Scheme::Semver));
        assert_ascending("1.0.0a 1.0.0 1.0.0-1 1.0.0-10", Some(Scheme::Pep440));
        assert_ascending(
            "1.0.2 1.0.2w 1.0.2x 1.0.2z 1.0.2za 2.47.0 2.47.0.windows.1 2.47.0.windows.2 \
            5.0.3.BUILD-SNAPSHOT 5.0.3.RC1 5.0.3.RELEASE 7.0.1.next 7.0.1 9.4.53.v20231009 9.4.54.v20240208",
            None,
        );
    }

    #[test]
    fn names_the_stream() {
        for (text, stream) in [
            ("4.17.0-rc.4", "4.17"),
            ("21.4b0", "21.4"),
            ("v7-rc1", "7"),
            ("2021.01.07", "2021.01"),
        ] {
            assert_eq!(version(text).stream(), stream);
        }
    }

    #[test]
    fn refuses_look_alikes() {
        for text in [
            "",
            "v",
            "3.x",
            "1.36.X",
            "1.5x",
            "2.0GB",
            "1.2.md",
            "1..2",
            "1.2/3",
            "18446744073709551616.1",
            "1.2.3.tar.gz",
            "1.2.3.sha256",
            "1.2.3.x",
        ] {
            assert_eq!(Version::parse(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn order_is_total(texts in prop::array::uniform3(r"[0-2](\.[0-2]){0,3}(-(rc|ec|post|x)\.?[0-2]?[0-9])?(\+r[12])?")) {
            let [a, b, c] = texts.map(|text| version(&text));
            prop_assert_eq!(a.cmp(&b), b.cmp(&a).reverse());
            prop_assert!(!(a <= b && b <= c) || a <= c);
            prop_assert!(a > b || a.series() <= b.series());
        }

        #[test]
        fn any_text_is_read_or_refused(text in "[0-9vV.+~a-cé-]{0,12}") {
            if let Some(read) = Version::parse(&text) {
                prop_assert!(text.ends_with(read.as_str()) && read.as_str().starts_with(read.stream()));
            }
        }
    }
}
