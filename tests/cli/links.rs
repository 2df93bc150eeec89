//! Where the links of a note lead.

use crate::driver::{Site, has, lacks};
use crate::facts::case;
use crate::snapshot::links;

#[test]
fn a_relative_link_leads_into_the_repository_at_the_tag_of_its_release() {
    for (repository, file, image) in [
        (
            "https://github.com/acme/shop",
            "/blob/v1.0.0/",
            "/raw/v1.0.0/",
        ),
        (
            "https://gitlab.com/acme/retail/shop",
            "/-/blob/v1.0.0/",
            "/-/raw/v1.0.0/",
        ),
        (
            "https://codeberg.org/acme/shop",
            "/src/tag/v1.0.0/",
            "/raw/tag/v1.0.0/",
        ),
        (
            "https://bitbucket.org/acme/shop",
            "/src/v1.0.0/",
            "/raw/v1.0.0/",
        ),
    ] {
        let site = Site::of("## v1.0.0\nRead [this](./docs/up.md#Steps). ![The till](till.png)\n");
        site.write(
            "content/shop/project.toml",
            format!("repository = \"{repository}\""),
        );
        site.run(&["build", "--strict"]).succeeds();
        assert_eq!(
            links(&site.page("releases/shop/1.0.0/")),
            [
                format!("{repository}{file}docs/up.md#Steps"),
                format!("{repository}{image}till.png")
            ]
        );
    }
}

#[test]
fn fragments_and_footnotes_reach_their_places() {
    for (name, count) in [("gfm-anchors", 4), ("gfm-autolinks", 1)] {
        let site = case(name);
        site.run(&["build", "--strict"]).succeeds();
        let page = site.page("releases/shop/1.0.0/");
        let addresses = links(&page);
        let mut ids: Vec<_> = addresses
            .iter()
            .filter_map(|it| it.strip_prefix("releases/shop/1.0.0/#"))
            .collect();
        ids.dedup();
        assert_eq!(ids.len(), count, "{addresses:?}");
        for id in ids {
            let id = percent_encoding::percent_decode_str(id).decode_utf8_lossy();
            has(&page, &[&format!("id=\"{id}\"")]);
        }
    }
}

#[test]
fn a_repeated_heading_is_counted_through_the_file() {
    let site = Site::of(
        "## 3.0.0\n[a](#fixed-1)\n### Fixed\n- a\n## 2.0.0\n### Fixed\n- b\n## 1.0.0\n### Fixed\n- c\n",
    );
    has(
        &site.built().page("releases/shop/3.0.0/"),
        &["releases/shop/2.0.0/#fixed"],
    );
}

#[test]
fn an_attachment_is_found_however_its_accents_are_stored() {
    let site = Site::of("## 1.0.0\n![Menu](caf\u{e9}.svg)\n");
    site.write(
        "content/shop/cafe\u{301}.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' id='menu'/>",
    );
    site.run(&["build", "--strict"]).succeeds();
    let addresses = links(&site.page("releases/shop/1.0.0/"));
    has(&site.page(&addresses[0]), &["menu"]);
}

#[test]
fn a_learnt_tracker_keeps_nothing_of_the_one_link() {
    let site = case("tracker-link-with-a-query").built();
    has(
        &site.page("issues/shop-22.html"),
        &["\"https://jira.example/browse/SHOP-22\""],
    );
}

#[test]
fn a_release_of_a_forge_keeps_its_lines_and_takes_no_script_for_a_download() {
    let site = case("release-body");
    let asset = r#"{"name": "<b>", "browser_download_url": "javascript:alert(1)"}"#;
    site.write(
        "content/shop/more.json",
        format!(r#"{{"tag_name": "v2.0.0", "assets": [{asset}]}}"#),
    );
    let site = site.built();
    has(
        &site.page("releases/shop/1.0.0/"),
        &["<br>Second line<br>Third line"],
    );
    lacks(
        &site.page("releases/shop/2.0.0/"),
        &["javascript:", "Downloads"],
    );
}

#[test]
fn a_container_is_an_alert_and_code_keeps_its_tabs() {
    let site = Site::of(
        "## 1.0.0\n:::warning Back up\nThe ledger moves.\n:::\n- Keep it\n\n```go\n\tx := \"a\tb\"\n```\n",
    );
    let page = site.built().page("releases/shop/1.0.0/");
    has(
        &page,
        &[
            "markdown-alert-warning",
            "<strong>Back up</strong>",
            "\tx",
            "a\tb",
        ],
    );
    lacks(&page, &[":::"]);
}
