//! Titles, paragraphs, lists and the other blocks. Where docutils would report a mistake of indentation, this reads
//! what was plainly meant.

use super::Reader;
use super::timeline::is_timeline;
use crate::model::diagnostic::Result;
use crate::model::text::pattern;
use crate::read::format::lines::{self, Line, count_deeper, count_while, is_loose};
use crate::read::format::{DEEPEST_HEADING, Kind};

/// How far the end of a table is looked for.
const MAX_TABLE_LINES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub struct TitleStyle {
    sign: u8,
    has_overline: bool,
}

/// `:name: value`.
pub struct Field<'a> {
    pub name: &'a str,
    /// Where the value begins in its first line.
    pub value_at: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn blocks(&mut self, lines: &mut [Line<'a>]) -> Result<()> {
        self.builder
            .refuse_depth(self.depth, lines::source(lines).start)?;
        self.depth += 1;
        let margin = lines.iter().filter(|line| !line.is_blank());
        let margin = margin.map(|line| line.indent).min().unwrap_or_default();
        let mut at = 0;
        while at < lines.len() {
            at += self.block(&mut lines[at..], margin)?;
        }
        self.depth -= 1;
        Ok(())
    }

    /// Reads the block that `lines` begin with, and gives its length. So do the methods below.
    fn block(&mut self, lines: &mut [Line<'a>], margin: usize) -> Result<usize> {
        let first = lines[0];
        if first.is_blank() {
            return Ok(1);
        }
        if self.depth == 1
            && let Some((title, style)) = title(lines)
        {
            return self.title(title, style);
        }
        // An empty comment takes nothing with it.
        if first.text == ".." && lines.get(1).is_none_or(Line::is_blank) {
            return Ok(1);
        }
        if is_explicit_markup(&first) {
            let length = 1 + count_deeper(&lines[1..], first.indent);
            self.explicit_markup(&mut lines[..length])?;
            return Ok(length);
        }
        if item_mark(&first).is_some() && self.depth == 1 && is_timeline(lines) {
            return self.timeline(lines);
        }
        if item_mark(&first).is_some() {
            return self.list(lines);
        }
        if let Some(field) = field(&first) {
            return self.field(lines, &field);
        }
        if is_table_or_doctest(&first) {
            let length = table_length(lines);
            self.builder.preformatted("", &lines[..length])?;
            return Ok(length);
        }
        if first.is_rule() {
            self.builder.leaf(Kind::Rule, first.source())?;
            return Ok(1);
        }
        if first.indent > margin {
            let length = count_deeper(lines, margin);
            self.container(Kind::Quote, &mut lines[..length])?;
            return Ok(length);
        }
        if is_in_line_block(&first) {
            return self.line_block(lines);
        }
        if self.depth == 1 && is_term(lines) {
            return self.definition(lines);
        }
        self.paragraph(lines)
    }

    pub(super) fn container(&mut self, kind: Kind<'a>, lines: &mut [Line<'a>]) -> Result<()> {
        self.builder.open(kind, lines::source(lines))?;
        self.blocks(lines)?;
        self.builder.close()
    }

    fn title(&mut self, title: Line<'a>, style: TitleStyle) -> Result<usize> {
        if !self.title_styles.contains(&style) {
            self.title_styles.push(style);
        }
        let outer = self.title_styles.iter().take_while(|it| **it != style);
        self.level = DEEPEST_HEADING.min(1 + outer.count() as u8);
        self.spans_in(Kind::Heading(self.level), title.source())?;
        Ok(2 + usize::from(style.has_overline))
    }

    fn list(&mut self, lines: &mut [Line<'a>]) -> Result<usize> {
        let start = first_number(&lines[0]);
        self.builder.open(Kind::List { start }, lines[0].source())?;
        let mut at = 0;
        while let Some(line) = lines.get(at)
            && let Some(mark) = item_mark(line)
            && first_number(line).is_some() == start.is_some()
            && (at == 0 || title(&lines[at..]).is_none())
        {
            let end = at + item_length(&lines[at..]);
            self.item(&mut lines[at..end], mark)?;
            at = end + count_while(&lines[end..], Line::is_blank);
        }
        self.builder.close()?;
        Ok(at)
    }

    fn item(&mut self, lines: &mut [Line<'a>], mark: usize) -> Result<()> {
        self.builder.open(Kind::Item, lines::source(lines))?;
        lines[0] = lines[0].after(mark);
        self.item_with_issue(lines, None)?;
        self.builder.close()
    }

    /// What is inside an item. The number of an issue goes before its words.
    pub(super) fn item_with_issue(
        &mut self,
        lines: &mut [Line<'a>],
        issue: Option<String>,
    ) -> Result<()> {
        let blank = count_while(&lines[..lines.len() - 1], Line::is_blank);
        let lines = &mut lines[blank..];
        let source = lines[0].source();
        let is_paragraph = opens_with_words(&lines[0]) && lines[0].text != "::" && is_loose(lines);
        if is_paragraph {
            self.builder.open(Kind::Paragraph, source.clone())?;
        }
        if let Some(issue) = issue {
            self.builder.text_in(Kind::Issue, issue, source.clone())?;
            self.builder.leaf(Kind::Text(": ".into()), source)?;
        }
        let mut read = 0;
        if opens_with_words(&lines[0]) && lines[0].text != "::" {
            read = self.words_of_paragraph(lines)?;
        }
        if is_paragraph {
            self.builder.close()?;
            read = self.literal_after(lines, read)?;
        }
        self.blocks(&mut lines[read..])
    }

    /// With the literal block that it announces.
    fn paragraph(&mut self, lines: &[Line<'a>]) -> Result<usize> {
        if lines[0].text == "::" {
            return self.literal_after(lines, 1);
        }
        self.builder.open(Kind::Paragraph, lines[0].source())?;
        let length = self.words_of_paragraph(lines)?;
        self.builder.close()?;
        self.literal_after(lines, length)
    }

    pub(super) fn words_of_paragraph(&mut self, lines: &[Line<'a>]) -> Result<usize> {
        let length = paragraph_length(lines);
        let source = lines::source(&lines[..length]);
        let words = without_literal_mark(&self.text[source.clone()]);
        self.spans(source.start..source.start + words.len())?;
        Ok(length)
    }

    /// Reads the literal block that a paragraph of this length announces, if it does, and gives the length of both.
    pub(super) fn literal_after(&mut self, lines: &[Line<'a>], length: usize) -> Result<usize> {
        let (paragraph, rest) = lines.split_at(length);
        match paragraph.last() {
            Some(last) if last.text.ends_with("::") => {
                let literal = count_deeper(rest, last.indent);
                self.builder.preformatted("", &rest[..literal])?;
                Ok(length + literal)
            }
            _ => Ok(length),
        }
    }

    fn definition(&mut self, lines: &mut [Line<'a>]) -> Result<usize> {
        self.label(lines[0].source())?;
        let length = 1 + count_deeper(&lines[1..], lines[0].indent);
        self.blocks(&mut lines[1..length])?;
        Ok(length)
    }

    /// A few are Sphinx's settings of the file, and show nothing.
    fn field(&mut self, lines: &mut [Line<'a>], field: &Field<'a>) -> Result<usize> {
        let length = 1 + count_deeper(&lines[1..], lines[0].indent);
        self.builder.hidden_setting(lines[0].text, lines[0].start);
        if pattern!(r"^(draft|orphan|tocdepth|nosearch|no-search|nocomments)$").is_match(field.name)
        {
            return Ok(length);
        }
        lines[0] = lines[0].after(":".len());
        let read = self.paragraph(&lines[..length])?;
        self.blocks(&mut lines[read..length])?;
        Ok(length)
    }

    fn line_block(&mut self, lines: &[Line<'a>]) -> Result<usize> {
        let length = count_while(lines, |line| !line.is_blank());
        self.builder
            .open(Kind::Paragraph, lines::source(&lines[..length]))?;
        for (at, line) in lines[..length].iter().enumerate() {
            let (separator, words) = if is_in_line_block(line) {
                (Kind::HardBreak, line.after("|".len()))
            } else {
                (Kind::SoftBreak, *line)
            };
            if at > 0 {
                self.builder.leaf(separator, line.source())?;
            }
            self.spans(words.source())?;
        }
        self.builder.close()?;
        Ok(length)
    }
}

fn title<'a>(lines: &[Line<'a>]) -> Option<(Line<'a>, TitleStyle)> {
    let (title, underline, has_overline) = match lines {
        [over, title, under, ..] if over.is_rule() && over.text.get(..1) == under.text.get(..1) => {
            (title, under, true)
        }
        [title, under, ..] if title.indent == under.indent => (title, under, false),
        _ => return None,
    };
    if title.is_blank() || title.is_rule() || !underline.is_rule() || is_explicit_markup(title) {
        return None;
    }
    let sign = underline.text.as_bytes()[0];
    Some((*title, TitleStyle { sign, has_overline }))
}

/// A directive, a comment, a footnote or a target.
fn is_explicit_markup(line: &Line) -> bool {
    pattern!(r"^(\.\.(\s|$)|__ )").is_match(line.text)
}

/// The length of a bullet, a number or a letter.
pub fn item_mark(line: &Line) -> Option<usize> {
    line.bullet().or(enumerator(line).map(|(_, length)| length))
}

/// The number of `1.`, `#.`, `a.` or `(a)`, and its length. A capital is more often a person's initial.
fn enumerator(line: &Line) -> Option<(u64, usize)> {
    match line.text.as_bytes() {
        [b'#', b'.', b' ', ..] => Some((1, "#.".len())),
        [letter @ b'a'..=b'z', b'.' | b')', b' ', ..] => {
            Some((u64::from(letter - b'a') + 1, "a.".len()))
        }
        [b'(', letter @ b'a'..=b'z', b')', b' ', ..] => {
            Some((u64::from(letter - b'a') + 1, "(a)".len()))
        }
        _ => line.number(),
    }
}

fn first_number(line: &Line) -> Option<u64> {
    enumerator(line).map(|(number, _)| number)
}

/// Its first paragraph may go on without being indented.
pub fn item_length(lines: &[Line]) -> usize {
    let words = paragraph_length(lines);
    words + count_deeper(&lines[words..], lines[0].indent)
}

fn paragraph_length(lines: &[Line]) -> usize {
    (1..lines.len())
        .find(|&at| ends_paragraph(lines, at))
        .unwrap_or(lines.len())
}

fn ends_paragraph(lines: &[Line], at: usize) -> bool {
    let line = &lines[at];
    if line.is_blank() || is_explicit_markup(line) || field(line).is_some() {
        return true;
    }
    if line.indent == 0 && (line.is_rule() || title(&lines[at..]).is_some()) {
        return true;
    }
    // A sentence may be broken before a number that ends it.
    let is_in_sentence = enumerator(line).is_some()
        && !line.text.starts_with('#')
        && line.indent == lines[at - 1].indent
        && enumerator(&lines[0]).is_none();
    item_mark(line).is_some() && !is_in_sentence
}

pub fn opens_with_words(line: &Line) -> bool {
    !line.is_blank() && !is_explicit_markup(line) && item_mark(line).is_none()
}

pub fn field<'a>(line: &Line<'a>) -> Option<Field<'a>> {
    let (mark, [name]) = pattern!(r"^:([\w -]{1,40}):(?:\s|$)")
        .captures(line.text)?
        .extract();
    Some(Field {
        name,
        value_at: mark.len(),
    })
}

/// A line with deeper ones right below it.
fn is_term(lines: &[Line]) -> bool {
    let [term, next, ..] = lines else {
        return false;
    };
    !next.is_blank() && next.indent > term.indent && !term.text.ends_with("::")
}

fn is_in_line_block(line: &Line) -> bool {
    line.text == "|" || line.text.starts_with("| ")
}

/// Both are drawn to be read as they stand, and are shown so.
fn is_table_or_doctest(line: &Line) -> bool {
    pattern!(r"^(\+[-=+]{3,}\+$|=+( +=+)+$|>>> )").is_match(line.text)
}

/// A table that is ruled with `=` may have blank lines between its rows. It ends at a rule like its first.
fn table_length(lines: &[Line]) -> usize {
    let is_last_rule = |&at: &usize| {
        lines[at].text == lines[0].text && lines.get(at + 1).is_none_or(Line::is_blank)
    };
    let mut near = 1..lines.len().min(MAX_TABLE_LINES);
    match near.find(is_last_rule) {
        Some(last) if lines[0].text.starts_with('=') => last + 1,
        _ => count_while(lines, |line| !line.is_blank()),
    }
}

/// `Run::` is shown as `Run:`, and `Run ::` as `Run`.
fn without_literal_mark(paragraph: &str) -> &str {
    match paragraph.strip_suffix("::") {
        Some(words) if words.is_empty() || words.ends_with(char::is_whitespace) => words.trim_end(),
        Some(words) => &paragraph[..=words.len()],
        None => paragraph,
    }
}
