//! What the pages say, and how they link to each other.

use crate::driver::{Site, has, lacks, oc_site, strings};

#[test]
fn a_release_links_its_issues_components_and_neighbours() {
    let site = Site::example().built();
    let page = site.page("releases/ferry/2.3.1/");
    has(&page, &["../../../issues/ferry-331.html", "id=\"pr-187\""]);
    has(
        &site.page("issues/ferry-331.html"),
        &["https://issues.example.org/browse/FERRY-331"],
    );
    has(
        &page,
        &[
            "../../../components/ferry/scheduler/",
            "../../../releases/ferry/2.3.0/",
            "from=2.3.0&amp;to=2.3.1",
        ],
    );
    has(
        &site.page("releases/ferry/2.2.0/"),
        &["2.1.4 <span class=\"soft\">(not in this archive)"],
    );
}

#[test]
fn versions_are_in_their_true_order() {
    let order = [
        "4.1.2",
        "4.1.10",
        "4.2.0-ec.1",
        "4.2.0-rc.4",
        "4.2.0-rc.10",
        "4.2.0",
        "4.10.0",
    ];
    let changelog: String = [3, 6, 0, 5, 1, 4, 2]
        .iter()
        .map(|&at| format!("## {}\n", order[at]))
        .collect();
    assert_eq!(
        strings(&Site::of(&changelog).export().into(), "version"),
        order
    );
}

#[test]
fn a_change_in_several_releases_is_shown_once() {
    let fix = [("SHOP-1", "keep the basket on reload", 5)];
    let site = oc_site(&[
        ("1.0.0-rc.1", "0.9.0", "2024-01-01", &fix),
        ("1.0.0", "0.9.0", "2024-01-08", &fix),
    ])
    .built();
    let [issue, component] =
        ["issues/shop-1.html", "components/shop/cart/"].map(|path| site.page(path));
    for page in [&issue, &component] {
        let (_, main) = page.split_once("<main").unwrap();
        assert_eq!(main.matches("keep the basket").count(), 1);
    }
    has(
        &issue,
        &["1.0.0-rc.1/#pr-5", "First final release", "/1.0.0/"],
    );
    has(&component, &["1.0.0-rc.1/#pr-5\">1.0.0-rc.1</a>, 1.0.0\n"]);
    assert_eq!(
        site.output()
            .keys()
            .filter(|path| path.starts_with("issues/"))
            .count(),
        2,
        "a pull request has no page"
    );
}

#[test]
fn an_issue_opens_with_each_stream_and_marks_what_is_inferred() {
    let site = Site::example().built();
    let page = site.page("issues/ferry-412.html");
    has(
        &page,
        &[
            "2.4.0-rc.1/#pr-157",
            "2.3.3/#pr-160",
            "2.2.3/#pr-162",
            "FERRY-421",
            "Probably a backport: same",
        ],
    );
    // The fix was never backported to 2.2 or 2.3, and their rows say so.
    // 5.0 and 5.1 are streams of Edge, which ships Ferry.
    let late = site.page("issues/ferry-380.html");
    let streams =
        regex::Regex::new("<tr><th>([0-9.]+)<td><svg.*?</svg><td>(Fixed in|[^.<]*)").unwrap();
    let rows = |page| {
        streams
            .captures_iter(page)
            .map(|row| row.extract::<2>().1.join(" "))
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(
        rows(&page),
        "2.4 Fixed in, 2.3 Fixed in, 2.2 Fixed in, 5.1 Fixed in, 5.0 Fixed in"
    );
    assert_eq!(
        rows(&late),
        "2.4 Fixed in, 2.3 Not fixed, 2.2 Not fixed, 5.1 Fixed in, 5.0 Not fixed"
    );
    has(
        &site.page("issues/ferry-331.html"),
        &["<td>Has the fix.<tr><th>2.3<"],
    );
    has(
        &site.page("issues/tide-118.html"),
        &["1.1.2/#pr-231", "A backport, as the metadata says."],
    );
    has(&site.page("issues/ferry-338.html"), &["reverted in 2.3.2"]);
    has(
        &site.page("security/"),
        &[
            "CVE-2025-99101",
            "Ferry 2.2.3",
            "Ferry 2.3.3",
            "Ferry 2.4.1",
            "GHSA-2222",
        ],
    );
}

#[test]
fn yanked_and_unreleased_versions_are_not_latest_and_not_a_fix() {
    let site =
        Site::of("## Unreleased\n- CVE-2024-0002\n## 1.0.1 [YANKED]\n- CVE-2024-0001\n## 1.0.0\n")
            .built();
    has(
        &site.page("releases/shop/latest/"),
        &["url=../../../releases/shop/1.0.0/"],
    );
    has(
        &site.page("streams/shop/1.0/latest/"),
        &["releases/shop/1.0.0/"],
    );
    has(
        &site.page("issues/cve-2024-0001.html"),
        &["<b>This release was withdrawn.</b>"],
    );
    lacks(&site.page("issues/cve-2024-0002.html"), &["1.0.0"]);
    let json = |name: &str| serde_json::from_str::<serde_json::Value>(&site.page(name)).unwrap();
    assert_eq!(
        json("releases/shop/latest.json")["streams"]["1.0"]["version"],
        "1.0.0"
    );
    assert_eq!(
        strings(&json("releases/shop/releases.json"), "version")[1..],
        ["1.0.1", "1.0.0"]
    );
}

#[test]
fn a_replayed_section_takes_no_credit() {
    let names: Vec<_> = (10..22)
        .map(|number| (format!("SHOP-{number}"), format!("change {number}"), number))
        .collect();
    let changes: Vec<_> = names
        .iter()
        .map(|(key, title, number)| (key.as_str(), title.as_str(), *number))
        .collect();
    let site = oc_site(&[
        ("1.0.0", "0.9.0", "2024-01-01", &changes),
        ("1.1.0", "1.0.0", "2024-02-01", &changes),
    ])
    .built();
    has(
        &site.page("releases/shop/1.1.0/"),
        &["first shipped in earlier releases"],
    );
    lacks(
        &site.page("releases/shop/1.0.0/"),
        &["first shipped in earlier releases"],
    );
    has(
        &site.page("issues/shop-10.html"),
        &["1.1.0 (listed again)", "<td>Has the fix."],
    );
}

#[test]
fn a_replay_still_passes_its_changes_on() {
    let names: Vec<_> = (1..60)
        .map(|number| (format!("SHOP-{number}"), format!("change {number}"), number))
        .collect();
    let changes: Vec<_> = names
        .iter()
        .map(|(key, title, number)| (key.as_str(), title.as_str(), *number))
        .collect();
    let site = oc_site(&[
        ("1.0.0-rc.0", "0.9.0", "2024-01-01", &changes),
        ("1.0.0", "0.9.0", "2024-02-01", &changes),
        ("1.1.0", "1.0.0", "2024-03-01", &[]),
    ]);
    has(
        &site.run(&["search", "SHOP-10"]).succeeds().out,
        &["1.0: 1.0.0-rc.0", "also in 1.1"],
    );
}

#[test]
fn long_lists_are_paginated() {
    let lines: String = (1000..1700)
        .map(|number| format!("- **cart:** fix CVE-2024-{number}\n"))
        .collect();
    let site = Site::of(&format!("## 1.0.0\n{lines}")).built();
    has(&site.page("issues/"), &["issues/page/2/", "CVE-2024-1000"]);
    has(&site.page("issues/page/2/"), &["CVE-2024-1699"]);
    has(
        &site.page("components/shop/cart/"),
        &["components/shop/cart/1.0/2/"],
    );
    has(&site.page("security/"), &["security/page/4/"]);
}

#[test]
fn markdown_has_the_extensions_of_github() {
    let note = "## 1.0.0\n\n> [!NOTE]\n> Done :tada:\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n### To do\n\n- [x] task\n\n\
        <details><summary>More</summary>\n\n```rust\nlet x = 1;\n```\n\n</details>\n";
    let parts = [
        "markdown-alert-note",
        "🎉",
        "<table",
        "id=\"to-do\"",
        "checked",
        "<summary>More",
        "code-keyword",
    ];
    has(&Site::of(note).built().page("releases/shop/1.0.0/"), &parts);
}

#[test]
fn attachments_are_published_and_relative_links_work() {
    let site = Site::new(&[
        ("content/shop/1.0.0.md", "## Upgrading\n\ntext"),
        (
            "content/shop/1.1.0.md",
            "![plan](img/The%20Plan.png) [before](1.0.0.md#upgrading)\n\n[gone](gone.pdf)",
        ),
        ("content/shop/img/The Plan.png", "pixels"),
    ]);
    has(
        &site.run(&["build"]).succeeds().err,
        &["warning: the link to `gone.pdf`", "1.1.0.md:3"],
    );
    let image = site
        .output()
        .into_iter()
        .find(|(_, bytes)| bytes == b"pixels")
        .unwrap()
        .0;
    has(
        &site.page("releases/shop/1.1.0/"),
        &[
            &format!("src=\"../../../{image}\""),
            "releases/shop/1.0.0/#upgrading",
        ],
    );
}

#[test]
fn only_what_needs_the_base_url_has_it() {
    let site = Site::example();
    site.run(&["build", "--base-url", "https://example.org/r"])
        .succeeds();
    has(
        &site.page("issues/ferry-412.html"),
        &["rel=\"canonical\" href=\"https://example.org/r/issues/ferry-412.html\""],
    );
    has(
        &site.page("404.html"),
        &["href=\"/r/assets/", "action=\"/r/search/\""],
    );
    has(
        &site.page("opensearch.xml"),
        &["https://example.org/r/search/?q={searchTerms}"],
    );
    lacks(
        &site.page("releases/ferry/2.4.0/"),
        &["href=\"/", "src=\"/"],
    );
}
