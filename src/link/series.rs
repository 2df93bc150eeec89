//! Lines that each stream writes for itself: the same sentence again, or the next version of the same dependency.
//!
//! They are too common to be joined as backports. But a release that has a later line of a series has not lost an
//! earlier one.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::{Change, ChangeId, Changes, Id, ProjectId, Table};
use crate::model::text::pattern;
use crate::model::title::after_labels;
use crate::model::version::Version;

pub struct Series {
    /// Every change after its project and the key of its series, in order.
    members: Vec<(ProjectId, u64, ChangeId)>,
    /// The place of each change among those.
    places: Table<ChangeId, u32>,
}

/// A line that moves a dependency to a version.
#[derive(Debug)]
pub struct Bump {
    /// In lower case. Empty where the line names none, as in "Update to 1.2.3".
    pub name: String,
    pub version: Version,
}

pub fn series(changes: &Changes) -> Series {
    let all = changes.all.rows().par_iter().enumerate();
    let mut members: Vec<_> = all
        .map(|(at, change)| (change.project, series_key(change), ChangeId::new(at)))
        .collect();
    members.par_sort_unstable();
    let mut places = Table::filled(0, members.len());
    for (place, &(_, _, change)) in (0..).zip(&members) {
        places[change] = place;
    }
    Series { members, places }
}

fn series_key(change: &Change) -> u64 {
    match Bump::of(change.entry.first_line()) {
        Some(bump) => FixedState::default().hash_one(bump.name),
        None => change.entry.title.key,
    }
}

impl Series {
    /// The changes of the same series that come after this one in version order.
    pub fn after(&self, id: ChangeId) -> impl Iterator<Item = ChangeId> {
        let place = self.places[id] as usize;
        let (own, later) = (self.members[place], &self.members[place + 1..]);
        let same = later
            .iter()
            .take_while(move |it| (it.0, it.1) == (own.0, own.1));
        same.map(|it| it.2)
    }
}

impl Bump {
    pub fn of(line: &str) -> Option<Self> {
        let line = after_labels(line);
        let verb = pattern!(r"(?i-u)^(bump|updat|upgrad)[a-z]*").find(line)?;
        let found = pattern!(
            r"(?ix-u)
              ^ (?<name> (\ [!-~]+){0,3}? ) (\ from\ [!-~]+)? (\ to)? (\ version)?
              \ [`v]* (?<version> [0-9]+ \. [0-9] [0-9a-z.+-]* )"
        )
        .captures(&line[verb.end()..])?;
        let name = found["name"].to_lowercase();
        let words = name
            .split([' ', '`'])
            .filter(|it| !["", "the", "version"].contains(it));
        Some(Self {
            name: words.collect::<Vec<_>>().join(" "),
            version: Version::parse(found["version"].trim_end_matches('.'))?,
        })
    }
}

/// Whether a line only bumps something, or names a version of the `stream` that lists it. Another stream has a line
/// of its own for the same purpose, or needs none.
pub fn is_for_one_stream(line: &str, stream: &str) -> bool {
    let line = after_labels(line);
    let is_of_stream = |version: &str| {
        version
            .strip_prefix(stream)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    pattern!(r"(?i-u)^(\w+ )?bump(s|ed|ing)?\b").is_match(line)
        || Bump::of(line).is_some()
        || pattern!(r"[0-9]+(\.[0-9]+)+")
            .find_iter(line)
            .any(|it| is_of_stream(it.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn a_bump_has_a_name_and_a_version() {
        for (line, expected) in [
            ("Update scanner to v3.26.3", Some("scanner 3.26.3")),
            (
                "[release-1.2] Bump the Scanner version to 3.27.0.",
                Some("scanner 3.27.0"),
            ),
            (
                "chore(deps): bump `zlib` from 1.2.13 to 1.3.1 in /till",
                Some("zlib 1.3.1"),
            ),
            ("Upgraded label printer v2.1", Some("label printer 2.1")),
            ("Update to 1.1.5", Some(" 1.1.5")),
            ("Update the basket when a price has changed by 0.5", None),
            ("Fix a crash in scanner 3.26.3", None),
        ] {
            let found = Bump::of(line).map(|it| format!("{} {}", it.name, it.version));
            assert_eq!(found.as_deref(), expected, "{line}");
        }
    }

    #[test]
    fn a_bump_or_a_version_of_its_own_ties_a_line_to_one_stream() {
        check_rule(
            |line| is_for_one_stream(line, "1.2"),
            &[
                "Bump the charts",
                "Version bumps for May",
                "Update scanner to 3.0",
                "Backports for v1.2.4",
            ],
            &[
                "[release-1.2] Keep the basket",
                "Keep baskets of 1.20",
                "Update the basket on login",
            ],
        );
    }
}
