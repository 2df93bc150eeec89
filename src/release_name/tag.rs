//! A version with the package that it belongs to, as tags and headings spell it.

use super::is_filler;
use crate::text::pattern;
use crate::version::Version;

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
        if let Some(version) = Version::parse(word) {
            return Some(version.into());
        }
        let found = pattern!(
            r"(?ix)
            ^ (?: version | ver\.? | r | (?<package> @? [a-z] [a-z0-9@/._-]*? ) [-@/_.] )
            (?<version> v? [0-9]+ \. [0-9] .* ) $"
        )
        .captures(word)?;
        let package = match found.name("package") {
            Some(name) if !name.as_str().split(['-', '_']).all(is_filler) => {
                Some(name.as_str().to_owned())
            }
            _ => None,
        };
        Some(Self {
            package,
            version: Version::parse(&found["version"])?,
        })
    }

    /// The version of a tag as a URL spells it. A bare number there is more likely a commit.
    pub fn version_in_url(tag: &str) -> Option<Version> {
        let tag = percent_encoding::percent_decode_str(tag).decode_utf8_lossy();
        let version = Self::parse(&tag)?.version;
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

/// "Shop-1.2" only names a product, where "cart-v1.2" and "cart@1.2" are tags of packages.
pub fn has_package_tag(text: &str) -> bool {
    pattern!(r"@|[-/]v[0-9]").is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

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
