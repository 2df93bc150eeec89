//! Takes the keys out of any text: a list, a ticket or a scanner's report.
//!
//! The page gets these rules as data, so the patterns keep to the syntax that Rust and JavaScript share.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashSet;
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Vocabulary;
use crate::model::mentions::STANDARDS;
use crate::model::reference::ADVISORY;

/// A report in JSON also names other advisories, in its references and its descriptions, so only its findings count.
/// Each scanner has the keys that mark its report, and the path to the id of each finding.
const REPORTS: [(&[&str], &[&str]); 2] = [
    // Trivy
    (
        &["SchemaVersion", "ArtifactName"],
        &["Results", "Vulnerabilities", "VulnerabilityID"],
    ),
    // Grype
    (&["matches"], &["matches", "vulnerability", "id"]),
];

/// What would hide a key, and what takes its place: the dashes of a word processor, other line ends, and the escapes
/// of a terminal, of JSON and of Markdown.
const NOISE: [(&str, &str); 4] = [
    (r"[\u2010-\u2015\u2212]|\\-", "-"),
    (r"\r\n?", "\n"),
    (r"\x1b\[[0-9;]*m", ""),
    (r"\\[nrt]|\u00a0", " "),
];

/// The rules that hold for every site.
#[derive(Serialize)]
pub struct Reading {
    reports: [(&'static [&'static str], &'static [&'static str]); 2],
    noise: [(&'static str, &'static str); 4],
    /// Where two begin at one place, the first in this list wins. The site's own trackers come before all of them.
    shapes: Vec<Shape>,
}

/// The first group of the pattern is the key as it is written.
#[derive(Serialize, Deserialize)]
pub struct Shape {
    pattern: String,
    ignores_case: bool,
    /// Its spelling, where `${2}` is the second group. It is empty for text that only looks like a key.
    key: String,
}

/// A key of a text.
pub struct Found {
    pub written: String,
    /// In the spelling that [`Vocabulary::candidates`] takes.
    pub key: String,
}

impl Shape {
    fn new(pattern: impl Into<String>, key: &str) -> Self {
        Self {
            pattern: pattern.into(),
            ignores_case: true,
            key: key.into(),
        }
    }

    fn in_capitals(self) -> Self {
        Self {
            ignores_case: false,
            ..self
        }
    }

    /// `None` where a published site has sent no valid pattern.
    fn regex(&self) -> Option<Regex> {
        // To JavaScript a word is made of ASCII.
        RegexBuilder::new(&self.pattern.replace(r"\b", r"(?-u:\b)"))
            .case_insensitive(self.ignores_case)
            .multi_line(true)
            .build()
            .ok()
    }
}

impl Default for Reading {
    fn default() -> Self {
        let advisory: String = ADVISORY.split_whitespace().collect();
        let standards = STANDARDS.split_whitespace().collect::<Vec<_>>().join("|");
        let repository = r"https?://(?:www\.)?([a-z0-9.-]+(?::[0-9]+)?/[a-z0-9._~/-]+?)(?:/-)?";
        let bugzilla = r"https?://(?:www\.)?([a-z0-9.-]+)(?:/[a-z0-9._-]+)*?/show_bug\.cgi\?id=";
        let before_a_number = r"(?:^|[^a-z0-9_/.&#-]|\b(?:pr|issue))";
        let shapes = vec![
            // `CVE-2025-1000`, also inside a URL.
            Shape::new(format!(r"\b({advisory})\b"), "${1}"),
            // The URL of a pull request or of an issue, of a bug, and of a commit.
            Shape::new(
                format!(r"({repository}/(?:merge_requests|pull-requests)/([0-9]+))\b"),
                "${2}!${3}",
            ),
            Shape::new(
                format!(r"({repository}/(?:pulls?|issues|work_items)/([0-9]+))\b"),
                "${2}#${3}",
            ),
            Shape::new(format!("({bugzilla}([0-9]+))"), "bug ${3} (${2})"),
            Shape::new(r"/commits?/([0-9a-f]{7,64})\b", "${1}"),
            // `rhbz#1715020`, `Bug 1715020`, `LP#12` and `GH-12`.
            Shape::new(
                r"\b(rh(?:bz|bugs?)[ #:]{0,2}([0-9]{5,}))\b",
                "bug ${2} (bugzilla.redhat.com)",
            ),
            Shape::new(
                r"\b((?:(?:rh)?bz|bugzilla|bugs?)[ #:-]{0,2}([0-9]{5,}))\b",
                "bug ${2}",
            ),
            Shape::new(r"\b((lp|debian):? ?#([0-9]+))\b", "${2}#${3}"),
            Shape::new(r"\b(gh[#-]([0-9]+))\b", "#${2}"),
            // `#12`, `!12` and `acme/shop#12`.
            Shape::new(
                format!(r"{before_a_number}((?:[a-z0-9_.-]+(?:/[a-z0-9_.-]+)+)?[#!][0-9]+)\b"),
                "${1}",
            ),
            // `UTF-8` and `RHEL-8.4` are no keys. Any other word in capitals with a number is one, though the site may
            // not know it.
            Shape::new(format!(r"\b((?:{standards})-[0-9]+)"), ""),
            Shape::new(r"\b([A-Z]+-[0-9]+\.[0-9])", "").in_capitals(),
            Shape::new(
                r"\b([A-Z][A-Z0-9_]+(?:-[A-Z]+)?-[0-9]+(?:[-:][0-9A-Z]+)*)\b",
                "${1}",
            )
            .in_capitals(),
            // In a list, a word with a digit that has a line to itself, such as the hash of a commit.
            Shape::new(
                r"^(?:[ \t]*[*+-] )?[ \t]*([a-z_:-]{0,64}[0-9][a-z0-9_:-]{0,64})[ \t,;]*$",
                "${1}",
            ),
        ];
        Self {
            reports: REPORTS,
            noise: NOISE,
            shapes,
        }
    }
}

/// Each key once, in the order of the text. `None` where the text has none, unless it is a report that found nothing.
pub fn keys_in(text: &str, vocabulary: &Vocabulary) -> Option<Vec<Found>> {
    let mut found = match findings(text) {
        Some(findings) => findings,
        None => Some(by_shape(text, vocabulary)).filter(|it| !it.is_empty())?,
    };
    let mut seen = HashSet::default();
    found.retain(|it| seen.insert(it.key.clone()));
    Some(found)
}

fn findings(text: &str) -> Option<Vec<Found>> {
    let report: Value = serde_json::from_str(text).ok()?;
    let is_its_report = |marks: &[&str]| marks.iter().all(|&mark| report.get(mark).is_some());
    let (_, path) = REPORTS.iter().find(|(marks, _)| is_its_report(marks))?;
    let mut values = vec![&report];
    for &name in *path {
        let inner = values.into_iter().filter_map(|value| value.get(name));
        let inner = inner.flat_map(|value| match value {
            Value::Array(items) => items.as_slice(),
            other => std::slice::from_ref(other),
        });
        values = inner.collect();
    }
    let ids = values.into_iter().filter_map(Value::as_str);
    let found = ids.map(|id| Found {
        written: id.to_owned(),
        key: id.to_lowercase(),
    });
    let found: Vec<_> = found.collect();
    // A report with an advisory and no finding has a layout that is not understood, so it is read as any text.
    let is_understood = !found.is_empty() || !text.to_lowercase().contains("cve-");
    is_understood.then_some(found)
}

fn by_shape(text: &str, vocabulary: &Vocabulary) -> Vec<Found> {
    let mut text = text.to_owned();
    for (pattern, replacement) in NOISE {
        let pattern = Regex::new(pattern).expect("a valid pattern");
        text = pattern.replace_all(&text, replacement).into_owned();
    }
    let mut matches: Vec<(Range<usize>, String)> = Vec::new();
    for shape in vocabulary.shapes.iter().chain(&Reading::default().shapes) {
        for found in shape.regex().iter().flat_map(|it| it.captures_iter(&text)) {
            let mut key = String::new();
            found.expand(&shape.key, &mut key);
            let written = found.get(1).filter(|it| !it.is_empty());
            matches.extend(written.map(|it| (it.range(), key.to_lowercase())));
        }
    }
    matches.sort_by_key(|(place, _)| place.start);
    matches.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
    matches.retain(|(_, key)| !key.is_empty());
    let found = matches.into_iter().map(|(place, key)| Found {
        written: text[place].to_owned(),
        key,
    });
    found.collect()
}

/// For the patterns of the settings, and for the `SHOP` of each `SHOP-7` in the notes, which may be in any letter case.
pub(super) fn of_trackers(patterns: BTreeSet<&str>, mut prefixes: BTreeSet<&str>) -> Vec<Shape> {
    let of_pattern = |pattern| Shape::new(format!(r"(?:^|[^A-Za-z0-9_])({pattern})\b"), "${1}");
    let mut shapes: Vec<_> = patterns
        .into_iter()
        .map(|it| of_pattern(it).in_capitals())
        .collect();
    prefixes.retain(|prefix| prefix.bytes().all(|it| it.is_ascii_alphanumeric()));
    if !prefixes.is_empty() {
        let prefixes = Vec::from_iter(prefixes).join("|");
        shapes.push(Shape::new(format!(r"\b((?:{prefixes})-[0-9]+)\b"), "${1}"));
    }
    shapes
}
