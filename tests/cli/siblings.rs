//! Releases are found by the pattern of their own file, and changes by the habits of their notes.

use crate::driver::{Site, has, lacks, strings};

fn site(name: &str, text: &str) -> Site {
    Site::new(&[
        ("config.toml", "repository = \"acme/shop\""),
        (&format!("content/shop/{name}"), text),
    ])
}

/// Each release with the texts of its changes, oldest first.
fn contents(site: &Site) -> String {
    let releases = site.export().into_iter().map(|release| {
        let changes = strings(&release["changes"], "text").join(", ");
        format!("{}: {changes}", release["version"].as_str().unwrap())
    });
    releases.collect::<Vec<_>>().join("; ")
}

#[test]
fn a_heading_that_fits_and_cannot_be_read_gives_its_changes_to_no_neighbour() {
    for (name, text, line) in [
        (
            "a.md",
            "## 2.0.0 - 2025-06-02\n- c\n## 1.1.O - 2025-04-14\n- b\n## 1.0.0 - 2025-03-03\n- a",
            3,
        ),
        (
            "a.md",
            "## 2.0.0 - 2025-06-02\n- c\n## Otter - 2025-04-14\n- b\n## 1.0.0 - 2025-03-03\n- a",
            3,
        ),
        (
            "a.md",
            "## Version 2.0.0\n- c\n## Version 1.l.0\n- b\n## Version 1.0.0\n- a",
            3,
        ),
        ("a.md", "## 2.0.0\n- c\n## 1.x\n- b\n## 1.0.0\n- a", 3),
        (
            "a.adoc",
            "== 2.0.0\n\n* c\n\n== 1.1.O\n\n* b\n\n== 1.0.0\n\n* a",
            5,
        ),
        (
            "a.rst",
            "2.0.0\n=====\n\n- c\n\n1.1.O\n=====\n\n- b\n\n1.0.0\n=====\n\n- a",
            6,
        ),
        (
            "NEWS",
            "Release 2.0.0, 2025-06-02\n - c\n\nRelease 1.l.0, 2025-04-14\n - b\n\nRelease 1.0.0, 2025-03-03\n - a",
            4,
        ),
    ] {
        let site = site(name, text);
        assert_eq!(contents(&site), "1.0.0: a; 2.0.0: c", "{text}");
        site.run(&["check", "--strict"])
            .fails(&["its version cannot be read", &format!("{name}:{line}\n")]);
    }
}

#[test]
fn a_heading_with_a_slip_keeps_its_release_in_every_syntax() {
    for (name, text) in [
        ("a.md", "## 1.2.0\n- c\n\n- ## 1.1.0\n\n- b\n## 1.0.0\n- a"),
        (
            "a.adoc",
            "== 1.2.0\n\n* c\n\n==1.1.0\n\n* b\n\n== 1.0.0\n\n* a",
        ),
        (
            "a.rst",
            "1.2.0\n-----\n\n- c\n\n  1.1.0\n  -----\n\n  - b\n\n1.0.0\n-----\n\n- a",
        ),
        (
            "a.rst",
            "1.2.0\n-----\n\n- c\n\n1.1.0\n--\n\n- b\n\n1.0.0\n-----\n\n- a",
        ),
    ] {
        assert_eq!(
            contents(&site(name, text)),
            "1.0.0: a; 1.1.0: b; 1.2.0: c",
            "{text}"
        );
    }
}

#[test]
fn a_heading_that_a_change_introduces_is_no_slip() {
    let text = "## 2.1.0 (2024-03-01)\n\n- Update the packer:\n\n  ## 7.3.1 (2024-01-22)\n\n  - Faster\n\n- c\n\n\
        ## 2.0.0 (2024-01-01)\n\n- a";
    assert_eq!(site("a.md", text).versions(), "2.0.0 2.1.0");
}

#[test]
fn a_hidden_heading_is_no_slip() {
    for (name, text) in [
        (
            "a.rst",
            "1.2.0\n-----\n\n- c\n\n.. later\n\n   1.1.0\n   -----\n\n   - embargoed\n\n1.0.0\n-----\n\n- a",
        ),
        (
            "a.adoc",
            "== 1.2.0\n\n* c\n\n////\n==1.1.0\n\n* embargoed\n////\n\n== 1.0.0\n\n* a",
        ),
        (
            "NEWS",
            "## 1.2.0\n- c\n<!--\n\n1.1.0\n- embargoed\n\n1.0.5\n- embargoed\n\n-->\n## 1.0.0\n- a",
        ),
    ] {
        let site = site(name, text).built();
        assert_eq!(site.versions(), "1.0.0 1.2.0", "{text}");
        site.publishes_none_of(&["embargoed"]);
    }
}

#[test]
fn what_does_not_fit_is_no_release() {
    for (name, text, expected) in [
        ("a.md", "# 1.7\n- b\n# Previous releases\n- a", "1.7: b"),
        (
            "a.md",
            "## 3.0.0\n- b\n## Older changelogs\n### 2.1.x (2023-03-01 - 2023-11-20)\n- a",
            "3.0.0: b",
        ),
        (
            "a.md",
            "## 3.0.0\n* Print them as in\n  #1 v2.0 (May 2024)",
            "3.0.0: Print them as in #1 v2.0 (May 2024)",
        ),
        (
            "NEWS",
            "Shop 2.4 release notes\n======\n\n--[ Shop 2.4.1 ] Release date: 5 May 2025\n\n# Urgent\n\n* b\n\n\
             --[ Shop 2.4.0 ] Release date: 3 Mar 2025\n\n# Calm\n\n* a",
            "2.4.0: a; 2.4.1: b",
        ),
        (
            "releases.json",
            r#"[{"tag_name":"v0.3.1","body":"- b"},{"tag_name":"v0.3.0","body":"- a"},{"tag_name":"v1","body":"- z"}]"#,
            "0.3.0: a; 0.3.1: b",
        ),
    ] {
        assert_eq!(contents(&site(name, text)), expected);
    }
}

#[test]
fn a_file_of_dates_is_releases_only_for_a_time_without_versions() {
    let site = site(
        "CHANGELOG.md",
        "## 1.1.0 - 2025-06-01\n- c\n## 1.0.0 - 2025-01-01\n- b",
    );
    site.write(
        "content/shop/alerts.md",
        "## 2025-03-04\n- z\n## 2024-12-01\n- y",
    );
    site.write("content/shop/early.md", "## 2023-03-04\n- a");
    assert_eq!(contents(&site), "2023-03-04: a; 1.0.0: b; 1.1.0: c");
}

#[test]
fn a_project_that_left_calendar_versions_goes_on_with_its_fixes() {
    let site = Site::of(
        "## 1.1.0 - 2025-06-01\n- Check the token, CVE-2025-2000\n## 1.0.0 - 2025-03-01\n- b\n\
         ## [2024.11.1] - 2024-11-20\n- Escape names, CVE-2024-1000\n## 2024.6.1 - 2024-06-03\n- a",
    )
    .built();
    assert_eq!(site.versions(), "2024.6.1 2024.11.1 1.0.0 1.1.0");
    has(&site.run(&["show", "latest"]).out, &["1.1.0"]);
    site.answers("CVE-2025-2000", &[("2024.11.1", "no"), ("1.1.0", "yes")]);
    site.answers("CVE-2024-1000", &[("2024.6.1", "no")]);
    assert_eq!(
        site.diff("2024.11.1", "1.1.0")["missing"],
        serde_json::json!([])
    );
}

#[test]
fn a_bullet_that_ends_in_a_colon_heads_only_its_own_items() {
    let site = Site::of("## 1.0.0\n- New flags of tills:\n  - a\n- Flags we added:\n  - `--dry`\n  - `--wet`\n- Round the total").built();
    lacks(
        &site.page("releases/shop/1.0.0/"),
        &["flags-we-added", "components/shop/"],
    );
    has(
        &site.run(&["show", "1.0.0"]).out,
        &["- Flags we added:\n  - --dry\n  - --wet\n\n- Round the total"],
    );
    let markdown = site.run(&["show", "1.0.0", "--format", "markdown"]).out;
    has(
        &markdown,
        &["- Flags we added:\n  - `--dry`\n  - `--wet`\n"],
    );
}

#[test]
fn changes_are_counted_once_and_without_bullets() {
    for (name, text, expected) in [
        (
            "a.md",
            "# 1.1.0\n## Summary\n* Sec #7: Escape names\n## Details\n* Security #7: Escape names\n\n  They ran.",
            "1.1.0: Security #7: Escape names\nThey ran.",
        ),
        (
            "a.md",
            "## 1.1.0\nTills round (#1)\nBaskets stay (#2)\n## 1.0.0\nInitial release",
            "1.0.0: Initial release; 1.1.0: Tills round, Baskets stay",
        ),
        (
            "NEWS",
            "1.1\n  - Two calls:\n      - open\n      - close\n    Both are safe.\n",
            "1.1: Two calls:\nopen\nclose\nBoth are safe.",
        ),
        (
            "a.rst",
            "1.1.0\n=====\n\na. Keep it\nb. Round it",
            "1.1.0: Keep it, Round it",
        ),
    ] {
        assert_eq!(contents(&site(name, text)), expected);
    }
}

#[test]
fn the_list_of_the_releases_plugin_is_shared_out_as_the_plugin_does() {
    let site = site(
        "changelog.rst",
        "News\n====\n\n- :feature:`9` next\n- :release:`2.0.0 <2024-09-01>`\n- :release:`1.1.1 <2024-09-01>`\n\
         - :release:`1.0.2 <2024-09-01>`\n- :bug:`8 major` major\n- :bug:`7 (1.1+)` newer\n- :support:`- backported` both\n\
         - :release:`1.1.0 <2024-05-01>`\n- :feature:`5` feature\n- :release:`1.0.1 <2024-04-01>`\n- early\n\
         - :release:`1.0.0 <2024-03-01>`\n- :feature:`1` first\n",
    );
    assert_eq!(
        contents(&site),
        "1.0.0: first; 1.0.1: early; 1.0.2: both; 1.1.0: feature; 1.1.1: newer, both; 2.0.0: major, newer, both; unreleased: next"
    );
    site.answers("#7", &[("1.1.0", "no"), ("1.1.1", "yes")]);
}

#[test]
fn mavens_changes_are_releases() {
    let site = site(
        "changes.xml",
        r#"<?xml version="1.0" encoding="ISO-8859-1"?>
<document xmlns="http://maven.apache.org/changes/2.0.0"><body>
  <release version="1.2" date="TBD"><action type="remove">Close the café</action></release>
  <release version="1.1" date="2024-05-01" description="Calm.">
    <!-- embargoed -->
    <action type="fix" issue="SHOP-7" due-to="Ada">Escape &lt;b&gt;
      in <code>names</code>.<fixes issue="SHOP-8"/></action>
  </release>
  <release version="1.0"/>
</body></document>"#,
    )
    .built();
    assert_eq!(
        contents(&site),
        "1.0: ; 1.1: Escape <b> in names. Thanks to Ada.; 1.2: Close the café"
    );
    site.answers("SHOP-8", &[("1.0", "no"), ("1.1", "yes")]);
    has(
        &site.run(&["show", "latest"]).out,
        &["1.1, 2024-05-01", "Fixed"],
    );
    site.publishes_none_of(&["embargoed"]);
    site.write(
        "content/shop/changes.xml",
        "<document>\n<body>\n</document>",
    );
    site.run(&["check"])
        .fails(&["this XML cannot be read", "changes.xml:3"]);
    site.write(
        "content/shop/changes.xml",
        "<document>\n<release/>\n</document>",
    );
    site.run(&["check"])
        .fails(&["this release has no version", "changes.xml:2"]);
}

#[test]
fn entities_are_read_unless_they_would_fill_the_memory() {
    let with = |declared: &str, used: &str| {
        let text = format!(
            r#"<!DOCTYPE document [{declared}]>
<document><body><release version="1.0"><action>{used}</action></release></body></document>"#
        );
        site("changes.xml", &text)
    };
    let small = with(r#"<!ENTITY name "Shop">"#, "Open &name;");
    assert_eq!(contents(&small), "1.0: Open Shop");
    let long = format!(r#"<!ENTITY a "{}">"#, "word ".repeat(2_000));
    with(&long, &"&a;".repeat(2_000))
        .run(&["check"])
        .fails(&["more than 10 MB", "changes.xml:1"]);
    with(r#"<!ENTITY a "&a;&a;">"#, "&a;")
        .run(&["check"])
        .fails(&["this XML cannot be read"]);
}

#[test]
fn a_debian_changelog_may_have_a_long_preamble() {
    let entry = "shop (1.2-1) unstable; urgency=low\n\n  * a\n\n -- Ada <ada@example.org>  Mon, 03 Jun 2024 10:00:00 +0000\n";
    let site = site(
        "changelog",
        &format!("{}\n{entry}", "The history of the shop.\n".repeat(30)),
    );
    assert_eq!(contents(&site), "1.2-1: a");
}
