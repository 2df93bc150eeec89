//! Properties that hold for any input. What each dialect understands is tested through the binary.

use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;

use super::*;
use crate::model::notes::Block;

pub fn read_history(text: &str) -> Note {
    alone("", text, super::history)
}

/// Valid JSON, so its text must reach a release.
fn read_json(value: serde_json::Value) -> Note {
    let note = read_text("a.json", &value.to_string());
    assert_eq!(note.sections.len(), 1, "{value}: {:?}", note.diagnostics);
    note
}

fn forge_release(text: &str) -> serde_json::Value {
    serde_json::json!([{ "tag_name": "v1.2.0", "name": text, "body": text }])
}

fn oc_release(text: &str) -> serde_json::Value {
    let commit = serde_json::json!({ "subject": text, "issues": { text: text }, "pullID": 1, "pullURL": text });
    serde_json::json!({
        "to": { "created": "2024-01-02T03:04:05Z", "name": "4.1.1" },
        "components": [{ "name": text, "version": text }],
        "updatedImages": [{ "name": "cart", "commits": [commit] }],
    })
}

/// Everything of a file that reaches a page.
fn shown(note: &Note) -> String {
    let mut shown = String::new();
    for body in note
        .sections
        .iter()
        .map(|section| &*section.body)
        .chain(&note.introduction)
    {
        shown.extend(body.texts().map(|rich| rich.html.as_str()));
        shown.extend(body.images.iter().map(|image| format!("{image:?}")));
        shown.extend(body.bundled.iter().map(|bundled| format!("{bundled:?}")));
    }
    shown.extend(
        note.sections
            .iter()
            .flat_map(|section| section.facts.title.as_deref()),
    );
    shown
}

const OPENINGS: [&str; 3] = [
    "# 1.2.0\n\n",
    "v1.2.0\n\nWhat's Changed\n\n",
    "# 4.1.1\n\nCreated: 2020-01-02\n\n## Changes from 4.1.0\n\n",
];

/// Lines as notes have them. Each `W` becomes a word of its own.
#[rustfmt::skip]
const LINES: &[&str] = &[
    "", "", "W W.", "## W W", "### Fixed", "### Contributors", "### Components", "### New images", "### W",
    "## 1.1.0 W", "- W W (#12)", "* W by @ada in #3", "• W W", "  - W", "- **W:** W", "- W:", "1. W", "* W W 1.2",
    "> W", "BUG FIXES:", "* [SHOP-1](https://t.example/browse/SHOP-1): W `W [#4](https://github.com/a/b/pull/4)",
    "- W <carry> W", "```\nW\n```", "\n| Issue | Summary | W |\n|-|-|-|\n| W | W | W |\n",
    "\n<details><summary>W</summary>\n", "\n</details>\n", "<div>W</div>", "<script>W</script>",
    "[W](javascript:x) W", "- [ ] W", "---", "Full Changelog: v1.0...v1.1 W",
];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n\n", " ", "#", "## ", "- ", "* ", "• ", "> ", "1.2.3", "v", "é", "漢", "[", "]", "(", ")", "<", ">", "`",
    "```", "|", "---", "+++", "#12", "@a", "SHOP-7", "CVE-2024", ":", "Revert \"", "https://github.com/a/b/pull/1",
    "<a href=x>", "</a>", "<details>", "<img src=x onerror=y>", "<script>", "&#27;", "&#1;", "2024-01-02", "fix(a): ",
    " in ", "**", "\t", "\"", "{", "}",
];

/// A file's name, its opening, and lines as such files have them.
#[rustfmt::skip]
const OTHER_FORMATS: &[(&str, &str, &[&str])] = &[
    ("a.rst", "1.2.0\n=====\n\n", &[
        "", "", "W W.", "\nW W\n~~~~~\n", "\n1.1.0 W\n=======\n", "- W (:issue:`12`)", "  - W", "    W", "#. W", ":W: W", "W::",
        "\n.. note:: W\n   W\n", "\n.. W:: W\n   :W: W\n\n   W\n", "\n.. code-block:: sh\n\n   W\n", "- :class:`W` ``W`` `W`",
        "- :odd:`W` *W* **W** |W| W_", "`W <https://a.example/W>`_", "| W", "\n.. [1] W\n", "\n== ==\nW  W\n== ==\n",
        "\n.. change::\n   :tags: W\n\n   W\n", "\n.. list-table:: W\n\n   * - W\n     - W\n", "----", "<script>W</script>",
    ]),
    ("a.adoc", "== 1.2.0\n\n", &[
        "", "", "W W.", "=== W W", "== 1.1.0 W", "* W (#12)", "** W", ". W", "W:: W", "\nW::\n* W", "\n.W\nW", "NOTE: W", "  W",
        "\n----\nW\n----\n", "\n====\nW\n====\n", "\n|===\n|W |W\n|===\n", "odd:W[W] {W} `W` *W* #W#", "https://a.example[W]",
        "W footnote:[W] <<a,W>>", "+++<script>W</script>+++", "\ninclude::W[]\n", "+",
    ]),
    ("a.mdx", "# 1.2.0\n\n", &[
        "", "", "W W.", "## W W", "- W <Badge text=\"W\" />", "  - <Term>W</Term>", "<Tab title=\"W\">", "</Tab>", "    W", "<Note>",
        "</Note>", "\nimport a from 'b'\n", "{W}", "```\n<Tab>W\n```", "<Odd\n  name=\"W\"\n/>",
    ]),
    ("NEWS", "1.2.0\n\n", &[
        "", "", "W W.", "W W:", "W\n-----", "[ W ]", "1.1.0 (2024-01-02) W", "- W", "\t* W", "    - W", "** W", "  W W", "      W",
        "#12: W", "  #12 #13  W", "3. W", "o W `W`", "cart: W", "----", "W    W", "== W ==", "Released W", "<b>W</b>",
    ]),
    ("changelog", "shop (1.2-1) unstable; urgency=low\n", &[
        "", "  * W (Closes: #12)", "    W", "    - W LP: #12", "  [ W W ]", "  W:", "\tW <a@example.org>",
        " -- W <a@example.org>  Mon, 03 Jun 2024 10:00:00 +0000\n\nshop (1.1-1) W; urgency=low",
    ]),
    ("a.spec", "%changelog\n* Mon Jun 03 2024 Ann - 1.2-1\n", &[
        "", "- W (#1234567)", "  W %%W", "W: W", "* Mon Jan 01 2024 W <a@example.org> - 1.1-1", "* Mon Jan 01 2024 W", "* W",
    ]),
];

/// What means something in one of those formats.
#[rustfmt::skip]
const MORE_PIECES: &[&str] = &[
    "\n  ", "\n.. ", "::", "raw:: html", "image:: ", ":issue:", ":pypi:", "``", "`_", "_", "\n===\n", "== ", "\n----\n", "++++", "pass:[",
    "link:", "javascript:x", "\n:a: ", "{a}", "<Tab title=\"", "/>", "import a from ", " -- ", "Closes: ", "\\",
];

/// A name and an opening of [`OTHER_FORMATS`], with some of their lines.
fn note_in_other_format() -> impl Strategy<Value = (&'static str, &'static str, Vec<&'static str>)>
{
    prop::sample::select(OTHER_FORMATS).prop_flat_map(|(name, opening, lines)| {
        (
            Just(name),
            Just(opening),
            prop::collection::vec(prop::sample::select(lines), 0..25),
        )
    })
}

fn check_words(name: &str, opening: &str, lines: &[&str]) -> TestCaseResult {
    let template = lines.join("\n");
    let mut text = opening.to_owned();
    let words: Vec<_> = (0..template.matches('W').count())
        .map(|number| format!("word{number}x"))
        .collect();
    for (piece, word) in template
        .split('W')
        .zip(words.iter().map(String::as_str).chain([""]))
    {
        text.extend([piece, word]);
    }
    let shown = shown(&read_text(name, &text));
    for word in &words {
        prop_assert!(shown.contains(word), "{word} is lost from {name}:\n{text}");
    }
    Ok(())
}

fn check_inert(note: &Note) -> TestCaseResult {
    let bodies = || note.sections.iter().map(|section| &section.body);
    let active =
        crate::model::text::pattern!(r#"<script|<[^>]* onerror=|href="javascript|[\x00-\x08\x1b]"#);
    for rich in bodies().flat_map(|body| body.texts()) {
        prop_assert!(!active.is_match(&rich.html), "{}", rich.html);
    }
    let count = |wanted: fn(&Block) -> bool| {
        bodies()
            .flat_map(|body| &body.blocks)
            .filter(|block| wanted(block))
            .count()
    };
    prop_assert_eq!(
        count(|block| matches!(block, Block::FoldStart(_))),
        count(|block| matches!(block, Block::FoldEnd))
    );
    Ok(())
}

proptest! {
    #![proptest_config(crate::model::testing::seeded())]

    #[test]
    fn no_word_is_dropped(opening in prop::sample::select(&OPENINGS[..]), lines in prop::collection::vec(prop::sample::select(LINES), 0..25)) {
        check_words("notes.md", opening, &lines)?;
    }

    #[test]
    fn no_word_is_dropped_in_any_format(notes in prop::collection::vec(note_in_other_format(), OTHER_FORMATS.len())) {
        for (name, opening, lines) in notes {
            check_words(name, opening, &lines)?;
        }
    }

    #[test]
    fn any_text_in_any_format_is_read_to_inert_html(pieces in prop::collection::vec(prop::sample::select([PIECES, MORE_PIECES].concat()), 0..60)) {
        for (name, opening, _) in OTHER_FORMATS {
            check_inert(&read_text(name, &[opening, &*pieces.concat()].concat()))?;
        }
    }

    #[test]
    fn any_text_is_read_to_inert_html(opening in prop::sample::select(&OPENINGS[..]), pieces in prop::collection::vec(prop::sample::select(PIECES), 0..60)) {
        let text = pieces.concat();
        for note in [read_text("a.md", &format!("{opening}{text}")), read_text("a.md", &format!("{opening}### cart\n* {text}")), read_text("1.0.md", &text), read_text("a.json", &text), read_json(forge_release(&text)), read_json(oc_release(&text))] {
            check_inert(&note)?;
        }
    }
}
