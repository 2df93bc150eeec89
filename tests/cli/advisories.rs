//! Advisories in the OSV schema.

use serde_json::{Value, json};

use crate::driver::{Site, has, lacks, strings};

const CHANGELOG: &str = "## 1.3.0\n- c\n## 1.2.2\n- b\n## 1.2.1\n- Check the token\n## 1.2.0\n- a\n## 1.1.0\n- z\n## 1.0.0\n- y\n";

fn package(name: &str, events: Value) -> Value {
    json!({ "package": { "ecosystem": "npm", "name": name }, "ranges": [{ "type": "SEMVER", "events": events }] })
}

fn record() -> Value {
    json!({
        "id": "GO-2025-0001",
        "modified": "2025-01-01T00:00:00Z",
        "aliases": ["CVE-2025-1000", "GHSA-2222-3333-4444"],
        "related": ["CVE-2025-2000"],
        "summary": "Baskets <b>leak</b> between buyers",
        "severity": [{ "type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H" }],
        "affected": [package("shop", json!([{ "introduced": "1.1.0" }, { "fixed": "1.2.1" }]))],
    })
}

fn site(changes: Value) -> Site {
    let mut record = record();
    record
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    let site = Site::of(CHANGELOG);
    site.write("content/shop/security/osv/one.json", record.to_string());
    site
}

#[test]
fn a_record_answers_under_each_id_though_no_note_names_it() {
    let site = site(json!({})).built();
    for key in ["CVE-2025-1000", "go-2025-0001", "GHSA-2222-3333-4444"] {
        site.answers(
            key,
            &[
                (
                    "1.0.0",
                    "unknown: The advisory does not list this version as affected: the vulnerability was introduced in 1.1.0.",
                ),
                ("1.2.0", "no: The advisory lists this version as affected"),
                ("1.1.9", "no"),
                ("1.2.2", "yes: The advisory says that 1.2.1 is fixed."),
                (
                    "1.3.0",
                    "yes: The advisory does not list this version as affected. Its affected versions end",
                ),
            ],
        );
        let page = site.page(&format!("issues/{}.html", key.to_lowercase()));
        has(
            &page,
            &[
                "CVE-2025-1000",
                "Baskets &lt;b&gt;leak",
                "critical",
                "Related",
                "CVE-2025-2000",
            ],
        );
        let found = site.json(&["search", key, "--json"]);
        assert_eq!(strings(&found["results"], "name"), ["CVE-2025-1000"]);
        assert_eq!(
            strings(&found["results"][0]["streams"], "basis"),
            ["affected", "declared", "inherited"]
        );
    }
    site.answers(
        "CVE-2025-2000",
        &[("1.2.1", "unknown: CVE-2025-2000 was not found")],
    );
    assert_eq!(site.json(&["search", "buyers", "--json"])["total"], 1);
    has(&site.page("security/"), &["1 advisory<"]);
    lacks(&site.page("sitemap.xml"), &["go-2025"]);
}

#[test]
fn notes_that_use_different_ids_are_about_one_flaw() {
    let site = site(json!({}));
    site.write(
        "content/shop/1.2.1.md",
        "- Keep baskets apart, GHSA-2222-3333-4444",
    );
    site.write(
        "content/shop/1.3.0.md",
        "- Keep baskets apart, GO-2025-0001",
    );
    site.write("config.toml", "group_issues = true");
    let site = site.built();
    has(&site.page("security/"), &["1 advisory<"]);
    has(
        &site.page("issues/go-2025-00xx.html"),
        &[r#"id="go-2025-0001""#, "CVE-2025-1000"],
    );
    assert_eq!(
        strings(&site.diff("1.2.0", "1.3.0")["advisories"], "id"),
        ["CVE-2025-1000"]
    );
}

#[test]
fn a_release_says_what_affects_it_and_is_never_called_safe() {
    let site = site(json!({})).built();
    has(
        &site.page("releases/shop/1.1.0/"),
        &[
            "1 known vulnerability affects this release",
            r#"Fixed in <a href="../../../releases/shop/1.2.1/">"#,
        ],
    );
    for version in ["1.0.0", "1.2.1"] {
        let page = site.page(&format!("releases/shop/{version}/"));
        has(
            &page,
            &[
                "No advisory in this archive is known to affect",
                "There may be vulnerabilities",
            ],
        );
        lacks(&page, &["safe", "secure"]);
    }
    assert_eq!(
        strings(&site.diff("1.1.0", "1.2.2")["advisories"], "version"),
        ["1.2.1"]
    );
    assert_eq!(
        strings(&site.diff("1.0.0", "1.2.0")["advisories_opened"], "id"),
        ["CVE-2025-1000"]
    );
    assert_eq!(site.diff("1.0.0", "1.3.0")["advisories"], json!([]));
}

#[test]
fn the_fix_may_be_in_a_version_that_the_archive_lacks_or_in_none() {
    let later = site(json!({ "affected": [package("shop", json!([{ "introduced": "0" }, { "fixed": "1.3.4" }]))] })).built();
    has(
        &later.page("releases/shop/1.3.0/"),
        &["Fixed in 1.3.4 (not in this archive)"],
    );
    has(
        &later.page("security/"),
        &[">1.3: Affected. Fixed in 1.3.4, which is not in this archive.<"],
    );
    let never =
        site(json!({ "affected": [package("shop", json!([{ "introduced": "0" }]))] })).built();
    has(
        &never.page("releases/shop/1.3.0/"),
        &["No later release is known to fix it."],
    );
}

#[test]
fn events_are_sorted_and_last_affected_is_inside() {
    let events = json!([{ "last_affected": "1.2.1" }, { "fixed": "1.1.0" }, { "introduced": "1.2.0" }, { "introduced": "0" }]);
    site(json!({ "affected": [package("shop", events)] })).answers(
        "CVE-2025-1000",
        &[
            ("1.0.0", "no"),
            ("1.1.0", "yes"),
            ("1.2.1", "no"),
            ("1.2.2", "likely"),
        ],
    );
}

#[test]
fn ranges_that_are_withdrawn_or_foreign_say_nothing() {
    let to = |version| json!([{ "introduced": "0" }, { "fixed": version }]);
    for changes in [
        json!({ "withdrawn": "2025-02-01T00:00:00Z" }),
        json!({ "affected": [package("shop-client", to("1.2.1"))] }),
        json!({ "affected": [package("shop", to("0.0.0-20240101000000-0123456789ab"))] }),
    ] {
        let site = site(changes);
        site.run(&["build"]).succeeds();
        site.answers(
            "GO-2025-0001",
            &[("1.2.0", "unknown"), ("1.3.0", "unknown")],
        );
        lacks(
            &site.page("releases/shop/1.2.0/"),
            &["affects this release"],
        );
    }
}

#[test]
fn ranges_outrank_the_notes_and_check_says_so() {
    let site = site(json!({}));
    site.write("content/shop/1.2.0.md", "- Fix CVE-2025-1000");
    site.answers("CVE-2025-1000", &[("1.2.0", "no")]);
    has(
        &site.run(&["check"]).err,
        &[
            "1.2.0 list CVE-2025-1000 as fixed, but the OSV record says that this version is affected",
        ],
    );
    assert_eq!(site.diff("1.1.0", "1.2.0")["advisories"], json!([]));
    let found = site.json(&["search", "CVE-2025-1000", "--json"]);
    assert_eq!(
        strings(&found["results"][0]["streams"], "version"),
        ["1.1.0", "1.2.1", "1.3.0"]
    );
}

#[test]
fn a_product_is_judged_by_the_ranges_of_what_it_ships() {
    let site = site(json!({}));
    site.write(
        "content/box/7.0.0.md",
        "+++\nbundled = { shop = '1.1.5' }\n+++\n- a",
    );
    site.write(
        "content/box/7.0.1.md",
        "+++\nbundled = { shop = '1.2.9-box1' }\n+++\n- b",
    );
    let site = site.built();
    site.answers(
        "CVE-2025-1000",
        &[
            ("7.0.0", "no"),
            ("7.0.1", "yes: It includes shop 1.2.9. The advisory says"),
        ],
    );
    has(
        &site.page("releases/box/7.0.0/"),
        &[
            "1 known vulnerability affects",
            "The problem is in shop,",
            "releases/box/7.0.1/",
        ],
    );
}

#[test]
fn a_malformed_record_is_an_error_with_its_line() {
    let whole = serde_json::to_string_pretty(&record()).unwrap();
    for damaged in [
        whole.replace("\"1.2.1\"", "[]"),
        whole.replace("\"aliases\": [", "\"aliases\": "),
    ] {
        let site = Site::of(CHANGELOG);
        site.write("content/shop/one.json", damaged);
        site.run(&["build"]).fails(&[
            "content/shop/one.json:",
            "cannot be read",
            "correct the file",
        ]);
    }
}
