//! Which release is the latest, which came before, and how long it is supported.

use crate::link::{Archive, ProjectId, ReleaseId};
use crate::model::notes::SupportEnd;
use crate::model::version::Version;

const MANY_STREAMS: usize = 5;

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

/// Whether a project has many streams and never went back to an old one, so that they mean nothing to its readers.
pub fn is_one_line(archive: &Archive, project: ProjectId) -> bool {
    let streams = &archive[project].streams;
    if streams.len() < MANY_STREAMS || streams.iter().any(|&it| archive.support[it].is_some()) {
        return false;
    }
    let releases = archive[project].releases.iter().copied();
    let finals: Vec<_> = releases
        .filter(|&id| archive[id].is_shipped() && !archive[id].is_prerelease())
        .collect();
    let by_stream: Vec<_> = finals
        .chunk_by(|&a, &b| archive[a].stream == archive[b].stream)
        .collect();
    by_stream.windows(2).all(|pair| {
        let (last, next) = (pair[0][pair[0].len() - 1], pair[1][0]);
        !is_patch_of_old_stream(archive, last, next)
    })
}

/// By its date, or else by a change that a newer stream has too. `next` opens the next stream.
fn is_patch_of_old_stream(archive: &Archive, last: ReleaseId, next: ReleaseId) -> bool {
    if archive[last].facts.date.is_some() && archive[next].facts.date.is_some() {
        return archive[last].facts.came_after(&archive[next].facts);
    }
    archive.changes.listed(last).any(|linked| {
        let listings = archive.evidence.of(linked.change).iter();
        archive.backports.original(linked.change).is_some()
            || listings
                .filter(|it| it.entry.is_some())
                .any(|it| it.release >= next)
    })
}

pub fn support_end(archive: &Archive, release: ReleaseId) -> Option<SupportEnd> {
    archive.support[archive[release].stream?]
}
