//! A comparison as JSON. Programs read these keys, so they are only ever added to.

use serde::Serialize;
use serde_json::{Value, json};

use crate::answer::{self, Comparison, Mark};
use crate::archive::{Archive, ChangeId};
use crate::cli::export::ChangeRecord;

#[derive(Serialize)]
struct MarkedChange<'a> {
    #[serde(flatten)]
    change: ChangeRecord<'a>,
    already_backported: bool,
    reverted: bool,
}

pub fn of(archive: &Archive, comparison: &Comparison) -> Value {
    let gaps: Vec<_> = comparison
        .gaps
        .iter()
        .map(|version| version.as_str())
        .collect();
    let bundled: Vec<_> = comparison
        .bundled
        .iter()
        .map(|(name, moved)| json!({ "name": name, "from": moved.from, "to": moved.to }))
        .collect();
    json!({
        "project": archive[archive[comparison.from].project].name,
        "from": archive[comparison.from].version.as_str(),
        "to": archive[comparison.to].version.as_str(),
        "added": records(archive, comparison, &comparison.added),
        "missing": records(archive, comparison, &comparison.missing),
        "reverted": records(archive, comparison, &comparison.reverted),
        "gaps": gaps,
        "bundled": bundled,
        "images_added": comparison.images_added,
        "images_removed": comparison.images_removed,
    })
}

/// In the order of the report.
fn records<'a>(
    archive: &'a Archive,
    comparison: &Comparison,
    changes: &[ChangeId],
) -> Vec<MarkedChange<'a>> {
    let record = |id| {
        let marks = comparison.marks_of(archive, id);
        MarkedChange {
            change: ChangeRecord::new(archive, id, &archive[id].entry),
            already_backported: marks.contains(&Mark::AlreadyBackported),
            reverted: marks.contains(&Mark::Reverted),
        }
    };
    answer::groups(archive, changes)
        .into_iter()
        .flat_map(|group| group.changes)
        .map(record)
        .collect()
}
