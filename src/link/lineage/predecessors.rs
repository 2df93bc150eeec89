//! Finds the predecessor of each release: the one that its notes name, that git shows, or else a guess.

use super::Predecessor;
use crate::link::{Catalog, Release, ReleaseId, Table, git};
use crate::model::diagnostic::Diagnostic;
use crate::model::version::Version;

/// How far to look back for a release that is older by date as well as by version. It keeps the pass linear.
const MAX_LOOK_BACK: usize = 500;
/// How many members of a loop a warning names.
const MAX_NAMED: usize = 10;

pub fn predecessors(
    catalog: &Catalog,
    diagnostics: &mut Vec<Diagnostic>,
) -> Table<ReleaseId, Predecessor> {
    let mut predecessors = catalog
        .releases
        .iter()
        .map(|(id, release)| {
            git::predecessor(id, predecessor(catalog, release), catalog, diagnostics)
        })
        .collect();
    for members in loops(&predecessors) {
        // The oldest member names a later version, so its claim is the one to drop.
        let oldest = *members.iter().min().expect("a loop has a member");
        diagnostics.push(loop_warning(catalog, &members, oldest));
        predecessors[oldest] = Predecessor::None;
    }
    predecessors
}

fn predecessor(catalog: &Catalog, release: &Release) -> Predecessor {
    let Some(named) = &release.facts.previous else {
        return version_before(catalog, &release.version, release)
            .map_or(Predecessor::None, Predecessor::Guessed);
    };
    match catalog.find_release(release.project, named) {
        Some(parent) => Predecessor::Stated(parent),
        None => Predecessor::Gap {
            missing: named.clone(),
            nearest: version_before(catalog, named.min(&release.version), release)
                .filter(|&id| !is_other_product(catalog, &catalog.releases[id], release)),
        },
    }
}

/// Whether a release that names a predecessor of its own belongs to another product than the `older` one before it.
/// Their major versions differ, and so do their repositories or, where a major version lies between, their dialects.
pub fn is_other_product(catalog: &Catalog, older: &Release, release: &Release) -> bool {
    let major = |version: &Version| version.numbers().first().copied().unwrap_or_default();
    let dialect = |it: &Release| catalog.notes[it.sections[0].0].content.dialect;
    let named = release.facts.previous.as_ref();
    let majors_apart = named.map_or(0, major).saturating_sub(major(&older.version));
    let homes = older.facts.home.as_ref().zip(release.facts.home.as_ref());
    match homes {
        Some((theirs, ours)) => majors_apart > 0 && theirs != ours,
        None => majors_apart > 1 && dialect(older) != dialect(release),
    }
}

/// The last version before `version` that `release` can follow from.
fn version_before(catalog: &Catalog, version: &Version, release: &Release) -> Option<ReleaseId> {
    let releases = &catalog.projects[release.project].releases;
    let older =
        &releases[..releases.partition_point(|&id| catalog.releases[id].version < *version)];
    older.iter().rev().take(MAX_LOOK_BACK).copied().find(|&id| {
        can_follow(release, &catalog.releases[id])
            && !is_undated_patch(catalog, id, version, release)
    })
}

/// Without dates nothing shows that a patch of an older stream came out before the release. A stream that is all
/// patches is still followed from its first, so that the chain holds together.
fn is_undated_patch(
    catalog: &Catalog,
    id: ReleaseId,
    version: &Version,
    release: &Release,
) -> bool {
    let older = &catalog.releases[id];
    let is_first = older
        .stream
        .is_some_and(|stream| catalog.streams[stream].releases[0] == id);
    let is_dated = older.facts.date.is_some() && release.facts.date.is_some();
    older.version.is_patch()
        && older.version.series() != version.series()
        && !(is_first || is_dated || release.facts.unreleased)
}

/// A release cannot follow what has not come out, or what another stream put out later: 1.2.9 after 1.3.0.
fn can_follow(release: &Release, older: &Release) -> bool {
    if older.facts.unreleased || older.facts.draft {
        return false;
    }
    !older.facts.came_after(&release.facts) || older.stream == release.stream
}

/// The members of each chain of predecessors that comes back to itself.
fn loops(predecessors: &Table<ReleaseId, Predecessor>) -> Vec<Vec<ReleaseId>> {
    let mut loops = Vec::new();
    let mut is_seen = Table::filled(false, predecessors.len());
    for start in predecessors.ids() {
        let mut path = Vec::new();
        let mut next = Some(start);
        while let Some(id) = next
            && !is_seen[id]
        {
            is_seen[id] = true;
            path.push(id);
            next = predecessors[id].parent();
        }
        if let Some(first) = path.iter().position(|&id| Some(id) == next) {
            loops.push(path.split_off(first));
        }
    }
    loops
}

fn loop_warning(catalog: &Catalog, members: &[ReleaseId], oldest: ReleaseId) -> Diagnostic {
    let named = members.iter().take(MAX_NAMED).chain(&members[..1]);
    let versions: Vec<_> = named
        .map(|&id| catalog.releases[id].version.as_str())
        .collect();
    let message = format!(
        "the predecessors of these releases form a loop: {}",
        versions.join(" follows ")
    );
    let oldest = &catalog.releases[oldest];
    let remedy = format!(
        "correct the predecessor of {}; until then, relsite ignores that predecessor",
        oldest.version
    );
    let (note, _) = oldest.sections[0];
    Diagnostic::warning(message, remedy).in_file(&catalog.notes[note].name)
}
