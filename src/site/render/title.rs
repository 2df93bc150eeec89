//! What a release's own title and first heading say that its page does not say already.

use super::View;
use crate::link::ReleaseId;
use crate::model::date;
use crate::model::text::pattern;

/// Up to this many words before the version in a title are taken for the name of the product.
const MAX_NAME_WORDS: usize = 3;

impl View<'_> {
    /// A release's own title, unless it only repeats its name or its summary.
    pub(super) fn title_of(&self, id: ReleaseId) -> Option<&str> {
        let release = &self.archive[id];
        let whole = release
            .facts
            .title
            .as_deref()
            .filter(|it| !self.only_names(id, it))?;
        let title = beyond_version_and_date(whole, release.version.as_str());
        (!title.is_empty() && release.facts.summary.as_deref() != Some(title)).then_some(title)
    }

    /// Whether a text is only another way to name this release.
    pub(super) fn only_names(&self, id: ReleaseId, text: &str) -> bool {
        let release = &self.archive[id];
        is_only_name(
            text,
            &self.archive[release.project].title,
            release.version.as_str(),
        )
    }
}

/// It has the version, and besides that only words of the project's title, and those that every title may have.
fn is_only_name(text: &str, project: &str, version: &str) -> bool {
    let Some((before, after)) = text.split_once(version) else {
        return false;
    };
    let word = pattern!(r"\p{Alphabetic}+|[0-9]+");
    let is_filler =
        pattern!(r"(?i)^(v|version|release|notes|changes|what|s|is|new|in|for|announcing)$");
    let is_of_project = |it: &str| {
        word.find_iter(project)
            .any(|own| own.as_str().eq_ignore_ascii_case(it))
    };
    let mut words = word.find_iter(before).chain(word.find_iter(after));
    words.all(|it| is_filler.is_match(it.as_str()) || is_of_project(it.as_str()))
}

/// What a title says besides the name, the version and the date that its page shows anyway.
fn beyond_version_and_date<'a>(title: &'a str, version: &str) -> &'a str {
    let is_joint = |c: char| c.is_whitespace() || "-–—:,|/".contains(c);
    let is_short = |lead: &str| lead.split_whitespace().count() <= MAX_NAME_WORDS;
    let opening = title.split_once(version).filter(|(lead, _)| is_short(lead));
    // In "1.2.0 is out" the version is a part of the sentence.
    let Some((_, rest)) =
        opening.filter(|(_, rest)| !pattern!(r"^(\s*\p{Ll}|[\w.+])").is_match(rest))
    else {
        return title;
    };
    let is_blank = |text: &str| !text.contains(char::is_alphanumeric);
    let rest = rest.trim_start_matches([']', ')']);
    let rest = match date::find(rest) {
        Some((at, _)) if is_blank(&rest[..at.start]) => {
            rest[at.end..].trim_start_matches([']', ')'])
        }
        Some((at, _)) if is_blank(&rest[at.end..]) => rest[..at.start].trim_end_matches(['[', '(']),
        _ => rest,
    };
    rest.trim_matches(is_joint)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_title_may_only_name_its_release() {
        crate::model::testing::check_rule(
            |text| super::is_only_name(text, "Corner Shop", "1.9.0"),
            &[
                "What's new in Corner Shop 1.9.0",
                "shop@1.9.0",
                "Release notes for v1.9.0",
            ],
            &[
                "Downloads for 1.9.0",
                "till@1.9.0",
                "Shop 1.9.0.1",
                "What's new",
            ],
        );
    }

    #[test]
    fn a_title_goes_without_what_the_page_says() {
        for (title, expected) in [
            ("Shop v1.9.0", ""),
            ("1.9.0 - 2025-03-01 \"Blue till\"", "\"Blue till\""),
            ("[1.9.0] (2025-03-01) Blue till", "Blue till"),
            ("Shop 1.9.0: Blue till (1 March 2025)", "Blue till"),
            ("Shop 1.9.0 is out", "Shop 1.9.0 is out"),
            (
                "What you need to know of 1.9.0",
                "What you need to know of 1.9.0",
            ),
            ("Blue till", "Blue till"),
        ] {
            assert_eq!(super::beyond_version_and_date(title, "1.9.0"), expected);
        }
    }
}
