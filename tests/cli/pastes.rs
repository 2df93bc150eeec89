//! Search finds what is asked for as people ask it.

use serde_json::{Value, json};

use crate::driver::{Site, has, strings};

const NOTES: &str = "\
## 2.1.0 - 2025-06-01
- Build with a C++ compiler (#11879)
- Add a C binding
- Add a C# client for .NET
- Open the net socket on s390x with oauth2
- **till:** Round each total to whole cents
### Deprecated
- The fax form
### Breaking changes
- Prices are integers
## 2.0.0 - 2025-03-01
- [SHOP-35801](https://issues.example.org/browse/SHOP-35801): Keep the basket after a reload of the page (#20)
- [Bug 1749581](https://bugzilla.example.org/show_bug.cgi?id=1749581): Print a receipt, as SHOP-35801 is fixed
## 1.9.1 - 2025-03-05
- SHOP-35900: [release-1.9] Keep the basket after a reload of the page (#21)
## 1.9.0 - 2025-01-01
## 1.8.0 - 2024-01-01
";

fn ask(site: &Site, query: &str) -> Value {
    site.json(&["search", "--json", "--", query])
}

fn texts(site: &Site, query: &str) -> Vec<String> {
    let answer = ask(site, query);
    Vec::from_iter(
        strings(&answer["results"], "text")
            .into_iter()
            .map(String::from),
    )
}

#[test]
fn a_known_key_leads_whatever_surrounds_it() {
    let site = Site::in_repository(NOTES);
    let tickets = [
        "Jira SHOP-35801",
        "is SHOP-35801 fixed?",
        "[SHOP-35801] Basket is lost after Bug 1749581 and #20 - Issue Tracker",
        "https://issues.example.org/browse/SHOP-35801?focusedId=1,2&page=x",
        "https://issues.example.org/issues/?jql=key%3DSHOP-35801",
        "SHOP_35801",
        "SHOP\u{2013}35801",
        "SHOP\u{2011}35801",
        "ＳＨＯＰ－３５８０１",
        "SHOP - 35801",
        "SHOP #35801",
        "SHOP35801",
        "issue 35801",
        "ticket #35801 lost the basket",
        "is shop 35801 fixed?",
        "fix/shop-35801-basket",
        "SHOP-35801's backport to 1.9",
    ];
    let bugs = [
        "Bug: 1749581",
        "BZ-1749581",
        "#1749581",
        "1749581 – No receipt is printed",
        "Bug ID 1749581",
        "https://bugzilla.example.org/show_bug.cgi?format=multiple&id=1749581#c3",
    ];
    for (key, pastes) in [("SHOP-35801", &tickets[..]), ("Bug 1749581", &bugs)] {
        for paste in pastes {
            assert_eq!(ask(&site, paste)["results"][0]["name"], key, "{paste}");
        }
    }
}

#[test]
fn an_absent_key_gives_nothing_and_each_is_named() {
    let site = Site::in_repository(NOTES);
    for (query, absent) in [
        ("BZ#11879", json!(["BZ#11879"])),
        ("Bug 11879", json!(["Bug#11879"])),
        ("Jira SHOP-1 basket reload", json!(["SHOP-1"])),
        (
            "are SHOP-1 and CVE-2020-1000 fixed",
            json!(["SHOP-1", "CVE-2020-1000"]),
        ),
        ("TILL-7 basket", json!(["TILL-7"])),
        ("TILL-7 2.0", json!(["TILL-7"])),
        ("SHOP-99999999 2.0", json!(["SHOP-99999999"])),
        ("shop 99999999 2.0.0", json!(["SHOP-99999999"])),
        ("SHOP99999999 basket", json!(["SHOP99999999"])),
        ("is #99 fixed in 2.0.0?", json!(["#99"])),
        ("is shop 99 fixed?", json!(["SHOP-99"])),
    ] {
        let answer = ask(&site, query);
        assert_eq!(
            (&answer["total"], &answer["absent"]),
            (&json!(0), &absent),
            "{query}"
        );
    }
}

#[test]
fn the_results_with_most_words_name_the_one_left_out() {
    let site = Site::in_repository(NOTES);
    let answer = ask(&site, "round total cents basket");
    assert_eq!(
        strings(&answer["results"], "text"),
        ["till: Round each total to whole cents"]
    );
    assert_eq!(answer["left_out"], json!(["basket"]));
    assert_eq!(ask(&site, "till cents")["left_out"], json!([]));
    assert_eq!(
        texts(&site, "round total cents \"fax form\""),
        ["The fax form"]
    );
    assert_eq!(
        texts(&site, "stream:2.1 form reload basket"),
        ["The fax form"]
    );
    has(
        &site.run(&["search", "round cents zebra"]).succeeds().err,
        &["the first result lacks zebra"],
    );
}

#[test]
fn languages_are_words_and_words_with_digits_are_corrected() {
    let site = Site::in_repository(NOTES);
    for (query, start) in [
        ("C++", "Build with"),
        ("c#", "Add a C# client"),
        (".NET", "Add a C# client"),
        ("oauht2", "Open the net"),
        ("s309x socket", "Open the net"),
    ] {
        let found = texts(&site, query);
        assert!(
            found.len() == 1 && found[0].starts_with(start),
            "{query}: {found:?}"
        );
    }
}

#[test]
fn categories_filter_and_an_unknown_one_says_so() {
    let site = Site::in_repository(NOTES);
    assert_eq!(texts(&site, "is:breaking"), ["Prices are integers"]);
    assert_eq!(texts(&site, "is:deprecated form"), ["The fax form"]);
    has(
        &site.run(&["search", "is:broken"]).succeeds().err,
        &["is:broken is not a filter"],
    );
}

#[test]
fn a_key_is_found_in_each_stream_that_has_its_fix() {
    let site = Site::in_repository(NOTES);
    for stream in ["1.9", "2.0", "2.1"] {
        let answer = ask(&site, &format!("stream:{stream} SHOP-35801"));
        assert_eq!(answer["results"][0]["name"], "SHOP-35801", "{stream}");
    }
    let said = site
        .run(&["search", "stream:1.8 SHOP-35801"])
        .succeeds()
        .err;
    has(&said, &["The filters hide 3 results"]);
}

#[test]
fn a_key_with_a_version_gets_the_answer_of_has() {
    let site = Site::in_repository(NOTES);
    for (query, version, expected) in [
        ("is SHOP-35801 fixed in 1.9.0", "1.9.0", "no"),
        ("SHOP-35801 v1.9.1", "v1.9.1", "partly"),
        ("does shop 2.1.0 have shop 35801?", "2.1.0", "yes"),
        ("my till runs 2.0.0, and I fear SHOP-35801", "2.0.0", "yes"),
        ("SHOP-35801 7.0.0-rc.1", "7.0.0-rc.1", "unknown"),
    ] {
        let mut reply = ask(&site, query)["answers"][0].clone();
        assert_eq!(reply["answer"], expected, "{query}");
        let key = reply.as_object_mut().unwrap().remove("key").unwrap();
        let said = site.run(&["has", key.as_str().unwrap(), version, "--json"]);
        assert_eq!(reply, serde_json::from_str::<Value>(&said.out).unwrap());
    }
    for query in ["SHOP-35801", "SHOP-35801 1.9.0 2.0.0", "basket 2.0.0"] {
        assert_eq!(ask(&site, query)["answers"], json!([]), "{query}");
    }
    let printed = site.run(&["search", "SHOP-35801 2.0.0"]).succeeds().out;
    assert!(printed.starts_with("SHOP-35801 in shop 2.0.0\nyes: "));
}

#[test]
fn the_version_of_another_project_is_not_judged_unasked() {
    let site = Site::in_repository(NOTES);
    site.write("content/till/CHANGELOG.md", "## 2.0.7\n- Start\n");
    for (query, expected) in [
        ("SHOP-35801 2.0.7", "unknown"),
        ("SHOP-35801 in shop 2.0.7", "likely"),
        ("SHOP-35801 2.0.8", "likely"),
    ] {
        assert_eq!(
            ask(&site, query)["answers"][0]["answer"],
            expected,
            "{query}"
        );
    }
    site.answers(
        "SHOP-35801",
        &[
            ("2.0.7", "unknown: The notes of till do not name"),
            ("2.0.8", "likely"),
        ],
    );
    let of_shop = site.run(&["has", "SHOP-35801", "2.0.7", "--project", "shop"]);
    assert!(of_shop.out.starts_with("likely: "));
}

#[test]
fn a_number_in_a_long_paste_is_no_key() {
    let site = Site::in_repository(NOTES);
    let paste = "fatal: process 1749581 could not round a total to whole cents, and will now exit";
    assert_eq!(
        texts(&site, paste)[0],
        "till: Round each total to whole cents"
    );
}
