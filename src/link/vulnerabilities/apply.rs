//! Holds each OSV record against the projects around its file.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::events::Subject;
use super::packages::{Identity, Likeness, is_distribution, key_of};
use crate::link::{Catalog, DataFile, NoteId, ProjectId, Ranges};
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Advisory;
use crate::model::reference::Reference;
use crate::model::text::count;

/// An advisory, and what it says of the projects around its file.
pub struct Applied<'a> {
    pub advisory: &'a Advisory,
    pub file: NoteId,
    pub home: Option<ProjectId>,
    /// One for each package that is a project.
    pub ranges: Vec<(ProjectId, Ranges)>,
}

/// A project, and the ecosystems in which some record has its very name. A namesake there is another package.
type Target<'a> = (Subject<'a>, HashSet<&'a str>);

pub fn apply<'a>(catalog: &'a Catalog, diagnostics: &mut Vec<Diagnostic>) -> Vec<Applied<'a>> {
    let all = catalog.records().flat_map(|(file, records)| {
        let advisories = records.advisories.iter();
        advisories.map(move |advisory| (file, advisory))
    });
    let all: Vec<_> = with_newest_copies(all.collect());
    let (mut applied, mut unapplied) = (Vec::new(), Vec::new());
    for of_folder in all.chunk_by(|a, b| a.0.folder == b.0.folder) {
        let targets = targets(of_folder, catalog);
        for &(file, advisory) in of_folder {
            let of_targets = targets.iter().filter(|_| !advisory.is_withdrawn);
            let ranges: Vec<_> = of_targets.flat_map(|it| ranges_in(advisory, it)).collect();
            let note = &catalog.notes[file.note];
            if ranges.is_empty() && !advisory.is_withdrawn {
                unapplied.push(format!("{} in {}", advisory.id, note.name));
            }
            applied.push(Applied {
                advisory,
                file: file.note,
                home: note.project,
                ranges,
            });
        }
    }
    if !unapplied.is_empty() {
        let message = format!(
            "ignored {} whose package name or version format does not match this project:\n{}",
            count(unapplied.len(), "OSV record"),
            unapplied.join("\n")
        );
        let remedy = "if the project is published under another package name, list that name in project.toml: packages = [\"NAME\"]";
        diagnostics.push(Diagnostic::note(message, remedy));
    }
    applied
}

/// Each copy of a record gives way to one that was modified later, in whatever folder that lies.
fn with_newest_copies<'a>(
    mut all: Vec<(&'a DataFile, &'a Advisory)>,
) -> Vec<(&'a DataFile, &'a Advisory)> {
    let mut newest: HashMap<&Reference, &Advisory> = HashMap::default();
    for &(_, copy) in &all {
        let known = newest.entry(&copy.id).or_insert(copy);
        if copy.modified > known.modified {
            *known = copy;
        }
    }
    for (_, copy) in &mut all {
        if copy.modified.is_some() && copy.modified < newest[&copy.id].modified {
            *copy = newest[&copy.id];
        }
    }
    all
}

fn targets<'a>(of_folder: &[(&DataFile, &'a Advisory)], catalog: &'a Catalog) -> Vec<Target<'a>> {
    let target = |id: ProjectId| {
        let identity = Identity::of(&catalog.projects[id], catalog.package_names(id));
        let packages = of_folder.iter().flat_map(|(_, it)| &it.affected);
        let named = packages.filter(|it| identity.likeness(it) == Some(Likeness::Whole));
        let ecosystems = named.map(|package| package.ecosystem.as_str()).collect();
        Some((Subject::of(id, identity, catalog)?, ecosystems))
    };
    let projects = catalog.projects_around(of_folder[0].0);
    projects.into_iter().filter_map(target).collect()
}

/// A namesake or a module counts only where the record does not name the project itself.
fn ranges_in(advisory: &Advisory, (subject, named_in): &Target) -> Vec<(ProjectId, Ranges)> {
    for likeness in [Likeness::Whole, Likeness::LastPart, Likeness::Module] {
        let mut by_package: BTreeMap<_, Ranges> = BTreeMap::new();
        for package in &advisory.affected {
            let is_other = likeness == Likeness::LastPart && named_in.contains(&*package.ecosystem);
            if subject.identity.likeness(package) != Some(likeness) || is_other {
                continue;
            }
            if let Some(more) = subject.ranges(package, likeness) {
                let known = by_package.remove(&key_of(package));
                by_package.insert(
                    key_of(package),
                    known.into_iter().fold(more, Ranges::united),
                );
            }
        }
        by_package
            .retain(|_, it| it.is_incomplete || !it.affected.is_empty() || !it.listed.is_empty());
        // Of several releases of a distribution, the project is the one whose fix it has.
        let has_own_fix = |(ecosystem, _): &(&str, &str), ranges: &Ranges| {
            is_distribution(ecosystem) && !ranges.fixed.is_empty()
        };
        if by_package.iter().any(|(key, it)| has_own_fix(key, it)) {
            by_package.retain(|key, it| has_own_fix(key, it));
        }
        if !by_package.is_empty() {
            let sources = by_package.into_values();
            return sources.map(|ranges| (subject.project, ranges)).collect();
        }
    }
    Vec::new()
}
