//! Properties that hold for any input. What each dialect understands is tested through the binary.

use proptest::prelude::*;

use super::*;
use crate::notes::Block;

/// Reads a note that has no sidecar and no settings.
pub fn read_text(name: &str, text: &str) -> Note {
    read_with(super::note, name, text)
}

pub fn read_history(text: &str) -> Note {
    read_with(super::history, "", text)
}

fn read_with(read: fn(&Input) -> Note, name: &str, text: &str) -> Note {
    read(&Input {
        name,
        text,
        metadata: &Metadata::default(),
        config: &ProjectConfig::default(),
        repeats: &Repeats::default(),
    })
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

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn no_word_is_dropped(opening in prop::sample::select(&OPENINGS[..]), lines in prop::collection::vec(prop::sample::select(LINES), 0..25)) {
        let template = lines.join("\n");
        let mut text = opening.to_owned();
        let words: Vec<_> = (0..template.matches('W').count()).map(|number| format!("word{number}x")).collect();
        for (piece, word) in template.split('W').zip(words.iter().map(String::as_str).chain([""])) {
            text.extend([piece, word]);
        }
        let shown = shown(&read_text("notes.md", &text));
        for word in &words {
            prop_assert!(shown.contains(word), "{word} is lost from:\n{text}");
        }
    }

    #[test]
    fn any_text_is_read_to_inert_html(opening in prop::sample::select(&OPENINGS[..]), pieces in prop::collection::vec(prop::sample::select(PIECES), 0..60)) {
        let text = pieces.concat();
        for note in [read_text("a.md", &format!("{opening}{text}")), read_text("a.md", &format!("{opening}### cart\n* {text}")), read_text("1.0.md", &text), read_text("a.json", &text), read_json(forge_release(&text)), read_json(oc_release(&text))] {
            let bodies = || note.sections.iter().map(|section| &section.body);
            for rich in bodies().flat_map(|body| body.texts()) {
                prop_assert!(!crate::text::pattern!(r"<script|<[^>]* onerror=|[\x00-\x08\x1b]").is_match(&rich.html), "{}", rich.html);
            }
            let count = |wanted: fn(&Block) -> bool| bodies().flat_map(|body| &body.blocks).filter(|block| wanted(block)).count();
            prop_assert_eq!(count(|block| matches!(block, Block::FoldStart(_))), count(|block| matches!(block, Block::FoldEnd)));
        }
    }
}
