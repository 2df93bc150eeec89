//! What holds for the formats besides Markdown. What each is read as is in the snapshots of `formats`.

use std::path::Path;

use crate::driver::{REPOSITORY, Site, has, lacks, strings};
use crate::snapshot::links;

fn site_of(fixture: &str) -> Site {
    let site = Site::new(&[]);
    site.copy(
        &Path::new(REPOSITORY)
            .join("tests/fixtures/formats")
            .join(fixture),
        "content/shop",
    );
    site
}

fn versions(site: &Site) -> Vec<String> {
    let releases = site.export().into();
    strings(&releases, "version")
        .into_iter()
        .map(String::from)
        .collect()
}

#[test]
fn the_syntax_of_a_text_file_is_told_by_its_text() {
    for (fixture, name) in [
        ("restructuredtext", "CHANGES.rst"),
        ("debian", "changelog"),
        ("rpm", "shop.spec"),
    ] {
        let site = site_of(fixture);
        let expected = site.export();
        std::fs::rename(
            site.path(&format!("content/shop/{name}")),
            site.path("content/shop/notes.txt"),
        )
        .unwrap();
        assert_eq!(site.export(), expected, "{fixture}");
    }
}

#[test]
fn bullets_may_be_indented_in_any_way() {
    let of = |indent: &str| {
        let text = format!("1.1.0 (2024-01-02)\n\n{indent}* Keep it\n{indent}* Round it\n");
        Site::new(&[("content/NEWS.txt", &text)]).export()
    };
    assert_eq!(
        strings(&of("")[0]["changes"], "text"),
        ["Keep it", "Round it"]
    );
    for indent in [" ", "    ", "\t", "\t\t"] {
        assert_eq!(of(indent), of(""), "{indent:?}");
    }
}

#[test]
fn a_packagers_address_is_nowhere_in_the_site() {
    for fixture in ["debian", "rpm"] {
        for (name, bytes) in site_of(fixture).built().output() {
            let text = String::from_utf8_lossy(&bytes);
            assert!(
                !text.contains("@example") && !text.contains("example dot"),
                "{name} of {fixture}"
            );
        }
    }
}

#[test]
fn a_packages_bugs_lead_to_their_own_trackers() {
    let site = site_of("debian").built();
    site.answers(
        "Debian#1012346",
        &[("1:1.2-1", "yes"), ("2.0.dfsg~+rc1-1", "no")],
    );
    for (query, tracker) in [
        ("Debian#1012346", "https://bugs.debian.org/1012346"),
        ("LP#2012346", "https://bugs.launchpad.net/bugs/2012346"),
    ] {
        has(&site.run(&["search", query]).succeeds().out, &["1:1.2-1"]);
        assert!(
            site.output()
                .values()
                .any(|page| String::from_utf8_lossy(page).contains(tracker)),
            "{tracker}"
        );
    }
    let page = site.page(site.export()[1]["url"].as_str().unwrap());
    lacks(&links(&page).join(" "), &["998877"]);
}

#[test]
fn no_file_is_included() {
    for (name, text) in [
        (
            "1.0.0.rst",
            ".. include:: ../secret.inc\n\n.. raw:: html\n   :file: ../secret.inc\n",
        ),
        ("1.0.0.adoc", "include::../secret.inc[]\n"),
        (
            "1.0.0.mdx",
            "import Secret from '../secret.inc'\n\n<Secret file=\"secret.inc\" />\n",
        ),
    ] {
        let site = Site::new(&[
            (&format!("content/{name}"), text),
            ("secret.inc", "swordfish"),
        ]);
        site.run(&["build"]).succeeds();
        let page = site.page("releases/main/1.0.0/");
        has(&page, &["secret.inc"]);
        lacks(&page, &["swordfish"]);
    }
}

#[test]
fn a_changelog_in_xml_or_yaml_is_pointed_to_json_that_is_read() {
    let json = regex::Regex::new(r"\[\{.*\}\]").unwrap();
    for name in ["changelog.xml", "changelog.yaml"] {
        let site = Site::new(&[(&format!("content/{name}"), "")]);
        let warning = site.run(&["check"]).succeeds().err;
        has(&warning, &["cannot read its format", name]);
        let example = json.find(&warning).unwrap();
        site.write("content/releases.json", example.as_str());
        assert_eq!(versions(&site), ["1.2.0"]);
    }
}

#[test]
fn a_slip_that_hides_a_release_is_reported_at_its_line() {
    for (name, text, line) in [
        ("a.adoc", "== 1.1.0\n\n----\ncode\n\n== 1.0.0\n", 3),
        (
            "changelog",
            "a (1.1) unstable; urgency=low\n -- A  Mon, 03 Jun 2024\na 1.0\na (0.9) unstable; urgency=low\n -- A  Mon, 01 Jan 2024",
            3,
        ),
        ("a.spec", "%changelog\n%autochangelog\n", 1),
    ] {
        let site = Site::new(&[
            (&format!("content/{name}"), text),
            ("content/0.1.md", "- Open"),
        ]);
        site.run(&["check", "--strict"])
            .fails(&[&format!("content/{name}:{line}")]);
    }
}

#[test]
fn the_limits_hold_in_every_format() {
    let stairs = |mark: &str| {
        (0..200)
            .map(|depth| format!("{}{mark}\n\n", "  ".repeat(depth)))
            .collect::<String>()
    };
    let long_line = "a".repeat(2 << 20);
    for (name, text, limit) in [
        ("1.0.rst", stairs("- a"), "100 levels"),
        (
            "1.0.rst",
            ".. a:: \n".to_owned() + &stairs(" .. a::"),
            "100 levels",
        ),
        ("1.0.rst", long_line.clone(), "1 MiB"),
        ("1.0.txt", stairs("- a"), "100 levels"),
        ("1.0.txt", "- a\n".repeat(250_001), "250,000 changes"),
        ("1.0.mdx", stairs("- a"), "100 levels"),
        (
            "1.0.adoc",
            (1..200).map(|depth| "*".repeat(depth) + " a\n").collect(),
            "32 levels",
        ),
        ("1.0.adoc", "*_".repeat(5000), "2,000 markup characters"),
        (
            "1.0.adoc",
            "|===\n".to_owned() + &"999*|a\n".repeat(100),
            "50,000 attribute references",
        ),
        (
            "changelog",
            "a (1.0) unstable; urgency=low\n".to_owned() + &stairs("  * a"),
            "100 levels",
        ),
        ("a.spec", "%changelog\n".to_owned() + &long_line, "1 MiB"),
    ] {
        Site::new(&[(&format!("content/{name}"), &text)])
            .run(&["check"])
            .fails(&[limit, name]);
    }
}

#[test]
fn an_issue_that_a_change_blames_is_not_fixed_by_it() {
    let notes = "1.2.0\n=====\n\n\
        - Mend a regression caused by :ticket:`7` in the till (:issue:`9`)\n\
        - Mend the regression from #20\n\n\
        1.1.0\n=====\n\n- Keep the basket (:issue:`7`) (GH#20)\n";
    let site = Site::new(&[
        ("config.toml", "repository = \"acme/shop\""),
        ("content/CHANGES.rst", notes),
    ]);
    site.answers("#7", &[("1.1.0", "yes"), ("1.2.0", "yes")]);
    site.answers("#9", &[("1.1.0", "no"), ("1.2.0", "yes")]);
    let releases = site.export();
    assert_eq!(
        releases[1]["changes"][0]["issues"],
        serde_json::json!(["acme/shop#9"])
    );
    assert!(releases[1]["changes"][1]["pull_request"].is_null());
    assert_eq!(
        releases[0]["changes"][0]["pull_request"],
        "https://github.com/acme/shop/pull/20"
    );
}

#[test]
fn a_nested_item_that_is_underlined_like_a_title_is_read() {
    let text = "1.0.0\n=====\n\n- Baskets\n\n  * Free delivery\n  ===============\n";
    let site = Site::new(&[("content/CHANGES.rst", text)]).built();
    has(&site.page("releases/main/1.0.0/"), &["Free delivery"]);
}
