//! Warns of slips in Markdown that would hide a release, or give its changes to the one above.

use std::collections::BTreeSet;

use crate::diagnostic::Diagnostic;
use crate::format::{DEEPEST_HEADING, Document, Kind, Node};
use crate::notes::Section;
use crate::release_name::ReleaseName;
use crate::text::{line_at, pattern};

/// A longer line is a sentence.
const MAX_HEADING_BYTES: usize = 200;

pub fn all(document: &Document, sections: &[Section]) -> Vec<Diagnostic> {
    [
        unclosed_blocks(document),
        buried_headings(document, sections),
    ]
    .concat()
}

/// Fences and comments that are never closed. Closing them by a guess could publish what a comment was meant to hide.
pub fn unclosed_blocks(document: &Document) -> Vec<Diagnostic> {
    document
        .blocks()
        .iter()
        .filter_map(|block| unclosed_fence(block).or_else(|| unclosed_comment(block)))
        .collect()
}

fn unclosed_fence(block: &Node) -> Option<Diagnostic> {
    if !is_fenced_code(block) {
        return None;
    }
    let source = block.source().trim();
    let fence = pattern!(r"^(`+|~+)").find(source)?.as_str();
    let inside: Vec<_> = source.lines().skip(1).collect();
    let is_closed = inside.last().is_some_and(|last| {
        last.trim()
            .strip_prefix(fence)
            .is_some_and(is_only_fence_marks)
    });
    // A fence that names a language closes nothing, so the block runs on to the end of the next one.
    let has_other_opening = inside.iter().any(|line| {
        line.strip_prefix(fence)
            .is_some_and(|it| !is_only_fence_marks(it))
    });
    if is_closed && !(has_other_opening && inside.iter().any(|line| marked_heading(line).is_some()))
    {
        return None;
    }
    let message = "this code fence is not closed, so the text after it is shown as code, with any release in it";
    Some(
        Diagnostic::warning(message, format!("close it with a line of {fence}"))
            .on_line(block.line()),
    )
}

fn is_fenced_code(block: &Node) -> bool {
    matches!(block.kind(), Kind::CodeBlock { language: Some(_) })
}

fn is_only_fence_marks(text: &str) -> bool {
    text.trim_end().chars().all(|c| c == '`' || c == '~')
}

fn unclosed_comment(block: &Node) -> Option<Diagnostic> {
    let Kind::HtmlBlock(source) = block.kind() else {
        return None;
    };
    // A comment that has another's opening in it has borrowed that one's end.
    let is_unclosed = |comment: &str| {
        let has_releases = || comment.lines().any(|line| marked_heading(line).is_some());
        !comment.ends_with("-->") || (comment["<!--".len()..].contains("<!--") && has_releases())
    };
    let comment = pattern!(r"(?s)<!--.*?(-->|\z)")
        .find_iter(source)
        .find(|comment| is_unclosed(comment.as_str()))?;
    let message =
        "this comment is not closed, so the text after it is hidden, with any release in it";
    Some(
        Diagnostic::warning(message, "close it with -->")
            .on_line(block.line() + line_at(source, comment.start()) - 1),
    )
}

/// Lines that would head a release, had they not fallen into the list, the paragraph or the HTML above them.
fn buried_headings(document: &Document, sections: &[Section]) -> Vec<Diagnostic> {
    let blocks = document.blocks();
    let heads_a_release = |block: &&Node| {
        sections
            .binary_search_by_key(&block.line(), |section| section.line)
            .is_ok()
    };
    let levels: BTreeSet<_> = blocks
        .iter()
        .filter(heads_a_release)
        .filter_map(Node::heading_level)
        .collect();
    if levels.is_empty() {
        return Vec::new();
    }
    let known: BTreeSet<_> = sections.iter().map(|section| &section.version).collect();
    let mut warnings = Vec::new();
    for (at, block) in blocks.iter().enumerate() {
        for (line, name) in headings_inside(block, blocks.get(at + 1), &levels) {
            if !known.contains(name.version()) {
                let version = name.version();
                let message = format!(
                    "this line names {version} but is not read as a heading, so no release begins here"
                );
                let remedy = "if one does, write the line like the other releases' headings: \
                    not indented, and after a blank line";
                warnings.push(Diagnostic::warning(message, remedy).on_line(line));
            }
        }
    }
    warnings
}

/// The lines of a block that look like the heading of a release at one of `levels`, with their numbers.
fn headings_inside(
    block: &Node,
    next: Option<&Node>,
    levels: &BTreeSet<u8>,
) -> Vec<(usize, ReleaseName)> {
    if block.is_heading() || block.is_quote() || is_fenced_code(block) {
        return Vec::new();
    }
    let is_above_list = block.is_paragraph() && next.is_some_and(Node::is_list);
    let source = without_code_and_comments(block.source());
    let mut lines = source.lines().enumerate().peekable();
    let mut headings = Vec::new();
    while let Some((offset, line)) = lines.next() {
        let is_underlined = lines
            .peek()
            .is_some_and(|(_, next)| next.starts_with("==="));
        let name = match marked_heading(line) {
            Some((level, name)) if levels.contains(&level) || level > DEEPEST_HEADING => Some(name),
            None if is_underlined || (is_above_list && offset == 0) => bare_heading(line),
            _ => None,
        };
        if let Some(name) = name {
            headings.push((block.line() + offset, name));
        }
    }
    headings
}

/// With every line in its place.
fn without_code_and_comments(source: &str) -> std::borrow::Cow<'_, str> {
    pattern!(r"(?s)<!--.*?(-->|\z)|```.*?(```|\z)|~~~.*?(~~~|\z)")
        .replace_all(source, |found: &regex::Captures| {
            "\n".repeat(found[0].matches('\n').count())
        })
}

/// The level and the release of a line such as `  ## 1.1.0`, `\## 1.1.0` or `<h2>1.1.0</h2>`.
fn marked_heading(line: &str) -> Option<(u8, ReleaseName)> {
    let line = line.trim_start();
    if line.len() > MAX_HEADING_BYTES || !line.starts_with(['#', '\\', '<']) {
        return None;
    }
    let found = pattern!(r"^(?:\\?(#+)\s|<[hH]([1-6])[^>]*>)(.*)").captures(line)?;
    let level = found.get(1).map_or_else(
        || found[2].parse().ok(),
        |hashes| hashes.len().try_into().ok(),
    )?;
    let name = ReleaseName::parse(&pattern!(r"<[^>]*>").replace_all(&found[3], " "))?;
    if name.is_certain() && name.version().is_numbered() {
        Some((level, name))
    } else {
        None
    }
}

/// A line that has nothing but a full version and perhaps a date, such as `**1.1.0**`.
fn bare_heading(line: &str) -> Option<ReleaseName> {
    if line.len() > MAX_HEADING_BYTES || line.starts_with([' ', '\t']) {
        return None;
    }
    let name = ReleaseName::parse(line)?;
    let is_full = name.version().numbers().len() > 2 || name.date.is_some();
    let is_alone = name.lead.is_empty() && name.trail.is_empty() && name.tags[0].package.is_none();
    if is_full && is_alone {
        Some(name)
    } else {
        None
    }
}
