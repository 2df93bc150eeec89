//! How each release of a project stands with each advisory, for the compare page.

use std::borrow::Cow;

use serde_tuple::Serialize_tuple;

use super::runs::{by_version, slots};
use super::tree::to_json;
use crate::answer::{self, Answers, Trail};
use crate::link::ProjectId;
use crate::site::urls::Urls;
use crate::site::words::{self, Words};

/// An advisory as `advisories.js` unpacks it.
#[derive(Serialize_tuple)]
struct PackedTrail<'a> {
    label: &'a str,
    url: &'a str,
    title: Cow<'a, str>,
    exposures: Vec<(&'a str, PackedExposure)>,
}

#[derive(PartialEq, Serialize_tuple)]
struct PackedExposure {
    number: u8,
    /// The words for the way that it came. The version in each slot follows the words of its place.
    words: Vec<String>,
    slots: Vec<usize>,
}

/// `trails` are those of the project.
pub fn advisories(
    answers: &Answers,
    urls: &Urls,
    words: &Words,
    project: ProjectId,
    trails: &[Trail],
) -> Vec<u8> {
    let archive = answers.archive();
    let trails = trails.iter().map(|trail| {
        let fix = answers.issue(trail.issue);
        let map = fix.map(project).expect("a trail comes from a map");
        PackedTrail {
            label: &archive[trail.issue].label,
            url: urls.issue(trail.issue),
            title: answer::issue_title(archive, trail.issue).unwrap_or_default(),
            exposures: by_version(archive, map, |release, status| PackedExposure {
                number: status.exposure() as u8,
                words: words::through_around_route(words, archive, &fix.route(release)),
                slots: slots(&fix, release),
            }),
        }
    });
    to_json(&trails.collect::<Vec<_>>())
}
