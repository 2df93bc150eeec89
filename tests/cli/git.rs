//! `relsite import git`, and what the site makes of the history.

use serde_json::{Value, json};

use crate::driver::{Site, has, lacks, strings};
use crate::repository::Repository;

const FILE: &str = "content/shop/git.history";

fn import(site: &Site) {
    site.run(&["import", "git", "clone"]).succeeds();
}

fn release(site: &Site, version: &str) -> Value {
    site.export()
        .into_iter()
        .find(|it| it["version"] == version)
        .expect(version)
}

/// 1.0.0, then what `work` does, then 1.1.0 on the main line. `work` begins there, and `stable` is the branch of 1.0.
fn two_streams(changelog: &str, work: impl FnOnce(&Repository)) -> (Site, Repository) {
    let site = Site::in_repository(changelog);
    let git = Repository::beside(&site);
    git.commit("Open the shop (#1)");
    git.tag("v1.0.0");
    git.git(&["branch", "stable"]);
    work(&git);
    git.switch("main", "");
    git.commit("Add a dark theme (#50)");
    git.git(&["tag", "--annotate", "--message", "The second", "v1.1.0"]);
    import(&site);
    (site, git)
}

/// Only the patch's notes list the fix, as its backport #20.
const BACKPORT: &str =
    "## 1.1.0\n- Add a dark theme (#50)\n## 1.0.1\n- Close CVE-2024-1000 (#20)\n## 1.0.0";

#[test]
fn each_sign_of_a_copy_turns_likely_into_yes() {
    type Backport = fn(&Repository, &str);
    let backports: [Backport; 6] = [
        |git, original| {
            _ = git.pull_request(20, "fix", "Other words", || {
                _ = git.next_day(&["cherry-pick", original])
            })
        },
        |git, original| {
            _ = git.commit(&format!(
                "Redo it (#20)\n\n(cherry picked from commit {original})"
            ))
        },
        |git, _| {
            _ = git.pull_request(20, "cherry-pick-10-to-stable", "Other words", || {
                _ = git.commit("Redo it")
            })
        },
        |git, _| _ = git.commit("Backport of #10 (#20)"),
        |git, _| _ = git.commit("Check cookies (#10) (#20)"),
        |git, original| {
            git.git(&["cherry-pick", "--no-commit", original]);
            git.next_day(&["commit", "--message", "The same patch in other words (#20)"]);
        },
    ];
    for backport in backports {
        let (site, _) = two_streams(BACKPORT, |git| {
            let original = git.commit("Check cookies (#10)");
            git.switch("stable", "");
            backport(git, &original);
            git.tag("v1.0.1");
        });
        site.answers(
            "CVE-2024-1000",
            &[
                ("1.1.0", "yes: Git shows that 1.1.0 has the fix"),
                ("1.0.0", "no"),
            ],
        );
        site.answers(
            "#10",
            &[
                ("1.0.1", "yes: Git shows"),
                ("1.0.0", "no: Git shows the fix only in the later 1.0.1."),
            ],
        );
        let result = site.diff("1.0.1", "1.1.0");
        assert_eq!(
            [
                &result["missing"],
                &result["unconfirmed"],
                &result["guesses"]
            ],
            [&json!([]); 3]
        );
        assert_eq!(
            release(&site, "1.0.1")["changes"][0]["backport_of"],
            "https://github.com/acme/shop/pull/10"
        );
        std::fs::remove_file(site.path(FILE)).unwrap();
        site.answers("CVE-2024-1000", &[("1.1.0", "likely")]);
    }
}

#[test]
fn two_backports_of_an_unlisted_original_are_not_backports_of_each_other() {
    let (site, git) = two_streams(
        &format!("## 1.1.1\n- Refuse big cookies (#61)\n{BACKPORT}"),
        |git| {
            git.switch("stable", "");
            git.commit("Backport of #10 (#20)");
            git.tag("v1.0.1");
        },
    );
    git.commit("Backport of #10 (#61)");
    git.tag("v1.1.1");
    import(&site);
    site.answers("CVE-2024-1000", &[("1.1.0", "no"), ("1.1.1", "yes")]);
    assert_eq!(
        release(&site, "1.0.1")["changes"][0]["backport_of"],
        "https://github.com/acme/shop/pull/10"
    );
    has(&site.built().page("releases/shop/1.0.1/"), &["same as #61"]);
}

#[test]
fn no_copy_is_no_proof_of_a_loss() {
    let (site, git) = two_streams(
        &format!("## 1.0.2\n- Round the total (#60)\n{BACKPORT}"),
        |git| {
            git.switch("stable", "");
            git.commit("Check cookies by hand (#20)");
            git.tag("v1.0.1");
        },
    );
    git.switch("stable", "");
    git.commit("Round the total (#60)");
    git.tag("v1.0.2");
    import(&site);
    let result = site.diff("1.0.2", "1.1.0");
    assert_eq!(
        strings(&result["unconfirmed"], "text"),
        ["Close CVE-2024-1000"]
    );
    assert_eq!(strings(&result["missing"], "text"), ["Round the total"]);
    assert_eq!(release(&site, "1.1.0")["previous"], "1.0.0");
}

#[test]
fn a_backport_of_two_fixes_does_not_make_one_pass_for_the_other() {
    let site = Site::in_repository(
        "## 1.1.1\n- Close CVE-2024-2000 (#11)\n## 1.1.0\n## 1.0.1\n- Take two fixes (#20)\n## 1.0.0",
    );
    let git = Repository::beside(&site);
    git.commit("Open the shop (#1)");
    git.tag("v1.0.0");
    let first = git.commit("Check cookies (#10)");
    git.tag("v1.1.0");
    let second = git.commit("Check headers (#11)");
    git.tag("v1.1.1");
    git.switch("stable", "v1.0.0");
    git.pull_request(20, "both", "Take two fixes", || {
        _ = git.next_day(&["cherry-pick", "-x", &first, &second])
    });
    git.tag("v1.0.1");
    import(&site);
    site.answers("CVE-2024-2000", &[("1.0.1", "yes"), ("1.1.0", "no")]);
    site.answers("#20", &[("1.1.0", "no"), ("1.1.1", "yes")]);
}

#[test]
fn a_branch_that_was_merged_back_is_followed() {
    let (site, _) = two_streams(
        "## 1.1.0\n### Changes since 1.0.0\n## 1.0.1\n- Close CVE-2024-1000\n## 1.0.0",
        |git| {
            git.switch("stable", "");
            git.commit("Check cookies");
            git.tag("v1.0.1");
            git.switch("main", "");
            git.next_day(&["merge", "--no-ff", "--no-edit", "stable"]);
        },
    );
    assert_eq!(release(&site, "1.1.0")["previous"], "1.0.1");
    site.answers(
        "CVE-2024-1000",
        &[("1.1.0", "yes: The notes of 1.0.1 list the fix.")],
    );
    has(&site.built().page("releases/shop/1.1.0/"), &["(from Git)"]);
}

#[test]
fn what_a_stream_got_after_it_left_the_main_line_is_not_inherited() {
    let site =
        Site::in_repository("## 1.1.0\n## 1.0.0\n- Open the shop (#1)\n- Close CVE-2024-1000 (#3)");
    let git = Repository::beside(&site);
    git.commit("Open the shop (#1)");
    git.switch("stable", "main");
    git.commit("Check cookies (#3)");
    git.tag("v1.0.0");
    git.switch("main", "");
    git.commit("Add a dark theme (#50)");
    git.tag("v1.1.0");
    import(&site);
    assert_eq!(release(&site, "1.1.0")["previous"], "1.0.0");
    site.answers("#1", &[("1.1.0", "yes")]);
    site.answers("CVE-2024-1000", &[("1.1.0", "likely")]);
    assert_eq!(
        strings(&site.diff("1.0.0", "1.1.0")["unconfirmed"], "text"),
        ["Close CVE-2024-1000"]
    );
}

#[test]
fn a_revert_counts_whether_or_not_the_notes_tell_of_it() {
    for told in ["", "- SHOP-1: Back out the cache (#6)"] {
        let site = Site::in_repository(&format!(
            "## 1.0.3\n## 1.0.2\n{told}\n## 1.0.1\n- SHOP-1: Cache prices (#5)"
        ));
        let git = Repository::beside(&site);
        git.commit("Open the shop (#1)");
        let merge = git.pull_request(5, "cache", "Cache prices", || _ = git.commit("Add a cache"));
        git.tag("v1.0.1");
        let undo = |number, branch, merge: &str| {
            git.pull_request(number, branch, "Undo it", || {
                _ = git.next_day(&["revert", "--no-edit", "-m1", merge])
            })
        };
        let revert = undo(6, "undo", &merge);
        git.tag("v1.0.2");
        undo(7, "redo", &revert);
        git.tag("v1.0.3");
        import(&site);
        site.answers(
            "SHOP-1",
            &[("1.0.1", "yes"), ("1.0.2", "no"), ("1.0.3", "yes")],
        );
        assert_eq!(
            strings(&site.diff("1.0.1", "1.0.2")["reverted"], "text"),
            ["Cache prices"]
        );
        assert_eq!(site.diff("1.0.1", "1.0.3")["reverted"], json!([]));
        has(
            &site.built().page("issues/shop-1.html"),
            &["<b>Reverted in 1.0.2.</b> <b>Restored in 1.0.3.</b>"],
        );
    }
}

#[test]
fn a_revert_on_a_branch_leaves_the_main_line_alone() {
    let (site, _) = two_streams(
        "## 1.1.0\n## 1.0.1\n- Revert #1: it leaks (#6)\n## 1.0.0\n- SHOP-1: Open the shop (#1)",
        |git| {
            git.switch("stable", "");
            git.pull_request(6, "undo", "Undo it", || {
                _ = git.next_day(&["revert", "--no-edit", "v1.0.0"])
            });
            git.tag("v1.0.1");
        },
    );
    site.answers("SHOP-1", &[("1.0.1", "no"), ("1.1.0", "yes")]);
}

#[test]
fn rebased_work_is_tied_by_its_commit_or_its_title() {
    let site = Site::in_repository("## 1.1.0\n## 1.0.0");
    let git = Repository::beside(&site);
    git.commit("Open the shop");
    git.tag("1.0.0");
    let originals = [
        git.commit("Check cookies"),
        git.commit("fix(till): round the total"),
    ];
    git.tag("1.1.0");
    git.switch("stable", "1.0.0");
    let copies = originals
        .clone()
        .map(|original| git.next_day(&["cherry-pick", &original]));
    git.tag("1.0.1");
    let link = format!(
        "[{:.7}](https://github.com/acme/shop/commit/{0})",
        copies[0]
    );
    site.write(
        "content/shop/1.0.1.md",
        format!("- Close CVE-2024-1000 ({link})\n- **till:** Round the total (#21)"),
    );
    import(&site);
    for key in ["CVE-2024-1000", "#21", &copies[0], &originals[1][..8]] {
        site.answers(key, &[("1.1.0", "yes"), ("1.0.0", "no")]);
    }
    for hash in [&originals[0], &copies[0], &copies[0][..7]] {
        assert_eq!(
            site.json(&["search", hash, "--json"])["results"][0]["text"],
            "Close CVE-2024-1000"
        );
    }
}

#[test]
fn git_outranks_the_notes_and_check_says_so() {
    let changelog = "## 1.1.1 (TBC)\n## 1.1.0 - 2020-02-02\n### Changes since 1.0.1\n- Close CVE-2024-2000 (#70)\n\
                     ## 1.0.1\n- Close CVE-2024-1000 (#20)\n## 1.0.0";
    let (site, git) = two_streams(changelog, |git| {
        git.switch("stable", "");
        git.commit("Check cookies (#20)");
        git.tag("v1.0.1");
    });
    git.commit("Check headers (#70)");
    git.tag("v1.1.1");
    import(&site);
    site.run(&["check", "--strict"]).fails(&[
        "the release notes say that 1.1.0 follows 1.0.1, but git shows that 1.1.0 follows 1.0.0 and does not contain #20",
        "1.1.0 list #70, but git shows that this change first shipped in 1.1.1",
        "the release notes mark 1.1.1 as unreleased, but git has a tag for that version",
    ]);
    site.answers(
        "CVE-2024-2000",
        &[
            ("1.1.0", "no: Git shows the fix only in the later 1.1.1."),
            ("latest", "yes"),
        ],
    );
    assert_eq!(
        ["1.0.1", "1.1.0"].map(|it| release(&site, it)["date"].take()),
        ["2024-01-02", "2020-02-02"]
    );
    site.write(
        "content/shop/CHANGELOG.toml",
        "releases.\"1.1.0\".previous = \"1.0.1\"",
    );
    site.answers("CVE-2024-1000", &[("1.1.0", "yes")]);
}

#[test]
fn a_link_to_an_issue_is_a_pull_request_where_git_shows_one() {
    let link = |number| format!("[#{number}](https://github.com/acme/shop/issues/{number})");
    let (site, _) = two_streams(
        &format!(
            "## 1.1.0\n- add a dark theme ({}), closes {}",
            link(50),
            link(49)
        ),
        |_| {},
    );
    let change = &release(&site, "1.1.0")["changes"][0];
    assert_eq!(
        (&change["pull_request"], &change["issues"]),
        (
            &json!("https://github.com/acme/shop/pull/50"),
            &json!(["acme/shop#49"])
        )
    );
}

#[test]
fn a_tag_with_no_notes_is_a_release_that_says_so() {
    let (site, _) = two_streams("## 1.0.0\n- Open the shop (#1)", |_| {});
    let bare = release(&site, "1.1.0");
    assert_eq!(
        (&bare["has_notes"], &bare["tag"], &bare["changes"]),
        (&json!(false), &json!("v1.1.0"), &json!([]))
    );
    assert_eq!(
        site.diff("1.0.0", "1.1.0")["without_notes"],
        json!(["1.1.0"])
    );
    site.write("content/shop/project.toml", "changes_from_git = true");
    site.run(&["check", "--strict"])
        .fails(&["imported without commit and pull request titles"]);
    import(&site);
    assert_eq!(
        strings(&release(&site, "1.1.0")["changes"], "text"),
        ["Add a dark theme"]
    );
    assert_eq!(
        release(&site, "1.0.0")["changes"].as_array().unwrap().len(),
        1
    );
    let site = site.built();
    has(
        &site.page("releases/shop/1.1.0/"),
        &["a Git tag, but no notes"],
    );
    assert!(
        site.output()
            .keys()
            .all(|name| !name.contains("git.history"))
    );
}

#[test]
fn a_patch_with_no_notes_may_have_a_fix_that_git_cannot_tell() {
    let (site, _) = two_streams(
        "## 1.1.0\n- Close CVE-2024-1000\n- Close CVE-2024-2000 (#50)\n## 1.0.0",
        |git| {
            git.switch("stable", "");
            git.commit("Check cookies (#20)");
            git.tag("v1.0.1");
        },
    );
    site.write(
        "content/shop/CHANGELOG.toml",
        "releases.\"1.1.0\".date = 2024-01-02",
    );
    site.answers(
        "CVE-2024-1000",
        &[
            ("1.0.0", "no"),
            ("1.0.1", "unknown: No notes up to this version list the fix"),
        ],
    );
    site.answers("CVE-2024-2000", &[("1.0.1", "no")]);
}

#[test]
fn a_draft_keeps_its_tag_out_of_the_site() {
    let (site, _) = two_streams("## 1.0.0", |_| {});
    site.write(
        "content/shop/1.1.0.md",
        "+++\ndraft = true\n+++\n- Close CVE-2024-1000",
    );
    assert_eq!(strings(&site.export().into(), "version"), ["1.0.0"]);
}

#[test]
fn a_repository_with_only_tags_gets_a_site_and_its_messages_stay_text() {
    let site = Site::new(&[]);
    let git = Repository::at(site.path(""));
    git.git(&[
        "remote",
        "add",
        "origin",
        "https://ada:secret@github.com/acme/shop.git",
    ]);
    git.commit("<script>alert(1)</script> **x** [y](javascript:z) for ada@example.org \u{1b}[2J (#1)\n\ntag v9 9 ~ 0123456789ab");
    git.tag("v1.0.0");
    site.run(&["init"]).succeeds();
    lacks(
        &site.read("content/shop/git.history"),
        &["@", "secret", "\u{1b}", "v9"],
    );
    let page = site.built().page("releases/shop/1.0.0/");
    has(
        &page,
        &[
            "&lt;script&gt;alert(1)&lt;/script&gt; **x** [y](javascript:z)",
            "https://github.com/acme/shop/pull/1",
        ],
    );
}

#[test]
fn tags_of_a_monorepo_go_to_their_packages() {
    let site = Site::new(&[
        ("content/shop/cart/CHANGELOG.md", "## 1.0.0"),
        ("content/shop/till/CHANGELOG.md", "## 1.0.0"),
    ]);
    let git = Repository::beside(&site);
    for tag in [
        "@acme/cart@1.0.0",
        "till-v1.0.0",
        "packages/cart/v1.1.0",
        "fax-v1.0.0",
        "nightly",
    ] {
        git.commit(tag);
        git.tag(tag);
    }
    site.run(&["import", "git", "clone", "--project", "shop/cart"])
        .succeeds();
    let found: Vec<_> = site
        .export()
        .iter()
        .map(|it| format!("{} {} {}", it["project"], it["version"], it["date"]).replace('"', ""))
        .collect();
    assert_eq!(
        found,
        [
            "shop/cart 1.0.0 2024-01-01",
            "shop/cart 1.1.0 2024-01-03",
            "shop/till 1.0.0 2024-01-02"
        ]
    );
}

#[test]
fn the_file_is_the_same_for_a_bare_clone_and_a_release_only_adds_to_it() {
    let (site, git) = two_streams("## 1.1.0\n## 1.0.0", |_| {});
    let first = site.read(FILE);
    git.git(&["clone", "--bare", ".", "../bare.git"]);
    site.run(&["import", "git", "bare.git"]).succeeds();
    assert_eq!(site.read(FILE), first);

    site.write("content/shop/1.1.1.md", "- Close CVE-2024-1000 (#60)");
    has(
        &site.run(&["check", "--strict"]).succeeds().err,
        &["is out of date: it has no tag for 1.1.1"],
    );
    site.answers(
        "CVE-2024-1000",
        &[("1.1.1", "yes: The notes of 1.1.1 list the fix")],
    );
    git.commit("Check cookies (#60)");
    git.tag("v1.1.1");
    import(&site);
    assert_eq!(
        site.read(FILE)
            .strip_prefix(&first)
            .unwrap()
            .lines()
            .count(),
        4
    );
    lacks(&site.run(&["check"]).err, &["out of date"]);
}

#[test]
fn what_cannot_be_imported_is_named_and_the_old_file_stays() {
    let (site, git) = two_streams("## 1.1.0\n## 1.0.0", |_| {});
    let good = site.read(FILE);
    git.git(&[
        "clone",
        "--depth=1",
        &format!("file://{}", git.folder.display()),
        "../shallow",
    ]);
    git.git(&["clone", "--no-tags", ".", "../untagged"]);
    for (folder, saying) in [
        (
            "shallow",
            ["is a shallow clone", "git fetch --unshallow --tags"],
        ),
        ("untagged", ["has no tags", "git fetch --tags"]),
        (
            "content",
            ["is not a git repository", "the path of a local clone"],
        ),
        (
            "nowhere",
            ["is not a git repository", "the path of a local clone"],
        ),
    ] {
        site.run(&["import", "git", folder]).fails(&saying);
        assert_eq!(site.read(FILE), good);
    }
    site.run(&["import", "git", "clone", "--project", "shoo"])
        .fails(&["did you mean `shop`?"]);

    let newer = good.replace("format 2", "format 3");
    site.write(FILE, &newer);
    for command in [&["import", "git", "clone"][..], &["build"]] {
        site.run(command)
            .fails(&["git.history:2", "a newer relsite", "upgrade relsite"]);
    }
    assert_eq!(site.read(FILE), newer);

    site.write(FILE, good.replace("follows", "<<<<<<<"));
    site.run(&["build"])
        .fails(&["git.history:8", "damaged", "relsite import git"]);
    import(&site);
    let releases = site.export();
    site.write(FILE, format!("\u{feff}{}", good.replace('\n', "\r\n")));
    assert_eq!(site.export(), releases);
}
