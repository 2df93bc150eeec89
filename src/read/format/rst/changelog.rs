//! The directives of Sphinx's `changelog` extension. They become what that extension shows: a heading, a line with the
//! date, and a list whose items open with their tags.

use super::Reader;
use super::blocks::opens_with_words;
use super::directives::Directive;
use crate::model::diagnostic::Result;
use crate::read::format::lines::{self, Line, count_deeper, count_while};
use crate::read::format::{DEEPEST_HEADING, Kind};

impl<'a> Reader<'a> {
    pub(super) fn changelog(&mut self, directive: Directive<'_, 'a>) -> Result<()> {
        let source = directive.argument.source();
        let heading = Kind::Heading(DEEPEST_HEADING.min(self.level + 1));
        self.builder.text_in(
            heading,
            directive.option("version").to_owned(),
            source.clone(),
        )?;
        match directive.option("released") {
            "" if self.has_seen_release => {}
            "" => self
                .builder
                .text_in(Kind::Paragraph, "Unreleased", source)?,
            date => {
                self.has_seen_release = true;
                self.builder
                    .text_in(Kind::Paragraph, format!("Released: {date}"), source)?;
            }
        }

        let mut rest = directive.content;
        while !rest.is_empty() {
            let (others, from_change) =
                rest.split_at_mut(count_while(rest, |line| !is_change(line)));
            self.blocks(others)?;
            let (changes, after) = from_change.split_at_mut(length_of_changes(from_change));
            if !changes.is_empty() {
                self.changes(changes)?;
            }
            rest = after;
        }
        Ok(())
    }

    fn changes(&mut self, lines: &mut [Line<'a>]) -> Result<()> {
        self.builder
            .open(Kind::List { start: None }, lines::source(lines))?;
        self.blocks(lines)?;
        self.builder.close()
    }

    /// One outside a `changelog`, as in a file of its own, is a list of one.
    pub(super) fn change(&mut self, directive: Directive<'_, 'a>) -> Result<()> {
        let source = directive.argument.source();
        if !self.builder.is_in_list() {
            self.builder.open(Kind::List { start: None }, source)?;
            self.change(directive)?;
            return self.builder.close();
        }
        let opening: String = listed(directive.option("tags"))
            .map(|tag| format!("[{tag}] "))
            .collect();
        let mut closing = Vec::new();
        for role in ["tickets", "pullreq"] {
            let numbers: Vec<_> = listed(directive.option(role)).collect();
            if !numbers.is_empty() {
                closing.push((role, numbers.join(", ")));
            }
        }
        self.builder.open(Kind::Item, source.clone())?;
        self.builder
            .leaf(Kind::Text(opening.into()), source.clone())?;
        self.spans(source.clone())?;
        let blank = count_while(directive.content, Line::is_blank);
        let content = &mut directive.content[blank..];
        let mut first_paragraph = 0;
        if content.first().is_some_and(opens_with_words) {
            first_paragraph = self.words_of_paragraph(content)?;
        }
        for (role, numbers) in closing {
            self.builder.leaf(Kind::Text(" (".into()), source.clone())?;
            self.role(role, &numbers, source.clone())?;
            self.builder.leaf(Kind::Text(")".into()), source.clone())?;
        }
        let read = self.literal_after(content, first_paragraph)?;
        self.blocks(&mut content[read..])?;
        self.builder.close()
    }
}

fn is_change(line: &Line) -> bool {
    line.text.starts_with(".. change::")
}

/// Of the changes that `lines` begin with.
fn length_of_changes(lines: &[Line]) -> usize {
    let mut at = 0;
    while let Some(line) = lines.get(at).filter(|line| is_change(line)) {
        at += 1 + count_deeper(&lines[at + 1..], line.indent);
        at += count_while(&lines[at..], Line::is_blank);
    }
    at
}

fn listed(option: &str) -> impl Iterator<Item = &str> {
    option.split([',', ' ']).filter(|value| !value.is_empty())
}
