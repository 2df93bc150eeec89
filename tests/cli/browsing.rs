//! The order of releases, the shape of a project's page, and the addresses that readers guess.

use crate::driver::{Site, has, lacks};

fn feed_titles(site: &Site) -> Vec<String> {
    let feed = feed_rs::parser::parse(site.page("atom.xml").as_bytes()).unwrap();
    feed.entries
        .into_iter()
        .map(|it| it.title.unwrap().content)
        .collect()
}

fn feed_days(site: &Site) -> Vec<String> {
    let feed = feed_rs::parser::parse(site.page("atom.xml").as_bytes()).unwrap();
    let times = feed.entries.into_iter().map(|it| it.updated.unwrap());
    times.map(|it| it.date_naive().to_string()).collect()
}

fn minors(count: usize) -> String {
    let releases = (0..count)
        .rev()
        .map(|minor| format!("## 1.{minor}.0 - {}-01-01\n- Step {minor}\n", 1990 + minor));
    releases.collect()
}

#[test]
fn an_undated_release_takes_its_place_by_version() {
    let site =
        Site::of("## 3.0.0\n## 2.1.0 - 2025-03-01\n## 2.0.0\n## 1.0.0 - 2024-01-01\n## 0.9.0\n")
            .built();
    let expected = ["3.0.0", "2.1.0", "2.0.0", "1.0.0", "0.9.0"].map(|it| format!("shop {it}"));
    assert_eq!(feed_titles(&site), expected);
    has(&site.page("atom.xml"), &["The notes give no date"]);
    let days = [
        "2025-03-01",
        "2025-03-01",
        "2024-01-01",
        "2024-01-01",
        "1970-01-01",
    ];
    assert_eq!(feed_days(&site), days);
}

#[test]
fn a_project_with_no_dates_is_not_crowded_out() {
    let undated = regex::Regex::new(" - .*")
        .unwrap()
        .replace_all(&minors(30), "")
        .into_owned();
    let beside = |other: &str| {
        let site = Site::of(other);
        site.write("content/cli/CHANGELOG.md", "## 3.0.1\n- Fix a crash\n");
        site.built()
    };
    let site = beside(&undated);
    assert!(feed_titles(&site)[..2].contains(&"cli 3.0.1".to_owned()));
    has(&site.page(""), &["cli 3.0.1"]);

    // Dated releases come first, and lend it no date. It keeps its place in the list of projects, and its own feed.
    let site = beside(&minors(30));
    assert!(feed_titles(&site).iter().all(|it| it.starts_with("shop ")));
    lacks(&site.page("atom.xml"), &["1970"]);
    has(&site.page(""), &["releases/cli/3.0.1/\">3.0.1<"]);
    has(
        &site.page("releases/cli/atom.xml"),
        &["cli 3.0.1", "<updated>1970-01-01"],
    );
}

#[test]
fn with_no_host_nothing_relative_is_offered_to_crawlers_or_browsers() {
    let site = Site::of("## 1.0.0\n").built();
    lacks(&site.page("sitemap.xml"), &["<loc>"]);
    lacks(&site.page("opensearch.xml"), &["<Url"]);
    lacks(&site.page(""), &["opensearch.xml"]);
}

#[test]
fn a_library_is_a_list_of_releases_until_it_patches_an_old_stream() {
    let site = Site::of(&minors(12)).built();
    for path in ["", "releases/shop/"] {
        lacks(&site.page(path), &["streams/"]);
    }
    has(
        &site.page("releases/shop/"),
        &["releases/shop/1.0.0/", "releases/shop/1.11.0/"],
    );
    site.write(
        "content/shop/1.3.1.md",
        "+++\ndate = 2024-01-01\n+++\n- Mend",
    );
    has(&site.built().page("releases/shop/"), &["streams/shop/1.3/"]);
}

#[test]
fn a_components_newest_stream_has_an_address() {
    for count in [1, 200] {
        let changes = |first: usize| -> String {
            (first..first + count)
                .map(|it| format!("- **till:** Step {it} (#{it})\n"))
                .collect()
        };
        let site = Site::of(&format!(
            "## 1.1.0\n{}## 1.0.0\n{}",
            changes(1000),
            changes(1)
        ))
        .built();
        has(
            &site.page("components/shop/till/1.1/"),
            &["url=../../../../components/shop/till/"],
        );
    }
}
