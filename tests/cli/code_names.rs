//! Search finds the names, flags and errors that engineers paste.

use serde_json::{Value, json};

use crate::driver::{Site, has, strings};

const NOTES: &str = "\
## 1.1.0
- **gift-cards:** `MaxVoucherValue` holds for refunds
- **store-cards:** Show the voucher value in the currency of the card
- Read `voucher_value` from the ledger
- Fix a `PaperJamException` when the roll is changed (#7)
- Print the main file, line by line, in the thread that read it (#1)
- Add `--till`, which chooses a drawer
- Add `--till-dir`
- Name the till
- Compile with `-Wsign-compare`, and test with `-race`
- Compile the sign for the door
- `@Refund` marks a handler
- Fix 403 errors of the door sensor
- DOOR-403: Oil the hinge
- DOOR-9: Sync with GitHub Actions
- Call `reopen` once
- Lock door 2 at night
## 1.0.0
- Start
";

fn ask(site: &Site, query: &str) -> Value {
    site.json(&["search", "--json", "--", query])
}

/// Each query's results begin with the lines that have these texts, in order.
fn leads_with(cases: &[(&str, &[&str])]) {
    let site = Site::in_repository(NOTES);
    for (query, expected) in cases {
        let answer = ask(&site, query);
        let texts = strings(&answer["results"], "text");
        let is_right = texts.len() >= expected.len()
            && std::iter::zip(&texts, *expected).all(|(text, part)| text.contains(part));
        assert!(is_right, "{query}: {texts:?}");
    }
}

#[test]
fn a_name_is_found_however_it_is_joined_and_its_exact_spelling_comes_first() {
    leads_with(&[
        ("maxvouchervalue", &["refunds"]),
        ("max voucher", &["refunds"]),
        ("VoucherValue", &["refunds", "ledger", "currency"]),
        ("MaxVoucherVal", &["refunds"]),
        ("voucher_value", &["ledger"]),
        ("max-voucher-value", &["refunds"]),
        ("jamexception", &["roll"]),
        ("--till", &["drawer", "--till-dir", "Name the till"]),
        ("\"with github actions\"", &["Sync"]),
    ]);
}

#[test]
fn a_qualified_name_finds_its_last_part_and_a_flag_needs_no_value() {
    leads_with(&[
        ("shop::limits::MaxVoucherValue", &["refunds"]),
        ("Acme\\Printer\\PaperJamException", &["roll"]),
        (
            "org.example.PaperJamException.clear(Printer.java:7)",
            &["roll"],
        ),
        ("shop.drawer.reopen", &["Call"]),
        ("--till-dir=/var/till", &["--till-dir"]),
        ("--till=3", &["drawer"]),
        ("the --till", &["drawer"]),
    ]);
}

#[test]
fn an_error_is_ranked_by_its_rare_words() {
    let frames =
        "#1 /srv/shop/main.php(12): MaxVoucherValue->voucher_value() #2 /srv/shop/file.php(7): print() ".repeat(80);
    leads_with(&[
        (
            "Exception in thread \"main\" org.example.PaperJamException: 7",
            &["roll"],
        ),
        ("#1 0x4011 in PaperJamException () at main.c:3", &["roll"]),
        (
            &format!("PaperJamException E-1 -roll in the main file {frames}"),
            &["roll"],
        ),
        (
            &format!("File \"main file\", line 1 {frames} PaperJamException"),
            &["roll"],
        ),
    ]);
}

#[test]
fn a_reading_that_finds_nothing_gives_way_to_the_words() {
    leads_with(&[
        ("-Wsign-compare", &["test with"]),
        ("compile -Wsign-compare", &["test with"]),
        ("gift-cards -Wsign-compare", &["test with"]),
        ("-race", &["test with"]),
        ("@Refund", &["handler"]),
        ("door 403", &["Oil the hinge"]),
        ("DOOR 2", &["Lock"]),
        ("door 403 sensr errors", &["Fix 403"]),
        ("\"sensor errors\"", &["Fix 403"]),
        ("component:gift voucher", &["refunds"]),
    ]);
    let site = Site::in_repository(&NOTES.replace("DOOR-403", "DOOR-8"));
    assert_eq!(
        ask(&site, "door 403")["corrections"],
        json!([{ "typed": "DOOR-403", "searched": ["door and 403"] }])
    );
    assert_eq!(
        ask(&site, "component:cards")["corrections"][0]["searched"],
        json!(["component:gift-cards", "component:store-cards"])
    );
}

#[test]
fn it_says_what_it_excludes() {
    let site = Site::in_repository(NOTES);
    for query in ["compile -race", "compile -\"Wsign-compare\""] {
        let answer = ask(&site, query);
        assert_eq!(
            strings(&answer["results"], "text"),
            ["Compile the sign for the door"]
        );
    }
    assert_eq!(ask(&site, "compile -race")["excluded"], json!(["race"]));
    assert_eq!(ask(&site, "compile -Wsign-compare")["excluded"], json!([]));
    let said = site.run(&["search", "--", "compile -race"]).succeeds().err;
    has(&said, &["Results with race are hidden"]);
}
