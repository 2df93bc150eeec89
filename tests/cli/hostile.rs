//! Titles come from strangers, and files come in any size.

use crate::driver::{Run, Site, has, lacks, oc_note};
use crate::feeds::feed;

const TITLES: [&str; 8] = [
    "evil <script>alert(1)</script> CVE-2024-1000",
    "evil <img src=x.png onerror=alert(1)> <b onclick=alert(1)>bold</b>",
    "evil [link](javascript:alert(1)) <a href=\"JaVaScRiPt:alert(1)\">link</a>",
    "evil [SHOP-1](javascript:alert(1)//browse/SHOP-1) [CVE-2024-1001](data:text/html,CVE-2024-1001)",
    "evil {{ 6 * 7 }} {% raw %}",
    "evil \u{1b}[2J \u{9b}2J &#27;]0;title\u{7}",
    "evil ]]></content> \" onmouseover=\"alert(1)",
    "UPSTREAM: <carry>: evil stays readable",
];

#[test]
fn titles_stay_text_in_pages_feeds_and_the_terminal() {
    let changes: Vec<_> = TITLES
        .iter()
        .zip(1..)
        .map(|(title, number)| ("SHOP-2", *title, number))
        .collect();
    let bullets: String = TITLES.iter().map(|title| format!("- {title}\n")).collect();
    let release =
        serde_json::json!({ "tag_name": "v1.3.0", "name": TITLES.concat(), "body": bullets });
    let site = Site::new(&[
        ("content/shop/1.0.0.md", "text"),
        (
            "content/shop/1.1.0.md",
            &oc_note("1.1.0", "1.0.0", "2024-01-01", &changes),
        ),
        (
            "content/shop/1.2.0.md",
            &format!("## {}\n\n{}\n\n{bullets}", TITLES[6], TITLES.join("\n\n")),
        ),
        ("content/shop/releases.json", &release.to_string()),
        ("content/shop/\u{1b}[2J.md", "no version"),
    ]);
    let build = site.run(&["build"]).succeeds();
    let active = regex::Regex::new(
        r#"(?i)<script>|<\w+( [\w-]+(="[^"]*")?)* on\w+=|(href|src)="(javascript|data):|evil 42"#,
    )
    .unwrap();
    for (name, bytes) in site
        .output()
        .iter()
        .filter(|(name, _)| name.ends_with(".html") || name.ends_with(".xml"))
    {
        let text = str::from_utf8(bytes).unwrap();
        assert_eq!(
            active.find(text).map(|found| found.as_str()),
            None,
            "{name}"
        );
        lacks(text, &["\u{1b}", "]]>"]);
    }
    for version in ["1.1.0", "1.2.0", "1.3.0"] {
        has(
            &site.page(&format!("releases/shop/{version}/")),
            &["UPSTREAM: &lt;carry&gt;: evil", "{{ 6 * 7 }}"],
        );
    }
    let entries = feed(&site, "atom.xml").entries;
    has(
        entries[0].content.as_ref().unwrap().body.as_ref().unwrap(),
        &["&lt;script&gt;", "]]&gt;"],
    );

    let commands: [&[&str]; 4] = [
        &["search", "evil", "--limit", "99"],
        &["diff", "1.0.0", "1.3.0"],
        &["export"],
        &["check", "-v"],
    ];
    // With colours forced, nothing strips an escape on its way out.
    let runs = commands
        .map(|command| Run::of(site.command(command).env("CLICOLOR_FORCE", "1")).succeeds());
    for run in runs.into_iter().chain([build]) {
        lacks(
            &(run.out + &run.err),
            &["\u{1b}[2J", "\u{1b}]", "\u{9b}", "\u{7}"],
        );
    }
}

fn build_in_two_gigabytes(site: &Site) -> Run {
    site.shell("ulimit -v 2000000; RAYON_NUM_THREADS=2 exec \"$0\" build")
}

fn nested_list(levels: usize) -> String {
    (0..levels)
        .map(|depth| format!("{}- a **b**\n", "  ".repeat(depth)))
        .collect()
}

#[test]
fn input_at_the_limit_of_nesting_is_read() {
    for text in [
        nested_list(100),
        ">".repeat(100) + " deep",
        "<div>".repeat(100),
        "Support <code> blocks.\n\n".repeat(101),
        "Support <code> blocks.\n".repeat(101),
        "<div>\n\nClosed among words.</div>\n\n".repeat(101),
        format!("<ul>{}</ul>", "<li><b>an item".repeat(101)),
    ] {
        Site::of(&format!("## 1.0.0\n\n{text}")).built();
    }
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    for (text, limit) in [
        (">".repeat(10_000) + " deep", "100 levels"),
        (nested_list(101), "100 levels"),
        ("<b>".repeat(101) + "</b>", "100 levels"),
        ("<b></i>".repeat(101) + "</b>", "100 levels"),
        (
            "- a\n".repeat(1_000_000),
            "2,000,000 lines, numbers and markup characters",
        ),
        (
            format!(
                "{}\n{}\n{}",
                "|a".repeat(2000),
                "|-".repeat(2000),
                "a\n".repeat(2000)
            ),
            "2,000,000 lines",
        ),
        (
            format!(
                "## {}\n{}",
                "a@1.0.0 b@1.0.0 ".repeat(50),
                "- a\n".repeat(3000)
            ),
            "250,000 changes",
        ),
        ("<div>".repeat(10_000), "100 levels"),
        ("a".repeat(2 << 20), "1 MiB"),
    ] {
        build_in_two_gigabytes(&Site::of(&format!("## 1.0.0\n\n{text}")))
            .fails(&[limit, "content/shop/CHANGELOG.md:"]);
    }
    let site = Site::of("");
    std::fs::File::create(site.path("content/shop/CHANGELOG.md"))
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    build_in_two_gigabytes(&site).fails(&["64 MiB", "content/shop/CHANGELOG.md"]);
    build_in_two_gigabytes(&Site::new(&[("content/a.json", &"[".repeat(100_000))]))
        .fails(&["content/a.json"]);
}

#[test]
fn a_hundred_thousand_bullets_are_read() {
    let bullets: String = (0..100_000)
        .map(|number| format!("- change {number}\n"))
        .collect();
    has(
        &build_in_two_gigabytes(&Site::of(&format!("## 1.0.0\n{bullets}")))
            .succeeds()
            .err,
        &["100,000 changes"],
    );
}

#[test]
fn a_line_of_ten_thousand_keys_is_read() {
    let keys: String = (10_000..20_000)
        .map(|number| format!("CVE-2024-{number} "))
        .collect();
    has(
        &build_in_two_gigabytes(&Site::of(&format!("## 1.0.0\n- fix {keys}")))
            .succeeds()
            .err,
        &["10,000 issues"],
    );
}
