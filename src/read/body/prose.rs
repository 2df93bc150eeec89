//! Gathers the blocks that are no changes into runs, and notes what each run asks of a reader who upgrades.

use super::points;
use crate::model::notes::{ActionKind, Block, Body, Prose};
use crate::read::format::{Kind, Node};
use crate::read::markup::Markup;
use crate::read::topic::Topics;
use crate::read::{action, advisory};

/// Blocks that wait to be written together, since raw HTML may span several.
#[derive(Default)]
pub struct ProseRun<'a> {
    blocks: Vec<Node<'a>>,
    purpose: Purpose,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Purpose {
    action: Option<ActionKind>,
    is_titled: bool,
}

impl Purpose {
    pub fn of(block: &Node, topics: &Topics) -> Self {
        match topics.action() {
            Some(_) if action::says_nothing(block) => Self::default(),
            Some(kind) => Self {
                action: Some(kind),
                is_titled: topics.is_under_subject(),
            },
            None if action::is_warning(block) => Self {
                action: Some(ActionKind::Warning),
                is_titled: false,
            },
            None => Self::default(),
        }
    }
}

impl<'a> ProseRun<'a> {
    /// A block with another purpose ends the run. Code goes on with the warning that introduces it.
    pub fn add(&mut self, block: Node<'a>, purpose: Purpose, markup: Markup<'a>, body: &mut Body) {
        if purpose != self.purpose
            && (self.blocks.is_empty() || !matches!(block.kind(), Kind::CodeBlock { .. }))
        {
            self.write(markup, body);
            self.purpose = purpose;
        }
        self.blocks.push(block);
    }

    pub fn write(&mut self, markup: Markup<'a>, body: &mut Body) {
        // Rules that separate releases in the source have nothing to separate on a page.
        while self
            .blocks
            .last()
            .is_some_and(|block| *block.kind() == Kind::Rule)
        {
            self.blocks.pop();
        }
        let blocks = std::mem::take(&mut self.blocks);
        let fragment = markup.fragment(blocks.iter().copied());
        if fragment.is_blank() {
            return;
        }
        let Purpose { action, is_titled } = self.purpose;
        let is_known_issue = action == Some(ActionKind::KnownIssue);
        if fragment.rich.names_an_advisory() {
            body.affected_by
                .extend(advisory::affecting(&fragment.text, is_known_issue));
        }
        let mut prose = Prose {
            action,
            is_titled,
            ..fragment.into()
        };
        if action.is_some() {
            prose.points = points::points(&blocks, markup);
        }
        if is_known_issue {
            prose.known_issues = points::known_issues(&blocks, is_titled, markup);
        }
        body.blocks.push(Block::Prose(prose));
    }
}
