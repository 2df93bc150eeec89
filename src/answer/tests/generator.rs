//! Random sites with reverts, gaps, OSV ranges, a chain of bundles and git history.

use std::fmt;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use crate::answer::Answers;
use crate::link::testing::{folder, note, with_history};
use crate::link::{Archive, FolderInput, link};
use crate::model::notes::Drafts;

/// The project `shop`, which `mall` ships, which `town` ships.
pub struct Site {
    changelog: String,
    history: String,
    osv: Option<String>,
    /// For each release of `mall` and of `town`, the place of the version that it ships.
    shipped: [Vec<usize>; 2],
}

/// A release's date, the predecessor that it names, and its changes.
type DrawnRelease = (u8, usize, Vec<(u8, usize)>);
/// The place of a tag's parent, and what it does with some pull requests.
type DrawnTag = (usize, Vec<(u8, usize)>);

pub fn any_site() -> impl Strategy<Value = Site> {
    let releases = vec(
        (0..50_u8, 0..40_usize, vec((0..9_u8, 1..33_usize), 0..3)),
        16,
    );
    let tags = option::of(vec((0..24_usize, vec((0..8_u8, 1..33_usize), 0..5)), 1..16));
    let ranges = option::of(vec((0..16_usize, 1..8_usize), 1..3));
    (
        releases,
        tags,
        ranges,
        vec(0..18_usize, 8),
        vec(0..9_usize, 4),
    )
        .prop_map(|(releases, tags, ranges, mall, town)| Site {
            changelog: changelog(&releases),
            history: history(&tags.unwrap_or_default()),
            osv: ranges.as_deref().map(osv),
            shipped: [mall, town],
        })
}

fn version(at: usize) -> String {
    format!("1.{}.{}", at / 4, ["0-rc.1", "0", "1", "2"][at % 4])
}

/// Sixteen releases in four streams, of which some are absent.
fn changelog(releases: &[DrawnRelease]) -> String {
    let mut text = String::new();
    for (at, (day, previous, changes)) in releases.iter().enumerate() {
        if *day >= 47 {
            continue;
        }
        text += &format!("## {}", version(at));
        if (1..29).contains(day) {
            text += &format!(" - 2024-01-{day:02}");
        }
        if *previous < at {
            text += &format!("\n### Changes since {}", version(*previous));
        } else if *previous >= 36 && at > 0 {
            text += &format!("\n### Changes since 1.{}.0-beta.1", at / 4);
        }
        for (place, &(kind, other)) in changes.iter().enumerate() {
            let number = 2 * at + place + 1;
            text += &match kind {
                0 => format!("\n- Revert #{other}: it leaks (#{number})"),
                1 => format!("\n- Keep the basket of shop {} (#{number})", other % 3),
                2 | 3 => format!(
                    "\n- Close CVE-2024-100{} and CVE-2024-100{} (#{number})",
                    other % 3,
                    other % 2
                ),
                4 => format!("\n- Paint door {number}, fixes #10{}", other % 4),
                5 => format!(
                    "\n- Roll back the fix for CVE-2024-100{} (#{number})",
                    other % 3
                ),
                6 => format!("\n- Update scanner to 3.{}.0 (#{number})", other % 4),
                _ => format!("\n- Round the total of till {other} (#{other})"),
            };
        }
        text += "\n";
    }
    text
}

fn history(tags: &[DrawnTag]) -> String {
    let mut text = String::from("format 2\n");
    for (at, (follows, turns)) in tags.iter().enumerate() {
        text += &format!("tag t{at} {} ~ {at:012}\n", version(at));
        if at > 0 {
            text += &format!("follows t{}\n", (*follows).min(at - 1));
        }
        for (kind, number) in turns {
            text += &match kind {
                0 => format!("copied #{number}\n"),
                1 => format!("reverted #{number}\n"),
                2 => format!("lacks #{number}\n"),
                3 => format!("doubts #{number}\n"),
                4 => format!("+ #{number} 0 copies #{}\n", number / 2),
                _ => format!("+ #{number} 0\n"),
            };
        }
    }
    text
}

/// Each range has the place where it begins, and its length.
fn osv(ranges: &[(usize, usize)]) -> String {
    let ranges = ranges.iter().map(|&(start, length)| {
        let events = [("introduced", version(start)), ("fixed", version(start + length))];
        serde_json::json!({ "type": "SEMVER", "events": events.map(|(kind, it)| serde_json::json!({ kind: it })) })
    });
    let affected =
        serde_json::json!({ "package": { "name": "shop" }, "ranges": Vec::from_iter(ranges) });
    serde_json::json!({ "id": "CVE-2024-1000", "modified": "2024-02-01T00:00:00Z", "affected": [affected] }).to_string()
}

fn vendor(name: &str, upstream: &str, shipped: &[usize]) -> FolderInput {
    let notes = shipped.iter().enumerate().map(|(at, &place)| {
        let text = format!(
            "+++\nbundled.{upstream} = \"{}\"\n+++\nMoved on.",
            version(place)
        );
        note(&format!("{}.md", version(at)), &text)
    });
    FolderInput {
        name: name.into(),
        notes: notes.collect(),
        ..folder("")
    }
}

impl Site {
    pub fn answers(&self) -> Answers {
        Answers::new(self.archive())
    }

    pub fn archive(&self) -> Arc<Archive> {
        let mut shop = with_history(folder(&self.changelog), &self.history);
        shop.notes
            .extend(self.osv.iter().map(|it| note("CVE-2024-1000.json", it)));
        let folders = vec![
            vendor("mall", "shop", &self.shipped[0]),
            shop,
            vendor("town", "mall", &self.shipped[1]),
        ];
        let archive = link(folders, None, Drafts::LeftOut, &mut Vec::new());
        assert_eq!(archive.bundles.slots.all.len(), 2);
        assert_eq!(archive.catalog.records().count(), self.osv.iter().len());
        Arc::new(archive)
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "\n{}\n{}\n{:?}\n{:?}",
            self.changelog, self.history, self.osv, self.shipped
        )
    }
}
