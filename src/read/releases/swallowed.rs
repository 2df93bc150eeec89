//! Finds the releases that a block of code has swallowed because it was closed only by the opening of a later one.

use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Section;
use crate::model::release_name::ReleaseName;
use crate::model::text::pattern;
use crate::model::version::Version;
use crate::read::format::{Document, Kind};

/// The error for the first block of code with a heading that belongs where it stands: it follows a blank line, and its
/// version lies between those of the releases above and below the block. A sample of a changelog does not do that.
pub fn swallowed_by_code(document: &Document, sections: &[Section]) -> Option<Diagnostic> {
    for block in document.nodes() {
        if !matches!(block.kind(), Kind::CodeBlock { language: Some(_) }) {
            continue;
        }
        let after = sections.partition_point(|section| section.line <= block.line());
        let Some([above, below]) = sections.get(after.saturating_sub(1)..after + 1) else {
            continue;
        };
        let (above, below) = (&above.version, &below.version);
        let is_between =
            |version: &Version| above.min(below) < version && version < above.max(below);
        if let Some(version) = versions_in_headings(&block.plain()).find(is_between) {
            let message = format!(
                "this code block contains the heading of release {version}, so the block is probably not closed"
            );
            let remedy =
                "close the code block above that heading; if the heading is an example, indent it";
            return Some(Diagnostic::error(message, remedy).on_line(block.line()));
        }
    }
    None
}

/// One `#` may begin a comment in the code.
fn versions_in_headings(code: &str) -> impl Iterator<Item = Version> {
    let headings = pattern!(r"(?m)\n[ \t]*\n(?:(?:#{2,6}|={2,6}) +(.+)|(\S.*)\n[-=]{3,} *$)")
        .captures_iter(code);
    let names = headings.filter_map(|heading| ReleaseName::parse(heading.extract::<1>().1[0]));
    names
        .filter(ReleaseName::is_certain)
        .map(|name| name.version().clone())
}
