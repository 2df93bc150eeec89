//! Packs the rows of results into the leaves of their tree.

use std::borrow::Cow;
use std::ops::Range;

use serde_tuple::Serialize_tuple;

use super::documents::Document;
use super::row::{Brief, Link, MAX_TEXT_CHARS, Row, Rows};
use super::shards::push_number;
use super::tree::to_json;
use crate::link::{Archive, Id};
use crate::model::diagnostic::Result;
use crate::model::text::count;

/// About 50 changes.
const LEAF_WEIGHT: usize = 248;
/// Roughly the bytes of a row that one unit of weight stands for.
const BYTES_PER_WEIGHT: usize = 50;
/// A row links to this many of the newest streams that have something of their own to say.
const MAX_STREAMS: usize = 40;

/// The numbers of the documents in each leaf.
pub fn ranges(documents: &[Document]) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let (mut start, mut leaf_weight) = (0, 0);
    for (at, document) in documents.iter().enumerate() {
        if leaf_weight >= LEAF_WEIGHT {
            ranges.push(start..at);
            (start, leaf_weight) = (at, 0);
        }
        leaf_weight += weight(document);
    }
    ranges.push(start..documents.len());
    ranges
}

pub fn leaf(rows: Rows, documents: &[Document]) -> Result<Vec<u8>> {
    let whole: Vec<_> = documents.iter().map(|document| rows.of(document)).collect();
    let packed: Vec<_> = whole.iter().map(|row| PackedRow::new(row, rows)).collect();
    to_json(&packed)
}

/// It hardly depends on a row's words, so that editing one moves no boundary between leaves.
fn weight(document: &Document) -> usize {
    match document {
        Document::Image { .. } => 1,
        Document::Passage(passage) => 1 + passage.text.len().min(MAX_TEXT_CHARS) / BYTES_PER_WEIGHT,
        Document::Issue(_) => 3,
        _ => 5,
    }
}

/// A row as an array, in the order in which `shards.js` unpacks it.
#[derive(Serialize_tuple)]
struct PackedRow<'a> {
    kind: &'a str,
    text: &'a str,
    url: &'a str,
    /// Its project, name and pull request, each of which may be empty.
    labels: [&'a str; 3],
    components: Vec<(&'a str, &'a str)>,
    issues: Vec<(&'a str, &'a str)>,
    streams: Vec<PackedStream<'a>>,
    inheriting_streams: String,
    likely_streams: String,
    fixed_versions: String,
    /// Its aliases and tags.
    tags: Vec<&'a str>,
    /// The numbers of all its streams, encoded: the first and the last of each run.
    stream_runs: String,
}

#[derive(Serialize_tuple)]
struct PackedStream<'a> {
    /// Its version, with its project and the way that it came where those matter.
    label: Cow<'a, str>,
    url: &'a str,
    caveat: &'a str,
}

impl<'a> PackedRow<'a> {
    fn new(row: &'a Row, rows: Rows<'a>) -> Self {
        let pairs = |links: &'a [Link]| links.iter().map(|link| (link.name, link.url)).collect();
        let streams = row.own_streams().map(|stream| PackedStream {
            label: match &stream.through {
                Some(through) => format!("{} {} {through}", stream.project, stream.version).into(),
                None if row.spans_projects() => {
                    format!("{} {}", stream.project, stream.version).into()
                }
                None => stream.version.into(),
            },
            url: rows.urls.release(stream.release),
            caveat: stream.caveat.as_deref().unwrap_or_default(),
        });
        let mut streams: Vec<_> = streams.collect();
        if streams.len() > MAX_STREAMS {
            let more = streams.len() - MAX_STREAMS;
            let rest = PackedStream {
                label: count(more, "more stream").into(),
                url: &row.url,
                caveat: "not shown",
            };
            streams.splice(..more, [rest]);
        }
        Self {
            kind: row.kind,
            text: &row.text,
            url: &row.url,
            labels: [row.project, row.name, row.pull_request.as_deref()]
                .map(Option::unwrap_or_default),
            components: pairs(&row.components),
            issues: pairs(&row.issues),
            streams,
            inheriting_streams: row.brief_streams(rows.archive, Brief::Inherited),
            likely_streams: row.brief_streams(rows.archive, Brief::Likely),
            fixed_versions: row.fixed_versions.join(", "),
            tags: row
                .aliases
                .iter()
                .map(String::as_str)
                .chain(row.tags.iter().copied())
                .collect(),
            stream_runs: stream_runs(row, rows.archive),
        }
    }
}

fn stream_runs(row: &Row, archive: &Archive) -> String {
    let streams = row
        .streams
        .iter()
        .filter_map(|it| archive[it.release].stream);
    let numbers: Vec<_> = streams.map(|id| id.index() as u32).collect();
    let mut encoded = String::new();
    for run in numbers.chunk_by(|a, b| a + 1 == *b) {
        push_number(&mut encoded, run[0]);
        push_number(&mut encoded, run[run.len() - 1]);
    }
    encoded
}
