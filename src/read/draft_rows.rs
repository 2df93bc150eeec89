//! Leaves out what the tables and the lists of contents of a note say about a release that is a draft.

use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::release_name::{ReleaseName, Tag};
use crate::model::slug::slug;
use crate::model::text::pattern;
use crate::read::format::{Document, Kind, Node};

/// Leaves out each row of a table, and each item of a list of contents, that is about one of `drafts`. A table that is
/// drawn or written in HTML has no rows to take out, so there such a row is an error.
pub fn leave_out<'a>(document: Document<'a>, drafts: &[Tag]) -> Result<Document<'a>> {
    if drafts.is_empty() {
        return Ok(document);
    }
    let is_draft = |tag: &Tag| {
        let package = |tag: &Tag| tag.package.as_deref().map(slug);
        let mut of_package = drafts.iter().filter(|draft| package(draft) == package(tag));
        of_package.any(|draft| draft.version.precedence(&tag.version).is_eq())
    };
    let is_about_draft = |cells: &[String]| release_of_row(cells).is_some_and(|it| is_draft(&it));
    if let Some(table) = document
        .nodes()
        .find(|&node| rows_as_written(node).iter().any(|row| is_about_draft(row)))
    {
        let message = "this table has a row for a draft release, and relsite cannot hide that row";
        let remedy = "remove the row until the release is published";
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

/// The release that the first cell names, or the second where a date comes first. Words before the version are taken
/// for its package.
fn release_of_row(cells: &[String]) -> Option<Tag> {
    let is_date = |cell: &&String| crate::model::date::exact(cell.trim()).is_some();
    let cell = cells.iter().find(|cell| !is_date(cell))?;
    let ReleaseName { tags, lead, .. } = ReleaseName::parse(cell)?;
    let mut tag = tags.into_iter().next()?;
    if !lead.is_empty() {
        tag.package = Some(lead.join(" "));
    }
    Some(tag)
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
