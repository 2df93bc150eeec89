//! Cuts the section of one release out of a file, with the definitions of the links that it uses and nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;

use super::Found;
use super::shelves::Shelf;
use crate::git::Folder;
use crate::model::history::Tag;
use crate::model::history::excerpts::Excerpt;
use crate::model::notes::{Note, Rule, Section};
use crate::model::text::pattern;
use crate::model::version::Version;
use crate::read;

/// A file as some commit has it.
pub struct OldFile<'a> {
    path: &'a str,
    lines: Vec<&'a str>,
    note: Note,
    /// The places of its sections, by the numbers of their versions.
    by_numbers: HashMap<String, Vec<usize>>,
    /// The lines on which a section ends, since another or other text begins.
    ends: BTreeSet<usize>,
    /// The place of the line that defines each label, which is in lower case.
    definitions: BTreeMap<String, usize>,
}

impl<'a> OldFile<'a> {
    pub fn read(path: &'a str, text: &'a str) -> Self {
        let note = read::note_alone(path, text);
        let lines: Vec<_> = text.lines().collect();
        let mut by_numbers: HashMap<_, Vec<_>> = HashMap::default();
        for (at, section) in note.sections.iter().enumerate() {
            by_numbers
                .entry(super::plain_numbers(&section.version).into())
                .or_default()
                .push(at);
        }
        let labels = lines
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(at, line)| Some((label_defined_by(line)?, at)));
        Self {
            path,
            ends: note
                .sections
                .iter()
                .map(|it| it.line)
                .chain(note.ends.iter().copied())
                .collect(),
            definitions: labels.collect(),
            by_numbers,
            lines,
            note,
        }
    }

    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.note.sections.iter().map(|it| &it.version)
    }

    pub fn notes_of(&self, tag: &Tag, shelf: &Shelf, folder: &Folder) -> Option<Found> {
        let project = folder.project_of(tag);
        let numbering = folder.numbering_of(project);
        let names_the_package = |name: &str| match &tag.package {
            Some(package) => package.rsplit('/').next() == name.rsplit('/').next(),
            None => folder.own_names().any(|own| {
                name.rsplit('/')
                    .next()
                    .is_some_and(|it| it.eq_ignore_ascii_case(own))
            }),
        };
        let places = self.by_numbers.get(super::plain_numbers(&tag.version))?;
        let section = places
            .iter()
            .map(|&at| &self.note.sections[at])
            .find(|it| {
                it.version
                    .read_in(numbering)
                    .precedence(&tag.version)
                    .is_eq()
                    && it.version_rule != Rule::DateAsHeading
                    && (shelf.component.is_some()
                        || it.package.as_deref().is_none_or(names_the_package))
            })?;
        if section.facts.draft || self.note.is_draft || self.is_shared_with_a_later_patch(section) {
            return None;
        }
        let of_checkout = folder.release(project, &tag.version).map(|it| &it.version);
        let excerpt = Excerpt {
            date: section.facts.date,
            package: tag.package.clone(),
            path: self.path.into(),
            syntax: self.note.dialect.replace(' ', "-"),
            text: self.text_of(section),
            ..Excerpt::new(of_checkout.unwrap_or(&tag.version).clone(), &tag.name)
        };
        let again = read::excerpt_alone(&excerpt);
        if std::env::var("DBG").is_ok()
            && !again
                .as_ref()
                .is_some_and(|it| has_same_changes(it, section))
        {
            eprintln!(
                "DIFF {} {} {:?} {}",
                tag.name,
                self.path,
                again.as_ref().map(|it| it.body.entries().count()),
                section.body.entries().count()
            );
        }
        has_same_changes(&again?, section).then(|| Found {
            is_pointer: section.is_pointer(),
            excerpt: Excerpt {
                component: shelf.component.clone(),
                ..excerpt
            },
        })
    }

    /// Under "1.2.3 and 1.2.4", only the last surely has every change.
    fn is_shared_with_a_later_patch(&self, section: &Section) -> bool {
        let is_later = |it: &Section| {
            it.version.series() == section.version.series()
                && it.version > section.version
                && !it.version.has_numbers_of(&section.version)
        };
        Arc::strong_count(&section.body) > 1
            && self
                .note
                .sections
                .iter()
                .any(|it| Arc::ptr_eq(&it.body, &section.body) && is_later(it))
    }

    fn text_of(&self, section: &Section) -> String {
        let end = self
            .ends
            .range(section.line + 1..)
            .next()
            .map_or(self.lines.len(), |line| line - 1);
        let mut own = self.lines.get(section.line - 1..end).unwrap_or_default();
        while let [above @ .., last] = own
            && ends_no_text(above.last().unwrap_or(&""), last)
        {
            own = above;
        }
        let mut text = own.join("\n") + "\n";
        let (first, last) = (section.line - 1, section.line + own.len() - 1);
        let used: BTreeSet<_> = labels_in(&text)
            .filter_map(|it| self.definitions.get(&it))
            .collect();
        let elsewhere: Vec<_> = used
            .into_iter()
            .filter(|at| !(first..last).contains(at))
            .map(|&at| self.lines[at])
            .collect();
        if !elsewhere.is_empty() {
            text += &format!("\n{}\n", elsewhere.join("\n"));
        }
        text
    }
}

/// Some formats spread a release over the whole file, so that its lines alone say something else.
fn has_same_changes(excerpt: &Section, whole: &Section) -> bool {
    let count = |it: &Section| it.body.entries().count();
    count(excerpt) == count(whole) && excerpt.body.blocks.is_empty() == whole.body.blocks.is_empty()
}

/// Whether the last line of a section is none of its text: it is blank, it defines a link, or it opens the next heading.
fn ends_no_text(above: &str, line: &str) -> bool {
    let opens_a_heading =
        pattern!(r"^([-=*_~#+]{3,}|\.\. _[^:]*:|<a (name|id)=[^>]*>(</a>)?|<!--.*-->)\s*$");
    line.trim().is_empty()
        || label_defined_by(line).is_some()
        || (above.trim().is_empty() && opens_a_heading.is_match(line))
}

/// `[label]: URL`, `.. _label: URL`, and AsciiDoc's `:label: value`.
fn label_defined_by(line: &str) -> Option<String> {
    let found = pattern!(r"^(?: {0,3}\[([^\]^][^\]]*)\]:\s*\S+(?:\s+[\x22'(].*)?\s*$|\.\. _`?([^:`]+)`?:\s+\S|:([\w-]+):\s+\S)").captures(line)?;
    Some(found.extract::<1>().1[0].to_lowercase())
}

fn labels_in(text: &str) -> impl Iterator<Item = String> {
    let uses =
        pattern!(r"\[([^\[\]]+)\]|`([^`]+)`_|([\w#@.-]+)_\b|\{([\w-]+)\}").captures_iter(text);
    uses.map(|found| found.extract::<1>().1[0].to_lowercase().replace('\n', " "))
}
