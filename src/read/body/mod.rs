//! Reads the blocks of one section: which are changes, under which category, and which are prose.

mod habits;
mod passage;
mod points;
mod prose;
mod summary;

use std::sync::Arc;

pub use self::habits::Habits;
use self::prose::{ProseRun, Purpose};
use super::aside::{count_people, introduces_people, is_aside};
use super::entry::{self, Group, Surroundings};
use super::releases::{code_links, date_of_item, read_full_changelog};
use super::topic::{LABEL_LEVEL, Topic, Topics};
use super::{bundled, passages};
use crate::model::category::Category;
use crate::model::mentions::advisories_in;
use crate::model::notes::{ActionKind, Block, Body, Entry, Facts, Heading, Names, Prose, Rule};
use crate::model::release_name::ReleaseName;
use crate::model::slug::forge_anchor;
use crate::model::text::pattern;
use crate::read::format::{Kind, Node};
use crate::read::markup::Markup;

/// A longer paragraph above a list is a sentence.
const MAX_LABEL_WORDS: usize = 4;
/// "Other changes since 1.1.0" is a label too.
const MAX_WORDS_BEFORE_PREDECESSOR: usize = 2;

pub struct BodyReader<'a> {
    markup: Markup<'a>,
    pub body: Body,
    habits: Option<&'a Habits>,
    topics: Topics,
    likely_category: Option<Category>,
    /// Whether the paragraph above says that the next list is of people.
    expects_people: bool,
    prose: ProseRun<'a>,
    open_folds: usize,
}

pub fn read(blocks: &[Node], markup: Markup, habits: &Habits, facts: &mut Facts) -> Body {
    let mut reader = BodyReader {
        habits: Some(habits),
        ..BodyReader::new(markup)
    };
    reader.body.code_links = blocks.iter().flat_map(code_links).collect();
    reader.body.bundled = bundled::of_own_tables(blocks);
    reader.body.updated_packages = bundled::updated_packages(blocks);
    let blocks = reader.without_opening_date(blocks);
    let mut passages = passages::find(&blocks).into_iter().peekable();
    let mut at = 0;
    while let Some(&block) = blocks.get(at) {
        while passages.next_if(|passage| passage.start < at).is_some() {}
        if let Some(length) = reader.advisory_section(&blocks[at..]) {
            at += length;
        } else if reader.lines_as_changes(block) {
            at += 1;
        } else if let Some(passage) = passages.next_if(|passage| passage.start == at) {
            at = passage.end;
            reader.passage(&blocks[passage], facts);
        } else {
            at += 1;
            reader.block(block, blocks.get(at), facts);
        }
    }
    let mut body = reader.finish();
    summary::remove(&mut body.blocks);
    body
}

/// Reads text that lists no changes.
pub fn prose_only(blocks: &[Node], markup: Markup) -> Body {
    let mut reader = BodyReader {
        topics: Topics::without_changes(),
        ..BodyReader::new(markup)
    };
    // A table of contents repeats what the site's own pages list.
    for &block in blocks.iter().filter(|block| !is_table_of_contents(block)) {
        reader.block(block, None, &mut Facts::default());
    }
    reader.finish()
}

impl<'a> BodyReader<'a> {
    pub fn new(markup: Markup<'a>) -> Self {
        Self {
            markup,
            body: Body::default(),
            habits: None,
            topics: Topics::default(),
            likely_category: None,
            expects_people: false,
            prose: ProseRun::default(),
            open_folds: 0,
        }
    }

    pub fn block(&mut self, block: Node<'a>, next: Option<&Node>, facts: &mut Facts) {
        match block.kind() {
            Kind::Heading(level) => self.heading(block, *level, facts),
            Kind::Paragraph => self.paragraph(block, next, facts),
            Kind::List { .. } if !is_table_of_contents(&block) => self.list(block),
            Kind::Table(_) => self.table(block),
            Kind::HtmlBlock(html) => self.html(block, html),
            Kind::Quote | Kind::Alert(_) => self.quote(block),
            _ => self.keep_as_prose(block),
        }
    }

    pub fn keep_as_prose(&mut self, node: Node<'a>) {
        let purpose = Purpose::of(&node, &self.topics);
        self.prose.add(node, purpose, self.markup, &mut self.body);
    }

    /// Keeps labels, dates and names, which ask nothing of a reader.
    fn keep_as_plain_prose(&mut self, nodes: impl IntoIterator<Item = Node<'a>>) {
        for node in nodes {
            self.prose
                .add(node, Purpose::default(), self.markup, &mut self.body);
        }
    }

    /// Writes the prose that is waiting.
    pub fn flush(&mut self) {
        self.prose.write(self.markup, &mut self.body);
    }

    pub fn finish(mut self) -> Body {
        self.flush();
        self.body
            .blocks
            .extend((0..self.open_folds).map(|_| Block::FoldEnd));
        self.body.blocks.shrink_to_fit();
        self.body.images.shrink_to_fit();
        self.body
    }

    fn push(&mut self, block: Block) {
        self.flush();
        self.body.blocks.push(block);
    }

    fn push_heading(&mut self, level: u8, title: Prose, typed: &str) {
        self.push(Block::Heading(Box::new(Heading {
            level,
            title,
            forge_anchor: forge_anchor(typed),
            ..Heading::default()
        })));
    }

    fn heading(&mut self, heading: Node<'a>, level: u8, facts: &mut Facts) {
        let title = self.markup.prose(heading.children());
        self.open_topic(level, &title.text, facts);
        if !title.text.is_empty() {
            self.push_heading(level, title, &heading.plain());
        }
    }

    fn open_topic(&mut self, level: u8, title: &str, facts: &mut Facts) {
        if facts.previous.is_none()
            && let Some(name) = ReleaseName::parse(title)
        {
            facts.set_previous(name.predecessor().cloned(), Rule::ChangesSince);
        }
        let is_changesets = self.habits.is_some_and(|it| it.is_changesets);
        let (title, likely) = match title {
            "Major Changes" if is_changesets => ("Breaking", None),
            "Minor Changes" if is_changesets => (title, Some(Category::Added)),
            "Patch Changes" if is_changesets => (title, Some(Category::Fixed)),
            _ => (title, None),
        };
        self.likely_category = likely;
        self.topics.open(level, title);
    }

    /// An opening list that only says when the release came out is no list of changes.
    fn without_opening_date(&mut self, blocks: &[Node<'a>]) -> Vec<Node<'a>> {
        let is_only_date = |item: Node| {
            !item.children().any(|child| child.is_list())
                && (date_of_item(&item).is_some() || is_aside(item))
        };
        match blocks {
            [first, rest @ ..] if first.is_list() && first.children().all(is_only_date) => {
                self.keep_as_plain_prose(first.children());
                rest.to_vec()
            }
            _ => blocks.to_vec(),
        }
    }

    fn surroundings(&self, category: Option<Category>) -> Surroundings {
        Surroundings {
            category,
            likely_category: self.likely_category,
            components: Names::default(),
            nearest_category: self.topics.nearest_category(),
            lists_reverts: self.topics.lists_reverts(),
            is_upgrade_note: self.topics.action() == Some(ActionKind::UpgradeNote),
        }
    }

    fn paragraph(&mut self, paragraph: Node<'a>, next: Option<&Node>, facts: &mut Facts) {
        let text = paragraph.plain();
        self.expects_people = next.is_some_and(Node::is_list) && introduces_people(&text);
        if next.is_some_and(Node::is_list) && is_label(&text, self.topics.is_under_label()) {
            self.open_topic(LABEL_LEVEL, &text, facts);
            return self.keep_as_plain_prose([paragraph]);
        }
        read_full_changelog(&paragraph, facts);
        if !self.fix_in_prose(paragraph, &text) {
            self.keep_as_prose(paragraph);
        }
    }

    fn list(&mut self, list: Node<'a>) {
        let expects_people = std::mem::take(&mut self.expects_people);
        match self.topics.current() {
            Topic::Changes(category) => {
                let people = if expects_people {
                    count_people(list)
                } else {
                    0
                };
                if people == list.children().count() {
                    return self.keep_as_prose(list);
                }
                self.keep_as_plain_prose(list.children().take(people));
                self.changes(list, people, &self.surroundings(category));
            }
            Topic::NewContributors => {
                for item in list.children() {
                    if let Some(found) = pattern!(r"@([\w-]+(\[bot\])?)").captures(&item.plain()) {
                        self.body.new_contributors.push(found[1].into());
                    }
                }
                self.keep_as_prose(list);
            }
            Topic::Aside => self.keep_as_prose(list),
        }
    }

    /// Reads the items of `list` from the one at `first` on.
    fn changes(&mut self, list: Node<'a>, first: usize, around: &Surroundings) {
        let mut start = match list.kind() {
            Kind::List { start } => *start,
            _ => None,
        };
        let (markup, habits) = (self.markup, self.habits);
        let items = list.children().skip(first);
        let items: Vec<_> = items
            .map(|item| (item, entry::as_group(item, around, markup, habits)))
            .collect();
        // A heading would stand over the changes after its own too.
        let last_change = items
            .iter()
            .rposition(|(item, group)| group.is_none() && !is_aside(*item));
        let mut entries = Vec::new();
        for (at, (item, group)) in items.into_iter().enumerate() {
            if self.body.blocks.is_empty() && entries.is_empty() && date_of_item(&item).is_some() {
                self.keep_as_plain_prose(item.children().filter(|child| !child.is_list()));
                for inner in item.children().filter(Node::is_list) {
                    self.changes(inner, 0, around);
                }
            } else if is_aside(item) {
                self.push_entries(std::mem::take(&mut entries), &mut start);
                self.keep_as_plain_prose([item]);
            } else if let Some(group) = group {
                self.push_entries(std::mem::take(&mut entries), &mut start);
                self.group(group, last_change.is_none_or(|last| last < at));
            } else {
                entries.extend(entry::from_item(item, around, self.markup).map(Arc::new));
            }
        }
        self.push_entries(entries, &mut start);
    }

    fn group(&mut self, group: Group<'a>, may_be_heading: bool) {
        if may_be_heading {
            self.push_heading(LABEL_LEVEL, group.label, "");
            return self.changes(group.list, 0, &group.surroundings);
        }
        self.push(Block::Prose(group.label));
        let at = self.body.blocks.len() - 1;
        self.changes(group.list, 0, &group.surroundings);
        if let [Block::Prose(label), Block::Changes { .. }, ..] = &mut self.body.blocks[at..] {
            label.is_label = true;
        }
    }

    /// A list's first number goes to its first run of entries.
    fn push_entries(&mut self, entries: Vec<Arc<Entry>>, start: &mut Option<u64>) {
        if !entries.is_empty() {
            self.push(Block::Changes {
                entries,
                start: start.take(),
            });
        }
    }

    fn table(&mut self, table: Node<'a>) {
        if let Topic::Changes(category) = self.topics.current()
            && let Some(entries) = entry::from_table(table, category, self.markup)
        {
            self.push(Block::Changes {
                entries,
                start: None,
            });
        } else {
            self.keep_as_prose(table);
        }
    }

    /// A block that only opens or closes a `<details>` is taken apart, so that the lists inside can still be changes.
    fn html(&mut self, block: Node<'a>, html: &str) {
        let opening =
            pattern!(r"(?is)\A\s*<details[^>]*>\s*(?:<summary[^>]*>(.*?)</summary>)?\s*\z");
        if let Some(found) = opening.captures(html) {
            let summary = found.get(1).map_or("Details", |summary| summary.as_str());
            self.push(Block::FoldStart(self.markup.html(summary, block)));
            self.open_folds += 1;
        } else if self.open_folds > 0 && html.trim().eq_ignore_ascii_case("</details>") {
            self.push(Block::FoldEnd);
            self.open_folds -= 1;
        } else {
            self.keep_as_prose(block);
        }
    }
}

/// Whether a paragraph above a list acts as its heading: a few words that name a topic or the predecessor. After one
/// such label, any few words are the next.
fn is_label(text: &str, follows_label: bool) -> bool {
    let is_short =
        text.split_whitespace().count() <= MAX_LABEL_WORDS && !text.trim_end().ends_with('.');
    let is_short = is_short && advisories_in(text).is_empty();
    if is_short && (follows_label || Topic::of(text) != Topic::Changes(None)) {
        return true;
    }
    ReleaseName::parse(text).is_some_and(|name| {
        name.predecessor().is_some() && name.lead.len() <= MAX_WORDS_BEFORE_PREDECESSOR
    })
}

fn is_table_of_contents(block: &Node) -> bool {
    block.is_list() && block.is_only_links() && block.urls().all(|url| url.starts_with('#'))
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels() {
        let takes = ["BUG FIXES:", "Contributors", "Changes since 1.1.0:"];
        let leaves = [
            "Basket:",
            "Bugs were fixed.",
            "These are the bugs that we fixed:",
        ];
        crate::model::testing::check_rule(|text| super::is_label(text, false), &takes, &leaves);
        assert!(super::is_label("Basket:", true));
    }
}
