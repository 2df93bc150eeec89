//! What is used away from the site: `show`, badges, and the feed of stable releases.

use crate::driver::{Site, has, lacks};

const NOTES: &str = "\
## 2.0.0-rc.1 - 2025-04-01
- Try a new till
## 1.1.0 - 2025-03-04
Read this `first`.
### Fixed
- SHOP-7: Keep the **basket**, as in 1.0.0 ([#12](https://github.com/acme/shop/pull/12))
  - also after a reload
- Print \\<script\\> and \\[x\\](y) as text, for CVE-2025-1000
## 1.0.0 - 2025-01-01
";

#[test]
fn show_prints_one_release_in_each_format() {
    let site = Site::in_repository(NOTES);
    let show = |format| {
        site.run(&["show", "latest", "--format", format])
            .succeeds()
            .out
    };
    expect_test::expect![[r#"
        shop 1.1.0, 2025-03-04

        Read this first.

        Fixed

        - Keep the basket, as in 1.0.0 (SHOP-7, #12)
          also after a reload
        - Print <script> and [x](y) as text, for CVE-2025-1000
    "#]]
    .assert_eq(&show("text"));
    expect_test::expect![[r#"
        Read this `first`.

        ## Fixed

        - SHOP-7: Keep the **basket**, as in 1.0.0 ([#12](https://github.com/acme/shop/pull/12))
          - also after a reload
        - Print \<script> and \[x\](y) as text, for [CVE-2025-1000](https://www.cve.org/CVERecord?id=CVE-2025-1000)
    "#]].assert_eq(&show("markdown"));
    let json = site.json(&["show", "v1.1.0", "--format", "json"]);
    assert_eq!(json["version"], "1.1.0");
    assert_eq!(json["markdown"], show("markdown").trim_end());
    site.run(&["show", "1.2.0"]).fails(&["was not found"]);
    site.write("content/till/1.1.0.md", "- Begin");
    site.run(&["show", "1.1.0"])
        .fails(&["--project: shop, till"]);
}

#[test]
fn the_badge_and_the_stable_feed_pass_over_a_pre_release() {
    let site = Site::of(NOTES);
    site.write("content/shop/project.toml", "title = 'A <b> & B'");
    let site = site.built();
    let badge = site.page("releases/shop/badge.svg");
    let svg = roxmltree::Document::parse(&badge).unwrap();
    let title = svg.descendants().find(|it| it.has_tag_name("title"));
    assert_eq!(title.unwrap().text(), Some("A <b> & B 1.1.0"));
    for path in ["stable.xml", "whats-new.html"] {
        let page = site.page(&format!("releases/shop/{path}"));
        has(&page, &["1.1.0", "1.0.0"]);
        lacks(&page, &["2.0.0-rc.1", "<script>", "<b> & B"]);
    }
}
