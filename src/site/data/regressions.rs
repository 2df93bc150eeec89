//! Which releases of a project have each regression, for the compare page.

use std::borrow::Cow;

use super::runs::by_version;
use super::tree::to_json;
use crate::answer::Answers;
use crate::link::ProjectId;
use crate::site::urls::Urls;
use crate::site::words::{self, Words};

/// Its text, its URL, and the runs of the words for its range, which are `None` where a release does not have it.
type PackedCourse<'a> = (Cow<'a, str>, &'a str, Vec<(&'a str, Option<String>)>);

pub fn regressions(answers: &Answers, urls: &Urls, words: &Words, project: ProjectId) -> Vec<u8> {
    let archive = answers.archive();
    let packed = answers.regressions(project).iter().map(|course| {
        let id = course.regression;
        let range =
            |_, span: Option<_>| Some(words::range_of_regression(words, archive, id, span?));
        let runs = by_version(archive, &course.spans, range);
        (words::regression(archive, id), urls.regression(id), runs)
    });
    to_json(&packed.collect::<Vec<PackedCourse>>())
}
