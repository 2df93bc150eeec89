//! Joins the advisories of OSV files into vulnerabilities, each with all its ids and with its ranges in each project.

mod apply;
mod embargo;
mod events;
mod go;
mod packages;

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use self::apply::{Applied, apply};
use self::embargo::Embargo;
pub use self::packages::schemes_of;
use super::{Catalog, NoteId, ProjectId, Ranges};
use crate::model::date::Date;
use crate::model::diagnostic::Diagnostic;
use crate::model::forest;
use crate::model::notes::Severity;
use crate::model::reference::Reference;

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
                "an advisory in this file is not published, because only a draft release fixes the vulnerability",
                "the advisory will be published together with that release",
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
    let own: HashSet<_> = ids.iter().collect();
    related.retain(|id| !own.contains(&id));
    related.sort();
    related.dedup();

    let mut projects: Vec<_> = records.iter().filter_map(|it| it.home).collect();
    let mut sources: BTreeMap<ProjectId, Vec<Ranges>> = BTreeMap::new();
    for (project, source) in records.into_iter().flat_map(|it| it.ranges) {
        sources.entry(project).or_default().push(source);
    }
    let ranges: BTreeMap<_, _> = sources
        .into_iter()
        .map(|(project, sources)| (project, Ranges::of_sources(sources)))
        .collect();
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
