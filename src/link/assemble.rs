//! Sorts the sections of all notes into projects, streams and releases.

use std::sync::Arc;

use foldhash::HashMap;

use super::doubts::{disagreeing_dates, guessed_versions, leave_out_indexes_of_dates};
use super::packages::{self, Package};
use super::{
    Catalog, DataFile, Id, NoteFile, NoteId, Project, ProjectId, Release, ReleaseId, Stream,
    StreamId, copies, drafts, git, numbering, repository, vulnerabilities,
};
use crate::model::config::ProjectConfig;
use crate::model::diagnostic::Diagnostic;
use crate::model::history::History;
use crate::model::notes::{Drafts, Facts, Note, Section};
use crate::model::reference::Repository;
use crate::model::version::{Numbering, Scheme, Version};

/// The notes of one folder of `content/`. They make one project, or one for each package of a monorepo.
pub struct FolderInput {
    pub name: String,
    pub config: ProjectConfig,
    /// How the manifests of its repository order versions.
    pub manifest_schemes: Vec<Scheme>,
    pub notes: Vec<NoteInput>,
    pub history: Option<NoteInput>,
}

pub struct NoteInput {
    pub name: String,
    /// Its name inside its folder.
    pub inner: String,
    /// `inner` without its extension.
    pub stem: String,
    /// Whether its name is one that changelogs have, such as `NEWS.md`.
    pub is_changelog: bool,
    pub owner: Owner,
    pub content: Arc<Note>,
}

/// Whose notes a file has, where its headings name no package.
#[derive(PartialEq)]
pub enum Owner {
    /// The package that its folder names, if it is a changelog in such a folder.
    ByFolder,
    Package(String),
    Project,
}

impl FolderInput {
    fn has_only_data(&self) -> bool {
        self.history.is_none() && self.notes.iter().all(|it| it.content.sections.is_empty())
    }

    fn history(&self) -> Option<&Arc<History>> {
        self.history.as_ref()?.content.history.as_ref()
    }
}

pub fn catalog(
    folders: Vec<FolderInput>,
    introduction: Option<NoteInput>,
    drafts: Drafts,
    diagnostics: &mut Vec<Diagnostic>,
) -> Catalog {
    let mut catalog = Catalog::default();
    if let Some(NoteInput { name, content, .. }) = introduction {
        let is_shown = content.shown_introduction(drafts).is_some();
        let id = catalog.notes.push(NoteFile {
            name,
            content,
            project: None,
            releases: Vec::new(),
        });
        if is_shown {
            catalog.introduction = Some(id);
        }
    }
    // Data in a folder with no releases is about every project.
    let shared: Vec<_> = folders.iter().filter(|it| it.has_only_data()).collect();
    for folder in &folders {
        diagnostics.extend(guessed_versions(&folder.notes));
        add_folder(&mut catalog, (folder, &shared), drafts, diagnostics);
    }
    diagnostics.extend(
        catalog
            .releases
            .rows()
            .iter()
            .filter_map(|release| disagreeing_dates(&catalog, release)),
    );
    catalog
}

fn add_folder(
    catalog: &mut Catalog,
    (folder, shared): (&FolderInput, &[&FolderInput]),
    drafts: Drafts,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let files: Vec<_> = (catalog.notes.len()..)
        .map(NoteId::new)
        .zip(folder.notes.iter().chain(&folder.history))
        .collect();
    let (notes, history) = files.split_at(folder.notes.len());
    let (mut sections, hidden): (Vec<_>, Vec<_>) = packages::sections_of(notes)
        .into_iter()
        .partition(|(_, section)| drafts == Drafts::Shown || !section.facts.draft);
    let repository = folder
        .config
        .repository
        .clone()
        .or_else(|| repository::evident(&sections))
        .or_else(|| folder.history()?.repository.clone());
    let repository = repository.map(|repository| {
        let (repository, warning) =
            repository::on_its_forge(repository, folder.config.forge, &sections);
        diagnostics.extend(warning.map(|warning| warning.in_file(&files[0].1.name)));
        repository
    });
    let mut introductions: Vec<_> = notes
        .iter()
        .copied()
        .filter(|(_, note)| note.content.shown_introduction(drafts).is_some())
        .collect();
    introductions.sort_by_key(|(_, note)| !note.content.is_index);
    let own_names = [
        Some(folder.name.as_str()),
        repository.as_ref().map(Repository::name),
        folder.config.title.as_deref(),
    ];
    diagnostics.extend(leave_out_indexes_of_dates(&mut sections, &files));
    // A draft is given its package like any other release, so that it hides only what is its own.
    sections.extend(hidden);
    let mut packages = packages::split(
        &own_names.into_iter().flatten().collect::<Vec<_>>(),
        sections,
    );
    let draft_releases = drafts::take(&folder.name, &mut packages, drafts);
    for package in &mut packages {
        copies::leave_out(&mut package.sections);
    }
    git::add_imports(
        &mut packages,
        notes,
        history.first().copied(),
        &draft_releases,
        diagnostics,
    );
    if drafts == Drafts::LeftOut {
        catalog.drafts.extend(draft_releases);
    }
    if packages.is_empty() && !introductions.is_empty() {
        packages.push(Package {
            name: None,
            sections: Vec::new(),
        });
    }

    // A note belongs to the first project that has one of its sections, or else to the folder's first.
    let projects: Vec<_> = (catalog.projects.len()..)
        .map(ProjectId::new)
        .zip(packages)
        .collect();
    let mut owners: HashMap<NoteId, ProjectId> = HashMap::default();
    for (project, package) in &projects {
        for (note, _) in &package.sections {
            owners.entry(*note).or_insert(*project);
        }
    }
    let first_project = projects.first().map(|(id, _)| *id);
    let owner = |note: NoteId| owners.get(&note).copied().or(first_project);

    let first_release = catalog.releases.len();
    for (id, package) in projects {
        let own: Vec<_> = introductions
            .iter()
            .copied()
            .filter(|&(note, _)| owner(note) == Some(id))
            .collect();
        let mut project = project(folder, package.name, &own, repository.clone());
        let expected = expected_schemes(folder, shared, &project);
        let (numbering, doubt) = numbering::of(&package.sections, &folder.config, &expected);
        project.numbering = numbering;
        if let Some((note, warning)) = doubt {
            let (_, note) = files[note.index() - files[0].0.index()];
            diagnostics.push(warning.in_file(&note.name));
        }
        add_project(catalog, project, package.sections);
    }
    let mut releases: HashMap<NoteId, Vec<ReleaseId>> = HashMap::default();
    for id in (first_release..catalog.releases.len()).map(ReleaseId::new) {
        for (note, _) in &catalog.releases[id].sections {
            releases.entry(*note).or_default().push(id);
        }
    }
    for (id, note) in files {
        if note.content.shown_records(drafts).is_some() {
            catalog.data.push(DataFile {
                note: id,
                stem: note.stem.clone(),
                folder: folder.name.clone(),
            });
        }
        catalog.notes.push(NoteFile {
            name: note.name.clone(),
            content: Arc::clone(&note.content),
            project: owner(id),
            releases: releases.remove(&id).unwrap_or_default(),
        });
    }
}

/// Those of the ecosystems in which advisories have the project, and then those of its manifests.
fn expected_schemes(
    folder: &FolderInput,
    shared: &[&FolderInput],
    project: &Project,
) -> Vec<Scheme> {
    let notes = shared.iter().chain([&folder]).flat_map(|it| &it.notes);
    let records = notes.filter_map(|note| note.content.records.as_ref());
    let mut schemes = vulnerabilities::schemes_of(project, records);
    schemes.extend(&folder.manifest_schemes);
    schemes
}

/// It has no releases yet, and so no numbering.
fn project(
    folder: &FolderInput,
    package: Option<String>,
    introductions: &[(NoteId, &NoteInput)],
    repository: Option<Repository>,
) -> Project {
    let name = match &package {
        Some(package) => format!("{}/{package}", folder.name),
        None => folder.name.clone(),
    };
    let in_index = introductions
        .iter()
        .rev()
        .find_map(|(_, note)| note.content.title.clone());
    let of_repository = match &repository {
        Some(repository) if name == "main" => Some(repository.name().to_owned()),
        _ => None,
    };
    let title = package
        .clone()
        .or(folder.config.title.clone())
        .or(in_index)
        .or(of_repository);
    Project {
        title: title.unwrap_or_else(|| name.clone()),
        name,
        package,
        folder: folder.name.clone(),
        numbering: Numbering::default(),
        config: folder.config.clone(),
        repository,
        history: folder.history().cloned(),
        introductions: introductions.iter().map(|&(note, _)| note).collect(),
        releases: Vec::new(),
        streams: Vec::new(),
    }
}

fn add_project(catalog: &mut Catalog, mut project: Project, mut sections: Vec<(NoteId, Section)>) {
    let id = catalog.projects.next_id();
    for (_, Section { version, facts, .. }) in &mut sections {
        *version = version.read_in(project.numbering);
        facts.previous = facts
            .previous
            .as_ref()
            .map(|previous| previous.read_in(project.numbering));
    }
    sections.sort_by(|(_, a), (_, b)| a.version.cmp(&b.version));
    let tag_prefix = repository::tag_prefix(&sections);
    for same_version in sections.chunk_by(|(_, a), (_, b)| a.version == b.version) {
        let version = &same_version[0].1.version;
        let stream = stream_for(catalog, (id, &mut project), version);
        let release = catalog.releases.push(merge(
            same_version,
            (id, &project),
            stream,
            tag_prefix.as_deref(),
        ));
        project.releases.push(release);
        if let Some(stream) = stream {
            catalog.streams[stream].releases.push(release);
        }
    }
    catalog.projects.push(project);
}

/// Versions come in order, so a release joins the project's last stream or begins the next.
fn stream_for(
    catalog: &mut Catalog,
    (id, project): (ProjectId, &mut Project),
    version: &Version,
) -> Option<StreamId> {
    if !version.is_numbered() {
        return None;
    }
    let continues = project
        .releases
        .last()
        .is_some_and(|&last| catalog.releases[last].version.series() == version.series());
    if !continues {
        project.streams.push(catalog.streams.push(Stream {
            project: id,
            name: version.stream().into(),
            releases: Vec::new(),
        }));
    }
    project.streams.last().copied()
}

/// One release from all the sections about its version. The first to give a fact is believed.
fn merge(
    sections: &[(NoteId, Section)],
    (id, project): (ProjectId, &Project),
    stream: Option<StreamId>,
    tag_prefix: Option<&str>,
) -> Release {
    let version = sections[0].1.version.clone();
    let mut facts = sections
        .iter()
        .map(|(_, section)| section.facts.clone())
        .reduce(Facts::or)
        .unwrap_or_default();
    facts.unreleased |= !version.is_numbered();
    facts.draft = sections.iter().all(|(_, section)| section.facts.draft);
    let by_strength = [
        &facts.repository,
        &project.config.repository,
        &facts.home,
        &project.repository,
    ];
    let repository = by_strength
        .into_iter()
        .flatten()
        .next()
        .map(|repository| repository.seen_from(project.repository.as_ref()));
    Release {
        project: id,
        stream,
        version,
        facts,
        repository,
        tag: repository::tag(sections, tag_prefix),
        sections: sections.to_vec(),
    }
}

#[cfg(test)]
mod tests {
    use crate::link::testing::catalog;

    #[test]
    fn releases_are_in_version_order_and_in_streams() {
        let catalog = catalog("## 1.1.0\n## Unreleased\n## 1.0.10\n## 1.0.2\n");
        let releases = catalog.releases.rows().iter().map(|release| {
            (
                release.version.as_str(),
                release
                    .stream
                    .map(|stream| catalog.streams[stream].name.as_str()),
            )
        });
        let expected = [
            ("1.0.2", Some("1.0")),
            ("1.0.10", Some("1.0")),
            ("1.1.0", Some("1.1")),
            ("unreleased", None),
        ];
        assert_eq!(releases.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn sections_of_one_version_are_one_release() {
        let catalog = catalog("## 1.0.0\n- a\n## 0.9.0\n## v1.0.0 - 2024-01-02\n- b\n");
        let [_, release] = catalog.releases.rows() else {
            panic!("there are two versions")
        };
        assert_eq!(
            (release.sections.len(), release.facts.date),
            (2, "2024-01-02".parse().ok())
        );
    }
}
