//! Finds the projects, releases and components that arguments name.

use crate::answer;
use crate::link::{Archive, ComponentId, ProjectId, ReleaseId};
use crate::model::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::model::slug::slug;
use crate::model::text::and_list;
use crate::model::version::Version;

/// The releases of the one project that has both versions.
pub fn pair(
    archive: &Archive,
    project: Option<&str>,
    [from, to]: [&str; 2],
) -> Result<(ReleaseId, ReleaseId)> {
    let projects = projects(archive, project)?;
    refuse_unknown_version(archive, &projects, from)?;
    refuse_unknown_version(archive, &projects, to)?;
    let pairs = having(archive, &projects, &[from, to])
        .into_iter()
        .filter_map(|id| find_release(archive, id, from).zip(find_release(archive, id, to)));
    let pairs: Vec<_> = pairs.collect();
    match pairs[..] {
        [only] => Ok(only),
        [] => Err(Diagnostic::error(
            "no one project has both versions",
            "compare two releases of the same project",
        )),
        _ => {
            let projects: Vec<_> = pairs
                .iter()
                .map(|&(from, _)| archive[from].project)
                .collect();
            Err(ambiguous(
                archive,
                "several projects have both versions",
                &projects,
            ))
        }
    }
}

/// The release of the one project that has that version.
pub fn release(archive: &Archive, project: Option<&str>, typed: &str) -> Result<ReleaseId> {
    let projects = projects(archive, project)?;
    refuse_unknown_version(archive, &projects, typed)?;
    let projects = having(archive, &projects, &[typed]);
    match projects[..] {
        [only] if let Some(release) = find_release(archive, only, typed) => Ok(release),
        _ => Err(ambiguous(
            archive,
            "several projects have that version",
            &projects,
        )),
    }
}

pub fn ambiguous(archive: &Archive, message: &str, projects: &[ProjectId]) -> Diagnostic {
    let names: Vec<_> = projects
        .iter()
        .map(|&id| archive[id].name.as_str())
        .collect();
    Diagnostic::error(
        message,
        format!("choose with --project: {}", names.join(", ")),
    )
}

/// Those that `--project` may mean, or all of them.
pub fn projects(archive: &Archive, typed: Option<&str>) -> Result<Vec<ProjectId>> {
    match typed {
        Some(name) => projects_named(archive, name),
        None => Ok(archive.catalog.projects.ids().collect()),
    }
}

/// By name or by slug, in any letter case. The `cli` of `main/cli` is enough where no other name ends so.
fn projects_named(archive: &Archive, typed: &str) -> Result<Vec<ProjectId>> {
    let projects = &archive.catalog.projects;
    let is_meant =
        |name: &str| name.eq_ignore_ascii_case(typed) || slug(name).eq_ignore_ascii_case(typed);
    let named: Vec<_> = projects
        .ids()
        .filter(|&id| is_meant(&projects[id].name))
        .collect();
    // A folder's name stands for its packages too.
    let in_folder: Vec<_> = projects
        .ids()
        .filter(|&id| is_meant(&projects[id].folder))
        .collect();
    if let Some(found) = [named, in_folder]
        .into_iter()
        .find(|found| !found.is_empty())
    {
        return Ok(found);
    }
    let ends_so = |name: &str| {
        name.match_indices('/')
            .any(|(at, _)| is_meant(&name[at + 1..]))
    };
    match projects
        .ids()
        .filter(|&id| ends_so(&projects[id].name))
        .collect::<Vec<_>>()[..]
    {
        [] => {}
        [only] => return Ok(vec![only]),
        ref several => {
            return Err(ambiguous(
                archive,
                &format!("several projects are called `{typed}`"),
                several,
            ));
        }
    }
    let names: Vec<_> = projects
        .rows()
        .iter()
        .map(|project| project.name.as_str())
        .collect();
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

pub fn find_release(archive: &Archive, project: ProjectId, typed: &str) -> Option<ReleaseId> {
    if typed.eq_ignore_ascii_case("latest") {
        return answer::latest(archive, &archive[project].releases);
    }
    let version = if typed.eq_ignore_ascii_case("unreleased") {
        Version::unreleased()
    } else {
        Version::parse_in(typed, archive[project].numbering)?
    };
    archive.catalog.release_or_only_build(project, &version)
}

/// Those of the projects that have that very version or, where none has, those that have one build of it.
pub fn having(archive: &Archive, projects: &[ProjectId], typed: &[&str]) -> Vec<ProjectId> {
    let mut found = projects.to_vec();
    found.retain(|&id| {
        typed
            .iter()
            .all(|typed| find_release(archive, id, typed).is_some())
    });
    let is_exact = |&id: &ProjectId| {
        let mut versions = typed
            .iter()
            .filter_map(|typed| Version::parse_in(typed, archive[id].numbering));
        versions.all(|version| archive.catalog.find_release(id, &version).is_some())
    };
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    found
}

/// "1.28.3 has several builds: 1.28.3+r1 and 1.28.3+r2", where that is why it names no release.
pub fn several_builds(archive: &Archive, projects: &[ProjectId], typed: &str) -> Option<String> {
    let builds = projects.iter().find_map(|&id| {
        let version = Version::parse_in(typed, archive[id].numbering)?;
        Some(archive.catalog.builds_of(id, &version)).filter(|it| it.len() > 1)
    })?;
    let names: Vec<_> = builds
        .iter()
        .map(|&id| archive[id].version.as_str())
        .collect();
    Some(format!("{typed} has several builds: {}", and_list(&names)))
}

fn refuse_unknown_version(archive: &Archive, projects: &[ProjectId], typed: &str) -> Result<()> {
    if projects
        .iter()
        .any(|&id| find_release(archive, id, typed).is_some())
    {
        return Ok(());
    }
    if let Some(message) = several_builds(archive, projects, typed) {
        return Err(Diagnostic::error(message, "name one of them"));
    }
    let newest_first = projects
        .iter()
        .flat_map(|&id| archive[id].releases.iter().rev());
    let hint = did_you_mean(
        typed.trim_start_matches('v'),
        newest_first.map(|&id| archive[id].version.as_str()),
    );
    let remedy = format!("{hint}`relsite check --verbose` lists the versions");
    Err(Diagnostic::error(
        format!("version {typed} was not found in this archive"),
        remedy,
    ))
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
        format!("{hint}the site's components page lists them"),
    ))
}
