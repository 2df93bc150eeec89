//! Whatever a note holds, its pages have only the tags, attributes and schemes that are listed here.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use scraper::{ElementRef, Html, Selector};
use serde_json::json;

use crate::driver::{Site, has, oc_note};

const TAGS: &str = "html head meta title link script body header nav main footer form input button label output select \
    option datalist noscript article section h1 h2 h3 h4 h5 h6 time svg text line circle rect path \
    a abbr b blockquote br caption code dd del details div dl dt em figcaption figure hr i img ins kbd li mark ol p \
    pre s samp small span strike strong sub summary sup table tbody td tfoot th thead tr u ul";

const ATTRIBUTES: &str = "target lang charset name content property rel href type title src class id role action placeholder \
    hidden value list autocomplete required scope datetime tabindex http-equiv x y x1 x2 y1 y2 dx cx cy r d \
    align alt width height loading open start colspan rowspan checked disabled aria-label aria-hidden aria-current \
    aria-expanded aria-controls viewBox text-anchor \
    data-root data-filter data-project data-path data-verdicts data-name data-audit-state data-search-state data-compare-state \
    data-pages data-projects data-streams data-stream data-severity data-ends data-release data-asks data-category";

/// Pieces of attacks, of markup, and of what relsite itself writes or once wrote.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    " data-m=\"", " data-m=\"0\"", "<a data-m=\"0\">", "<img data-m=\"1\">", "<span title=\"x data-m=\">", "</a>",
    "<a class=\"out\" href=\"#\">", "<div class=\"footnote\">", "<li id=\"pr-1\">", "</body>", "\u{1}", "&#2;", "&#10;",
    "\"", "\"\"", "'", ">", "<", "&", "&quot;", "&lt;", "=", " ", " ", "\n", "\n\n", "\n- ", "\n> ", "\n### ", "\n  - ",
    "tabindex=0 autofocus onfocus=alert(1) ", " onerror=alert(1) ", "<script>alert(1)</script>", "<style>", "<svg>",
    "<math>", "<textarea>", "<noscript>", "<iframe src=x>", "<form>", "<base href=//x>", "<!--", "-->", "<![CDATA[", "]]>",
    "<b>", "</b>", "<b onclick=alert(1)>", "<span title='", "<span style=\"color:red\">", "</span>", "<p>", "</p>",
    "<div>", "</div>", "<ul>", "</ul>", "<li>", "</li>", "<dd>", "<table>", "</table>", "<tr>", "<td>", "</td>", "<h2>",
    "<details open ontoggle=alert(1)>", "</details>", "<summary>", "</summary>", "</main>", "</article>",
    "<img src=x.png>", "<img src=\"javascript:alert(1)\">", "<img src=https://e.example/\"onload=x alt='\">'>",
    "<a href=\"javascript:alert(1)\">", "<a href=\" JaVa&#9;ScRiPt:alert(1)\">", "<a href=x.png>", "<a href=\"data:,x\">",
    "[", "](javascript:alert(1))", "](x.png)", "](<https://e.example/\" onclick=\"x>)", "![", "[^1]", "<javascript:x>",
    "[SHOP-1](javascript:x//browse/SHOP-1)", "[SHOP-3](https://t.example/browse/SHOP-3\"onclick=\"x)", "SHOP-1: ",
    "CVE-2024-1000", " #12 ", " since 1.0.0 ", "https://github.com/a/b/pull/1", "`", "**", "fix(", "): ", "|", "\n|-|-|\n",
    "{{ 6 * 7 }}", ":tada:", "@ada", "\\",
];

fn hostile_text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(FRAGMENTS), 1..14)
        .prop_map(|fragments| fragments.concat())
}

/// A site that has each text in every place where relsite takes text.
fn site_with(texts: &[String]) -> Site {
    let site = Site::new(&[
        ("content/shop/x.png", "pixels"),
        ("content/shop/1.0.0.md", "- ![](x.png)"),
    ]);
    let (mut forge_releases, mut advisories, mut tickets) = (Vec::new(), Vec::new(), Vec::new());
    for (at, text) in texts.iter().enumerate() {
        let line = text.replace('\n', " ");
        let quoted = json!(text);
        // A note with a comment that is left open is refused. The other places take one.
        let note =
            format!("# 2.{at}.0\n\n{text}\n\n### {line}\n\n- SHOP-1: {text}\n\n<div>{text}\n")
                .replace("<!--", "<!-- -->");
        site.write(
            &format!("content/shop/2.{at}.0.md"),
            format!("---\ntitle: {quoted}\nsummary: {quoted}\n---\n{note}"),
        );
        let oc = oc_note(
            &format!("3.{at}.0"),
            "1.0.0",
            "2024-01-01",
            &[("SHOP-2", &line, 100 + at as u32)],
        );
        site.write(&format!("content/shop/3.{at}.0.md"), oc);
        let image = json!({ "name": text, "path": text, "commits": [{ "subject": text, "pullURL": text, "pullID": 1 }] });
        let log = json!({ "to": { "created": "", "name": format!("4.{at}.0"), "digest": text }, "updatedImages": [image] });
        site.write(&format!("content/shop/4.{at}.0.json"), log.to_string());
        let affected = json!([{ "package": { "ecosystem": "npm", "name": "shop" }, "versions": ["1.0.0", text] }]);
        advisories.push(json!({
            "id": format!("CVE-2025-{}", 1000 + at), "modified": "2025-01-01T00:00:00Z", "summary": text, "affected": affected,
            "references": [{ "type": "ADVISORY", "url": text }],
        }));
        site.write(
            &format!("content/box/7.{at}.0.md"),
            format!(
                "---\nbundled: {{ shop: '1.0.0', {quoted}: {quoted} }}\n---\n- SHOP-{}",
                10 + at
            ),
        );
        tickets.push(json!({ "key": format!("SHOP-{}", 10 + at), "fields": { "summary": text, "status": { "name": text }, "labels": [text], "security": null } }));
        let body = format!("* {text} by @ada in https://github.com/a/b/pull/{}", at + 1);
        forge_releases
            .push(json!({ "tag_name": format!("v5.{at}.0"), "name": text, "body": body }));
    }
    site.write(
        "content/shop/releases.json",
        json!(forge_releases).to_string(),
    );
    site.write("content/shop/osv.json", json!(advisories).to_string());
    site.write(
        "content/box/jira.json",
        json!({ "issues": tickets }).to_string(),
    );
    site.write(
        "config.toml",
        format!("title = {0}\ndescription = {0}\n", json!(texts[0])),
    );
    site
}

fn assert_is_listed(element: ElementRef, page: &str) {
    let name = element.value().name();
    assert!(
        TAGS.split_whitespace().any(|tag| tag == name),
        "<{name}> in {page}"
    );
    for (attribute, value) in element.value().attrs() {
        assert!(
            ATTRIBUTES
                .split_whitespace()
                .any(|listed| listed == attribute),
            "{attribute} in {page}"
        );
        if ["href", "src", "action"].contains(&attribute) {
            let before_path = value.split(['/', '?', '#']).next().unwrap();
            let scheme = before_path
                .split_once(':')
                .map(|(scheme, _)| scheme.to_lowercase());
            assert!(
                matches!(scheme.as_deref(), None | Some("http" | "https" | "mailto")),
                "{value} in {page}"
            );
        }
    }
    if name == "script" {
        assert!(
            element.attr("src").unwrap().contains("assets/") && element.inner_html().is_empty(),
            "{page}"
        );
    }
}

fn assert_is_inert(name: &str, page: &str) {
    let document = Html::parse_document(page);
    for element in document.root_element().descendent_elements() {
        assert_is_listed(element, page);
    }
    // A note can neither close a part of its page nor swallow one.
    let count = |selector| document.select(&Selector::parse(selector).unwrap()).count();
    assert_eq!(
        count("body > footer"),
        count("body > header"),
        "{name}: {page}"
    );
    assert_eq!(
        count(".columns > :first-child + .side:last-child"),
        count("main > .columns"),
        "{name}: {page}"
    );
    assert_eq!(
        count("main > .columns > div > [data-release] + article"),
        count("[data-release]"),
        "{name}: {page}"
    );
    assert_eq!(
        count(".releases > li > .when + div:last-child"),
        count(".when"),
        "{name}: {page}"
    );
    assert_eq!(
        count(".title ~ .columns ~ *, .columns article ~ :not(.problems, .exposure)"),
        0,
        "{name}: {page}"
    );
    assert_eq!(
        count("article .changes > li[id]"),
        count("li[id^=pr-], li[id^=c-]"),
        "{name}: {page}"
    );
}

proptest! {
    #![proptest_config(Config { cases: 12, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn pages_hold_only_listed_tags_attributes_and_schemes(texts in prop::collection::vec(hostile_text(), 40)) {
        let site = site_with(&texts);
        site.run(&["build"]).succeeds();
        for (name, bytes) in site.output() {
            match Path::new(&name).extension().and_then(|extension| extension.to_str()) {
                Some("html") => assert_is_inert(&name, str::from_utf8(&bytes).unwrap()),
                Some("xml") => drop(roxmltree::Document::parse(str::from_utf8(&bytes).unwrap()).expect(&name)),
                _ => {}
            }
        }
    }
}

#[test]
fn what_looks_like_a_mark_of_ours_is_text() {
    let site = Site::of(
        "## 1.0.0\n\
         - SHOP-1: fix <span title=\"x data-m=\">\"\"tabindex=0 autofocus onfocus=alert(1) x</span>\n\
         - SHOP-2: the <b>chart</b> now sets data-m=\"5\" on each bar\n",
    );
    let page = site.built().page("releases/shop/1.0.0/");
    assert_is_inert("the release", &page);
    let text: String = Html::parse_document(&page).root_element().text().collect();
    has(
        &text,
        &[
            "\"\"tabindex=0 autofocus onfocus=alert(1) x",
            "sets data-m=\"5\" on each bar",
        ],
    );
}

#[test]
fn an_image_inside_a_relative_link_keeps_both_addresses() {
    let site = Site::of("## 1.0.0\n\n<b>See</b> [![plan](small.png)](large.png)");
    site.write("content/shop/small.png", "");
    site.write("content/shop/large.png", "");
    let both = "<a href=\"../../../files/shop/large.png\"><img src=\"../../../files/shop/small.png\" alt=\"plan\"";
    has(&site.built().page("releases/shop/1.0.0/"), &[both]);
}

#[test]
fn escapes_in_metadata_settings_and_entities_break_no_feed_and_forge_no_line() {
    let site = Site::new(&[
        (
            "config.toml",
            "title = \"A\\u0007\"\naliases = { till = \"till\\n# FORGED\" }",
        ),
        (
            "content/project.toml",
            "title = \"Shop\\n# FORGED\"\nsummary = \"\\u001b[2J\"",
        ),
        (
            "content/1.0.0.md",
            "---\nsummary: \"Installs to C:\\bin\"\n---\n- a",
        ),
        (
            "content/2.0.0.md",
            "|Key|Summary|Component|\n|-|-|-|\n|A-1|x|core&#10;# FORGED|\n\n- **till:** b",
        ),
    ])
    .built();
    for name in ["atom.xml", "releases/main/atom.xml", "opensearch.xml"] {
        roxmltree::Document::parse(&site.page(name)).unwrap();
    }
    let report = site
        .run(&["diff", "1.0.0", "2.0.0", "--format", "markdown"])
        .succeeds()
        .out;
    assert_eq!(report.matches(" # FORGED").count(), 3, "{report}");
    assert!(!report.contains("\n# FORGED"), "{report}");
}

#[test]
fn a_heading_cannot_take_the_anchor_of_a_change() {
    let page = Site::of("## 1.0.0\n### PR 5\n- keep the basket (#5)\n")
        .built()
        .page("releases/shop/1.0.0/");
    has(&page, &["<li id=\"pr-5\"", "<h2 id=\"pr-5-1\""]);
}
