//! From the text of one file to the releases in it. Nothing here does I/O or depends on another file.

mod body;
mod dialect;
mod entry;
mod heading;
mod markup;
mod metadata;
mod outline;
mod pasted;
mod repeats;
mod title;

pub use self::markup::reference_in;
pub use self::metadata::Metadata;
pub use self::repeats::Repeats;
pub use self::title::comparable;
use crate::config::Tracker;
use crate::diagnostic::{Diagnostic, Result};
use crate::notes::{Body, Notes};

/// A file, and what its surroundings say about it.
pub struct Input<'a> {
    /// Its path inside its project's folder.
    pub name: &'a str,
    pub text: &'a str,
    pub sidecar: &'a Metadata,
    pub trackers: &'a [Tracker],
    pub repeats: &'a Repeats,
}

/// What a file holds. Diagnostics have their line, and leave naming the file to the caller.
#[derive(Debug, Default)]
pub struct Parsed {
    pub dialect: &'static str,
    pub releases: Vec<Notes>,
    /// Text that belongs to no release: an `_index.md`, or what stands above the first of many releases.
    pub introduction: Option<Body>,
    /// The title that an `_index.md` gives its site or project.
    pub title: Option<String>,
    /// Whether metadata stated the version.
    pub states_version: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads a file of release notes.
pub fn notes(input: &Input) -> Parsed {
    read_notes(input).unwrap_or_else(Parsed::failed)
}

/// Reads an `_index.md`.
pub fn introduction(input: &Input) -> Parsed {
    read_introduction(input).unwrap_or_else(Parsed::failed)
}

fn read_notes(input: &Input) -> Result<Parsed> {
    let (front_matter, text) = metadata::split_front_matter(input.text)?;
    let metadata = input.sidecar.clone().or(front_matter);
    let input = Input { text: &text, sidecar: &metadata, ..*input };
    let dialect = dialect::choose(&input);
    let mut parsed = (dialect.read)(&input)?;
    parsed.dialect = dialect.name;
    parsed.states_version = metadata.version.is_some();
    metadata.apply(&mut parsed);
    Ok(parsed)
}

fn read_introduction(input: &Input) -> Result<Parsed> {
    let (front_matter, text) = metadata::split_front_matter(input.text)?;
    let document = markup::Document::parse(&text, input.trackers)?;
    let mut blocks = document.blocks();
    let heading = blocks.first().filter(|block| block.heading_level() == Some(1)).map(markup::Node::plain);
    if heading.is_some() && (front_matter.title.is_none() || front_matter.title == heading) {
        blocks.remove(0);
    }
    let introduction = Some(body::prose_only(&blocks));
    Ok(Parsed { dialect: "introduction", introduction, title: front_matter.title.or(heading), ..Parsed::default() })
}

impl Parsed {
    pub fn failed(diagnostic: Diagnostic) -> Self {
        Self { dialect: "unread", diagnostics: vec![diagnostic], ..Self::default() }
    }
}

#[cfg(test)]
mod tests;
