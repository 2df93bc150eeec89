//! The way by which a fix comes through bundled versions, in words and as JSON.

use serde::Serialize;

use super::{Words, say};
use crate::link::{Archive, BundledVersionId};

/// A route as JSON has it: the version that the release ships, and then what is inside that.
#[derive(Serialize)]
pub struct Via<'a> {
    project: &'a str,
    version: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    via: Option<Box<Via<'a>>>,
}

impl<'a> Via<'a> {
    pub fn of(archive: &'a Archive, route: &[BundledVersionId]) -> Option<Self> {
        let named = |&id: &BundledVersionId| {
            let bundled = &archive[id];
            (
                archive[bundled.project].name.as_str(),
                bundled.version.as_str(),
            )
        };
        Self::nested(route.iter().map(named))
    }

    /// Each step is a project's name and its version, from the outermost on.
    pub fn nested(route: impl DoubleEndedIterator<Item = (&'a str, &'a str)>) -> Option<Self> {
        let mut inner = None;
        for (project, version) in route.rev() {
            let via = inner.map(Box::new);
            inner = Some(Self {
                project,
                version,
                via,
            });
        }
        inner
    }
}

/// "Store 3.5.2".
pub fn bundled_name(archive: &Archive, id: BundledVersionId) -> String {
    format!(
        "{} {}",
        archive[archive[id].project].title, archive[id].version
    )
}

/// "through Store 3.5.2", or "through Base 2.0, which includes Store 3.5.2".
pub fn through(words: &Words, archive: &Archive, route: &[BundledVersionId]) -> Option<String> {
    (!route.is_empty())
        .then(|| with_versions(archive, &through_around_route(words, archive, route), route))
}

/// The same, cut at each place where a version belongs.
pub fn through_around_route(
    words: &Words,
    archive: &Archive,
    route: &[BundledVersionId],
) -> Vec<String> {
    let keys = ["route.through"]
        .into_iter()
        .chain(std::iter::repeat("route.inside"));
    let titles = route.iter().map(|&id| &archive[archive[id].project].title);
    keys.zip(titles)
        .map(|(key, title)| say!(words, key, project = title) + " ")
        .collect()
}

/// Puts the versions of a route between the words around them.
fn with_versions(archive: &Archive, words: &[String], route: &[BundledVersionId]) -> String {
    let versions = route
        .iter()
        .map(|&id| archive[id].version.as_str())
        .chain([""]);
    words
        .iter()
        .zip(versions)
        .flat_map(|(words, version)| [words, version])
        .collect()
}
