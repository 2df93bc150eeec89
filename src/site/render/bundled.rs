//! What a release ships, and what it is shipped in.

use tera::Value;

use super::{View, list};
use crate::link::{Bundle, BundledVersionId, ProjectId, ReleaseId};
use crate::model::notes::Bundled;

const MAX_BUNDLED_COLUMNS: usize = 12;
/// A release's page names this many projects that ship it, and this many releases of each.
const MAX_CARRIERS: usize = 30;

impl View<'_> {
    pub(super) fn bundled(&self, bundle: &Bundle) -> Value {
        let Bundled {
            name,
            version,
            from,
        } = &*bundle.stated;
        map! { name: &**name, version: &**version, from: from.as_deref(), upstream: bundle.shipped.map(|id| self.bundled_version_link(id)) }
    }

    /// The projects of the site inside a release, through any chain.
    pub(super) fn ships(&self, release: ReleaseId) -> Value {
        let versions = self.archive.bundles.inside(release, &self.archive.catalog);
        list(versions.into_iter().map(|id| self.bundled_version_link(id)))
    }

    /// It leads to the project where the archive lacks that version.
    pub(super) fn path_of_bundled(&self, id: BundledVersionId) -> &str {
        let shipped = &self.archive[id];
        shipped
            .release
            .map_or(self.urls.project(shipped.project), |id| {
                self.urls.release(id)
            })
    }

    pub(super) fn bundled_version_link(&self, id: BundledVersionId) -> Value {
        let shipped = &self.archive[id];
        map! {
            project: self.project_link(shipped.project),
            version: shipped.version.as_str(),
            path: self.path_of_bundled(id),
            in_archive: shipped.release.is_some(),
        }
    }

    /// By project, newest first.
    pub(super) fn shipped_in(&self, release: ReleaseId) -> Value {
        let archive = self.archive;
        let mut carriers = archive.bundles.shipped_in(release, &archive.catalog);
        carriers.retain(|&id| archive[id].is_shipped());
        let by_project = carriers.chunk_by(|&a, &b| archive[a].project == archive[b].project);
        list(by_project.take(MAX_CARRIERS).map(|own| {
            map! {
                project: self.project_link(archive[own[0]].project),
                releases: self.release_links(own.iter().copied().rev().take(MAX_CARRIERS)),
                count: own.len(),
            }
        }))
    }

    /// For each stream, the first and the last version that it has of each thing that the project bundles.
    pub(super) fn bundled_by_stream(&self, project: ProjectId) -> Option<Value> {
        let archive = self.archive;
        let mut names: Vec<&str> = Vec::new();
        for bundled in archive[project]
            .releases
            .iter()
            .rev()
            .flat_map(|&release| archive.bundles.stated(release))
        {
            if names.len() < MAX_BUNDLED_COLUMNS && !names.contains(&bundled.name.as_str()) {
                names.push(&bundled.name);
            }
        }
        if names.is_empty() {
            return None;
        }
        let mut rows = Vec::new();
        for &stream in archive[project].streams.iter().rev() {
            let bundled: Vec<_> = archive[stream]
                .releases
                .iter()
                .flat_map(|&release| archive.bundles.stated(release))
                .collect();
            if !bundled.is_empty() {
                let cells = names.iter().map(|name| first_and_last(&bundled, name));
                rows.push(map! { stream: self.stream_link(stream), cells: list(cells) });
            }
        }
        Some(map! { names: list(names), rows })
    }
}

fn first_and_last(bundled: &[&Bundled], name: &str) -> Value {
    let versions = || {
        bundled
            .iter()
            .filter(|it| it.name == name)
            .map(|it| it.version.as_str())
    };
    map! { first: versions().next(), last: versions().next_back() }
}
