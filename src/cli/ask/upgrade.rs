//! The release to move to, for one key or for several. `upgrade.js` looks up the same for the pages.

use serde::Serialize;

use super::Timeline;
use crate::answer::Answer;
use crate::cli::directory::{Point, Project};

#[derive(Default, Serialize)]
pub struct Upgrade {
    #[serde(rename = "upgrade_to")]
    pub sure: Option<String>,
    /// Where no release is sure to do, one that probably does.
    #[serde(rename = "likely_upgrade_to")]
    pub likely: Option<String>,
}

impl Upgrade {
    /// The lowest final release above `start` that has every fix which any such release has. There is none where that
    /// would bring no fix. All timelines are of one project.
    pub fn of(timelines: &[&Timeline], start: &Point) -> Self {
        let Some(project) = timelines.first().map(|it| it.project) else {
            return Self::default();
        };
        let targets = targets(project, timelines, start);
        let lowest_with = |least: Answer| {
            let mut fixable = timelines.to_vec();
            fixable.retain(|timeline| targets.iter().any(|it| timeline.answer(it) >= least));
            let has_all = |point: &&Point| fixable.iter().all(|it| it.answer(point) >= least);
            if has_all(&start) {
                return None;
            }
            Some(project.name_of(targets.iter().find(has_all)?).to_owned())
        };
        match lowest_with(Answer::Yes) {
            None => Self {
                sure: None,
                likely: lowest_with(Answer::Likely),
            },
            sure => Self { sure, likely: None },
        }
    }
}

/// The final releases above `start`, with those that only an advisory names, lowest first.
fn targets(project: &Project, timelines: &[&Timeline], start: &Point) -> Vec<Point> {
    let finals = project.all().filter(|&release| project.is_final(release));
    let declared = timelines.iter().flat_map(|it| &it.absent_fixes);
    let declared = declared.filter_map(|it| project.absent(it.as_str()));
    let order = |point: &Point| match point {
        Point::Absent(version) => (project.count_before(point), false, Some(version.clone())),
        Point::Release(release) => (*release, true, None),
    };
    let mut targets: Vec<_> = finals.map(Point::Release).chain(declared).collect();
    let start = order(start);
    targets.retain(|it| order(it) > start);
    targets.sort_by_cached_key(order);
    targets.dedup();
    targets
}
