//! Feeds, read back by a real parser, and the sitemap.

use feed_rs::model::Feed;

use crate::driver::{Site, has, lacks};

pub fn feed(site: &Site, path: &str) -> Feed {
    feed_rs::parser::parse(site.page(path).as_bytes()).unwrap()
}

#[test]
fn the_site_each_project_each_stream_and_security_have_a_feed() {
    let site = Site::example();
    site.run(&["build", "--base-url", "https://example.org/r/"])
        .succeeds();
    for (path, count, title, page, date) in [
        (
            "atom.xml",
            20,
            "Ferry Edge 5.1.1+e1",
            "releases/edge/5.1.1_e1/",
            "2025-11-24",
        ),
        (
            "releases/ferry/atom.xml",
            12,
            "Ferry 2.4.1",
            "releases/ferry/2.4.1/",
            "2025-10-21",
        ),
        (
            "streams/ferry/2.3/atom.xml",
            4,
            "Ferry 2.3.3",
            "releases/ferry/2.3.3/",
            "2025-10-21",
        ),
        (
            "security/atom.xml",
            3,
            "GHSA-5555-6666-7777",
            "issues/ghsa-5555-6666-7777.html",
            "2025-11-20",
        ),
    ] {
        let entries = feed(&site, path).entries;
        assert_eq!(
            (
                entries.len(),
                entries[0].title.as_ref().unwrap().content.as_str()
            ),
            (count, title)
        );
        assert_eq!(
            entries[0].links[0].href,
            format!("https://example.org/r/{page}")
        );
        assert_eq!(entries[0].updated.unwrap().date_naive().to_string(), date);
    }
    has(
        &site.page("sitemap.xml"),
        &["<loc>https://example.org/r/issues/ferry-412.html</loc>"],
    );
    lacks(&site.page("sitemap.xml"), &["404.html", "latest"]);
}

#[test]
fn the_sitemap_is_split_at_50_000_addresses() {
    let line = |thousand| {
        (0..1000)
            .map(|at| format!("CVE-2024-{} ", 100_000 + thousand * 1000 + at))
            .collect::<String>()
    };
    let site = Site::of(&format!(
        "## 1.0.0\n\n{}",
        (0..50).map(line).collect::<Vec<_>>().join("\n\n")
    ));
    // What the pages hold does not matter here, and empty ones are quick to make.
    site.write("themes/default/templates/issue.html", "");
    site.write("config.toml", "base_url = 'https://example.org/'");
    let site = site.built();
    has(
        &site.page("sitemap.xml"),
        &["<sitemapindex", "sitemap-1.xml", "sitemap-2.xml"],
    );
    assert_eq!(site.page("sitemap-1.xml").matches("<url>").count(), 50_000);
    has(&site.page("sitemap-2.xml"), &["cve-2024-149999"]);
}
