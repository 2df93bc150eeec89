//! Adds what `import git` wrote to the sections of the checkout: the notes that only tags have, and the tags themselves.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use super::{dates, untagged};
use crate::link::packages::Package;
use crate::link::{DraftRelease, NoteId, NoteInput};
use crate::model::diagnostic::Diagnostic;
use crate::model::history::History;
use crate::model::notes::{Rule, Section};
use crate::model::version::Version;

/// The sections of a package, with a way to those of one version.
#[derive(Default)]
pub struct Sections {
    all: Vec<(NoteId, Section)>,
    by_numbers: BTreeMap<Vec<u64>, Vec<usize>>,
    /// Whether the checkout has any.
    is_published: bool,
}

pub type Packages = BTreeMap<Option<String>, Sections>;

/// What is imported comes last, so the checkout's own facts outrank it. A draft keeps all of it out of the site.
pub fn add_imports(
    packages: &mut Vec<Package>,
    notes: &[(NoteId, &NoteInput)],
    history: Option<(NoteId, &NoteInput)>,
    drafts: &[DraftRelease],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let from_tags = notes.iter().find(|(_, it)| it.content.is_from_tags);
    if from_tags.is_none() && history.is_none() {
        return;
    }
    let record = history.and_then(|(_, it)| it.content.history.as_deref());
    let mut all = Packages::new();
    for mut package in packages.drain(..) {
        record.inspect(|it| leave_out_other_packages(&mut package, it));
        let sections = all.entry(package.name).or_default();
        sections.is_published = package.sections.iter().any(|(_, it)| !it.facts.draft);
        package
            .sections
            .into_iter()
            .for_each(|it| sections.push(it));
    }
    let name_of = |id: NoteId| {
        notes
            .iter()
            .find(|it| it.0 == id)
            .map_or("", |it| &it.1.name)
    };
    for &(id, note) in from_tags.into_iter().chain(&history) {
        for section in &note.content.sections {
            let own = all.entry(section.package.clone()).or_default();
            if own.is_of_draft(section, drafts) {
                continue;
            }
            if note.content.is_from_tags {
                own.add_notes(id, section);
            } else {
                let warnings = own.add_tag(id, section).into_iter();
                diagnostics.extend(warnings.map(|(note, it)| it.in_file(name_of(note))));
            }
        }
    }
    if let Some(record) = record {
        untagged::mark(&mut all, record);
        let warnings = dates::correct(&mut all, record).into_iter();
        diagnostics.extend(warnings.map(|(note, it)| it.in_file(name_of(note))));
    }
    let with_sections = all.into_iter().filter(|(_, it)| !it.all.is_empty());
    packages.extend(with_sections.map(|(name, it)| Package {
        name,
        sections: it.all,
    }));
}

/// Takes out the versions that a heading names for other packages.
fn leave_out_other_packages(package: &mut Package, history: &History) {
    let mut others = HashSet::default();
    for tag in history
        .tags
        .iter()
        .filter(|it| it.package == package.name && !it.beside.is_empty())
    {
        let own = package
            .sections
            .iter()
            .filter(|(_, it)| it.version.precedence(&tag.version).is_eq());
        for (note, section) in own {
            others.extend(
                tag.beside
                    .iter()
                    .map(|version| (*note, section.line, version.as_str())),
            );
        }
    }
    package
        .sections
        .retain(|(note, it)| !others.contains(&(*note, it.line, it.version.as_str())));
}

impl Sections {
    fn push(&mut self, section: (NoteId, Section)) {
        self.by_numbers
            .entry(key(&section.1.version))
            .or_default()
            .push(self.all.len());
        self.all.push(section);
    }

    fn places_of(&self, version: &Version) -> Vec<usize> {
        let places = self
            .by_numbers
            .get(&key(version))
            .into_iter()
            .flatten()
            .copied();
        places
            .filter(|&at| self.all[at].1.version.precedence(version).is_eq())
            .collect()
    }

    /// Those of the notes come before that of the tag.
    pub fn of(&self, version: &Version) -> impl Iterator<Item = &(NoteId, Section)> {
        self.places_of(version).into_iter().map(|at| &self.all[at])
    }

    pub fn change(&mut self, version: &Version, mut change: impl FnMut(NoteId, &mut Section)) {
        for at in self.places_of(version) {
            let (note, section) = &mut self.all[at];
            change(*note, section);
        }
    }

    fn is_of_draft(&self, section: &Section, drafts: &[DraftRelease]) -> bool {
        let owns = |draft: &DraftRelease| {
            draft.owns_tag(
                section.package.as_deref(),
                &section.version,
                self.is_published,
            )
        };
        drafts.iter().any(owns) && self.of(&section.version).all(|(_, it)| it.facts.draft)
    }

    /// The notes of the checkout win, also where it got them after the import.
    fn add_notes(&mut self, id: NoteId, section: &Section) {
        if self
            .of(&section.version)
            .all(|(note, it)| *note == id || it.is_pointer())
        {
            self.push((id, section.clone()));
        }
    }

    /// Gives the warnings for notes that call the release unreleased.
    fn add_tag(&mut self, id: NoteId, tag: &Section) -> Vec<(NoteId, Diagnostic)> {
        let (mut own, mut warnings) = (tag.clone(), Vec::new());
        // "1.1: see its branch" stands for a stream, so there the tag has the better name.
        let has_pointer = self
            .of(&tag.version)
            .any(|(_, it)| it.is_pointer() && !it.body.blocks.is_empty());
        self.change(&tag.version, |note, section| {
            if has_pointer || section.version_rule == Rule::NotesAtTag {
                section.version = own.version.clone();
            }
            if section.facts.unreleased && section.facts.status_rule != Some(Rule::Metadata) {
                (section.facts.unreleased, section.facts.status_rule) = (false, Some(Rule::GitTag));
                warnings.push((note, released_after_all(section)));
            }
            (own.version, own.body) = (section.version.clone(), Arc::default());
        });
        self.push((id, own));
        warnings
    }
}

/// The same for 1.2 and 1.2.0.
fn key(version: &Version) -> Vec<u64> {
    let numbers = version.numbers();
    numbers[..numbers
        .iter()
        .rposition(|&it| it > 0)
        .map_or(0, |at| at + 1)]
        .to_vec()
}

fn released_after_all(section: &Section) -> Diagnostic {
    let message = format!(
        "the release notes mark {} as unreleased, but git has a tag for that version",
        section.version
    );
    let remedy = "add the release date or, if the tagged version is not released yet, set `unreleased = true` in the release's metadata";
    Diagnostic::warning(message, remedy).on_line(section.line)
}
