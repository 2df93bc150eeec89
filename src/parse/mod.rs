//! From the text of one file to the releases in it. Nothing here does I/O or depends on another file.

mod body;
mod dialect;
mod entry;
mod front_matter;
mod heading;
mod limits;
mod markup;
mod metadata;
mod outline;
mod pasted;
mod repeats;
mod swallowed;
mod title;

pub use self::front_matter::has_draft_mark;
pub use self::markup::reference_in;
pub use self::metadata::Metadata;
pub use self::repeats::Repeats;
pub use self::title::comparable;
use crate::config::Tracker;
use crate::diagnostic::{Diagnostic, Result};
use crate::notes::{Body, Drafts, Link, Notes};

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
    /// Whether the whole file is a draft or, if it cannot be read, seems to be one.
    pub is_draft: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads a file of release notes.
pub fn notes(input: &Input) -> Parsed {
    read_with_metadata(input, read_notes)
}

/// Reads an `_index.md`.
pub fn introduction(input: &Input) -> Parsed {
    read_with_metadata(input, read_introduction)
}

/// Gives `read` the text without its front matter, and the front matter under the sidecar.
fn read_with_metadata(input: &Input, read: fn(&Input) -> Result<Parsed>) -> Parsed {
    let attempt = || {
        limits::refuse_too_many_elements(input.text)?;
        let (front_matter, text) = front_matter::split(input.text)?;
        let metadata = input.sidecar.clone().or(front_matter);
        if !dialect::is_json(input) {
            front_matter::refuse_unread_draft_mark(input.text, &metadata)?;
        }
        let parsed = read(&Input {
            text: &text,
            sidecar: &metadata,
            ..*input
        })?;
        Ok(Parsed {
            is_draft: metadata.is_draft(),
            ..parsed
        })
    };
    attempt().unwrap_or_else(|error| Parsed {
        is_draft: input.sidecar.is_draft() || has_draft_mark(input.text),
        ..Parsed::failed(error)
    })
}

fn read_notes(input: &Input) -> Result<Parsed> {
    let dialect = dialect::choose(input);
    let mut parsed = (dialect.read)(input)?;
    limits::refuse_too_many_changes(&parsed)?;
    parsed.dialect = dialect.name;
    parsed.states_version = input.sidecar.version.is_some();
    input.sidecar.apply(&mut parsed);
    Ok(parsed)
}

fn read_introduction(input: &Input) -> Result<Parsed> {
    let document = markup::Document::parse(input.text, input.trackers)?;
    let mut blocks = document.blocks();
    let stated = input.sidecar.title.clone();
    let heading = blocks
        .first()
        .filter(|block| block.heading_level() == Some(1))
        .map(markup::Node::plain);
    if heading.is_some() && (stated.is_none() || stated == heading) {
        blocks.remove(0);
    }
    Ok(Parsed {
        dialect: "introduction",
        introduction: Some(body::prose_only(&blocks)),
        title: stated.or(heading.map(|heading| crate::text::one_line(&heading).into_owned())),
        diagnostics: swallowed::unclosed_blocks(&document),
        ..Parsed::default()
    })
}

impl Parsed {
    pub fn failed(diagnostic: Diagnostic) -> Self {
        Self {
            dialect: "unread",
            diagnostics: vec![diagnostic],
            ..Self::default()
        }
    }

    pub fn has_drafts(&self) -> bool {
        self.is_draft || self.releases.iter().any(|notes| notes.facts.draft)
    }

    pub fn shown_releases(&self, drafts: Drafts) -> impl Iterator<Item = &Notes> {
        self.releases
            .iter()
            .filter(move |notes| drafts == Drafts::Shown || !notes.facts.draft)
    }

    /// The text above releases is shown only with one of them.
    pub fn shown_introduction(&self, drafts: Drafts) -> Option<&Body> {
        let is_shown = if self.releases.is_empty() {
            drafts == Drafts::Shown || !self.is_draft
        } else {
            self.shown_releases(drafts).next().is_some()
        };
        if is_shown {
            self.introduction.as_ref()
        } else {
            None
        }
    }

    /// The target and the line of each relative link in the text that is shown.
    pub fn local_links(&self, drafts: Drafts) -> impl Iterator<Item = (&str, usize)> {
        let bodies = self
            .shown_releases(drafts)
            .map(|notes| &*notes.body)
            .chain(self.shown_introduction(drafts));
        bodies
            .flat_map(Body::texts)
            .flat_map(|rich| rich.links())
            .filter_map(|link| match link {
                Link::Local { target, line } => Some((target.as_str(), *line)),
                _ => None,
            })
    }
}

#[cfg(test)]
mod tests;
