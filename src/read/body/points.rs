//! Takes a passage that a reader must see before an upgrade apart, into the points that it makes.

use crate::model::notes::{KnownIssue, Point};
use crate::read::format::{Kind, Node};
use crate::read::markup::Markup;
use crate::read::regression;

/// A shorter paragraph, such as "Important notes", means little without those around it.
const MIN_POINT_CHARS: usize = 40;

/// A bullet, or a paragraph with the code, the table or the numbered steps that follow it.
struct Blocks<'a> {
    nodes: Vec<Node<'a>>,
    is_bullet: bool,
}

/// There are none where the passage makes only one.
pub fn points<'a>(blocks: &[Node<'a>], markup: Markup<'a>) -> Box<[Point]> {
    let groups = groups(blocks);
    if groups.len() < 2 {
        return Box::default();
    }
    let points = groups.into_iter().map(|group| {
        let prose = markup.prose(group.nodes);
        let is_short = !group.is_bullet && prose.text.chars().count() < MIN_POINT_CHARS;
        Point {
            is_context: is_short || prose.text.ends_with(':'),
            prose,
        }
    });
    points.collect()
}

/// Each bullet is one. A passage with none is one, and so is a passage that opens with words under its own heading.
pub fn known_issues<'a>(
    blocks: &[Node<'a>],
    is_titled: bool,
    markup: Markup<'a>,
) -> Box<[KnownIssue]> {
    let opens_with_a_list = blocks.first().is_some_and(Node::is_list);
    let lists = blocks
        .iter()
        .filter(|it| it.is_list() && (opens_with_a_list || !is_titled));
    let mut fragments: Vec<_> = lists
        .flat_map(Node::children)
        .map(|item| markup.fragment(item.children()))
        .collect();
    let is_titled = is_titled && fragments.is_empty();
    if fragments.is_empty() {
        fragments.push(markup.fragment(blocks.iter().copied()));
    }
    // An advisory has its own list.
    fragments.retain(|it| !it.rich.names_an_advisory() && !regression::names_no_issue(&it.text));
    let known = fragments
        .iter()
        .map(|it| regression::known_issue(it, is_titled));
    known.collect()
}

fn groups<'a>(blocks: &[Node<'a>]) -> Vec<Blocks<'a>> {
    let mut groups: Vec<Blocks> = Vec::new();
    for &block in blocks {
        match (block.kind(), groups.last_mut()) {
            (Kind::Alert(_) | Kind::Quote, _) => {
                groups.extend(self::groups(&block.children().collect::<Vec<_>>()));
            }
            (Kind::List { start: None }, _) => groups.extend(block.children().map(|item| Blocks {
                nodes: item.children().collect(),
                is_bullet: true,
            })),
            (Kind::Paragraph, _) | (_, None) => groups.push(Blocks {
                nodes: vec![block],
                is_bullet: false,
            }),
            (_, Some(last)) => last.nodes.push(block),
        }
    }
    groups
}
