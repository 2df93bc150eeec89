//! Gives each stream the end of its support, from settings and from files of endoflife.date.

use foldhash::HashMap;

use super::{Catalog, DataFile, Project, ProjectId, StreamId, Table};
use crate::model::diagnostic::{Diagnostic, did_you_mean};
use crate::model::notes::{Cycle, SupportEnd};
use crate::model::text::pattern;
use crate::model::version::Version;

/// No cycle is named by more numbers, and a version is filled up to them with zeros.
const CYCLE_NUMBERS: usize = 3;

pub type Support = Table<StreamId, Option<SupportEnd>>;

pub fn support(catalog: &Catalog, diagnostics: &mut Vec<Diagnostic>) -> Support {
    let mut support = Table::filled(None, catalog.streams.len());
    for (file, records) in catalog.records().filter(|(_, it)| !it.cycles.is_empty()) {
        let mut is_used = false;
        for project in subjects(file, catalog) {
            for (stream, cycle) in covered(&catalog.projects[project], &records.cycles, catalog) {
                support[stream] = Some(cycle.end);
                is_used = true;
            }
        }
        if !is_used {
            let message = "this file was ignored: no release cycle with an end-of-support date matches a stream of this project";
            let remedy = "move the file to the folder of the project that it describes, or name the file after the package that it describes";
            diagnostics
                .push(Diagnostic::note(message, remedy).in_file(&catalog.notes[file.note].name));
        }
    }
    for folder in catalog
        .projects
        .rows()
        .chunk_by(|a, b| a.folder == b.folder)
    {
        add_settings(folder, catalog, &mut support, diagnostics);
    }
    support
}

/// The package or project that the file's path names, or else what the folder's settings would hold for.
fn subjects(file: &DataFile, catalog: &Catalog) -> Vec<ProjectId> {
    let around = catalog.projects_around(file);
    let is_named = |&id: &ProjectId| {
        let project = &catalog.projects[id];
        let name = project.package.as_ref().unwrap_or(&project.name);
        let mut parts = file.stem.split('/');
        parts.any(|part| part.eq_ignore_ascii_case(name))
    };
    if let Some(named) = around.iter().copied().find(is_named) {
        return vec![named];
    }
    let projects: Vec<_> = around.iter().map(|&id| &catalog.projects[id]).collect();
    match projects[..] {
        [first, .., last] if first.folder != last.folder => Vec::new(),
        [own, ..] if own.package.is_none() => vec![around[0]],
        _ => around,
    }
}

/// Settings hold for the folder's own project or, where it has only packages, for each of them.
fn add_settings(
    folder: &[Project],
    catalog: &Catalog,
    support: &mut Support,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let projects = if folder[0].package.is_none() {
        &folder[..1]
    } else {
        folder
    };
    let settings = folder[0].config.support.iter();
    let cycles: Vec<_> = settings
        .map(|(name, it)| Cycle {
            name: name.clone(),
            end: SupportEnd::On(it.ends.0),
        })
        .collect();
    let mut unused: Vec<_> = cycles.iter().map(|cycle| &cycle.name).collect();
    for (stream, cycle) in projects.iter().flat_map(|it| covered(it, &cycles, catalog)) {
        support[stream] = Some(cycle.end);
        unused.retain(|name| **name != cycle.name);
    }
    for name in unused {
        let streams = projects.iter().flat_map(|project| &project.streams);
        let hint = did_you_mean(name, streams.map(|&id| catalog.streams[id].name.as_str()));
        let message = format!(
            "[support] lists `{name}`, but {} has no stream with that name",
            folder[0].folder
        );
        let remedy = format!(
            "{hint}a stream name looks like \"1.28\"; if the stream has no release yet, you can ignore this note"
        );
        diagnostics.push(Diagnostic::note(message, remedy));
    }
}

/// A cycle covers a stream if all its releases begin with the cycle's numbers: `20` covers 20.1, and `1.1.1` does not
/// cover a stream that has 1.1.0 too. Of several, the one with most numbers does.
fn covered<'c>(
    project: &Project,
    cycles: &'c [Cycle],
    catalog: &Catalog,
) -> Vec<(StreamId, &'c Cycle)> {
    let mut by_numbers = HashMap::default();
    for cycle in cycles {
        let name = pattern!(r"(?i)\.x$").replace(&cycle.name, "");
        if let Some(version) = Version::parse_in(&name, project.numbering) {
            by_numbers.insert(version.numbers().to_vec(), cycle);
        }
    }
    let mut covered = Vec::new();
    for &stream in &project.streams {
        let releases = &catalog.streams[stream].releases;
        let [first, last] = [0, releases.len() - 1].map(|at| {
            let mut numbers = catalog.releases[releases[at]].version.numbers().to_vec();
            numbers.resize(CYCLE_NUMBERS, 0);
            numbers
        });
        let mut shared = (1..=CYCLE_NUMBERS)
            .rev()
            .filter(|&length| first[..length] == last[..length]);
        if let Some(&cycle) = shared.find_map(|length| by_numbers.get(&first[..length])) {
            covered.push((stream, cycle));
        }
    }
    covered
}
