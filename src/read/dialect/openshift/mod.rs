//! What `oc adm release info --changelog` writes, as Markdown or as JSON. This file has what the two share.

mod change;
mod json;
mod markdown;

use compact_str::CompactString;

pub use self::json::DIALECT as JSON;
pub use self::markdown::DIALECT as MARKDOWN;
use crate::model::date;
use crate::model::notes::{Facts, Heading, Names, Prose, Rule, Source};
use crate::model::reference::{ForgePage, Repository};
use crate::model::text::{escape_html, one_line};

/// One repository builds a few dozen images at most, and each entry under the heading carries all their names.
const MAX_IMAGES_IN_HEADING: usize = 100;
/// That of every heading inside a release.
const HEADING_LEVEL: u8 = 3;

/// The heading above the changes of one repository. `None` unless `text` is a list of images' names.
fn images_heading<'a>(text: &str, mut urls: impl Iterator<Item = &'a str>) -> Option<Heading> {
    let components: Names = text
        .split(',')
        .map(|name| CompactString::from(one_line(name.trim())))
        .collect();
    let source = urls.find_map(source);
    // Without a link to show otherwise, a capital letter makes it an ordinary heading.
    let is_name = |name: &CompactString| {
        !name.is_empty()
            && !name.contains(' ')
            && (source.is_some() || !name.contains(char::is_uppercase))
    };
    if components.len() > MAX_IMAGES_IN_HEADING || !components.iter().all(is_name) {
        return None;
    }
    Some(Heading {
        level: HEADING_LEVEL,
        forge_anchor: String::new(),
        title: plain_title(components.join(", ")),
        components,
        source,
    })
}

fn plain_title(text: String) -> Prose {
    let mut title = Prose {
        text,
        ..Prose::default()
    };
    escape_html(&mut title.rich.html, &title.text);
    title
}

fn source(url: &str) -> Option<Source> {
    let (repository, commit) = match Repository::locate(url) {
        Some((repository, ForgePage::Tree(commit))) => (repository, Some(commit.into())),
        _ => (Repository::parse(url)?, None),
    };
    Some(Source {
        repository,
        commit,
        compare_url: None,
    })
}

/// Takes the link to a heading's "Full changelog". False if it leads into no repository.
fn set_comparison(heading: &mut Heading, url: &str) -> bool {
    let Some((repository, _)) = Repository::locate(url) else {
        return false;
    };
    let source = heading.source.get_or_insert(Source {
        repository,
        commit: None,
        compare_url: None,
    });
    source.compare_url = Some(url.into());
    true
}

/// `time` is as Go prints it.
fn set_created(facts: &mut Facts, time: &str, rule: Rule) {
    facts.set_date(date::exact(time), rule);
    facts.created = Some(time.replace(" +0000 UTC", " UTC"));
}

#[cfg(test)]
mod tests {
    #[test]
    fn headings_of_images() {
        let is_of_images = |text: &str| super::images_heading(text, std::iter::empty()).is_some();
        crate::model::testing::check_rule(
            is_of_images,
            &["cart", "cart, cart-tests"],
            &["Upgrading", "known issues", "cart,"],
        );
    }
}
