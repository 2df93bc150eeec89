//! One place where a word stands, and how it is joined to its neighbours. tantivy stores only a position, so the rest
//! is a mark in that position's low bits.

use super::joins::Join;

const MARK_BITS: u32 = 8;
/// Words past this position in a document are not indexed.
pub const MAX_POSITION: u32 = 1 << 22;

const JOINS: [Join; 8] = [
    Join::None,
    Join::Hump,
    Join::Hyphen,
    Join::Underscore,
    Join::Dot,
    Join::Path,
    Join::Flag,
    Join::Sigil,
];

/// Positions count parts, so `BasketLimit` takes two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub start: u32,
    pub end: u32,
    pub join: Join,
    /// Whether more of the same name follows.
    pub goes_on: bool,
}

impl Occurrence {
    /// It is 0 for a plain word between spaces.
    pub fn mark(self) -> u32 {
        self.join as u32 + 8 * u32::from(self.goes_on) + 16 * (self.end - self.start - 1)
    }

    pub fn packed(self) -> u32 {
        (self.start << MARK_BITS) + self.mark()
    }

    pub fn unpacked(packed: u32) -> Self {
        let (start, mark) = (packed >> MARK_BITS, packed % (1 << MARK_BITS));
        Self {
            start,
            end: start + 1 + mark / 16,
            join: JOINS[mark as usize % 8],
            goes_on: mark & 8 > 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::site::search::joins::MAX_PARTS;

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn packing_loses_nothing(start in 0..MAX_POSITION, parts in 1..=MAX_PARTS as u32, join in 0..8usize, goes_on: bool) {
            let occurrence = Occurrence { start, end: start + parts, join: JOINS[join], goes_on };
            prop_assert_eq!(Occurrence::unpacked(occurrence.packed()), occurrence);
        }
    }
}
