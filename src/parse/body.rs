//! Reads the blocks of one release: which are changes, under which category, and which are prose.

use std::sync::Arc;

use compact_str::CompactString;

use super::entry::{self, Surroundings};
use super::heading::{Named, Tag};
use super::markup::{self, Node};
use crate::category::Category;
use crate::date::{self, Reading};
use crate::notes::{Block, Body, Entry, Facts, Heading, Names};
use crate::reference::{ForgePage, Repository};
use crate::text::pattern;
use crate::version::Version;

/// The level of a paragraph that acts as a heading, such as "BUG FIXES:". It is below every real one.
const LABEL: u8 = 7;

/// What a heading says of the lists under it.
#[derive(Clone, Copy, PartialEq)]
enum Topic {
    Changes(Option<Category>),
    NewContributors,
    /// Downloads, thanks, known issues: lists, but not of what changed.
    Aside,
}

#[derive(Default)]
pub struct Reader<'a> {
    body: Body,
    /// The headings that are open, outermost first.
    topics: Vec<(u8, Topic)>,
    /// Blocks of prose that wait to be rendered together, since raw HTML may span several.
    prose: Vec<Node<'a>>,
    open_folds: usize,
}

/// Reads any Markdown note.
pub fn read(blocks: &[Node], facts: &mut Facts) -> Body {
    let mut reader = Reader::default();
    for (at, block) in blocks.iter().enumerate() {
        reader.block(block, blocks.get(at + 1), facts);
    }
    reader.finish()
}

/// Reads text that lists no changes.
pub fn prose_only(blocks: &[Node]) -> Body {
    let mut reader = Reader {
        topics: vec![(0, Topic::Aside)],
        ..Reader::default()
    };
    // A table of contents repeats what the site's own pages list.
    for block in blocks.iter().filter(|block| !is_table_of_contents(block)) {
        reader.block(block, None, &mut Facts::default());
    }
    reader.finish()
}

/// The version of a tag as a URL spells it.
pub fn tag_in_url(tag: &str) -> Option<Version> {
    let tag = percent_encoding::percent_decode_str(tag).decode_utf8_lossy();
    Some(Tag::parse(&tag)?.version)
        .filter(|version| version.numbers().len() > 1 || tag.starts_with('v'))
}

/// The date of a list item that says only when the release came out.
pub fn date_item(item: &Node) -> Option<Reading> {
    let text = item.plain();
    let label = pattern!(r"(?i)^\W*(released?( on| date)?|date)\W+").find(&text)?;
    let (at, reading) = date::find(&text)?;
    (at.start == label.end() && !text[at.end..].contains(char::is_alphanumeric)).then_some(reading)
}

impl<'a> Reader<'a> {
    pub fn block(&mut self, block: &Node<'a>, next: Option<&Node>, facts: &mut Facts) {
        let topic = self.topic();
        if let Some(level) = block.heading_level() {
            self.heading(block, level, facts);
        } else if block.is_paragraph() && next.is_some_and(Node::is_list) && self.is_label(block) {
            self.open_topic(LABEL, &block.plain(), facts);
            self.prose.push(*block);
        } else if block.is_list() && !is_table_of_contents(block) {
            match topic {
                Topic::Changes(category) => self.list(
                    block,
                    &Surroundings {
                        category,
                        components: Names::default(),
                    },
                ),
                Topic::NewContributors => self.new_contributors(block),
                Topic::Aside => self.prose.push(*block),
            }
        } else if let Topic::Changes(category) = topic
            && let Some(entries) = entry::from_table(block, category)
        {
            self.push(Block::Changes {
                entries,
                start: None,
            });
        } else if !self.fold(block) {
            if block.is_paragraph() {
                read_full_changelog(block, facts);
            }
            self.prose.push(*block);
        }
    }

    fn push(&mut self, block: Block) {
        self.flush();
        self.body.blocks.push(block);
    }

    /// Adds blocks above the prose that is still waiting, because it closes them.
    pub fn push_before_prose(&mut self, blocks: impl IntoIterator<Item = Block>) {
        self.body.blocks.extend(blocks);
        self.flush();
    }

    /// Keeps the text of a list item that is no change.
    pub fn aside(&mut self, item: Node<'a>) {
        self.prose.push(item);
    }

    pub fn body(&mut self) -> &mut Body {
        &mut self.body
    }

    pub fn finish(mut self) -> Body {
        self.flush();
        self.body
            .blocks
            .extend((0..self.open_folds).map(|_| Block::FoldEnd));
        self.body
    }

    pub fn flush(&mut self) {
        // Rules and comments that separate releases in the source have nothing to separate on a page.
        while self.prose.pop_if(|block| block.is_rule()).is_some() {}
        let fragment = markup::fragment(&std::mem::take(&mut self.prose));
        if !fragment.is_blank() {
            self.body.blocks.push(Block::Prose(fragment.into()));
        }
    }

    /// An aside silences all below it. Otherwise the nearest heading with a category decides, except that
    /// what is "Added" under "Dependencies" is still a dependency.
    fn topic(&self) -> Topic {
        let topics = || self.topics.iter().map(|&(_, topic)| topic);
        let binding = [
            Category::Breaking,
            Category::Security,
            Category::Dependencies,
        ];
        (topics().rfind(|topic| !matches!(topic, Topic::Changes(_))))
            .or_else(|| {
                topics()
                    .find(|topic| matches!(topic, Topic::Changes(Some(it)) if binding.contains(it)))
            })
            .or_else(|| topics().rfind(|topic| *topic != Topic::Changes(None)))
            .unwrap_or(Topic::Changes(None))
    }

    fn heading(&mut self, heading: &Node, level: u8, facts: &mut Facts) {
        let title = markup::prose(&heading.children().collect::<Vec<_>>());
        self.open_topic(level, &title.text, facts);
        if !title.text.is_empty() {
            self.push(Block::Heading(Box::new(Heading {
                level,
                title,
                ..Heading::default()
            })));
        }
    }

    fn open_topic(&mut self, level: u8, title: &str, facts: &mut Facts) {
        if let Some(named) = Named::parse(title).filter(Named::names_predecessor) {
            facts
                .previous
                .get_or_insert_with(|| named.version().clone());
        }
        let topic = topic_of(title);
        // Authors are careless with levels: "Fixes" one below "Downloads" is still a list of changes.
        let names_changes =
            matches!(topic, Topic::Changes(Some(_))) || pattern!(r"(?i)\bchange").is_match(title);
        let yields = |open: u8, outer: Topic| {
            names_changes && open > 0 && !matches!(outer, Topic::Changes(_))
        };
        self.topics
            .retain(|&(open, outer)| open < level && !yields(open, outer));
        self.topics.push((level, topic));
    }

    fn is_label(&self, paragraph: &Node) -> bool {
        let text = paragraph.plain();
        let is_short = text.split_whitespace().count() <= 4 && !text.trim_end().ends_with('.');
        is_short
            && (topic_of(&text) != Topic::Changes(None)
                || self.topics.last().is_some_and(|&(level, _)| level == LABEL))
            || Named::parse(&text)
                .is_some_and(|named| named.names_predecessor() && named.lead.len() <= 2)
    }

    fn list(&mut self, list: &Node<'a>, around: &Surroundings) {
        let mut entries: Vec<Arc<Entry>> = Vec::new();
        let mut start = list.list_start();
        for item in list.children() {
            if self.body.blocks.is_empty() && entries.is_empty() && date_item(&item).is_some() {
                self.aside(item);
                continue;
            }
            let Some((label, inner, within)) = entry::as_group(&item, around) else {
                entries.extend(entry::from_item(&item, around).map(Arc::new));
                continue;
            };
            if !entries.is_empty() {
                self.push(Block::Changes {
                    entries: std::mem::take(&mut entries),
                    start: start.take(),
                });
            }
            self.push(Block::Heading(Box::new(Heading {
                level: LABEL,
                title: label,
                ..Heading::default()
            })));
            self.list(&inner, &within);
        }
        if !entries.is_empty() {
            self.push(Block::Changes { entries, start });
        }
    }

    fn new_contributors(&mut self, list: &Node<'a>) {
        let name = |item: Node| {
            Some(CompactString::from(
                &pattern!(r"@([\w-]+(\[bot\])?)").captures(&item.plain())?[1],
            ))
        };
        self.body
            .new_contributors
            .extend(list.children().filter_map(name));
        self.prose.push(*list);
    }

    /// Takes a block that only opens or closes a `<details>`, so that the lists inside can still be changes.
    fn fold(&mut self, block: &Node) -> bool {
        let Some(html) = block.html() else {
            return false;
        };
        if let Some(opening) =
            pattern!(r"(?is)\A\s*<details[^>]*>\s*(?:<summary[^>]*>(.*?)</summary>)?\s*\z")
                .captures(html)
        {
            self.push(Block::FoldStart(markup::from_html(
                opening.get(1).map_or("Details", |it| it.as_str()),
                block,
            )));
            self.open_folds += 1;
            return true;
        }
        let closes = self.open_folds > 0 && html.trim().eq_ignore_ascii_case("</details>");
        if closes {
            self.push(Block::FoldEnd);
            self.open_folds -= 1;
        }
        closes
    }
}

fn topic_of(title: &str) -> Topic {
    let aside = pattern!(
        r"(?i)^\W*((community |special )?thank|(\w+ ){0,2}(contributors|committers|credits|acknowledge?ments)\b|(authors|downloads?|assets|checksums|install(ing|ation)|container images?|(table of )?contents|known (issues|problems|limitations)|sponsors)\b(\W*$|\W+(for|and|in|with|v?[0-9])))"
    );
    match title {
        _ if pattern!(r"(?i)^\W*(new|first.time) contributors").is_match(title) => {
            Topic::NewContributors
        }
        _ if aside.is_match(title) => Topic::Aside,
        _ => Topic::Changes(Category::from_label(title)),
    }
}

fn is_table_of_contents(block: &Node) -> bool {
    block.is_list() && block.is_only_links() && block.urls().all(|url| url.starts_with('#'))
}

/// "Full Changelog: v1.16.2...v1.17.0" names the predecessor and, as a link, the repository.
fn read_full_changelog(paragraph: &Node, facts: &mut Facts) {
    let text = paragraph.plain();
    let Some(found) =
        pattern!(r"(?i)\b(?:full (?:change ?log|diff)|compare changes|code changes)\b\W*(\S*)")
            .captures(&text)
    else {
        return;
    };
    let mut urls = paragraph
        .urls()
        .chain([&found[1]])
        .filter_map(Repository::locate);
    let compared = urls.find_map(|(repository, page)| match page {
        ForgePage::Compare { from, .. } => Some((repository, from.to_owned())),
        _ => None,
    });
    let (home, from) = compared.unzip();
    let from = from
        .as_deref()
        .or_else(|| Some(found[1].split_once("..")?.0));
    facts.previous = facts.previous.take().or_else(|| tag_in_url(from?));
    facts.home = facts.home.take().or(home);
}
