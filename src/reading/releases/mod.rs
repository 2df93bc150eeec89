//! Cuts a document into sections, one for each release, and gives each its version, date and status.

mod dates;
mod headings;
mod predecessor;

use std::sync::Arc;

pub use self::dates::date_of_item;
use self::dates::{FileDates, WrittenDate};
use self::headings::ReleaseHeading;
pub use self::predecessor::read_full_changelog;
use super::{Input, body};
use crate::diagnostic::Diagnostic;
use crate::format::{Document, Node};
use crate::notes::{Body, Facts, Note, Rule, Section};
use crate::release_name::{ReleaseName, Tag};
use crate::slug::anchor;
use crate::text::pattern;

/// The blocks of one release, before they are read.
struct Cut<'a> {
    heading: Option<Node<'a>>,
    name: ReleaseName,
    rule: Rule,
    blocks: Vec<Node<'a>>,
    date: Option<WrittenDate<'a>>,
}

/// Reads the releases of `document`, looking for their headings down to level `deepest`.
/// `read_body` reads the blocks of one. `None` when nothing names a version.
pub fn read(
    input: &Input,
    document: &Document,
    deepest: u8,
    read_body: impl Fn(&[Node], &mut Facts) -> Body,
) -> Option<Note> {
    let blocks = document.blocks();
    let outside = name_outside_text(input);
    let mut note = Note::default();
    let headings = headings::find(
        input,
        &blocks,
        deepest,
        outside.as_ref().map(|(name, _)| name),
        &mut note.diagnostics,
    );
    let preamble = &blocks[..headings.first().map_or(0, |first| first.block)];
    let mut cuts = cut_at(&blocks, headings);
    if cuts.is_empty() {
        let (name, rule) = outside?;
        cuts.push(Cut::new(None, name, rule, blocks.clone()));
    }

    let introduction: Vec<_> = preamble
        .iter()
        .copied()
        .filter(|block| !is_title_of_file(block))
        .collect();
    if let [only] = &mut cuts[..] {
        only.blocks.splice(0..0, introduction);
    } else {
        let body = body::prose_only(&introduction, input.markup());
        if !body.blocks.is_empty() {
            note.introduction = Some(body);
        }
    }

    let dates = FileDates::new(
        input,
        preamble,
        cuts.iter().map(|cut| cut.date.as_ref()).collect(),
    );
    for cut in cuts {
        let mut facts = cut.facts_in_heading();
        let body = Arc::new(read_body(&cut.blocks, &mut facts));
        if !cut.name.unreleased {
            note.diagnostics.extend(dates.settle(
                cut.name.version(),
                cut.date.as_ref(),
                &mut facts,
            ));
        }
        if facts.previous.as_ref() == Some(cut.name.version()) {
            (facts.previous, facts.previous_rule) = (None, None);
        }
        note.sections.extend(cut.into_sections(&facts, &body));
    }
    Some(note)
}

/// The note of a file in which nothing names a version.
pub fn no_version() -> Note {
    let remedy = "begin it with a heading such as `# 1.2.0`, name it `1.2.0.md`, \
        or set `version = \"1.2.0\"` in its front matter or sidecar";
    let warning = Diagnostic::warning("no version found, so this note is not published", remedy);
    Note {
        diagnostics: vec![warning.on_line(1)],
        ..Note::default()
    }
}

/// The version by metadata, a title in metadata, the file's name or its folder's.
pub fn name_outside_text(input: &Input) -> Option<(ReleaseName, Rule)> {
    if let Some(stated) = &input.metadata.version {
        return Some((ReleaseName::of(stated.0.version.clone()), Rule::Metadata));
    }
    if let Some(name) = input.metadata.title.as_deref().and_then(ReleaseName::parse) {
        return Some((name, Rule::TitleInMetadata));
    }
    let stem = input
        .name
        .rsplit_once('.')
        .map_or(input.name, |(stem, _)| stem);
    let file_then_folder = stem.rsplit('/').take(2);
    file_then_folder
        .filter_map(ReleaseName::from_file_name)
        .map(|name| (name, Rule::FileName))
        .next()
}

fn cut_at<'a>(blocks: &[Node<'a>], headings: Vec<ReleaseHeading>) -> Vec<Cut<'a>> {
    let ends: Vec<_> = headings
        .iter()
        .skip(1)
        .map(|next| next.block)
        .chain([blocks.len()])
        .collect();
    let mut cuts = Vec::new();
    for (
        ReleaseHeading {
            block, name, rule, ..
        },
        end,
    ) in headings.into_iter().zip(ends)
    {
        cuts.push(Cut::new(
            Some(blocks[block]),
            name,
            rule,
            blocks[block + 1..end].to_vec(),
        ));
    }
    cuts
}

/// A heading that only says "Changelog" titles the file, and the site has titles of its own.
fn is_title_of_file(block: &Node) -> bool {
    let title = pattern!(r"(?i)^\W*(change ?log|changes|release notes|releases|history|news)\W*$");
    block.is_heading() && title.is_match(&block.plain())
}

impl<'a> Cut<'a> {
    fn new(
        heading: Option<Node<'a>>,
        name: ReleaseName,
        rule: Rule,
        mut blocks: Vec<Node<'a>>,
    ) -> Self {
        let date = match name.date.zip(heading) {
            Some((reading, node)) => Some(WrittenDate {
                reading,
                node,
                rule: Rule::Heading,
            }),
            None => dates::take_from_opening(&mut blocks),
        };
        Self {
            heading,
            name,
            rule,
            blocks,
            date,
        }
    }

    /// What the heading says through its words, its markup and its links.
    fn facts_in_heading(&self) -> Facts {
        let mut facts = Facts {
            unreleased: self.name.unreleased,
            yanked: self.name.yanked,
            ..Facts::default()
        };
        if facts.unreleased || facts.yanked {
            facts.status_rule = Some(self.rule);
        }
        let Some(heading) = self.heading else {
            return facts;
        };
        if heading.is_struck_through() {
            (facts.yanked, facts.status_rule) = (true, Some(Rule::StruckThrough));
        }
        predecessor::read_links_of_heading(&heading, &mut facts);
        if self.says_more_than_its_version() {
            facts.title = Some(heading.plain().trim().to_owned());
        }
        facts
    }

    fn says_more_than_its_version(&self) -> bool {
        let name = &self.name;
        let status_words = usize::from(name.yanked || name.unreleased);
        name.version().is_numbered() && (!name.lead.is_empty() || name.trail.len() > status_words)
    }

    /// One for each version that its heading names.
    fn into_sections(self, facts: &Facts, body: &Arc<Body>) -> impl Iterator<Item = Section> {
        self.name
            .tags
            .into_iter()
            .map(move |Tag { package, version }| Section {
                version,
                version_rule: self.rule,
                package,
                line: self.heading.map_or(1, |heading| heading.line()),
                anchor: self.heading.map(|heading| anchor(&heading.plain())),
                facts: facts.clone(),
                body: Arc::clone(body),
            })
    }
}

/// The value that all of `values` have.
fn the_one<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    if values.all(|value| value == first) {
        Some(first)
    } else {
        None
    }
}
