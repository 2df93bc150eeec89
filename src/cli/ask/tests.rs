//! The property that the records give what the status maps give, however they are packed and read.

use std::sync::Arc;

use proptest::prelude::*;

use super::{Lookup, Upgrade};
use crate::answer::tests::any_site;
use crate::answer::{Answer, Answers, Fix, Reason};
use crate::cli::directory::Point;
use crate::cli::load::Loaded;
use crate::link::{Archive, Id};
use crate::model::reference::Reference;
use crate::model::testing::seeded;
use crate::site::answers::key_of;
use crate::site::urls::Urls;

fn loaded(archive: Arc<Archive>) -> Loaded {
    Loaded {
        urls: Arc::new(Urls::new(&archive, Vec::new(), false)),
        answers: Arc::new(Answers::new(Arc::clone(&archive))),
        archive,
        diagnostics: Vec::new(),
        left_behind: Vec::new(),
        notes_read: 0,
    }
}

/// Each issue and each pull request, with its key.
fn fixes(answers: &Answers) -> Vec<(String, Fix<'_>)> {
    let archive = answers.archive();
    let issues = archive.issues.all.iter();
    let mut fixes: Vec<_> = issues
        .map(|(id, it)| (key_of(&it.reference).to_string(), answers.issue(id)))
        .collect();
    for changes in archive.changes.by_pull_request() {
        let first = &archive[changes[0]];
        let key = Reference::Forge(first.pull_request.clone().unwrap());
        if archive.issues.find(&key).is_none() && first.repository().is_some() {
            let fix = Fix::of_changes(answers, changes, archive.bundles.vendors(first.project));
            fixes.push((key_of(&key).to_string(), fix));
        }
    }
    fixes
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_record_has_the_answers_of_its_map_and_leads_to_the_lowest_fix(site in any_site(), numbers in [0..3_u64, 0..5, 0..8]) {
        let loaded = loaded(site.archive());
        let (archive, lookup) = (&loaded.archive, Lookup::of_source(&loaded));
        for (key, fix) in fixes(&loaded.answers) {
            let records = lookup.records(&[&key], &[0, 1, 2]).unwrap();
            for project in fix.projects() {
                let timeline = lookup.timeline(&records, &key, project.index()).unwrap().unwrap();
                let releases = &archive[project].releases;
                for (place, &release) in releases.iter().enumerate() {
                    let (point, answer) = (Point::Release(place), fix.status(release).answer);
                    let verdict = timeline.at(&point).unwrap();
                    prop_assert_eq!(verdict.answer, answer);
                    prop_assert_eq!(timeline.explain(&verdict, &point).unwrap().1.is_some(), !fix.route(release).is_empty());

                    let is_fixed = |&&id: &&_| fix.status(id).answer == Answer::Yes && archive[id].is_final();
                    let lowest = releases[place + 1..].iter().find(is_fixed).filter(|_| answer != Answer::Yes);
                    let found = Upgrade::of(&[&timeline], &point).sure.map(|it| timeline.project.parse(&it).unwrap());
                    let lowest = lowest.map(|&id| &archive[id].version);
                    match found.as_ref().filter(|it| archive.catalog.lacks(project, it)) {
                        Some(declared) => {
                            prop_assert_eq!(fix.status_of_absent(project, declared).answer, Answer::Yes);
                            prop_assert!(archive[release].version < *declared && lowest.is_none_or(|it| declared < it));
                        }
                        None => prop_assert_eq!(found.as_ref(), lowest),
                    }
                }
                let absent = timeline.project.absent(&numbers.map(|it| it.to_string()).join(".")).unwrap();
                let version = timeline.project.version(&absent);
                if archive.catalog.lacks(project, version) {
                    let status = Some(fix.status_of_absent(project, version)).filter(|it| it.reason != Reason::NotInArchive);
                    prop_assert_eq!(timeline.at(&absent).map(|it| it.answer), status.map(|it| it.answer), "{} in {}", key, version);
                }
            }
        }
    }
}
