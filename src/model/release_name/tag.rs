//! A version with the package that it belongs to, as tags and headings spell it.

use std::borrow::Cow;

use super::is_filler;
use crate::model::text::pattern;
use crate::model::version::Version;

/// `1.2.3`, `cart@1.2.3`, `cart-v1.2.3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub package: Option<String>,
    pub version: Version,
}

impl Tag {
    pub fn parse(word: &str) -> Option<Self> {
        let word = word.trim().trim_matches(['.', '-', '/', '_']);
        if word.eq_ignore_ascii_case("unreleased") {
            return Some(Version::unreleased().into());
        }
        if is_hash(word) {
            return None;
        }
        let word = with_dots(word);
        if let Some(version) = Version::parse(&word) {
            return Some(version.into());
        }
        // No name ends in a digit before a dot, where the version would be the tail of a longer one.
        let found = pattern!(
            r"(?ix)
            ^ (?: version | ver\.? | r
                | (?<package> @? [a-z] [a-z0-9@/._-]*? ) [-@/_]
                | (?<dotted> @? [a-z] ( [a-z0-9@/._-]*? [a-z] )? ) \. )
            (?<version> v? ([0-9]+:)? [0-9]+ \. [0-9] .* ) $"
        )
        .captures(&word)?;
        let package = found
            .name("package")
            .or(found.name("dotted"))
            .map(|name| name.as_str());
        Some(Self {
            package: package
                .filter(|name| !name.split(['-', '_']).all(is_filler))
                .map(String::from),
            version: Version::parse(&found["version"])?,
        })
    }

    /// Reads what is known to be a tag, where a name may touch its version: `go1.21.0`, `r169`.
    pub fn parse_known(tag: &str) -> Option<Self> {
        if let Some(found) =
            pattern!(r"(?i)^(?:r|b|build[-_]?|release[-_/])([0-9]{1,5})$").captures(tag)
        {
            return Some(Version::parse(&found[1])?.into());
        }
        Self::parse(tag).or_else(|| {
            let (name, version) = split_touching_name(tag)?;
            let is_package = name.contains(['-', '_']) && !name.split(['-', '_']).all(is_filler);
            Some(Self {
                package: if is_package {
                    Some(name.to_owned())
                } else {
                    None
                },
                version: Version::parse(version)?,
            })
        })
    }

    /// The version of a tag as a URL spells it. A bare number there is more likely a commit.
    pub fn version_in_url(tag: &str) -> Option<Version> {
        let tag = percent_encoding::percent_decode_str(tag).decode_utf8_lossy();
        let version = Self::parse_known(&tag)?.version;
        if version.numbers().len() > 1 || tag.starts_with('v') {
            Some(version)
        } else {
            None
        }
    }
}

impl From<Version> for Tag {
    fn from(version: Version) -> Self {
        Self {
            package: None,
            version,
        }
    }
}

/// The `go` and the `1.21.0` of `go1.21.0`.
pub(super) fn split_touching_name(word: &str) -> Option<(&str, &str)> {
    let found = pattern!(r"(?i)^([a-z](?:[a-z0-9_-]*[a-z])?)([0-9]+\.[0-9].*)$").captures(word)?;
    let (_, [name, version]) = found.extract();
    Some((name, version))
}

/// Seven or more hexadecimal digits are a commit, unless they spell a date with or without a time.
fn is_hash(word: &str) -> bool {
    pattern!(r"^[0-9a-f]{7,}$").is_match(word)
        && !pattern!(r"^20[0-9]{2}(0[1-9]|1[0-2])[0-3][0-9]([0-9]{1,6}|[a-f])?$").is_match(word)
}

/// Tags from the days of CVS have underscores for dots: `curl-8_11_0`, `REL_17_0`, `v3_3_6`.
fn with_dots(word: &str) -> Cow<'_, str> {
    if word.contains('.') {
        return word.into();
    }
    let numbers = pattern!(r"(^[vV]?|[-_][vV]?)([0-9]{1,3}(?:_[0-9]+)+)");
    numbers.replace(word, |found: &regex::Captures| {
        [&found[1], &found[2].replace('_', ".")].concat()
    })
}

/// "Shop-1.2" only names a product, where "cart-v1.2" and "cart@1.2" are tags of packages.
pub fn has_package_tag(text: &str) -> bool {
    pattern!(r"@|[-/]v[0-9]").is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_taken_whole_or_not_at_all() {
        for (tag, expected) in [
            ("go1.21.0", "1.21.0"),
            ("vv1.1.0", "1.1.0"),
            ("log4j-2.17.1", "2.17.1"),
            ("OpenSSL_1_1_1w", "1.1.1w"),
            ("REL_17_0", "17.0"),
            ("r169", "169"),
            ("20240603", "20240603"),
            ("3c9f012", ""),
            ("1234567", ""),
            ("nightly", ""),
        ] {
            let version = Tag::parse_known(tag).map(|tag| tag.version.to_string());
            assert_eq!(version.unwrap_or_default(), expected, "{tag}");
        }
    }

    #[test]
    fn tags() {
        for (text, package) in [
            ("v1.2.3", None),
            ("release-1.2.3", None),
            ("@acme/cart@1.2.3", Some("@acme/cart")),
            ("cart/v1.2.3", Some("cart")),
        ] {
            let tag = Tag::parse(text).unwrap();
            assert_eq!(
                (tag.package.as_deref(), tag.version.as_str()),
                (package, "1.2.3"),
                "{text}"
            );
        }
    }
}
