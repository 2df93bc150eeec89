//! A vendor's build of a version, such as `3.5.9-k3s1` or `1.28.3+rke2r1`.

use jiff::civil::Date;

use super::{Scheme, Version, has_word_of_prerelease};
use crate::model::text::pattern;

impl Version {
    /// For the version of a bundled part: the upstream's version that it was built from, if it says more than that.
    /// A pre-release is no build, and neither is a commit between two versions.
    pub fn upstream_of_build(&self) -> Option<Self> {
        if self.is_pseudo_version() {
            return None;
        }
        let mut cuts = self
            .text
            .match_indices(['-', '+'])
            .map(|(at, _)| self.text.split_at(at));
        let (base, _) = cuts.find(|(base, tail)| base.contains('.') && !opens_with_stage(tail))?;
        self.respelled(base)
    }

    /// For a project's own release: the version without what follows a `+`, or without a packager's revision.
    pub fn without_build(&self) -> Option<Self> {
        let (base, _) = match self.scheme {
            Some(Scheme::Debian | Scheme::Rpm) => self.text.rsplit_once('-')?,
            _ => self.text.split_once('+')?,
        };
        self.respelled(base)
    }

    /// As 1.28.3+r1 is of 1.28.3.
    pub fn is_build_of(&self, version: &Self) -> bool {
        let base = || self.without_build();
        self.has_numbers_of(version) && base().is_some_and(|it| it.precedence(version).is_eq())
    }

    /// Go's name for a commit, as in `0.5.0-alpha.5.0.20200423152442-f4b650b51dc4`.
    pub fn is_pseudo_version(&self) -> bool {
        self.date_of_commit().is_some()
    }

    /// The day that a pseudo-version's commit was made.
    pub fn date_of_commit(&self) -> Option<Date> {
        let found = pattern!(r"[-.]([0-9]{8})[0-9]{6}-[0-9a-f]{12}").captures(&self.text)?;
        found[1].parse().ok()
    }
}

/// As `-rc.1-k3s1` does, and `-k3s1-rc1` does not.
fn opens_with_stage(tail: &str) -> bool {
    let end = tail[1..].find(['-', '+']).map_or(tail.len(), |at| at + 1);
    tail.starts_with('-') && has_word_of_prerelease(&tail[..end])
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
