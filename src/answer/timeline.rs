//! An answer for every release of a project at once, which the browser can look up without knowing the rule.

use std::collections::BTreeSet;

use super::holding::{Holding, Verdict, holding, verdict};
use crate::archive::{Archive, ChangeId, ReleaseId};

/// A release has the answer of the nearest turn among itself and its ancestors, or else the one at the outset.
pub struct Timeline<T> {
    pub outset: T,
    pub turns: Vec<(ReleaseId, T)>,
}

pub fn holding_timeline(archive: &Archive, change: ChangeId) -> Timeline<Holding> {
    let outset = match archive.reverts.target(change) {
        Some(_) => Holding::Needless,
        None => Holding::Absent,
    };
    timeline(archive, &[change], outset, |release| {
        holding(archive, release, change)
    })
}

pub fn verdict_timeline(archive: &Archive, fixes: &[ChangeId]) -> Timeline<Verdict> {
    timeline(archive, fixes, Verdict::NotFound, |release| {
        verdict(archive, release, fixes)
    })
}

fn timeline<T: Copy + PartialEq>(
    archive: &Archive,
    changes: &[ChangeId],
    outset: T,
    answer_for: impl Fn(ReleaseId) -> T,
) -> Timeline<T> {
    let mut turns = Vec::new();
    for release in releases_with_a_bearing(archive, changes) {
        let inherited = archive.lineage.parent(release).map_or(outset, &answer_for);
        let answer = answer_for(release);
        if answer != inherited {
            turns.push((release, answer));
        }
    }
    Timeline { outset, turns }
}

/// An answer can only turn where there is evidence of a change, of another form of it, or of a revert on either side.
fn releases_with_a_bearing(archive: &Archive, changes: &[ChangeId]) -> BTreeSet<ReleaseId> {
    let mut related = BTreeSet::new();
    let mut waiting = changes.to_vec();
    while let Some(change) = waiting.pop() {
        if related.insert(change) {
            waiting.extend(archive.backports.family(change));
            waiting.extend(archive.reverts.of(change));
            waiting.extend(archive.reverts.target(change));
        }
    }
    let evidence = related
        .into_iter()
        .flat_map(|change| archive.evidence.of(change));
    evidence.map(|evidence| evidence.release).collect()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::archive::testing::archive;
    use crate::testing::seeded;

    /// Twelve releases in three streams, whose changes are reverts, twins by their words, or listed again.
    fn note(changes: &[(u8, usize)]) -> String {
        let mut note = String::new();
        for (at, &(kind, other)) in changes.iter().enumerate().rev() {
            if at % 2 == 1 {
                note += &format!("## 1.{}.{}\n", at / 8, at / 2 % 4);
            }
            let number = at + 1;
            note += &match kind {
                0 => format!("- Revert #{other}: it leaks (#{number})\n"),
                1 => format!("- Keep the basket of shop {} (#{number})\n", other % 3),
                _ => format!("- Round the total of till {other} (#{other})\n"),
            };
        }
        note
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn looking_up_a_timeline_gives_what_the_rule_gives(changes in vec((0..4_u8, 1..25_usize), 24)) {
            let archive = archive(&note(&changes));
            for change in archive.changes.all.ids() {
                let Timeline { outset, turns } = holding_timeline(&archive, change);
                for release in archive.catalog.releases.ids() {
                    let mut ancestry = archive.lineage.ancestry(release);
                    let turn = ancestry.find_map(|id| turns.iter().find(|turn| turn.0 == id));
                    let found = turn.map_or(outset, |turn| turn.1);
                    prop_assert_eq!(found, holding(&archive, release, change));
                }
            }
        }
    }
}
