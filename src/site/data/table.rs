//! Cuts the table into leaves. A row's id is the number of its document in the search index.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use super::names::Names;
use super::row::PackedRow;
use super::tree::{Branch, Emit, store_leaf};
use crate::link::{ChangeId, Table};
use crate::model::diagnostic::Result;
use crate::site::search::{Document, Documents, MAX_TEXT_CHARS, Rows};

/// About 100 changes. A search fetches a leaf for each result, while larger leaves compress better for a comparison.
const LEAF_WEIGHT: usize = 500;
/// A comparison needs only changes, so a leaf that is at least this full ends where they begin or end.
const LEAST_WEIGHT: usize = 15;
/// Roughly the bytes of a passage that one unit of weight stands for.
const BYTES_PER_WEIGHT: usize = 25;

/// Where each change is, once the leaves are written.
pub struct ChangeTable<'a> {
    pub ids: &'a Table<ChangeId, u32>,
    /// The id of each leaf's first row, and the name of its file.
    pub leaves: Vec<Branch<usize>>,
}

#[derive(Serialize)]
struct Leaf<'a> {
    /// That of each row. They compress better side by side.
    texts: Vec<Cow<'a, str>>,
    rows: Vec<PackedRow<'a>>,
    names: Names,
}

impl<'a> ChangeTable<'a> {
    pub fn export(rows: Rows<'a>, documents: &'a Documents, emit: Emit) -> Result<Self> {
        let store = |ids: Range<usize>| {
            let mut names = Names::default();
            let pack = |document| PackedRow::of(document, rows, &documents.of_changes, &mut names);
            let (texts, rows) = documents.all[ids.clone()].iter().map(pack).unzip();
            Ok((ids.start, store_leaf(&Leaf { texts, rows, names }, emit)?))
        };
        let leaves = ranges(&documents.all).into_par_iter().with_max_len(1);
        Ok(Self {
            ids: &documents.of_changes,
            leaves: leaves.map(store).collect::<Result<_>>()?,
        })
    }

    /// The leaf that has a change.
    pub fn leaf_of(&self, change: ChangeId) -> &Branch<usize> {
        let id = self.ids[change] as usize;
        &self.leaves[self.leaves.partition_point(|(first, _)| *first <= id) - 1]
    }
}

/// The ids of the rows in each leaf.
fn ranges(documents: &[Document]) -> Vec<Range<usize>> {
    let is_change = |at: usize| matches!(documents[at], Document::Change(_));
    let mut ranges = Vec::new();
    let (mut start, mut leaf_weight) = (0, 0);
    for (at, document) in documents.iter().enumerate() {
        let is_at_border = leaf_weight >= LEAST_WEIGHT && is_change(at) != is_change(at - 1);
        if leaf_weight >= LEAF_WEIGHT || is_at_border {
            ranges.push(start..at);
            (start, leaf_weight) = (at, 0);
        }
        leaf_weight += weight(document);
    }
    ranges.push(start..documents.len());
    ranges
}

/// It hardly depends on a row's words, so that editing one moves no boundary between leaves.
fn weight(document: &Document) -> usize {
    match document {
        Document::Passage(passage) => 2 + passage.text.len().min(MAX_TEXT_CHARS) / BYTES_PER_WEIGHT,
        Document::Issue(_) => 22,
        _ => 5,
    }
}
