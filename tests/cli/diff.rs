//! Backports, reverts, and `relsite diff`.

use serde_json::json;

use crate::driver::{Site, has, oc_site, strings};

/// The number of the original of a change in 1.0.1, given the changes of 1.1.0 and its date.
fn original_of(
    backport: (&str, &str, u32),
    newer: &[(&str, &str, u32)],
    date: &str,
) -> Option<u32> {
    let site = oc_site(&[
        ("1.0.0", "0.9.0", "2024-01-01", &[]),
        ("1.0.1", "1.0.0", "2024-03-01", &[backport]),
        ("1.1.0", "1.0.0", date, newer),
    ]);
    Some(
        site.export()[1]["changes"][0]["backport_of"]
            .as_str()?
            .rsplit('/')
            .next()?
            .parse()
            .unwrap(),
    )
}

#[test]
fn a_backport_is_joined_by_its_title_its_wording_or_a_quoted_key() {
    let newer = [("SHOP-1", "Keep the basket on reload", 10)];
    for title in [
        "[release-1.0] keep the basket on reload",
        "Automated cherry pick of #10: other words",
        "Other words (backport of #10)",
        "SHOP-1: the same fix for old baskets",
    ] {
        assert_eq!(
            original_of(("SHOP-2", title, 12), &newer, "2024-02-01"),
            Some(10),
            "{title}"
        );
    }
}

#[test]
fn routines_and_distant_look_alikes_do_not_fuse() {
    let routine = "Update Konflux references";
    assert_eq!(
        original_of(("", routine, 12), &[("", routine, 10)], "2024-02-01"),
        None
    );
    let title = "Keep the basket on reload";
    assert_eq!(
        original_of(("", title, 12), &[("", title, 900)], "2027-02-01"),
        None
    );
}

#[test]
fn another_scope_or_a_revert_is_no_original() {
    let backport = ("", "cart: round the total down", 12);
    assert_eq!(
        original_of(backport, &[("", "Round the total down", 10)], "2024-02-01"),
        Some(10)
    );
    for title in [
        "till: round the total down",
        "Revert \"cart: round the total down\"",
    ] {
        assert_eq!(
            original_of(backport, &[("", title, 10)], "2024-02-01"),
            None,
            "{title}"
        );
    }
}

#[test]
fn an_upgrade_adds_marks_and_misses() {
    let site = Site::example();
    let result = site.diff("v2.3.3", "2.4.0");
    assert_eq!(
        strings(&result["missing"], "text"),
        ["[release-2.3] Limit the size of header frames (CVE-2025-99101)"]
    );
    assert_eq!(result["added"][0]["category"], "breaking");
    let had = result["added"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|change| change["already_backported"] == true);
    assert_eq!(
        had.map(|change| &change["issues"][0]).collect::<Vec<_>>(),
        ["FERRY-347", "FERRY-351", "FERRY-412"]
    );
    assert_eq!(
        result["bundled"][0],
        json!({ "name": "Kubernetes", "from": "1.31.8", "to": "1.32.2" })
    );
    assert_eq!(
        (&result["images_removed"], &result["gaps"]),
        (&json!(["legacy-proxy"]), &json!([]))
    );
    assert_eq!(site.diff("2.3.3", "2.4.1")["missing"], json!([]));

    let router = site.json(&[
        "diff",
        "2.3.0",
        "2.3.2",
        "--component",
        "router",
        "--format",
        "json",
    ]);
    assert_eq!(router["added"].as_array().unwrap().len(), 2);
    has(
        &site.run(&["diff", "2.3.3", "2.4.0"]).out,
        &[
            "Changes that 2.3.3 has and 2.4.0 does not (1)",
            "you have it already, as a backport",
        ],
    );
    has(
        &site
            .run(&["diff", "2.3.3", "2.4.0", "--format", "markdown"])
            .out,
        &["## New changes", "\\[release-2.3\\]"],
    );
}

#[test]
fn reverts_count_through_reverts_of_reverts() {
    let site = oc_site(&[
        (
            "1.0.0",
            "0.9.0",
            "2024-01-01",
            &[("SHOP-1", "Cache prices", 1)],
        ),
        (
            "1.0.1",
            "1.0.0",
            "2024-01-02",
            &[("", "Revert \"SHOP-1: Cache prices\"", 2)],
        ),
        (
            "1.0.2",
            "1.0.1",
            "2024-01-03",
            &[("", "Revert \"Revert \"SHOP-1: Cache prices\"\"", 3)],
        ),
    ]);
    assert_eq!(
        strings(&site.diff("1.0.0", "1.0.1")["reverted"], "text"),
        ["Cache prices"]
    );
    assert_eq!(site.diff("1.0.0", "1.0.2")["reverted"], json!([]));
    has(
        &site.built().page("issues/shop-1.html"),
        &["<b>Reverted in 1.0.1.</b> <b>Restored in 1.0.2.</b>"],
    );
}

#[test]
fn a_release_that_the_archive_lacks_is_a_gap() {
    let site = oc_site(&[
        ("1.0.0", "0.9.0", "2024-01-01", &[]),
        ("1.0.2", "1.0.1", "2024-01-03", &[("", "a", 3)]),
    ]);
    assert_eq!(site.diff("1.0.0", "1.0.2")["gaps"], json!(["1.0.1"]));
    has(
        &site.run(&["diff", "1.0.0", "1.0.2"]).out,
        &["This archive has no notes for 1.0.1,"],
    );
}

#[test]
fn equal_reversed_unknown_and_ambiguous_versions_get_an_answer() {
    let site = Site::example();
    has(
        &site.run(&["diff", "2.3.0", "2.3.0"]).succeeds().out,
        &["the same release"],
    );
    has(
        &site.run(&["diff", "2.4.1", "2.4.0"]).succeeds().out,
        &["downgrade", "Changes that 2.4.1 has and 2.4.0 does not (2)"],
    );
    site.run(&["diff", "2.3.0", "2.4.0-rd.1"])
        .fails(&["not found in this archive", "did you mean `2.4.0-rc.1`?"]);
    site.run(&["diff", "1.0.0", "1.0.1"])
        .fails(&["--project", "ferryctl, tidewatch"]);
    site.run(&["diff", "1.0.0", "1.0.1", "--project", "tidewatch"])
        .succeeds();
}
