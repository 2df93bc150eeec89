//! The Markdown of `oc adm release info --changelog`.
//!
//! `oc` does not escape the titles of pull requests, so a bullet is read from its source, where a stray
//! backtick or bracket is only text. The document gives the blocks around it.

use std::borrow::Cow;
use std::sync::Arc;

use super::change::{Change, Credit, Key};
use super::{images_heading, set_comparison, set_created};
use crate::model::diagnostic::Result;
use crate::model::notes::{
    Block, Body, Bundled, Entry, Facts, Heading, Image, ImageStatus, Note, Rule,
};
use crate::model::reference::Repository;
use crate::model::release_name::ReleaseName;
use crate::model::text::{one_line, pattern, strip_prefix_ignore_case};
use crate::read::body::BodyReader;
use crate::read::dialect::Dialect;
use crate::read::format::{Node, markdown};
use crate::read::markup::Writer;
use crate::read::{Input, drafts, releases};

pub const DIALECT: Dialect = Dialect {
    name: "openshift",
    claims,
    read,
};

/// The lines that tell this dialect stand within the first so many bytes.
const HEAD_BYTES: usize = 4096;
/// Deeper headings are those of images, whose names may end in a version.
const DEEPEST_RELEASE_HEADING: u8 = 2;

fn claims(input: &Input) -> bool {
    let head = &input.text[..input.text.floor_char_boundary(HEAD_BYTES)];
    pattern!(r"(?mi)^\W*changes from ").is_match(head)
        && pattern!(r"(?mi)^\W*(image digest|created):").is_match(head)
}

fn read(input: &Input) -> Result<Note> {
    let has_own_bullets = input.text.contains("\n* ");
    let text = if has_own_bullets {
        input.text.into()
    } else {
        markdown::with_markdown_lists(input.text)
    };
    let document = markdown::parse(&text)?;
    let mut note = releases::read(
        input,
        &document,
        DEEPEST_RELEASE_HEADING,
        |blocks, facts| read_body(input, blocks, facts),
    );
    drafts::apply_marks(&document, &text, &mut note);
    note.diagnostics
        .extend(markdown::unclosed_blocks(&document));
    Ok(note)
}

/// What the bullets under a heading are.
enum Bullets {
    Bundled,
    Images(ImageStatus),
    Changes {
        heading: Box<Heading>,
        entries: Vec<Arc<Entry>>,
    },
}

fn read_body(input: &Input, blocks: &[Node], facts: &mut Facts) -> Body {
    let mut reader = BodyReader::new(input.markup());
    let mut rest = blocks;
    while let Some(&block) = rest.split_off_first() {
        if block.is_heading() {
            reader.flush();
        }
        if let Some(bullets) = Bullets::under(&block) {
            let list_count = rest.iter().take_while(|block| block.is_list()).count();
            let (lists, later) = rest.split_at(list_count);
            bullets.read(lists.iter().flat_map(Node::children), input, &mut reader);
            rest = later;
        } else if !take_facts(&block, facts) {
            reader.block(block, None, facts);
        }
    }
    reader.finish()
}

impl Bullets {
    fn under(heading: &Node) -> Option<Self> {
        if !heading.is_heading() {
            return None;
        }
        let text = heading.plain();
        if text.trim().eq_ignore_ascii_case("components") {
            return Some(Self::Bundled);
        }
        for status in [ImageStatus::New, ImageStatus::Removed, ImageStatus::Rebuilt] {
            if strip_prefix_ignore_case(&text, &[status.name(), " images"].concat()).is_some() {
                return Some(Self::Images(status));
            }
        }
        Some(Self::Changes {
            heading: Box::new(images_heading(&text, heading.urls())?),
            entries: Vec::new(),
        })
    }

    /// A bullet that is not understood stays on the page as prose, below the others.
    fn read<'a>(
        mut self,
        items: impl Iterator<Item = Node<'a>>,
        input: &Input,
        reader: &mut BodyReader<'a>,
    ) {
        for item in items {
            if !self.take(item, input, &mut reader.body) {
                reader.keep_as_prose(item);
            }
        }
        if let Self::Changes { heading, entries } = self {
            reader.body.blocks.extend([
                Block::Heading(heading),
                Block::Changes {
                    entries,
                    start: None,
                },
            ]);
            reader.flush();
        }
    }

    fn take(&mut self, item: Node, input: &Input, body: &mut Body) -> bool {
        let line = line_of(&item);
        match self {
            Self::Bundled => {
                let Some(bundled) = bundled(item.plain().trim()) else {
                    return false;
                };
                body.bundled.push(bundled);
            }
            Self::Images(status) => {
                let Some(image) = image(&line, *status) else {
                    return false;
                };
                body.images.push(image);
            }
            Self::Changes { heading, entries } => {
                if let Some(link) = Link::whole(&line)
                    && link.label.eq_ignore_ascii_case("full changelog")
                {
                    return set_comparison(heading, link.url);
                }
                if closes_a_list(&line) {
                    return false;
                }
                entries.push(entry(item, &line, heading, input));
            }
        }
        true
    }
}

/// Takes the heading that names the predecessor, and a paragraph whose lines are all facts.
fn take_facts(block: &Node, facts: &mut Facts) -> bool {
    if block.is_paragraph() {
        return block
            .plain()
            .lines()
            .all(|line| take_fact(line.trim(), facts));
    }
    if block.is_heading()
        && let Some(name) = ReleaseName::parse(&block.plain())
        && let Some(previous) = name.predecessor()
    {
        facts.set_previous(Some(previous.clone()), Rule::ChangesSince);
        return true;
    }
    false
}

fn take_fact(line: &str, facts: &mut Facts) -> bool {
    let value_of = |label| strip_prefix_ignore_case(line, label).map(str::trim);
    if let Some(time) = value_of("created:") {
        set_created(facts, time, Rule::CreatedLine);
    } else if let Some(digest) = value_of("image digest:") {
        facts.digest = Some(digest.to_owned());
    } else if let Some(origin) = value_of("promoted from") {
        facts.promoted_from = Some(origin.to_owned());
    } else {
        return false;
    }
    true
}

/// A bullet's source on one line, without its marker.
fn line_of<'a>(item: &Node<'a>) -> Cow<'a, str> {
    let source = item.source().trim();
    let line = source
        .split_once([' ', '\t'])
        .map_or("", |(_, rest)| rest.trim_start());
    if line.contains('\n') {
        line.split_whitespace().collect::<Vec<_>>().join(" ").into()
    } else {
        line.into()
    }
}

/// `NAME upgraded from A to B`, or `NAME VERSION`.
fn bundled(line: &str) -> Option<Bundled> {
    let line = one_line(line.trim_end_matches(" (diff)"));
    if let Some(moved) =
        pattern!(r"(?i)^(.+?) (?:up|down)graded from (\S+) to (\S+)$").captures(&line)
    {
        return Some(Bundled {
            name: moved[1].into(),
            from: Some(moved[2].into()),
            version: moved[3].into(),
        });
    }
    let (name, version) = line.rsplit_once(' ')?;
    if !version.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    Some(Bundled {
        name: name.into(),
        version: version.into(),
        from: None,
    })
}

/// ``[name](repository) git [commit](url) `digest` ``, where all but the name may be missing.
fn image(line: &str, status: ImageStatus) -> Option<Image> {
    let mut words = line.split(' ').filter(|word| !word.is_empty()).peekable();
    let name = Link::or_bare(words.next()?);
    let (mut commit, mut repository) = (None, None);
    if words
        .next_if(|word| word.eq_ignore_ascii_case("git"))
        .is_some()
    {
        let short = Link::or_bare(words.next()?);
        repository = Repository::locate(short.url).map(|(repository, _)| repository);
        let in_url = short.url.rsplit('/').next().unwrap_or_default();
        commit = Some(
            if in_url.starts_with(short.label) {
                in_url
            } else {
                short.label
            }
            .to_owned(),
        );
    }
    let digest = words
        .next_if(|word| word.contains(':'))
        .map(|digest| digest.trim_matches('`').into());
    if words.next().is_some() {
        return None;
    }
    Some(Image {
        name: name.label.into(),
        status,
        repository: repository.or_else(|| Repository::parse(name.url)),
        commit,
        digest,
    })
}

/// The lines after the changes of a repository, and an empty one.
fn closes_a_list(line: &str) -> bool {
    pattern!(
        r"(?ix-u) ^ ( and\ [0-9]+\ elided\ commits? \b
                    | [!-~]+ / [!-~]+ \ from\ [0-9a-f]{7,}\ to\ [0-9a-f]{7,} $
                    | $ )"
    )
    .is_match(line)
}

fn entry(item: Node, line: &str, heading: &Heading, input: &Input) -> Arc<Entry> {
    let repository = heading
        .source
        .as_ref()
        .map_or("", |source| source.repository.url());
    input
        .repeats
        .entry(line, &[&heading.title.text, repository], || {
            let mut writer = Writer::new(input.markup());
            writer.move_to(item);
            writer.reserve(line.len());
            change(line).entry(heading, writer)
        })
}

/// `[SHOP-7](url), [SHOP-8](url): subject [#12](url)`.
fn change(line: &str) -> Change<'_> {
    let (before_last, last_word) = line.rsplit_once(' ').unwrap_or(("", line));
    let last = Link::whole(last_word).unwrap_or(Link {
        label: last_word,
        url: "",
    });
    let credit = Credit::from_link(last.label, last.url);
    let mut subject = if credit.is_some() {
        before_last.trim_end()
    } else {
        line
    };
    let mut keys = Vec::new();
    while let Some((link, rest)) = Link::leading(subject) {
        let after = rest.trim_start_matches([',', ':', ' ']);
        let Some(key) = Key::from_link(link.label, link.url, &rest[..rest.len() - after.len()])
        else {
            break;
        };
        keys.push(key);
        subject = after;
    }
    Change {
        keys,
        subject,
        credit,
    }
}

/// `[label](url)` in a bullet's source.
struct Link<'a> {
    label: &'a str,
    url: &'a str,
}

impl<'a> Link<'a> {
    /// The link that `text` starts with, and what follows it.
    fn leading(text: &'a str) -> Option<(Self, &'a str)> {
        let (label, rest) = text.strip_prefix('[')?.split_once(']')?;
        let (url, rest) = rest.strip_prefix('(')?.split_once(')')?;
        Some((Self { label, url }, rest))
    }

    fn whole(text: &'a str) -> Option<Self> {
        let (link, rest) = Self::leading(text)?;
        if rest.is_empty() { Some(link) } else { None }
    }

    /// A word that is no link is a label with no URL.
    fn or_bare(word: &'a str) -> Self {
        Self::leading(word).map_or(
            Self {
                label: word,
                url: "",
            },
            |(link, _)| link,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn bullets_of_each_kind() {
        check_rule(
            |line| bundled(line).is_some(),
            &["Shop OS 9 upgraded from 9.1 to 9.2", "Kernel 6.1"],
            &["No changes"],
        );
        let images = [
            "cart",
            "[cart](https://github.com/a/b) git [abcd1234](u) `sha256:00`",
            "cart `:latest`",
        ];
        check_rule(
            |line| image(line, ImageStatus::New).is_some(),
            &images,
            &["cart was renamed"],
        );
        let closing = ["And 7 elided commits", "a/b from abcd123 to 1234abc"];
        check_rule(closes_a_list, &closing, &["Move a/b from v1 to v2"]);
    }
}
