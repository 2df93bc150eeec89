//! Takes apart a name such as `shop::cart::Basket`, `Till.open(Till.java:12)` or `--app=till`. Notes seldom qualify a
//! name as an error message does. `qualified.js` does the same.

use foldhash::HashSet;

use super::joins::Join;
use super::tokens::{Word, without_accents, words, written_words};

/// A pasted path or stack frame is searched by its last few names.
const MAX_NAMES: usize = 6;
/// A shorter segment, such as the `py` of `app.py`, says nothing alone.
const MIN_CHARS: usize = 3;

/// The names inside it: what stands before `=`, its last segment with a capital, and its last few of several words.
pub fn names_in(written: &str) -> Vec<Vec<Word>> {
    let mut last_first = segments(written);
    last_first.retain(|it| it.chars().count() >= MIN_CHARS);
    last_first.reverse();
    let before_value = written.split_once('=').map(|(name, _)| words(name));
    let with_capital = last_first.iter().find(|it| it.contains(char::is_uppercase));
    let of_several_words =
        (last_first.iter().map(|it| words(it))).filter(|it| it.iter().any(Word::is_code));
    let names = (before_value.into_iter())
        .chain(with_capital.map(|it| words(it)))
        .chain(of_several_words);
    let letters_of = |name: &[Word]| -> Vec<_> { name.iter().map(|it| it.text.clone()).collect() };
    let mut seen = HashSet::from_iter([Vec::new(), letters_of(&words(written))]);
    let distinct = names.filter(|it| seen.insert(letters_of(it)));
    distinct.take(MAX_NAMES).collect()
}

/// The `open` of `shop.till.open`.
pub fn last_part(written: &str) -> Option<String> {
    let last = segments(written).into_iter().skip(1).next_back()?;
    (last.chars().count() >= MIN_CHARS && last.starts_with(char::is_alphabetic)).then_some(last)
}

/// The plain names in a qualified one: `shop`, `gift-card` and `MaxValue` in `shop::gift-card.MaxValue()`.
fn segments(written: &str) -> Vec<String> {
    let written = without_accents(written);
    let mut segments: Vec<String> = Vec::new();
    for (word, join) in written_words(&written) {
        match (segments.last_mut(), join) {
            (Some(last), Join::Hyphen) => last.extend(["-", word]),
            (Some(last), Join::Underscore) => last.extend(["_", word]),
            _ => segments.push(word.into()),
        }
    }
    segments
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_inside_a_qualified_one() {
        for (written, expected) in [
            ("shop::cart::Basket", "basket"),
            ("Acme\\GiftCards\\Till->open", "till, giftcards"),
            ("--log-level=debug", "log level"),
            ("reason=OutOfPaper", "reason, outofpaper"),
            ("src/gift_card/app.py", "gift card"),
            ("BasketLimit", ""),
        ] {
            let texts = |name: Vec<super::Word>| {
                Vec::from_iter(name.into_iter().map(|it| it.text)).join(" ")
            };
            let names = Vec::from_iter(super::names_in(written).into_iter().map(texts));
            assert_eq!(names.join(", "), expected);
        }
    }
}
