//! How words are joined into names such as `DefaultBasketLimit`, `--force-new` and `shop::cart`.

/// A word with more humps than this is data, such as base64, and stays whole.
pub const MAX_PARTS: usize = 16;

/// What stands before a word. The index stores its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Join {
    /// A space, or the punctuation of a sentence.
    #[default]
    None,
    /// Nothing but a capital, as before the `Limit` of `BasketLimit`.
    Hump,
    Hyphen,
    Underscore,
    Dot,
    /// `::`, `/`, `\`, `=` and the like.
    Path,
    /// The dashes of `-n` and `--force`.
    Flag,
    /// The sign of `@Rule`, `$PATH`, `.env`, `:symbol` and `__init__`.
    Sigil,
}

impl Join {
    /// From the text between a word and the one before it.
    pub fn between(gap: &str) -> Self {
        match gap {
            "-" => Self::Hyphen,
            "_" | "__" => Self::Underscore,
            "." => Self::Dot,
            "::" | ":" | "/" | "\\" | "\\\\" | "=" | "#" | "$" | "->" => Self::Path,
            _ => Self::opening(gap),
        }
    }

    /// From the text before the first word of a name.
    pub fn opening(gap: &str) -> Self {
        match gap.as_bytes().last() {
            Some(b'-') => Self::Flag,
            Some(b'@' | b'$' | b'.' | b':' | b'_') => Self::Sigil,
            _ => Self::None,
        }
    }

    /// Whether it stands inside one plain name. A dot or a path only qualifies the name that follows.
    pub fn is_tight(self) -> bool {
        matches!(self, Self::Hump | Self::Hyphen | Self::Underscore)
    }

    /// Whether the name before it goes on, so that `--app` is not all of `--app-dir` or `--app.dir`.
    pub fn continues_name(self) -> bool {
        self.is_tight() || self == Self::Dot
    }
}

/// The parts of a camelCase word, or else the word alone.
pub fn parts(word: &str) -> Vec<&str> {
    if !word.contains(char::is_uppercase) {
        return vec![word];
    }
    let letters: Vec<_> = word.char_indices().collect();
    let letter = |at: usize| letters.get(at).map_or(' ', |&(_, letter)| letter);
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, &(offset, _)) in letters.iter().enumerate().skip(1) {
        if is_hump([at - 1, at, at + 1, at + 2].map(letter)) {
            parts.push(&word[start..offset]);
            start = offset;
        }
    }
    parts.push(&word[start..]);
    if parts.len() > MAX_PARTS {
        return vec![word];
    }
    parts
}

/// Whether the second of four letters begins a part. After a capital or a digit it has to begin a word, which the
/// `Ls` of `URLs` and the `Pv` of `IPv6` do not.
fn is_hump([before, letter, next, after_next]: [char; 4]) -> bool {
    let is_ending = matches!(next, 's' | 'v') && !after_next.is_lowercase();
    let begins_word = next.is_lowercase() && !is_ending;
    let follows_capital_or_digit = before.is_uppercase() || before.is_ascii_digit();
    letter.is_uppercase() && (before.is_lowercase() || (follows_capital_or_digit && begins_word))
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_with_humps() {
        let takes = ["basketLimit", "HTTPServer", "S3Bucket", "macOS", "ToJson"];
        let leaves = ["Basket", "HTTP", "URLs", "IPv6", "E2E", "sha256", "1A2B"];
        crate::model::testing::check_rule(|word| super::parts(word).len() > 1, &takes, &leaves);
    }
}
