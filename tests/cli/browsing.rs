//! The order of releases, the shape of a project's page, and the addresses that readers guess.

use crate::driver::{Site, has, lacks};

fn feed_titles(site: &Site) -> Vec<String> {
    let feed = feed_rs::parser::parse(site.page("atom.xml").as_bytes()).unwrap();
    feed.entries
        .into_iter()
        .map(|it| it.title.unwrap().content)
        .collect()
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
    lacks(&site.page("atom.xml"), &["1970"]);
}

#[test]
fn a_project_with_no_dates_is_not_crowded_out() {
    let undated = regex::Regex::new(" - .*")
        .unwrap()
        .replace_all(&minors(30), "")
        .into_owned();
    for other in [minors(30), undated] {
        let site = Site::of(&other);
        site.write("content/cli/CHANGELOG.md", "## 3.0.1\n- Fix a crash\n");
        let site = site.built();
        assert!(feed_titles(&site)[..2].contains(&"cli 3.0.1".to_owned()));
        has(&site.page(""), &["cli 3.0.1"]);
        lacks(&site.page("atom.xml"), &["1970"]);
    }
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
