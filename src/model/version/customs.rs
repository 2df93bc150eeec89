//! What a suffix means to most projects, for a version whose scheme is not known.

use super::suffix::{Part, Stage, runs};
use crate::model::text::pattern;

/// A first number this large is a year.
const LEAST_YEAR: u64 = 1000;
/// A single number this large is a year too, or a count, and a letter after it counts its releases: 96a, 2025b.
const LEAST_COUNT: u64 = 10;

/// `suffix` is in lower case. `None` where it shows that the whole is no version.
pub fn read(suffix: &str, numbers: &[u64]) -> Option<(Stage, Vec<Part>)> {
    // As in `4.1.8.Final`, which is 4.1.8.
    if matches!(suffix.get(1..), None | Some("final" | "ga" | "release")) {
        return Some((Stage::Final, Vec::new()));
    }
    if is_patch_letter(suffix, numbers) {
        return Some((Stage::Post, parts(suffix)));
    }
    let parts = match suffix.rsplit_once('-') {
        // To PEP 440, `b2-1` is `b2.post1`.
        Some((stage, count))
            if stage.ends_with(char::is_numeric) && count.parse::<u64>().is_ok() =>
        {
            parts(&format!("{stage}.post{count}"))
        }
        _ => parts(suffix),
    };
    Some((stage(suffix, numbers)?, parts))
}

/// The `w` of 1.1.1w, or the `za` that follows `z`.
pub fn is_letter(suffix: &str) -> bool {
    matches!(suffix.as_bytes(), [b'a'..=b'z'] | [b'z', b'a'..=b'z'])
}

/// After two numbers, `a`, `b` and `c` are more often PEP 440's, and late letters are units, as in `1.5x`.
fn is_patch_letter(suffix: &str, numbers: &[u64]) -> bool {
    is_letter(suffix)
        && match numbers {
            [only] => *only >= LEAST_COUNT && suffix != "x",
            [_, _] => ("d"..="j").contains(&suffix),
            _ => true,
        }
}

fn stage(suffix: &str, numbers: &[u64]) -> Option<Stage> {
    let Some(first) = runs(suffix).next() else {
        return Some(Stage::Development);
    };
    let is_number = first.starts_with(|c: char| c.is_ascii_digit());
    match (suffix.as_bytes()[0], named_stage(first)) {
        (b'~', Some(stage)) => Some(stage.min(Stage::Candidate)),
        (_, Some(stage)) => Some(stage),
        (b'^', _) => Some(Stage::Post),
        // To SemVer `-1` is a pre-release. After a date it counts that day's releases.
        (b'-' | b'_', _) if is_number && numbers[0] >= LEAST_YEAR && suffix[1..] == *first => {
            Some(Stage::Post)
        }
        _ if is_number || suffix.contains("snapshot") || suffix.contains("nightly") => {
            Some(Stage::Development)
        }
        (b'-' | b'_' | b'~', _) => Some(Stage::Preview),
        (b'.', _) if matches!(first, "next" | "canary" | "edge" | "experimental") => {
            Some(Stage::Preview)
        }
        _ if numbers.len() > 2 && is_numbered_build(suffix) => Some(Stage::Post),
        _ => None,
    }
}

fn named_stage(word: &str) -> Option<Stage> {
    Some(match in_one_spelling(word) {
        "dev" | "snapshot" | "nightly" => Stage::Development,
        "alpha" => Stage::Alpha,
        "beta" => Stage::Beta,
        "ec" | "m" | "pre" | "preview" => Stage::Preview,
        "rc" => Stage::Candidate,
        "final" | "ga" | "release" | "stable" | "lts" => Stage::Final,
        "post" | "p" | "pl" | "patch" | "hotfix" | "sp" => Stage::Post,
        _ => return None,
    })
}

fn in_one_spelling(word: &str) -> &str {
    match word {
        "a" => "alpha",
        "b" => "beta",
        "c" | "cr" => "rc",
        "r" | "rev" => "post",
        _ => word,
    }
}

/// `.v20231009` or `.windows.1`, and not the extension of a file.
fn is_numbered_build(suffix: &str) -> bool {
    let extensions = ["sha", "md", "bz", "lz", "mp", "p", "x", "ps"];
    pattern!(r"^\.[a-z]+\.?[0-9]+$").is_match(suffix)
        && !runs(suffix).any(|run| extensions.contains(&run))
}

/// Numbers come before words, and `rc1.dev2` before `rc1`.
pub fn parts(text: &str) -> Vec<Part> {
    let part = |(at, run): (usize, &str)| match run.parse() {
        Ok(number) => Part::number(1, number),
        Err(_) if at > 0 && run == "dev" => Part::word(-1, run),
        Err(_) if at == 0 && !is_letter(text) => Part::word(2, in_one_spelling(run)),
        Err(_) => Part::word(2, run),
    };
    runs(text).enumerate().map(part).collect()
}
