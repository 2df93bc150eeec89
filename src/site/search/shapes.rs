//! The shapes in which people write identifiers. The page gets this table as data, so its patterns keep to the syntax
//! that Rust and JavaScript share. Letter case is ignored.

use std::sync::OnceLock;

use regex::Regex;
use serde::Serialize;

use super::terms::Probe;
use crate::model::reference::ADVISORY;

/// What a term begins and ends with, where `${1}` is the pattern's first group. With no end it is the whole term.
type Template = (&'static str, Option<&'static str>);

const HASH: Template = ("h:${1}", Some(""));
const BUG: Template = ("n:${1} bug ", None);
const IN_ANY_REPOSITORY: Template = ("n:${1} /", Some(""));
/// In any repository whose path ends in the first group.
const IN_REPOSITORY: Template = ("n:${2} /", Some("/${1} "));
const TICKET: Template = ("n:${2} ${1} ", None);

#[derive(Serialize)]
pub struct Shape(String, &'static [Template], #[serde(skip)] OnceLock<Regex>);

impl Shape {
    fn new(pattern: impl Into<String>, templates: &'static [Template]) -> Self {
        Self(pattern.into(), templates, OnceLock::new())
    }

    /// `None` where the text has another shape.
    pub fn probes(&self, text: &str) -> Option<Vec<Probe>> {
        let Self(pattern, templates, compiled) = self;
        // To JavaScript a word is made of ASCII.
        let compile = || Regex::new(&format!("(?i){}", pattern.replace(r"\b", r"(?-u:\b)")));
        let found = compiled
            .get_or_init(|| compile().expect("a valid pattern"))
            .captures(text)?;
        let expanded = |template: &str| {
            let mut text = String::new();
            found.expand(template, &mut text);
            text
        };
        let probe = |&(prefix, suffix): &Template| Probe {
            prefix: expanded(prefix),
            suffix: expanded(suffix.unwrap_or(prefix)),
        };
        Some(templates.iter().map(probe).collect())
    }
}

/// Text of these shapes can only be an identifier. `has_bugs` is whether the archive has any of a Bugzilla.
pub fn certain(has_bugs: bool) -> Vec<Shape> {
    let advisory: String = ADVISORY.split_whitespace().collect();
    let forge_page = "(?:pulls?|issues|work_items|merge_requests|pull-requests)/([0-9]+)";
    let bug_number = "0*([0-9]+)(?:$|[^0-9a-z.])";
    let web_address = r"(?:://.*?|^[a-z0-9-]+(?:\.[a-z0-9-]+)+(?:/.*?)??)";
    vec![
        // `cve-2024-1000`, alone or inside longer text.
        Shape::new(format!(r"\b({advisory})\b"), &[("k:${1} ", None)]),
        // `sha256:…`, or the URL of a commit.
        Shape::new("(?:sha256:|/commits?/)([0-9a-f]{7,64})(?:$|[/?#])", &[HASH]),
        // The URL of a pull request or of an issue, on GitLab and then elsewhere.
        Shape::new(
            format!("([^/]+/[^/]+|[^/]+)/-/{forge_page}"),
            &[IN_REPOSITORY],
        ),
        Shape::new(format!("([^/]+/[^/]+)/{forge_page}"), &[IN_REPOSITORY]),
        // Where the archive has no Bugzilla, `bug#12` is an issue of the forge.
        Shape::new(
            format!("^bug[#:_-]?{bug_number}"),
            if has_bugs {
                &[BUG]
            } else {
                &[BUG, IN_ANY_REPOSITORY]
            },
        ),
        // `bz#1715020`, or its URL. A tracker may be called BZ, too.
        Shape::new(
            format!(
                r"(?:show_bug\.cgi\?(?:.*&)?id=|bugzil[a-z.]+/|^(?:bz|rhbz|bugzilla)[#:_-]?){bug_number}"
            ),
            &[BUG, ("n:${1} bz ", None)],
        ),
        // A bare `#857` may be a bug too, unlike `!857` and `console#857`.
        Shape::new("^#0*([0-9]+)$", &[IN_ANY_REPOSITORY, BUG]),
        Shape::new("^!([0-9]+)$", &[IN_ANY_REPOSITORY]),
        Shape::new("^([a-z0-9_./-]+)[#!]([0-9]+)$", &[IN_REPOSITORY]),
        // `@ada`. A term has lost its closing punctuation, so a bot's name ends in `[bot`.
        Shape::new(r"^@([a-z0-9_-]+)(?:\[bot)?$", &[("author:${1} ", None)]),
        // The URL of a release on a forge, with an escaped plus and without one.
        Shape::new(
            "/releases/(?:tag/)?v?([0-9][^/?#]*)%2b([^/?#]*)$",
            &[("v:${1}+${2} ", None)],
        ),
        Shape::new("/releases/(?:tag/)?v?([0-9][^/?#]*)$", &[("v:${1} ", None)]),
        // The URL of a ticket, of any tracker.
        Shape::new(
            format!(
                "{web_address}(?:/browse/|/issues?/|selectedissue=)([a-z][a-z0-9_]*)-0*([0-9]+)"
            ),
            &[TICKET],
        ),
    ]
}

/// Text of these shapes may be an identifier, besides being words.
pub fn possible() -> Vec<Shape> {
    vec![
        Shape::new("^([0-9]+)$", &[("n:${1} ", Some(""))]),
        Shape::new("^v?([0-9]+[.-][0-9][0-9a-z.+_~-]*)$", &[("v:${1} ", None)]),
        Shape::new("^v([0-9]+)$", &[("v:${1} ", None)]),
        Shape::new("^([a-z][a-z0-9_]*)-([0-9]+)$", &[TICKET]),
        Shape::new(r"^(\S*[0-9])$", &[("k:${1} ", None)]),
    ]
}
