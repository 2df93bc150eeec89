//! Any Markdown or plain-text note, with one release or many: GitHub's notes, Keep a Changelog and their kin.

use super::{Dialect, no_version};
use crate::diagnostic::Result;
use crate::parse::markup::Document;
use crate::parse::{Input, Parsed, body, outline, pasted, swallowed};

pub const DIALECT: Dialect = Dialect {
    name: "markdown",
    claims: |_| true,
    read,
};

fn read(input: &Input) -> Result<Parsed> {
    let read = |text: &str| read_document(input, text);
    let text = pasted::with_markdown_lists(input.text);
    let text = pasted::with_spaced_headings(&text);
    let parsed = read(&text)?;
    if parsed
        .as_ref()
        .is_some_and(|parsed| parsed.releases[0].anchor.is_some())
    {
        return Ok(parsed.unwrap_or_default());
    }
    // No heading names a release, but plain text has no headings: there, a line of its own does.
    if let Some(parsed) = read(&pasted::with_release_headings(&text))? {
        return Ok(parsed);
    }
    Ok(read(&pasted::with_release_items_as_headings(&text))?.unwrap_or_else(no_version))
}

fn read_document(input: &Input, text: &str) -> Result<Option<Parsed>> {
    let document = Document::parse(text, input.trackers)?;
    let Some(mut parsed) = outline::read(input, &document, 6, body::read) else {
        return Ok(None);
    };
    parsed
        .diagnostics
        .extend(swallowed::unclosed_blocks(&document));
    parsed
        .diagnostics
        .extend(swallowed::buried_headings(&document, &parsed.releases));
    Ok(Some(parsed))
}
