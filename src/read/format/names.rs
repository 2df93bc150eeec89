//! What a file's name says: whether it may be a note, and in which syntax.

use super::{Syntax, asciidoc, markdown, maven, rst};
use crate::model::text::{last_part, pattern};

/// By extension.
const FORMATS: [(&str, Format); 15] = [
    ("md", Format::Marked(&markdown::SYNTAX)),
    ("markdown", Format::Marked(&markdown::SYNTAX)),
    ("mdown", Format::Marked(&markdown::SYNTAX)),
    ("mkd", Format::Marked(&markdown::SYNTAX)),
    ("mkdn", Format::Marked(&markdown::SYNTAX)),
    ("mdx", Format::Marked(&markdown::MDX)),
    ("rst", Format::Marked(&rst::SYNTAX)),
    ("rest", Format::Marked(&rst::SYNTAX)),
    ("adoc", Format::Marked(&asciidoc::SYNTAX)),
    ("asciidoc", Format::Marked(&asciidoc::SYNTAX)),
    ("txt", Format::Text),
    ("text", Format::Text),
    ("spec", Format::Text),
    ("spec.in", Format::Text),
    ("json", Format::Json),
];

#[derive(Clone, Copy)]
pub(super) enum Format {
    Marked(&'static Syntax),
    /// Only the text shows its syntax.
    Text,
    /// It has a structure of its own, from which its reader builds sections directly.
    Json,
}

/// The name without a known extension, and the format of that extension.
fn split(name: &str) -> (&str, Option<Format>) {
    // Any other XML is a feed or a setting.
    if last_part(name).eq_ignore_ascii_case("changes.xml") {
        return (
            &name[..name.len() - ".xml".len()],
            Some(Format::Marked(&maven::SYNTAX)),
        );
    }
    for (extension, format) in FORMATS {
        if let Some((stem, ending)) =
            name.split_at_checked(name.len().saturating_sub(extension.len()))
            && ending.eq_ignore_ascii_case(extension)
            && let Some(stem) = stem.strip_suffix('.')
        {
            return (stem, Some(format));
        }
    }
    (name, None)
}

pub(super) fn format_of(name: &str) -> Option<Format> {
    split(name).1
}

/// A path without its extension. The `.2` of `NEWS-1.2` is none.
pub fn stem(name: &str) -> &str {
    match (split(name), name.rsplit_once('.')) {
        ((stem, Some(_)), _) => stem,
        (_, Some((stem, extension))) if pattern!(r"^[A-Za-z]{2}\w*$").is_match(extension) => stem,
        _ => name,
    }
}

/// Whether a file is read: it has a known extension, or none and the name of notes.
pub fn is_note(name: &str) -> bool {
    format_of(name).is_some() || is_named_as_notes(last_part(name))
}

pub fn is_json(name: &str) -> bool {
    matches!(format_of(name), Some(Format::Json))
}

/// Whether a file is read and its name says that it is notes, so that it must not be passed over in silence.
pub fn is_note_by_name(name: &str) -> bool {
    is_note(name) && is_named_as_notes(last_part(split(name).0))
}

/// Whether a file's extension is that of a syntax for people's text, such as Markdown, unlike `.txt` and `.json`.
pub fn is_markup(name: &str) -> bool {
    matches!(format_of(name), Some(Format::Marked(_)))
}

/// Whether a name without its extension is that of a changelog, or is only a version.
pub fn is_named_as_notes(stem: &str) -> bool {
    pattern!(
        r"(?ix)
          ^ (.*[-_.\ ])? (change[-_]?logs? | changes | history | news | releases | rel(ease)?[-_\ ]?notes | whats[-_]?new)
            ( [-_.\ ]? v? [0-9]+ (\.([0-9]+|x))* ([-.]?(alpha|beta|rc|pre|dev|a|b)\.?[0-9]*)? | [-_](old|archive) | \.debian )? $
        | ^ version [-_] [0-9]+ (\.([0-9]+|x))* $
        | ^ v? [0-9]+ (\.[0-9]+)+ ( [-.]? (alpha|beta|rc|pre|dev|a|b) \.? [0-9]* )? $"
    )
    .is_match(stem)
}

/// `upgrading-to-2.0` has a version in its name, and is no release.
pub fn is_named_as_guide(stem: &str) -> bool {
    pattern!(r"(?i)(\b|_)(upgrad|migrat|install|guide|manual|how-?to)").is_match(stem)
}

/// Whether a file is the whole changelog of what is in its folder.
pub fn is_changelog(name: &str) -> bool {
    let usual =
        pattern!(r"(?i)^(change[-_]?log|changes|history|news|releases|release[-_ ]?notes)$");
    !is_json(name) && usual.is_match(last_part(split(name).0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn changelogs() {
        let leaves = ["README.md", "releases.json", "CHANGELOG.pdf"];
        check_rule(
            is_changelog,
            &["CHANGELOG.md", "news.TXT", "cart/Changes"],
            &leaves,
        );
    }

    #[test]
    fn notes() {
        check_rule(
            is_note,
            &[
                "a.RST",
                "NEWS",
                "ChangeLog-2.0",
                "changelog.Debian",
                "VERSION-2.x",
                "shop.spec.in",
                "src/changes/changes.xml",
                "1.2.0",
            ],
            &[
                "LICENSE",
                "VERSION",
                "NEWS.old",
                "changelog.xml",
                "changelog-1.2.pdf",
                "shop-1.2.tar.gz",
            ],
        );
    }

    #[test]
    fn names_of_notes() {
        check_rule(
            is_named_as_notes,
            &[
                "CHANGELOG",
                "release-notes",
                "shop-changelog",
                "CHANGELOG-1.8",
                "1.0.0",
                "v2.0.0-rc.1",
            ],
            &[
                "shop-1.1.0-checksums",
                "1.1.0-checksums",
                "SHA256SUMS",
                "exchanges",
                "settings",
            ],
        );
    }
}
