//! A span of versions, as an advisory gives it.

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
