//! What a page opens with: the newest changes, or one answer and its picture.

use scraper::{Html, Selector};

use crate::driver::{Site, has, lacks};
use crate::feeds::feed;

fn texts(page: &str, selector: &str) -> Vec<String> {
    let (page, selector) = (
        Html::parse_document(page),
        Selector::parse(selector).unwrap(),
    );
    let text = |it: scraper::ElementRef| {
        Vec::from_iter(it.text().flat_map(str::split_whitespace)).join(" ")
    };
    page.select(&selector).map(text).collect()
}

fn entries(site: &Site, path: &str) -> Vec<String> {
    let entries = feed(site, path).entries.into_iter();
    let line = |it: feed_rs::model::Entry| {
        format!(
            "{} {}",
            it.title.unwrap().content,
            it.updated.unwrap().date_naive()
        )
    };
    entries.map(line).collect()
}

#[test]
fn the_home_page_and_the_project_show_the_changes_that_matter_most() {
    let site = Site::of(
        "## 1.1.0 - 2025-03-04\n### Dependencies\n- Bump the till\n### Fixed\n- Keep the `basket`\n- Round a total\n\
         - Sort the shelf\n### Security\n- Refuse an old token (CVE-2025-1000)\n### Breaking\n- Drop cheques\n\
         ## 1.0.0 - 2025-01-01\nThe shop opens.\n",
    )
    .built();
    for path in ["", "releases/shop/"] {
        let page = site.page(path);
        assert_eq!(texts(&page, ".lines b"), ["breaking", "security", "fixed"]);
        assert_eq!(texts(&page, ".releases > :first-child li").len(), 4);
        has(
            &page,
            &[
                "<code>basket</code>",
                "and 2 more changes",
                "1 security fix",
                "The shop opens.",
            ],
        );
        lacks(&page, &["Bump the till"]);
    }
}

#[test]
fn dated_final_releases_of_main_projects_come_first() {
    let site = Site::new(&[
        (
            "content/shop/CHANGELOG.md",
            "## 2.0.0-rc.1 - 2025-06-01\n## 1.0.0 - 2025-01-01\n",
        ),
        (
            "content/shop/packages/cart/CHANGELOG.md",
            "## 0.3.0 - 2025-07-01\n",
        ),
        (
            "content/till/CHANGELOG.md",
            "## 4.0.0\n## 3.0.0 - 2024-01-01\n",
        ),
    ])
    .built();
    let order = [
        "shop 1.0.0",
        "till 3.0.0",
        "shop 2.0.0-rc.1",
        "cart 0.3.0",
        "till 4.0.0",
    ];
    let shown = texts(&site.page(""), ".releases h3 a");
    assert_eq!(shown.len(), order.len());
    assert!(
        shown
            .iter()
            .zip(order)
            .all(|(shown, end)| shown.ends_with(end)),
        "{shown:?}"
    );
}

#[test]
fn one_project_shows_its_coming_pre_release_and_no_older_one_before_a_final() {
    let site =
        Site::of("## 2.0.0-rc.2 - 2025-06-02\n## 2.0.0-rc.1 - 2025-06-01\n## 1.0.0 - 2025-01-01\n");
    let shown = texts(&site.built().page("releases/shop/"), ".releases h3 a");
    assert_eq!(shown, ["2.0.0-rc.2", "1.0.0", "2.0.0-rc.1"]);
}

#[test]
fn a_busy_project_leaves_room_for_the_others() {
    let busy: String = (1..=20)
        .rev()
        .map(|it| format!("## 1.0.{it} - 2025-03-{it:02}\n"))
        .collect();
    let site = Site::new(&[
        ("content/shop/CHANGELOG.md", &busy),
        ("content/till/CHANGELOG.md", "## 3.0.0 - 2024-01-01\n"),
    ]);
    let shown = texts(&site.built().page(""), ".releases h3 a");
    assert_eq!([&*shown[0], &*shown[9]], ["shop 1.0.20", "till 3.0.0"]);
}

#[test]
fn no_entry_of_a_feed_moves_when_another_project_releases() {
    let undated: String = (1..=30).rev().map(|it| format!("## 0.{it}.0\n")).collect();
    let site = Site::new(&[
        ("content/bag/CHANGELOG.md", &undated),
        ("content/shop/CHANGELOG.md", "## 1.0.0 - 2025-01-01\n"),
        (
            "content/till/CHANGELOG.md",
            "## 4.0.0\n## 3.0.0 - 2024-01-01\n",
        ),
    ])
    .built();
    let before = entries(&site, "atom.xml");
    let first = [
        "shop 1.0.0 2025-01-01",
        "till 3.0.0 2024-01-01",
        "bag 0.30.0 1970-01-01",
        "till 4.0.0 2024-01-01",
    ];
    assert_eq!(before[..4], first);
    assert_eq!(entries(&site, "releases/till/atom.xml")[0], first[3]);

    site.write("content/shop/1.1.0.md", "## 1.1.0 - 2025-09-09\n");
    assert_eq!(entries(&site.built(), "atom.xml")[1..], before[..19]);
}

#[test]
fn every_feed_has_what_atom_requires_even_with_no_date_or_entry() {
    let site = Site::of("## 1.1.0\n- Keep the basket\n## 1.0.0\n").built();
    let mut feeds = site.output();
    feeds.retain(|name, _| name.ends_with("atom.xml") || name.ends_with("stable.xml"));
    assert_eq!(feeds.len(), 6);
    for (name, bytes) in feeds {
        let text = String::from_utf8(bytes).unwrap();
        let document = roxmltree::Document::parse(&text).unwrap();
        for node in document
            .descendants()
            .filter(|it| ["feed", "entry"].contains(&it.tag_name().name()))
        {
            for required in ["id", "title", "updated"] {
                let found = node
                    .children()
                    .filter(|it| it.has_tag_name(required) && it.text().is_some());
                assert_eq!(found.count(), 1, "{required} in {name}");
            }
        }
    }
}

#[test]
fn an_issue_draws_each_stream_and_names_only_releases_with_the_fix() {
    let site = Site::of(
        "## 1.2.1 - 2025-05-01\n- Refuse an old token (CVE-2025-1000)\n## 1.2.0 - 2025-04-01\n\
         ## 1.1.2 - 2025-05-02\n## 1.1.1 - 2025-05-01\n- Refuse an old token (CVE-2025-1000)\n## 1.1.0 - 2025-02-01\n\
         ## 1.0.1 - 2025-01-02\n## 1.0.0 - 2025-01-01\n",
    );
    site.write(
        "content/shop/CVE-2025-1000.json",
        r#"{"id": "CVE-2025-1000", "modified": "2025-05-01T00:00:00Z", "affected": [{"ranges": [{"type": "SEMVER", "events":
        [{"introduced": "0"}, {"fixed": "1.1.1"}, {"introduced": "1.2.0"}, {"fixed": "1.2.1"}]}]}]}"#,
    );
    let page = site.built().page("issues/cve-2025-1000.html");
    assert_eq!(texts(&page, ".verdict.yes"), ["Fixed in 1.2.1 and 1.1.1."]);
    assert_eq!(
        texts(&page, ".lanes tr"),
        [
            "1.2 Fixed in 1.2.1 on 1 May 2025.",
            "1.1 Fixed in 1.1.1 on 1 May 2025.",
            "1.0 Not fixed."
        ]
    );
    has(
        &page,
        &[
            r#"<path d="M0 0H1"/><path class="yes" d="M1 0H2"/></svg>"#,
            r#"<path d="M0 0H1"/><path class="yes" d="M1 0H3"/></svg>"#,
            r#"<svg viewBox="0 0 3 1"><path d="M0 0H2"/></svg>"#,
        ],
    );
    lacks(&page, &["1.0.1"]);
    assert_eq!(
        texts(&page, "main")
            .concat()
            .matches("Refuse an old token")
            .count(),
        1
    );
}

#[test]
fn many_streams_that_are_alike_share_a_row() {
    let release = |minor| {
        let change = if minor == 5 {
            "- Keep the basket (SHOP-7)\n"
        } else {
            ""
        };
        format!("## 1.{minor}.0 - 2025-{:02}-01\n{change}", minor + 1)
    };
    let site = Site::of(&(0..12).rev().map(release).collect::<String>()).built();
    assert_eq!(
        texts(&site.page("issues/shop-7.html"), ".lanes tr"),
        [
            "1.6 and later Has the fix.",
            "1.5 Fixed in 1.5.0 on 1 Jun 2025.",
            "1.4 and earlier Not fixed."
        ]
    );
}

#[test]
fn a_new_release_of_a_long_stream_leaves_the_pages_of_old_issues_as_they_are() {
    let patches: String = (2..60).rev().map(|it| format!("## 1.0.{it}\n")).collect();
    let site = Site::of(&format!(
        "{patches}## 1.0.1\n- Keep the basket (SHOP-7)\n## 1.0.0\n"
    ))
    .built();
    let before = site.page("issues/shop-7.html");
    has(
        &before,
        &["lanes bars", r#"<path class="yes" d="M1 0H100"/>"#],
    );
    lacks(&before, &["Evidence"]);
    site.write("content/shop/1.0.60.md", "- Round the total");
    assert_eq!(site.built().page("issues/shop-7.html"), before);
}

#[test]
fn a_fix_that_was_reverted_is_not_announced() {
    let site = Site::in_repository(
        "## 1.0.1\n- Revert #4 (#5)\n## 1.0.0 - 2025-01-01\n- Cache prices (SHOP-8) (#4)\n",
    )
    .built();
    let page = site.page("issues/shop-8.html");
    assert_eq!(
        texts(&page, ".verdict"),
        ["No stream is certain to have the whole fix."]
    );
    assert_eq!(
        texts(&page, ".lanes tr"),
        ["1.0 Fixed in 1.0.0 on 1 Jan 2025. Reverted in 1.0.1."]
    );
}

#[test]
fn the_counts_of_a_release_add_up() {
    let lines = |word: &str, count| {
        (0..count)
            .map(|it| format!("- The {word} {it}\n"))
            .collect::<String>()
    };
    let (added, fixed, more) = (lines("shelf", 3), lines("till", 2), lines("guide", 4));
    let site = Site::of(&format!(
        "## 1.0.0\n### Added\n{added}### Fixed\n{fixed}### Unstable\n{more}"
    ))
    .built();
    let page = site.page("releases/shop/1.0.0/");
    has(&page, &["9 changes"]);
    assert_eq!(
        texts(&page, ".chips .tag"),
        ["3 added", "2 fixed", "4 other"]
    );
}

#[test]
fn notes_that_open_with_much_else_get_their_main_changes_above_it() {
    let downloads = "Fetch it from the usual place. ".repeat(10);
    let notes = format!(
        "## 1.1.0\n{downloads}\n### Fixed\n- Keep the basket\n## 1.0.0\n### Added\n- Open the shop\n"
    );
    let site = Site::of(&notes).built();
    assert_eq!(
        texts(&site.page("releases/shop/1.1.0/"), ".overview li"),
        ["Keep the basket"]
    );
    lacks(&site.page("releases/shop/1.0.0/"), &["overview"]);
}

#[test]
fn a_placeholder_is_no_advisory() {
    let site = Site::of(
        "## 1.0.0\n- Read ids such as GHSA-xxxx-xxxx-xxxx (CVE-2025-0000)\n\
         - Link to [one](https://github.com/advisories/GHSA-XXXX-XXXX-XXXX)\n",
    );
    let site = site.built();
    has(&site.page("security/"), &["The notes name no advisory."]);
    has(&site.page("releases/shop/1.0.0/"), &["GHSA-xxxx-xxxx-xxxx"]);
    lacks(&site.page(""), &["security fix"]);
}

#[test]
fn a_stream_is_found_among_the_releases_unless_a_release_has_its_name() {
    let site = Site::of("## 4.12\n- Round the total\n## 4.11.1\n## 4.11.0\n").built();
    has(
        &site.page("releases/shop/4.11/"),
        &["url=../../../streams/shop/4.11/"],
    );
    has(&site.page("releases/shop/4.12/"), &["Round the total"]);
}

#[test]
fn an_untitled_site_says_releases_once_and_a_stream_is_no_wall_of_links() {
    let notes: String = (0..60).rev().map(|it| format!("## 1.0.{it}\n")).collect();
    let site = Site::new(&[("content/CHANGELOG.md", &notes)]).built();
    assert_eq!(
        texts(&site.page(""), ".brand, .top nav a")[..2],
        ["Release notes", "Releases"]
    );
    assert_eq!(
        texts(&site.page("releases/main/"), ".timeline a"),
        ["1.0", "1.0.59", "60 releases"]
    );
}
