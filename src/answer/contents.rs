//! What a release has inside it, and how that moves between two: bundled versions, dependencies and images.

use std::collections::BTreeMap;

use crate::link::{Archive, ReleaseId};
use crate::model::notes::{Dependency, ImageStatus};

/// `None` where it is not listed.
#[derive(Default)]
pub struct Moved<'a> {
    pub from: Option<&'a str>,
    pub to: Option<&'a str>,
}

/// The releases between two: those that only the start follows from, and those that only the target does.
pub struct Way {
    pub from: ReleaseId,
    pub to: ReleaseId,
    /// Newest first, as is `gained`.
    pub left: Vec<ReleaseId>,
    pub gained: Vec<ReleaseId>,
}

impl Way {
    pub fn between(archive: &Archive, from: ReleaseId, to: ReleaseId) -> Self {
        let ancestors_of_only = |ours, theirs| {
            let ancestry = archive.lineage.ancestry(ours);
            ancestry
                .take_while(|&id| !archive.lineage.descends(theirs, id))
                .collect()
        };
        Self {
            from,
            to,
            left: ancestors_of_only(from, to),
            gained: ancestors_of_only(to, from),
        }
    }
}

/// The lines of a release that give a dependency's version.
pub fn dependency_lines(
    archive: &Archive,
    release: ReleaseId,
) -> impl Iterator<Item = &Dependency> {
    let entries = archive.changes.entries(release).iter();
    entries.filter_map(|linked| linked.entry.details().dependency.as_ref())
}

/// The version of each dependency that the release has. One that no ancestor names is as its first line found it.
pub fn dependencies(archive: &Archive, release: ReleaseId) -> BTreeMap<&str, &str> {
    let mut versions: BTreeMap<&str, Option<&str>> = BTreeMap::new();
    let with_lines = archive
        .changes
        .releases_with_dependencies(archive[release].project);
    for &ancestor in with_lines
        .iter()
        .rev()
        .filter(|&&id| archive.lineage.descends(release, id))
    {
        for line in dependency_lines(archive, ancestor) {
            versions.entry(&line.name).or_insert(line.to.as_deref());
        }
    }
    for &other in with_lines {
        let follows_a_shared_release = archive
            .lineage
            .parent(other)
            .is_some_and(|it| archive.lineage.descends(release, it));
        if follows_a_shared_release || archive.lineage.descends(other, release) {
            for line in dependency_lines(archive, other) {
                versions.entry(&line.name).or_insert(line.from.as_deref());
            }
        }
    }
    versions
        .into_iter()
        .filter_map(|(name, version)| Some((name, version?)))
        .collect()
}

/// The bundled versions and the dependencies that differ, by name.
pub(super) fn moved<'a>(archive: &'a Archive, way: &Way) -> BTreeMap<&'a str, Moved<'a>> {
    let mut versions: BTreeMap<&str, Moved> = BTreeMap::new();
    // From where the ways part, each line moves one end. The first line of a name gives the other end too.
    for (releases, moves_start) in [(&way.left, true), (&way.gained, false)] {
        for line in releases
            .iter()
            .rev()
            .flat_map(|&id| dependency_lines(archive, id))
        {
            let before = line.from.as_deref();
            let moved = versions.entry(&line.name).or_insert(Moved {
                from: before,
                to: before,
            });
            *(if moves_start {
                &mut moved.from
            } else {
                &mut moved.to
            }) = line.to.as_deref();
        }
    }
    for bundled in archive.bundles.stated(way.from) {
        versions.entry(&bundled.name).or_default().from = Some(&bundled.version);
    }
    for bundled in archive.bundles.stated(way.to) {
        versions.entry(&bundled.name).or_default().to = Some(&bundled.version);
    }
    versions.retain(|_, moved| moved.from != moved.to);
    versions
}

/// Walks back from the start and on to the target, counting each image in and out.
pub(super) fn image_balances<'a>(archive: &'a Archive, way: &Way) -> BTreeMap<&'a str, i32> {
    let mut balances: BTreeMap<&str, i32> = BTreeMap::new();
    for (releases, direction) in [(&way.left, -1), (&way.gained, 1)] {
        for image in releases.iter().flat_map(|&id| archive[id].images()) {
            *balances.entry(&image.name).or_default() += direction * image_count(image.status);
        }
    }
    balances
}

/// What a release does to the count of an image.
pub fn image_count(status: ImageStatus) -> i32 {
    match status {
        ImageStatus::New => 1,
        ImageStatus::Removed => -1,
        ImageStatus::Rebuilt => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::link::testing::{archive, release};

    #[test]
    fn a_release_has_the_version_that_its_line_last_gave() {
        let archive = archive(
            "## 1.1.0\n### Dependencies\n#### Changed\n- net: 1.0 → 3.0\n#### Added\n- new: 1.0\n#### Removed\n- old: 1.0\n\
             ## 1.0.1\n### Dependencies\n- net: 1.0 → 2.0\n- zip: 1.0 → 2.0\n## 1.0.0",
        );
        for (version, expected) in [
            ("1.0.0", r#"{"net": "1.0", "old": "1.0", "zip": "1.0"}"#),
            ("1.0.1", r#"{"net": "2.0", "old": "1.0", "zip": "2.0"}"#),
            ("1.1.0", r#"{"net": "3.0", "new": "1.0", "zip": "1.0"}"#),
        ] {
            assert_eq!(
                format!(
                    "{:?}",
                    dependencies(&archive, release(&archive.catalog, version))
                ),
                expected
            );
        }
    }
}
