//! Perl's versions, which are decimal numbers.

use crate::model::text::pattern;

/// As many as fit in a `u64`.
const DIGITS: usize = 18;

/// What follows the point, as a whole number that sorts as the fraction does. Perl reads `1.2.3` as 1.002003, and the
/// trial release `1.23_01` as 1.2301.
pub fn fraction(version: &str) -> Option<u64> {
    let written = pattern!(r"^[0-9]+\.([0-9]+(?:(?:\.[0-9]+)+|_[0-9]+)?)").captures(version)?;
    let digits: String = if written[1].contains('.') {
        written[1]
            .split('.')
            .map(|part| format!("{part:0>3}"))
            .collect()
    } else {
        written[1].replace('_', "")
    };
    format!("{digits:0<DIGITS$.DIGITS$}").parse().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn fractions_are_in_order() {
        let versions = [
            "1.0", "1.2.3", "1.002004", "1.01", "1.1", "1.10_01", "1.11", "1.9",
        ];
        assert!(
            versions
                .map(super::fraction)
                .is_sorted_by(|a, b| a.is_some() && a < b)
        );
    }
}
