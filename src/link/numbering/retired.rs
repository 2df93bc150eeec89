//! Finds the versions that a project has left for lower ones: calendar versions or build numbers, and then SemVer.

use super::timeline::{Point, Timeline};
use crate::model::version::Retired;

/// No project counts its major versions in steps this large, or doubles them at once, so the two sides are numbered in different ways.
const MIN_LEAP: u64 = 10;

pub fn find(timeline: &Timeline) -> Option<Retired> {
    let points = &timeline.0;
    let mut breaks = (1..points.len()).filter(|&at| is_break(&points[at - 1], &points[at]));
    breaks.find_map(|at| {
        let (low, high) = points.split_at(at);
        // A patch of an older stream may come out at any time, so a stream counts from its first release.
        let streams = low.chunk_by(|a, b| a.version.minor() == b.version.minor());
        let starts = streams.rev().map(|stream| &stream[0]);
        let last = high.last()?;
        let first_after = starts.take_while(|start| start.came_after(last)).last()?;
        Some(Retired {
            lowest_major: high[0].version.numbers()[0],
            followed_by: first_after.version.minor(),
        })
    })
}

/// Whether two neighbours by version cannot be of one way of numbering.
fn is_break(lower: &Point, higher: &Point) -> bool {
    let (lower, higher) = (lower.version.numbers(), higher.version.numbers());
    let leap = higher[0].saturating_sub(lower[0]);
    leap >= MIN_LEAP.max(lower[0]) || (leap > 1 && higher.len() == 1 && lower.len() > 1)
}
