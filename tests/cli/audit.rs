//! `relsite audit`, and the release that an answer names.

use serde_json::{Value, json};

use crate::driver::{REPOSITORY, Site, has, lacks, strings};

const NOTES: &str = "\
## 2.1.0 - 2025-07-01
- Escape the coupon, CVE-2025-3000 (#30)
## 2.1.0-rc.1 - 2025-06-20
- Limit the upload, CVE-2025-4000 (#29)
## 2.0.3 - 2025-06-10
- Refuse a used coupon, CVE-2025-2000 (#22)
## 2.0.2 - 2025-05-10 [YANKED]
- Check the token, CVE-2025-1000 (#21)
## 2.0.1 - 2025-04-01
- [SHOP-7](https://jira.example.org/browse/SHOP-7): Round the total (#11) ([0123abcd](https://github.com/acme/shop/commit/0123abcd))
## 2.0.0 - 2025-03-03
- Begin (#1)
";

fn audit(site: &Site, version: &str, text: impl AsRef<[u8]>) -> Value {
    site.write("input", text);
    site.ask(&["audit", version, "input"])
}

#[test]
fn an_answer_names_the_lowest_final_release_that_is_not_yanked() {
    let site = Site::in_repository(NOTES);
    for (key, version, expected) in [
        ("CVE-2025-1000", "2.0.0", json!("2.0.3")),
        ("CVE-2025-4000", "2.0.x", json!("2.1.0")),
        ("CVE-2025-3000", "1.9.0", json!("2.1.0")),
        ("CVE-2025-1000", "2.0.3", Value::Null),
        ("CVE-2020-1000", "2.0.0", Value::Null),
    ] {
        assert_eq!(
            site.ask(&["has", key, version])["upgrade_to"],
            expected,
            "{key} in {version}"
        );
    }
    let run = site.run(&["has", "CVE-2025-4000", "2.0.1"]);
    assert_eq!(run.out, "no: Fixed in 2.1.0-rc.1.\nUpgrade to 2.1.0.\n");
    let unreleased = Site::of("## Unreleased\n- Fix CVE-2025-1000\n## 1.0.0\n");
    has(
        &unreleased.run(&["has", "CVE-2025-1000", "1.0.0"]).out,
        &["No later release is known"],
    );
}

#[test]
fn a_release_that_only_an_advisory_names_or_that_only_probably_has_the_fix_is_named_as_such() {
    let site = Site::of(
        "## 1.2.1\n### CVE-2025-1000: A leak\n\nAffected: <= 1.1.4, 1.2.0\n\nFixed: 1.1.5, 1.2.1\n## 1.2.0\n## 1.1.0\n",
    );
    assert_eq!(
        site.ask(&["has", "CVE-2025-1000", "1.1.0"])["upgrade_to"],
        "1.1.5"
    );
    assert_eq!(
        site.ask(&["has", "CVE-2025-1000", "1.1.3"])["upgrade_to"],
        "1.1.5"
    );

    let site = Site::of(
        "## 1.1.1 - 2025-06-01\n- Fix CVE-2025-2000\n## 1.1.0 - 2025-05-01\n### Changes since 1.0.0\n- More\n\
         ## 1.0.1 - 2025-04-01\n- Fix CVE-2025-1000\n## 1.0.0 - 2025-03-01\n",
    );
    let found = audit(&site, "1.0.0", "CVE-2025-1000 CVE-2025-2000");
    assert_eq!(
        (&found["upgrade_to"], &found["likely_upgrade_to"]),
        (&Value::Null, &json!("1.1.1"))
    );
    has(
        &site.run(&["audit", "1.0.0", "input"]).out,
        &["1.1.1, which probably fixes all of these"],
    );
}

#[test]
fn json_keeps_the_order_given_and_the_table_has_the_worst_first() {
    let site = Site::in_repository(NOTES);
    let found = audit(
        &site,
        "2.0.1",
        "shop-7, CVE-2020-1000, cve-2025-1000; CVE-2025-3000 and CVE-2025-1000",
    );
    let results = &found["results"];
    assert_eq!(
        strings(results, "key"),
        ["shop-7", "CVE-2020-1000", "CVE-2025-1000", "CVE-2025-3000"]
    );
    assert_eq!(strings(results, "answer"), ["yes", "unknown", "no", "no"]);
    assert_eq!(
        strings(
            &json!([found["project"], found["version"], found["upgrade_to"]]),
            ""
        ),
        ["shop", "2.0.1", "2.1.0"]
    );
    for result in results.as_array().unwrap() {
        let alone = site.ask(&["has", result["key"].as_str().unwrap(), "2.0.1"]);
        for (key, value) in alone.as_object().unwrap() {
            assert_eq!(&result[key], value, "{key}");
        }
    }
    let run = site.run(&["audit", "2.0.1", "input"]);
    let first_words = run.out.lines().filter_map(|it| it.split(' ').next());
    assert_eq!(
        Vec::from_iter(first_words.take(5)),
        [
            "Key",
            "CVE-2025-1000",
            "CVE-2025-3000",
            "CVE-2020-1000",
            "shop-7"
        ]
    );
    assert_eq!(run.code, Some(1));
}

#[test]
fn the_target_keeps_what_the_version_has_already() {
    let site = Site::of(
        "## 1.1.1\n- Fix CVE-2025-1000 in the till\n## 1.1.0\n- Fix CVE-2025-2000\n## 1.0.1\n- Fix CVE-2025-1000 in the till\n## 1.0.0\n",
    );
    assert_eq!(
        audit(&site, "1.0.1", "CVE-2025-2000")["upgrade_to"],
        "1.1.0"
    );
    assert_eq!(
        audit(&site, "1.0.1", "CVE-2025-2000 CVE-2025-1000")["upgrade_to"],
        "1.1.1"
    );
    assert_eq!(
        audit(&site, "1.0.1", "CVE-2025-1000")["upgrade_to"],
        Value::Null
    );
}

/// The page's test reads the same texts.
#[test]
fn keys_are_taken_out_of_any_text() {
    let site = Site::in_repository(NOTES);
    let cases = std::fs::read(format!("{REPOSITORY}/tests/fixtures/pasted.json")).unwrap();
    for (text, expected) in serde_json::from_slice::<Vec<(Value, Vec<String>)>>(&cases).unwrap() {
        let text = text.as_str().map_or(text.to_string(), String::from);
        assert_eq!(
            strings(&audit(&site, "2.0.1", &text)["results"], "key"),
            expected,
            "{text}"
        );
    }
}

#[test]
fn each_spelling_of_a_key_finds_it_and_one_of_another_host_does_not() {
    let site = Site::in_repository(NOTES);
    for (key, expected) in [
        ("#11", "yes"),
        ("GH-11", "yes"),
        ("Acme/Shop#11", "yes"),
        ("https://www.github.com/acme/shop/pull/11/files", "yes"),
        ("https://jira.example.org/browse/SHOP-7", "yes"),
        ("0123ABC", "yes"),
        ("0123abcd0123abcd0123abcd0123abcd0123abcd", "yes"),
        ("0123abce", "unknown"),
        ("acme/till#11", "unknown"),
        ("https://gitlab.com/acme/shop/-/issues/11", "unknown"),
    ] {
        assert_eq!(
            site.ask(&["has", key, "2.0.1"])["answer"],
            expected,
            "{key}"
        );
        assert_eq!(
            strings(&audit(&site, "2.0.1", key)["results"], "answer"),
            [expected],
            "{key}"
        );
    }
}

#[test]
fn a_file_may_be_saved_as_windows_does_or_come_through_a_pipe() {
    let site = Site::in_repository(NOTES);
    let text = "\u{feff}0123abcd\r\n\r\nCVE-2025-1000\r\n";
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        assert_eq!(
            strings(&audit(&site, "2.0.1", bytes)["results"], "answer"),
            ["yes", "no"]
        );
    }
    site.shell("echo SHOP-7 | $0 audit 2.0.1 -").succeeds();
}

#[test]
fn nothing_to_go_by_is_no_all_clear() {
    let site = Site::in_repository(NOTES);
    site.shell("true | $0 audit 2.0.1 -")
        .gives_no_answer(&["names no advisory"]);
    site.run(&["audit", "2.0.1", "gone.txt"])
        .gives_no_answer(&["gone.txt"]);
    site.run(&["audit", "2.0.1-x"])
        .gives_no_answer(&["2.0.1-x was not found"]);
    site.write("content/till/2.0.1.md", "- Fix CVE-2025-7000");
    site.run(&["audit", "2.0.1"])
        .gives_no_answer(&["--project: shop, till"]);
    assert_eq!(audit(&site, "2.0.1", "CVE-2025-7000")["project"], "till");
    site.write("content/till/2.0.1.toml", "broken");
    site.run(&["has", "SHOP-7", "2.0.1"])
        .gives_no_answer(&["2.0.1.toml:1"]);
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_does_not_turn_a_no_into_success() {
    let site = Site::in_repository(NOTES);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = site
        .command(&["has", "CVE-2025-1000", "2.0.0"])
        .stdout(writer)
        .status();
    assert_eq!(status.unwrap().code(), Some(1));
}

#[test]
fn with_no_file_it_lists_the_advisories_that_the_version_lacks() {
    let site = Site::example();
    let found = site.ask(&["audit", "1.1.0"]);
    assert_eq!(
        strings(&found["results"], "key"),
        ["CVE-2025-99102", "GHSA-5555-6666-7777"]
    );
    assert_eq!(strings(&found["results"], "severity"), ["high", "low"]);
    assert_eq!(found["upgrade_to"], "1.2.1");
    // CVE-2025-99102 came only in 1.1.0.
    assert_eq!(
        strings(
            &site.ask(&["audit", "1.0.1", "--project=tidewatch"])["results"],
            "key"
        ),
        ["GHSA-5555-6666-7777"]
    );
    has(
        &site.run(&["audit", "1.2.x"]).succeeds().out,
        &["Tidewatch 1.2.1 is not known to lack"],
    );
}

#[test]
fn a_question_counts_the_warnings_in_one_line() {
    let site =
        Site::of("## 1.0.1\n- Fix CVE-2025-1000, see [a](a.md)\n## 1.0.0\n- See [b](b.md)\n");
    for question in [
        "has CVE-2025-1000 1.0.1",
        "audit 1.0.1",
        "diff 1.0.0 1.0.1",
        "show 1.0.1",
        "search see -q",
    ] {
        let err = site
            .run(&Vec::from_iter(question.split(' ')))
            .succeeds()
            .err;
        assert_eq!(
            err,
            "warning: the site has 2 warnings; run `relsite check` for the details\n"
        );
    }
    let err = site.run(&["check"]).err;
    has(&err, &["a.md", "b.md"]);
    lacks(&err, &["the site has 2"]);
}
