//! An answer for every release of a project at once, which the browser can look up without knowing the rule.

use std::collections::BTreeSet;

use super::holding::{Holding, holding, stand_ins};
use super::presumption::{is_lasting, presumption};
use super::standing::{Standing, Strength};
use super::verdict::{Fix, Verdict};
use crate::archive::{Archive, ChangeId, ProjectId, ReleaseId};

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
    let project = archive[change].project;
    let related = related(archive, &[change]);
    let mut advisories = related
        .iter()
        .flat_map(|&id| archive.issues.advisories_of(id));
    let releases = if advisories.any(|issue| archive.ranges.of(issue, project).is_some()) {
        archive[project].releases.iter().copied().collect()
    } else {
        releases_with_a_bearing(archive, project, &related, |cut| {
            match holding(archive, cut, change) {
                Holding::Absent => false,
                Holding::Probable if archive[cut].version.is_patch() => false,
                Holding::Probable => is_lasting(
                    archive,
                    presumption(archive, cut, archive.backports.family(change)),
                ),
                _ => true,
            }
        })
    };
    timeline(archive, releases, outset, |release| {
        holding(archive, release, change)
    })
}

pub fn verdict_timeline<'a>(fix: &Fix<'a>) -> Timeline<Verdict<'a>> {
    let archive = fix.archive;
    let all = &archive[fix.project].releases;
    let related = related(archive, &fix.pieces.concat());
    let mut releases = if fix.ranges.is_some() || !fix.affected().is_empty() {
        all.iter().copied().collect()
    } else {
        let is_ever_reverted = related.iter().any(|&id| !archive.reverts.of(id).is_empty());
        releases_with_a_bearing(archive, fix.project, &related, |cut| {
            match fix.verdict(cut) {
                Verdict::Standing(held @ Standing::Held { .. }) => {
                    !is_ever_reverted && held.strength(archive) == Strength::Yes
                }
                _ => false,
            }
        })
    };
    releases.extend(archive.chronology.after_gaps(fix.project));
    timeline(archive, releases, fix.outset(), |release| {
        fix.verdict(release)
    })
}

fn timeline<T: PartialEq>(
    archive: &Archive,
    releases: BTreeSet<ReleaseId>,
    outset: T,
    answer_for: impl Fn(ReleaseId) -> T,
) -> Timeline<T> {
    let mut turns = Vec::new();
    for release in releases {
        let inherited = archive.lineage.parent(release).map(&answer_for);
        let answer = answer_for(release);
        if answer != *inherited.as_ref().unwrap_or(&outset) {
            turns.push((release, answer));
        }
    }
    Timeline { outset, turns }
}

/// The changes, their other forms, and the reverts on either side of those.
fn related(archive: &Archive, changes: &[ChangeId]) -> BTreeSet<ChangeId> {
    let mut related = BTreeSet::new();
    let mut waiting = changes.to_vec();
    while let Some(change) = waiting.pop() {
        if !related.insert(change) {
            continue;
        }
        waiting.extend(archive.backports.family(change));
        waiting.extend(archive.reverts.of(change));
        waiting.extend(archive.reverts.target(change));
        waiting.extend(archive.relandings.of(change));
        if changes.first() == Some(&change) || !archive.reverts.of(change).is_empty() {
            let advisories = archive.issues.advisories_of(change);
            waiting.extend(advisories.flat_map(|advisory| stand_ins(archive, change, advisory)));
        }
    }
    related
}

/// An answer can turn where there is evidence of a related change, and at each later cut. Past all the evidence, a cut
/// that leads to every later release is the last one to look at, if its answer `is_settled`.
fn releases_with_a_bearing(
    archive: &Archive,
    project: ProjectId,
    related: &BTreeSet<ChangeId>,
    is_settled: impl Fn(ReleaseId) -> bool,
) -> BTreeSet<ReleaseId> {
    let evidence = related
        .iter()
        .flat_map(|&change| archive.evidence.of(change));
    let mut releases: BTreeSet<_> = evidence.map(|evidence| evidence.release).collect();
    let (Some(&first), Some(&last)) = (releases.first(), releases.last()) else {
        return releases;
    };
    for cut in archive.chronology.cuts_from(project, first) {
        releases.insert(cut.release);
        let is_past_all = cut.release > last && archive[cut.release].stream != archive[last].stream;
        if is_past_all && cut.leads_to_all_later && is_settled(cut.release) {
            break;
        }
    }
    releases
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::archive::Id;
    use crate::archive::testing::archive;
    use crate::testing::seeded;

    /// A release's date, the predecessor that it names, and its two changes.
    type Drawn = (u8, usize, Vec<(u8, usize)>);

    fn version(at: usize) -> String {
        format!("1.{}.{}", at / 4, ["0-rc.1", "0", "1", "2"][at % 4])
    }

    /// Sixteen releases in four streams, whose changes are reverts, twins by their words, or listed again.
    fn note(releases: &[Drawn]) -> String {
        let mut note = String::new();
        for (at, (day, previous, changes)) in releases.iter().enumerate() {
            note += &format!("## {}", version(at));
            if (1..29).contains(day) {
                note += &format!(" - 2024-01-{day:02}");
            }
            if *previous < at {
                note += &format!("\n### Changes since {}", version(*previous));
            } else if *previous == 39 && at > 0 {
                note += &format!("\n### Changes since 1.{}.0-beta.1", at / 4);
            }
            for (place, &(kind, other)) in changes.iter().enumerate() {
                let number = 2 * at + place + 1;
                note += &match kind {
                    0 => format!("\n- Revert #{other}: it leaks (#{number})"),
                    1 => format!("\n- Keep the basket of shop {} (#{number})", other % 3),
                    2 => format!(
                        "\n- Close CVE-2024-100{} and CVE-2024-100{} (#{number})",
                        other % 3,
                        other % 2
                    ),
                    3 => format!("\n- Paint door {number}, fixes #10{}", other % 4),
                    _ => format!("\n- Round the total of till {other} (#{other})"),
                };
            }
            note += "\n";
        }
        note
    }

    fn look_up<'a, T>(archive: &Archive, timeline: &'a Timeline<T>, release: ReleaseId) -> &'a T {
        let mut ancestry = archive.lineage.ancestry(release);
        let turn = ancestry.find_map(|id| timeline.turns.iter().find(|turn| turn.0 == id));
        turn.map_or(&timeline.outset, |turn| &turn.1)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn looking_up_a_timeline_gives_what_the_rule_gives(
            releases in vec((0..50_u8, 0..40_usize, vec((0..6_u8, 1..33_usize), 0..3)), 16),
        ) {
            let archive = archive(&note(&releases));
            for change in archive.changes.all.ids() {
                let timeline = holding_timeline(&archive, change);
                for release in archive.catalog.releases.ids() {
                    prop_assert_eq!(*look_up(&archive, &timeline, release), holding(&archive, release, change));
                }
            }
            for issue in archive.issues.all.ids() {
                let fix = Fix::of_issue(&archive, issue, ProjectId::new(0));
                let timeline = verdict_timeline(&fix);
                for release in archive.catalog.releases.ids() {
                    prop_assert_eq!(look_up(&archive, &timeline, release), &fix.verdict(release));
                }
            }
        }
    }
}
