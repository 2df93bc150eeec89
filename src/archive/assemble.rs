//! Sorts what the files say into projects, streams and releases.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::{
    Archive, Note, NoteId, NoteSource, Part, Project, ProjectId, ProjectSource, Release, ReleaseId,
    Stream, StreamId,
};
use crate::config::ProjectConfig;
use crate::diagnostic::Diagnostic;
use crate::notes::{Drafts, Notes};
use crate::reference::Repository;
use crate::slug::Slugs;
use crate::text::pattern;

/// One release as one note tells it.
type Telling = (NoteId, Notes);

impl Archive {
    pub(super) fn assemble(
        &mut self,
        projects: Vec<ProjectSource>,
        introduction: Option<NoteSource>,
        drafts: Drafts,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let introduction = introduction.map(|source| self.add_note(source, diagnostics));
        self.introduction =
            introduction.filter(|&note| self[note].parsed.shown_introduction(drafts).is_some());
        let mut slugs = Slugs::reserving(&["index.html"]);
        for ProjectSource {
            name,
            config,
            notes,
        } in projects
        {
            warn_of_guessed_versions(&notes, diagnostics);
            let mut tellings = Vec::new();
            let mut ids = Vec::new();
            for source in notes {
                let (parsed, folder) = (Arc::clone(&source.parsed), package_folder(&source));
                let note = self.add_note(source, diagnostics);
                let published = parsed.shown_releases(drafts);
                tellings.extend(published.map(|notes| {
                    (
                        note,
                        Notes {
                            package: notes.package.clone().or(folder.clone()),
                            ..notes.clone()
                        },
                    )
                }));
                ids.push(note);
            }
            let repository = config
                .repository
                .clone()
                .or_else(|| evident_repository(&tellings));
            let first = ProjectId::new(self.projects.len());
            for (package, tellings) in by_package(&name, tellings) {
                let name = package
                    .as_ref()
                    .map_or_else(|| name.clone(), |package| format!("{name}/{package}"));
                self.add_project(name, package, &config, repository.clone(), &mut slugs);
                self.add_releases(tellings, diagnostics);
            }
            if self.projects.len() == first.index()
                && ids
                    .iter()
                    .any(|&note| self[note].parsed.shown_introduction(drafts).is_some())
            {
                self.add_project(name, None, &config, repository, &mut slugs);
            }
            if self.projects.len() > first.index() {
                self.introduce(first, ids, drafts);
            }
        }
    }

    fn add_note(&mut self, source: NoteSource, diagnostics: &mut Vec<Diagnostic>) -> NoteId {
        let id = NoteId::new(self.notes.len());
        diagnostics.extend(source.parsed.diagnostics.iter().cloned());
        self.note_ids.insert(source.file.name.clone(), id);
        self.notes.push(Note {
            file: source.file,
            parsed: source.parsed,
            project: None,
            releases: Vec::new(),
            anchors: OnceLock::new(),
        });
        id
    }

    fn add_project(
        &mut self,
        name: String,
        package: Option<String>,
        config: &ProjectConfig,
        repository: Option<Repository>,
        slugs: &mut Slugs,
    ) {
        let by_repository = repository
            .as_ref()
            .filter(|_| name == "main")
            .map(|it| it.name().to_owned());
        self.projects.push(Project {
            slug: slugs.claim(&name),
            title: package
                .clone()
                .or_else(|| config.title.clone())
                .or(by_repository)
                .unwrap_or_else(|| name.clone()),
            name,
            package,
            config: config.clone(),
            repository,
            introductions: Vec::new(),
            releases: Vec::new(),
            streams: Vec::new(),
            components: Vec::new(),
            component_ids: HashMap::default(),
        });
    }

    /// Gives the text outside releases to the project of the note's own releases, or else to `first`.
    fn introduce(&mut self, first: ProjectId, mut notes: Vec<NoteId>, drafts: Drafts) {
        notes.sort_by_key(|&note| self[note].parsed.dialect != "introduction");
        for note in notes {
            let project = self[note]
                .releases
                .first()
                .map_or(first, |&release| self[release].project);
            self[note].project = Some(project);
            let parsed = Arc::clone(&self[note].parsed);
            if parsed.shown_introduction(drafts).is_none() {
                continue;
            }
            self[project].introductions.push(note);
            if let Some(title) = parsed
                .title
                .clone()
                .filter(|_| self[project].config.title.is_none() && self[project].package.is_none())
            {
                self[project].title = title;
            }
        }
    }

    /// Adds releases to the last project. What tells of the same version is merged.
    fn add_releases(&mut self, mut tellings: Vec<Telling>, diagnostics: &mut Vec<Diagnostic>) {
        let project = ProjectId::new(self.projects.len() - 1);
        let mut slugs = Slugs::default();
        tellings.sort_by(|a, b| a.1.version.cmp(&b.1.version));
        for same in tellings.chunk_by(|a, b| a.1.version == b.1.version) {
            diagnostics.extend(self.disagreement(same));
            let id = ReleaseId::new(self.releases.len());
            let version = same[0].1.version.clone();
            let mut facts = same
                .iter()
                .map(|(_, notes)| notes.facts.clone())
                .reduce(crate::notes::Facts::or)
                .unwrap_or_default();
            facts.unreleased |= !version.is_numbered();
            facts.draft = same.iter().all(|(_, notes)| notes.facts.draft);
            let configured = self[project].config.repository.as_ref();
            let repository = facts
                .repository
                .as_ref()
                .or(configured)
                .or(facts.home.as_ref())
                .or(self[project].repository.as_ref())
                .cloned();
            let stream = version
                .is_numbered()
                .then(|| self.join_stream(project, id, &same[0].1));
            same.iter()
                .for_each(|&(note, _)| self[note].releases.push(id));
            self[project].releases.push(id);
            self.releases.push(Release {
                project,
                stream,
                slug: slugs.claim(version.as_str()),
                version,
                facts,
                repository,
                parts: parts(same),
                lines: Vec::new(),
                parent: None,
                has_gap: false,
                successors: Vec::new(),
                descent: 0..0,
            });
        }
    }

    fn join_stream(&mut self, project: ProjectId, release: ReleaseId, notes: &Notes) -> StreamId {
        let current = self[project].streams.last().copied();
        let stream = current
            .filter(|&it| self[self[it].releases[0]].version.series() == notes.version.series())
            .unwrap_or_else(|| {
                let stream = StreamId::new(self.streams.len());
                self.streams.push(Stream {
                    project,
                    name: notes.version.stream().into(),
                    releases: Vec::new(),
                    entrances: Vec::new(),
                });
                self[project].streams.push(stream);
                stream
            });
        self[stream].releases.push(release);
        stream
    }

    fn disagreement(&self, same: &[Telling]) -> Option<Diagnostic> {
        let mut dated = same
            .iter()
            .filter_map(|(note, notes)| Some((*note, notes, notes.facts.date?)));
        let (first, _, date) = dated.next()?;
        let (note, notes, other) =
            dated.find(|&(note, _, other)| other != date && note != first)?;
        let message = format!(
            "{} is dated {other} here and {date} in {}, which is used",
            notes.version, self[first].file.name
        );
        let remedy = "make the dates agree; if these are two packages, set `package` in each note's metadata";
        Some(
            Diagnostic::warning(message, remedy)
                .in_file(&self[note].file.name)
                .on_line(notes.line),
        )
    }
}

fn parts(same: &[Telling]) -> Vec<Part> {
    let part = |lines: &mut u32, (note, notes): &Telling| {
        let first_line = std::mem::replace(lines, *lines + notes.body.entries().count() as u32);
        Some(Part {
            note: *note,
            body: Arc::clone(&notes.body),
            anchor: notes.anchor.clone(),
            first_line,
        })
    };
    same.iter().scan(0, part).collect()
}

/// In a monorepo, `cart/CHANGELOG.md` is the changelog of the package `cart`.
fn package_folder(source: &NoteSource) -> Option<String> {
    let folder = pattern!(r"(?i)([^/]+)/(changelog|changes|history|news|releases)\.\w+$")
        .captures(&source.inner)?;
    Some(folder[1].to_owned()).filter(|name| !pattern!(r"[0-9]\.[0-9]|^v?[0-9]|^\.").is_match(name))
}

/// Packages become projects of their own, unless one name on all versions is only a prefix of the tags.
fn by_package(project: &str, mut tellings: Vec<Telling>) -> BTreeMap<Option<String>, Vec<Telling>> {
    let mut packages: BTreeMap<_, Vec<Telling>> = BTreeMap::new();
    for (note, mut notes) in tellings.drain(..) {
        let is_project = |package: &String| {
            package.eq_ignore_ascii_case(project) || project.ends_with(&format!("-{package}"))
        };
        packages
            .entry(notes.package.take().filter(|package| !is_project(package)))
            .or_default()
            .push((note, notes));
    }
    let count = packages
        .values()
        .flatten()
        .filter(|(_, notes)| notes.version.is_numbered())
        .count();
    let versions: BTreeSet<_> = packages
        .values()
        .flatten()
        .map(|(_, notes)| &notes.version)
        .filter(|it| it.is_numbered())
        .collect();
    let has_twins = packages.len() > 1 && versions.len() < count;
    if packages.keys().flatten().count() == 1 && !has_twins {
        return BTreeMap::from([(None, packages.into_values().flatten().collect())]);
    }
    packages
}

/// The repository that the notes treat as their own: the one that their tags are in or, failing that, the one
/// that most of their own pull requests are in. A few links among many bare numbers prove nothing.
fn evident_repository(tellings: &[Telling]) -> Option<Repository> {
    let majority = |votes: Vec<Option<&Repository>>| {
        let mut counts: BTreeMap<&Repository, usize> = BTreeMap::new();
        votes
            .iter()
            .flatten()
            .for_each(|&repository| *counts.entry(repository).or_default() += 1);
        let linked: usize = counts.values().sum();
        let (repository, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
        (count * 2 > linked && count * 10 >= votes.len()).then(|| repository.clone())
    };
    majority(
        tellings
            .iter()
            .filter_map(|(_, notes)| notes.facts.home.as_ref())
            .map(Some)
            .collect(),
    )
    .or_else(|| {
        // Sections that name their own repositories say nothing of the project's.
        let bodies = tellings
            .iter()
            .map(|(_, notes)| &notes.body)
            .filter(|body| body.headings().all(|it| it.components.is_empty()));
        majority(
            bodies
                .flat_map(|body| body.entries())
                .filter_map(|entry| Some(entry.pull_request.as_ref()?.repository.as_ref()))
                .collect(),
        )
    })
}

/// Among posts that state their version, one that does not may be about something else.
fn warn_of_guessed_versions(notes: &[NoteSource], diagnostics: &mut Vec<Diagnostic>) {
    let (stated, guessed): (Vec<_>, Vec<_>) = notes
        .iter()
        .filter(|it| it.parsed.releases.len() == 1)
        .partition(|it| it.parsed.states_version);
    if stated.len() >= 5 * guessed.len() {
        diagnostics.extend(guessed.into_iter().filter(|it| it.parsed.releases[0].anchor.is_none()).map(|note| {
            let message = format!(
                "read as release {} by its title or name, while the notes beside it state their version",
                note.parsed.releases[0].version
            );
            Diagnostic::warning(message, "set `version`, or `package` if it is about another product")
                .in_file(&note.file.name)
                .on_line(1)
        }));
    }
}
