//! What is particular to Go: a module holds one major version, and a commit has a version of its own.

use std::ops::Bound;

use crate::link::{Ranges, Release};
use crate::model::text::pattern;
use crate::model::version::{Numbering, Version};

/// The path without its major version, and that version: `go.etcd.io/etcd` and 3 for `go.etcd.io/etcd/v3`.
pub fn split_major(path: &str) -> (&str, Option<u64>) {
    match pattern!(r"[/.]v([0-9]+)$").captures(path) {
        Some(found) => (&path[..found.get_match().start()], found[1].parse().ok()),
        None => (path, None),
    }
}

/// The first and the last major version of a module. A path without one holds 0 and 1, and any more that its range
/// names as `+incompatible`.
pub fn majors(path: &str, ranges: &Ranges) -> [u64; 2] {
    let named = ranges.ends().map(|end| end.numbers()[0]);
    match split_major(path) {
        (_, Some(major)) if major > 1 => [major, major],
        _ => [0, named.max().unwrap_or(0).max(1)],
    }
}

/// "From the start" and "with no end" reach no further than the module does.
pub fn close_open_ends(ranges: &mut Ranges, [first, last]: [u64; 2], numbering: Numbering) {
    let start_of = |major: u64| Version::parse_in(&format!("{major}.0.0-0"), numbering);
    for range in &mut ranges.affected {
        if let (Bound::Unbounded, Some(start)) = (&range.from, start_of(first))
            && first > 0
        {
            range.from = Bound::Included(start);
        }
        if let (Bound::Unbounded, Some(end)) = (&range.to, start_of(last.saturating_add(1))) {
            range.to = Bound::Excluded(end);
        }
    }
}

/// A pseudo-version counts on from the last tag that Go could use. Where the project's tags are not such, it falls
/// below releases that are older than its commit, and says nothing of them. `next` is the release above it.
pub fn is_misplaced(version: &Version, next: &Release) -> bool {
    let Some(committed) = version.date_of_commit() else {
        return false;
    };
    match next.facts.date {
        Some(released) => released < committed,
        None => {
            let has_no_tag = version.numbers()[1..].iter().all(|&number| number == 0);
            has_no_tag || next.version.numbers()[0] != version.numbers()[0]
        }
    }
}

/// Some projects give their module versions of its own, such as 0.311.3 for the release 3.11.3. Those fall between two
/// major versions of the project, in a stream that it never had.
pub fn is_apart(version: &Version, previous: Option<&Release>, next: &Release) -> bool {
    next.version.numbers()[0] != version.numbers()[0]
        && previous.is_none_or(|it| it.version.series() != version.series())
}
