//! Saved exports of trackers.

use serde_json::json;

use crate::driver::{Site, has, strings};

const CHANGELOG: &str = "## 1.1.0\n### Changes since 1.0.0\n- SHOP-1: Guard the pointer (#10)\n- SHOP-3: Tighten a check (#12)\n\
    ## 1.0.1\n- SHOP-2: Skip empty carts (#11)\n## 1.0.0\n- Start, fixes #5\n";
const CSV: &str = "Summary,Issue key,Status,Reporter,Description,Labels,Labels,Security Level,Outward issue link (Cloners)\n\
    \"Checkout freezes, at <midnight>\",SHOP-1,Closed,Privatename,\"Privatetext\nin two lines\",payments,urgent,,\n\
    Checkout freezes on 1.0,SHOP-2,Verified,Privatename,,,,,SHOP-1\n\
    Privatetitle,SHOP-3,Privatestate,Privatename,,privatelabel,,Internal,\n\
    Privateunnamed,SHOP-4,New,Privatename,,,,,\n";

fn with_export(name: &str, text: &str) -> Site {
    let site = Site::in_repository(CHANGELOG);
    site.write(&format!("content/shop/{name}"), text);
    site
}

fn publishes_nothing_private(site: &Site) {
    site.publishes_none_of(&["private", "shop-4"]);
}

fn jira_json() -> String {
    let clones = json!([{ "type": { "name": "Cloners" }, "outwardIssue": { "key": "SHOP-1", "fields": { "summary": "Privatelink" } } }]);
    json!({ "issues": [
        { "key": "SHOP-1", "fields": { "summary": "Checkout freezes, at <midnight>", "status": { "name": "Closed" },
            "labels": ["payments", "urgent"], "description": "Privatetext", "reporter": { "displayName": "Privatename" } } },
        { "key": "SHOP-2", "fields": { "summary": "Checkout freezes on 1.0", "issuelinks": clones, "security": null } },
        { "key": "SHOP-3", "fields": { "summary": "Privatetitle", "security": { "name": "Internal" } } },
        { "key": "SHOP-4", "fields": { "summary": "Privateunnamed" } },
    ] })
    .to_string()
}

#[test]
fn jira_gives_titles_states_labels_and_backports_and_nothing_else() {
    let saved_on_windows = format!("\u{feff}{}", CSV.replace('\n', "\r\n"));
    for (name, text) in [
        ("jira.csv", CSV),
        ("Jira.CSV", &saved_on_windows),
        ("jira.json", &jira_json()),
    ] {
        let site = with_export(name, text).built();
        has(
            &site.page("issues/shop-1.html"),
            &[
                "Checkout freezes, at &lt;midnight&gt;",
                "Closed",
                "payments",
                "urgent",
            ],
        );
        for query in ["midnight", "urgent closed"] {
            assert_eq!(
                strings(&site.json(&["search", query, "--json"])["results"], "name"),
                ["SHOP-1"]
            );
        }
        site.answers(
            "SHOP-1",
            &[("1.0.1", "yes: The notes of 1.0.1 list the fix (#11).")],
        );
        let backport = &site.export()[1]["changes"][0];
        assert_eq!(
            backport["backport_of"],
            "https://github.com/acme/shop/pull/10"
        );
        assert_eq!(backport["backport_inferred"], false);
        publishes_nothing_private(&site);
    }
}

#[test]
fn gh_issue_list_is_read() {
    let issues = json!([
        { "number": 5, "title": "Nothing opens", "state": "CLOSED", "labels": [{ "name": "bug", "description": "Privatetext" }],
            "body": "Privatetext", "author": { "login": "privatename" } },
        { "number": 6, "title": "Privateunnamed", "state": "OPEN", "labels": [] },
    ]);
    let site = with_export("issues.json", &issues.to_string()).built();
    let found = &site.json(&["search", "nothing opens", "--json"])["results"][0];
    assert_eq!(found["name"], "acme/shop#5");
    assert_eq!(strings(&found["tags"], ""), ["closed", "bug"]);
    publishes_nothing_private(&site);
}

#[test]
fn an_export_that_cannot_show_security_levels_is_refused_unless_the_tracker_is_public() {
    for (name, text, missing, page) in [
        (
            "a.csv",
            "Issue key,Summary\nSHOP-1,Checkout freezes",
            "the column \"Security Level\"",
            "shop-1",
        ),
        (
            "a.json",
            r#"{"issues":[{"key":"SHOP-1","fields":{"summary":"Checkout freezes"}}]}"#,
            "the field `security`",
            "shop-1",
        ),
        (
            "a.json",
            r#"[{"iid":5,"title":"Checkout freezes"}]"#,
            "the field `confidential`",
            "acme-shop-5",
        ),
    ] {
        for settings in ["content/shop/project.toml", "config.toml"] {
            let site = with_export(name, text);
            site.run(&["build"])
                .fails(&[name, missing, "public_tracker = true"]);
            site.write(settings, "repository = 'acme/shop'\npublic_tracker = true");
            has(
                &site.built().page(&format!("issues/{page}.html")),
                &["Checkout freezes"],
            );
        }
    }
}

#[test]
fn a_security_level_holds_in_a_public_tracker_too() {
    let site = with_export("jira.csv", CSV);
    site.write("content/shop/project.toml", "public_tracker = true");
    publishes_nothing_private(&site.built());
}

#[test]
fn a_damaged_export_is_an_error_with_its_line() {
    with_export(
        "jira.csv",
        &CSV.replace("freezes on 1.0", "freezes, on 1.0"),
    )
    .run(&["build"])
    .fails(&["jira.csv:4", "put quotes around"]);
    with_export("jira.json", &jira_json()[..200])
        .run(&["build"])
        .fails(&["jira.json:1", "the file again"]);
}

#[test]
fn a_bug_that_is_spelled_as_a_ticket_is_one_issue_with_it() {
    let site = Site::in_repository(
        "## 2.0.0\n- [Bug 1500001](https://bugzilla.example/show_bug.cgi?id=1500001): Count each coupon once\n\
         - bz-1500002: Print the date\n## 1.0.1\n- BZ-1500001: Skip a coupon that was used\n## 1.0.0\n- Start\n",
    );
    for (key, version) in [
        ("Bug 1500001", "1.0.1"),
        ("BZ-1500001", "2.0.0"),
        ("Bug 1500002", "2.0.0"),
        ("BZ-1500002", "2.0.0"),
    ] {
        let reply = site.json(&["has", key, version, "--json"]);
        assert_eq!(reply["answer"], "yes", "{key}");
    }
    for (query, name) in [("BZ-1500001", "Bug 1500001"), ("Bug 1500002", "BZ-1500002")] {
        let found = site.json(&["search", query, "--json"]);
        assert_eq!(found["results"][0]["name"], name);
    }
    site.run(&["build"]).succeeds();
    has(
        &site.read("public/issues/bz-1500001.html"),
        &["Skip a coupon", "Count each coupon"],
    );
}
