//! What follows the numbers of a version, as a key that sorts.

use compact_str::CompactString;

use super::Scheme;
use crate::model::text::pattern;

/// A first number this large is a year.
const LEAST_YEAR: u64 = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Suffix {
    pub stage: Stage,
    /// Empty, or closed by [`Part::End`].
    parts: Vec<Part>,
    /// What follows a `+`.
    build: Vec<Segment>,
}

/// Where a version stands among those with the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Development,
    Alpha,
    Beta,
    Preview,
    Candidate,
    #[default]
    Final,
    Post,
}

/// A run of digits or of letters, so that `rc5` comes before `rc10`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    /// `rc1.dev2` comes before `rc1`.
    Development,
    End,
    Number(u64),
    Word(CompactString),
}

/// In the order of PEP 440's local versions. SemVer gives builds none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Segment {
    Text(Vec<Part>),
    Number(u64),
}

impl Suffix {
    /// `None` when `text` shows that the whole is no version at all, as in `3.x`, `1.5GB` or `1.2.md`.
    pub fn parse(text: &str, numbers: &[u64], scheme: Option<Scheme>) -> Option<Self> {
        if text.is_empty() {
            return Some(Self::default());
        }
        let text = text.to_ascii_lowercase();
        let (public, build) = text.split_once('+').unwrap_or((&text, ""));
        let build = build
            .split(['.', '-', '_'])
            .filter(|segment| !segment.is_empty());
        let build = build.map(|segment| match segment.parse() {
            Ok(number) => Segment::Number(number),
            Err(_) => Segment::Text(parts(segment)),
        });
        let (stage, parts) = if is_patch_letter(public, numbers, scheme) {
            (Stage::Post, parts(public))
        } else {
            (
                stage(public, numbers, scheme)?,
                parts(&in_one_spelling(public)),
            )
        };
        Some(Self {
            stage,
            parts,
            build: build.collect(),
        })
    }

    pub fn is_prerelease(&self) -> bool {
        self.stage < Stage::Final || self.parts.contains(&Part::Development)
    }
}

/// The `w` of 1.1.1w and the `za` of 1.0.2za. After two numbers, `a`, `b` and `c` are more often PEP 440's.
fn is_patch_letter(suffix: &str, numbers: &[u64], scheme: Option<Scheme>) -> bool {
    if !pattern!("^z?[a-z]$").is_match(suffix) {
        return false;
    }
    match scheme {
        Some(Scheme::Letters | Scheme::Debian | Scheme::Rpm) => true,
        Some(Scheme::Pep440) if matches!(suffix, "a" | "b" | "c") => false,
        _ => numbers.len() > 2 || (numbers.len() == 2 && ("d"..="j").contains(&suffix)),
    }
}

fn stage(suffix: &str, numbers: &[u64], scheme: Option<Scheme>) -> Option<Stage> {
    let Some(first) = pattern!("[0-9]+|[a-z]+").find(suffix) else {
        return Some(if suffix.is_empty() {
            Stage::Final
        } else {
            Stage::Development
        });
    };
    let named = named_stage(first.as_str());
    if suffix.starts_with('~') || (scheme == Some(Scheme::Semver) && suffix.starts_with('-')) {
        let is_number = first.as_str().parse::<u64>().is_ok();
        let unnamed = if is_number {
            Stage::Development
        } else {
            Stage::Preview
        };
        return Some(
            named
                .filter(|&stage| stage < Stage::Final)
                .unwrap_or(unnamed),
        );
    }
    if named.is_some() {
        return named;
    }
    if suffix.starts_with('^') {
        return Some(Stage::Post);
    }
    if first.as_str().starts_with(|c: char| c.is_ascii_digit()) {
        return Some(stage_of_number(suffix, numbers, scheme));
    }
    if pattern!("snapshot|nightly").is_match(suffix) {
        return Some(Stage::Development);
    }
    if suffix.starts_with(['-', '_'])
        || pattern!(r"^\.(next|canary|edge|experimental)\b").is_match(suffix)
    {
        return Some(Stage::Preview);
    }
    if numbers.len() > 2 && is_numbered_build(suffix) {
        return Some(Stage::Post);
    }
    // A packager may add anything to a version, as in `1.2.dfsg-1`.
    if matches!(scheme, Some(Scheme::Debian | Scheme::Rpm)) {
        return Some(Stage::Final);
    }
    None
}

fn named_stage(word: &str) -> Option<Stage> {
    Some(match word {
        "dev" | "snapshot" | "nightly" => Stage::Development,
        "a" | "alpha" => Stage::Alpha,
        "b" | "beta" => Stage::Beta,
        "ec" | "m" | "pre" | "preview" => Stage::Preview,
        "c" | "cr" | "rc" => Stage::Candidate,
        "final" | "ga" | "release" | "stable" | "lts" => Stage::Final,
        "post" | "p" | "pl" | "patch" | "hotfix" | "sp" | "r" | "rev" => Stage::Post,
        _ => return None,
    })
}

/// To SemVer `-1` is a pre-release. To packagers it is a revision, and after a date it counts that day's releases.
fn stage_of_number(suffix: &str, numbers: &[u64], scheme: Option<Scheme>) -> Stage {
    let is_only_a_number = pattern!("^.[0-9]+$").is_match(suffix);
    match scheme {
        Some(Scheme::Debian | Scheme::Rpm) => Stage::Final,
        Some(Scheme::Pep440) if is_only_a_number => Stage::Post,
        _ if is_only_a_number && numbers[0] >= LEAST_YEAR => Stage::Post,
        _ => Stage::Development,
    }
}

/// `.v20231009` or `.windows.1`, and not the extension of a file.
fn is_numbered_build(suffix: &str) -> bool {
    pattern!(r"^\.[a-z]+\.?[0-9]+$").is_match(suffix)
        && !pattern!(r"^\.(sha|md|bz|lz|mp|p|x|ps)[0-9]").is_match(suffix)
}

/// PEP 440 has several spellings of each stage, and `-1` after a number is `.post1`.
fn in_one_spelling(suffix: &str) -> String {
    let suffix = pattern!(r"^-([0-9]+)$|([0-9])-([0-9]+)$").replace(suffix, "${2}.post${1}${3}");
    let spell = |found: &regex::Captures| {
        match &found[1] {
            "a" => "alpha",
            "b" => "beta",
            "c" | "cr" => "rc",
            _ => "post",
        }
        .to_owned()
            + &found[2]
    };
    pattern!(r"^[-._~]?(a|b|cr?|r|rev)([^a-z]|$)")
        .replace(&suffix, spell)
        .into_owned()
}

fn parts(text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    for run in pattern!("[0-9]+|[a-z]+").find_iter(text) {
        parts.push(match run.as_str().parse() {
            Ok(number) => Part::Number(number),
            Err(_) if run.as_str() == "dev" && !parts.is_empty() => Part::Development,
            Err(_) => Part::Word(run.as_str().into()),
        });
    }
    if !parts.is_empty() {
        parts.push(Part::End);
    }
    parts
}
