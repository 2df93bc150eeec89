//! `relsite init`.

use crate::driver::{Site, has, lacks, strings};

#[test]
fn init_makes_a_site_that_builds_and_overwrites_nothing() {
    let site = Site::new(&[]);
    site.run(&["init", "new"]).succeeds();
    site.run(&["build", "--strict", "--root", "new"]).succeeds();
    has(
        &site.read("new/public/releases/main/0.1.0/index.html"),
        &["A site for the release notes"],
    );
    ["new/config.toml", "new/content/0.1.0.md"]
        .iter()
        .for_each(|name| site.write(name, "# mine"));
    site.run(&["init", "new"]).succeeds();
    assert_eq!(
        [
            site.read("new/config.toml"),
            site.read("new/content/0.1.0.md")
        ],
        ["# mine", "# mine"]
    );
}

#[test]
fn the_settings_that_init_suggests_are_valid() {
    let site = Site::new(&[]);
    site.run(&["init"]).succeeds();
    let setting = regex::Regex::new(r"(?m)^# (\w+ = |\[)").unwrap();
    site.write(
        "config.toml",
        &*setting.replace_all(&site.read("config.toml"), "$1"),
    );
    has(&site.built().page(""), &["Shop releases"]);
}

#[test]
fn init_reads_a_changelog_where_it_is() {
    let site = Site::new(&[(
        "CHANGELOG.md",
        "## 2.0.0\n- see the [guide](docs/guide.md)\n## 1.0.0\n",
    )]);
    site.run(&["init"]).succeeds();
    assert_eq!(
        strings(&site.export().into(), "version"),
        ["1.0.0", "2.0.0"]
    );
    assert!(!site.built().path("content").exists());
}

const NEW: &str = "1.1.0\n=====\n\n- Keep the basket\n\n1.0.0\n=====\n\n- Open the shop\n";
const OLD: &str = "0.9.0\n=====\n\n- Paint the sign\n";
const SPEC: &str = "%changelog\n* Mon Jun 03 2024 Ann Example - 1.1.0-1\n- Package it\n";

#[test]
fn init_finds_the_notes_that_a_repository_has() {
    let cases: [(&[(&str, &str)], &str); 9] = [
        (
            &[
                ("NEWS", NEW),
                ("ChangeLog", "2024-06-03  Ann\n\n\t* till.c: Round.\n"),
            ],
            r#"["NEWS"]"#,
        ),
        (
            &[
                ("CHANGELOG.rst", "See the manual.\n"),
                ("docs/changelog.rst", NEW),
            ],
            r#"["docs/changelog.rst"]"#,
        ),
        (
            &[
                ("CHANGES.rst", NEW),
                ("docs/changes.rst", NEW),
                ("shop.spec", SPEC),
            ],
            r#"["CHANGES.rst"]"#,
        ),
        (
            &[("CHANGES.rst", NEW), ("doc/changes/0.9.rst", OLD)],
            r#"["CHANGES.rst", "doc/changes"]"#,
        ),
        (
            &[
                ("CHANGELOG/CHANGELOG-1.1.md", NEW),
                ("CHANGELOG/README.md", "# Shop 1.1"),
            ],
            r#"["CHANGELOG"]"#,
        ),
        (
            &[
                ("docs/releases/1.1.0.adoc", "* Keep it"),
                ("vendor/CHANGES", OLD),
            ],
            r#"["docs/releases"]"#,
        ),
        (
            &[
                (
                    "CHANGES.rst",
                    &format!("1.2.0\n=====\n\n- Wrap gifts\n\n{NEW}"),
                ),
                (
                    "docs/history/all.rst",
                    &format!("{NEW}\n{OLD}\n0.8.0\n=====\n"),
                ),
            ],
            r#"["CHANGES.rst", "docs/history"]"#,
        ),
        (&[("shop.spec", SPEC)], r#"["shop.spec"]"#),
        (
            &[
                ("packages/cart/package.json", "{}"),
                ("packages/cart/CHANGELOG.md", NEW),
                ("node_modules/pad/package.json", "{}"),
                ("node_modules/pad/CHANGELOG.md", OLD),
            ],
            r#"["packages/*/CHANGELOG.md"]"#,
        ),
    ];
    for (files, notes) in cases {
        let site = Site::new(files);
        site.run(&["init"]).succeeds();
        has(&site.read("config.toml"), &[&format!("notes = {notes}\n")]);
        assert!(!site.built().export().is_empty(), "{notes}");
    }
}

#[test]
fn init_does_not_take_the_imported_history_of_another_site_for_notes() {
    let (site, git) = crate::clones::clone();
    for tag in ["v1.0.0", "v1.1.0"] {
        git.commit(&format!("Prepare {tag}"));
        git.tag(tag);
    }
    site.write("content/CHANGELOG.md", NEW);
    site.run(&["import", "git", "."]).succeeds();
    has(&site.read("content/git.history"), &["v1.1.0"]);
    lacks(&site.run(&["init", "site"]).succeeds().err, &["Skipped"]);
    has(
        &site.read("site/config.toml"),
        &["notes = [\"../content/CHANGELOG.md\"]\n"],
    );
}

#[test]
fn init_takes_the_title_and_the_repository_from_the_remote() {
    let site = Site::new(&[("NEWS", "3.14.0\n- Keep the basket (#12)\n")]);
    let script = "git init --quiet && git remote add origin https://ada:secret@github.com/acme/shop.git && $0 init";
    site.shell(script).succeeds();
    lacks(&site.read("config.toml"), &["secret"]);
    let site = site.built();
    has(&site.page(""), &["<title>shop releases"]);
    has(&site.page("releases/shop/3.14.0/"), &["shop 3.14.0"]);
    assert_eq!(
        site.export()[0]["changes"][0]["pull_request"],
        "https://github.com/acme/shop/pull/12"
    );
}

#[test]
fn with_no_remote_the_folder_gives_the_title_even_to_a_workspace() {
    let files = [
        "cart/package.json",
        "cart/CHANGELOG.md",
        "till/Cargo.toml",
        "till/CHANGELOG.md",
    ];
    let site = Site::new(&[]);
    for name in files {
        site.write(&format!("shop/{name}"), NEW);
    }
    site.run(&["init", "shop"]).succeeds();
    site.run(&["build", "--strict", "--root", "shop"])
        .succeeds();
    has(
        &site.read("shop/public/index.html"),
        &["<title>shop releases", "cart", "till"],
    );
}

#[test]
fn a_key_at_the_end_of_the_settings_works_or_is_told_its_place() {
    let (site, _) = crate::clones::clone();
    site.write("NEWS", NEW);
    site.run(&["init"]).succeeds();
    let written = site.read("config.toml");
    site.write(
        "config.toml",
        format!("{written}title = \"Our shop\"\nbase_url = \"https://a.example/\"\n"),
    );
    site.run(&["build", "--strict"]).succeeds();
    has(&site.page(""), &["<title>Our shop", "https://a.example/"]);
    for (added, remedy) in [
        ("summary = \"A shop\"", "`projects.shop.summary = …`"),
        (
            "[projects.till]\nbase_url = \"/a/\"",
            "`base_url` belongs at the top of config.toml",
        ),
        (
            "[projects.shop]\nsummary = \"A shop\"",
            "write that project's other keys in the same dotted form",
        ),
    ] {
        site.write("config.toml", format!("{written}{added}\n"));
        let run = site.run(&["check"]);
        lacks(&run.err, &["no content/ folder"]);
        run.fails(&[remedy, "config.toml:"]);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_no_file_in_the_way() {
    let site = Site::new(&[("CHANGELOG.md", "## 1.0.0\n- a\n")]);
    site.shell("trap '' XFSZ; ulimit -f 0; exec \"$0\" init")
        .fails(&["cannot create this file"]);
    site.run(&["init"]).succeeds();
    assert_eq!(site.versions(), "1.0.0");
}

#[test]
fn init_finds_notes_by_what_they_hold_and_names_what_it_passes_over() {
    let site = Site::new(&[
        (
            "docs/index.md",
            "# Shop\n## Release notes\n### 2.1.0\n- Take cash\n### 2.0.0\n- Take cards\n\nSee [the past](../past.txt).",
        ),
        ("past.txt", NEW),
        ("docs/api.md", "# API\n## 2.1\n- A till\n## 2.0\n- A basket"),
        (
            "packages/try/package.json",
            r#"{"name": "try", "private": true}"#,
        ),
        ("packages/try/CHANGELOG.md", OLD),
    ]);
    has(
        &site.run(&["init"]).succeeds().err,
        &[
            "Skipped docs/api.md, because its versions could not be matched",
            "Skipped packages/try/CHANGELOG.md, because its package is private",
        ],
    );
    assert_eq!(site.versions(), "1.0.0 1.1.0 2.0.0 2.1.0");
}

#[test]
fn sources_that_complete_each_other_list_nothing_twice() {
    let site = Site::new(&[
        (
            "CHANGELOG.md",
            "## 1.1.0 - 2024-05-01\n- Keep the basket\n## 1.0.0 - 2024-03-01\n- Open the shop",
        ),
        ("docs/changes.rst", &format!("{NEW}\n{OLD}")),
    ]);
    site.run(&["init"]).succeeds();
    assert_eq!(site.versions(), "0.9.0 1.0.0 1.1.0");
    let release = &site.export()[2];
    assert_eq!(release["date"], "2024-05-01");
    let page = site.built().page(release["url"].as_str().unwrap());
    assert_eq!(page.matches("Keep the basket").count(), 1);
}

#[test]
fn beside_the_settings_of_another_tool_the_advice_works() {
    let site = Site::new(&[
        ("config.toml", "baseURL = \"/\""),
        ("content/post.md", "# 9.9.9"),
        ("NEWS", NEW),
    ]);
    site.run(&["init"]).fails(&["`relsite init release-site`"]);
    has(
        &site.run(&["init", "release-site"]).succeeds().err,
        &["`relsite build --root release-site`"],
    );
    let releases = site
        .run(&["export", "--root", "release-site"])
        .succeeds()
        .out;
    assert_eq!(releases.lines().count(), 2);
    assert_eq!(site.read("config.toml"), "baseURL = \"/\"");
}

#[test]
fn a_second_init_advises_only_what_the_settings_lack() {
    let site = Site::new(&[
        ("NEWS", NEW),
        ("content/shop/project.toml", ""),
        ("config.toml", "title = \"Ours\""),
    ]);
    let advice = "add the line `notes = [\"NEWS\"]` to content/shop/project.toml";
    has(&site.run(&["init"]).succeeds().err, &[advice]);
    site.write("content/shop/project.toml", "notes = [\"NEWS\"]");
    assert_eq!(site.versions(), "1.0.0 1.1.0");
    lacks(&site.run(&["init"]).succeeds().err, &["add "]);
}
