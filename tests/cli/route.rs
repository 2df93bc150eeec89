//! The way up: routes, better targets and `diff --fail-on`.

use serde_json::{Value, json};

use crate::driver::{Site, has, lacks, strings};

fn through(what: &str) -> Site {
    let site = Site::of_case("way-up");
    site.write(
        "content/shop/project.toml",
        format!("upgrade_through = '{what}'"),
    );
    site
}

fn route(site: &Site, from: &str, to: &str) -> String {
    strings(&site.diff(from, to)["route"], "").join(" ")
}

#[test]
fn a_route_stops_at_the_latest_patch_that_is_not_yanked() {
    let streams = through("streams");
    assert_eq!(route(&streams, "1.0.0", "3.1.1"), "2.0.0 2.1.1 3.0.2 3.1.1");
    assert_eq!(route(&streams, "2.1.0", "3.0.x"), "3.0.2");
    assert_eq!(route(&streams, "3.1.1", "1.0.0"), "1.0.0");
    assert_eq!(route(&through("majors"), "1.0.0", "3.1.1"), "2.1.1 3.1.1");
    through("minors")
        .run(&["check"])
        .fails(&["project.toml:1", "`streams` or `majors`"]);

    let plain = Site::of_case("way-up");
    assert_eq!(route(&plain, "1.0.0", "3.1.1"), "3.1.1");
    lacks(
        &plain.run(&["diff", "1.0.0", "3.1.1"]).out,
        &["Upgrade in steps", "To reach"],
    );
}

#[test]
fn a_required_stop_is_on_the_route_with_its_action() {
    let site = Site::of_case("way-up");
    site.write(
        "content/shop/CHANGELOG.toml",
        "releases.'2.1.0'.required_stop = true\nreleases.'3.0.2'.required_stop = true",
    );
    assert_eq!(route(&site, "1.0.0", "3.1.0"), "2.1.1 3.0.2 3.1.0");
    assert_eq!(route(&site, "1.0.0", "2.1.1"), "2.1.0 2.1.1");
    assert_eq!(route(&site, "2.1.0", "3.0.2"), "3.0.2");
    let mut actions = site.diff("1.0.0", "3.1.0")["actions"].take();
    actions
        .as_array_mut()
        .unwrap()
        .retain(|it| it["kind"] == "required");
    assert_eq!(strings(&actions, "stop"), ["2.1.1", "3.0.2"]);
}

#[test]
fn actions_are_grouped_by_stop_and_what_is_repeated_shows_once() {
    let site = through("streams");
    let actions = site.diff("2.0.0", "3.1.1")["actions"].take();
    let gist = |it: &Value| json!([it["stop"], it["version"], it["repeated_up_to"], it["text"]]);
    assert_eq!(
        Value::from_iter(actions.as_array().unwrap().iter().map(gist)),
        json!([
            [
                "2.1.1",
                "2.1.1",
                "3.1.0",
                "Back up the price list before you begin, since the upgrade rewrites it."
            ],
            ["2.1.1", "2.1.1", null, "The fax form"],
            [
                "3.1.1",
                "3.1.0",
                null,
                "The till restarts twice during this upgrade, so close the shop first."
            ],
        ])
    );
    let text = site.run(&["diff", "2.0.0", "3.1.1"]).out;
    assert!(
        text.starts_with(
            "shop 2.0.0 to 3.1.1\n\nThis upgrade loses nothing that the notes list.\n\n\
             Upgrade in steps: 2.0.0 → 2.1.1 → 3.0.2 → 3.1.1.\n"
        ),
        "{text}"
    );
}

#[test]
fn the_advisory_of_an_upstream_names_the_release_of_the_vendor_on_the_route() {
    let site = Site::of_case("way-up");
    for (version, previous, shop) in [
        ("5.0.0", "4.9.0", "2.0.0"),
        ("5.1.0", "5.0.0", "2.1.0"),
        ("5.1.1", "5.1.0", "2.1.1"),
        ("5.1.2", "5.1.1", "2.1.1"),
        ("5.2.0", "5.1.0", "3.0.0"),
        ("5.2.1", "5.2.0", "3.0.1"),
    ] {
        let note = format!(
            "+++\nprevious = '{previous}'\nbundled = {{ shop = '{shop}' }}\n+++\n- Ship {shop}"
        );
        site.write(&format!("content/mall/{version}.md"), note);
    }
    let fixed_in = |site: &Site| {
        let found = site.diff("5.0.0", "5.2.1");
        let advisory = &found["advisories"][0];
        json!([
            advisory["version"],
            advisory["stop"],
            advisory["via"]["version"]
        ])
    };
    assert_eq!(fixed_in(&site), json!(["5.2.1", "5.2.1", "3.0.1"]));
    site.write("content/mall/project.toml", "upgrade_through = 'streams'");
    assert_eq!(fixed_in(&site), json!(["5.1.1", "5.1.2", "2.1.1"]));
    let found = site.diff("5.0.0", "5.2.1");
    let mut actions = found["actions"].as_array().unwrap().iter();
    assert_eq!(
        actions.find(|it| it["kind"] == "deprecated").unwrap()["stop"],
        "5.1.2"
    );
}

#[test]
fn a_move_that_loses_something_names_a_better_target() {
    let site = Site::of_case("way-up");
    assert_eq!(site.diff("3.0.2", "3.1.0")["first_without_loss"], "3.1.3");
    has(
        &site.run(&["diff", "3.0.2", "3.1.0"]).out,
        &["3.1.3 is the first release of 3.1 that loses nothing."],
    );
    assert_eq!(site.diff("3.0.2", "3.1.3")["first_without_loss"], "3.1.3");
    lacks(
        &site.run(&["diff", "3.0.2", "3.1.3"]).out,
        &[
            "that loses nothing",
            "loses the least",
            "avoids these losses",
        ],
    );

    // The release that brings back the last loss takes something else away.
    let notes = site.read("content/shop/CHANGELOG.md");
    site.write(
        "content/shop/CHANGELOG.md",
        notes.replace("(#61)", "(#61)\n- Revert #40 (#62)"),
    );
    assert_eq!(
        site.diff("3.0.2", "3.1.0")["first_without_loss"],
        Value::Null
    );

    site.write(
        "content/shop/CHANGELOG.md",
        notes.replace("## 3.1.3 - 2025-09-01", "## 3.1.3 - 2025-09-01 [YANKED]"),
    );
    let found = site.diff("3.0.2", "3.1.0");
    assert_eq!(
        (
            &found["first_without_loss"],
            &found["first_with_least_loss"]
        ),
        (&Value::Null, &json!("3.1.2"))
    );
}

#[test]
fn each_change_has_the_release_and_the_line_that_list_it() {
    let found = Site::of_case("way-up").diff("3.0.2", "3.1.0");
    assert_eq!(
        strings(&found["added"], "url"),
        ["releases/shop/3.1.0/#pr-50"]
    );
    assert_eq!(strings(&found["missing"], "version"), ["3.0.2", "3.0.2"]);
}

#[test]
fn fail_on_exits_as_grep_does() {
    let site = Site::of_case("way-up");
    for (from, to, kinds, expected) in [
        ("3.0.2", "3.1.0", "missing", 1),
        ("3.0.2", "3.1.0", "advisories-opened", 1),
        ("3.0.2", "3.1.2", "advisories-opened,regressions", 0),
        ("3.0.2", "3.1.0", "regressions", 1),
        ("3.0.2", "3.1.3", "missing,actions", 1),
        (
            "3.1.1",
            "3.1.x",
            "missing,advisories-opened,regressions,actions",
            0,
        ),
        ("3.0.2", "9.9.9", "missing", 2),
        ("3.0.2", "3.1.0", "mising", 2),
    ] {
        let run = site.run(&["diff", from, to, "--fail-on", kinds]);
        assert_eq!(
            (run.code, run.out.is_empty()),
            (Some(expected), expected == 2),
            "{to} {kinds}"
        );
    }
    site.run(&["diff", "3.0.2", "3.1.0"]).succeeds();
}
