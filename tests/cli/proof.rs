//! Neither "yes" nor "missing" is said without proof, and `has` and `diff` agree.

use serde_json::json;

use crate::driver::{Site, has, strings};
use crate::repository::Repository;

#[test]
fn a_key_in_words_that_are_not_understood_is_neither_fixed_nor_denied() {
    let site = Site::in_repository(
        "## 1.1.1 - 2024-04-01\n- Close CVE-2024-1000\n## 1.0.1 - 2024-04-01\n- Do something about CVE-2024-1000\n\
         ## 1.1.0 - 2024-02-01\n## 1.0.0 - 2024-01-01",
    );
    site.answers(
        "CVE-2024-1000",
        &[
            ("1.0.0", "no"),
            ("1.0.1", "unknown: The notes of 1.0.1 mention the issue"),
            ("1.1.1", "yes"),
        ],
    );
}

#[test]
fn a_key_in_the_label_of_a_link_is_judged_by_its_place() {
    let link =
        "[CVE-2024-1000](https://github.com/acme/shop/security/advisories/GHSA-2222-3333-4444)";
    let site = Site::in_repository(&format!(
        "## 1.0.2\n- Close {link}\n## 1.0.1\n- Lay the ground for {link}\n## 1.0.0"
    ));
    site.answers("CVE-2024-1000", &[("1.0.1", "no"), ("1.0.2", "yes")]);
}

#[test]
fn the_words_of_a_label_may_fix_a_key_in_it() {
    let site = Site::in_repository(
        "## 1.0.1\n- Upgrade [zlib to address CVE-2024-1000](https://github.com/acme/shop/pull/7)\n## 1.0.0",
    );
    site.answers("CVE-2024-1000", &[("1.0.1", "yes")]);
}

#[test]
fn a_later_patch_for_the_same_advisory_makes_the_first_a_part() {
    let site = Site::in_repository(
        "## 1.0.2\n- Close CVE-2024-1000 on tablets too\n## 1.0.1\n- Close CVE-2024-1000\n## 1.0.0",
    );
    site.answers("CVE-2024-1000", &[("1.0.1", "partly"), ("1.0.2", "yes")]);
    let answers =
        ["1.0.1", "1.0.2"].map(|to| site.diff("1.0.0", to)["advisories"][0]["answer"].clone());
    assert_eq!(answers, ["partly", "yes"]);
}

#[test]
fn a_reason_names_the_sign_of_an_inferred_join() {
    let site = Site::in_repository(
        "## 1.1.0\n- cart: keep the basket (#10)\n## 1.0.1\n- Keep the basket (#12)\n## 1.0.0",
    );
    site.answers(
        "#10",
        &[("1.0.1", "likely: The notes of 1.0.1 list a change (#12) that is probably the same fix, since it has a similar title.")],
    );
}

#[test]
fn a_version_that_the_archive_lacks_is_judged_by_its_stream() {
    let site = Site::in_repository("## 1.0.4\n- Close CVE-2024-1000\n## 1.0.1\n## 1.0.0");
    site.answers(
        "CVE-2024-1000",
        &[("1.0.2", "no"), ("1.0.5", "likely"), ("1.1.0", "unknown")],
    );
    let site = Site::in_repository(
        "## 1.0.4\n### Changes since 1.0.1\n- Close CVE-2024-1000\n## 1.0.1\n## 1.0.0",
    );
    site.answers("CVE-2024-1000", &[("1.0.2", "unknown")]);
}

#[test]
fn a_revert_with_no_target_leaves_the_fix_unconfirmed() {
    let site = Site::in_repository(
        "## 1.0.2\n- Revert the caching of prices, which broke refunds\n## 1.0.1\n- SHOP-7: Cache prices (#5)\n## 1.0.0",
    );
    site.answers(
        "SHOP-7",
        &[
            ("1.0.1", "yes"),
            (
                "1.0.2",
                "unknown: 1.0.2 reverts a change that may be this fix.",
            ),
        ],
    );
    assert_eq!(
        strings(&site.diff("1.0.1", "1.0.2")["unconfirmed"], "text"),
        ["Cache prices"]
    );
    has(
        &site.built().page("issues/shop-7.html"),
        &["Possibly reverted in 1.0.2."],
    );
}

#[test]
fn a_bump_is_lost_only_where_the_stream_lists_it_later() {
    let missing = |newer: &str| {
        let site = Site::in_repository(&format!(
            "{newer}\n## 1.0.1 - 2024-04-01\n- Update scanner to 3.2.1 (#20)\n- Round the total (#21)\n\
             ## 1.1.0 - 2024-02-01\n## 1.0.0 - 2024-01-01"
        ));
        let result = site.diff("1.0.1", "1.1.1");
        ["missing", "unconfirmed"].map(|list| result[list].as_array().unwrap().len())
    };
    assert_eq!(
        missing("## 1.1.1 - 2024-05-01\n- Bump scanner to 3.4.0 (#30)"),
        [1, 0]
    );
    assert_eq!(missing("## 1.1.1 - 2024-05-01"), [1, 1]);
    assert_eq!(
        missing("## 1.1.2 - 2024-05-01\n- Update scanner to 3.2.1 (#19)\n## 1.1.1 - 2024-03-01"),
        [2, 0]
    );
}

#[test]
fn a_range_that_cannot_be_read_leaves_no_yes() {
    let site = Site::in_repository("## 1.0.1\n## 1.0.0");
    let ranges = [["0", "1.0.1"], ["the spring build", "the summer build"]]
        .map(|[start, end]| json!({ "type": "ECOSYSTEM", "events": [{ "introduced": start }, { "fixed": end }] }));
    let affected = json!({ "package": { "name": "shop" }, "ranges": ranges });
    let record = json!({ "id": "CVE-2024-1000", "modified": "2024-02-01T00:00:00Z", "affected": [affected] });
    site.write("content/shop/CVE-2024-1000.json", record.to_string());
    site.answers("CVE-2024-1000", &[("1.0.0", "no"), ("1.0.1", "likely")]);
    has(
        &site.run(&["check"]).succeeds().err,
        &["some version ranges of CVE-2024-1000"],
    );
}

#[test]
fn of_two_patches_under_one_heading_only_the_last_surely_has_the_fix() {
    let site = Site::in_repository("## 1.0.1/1.0.2\n- Close CVE-2024-1000\n## 1.0.0");
    let expected = [("1.0.1", "unknown"), ("1.0.2", "yes")];
    site.answers("CVE-2024-1000", &expected);
    let git = Repository::beside(&site);
    for tag in ["v1.0.0", "v1.0.1", "v1.0.2"] {
        git.commit(&format!("Release {tag}"));
        git.tag(tag);
    }
    site.run(&["import", "git", "clone"]).succeeds();
    site.answers("CVE-2024-1000", &expected);
}

/// The answer for #10 in 1.0.2, whose one commit has this message. HASH stands for the start of that of #10.
fn after_a_commit(message: &str) -> String {
    let site =
        Site::in_repository("## 1.0.2\n## 1.0.1\n- Cache the prices of a basket (#10)\n## 1.0.0");
    let git = Repository::beside(&site);
    git.commit("Open the shop (#1)");
    git.tag("v1.0.0");
    let hash = git.commit("Cache the prices of a basket (#10)");
    git.tag("v1.0.1");
    git.commit(&message.replace("HASH", &hash[..7]));
    git.tag("v1.0.2");
    site.run(&["import", "git", "clone"]).succeeds();
    site.answers("#10", &[("1.0.1", "yes")]);
    site.has("#10", "1.0.2")
}

#[test]
fn git_shows_a_revert_or_casts_doubt() {
    for (message, expected) in [
        (
            "Drop the cache\n\nThis reverts commit HASH (Cache the prices, 2024-01-02).",
            "no",
        ),
        ("Revert \"Cache the prices of a basket\"", "no"),
        ("Revert #10 (#11)", "no"),
        (
            "Cache less\n\nThis partially reverts commit HASH.",
            "unknown",
        ),
        ("Revert the price cache", "unknown"),
        ("Revert the dark theme", "yes"),
    ] {
        let found = after_a_commit(message);
        assert!(found.starts_with(expected), "{message}: {found}");
    }
}

#[test]
fn a_commit_that_its_own_pull_request_takes_back_is_not_there() {
    let site = Site::in_repository("## 1.0.1\n- Cache prices (#10)\n## 1.0.0");
    let git = Repository::beside(&site);
    git.commit("Open the shop (#1)");
    git.tag("v1.0.0");
    let mut hashes = Vec::new();
    git.pull_request(10, "cache", "Cache prices", || {
        hashes = vec![git.commit("Add a cache"), git.commit("Try a lock")];
        git.next_day(&["revert", "--no-edit", "HEAD"]);
    });
    git.tag("v1.0.1");
    site.run(&["import", "git", "clone"]).succeeds();
    site.answers(&hashes[0], &[("1.0.1", "yes")]);
    site.answers(&hashes[1], &[("1.0.1", "unknown")]);
}

#[test]
fn projects_that_ship_each_other_and_both_list_a_fix() {
    let site = Site::new(&[]);
    for (own, other) in [("cart", "till"), ("till", "cart")] {
        site.write(
            &format!("content/{own}/1.0.0.md"),
            format!("+++\nbundled.{other} = '1.0.0'\n+++\n- Open"),
        );
        site.write(&format!("content/{own}/2.0.0.md"), "- Close CVE-2024-1000");
    }
    let site = site.built();
    for project in ["cart", "till"] {
        let run = site.run(&["has", "CVE-2024-1000", "1.0.0", "--project", project]);
        assert!(run.out.starts_with("no:"), "{}", run.out);
    }
}
