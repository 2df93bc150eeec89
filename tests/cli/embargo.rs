//! Text that is not to be published yet stays private.

use crate::driver::{Site, has, lacks, strings};
use crate::repository::Repository;

const DRAFT: &str = "---\ndraft: true\n---\n";

#[track_caller]
fn assert_is_private(site: &Site) {
    site.publishes_none_of(&["embargoed"]);
}

fn site_with_draft(front_matter: &str) -> Site {
    Site::new(&[
        ("content/1.0.0.md", "- public"),
        (
            "content/2.0.0.md",
            &format!("{front_matter}\n- embargoed fix\n"),
        ),
    ])
}

#[test]
fn front_matter_that_is_plainly_meant_is_read() {
    for front_matter in [
        "---\nrelease date: 2024-01-01\ndraft: true\n---",
        "---\nog.image: a.png\ndraft: true\n---",
        "---\nDRAFT: true\n---",
        "+++\nDraft = true\n+++",
        "----\ndraft: true\n----",
        "---\npublished: false\n---",
        "---\nStatus: Draft\n---",
        "---toml\ndraft = true\n---",
        "---\n{ \"draft\": true }\n---",
        "<!-- A licence. -->\n\n---\ndraft: true\n---",
        "# 2.0.0\n\n---\ndraft: true\n---",
        "---\nreleases:\n  2.0.0: { DRAFT: true, codename: Otter }\n---",
    ] {
        assert_is_private(&site_with_draft(front_matter).built());
    }
}

#[test]
fn other_marks_of_a_draft_are_refused_with_their_line() {
    for (front_matter, line) in [
        ("---\ndraft:true\n---", 2),
        ("---\ndraft = true\n---", 2),
        ("+++\ndraft: true\n+++", 2),
        ("---\ndrafts: true\n---", 2),
        ("---\ndraft: true", 1),
        ("draft: true\n---", 1),
        (":draft: true", 1),
        ("+++\n[extra]\ndraft = true\n+++", 3),
        ("{\n    \"draft\": true\n}", 2),
        ("Some words.\n\n---\ndraft: true\n---", 4),
    ] {
        site_with_draft(front_matter)
            .run(&["build"])
            .fails(&[&format!("content/2.0.0.md:{line}\n")]);
    }
}

#[test]
fn a_note_may_speak_of_drafts() {
    let note =
        "## 1.0.0\n- draft: true\n\n```yaml\n---\ndraft: true\n---\n```\n\n    draft: true\n";
    assert_eq!(Site::of(note).built().export().len(), 1);
}

#[test]
fn an_introduction_can_be_a_draft() {
    let site = Site::of("## 1.0.0\n");
    for name in ["_index.md", "shop/_index.md", "embargoed/_index.md"] {
        site.write(
            &format!("content/{name}"),
            format!("{DRAFT}# embargoed\n\nembargoed words"),
        );
    }
    site.write(
        "content/embargoed-too/CHANGELOG.md",
        format!("{DRAFT}Some words.\n## 1.0.0\n## 1.1.0\n"),
    );
    assert_is_private(&site.built());
}

#[test]
fn what_only_a_draft_links_to_stays_private() {
    let site = Site::of(
        "## 1.1.0\n- ![x](shot.png) [sums](sums.txt) [plan](Plan.PDF) ![y](logo.png)\n## 1.0.0\n- ![y](logo.png)",
    );
    site.write(
        "content/shop/CHANGELOG.toml",
        "[releases.\"1.1.0\"]\ndraft = true",
    );
    for name in ["shot.png", "sums.txt", "plan.pdf"] {
        site.write(&format!("content/shop/{name}"), "embargoed");
    }
    site.write("content/shop/logo.png", "pixels");
    let site = site.built();
    assert_is_private(&site);
    assert_eq!(site.page("files/shop/logo.png"), "pixels");
}

#[test]
fn a_link_does_not_make_a_draft_a_download() {
    let site = Site::of("## 1.0.0\n- see the [plan](plan.txt) and the [next](shop-2.0.0.txt)");
    site.write("content/shop/plan.txt", format!("{DRAFT}embargoed"));
    site.write("content/shop/shop-2.0.0.txt", format!("{DRAFT}embargoed"));
    has(
        &site.run(&["build"]).succeeds().err,
        &["the link to `plan.txt` points to a file that is not published"],
    );
    assert_is_private(&site);
}

#[test]
fn a_mark_in_the_syntax_of_its_format_hides_the_note() {
    for (extension, text) in [
        ("adoc", "= 2.0.0\n:draft: true\n\n* embargoed"),
        ("adoc", "= 2.0.0\n:page-draft:\n\n* embargoed"),
        ("adoc", "// draft: true\n\n* embargoed"),
        ("rst", ":draft: true\n\n2.0.0\n=====\n\n- embargoed"),
        ("rst", "2.0.0\n=====\n\n:status: draft\n\n- embargoed"),
        ("rst", ".. meta::\n   :draft: true\n\n- embargoed"),
        ("rst", ".. draft: true\n\n- embargoed"),
        ("mdx", "export const meta = { draft: true }\n\n- embargoed"),
        (
            "mdx",
            "export const meta = {\n  title: 'a',\n\n  draft: true,\n}\n\n- embargoed",
        ),
        ("mdx", "{/* draft: true */}\n\n- embargoed"),
        ("md", "<!-- draft: true -->\n- embargoed"),
        ("md", "<!--\ndraft: true\n-->\n- embargoed"),
        ("md", "[//]: # (draft: true)\n\n- embargoed"),
        ("md", "## 2.0.0 (DRAFT)\n- embargoed"),
        ("md", "## [Draft] Shop 2.0.0 - 2025-01-01\n- embargoed"),
        ("md", "## 2.0.0\n\n**Status:** draft\n\n- embargoed"),
        ("md", "## 2.0.0\n\nOwner: Ops\nStatus: Draft\n\n- embargoed"),
        ("md", "# Release notes (DRAFT)\n\n- embargoed"),
        ("md", "<!-- DRAFT: do not publish -->\n- embargoed"),
        ("txt", "2.0.0 (draft)\n\n  * embargoed"),
        (
            "json",
            r#"{"tagName": "v2.0.0", "publishedAt": null, "body": "- embargoed"}"#,
        ),
    ] {
        let site = Site::new(&[
            ("content/1.0.0.md", "- public"),
            (&format!("content/2.0.0.{extension}"), text),
        ]);
        has(
            &site.run(&["build", "--strict"]).succeeds().err,
            &["leaves out 1 draft"],
        );
        assert_eq!(site.versions(), "1.0.0", "{text}");
        assert_is_private(&site);
    }
}

#[test]
fn what_only_speaks_of_drafts_hides_nothing() {
    for (extension, text) in [
        ("adoc", "// :draft: true\n\n* a\n\n----\n:draft: true\n----"),
        (
            "rst",
            ":draft: false\n\n- a\n\n.. code:: rst\n\n   :draft: true",
        ),
        (
            "md",
            "---\n# draft: true\npublished: 2025-01-01\nstatus: [final]\n---\n- a",
        ),
        (
            "md",
            "<!-- Set draft: true to hide a note -->\n- a\n\n```html\n<!-- draft: true -->\n```",
        ),
        (
            "adoc",
            "2.0.0\n-----\n\n----\ndraft: true\n<<<<<<< HEAD\n----",
        ),
        ("rst", "Write this::\n\n  draft: true"),
        (
            "md",
            "## 2.0.0 - Save, draft, publish\n### HTTP/3 (draft)\n- a",
        ),
        ("md", "## 2.0.0 - Draft orders\n### Draft 7\n- a"),
        (
            "json",
            r#"{"tag_name": "v2.0.0", "draft": false, "published_at": null, "body": "- a"}"#,
        ),
    ] {
        let site = Site::new(&[(&format!("content/2.0.0.{extension}"), text)]).built();
        assert_eq!(site.versions(), "2.0.0", "{text}");
    }
}

#[test]
fn among_several_releases_a_mark_hides_only_its_own() {
    for marked in [
        "## 2.0.0 (draft)",
        "## 2.0.0 <!-- draft -->",
        "## 2.0.0\n<!-- draft: true -->",
    ] {
        let site = Site::of(&format!(
            "---\ndraft: false\n---\n## 3.0.0\n- c\n{marked}\n- embargoed\n## 1.0.0\n- a"
        ))
        .built();
        assert_eq!(site.versions(), "1.0.0 3.0.0");
        assert_is_private(&site);
    }
    for unclear in [
        "## 3.0.0\n- c\n\n<!-- draft: true -->\n\n## 2.0.0\n- b",
        "## 3.0.0\n- c\n\n- d <!-- draft -->\n- e",
        "# Changelog\n\n\n## Next release (draft)\n- b\n## 1.0.0\n- a",
        "## 3.0.0\n- c\n\n## Draft\n- b",
    ] {
        let run = Site::of(unclear).run(&["build"]);
        run.fails(&[
            "CHANGELOG.md:4\n",
            "cannot tell which text the mark applies to",
        ]);
    }
    Site::of("## 3.0.0 (draft)\n- c\n## 2.0.0\ndraft: true\n- b")
        .run(&["build"])
        .fails(&["CHANGELOG.md:4\n", "seems to mark a draft"]);
}

#[test]
fn a_mark_that_matches_no_note_is_an_error() {
    for (name, text, said) in [
        ("content/v2.0.0.toml", "draft = true", "v2.0.0.toml:1"),
        (
            "content/2.0.0.yaml",
            "title: a\ndraft: true",
            "2.0.0.yaml:2",
        ),
        (
            "content/2.0.0.json",
            r#"{"title": "a", "draft": true}"#,
            "2.0.0.json:1",
        ),
        (
            "content/2.0.0.toml",
            "[releases.'2.0.1']\ndraft = true",
            "marks release 2.0.1",
        ),
        ("notes/v0.9.0.toml", "draft = true", "v0.9.0.toml:1"),
    ] {
        let site = site_with_draft("");
        site.write("config.toml", "projects.main.notes = ['notes']");
        site.write("notes/0.9.0.md", "- a");
        site.write(name, text);
        site.run(&["build"]).fails(&["error: ", said]);
    }
}

#[test]
fn a_draft_has_no_row_in_a_table_and_no_item_among_contents() {
    let table =
        "| Version | store |\n|-|-|\n| [v2.0.0](shot.png) | 9.9-embargoed |\n| 1.0.0 | 4.4 |\n\n";
    let contents = "- [2.0.0](#200)\n  - [embargoed](#a)\n- [1.0.0](#100)\n\n";
    let releases = "## 2.0.0 (draft)\n- b\n## 1.0.0\n- a\n";
    let site = Site::of(&[table, contents, releases].concat());
    site.write("content/shop/shot.png", "embargoed");
    site.write(
        "content/_index.md",
        "| Date | Release | About |\n|-|-|-|\n| 2025-01-01 | Shop 2.0.0 | embargoed |",
    );
    site.write(
        "content/shop/_index.adoc",
        "|===\n|Release |About\n\n|2.0.0\n|embargoed\n|===",
    );
    let site = site.built();
    site.publishes_none_of(&["embargoed", "2.0.0"]);
    has(&site.page("releases/shop/"), &["<td>4.4"]);

    for (name, table) in [
        (
            "_index.rst",
            "===== =========\nName  About\n===== =========\n2.0.0  embargoed\n===== =========",
        ),
        ("_index.rst", "+-------+---+\n| 2.0.0 | a |\n+-------+---+"),
        (
            "_index.md",
            "<table><tr><td><b>2.0.0</b></td><td>embargoed</td></tr></table>",
        ),
    ] {
        let site = Site::of(releases);
        site.write(&format!("content/shop/{name}"), table);
        site.run(&["build"])
            .fails(&[name, "a row for a draft release"]);
    }
}

fn advisory(id: &str, summary: &str, events: &str) -> String {
    let affected = format!(
        r#"[{{"ranges": [{{"type": "SEMVER", "events": [{{"introduced": "0"}}{events}]}}]}}]"#
    );
    format!(
        r#"{{"id": "{id}", "modified": "2025-01-01T00:00:00Z", "summary": "{summary}", "affected": {affected}}}"#
    )
}

#[test]
fn an_advisory_that_only_a_draft_fixes_waits_for_it() {
    let site = Site::of(
        "## 1.1.1 (draft)\n- Fix CVE-2025-1002\n## 1.1.0\n## 1.0.2\n## 1.0.1 (draft)\n## 1.0.0",
    );
    site.write("content/shop/project.toml", "attachments = ['*.json']");
    for (number, summary, events) in [
        (1001, "embargoed", r#", {"fixed": "1.1.1"}"#),
        (1002, "embargoed", ""),
        (
            1003,
            "Fixed in public too",
            r#", {"fixed": "1.0.2"}, {"introduced": "1.1.0"}, {"fixed": "1.1.1"}"#,
        ),
        (1004, "A later patch has it", r#", {"fixed": "1.0.1"}"#),
        (1005, "Nothing fixes it", ""),
    ] {
        site.write(
            &format!("content/shop/{number}.json"),
            advisory(&format!("CVE-2025-{number}"), summary, events),
        );
    }
    has(
        &site.run(&["build", "--strict"]).succeeds().err,
        &[
            "only a draft release fixes the vulnerability",
            "1001.json",
            "1002.json",
        ],
    );
    site.publishes_none_of(&["embargoed", "cve-2025-1001", "cve-2025-1002"]);
    has(
        &site.page("security/"),
        &[
            "Fixed in public too",
            "A later patch has it",
            "Nothing fixes it",
        ],
    );
    has(&site.page("files/shop/1005.json"), &["Nothing fixes it"]);
}

#[test]
fn nothing_of_a_draft_is_imported_or_shown_through_a_tag() {
    let site = Site::of("## 1.0.0\n- Open (#1)");
    site.write(
        "config.toml",
        "repository = 'acme/shop'\nprojects.shop.changes_from_git = true",
    );
    let git = Repository::beside(&site);
    for (title, tags) in [
        ("Open (#1)", &["v1.0.0"][..]),
        ("Close the embargoed flaw (#2)", &["v1.0.1-rc.1", "v1.0.1"]),
        ("Paint the door (#3)", &["v1.1.0"]),
    ] {
        git.commit(title);
        tags.iter().for_each(|tag| git.tag(tag));
    }
    // A history that was imported before the draft was marked has its tags.
    site.run(&["import", "git", "clone"]).succeeds();
    site.write("content/shop/1.0.1.md", DRAFT);
    let site = site.built();
    site.publishes_none_of(&["embargoed", "1.0.1"]);

    has(
        &site.run(&["import", "git", "clone"]).succeeds().err,
        &["Skipped 2 tags of draft releases"],
    );
    lacks(
        &site.read("content/shop/git.history"),
        &["embargoed", "1.0.1"],
    );
    let site = site.built();
    site.publishes_none_of(&["embargoed", "1.0.1"]);
    has(&site.page("releases/shop/1.1.0/"), &["Paint the door"]);
}

#[test]
fn a_draft_hides_no_release_of_another_package() {
    let site = Site::new(&[
        ("content/shop/cart/CHANGELOG.md", "## 1.0.0\n- a"),
        (
            "content/shop/till/CHANGELOG.md",
            "## 2.0.0 (draft)\n- embargoed\n## 1.0.0\n- a",
        ),
        (
            "content/shop/more.md",
            "## door@3.0.0\n- embargoed\n## sign@3.0.0\n- a",
        ),
        (
            "content/shop/more.toml",
            "[releases.'door@3.0.0']\ndraft = true",
        ),
    ]);
    let git = Repository::beside(&site);
    git.commit("Open");
    ["cart@1.0.0", "till@1.0.0"]
        .iter()
        .for_each(|tag| git.tag(tag));
    git.commit("Grow");
    ["cart@2.0.0", "till@2.0.0"]
        .iter()
        .for_each(|tag| git.tag(tag));
    site.run(&["import", "git", "clone"]).succeeds();
    let site = site.built();
    assert_eq!(
        strings(&site.export().into(), "package"),
        ["cart", "cart", "sign", "till"]
    );
    assert_eq!(site.versions(), "1.0.0 2.0.0 3.0.0 1.0.0");
    assert_is_private(&site);
}
