//! A fix on its way from an upstream into the products that ship it.

use serde_json::{Value, json};

use crate::driver::{Site, has, lacks, strings};

const STORE: &str = "## 3.5.3 - 2025-03-01\n### Breaking changes\n- Drop the flag --old (#9)\n\
    ## 3.5.2 - 2025-02-01\n- Fix CVE-2025-1111, a leak of keys (#7)\n## 3.5.1 - 2025-01-01\n- First release (#1)\n";

/// A distribution with a row of this table for each release.
fn distro(rows: &[(&str, &str)]) -> Site {
    let mut note = String::from("| Version | Store |\n| --- | --- |\n");
    note.extend(
        rows.iter()
            .map(|(version, store)| format!("| v{version} | {store} |\n")),
    );
    note.extend(
        rows.iter()
            .map(|(version, _)| format!("\n## Release v{version}\n\n- Updates for {version}\n")),
    );
    Site::new(&[
        ("content/distro/notes.md", &note),
        ("content/store/CHANGELOG.md", STORE),
        ("content/store/project.toml", "repository = 'acme/store'"),
    ])
}

fn usual() -> Site {
    distro(&[
        ("1.28.1+d1", "v3.5.1-d1"),
        ("1.28.2+d1", "v3.5.1-d2"),
        ("1.28.2+d2", "v3.5.2-d1"),
        ("1.28.3+d1", "v3.5.3-d1"),
    ])
}

fn asked(site: &Site, key: &str, version: &str) -> Value {
    serde_json::from_str(&site.run(&["has", key, version, "--json"]).out).unwrap()
}

fn bundled(site: &Site, version: &str) -> Vec<String> {
    let release = site
        .export()
        .into_iter()
        .find(|it| it["version"] == version)
        .unwrap();
    let pairs = strings(&release["bundled"], "name")
        .into_iter()
        .zip(strings(&release["bundled"], "version"));
    pairs
        .map(|(name, version)| format!("{name} {version}"))
        .collect()
}

#[test]
fn a_product_has_the_fixes_of_the_version_that_it_ships() {
    let site = usual();
    for key in ["CVE-2025-1111", "acme/store#7"] {
        site.answers(
            key,
            &[
                ("1.28.1", "no: It includes store 3.5.1. Fixed in 3.5.2."),
                (
                    "1.28.2+d2",
                    "yes: It includes store 3.5.2. The notes of 3.5.2 list the fix (#7).",
                ),
                (
                    "1.28.2",
                    "unknown: 1.28.2 has several builds: 1.28.2+d1 and 1.28.2+d2.",
                ),
            ],
        );
    }
    let answer = asked(&site, "CVE-2025-1111", "1.28.3");
    assert_eq!(answer["first"], "1.28.2+d2");
    assert_eq!(
        answer["via"],
        json!({ "project": "store", "version": "3.5.3" })
    );
    // The product's own #7 would be another pull request.
    site.answers("#7", &[("1.28.3", "unknown")]);
    for result in site.json(&["search", "CVE-2025-1111", "--json"])["results"]
        .as_array()
        .unwrap()
    {
        let first = &result["streams"][1];
        assert_eq!(
            [&first["version"], &first["basis"], &first["via"]["version"]],
            ["1.28.2+d2", "bundled", "3.5.2"]
        );
    }
    assert_eq!(
        site.json(&["search", "CVE-2025-1111 project:distro", "--json"])["total"],
        1
    );
    assert_eq!(
        strings(
            &site.json(&["search", "1.28.2", "--limit=2", "--json"])["results"],
            "name"
        ),
        ["1.28.2+d2", "1.28.2+d1"]
    );
}

#[test]
fn pages_link_both_ways() {
    let site = usual().built();
    has(
        &site.page("releases/distro/1.28.2_d2/"),
        &["<dt>Includes", r#"releases/store/3.5.2/">store 3.5.2"#],
    );
    has(
        &site.page("releases/store/3.5.1/"),
        &["<dt>Included in", "1.28.1_d1/", "1.28.2_d1/"],
    );
    has(
        &site.page("issues/cve-2025-1111.html"),
        &[
            "<h2>distro</h2>",
            r#"Fixed in <a href="../releases/distro/1.28.2_d2/">1.28.2+d2<"#,
            ">store 3.5.2<",
        ],
    );
    has(
        &site.page("security/"),
        &["distro 1.28.2+d2 through store 3.5.2"],
    );
    has(
        &site.page("releases/distro/1.28.1_d1/"),
        &[
            "1 security fix came in a later release",
            "The problem is in store,",
            "1.28.2+d2",
        ],
    );
}

#[test]
fn a_comparison_has_the_actions_and_advisories_of_each_upstream() {
    let site = usual();
    let found = site.diff("1.28.1", "1.28.3");
    assert_eq!(
        found["bundled"],
        json!([{ "name": "Store", "from": "3.5.1-d1", "to": "3.5.3-d1" }])
    );
    assert_eq!(
        [
            &found["actions"][0]["project"],
            &found["actions"][0]["version"]
        ],
        ["store", "3.5.3"]
    );
    assert_eq!(
        [
            &found["advisories"][0]["id"],
            &found["advisories"][0]["version"]
        ],
        ["CVE-2025-1111", "1.28.2+d2"]
    );
    assert_eq!(
        found["upstreams"][0]["url"],
        "compare/?project=store&from=3.5.1&to=3.5.3"
    );
    assert_eq!(
        strings(&site.diff("1.28.3", "1.28.1")["advisories_opened"], "id"),
        ["CVE-2025-1111"]
    );
    site.run(&["diff", "1.28.1", "1.28.2"])
        .fails(&["1.28.2+d1 and 1.28.2+d2"]);
}

#[test]
fn a_version_that_the_archive_lacks_is_never_a_sure_yes() {
    let site = distro(&[
        ("1.0.0", "3.4.9"),
        ("1.0.1", "3.5"),
        ("1.0.2", "3.5.7"),
        ("1.0.3", "3.5.2-rc.1"),
        ("1.0.4", ""),
    ]);
    site.answers(
        "CVE-2025-1111",
        &[
            ("1.0.0", "unknown: It includes store 3.4.9. This archive has no notes"),
            ("1.0.1", "unknown"),
            ("1.0.2", "likely: It includes store 3.5.7. This archive has no notes for that version, but the earlier 3.5.3"),
            ("1.0.3", "unknown"),
            ("1.0.4", "unknown: Nothing says which version of store this release includes."),
        ],
    );
    has(
        &site.run(&["diff", "1.0.0", "1.0.2"]).out,
        &["not compared. This archive has no notes for 3.4.9 and 3.5.7."],
    );
}

#[test]
fn going_back_to_an_older_upstream_loses_the_fix() {
    let site = distro(&[("1.0.0", "3.5.2"), ("1.0.1", "3.5.1")]);
    site.answers("CVE-2025-1111", &[("1.0.1", "no")]);
    has(
        &site.run(&["search", "CVE-2025-1111"]).out,
        &["1.0.0, through store 3.5.2. Reverted in 1.0.1."],
    );
}

#[test]
fn a_products_own_notes_outrank_what_it_ships() {
    let site = distro(&[("1.0.0", "3.5.1"), ("1.0.1", "3.5.1")]);
    site.write(
        "content/distro/1.0.1.md",
        "- Patch the store against CVE-2025-1111",
    );
    site.answers(
        "CVE-2025-1111",
        &[
            ("1.0.0", "no"),
            ("1.0.1", "yes: The notes of 1.0.1 list the fix."),
        ],
    );
}

#[test]
fn chains_are_followed_and_a_loop_ends() {
    let site = Site::new(&[
        ("content/store/CHANGELOG.md", STORE),
        (
            "content/store/3.5.2.md",
            "+++\nbundled = { appliance = '9.0.0' }\n+++\n",
        ),
        (
            "content/base/2.0.0.md",
            "+++\nbundled = { 'Key-value store' = '3.5.2' }\n+++\n- Start",
        ),
        (
            "content/base/project.toml",
            "bundles = { 'key-value STORE' = 'store' }",
        ),
        (
            "content/appliance/9.0.0.md",
            "+++\nbundled = { Base = '2.0.0' }\n+++\n- Start",
        ),
        (
            "content/appliance/9.0.1.md",
            "+++\nbundled = { Base = '2.0.0', Store = '3.5.1' }\n+++\n- Add a store",
        ),
    ])
    .built();
    let answer = asked(&site, "CVE-2025-1111", "9.0.0");
    assert_eq!(
        answer["reason"],
        "It includes base 2.0.0. It includes store 3.5.2. The notes of 3.5.2 list the fix (#7)."
    );
    assert_eq!(
        answer["via"],
        json!({ "project": "base", "version": "2.0.0", "via": { "project": "store", "version": "3.5.2" } })
    );
    site.answers(
        "CVE-2025-1111",
        &[(
            "9.0.1",
            "partly: Only some of the projects that it includes have the fix. It includes store 3.5.1.",
        )],
    );
    has(
        &site.page("releases/appliance/9.0.0/"),
        &["base 2.0.0", "store 3.5.2"],
    );
}

#[test]
fn a_bundled_name_may_be_kept_from_its_namesake() {
    let site = usual();
    site.write("content/distro/project.toml", "bundles = { Store = '' }");
    site.answers("CVE-2025-1111", &[("1.28.3", "unknown")]);
    site.write(
        "content/distro/project.toml",
        "bundles = { Store = 'stores' }",
    );
    has(
        &site.run(&["check"]).err,
        &["`stores`, but there is no project", "`store`"],
    );
}

#[test]
fn versions_come_from_a_releases_own_table_too() {
    let site = Site::of(
        "## 1.0.0\n- Start\n### Packaged component versions\n| Component | Version |\n| --- | --- |\n\
         | Store | [v3.5.9-k3s1](https://example.org/) |\n| Proxy | 2.1.0 |\n",
    );
    assert_eq!(bundled(&site, "1.0.0"), ["Store 3.5.9-k3s1", "Proxy 2.1.0"]);
}

#[test]
fn updated_dependencies_link_the_packages_of_a_monorepo() {
    let site = Site::new(&[
        (
            "content/shop/packages/core/CHANGELOG.md",
            "# @shop/core\n\n## 1.0.1\n\n### Patch Changes\n\n- abc1234: Close CVE-2025-2222\n\n## 1.0.0\n\n- Start\n",
        ),
        (
            "content/shop/packages/cart/CHANGELOG.md",
            "# @shop/cart\n\n## 2.0.2\n\n### Patch Changes\n\n- def5678: Round totals\n\n\
             ## 2.0.1\n\n### Patch Changes\n\n- Updated dependencies [abc1234]\n  - @shop/core@1.0.1\n\n\
             ## 2.0.0\n\n### Patch Changes\n\n- Updated dependencies\n  - @shop/core@1.0.0\n",
        ),
    ]);
    site.answers(
        "CVE-2025-2222",
        &[
            ("2.0.0", "no"),
            ("2.0.1", "yes: It includes"),
            ("2.0.2", "yes: It includes"),
        ],
    );
    let site = site.built();
    lacks(&site.page("security/"), &["2.0.2"]);
}
