//! A span of versions, as an advisory gives it.

use std::fmt;
use std::ops::Bound;

use super::{Numbering, Version};

#[derive(Clone, Debug, PartialEq)]
pub struct VersionRange {
    pub from: Bound<Version>,
    pub to: Bound<Version>,
}

impl VersionRange {
    pub fn only(version: Version) -> Self {
        Self {
            from: Bound::Included(version.clone()),
            to: Bound::Included(version),
        }
    }

    /// 1.2 and 1.2.0 are level here.
    pub fn contains(&self, version: &Version) -> bool {
        let is_above_start = match &self.from {
            Bound::Included(start) => version.precedence(start).is_ge(),
            Bound::Excluded(start) => version.precedence(start).is_gt(),
            Bound::Unbounded => true,
        };
        let is_below_end = match &self.to {
            Bound::Included(end) => version.precedence(end).is_le(),
            Bound::Excluded(end) => version.precedence(end).is_lt(),
            Bound::Unbounded => true,
        };
        is_above_start && is_below_end
    }

    /// The versions at which it begins and ends.
    pub fn ends(&self) -> impl Iterator<Item = &Version> {
        [&self.from, &self.to]
            .into_iter()
            .filter_map(|end| match end {
                Bound::Included(version) | Bound::Excluded(version) => Some(version),
                Bound::Unbounded => None,
            })
    }

    pub fn read_in(&self, numbering: Numbering) -> Self {
        Self {
            from: self.from.as_ref().map(|version| version.read_in(numbering)),
            to: self.to.as_ref().map(|version| version.read_in(numbering)),
        }
    }
}

impl fmt::Display for VersionRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Bound::{Excluded, Included, Unbounded};
        match (self.from.as_ref().map(shown), self.to.as_ref().map(shown)) {
            (Included(from), Included(to)) if from == to => write!(f, "{from}"),
            (Included(from), Included(to)) => write!(f, "{from} to {to}"),
            (Included(from), Excluded(to)) => write!(f, "from {from} and before {to}"),
            (Included(from), Unbounded) => write!(f, "{from} and later"),
            (Excluded(from), Included(to)) => write!(f, "after {from} and up to {to}"),
            (Excluded(from), Excluded(to)) => write!(f, "after {from} and before {to}"),
            (Excluded(from), Unbounded) => write!(f, "after {from}"),
            (Unbounded, Included(to)) => write!(f, "{to} and earlier"),
            (Unbounded, Excluded(to)) => write!(f, "before {to}"),
            (Unbounded, Unbounded) => f.write_str("every version"),
        }
    }
}

/// `2.0.0-0` is no release. It takes the pre-releases of 2.0.0 along with that version.
fn shown(end: &Version) -> &str {
    let plain = end.as_str().strip_suffix("-0");
    plain
        .filter(|_| end.is_prerelease())
        .unwrap_or(end.as_str())
}
