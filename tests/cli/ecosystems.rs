//! Versions and advisories follow the rules of their ecosystem.

use serde_json::{Value, json};

use crate::driver::{Site, has};

const KEY: &str = "CVE-2025-1000";

/// `events` is written as "introduced 0 fixed 1.2.0".
fn entry(ecosystem: &str, name: &str, events: &str) -> Value {
    let words: Vec<_> = events.split(' ').collect();
    let events: Vec<_> = words.chunks(2).map(|it| json!({ it[0]: it[1] })).collect();
    json!({ "package": { "ecosystem": ecosystem, "name": name }, "ranges": [{ "type": "ECOSYSTEM", "events": events }] })
}

fn record(id: &str, modified: &str, affected: &[Value]) -> String {
    json!({ "id": id, "aliases": [KEY], "modified": format!("{modified}T00:00:00Z"), "affected": affected }).to_string()
}

fn site(headings: &str, affected: &[Value]) -> Site {
    let site = Site::in_repository(&format!("## {}", headings.replace(", ", "\n## ")));
    site.write("content/shop/a.json", record(KEY, "2025-01-01", affected));
    site
}

#[test]
fn the_ecosystem_of_an_advisory_or_a_manifest_orders_versions() {
    let headings = "1.0.0, 1.0.0-rc.1, 1.0.0-dev.3, 1.0.0-beta.2";
    let npm = site(
        headings,
        &[entry("npm", "shop", "introduced 0 fixed 1.0.0-dev.3")],
    );
    npm.answers(KEY, &[("1.0.0-beta.2", "no"), ("1.0.0-rc.1", "yes")]);
    let maven = site(
        "4.1.9.RELEASE, 4.1.8.RELEASE",
        &[entry(
            "Maven",
            "org.acme:shop",
            "introduced 0 last_affected 4.1.8",
        )],
    );
    maven.answers(KEY, &[("4.1.8", "no"), ("4.1.9", "likely")]);

    let in_place = Site::new(&[
        ("config.toml", "projects.shop.notes = [\"notes\"]"),
        ("notes/1.0.0-dev.3.md", "- b"),
        ("notes/1.0.0-beta.2.md", "- a"),
    ]);
    assert_eq!(in_place.versions(), "1.0.0-dev.3 1.0.0-beta.2");
    in_place.write("package.json", "{}");
    assert_eq!(in_place.versions(), "1.0.0-beta.2 1.0.0-dev.3");
}

#[test]
fn an_ecosystem_gives_way_where_the_notes_contradict_it() {
    let site = site(
        "1.1.0, 1.0.0-rc10, 1.0.0-rc2, 0.9.0",
        &[entry("Go", "github.com/acme/shop", "introduced 0")],
    );
    assert_eq!(site.versions(), "0.9.0 1.0.0-rc2 1.0.0-rc10 1.1.0");
}

#[test]
fn a_range_may_begin_or_end_outside_the_archive() {
    for (events, answer) in [
        ("introduced 0.0.0-0", "no"),
        ("introduced 1.4.0 fixed 9.0.0", "no"),
        ("introduced 2.0.0 limit 2.*", "no"),
        ("introduced 0 fixed 1.5.0", "yes"),
    ] {
        site("2.1.0, 2.0.0", &[entry("crates.io", "shop", events)])
            .answers(KEY, &[("2.1.0", answer)]);
    }
}

#[test]
fn a_module_of_go_speaks_for_its_own_major_version() {
    let module = |major: &str, events| entry("Go", &format!("github.com/acme/shop{major}"), events);
    let headings = "3.0.0 - 2025-05-01, 2.1.0 - 2025-03-01, 2.0.0 - 2024-01-01, 1.0.0 - 2020-01-01, 0.2.0 - 2019-01-01";
    let all = [
        module("", "introduced 0"),
        module(
            "/v2",
            "introduced 0 fixed 2.0.1-0.20250210120000-0123456789ab",
        ),
        module("/v3", "introduced 0 fixed 3.0.0-beta5"),
    ];
    let answers = [
        ("1.0.0", "no"),
        ("2.0.0", "no"),
        ("2.1.0", "yes"),
        ("3.0.0", "yes"),
    ];
    site(headings, &all).answers(KEY, &answers);

    // Neither is a place among the project's own versions.
    for fixed in [
        "introduced 0 fixed 1.0.1-0.20250401120000-0123456789ab",
        "introduced 0 fixed 0.300.1",
    ] {
        let site = site(headings, &[module("", fixed)]);
        site.answers(KEY, &[("2.1.0", "unknown")]);
        has(
            &site.run(&["check"]).err,
            &["some version ranges of CVE-2025-1000"],
        );
    }
}

#[test]
fn a_namesake_is_another_package() {
    let own = entry("npm", "shop", "introduced 0 fixed 1.1.0");
    let site = site(
        "1.1.0, 1.0.0",
        &[own, entry("npm", "@fork/shop", "introduced 0")],
    );
    site.answers(KEY, &[("1.1.0", "yes")]);
    site.write("content/shop/b.json", json!({ "id": "CVE-2025-2000", "affected": [entry("npm", "@fork/shop", "introduced 0 fixed 1.0.0")] }).to_string());
    site.answers("CVE-2025-2000", &[("1.1.0", "unknown")]);
}

#[test]
fn the_fix_of_another_release_of_a_distribution_is_not_ours() {
    let upload = |version| {
        format!(
            "shop ({version}) stable; urgency=low\n  * a\n -- Ada <a@example.org>  Mon, 03 Jun 2024 10:00:00 +0000\n"
        )
    };
    let site = Site::new(&[(
        "content/shop/changelog",
        &(upload("1.2-1+deb12u1") + &upload("1.2-1")),
    )]);
    let older = entry("Debian:11", "shop", "introduced 0 fixed 1.0-1+deb11u1");
    site.write(
        "content/shop/a.json",
        record(KEY, "2025-01-01", std::slice::from_ref(&older)),
    );
    site.answers(KEY, &[("1.2-1+deb12u1", "unknown")]);
    let all = [
        older,
        entry("Debian:12", "shop", "introduced 0 fixed 1.2-1+deb12u1"),
        entry("Debian:13", "shop", "introduced 0 fixed 1.4-1"),
    ];
    site.write("content/shop/a.json", record(KEY, "2025-01-01", &all));
    site.answers(KEY, &[("1.2-1", "no"), ("1.2-1+deb12u1", "yes")]);
}

#[test]
fn a_newer_copy_wins_and_other_records_that_disagree_say_so() {
    let site = site("1.1.0, 1.0.0", &[entry("npm", "shop", "introduced 0")]);
    let fixed = [entry("npm", "shop", "introduced 0 fixed 1.1.0")];
    site.write("content/shop/b.json", record(KEY, "2025-06-01", &fixed));
    site.answers(KEY, &[("1.1.0", "yes")]);
    site.write(
        "content/shop/b.json",
        record("GHSA-2222-3333-4444", "2025-06-01", &fixed),
    );
    site.answers(
        KEY,
        &[
            ("1.0.0", "no"),
            ("1.1.0", "unknown: The advisory's sources disagree"),
        ],
    );
}

#[test]
fn a_record_may_be_yaml_with_a_name_as_pypi_spells_it() {
    let yaml = "id: PYSEC-2025-1\naliases:\n- CVE-2025-1000,\naffected:\n- package: {name: acme-shop, ecosystem: PyPI}\n  ranges:\n  \
        - type: ECOSYSTEM\n    events:\n    - introduced: 0\n    - fixed: 1.10\n";
    let site = Site::new(&[
        ("content/acme.shop/CHANGELOG.md", "## 1.10\n## 1.9"),
        ("content/acme.shop/a.yaml", yaml),
        (
            "content/acme.shop/menu.yaml",
            "id: menu\nitems:\n  affected: all",
        ),
    ]);
    site.answers(KEY, &[("1.9", "no"), ("1.10", "yes")]);
    site.write(
        "content/acme.shop/a.yaml",
        yaml.replace("introduced", "begun"),
    );
    site.run(&["check"])
        .fails(&["OSV record cannot be read", "a.yaml:9"]);
}

#[test]
fn data_is_known_by_its_structure() {
    let issue = json!({ "number": 7, "title": "The basket is lost", "state": "closed" });
    let product = json!({ "name": "shop", "aliases": [], "identifiers": [{ "id": "shop-2" }], "releases": [{ "name": "1.0", "eolFrom": "2028-02-28" }] });
    for (data, reader) in [
        (
            json!({ "schema_version": "1.2.0", "result": product }),
            "endoflife",
        ),
        (
            json!({ "total_count": 1, "items": [issue] }),
            "forge-issues",
        ),
        (json!([[issue], [issue]]), "forge-issues"),
        (json!({}), "osv"),
    ] {
        let site = Site::in_repository("## 1.0.0\n- Keep the basket, fixes #7");
        site.write("content/shop/data.json", data.to_string());
        let run = site.run(&["check", "--strict", "--verbose"]).succeeds();
        has(&(run.out + &run.err), &[reader]);
    }
}
