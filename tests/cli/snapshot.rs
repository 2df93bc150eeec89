//! What a site was found to say, as text for a snapshot.

use scraper::{Html, Selector};
use serde_json::Value;

use crate::driver::Site;

/// Makes a test for each name, which calls the module's `check_snapshot` with the name of its fixture.
macro_rules! snapshots {
    ($($test:ident),* $(,)?) => {
        const SNAPSHOTS: &[&str] = &[$(stringify!($test)),*];
        $(
            #[test]
            fn $test() {
                check_snapshot(&stringify!($test).replace('_', "-"));
            }
        )*
    };
}
pub(crate) use snapshots;

/// The facts that are there, a line for each release and each change.
pub fn findings(site: &Site) -> String {
    let facts = |record: &Value, keys: &[&str]| -> String {
        let present = keys
            .iter()
            .map(|key| (key, record[key].to_string().replace('"', "")));
        let present =
            present.filter(|(_, value)| !["null", "false", "[]"].contains(&value.as_str()));
        present
            .map(|(key, value)| format!(" {key}={value}"))
            .collect()
    };
    let mut text = site.run(&["check", "--quiet"]).succeeds().err;
    site.run(&["build"]).succeeds();
    for release in site.export() {
        let keys = [
            "project",
            "date",
            "previous",
            "prerelease",
            "unreleased",
            "yanked",
            "title",
            "summary",
            "references",
            "images",
        ];
        text += &format!(
            "{}{}\n",
            release["version"].as_str().unwrap(),
            facts(&release, &keys)
        );
        for change in release["changes"].as_array().unwrap() {
            let keys = [
                "category",
                "components",
                "issues",
                "authors",
                "pull_request",
                "commit",
                "backport_of",
            ];
            text += &format!("  {}{}\n", change["text"], facts(change, &keys));
        }
        text += &prose(&site.page(release["url"].as_str().unwrap()));
    }
    text
}

/// The headings and the prose of a release's page, a line for each.
fn prose(page: &str) -> String {
    let selector = Selector::parse("article > :is(h2, h3, h4, h5, h6), article .prose").unwrap();
    let mut lines = String::new();
    for element in Html::parse_document(page).select(&selector) {
        let text: String = element.text().collect();
        let words: Vec<_> = text.split_whitespace().collect();
        lines += &format!("  <{}> {}\n", element.value().name(), words.join(" "));
    }
    lines
}

/// The addresses that a page's article and its list of facts lead to.
pub fn links(page: &str) -> Vec<String> {
    let selector = Selector::parse(":is(article, .facts) :is(a, img)").unwrap();
    let page = Html::parse_document(page);
    let addresses = page
        .select(&selector)
        .filter_map(|it| it.attr("href").or(it.attr("src")));
    addresses
        .map(|address| address.trim_start_matches("../").to_owned())
        .collect()
}
