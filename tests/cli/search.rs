//! `relsite search`. The browser tests hold the site's script to the same answers.

use serde_json::{Value, json};

use crate::driver::{Site, has, strings};

const NOTES: &str = "\
## 4.11.0
- **api:** kube-apiserver crashing on start, [SHOP-35801](https://jira.example/browse/SHOP-35801) by @ada in https://github.com/acme/console/pull/857
- **net:** set TCP_USER_TIMEOUT in pkg/daemon ([abcd123](https://github.com/acme/console/commit/abcd1234ef567890abcd1234ef567890abcd1234))
- Café menus, 修复表格组件, Исправлен сбой
## 4.1.10
Upgrading needs a quiet afternoon.
- **api:** nil pointer on start, [Bug 1715020](https://bugzilla.example/show_bug.cgi?id=1715020)
- pointer to nil in CVE-2023-44487
";

fn search(site: &Site, query: &str) -> Value {
    site.json(&["search", query, "--json"])
}

#[test]
fn what_an_identifier_names_comes_first_however_it_is_typed() {
    let site = Site::of(NOTES);
    let cases: [(&[&str], &str); 7] = [
        (
            &[
                "SHOP-35801",
                "shop 35801",
                "35801",
                "https://jira.example/browse/SHOP-35801",
            ],
            "issues/shop-35801.html",
        ),
        (
            &[
                "Bug 1715020",
                "BZ#1715020",
                "https://bugzilla.example/show_bug.cgi?id=1715020",
            ],
            "issues/bug-1715020.html",
        ),
        (
            &["cve-2023-44487", "(CVE-2023-44487).", "CVE 2023-44487"],
            "issues/cve-2023-44487.html",
        ),
        (
            &[
                "#857",
                "console#857",
                "github.com/acme/console/pull/857/files",
                "@ada",
            ],
            "releases/shop/4.11.0/#pr-857",
        ),
        (&["v4.1.10", "shop 4.1.10"], "releases/shop/4.1.10/"),
        (&["4.11"], "streams/shop/4.11/"),
        (&["api"], "components/shop/api/"),
    ];
    for (queries, url) in cases {
        queries.iter().for_each(|query| {
            assert_eq!(search(&site, query)["results"][0]["url"], url, "{query}")
        });
    }
    assert_eq!(search(&site, "v4.1.10")["total"], 1);
}

#[test]
fn a_release_is_found_by_its_status() {
    let site = Site::of(
        "## Unreleased\n- mend roof\n## 1.1.0 [YANKED]\n- mend door\n## 1.0.0\n- released a gate\n",
    );
    for (query, url) in [
        ("Unreleased", "releases/shop/unreleased/"),
        ("yanked", "releases/shop/1.1.0/"),
    ] {
        assert_eq!(
            strings(&search(&site, query)["results"], "url"),
            [url],
            "{query}"
        );
    }
}

#[test]
fn an_absent_key_gives_nothing_and_says_so() {
    let site = Site::of(NOTES);
    for key in ["SHOP-3580", "SHOP-9", "CVE-2023-4448", "#85", "other#857"] {
        let answer = search(&site, key);
        assert_eq!(
            (&answer["total"], &answer["absent"]),
            (&json!(0), &json!([key]))
        );
    }
    let several = search(&site, "SHOP-35801, SHOP-777 CVE-2023-44487");
    assert_eq!(
        strings(&several["results"], "kind"),
        ["issue", "issue", "change", "change"]
    );
    assert_eq!(several["absent"], json!(["SHOP-777"]));
}

#[test]
fn words_match_in_any_form_with_phrases_exclusions_and_filters() {
    let site = Site::of(NOTES);
    let cases: [(&[&str], &[&str]); 7] = [
        (
            &[
                "crashes",
                "kube-apiserver",
                "APISERVER",
                "crashing sta",
                "crashng",
                "apisrevr",
                "author:ada",
            ],
            &["kube"],
        ),
        (
            &[
                "TCP_USER_TIMEOUT",
                "timeout daemon",
                "pkg/daemon",
                "abcd123",
                "abcd1234ef",
                "component:net",
            ],
            &["set"],
        ),
        (&["cafe", "表格", "ИСПРАВЛЕН"], &["Café"]),
        (
            &[
                "\"nil pointer\"",
                "nil -cve",
                "start stream:4.1",
                "start version:v4.1.10",
                "[nil]: (start!) \"",
            ],
            &["nil"],
        ),
        (&["nil is:security"], &["pointer"]),
        (&["afternoon"], &["Upgrading"]),
        (&["nil project:other", "格表", "nil -pointer", "\"\""], &[]),
    ];
    for (queries, openings) in cases {
        for query in queries {
            let answer = search(&site, query);
            let texts = strings(&answer["results"], "text");
            let found: Vec<_> = texts
                .iter()
                .map(|text| text.trim_start_matches("api: ").trim_start_matches("net: "))
                .collect();
            assert_eq!(
                found
                    .iter()
                    .map(|text| text.split([' ', '-']).next().unwrap())
                    .collect::<Vec<_>>(),
                openings,
                "{query}"
            );
        }
    }
    assert_eq!(
        search(&site, "crashng")["corrections"],
        json!([{ "typed": "crashng", "searched": ["crashing"] }])
    );
}

#[test]
fn a_typo_that_the_notes_also_have_is_corrected_when_nothing_else_matches() {
    let common: String = (1..=20)
        .map(|number| format!("- support for drive {number}\n"))
        .collect();
    let site = Site::of(&format!(
        "## 1.0.0\n{common}- suport tapes\n- drove off\n- drives rust\n- trust tapes\n"
    ));
    let answer = search(&site, "suport drive ");
    assert_eq!(
        answer["corrections"],
        json!([{ "typed": "suport", "searched": ["support"] }])
    );
    assert_eq!(answer["total"], 20);
    for (query, total) in [
        ("suport", 1),
        ("suport tapes", 1),
        // Nothing has both words of these, so each result has one.
        ("\"suport\" drive", 1),
        ("rust tapes", 3),
        ("suport off", 2),
    ] {
        let answer = search(&site, query);
        assert_eq!(
            (&answer["total"], &answer["corrections"]),
            (&json!(total), &json!([])),
            "{query}"
        );
    }
}

#[test]
fn the_newer_of_two_equal_matches_comes_first() {
    let site =
        Site::of("## 1.0.0\n- mend roof\n## 1.1.0\n- mend door\n- mend the long garden fence\n");
    assert_eq!(
        strings(&search(&site, "mend")["results"], "text"),
        ["mend door", "mend roof", "mend the long garden fence"]
    );
}

#[test]
fn the_terminal_shows_each_stream() {
    let run = Site::example()
        .run(&["search", "FERRY-331", "--limit", "1"])
        .succeeds();
    has(
        &run.out,
        &[
            "2.2: 2.2.2",
            "2.3: 2.3.1",
            "also in ferry 2.4",
            "issues/ferry-331.html",
        ],
    );
    has(&run.err, &["1 of 2 results"]);
}
