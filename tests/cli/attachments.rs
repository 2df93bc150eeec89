//! A file goes out only if it is asked for, and then in a form that runs no script.

use crate::driver::{Site, has, lacks};

const LFS_POINTER: &str =
    "version https://git-lfs.github.com/spec/v1\noid sha256:0a0a\nsize 12345\n";

/// The attachments of a built site.
fn attachments(site: &Site) -> Vec<String> {
    let names = site.output().into_keys();
    names
        .filter_map(|name| Some(name.strip_prefix("files/")?.to_owned()))
        .collect()
}

/// A site whose one release links to these files of its folder.
fn linking_to(files: &[(&str, &str)]) -> Site {
    let links: String = files
        .iter()
        .map(|(name, _)| format!("- See [this](<{name}>)\n"))
        .collect();
    let site = Site::of(&format!("## 1.0.0\n{links}"));
    for (name, text) in files {
        site.write(&format!("content/shop/{name}"), text);
    }
    site
}

#[test]
fn what_nothing_asks_for_stays_behind_and_is_listed() {
    let site = Site::of("## 1.0.0\n- ![x](linked.png)\n\n<!-- ![x](shot.png) -->");
    site.write("content/shop/linked.png", "pixels");
    let unasked = [
        "prod.env",
        "id_rsa",
        "manual.pdf",
        "shot.png",
        "x.html",
        "2.0.0.md.old",
        "2.0.0/poc.py",
    ];
    for name in unasked {
        site.write(&format!("content/shop/{name}"), "embargoed");
    }
    has(
        &site.run(&["build", "--strict"]).succeeds().err,
        &["note: ", "7 paths", "check --verbose"],
    );
    assert_eq!(attachments(&site), ["shop/linked.png"]);
    let listed = site.run(&["check", "--verbose"]).succeeds().out;
    for name in unasked {
        has(
            &listed,
            &[&format!(
                "content/shop/{name}: not published, because no release note links to this file"
            )],
        );
    }
    lacks(&listed, &["linked.png"]);
}

#[test]
fn the_setting_names_files_folders_and_globs() {
    let files = [
        "keys",
        "downloads/a.zip",
        "downloads/shop-1.1.0-sums.txt",
        "downloads/old/b.zip",
    ];
    for (settings, setting, expected) in [
        (
            "content/shop/project.toml",
            "attachments = ['downloads/*']",
            &files[1..3],
        ),
        (
            "content/shop/project.toml",
            "attachments = ['./downloads/']",
            &files[1..],
        ),
        (
            "config.toml",
            "projects.shop.attachments = ['keys', '**/*.txt', '*/a.zip']",
            &files[..3],
        ),
        ("config.toml", "attachments = ['shop/**']", &files[..]),
    ] {
        let site = Site::of("## 1.0.0\n");
        site.write(settings, setting);
        site.write("content/other/keys", "embargoed");
        files
            .iter()
            .for_each(|name| site.write(&format!("content/shop/{name}"), "abc"));
        site.run(&["build"]).succeeds();
        let mut expected: Vec<_> = expected.iter().map(|name| format!("shop/{name}")).collect();
        expected.sort();
        assert_eq!(attachments(&site), expected, "{setting}");
        assert_eq!(site.versions(), "1.0.0");
    }
}

#[test]
fn the_paths_of_the_main_project_start_from_content() {
    let site = Site::new(&[
        ("content/1.0.0.md", "- a"),
        (
            "content/project.toml",
            "attachments = ['downloads/*', 'lost.pdf']",
        ),
        ("content/downloads/a.zip", "abc"),
    ]);
    has(
        &site.run(&["build"]).succeeds().err,
        &["lost.pdf, which matches no file"],
    );
    assert_eq!(attachments(&site), ["downloads/a.zip"]);
    site.write("content/project.toml", "attachments = ['[a']");
    site.run(&["build"])
        .fails(&["is not a valid glob", "`attachments`"]);
}

#[test]
fn the_setting_publishes_no_note_no_settings_and_no_file_of_a_draft() {
    let site = Site::of("## 2.0.0 (draft)\n- ![x](shot.png)\n## 1.0.0\n- a");
    site.write("content/shop/project.toml", "attachments = ['**']");
    site.write("content/shop/CHANGELOG.toml", "");
    site.write("content/shop/shot.png", "embargoed");
    site.write("content/shop/logo.png", "pixels");
    assert_eq!(attachments(&site.built()), ["shop/logo.png"]);
}

#[test]
fn a_link_to_a_note_leads_to_its_page() {
    let debian = "shop (0.1-1) unstable; urgency=low\n\n  * a\n\n -- Ann <embargoed@example.org>  Mon, 03 Jun 2024 10:00:00 +0000\n";
    let site = linking_to(&[
        ("changelog", debian),
        (
            "shop.spec",
            "%post\nembargoed\n%changelog\n* Mon Jun 03 2024 Ann - 0.2-1\n- b\n",
        ),
        ("older.adoc", "== 0.3.0\n\n* c\n// embargoed\n"),
        ("shop-0.4.0.rst", "Only words.\n\n.. embargoed\n"),
        ("shop-0.5.0.txt", "- e\n"),
    ]);
    site.run(&["build"]).succeeds();
    assert_eq!(attachments(&site), [""; 0]);
    site.publishes_none_of(&["embargoed"]);
    for version in ["0.1-1", "0.2-1", "0.3.0", "0.4.0", "0.5.0"] {
        has(
            &site.page("releases/shop/1.0.0/"),
            &[&format!("releases/shop/{version}/\">this")],
        );
    }
}

#[test]
fn an_export_or_a_list_of_releases_is_never_an_attachment() {
    let wide = format!(
        "Summary{},Issue key,Security Level\nembargoed{},SHOP-9,Internal\n",
        ",A long name of some field".repeat(2000),
        ",".repeat(2000)
    );
    for (name, text, is_read_or_withheld) in [
        (
            "a.csv",
            "Issue key,Summary,Security Level\nSHOP-9,embargoed,\n",
            true,
        ),
        ("a.csv", &wide, true),
        (
            "a.csv",
            "Title,Issue ID,Confidential\nembargoed,9,Yes\n",
            true,
        ),
        (
            "a.csv",
            "Zusammenfassung,Vorgangsschlüssel,Vorgangs-ID\nembargoed,SHOP-9,10023\n",
            true,
        ),
        ("a.txt", "Issue key\tSummary\nSHOP-9\tembargoed\n", true),
        (
            "a.jsonl",
            r#"{"iid":9,"title":"embargoed","confidential":true}"#,
            true,
        ),
        (
            "a.json.old",
            r#"[{"tag_name":"v2.0.0","draft":true,"body":"embargoed"}]"#,
            true,
        ),
        (
            "a.json",
            r#"[{"tag_name":"v2.0.0","draft":true,"body":"embargoed"}]"#,
            true,
        ),
        ("a.json", r#"[{"number":9,"title":"embargoed"}]"#, true),
        (
            "a.xml",
            "<rss><item><key>SHOP-9</key><summary>embargoed</summary></item></rss>",
            true,
        ),
        (
            "a.csv",
            "Issue key,Summary,Security Level\nSHOP-9,embargoed,Internal\nSHOP-7,a,b,c\n",
            false,
        ),
        (
            "a.json",
            r#"[{"iid":9,"title":"embargoed","confidential":true},{"iid":7,"ti"#,
            false,
        ),
        (
            "a.json",
            r#"[{"tag_name":"v2.0.0","draft":true,"body":"embargoed"},{"tag_"#,
            false,
        ),
    ] {
        let site = linking_to(&[(name, text)]);
        site.write("content/shop/project.toml", "attachments = ['*']");
        let run = site.run(&["build"]);
        if is_read_or_withheld {
            has(&run.succeeds().err, &["warning: ", name]);
            site.publishes_none_of(&["embargoed"]);
        } else {
            run.fails(&[name]);
        }
    }
}

#[test]
fn what_an_attachment_holds_never_fails_the_build() {
    let files = [
        ("parts.csv", "part,price,name\nSKU-100,12500,Till\n"),
        (
            "api.json",
            r#"{"info": {"title": "The till"}, "example": {"number": 5}}"#,
        ),
        ("sample.toml", "draft = true\n"),
        ("guide.adoc", "= A guide\n\n----\nnever closed\n"),
        ("merging.md", ">>>>>>> topic\n\n<!-- never closed"),
        (
            "upgrading-to-2.0.rst",
            "How to upgrade\n==============\n\n- Wait for it\n",
        ),
        ("shop.spec", "Name: shop\n"),
        ("dump.txt", "a\0b"),
    ];
    let site = linking_to(&files).built();
    assert_eq!(site.versions(), "1.0.0");
    for (name, text) in files {
        assert_eq!(site.page(&format!("files/shop/{name}")), text);
    }
}

#[test]
fn the_links_of_an_attachment_ask_for_nothing() {
    let site = linking_to(&[("guide-2.0.md", "See the [plan](plan.pdf).")]);
    site.write("content/shop/plan.pdf", "embargoed");
    assert_eq!(attachments(&site.built()), ["shop/guide-2.0.md"]);
}

#[test]
fn what_could_run_script_is_cleaned_or_published_as_text() {
    let script = "<script>marker()</script>";
    let svg = format!("<svg xmlns='http://www.w3.org/2000/svg'>{script}<circle r='7'/></svg>");
    let site = linking_to(&[
        ("flow.SVG", &svg),
        ("torn.svg", &svg[..70]),
        ("report.html", script),
        ("wide.ｈｔｍｌ", "a"),
        ("results.xml", script),
        ("shell.php.png", "a"),
        ("page", script),
    ]);
    has(
        &site.run(&["build"]).succeeds().err,
        &["could not sanitize", "torn.svg"],
    );
    let expected = [
        "flow.svg",
        "page.txt",
        "report-html.txt",
        "results-xml.txt",
        "shell-php-png.txt",
        "torn-svg.txt",
        "wide-html.txt",
    ];
    assert_eq!(
        attachments(&site),
        expected.map(|name| format!("shop/{name}"))
    );
    has(&site.page("releases/shop/1.0.0/"), &expected);
    assert_eq!(site.page("files/shop/report-html.txt"), script);
    has(&site.page("files/shop/flow.svg"), &["<circle"]);
    lacks(&site.page("files/shop/flow.svg"), &["marker"]);
}

#[test]
fn a_pointer_of_git_lfs_is_an_error_for_a_note_and_a_warning_for_an_attachment() {
    let site = linking_to(&[("shot.png", LFS_POINTER)]);
    has(
        &site.run(&["build"]).succeeds().err,
        &[
            "warning: this file is a Git LFS pointer",
            "shot.png:1",
            "git lfs pull",
        ],
    );
    assert_eq!(attachments(&site), [""; 0]);
    site.write("content/shop/2.0.0.md", LFS_POINTER);
    site.run(&["build"])
        .fails(&["error: this file is a Git LFS pointer", "2.0.0.md:1"]);
}
