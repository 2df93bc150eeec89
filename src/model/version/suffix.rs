//! What follows the numbers of a version, as a key that sorts. Each scheme makes such a key in its own way.

use std::cmp::Ordering;

use compact_str::CompactString;

use super::{Scheme, customs, ecosystems};
use crate::model::text::pattern;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Suffix {
    pub stage: Stage,
    parts: Parts,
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

/// A number or a word. The default is what a shorter suffix has in its place, so a part of negative rank puts a
/// version before the same one without it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub rank: i8,
    number: u64,
    word: CompactString,
}

#[derive(Clone, Debug, Default)]
struct Parts(Vec<Part>);

/// In the order of PEP 440's local versions. SemVer gives builds none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Segment {
    Text(Parts),
    Number(u64),
}

impl Suffix {
    /// What a scheme does not allow is read as most projects mean it. `None` when `text` shows that the whole is no
    /// version at all, as in `3.x`, `1.5GB` or `1.2.md`.
    pub fn parse(text: &str, numbers: &[u64], scheme: Option<Scheme>) -> Option<Self> {
        // Go marks with this that a module's path lacks its major version.
        let text = text.trim_end_matches("+incompatible");
        if text.is_empty() {
            return Some(Self::default());
        }
        let (public, build) = text.split_once('+').unwrap_or((text, ""));
        let (stage, parts) = scheme
            .and_then(|scheme| ecosystems::read(public, scheme))
            .or_else(|| customs::read(&public.to_ascii_lowercase(), numbers))?;
        let build = build
            .split(['.', '-', '_'])
            .filter(|segment| !segment.is_empty());
        let build = build.map(|segment| match segment.parse() {
            Ok(number) => Segment::Number(number),
            Err(_) => Segment::Text(Parts(customs::parts(&segment.to_ascii_lowercase()))),
        });
        Some(Self {
            stage,
            parts: Parts(parts),
            build: build.collect(),
        })
    }

    pub fn is_prerelease(&self) -> bool {
        self.stage < Stage::Final || self.parts.0.iter().any(|part| part.rank < 0)
    }
}

impl Part {
    pub fn number(rank: i8, number: u64) -> Self {
        Self {
            rank,
            number,
            ..Self::default()
        }
    }

    pub fn word(rank: i8, word: &str) -> Self {
        Self {
            rank,
            word: word.into(),
            ..Self::default()
        }
    }
}

/// The runs of digits and of letters, so that `rc5` comes before `rc10`.
pub fn runs(text: &str) -> impl Iterator<Item = &str> {
    let runs = pattern!("[0-9]+|[A-Za-z]+").find_iter(text);
    runs.map(|run| run.as_str())
}

impl Ord for Parts {
    fn cmp(&self, other: &Self) -> Ordering {
        let (length, absent) = (self.0.len().max(other.0.len()), Part::default());
        let [ours, theirs] =
            [self, other].map(|parts| (0..length).map(|at| parts.0.get(at).unwrap_or(&absent)));
        ours.cmp(theirs)
    }
}

impl PartialOrd for Parts {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Parts {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Parts {}
