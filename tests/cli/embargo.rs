//! Text that is not to be published yet stays private, and what goes out unasked is named.

use crate::driver::{Site, has, lacks};

const DRAFT: &str = "---\ndraft: true\n---\n";

#[track_caller]
fn assert_is_private(site: &Site) {
    for (name, bytes) in site.output() {
        lacks(
            &format!("{name} {}", String::from_utf8_lossy(&bytes)),
            &["embargoed"],
        );
    }
}

fn site_with_draft(front_matter: &str) -> Site {
    Site::new(&[
        ("content/1.0.0.md", "- public"),
        (
            "content/2.0.0.md",
            &format!("{front_matter}\n- embargoed fix\n"),
        ),
    ])
}

#[test]
fn front_matter_that_is_plainly_meant_is_read() {
    for front_matter in [
        "---\nrelease date: 2024-01-01\ndraft: true\n---",
        "---\nog.image: a.png\ndraft: true\n---",
        "---\nDRAFT: true\n---",
        "+++\nDraft = true\n+++",
        "----\ndraft: true\n----",
        "---toml\ndraft = true\n---",
        "---\n{ \"draft\": true }\n---",
        "<!-- A licence. -->\n\n---\ndraft: true\n---",
        "# 2.0.0\n\n---\ndraft: true\n---",
        "---\nreleases:\n  2.0.0: { DRAFT: true, codename: Otter }\n---",
    ] {
        assert_is_private(&site_with_draft(front_matter).built());
    }
}

#[test]
fn other_marks_of_a_draft_are_refused_with_their_line() {
    for (front_matter, line) in [
        ("---\ndraft:true\n---", 2),
        ("---\ndraft = true\n---", 2),
        ("+++\ndraft: true\n+++", 2),
        ("---\ndrafts: true\n---", 2),
        ("---\ndraft: true", 1),
        ("draft: true\n---", 1),
        ("+++\n[extra]\ndraft = true\n+++", 3),
        ("{\n    \"draft\": true\n}", 2),
        ("Some words.\n\n---\ndraft: true\n---", 4),
    ] {
        site_with_draft(front_matter)
            .run(&["build"])
            .fails(&[&format!("content/2.0.0.md:{line}\n")]);
    }
}

#[test]
fn a_note_may_speak_of_drafts() {
    let note =
        "## 1.0.0\n- draft: true\n\n```yaml\n---\ndraft: true\n---\n```\n\n    draft: true\n";
    assert_eq!(Site::of(note).built().export().len(), 1);
}

#[test]
fn an_introduction_can_be_a_draft() {
    let site = Site::of("## 1.0.0\n");
    for name in ["_index.md", "shop/_index.md", "embargoed/_index.md"] {
        site.write(
            &format!("content/{name}"),
            format!("{DRAFT}# embargoed\n\nembargoed words"),
        );
    }
    site.write(
        "content/embargoed-too/CHANGELOG.md",
        format!("{DRAFT}Some words.\n## 1.0.0\n## 1.1.0\n"),
    );
    assert_is_private(&site.built());
}

#[test]
fn what_only_a_draft_links_to_stays_private() {
    let site = Site::of(
        "## 1.1.0\n- ![x](shot.png) [sums](sums.txt) [plan](Plan.PDF) ![y](logo.png)\n## 1.0.0\n- ![y](logo.png)",
    );
    site.write(
        "content/shop/CHANGELOG.toml",
        "[releases.\"1.1.0\"]\ndraft = true",
    );
    for name in ["shot.png", "sums.txt", "plan.pdf"] {
        site.write(&format!("content/shop/{name}"), "embargoed");
    }
    site.write("content/shop/logo.png", "pixels");
    let site = site.built();
    assert_is_private(&site);
    assert_eq!(site.page("files/shop/logo.png"), "pixels");
}

#[test]
fn a_link_does_not_make_a_draft_a_download() {
    let site = Site::of("## 1.0.0\n- see the [plan](plan.txt) and the [next](shop-2.0.0.txt)");
    site.write("content/shop/plan.txt", format!("{DRAFT}embargoed"));
    site.write("content/shop/shop-2.0.0.txt", format!("{DRAFT}embargoed"));
    has(
        &site.run(&["build"]).succeeds().err,
        &["the link to `plan.txt` leads to nothing"],
    );
    assert_is_private(&site);
}

#[test]
fn leftovers_stay_private_in_any_letter_case() {
    let site = Site::of("## 1.0.0\n- compare with the [old settings](nginx.conf.old)");
    for ending in [
        "md.old",
        "md.save",
        "md.backup",
        "md.BAK",
        "md.REJ",
        "md.Orig",
        "md-e",
        "md.SWP",
        "md.~1~",
    ] {
        site.write(&format!("content/shop/2.0.0.{ending}"), "- embargoed");
    }
    site.write(
        "content/shop/CHANGELOG_REMOTE_4821.md",
        "## 2.0.0\n- embargoed",
    );
    site.write("content/shop/2.0.0.md.kept", format!("{DRAFT}- embargoed"));
    site.write("content/shop/nginx.conf.old", "on purpose");
    let site = site.built();
    assert_is_private(&site);
    assert_eq!(site.page("files/shop/nginx.conf.old"), "on purpose");
}

#[test]
fn an_unlinked_attachment_goes_out_with_a_remark() {
    let site = Site::of("## 1.0.0\n- ![x](linked.png)");
    site.write("content/shop/linked.png", "pixels");
    site.write("content/shop/manual.pdf", "pages");
    let said = site.run(&["build", "--strict"]).succeeds().err;
    has(&said, &["note: ", "content/shop/manual.pdf"]);
    lacks(&said, &["linked.png"]);
    assert_eq!(site.page("files/shop/manual.pdf"), "pages");
    assert_eq!(
        site.run(&["build", "--strict", "--quiet"]).succeeds().err,
        ""
    );
}

#[test]
fn an_unlinked_key_or_script_is_a_warning() {
    for (name, text, why) in [
        ("prod.ENV", "A=b", "an environment file"),
        ("id_rsa", "", "a key"),
        ("deploy", "-----BEGIN OPENSSH PRIVATE KEY-----", "a key"),
        ("x.html", "<p>", "can run script"),
        ("x.SVG", "<svg/>", "can run script"),
    ] {
        let site = Site::of("## 1.0.0\n");
        site.write(&format!("content/shop/{name}"), text);
        site.run(&["build", "--strict"]).fails(&[
            "warning: ",
            why,
            name,
            "move it out of content/",
        ]);
    }
}
