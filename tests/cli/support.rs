//! The ends of support.

use serde_json::Value;

use crate::driver::{Site, has, lacks};

const CHANGELOG: &str =
    "## 1.28.1 - 2025-03-01\n- c\n## 1.28.0 - 2025-02-01\n- b\n## 1.27.0 - 2025-01-01\n- a\n";

/// Oldest release first.
fn ends(site: &Site) -> Vec<String> {
    site.export()
        .iter()
        .map(|it| it.get("support_ends").unwrap().to_string())
        .collect()
}

#[test]
fn a_date_is_shown_wherever_its_stream_is() {
    let site = Site::of(CHANGELOG);
    site.write(
        "content/shop/project.toml",
        "[support.\"1.28\"]\nends = 2026-10-28",
    );
    let site = site.built();
    assert_eq!(ends(&site), ["null", "\"2026-10-28\"", "\"2026-10-28\""]);
    for page in [
        "releases/shop/",
        "streams/shop/1.28/",
        "releases/shop/1.28.0/",
    ] {
        has(
            &site.page(page),
            &["End of support", r#"data-ends="2026-10-28""#],
        );
        lacks(&site.page(page), &[">ended<"]);
    }
    let latest: Value = serde_json::from_str(&site.page("releases/shop/latest.json")).unwrap();
    assert_eq!(latest["streams"]["1.28"]["support_ends"], "2026-10-28");
    has(
        &site.run(&["diff", "1.27.0", "1.28.0"]).out,
        &["End of support for 1.28: 28 Oct 2026."],
    );
    has(
        &site.page("releases/shop/1.28.0/"),
        &["A newer patch is out: <a href=\"../../../releases/shop/1.28.1/"],
    );
    lacks(
        &site.page("releases/shop/1.28.1/"),
        &["A newer patch", "The latest release"],
    );
}

#[test]
fn both_versions_of_the_endoflife_api_are_read_and_settings_outrank_them() {
    for saved in [
        r#"{"schema_version": "1.2.0", "result": {"name": "shop", "releases": [
            {"name": "1.28", "isEol": false, "eolFrom": "2026-10-28", "eoasFrom": "2026-08-28"},
            {"name": "1.27", "isEol": true, "eolFrom": null}]}}"#,
        r#"[{"cycle": "1.28", "eol": "2026-10-28", "support": "2026-08-28"}, {"cycle": "1.27", "eol": true}]"#,
    ] {
        let site = Site::of(CHANGELOG);
        site.write("content/shop/eol.json", saved);
        let site = site.built();
        assert_eq!(ends(&site), ["null", "\"2026-10-28\"", "\"2026-10-28\""]);
        has(&site.page("streams/shop/1.27/"), &[">ended<"]);
        site.write(
            "content/shop/project.toml",
            "support.'1.28'.ends = '2027-01-31'",
        );
        assert_eq!(ends(&site)[1], "\"2027-01-31\"");
    }
}

#[test]
fn a_date_that_is_none_is_an_error_with_its_line() {
    for (name, text) in [
        ("project.toml", "[support.'1.28']\nends = 'soon'"),
        ("eol.json", "[{\"cycle\": \"1.28\",\n\"eol\": \"soon\"}]"),
    ] {
        let site = Site::of(CHANGELOG);
        site.write(&format!("content/shop/{name}"), text);
        site.run(&["build"]).fails(&[&format!("{name}:2"), "date"]);
    }
}
