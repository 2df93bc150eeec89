//! Cuts the section of one release out of a file, with the definitions of the links that it uses and nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;

use super::Found;
use super::shelves::Shelf;
use crate::git::Folder;
use crate::model::date::are_close;
use crate::model::history::Tag;
use crate::model::history::excerpts::Excerpt;
use crate::model::notes::{Note, Rule, Section};
use crate::model::text::last_part;
use crate::model::text::pattern;
use crate::model::version::Version;
use crate::read;

/// A file as some commit has it.
pub struct OldFile<'a> {
    path: &'a str,
    lines: Vec<&'a str>,
    note: Note,
    /// The words that most of its headings have before their version.
    usual_product: String,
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
        let mut products: BTreeMap<_, usize> = BTreeMap::new();
        for section in &note.sections {
            *products.entry(&section.product).or_default() += 1;
        }
        let usual_product = products
            .into_iter()
            .max_by_key(|it| it.1)
            .map(|it| it.0.clone());
        Self {
            path,
            usual_product: usual_product.unwrap_or_default(),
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

    /// `commit` is the one that the file is from.
    pub fn notes_of(
        &self,
        tag: &Tag,
        commit: &str,
        shelf: &Shelf,
        folder: &Folder,
    ) -> Option<Found> {
        let project = folder.project_of(tag);
        let numbering = folder.numbering_of(project);
        let places = self.by_numbers.get(super::plain_numbers(&tag.version))?;
        let mut sections: Vec<_> = places.iter().map(|&at| &self.note.sections[at]).collect();
        sections.retain(|it| {
            it.version
                .read_in(numbering)
                .precedence(&tag.version)
                .is_eq()
                && it.version_rule != Rule::DateAsHeading
                && (shelf.component.is_some() || self.is_of_package(it, tag, folder))
        });
        // A section that stayed open after its tag may have taken later changes.
        let stayed_open = |it: &Section| it.facts.unreleased && commit != tag.commit;
        let is_withheld = |it: &&Section| {
            it.facts.draft || stayed_open(it) || self.is_shared_with_a_later_patch(it)
        };
        if sections.is_empty() || self.note.is_draft || sections.iter().any(is_withheld) {
            return None;
        }
        let excerpt = |section: &&Section| {
            let excerpt = Excerpt {
                date: section.facts.date,
                package: tag.package.clone(),
                path: self.path.into(),
                syntax: self.note.dialect.replace(' ', "-"),
                text: self.text_of(section),
                ..Excerpt::new(tag.version.clone(), &tag.name)
            };
            has_same_changes(&read::excerpt_alone(&excerpt)?, section).then(|| Excerpt {
                component: shelf.component.clone(),
                ..excerpt
            })
        };
        Some(Found {
            excerpts: sections.iter().map(excerpt).collect::<Option<_>>()?,
            is_pointer: sections.iter().all(|it| it.is_pointer()),
            is_empty: sections.iter().all(|it| it.body.blocks.is_empty()),
        })
    }

    /// A heading may name another package. Other words before its version may do so too, unless most headings have them
    /// or it has the tag's date.
    fn is_of_package(&self, section: &Section, tag: &Tag, folder: &Folder) -> bool {
        let is_called = |name: &str| {
            last_part(name)
                .eq_ignore_ascii_case(last_part(section.package.as_deref().unwrap_or(name)))
        };
        let is_named = match &tag.package {
            Some(package) => is_called(package),
            None => folder.own_names().any(is_called),
        };
        let has_its_date = section
            .facts
            .date
            .zip(tag.date)
            .is_some_and(|(a, b)| are_close(a, b));
        is_named
            && (section.product.is_empty() || section.product == self.usual_product || has_its_date)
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
