//! Reads files into notes, by their formats and by the conventions that changelogs share.
//!
//! - **In:** the text of one file, and the few settings that reading depends on.
//! - **Out:** one [`Note`].
//! - **Invariant:** a note depends on no other file, so the preview reads only the files that changed. Only `source`
//!   touches the disk.

mod action;
mod advisory;
mod aside;
mod body;
mod bundled;
mod component;
mod damage;
mod dialect;
mod draft_rows;
mod drafts;
mod entry;
mod excerpts;
pub mod format;
pub mod fragments;
mod front_matter;
mod history;
mod limits;
pub mod markup;
mod metadata;
mod passages;
mod records;
mod regression;
mod releases;
mod repeats;
pub mod source;
pub mod stance;
#[cfg(test)]
mod tests;
mod topic;

pub use self::damage::lfs_pointer;
pub use self::metadata::Metadata;
pub use self::repeats::Repeats;
#[cfg(test)]
pub use self::{note_alone as read_text, tests::read_history};
use serde::{Deserialize, Deserializer};

use self::format::{Node, Syntax};
use self::markup::{AtTag, Markup};
use crate::model::config::{ProjectConfig, Tracker};
use crate::model::diagnostic::Result;
use crate::model::history::excerpts::Excerpt;
use crate::model::notes::{Note, Section};
use crate::model::reference::Repository;
use crate::model::release_name::Tag;
use crate::model::text::one_line;
use crate::model::version::Version;

/// The settings of a project that reading depends on. A change of any other has no note read again.
#[derive(Debug, Default)]
pub struct Settings {
    trackers: Vec<Tracker>,
    repository: Option<Repository>,
    changes_from_git: Option<bool>,
    is_tracker_public: bool,
}

impl Settings {
    pub fn of(config: &ProjectConfig) -> Self {
        Self {
            trackers: config.trackers.clone(),
            repository: config.repository.clone(),
            changes_from_git: config.changes_from_git,
            is_tracker_public: config.public_tracker == Some(true),
        }
    }
}

/// A file, and what its surroundings say about it.
pub struct Input<'a> {
    /// Its path inside its project's folder.
    pub name: &'a str,
    pub text: &'a str,
    pub metadata: &'a Metadata,
    pub settings: &'a Settings,
    pub repeats: &'a Repeats,
    /// The releases that are drafts, whose rows in the file's tables are left out.
    pub drafts: &'a [Tag],
    pub origin: Origin<'a>,
}

/// What sets a text apart from a plain file of the site.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    /// The one that all its changes are in.
    pub component: Option<&'a str>,
    /// That of the file which it was taken from.
    pub syntax: Option<&'static Syntax>,
    pub at_tag: Option<AtTag<'a>>,
}

impl<'a> Input<'a> {
    fn markup(&self) -> Markup<'a> {
        Markup {
            trackers: &self.settings.trackers,
            forge: None,
            at_tag: self.origin.at_tag,
            keeps_lines: false,
        }
    }
}

/// Reads a file of release notes, or of data about them.
pub fn note(input: &Input) -> Note {
    records::read(input).unwrap_or_else(|| read_or_fail(input, read_note))
}

/// Reads a note that has no sidecar and no settings.
pub fn note_alone(name: &str, text: &str) -> Note {
    alone(name, text, note)
}

/// Reads what was cut out of a file, as a build will.
pub fn excerpt_alone(excerpt: &Excerpt) -> Option<Section> {
    alone("", "", |input| excerpts::section(excerpt, None, input))
}

fn alone<T>(name: &str, text: &str, read: impl FnOnce(&Input) -> T) -> T {
    read(&Input {
        name,
        text,
        metadata: &Metadata::default(),
        settings: &Settings::default(),
        repeats: &Repeats::default(),
        drafts: &[],
        origin: Origin::default(),
    })
}

/// Reads the notes that `import git` took from tags.
pub fn notes_from_tags(input: &Input) -> Note {
    excerpts::read(input).unwrap_or_else(Note::failed)
}

/// Reads the history that `import git` wrote.
pub fn history(input: &Input) -> Note {
    history::read(input).unwrap_or_else(Note::failed)
}

/// Reads an `_index.md`.
pub fn introduction(input: &Input) -> Note {
    read_or_fail(input, read_introduction)
}

fn read_or_fail(input: &Input, read: fn(&Input) -> Result<Note>) -> Note {
    with_front_matter(input, read).unwrap_or_else(Note::failed)
}

/// Gives `read` the text without its front matter, and the front matter under the sidecar.
fn with_front_matter(input: &Input, read: fn(&Input) -> Result<Note>) -> Result<Note> {
    if let Some(error) = lfs_pointer(input.text) {
        return Err(error);
    }
    limits::refuse_too_many_elements(input.text)?;
    let (front_matter, text) = front_matter::split(input.text)?;
    let metadata = input.metadata.clone().or(front_matter);
    if !format::is_json(input.name) {
        format::lines::refuse_long_lines(input.text)?;
    }
    let mut note = read(&Input {
        text: &text,
        metadata: &metadata,
        ..*input
    })?;
    note.is_draft = metadata.draft.unwrap_or(note.is_draft);
    if !format::is_json(input.name) {
        drafts::refuse_unread_marks(input, &metadata, &note)?;
    }
    note.diagnostics
        .extend(damage::conflict_marker(input.name, input.text));
    Ok(note)
}

fn read_note(input: &Input) -> Result<Note> {
    let dialect = dialect::choose(input);
    let mut note = (dialect.read)(input)?;
    // Until a release is cut, the changelog of a component may be a bare list.
    if note.sections.is_empty()
        && input.origin.component.is_some()
        && input.metadata.version.is_none()
    {
        let metadata = &input
            .metadata
            .clone()
            .or(Metadata::of_release(Version::unreleased()));
        return read_note(&Input { metadata, ..*input });
    }
    limits::refuse_too_many_changes(&note)?;
    if note.dialect.is_empty() {
        note.dialect = dialect.name;
    }
    note.states_version = input.metadata.version.is_some();
    input.metadata.apply(&mut note);
    Ok(note)
}

fn read_introduction(input: &Input) -> Result<Note> {
    let syntax = format::syntax_of(input.name, input.text);
    let text = (syntax.mend)(input.text);
    let document = draft_rows::leave_out((syntax.parse)(&text)?, input.drafts)?;
    let mut blocks = document.blocks();
    let stated = input.metadata.title.clone();
    let heading = blocks
        .first()
        .filter(|block| block.heading_level() == Some(1))
        .map(Node::plain);
    if heading.is_some() && (stated.is_none() || stated == heading) {
        blocks.remove(0);
    }
    let mut note = Note {
        dialect: "introduction",
        introduction: Some(body::prose_only(&blocks, input.markup())),
        bundled_by_release: bundled::by_release(&blocks),
        is_index: true,
        title: stated.or(heading.map(|heading| one_line(&heading).into_owned())),
        diagnostics: (syntax.likely_typos)(&document),
        ..Note::default()
    };
    drafts::apply_marks(&document, &text, &mut note);
    Ok(note)
}

/// Tells a field of JSON that is `null` from one that is absent. It goes with `#[serde(default)]`.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: D,
) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}
