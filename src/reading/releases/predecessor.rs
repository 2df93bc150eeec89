//! The links by which a section names its predecessor and its own repository.

use crate::format::Node;
use crate::notes::{Facts, Rule};
use crate::reference::{ForgePage, Repository};
use crate::release_name::Tag;
use crate::text::pattern;

/// `## [1.2.0](…/compare/v1.1.0...v1.2.0)`.
pub fn read_links_of_heading(heading: &Node, facts: &mut Facts) {
    for (repository, page) in heading.urls().filter_map(Repository::locate) {
        if let ForgePage::Compare { from, .. } = page {
            facts.set_previous(Tag::version_in_url(from), Rule::CompareLinkInHeading);
        }
        facts.home = Some(repository);
    }
}

/// "Full Changelog: v1.16.2...v1.17.0", as text or as a link.
pub fn read_full_changelog(paragraph: &Node, facts: &mut Facts) {
    let text = paragraph.plain();
    let label =
        pattern!(r"(?i)\b(?:full (?:change ?log|diff)|compare changes|code changes)\b\W*(\S*)");
    let Some(found) = label.captures(&text) else {
        return;
    };
    let mut from = found[1].split_once("..").map(|(from, _)| from);
    for (repository, page) in paragraph
        .urls()
        .chain([&found[1]])
        .filter_map(Repository::locate)
    {
        if let ForgePage::Compare { from: linked, .. } = page {
            from = Some(linked);
            facts.home.get_or_insert(repository);
            break;
        }
    }
    if facts.previous.is_none() {
        facts.set_previous(from.and_then(Tag::version_in_url), Rule::FullChangelog);
    }
}
