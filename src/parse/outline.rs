//! Cuts a Markdown document into releases: finds their headings, versions and dates.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::heading::{Named, Tag, has_package_tag};
use super::markup::{Document, Node};
use super::{Input, Parsed, body};
use crate::date::{self, Date, Order, Reading};
use crate::diagnostic::Diagnostic;
use crate::notes::{Body, Facts, Notes};
use crate::reference::{ForgePage, Repository};
use crate::slug::anchor;
use crate::text::{pattern, truncate};
use crate::version::Version;

/// A heading that names a version.
struct Candidate {
    block: usize,
    level: u8,
    named: Named,
}

/// The blocks of one release.
struct Section<'a> {
    heading: Option<Node<'a>>,
    named: Named,
    blocks: Vec<Node<'a>>,
    /// The date as written, and the block that it is written in.
    date: Option<(Reading, Node<'a>)>,
}

/// Reads the releases of `document`, looking for their headings down to level `deepest`.
/// `read_body` reads the blocks of one. `None` when nothing names a version.
pub fn read(
    input: &Input,
    document: &Document,
    deepest: u8,
    read_body: impl Fn(&[Node], &mut Facts) -> Body,
) -> Option<Parsed> {
    let blocks = document.blocks();
    let outside = version_outside_text(input);
    let mut diagnostics = Vec::new();
    let headings = release_headings(input, &blocks, deepest, outside.as_ref(), &mut diagnostics);
    let (preamble, mut sections) = match headings.first() {
        None => (&[][..], vec![Section::new(None, outside?, blocks.clone())]),
        Some(first) => (&blocks[..first.block], cut(&blocks, headings)),
    };
    let is_only_release = sections.len() == 1;
    let order = the_one(
        sections
            .iter()
            .filter_map(|section| section.date?.0.order()),
    );
    let table = dates_in_tables(preamble, order);
    let mut introduction = without_titles(preamble);
    if is_only_release {
        sections[0].blocks.splice(0..0, introduction.drain(..));
    }

    let mut releases = Vec::new();
    for Section {
        heading,
        named,
        blocks,
        date,
    } in sections
    {
        let mut facts = Facts {
            unreleased: named.unreleased,
            yanked: named.yanked,
            ..Facts::default()
        };
        heading.inspect(|heading| read_decoration(heading, named.version(), &mut facts));
        let body = Arc::new(read_body(&blocks, &mut facts));
        if !named.unreleased {
            let written = date.and_then(|(reading, _)| reading.resolve(order));
            let listed = || table.get(named.version()).copied();
            facts.date = written
                .or(facts.date)
                .or_else(listed)
                .or_else(|| is_only_release.then(|| date_outside_text(input))?);
        }
        if facts.date.is_none()
            && !named.unreleased
            && !input.sidecar.dates(named.version(), is_only_release)
        {
            diagnostics.extend(date.and_then(|(reading, node)| unusable_date(reading, &node)));
        }
        facts.previous = facts
            .previous
            .filter(|previous| previous != named.version());
        releases.extend(
            named
                .tags
                .into_iter()
                .map(|Tag { package, version }| Notes {
                    version,
                    package,
                    line: heading.map_or(1, |heading| heading.line()),
                    anchor: heading.map(|heading| anchor(&heading.plain())),
                    facts: facts.clone(),
                    body: Arc::clone(&body),
                }),
        );
    }
    let introduction = Some(body::prose_only(&introduction)).filter(|body| !body.blocks.is_empty());
    Some(Parsed {
        releases,
        introduction,
        diagnostics,
        ..Parsed::default()
    })
}

/// The version by metadata, a title in metadata, the file's name or its folder's.
fn version_outside_text(input: &Input) -> Option<Named> {
    let stated = input
        .sidecar
        .version
        .as_ref()
        .and_then(|stated| Named::parse(&format!("Version {}", stated.0.version)));
    let stem = input
        .name
        .rsplit_once('.')
        .map_or(input.name, |(stem, _)| stem);
    stated
        .or_else(|| Named::parse(input.sidecar.title.as_ref()?))
        .or_else(|| stem.rsplit('/').take(2).find_map(Named::from_file_name))
}

fn date_outside_text(input: &Input) -> Option<Date> {
    let places = [
        input.sidecar.title.as_deref(),
        Some(input.name),
        input.sidecar.path.as_deref(),
    ];
    places.into_iter().flatten().find_map(|place| {
        date::find(place)
            .filter(|(at, _)| !place[at.clone()].contains('.'))?
            .1
            .resolve(None)
    })
}

fn release_headings(
    input: &Input,
    blocks: &[Node],
    deepest: u8,
    outside: Option<&Named>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Candidate> {
    let headings = || {
        blocks.iter().enumerate().filter_map(|(at, node)| {
            Some((at, node.heading_level().filter(|&level| level <= deepest)?))
        })
    };
    let candidates = headings().filter_map(|(block, level)| {
        Some(Candidate {
            block,
            level,
            named: Named::parse(&blocks[block].plain())?,
        })
    });
    let (mut chosen, doubtful): (Vec<_>, Vec<_>) = candidates
        .filter(|it| !it.named.names_predecessor())
        .partition(|it| it.named.is_certain());
    drop_sections(&mut chosen, blocks);

    if let Some(stated) = &input.sidecar.version
        && chosen.len() > 1
        && !chosen
            .iter()
            .any(|it| *it.named.version() == stated.0.version)
    {
        return Vec::new();
    }
    if !chosen.iter().any(|it| it.named.version().is_numbered()) {
        let first_heading = headings().next().map(|(block, _)| block);
        chosen.extend(by_habit(doubtful, outside, first_heading));
        if chosen.iter().all(|it| !it.named.version().is_numbered()) && outside.is_none() {
            chosen.extend(headings().filter_map(|(block, level)| {
                Some(Candidate {
                    block,
                    level,
                    named: named_by_date(&blocks[block])?,
                })
            }));
        }
    } else if let Some(level) =
        the_one(chosen.iter().map(|it| it.level)).filter(|_| chosen.len() > 1)
    {
        for stray in doubtful
            .into_iter()
            .filter(|it| it.level == level && it.named.lead.len() <= 2)
        {
            if stray.named.lead.is_empty()
                || chosen.iter().any(|it| it.named.lead == stray.named.lead)
            {
                chosen.push(stray);
                continue;
            }
            let message = format!(
                "this heading names {} but is not read as a release",
                stray.named.version()
            );
            let remedy =
                "if it is one, begin the heading with its version; if not, make it a level deeper";
            diagnostics
                .push(Diagnostic::warning(message, remedy).on_line(blocks[stray.block].line()));
        }
    }
    chosen.sort_by_key(|it| it.block);
    chosen
}

/// Drops headings that name a version but only arrange the text: "1.2" above "1.2.1", "1.2.0 highlights"
/// under "1.2.0", and a "Main", a "Next" or a "zlib-1.3.1" inside a release.
fn drop_sections(headings: &mut Vec<Candidate>, blocks: &[Node]) {
    let mut kept: Vec<Candidate> = Vec::new();
    for heading in headings.drain(..) {
        if let Some(outer) = kept.last().filter(|outer| outer.level < heading.level) {
            let (outer_version, version) = (outer.named.version(), heading.named.version());
            if !version.is_numbered()
                || (outer_version == version
                    && outer.named.tags[0].package == heading.named.tags[0].package)
            {
                continue;
            }
            let is_series = outer_version.numbers().len() < 3
                && version.numbers().starts_with(outer_version.numbers());
            if is_series && outer.named.date.is_none() && !version.is_prerelease() {
                kept.pop();
            } else if heading.named.tags[0].package.is_some()
                && heading.named.tags[0].package != outer.named.tags[0].package
                && heading.named.date.is_none()
                && !has_package_tag(&blocks[heading.block].plain())
            {
                continue;
            }
        }
        kept.push(heading);
    }
    *headings = kept;
}

/// Among headings that prove nothing alone, the document's habit decides: "Shop 1.2" is a release where
/// "Shop 1.1" stands level with it, or where it is the title.
fn by_habit(
    doubtful: Vec<Candidate>,
    outside: Option<&Named>,
    first_heading: Option<usize>,
) -> Vec<Candidate> {
    let fits = |it: &Candidate| {
        outside.is_none_or(|outside| outside.version().series() == it.named.version().series())
    };
    let is_title = |it: &Candidate| {
        Some(it.block) == first_heading
            && outside
                .is_none_or(|outside| outside.version() == it.named.version() || it.level == 1)
    };
    let mut groups: BTreeMap<_, Vec<Candidate>> = BTreeMap::new();
    for candidate in doubtful.into_iter().filter(|it| fits(it) || is_title(it)) {
        groups
            .entry((candidate.level, candidate.named.lead.clone()))
            .or_default()
            .push(candidate);
    }
    // Numbered sections ("1.1 Scope", "1.2 Terms") are a habit too, but not one of releases.
    groups.retain(|(_, lead), _| !lead.is_empty() || outside.is_none());
    let is_run = |group: &Vec<Candidate>| {
        group
            .iter()
            .any(|it| it.named.version() != group[0].named.version())
    };
    let (runs, singles): (Vec<_>, Vec<_>) = groups.into_values().partition(is_run);
    runs.into_iter()
        .next()
        .unwrap_or_else(|| singles.into_iter().flatten().filter(is_title).collect())
}

/// Projects with no version numbers head each release with its date alone.
fn named_by_date(heading: &Node) -> Option<Named> {
    let reading = date_line(heading)?;
    let version = Version::parse(&reading.resolve(None)?.to_string())?;
    Some(Named {
        tags: vec![version.into()],
        lead: vec![],
        trail: vec![],
        date: Some(reading),
        unreleased: false,
        yanked: false,
        is_marked: true,
    })
}

fn cut<'a>(blocks: &[Node<'a>], headings: Vec<Candidate>) -> Vec<Section<'a>> {
    let ends: Vec<_> = headings
        .iter()
        .skip(1)
        .map(|next| next.block)
        .chain([blocks.len()])
        .collect();
    let section = |(it, end): (Candidate, usize)| {
        Section::new(
            Some(blocks[it.block]),
            it.named,
            blocks[it.block + 1..end].to_vec(),
        )
    };
    headings.into_iter().zip(ends).map(section).collect()
}

impl<'a> Section<'a> {
    fn new(heading: Option<Node<'a>>, named: Named, mut blocks: Vec<Node<'a>>) -> Self {
        let mut date = named.date.zip(heading);
        if date.is_none() {
            let mut opening = blocks
                .iter()
                .enumerate()
                .take(3)
                .take_while(|(_, node)| !node.is_list());
            let found = opening.find_map(|(at, node)| Some((at, date_line(node)?)));
            let first_item = blocks
                .first()
                .filter(|block| block.is_list())
                .and_then(|list| list.children().next());
            date = (found.map(|(at, reading)| (reading, blocks[at])))
                .or_else(|| first_item.and_then(|item| Some((body::date_item(&item)?, item))));
            // The page shows the date, so a line that is nothing more need not show it again.
            if let Some((at, Reading::Exact(_))) = found
                && blocks[at].plain().len() <= "2025-03-04".len()
            {
                blocks.remove(at);
            }
        }
        Self {
            heading,
            named,
            blocks,
            date,
        }
    }
}

/// The date of a block whose first line is only that, or says that it is the release's.
fn date_line(node: &Node) -> Option<Reading> {
    let text = (node.heading_level().is_some() || node.is_paragraph() || node.is_quote())
        .then(|| node.plain())?;
    let line = text.trim().lines().next().filter(|line| line.len() < 100)?;
    let (at, reading) = date::find(line)?;
    let label = pattern!(
        r"(?i)^\W*((mon|tue|wed|thu|fri|sat|sun)[a-z]*|released?|published|created|date[d]?|on|at|datum|fecha|veröffentlicht|am|дата|выпуска|релиза|发布\w*|日期|リリース日|\W)*$"
    );
    label.is_match(&line[..at.start]).then_some(reading)
}

/// The dates that a summary table above the releases gives for them.
fn dates_in_tables(preamble: &[Node], order: Option<Order>) -> BTreeMap<Version, Date> {
    let rows = preamble
        .iter()
        .filter(|node| node.is_table())
        .flat_map(Node::children);
    rows.filter_map(|row| {
        let mut cells = row.children().map(|cell| cell.plain());
        let version = Tag::parse(&cells.next()?)?.version;
        Some((version, date::find(&cells.next()?)?.1.resolve(order)?))
    })
    .collect()
}

/// A heading that only says "Changelog" titles the file, and the site has titles of its own.
fn without_titles<'a>(preamble: &[Node<'a>]) -> Vec<Node<'a>> {
    let title = pattern!(r"(?i)^\W*(change ?log|changes|release notes|releases|history|news)\W*$");
    preamble
        .iter()
        .filter(|node| node.heading_level().is_none() || !title.is_match(&node.plain()))
        .copied()
        .collect()
}

/// What a release's heading says through its links, its markup and its other words.
fn read_decoration(heading: &Node, version: &Version, facts: &mut Facts) {
    facts.yanked |= heading.is_struck_through();
    for (repository, page) in heading.urls().filter_map(Repository::locate) {
        if let ForgePage::Compare { from, .. } = page {
            facts.previous = body::tag_in_url(from);
        }
        facts.home = Some(repository);
    }
    let text = heading.plain();
    let says_more = |named: Named| {
        !named.lead.is_empty() || named.trail.len() > usize::from(named.yanked || named.unreleased)
    };
    if Named::parse(&text).is_some_and(says_more) && version.is_numbered() {
        facts.title = Some(text.trim().to_owned());
    }
}

fn unusable_date(reading: Reading, node: &Node) -> Option<Diagnostic> {
    let problem = match reading {
        Reading::Numeric { .. } => {
            "can be read day first or month first, and nothing in the file decides it"
        }
        Reading::Invalid => "is not a full calendar date",
        Reading::Exact(_) | Reading::Partial => return None,
    };
    let message = format!(
        "the date in \"{}\" {problem}, so it is left out",
        truncate(node.plain().trim(), 60)
    );
    Some(Diagnostic::warning(message, "write it as YYYY-MM-DD").on_line(node.line()))
}

/// The value that all of `values` have.
fn the_one<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
