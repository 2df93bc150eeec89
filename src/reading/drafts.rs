//! What a note's text has to do with drafts: its marks of them, and its rows about them.

use super::{Input, Metadata, front_matter};
use crate::diagnostic::{Diagnostic, Result};
use crate::format::markdown::lines_outside_code;
use crate::format::{self, Document, Kind, Node, has_draft_mark};
use crate::notes::{Note, Rule, Section};
use crate::release_name::{ReleaseName, Tag};
use crate::text::pattern;

/// A mark is about the release that it stands in or, above the first, about the whole file. A comment just above a
/// release's heading could be about either neighbour, so it is an error.
pub fn apply_marks(document: &Document, text: &str, note: &mut Note) {
    if document.draft_marks().is_empty() {
        return;
    }
    let lines: Vec<_> = text.split('\n').collect();
    let has_several_headings = section_lines(&note.sections).count() > 1;
    for mark in document.draft_marks() {
        let after = note.sections.partition_point(|it| it.line <= mark.line);
        let is_just_above = |next: &Section| {
            let mut between = lines[mark.line..next.line - 1].iter();
            between.all(|line| !line.contains(char::is_alphanumeric))
        };
        let is_ambiguous =
            (mark.is_comment || after > 0) && note.sections.get(after).is_some_and(is_just_above);
        if has_several_headings && is_ambiguous {
            let error = Diagnostic::error(
                "this mark of a draft stands just above a release, so it is not clear what it is about",
                "write `(draft)` in the heading of the release that is one; for the whole file, set `draft: true` in front matter",
            );
            note.diagnostics.push(error.on_line(mark.line));
        } else if has_several_headings && after > 0 {
            let line = note.sections[after - 1].line;
            let marked = note.sections[..after].iter_mut().rev();
            marked
                .take_while(|it| it.line == line)
                .for_each(mark_as_draft);
        } else if !note.is_draft {
            note.is_draft = true;
            note.sections.iter_mut().for_each(mark_as_draft);
        }
    }
}

/// One heading may name several releases.
fn section_lines(sections: &[Section]) -> impl Iterator<Item = usize> {
    sections
        .chunk_by(|a, b| a.line == b.line)
        .map(|same| same[0].line)
}

fn mark_as_draft(section: &mut Section) {
    (section.facts.draft, section.facts.status_rule) = (true, Some(Rule::DraftMark));
}

/// Refuses a note in which a line seems to mark a draft, while the text around that line would be published.
pub fn refuse_unread_marks(input: &Input, metadata: &Metadata, note: &Note) -> Result<()> {
    if note.is_draft || metadata.draft.is_some() || !has_draft_mark(input.text) {
        return Ok(());
    }
    let end_of_front_matter = front_matter::last_line(input.text)?;
    let has_own_marks = format::syntax_of(input.name, input.text).reads_draft_marks;
    let is_harmless = |number: usize, line: &str| {
        if number <= end_of_front_matter {
            return metadata.speaks_of_drafts() || line.trim_start().starts_with('#');
        }
        let is_indented_code = pattern!(r"^( {4}|\t)").is_match(line);
        // The parser has seen such a line, so it is a sample in a block of code.
        let is_own_syntax = has_own_marks && pattern!(r"^\s*(:|//|\.\.|#)").is_match(line);
        let mut above = note.sections.iter().filter(|it| it.line <= number);
        let is_settled = above
            .next_back()
            .is_some_and(|it| it.facts.draft || metadata.settles_draft(it));
        is_indented_code || is_own_syntax || is_settled
    };
    let mut lines = lines_outside_code(input.text);
    match lines.find(|&(number, line)| has_draft_mark(line) && !is_harmless(number, line)) {
        None => Ok(()),
        Some((number, _)) => {
            let message = "this line seems to mark a draft, but it is not read as that setting";
            let remedy = "begin the file with the three lines `---`, `draft: true` and `---`; to publish it, write `draft: false` there";
            Err(Diagnostic::error(message, remedy).on_line(number))
        }
    }
}

/// Leaves out each row of a table, and each item of a list of contents, that is about one of `drafts`. A table that is
/// drawn or written in HTML has no rows to take out, so there such a row is an error.
pub fn without_their_rows<'a>(document: Document<'a>, drafts: &[Tag]) -> Result<Document<'a>> {
    if drafts.is_empty() {
        return Ok(document);
    }
    let is_draft = |tag: &Tag| {
        let mut of_package = drafts.iter().filter(|draft| draft.package == tag.package);
        of_package.any(|draft| draft.version.precedence(&tag.version).is_eq())
    };
    let is_about_draft = |cells: &[String]| release_of_row(cells).is_some_and(|it| is_draft(&it));
    if let Some(table) = document
        .nodes()
        .find(|&node| rows_as_written(node).iter().any(|row| is_about_draft(row)))
    {
        let message =
            "this table has a row for a release that is a draft, and the row cannot be left out";
        let remedy = "take the row out until the release is published";
        return Err(Diagnostic::error(message, remedy).on_line(table.line()));
    }
    Ok(document.without(|node| match node.kind() {
        Kind::Row => is_about_draft(&Vec::from_iter(node.children().map(|cell| cell.plain()))),
        Kind::Item => {
            opening_link_into_site(node).is_some_and(|link| is_about_draft(&[link.plain()]))
        }
        _ => false,
    }))
}

/// The release that the first cell names, or the second where a date comes first.
fn release_of_row(cells: &[String]) -> Option<Tag> {
    let is_date = |cell: &&String| crate::date::exact(cell.trim()).is_some();
    let cell = cells.iter().find(|cell| !is_date(cell))?;
    let name = ReleaseName::parse(cell).filter(|name| name.lead.is_empty())?;
    name.tags.into_iter().next()
}

fn opening_link_into_site(item: Node) -> Option<Node> {
    let mut first = item.children().next()?;
    while first.is_paragraph() || first.is_emphasised() {
        first = first.children().next()?;
    }
    match first.kind() {
        Kind::Link(url) if !url.contains("://") => Some(first),
        _ => None,
    }
}

/// The cells of each row, for a table in HTML or one that is drawn with lines.
fn rows_as_written(node: Node) -> Vec<Vec<String>> {
    let (text, between_rows, between_cells) = match node.kind() {
        Kind::HtmlBlock(html) => (
            html.to_string(),
            pattern!(r"(?i)<tr\b"),
            pattern!(r"(?i)<t[dh]\b"),
        ),
        Kind::CodeBlock { .. } if pattern!(r"\A(\+[-=]{3}|=+ +=)").is_match(&node.plain()) => {
            (node.plain(), pattern!(r"\n"), pattern!(r"\|| {2,}"))
        }
        _ => return Vec::new(),
    };
    let cells_of = |row: &str| {
        let cells = between_cells
            .split(row)
            .map(|cell| pattern!(r"<[^>]*>|\A[^<]*>").replace_all(cell, ""));
        cells
            .map(|cell| cell.trim().to_owned())
            .filter(|cell| !cell.is_empty())
            .collect()
    };
    between_rows.split(&text).skip(1).map(cells_of).collect()
}
