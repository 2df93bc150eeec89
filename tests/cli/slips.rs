//! Nothing is lost without a word: a slip is read as it was meant, or gets a warning at its line.

use crate::driver::{Site, has, strings};

fn versions(site: &Site) -> String {
    strings(&site.export().into(), "version").join(" ")
}

/// A changelog whose fourth line begins with `slip`.
fn with(slip: &str) -> Site {
    Site::of(&format!("## 1.2.0\n- c\n\n{slip}\n- b\n\n## 1.0.0\n- a\n"))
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
        versions(&with("#12 is fixed\n#hashtag").built()),
        "1.0.0 1.2.0"
    );
}

#[test]
fn what_swallows_a_release_gets_a_warning_at_its_line() {
    for (slip, line, saying) in [
        ("```\n\n## 1.1.0", 4, "fence is not closed"),
        ("~~~~\n~~~\n## 1.1.0", 4, "fence is not closed"),
        (
            "```sh\n\n## 1.1.0\n\n```sh\nmake\n```",
            4,
            "fence is not closed",
        ),
        ("<!-- todo\n\n## 1.1.0", 4, "comment is not closed"),
        (
            "<!-- todo\n\n## 1.1.0\n<!-- done -->",
            4,
            "comment is not closed",
        ),
        ("<pre>\n\n## 1.1.0", 6, "names 1.1.0"),
        ("</details>\n## 1.1.0", 5, "names 1.1.0"),
        ("  ## 1.1.0", 4, "names 1.1.0"),
        ("<h2>1.1.0</h2>\n", 4, "names 1.1.0"),
        ("**1.1.0** (2024-01-02)", 4, "names 1.1.0"),
        ("####### 1.1.0", 4, "names 1.1.0"),
    ] {
        with(slip)
            .run(&["check", "--strict"])
            .fails(&[saying, &format!("CHANGELOG.md:{line}\n")]);
    }
}

#[test]
fn a_sample_a_quote_or_a_closed_comment_may_hold_a_heading() {
    for text in [
        "```\n## 1.1.0\n```",
        "````md\n```sh\n## 1.1.0\n```\n````",
        "<!--\n## 1.1.0\n-->",
        "> ## 1.1.0\n",
    ] {
        assert_eq!(versions(&with(text).built()), "1.0.0 1.2.0", "{text}");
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
            .fails(&["its format is not read", name]);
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
    assert_eq!(versions(&site), "1.1.0");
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
    assert_eq!(versions(&site.built()), "0.8.0 0.9.0 1.0.0 1.1.0");
}
