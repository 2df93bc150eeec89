//! Gathers the bundled versions that notes and metadata state for each release.

use std::sync::Arc;

use foldhash::HashMap;

use crate::link::{Catalog, Lineage, NoteFile, Release, ReleaseId, Table};
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Bundled;
use crate::model::release_name::Tag;

/// Each release repeats the packages that it keeps from its predecessor, so only this many are kept.
const MAX_KEPT: usize = 2000;

#[derive(Clone)]
pub struct Stated {
    pub bundled: Arc<Bundled>,
    /// Whether it is another package of the same monorepo.
    pub is_sibling: bool,
}

/// Metadata outranks a release's own text, which outranks a table of all releases.
pub fn stated(
    catalog: &Catalog,
    lineage: &Lineage,
    diagnostics: &mut Vec<Diagnostic>,
) -> Table<ReleaseId, Vec<Stated>> {
    let in_tables = in_summary_tables(catalog);
    let mut stated = Table::filled(Vec::<Stated>::new(), catalog.releases.len());
    let mut parents_first: Vec<_> = catalog.releases.ids().collect();
    lineage.sort_parents_first(&mut parents_first);
    for id in parents_first {
        let release = &catalog.releases[id];
        let of_parent = lineage.parent(id).map_or(&[][..], |parent| &stated[parent]);
        let mut siblings = of_parent.iter().filter(|it| it.is_sibling);
        let kept = siblings.by_ref().take(MAX_KEPT).cloned().collect();
        if siblings.next().is_some() {
            let message = format!(
                "{} inherits more than {MAX_KEPT} bundled packages from the previous release, \
                 so the packages over that limit are left out",
                release.version
            );
            diagnostics.push(catalog.warning(
                id,
                message,
                "list the package versions under `bundled` in the release's metadata",
            ));
        }
        let updated = release.bodies().flat_map(|body| &body.updated_packages);
        let in_table = in_tables.get(&id).copied().unwrap_or_default();
        let weakest_first = [
            kept,
            layer(updated.cloned(), true),
            layer(in_table.iter().cloned(), false),
            layer(in_own_text(release).iter().cloned(), false),
            layer(in_metadata(release), false),
        ];
        stated[id] = weakest_first.into_iter().fold(Vec::new(), overlay);
    }
    stated
}

fn layer(bundled: impl Iterator<Item = Bundled>, is_sibling: bool) -> Vec<Stated> {
    bundled
        .map(|it| Stated {
            bundled: Arc::new(it),
            is_sibling,
        })
        .collect()
}

/// Each of `stronger` takes the place of the weaker one of its name.
fn overlay(mut weaker: Vec<Stated>, stronger: Vec<Stated>) -> Vec<Stated> {
    if weaker.is_empty() || stronger.is_empty() {
        weaker.extend(stronger);
        return weaker;
    }
    let key = |it: &Stated| it.bundled.name.to_lowercase();
    let places: HashMap<_, _> = weaker.iter().map(key).zip(0..).collect();
    for one in stronger {
        match places.get(&key(&one)) {
            Some(&at) => weaker[at] = one,
            None => weaker.push(one),
        }
    }
    weaker
}

/// Those of the first section that has any, since a second one would repeat them.
fn in_own_text(release: &Release) -> &[Bundled] {
    let mut lists = release.bodies().map(|body| body.bundled.as_slice());
    lists.find(|list| !list.is_empty()).unwrap_or_default()
}

fn in_metadata(release: &Release) -> impl Iterator<Item = Bundled> {
    release.facts.bundled.iter().map(|(name, version)| Bundled {
        name: name.clone(),
        version: version.trim().trim_start_matches(['v', 'V']).to_owned(),
        from: None,
    })
}

fn in_summary_tables(catalog: &Catalog) -> HashMap<ReleaseId, &[Bundled]> {
    let mut rows = HashMap::default();
    for note in catalog.notes.rows() {
        if note.content.is_draft && note.releases.is_empty() {
            continue;
        }
        for (tag, bundled) in note
            .content
            .bundled_by_release
            .iter()
            .filter(|(_, it)| !it.is_empty())
        {
            if let Some(release) = release_of_row(tag, note, catalog) {
                rows.entry(release).or_insert(bundled.as_slice());
            }
        }
    }
    rows
}

fn release_of_row(tag: &Tag, note: &NoteFile, catalog: &Catalog) -> Option<ReleaseId> {
    let own = note.project?;
    let mut project = own;
    if tag.package.is_some() {
        let mut projects = catalog.projects.iter();
        let named = projects
            .find(|(_, it)| it.package == tag.package && it.folder == catalog.projects[own].folder);
        project = named.map_or(own, |(id, _)| id);
    }
    catalog.find_release(project, &tag.version)
}
