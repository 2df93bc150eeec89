//! Works out how many numbers name a stream.

use std::cmp::Reverse;

use super::timeline::Timeline;
use crate::model::version::{Minor, Retired, StreamNumbers, Version};

/// One late release may be an exception. This many show that older majors are kept up side by side.
const MIN_LATE_RELEASES: usize = 2;

/// Where no version has a third number, and 15.6 comes out no earlier than 16.1, the first number names the stream.
pub fn numbers(timeline: &Timeline, retired: Option<Retired>) -> StreamNumbers {
    if retired.is_some() || timeline.versions().any(|it| it.numbers().len() > 2) {
        return StreamNumbers::Two;
    }
    let finals = timeline.0.iter().filter(|it| !it.version.is_prerelease());
    let mut dated: Vec<_> = finals
        .filter_map(|it| Some((it.version.numbers()[0], it.section.facts.date?)))
        .collect();
    dated.sort_by_key(|&(major, date)| (date, Reverse(major)));
    let (mut highest_major, mut late) = (0, 0);
    for (major, _) in dated {
        late += usize::from(major < highest_major);
        highest_major = highest_major.max(major);
    }
    if late >= MIN_LATE_RELEASES {
        StreamNumbers::One
    } else {
        StreamNumbers::Two
    }
}

/// The span of minor versions in which patches are written as 1.0.2k, if at least half of its releases are.
pub fn lettered(timeline: &Timeline) -> Option<[Minor; 2]> {
    let is_lettered = |it: &&Version| it.numbers().len() == 3 && it.is_lettered_patch();
    let lettered: Vec<_> = timeline.versions().filter(is_lettered).collect();
    let [first, last] = [lettered.first()?.minor(), lettered.last()?.minor()];
    let finals = timeline.versions().filter(|it| !it.is_prerelease());
    let in_span = finals.filter(|it| (first..=last).contains(&it.minor()));
    (lettered.len() * 2 >= in_span.count()).then_some([first, last])
}
