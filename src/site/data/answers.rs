//! What "Is it in my version?" answers for each version, as `my-version.js` looks it up.

use serde::Serialize;
use serde_tuple::Serialize_tuple;
use smallvec::SmallVec;

use super::names::{NameId, Names};
use crate::answer::{Answer, Fix, Runs};
use crate::link::{Archive, Id, ProjectId, ReleaseId};
use crate::site::urls::Urls;
use crate::site::words::{self, ReasonWording, Sentences};

/// What the numbers of answers and of wordings stand for.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Wordings {
    answers: [Answer; 5],
    reasons: Vec<&'static str>,
    /// For a version that the archive lacks, after a release with the fix: the answer, and the wording that names that
    /// release.
    after_a_yes: (Answer, usize),
}

impl Default for Wordings {
    fn default() -> Self {
        Self {
            answers: Answer::ALL,
            reasons: ReasonWording::ALL.iter().map(|it| it.text()).collect(),
            after_a_yes: (Answer::Likely, ReasonWording::AfterRelease as usize),
        }
    }
}

#[derive(Serialize_tuple)]
pub struct ProjectAnswers {
    /// Its name and slug.
    project: NameId,
    /// Each holds from its version on.
    of_releases: Vec<Verdict<NameId>>,
    /// For versions that the archive lacks. Each holds from its numbers up to those of the next.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    of_absent: Vec<Verdict<Vec<u64>>>,
}

#[derive(Serialize_tuple)]
struct Verdict<Start: Serialize> {
    start: Start,
    /// `None` where nothing speaks of such a version.
    answer: Option<u8>,
    /// For each sentence, the number of its wording and then the names for its gaps.
    reason: SmallVec<[SmallVec<[usize; 4]>; 1]>,
    /// The versions in these slots fill the gaps that are left.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    slots: Vec<usize>,
}

pub fn of_issue(fix: &Fix, urls: &Urls, names: &mut Names) -> Vec<ProjectAnswers> {
    let archive = fix.archive();
    let of_project = |project: ProjectId| ProjectAnswers {
        project: names.pair(&archive[project].name, urls.project_slug(project)),
        of_releases: of_releases(fix, project, names),
        of_absent: of_absent(fix, project, names),
    };
    fix.projects().into_iter().map(of_project).collect()
}

fn of_releases(fix: &Fix, project: ProjectId, names: &mut Names) -> Vec<Verdict<NameId>> {
    let map = fix.map(project).expect("each of its projects has a map");
    let runs = by_version(fix.archive(), map, |release, status| {
        (
            status.answer,
            pack(&words::sentences(fix, release), names),
            slots(fix, release),
        )
    });
    let verdict = |(start, (answer, reason, slots))| Verdict {
        start: names.text(start),
        answer: Some(answer as u8),
        reason,
        slots,
    };
    runs.into_iter().map(verdict).collect()
}

/// For versions that are only numbers.
fn of_absent(fix: &Fix, project: ProjectId, names: &mut Names) -> Vec<Verdict<Vec<u64>>> {
    let mut verdicts: Vec<Verdict<_>> = Vec::new();
    // The page compares whole numbers.
    if !fix.archive()[project].numbering.follows_whole_numbers() {
        return verdicts;
    }
    for start in fix.places(project) {
        let status = fix.status_by_place(project, &start);
        let answer = status.map(|it| it.answer as u8);
        let sentences = status.map(|it| words::own_sentences(fix, project, &start, it));
        let reason = pack(&sentences.unwrap_or_default(), names);
        let is_new = match verdicts.last() {
            Some(last) => (last.answer, &last.reason) != (answer, &reason),
            None => answer.is_some(),
        };
        if is_new {
            verdicts.push(Verdict {
                start: start.numbers().to_vec(),
                answer,
                reason,
                slots: Vec::new(),
            });
        }
    }
    verdicts
}

fn pack(sentences: &Sentences, names: &mut Names) -> SmallVec<[SmallVec<[usize; 4]>; 1]> {
    let mut packed = SmallVec::new();
    for sentence in sentences {
        let values = sentence.values.iter().map(|value| names.text(value));
        packed.push(
            [sentence.wording as usize]
                .into_iter()
                .chain(values)
                .collect(),
        );
    }
    packed
}

/// The place of each slot of a release's route among those of its vendor.
pub fn slots(fix: &Fix, release: ReleaseId) -> Vec<usize> {
    let archive = fix.archive();
    let places = fix.steps_of_route(release).map(|(slot, _)| {
        let of_vendor = archive.bundles.slots.of_vendor(archive[slot].vendor);
        slot.index() - of_vendor[0].index()
    });
    places.collect()
}

/// Runs as `runs.js` reads them: each value after the version where its run begins, and the first after `""`. Unlike
/// the id of a release, a version stays as it is when another release comes.
///
/// `pack` is given the first release of each run. Neighbours that it packs alike become one run.
pub fn by_version<'a, T: Copy + PartialEq, P: PartialEq>(
    archive: &'a Archive,
    runs: &Runs<T>,
    mut pack: impl FnMut(ReleaseId, T) -> P,
) -> Vec<(&'a str, P)> {
    let runs = runs
        .iter()
        .map(|(run, value)| (archive[run.start].version.as_str(), pack(run.start, value)));
    let mut packed: Vec<_> = runs.collect();
    packed.dedup_by(|a, b| a.1 == b.1);
    if let Some(first) = packed.first_mut() {
        first.0 = "";
    }
    packed
}
