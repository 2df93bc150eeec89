//! Cuts text into words. `themes/default/assets/tokens.js` does the same; both pass `tests/fixtures/tokens.json`.

use tantivy::tokenizer::{Language, RawTokenizer, Stemmer, TextAnalyzer, TokenStream};
use unicode_normalization::UnicodeNormalization;

use crate::model::text::pattern;

/// Longer runs, such as base64, are found by their start.
const MAX_CHARS: usize = 64;

/// Lower case, without accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let bare = text
        .nfkd()
        .flat_map(char::to_lowercase)
        .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
        .nfc();
    let mut folded = String::with_capacity(text.len());
    for c in bare {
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

/// The words of folded text. `kube-apiserver` is two, which a query matches side by side. A dotted number is
/// one, without its `v`. Scripts that have no spaces give a word for each character. `c++`, `c#` and `.net` are whole.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let mut start = done + text[done..].find(char::is_alphanumeric)?;
        if text[start..].starts_with('v') && dotted_number(&text[start + 1..]).is_some() {
            start += 1;
        }
        done = start + dotted_number(&text[start..]).unwrap_or_else(|| run(&text[start..]));
        let (before, word, after) = (&text[..start], &text[start..done], &text[done..]);
        if word == "net" && ends_in_dot_of_dotnet(before) {
            start -= 1;
        } else {
            done += language_sign(word, after).len();
        }
        let word = &text[start..done];
        Some(&word[..cut_at(word)])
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

fn cut_at(word: &str) -> usize {
    if word.len() <= MAX_CHARS {
        return word.len();
    }
    let past_limit = word.char_indices().nth(MAX_CHARS);
    past_limit.map_or(word.len(), |(end, _)| end)
}

/// The `++` of `c++17` and `clang++`, or the `#` of `c#`. That of `c#12` begins a number.
fn language_sign(word: &str, after: &str) -> &'static str {
    if after.starts_with("++") && word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return "++";
    }
    match (word, after.strip_prefix('#')) {
        ("c" | "f", Some(rest)) if !rest.starts_with(|c: char| c.is_ascii_digit()) => "#",
        _ => "",
    }
}

/// The dot of `.net` and `asp.net`, and not that of `example.net`.
fn ends_in_dot_of_dotnet(text: &str) -> bool {
    let Some(text) = text.strip_suffix('.') else {
        return false;
    };
    let name = text.rsplit(|c: char| !c.is_ascii_alphanumeric()).next();
    matches!(name, Some("" | "asp" | "ado" | "vb"))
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
            let stems: Vec<_> = words(&fold(&text))
                .map(|word| Stems::default().of(word))
                .collect();
            assert_eq!(stems.join(" "), expected, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn a_word_is_found_as_itself(text in "([a-cV0-2. éЙ漢+#-]|net){0,24}") {
            for word in words(&fold(&text)) {
                let folded = fold(word);
                prop_assert_eq!(words(&folded).collect::<Vec<_>>(), [word]);
            }
        }
    }
}
