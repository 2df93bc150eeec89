//! The marks of drafts in a note's text.

use super::{Input, Metadata, front_matter};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::{Note, Rule, Section};
use crate::model::text::pattern;
use crate::read::format::{self, Document, Node, has_draft_mark};

/// Makes drafts of what the marks in a text are about, and adds an error for each mark where that is not clear.
pub fn apply_marks(document: &Document, text: &str, note: &mut Note) {
    apply_hidden_marks(document, text, note);
    apply_marked_headings(document, note);
}

/// A mark is about the release that it stands in or, above the first, about the whole file. One in an item of a list
/// may be about that item alone, and one just above a release's heading about either neighbour.
fn apply_hidden_marks(document: &Document, text: &str, note: &mut Note) {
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
        let is_between_releases = has_several_headings
            && (mark.is_comment || after > 0)
            && note.sections.get(after).is_some_and(is_just_above);
        if is_between_releases || mark.is_in_list {
            note.diagnostics.push(unclear_mark(mark.line));
        } else if has_several_headings && after > 0 {
            let line = note.sections[after - 1].line;
            let marked = note.sections[..after].iter_mut().rev();
            marked
                .take_while(|it| it.line == line)
                .for_each(mark_as_draft);
        } else {
            mark_whole_file(note);
        }
    }
}

/// A heading such as "Next release (draft)" begins no release, so its text would go to a neighbour. Where no heading
/// begins one, the first is the file's title. A heading below those of the releases is about a topic.
fn apply_marked_headings(document: &Document, note: &mut Note) {
    let begins_release = |heading: &Node| {
        let found = note
            .sections
            .binary_search_by_key(&heading.line(), |it| it.line);
        found.is_ok_and(|at| note.sections[at].anchor.is_some())
    };
    let headings = document.blocks().into_iter().filter(Node::is_heading);
    let (of_releases, others): (Vec<_>, Vec<_>) = headings.partition(begins_release);
    let is_marked = |heading: &&Node| {
        pattern!(r"(?i)[(\[]draft[)\]]|^\W*draft( release| notes|\W*$)").is_match(&heading.plain())
    };
    let Some(level) = of_releases.iter().filter_map(Node::heading_level).max() else {
        if others.first().filter(is_marked).is_some() {
            mark_whole_file(note);
        }
        return;
    };
    let mut level_with_releases = others.iter().filter(|it| it.heading_level() <= Some(level));
    if let Some(heading) = level_with_releases
        .find(is_marked)
        .filter(|_| !note.is_draft)
    {
        note.diagnostics.push(unclear_mark(heading.line()));
    }
}

fn unclear_mark(line: usize) -> Diagnostic {
    let error = Diagnostic::error(
        "this line marks a draft, but relsite cannot tell which text the mark applies to",
        "for one release, write a heading such as `2.0.0 (draft)` or `Unreleased (draft)`; \
         for the whole file, set `draft: true` in front matter; to hide a few lines, put them in a comment",
    );
    error.on_line(line)
}

fn mark_whole_file(note: &mut Note) {
    if !note.is_draft {
        note.is_draft = true;
        note.sections.iter_mut().for_each(mark_as_draft);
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
    let is_harmless = |number: usize, line: &str| {
        if number <= end_of_front_matter {
            return metadata.speaks_of_drafts() || line.trim_start().starts_with('#');
        }
        let is_indented_code = pattern!(r"^( {4}|\t)").is_match(line);
        let after = note.sections.partition_point(|it| it.line <= number);
        let section = note.sections[..after].last();
        is_indented_code || section.is_some_and(|it| it.facts.draft || metadata.settles_draft(it))
    };
    let syntax = format::syntax_of(input.name, input.text);
    let mut lines = (syntax.lines_outside_code)(input.text).into_iter();
    match lines.find(|&(number, line)| has_draft_mark(line) && !is_harmless(number, line)) {
        None => Ok(()),
        Some((number, _)) => {
            let message = "this line seems to mark a draft, but relsite does not recognize it as the `draft` setting";
            let remedy = "for one release, write `(draft)` in its heading; \
                for the whole file, begin the file with the three lines `---`, `draft: true` and `---`; \
                to publish the file, write `draft: false` in those lines instead";
            Err(Diagnostic::error(message, remedy).on_line(number))
        }
    }
}
