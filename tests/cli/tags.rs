//! How tags, commits and notes check each other.

use crate::clones::{changes, clone, release};
use crate::driver::{Site, has, lacks, strings};
use crate::repository::Repository;

/// The work is done first, and then `init` runs beside this changelog.
fn site(changelog: &str, work: impl FnOnce(&Repository)) -> Site {
    let (site, git) = clone();
    work(&git);
    if !changelog.is_empty() {
        site.write("CHANGELOG.md", changelog);
    }
    site.run(&["init"]).succeeds();
    site
}

fn tag_each(git: &Repository, tags: &str) {
    for tag in tags.split(' ') {
        git.commit(&format!("Prepare {tag}"));
        git.tag(tag);
    }
}

fn of_each(site: &Site, key: &str) -> String {
    let values = site
        .export()
        .into_iter()
        .map(|it| it[key].as_str().unwrap_or("-").to_owned());
    values.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_tag_finds_its_release_and_a_stray_one_is_none() {
    for (tags, expected) in [
        ("parent-1.0.0 1.1.0", "parent-1.0.0 1.1.0"),
        ("store-1.0.0 shop-1.1.0", "store-1.0.0 shop-1.1.0"),
        ("1.0.0+18 1.1.0+4", "1.0.0+18 1.1.0+4"),
        (
            "@acme/shop@1.0.0 cart@1.0.0 cart@1.1.0 cart@1.2.0 v1.1.0-stable",
            "@acme/shop@1.0.0 v1.1.0-stable",
        ),
        (
            "B13 v1.0.0 v1.1.0 v0.0.0-nightly-20240502 9.9",
            "v1.0.0 v1.1.0",
        ),
        ("v9.9 v1.0.0 v1.1.0 v1.1.1", "v1.0.0 v1.1.0 v1.1.1"),
        ("v1.0.0 v1.1.0 v1.1.0.1", "v1.0.0 v1.1.0 v1.1.0.1"),
    ] {
        let site = site("## 1.1.0\n- b\n## 1.0.0\n- a", |git| tag_each(git, tags));
        assert_eq!(of_each(&site, "tag"), expected);
    }
}

#[test]
fn the_tags_that_agree_with_the_notes_win() {
    let site = site(
        "## 1.0.1 - 2024-03-05\n- b\n## 1.0.0 - 2024-03-04\n- a",
        |git| {
            tag_each(git, "shop-1.0.0 shop-1.0.1 shop-1.0.2");
            git.wait(60);
            tag_each(git, "1.0.0 1.0.1");
        },
    );
    assert_eq!(of_each(&site, "tag"), "1.0.0 1.0.1");
}

#[test]
fn a_heading_may_name_the_versions_of_other_packages() {
    let site = site(
        "## 1.5.0/0.40.0/0.2.0\n- Print receipts\n## 0.2.0\n- Add a shelf",
        |git| {
            tag_each(git, "v0.2.0");
            git.wait(60);
            tag_each(git, "v1.5.0");
            git.tag("cart/v0.40.0");
        },
    );
    assert_eq!(site.versions(), "0.2.0 1.5.0");
    assert_eq!(changes(&site, "0.2.0"), "Add a shelf");
}

#[test]
fn a_version_past_every_tag_is_unreleased_until_it_gets_another_date() {
    let latest =
        |site: &Site| site.json(&["show", "latest", "--format", "json"])["version"].clone();
    for (heading, expected) in [
        ("1.1.0", "1.0.0"),
        ("1.1.0 - 2099-01-01", "1.0.0"),
        ("1.1.0 - 2024-01-01", "1.1.0"),
    ] {
        let site = site(&format!("## {heading}\n- b\n## 1.0.0\n- a"), |git| {
            tag_each(git, "v1.0.0")
        });
        assert_eq!(latest(&site), expected, "{heading}");
        lacks(&site.run(&["check"]).succeeds().err, &["import git"]);
        site.write("CHANGELOG.md", "## 1.1.0 - 2025-01-01\n- b\n## 1.0.0\n- a");
        assert_eq!(latest(&site), "1.1.0");
        has(
            &site.run(&["check"]).succeeds().err,
            &["relsite import git"],
        );
    }
}

#[test]
fn verbose_check_gives_the_status_that_the_tags_decide() {
    for (changelog, status) in [
        (
            "## 1.1.0\n- b\n## 1.0.0\n- a",
            "status: unreleased, because the version is newer than every git tag",
        ),
        (
            "## 1.0.0 (unreleased)\n- a",
            "status: released, from the git tag",
        ),
    ] {
        let site = site(changelog, |git| tag_each(git, "v1.0.0"));
        let report = site.run(&["check", "--verbose"]).succeeds().out;
        let mut lines = report
            .lines()
            .map(str::trim)
            .skip_while(|it| !it.starts_with("CHANGELOG.md"));
        assert_eq!(lines.find(|it| it.starts_with("status:")), Some(status));
    }
}

#[test]
fn a_date_gives_way_only_to_both_its_tag_and_its_neighbours() {
    let tags = |git: &Repository| tag_each(git, "v1.0.0 v1.1.0");
    let slip = site(
        "## 1.1.0 - 2023-01-02\n- b\n## 1.0.0 - 2024-01-01\n- a",
        tags,
    );
    assert_eq!(of_each(&slip, "date"), "2024-01-01 2024-01-02");
    slip.run(&["check", "--strict"])
        .fails(&["CHANGELOG.md:1", "does not fit its git tag"]);
    let moved = site(
        "## 1.1.0 - 2009-01-02\n- b\n## 1.0.0 - 2008-01-01\n- a",
        tags,
    );
    assert_eq!(of_each(&moved, "date"), "2008-01-01 2009-01-02");
}

#[test]
fn a_tag_that_was_made_late_has_the_date_of_its_commit() {
    let site = site("", |git| {
        let first = git.commit("Open the till");
        tag_each(git, "v1.1.0");
        git.wait(400);
        git.git(&["tag", "--annotate", "--message", "Late", "v1.0.0", &first]);
    });
    assert_eq!(of_each(&site, "date"), "2024-01-01 2024-01-02");
}

#[test]
fn a_number_is_a_pull_request_only_where_something_shows_it() {
    let notes = "## 1.1.0\n- Round once (#12)\n- Print it (#20)\n- Wrap it (#30)\n- Keep it (#40)\n- Tidy (PR #50)\n## 1.0.0\n- a";
    let site = site(notes, |git| {
        tag_each(git, "v1.0.0");
        for message in [
            "Round (#15)\n\nFixes #12",
            "Print (#20)",
            "Keep (#40)",
            "Keep more (#40)",
        ] {
            git.commit(message);
        }
        git.tag("v1.1.0");
    });
    let changes = site.export()[1]["changes"].as_array().unwrap().clone();
    let numbers = changes.iter().map(|it| {
        it["pull_request"]
            .as_str()
            .map_or("-", |it| &it[it.len() - 2..])
    });
    assert_eq!(numbers.collect::<Vec<_>>(), ["15", "20", "-", "-", "50"]);
    for key in ["#12", "#15", "#30", "#40"] {
        site.answers(key, &[("1.0.0", "no"), ("1.1.0", "yes")]);
    }
}

#[test]
fn git_tells_the_numbers_of_a_release_that_was_never_tagged_but_not_of_a_newer_one() {
    let older = "## 1.1.0\n- b\n## 1.0.0\n- Wrap it (#30)";
    let site = site(older, |git| tag_each(git, "v1.1.0"));
    site.write(
        "CHANGELOG.md",
        format!("## 1.2.0\n- Print it (#40)\n{older}"),
    );
    let is_pull_request = |it: &serde_json::Value| it["changes"][0]["pull_request"].is_string();
    assert_eq!(
        Vec::from_iter(site.export().iter().map(is_pull_request)),
        [false, false, true]
    );
}

#[test]
fn a_commit_that_says_it_fixes_a_key_counts_as_a_line_would() {
    let site = site(
        "## 1.0.3\n- d\n## 1.0.2\n- c\n## 1.0.1\n- b\n## 1.0.0\n- a",
        |git| {
            tag_each(git, "v1.0.0");
            git.commit("Escape names (CVE-2024-1000)");
            git.commit("SHOP-7: Round once");
            git.commit("Add a test for CVE-2024-3000");
            let undone = git.commit("Lock the till\n\nFixes #5");
            git.tag("v1.0.1");
            git.commit("Fix CVE-2024-1000 on receipts too");
            git.tag("v1.0.2");
            git.next_day(&["revert", "--no-edit", &undone]);
            git.tag("v1.0.3");
        },
    );
    site.answers(
        "CVE-2024-1000",
        &[("1.0.0", "no"), ("1.0.1", "partly"), ("1.0.2", "yes")],
    );
    site.answers("SHOP-7", &[("1.0.0", "no"), ("1.0.1", "yes")]);
    site.answers("#5", &[("1.0.2", "yes"), ("1.0.3", "no")]);
    site.answers("CVE-2024-3000", &[("1.0.3", "unknown")]);
}

#[test]
fn work_after_the_last_tag_is_in_no_release() {
    let site = site(
        "## 1.0.0\n- Open it (#1)\n- Round it (#2)\n- Escape it (CVE-2024-1000)",
        |git| {
            git.commit("Open it (#1)");
            git.tag("v1.0.0");
            for message in [
                "Round it (#2)",
                "Print it (#3)",
                "Fix CVE-2024-1000",
                "Fix CVE-2024-2000",
            ] {
                git.commit(message);
            }
            git.switch("embargo", "main");
            git.commit("Fix CVE-2024-3000 (#4)");
        },
    );
    for key in ["#2", "#3", "CVE-2024-2000"] {
        site.answers(
            key,
            &[(
                "1.0.0",
                "no: Git shows that the fix was merged after the last tag.",
            )],
        );
    }
    site.answers("CVE-2024-1000", &[("1.0.0", "unknown")]);
    lacks(
        &site.read("content/shop/git.history"),
        &["CVE-2024-3000", "#4"],
    );
    has(
        &site.run(&["build"]).succeeds().err,
        &["1.0.0 list #2, but git shows that this change was merged after the last tag"],
    );
    site.publishes_none_of(&["cve-2024-2000"]);
}

#[test]
fn a_stream_that_holds_all_the_work_of_a_patch_has_its_every_line() {
    for (other_work, expected) in [(None, "yes"), (Some("Escape more"), "likely")] {
        let (site, git) = clone();
        release(&site, &git, "v1.0.0", &[("version", "1.0.0")]);
        let fix = git.commit("Escape names");
        tag_each(&git, "v1.1.0");
        git.switch("stable", "v1.0.0");
        git.next_day(&["cherry-pick", &fix]);
        other_work.map(|title| git.commit(title));
        site.write("version", "1.0.1");
        git.next_day(&["commit", "--all", "--message", "1.0.1"]);
        git.tag("v1.0.1");
        site.write("CHANGELOG.md", "## 1.1.0 - 2024-01-09\n- c\n## 1.0.1 - 2024-01-08\n- Mend CVE-2024-1000, a leak (CVE-2024-1000)\n## 1.0.0\n- a");
        site.run(&["init"]).succeeds();
        site.answers("CVE-2024-1000", &[("1.1.0", expected)]);
    }
}

#[test]
fn with_no_notes_a_commit_is_listed_beside_the_pull_requests() {
    let site = site("", |git| {
        git.commit("Open the till (#1)");
        git.commit("Refuse a forged coupon");
        git.tag("v1.0.0");
    });
    let releases = site.export();
    let mut listed = strings(&releases[0]["changes"], "text");
    listed.sort();
    assert_eq!(listed, ["Open the till", "Refuse a forged coupon"]);
}

#[test]
fn an_alias_of_ssh_is_no_host() {
    for (remote, expected) in [
        (
            "git@github.com-work:acme/shop.git",
            "\nrepository = \"https://github.com/acme/shop\"",
        ),
        (
            "ssh://git@git.example.org:2222/acme/shop.git",
            "\nrepository = \"https://git.example.org/acme/shop\"",
        ),
        ("git@work:acme/shop.git", "# repository ="),
    ] {
        let site = site("## 1.0.0\n- a", |git| {
            _ = git.git(&["remote", "set-url", "origin", remote])
        });
        has(&site.read("config.toml"), &[expected]);
    }
}
