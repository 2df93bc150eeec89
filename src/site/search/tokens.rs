//! Cuts text into words. `themes/default/assets/tokens.js` does the same; both pass `tests/fixtures/tokens.json`.

use std::borrow::Cow;

use tantivy::tokenizer::{Language, RawTokenizer, Stemmer, TextAnalyzer, TokenStream};
use unicode_normalization::UnicodeNormalization;

use super::joins::{self, Join};
use crate::model::text::pattern;

/// Longer runs, such as base64, are found by their start.
const MAX_CHARS: usize = 64;

/// A word of a query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// Folded, as its parts are.
    pub text: String,
    /// None unless it is camelCase.
    pub parts: Vec<String>,
    pub join: Join,
}

impl Word {
    pub fn new(written: &str, join: Join) -> Self {
        let folded = |text: &str| fold(text).chars().take(MAX_CHARS).collect();
        let mut parts = joins::parts(written);
        if parts.len() == 1 {
            parts.clear();
        }
        Self {
            text: folded(written),
            parts: parts.into_iter().map(folded).collect(),
            join,
        }
    }

    pub fn is_code(&self) -> bool {
        self.join != Join::None || !self.parts.is_empty()
    }
}

pub fn words(text: &str) -> Vec<Word> {
    let text = without_accents(text);
    let word = |(written, join)| Word::new(written, join);
    written_words(&text).map(word).collect()
}

pub fn without_accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    text.nfkd().filter(|c| !is_accent(c)).nfc().collect()
}

/// Lower case, and the plain letter for each that has no accent to drop.
fn fold(word: &str) -> String {
    let mut folded = String::with_capacity(word.len());
    for c in word.chars().flat_map(char::to_lowercase) {
        match c {
            'ß' => folded.push_str("ss"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ => folded.push(c),
        }
    }
    folded
}

/// Text as it would have been typed, from what a page or an input method made of it: full-width letters, curly quotes,
/// invisible marks, and any dash inside a word. A dash before a word stays, since a hyphen would exclude the word.
pub fn as_typed(text: &str) -> String {
    let text: String = text.nfkc().collect();
    let text = pattern!(r"[\u{ad}\u{200b}-\u{200f}\u{202a}-\u{202e}\u{2060}-\u{2069}\u{feff}]")
        .replace_all(&text, "");
    pattern!(r"([^ ])[\u{2010}-\u{2015}\u{2212}]")
        .replace_all(&text, "$1-")
        .replace(['“', '”', '„'], "\"")
}

/// The words of text that has no accents, each with what joins it to the last. `kube-apiserver` is two. A dotted
/// number is one, without its `v`. Scripts that have no spaces give a word for each character. `C++`, `C#` and `.NET`
/// are whole.
pub fn written_words(text: &str) -> impl Iterator<Item = (&str, Join)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let last_end = done;
        let mut start = done + text[done..].find(char::is_alphanumeric)?;
        let has_v =
            text[start..].starts_with(['v', 'V']) && dotted_number(&text[start + 1..]).is_some();
        start += usize::from(has_v);
        done = start + dotted_number(&text[start..]).unwrap_or_else(|| run(&text[start..]));
        let (before, word, after) = (&text[..start], &text[start..done], &text[done..]);
        if word.eq_ignore_ascii_case("net") && ends_in_dot_of_dotnet(before) {
            start -= 1;
        } else {
            done += language_sign(word, after).len();
        }
        let gap = &text[last_end..start - usize::from(has_v)];
        let join = match last_end {
            0 => Join::opening(gap),
            _ => Join::between(gap),
        };
        Some((&text[start..done], join))
    })
}

/// The length of the run of letters and digits that `text` starts with.
fn run(text: &str) -> usize {
    match text.chars().next() {
        Some(first) if stands_alone(first) => first.len_utf8(),
        _ => text
            .find(|c: char| !c.is_alphanumeric() || stands_alone(c))
            .unwrap_or(text.len()),
    }
}

/// The `++` of `c++17` and `clang++`, or the `#` of `c#`. That of `c#12` begins a number.
fn language_sign(word: &str, after: &str) -> &'static str {
    if after.starts_with("++") && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return "++";
    }
    match (word, after.strip_prefix('#')) {
        ("c" | "C" | "f" | "F", Some(rest)) if !rest.starts_with(|c: char| c.is_ascii_digit()) => {
            "#"
        }
        _ => "",
    }
}

/// The dot of `.net` and `asp.net`, and not that of `example.net`.
fn ends_in_dot_of_dotnet(text: &str) -> bool {
    let Some(text) = text.strip_suffix('.') else {
        return false;
    };
    let name = text.rsplit(|c: char| !c.is_ascii_alphanumeric()).next();
    name.is_some_and(|name| matches!(&*name.to_ascii_lowercase(), "" | "asp" | "ado" | "vb"))
}

/// The length of the `4.1.10` that `text` starts with.
fn dotted_number(text: &str) -> Option<usize> {
    let digits = |from: usize| {
        text.as_bytes()[from..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
    };
    let whole = digits(0);
    let mut end = whole;
    while end > 0 && text[end..].starts_with('.') && digits(end + 1) > 0 {
        end += 1 + digits(end + 1);
    }
    if end > whole { Some(end) } else { None }
}

/// Thai, kana, Han and Hangul.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3005}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{3ffff}')
}

/// tantivy's English stemmer, for one word at a time.
pub struct Stems(TextAnalyzer);

impl Default for Stems {
    fn default() -> Self {
        Self(
            TextAnalyzer::builder(RawTokenizer::default())
                .filter(Stemmer::new(Language::English))
                .build(),
        )
    }
}

impl Stems {
    /// Only words of English letters have another stem than themselves.
    pub fn of(&mut self, word: &str) -> String {
        if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return word.to_owned();
        }
        self.0
            .token_stream(word)
            .next()
            .map_or(word, |token| &token.text)
            .to_owned()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn passes_the_vectors_that_the_script_passes() {
        let vectors: std::collections::BTreeMap<String, String> =
            serde_json::from_str(include_str!("../../../tests/fixtures/tokens.json")).unwrap();
        for (text, expected) in vectors {
            let stem = |word: &String| Stems::default().of(word);
            let shown = |word: Word| {
                let parts: Vec<_> = word
                    .parts
                    .iter()
                    .map(|it| format!("|{}", stem(it)))
                    .collect();
                let join = ["", "^", "-", "_", "·", "/", "--", "@"][word.join as usize];
                [join, &stem(&word.text), &parts.concat()].concat()
            };
            let all: Vec<_> = words(&text).into_iter().map(shown).collect();
            assert_eq!(all.join(" "), expected, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn a_word_is_found_as_itself(text in "([a-cA-CV0-2. éЙ漢+#-]|net){0,24}") {
            for word in words(&text) {
                prop_assert_eq!(words(&word.text), [Word::new(&word.text, Join::None)]);
                prop_assert!(word.parts.is_empty() || word.parts.concat() == word.text);
            }
        }
    }
}
