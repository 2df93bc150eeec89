//! The links by which a section names its predecessor and its own repository.

use crate::model::notes::{CodeLink, Facts, Rule};
use crate::model::reference::{ForgePage, Repository};
use crate::model::release_name::Tag;
use crate::model::text::pattern;
use crate::read::format::Node;

/// `## [1.2.0](…/compare/v1.1.0...v1.2.0)`.
pub fn read_links_of_heading(heading: &Node, facts: &mut Facts) {
    for (repository, page) in heading.urls().filter_map(Repository::locate) {
        if let ForgePage::Compare { from, .. } = page {
            facts.set_previous(Tag::version_in_url(from), Rule::CompareLinkInHeading);
        }
        if let Some(tag) = page.tag().filter(|tag| Tag::version_in_url(tag).is_some()) {
            facts.tag = Some(tag.into());
        }
        // A heading may link to its milestone's issue, or to the fix, in any repository.
        if page.tag().is_some() || facts.home.is_none() {
            facts.home = Some(repository);
        }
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

/// The links of a block, bare or marked up, that lead to a commit, a comparison or a release.
pub fn code_links(block: &Node) -> Vec<CodeLink> {
    let in_text = block
        .texts()
        .flat_map(|text| pattern!(r"https?://[!-;=?-~]*[0-9A-Za-z]").find_iter(text));
    let urls = block.urls().chain(in_text.map(|url| url.as_str()));
    let mut links = Vec::new();
    for (repository, page) in urls.filter_map(Repository::locate) {
        if page.tag().is_some() || matches!(page, ForgePage::Commit(_)) {
            links.push(CodeLink {
                repository,
                tag: page.tag().map(Box::from),
            });
        }
    }
    links
}
