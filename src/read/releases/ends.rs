//! Finds the headings that end a release and begin none, so that what is below them never goes to a neighbour.

use super::headings::{AnyHeading, ReleaseHeading};
use super::pattern::Pattern;
use super::{date_of_block, lists_changes};
use crate::model::diagnostic::Diagnostic;
use crate::model::text::{and_list, pattern};
use crate::read::format::Node;

/// More would only bury the first. The last of them names the lines of the rest.
const MAX_WARNINGS: usize = 10;

/// Their places among the blocks, in order. The text from each up to the next release is left out.
pub fn find(
    all: &[AnyHeading],
    releases: &[ReleaseHeading],
    blocks: &[Node],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<usize> {
    let pattern = Pattern::of(releases);
    let (mut ends, mut unread) = (Vec::new(), Vec::new());
    for &AnyHeading { block, level, .. } in all.iter().filter(|it| !it.names_version) {
        let next = releases.partition_point(|it| it.block <= block);
        let above = next.checked_sub(1).map(|at| releases[at].block);
        if above == Some(block) {
            continue;
        }
        // A heading just below a release's may give its date.
        if above.is_some_and(|above| block <= above + 1) && date_of_block(&blocks[block]).is_some()
        {
            continue;
        }
        let (text, line) = (blocks[block].plain(), blocks[block].line());
        let below = &blocks[block + 1..releases.get(next).map_or(blocks.len(), |it| it.block)];
        let fits = pattern.fits_unread(level, &text);
        let is_of_stream = fits && text.to_lowercase().contains(".x");
        let is_in_release = above > ends.last().copied();
        if (heads_older_releases(&text) && pattern.is_outermost(level))
            || (is_of_stream && !below.iter().any(lists_changes))
        {
            if is_in_release {
                ends.push(block);
                diagnostics.extend(below.first().map(|_| in_no_release().on_line(line)));
            }
        } else if fits && (is_in_release || !is_of_stream) {
            ends.push(block);
            unread.push(line);
        }
    }
    diagnostics.extend(warnings(&unread));
    ends
}

fn in_no_release() -> Diagnostic {
    Diagnostic::note(
        "the text under this heading does not belong to any release, so it is not published",
        "if the text describes releases, give each release a heading like the other release headings",
    )
}

fn warnings(lines: &[usize]) -> Vec<Diagnostic> {
    let (first, rest) = lines.split_at(lines.len().min(MAX_WARNINGS));
    let warning = |&line: &usize| {
        let mut message = "this heading looks like a release heading, but its version cannot be read, so the text under it is not published".to_owned();
        if !rest.is_empty() && first.last() == Some(&line) {
            let rest: Vec<_> = rest.iter().map(usize::to_string).collect();
            message += &format!("\nthe same problem occurs on lines {}", and_list(&rest));
        }
        let remedy = "correct the version or, if this section is part of the release above, make the heading one level deeper";
        Diagnostic::warning(message, remedy).on_line(line)
    };
    first.iter().map(warning).collect()
}

fn heads_older_releases(heading: &str) -> bool {
    pattern!(
        r"(?ix) ^ \W* ( previous | older | old | earlier | past | prior | archived? | historic(al)? ) \ +
          ( releases? | versions? | change\ ?logs? | changes | history | (release\ )? notes | news ) \W* $"
    )
    .is_match(heading)
}
