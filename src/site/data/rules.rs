//! What a move between two releases means, and the words for it. The compare page looks both up.

use serde::Serialize;

use super::names::Layout;
use super::tree::to_json;
use crate::answer::{self, Exposure, Fate, Presence, Shift};
use crate::model::category::Category;
use crate::model::config::BaseUrl;
use crate::site::words::{self, Words};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rules<'a> {
    #[serde(flatten)]
    layout: Layout,
    /// By the number of the start's presence, and then of the target's.
    outcomes: [[Outcome<'a>; Presence::ALL.len()]; Presence::ALL.len()],
    /// The same for the exposures of an advisory.
    shifts: [[ShiftOutcome<'a>; Exposure::ALL.len()]; Exposure::ALL.len()],
    /// By the number of an exposure, whether a release has the fix.
    has_the_fix: [bool; Exposure::ALL.len()],
    /// The name, the label and the heading of each, by its number.
    categories: [[&'a str; 3]; Category::ALL.len()],
    long_group: usize,
    /// What a copied report puts before a URL.
    base_url: &'a str,
}

/// The fate, the marks, whether the change takes effect with the move, and whether it is lost.
type Outcome<'a> = (Option<Fate>, Vec<&'a str>, bool, bool);
/// The shift, the words for any doubt about it, and whether a fix is lost.
type ShiftOutcome<'a> = (Option<Shift>, Option<&'a str>, bool);

pub fn rules(base_url: &BaseUrl, words: &Words) -> Vec<u8> {
    let outcome = |start, target| {
        let marks = answer::marks(start, target)
            .into_iter()
            .map(|it| words.text(words::mark(it)));
        (
            answer::fate(start, target),
            marks.collect(),
            answer::is_news(start, target),
            answer::loses_change(start, target),
        )
    };
    let shift = |start, target| {
        (
            answer::shift(start, target),
            words::doubt(start, target).map(|key| words.text(key)),
            answer::loses_advisory(start, target),
        )
    };
    to_json(&Rules {
        layout: Layout::default(),
        outcomes: Presence::ALL.map(|start| Presence::ALL.map(|target| outcome(start, target))),
        shifts: Exposure::ALL.map(|start| Exposure::ALL.map(|target| shift(start, target))),
        has_the_fix: Exposure::ALL.map(Exposure::has_the_fix),
        categories: Category::ALL.map(Category::name).map(|name| {
            [
                name,
                words.name("category", name),
                words.name("category_heading", name),
            ]
        }),
        long_group: words::LONG_GROUP,
        base_url: base_url.for_copied_text(),
    })
}
