//! AsciiDoc, as `asciidoc-parser` reads it. The parser is given no way to open a file, so an `include` is only a link.

mod blocks;
mod limits;
mod prepare;
mod spans;

use std::ops::Range;

use asciidoc_parser::blocks::FindBlocks;
use asciidoc_parser::parser::ModificationContext;
use asciidoc_parser::warnings::WarningType;
use asciidoc_parser::{Parser, Span};

use self::prepare::Prepared;
use super::{Builder, Document, Syntax};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::line_at;

pub const SYNTAX: Syntax = Syntax {
    lines_outside_code: prepare::lines_outside_listings,
    ..Syntax::new("asciidoc", parse)
};

/// Each would be read from the clock. It stays as it is written, so that a build can be repeated.
const ATTRIBUTES_OF_TIME: [&str; 8] = [
    "localdate",
    "localtime",
    "localdatetime",
    "localyear",
    "docdate",
    "doctime",
    "docdatetime",
    "docyear",
];

struct Reader<'a, 'p> {
    builder: Builder<'a>,
    parsed: &'p asciidoc_parser::Document<'p>,
    prepared: &'p Prepared,
}

fn parse(text: &str) -> Result<Document<'_>> {
    let prepared = Prepared::of(text)?;
    // Ids for sections are of no use here, and making them unique takes the square of the time where titles repeat.
    let mut parser = Parser::default().with_intrinsic_attribute_bool(
        "sectids",
        false,
        ModificationContext::ApiOnly,
    );
    for name in ATTRIBUTES_OF_TIME {
        parser = parser.with_intrinsic_attribute(
            name,
            format!("{{{name}}}"),
            ModificationContext::Anywhere,
        );
    }
    let parsed = parser.parse(&prepared.text);
    let mut reader = Reader {
        builder: Builder::new(text),
        parsed: &parsed,
        prepared: &prepared,
    };
    for warning in parsed.warnings() {
        let line = || line_at(text, reader.source(warning.source).start);
        match &warning.warning {
            WarningType::MaxBlockNestingExceeded(limit) => {
                let message = format!("blocks are nested deeper than the limit of {limit} levels");
                return Err(
                    Diagnostic::error(message, "reduce the nesting of the blocks").on_line(line()),
                );
            }
            likely_typo => {
                if let Some((message, remedy)) = text_at_risk(likely_typo) {
                    let place = reader.source(warning.source);
                    reader
                        .builder
                        .report(Diagnostic::error(message, remedy), place.start);
                }
            }
        }
    }
    for line in &prepared.attributes {
        reader
            .builder
            .hidden_setting(&text[line.clone()], line.start);
    }
    for line in &prepared.comments {
        let comment = text[line.clone()].trim_start_matches(['/', ' ']);
        // An attribute is switched off by making a comment of it.
        if !comment.starts_with(':') {
            reader.builder.hidden_comment(comment, line.start);
        }
    }
    reader.blocks(parsed.child_blocks())?;
    Ok(reader.builder.finish())
}

/// The message and the remedy for a likely typo that would lose text.
fn text_at_risk(likely_typo: &WarningType) -> Option<(&'static str, &'static str)> {
    match likely_typo {
        WarningType::UnterminatedDelimitedBlock => Some((
            "this block is not closed, so the text after it, including any releases, would become part of the block",
            "close the block by repeating this delimiter line",
        )),
        WarningType::UnterminatedConditionalDirective(_) => Some((
            "this conditional directive is not closed, so it could hide the text after it",
            "close the directive with endif::[]",
        )),
        WarningType::TableIncompleteRowAtEndOfTable | WarningType::TableCellExceedsColumnCount => {
            Some((
                "the cells of this table do not form complete rows, so some cells would be lost",
                "give each row as many cells as the first row",
            ))
        }
        _ => None,
    }
}

impl Reader<'_, '_> {
    /// The line of the file on which a span begins.
    fn source(&self, span: Span) -> Range<usize> {
        self.prepared
            .source_of_line(self.parsed.origin_of(span).line)
    }
}
