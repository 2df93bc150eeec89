//! Notes that are easy to misread. Each folder of `tests/fixtures/facts` is a site. The `.txt` beside it says in its
//! first line what matters, and then what must be found.

use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect_file;
use scraper::{Html, Selector};

use crate::driver::{REPOSITORY, Site, has, lacks, strings};
use crate::snapshot::{findings, links, snapshots};

snapshots! {
    advisory_ids, bitbucket_numbers, bracket_component, changesets_major, clone_address,
    closing_number_lost_in_export, date_missed, debian_tilde, doubled_v_in_compare_link, fixes_list, gfm_anchors,
    gfm_autolinks, gh_prefix_is_issue, gitea_pull_url, gitlab_changelog, gitlab_subgroup_and_host, go_tags,
    group_bullet_misread, hash_and_date_tags, heading_per_change, label_no_category, leading_verb_no_category,
    letter_patch, oc_cve_with_key, oc_elided_json, one_number_two_changes, one_side_package,
    other_package_as_release, other_trackers, paragraph_per_change, people_as_changes, pep440_dev, refused_versions,
    release_at_deeper_level, release_body, repo_not_inferred, rolling_tag_merges, same_day_backport,
    self_hosted_forge, several_versions_in_heading, sidecar_beside_a_changelog, since_in_a_subheading,
    small_misreadings, suffix_not_prerelease, title_version_lost_to_subheading, tracker_link_with_a_query,
    two_number_versions, unreleased_read_as_shipped, version_cut_from_file_name, words_of_a_title, yanked_in_title,
}

fn folder() -> PathBuf {
    Path::new(REPOSITORY).join("tests/fixtures/facts")
}

pub fn case(name: &str) -> Site {
    let site = Site::new(&[]);
    site.copy(&folder().join(name), ".");
    site
}

fn check_snapshot(name: &str) {
    let (site, path) = (case(name), folder().join(format!("{name}.txt")));
    let point = fs::read_to_string(&path).unwrap();
    let mut found = format!("{}\n\n{}", point.lines().next().unwrap(), findings(&site));
    for release in site.export() {
        for address in links_out(&site, release["url"].as_str().unwrap()) {
            found += &format!(
                "{} links to {address}\n",
                release["version"].as_str().unwrap()
            );
        }
    }
    expect_file![path].assert_eq(&found);
}

/// Where a release's page leads outside the site, by itself or through the page of an issue.
fn links_out(site: &Site, path: &str) -> Vec<String> {
    let tracker = Selector::parse(".issue > a").unwrap();
    let follow = |address: String| {
        if !address.starts_with("issues/") {
            return address.contains(':').then_some(address);
        }
        let page = Html::parse_document(&site.page(&address));
        let link = page.select(&tracker).next()?;
        link.attr("href").map(String::from)
    };
    let addresses = links(&site.page(path)).into_iter();
    addresses.filter_map(follow).collect()
}

#[test]
fn each_case_has_a_test() {
    assert_eq!(fs::read_dir(folder()).unwrap().count(), 2 * SNAPSHOTS.len());
}

#[test]
fn a_number_that_two_changes_cite_hides_neither() {
    for name in ["one-number-two-changes", "fixes-list", "gh-prefix-is-issue"] {
        let difference = case(name).json(&["diff", "1.0.0", "1.1.0", "--format", "json"]);
        assert_eq!(difference["added"].as_array().unwrap().len(), 1, "{name}");
    }
}

#[test]
fn the_latest_is_the_newest_final_release_of_the_product() {
    for (name, latest) in [
        ("debian-tilde", "1.2.3-2"),
        ("hash-and-date-tags", "1.1.0"),
        ("letter-patch", "3.5a"),
        ("one-side-package", "0.7.2"),
        ("pep440-dev", "1!0.1"),
        ("rolling-tag-merges", "1.1.0"),
        ("suffix-not-prerelease", "7.1.1-39"),
        ("yanked-in-title", "1.1.0"),
    ] {
        let site = case(name);
        site.run(&["build"]).succeeds();
        let text = site.read("public/releases/shop/latest.json");
        let found: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(found["latest"]["version"], latest, "{name}");
    }
}

#[test]
fn one_number_names_a_stream_where_that_is_seen_or_set() {
    let seen = case("two-number-versions");
    assert_eq!(
        strings(&seen.export().into(), "stream"),
        ["15", "15", "16", "16"]
    );
    let difference = seen.json(&["diff", "15.6", "16.2", "--format", "json"]);
    assert_eq!(difference["missing"], serde_json::json!([]));

    let set = Site::of("## 2.1\n## 2.0\n");
    set.write("content/shop/project.toml", "stream_numbers = 1");
    assert_eq!(strings(&set.export().into(), "stream"), ["2", "2"]);
    set.write("content/shop/project.toml", "stream_numbers = 4");
    set.run(&["check"])
        .fails(&["project.toml:1", "1, 2 or 3 numbers"]);
}

#[test]
fn what_is_ambiguous_names_the_setting_that_settles_it() {
    for (changelog, settings, setting, order) in [
        (
            "## 1.0.0-1\n## 1.0.0\n",
            "",
            "versions = \"debian\"",
            ["1.0.0", "1.0.0-1"],
        ),
        (
            "## 3.5a\n## 3.5\n",
            "",
            "versions = \"letters\"",
            ["3.5", "3.5a"],
        ),
        (
            "## 1.1\n- Keep it (#1)\n## 1.0\n",
            "repository = \"https://git.example.org/acme/shop\"\n",
            "forge = \"forgejo\"",
            ["1.0", "1.1"],
        ),
    ] {
        let site = Site::of(changelog);
        site.write("content/shop/project.toml", settings);
        let (key, value) = setting.split_once(" = ").unwrap();
        site.run(&["check", "--strict"])
            .fails(&[key, value, "CHANGELOG.md"]);
        site.write("content/shop/project.toml", [settings, setting].concat());
        site.run(&["check", "--strict"]).succeeds();
        assert_eq!(strings(&site.export().into(), "version"), order);
    }
}

#[test]
fn two_dates_for_one_version_get_a_warning() {
    Site::of("## 1.0.0 - 2024-01-02\n- a\n## 1.0.0 - 2024-03-04\n- b\n")
        .run(&["check", "--strict"])
        .fails(&["2024-01-02", "2024-03-04", "CHANGELOG.md:3"]);
}

#[test]
fn the_words_of_a_heading_are_on_its_page_and_can_be_found() {
    let site = case("words-of-a-title").built();
    has(
        &site.page("releases/shop/unreleased/"),
        &["needs Postgres upgrade"],
    );
    has(
        &site.run(&["search", "Postgres"]).succeeds().out,
        &["unreleased"],
    );
}

#[test]
fn a_later_release_moves_no_package() {
    let urls = |changelog| {
        Site::of(changelog)
            .export()
            .into_iter()
            .map(|it| it["url"].to_string())
            .collect::<Vec<_>>()
    };
    let before = urls("## cart@1.0.0\n");
    for later in [
        "## till@1.0.0\n## cart@1.0.0\n",
        "## 1.0.0\n## cart@1.0.0\n",
    ] {
        assert!(urls(later).contains(&before[0]), "{later}");
    }
}

#[test]
fn the_only_package_of_a_folder_is_found_by_the_folders_name() {
    let only_package = Site::of("## cart@1.0.0\n- Keep it\n");
    only_package
        .run(&["diff", "1.0.0", "1.0.0", "--project", "shop"])
        .succeeds();
}

#[test]
fn major_changes_are_breaking_only_for_changesets() {
    let site =
        Site::of("## 2.0.0\n### Major Changes\n- A new till\n### Minor Changes\n- A new logo\n");
    lacks(&site.run(&["export"]).succeeds().out, &["breaking"]);
}

#[test]
fn a_pull_request_that_its_final_release_rewords_stays_one_change() {
    for settings in ["", "repository = \"acme/shop\""] {
        let site = Site::of(
            "## 1.1.0\n- Baskets outlive a reload (#12)\n## 1.1.0-rc.1\n- Store the cart (#12)\n## 1.0.0\n",
        );
        site.write("content/shop/project.toml", settings);
        let difference = site.json(&["diff", "1.0.0", "1.1.0", "--format", "json"]);
        assert_eq!(
            difference["added"].as_array().unwrap().len(),
            1,
            "{settings}"
        );
    }
}
