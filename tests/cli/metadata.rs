//! `config.toml`, `project.toml`, sidecars and front matter.

use serde_json::json;

use crate::driver::{Site, has, strings};

#[test]
fn a_sidecar_outranks_front_matter_then_the_text_then_the_name() {
    let version = |files: &[(&str, &str)]| Site::new(files).export()[0]["version"].clone();
    let with_front_matter = ("content/1.0.0.md", "---\nversion: 3.0.0\n---\n# 2.0.0\n");
    assert_eq!(version(&[("content/1.0.0.md", "- a change\n")]), "1.0.0");
    assert_eq!(version(&[("content/1.0.0.md", "# 2.0.0\n")]), "2.0.0");
    assert_eq!(version(&[with_front_matter]), "3.0.0");
    assert_eq!(
        version(&[
            with_front_matter,
            ("content/1.0.0.toml", "version = \"v4.0.0\"")
        ]),
        "4.0.0"
    );
}

#[test]
fn dates_may_be_native_or_quoted() {
    for date in [
        "2024-06-03",
        "\"2024-06-03\"",
        "2024-06-03T23:30:00-07:00",
        "'June 3, 2024'",
    ] {
        let site = Site::new(&[
            ("content/1.0.0.md", "text"),
            ("content/1.0.0.toml", &format!("date = {date}")),
        ]);
        assert_eq!(site.export()[0]["date"], "2024-06-03", "{date}");
    }
}

#[test]
fn an_unquoted_yaml_version_keeps_its_digits() {
    assert_eq!(
        Site::new(&[("content/a.md", "---\nversion: 1.10\n---\n")]).export()[0]["version"],
        "1.10"
    );
}

#[test]
fn one_release_of_many_can_be_described() {
    let site = Site::of("## 1.1.0\n## 1.0.1\n## 1.0.0\n");
    site.write(
        "content/shop/CHANGELOG.toml",
        "[releases.\"1.1.0\"]\nprevious = \"1.0.0\"\nyanked = true\n",
    );
    let release = &site.export()[2];
    assert_eq!(
        (&release["previous"], &release["yanked"]),
        (&json!("1.0.0"), &json!(true))
    );
}

#[test]
fn a_draft_is_not_published() {
    let site = Site::new(&[
        ("content/1.0.0.md", "- public"),
        ("content/1.1.0.md", "+++\ndraft = true\n+++\n- secret"),
    ]);
    let site = site.built();
    has(&site.page("releases/main/1.0.0/"), &["public"]);
    site.publishes_none_of(&["secret", "1.1.0"]);
}

#[test]
fn a_project_has_trackers_aliases_and_a_repository() {
    let site =
        Site::of("## 1.0.0\n- **basket:** keep items, T123 (#7)\n- **cart:** round totals\n");
    let settings = "repository = \"acme/shop\"\naliases = { basket = \"cart\" }\n\
        trackers = [{ pattern = 'T(\\d+)', url = \"https://tasks.example/$1\" }]";
    site.write("content/shop/project.toml", settings);
    let change = &site.export()[0]["changes"][0];
    assert_eq!(
        (
            strings(&change["components"], ""),
            strings(&change["issues"], "")
        ),
        (vec!["cart"], vec!["T123"])
    );
    assert_eq!(
        change["pull_request"],
        "https://github.com/acme/shop/pull/7"
    );
    has(
        &site.built().page("issues/t123.html"),
        &["https://tasks.example/123"],
    );
}

#[test]
fn a_bare_number_stays_text_without_a_repository() {
    let site = Site::of("## 1.0.0\n- keep items (#7)\n").built();
    has(&site.page("releases/shop/1.0.0/"), &["keep items (#7)"]);
}

#[test]
fn an_index_introduces_the_site_and_a_project() {
    let site = Site::of("## 1.0.0\n");
    site.write("content/_index.md", "# Acme\n\nAll our *releases*.");
    site.write("content/shop/_index.md", "# The Shop\n\nIt sells things.");
    let site = site.built();
    has(&site.page(""), &["<h1>Acme</h1>", "<em>releases</em>"]);
    has(
        &site.page("releases/shop/"),
        &["<h1>The Shop</h1>", "It sells things."],
    );
}

#[test]
fn every_mistake_is_reported_in_one_run_with_its_line_and_remedy() {
    let site = Site::new(&[
        ("config.toml", "title = \"a\"\nbase_ulr = \"/\"\n"),
        ("content/1.0.0.md", "text"),
        ("content/1.0.0.toml", "\n\nprevios = \"0.9\"\n"),
        ("content/1.1.0.md", "---\ntitle: a\ndate: 2024-13-45\n---\n"),
        ("content/1.2.0.md", "+++\ndialect = \"markdwon\"\n+++\n"),
    ]);
    let places = [
        "config.toml:2",
        "content/1.0.0.toml:3",
        "content/1.1.0.md:3",
        "content/1.2.0.md:2",
    ];
    site.run(&["build"]).fails(
        &[
            &places[..],
            &["`base_url`?", "`previous`?", "YYYY-MM-DD", "`markdown`?"],
        ]
        .concat(),
    );
}

#[test]
fn a_loop_of_predecessors_gets_a_diagnostic() {
    let site = Site::of(
        "## 1.0.0\n### Changes since 1.1.0\n- a\n## 1.1.0\n### Changes since 1.0.0\n- b\n",
    );
    has(
        &site.run(&["check"]).err,
        &["loop", "1.0.0", "1.1.0", "CHANGELOG.md"],
    );
}
