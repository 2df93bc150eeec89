//! The orders of Debian's and RPM's versions, each written `[epoch:]upstream[-revision]`. The caller compares epochs.

use std::cmp::Ordering;

use crate::model::text::pattern;

pub fn debian(ours: &str, theirs: &str) -> Ordering {
    by_halves(ours, theirs, |ours, theirs| {
        let [mut ours, mut theirs] = [ours, theirs].map(debian_weights);
        let length = ours.len().max(theirs.len());
        ours.resize(length, 0);
        theirs.resize(length, 0);
        ours.cmp(&theirs)
    })
}

pub fn rpm(ours: &str, theirs: &str) -> Ordering {
    by_halves(ours, theirs, |ours, theirs| {
        rpm_tokens(ours).cmp(&rpm_tokens(theirs))
    })
}

fn by_halves(ours: &str, theirs: &str, compare: fn(&str, &str) -> Ordering) -> Ordering {
    let [ours, theirs] = [ours, theirs].map(|text| {
        let text = text.split_once([':', '!']).map_or(text, |(_, rest)| rest);
        text.rsplit_once('-').unwrap_or((text, ""))
    });
    compare(ours.0, theirs.0).then_with(|| compare(ours.1, theirs.1))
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

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum RpmToken<'a> {
    Tilde,
    End,
    Caret,
    Word(&'a str),
    Number(u128),
}

/// Other signs only part the tokens.
fn rpm_tokens(text: &str) -> Vec<RpmToken<'_>> {
    let runs = pattern!("[~^]|[0-9]+|[A-Za-z]+").find_iter(text);
    let tokens = runs.map(|run| match run.as_str() {
        "~" => RpmToken::Tilde,
        "^" => RpmToken::Caret,
        run => run.parse().map_or(RpmToken::Word(run), RpmToken::Number),
    });
    tokens.chain([RpmToken::End]).collect()
}
