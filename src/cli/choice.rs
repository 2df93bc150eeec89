//! Finds the projects, releases and components that arguments name. A project is known by its place in the directory.

use super::directory::{self, Project};
use super::load::Loaded;
use crate::link::{Archive, ComponentId, Id, ProjectId, ReleaseId};
use crate::model::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::model::slug::slug;
use crate::model::text::and_list;

/// The releases of the one project that has all these versions.
pub fn releases<const N: usize>(
    loaded: &Loaded,
    project: Option<&str>,
    typed: [&str; N],
) -> Result<[ReleaseId; N]> {
    let all = directory::of_source(loaded);
    let meant = projects(&all, project)?;
    for version in typed {
        if having(&all, &meant, &[version]).is_empty() {
            return Err(unknown_version(&all, &meant, version));
        }
    }
    match having(&all, &meant, &typed)[..] {
        [only] => Ok(typed.map(|version| {
            let place = all[only].find(version).expect("the project has it");
            loaded.archive[ProjectId::new(only)].releases[place]
        })),
        [] => Err(Diagnostic::error(
            "these two versions do not belong to the same project",
            "compare two releases of the same project",
        )),
        ref several => {
            let versions = if N == 1 {
                "this version"
            } else {
                "both versions"
            };
            let message = format!("several projects have {versions}");
            Err(ambiguous(&all, &message, several))
        }
    }
}

pub fn ambiguous(all: &[Project], message: &str, projects: &[usize]) -> Diagnostic {
    let names: Vec<_> = projects.iter().map(|&id| &*all[id].names.name).collect();
    Diagnostic::error(
        message,
        format!("choose a project with --project: {}", names.join(", ")),
    )
}

/// Those that `--project` may mean, or all of them.
pub fn projects(all: &[Project], typed: Option<&str>) -> Result<Vec<usize>> {
    match typed {
        Some(name) => projects_named(all, name),
        None => Ok((0..all.len()).collect()),
    }
}

/// By name or by slug, in any letter case. The `cli` of `main/cli` is enough where no other name ends so.
fn projects_named(all: &[Project], typed: &str) -> Result<Vec<usize>> {
    let is_meant =
        |name: &str| name.eq_ignore_ascii_case(typed) || slug(name).eq_ignore_ascii_case(typed);
    let those = |is_wanted: &dyn Fn(&Project) -> bool| -> Vec<_> {
        (0..all.len()).filter(|&id| is_wanted(&all[id])).collect()
    };
    let named = those(&|it| is_meant(&it.names.name));
    // A folder's name stands for its packages too.
    let in_folder = those(&|it| is_meant(&it.names.folder));
    if let Some(found) = [named, in_folder].into_iter().find(|it| !it.is_empty()) {
        return Ok(found);
    }
    let ends_so = |name: &str| {
        name.match_indices('/')
            .any(|(at, _)| is_meant(&name[at + 1..]))
    };
    match those(&|it| ends_so(&it.names.name))[..] {
        [] => {}
        [only] => return Ok(vec![only]),
        ref several => {
            let message = format!("several projects are called `{typed}`");
            return Err(ambiguous(all, &message, several));
        }
    }
    let names: Vec<_> = all.iter().map(|it| it.names.name.as_str()).collect();
    let remedy = format!(
        "{}the projects are {}",
        did_you_mean(typed, names.clone()),
        names.join(", ")
    );
    Err(Diagnostic::error(
        format!("there is no project `{typed}`"),
        remedy,
    ))
}

/// Those of the projects that have that very version or, where none has, those that have one build of it.
pub fn having(all: &[Project], projects: &[usize], typed: &[&str]) -> Vec<usize> {
    let mut found = projects.to_vec();
    found.retain(|&id| typed.iter().all(|it| all[id].find(it).is_some()));
    let is_exact = |&id: &usize| {
        let is_only_built =
            |it: &&str| all[id].find_exactly(it).is_none() && !all[id].builds_of(it).is_empty();
        !typed.iter().any(is_only_built)
    };
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    found
}

/// "1.28.3 has several builds: 1.28.3+r1 and 1.28.3+r2", where that is why it names no release.
pub fn several_builds(all: &[Project], projects: &[usize], typed: &str) -> Option<String> {
    projects.iter().find_map(|&id| {
        let builds = all[id].builds_of(typed).into_iter();
        let names: Vec<_> = builds.map(|it| &*all[id].releases.versions[it]).collect();
        (names.len() > 1).then(|| format!("{typed} has several builds: {}", and_list(&names)))
    })
}

/// None of the projects has the version, or builds of it.
pub fn is_absent_from(all: &[Project], projects: &[usize], typed: &str) -> bool {
    having(all, projects, &[typed]).is_empty() && several_builds(all, projects, typed).is_none()
}

pub fn unknown_version(all: &[Project], projects: &[usize], typed: &str) -> Diagnostic {
    if let Some(message) = several_builds(all, projects, typed) {
        return Diagnostic::error(message, "use the full version of one of these builds");
    }
    let newest_first = projects
        .iter()
        .flat_map(|&id| all[id].releases.versions.iter().rev());
    let hint = did_you_mean(
        typed.trim_start_matches('v'),
        newest_first.map(String::as_str),
    );
    Diagnostic::error(
        format!("version {typed} was not found in this archive"),
        format!(
            "{hint}to list the versions, run `relsite check --verbose` or open the project's page"
        ),
    )
}

pub fn find_component(archive: &Archive, project: ProjectId, typed: &str) -> Result<ComponentId> {
    if let Some(component) = archive.components.find(project, typed) {
        return Ok(component);
    }
    let hint = did_you_mean(
        typed,
        archive
            .components
            .of_project(project)
            .iter()
            .map(|&id| archive[id].name.as_str()),
    );
    let message = format!("{} has no component `{typed}`", archive[project].name);
    Err(Diagnostic::error(
        message,
        format!("{hint}the site's components page lists the component names"),
    ))
}
