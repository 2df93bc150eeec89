//! Nothing is lost without a word: a slip is read as it was meant, or is reported at its line.

use crate::driver::{Site, has};

/// A changelog whose fourth line begins with `slip`.
fn changelog_with(slip: &str) -> String {
    format!("## 1.2.0\n- c\n\n{slip}\n- b\n\n## 1.0.0\n- a\n")
}

fn with(slip: &str) -> Site {
    Site::of(&changelog_with(slip))
}

#[test]
fn a_heading_with_a_missing_or_odd_space_is_read() {
    let clean = with("## 1.1.0\n### Fixed").export();
    for heading in [
        "##1.1.0",
        "\u{feff}## 1.1.0",
        "##\u{3000}1.1.0",
        "\u{200b}## 1.1.0",
        "＃＃ 1.1.0",
        "##[v1.1.0]",
    ] {
        assert_eq!(
            with(&format!("{heading}\n###Fixed")).built().export(),
            clean,
            "{heading}"
        );
    }
    assert_eq!(
        with("#12 is fixed\n#hashtag").built().versions(),
        "1.0.0 1.2.0"
    );
}

#[test]
fn what_swallows_a_release_is_an_error_and_the_last_site_stays() {
    let site = with("## 1.1.0").built();
    let before = site.output();
    for (slip, saying) in [
        ("```\n\n## 1.1.0", "fence is not closed"),
        ("~~~~\n~~~\n## 1.1.0", "fence is not closed"),
        (
            "```sh\n\n## 1.1.0\n\n```sh\nmake\n```",
            "fence is not closed",
        ),
        (
            "```\n\nShop 1.1\n--------\n\n```\nmake\n```",
            "fence is not closed",
        ),
        (
            "```\nmake\n\n## 1.1.0\n\n```\nmake",
            "contains the heading of release 1.1.0",
        ),
        ("<!-- todo\n\n## 1.1.0", "comment is not closed"),
        (
            "<!-- todo\n\n## 1.1.0\n<!-- done -->",
            "comment is not closed",
        ),
        ("  <!--\n- hidden\n  -->", "comment is not closed"),
        (
            "<pre>\n\n## 1.1.0",
            "release 1.1.0 would become part of the element",
        ),
        (
            "<<<<<<< HEAD\n- d\n=======\n- e\n>>>>>>> topic",
            "merge conflict",
        ),
    ] {
        site.write("content/shop/CHANGELOG.md", changelog_with(slip));
        site.run(&["build"])
            .fails(&["error: ", saying, "CHANGELOG.md:4\n"]);
    }
    assert_eq!(site.output(), before);
}

#[test]
fn the_other_formats_lose_no_release_to_an_open_block_or_a_conflict() {
    let conflict = "<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> topic\n";
    let debian_entry = |header| {
        format!(
            "{header} unstable; urgency=low\n\n  * a\n\n -- Ann  Mon, 03 Jun 2024 10:00:00 +0000\n\n"
        )
    };
    for (name, text, line) in [
        ("C.md", "```\n## 1.1.0\n## 1.0.0", 1),
        ("C.mdx", "## 1.1.0\n- a {/* todo\n## 1.0.0", 2),
        ("C.adoc", "== 1.1.0\n\n////\n\n== 1.0.0", 3),
        ("C.adoc", "== 1.1.0\n\nifdef::a[]\n\n== 1.0.0", 3),
        (
            "C.adoc",
            "== 1.2.0\n\n----\na\n\n== 1.1.0\n\n----\nb\n\n== 1.0.0",
            3,
        ),
        ("C.rst", &format!("1.0.0\n-----\n\n{conflict}"), 4),
        ("NEWS", &format!("1.0.0  2024-01-01\n\n{conflict}"), 3),
        ("_index.md", conflict, 1),
        (
            "changelog",
            &["shop (1.2-1)", "shop 1.1-1", "shop (1.0-1)"]
                .map(debian_entry)
                .concat(),
            7,
        ),
    ] {
        let site = Site::new(&[(&format!("content/{name}"), text)]);
        site.run(&["build"])
            .fails(&["error: ", &format!("{name}:{line}\n")]);
    }
}

#[test]
fn a_heading_ends_the_html_or_the_container_above_it() {
    for slip in [
        "</details>\n## 1.1.0",
        ":::warning\n\n## 1.1.0\n:::details\n:::\n",
    ] {
        assert_eq!(with(slip).built().versions(), "1.0.0 1.1.0 1.2.0", "{slip}");
    }
}

#[test]
fn an_open_fence_with_no_release_in_it_is_a_warning() {
    let site = Site::of("## 1.0.0\n- a\n\n```sh\nmake");
    has(
        &site.run(&["build"]).succeeds().err,
        &["warning: this code fence", "CHANGELOG.md:4\n"],
    );
}

#[test]
fn a_list_of_releases_with_a_part_that_is_none_is_an_error() {
    let refusal =
        r#"{"message": "API rate limit exceeded", "documentation_url": "https://a.example/"}"#;
    for text in [
        refusal,
        &format!(r#"[{{"tag_name": "v1.1.0"}}]{refusal}"#),
        r#"[{"tag_name": "v1.1.0", "body": 5}]"#,
    ] {
        let site = Site::of("## 1.0.0\n");
        site.write("content/shop/releases.json", text);
        site.run(&["build"])
            .fails(&["releases may be missing", "releases.json:1"]);
    }
}

#[test]
fn an_empty_list_of_releases_is_told_from_an_empty_file() {
    let site = Site::of("## 1.0.0\n");
    site.write("content/shop/releases.json", "[]");
    site.run(&["build", "--strict"]).succeeds();
    site.write("content/shop/releases.json", "");
    site.run(&["build"]).fails(&["is empty", "releases.json:1"]);
}

#[test]
fn a_site_is_emptied_by_drafts_and_not_by_accident() {
    let site = Site::of("## 1.0.0\n- a").built();
    site.write("content/shop/CHANGELOG.md", "");
    site.run(&["build"])
        .fails(&["did not replace the site in this folder, which has releases"]);
    has(&site.page(""), &["1.0.0"]);
    site.write("content/shop/CHANGELOG.md", "## 1.0.0 (draft)\n- a");
    site.built().publishes_none_of(&["1.0.0"]);
}

#[test]
fn a_heading_with_a_slip_is_read_and_gets_a_warning_at_its_line() {
    for (slip, line, saying) in [
        ("  ## 1.1.0", 4, "heading of release 1.1.0"),
        ("<h2>1.1.0</h2>\n", 4, "heading of release 1.1.0"),
        ("**1.1.0** (2024-01-02)", 4, "heading of release 1.1.0"),
        ("####### 1.1.0", 4, "heading of release 1.1.0"),
    ] {
        with(slip)
            .run(&["check", "--strict"])
            .fails(&[saying, &format!("CHANGELOG.md:{line}\n")]);
        assert_eq!(with(slip).versions(), "1.0.0 1.1.0 1.2.0", "{slip}");
    }
}

#[test]
fn a_sample_a_quote_or_a_closed_comment_may_hold_a_heading() {
    for text in [
        "```\n## 1.1.0\n```",
        "````md\n```sh\n## 1.1.0\n```\n````",
        "<!--\n## 1.1.0\n-->",
        "> ## 1.1.0\n",
        "<pre>\n## 1.1.0\n</pre>\n",
        "```md\n# Changes\n\n## 7.0.0\n```",
        "```\n<<<<<<< HEAD\n```",
    ] {
        assert_eq!(with(text).built().versions(), "1.0.0 1.2.0", "{text}");
    }
}

#[test]
fn a_changelog_that_no_format_reads_gets_a_warning() {
    for name in [
        "content/CHANGELOG.yaml",
        "content/NEWS.org",
        "content/1.0.0.textile",
        "docs/History.rdoc",
    ] {
        let site = Site::new(&[
            ("config.toml", "projects.main.notes = [\"docs\"]"),
            ("docs/0.9.0.md", "- a"),
            (name, "1.0.0\n=====\n\n- fix a\n"),
        ]);
        site.run(&["check", "--strict"])
            .fails(&["cannot read its format", name]);
    }
}

#[test]
fn a_site_with_no_release_gets_a_warning() {
    Site::new(&[("content/_index.md", "Welcome.")])
        .run(&["build", "--strict"])
        .fails(&["no release was found"]);
}

#[test]
fn a_linked_text_or_json_file_is_a_download() {
    let downloads: [(&str, &[u8]); 6] = [
        ("shop-1.1.0-checksums.txt", b"abc  shop.tgz"),
        ("1.1.0/sha256sums.txt", b"abc  shop.tgz"),
        (
            "license.txt",
            b"The Example Licence\n\nVersion 2.0\n\nBe kind.",
        ),
        ("latin.txt", b"caf\xe9"),
        ("settings.json", b"{\n // a comment\n \"a\": 1 }"),
        ("sbom-1.1.0.json", b"{ \"packages\": [] }"),
    ];
    let links: String = downloads
        .iter()
        .map(|(name, _)| format!("- see [this]({name})\n"))
        .collect();
    let site = Site::of(&format!("## 1.1.0\n{links}"));
    for (name, bytes) in downloads {
        site.write(&format!("content/shop/{name}"), bytes);
    }
    let site = site.built();
    assert_eq!(site.versions(), "1.1.0");
    for (name, bytes) in downloads {
        assert_eq!(site.output()[&format!("files/shop/{name}")], bytes);
        has(
            &site.page("releases/shop/1.1.0/"),
            &[&format!("files/shop/{name}\"")],
        );
    }
}

#[test]
fn linked_notes_stay_notes() {
    let site =
        Site::of("## 1.1.0\n- after [one](1.0.0.txt), [two](older.txt) and [three](forge.json)");
    site.write("content/shop/1.0.0.txt", "Only words.");
    site.write("content/shop/older.txt", "0.9.0\n\n- a change");
    site.write("content/shop/forge.json", r#"{ "tag_name": "v0.8.0" }"#);
    assert_eq!(site.built().versions(), "0.8.0 0.9.0 1.0.0 1.1.0");
}
