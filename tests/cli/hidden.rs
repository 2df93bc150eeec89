//! What a format hides stays hidden, and what stands around it is kept.

use crate::driver::{Site, has};

#[test]
fn comments_and_text_for_other_eyes_are_not_published() {
    let adoc = |text| ("adoc", format!("== 1.0.0\n\n* Above\n\n{text}\n\nBelow\n"));
    let mdx = |text| ("mdx", format!("## 1.0.0\n\n- Above\n\n{text}\n\nBelow\n"));
    let rst = |text| {
        (
            "rst",
            format!("1.0.0\n=====\n\n- Above\n\n{text}\n\nBelow\n"),
        )
    };
    let rpm = |text| {
        let [new, old] = ["Tue Jun 04 2024 Ann - 1.0.0", "Mon Jun 03 2024 Ann - 0.9"];
        (
            "spec",
            format!("%changelog\n* {new}\n- Above\n{text}\n* {old}\n- Below\n"),
        )
    };
    for (extension, text) in [
        adoc("[comment]\nembargoed"),
        adoc(".embargoed\n[comment]\n--\nembargoed\n--"),
        adoc(".embargoed\n////\nembargoed\n////"),
        adoc("|===\n|a\n// embargoed\n|b\n|==="),
        adoc("ifdef::internal[]\nembargoed\nendif::[]"),
        mdx("{ /* embargoed */ }"),
        mdx("{/* embargoed */ /* embargoed **/}"),
        mdx("{\n  // embargoed\n}"),
        mdx("- Type ``` to open a block\n\n{/* embargoed */}"),
        mdx("- an item {/* embargoed\n\n- embargoed --> embargoed */}"),
        mdx("import a from './embargoed'\nexport const b = {\n\n  c: 'embargoed',\n}"),
        mdx("- {total /* embargoed */} <Film src={/* embargoed */ url} />"),
        rst(
            ".. list-table::\n\n   * - a\n\n       .. todo:: embargoed\n\n       b\n     - .. embargoed\n   .. * - embargoed\n        - embargoed",
        ),
        rst(".. todo:: embargoed"),
        rst(".. only:: internal\n\n   - embargoed"),
        rst(".. only:: not html\n\n   embargoed"),
        rst(".. ifconfig:: is_internal\n\n   embargoed"),
        rst(".. raw:: html\n\n   <!-- embargoed -->"),
        rst(".. raw:: latex\n\n   embargoed"),
        rst(".. testcode::\n   :hide:\n\n   embargoed"),
        rpm("%post\nregister --token embargoed"),
        rpm("# embargoed\n%dnl embargoed"),
        rpm("%if 0\n- embargoed\n%endif"),
    ] {
        let site = Site::new(&[(&format!("content/CHANGELOG.{extension}"), &text)]);
        site.run(&["build"]).succeeds();
        site.publishes_none_of(&["embargoed"]);
        let output = site.output().into_iter();
        let pages =
            output.filter(|(name, _)| name.starts_with("releases/") && name.ends_with(".html"));
        let pages = pages.flat_map(|(_, bytes)| bytes).collect();
        has(&String::from_utf8(pages).unwrap(), &["Above", "Below"]);
    }
}

#[test]
fn what_sphinx_shows_in_html_is_shown() {
    let text = "1.0.0\n=====\n\n.. only:: not (epub or latex)\n\n   - Keep it\n\n.. raw:: html\n\n   <b>Bold</b>\n";
    let site = Site::new(&[("content/CHANGES.rst", text)]).built();
    has(
        &site.page("releases/main/1.0.0/"),
        &["Keep it", "<b>Bold</b>"],
    );
}
