//! The notes that `init` and `import git` bring from a clone's tags and branches.

use crate::driver::{Site, has, lacks, strings};
use crate::repository::Repository;

const NOTES: &str = "content/shop/git.notes";

/// A site that is the clone of `acme/shop`.
pub fn clone() -> (Site, Repository) {
    let site = Site::new(&[]);
    let git = Repository::at(site.path(""));
    git.git(&["remote", "add", "origin", "https://github.com/acme/shop"]);
    (site, git)
}

/// Commits these files, and deletes each that has no text. An empty name makes no tag.
pub fn release(site: &Site, git: &Repository, tag: &str, files: &[(&str, &str)]) {
    for (name, text) in files {
        site.write(name, text);
        git.git(&["add", name]);
        if text.is_empty() {
            git.git(&["rm", "--force", name]);
        }
    }
    git.commit(&format!("Prepare {tag}"));
    if !tag.is_empty() {
        git.tag(tag);
    }
}

pub fn changes(site: &Site, version: &str) -> String {
    let releases = site.export();
    let release = releases.iter().find(|it| it["version"] == version);
    strings(&release.expect(version)["changes"], "text").join("; ")
}

/// 1.0 is kept on a branch, whose file the main line has renamed and emptied.
fn with_a_branch() -> (Site, Repository) {
    let (site, git) = clone();
    let first = "## 1.0.0\n\n- Open the till\n";
    release(&site, &git, "v1.0.0", &[("docs/History.md", first)]);
    git.switch("1.x", "main");
    let patch = format!(
        "## 1.0.2\n\n- An embargoed fix ([#9])\n\n## 1.0.1\n\n- Escape names, CVE-2024-1000 ([#7])\n- Follow the [guide](../guide.md#top)\n\n\
        {first}\n[#7]: https://github.com/acme/shop/pull/7\n[#9]: https://example.org/embargoed\n"
    );
    release(&site, &git, "v1.0.1", &[("docs/History.md", &patch)]);
    git.switch("main", "");
    let files = [
        ("docs/History.md", ""),
        ("CHANGELOG.md", "## 2.0.0\n\n- Take cards\n"),
    ];
    release(&site, &git, "v2.0.0", &files);
    (site, git)
}

#[test]
fn init_brings_the_notes_of_every_tag_and_the_build_needs_no_clone() {
    let (site, _) = with_a_branch();
    let said = site.run(&["init"]).succeeds().err;
    assert!(
        said.ends_with("3 tags, 3 with notes; latest 2.0.0\n"),
        "{said}"
    );
    let stored = site.read(NOTES);
    lacks(&stored, &["mbargoed", "1.0.2", "Take cards"]);
    site.run(&["import", "git"]).succeeds();
    assert_eq!(site.read(NOTES), stored);
    has(
        &site.run(&["init"]).succeeds().err,
        &["Kept the imported git history", "3 tags, 3 with notes"],
    );

    std::fs::remove_dir_all(site.path(".git")).unwrap();
    site.run(&["build", "--strict"]).succeeds();
    assert_eq!(site.versions(), "1.0.0 1.0.1 2.0.0");
    site.answers("CVE-2024-1000", &[("1.0.0", "no"), ("1.0.1", "yes")]);
    has(
        &site.page("releases/shop/1.0.1/"),
        &[
            "https://github.com/acme/shop/pull/7",
            "https://github.com/acme/shop/blob/v1.0.1/guide.md#top",
        ],
    );
    let line = stored
        .lines()
        .position(|it| it.contains("## 1.0.1"))
        .unwrap()
        + 1;
    has(
        &site.run(&["check", "--verbose"]).succeeds().out,
        &[&format!("line {line}: 1.0.1")],
    );
}

#[test]
fn the_checkout_wins_and_a_draft_there_hides_the_notes_of_its_tag() {
    let (site, _) = with_a_branch();
    site.run(&["init"]).succeeds();
    site.write("content/shop/1.0.0.md", "- Open the shop");
    site.write("content/shop/1.0.1.md", "---\ndraft: true\n---\n- Not yet");
    assert_eq!(site.versions(), "1.0.0 2.0.0");
    assert_eq!(changes(&site, "1.0.0"), "Open the shop");
    has(
        &site.run(&["import", "git"]).succeeds().err,
        &["Removed content/shop/git.notes"],
    );
}

#[test]
fn a_setting_keeps_the_notes_of_tags_out_and_check_lists_the_gaps() {
    let (site, _) = with_a_branch();
    site.write(
        "content/shop/project.toml",
        "notes = [\"CHANGELOG.md\"]\nnotes_from_git = false",
    );
    site.run(&["import", "git"]).succeeds();
    let said = site.run(&["check"]).succeeds().err;
    has(
        &said,
        &["Tags without release notes: v1.0.0, v1.0.1\n3 tags, 1 with notes; latest 2.0.0"],
    );
}

#[test]
fn notes_that_were_written_after_the_tag_come_from_its_branch_and_no_other() {
    let (site, git) = clone();
    release(&site, &git, "v1.0.0", &[]);
    for (branch, text) in [
        ("1.0-embargo", "A secret"),
        ("release-1.0", "Open the till"),
    ] {
        git.switch(branch, "v1.0.0");
        release(
            &site,
            &git,
            "",
            &[("NEWS.md", &format!("## 1.0.0\n\n- {text}\n"))],
        );
    }
    git.switch("main", "");
    site.run(&["init"]).succeeds();
    assert_eq!(changes(&site, "1.0.0"), "Open the till");
    git.git(&["branch", "--delete", "--force", "release-1.0"]);
    site.run(&["import", "git"]).succeeds();
    assert_eq!(changes(&site, "1.0.0"), "Prepare v1.0.0");
}

#[test]
fn a_file_for_each_stream_is_followed_and_another_products_is_not() {
    let (site, git) = clone();
    let files = [
        ("ChangeLog-1.0.md", "## 1.0.0\n\n- Open the till\n"),
        ("Pro-Changes.md", "## 1.0.1\n\n- Sell more\n"),
    ];
    release(&site, &git, "1.0.0", &files);
    release(&site, &git, "1.0.1", &[]);
    let files = [
        ("ChangeLog-1.0.md", ""),
        ("ChangeLog-1.1.md", "## 1.1.0\n\n- Print receipts\n"),
    ];
    release(&site, &git, "1.1.0", &files);
    has(
        &site.run(&["init"]).succeeds().err,
        &[
            "reads release notes from ChangeLog-[0-9]*.md",
            "Skipped Pro-Changes.md, because its release notes are about another product",
        ],
    );
    assert_eq!(
        [changes(&site, "1.0.0"), changes(&site, "1.0.1")],
        ["Open the till", ""]
    );
}

#[test]
fn a_line_that_the_checkout_moved_to_a_later_patch_is_no_yes_for_the_earlier() {
    let (site, git) = clone();
    for version in ["1.0.1", "1.0.2"] {
        release(
            &site,
            &git,
            version,
            &[(
                "CHANGELOG.md",
                &format!("## {version}\n\n- Escape names (CVE-2024-1000)\n"),
            )],
        );
    }
    site.run(&["init"]).succeeds();
    site.answers("CVE-2024-1000", &[("1.0.1", "unknown"), ("1.0.2", "yes")]);
}

#[test]
fn a_section_that_stayed_open_is_taken_as_its_own_tag_has_it() {
    let (site, git) = clone();
    let open = "## 1.0.0 (unreleased)\n\n- Open the till\n";
    release(&site, &git, "1.0.0", &[("NEWS.md", open)]);
    release(
        &site,
        &git,
        "1.0.1",
        &[("NEWS.md", &format!("{open}- Round it\n"))],
    );
    release(
        &site,
        &git,
        "2.0.0",
        &[("NEWS.md", "## 2.0.0\n\n- Take cards\n")],
    );
    site.run(&["init"]).succeeds();
    assert_eq!(changes(&site, "1.0.0"), "Open the till");
}

#[test]
fn a_fragment_belongs_to_the_first_tag_that_holds_it() {
    let (site, git) = clone();
    let [first, renamed] =
        ["till", "the-till"].map(|it| format!("releasenotes/notes/{it}-0a1b2c3d4e5f6071.yaml"));
    release(
        &site,
        &git,
        "1.0.0",
        &[(&first, "features:\n  - Open the til")],
    );
    let files = [
        (&*first, ""),
        (&renamed, "features:\n  - Open the till"),
        ("releasenotes/notes/b.yaml", "fixes:\n  - Round it"),
    ];
    release(&site, &git, "1.1.0", &files);
    release(
        &site,
        &git,
        "",
        &[(
            "releasenotes/notes/c.yaml",
            "security:\n  - Fix CVE-2024-1000",
        )],
    );
    site.run(&["init"]).succeeds();
    assert_eq!(
        ["1.0.0", "1.1.0", "unreleased"].map(|it| changes(&site, it)),
        ["Open the till", "Round it", "Fix CVE-2024-1000"]
    );
    site.answers("CVE-2024-1000", &[("1.1.0", "no")]);
    site.write("releasenotes/notes/d.yaml", "fixes:\n  - a\n b: [");
    site.run(&["check", "--strict"])
        .fails(&["d.yaml:", "cannot be read"]);
}

#[test]
fn a_changeset_is_an_unreleased_change_of_its_packages() {
    let site = Site::new(&[
        ("packages/cart/package.json", r#"{"name": "@shop/cart"}"#),
        ("packages/cart/CHANGELOG.md", "## 1.0.0\n\n- Add a basket\n"),
        (".changeset/README.md", "Hello"),
        (
            ".changeset/brave-owls.md",
            "---\n\"@shop/cart\": patch\n---\n\nKeep the basket\n",
        ),
    ]);
    site.run(&["init"]).succeeds();
    assert_eq!(strings(&site.export().into(), "package"), ["@shop/cart"; 2]);
    assert_eq!(changes(&site, "unreleased"), "Keep the basket");
}

#[test]
fn packages_that_are_released_together_are_components_of_one_release() {
    let (site, git) = clone();
    let files = [
        ("cart/cart.gemspec", "Gem"),
        (
            "cart/package.json",
            r#"{"name": "cart-scripts", "private": true}"#,
        ),
        (
            "cart/CHANGELOG.md",
            "## Shop 1.0.0 (May 1, 2024)\n\n* Keep the basket\n",
        ),
        ("till/till.gemspec", "Gem"),
        (
            "till/CHANGELOG.md",
            "## Shop 1.0.0 (May 1, 2024)\n\n* No changes.\n",
        ),
    ];
    release(&site, &git, "v1.0.0", &files);
    release(
        &site,
        &git,
        "",
        &[
            ("cart/CHANGELOG.md", "* Empty the basket\n"),
            ("till/CHANGELOG.md", "* Round it\n"),
        ],
    );
    site.run(&["init"]).succeeds();
    let releases = site.export();
    assert_eq!(strings(&releases.clone().into(), "project"), ["shop"; 2]);
    assert_eq!(releases[0]["changes"][0]["components"][0], "cart");
    assert_eq!(changes(&site, "unreleased"), "Empty the basket; Round it");
    lacks(
        &site.built().page("releases/shop/1.0.0/"),
        &["list no changes"],
    );
}

#[test]
fn a_part_of_a_clone_is_refused_with_a_remedy_that_works() {
    let (origin, git) = with_a_branch();
    git.git(&["config", "uploadpack.allowFilter", "true"]);
    for (option, remedy) in [
        (
            "--filter=blob:none",
            "git fetch --refetch --no-filter --tags",
        ),
        ("--depth=1", "git fetch --unshallow --tags"),
    ] {
        let site = Site::new(&[]);
        let url = format!("file://{}", origin.path("").display());
        site.shell(&format!("git clone --quiet {option} '{url}' ."))
            .succeeds();
        has(&site.run(&["init"]).succeeds().err, &[remedy]);
        site.run(&["import", "git"]).fails(&[remedy]);
        has(
            &site
                .shell(&format!("{remedy} && \"$0\" import git"))
                .succeeds()
                .err,
            &["3 tags, 3 with notes"],
        );
    }
}

#[test]
fn init_in_a_shallow_clone_suggests_a_build_only_if_there_are_notes() {
    let shallow_clone_of = |origin: &Site| {
        let site = Site::new(&[]);
        let url = format!("file://{}", origin.path("").display());
        site.shell(&format!("git clone --quiet --depth=1 '{url}' ."))
            .succeeds();
        site
    };
    let (origin, git) = clone();
    release(&origin, &git, "v1.0.0", &[("main.c", "one")]);
    release(&origin, &git, "v1.1.0", &[("main.c", "two")]);
    for (folder, root) in [("", ""), ("site", " --root site")] {
        let site = shallow_clone_of(&origin);
        let init = site.shell(&format!("\"$0\" init {folder}")).succeeds();
        let fetch = "git fetch --unshallow --tags";
        let import = format!("`relsite import git{root}`");
        has(&init.err, &[fetch, &import, "no releases to build"]);
        lacks(&init.err, &["relsite build", "relsite serve"]);
        site.shell(&format!(
            "{fetch} && \"$0\" import git{root} && \"$0\" build --strict{root}"
        ))
        .succeeds();
    }

    let notes = [("CHANGELOG.md", "## 1.2.0\n\n- Take cards\n")];
    release(&origin, &git, "v1.2.0", &notes);
    let site = shallow_clone_of(&origin);
    has(&site.run(&["init"]).succeeds().err, &["`relsite build`"]);
    site.run(&["build"]).succeeds();
}

#[test]
fn a_damaged_file_of_notes_is_named_and_a_newer_one_is_kept() {
    let (site, _) = with_a_branch();
    site.run(&["init"]).succeeds();
    let stored = site.read(NOTES);
    site.write(NOTES, stored.replace('\n', "\r\n"));
    assert_eq!(changes(&site, "1.0.0"), "Open the till");
    site.write(NOTES, stored.replace("from markdown", "<<<<<<< HEAD"));
    site.run(&["check"])
        .fails(&["git.notes:6", "relsite import git"]);
    site.write(NOTES, stored.replace("format 1", "format 99"));
    site.run(&["import", "git"]).fails(&["a newer relsite"]);
}
