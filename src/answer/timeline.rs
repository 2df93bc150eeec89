//! An answer for every release of a project at once, which the browser can look up without knowing the rule.

use std::collections::BTreeSet;

use super::holding::{Holding, compared_advisories, holding, is_ever_reverted, stand_ins};
use super::presumption::{is_lasting, presumption};
use super::standing::{Standing, Strength};
use super::{Fix, Verdict};
use crate::link::{Archive, ChangeId, ProjectId, ReleaseId};

/// A release has the answer of the nearest turn among itself and its ancestors, or else the one at the outset.
pub struct Timeline<T> {
    pub outset: T,
    pub turns: Vec<(ReleaseId, T)>,
}

impl<T> Timeline<T> {
    /// The nearest turn. Parents come before their children.
    pub fn turn_at(&self, archive: &Archive, release: ReleaseId) -> Option<&(ReleaseId, T)> {
        self.turns
            .iter()
            .rfind(|(turn, _)| archive.lineage.descends(release, *turn))
    }

    pub fn at(&self, archive: &Archive, release: ReleaseId) -> &T {
        self.turn_at(archive, release)
            .map_or(&self.outset, |(_, answer)| answer)
    }
}

/// The releases at which an answer may turn.
#[derive(Default)]
struct Bearing {
    /// Any answer may turn at these.
    with_evidence: BTreeSet<ReleaseId>,
    /// Only one that no evidence fixes may turn at these.
    cuts: Vec<ReleaseId>,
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
        .flat_map(|&id| compared_advisories(archive, id));
    let is_firm = |holding: &Holding| !matches!(holding, Holding::Absent | Holding::Probable);
    let bearing = if advisories.any(|issue| archive.ranges.of(issue, project).is_some()) {
        Bearing::everywhere(archive, project)
    } else {
        Bearing::of(archive, project, &related, |cut| {
            match holding(archive, cut, change) {
                Holding::Probable if !archive[cut].version.is_patch() => is_lasting(
                    archive,
                    presumption(archive, cut, archive.backports.family(change)),
                ),
                other => is_firm(&other),
            }
        })
    };
    bearing.timeline(
        archive,
        outset,
        |inherited, _| is_firm(inherited),
        |release| holding(archive, release, change),
    )
}

pub fn verdict_timeline<'a>(fix: &Fix<'a>) -> Timeline<Verdict<'a>> {
    let archive = fix.archive;
    let related = related(archive, &fix.pieces.concat());
    let is_ever_reverted = related.iter().any(|&id| is_ever_reverted(archive, id));
    let is_firm = |verdict: &Verdict| match verdict {
        Verdict::Standing(held @ Standing::Held { .. }) => {
            !is_ever_reverted && held.strength(archive) == Strength::Yes
        }
        _ => false,
    };
    let mut bearing =
        if fix.ranges.is_some() || !fix.affected().is_empty() || !fix.upstreams.is_empty() {
            Bearing::everywhere(archive, fix.project)
        } else {
            Bearing::of(archive, fix.project, &related, |cut| {
                is_firm(&fix.verdict(cut))
            })
        };
    bearing
        .cuts
        .extend(archive.chronology.after_gaps(fix.project));
    // A reason names the first gap of a line, and the guess by which a fix leaves its stream.
    let passes_on = |inherited: &Verdict, release| match inherited {
        Verdict::Standing(Standing::BehindGap(_)) => {
            archive.chronology.last_branch_point(fix.project, release) != release
        }
        _ => is_firm(inherited) && !archive.lineage.is_guessed(release),
    };
    bearing.timeline(archive, fix.outset(), passes_on, |release| {
        fix.verdict(release)
    })
}

/// In a longer timeline, releases share their reasons.
const MAX_TURNS: usize = 60;

/// What `relsite has` says of each release. A long timeline gives the same strengths in fewer turns: it does not name
/// the version of an upstream, and a release that inherits a yes keeps that reason even if it lists the fix itself.
pub fn worded_timeline(fix: &Fix) -> Timeline<(Strength, String)> {
    let whole = verdict_timeline(fix);
    let is_long = whole.turns.len() > MAX_TURNS;
    let in_words = |verdict: &Verdict| {
        let reason = if is_long {
            fix.common_reason(verdict)
        } else {
            fix.reason(verdict)
        };
        (fix.strength(verdict), reason)
    };
    let is_held = |verdict: &Verdict| {
        matches!(verdict, Verdict::Standing(_)) && fix.strength(verdict) == Strength::Yes
    };
    let mut worded = Timeline {
        outset: in_words(&whole.outset),
        turns: Vec::new(),
    };
    for (release, verdict) in &whole.turns {
        let answer = in_words(verdict);
        let parent = fix.archive.lineage.parent(*release);
        let is_repeat = |parent| {
            *worded.at(fix.archive, parent) == answer
                || (is_held(verdict) && is_held(whole.at(fix.archive, parent)))
        };
        if !(is_long && parent.is_some_and(is_repeat)) {
            worded.turns.push((*release, answer));
        }
    }
    worded
}

impl Bearing {
    fn everywhere(archive: &Archive, project: ProjectId) -> Self {
        Self {
            with_evidence: archive[project].releases.iter().copied().collect(),
            cuts: Vec::new(),
        }
    }

    /// Past all the evidence, a cut that leads to every later release is the last to look at, if its answer
    /// `is_settled`.
    fn of(
        archive: &Archive,
        project: ProjectId,
        related: &BTreeSet<ChangeId>,
        is_settled: impl Fn(ReleaseId) -> bool,
    ) -> Self {
        let evidence = related
            .iter()
            .flat_map(|&change| archive.evidence.of(change));
        let git_events = related
            .iter()
            .flat_map(|&change| archive.evidence.git_events(change));
        let with_evidence: BTreeSet<_> = evidence
            .map(|it| it.release)
            .chain(git_events.map(|it| it.release))
            .collect();
        let (Some(&first), Some(&last)) = (with_evidence.first(), with_evidence.last()) else {
            return Self::default();
        };
        let mut cuts = Vec::new();
        for cut in archive.chronology.branch_points_from(project, first) {
            cuts.push(cut.release);
            let is_past_all =
                cut.release > last && archive[cut.release].stream != archive[last].stream;
            if is_past_all && cut.leads_to_all_later && is_settled(cut.release) {
                break;
            }
        }
        Self {
            with_evidence,
            cuts,
        }
    }

    /// `passes_on` says whether a cut keeps the answer that it inherits, which spares working it out.
    fn timeline<T: PartialEq>(
        self,
        archive: &Archive,
        outset: T,
        passes_on: impl Fn(&T, ReleaseId) -> bool,
        answer_for: impl Fn(ReleaseId) -> T,
    ) -> Timeline<T> {
        let mut parents_first = self.cuts;
        parents_first.extend(&self.with_evidence);
        archive.lineage.sort_parents_first(&mut parents_first);
        parents_first.dedup();
        let mut timeline = Timeline {
            outset,
            turns: Vec::new(),
        };
        for release in parents_first {
            let inherited = timeline.at(archive, release);
            if passes_on(inherited, release) && !self.with_evidence.contains(&release) {
                continue;
            }
            let answer = answer_for(release);
            if answer != *inherited {
                timeline.turns.push((release, answer));
            }
        }
        timeline
    }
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
            let advisories = compared_advisories(archive, change);
            waiting.extend(advisories.flat_map(|advisory| stand_ins(archive, change, advisory)));
        }
    }
    related
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::option;
    use proptest::prelude::*;

    use super::*;
    use crate::answer::first_releases_of_issue;
    use crate::link::Id;
    use crate::link::testing::archive_with_history;
    use crate::model::testing::seeded;

    /// A release's date, the predecessor that it names, and its two changes.
    type Drawn = (u8, usize, Vec<(u8, usize)>);

    fn any_releases() -> impl Strategy<Value = Vec<Drawn>> {
        vec(
            (0..50_u8, 0..40_usize, vec((0..6_u8, 1..33_usize), 0..3)),
            16,
        )
    }

    fn version(at: usize) -> String {
        format!("1.{}.{}", at / 4, ["0-rc.1", "0", "1", "2"][at % 4])
    }

    /// Sixteen releases in four streams, whose changes are reverts, twins by their words, or listed again.
    fn note(releases: &[Drawn]) -> String {
        let mut note = String::new();
        for (at, (day, previous, changes)) in releases.iter().enumerate() {
            if *day == 49 {
                continue;
            }
            note += &format!("## {}", version(at));
            if (1..29).contains(day) {
                note += &format!(" - 2024-01-{day:02}");
            }
            if *previous < at {
                note += &format!("\n### Changes since {}", version(*previous));
            } else if *previous >= 36 && at > 0 {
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

    /// The place of a release's parent, and what its tag does with some pull requests.
    type DrawnTag = (usize, Vec<(u8, usize)>);

    fn any_tags() -> impl Strategy<Value = Option<Vec<DrawnTag>>> {
        option::of(vec((0..24_usize, vec((0..7_u8, 1..33_usize), 0..5)), 1..16))
    }

    fn history(tags: &[DrawnTag]) -> String {
        let mut text = String::from("format 1\n");
        for (at, (follows, turns)) in tags.iter().enumerate() {
            text += &format!("tag t{at} {} ~ {at:012}\n", version(at));
            if at > 0 {
                text += &format!("follows t{}\n", (*follows).min(at - 1));
            }
            for (kind, number) in turns {
                text += &match kind {
                    0 => format!("copied #{number}\n"),
                    1 => format!("reverted #{number}\n"),
                    2 => format!("lacks #{number}\n"),
                    3 => format!("+ #{number} 0 copies #{}\n", number / 2),
                    _ => format!("+ #{number} 0\n"),
                };
            }
        }
        text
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
            releases in any_releases(),
            tags in any_tags(),
        ) {
            let archive = archive_with_history(&note(&releases), &history(&tags.unwrap_or_default()));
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

        #[test]
        fn a_first_release_with_no_caveat_has_the_whole_fix(
            releases in any_releases(),
            tags in any_tags(),
        ) {
            let (note, history) = (note(&releases), history(&tags.unwrap_or_default()));
            let archive = archive_with_history(&note, &history);
            for issue in archive.issues.all.ids() {
                let fix = Fix::of_issue(&archive, issue, ProjectId::new(0));
                for first in first_releases_of_issue(&archive, issue) {
                    let verdict = fix.verdict(first.release);
                    prop_assert!(
                        first.caveat(&archive).is_some() || fix.strength(&verdict) == Strength::Yes,
                        "{} in {} ({}): {}\n{note}\n{history}",
                        archive[issue].label, archive[first.release].version, first.basis.name(), fix.reason(&verdict)
                    );
                }
            }
        }
    }
}
