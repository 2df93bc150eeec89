//! Joins the advisories of OSV files into vulnerabilities, each with all its ids and with its ranges in each project.

mod embargo;
mod events;
mod packages;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use self::embargo::Embargo;
use self::events::Scale;
use self::packages::{Identity, Likeness};
use super::{Catalog, NoteId, ProjectId, Ranges};
use crate::model::date::Date;
use crate::model::diagnostic::Diagnostic;
use crate::model::forest;
use crate::model::notes::{Advisory, Severity};
use crate::model::reference::Reference;
use crate::model::text::count;

#[derive(Default)]
pub struct Vulnerabilities {
    pub all: Vec<Arc<Vulnerability>>,
    by_id: HashMap<Reference, usize>,
    /// The files with an advisory that is left out, since only a draft fixes it.
    pub embargoed_files: Vec<NoteId>,
}

pub struct Vulnerability {
    /// The best known of its ids.
    pub id: Reference,
    pub aliases: Vec<Reference>,
    pub related: Vec<Reference>,
    pub summary: Option<String>,
    pub opening: Option<String>,
    pub severity: Option<Severity>,
    pub published: Option<Date>,
    pub url: Option<String>,
    pub is_withdrawn: bool,
    /// The projects that its files lie beside, whether or not it has ranges for them.
    pub projects: Vec<ProjectId>,
    pub ranges: BTreeMap<ProjectId, Ranges>,
}

/// An advisory, and what it says of the projects around its file.
struct Applied<'a> {
    advisory: &'a Advisory,
    file: NoteId,
    home: Option<ProjectId>,
    ranges: Vec<(ProjectId, Ranges)>,
}

pub fn vulnerabilities(catalog: &Catalog, diagnostics: &mut Vec<Diagnostic>) -> Vulnerabilities {
    let applied = apply(catalog, diagnostics);
    // A withdrawn record says nothing any more, not even which vulnerability it was.
    let mut links = Vec::new();
    for Applied { advisory, .. } in &applied {
        let aliases = advisory.aliases.iter().filter(|_| !advisory.is_withdrawn);
        links.extend(
            aliases
                .chain([&advisory.id])
                .map(|alias| (&advisory.id, alias)),
        );
    }
    let groups = forest::joined(&links);
    let mut group_of = HashMap::default();
    for (at, ids) in groups.iter().enumerate() {
        group_of.extend(ids.iter().map(|&id| (id, at)));
    }
    let mut records: Vec<Vec<_>> = groups.iter().map(|_| Vec::new()).collect();
    for one in applied {
        records[group_of[&one.advisory.id]].push(one);
    }
    let embargo = Embargo::of(catalog);
    let mut vulnerabilities = Vulnerabilities::default();
    for (ids, records) in groups.into_iter().zip(records) {
        if embargo
            .as_ref()
            .is_some_and(|it| it.holds_back(&ids, &records))
        {
            vulnerabilities
                .embargoed_files
                .extend(records.iter().map(|it| it.file));
            let diagnostic = Diagnostic::note(
                "an advisory in this file is not published, since only a draft fixes it",
                "it goes out with that release",
            );
            diagnostics.push(diagnostic.in_file(&catalog.notes[records[0].file].name));
            continue;
        }
        let at = vulnerabilities.all.len();
        vulnerabilities
            .by_id
            .extend(ids.iter().map(|&id| (id.clone(), at)));
        vulnerabilities
            .all
            .push(Arc::new(vulnerability(ids, records)));
    }
    vulnerabilities
}

fn apply<'a>(catalog: &'a Catalog, diagnostics: &mut Vec<Diagnostic>) -> Vec<Applied<'a>> {
    let mut applied = Vec::new();
    let mut unapplied = Vec::new();
    let mut subjects_of_folders = HashMap::default();
    for (file, records) in catalog
        .records()
        .filter(|(_, it)| !it.advisories.is_empty())
    {
        let subjects: &Vec<_> = subjects_of_folders.entry(&file.folder).or_insert_with(|| {
            let projects = catalog.projects_around(file).into_iter();
            projects
                .filter_map(|id| Some((id, Identity::of(id, catalog), Scale::of(id, catalog)?)))
                .collect()
        });
        for advisory in &records.advisories {
            let of_subjects = subjects.iter().filter(|_| !advisory.is_withdrawn);
            let ranges: Vec<_> = of_subjects
                .filter_map(|(id, identity, scale)| {
                    Some((*id, ranges_in(advisory, identity, scale)?))
                })
                .collect();
            if ranges.is_empty() && !advisory.is_withdrawn {
                unapplied.push(format!(
                    "{} in {}",
                    advisory.id, catalog.notes[file.note].name
                ));
            }
            applied.push(Applied {
                advisory,
                file: file.note,
                home: catalog.notes[file.note].project,
                ranges,
            });
        }
    }
    if !unapplied.is_empty() {
        let message = format!(
            "no range has the project's package and versions of its scheme, so none is applied, in {}:\n{}",
            count(unapplied.len(), "OSV record"),
            unapplied.join("\n")
        );
        let remedy = "if the project is a package of another name, list it in project.toml: packages = [\"NAME\"]";
        diagnostics.push(Diagnostic::note(message, remedy));
    }
    applied
}

/// A module of the project counts only where the project itself is not named.
fn ranges_in(advisory: &Advisory, identity: &Identity, scale: &Scale) -> Option<Ranges> {
    [Likeness::Whole, Likeness::Module]
        .into_iter()
        .find_map(|likeness| {
            let packages = advisory
                .affected
                .iter()
                .filter(|it| identity.likeness(it) == Some(likeness));
            packages
                .filter_map(|package| scale.ranges(package, likeness))
                .reduce(Ranges::united)
        })
}

fn vulnerability(mut ids: Vec<&Reference>, mut records: Vec<Applied>) -> Vulnerability {
    let is_withdrawn = records.iter().all(|it| it.advisory.is_withdrawn);
    records.retain(|it| it.advisory.is_withdrawn == is_withdrawn);
    ids.sort_by_key(|id| id_priority(id));
    records.sort_by_key(|it| id_priority(&it.advisory.id));
    let advisories: Vec<_> = records.iter().map(|it| it.advisory).collect();
    let former_aliases = advisories.iter().flat_map(|it| &it.aliases);
    let mut related: Vec<_> = advisories
        .iter()
        .flat_map(|it| &it.related)
        .chain(former_aliases)
        .cloned()
        .collect();
    related.retain(|id| !ids.contains(&id));
    related.sort();
    related.dedup();

    let mut projects: Vec<_> = records.iter().filter_map(|it| it.home).collect();
    let mut ranges: BTreeMap<ProjectId, Ranges> = BTreeMap::new();
    for (project, more) in records.into_iter().flat_map(|it| it.ranges) {
        let known = ranges.remove(&project);
        ranges.insert(project, known.into_iter().fold(more, Ranges::united));
    }
    if !ranges.is_empty() {
        projects = ranges.keys().copied().collect();
    }
    Vulnerability {
        id: ids[0].clone(),
        aliases: ids[1..].iter().copied().cloned().collect(),
        related,
        summary: advisories.iter().find_map(|it| it.summary.clone()),
        opening: advisories.iter().find_map(|it| it.opening.clone()),
        severity: advisories.iter().filter_map(|it| it.severity).max(),
        published: advisories.iter().filter_map(|it| it.published).min(),
        url: advisories.iter().find_map(|it| it.url.clone()),
        is_withdrawn,
        projects,
        ranges,
    }
}

/// People know a vulnerability by its CVE, and else by GitHub's id.
fn id_priority(id: &Reference) -> u8 {
    match id {
        Reference::Advisory(key) if key.starts_with("CVE-") => 0,
        Reference::Advisory(key) if key.starts_with("GHSA-") => 1,
        _ => 2,
    }
}

impl Vulnerabilities {
    pub fn of(&self, id: &Reference) -> Option<&Arc<Vulnerability>> {
        self.by_id.get(id).map(|&at| &self.all[at])
    }
}
