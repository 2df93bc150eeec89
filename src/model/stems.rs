//! The words by which a revert in free wording is compared with the changes that it could mean.

use compact_str::CompactString;

use crate::model::text::pattern;

/// Words are compared by this many letters, so that "cached" finds "caching".
const STEM_CHARS: usize = 4;
/// A line is compared by this many words.
const MAX_WORDS: usize = 40;
/// These say nothing of which change is meant.
const EMPTY_WORDS: &str = "add added adds all and are back backed been behavior behaviour bug but change changed changes chore \
    commit default did earlier feat feature fix fixed fixes for from had has have into introduced its last made merge \
    new not now old original out partial partially patch previous pull recent release request revert reverted reverting \
    reverts roll rolled some temporarily that the this undo use version was were when which with";

/// Those of the words that tell one change from another, each once. A key is no word.
pub fn stems(line: &str) -> Vec<CompactString> {
    let is_empty = |word: &str| {
        EMPTY_WORDS
            .split(' ')
            .any(|it| it.eq_ignore_ascii_case(word))
    };
    let line = pattern!(r"(?-u)\b([A-Z]+-[0-9]+|NO-(JIRA|ISSUE))\b").replace_all(line, "");
    let mut stems: Vec<_> = words(&line)
        .filter(|word| !is_empty(word))
        .map(stem)
        .collect();
    stems.sort_unstable();
    stems.dedup();
    stems
}

/// Those of all its words.
pub fn all_stems(line: &str) -> impl Iterator<Item = CompactString> {
    words(line).map(stem)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| word.len() > 2 && word.contains(char::is_alphabetic))
        .take(MAX_WORDS)
}

fn stem(word: &str) -> CompactString {
    let start = &word[..word.floor_char_boundary(STEM_CHARS)];
    if start.len() == STEM_CHARS && start.is_ascii() {
        return CompactString::from_str_to_lowercase(start);
    }
    word.chars()
        .take(STEM_CHARS)
        .flat_map(char::to_lowercase)
        .collect()
}
