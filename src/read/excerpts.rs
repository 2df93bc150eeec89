//! Reads the notes that `import git` took from tags, as one note with a section for each.

use rayon::prelude::*;

use super::markup::AtTag;
use super::{Input, Metadata, Origin, format};
use crate::model::diagnostic::Result;
use crate::model::history::excerpts::{Excerpt, Excerpts};
use crate::model::notes::{Note, Rule, Section};
use crate::model::reference::Repository;

pub fn read(input: &Input) -> Result<Note> {
    let (excerpts, first_lines) = Excerpts::parse(input.text)?;
    let repository = input
        .settings
        .repository
        .as_ref()
        .or(excerpts.repository.as_ref());
    let sections = excerpts
        .all
        .par_iter()
        .zip(first_lines)
        .filter_map(|(excerpt, line)| {
            Some(Section {
                line,
                ..section(excerpt, repository, input)?
            })
        });
    Ok(Note {
        dialect: "notes from tags",
        sections: sections.collect(),
        is_from_tags: true,
        ..Note::default()
    })
}

/// What is wrong with its text is not reported, since no one can mend a tag.
pub fn section(
    excerpt: &Excerpt,
    repository: Option<&Repository>,
    around: &Input,
) -> Option<Section> {
    let note = super::note(&Input {
        name: &excerpt.path,
        text: &excerpt.text,
        metadata: &Metadata::of_release(excerpt.version.clone()),
        origin: Origin {
            component: excerpt.component.as_deref(),
            syntax: format::syntax_named(&excerpt.syntax),
            at_tag: Some(AtTag {
                repository,
                tag: &excerpt.tag,
                path: &excerpt.path,
            }),
        },
        ..*around
    });
    let mut section = note.sections.into_iter().next()?;
    section.facts.set_date(excerpt.date, Rule::NotesAtTag);
    section.facts.unreleased = false;
    Some(Section {
        version: excerpt.version.clone(),
        version_rule: Rule::NotesAtTag,
        package: excerpt.package.clone(),
        ..section
    })
}
