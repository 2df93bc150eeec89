//! Reads the changes that are told outside a list: in a passage, in the section of an advisory, or in a sentence.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::BodyReader;
use crate::model::category::Category;
use crate::model::mentions::advisories_in;
use crate::model::notes::{Block, Entry, Facts};
use crate::model::reference::Reference;
use crate::read::format::{Kind, Node};
use crate::read::releases::read_full_changelog;
use crate::read::{advisory, entry, passages};

impl<'a> BodyReader<'a> {
    pub(super) fn passage(&mut self, blocks: &[Node<'a>], facts: &mut Facts) {
        if let Some(level) = blocks[0].heading_level() {
            self.topics.close(level);
        }
        for paragraph in blocks.iter().filter(|block| block.is_paragraph()) {
            read_full_changelog(paragraph, facts);
        }
        let around = self.surroundings(self.topics.current().category());
        self.push_passage(entry::from_passage(blocks, &around, self.markup));
    }

    /// Makes a change of each line of a paragraph in which all lines tell of one, and says whether it did.
    pub(super) fn lines_as_changes(&mut self, block: Node<'a>) -> bool {
        if !block.is_paragraph() || !self.topics.current().lists_changes() {
            return false;
        }
        let spans: Vec<_> = block.children().collect();
        let is_break = |span: &Node| matches!(span.kind(), Kind::SoftBreak | Kind::HardBreak);
        if !spans.iter().any(is_break)
            || !block
                .plain()
                .trim_end()
                .lines()
                .all(passages::is_line_of_change)
        {
            return false;
        }
        let around = self.surroundings(self.topics.current().category());
        for line in spans.split(is_break).filter(|line| !line.is_empty()) {
            self.push_passage(entry::from_passage(line, &around, self.markup));
        }
        true
    }

    fn push_passage(&mut self, entry: Entry) {
        let mut affecting = advisory::affecting(&entry.text, false);
        affecting.retain(|advisory| entry.details().only_named.contains(advisory));
        self.body.affected_by.extend(affecting);
        self.flush();
        match self.body.blocks.last_mut() {
            Some(Block::Changes { entries, .. }) => entries.push(Arc::new(entry)),
            _ => self.push_entries(vec![Arc::new(entry)], &mut None),
        }
    }

    /// Reads the section of an advisory as one change, if `blocks` begin with one, and gives its length.
    pub(super) fn advisory_section(&mut self, blocks: &[Node<'a>]) -> Option<usize> {
        let length = advisory::section_length(blocks)?;
        self.topics.close(blocks[0].heading_level()?);
        if !self.topics.current().lists_changes() {
            return None;
        }
        self.push_advisory(&blocks[..length], &advisories_in(&blocks[0].plain()));
        Some(length)
    }

    fn push_advisory(&mut self, blocks: &[Node<'a>], fixed: &BTreeSet<Reference>) {
        let around = self.surroundings(self.topics.current().category());
        self.push_passage(entry::from_advisory(blocks, fixed, &around, self.markup));
    }

    /// Makes a change of a paragraph that says it fixes advisories, and says whether it did.
    pub(super) fn fix_in_prose(&mut self, paragraph: Node<'a>, text: &str) -> bool {
        let is_under_security = self.topics.current().category() == Some(Category::Security);
        let fixed = advisory::fixed_in_prose(text, is_under_security);
        if fixed.is_empty() || !self.topics.current().lists_changes() {
            return false;
        }
        self.push_advisory(&[paragraph], &fixed);
        true
    }

    /// A quote stays whole. A fix that it tells of is listed below it too.
    pub(super) fn quote(&mut self, quote: Node<'a>) {
        self.keep_as_prose(quote);
        for paragraph in quote.children().filter(Node::is_paragraph) {
            self.fix_in_prose(paragraph, &paragraph.plain());
        }
    }
}
