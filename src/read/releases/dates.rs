//! Finds the date of each release of a file.

use std::collections::BTreeMap;

use super::the_one;
use crate::model::date::{self, Date, Order, Reading};
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::{Facts, Rule};
use crate::model::release_name::Tag;
use crate::model::text::{pattern, truncate};
use crate::model::version::Version;
use crate::read::Input;
use crate::read::format::Node;

/// A date may stand below a badge or a line of links, but not deep in the text.
const OPENING_BLOCKS: usize = 3;
/// A longer line is a sentence about something else.
const MAX_LINE_BYTES: usize = 100;
/// How much of its line a warning quotes.
const MAX_QUOTED_CHARS: usize = 60;

/// A date as a section writes it. Only the rest of the file can tell its day from its month.
pub struct WrittenDate<'a> {
    pub reading: Reading,
    pub node: Node<'a>,
    pub rule: Rule,
}

/// The date that a section opens with. The page shows it, so a block that is nothing more is taken out.
pub fn take_from_opening<'a>(blocks: &mut Vec<Node<'a>>) -> Option<WrittenDate<'a>> {
    let opening = blocks
        .iter()
        .take(OPENING_BLOCKS)
        .take_while(|block| !block.is_list());
    if let Some((at, reading)) = opening
        .enumerate()
        .find_map(|(at, block)| Some((at, date_of_block(block)?)))
    {
        let node = blocks[at];
        if matches!(reading, Reading::Exact(_)) && node.plain().len() <= "2025-03-04".len() {
            blocks.remove(at);
        }
        return Some(WrittenDate {
            reading,
            node,
            rule: Rule::LineBelowHeading,
        });
    }
    let node = blocks
        .first()
        .filter(|block| block.is_list())?
        .children()
        .next()?;
    Some(WrittenDate {
        reading: date_of_item(&node)?,
        node,
        rule: Rule::FirstItem,
    })
}

pub fn date_of_block(block: &Node) -> Option<Reading> {
    if !block.is_heading() && !block.is_paragraph() && !block.is_quote() {
        return None;
    }
    date_of_line(block.plain().trim().lines().next()?)
}

/// The date of a line that says that it is the release's, or that is short and begins with it.
fn date_of_line(line: &str) -> Option<Reading> {
    let (at, reading) = date::find(&truncate(line, 2 * MAX_LINE_BYTES))?;
    let label = pattern!(
        r"(?ix) ^ ( \W | (mon|tue|wed|thu|fri|sat|sun)[a-z]* | released? | published | created | dated? | on | at
                  | this\ (version|release)\ was | datum | fecha | veröffentlicht | am | дата | выпуска | релиза
                  | 发布\w* | 日期 | リリース日 )* $"
    );
    let before = line.get(..at.start)?;
    let says_released = pattern!(r"(?i)release|published").is_match(before);
    if label.is_match(before) && (says_released || line.len() < MAX_LINE_BYTES) {
        Some(reading)
    } else {
        None
    }
}

/// The date of a list item that says only when the release came out. The changes may be a list inside it.
pub fn date_of_item(item: &Node) -> Option<Reading> {
    date_of_labelled(&item.plain_without_lists())
}

fn date_of_labelled(text: &str) -> Option<Reading> {
    let label = pattern!(r"(?i)^\W*(released?( on| date)?|date)\W+").find(text)?;
    let (at, reading) = date::find(text)?;
    let is_all = at.start == label.end() && !text[at.end..].contains(char::is_alphanumeric);
    if is_all { Some(reading) } else { None }
}

/// What a whole file says about the dates of its releases.
pub struct FileDates<'a> {
    input: &'a Input<'a>,
    has_one_release: bool,
    /// The order of day and month that its dates prove.
    order: Option<Order>,
    in_table: BTreeMap<Version, Date>,
}

impl<'a> FileDates<'a> {
    /// `written` has a place for each release.
    pub fn new(
        input: &'a Input<'a>,
        preamble: &[Node],
        written: Vec<Option<&WrittenDate>>,
    ) -> Self {
        let order = the_one(
            written
                .iter()
                .flatten()
                .filter_map(|date| date.reading.order()),
        );
        let rows = preamble
            .iter()
            .filter(|block| block.is_table())
            .flat_map(Node::children);
        let in_table = rows
            .filter_map(|row| version_and_date(&row, order))
            .collect();
        Self {
            input,
            has_one_release: written.len() == 1,
            order,
            in_table,
        }
    }

    /// Gives a release the first date that it has of: the written one, one that its reader found, the summary
    /// table's, and one outside the text. Warns if it has none, and one is written that cannot be used.
    pub fn settle(
        &self,
        version: &Version,
        written: Option<&WrittenDate>,
        facts: &mut Facts,
    ) -> Option<Diagnostic> {
        if let Some(written) = written {
            facts.set_date(written.reading.resolve(self.order), written.rule);
        }
        if facts.date.is_none() {
            facts.set_date(self.in_table.get(version).copied(), Rule::SummaryTable);
        }
        if facts.date.is_none() && self.has_one_release {
            self.set_date_outside_text(facts);
        }
        if facts.date.is_some() || self.input.metadata.dates(version, self.has_one_release) {
            return None;
        }
        unusable(written?)
    }

    fn set_date_outside_text(&self, facts: &mut Facts) {
        let metadata = self.input.metadata;
        facts.set_date(
            metadata.title.as_deref().and_then(date_in_name),
            Rule::TitleInMetadata,
        );
        if facts.date.is_none() {
            let in_path = metadata.path.as_deref().and_then(date_in_name);
            facts.set_date(date_in_name(self.input.name).or(in_path), Rule::FileName);
        }
    }
}

/// A row of a summary table.
fn version_and_date(row: &Node, order: Option<Order>) -> Option<(Version, Date)> {
    let mut cells = row.children().map(|cell| cell.plain());
    let version = Tag::parse(&cells.next()?)?.version;
    let (_, reading) = date::find(&cells.next()?)?;
    Some((version, reading.resolve(order)?))
}

/// With dots it would be a calendar version.
fn date_in_name(name: &str) -> Option<Date> {
    let (at, reading) = date::find(name)?;
    if name[at].contains('.') {
        None
    } else {
        reading.resolve(None)
    }
}

fn unusable(written: &WrittenDate) -> Option<Diagnostic> {
    let problem = match written.reading {
        Reading::Numeric { .. } => {
            "is ambiguous (the day or the month could come first, and nothing else in the file shows which)"
        }
        Reading::Invalid => "is not a full calendar date",
        Reading::Exact(_) | Reading::Partial => return None,
    };
    let line = written.node.plain();
    let message = format!(
        "the date in \"{}\" {problem}, so the date is ignored",
        truncate(line.trim(), MAX_QUOTED_CHARS)
    );
    Some(Diagnostic::warning(message, "write the date as YYYY-MM-DD").on_line(written.node.line()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn lines_that_date_a_release() {
        let takes = [
            "2024-06-03",
            "Released on Monday, June 3, 2024",
            "(Datum: 3. Juni 2024)",
        ];
        check_rule(
            |line| date_of_line(line).is_some(),
            &takes,
            &["Supported until 2026-01-31", "Released today"],
        );
    }

    #[test]
    fn items_that_date_a_release() {
        let leaves = [
            "2024-06-03",
            "Release 2024-06-03 of the price list",
            "Date filters accept 2024-06-03",
        ];
        check_rule(
            |text| date_of_labelled(text).is_some(),
            &["Release Jun 3, 2024", "Release date: 2024-06-03."],
            &leaves,
        );
    }
}
