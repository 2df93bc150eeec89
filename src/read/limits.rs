//! Limits that keep the memory for one note within a few gigabytes. Each is far above real use.

use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::Note;
use crate::model::text::thousands;

/// Reading takes up to a kilobyte for each. A note of six thousand changes with their links has about 130,000.
const MAX_ELEMENTS: usize = 2_000_000;
const MAX_CHANGES: usize = 250_000;
const MAX_RELEASES: usize = 50_000;

const REMEDY: &str = "split the file into smaller ones";

/// This is judged before parsing, because the parser's own tables grow with the count.
pub fn refuse_too_many_elements(text: &str) -> Result<()> {
    if text.len() <= MAX_ELEMENTS / 2 && !text.contains('|') {
        return Ok(());
    }
    let mut elements = 0;
    // A table's short rows are filled up with empty cells.
    let mut columns = 0;
    for (at, line) in text.split('\n').enumerate() {
        let bars = line.matches('|').count();
        columns = if line.trim().is_empty() {
            0
        } else {
            columns.max(bars)
        };
        elements += 1 + columns + marks_and_numbers(line);
        if elements > MAX_ELEMENTS {
            let limit = thousands(MAX_ELEMENTS);
            let message = format!(
                "this file exceeds the limit of {limit} lines, numbers and markup characters in total"
            );
            return Err(Diagnostic::error(message, REMEDY).on_line(at + 1));
        }
    }
    Ok(())
}

/// How many places in a line may begin an element or end a reference.
fn marks_and_numbers(line: &str) -> usize {
    let bytes = line.as_bytes();
    let is_in_word = |at: Option<usize>| {
        at.and_then(|at| bytes.get(at))
            .is_some_and(u8::is_ascii_alphanumeric)
    };
    let counts = |&at: &usize| match bytes[at] {
        b'*' | b'~' | b'`' | b'[' | b']' | b'<' | b'>' | b'{' | b'&' | b'\\' | b'@' => true,
        b'_' => !is_in_word(at.checked_sub(1)) || !is_in_word(Some(at + 1)),
        b'-' | b'+' => bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace),
        b'0'..=b'9' => !is_in_word(Some(at + 1)),
        _ => false,
    };
    (0..bytes.len()).filter(counts).count()
}

/// A change under a heading that names several versions counts for each.
pub fn refuse_too_many_changes(note: &Note) -> Result<()> {
    let past = |limit: usize, what: &str, line: usize| {
        let message = format!("this file exceeds the limit of {} {what}", thousands(limit));
        Err(Diagnostic::error(message, REMEDY).on_line(line))
    };
    if let Some(first_too_many) = note.sections.get(MAX_RELEASES) {
        return past(MAX_RELEASES, "releases", first_too_many.line);
    }
    let mut changes = 0;
    for section in &note.sections {
        changes += section.body.entries().count();
        if changes > MAX_CHANGES {
            return past(MAX_CHANGES, "changes", section.line);
        }
    }
    Ok(())
}
