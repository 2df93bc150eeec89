//! Builds the titles, lists and paragraphs of one release.

use std::ops::Range;

use super::layout::{self, Mark, Title};
use super::{RELEASE_LEVEL, Reader, release_lines};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::release_name::ReleaseName;
use crate::model::text::pattern;
use crate::read::format::Kind;
use crate::read::format::lines::{self, Line, count_while, is_loose};

/// A paragraph that is this much deeper than the text above it is an example.
const EXAMPLE_INDENT: usize = 4;

/// What the lines above say about text that has no bullet.
#[derive(Clone, Copy)]
struct Scope {
    /// Text that is deeper than this column tells of a change in each paragraph.
    entries_beyond: Option<usize>,
    /// Whether the release has no bullets, so that any lines may be its entries.
    is_unmarked: bool,
}

impl<'a> Reader<'a> {
    /// What is above the first release or, where there is none, the whole text.
    pub(super) fn introduction(&mut self, lines: &mut [Line<'a>]) -> Result<()> {
        let mut start = count_while(lines, Line::is_blank);
        if let Some(first) = lines.get(start)
            && pattern!(r"(?i)^(change ?log|changes|release notes|history|news)\W*$")
                .is_match(first.text)
        {
            self.words_in(Kind::Heading(1), first.source())?;
            start += 1 + count_while(&lines[start + 1..], Line::is_rule);
        }
        let scope = Scope {
            entries_beyond: None,
            is_unmarked: false,
        };
        self.blocks(&mut lines[start..], scope)
    }

    /// The lines below a release's heading, which stands in the column `indent`.
    pub(super) fn release(&mut self, lines: &mut [Line<'a>], indent: usize) -> Result<()> {
        let mut start = count_while(lines, Line::is_blank);
        if let Some(first) = lines.get(start).filter(|line| layout::is_date_line(line)) {
            self.words_in(Kind::Paragraph, first.source())?;
            start += 1;
        }
        let is_unmarked = lines.iter().all(|line| layout::mark(line).is_none());
        let scope = Scope {
            entries_beyond: if is_unmarked { Some(indent) } else { None },
            is_unmarked,
        };
        self.blocks(&mut lines[start..], scope)
    }

    fn blocks(&mut self, lines: &mut [Line<'a>], mut scope: Scope) -> Result<()> {
        let mut at = 0;
        while let Some(&line) = lines.get(at) {
            let rest = &mut lines[at..];
            if release_lines::is_missed(&line) {
                let message = "this line has a version and a date but is not recognized as a heading, so no release begins here";
                let remedy =
                    "if a release begins here, format the line like the other release headings";
                self.builder
                    .report(Diagnostic::warning(message, remedy), line.start);
            }
            if line.is_blank() || line.is_rule() {
                at += 1;
            } else if let Some(title) = layout::title(rest) {
                self.title(&title)?;
                scope.entries_beyond = Some(line.indent);
                at += 1 + usize::from(title.is_underlined);
            } else if layout::mark(&line).is_some() {
                at += self.list(rest, layout::title)?;
            } else {
                at += self.unmarked(rest, scope)?;
            }
        }
        Ok(())
    }

    /// One that names a version is kept from heading a release, since the file's habit has ruled that out.
    fn title(&mut self, title: &Title) -> Result<()> {
        let source = title.words.source();
        let names_release =
            ReleaseName::parse(title.words.text).is_some_and(|name| name.is_certain());
        if self.own_spans.is_some() || names_release {
            self.builder.open(Kind::Paragraph, source.clone())?;
            self.words_in(Kind::Strong, source)?;
            return self.builder.close();
        }
        let level = RELEASE_LEVEL + if title.is_underlined { 1 } else { 2 };
        self.words_in(Kind::Heading(level), source)
    }

    /// Reads the items that `lines` begin with, up to a title, and gives their length. So do the methods below.
    fn list(
        &mut self,
        lines: &mut [Line<'a>],
        title: fn(&[Line<'a>]) -> Option<Title<'a>>,
    ) -> Result<usize> {
        let start = match layout::mark(&lines[0]) {
            Some(Mark::Number(number, _)) => Some(number),
            _ => None,
        };
        self.builder.open(Kind::List { start }, lines[0].source())?;
        let mut at = 0;
        while let Some(mark) = lines.get(at).and_then(layout::mark)
            && title(&lines[at..]).is_none()
        {
            let end = at + layout::item_length(&lines[at..], Some(mark));
            if let Mark::Bullet(length) | Mark::Number(_, length) = mark {
                lines[at] = lines[at].after(length);
            }
            self.item(&mut lines[at..end])?;
            at = end + count_while(&lines[end..], Line::is_blank);
        }
        self.builder.close()?;
        Ok(at)
    }

    /// Text with no bullet: entries, prose or a drawing.
    fn unmarked(&mut self, lines: &mut [Line<'a>], scope: Scope) -> Result<usize> {
        let length = paragraph_length(lines, |line| layout::mark(line).is_some());
        let (paragraph, below) = lines.split_at(length);
        let is_set_in = scope
            .entries_beyond
            .is_some_and(|column| paragraph[0].indent > column);
        let is_per_line = layout::is_entry_per_line(paragraph);
        let is_drawn = layout::is_drawn(paragraph) && !paragraph[0].text.contains(':');
        if is_drawn {
            self.builder.preformatted("", paragraph)?;
            return Ok(length);
        }
        if introduces_list(paragraph, below)
            || !(is_set_in || is_per_line && (scope.is_unmarked || is_all_labelled(paragraph)))
        {
            self.words_in(Kind::Paragraph, lines::source(paragraph))?;
            return Ok(length);
        }

        self.builder
            .open(Kind::List { start: None }, lines[0].source())?;
        let mut at = 0;
        while at < length {
            let last_own = if is_per_line { at } else { length - 1 };
            lines[last_own].indent = lines[at].indent;
            let end = last_own + layout::item_length(&lines[last_own..], None);
            self.item(&mut lines[at..end])?;
            at = end;
        }
        self.builder.close()?;
        Ok(at)
    }

    /// Its first line has lost its bullet.
    fn item(&mut self, lines: &mut [Line<'a>]) -> Result<()> {
        self.builder.open(Kind::Item, lines::source(lines))?;
        let mut at = paragraph_length(lines, begins_inner_item);
        if is_loose(lines) {
            self.words_in(Kind::Paragraph, lines::source(&lines[..at]))?;
        } else {
            self.words(lines::source(&lines[..at]))?;
        }
        let mut above = lines[at - 1];
        while let Some(&line) = lines.get(at) {
            if line.is_blank() {
                at += 1;
            } else if begins_inner_item(&line) {
                // Text that returns to the left of the inner bullets is this item's again.
                let is_inside =
                    |it: &Line| it.is_blank() || it.indent >= line.indent || begins_inner_item(it);
                let end = at + count_while(&lines[at..], is_inside);
                at += self.list(&mut lines[at..end], |_| None)?;
            } else {
                let paragraph = &lines[at..at + paragraph_length(&lines[at..], begins_inner_item)];
                if is_example(paragraph, &above) {
                    self.builder.preformatted("", paragraph)?;
                } else {
                    self.words_in(Kind::Paragraph, lines::source(paragraph))?;
                    above = paragraph[paragraph.len() - 1];
                }
                at += paragraph.len();
            }
        }
        self.builder.close()
    }

    pub(super) fn words_in(&mut self, kind: Kind<'a>, source: Range<usize>) -> Result<()> {
        self.builder.open(kind, source.clone())?;
        self.words(source)?;
        self.builder.close()
    }

    /// Backticks in pairs are the only markup. Old texts quote with one and an apostrophe.
    fn words(&mut self, source: Range<usize>) -> Result<()> {
        let mut done = source.start;
        for found in
            pattern!(r"``([^`\n]+)``|`([^`'\s][^`'\n]*)`").captures_iter(&self.text[source.clone()])
        {
            let (written, [code]) = found.extract();
            let start = source.start + found.get_match().start();
            self.words_outside_code(done..start)?;
            done = start + written.len();
            self.builder.leaf(Kind::Code(code.into()), start..done)?;
        }
        self.words_outside_code(done..source.end)
    }

    fn words_outside_code(&mut self, source: Range<usize>) -> Result<()> {
        let mut done = source.start;
        let spans = self.own_spans.map(|find| find(&self.text[source.clone()]));
        for (place, kind) in spans.into_iter().flatten() {
            let place = source.start + place.start..source.start + place.end;
            self.builder.words(done..place.start)?;
            done = place.end;
            match kind {
                Kind::Link(_) => self
                    .builder
                    .text_in(kind, &self.text[place.clone()], place)?,
                _ => self.builder.leaf(kind, place)?,
            }
        }
        self.builder.words(done..source.end)
    }
}

fn paragraph_length(lines: &[Line], begins_item: fn(&Line) -> bool) -> usize {
    1 + count_while(&lines[1..], |line| {
        !line.is_blank() && !line.is_rule() && !begins_item(line)
    })
}

/// Whether a paragraph leads up to the items below it: they stand in its own column, or it ends in a colon.
fn introduces_list(paragraph: &[Line], below: &[Line]) -> bool {
    let below = &below[count_while(below, Line::is_blank)..];
    let Some(next) = below.first() else {
        return false;
    };
    let is_item = matches!(layout::mark(next), Some(Mark::Bullet(_) | Mark::Number(..)))
        && layout::title(below).is_none();
    let has_colon = paragraph[paragraph.len() - 1].text.ends_with(':');
    is_item && (next.indent == paragraph[0].indent || has_colon) && !is_all_labelled(paragraph)
}

/// Several lines that each open as an entry does are a list, even beside one with bullets.
fn is_all_labelled(paragraph: &[Line]) -> bool {
    paragraph.len() > 2
        && paragraph
            .iter()
            .filter(|line| layout::opens_entry(line))
            .count()
            * 3
            > paragraph.len() * 2
}

/// Inside an item, a sentence may well go on with the number of an issue, so it takes a colon to begin another.
fn begins_inner_item(line: &Line) -> bool {
    match layout::mark(line) {
        Some(Mark::Issues(length)) => line.text[..length].trim_end().ends_with(':'),
        mark => mark.is_some(),
    }
}

fn is_example(paragraph: &[Line], above: &Line) -> bool {
    let depth = paragraph[0].indent.saturating_sub(above.indent);
    depth >= EXAMPLE_INDENT
        || (depth > 0 && above.text.ends_with(':'))
        || layout::is_drawn(paragraph)
}
