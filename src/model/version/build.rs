//! A vendor's build of a version, such as `3.5.9-k3s1` or `1.28.3+rke2r1`.

use super::{Scheme, Version};
use crate::model::text::pattern;

impl Version {
    /// For the version of a bundled part: the upstream's version that it was built from, if it says more than that.
    /// A pre-release is no build, and neither is a commit between two versions.
    pub fn upstream_of_build(&self) -> Option<Self> {
        if self.is_pseudo_version() {
            return None;
        }
        let stage = pattern!(
            r"(?i)^-((dev|snapshot|nightly|alpha|beta|pre|preview|rc|next|canary|edge|experimental)([^a-z]|$)|(a|b|ec|m)\.?[0-9])"
        );
        let mut cuts = self
            .text
            .match_indices(['-', '+'])
            .map(|(at, _)| self.text.split_at(at));
        let (base, _) = cuts.find(|(base, tail)| base.contains('.') && !stage.is_match(tail))?;
        Self::parse_in(base, self.numbering)
    }

    /// For a project's own release: the version without what follows a `+`, or without a packager's revision.
    pub fn without_build(&self) -> Option<Self> {
        let (base, _) = match self.numbering.scheme {
            Some(Scheme::Debian | Scheme::Rpm) => self.text.rsplit_once('-')?,
            _ => self.text.split_once('+')?,
        };
        Self::parse_in(base, self.numbering)
    }

    /// Go's name for a commit, as in `0.5.0-alpha.5.0.20200423152442-f4b650b51dc4`.
    pub fn is_pseudo_version(&self) -> bool {
        pattern!(r"[-.][0-9]{14}-[0-9a-f]{12}").is_match(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn builds_of_an_upstream() {
        for (build, expected) in [
            ("3.5.9-k3s1", Some("3.5.9")),
            ("1.28.3+rke2r1", Some("1.28.3")),
            ("3.28.2-build2024101601", Some("3.28.2")),
            ("3.6.0-rc.1-k3s1", Some("3.6.0-rc.1")),
            ("3.6.0-rc.1", None),
            ("4.0.0-next.10", None),
            ("1.2.4-0.20200423152442-f4b650b51dc4", None),
            ("2021-02-01", None),
        ] {
            let found = Version::parse(build).unwrap().upstream_of_build();
            assert_eq!(found.as_ref().map(Version::as_str), expected, "{build}");
        }
    }
}
