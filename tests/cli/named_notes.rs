//! The setting `notes`: files, folders and globs among a repository's other files.

use crate::driver::{Site, has, lacks, strings};

const NOTE: &str = "## 1.0.0\n- Open\n";
const FOREIGN: &str = "## 9.9.9\n- Not ours\n";

fn workspace(notes: &str) -> Site {
    Site::new(&[
        ("config.toml", &format!("projects.main.notes = {notes}")),
        (".gitignore", "dist/\n"),
        ("packages/.gitignore", "old-*\n!old-till\n"),
        ("packages/cli/package.json", "{ // no JSON"),
        ("packages/cli/CHANGELOG.md", NOTE),
        ("packages/cli/README.md", "# cli 9.9.9\n- A feature\n"),
        ("packages/cli/docs/migrating-to-9.9.9.md", FOREIGN),
        ("packages/cli/dist/CHANGELOG.md", FOREIGN),
        ("packages/cli/node_modules/pad/CHANGELOG.md", FOREIGN),
        ("packages/old-cart/CHANGELOG.md", FOREIGN),
        ("packages/old-till/CHANGELOG.md", NOTE),
    ])
}

#[test]
fn only_a_repositorys_own_notes_are_read() {
    for notes in [
        r#"["packages"]"#,
        r#"["packages/*"]"#,
        r#"["packages/*/CHANGELOG.md"]"#,
        r#"["**/CHANGELOG.md"]"#,
        r#"["packages/{cli,old-till}/CHANGELOG.*", "./packages/"]"#,
    ] {
        let releases = workspace(notes).built().export().into();
        assert_eq!(
            strings(&releases, "project"),
            ["main/cli", "main/old-till"],
            "{notes}"
        );
        assert_eq!(strings(&releases, "version"), ["1.0.0", "1.0.0"], "{notes}");
    }
}

#[test]
fn what_is_named_itself_is_read_though_git_ignores_it() {
    for notes in [
        r#"["packages/cli/dist/CHANGELOG.md"]"#,
        r#"["packages/cli/dist"]"#,
    ] {
        assert_eq!(
            strings(&workspace(notes).export().into(), "version"),
            ["9.9.9"]
        );
    }
}

#[test]
fn a_glob_that_is_wrong_or_matches_nothing_is_an_error() {
    workspace(r#"["crates/*/NEWS"]"#)
        .run(&["check"])
        .fails(&["matches no file", "config.toml"]);
    workspace(r#"["packages/[a"]"#)
        .run(&["check"])
        .fails(&["is not a valid glob", "config.toml"]);
}

#[test]
fn a_file_of_a_folder_that_shows_no_release_is_named_in_a_remark() {
    let site = Site::new(&[
        ("config.toml", "projects.main.notes = [\"notes\"]"),
        ("notes/spring.md", NOTE),
        ("notes/index.rst", "Our notes\n=========\n"),
        ("notes/README.md", "# Shop 9.9\n"),
    ]);
    let run = site.run(&["check", "--strict"]).succeeds();
    has(&run.err, &["skipped", "notes/index.rst", "notes/README.md"]);
    lacks(&run.err, &["spring"]);
    assert_eq!(strings(&site.export().into(), "version"), ["1.0.0"]);
}

#[test]
fn a_package_is_found_by_its_own_name_where_no_other_has_it() {
    let site = workspace(r#"["packages"]"#);
    let arguments = [
        "diff",
        "1.0.0",
        "1.0.0",
        "--project",
        "cli",
        "--format",
        "json",
    ];
    assert_eq!(site.json(&arguments)["project"], "main/cli");
    site.write("content/tools/cli/CHANGELOG.md", NOTE);
    site.run(&arguments)
        .fails(&["several projects", "main/cli, tools/cli"]);
}

#[test]
fn a_note_that_is_passed_over_for_where_it_lies_gets_a_warning() {
    let site = Site::new(&[
        ("config.toml", "projects.main.notes = [\"docs\"]"),
        (".gitignore", "1.1.0.md\nscratch.md\nbuild/\n"),
        ("docs/package.json", "{}"),
        ("docs/1.0.0.md", NOTE),
        ("docs/1.1.0.md", "- Made in CI"),
        ("docs/scratch.md", "No version here"),
        ("docs/build/1.2.0.md", "- Built"),
        ("docs/blog/shop-two.md", "# 2.0.0\n- Grow"),
    ]);
    let run = site.run(&["check", "--verbose"]).succeeds();
    has(
        &run.err,
        &[
            "notes for 1.1.0, but was skipped because git ignores the file",
            "docs/blog/shop-two.md:1",
        ],
    );
    lacks(&run.err, &["scratch"]);
    has(
        &run.out,
        &[
            "docs/build/: not published",
            "docs/scratch.md: not published",
        ],
    );
    site.write(
        "config.toml",
        "projects.main.notes = ['docs', 'docs/1.1.0.md', 'docs/blog']",
    );
    assert_eq!(site.built().versions(), "1.0.0 1.1.0 2.0.0");
}
