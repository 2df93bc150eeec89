//! The property that every answer agrees with a plain oracle, and every projection with the answer.

mod generator;
mod oracle;

use std::sync::Arc;

use proptest::prelude::*;

pub use self::generator::any_site;
use self::oracle::Oracle;
use super::{Answer, Answers, Exposure, Fix, Reason, compare, trails};
use crate::link::testing::archive;
use crate::link::{Id, ProjectId, ReleaseId};
use crate::model::testing::seeded;
use crate::model::version::Version;
use crate::site::words;

/// Those of a project with this one changelog.
pub fn answers(changelog: &str) -> Answers {
    Answers::new(Arc::new(archive(changelog)))
}

/// Each issue and each change, followed into every vendor.
fn all_fixes(answers: &Answers) -> impl Iterator<Item = Fix<'_>> {
    let archive = answers.archive();
    let of_change = |id| Fix::of_change(answers, id, archive.bundles.vendors(archive[id].project));
    let issues = archive.issues.all.ids().map(|id| answers.issue(id));
    issues.chain(archive.changes.all.ids().map(of_change))
}

fn releases_of(fix: &Fix) -> Vec<ReleaseId> {
    let projects = fix.projects().into_iter();
    projects
        .flat_map(|id| fix.archive()[id].releases.clone())
        .collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_map_gives_what_the_oracle_gives_for_a_release_alone(site in any_site()) {
        let answers = site.answers();
        let (archive, oracle) = (answers.archive(), Oracle(answers.archive()));
        for issue in archive.issues.all.ids() {
            let fix = answers.issue(issue);
            for release in releases_of(&fix) {
                let (label, version) = (&archive[issue].label, &archive[release].version);
                let found = fix.status(release);
                prop_assert_eq!(found.answer, oracle.issue(&fix, release), "{} in {}: {:?}", label, version, found);
            }
        }
        for change in archive.changes.all.ids() {
            let fix = Fix::of_change(&answers, change, &[]);
            for release in releases_of(&fix) {
                let found = fix.status(release);
                let expected = match found.reason {
                    Reason::ByKey(issue, _) => oracle.issue(&answers.issue(issue), release).min(Answer::Likely),
                    _ => oracle.sub_fix(&fix.sub_fixes(archive[change].project)[0], release).answer,
                };
                let (text, version) = (&archive[change].entry.text, &archive[release].version);
                prop_assert_eq!(found.answer, expected, "{} in {}: {:?}", text, version, found);
            }
        }
    }

    #[test]
    fn the_rows_of_streams_agree_with_the_answers(site in any_site()) {
        let answers = site.answers();
        let archive = answers.archive();
        for fix in all_fixes(&answers) {
            let rows = fix.first_releases();
            for release in releases_of(&fix).into_iter().filter(|&id| archive[id].is_shipped()) {
                let answer = fix.status(release).answer;
                let row = rows.iter().find(|it| Some(it.stream) == archive[release].stream);
                if answer == Answer::Yes {
                    prop_assert!(row.is_some_and(|it| it.release <= release), "no row for {}", archive[release].version);
                }
                if row.is_some_and(|it| it.release <= release && words::caveat(words::Words::built_in(), archive, it).is_none()) {
                    let is_silent = matches!(fix.status(release).exposure(), Exposure::Untraced | Exposure::BeforeIntroduced);
                    prop_assert!(answer.has_the_fix() || (answer == Answer::Unknown && is_silent), "{:?}", fix.status(release));
                    prop_assert_eq!(fix.status(row.unwrap().release).answer, Answer::Yes);
                }
            }
        }
    }

    /// The browser gets the words and the slots of a run once.
    #[test]
    fn a_run_has_one_reason_apart_from_the_versions_of_its_route(site in any_site()) {
        let answers = site.answers();
        for fix in all_fixes(&answers) {
            let packed = |id| (words::sentences(words::Words::built_in(), &fix, id), Vec::from_iter(fix.steps_of_route(id).map(|it| it.0)));
            for release in releases_of(&fix) {
                let (run, _) = fix.map(answers.archive()[release].project).unwrap().run_of(release);
                prop_assert_eq!(packed(release), packed(run.start));
            }
        }
    }

    /// The browser gets the answers for absent versions only at those places.
    #[test]
    fn an_absent_version_has_the_answer_of_the_place_before_it(site in any_site(), numbers in [0..3_u64, 0..5, 0..8]) {
        let answers = site.answers();
        let archive = answers.archive();
        for issue in archive.issues.all.ids() {
            let fix = answers.issue(issue);
            for project in fix.projects() {
                let version = Version::of_numbers(numbers[..].into(), archive[project].numbering);
                if archive.catalog.lacks(project, &version) {
                    let place = fix.places(project).into_iter().rfind(|it| *it <= version);
                    let found = place.and_then(|it| fix.status_by_place(project, &it));
                    prop_assert_eq!(found, fix.status_by_place(project, &version), "{} in {}", archive[issue].label, version);
                }
            }
        }
    }

    #[test]
    fn the_first_target_without_loss_is_what_comparing_each_one_gives(site in any_site(), ends in any::<[prop::sample::Index; 2]>(), project in 0..3_usize) {
        let (answers, project) = (site.answers(), ProjectId::new(project));
        let archive = answers.archive();
        let [from, to] = ends.map(|it| *it.get(&archive[project].releases));
        let loses = |target| {
            let it = compare(&answers, from, target);
            let loses_a_fix = it.opened.iter().any(|it| it.exposures.0 != Exposure::BeforeIntroduced);
            loses_a_fix || !it.missing.is_empty() || !it.reverted.is_empty()
        };
        let found = compare(&answers, from, to).better_target.without_loss;
        prop_assert_eq!(found == Some(to), !loses(to));
        prop_assert!(found.is_none_or(|it| !loses(it) && archive[it].stream == archive[to].stream));
        for &later in archive[project].releases.iter().filter(|&&id| id > to && found.is_none_or(|it| id < it)) {
            let is_candidate = archive[later].stream == archive[to].stream && archive[later].is_final();
            prop_assert!(!is_candidate || !archive.lineage.descends(later, to) || loses(later), "{}", archive[later].version);
        }
    }

    #[test]
    fn a_comparison_agrees_with_the_answers(site in any_site(), ends in any::<[prop::sample::Index; 2]>(), project in 0..3_usize) {
        let (answers, project) = (site.answers(), ProjectId::new(project));
        let archive = answers.archive();
        let [from, to] = ends.map(|it| *it.get(&archive[project].releases));
        let comparison = compare(&answers, from, to);
        let answer = |change, release| Fix::of_change(&answers, change, &[]).status(release).answer;
        for &change in comparison.missing.iter().chain(&comparison.reverted) {
            prop_assert!(answer(change, from).has_the_fix());
            prop_assert_eq!(answer(change, to), Answer::No);
        }
        for &change in &comparison.unconfirmed {
            prop_assert!(matches!(answer(change, to), Answer::Likely | Answer::Unknown));
        }
        for trail in trails(&answers, project) {
            let [start, target] = [from, to].map(|id| answers.issue(trail.issue).status(id).answer);
            prop_assert_eq!(trail.exposures.at(to).has_the_fix(), target.has_the_fix());
            let [fixed, opened] = [&comparison.advisories, &comparison.opened]
                .map(|list| list.iter().find(|it| it.issue == trail.issue).map(|it| it.answer));
            match (start, target) {
                (Answer::No, Answer::Yes) => prop_assert_eq!((fixed, opened), (Some(target), None)),
                (Answer::Yes, Answer::No) => prop_assert_eq!((fixed, opened), (None, Some(target))),
                (Answer::Yes, Answer::Yes) => prop_assert_eq!((fixed, opened), (None, None)),
                _ => prop_assert!(fixed.or(opened).is_none_or(|it| it == target)),
            }
        }
    }
}
