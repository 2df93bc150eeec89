//! The orders of Debian's and RPM's versions, each written `[epoch:]upstream[-revision]`. The caller compares epochs.

use std::cmp::Ordering;

use crate::model::text::pattern;

pub fn debian(ours: &str, theirs: &str) -> Ordering {
    let [ours, theirs] = [ours, theirs].map(|text| {
        let text = without_epoch(text);
        text.rsplit_once('-').unwrap_or((text, ""))
    });
    debian_half(ours.0, theirs.0).then_with(|| debian_half(ours.1, theirs.1))
}

pub fn rpm(ours: &str, theirs: &str) -> Ordering {
    rpm_version::rpm_evr_compare(without_epoch(ours), without_epoch(theirs))
}

fn without_epoch(text: &str) -> &str {
    text.split_once([':', '!']).map_or(text, |(_, rest)| rest)
}

fn debian_half(ours: &str, theirs: &str) -> Ordering {
    let [mut ours, mut theirs] = [ours, theirs].map(debian_weights);
    let length = ours.len().max(theirs.len());
    ours.resize(length, 0);
    theirs.resize(length, 0);
    ours.cmp(&theirs)
}

/// Runs of other characters and of digits take turns. A tilde weighs less than the end of its run, which weighs
/// nothing, and letters weigh less than the remaining signs.
fn debian_weights(text: &str) -> Vec<i128> {
    let mut weights = Vec::new();
    for found in pattern!("([^0-9]*)([0-9]*)").captures_iter(text) {
        weights.extend(found[1].bytes().map(|byte| match byte {
            b'~' => -1,
            _ if byte.is_ascii_alphabetic() => i128::from(byte),
            _ => i128::from(byte) + i128::from(u8::MAX),
        }));
        weights.extend([0, found[2].parse().unwrap_or(0)]);
    }
    weights
}
