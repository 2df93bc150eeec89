//! Which release is the latest, which came before, and how long it is supported.

use std::cmp::Reverse;

use crate::archive::{Archive, ReleaseId};
use crate::notes::SupportEnd;
use crate::version::Version;

/// The newest of `releases` to have shipped, and a final one if there is any.
pub fn latest(archive: &Archive, releases: &[ReleaseId]) -> Option<ReleaseId> {
    let shipped = || {
        releases
            .iter()
            .copied()
            .filter(|&id| archive[id].is_shipped())
    };
    shipped()
        .rfind(|&id| !archive[id].is_prerelease())
        .or_else(|| shipped().next_back())
}

/// `releases` by date and then by version, newest first, without those that are still to come.
pub fn newest_first(
    archive: &Archive,
    releases: impl IntoIterator<Item = ReleaseId>,
) -> Vec<ReleaseId> {
    let mut releases: Vec<_> = releases
        .into_iter()
        .filter(|&id| !archive[id].facts.unreleased)
        .collect();
    releases.sort_by_key(|&id| Reverse((archive[id].facts.date, archive[id].facts.time, id)));
    releases
}

/// The predecessor that the notes name, or else the previous version.
pub fn previous_version(archive: &Archive, release: ReleaseId) -> Option<&Version> {
    let parent = archive
        .lineage
        .parent(release)
        .map(|parent| &archive[parent].version);
    archive.lineage.gap(release).or(parent)
}

/// The latest release of its stream, where that is a newer one.
pub fn superseding(archive: &Archive, release: ReleaseId) -> Option<ReleaseId> {
    let stream = archive[release].stream?;
    latest(archive, &archive[stream].releases).filter(|&id| id > release)
}

pub fn support_end(archive: &Archive, release: ReleaseId) -> Option<SupportEnd> {
    archive.support[archive[release].stream?]
}

/// It has no tense, since a report is read on any day.
pub fn support_in_words(archive: &Archive, release: ReleaseId) -> Option<String> {
    let stream = &archive[archive[release].stream?].name;
    Some(match support_end(archive, release)? {
        SupportEnd::On(date) => format!("End of support for {stream}: {date}."),
        SupportEnd::Past => format!("Support for {stream} has ended."),
    })
}
