//! `relsite has`, and what pages and search say of a fix.

use serde_json::{Value, json};

use crate::driver::{Site, has, lacks, strings};

fn first(site: &Site, key: &str, version: &str) -> Value {
    let run = site.run(&["has", key, version, "--json"]);
    serde_json::from_str::<Value>(&run.out).unwrap()["first"].take()
}

/// The version and one other field of each stream that search gives for an issue.
fn versions_with(field: &str, site: &Site, key: &str) -> Vec<String> {
    let found = site.json(&["search", key, "--json"]);
    let streams = &found["results"][0]["streams"];
    let pairs = strings(streams, "version")
        .into_iter()
        .zip(strings(streams, field));
    pairs
        .map(|(version, value)| format!("{version} {value}"))
        .collect()
}

fn streams(site: &Site, key: &str) -> Vec<String> {
    versions_with("basis", site, key)
}

fn caveats(site: &Site, key: &str) -> Vec<String> {
    versions_with("caveat", site, key)
}

#[test]
fn an_old_fix_is_likely_in_a_stream_that_was_cut_after_it() {
    let site = Site::of_case("old-fix-in-a-new-stream");
    site.answers(
        "cve-2021-11111",
        &[
            ("1.2.0", "no: Fixed in 1.2.1."),
            ("v1.2.2", "yes: The notes of 1.2.1 list the fix (#40)."),
            (
                "latest",
                "likely: Fixed in 1.2.1, before this stream was released",
            ),
            ("9.9", "unknown: Version 9.9 is not in this archive."),
        ],
    );
    for key in ["#910", "https://github.com/acme/shop/pull/910"] {
        site.answers(
            key,
            &[(
                "1.3.0",
                "no: The fix came in 1.2.2, after this stream branched off.",
            )],
        );
    }
    site.answers("SHOP-1", &[("1.3.0", "unknown: SHOP-1 was not found")]);
    assert_eq!(
        streams(&site, "CVE-2021-11111"),
        ["1.2.1 listed", "1.3.0 likely"]
    );
    let page = site.built().page("issues/cve-2021-11111.html");
    has(&page, &["<td>Probably has the fix."]);
    lacks(&page, &["Has the fix."]);
}

#[test]
fn a_stream_that_lists_a_fix_later_lacked_it_before() {
    let site = Site::of_case("undated-late-patch");
    site.answers("CVE-2025-44444", &[("1.3.0", "no"), ("1.3.1", "yes")]);
    assert_eq!(first(&site, "CVE-2025-44444", "1.3.0"), "1.3.1");
    assert_eq!(site.export()[2]["previous"], "1.2.0");
    has(&site.built().page("releases/shop/1.3.0/"), &["(probably)"]);
}

#[test]
fn a_guessed_predecessor_gives_yes_only_where_there_are_no_branches() {
    let linear = "## 1.1.0 - 2024-03-01\n## 1.0.1 - 2024-02-01\n- Close CVE-2024-1000\n## 1.0.0 - 2024-01-01\n";
    let reason = "The notes of 1.0.1 list the fix. This assumes that 1.1.0 is based on 1.0.1, which the notes do not say.";
    assert_eq!(
        Site::of(linear).has("CVE-2024-1000", "1.1.0"),
        format!("yes: {reason}")
    );
    let branched = Site::of(&format!("## 1.0.2 - 2024-04-01\n{linear}"));
    assert_eq!(
        branched.has("CVE-2024-1000", "1.1.0"),
        format!("likely: {reason}")
    );
    assert_eq!(
        streams(&branched, "CVE-2024-1000"),
        ["1.0.1 listed", "1.1.0 likely"]
    );
}

#[test]
fn with_no_dates_or_numbers_a_branch_says_nothing_of_the_next_stream() {
    let patch = "## 1.0.1\n- Close CVE-2024-1000\n## 1.0.0";
    Site::of(&format!("## 1.1.0\n{patch}")).answers("CVE-2024-1000", &[("1.1.0", "likely")]);
    Site::of(&format!("## 1.1.0\n### Changes since 1.0.0\n{patch}"))
        .answers("CVE-2024-1000", &[("1.1.0", "unknown")]);
}

#[test]
fn a_revert_on_an_older_branch_casts_doubt_on_the_next_stream() {
    let site = Site::in_repository(
        "## 1.1.0\n## 1.0.1\n- Revert #5: it leaks (#6)\n## 1.0.0\n- SHOP-1: Cache prices (#5)",
    );
    site.answers(
        "SHOP-1",
        &[
            ("1.0.1", "no: The fix was reverted in 1.0.1."),
            ("1.1.0", "unknown: The fix was reverted in 1.0.1"),
        ],
    );
    assert_eq!(streams(&site, "SHOP-1"), ["1.0.0 listed"]);
}

#[test]
fn one_advisory_in_one_repository_is_one_fix() {
    let site = Site::of_case("one-advisory-many-wordings");
    site.answers(
        "CVE-2025-55555",
        &[("1.2.2", "yes"), ("1.3.0", "no"), ("1.3.1", "yes")],
    );
    assert_eq!(site.diff("1.2.2", "1.3.1")["missing"], json!([]));
}

#[test]
fn one_change_may_fix_what_another_stream_fixes_in_two() {
    let site = Site::in_repository(
        "## 1.1.2 - 2024-05-02\n- Close CVE-2024-2000 (#22)\n## 1.1.1 - 2024-05-01\n- Close CVE-2024-1000 (#21)\n\
         ## 1.0.1 - 2024-05-01\n- Take zlib for CVE-2024-1000 and CVE-2024-2000 (#20)\n## 1.1.0 - 2024-02-01\n## 1.0.0 - 2024-01-01",
    );
    site.answers(
        "CVE-2024-2000",
        &[("1.0.1", "yes"), ("1.1.1", "no"), ("1.1.2", "yes")],
    );
    let missing =
        ["1.1.1", "1.1.2"].map(|to| site.diff("1.0.1", to)["missing"].as_array().unwrap().len());
    assert_eq!(missing, [1, 0]);
}

#[test]
fn a_fix_in_several_repositories_or_components_may_be_there_in_part() {
    let site = Site::in_repository(
        "## 1.0.2\n- Close CVE-2024-1000 (acme/till#7)\n- **scanner:** close CVE-2024-2000 (#9)\n\
         ## 1.0.1\n- Close CVE-2024-1000 (#5)\n- **basket:** close CVE-2024-2000 (#6)\n## 1.0.0",
    );
    let partly = "partly: This version has 1 of the 2 parts of the fix, and lacks";
    site.answers(
        "CVE-2024-1000",
        &[
            ("1.0.0", "no"),
            ("1.0.1", &format!("{partly} acme/till#7.")),
            ("1.0.2", "yes"),
        ],
    );
    site.answers(
        "CVE-2024-2000",
        &[("1.0.1", &format!("{partly} acme/shop#9 in scanner."))],
    );
    assert_eq!(first(&site, "CVE-2024-1000", "1.0.1"), "1.0.2");
}

#[test]
fn a_first_release_with_only_a_part_says_where_the_fix_is_whole() {
    let site = Site::in_repository(
        "## 1.1.0 - 2024-03-01\n### Changes since 1.0.1\n\
         ## 1.0.3 - 2024-05-01\n## 1.0.2 - 2024-04-01\n- Close CVE-2024-1000 (acme/till#7)\n\
         ## 1.0.1 - 2024-02-01\n- Close CVE-2024-1000 (#5)\n## 1.0.0 - 2024-01-01",
    );
    assert_eq!(
        caveats(&site, "CVE-2024-1000"),
        [
            "1.0.1 Partial fix. Complete in 1.0.2.",
            "1.1.0 Partial fix."
        ]
    );
    site.answers(
        "CVE-2024-1000",
        &[("1.0.3", "yes: The notes of 1.0.2 list the fix")],
    );
    let built = site.built();
    has(
        &built.page("issues/cve-2024-1000.html"),
        &[
            "Partly fixed in <a href=\"../releases/shop/1.0.1/",
            "Complete in 1.0.2.",
        ],
    );
    has(
        &built.page("security/"),
        &["1.0.1: Partial fix. Complete in 1.0.2."],
    );
    lacks(&built.page("issues/cve-2024-1000.html"), &["Has the fix."]);
}

#[test]
fn the_answer_of_an_issues_page_follows_parts_reverts_and_yanks() {
    let fix = "- Close CVE-2024-1000 (#5)";
    for (later, expected) in [
        (
            "## 1.0.2\n- Close CVE-2024-1000 (acme/till#7)\n## 1.0.1",
            "yes\">Fixed in 1.0.2.<",
        ),
        (
            "## 1.0.3\n- Revert #6 (#7)\n## 1.0.2\n- Revert #5 (#6)\n## 1.0.1",
            "yes\">Fixed in 1.0.3.<",
        ),
        (
            "## 1.1.0\n### Changes since 1.0.1\n## 1.0.1 [YANKED]",
            "yes\">Fixed in 1.1.0.<",
        ),
        (
            "## 1.1.0\n### Changes since 1.0.1\n- Revert #5 (#6)\n## 1.0.1",
            "likely\">Fixed in 1.0.1. Reverted in 1.1.0.<",
        ),
        (
            "## 1.1.0\n- Revert #5 (#6)\n## 1.0.1",
            "likely\">Fixed in 1.0.1. Reverted in 1.1.0.<",
        ),
        (
            "## 1.0.2\n- Revert #5 (#6)\n## 1.0.1",
            "unknown\">No stream is certain",
        ),
        ("## 1.0.1 [YANKED]", "unknown\">No stream is certain"),
    ] {
        let site = Site::in_repository(&format!("{later}\n{fix}\n## 1.0.0")).built();
        has(
            &site.page("issues/cve-2024-1000.html"),
            &[&format!("class=\"verdict {expected}")],
        );
    }
}

#[test]
fn a_stream_that_only_probably_has_some_parts_says_so() {
    let site = Site::in_repository(
        "## 1.2.0 - 2024-06-01\n### Changes since 1.1.0\n\
         ## 1.1.0 - 2024-05-01\n### Changes since 1.0.0\n- Close CVE-2024-1000 (acme/till#7)\n\
         ## 1.0.1 - 2024-02-01\n- Close CVE-2024-1000 (#5)\n## 1.0.0 - 2024-01-01",
    );
    site.answers("CVE-2024-1000", &[("1.1.0", "likely"), ("1.2.0", "likely")]);
    assert_eq!(
        caveats(&site, "CVE-2024-1000"),
        [
            "1.0.1 Partial fix.",
            "1.1.0 Probably has the other parts of the fix.",
            "1.2.0 Probably fixed."
        ]
    );
}

#[test]
fn a_first_release_says_when_a_part_was_reverted() {
    let site = Site::in_repository(
        "## 1.0.2\n- Revert #5: it leaks (#8)\n\
         ## 1.0.1\n- Close CVE-2024-1000 (#5)\n- Close CVE-2024-1000 (acme/till#7)\n## 1.0.0",
    );
    assert_eq!(
        caveats(&site, "CVE-2024-1000"),
        ["1.0.1 Partly reverted in 1.0.2."]
    );
}

#[test]
fn a_first_release_says_when_an_older_branch_reverted_the_fix() {
    let site = Site::in_repository(
        "## 1.1.0 - 2024-05-01\n### Changes since 1.0.0\n- SHOP-1: Cache prices (#5)\n\
         ## 1.0.2 - 2024-03-01\n- Revert #5: it leaks (#8)\n\
         ## 1.0.1 - 2024-02-01\n- SHOP-1: Cache prices (#5)\n## 1.0.0 - 2024-01-01",
    );
    site.answers(
        "SHOP-1",
        &[("1.1.0", "unknown: The fix was reverted in 1.0.2")],
    );
    assert_eq!(
        caveats(&site, "SHOP-1"),
        [
            "1.0.1 Reverted in 1.0.2.",
            "1.1.0 Reverted in 1.0.2, and possibly here too."
        ]
    );
}

#[test]
fn a_stream_that_reverts_its_own_form_has_only_what_a_guess_gives_it() {
    let site = Site::in_repository(
        "## 1.1.1\n- Close CVE-2024-1002 and CVE-2024-1001 (#13)\n- Revert #13: it leaks (#14)\n\
         ## 1.1.0 - 2024-01-01\n## 1.0.2 - 2024-02-01\n\
         ## 1.0.1 - 2024-01-01\n- Close CVE-2024-1000 and CVE-2024-1001 (#5)\n## 1.0.0",
    );
    site.answers("CVE-2024-1001", &[("1.1.1", "likely")]);
    assert_eq!(
        streams(&site, "CVE-2024-1001"),
        ["1.0.1 listed", "1.1.0 likely"]
    );
}

#[test]
fn a_fix_that_landed_again_is_in_force() {
    let site = Site::of_case("reverted-and-landed-again");
    site.answers(
        "SHOP-20",
        &[
            ("1.0.1", "yes"),
            ("1.0.2", "no: The fix was reverted"),
            ("1.0.3", "yes"),
        ],
    );
    assert_eq!(site.diff("1.0.1", "1.0.3")["reverted"], json!([]));
    has(
        &site.built().page("issues/shop-20.html"),
        &["<p class=\"lead\">Re-apply the price cache"],
    );
}

#[test]
fn a_release_that_reverts_its_own_fix_is_not_the_first_to_have_it() {
    let site = Site::in_repository(
        "## 1.0.2\n- SHOP-1: Cache prices (#7)\n## 1.0.1\n- Revert \"SHOP-1: Cache prices\" (#6)\n- SHOP-1: Cache prices (#5)",
    );
    assert_eq!(streams(&site, "SHOP-1"), ["1.0.2 listed"]);
    assert_eq!(first(&site, "SHOP-1", "1.0.1"), "1.0.2");
    has(
        &site.built().page("issues/shop-1.html"),
        &["<td>Fixed in <a href=\"../releases/shop/1.0.2/#pr-7\">1.0.2</a>"],
    );
}

#[test]
fn a_revert_may_name_its_target_by_a_key() {
    let site = Site::of(
        "## 1.0.2\n- Revert the fix for CVE-2024-1000\n## 1.0.1\n- Check cookies, CVE-2024-1000",
    );
    site.answers(
        "CVE-2024-1000",
        &[
            ("1.0.1", "yes"),
            ("1.0.2", "no: The fix was reverted in 1.0.2."),
        ],
    );
}

/// The answers for SHOP-8 and SHOP-9 in 1.0.3, without their reasons.
fn answers_of_both(site: &Site) -> String {
    let answers = ["SHOP-8", "SHOP-9"].map(|key| site.has(key, "1.0.3"));
    answers
        .each_ref()
        .map(|it| it.split(':').next().unwrap())
        .join(" ")
}

#[test]
fn a_revert_names_numbers_with_or_without_a_repository() {
    for (later, expected) in [
        ("- Revert #4", "no yes"),
        ("- Reverts #4", "no yes"),
        ("- Revert PR #4", "no yes"),
        ("- Reverted #4 (#5)", "no yes"),
        ("- Revert #4, because #6 needs fresh prices", "no yes"),
        ("- Revert #4 (fixes #6)", "no yes"),
        ("- Revert \"Work around #6 (#4)\" (#7)", "no yes"),
        ("- Revert #4 and #6", "no unknown"),
        ("- Revert #4 #6", "no unknown"),
        ("- Revert \"One (#4)\" and \"Two (#6)\"", "unknown no"),
        ("- Revert pull request #4", "unknown yes"),
        ("- Revert the hourly thing (#4)", "unknown yes"),
        ("- #4 was reverted", "unknown yes"),
        ("- Roll back #4 and #6", "unknown unknown"),
        ("This release reverts #4.", "unknown yes"),
        ("- Revert #40", "yes yes"),
        ("- Revert #4 (#7)\n## 1.0.2\n- Revert #7 (#8)", "yes yes"),
        (
            "- Revert #4\n- Revert #6\n## 1.0.2\n- Revert \"Revert #4\"",
            "yes no",
        ),
        (
            "- Revert #4 (#7)\n- Revert #7 (#8)\n## 1.0.2\n- Revert #8 (#9)",
            "no yes",
        ),
        (
            "- Revert #4 (#7)\n- Revert #7 (#8)\n## 1.0.2\n- Back out #8",
            "unknown yes",
        ),
    ] {
        let changelog = format!(
            "## 1.0.0\n- Cache prices for an hour (SHOP-8) (#4)\n- Round the total (SHOP-9) (#6)\n\
             ## 1.0.1\n{later}\n## 1.0.3\n- Paint the sign"
        );
        for site in [Site::of(&changelog), Site::in_repository(&changelog)] {
            assert_eq!(answers_of_both(&site), expected, "{later}");
        }
    }
}

#[test]
fn a_number_with_no_repository_casts_doubt_on_each_change_that_it_could_mean() {
    for (first, second, revert, expected) in [
        ("(!4)", "(!6)", "Revert !4", "no yes"),
        ("(!4)", "(#4)", "Revert !4", "no yes"),
        ("(#4)", "(#6)", "Revert !4", "unknown yes"),
        ("(fixes #4)", "(#6)", "Revert #4", "unknown yes"),
        ("(#4) (#5)", "(#6)", "Revert #4", "unknown yes"),
        ("(#4)", "after #4 (#6)", "Revert #4", "no yes"),
        ("(#4)", "(#4)", "Revert #4", "unknown unknown"),
        ("(#4)", "(#4)", "**cart:** Revert #4", "no yes"),
        ("(#4)", "(#6)", "**till:** Revert #4", "unknown yes"),
        (
            "(acme/cart#4)",
            "(acme/till#4)",
            "Revert #4",
            "unknown unknown",
        ),
        (
            "(acme/cart#4)",
            "(acme/till#4)",
            "Revert acme/cart#4",
            "unknown yes",
        ),
    ] {
        let site = Site::of(&format!(
            "## 1.0.3\n- {revert}\n## 1.0.0\n- **cart:** Cache prices (SHOP-8) {first}\n\
             - **till:** SHOP-9: Round the total {second}"
        ));
        assert_eq!(
            answers_of_both(&site),
            expected,
            "{first} {second} {revert}"
        );
    }
}

#[test]
fn a_number_with_no_repository_stays_in_its_package() {
    let cart = "## 1.0.1\n- Revert #4\n## 1.0.0\n- Cache prices (SHOP-8) (#4)";
    let till = "## 1.0.1\n- Paint the sign\n## 1.0.0\n- Round the total (SHOP-9) (#4)";
    let site = Site::new(&[
        ("content/cart/CHANGELOG.md", cart),
        ("content/till/CHANGELOG.md", till),
    ]);
    for (project, key, expected) in [("cart", "SHOP-8", "no"), ("till", "SHOP-9", "yes")] {
        assert_eq!(
            site.ask(&["has", key, "1.0.1", "--project", project])["answer"],
            expected
        );
    }
}

#[test]
fn a_revert_may_be_the_fix_of_a_key_inside_the_one_it_quotes() {
    let site = Site::of_case("key-inside-a-longer-key");
    site.answers("SHOP-1", &[("1.0.1", "yes")]);
    site.answers("SHOP-12", &[("1.0.1", "no")]);
}

#[test]
fn the_section_of_an_advisory_is_one_change_with_ranges() {
    let site = Site::of_case("advisory-section");
    site.answers(
        "CVE-2024-1111",
        &[
            (
                "1.0.7",
                "no: The advisory lists this version as affected: 1.1.4 and earlier.",
            ),
            ("1.1.5", "yes: The advisory says that 1.1.5 is fixed."),
            ("1.2.0", "no"),
            ("1.2.2", "yes"),
            ("1.3.0", "likely"),
        ],
    );
    assert_eq!(first(&site, "CVE-2024-1111", "1.1.2"), "1.1.5");
    let issue = &site.json(&["search", "CVE-2024-1111", "--json"])["results"][0];
    assert_eq!(issue["text"], "Guests can read other people's carts");
    assert_eq!(issue["fixed_versions"], json!(["1.1.5", "1.2.1"]));
    let added = &site.diff("1.2.0", "1.2.2")["added"];
    assert_eq!(strings(added, "category"), ["security", "fixed"]);
}

#[test]
fn ranges_speak_for_silent_notes_and_outrank_loud_ones() {
    let site = Site::of(
        "## 1.1.1\n## 1.1.0\n## 1.0.2\n## 1.0.1\n### CVE-2024-1000: Baskets leak\nFound while fixing CVE-2024-2000.\n\n\
         Affected: 1.0.0 - 1.0.1, 1.1.0\n\nFixed: 1.0.2, 1.1.1",
    );
    site.answers(
        "CVE-2024-1000",
        &[("1.0.1", "no"), ("1.1.0", "no"), ("1.1.1", "yes")],
    );
    site.answers(
        "CVE-2024-2000",
        &[("1.0.2", "unknown: The notes mention the issue")],
    );
    assert_eq!(
        strings(&site.diff("1.1.0", "1.1.1")["advisories"], "id"),
        ["CVE-2024-1000"]
    );
    site.run(&["check", "--strict"]).fails(&[
        "1.0.1 list CVE-2024-1000 as fixed, but the advisory's affected versions include 1.0.1",
    ]);
}

#[test]
fn prose_fixes_or_warns() {
    let site = Site::of_case("prose-fix-vs-affected");
    site.answers("CVE-2025-1111", &[("1.2.1", "no"), ("1.2.2", "yes")]);
    site.answers(
        "CVE-2025-2222",
        &[
            ("1.2.1", "no: The notes say that this version is affected."),
            ("1.2.2", "unknown"),
        ],
    );
    assert_eq!(streams(&site, "CVE-2025-2222"), ["1.2.1 affected"]);
}

#[test]
fn a_gap_is_named_only_where_it_could_hold_the_fix() {
    let site = Site::of(
        "## 1.1.0 - 2024-03-01\n### Changes since 1.0.0\n- Close CVE-2024-1000\n\
         ## 1.0.4 - 2024-09-01\n- Close CVE-2024-2000\n## 1.0.3 - 2024-04-01\n### Changes since 1.0.2\n\
         ## 1.0.0 - 2024-01-01\n### Changes since 0.9.0",
    );
    site.answers(
        "CVE-2024-1000",
        &[
            ("1.0.0", "no"),
            (
                "1.0.3",
                "unknown: No notes up to this version list the fix, but the notes of 1.0.2 are missing from this archive.",
            ),
        ],
    );
    assert_eq!(site.has("CVE-2024-2000", "1.0.3"), "no: Fixed in 1.0.4.");
}

#[test]
fn a_project_is_asked_for_only_where_several_fit() {
    let site = Site::of("## 1.0.0\n- Close CVE-2024-1000\n- Close CVE-2024-2000");
    site.write(
        "content/till/CHANGELOG.md",
        "## 2.0.0\n## 1.0.0\n- Close CVE-2024-1000",
    );
    site.answers(
        "CVE-2024-2000",
        &[
            ("1.0.0", "yes"),
            ("2.0.0", "unknown: The notes of till do not name"),
        ],
    );
    site.run(&["has", "CVE-2024-1000", "1.0.0"])
        .gives_no_answer(&["--project: shop, till"]);
    has(
        &site
            .run(&["has", "CVE-2024-1000", "1.0.0", "--project", "till"])
            .succeeds()
            .out,
        &["yes: The notes of 1.0.0 list the fix."],
    );
}

#[test]
fn builds_that_share_an_answer_give_it() {
    let site = Site::of(
        "## 1.0.0+r2\n- Keep the basket (SHOP-2)\n## 1.0.0+r1\n- Round the total (SHOP-1)\n",
    );
    site.answers(
        "SHOP-1",
        &[("1.0.0", "yes: Every build of 1.0.0 has this answer.")],
    );
    site.answers("SHOP-2", &[("1.0.0", "unknown: 1.0.0 has several builds")]);
}
