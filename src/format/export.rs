//! Tells a tracker's export from other CSV files, which are downloads.

use crate::text::pattern;

/// The title of the column of keys, for a pattern that ignores case.
pub const KEY_COLUMN: &str = "(issue[ -]?|work item )?key";

pub fn is_csv(name: &str) -> bool {
    pattern!(r"(?i)\.csv$").is_match(name)
}

/// Whether a CSV text is Jira's, by its column "Issue key", by "Key" beside "Summary", or, in any language, by a key
/// that its number in the database follows.
pub fn is_tracker_export(text: &str) -> bool {
    let named = pattern!(r#"(?im)(^|[,;|^\t])[" ]*(issue[ -]?|work item )key[" ]*([,;|^\t]|$)"#);
    let short = pattern!(
        r#"(?im)(^|[,;|^\t])[" ]*key[" ]*[,;|^\t].*\bsummary\b|\bsummary\b.*[,;|^\t][" ]*key\b"#
    );
    let key = pattern!(r"\b[A-Z][A-Z0-9_]+-[0-9]+\b");
    let key_and_number = pattern!(
        r#"(?m)(^|[,;|^\t])"?[A-Z][A-Z0-9_]+-[0-9]+"?[,;|^\t]"?[1-9][0-9]{4,7}"?[,;|^\t]"#
    );
    named.is_match(text)
        || (short.is_match(text) && key.is_match(text))
        || key_and_number.is_match(text)
}

#[cfg(test)]
mod tests {
    #[test]
    fn exports() {
        crate::testing::check_rule(
            super::is_tracker_export,
            &[
                "Summary,Issue key,Status\n",
                "My filter\n\"ISSUE KEY\";\"Summary\"\n",
                "Key,Summary\nSHOP-7,Basket is lost",
                "Zusammenfassung,Vorgangsschlüssel,Vorgangs-ID,Status\nKorb,SHOP-7,10023,Offen",
            ],
            &[
                "version,seconds\n1.0,3",
                "key,summary\ntimeout,How long to wait",
                "digest,bytes,name\nSHA-256,32,a",
            ],
        );
    }
}
