//! Regressions and known issues have ranges.

use serde_json::{Value, json};

use crate::driver::{Site, has, lacks};

/// "INTRODUCED FIXED", for each regression that the target has and the start lacks.
fn ranges(site: &Site, from: &str, to: &str) -> Vec<String> {
    let found = site.diff(from, to);
    let range = |it: &Value| format!("{} {}", it["introduced_in"], it["fixed_in"]).replace('"', "");
    found["regressions"]
        .as_array()
        .unwrap()
        .iter()
        .map(range)
        .collect()
}

/// Two streams, in which `fix` is the line that ends the regression.
fn with_fix(fix: &str) -> Site {
    Site::in_repository(&format!(
        "## 2.2.1 - 2025-06-01\n- {fix} (#30)\n## 2.2.0 - 2025-05-01\n- Coupons (#20)\n\
         ## 2.1.2 - 2025-06-01\n- {fix} (#31)\n## 2.1.1 - 2025-04-01\n- Refunds (#15)\n\
         ## 2.1.0 - 2025-03-01\n- Cache the prices (#12)\n## 2.0.0 - 2025-02-01\n- Begin (#1)\n"
    ))
}

#[test]
fn a_range_begins_at_a_version_or_a_pull_request_and_ends_at_the_fix_in_each_stream() {
    for cause in ["introduced in 2.1.0", "in Shop v2.1", "caused by #12"] {
        let site = with_fix(&format!("Fix stale prices, a regression {cause}"));
        assert_eq!(ranges(&site, "2.0.0", "2.1.1"), ["2.1.0 2.1.2"], "{cause}");
        assert_eq!(ranges(&site, "2.1.2", "2.2.0"), ["2.1.0 2.2.1"], "{cause}");
        for (from, to) in [
            ("2.0.0", "2.1.2"),
            ("2.0.0", "2.2.1"),
            ("2.1.0", "2.2.0"),
            ("2.1.0", "2.0.0"),
        ] {
            assert_eq!(ranges(&site, from, to), [""; 0], "{cause}, {from} to {to}");
        }
    }
}

#[test]
fn what_is_no_earlier_release_of_the_project_begins_no_range() {
    for cause in [
        "in Python 2.1",
        "in 1.9.0",
        "in 2.3.0",
        "caused by #999",
        "caused by acme/till#12",
    ] {
        let site = with_fix(&format!("Fix stale prices, a regression {cause}"));
        assert_eq!(ranges(&site, "2.0.0", "2.1.1"), [""; 0], "{cause}");
    }
}

#[test]
fn what_a_patch_breaks_is_not_in_a_stream_that_branched_off_before() {
    let site = Site::of(
        "## 2.2.0 - 2025-03-15\n- Coupons\n## 2.1.2 - 2025-05-01\n- Fix a regression in 2.1.1\n\
         ## 2.1.1 - 2025-04-01\n- Refunds\n## 2.1.0 - 2025-03-01\n",
    );
    assert_eq!(ranges(&site, "2.1.0", "2.1.1"), ["2.1.1 2.1.2"]);
    assert_eq!(ranges(&site, "2.1.0", "2.2.0"), [""; 0]);
}

#[test]
fn a_known_issue_ends_at_the_fix_for_its_key_and_is_otherwise_only_last_listed() {
    let site = Site::of_case("way-up").built();
    let known = |text: &str, anchor: &str, fixed_in: Value, last: &str| {
        json!({
            "project": "shop", "text": text, "url": format!("releases/shop/{last}/#{anchor}"), "introduced_in": "3.0.0",
            "fixed_in": fixed_in, "last_listed_in": last,
        })
    };
    let basket = known(
        "The basket is emptied at midnight (#41)",
        "known-issues",
        json!("3.1.1"),
        "3.1.0",
    );
    let fax = known(
        "The fax form has no title.",
        "known-issues",
        Value::Null,
        "3.0.0",
    );
    assert_eq!(
        site.diff("2.1.1", "3.0.1")["regressions"],
        json!([basket, fax])
    );
    assert_eq!(site.diff("2.1.1", "3.1.3")["regressions"], json!([fax]));

    has(
        &site.page("releases/shop/3.1.0/"),
        &[
            "2 regressions and known issues affect this release",
            "since 3.1.0, fixed in 3.1.1",
        ],
    );
    let later = site.page("releases/shop/3.1.3/");
    has(
        &later,
        &[
            "1 known issue of an earlier release may still apply",
            "since 3.0.0, last listed in 3.0.0",
        ],
    );
    lacks(
        &later,
        &[
            "fixed in",
            "affects this release",
            "issues affect this release",
        ],
    );
    lacks(&site.page("releases/shop/2.1.1/"), &["_regressions"]);
}

#[test]
fn only_a_fix_ends_a_known_issue() {
    for (known, expected) in [
        ("- Prices go stale. Fixed in 1.1.1.", &["1.1.0 1.1.1"][..]),
        (
            "#### Prices go stale (#20)\n\nRestart the till.\n\n- Then wait",
            &["1.1.0 1.1.1"],
        ),
        (
            "- Prices go stale. This will be fixed in 1.1.1.",
            &["1.1.0 null"],
        ),
        ("- The cache of #12 keeps stale prices", &["1.1.0 null"]),
        (
            "- Prices go stale (#20), and so does the stock (#21)",
            &["1.1.0 null"],
        ),
        ("None.", &[]),
        ("- There are no known issues.", &[]),
        ("See the tracker for a list.", &[]),
    ] {
        let site = Site::in_repository(&format!(
            "## 1.1.1\n- Refresh the prices, fixes #20 (#25)\n## 1.1.0\n- Cache the prices (#12)\n### Known issues\n\n{known}\n## 1.0.0\n"
        ));
        assert_eq!(ranges(&site, "1.0.0", "1.1.0"), expected, "{known}");
    }
}

#[test]
fn settings_declare_a_range() {
    let site = with_fix("Refresh the prices, fixes #28");
    let declare = |rest: &str| {
        let settings =
            format!("[[known_issues]]\ntext = '<b>Stale'\nintroduced_in = 'v2.1.1'\n{rest}");
        site.write("content/shop/project.toml", settings);
    };
    for end in ["fixed_in = ['2.1.2', '2.2.1']", "issue = '#28'"] {
        declare(end);
        assert_eq!(ranges(&site, "2.1.0", "2.1.1"), ["2.1.1 2.1.2"], "{end}");
        assert_eq!(ranges(&site, "2.1.0", "2.2.0"), ["2.1.1 2.2.1"], "{end}");
        assert_eq!(ranges(&site, "2.1.0", "2.2.1"), [""; 0], "{end}");
    }
    declare("fixed_in = ['2.3.0']");
    assert_eq!(ranges(&site, "2.1.0", "2.2.1"), ["2.1.1 null"]);
    site.run(&["check", "--strict"])
        .fails(&["[[known_issues]] of shop refers to version 2.3.0"]);
    declare("");
    has(
        &site.built().page("releases/shop/2.2.1/"),
        &["&lt;b&gt;Stale", "with no known fix"],
    );
}
