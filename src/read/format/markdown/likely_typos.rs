//! Finds likely typos in Markdown that would hide a release.

use crate::model::diagnostic::Diagnostic;
use crate::model::release_name::ReleaseName;
use crate::model::text::{line_at, pattern};
use crate::read::format::{Document, Kind, Node};

/// A longer line is a sentence.
const MAX_HEADING_BYTES: usize = 200;
/// More errors for comments would only bury the first.
const MAX_COMMENTS: usize = 20;

pub fn all(document: &Document) -> Vec<Diagnostic> {
    let blocks = document.blocks();
    // A comment inside an item ends with the item, and what it was meant to hide after that would be shown.
    let comments = document.nodes().filter_map(|it| unclosed_comment(&it));
    let mut likely_typos: Vec<_> = comments.take(MAX_COMMENTS).collect();
    likely_typos.extend(unclosed_fence(&blocks));
    likely_typos.extend(blocks.iter().find_map(unclosed_html));
    likely_typos
}

/// A block of HTML with a release's heading in it. It ends only at a blank line or, as `<pre>` does, at its closing
/// tag.
fn unclosed_html(block: &Node) -> Option<Diagnostic> {
    let Kind::HtmlBlock(source) = block.kind() else {
        return None;
    };
    let open_part = without_code_and_comments(source);
    let mut headings = open_part.lines().filter(|line| line.starts_with('#'));
    let name = headings.find_map(marked_heading)?;
    let message = format!(
        "this HTML element is not closed, so release {} would become part of the element",
        name.version()
    );
    let remedy = "add the closing tag, and leave a blank line above the release's heading";
    Some(Diagnostic::error(message, remedy).on_line(block.line()))
}

/// Fences and comments that are never closed. Closing them by a guess could publish what a comment was meant to hide.
pub fn unclosed_blocks(document: &Document) -> Vec<Diagnostic> {
    let blocks = document.blocks();
    let comments = blocks.iter().filter_map(unclosed_comment);
    comments.chain(unclosed_fence(&blocks)).collect()
}

/// It is an error if a release is shown as code. A stray fence pairs with the next one, so the fence that is left over
/// may be far below the likely typo, and the error names the first block with a release in it.
fn unclosed_fence(blocks: &[Node]) -> Option<Diagnostic> {
    let fenced = || blocks.iter().filter(|block| is_fenced_code(block));
    let left_open = fenced().find(|block| is_left_open(block))?;
    let remedy = |block: &Node| format!("close the code fence with a line of {}", fence_of(block));
    let diagnostic = match fenced().find(|block| holds_a_release(block.source())) {
        Some(block) => {
            let message =
                "this code fence is not closed, so the releases after it would be shown as code";
            Diagnostic::error(message, remedy(block)).on_line(block.line())
        }
        None => {
            let message = "this code fence is not closed, so the text after it is shown as code";
            Diagnostic::warning(message, remedy(left_open)).on_line(left_open.line())
        }
    };
    Some(diagnostic)
}

fn fence_of<'a>(block: &Node<'a>) -> &'a str {
    let fence = pattern!(r"^(`+|~+)").find(block.source().trim_start());
    fence.map_or("```", |fence| fence.as_str())
}

fn is_left_open(block: &Node) -> bool {
    let inside = || block.source().trim().lines().skip(1);
    let after_fence = |line: &str| {
        line.trim()
            .strip_prefix(fence_of(block))
            .map(is_only_fence_marks)
    };
    let is_closed = inside().last().and_then(after_fence) == Some(true);
    // A fence that names a language closes nothing, so the block runs on to the end of the next one.
    let has_other_opening = inside().any(|line| after_fence(line) == Some(false));
    !is_closed || (has_other_opening && holds_a_release(block.source()))
}

/// Whether a line would head a release, were it not in code or in a comment. One `#` may begin a comment in the code,
/// so there the line must be a release's heading for certain.
fn holds_a_release(source: &str) -> bool {
    let heading = pattern!(r"(?m)^ {0,3}(?:#{2,6}\s*(.+)|(\S.*)\n {0,3}[-=]{3,} *$)");
    let mut titles = heading
        .captures_iter(source)
        .map(|it| it.extract::<1>().1[0]);
    titles.any(|title| ReleaseName::parse(title).is_some_and(|name| !name.refers_back()))
        || source
            .lines()
            .any(|line| marked_heading(line).is_some() || bare_heading(line).is_some())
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
        !comment.ends_with("-->")
            || (comment["<!--".len()..].contains("<!--") && holds_a_release(comment))
    };
    let comment = pattern!(r"(?s)<!--.*?(-->|\z)")
        .find_iter(source)
        .find(|comment| is_unclosed(comment.as_str()))?;
    let message = "this comment is not closed, so the text after it would be lost";
    Some(
        Diagnostic::error(message, "close the comment with -->, or in MDX with */}")
            .on_line(block.line() + line_at(source, comment.start()) - 1),
    )
}

/// With every line in its place.
fn without_code_and_comments(source: &str) -> std::borrow::Cow<'_, str> {
    pattern!(r"(?s)<!--.*?(-->|\z)|```.*?(```|\z)|~~~.*?(~~~|\z)|<pre\b.*?</pre>")
        .replace_all(source, |found: &regex::Captures| {
            "\n".repeat(found[0].matches('\n').count())
        })
}

/// The release of a line such as `## 1.1.0` or `<h2>1.1.0</h2>`.
fn marked_heading(line: &str) -> Option<ReleaseName> {
    if line.len() > MAX_HEADING_BYTES {
        return None;
    }
    let title = pattern!(r"^\s*(?:#+\s|<[hH][1-6][^>]*>)([^<]*)").captures(line)?;
    ReleaseName::parse(&title[1]).filter(|name| name.is_certain() && name.version().is_numbered())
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
