//! Cuts a document into sections, one for each release, and gives each its version, date and status.

mod dates;
mod ends;
mod headings;
mod pattern;
mod predecessor;
pub mod slips;
mod swallowed;

use std::sync::Arc;

use self::dates::{FileDates, WrittenDate};
pub use self::dates::{date_of_block, date_of_item};
use self::headings::ReleaseHeading;
pub use self::predecessor::{code_links, read_full_changelog};
pub use self::swallowed::swallowed_by_code;
use super::{Input, body, bundled};
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::{Body, Facts, Note, Rule, Section};
use crate::model::release_name::{ReleaseName, Tag, is_pending_line, is_yanked_line, says_draft};
use crate::model::slug::forge_anchor;
use crate::model::text::pattern;
use crate::model::version::Version;
use crate::read::format::{Document, Node, stem};

/// A line with the status may follow those with the date and the like.
const MAX_OPENING_BLOCKS: usize = 3;

/// The blocks of one release, before they are read.
struct RawSection<'a> {
    heading: Option<Node<'a>>,
    name: ReleaseName,
    rule: Rule,
    blocks: Vec<Node<'a>>,
    date: Option<WrittenDate<'a>>,
}

/// Reads the releases of `document`, looking for their headings down to level `deepest`.
/// `read_body` reads the blocks of one.
pub fn read(
    input: &Input,
    document: &Document,
    deepest: u8,
    read_body: impl Fn(&[Node], &mut Facts) -> Body,
) -> Note {
    let blocks = document.blocks();
    let outside = name_outside_text(input);
    let mut note = Note {
        bundled_by_release: bundled::by_release(&blocks),
        ..Note::default()
    };
    let (headings, all_headings) = headings::find(
        input,
        &blocks,
        deepest,
        outside.as_ref().map(|(name, _)| name),
        &mut note.diagnostics,
    );
    let mut ends = ends::find(&all_headings, &headings, &blocks, &mut note.diagnostics);
    note.ends = ends.iter().map(|&end| blocks[end].line()).collect();
    ends.extend(headings.iter().map(|heading| heading.block));
    ends.sort_unstable();
    let preamble = &blocks[..ends.first().copied().unwrap_or(0)];
    let mut raw_sections = split_at(&blocks, headings, &ends);
    let introduction: Vec<_> = preamble
        .iter()
        .copied()
        .filter(|block| !is_title_of_file(block))
        .collect();
    match (outside, &mut raw_sections[..]) {
        (None, []) => return no_version(),
        (Some((name, rule)), []) => {
            raw_sections.push(RawSection::new(None, name, rule, blocks.clone()))
        }
        (Some((name, rule)), headed) if opens_with_own_release(&name, &introduction, headed) => {
            raw_sections.insert(0, RawSection::new(None, name, rule, introduction));
        }
        (_, [only]) => only.begin_with(introduction),
        _ => {
            note.introduction = Some(body::prose_only(&introduction, input.markup()))
                .filter(|body| !body.blocks.is_empty())
        }
    }
    mark_open_development(&mut raw_sections, input.text);

    let dates = FileDates::new(
        input,
        preamble,
        raw_sections.iter().map(|raw| raw.date.as_ref()).collect(),
    );
    for raw in raw_sections {
        let mut facts = raw.facts_in_heading();
        let body = Arc::new(read_body(&raw.blocks, &mut facts));
        if !facts.unreleased {
            note.diagnostics.extend(dates.settle(
                raw.name.version(),
                raw.date.as_ref(),
                &mut facts,
            ));
        }
        if facts.previous.as_ref() == Some(raw.name.version()) {
            (facts.previous, facts.previous_rule) = (None, None);
        }
        note.sections.extend(raw.into_sections(&facts, &body));
    }
    note
}

/// The note of a file in which nothing names a version.
pub fn no_version() -> Note {
    let remedy = "begin the file with a heading such as `# 1.2.0`, name the file `1.2.0.md`, \
        or set `version = \"1.2.0\"` in its front matter or metadata file";
    let warning = Diagnostic::warning(
        "no version found in this file, so the file is not published",
        remedy,
    );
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
    let file_then_folder = stem(input.name).rsplit('/').take(2);
    file_then_folder
        .filter_map(ReleaseName::from_file_name)
        .map(|name| (name, Rule::FileName))
        .next()
}

/// "Shop 3.2" lists its own changes first, and its patches follow under headings of their own.
fn opens_with_own_release(
    name: &ReleaseName,
    introduction: &[Node],
    headed: &[RawSection],
) -> bool {
    let own = name.version();
    let is_patch_of_it = |raw: &RawSection| {
        let version = raw.name.version();
        version.series() == own.series() && version > own && !version.has_numbers_of(own)
    };
    introduction.iter().any(lists_changes) && headed.iter().all(is_patch_of_it)
}

/// A table of contents has only links.
fn lists_changes(block: &Node) -> bool {
    block.is_list() && !block.is_only_links()
}

/// An undated `2.0.0-dev` above the other releases is what the main branch calls itself. So is reno's `1.0.0-12`, for
/// twelve commits after 1.0.0, which it writes with a target of that name.
fn mark_open_development(raw_sections: &mut [RawSection], text: &str) {
    let [first @ RawSection { date: None, .. }, _, ..] = raw_sections else {
        return;
    };
    let version = first.name.version().as_str();
    let count = version.rsplit_once('-').map(|(_, count)| count);
    if count.is_some_and(|it| it.parse::<u64>().is_ok()) && text.contains(&format!("_{version}:\n"))
    {
        first.name = ReleaseName::of(Version::unreleased());
    } else if pattern!(r"(?i)[-.](dev0?|snapshot|wip|unreleased)$").is_match(version) {
        first.name.unreleased = true;
    }
}

/// Each release runs up to the next of `ends`.
fn split_at<'a>(
    blocks: &[Node<'a>],
    headings: Vec<ReleaseHeading>,
    ends: &[usize],
) -> Vec<RawSection<'a>> {
    let section = |ReleaseHeading {
                       block, name, rule, ..
                   }| {
        let end = ends.get(ends.partition_point(|&end| end <= block));
        let own = &blocks[block + 1..end.copied().unwrap_or(blocks.len())];
        RawSection::new(Some(blocks[block]), name, rule, own.to_vec())
    };
    headings.into_iter().map(section).collect()
}

/// A heading that only says "Changelog" titles the file, and the site has titles of its own.
fn is_title_of_file(block: &Node) -> bool {
    let title = pattern!(r"(?i)^\W*(change ?log|changes|release notes|releases|history|news)\W*$");
    block.is_heading() && title.is_match(&block.plain())
}

impl<'a> RawSection<'a> {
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

    /// The text above a file's only release is part of it, and may date it.
    fn begin_with(&mut self, mut introduction: Vec<Node<'a>>) {
        if self.date.is_none() && !introduction.first().is_some_and(Node::is_list) {
            self.date = dates::take_from_opening(&mut introduction);
        }
        self.blocks.splice(0..0, introduction);
    }

    /// What the heading says through its words, its markup and its links.
    fn facts_in_heading(&self) -> Facts {
        let mut facts = Facts {
            draft: self.name.draft,
            unreleased: self.name.unreleased,
            yanked: self.name.yanked,
            ..Facts::default()
        };
        if facts.statuses().next().is_some() {
            facts.status_rule = Some(self.rule);
        }
        let opening = self
            .blocks
            .first()
            .filter(|block| block.is_paragraph() || block.is_quote());
        if self.date.is_none() && opening.is_some_and(|block| is_pending_line(block.plain().trim()))
        {
            (facts.unreleased, facts.status_rule) = (true, Some(Rule::LineBelowHeading));
        }
        let mut paragraphs = self
            .blocks
            .iter()
            .take(MAX_OPENING_BLOCKS)
            .take_while(|it| it.is_paragraph() || it.is_quote());
        if paragraphs.any(|block| says_draft(block.plain().trim())) {
            (facts.draft, facts.status_rule) = (true, Some(Rule::LineBelowHeading));
        }
        if opening.is_some_and(|block| is_yanked_line(&block.plain())) {
            (facts.yanked, facts.status_rule) = (true, Some(Rule::LineBelowHeading));
        }
        let Some(heading) = self.heading else {
            return facts;
        };
        if heading.is_struck_through() {
            (facts.yanked, facts.status_rule) = (true, Some(Rule::StruckThrough));
        }
        facts.set_previous(self.name.previous.clone(), Rule::ChangesSince);
        predecessor::read_links_of_heading(&heading, &mut facts);
        let text = heading.plain();
        if self.name.says_more {
            facts.title = Some(text.trim().to_owned());
        }
        facts.is_written_with_v = text.contains(&format!("v{}", self.name.version()));
        facts
    }

    /// One for each version that its heading names.
    fn into_sections(self, facts: &Facts, body: &Arc<Body>) -> impl Iterator<Item = Section> {
        let product = self.name.lead.join(" ");
        self.name
            .tags
            .into_iter()
            .map(move |Tag { package, version }| Section {
                version,
                version_rule: self.rule,
                package,
                product: if self.heading.is_some() {
                    product.clone()
                } else {
                    String::new()
                },
                line: self.heading.map_or(1, |heading| heading.line()),
                anchor: self.heading.map(|heading| forge_anchor(&heading.plain())),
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
