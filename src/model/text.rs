//! Small operations on text that every layer needs.

use std::borrow::{Borrow, Cow};

use unicode_normalization::UnicodeNormalization;

/// A regular expression that is compiled on first use.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("a valid pattern"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Replaces control characters other than tab and newline, and the marks that reverse the direction of what
/// follows, so that text cannot drive a terminal or break a feed.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Without an early exit this loop is vectorised, and nearly all text passes it.
    let suspect = |byte: u8| (byte < 0x20 && byte != b'\n' && byte != b'\t') || byte >= 0x7f;
    if !text
        .bytes()
        .fold(false, |found, byte| found | suspect(byte))
    {
        return Cow::Borrowed(text);
    }
    pattern!(r"[\p{Cc}\u{202D}\u{202E}\u{FFFE}\u{FFFF}&&[^\n\t]]").replace_all(text, "\u{FFFD}")
}

/// Text as the readers expect it: `\n` for every line end, no form feeds or other control characters, and none of what
/// comes along when files are joined or text is copied from a web page or a terminal.
pub fn normalized(text: &str) -> String {
    let stray = pattern!(r"\r\n?|\u{a0}|\u{feff}|\x0c|\x1b\[[0-9;]*m");
    let text = stray.replace_all(text, |found: &regex::Captures| match &found[0] {
        "\r\n" | "\r" => "\n",
        "\u{a0}" => " ",
        _ => "",
    });
    printable(&text).into_owned()
}

/// [`printable`] text for a name or a title: a line break in it would begin a new line of a report, a record or an
/// index.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if text.contains('\n') {
        Cow::Owned(text.replace('\n', " "))
    } else {
        text
    }
}

/// Text that was broken over lines, with one space for each break.
pub fn unwrapped(text: &str) -> String {
    pattern!(r"[ \t]*\n\s*").replace_all(text, " ").into_owned()
}

/// One spelling for each accented letter. macOS often stores names decomposed, while editors type them composed.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// The text up to its first line end, or all of it.
pub fn first_line(text: &str) -> &str {
    memchr::memchr(b'\n', text.as_bytes()).map_or(text, |end| &text[..end])
}

/// At most `limit` characters of `text`, and an ellipsis when some were cut.
pub fn truncate(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return Cow::Borrowed(text);
    }
    match text.char_indices().nth(limit) {
        Some((end, _)) => Cow::Owned(format!("{}…", text[..end].trim_end())),
        None => Cow::Borrowed(text),
    }
}

/// About the last `length` bytes of `text`, from the start of a character.
pub fn last_bytes(text: &str, length: usize) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(length))..]
}

/// As much of a commit's hash as people read.
pub fn short_hash(hash: &str) -> &str {
    hash.get(..8).unwrap_or(hash)
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count()
}

/// What follows `prefix` in `text`, whatever the case of its ASCII letters.
pub fn strip_prefix_ignore_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    if start.eq_ignore_ascii_case(prefix) {
        Some(rest)
    } else {
        None
    }
}

/// Whether the key stands in the text by itself. SHOP-12 does not hold SHOP-1.
pub fn has_whole_key(text: &str, key: &str) -> bool {
    text.match_indices(key).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + key.len()..].starts_with(char::is_alphanumeric)
    })
}

/// Appends `text` so that it is inert in HTML and XML, both between tags and in a quoted attribute.
pub fn escape_html(out: &mut String, text: &str) {
    pulldown_cmark_escape::escape_html(out, text).expect("a String accepts every write");
}

/// "1 release", "2,048 releases".
pub fn count(number: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        thousands(number),
        if number == 1 { "" } else { "s" }
    )
}

/// "a", "a and b", "a, b and c".
pub fn and_list(items: &[impl Borrow<str>]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => {
            format!("{} and {}", first.join(", "), last.borrow())
        }
        _ => items.concat(),
    }
}

/// A number with commas between its groups of digits.
pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `cart`, of `@acme/cart` and of `packages/cart`.
pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `packages`, of `packages/cart`. It is empty for a path of one part.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A package's name as any tool may spell it: `@shop/cart` and `Shop_Cart` are both `shop-cart`.
pub fn plain_name(name: &str) -> String {
    name.trim_start_matches('@')
        .to_lowercase()
        .replace(['/', '_', ' '], "-")
}
