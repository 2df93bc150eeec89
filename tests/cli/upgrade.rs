//! What `relsite diff` calls lost, and what it puts first.

use expect_test::expect_file;
use serde_json::json;

use crate::driver::{Site, has, lacks, strings};

#[test]
fn only_what_came_after_the_cut_is_missing() {
    let result = Site::of_case("old-fix-in-a-new-stream").diff("1.2.2", "1.3.0");
    assert_eq!(
        strings(&result["missing"], "text"),
        ["Stop the till from freezing"]
    );
    assert_eq!(
        strings(&result["unconfirmed"], "text"),
        ["Clear passwords after use, CVE-2021-11111"]
    );
}

#[test]
fn a_late_patch_without_dates_is_lost_and_found_again() {
    let site = Site::of_case("undated-late-patch");
    let fix = ["Reject oversized cookies, CVE-2025-44444"];
    assert_eq!(
        strings(&site.diff("1.2.1", "1.3.0")["missing"], "text"),
        fix
    );
    assert_eq!(strings(&site.diff("1.3.0", "1.3.1")["added"], "text"), fix);
}

#[test]
fn undated_patches_on_the_way_are_probably_added() {
    let result =
        Site::of("## 1.1.0\n- Weigh fruit\n## 1.0.1\n### Breaking\n- Count coins\n## 1.0.0")
            .diff("1.0.0", "1.1.0");
    let added = result["added"].as_array().unwrap().iter();
    let added: Vec<_> = added
        .map(|it| (it["text"].as_str().unwrap(), it["probable"] == true))
        .collect();
    assert_eq!(added, [("Count coins", true), ("Weigh fruit", false)]);
    assert_eq!(strings(&result["actions"], "text"), ["Count coins"]);
}

#[test]
fn a_backport_with_a_typo_is_no_loss() {
    let result = Site::of_case("typo-backport").diff("1.2.1", "1.3.0");
    assert_eq!(
        (
            &result["missing"],
            &result["added"][0]["already_backported"]
        ),
        (&json!([]), &json!(true))
    );
}

#[test]
fn dependency_lines_are_versions() {
    let site = Site::of_case("older-bump-missing");
    let result = site.diff("1.2.1", "1.3.0");
    assert_eq!(
        result["bundled"],
        json!([{ "name": "example.org/net", "from": "v0.8.0", "to": "v0.13.0" }])
    );
    assert_eq!(
        [&result["missing"], &result["unconfirmed"], &result["added"]],
        [&json!([]); 3]
    );
    has(
        &site.built().page("releases/shop/1.2.0/"),
        &["<td>example.org/net<td>v0.7.0"],
    );
    assert_eq!(
        Site::of_case("removed-dependency").diff("1.2.0", "1.2.1")["bundled"],
        json!([
            { "name": "example.org/new", "from": null, "to": "v1.0.0" },
            { "name": "example.org/old", "from": "v2.0.0", "to": null },
        ])
    );
}

#[test]
fn a_change_has_its_gravest_category_and_its_final_words() {
    let result = Site::of_case("urgent-note-demoted").diff("1.2.0", "1.3.0");
    let text = "The old disk driver is gone. Move your volumes before you upgrade.";
    assert_eq!(
        (&result["added"][0]["category"], &result["added"][0]["text"]),
        (&json!("breaking"), &json!(text))
    );
    assert_eq!(
        result["actions"],
        json!([{
            "kind": "breaking", "project": "shop", "version": "1.3.0", "text": text, "url": "releases/shop/1.3.0/#pr-20",
            "pull_request": "https://github.com/acme/app/pull/20", "stop": "1.3.0", "repeated_up_to": null,
        }])
    );
}

#[test]
fn prose_under_a_breaking_heading_and_a_warning_block_are_actions() {
    let result = Site::of_case("upgrade-prose-dropped").diff("1.0.0", "2.0.0");
    assert_eq!(strings(&result["actions"], "kind"), ["breaking", "warning"]);
    assert_eq!(
        result["actions"][0]["url"],
        "releases/shop/2.0.0/#breaking-changes"
    );
}

#[test]
fn a_pull_request_that_opens_with_remove_is_no_action() {
    let site = Site::in_repository(
        "## 1.1.0\n- Remove a lock (#4)\n- Removed the fax form\n### Removed\n- The till (#5)\n## 1.0.0",
    );
    assert_eq!(
        strings(&site.diff("1.0.0", "1.1.0")["actions"], "text"),
        ["Removed the fax form", "The till"]
    );
}

fn long_way() -> Site {
    let site = Site::of_case("long-way");
    site.write(
        "content/shop/CHANGELOG.toml",
        include_str!("../fixtures/answers/long-way.toml"),
    );
    site
}

#[test]
fn a_report_opens_with_what_to_act_on() {
    let site = long_way();
    let printed = |options: &[&str]| {
        site.run(&[&["diff", "1.0.2", "2.1.0"], options].concat())
            .succeeds()
            .out
    };
    expect_file!["../fixtures/answers/long-way.txt"].assert_eq(&printed(&["--fold", "always"]));
    expect_file!["../fixtures/answers/long-way.markdown"]
        .assert_eq(&printed(&["--format", "markdown"]));
    has(&printed(&[]), &["Fix door 11"]);
}

#[test]
fn a_filter_says_what_it_hides() {
    let site = long_way();
    let printed = site
        .run(&[
            "diff",
            "1.0.2",
            "2.1.0",
            "--category",
            "Fixed",
            "--component",
            "till",
        ])
        .succeeds()
        .out;
    has(
        &printed,
        &[
            "Filtered by component till and category fixed. Hidden:",
            "1 missing",
            "This upgrade loses 1 security fix.",
        ],
    );
    lacks(
        printed.split("Hidden:").next().unwrap(),
        &["missing change"],
    );
    lacks(&printed, &["has and 2.1.0 does not"]);
    has(
        &printed,
        &["Advisories that would apply to you", "- CVE-2025-3000"],
    );
    let result = site.json(&[
        "diff",
        "1.0.2",
        "2.1.0",
        "--category",
        "fixed",
        "--format",
        "json",
    ]);
    assert_eq!(result["filter"]["hides"]["security_losses"], 1);
}
