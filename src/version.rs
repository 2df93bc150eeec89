//! Versions as projects write them (SemVer, PEP 440, CalVer, RubyGems) and their true order.

use std::cmp::Ordering;
use std::fmt;

use compact_str::CompactString;
use smallvec::SmallVec;

use crate::text::{pattern, strip_prefix_ignore_case};

const MAX_LENGTH: usize = 100;
/// The first number of [`Version::unreleased`], and of no written version.
const UNRELEASED: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub struct Version {
    text: CompactString,
    numbers: SmallVec<[u64; 4]>,
    stage: Stage,
    suffix: Vec<Part>,
    build: Vec<Part>,
}

/// Where a version stands among those with the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Development,
    Alpha,
    Beta,
    Preview,
    Candidate,
    Final,
    Post,
}

/// A run of digits or of letters, so that `rc5` comes before `rc10`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Number(u64),
    Word(CompactString),
}

impl Version {
    /// Reads the whole of `text` as a version. A leading `v` is dropped.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let text =
            strip_prefix_ignore_case(text, "v").map_or(text, |rest| rest.trim_start_matches('.'));
        let shape = pattern!(r"^[0-9]([0-9A-Za-z]|[-.+_~][0-9A-Za-z])*$");
        if text.len() > MAX_LENGTH || !shape.is_match(text) {
            return None;
        }
        let (public, build) = text.split_once('+').unwrap_or((text, ""));
        let core = pattern!(r"^([0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]+(\.[0-9]+)*)")
            .find(public)?
            .as_str();
        let numbers: SmallVec<_> = core
            .split(['.', '-'])
            .map(|n| n.parse().ok())
            .collect::<Option<_>>()?;
        if numbers[0] == UNRELEASED {
            return None;
        }
        let suffix = &public[core.len()..];
        let stage = Stage::of(suffix, &numbers)?;
        Some(Self {
            text: text.into(),
            numbers,
            stage,
            suffix: parts(suffix),
            build: parts(build),
        })
    }

    /// The stand-in for notes that have no version yet. It sorts after every real version.
    pub fn unreleased() -> Self {
        let numbers = SmallVec::from_slice(&[UNRELEASED]);
        Self {
            text: "unreleased".into(),
            numbers,
            stage: Stage::Final,
            suffix: Vec::new(),
            build: Vec::new(),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn numbers(&self) -> &[u64] {
        &self.numbers
    }

    pub fn is_numbered(&self) -> bool {
        self.numbers[0] != UNRELEASED
    }

    pub fn is_prerelease(&self) -> bool {
        self.stage < Stage::Final
    }

    /// The numbers that the releases of one stream share.
    pub fn series(&self) -> (u64, u64) {
        (self.number(0), self.number(1))
    }

    /// The name of the stream, as written: "4.17" for 4.17.0-rc.4.
    pub fn stream(&self) -> &str {
        let mut ends = self
            .text
            .match_indices(|c: char| !c.is_ascii_digit())
            .map(|(at, _)| at);
        &self.text[..ends
            .nth(self.numbers.len().min(2) - 1)
            .unwrap_or(self.text.len())]
    }

    /// Whether this is a later release of its stream, such as 4.17.3, and so was cut from a branch.
    pub fn is_patch(&self) -> bool {
        self.stage == Stage::Post || self.numbers.iter().skip(2).any(|&number| number > 0)
    }

    /// The order of precedence, in which 1.2 and 1.2.0 are level.
    pub fn precedence(&self, other: &Self) -> Ordering {
        let length = self.numbers.len().max(other.numbers.len());
        (0..length)
            .map(|at| self.number(at))
            .cmp((0..length).map(|at| other.number(at)))
            .then_with(|| {
                (self.stage, &self.suffix, &self.build).cmp(&(
                    other.stage,
                    &other.suffix,
                    &other.build,
                ))
            })
    }

    fn number(&self, at: usize) -> u64 {
        self.numbers.get(at).copied().unwrap_or(0)
    }
}

impl Stage {
    /// `None` when `suffix` shows that the text is no version at all, as in `3.x`, `1.5GB` or `1.2.md`.
    fn of(suffix: &str, numbers: &[u64]) -> Option<Self> {
        let parts = parts(suffix);
        let is_set_apart = suffix.starts_with(['-', '_', '~']);
        let word = match parts.first() {
            None => return Some(Self::Final),
            // After a date, `-1` counts that day's releases. Elsewhere SemVer makes it a pre-release.
            Some(Part::Number(_)) if numbers[0] >= 1000 && parts.len() == 1 => {
                return Some(Self::Post);
            }
            Some(Part::Number(_)) => return Some(Self::Development),
            Some(Part::Word(word)) => word.as_str(),
        };
        let is_patch_letter =
            parts.len() == 1 && numbers.len() > 2 && suffix.len() == 1 && word != "x";
        Some(match word {
            _ if is_patch_letter => Self::Post,
            "dev" | "snapshot" | "nightly" => Self::Development,
            "a" | "alpha" => Self::Alpha,
            "b" | "beta" => Self::Beta,
            "ec" | "m" | "pre" | "preview" => Self::Preview,
            "c" | "cr" | "rc" => Self::Candidate,
            "final" | "ga" | "release" | "stable" | "lts" => Self::Final,
            "post" | "p" | "pl" | "patch" | "hotfix" | "sp" | "r" | "rev" => Self::Post,
            _ if is_set_apart => Self::Preview,
            _ => return None,
        })
    }
}

fn parts(text: &str) -> Vec<Part> {
    let runs = pattern!("[0-9]+|[A-Za-z]+")
        .find_iter(text)
        .map(|run| run.as_str());
    let part = |run: &str| match run.parse() {
        Ok(number) => Part::Number(number),
        Err(_) => Part::Word(run.to_lowercase().into()),
    };
    runs.map(part).collect()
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
            "18446744073709551615.1",
        ] {
            assert_eq!(Version::parse(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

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
