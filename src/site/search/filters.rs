//! Which documents pass each filter of a query. `filters.js` does the same.

use std::collections::BTreeSet;

use super::facets;
use super::index::Index;
use super::matching::{Correction, NAMED, Scores};
use super::query::Query;
use super::row::Rows;
use super::terms::Probe;

impl Index<'_> {
    /// `named` are the documents that the query's keys name.
    pub(super) fn match_filters(
        &self,
        rows: Rows,
        query: &Query,
        named: &[usize],
    ) -> (Vec<Scores>, Vec<Correction>) {
        let (mut filters, mut corrections) = (Vec::new(), Vec::new());
        for (name, values) in &query.filters {
            let mut scores = self.match_values(name, values);
            if name == "component" && scores.iter().all(|&score| score == 0.0) {
                let longer = components_containing(rows, query, values);
                scores = self.match_values(name, &longer);
                if !longer.is_empty() {
                    corrections.push(Correction {
                        typed: format!("component:{}", values.join(" or ")),
                        searched: longer.iter().map(|it| format!("component:{it}")).collect(),
                    });
                }
            }
            for &at in named.iter().filter(|_| name == "stream") {
                if self.is_in_streams(rows, query, at) {
                    scores[at] = NAMED;
                }
            }
            filters.push(scores);
        }
        (filters, corrections)
    }

    fn match_values(&self, name: &str, values: &[String]) -> Scores {
        let probes: Vec<_> = values.iter().map(|it| Probe::exact(name, it)).collect();
        self.match_identifiers(&probes)
    }

    /// What a key names is in each stream that has it in any way, and anything else only where it is listed.
    fn is_in_streams(&self, rows: Rows, query: &Query, document: usize) -> bool {
        let row = rows.of(&self.documents.all[document]);
        row.streams.iter().any(|it| {
            query
                .values_of("stream")
                .contains(&it.stream.to_lowercase())
                && query.allows_project(it.project)
        })
    }
}

/// A value that is no component's name stands for those that have it in theirs.
fn components_containing(rows: Rows, query: &Query, values: &[String]) -> Vec<String> {
    let facets = facets::by_project(rows.archive);
    let projects = facets.iter().filter(|it| query.allows_project(&it.project));
    let names = projects
        .flat_map(|it| &it.component)
        .map(|it| it.to_lowercase());
    let longer = names.filter(|name| values.iter().any(|part| name.contains(part)));
    BTreeSet::from_iter(longer).into_iter().collect()
}
