//! How notes are read. Each folder of `tests/fixtures/formats` is a project, and the `.txt` beside it is what
//! must be found there. `UPDATE_EXPECT=1 cargo test` rewrites those, for review in the diff.

use std::fs;
use std::path::Path;

use expect_test::{expect, expect_file};

use crate::driver::{REPOSITORY, Site, files_in, has, oc_note, strings};
use crate::snapshot::{findings, snapshots};

fn fixtures() -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(Path::new(REPOSITORY).join("tests/fixtures/formats")).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
        .collect()
}

fn site_of(fixture: &Path, save: impl Fn(&str) -> Vec<u8>) -> Site {
    let site = Site::new(&[]);
    for (name, bytes) in files_in(fixture) {
        site.write(
            &format!("content/shop/{name}"),
            save(str::from_utf8(&bytes).unwrap()),
        );
    }
    site
}

snapshots! {
    conventional, forge_json, github, jira_table, keep_a_changelog, kubernetes, languages, monorepo,
    one_file_each, openshift, openshift_json, python, tags, unclear_dates,
    asciidoc, debian, gnu_news, mdx, numbered_lines, perl_changes, restructuredtext, rpm, sphinx_changelog,
}

fn check_snapshot(name: &str) {
    let fixture = Path::new(REPOSITORY)
        .join("tests/fixtures/formats")
        .join(name);
    let found = findings(&site_of(&fixture, |text| text.into()));
    expect_file![fixture.with_extension("txt")].assert_eq(&found);
}

#[test]
fn each_fixture_has_a_test() {
    assert_eq!(fixtures().len(), SNAPSHOTS.len());
}

#[test]
fn how_a_file_was_saved_makes_no_difference() {
    let notepad = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    for fixture in fixtures() {
        let clean = site_of(&fixture, |text| text.into()).export();
        let powershell = site_of(&fixture, |text| {
            notepad(text)
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        });
        assert_eq!(
            site_of(&fixture, |text| notepad(text).into()).export(),
            clean,
            "{}",
            fixture.display()
        );
        assert_eq!(powershell.export(), clean, "{}", fixture.display());
        assert_eq!(
            site_of(&fixture, |text| text.replace(' ', "\u{a0}").into()).export(),
            clean,
            "{}",
            fixture.display()
        );
    }
}

#[test]
fn how_a_note_was_typed_makes_no_difference() {
    let clean =
        Site::of("## 1.2.0 - 2024-06-03\n\n### Fixed\n\n- keep the basket\n- round the total\n")
            .export();
    for typed in [
        "Changelog\n=========\n\nv1.2.0 (June 3, 2024)\n---\n### FIXED\n* keep the basket\n\n\n* round the total",
        "  ## Version 1.2.0\n\nMon, 3 Jun 2024 10:00:00 +0000\n\n#### fixed:\n+\tkeep the basket\n+\tround the total\n",
        "# :rocket: Release V1.2.0 – 3 June 2024\nBUG FIXES:\n• keep the basket\n• round the total\n",
        "1.2.0 / 2024-06-03\r\rFixed\r- keep the basket\r- round the total\r",
        "* **`1.2.0`** - 2024-06-03\n\n    Fixed:\n    * keep the basket\n    * round the total\n",
        "\x1b[1m## 1.2.0 - 2024-06-03\x1b[0m\n### Fixed\n\x1b[32;1m- keep the basket\x1b[m\n- round the total",
    ] {
        assert_eq!(Site::of(typed).export(), clean, "{typed}");
    }
}

#[test]
fn a_first_item_that_only_dates_the_release_is_no_change() {
    for (item, date, changes) in [
        ("Release Jun 3, 2024", "2024-06-03", 1),
        ("**Release date:** 2024-06-03.", "2024-06-03", 1),
        ("Release 2024-06-03 of the price list", "null", 2),
        ("Date filters accept 2024-06-03", "null", 2),
    ] {
        let releases = Site::of(&format!("## 1.2.0\n- {item}\n- keep the basket\n")).export();
        assert_eq!(
            releases[0]["date"].as_str().unwrap_or("null"),
            date,
            "{item}"
        );
        assert_eq!(
            releases[0]["changes"].as_array().unwrap().len(),
            changes,
            "{item}"
        );
    }
}

#[test]
fn a_library_that_heads_a_section_is_no_release() {
    let site = Site::of("## 1.1.0\n#### zlib-1.3.1\n- new\n## 1.0.0\n### cart@2.0.0\n- old\n");
    assert_eq!(
        strings(&site.export().into(), "version"),
        ["1.0.0", "1.1.0", "2.0.0"]
    );
}

#[test]
fn a_line_that_releases_repeat_is_read_under_each_heading() {
    let note = |version| oc_note(version, "0.9.0", "2024-06-03", &[]) + "* Follow up on #3\n";
    let site = Site::new(&[
        ("content/1.0.0.md", &note("1.0.0")),
        (
            "content/1.1.0.md",
            &note("1.1.0").replace("[cart]", "[till]"),
        ),
        (
            "content/1.2.0.md",
            &note("1.2.0").replace("acme/cart", "acme/fork"),
        ),
    ]);
    let releases = site.export();
    let components = releases
        .iter()
        .flat_map(|release| strings(&release["changes"][0]["components"], ""));
    assert_eq!(components.collect::<Vec<_>>(), ["cart", "till", "cart"]);
    let references = releases
        .iter()
        .flat_map(|release| strings(&release["references"], ""));
    assert_eq!(
        references.collect::<Vec<_>>(),
        ["acme/cart#3", "acme/cart#3", "acme/fork#3"]
    );
}

#[test]
fn an_empty_note_gets_a_warning() {
    Site::new(&[("content/1.0.0.md", "")])
        .run(&["check", "--strict"])
        .fails(&["is empty", "content/1.0.0.md"]);
}

#[test]
fn notes_are_found_by_any_name_but_a_hidden_one() {
    let names = [
        "a/Één note.MD",
        "b.Markdown",
        "c.TXT",
        ".d.md",
        "e.md~",
        "#f.md#",
        ".git/g.md",
    ];
    let site = Site::new(&[]);
    for (minor, name) in names.iter().enumerate() {
        site.write(&format!("content/shop/{name}"), format!("# 1.{minor}.0\n"));
    }
    assert_eq!(
        strings(&site.export().into(), "version"),
        ["1.0.0", "1.1.0", "1.2.0"]
    );
}

#[test]
fn oc_json_and_its_markdown_twin_give_the_same_release() {
    let folder = Path::new(REPOSITORY).join("tests/fixtures/formats");
    let [markdown, json] =
        ["openshift", "openshift-json"].map(|name| site_of(&folder.join(name), |text| text.into()));
    let wrapped = site_of(&folder.join("openshift-json"), |text| {
        format!("{{\"changeLogJson\": {text}}}").into()
    });
    assert_eq!(json.export(), markdown.export());
    assert_eq!(wrapped.export(), markdown.export());
}

#[test]
fn a_byte_that_is_not_utf_8_costs_one_letter_and_gets_a_warning() {
    let files: [(&str, &[u8], &str, &str); 5] = [
        (
            "content/shop/1.0.0.md",
            b"- a\r- Caf\xe9 opens\r",
            "releases/shop/1.0.0/",
            "Caf\u{fffd} opens",
        ),
        (
            "content/shop/CHANGELOG.toml",
            b"\ntitle = 'Caf\xe9'",
            "releases/shop/2.0.0/",
            "Caf\u{fffd}",
        ),
        ("config.toml", b"\ntitle = 'Caf\xe9'", "", "Caf\u{fffd}"),
        (
            "content/shop/a.csv",
            b"Summary;Issue key;Security Level\r\nCaf\xe9;SHOP-7;\r\n",
            "issues/shop-7.html",
            "Caf\u{fffd}",
        ),
        (
            "themes/default/templates/home.html",
            b"\nCaf\xe9",
            "",
            "Caf\u{fffd}",
        ),
    ];
    for (name, bytes, page, shown) in files {
        let site = Site::of("# 2.0.0\n- SHOP-7: Open\n");
        site.write(name, bytes);
        let said = site.run(&["build"]).succeeds().err;
        has(
            &said,
            &[
                "warning: ",
                &format!("{name}:2\n"),
                "save the file as UTF-8",
            ],
        );
        has(&site.page(page), &[shown]);
    }
}

#[test]
fn a_note_that_is_no_text_is_an_error_that_names_it() {
    let site = Site::of("# 2.0.0\n");
    site.write("content/shop/1.0.0.md", b"#\0 \x001\0");
    site.run(&["check"])
        .fails(&["1.0.0.md:1", "save the file as UTF-8"]);
}

#[test]
fn a_note_with_no_version_is_a_warning_that_strict_fails_on() {
    let site = Site::new(&[
        ("content/notes.md", "Some words.\n"),
        ("content/1.0.0.md", "- a change\n"),
    ]);
    has(
        &site.run(&["check"]).succeeds().err,
        &["warning: no version", "content/notes.md:1", "`# 1.2.0`"],
    );
    site.run(&["build", "--strict"]).fails(&["--strict"]);
    assert!(!site.path("public/index.html").exists());
}

#[test]
fn verbose_check_says_how_each_file_was_read() {
    let out = Site::example()
        .run(&["check", "--verbose", "--strict"])
        .succeeds()
        .out;
    has(
        &out,
        &[
            "ferry/2.3.1.md: openshift, 1 release",
            "releases.json: forge-json",
            "1.1.1 (2025-08-19",
            "yanked",
        ],
    );
}

#[test]
fn verbose_check_names_the_rule_behind_each_fact() {
    let site =
        Site::of("## 1.1.0 - 2024-06-03 [YANKED]\n- new\n## 1.0.0\nReleased 2024-05-01\n\n- old\n");
    let out = site.run(&["check", "--verbose"]).succeeds().out;
    expect![[r#"
        content/shop/CHANGELOG.md: markdown, 2 releases
          line 1: 1.1.0 (2024-06-03, 1 change, yanked)
            version: from the heading
            date: from the heading
            status: yanked, from the heading
            predecessor: 1.0.0, guessed to be the last version released before this release
          line 3: 1.0.0 (2024-05-01, 1 change)
            version: from the heading
            date: from a line below the heading
            status: released, because nothing marks the release otherwise
            predecessor: none
    "#]]
    .assert_eq(&out);
}
