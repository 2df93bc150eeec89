//! The words with which a heading leads up to its version, as "What's new in" and "Changes from 1.1 to" do.

use super::Tag;
use crate::model::text::pattern;
use crate::model::version::Version;

pub struct Announcement {
    /// The heading without those words.
    pub rest: String,
    pub previous: Option<Version>,
}

/// Only words that cover all of a release announce it. "Breaking changes in 2.0" heads a part of one.
pub fn read(text: &str) -> Option<Announcement> {
    let opening = pattern!(
        r"(?ix) ^ \W* (?: (?: (?:overview|summary|list) \ of\  )? (?: (?: noteworthy | major | notable | user.visible | visible ) \  )?
                          change(?:s|d|\ ?log) | what.?s\ new | what\ is\ new | news? | release\ notes ) \s+"
    );
    let found = opening.captures(text)?;
    let rest = &text[found.get_match().end()..];
    let span = pattern!(
        r"(?ix) ^ (?<product> \D*? ) \b (?: from | between ) \s (?<also> \D*? ) (?<from> v? [0-9] \S* )
          \s+ (?: \( .*? \) \s+ )? (?: to | and | -> ) \s+ (?<rest> .* )"
    );
    let Some(span) = span.captures(rest) else {
        let rest = pattern!(r"(?i)^(?:in|for|with)(?:\s+the)?\s+(.*)").captures(rest)?;
        return Some(Announcement {
            rest: with_number_marked(&rest[1]),
            previous: None,
        });
    };
    // The product may be named before either version, or before both.
    let product = [&span["product"], &span["also"]].concat();
    let product = pattern!(r"(?i)^in\b|\bversions?\b").replace_all(&product, "");
    let product = if span["rest"].starts_with(product.trim()) {
        ""
    } else {
        product.trim()
    };
    let version_in = |word: &str| Tag::parse(word).map(|tag| tag.version);
    let (from, to) = (
        &span["from"],
        span["rest"].split_whitespace().next().unwrap_or_default(),
    );
    // "Between 1.2.1 and 1.2.0" names the release first.
    if text.to_lowercase().contains("between")
        && version_in(to).is_some()
        && version_in(to) < version_in(from)
    {
        return Some(Announcement {
            rest: format!("{product} {}", span["rest"].replacen(to, from, 1)),
            previous: version_in(to),
        });
    }
    Some(Announcement {
        rest: format!("{product} {}", with_number_marked(&span["rest"])),
        previous: version_in(from),
    })
}

/// After such words a single number is a version too, as in "Changes with 252".
fn with_number_marked(rest: &str) -> String {
    pattern!(r"^[0-9]{1,3}[^\w.]*$")
        .replace(rest, "version $0")
        .into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_higher_of_two_versions_is_the_release() {
        for text in [
            "Changes between 1.2.0 and 1.2.1",
            "Changes between 1.2.1 and 1.2.0",
        ] {
            let read = super::read(text).unwrap();
            assert_eq!(
                [read.rest.trim(), read.previous.unwrap().as_str()],
                ["1.2.1", "1.2.0"]
            );
        }
    }

    #[test]
    fn announcements() {
        crate::model::testing::check_rule(
            |text| super::read(text).is_some(),
            &[
                "What's new in Shop 1.2",
                "Noteworthy changes in release 1.2",
                "CHANGES FROM 1.1 TO 1.2",
            ],
            &[
                "Breaking changes in 2.0",
                "Changes from 1.1",
                "Upgrading from 1.1 to 1.2",
                "Changes since 1.1",
            ],
        );
    }
}
