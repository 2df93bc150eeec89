//! Reads one change from a list item or a table row: its words, credits, components and category.

use std::ops::Range;
use std::sync::Arc;

use compact_str::CompactString;

use super::markup::{self, Emphasis, Fragment, Node, Span, SpanKind};
use super::title;
use crate::category::Category;
use crate::notes::{Entry, Evidence, Link, Names, Prose};
use crate::reference::Reference;
use crate::text::{one_line, pattern};

const MAX_SCOPES: usize = 10;
/// Longer emphasis is a sentence.
const MAX_LABEL_CHARS: usize = 80;

/// What the headings and bullets above an item say about it.
pub struct Surroundings {
    pub category: Option<Category>,
    pub components: Names,
}

pub fn from_item(item: &Node, around: &Surroundings) -> Option<Entry> {
    let fragment = markup::fragment(&item.children().collect::<Vec<_>>());
    if fragment.is_blank() {
        None
    } else {
        Some(from_fragment(fragment, around))
    }
}

/// For a bullet that only names a component or a category: its label, its list, and what it says of that list.
pub fn as_group<'a>(
    item: &Node<'a>,
    around: &Surroundings,
) -> Option<(Prose, Node<'a>, Surroundings)> {
    let mut children: Vec<_> = item.children().collect();
    let list = children.pop().filter(Node::is_list)?;
    if let [paragraph] = children[..]
        && paragraph.is_paragraph()
    {
        children = paragraph.children().collect();
    }
    let label = markup::prose(&children);
    let name = label.text.trim_end_matches([':', '：']);
    let names: Vec<_> = pattern!(r" / |, ")
        .split(name)
        .map(|name| {
            name.rsplit_once('@')
                .filter(|it| !it.0.is_empty())
                .map_or(name, |it| it.0)
        })
        .collect();
    let is_set_apart =
        name.len() < label.text.len() || matches!(children[..], [only] if only.is_emphasised());
    let is_name = |name: &&str| {
        pattern!(r"^([\w@./-]{1,50}|\p{Lu}\w*( \p{Lu}\w*){1,2})$").is_match(name)
            || (is_set_apart && pattern!(r"^[\w@./-]+( [\w./-]+){1,2}$").is_match(name))
    };
    if label.rich.mentions().next().is_some() || names.len() > MAX_SCOPES {
        return None;
    }
    let category = Category::from_label(name).filter(|_| {
        names.iter().all(is_name) || pattern!(r"(?i)^\w+ (fixes|changes|features)$").is_match(name)
    });
    let within = match category {
        Some(_) => Surroundings {
            category: category
                .filter(|&it| it != Category::Other)
                .or(around.category)
                .or(category),
            components: Arc::clone(&around.components),
        },
        None if names.iter().all(is_name) => Surroundings {
            category: around.category,
            components: names.into_iter().map(CompactString::from).collect(),
        },
        None => return None,
    };
    Some((label, list, within))
}

/// The rows of a table of changes, such as Jira exports. `None` for any other block.
pub fn from_table(table: &Node, category: Option<Category>) -> Option<Vec<Arc<Entry>>> {
    let mut rows = table.is_table().then(|| table.children())?;
    let titles: Vec<_> = rows
        .next()?
        .children()
        .map(|cell| cell.plain().trim().to_owned())
        .collect();
    let column = |names: &regex::Regex| titles.iter().position(|title| names.is_match(title));
    let summary = column(pattern!(
        r"(?i)^(summary|description|title|subject|change)$"
    ))?;
    let key = column(pattern!(
        r"(?i)^(jira|issues?|tickets?|key|id|bug|pr|pull request|commit|cve)( (id|key|#))?$"
    ))?;
    let component = column(pattern!(r"(?i)^(components?|module|area)$"));
    let kind = column(pattern!(r"(?i)^(type|kind|category)$"));
    let entry = |row: Node| {
        let cells: Vec<_> = row.children().collect();
        let text = |at: Option<usize>| {
            at.and_then(|at| cells.get(at))
                .map(Node::plain)
                .unwrap_or_default()
        };
        let mut writer = markup::Writer::new(table);
        writer.nodes(cells.get(key).into_iter().flat_map(Node::children));
        writer.separator(" ");
        writer.nodes(cells.get(summary).into_iter().flat_map(Node::children));
        let others = cells.iter().zip(&titles).enumerate().filter(|&(at, _)| {
            at != key && at != summary && !matches!(text(Some(at)).trim(), "" | ".")
        });
        for (_, (cell, title)) in others {
            writer.field(title, cell.children());
        }
        let around = Surroundings {
            category: Category::from_label(&text(kind)).or(category),
            components: scopes(&text(component)).collect(),
        };
        Arc::new(from_fragment(writer.finish(), &around))
    };
    Some(rows.map(entry).collect())
}

fn from_fragment(mut fragment: Fragment, around: &Surroundings) -> Entry {
    let end = fragment.text.find('\n').unwrap_or(fragment.text.len());
    let words = words_of(&fragment, end);
    let is_credit = |span: &Span| span.range.end <= words.start || span.range.start >= words.end;
    for span in fragment
        .spans
        .iter()
        .filter(|span| span.range.start < end && is_credit(span))
    {
        if let SpanKind::Reference(at) = span.kind
            && let Link::Mention(mention) = &mut fragment.rich.holes[at].link
            && mention.evidence == Evidence::Shape
        {
            let is_forge = matches!(mention.reference, Reference::Forge(_));
            mention.evidence = if is_forge {
                Evidence::PullRequest
            } else {
                Evidence::Issue
            };
        }
    }

    let is_emphasised = has_emphasised_label(&fragment);
    let Fragment {
        rich, text, spans, ..
    } = fragment;
    let pull_requests = spans.iter().filter_map(|span| match span.kind {
        SpanKind::Reference(at) => match &rich.holes[at].link {
            Link::Mention(mention) if mention.evidence == Evidence::PullRequest => match &mention
                .reference
            {
                Reference::Forge(item) if !title::points_elsewhere(&text[..span.range.start]) => {
                    Some((span, item))
                }
                _ => None,
            },
            _ => None,
        },
        _ => None,
    });
    // The credits of the first line name a change's own pull request; failing that, its first link to one does.
    let (credited, linked): (Vec<_>, Vec<_>) =
        pull_requests.partition(|(span, _)| span.range.start < end && is_credit(span));
    let pull_request = credited
        .last()
        .or(linked.first())
        .map(|(_, item)| (*item).clone());
    let mut authors = Vec::new();
    let mut commit = None;
    for span in &spans {
        match &span.kind {
            SpanKind::Author(name)
                if is_credit(span) && authors.len() < 50 && !authors.contains(name) =>
            {
                authors.push(name.clone())
            }
            SpanKind::Commit(hash) if is_credit(span) => {
                _ = commit.get_or_insert_with(|| hash.clone())
            }
            _ => {}
        }
    }

    let line = &text[words.clone()];
    let (tagged, named) = read_prefix(line, is_emphasised);
    let groups = pattern!(r"\[SIG ([^\]]+)\]")
        .captures(&text)
        .map(|found| found[1].replace(" and ", ", "));
    let groups = groups
        .iter()
        .flat_map(|groups| scopes(groups))
        .map(|group| compact_str::format_compact!("SIG {group}"));
    let own: Vec<_> = named.into_iter().chain(groups).collect();
    Entry {
        title: title::read(line, &text[..end]),
        text: [line, &text[end..]].concat(),
        pull_request,
        commit,
        authors,
        components: if own.is_empty() {
            Arc::clone(&around.components)
        } else {
            around.components.iter().cloned().chain(own).collect()
        },
        category: category(tagged, around.category),
        body: rich,
    }
}

/// Whether a few words are set apart as a label: `**parser:**`, `` `parser`: `` or `*(parser)*`.
fn has_emphasised_label(fragment: &Fragment) -> bool {
    fragment.emphases.iter().any(|Emphasis { range, element }| {
        let Some(words) = fragment.text.get(range.clone()) else {
            return false;
        };
        let after = &fragment.text[range.end..];
        let has_colon = words
            .trim_end()
            .strip_suffix(':')
            .is_some_and(|name| !name.is_empty())
            || after.strip_prefix(' ').unwrap_or(after).starts_with(':');
        (1..=MAX_LABEL_CHARS).contains(&words.chars().count())
            && (has_colon || (*element == "em" && words.ends_with(')')))
    })
}

/// The part of the first line that is neither the keys before it nor the credits after it.
fn words_of(fragment: &Fragment, end: usize) -> Range<usize> {
    // Each reference becomes a run of one control character, which no text holds, so offsets stay as they are.
    let mut mask = fragment.text[..end].to_owned();
    for span in fragment
        .spans
        .iter()
        .filter(|span| span.is_bare && span.range.end <= end)
    {
        let mark = match &span.kind {
            SpanKind::Author(_) => "\x01",
            SpanKind::Commit(_) => "\x02",
            SpanKind::Reference(at) => match &fragment.rich.holes[*at].link {
                Link::Mention(it) if matches!(it.reference, Reference::Forge(_)) => "\x03",
                Link::Mention(it)
                    if markup::may_be_issue(&it.reference) && !it.reference.is_advisory() =>
                {
                    "\x04"
                }
                _ => continue,
            },
        };
        mask.replace_range(span.range.clone(), &mark.repeat(span.range.len()));
    }
    let before = pattern!(r"^([\[(]?[\x02-\x04]+[\])]?[\s,:–-]*|Thanks [\x01, ]+!\s*-\s*)+");
    let after = pattern!(
        r"(?ix) ( [\s,;–-]* (
            [(\[（] (\b(by|in|via|and|thanks|to|pr|gh|issue|fix(es)?|closes|resolves|refs?)\b|[\s,;:&])* [\x01-\x04]
                (\b(by|in|and|thanks|to|pr|issue|fix(es)?|closes)\b|[\s,;:&\x01-\x04])* [)\]）]
          | \b(by|thanks(\ to)?)\ \x01+ ((,|,?\ and)\ \x01+)* (\ in\ \x03+)?
          | \[SIG\ [^\]]+\] ) \.?
        | [\s,;]+ (-\ )? (PR\ )? [\x01-\x03]+ \.? )+ \s* $"
    );
    let start = before.find(&mask).map_or(0, |found| found.end());
    let mut stop = after
        .find_at(&mask, start)
        .map_or(end, |found| found.start());
    // In "Fix #12" and "as reported in #12" the reference is part of the sentence.
    if pattern!(r"(?i)\b(fix(e[sd])?|close[sd]?|resolve[sd]?|revert(s|ed)?|see|in|of|for|from|to|with|issue|bug) $")
        .is_match(mask.get(..=stop).unwrap_or_default())
    {
        stop = mask[stop + 1..].find(' ').map_or(end, |gap| stop + 1 + gap);
    }
    if start < stop { start..stop } else { 0..end }
}

/// The category and components that open a title: `[BUGFIX] TSDB:`, `fix(parser)!:`, a bold `parser:` or `(parser)`.
pub fn read_prefix(line: &str, is_emphasised: bool) -> (Option<Category>, Vec<CompactString>) {
    let mut category = None;
    let mut rest = line;
    if rest.starts_with(['[', '('])
        && let Some(tag) = pattern!(r"^(?:\[([\w /-]+)\]|\((SEMVER-\w+)\)):?\s*").captures(rest)
    {
        category = tag
            .get(1)
            .and_then(|it| Category::from_label(it.as_str()))
            .or(tag[0]
                .contains("SEMVER-MAJOR")
                .then_some(Category::Breaking));
        if category.is_some() || tag.get(2).is_some() {
            rest = &rest[tag[0].len()..];
        }
    }
    if is_emphasised
        && let Some(scope) = pattern!(r"^\(([\w@./, -]{1,60})\) (\[breaking\])?").captures(rest)
    {
        return (
            scope.get(2).map(|_| Category::Breaking).or(category),
            scopes(&scope[1]).collect(),
        );
    }
    let Some((prefix, _)) = rest
        .split_once(": ")
        .filter(|(prefix, _)| prefix.len() <= 60)
    else {
        return (category, Vec::new());
    };
    let (kind, scope) = prefix
        .trim_end_matches(['!', ')'])
        .split_once('(')
        .unwrap_or((prefix.trim_end_matches('!'), ""));
    match Category::from_commit_type(kind) {
        Some(_) if prefix.ends_with('!') => (Some(Category::Breaking), scopes(scope).collect()),
        Some(_) if scope.starts_with("deps") => (Some(Category::Dependencies), Vec::new()),
        Some(kind) if category.is_none() => (Some(kind), scopes(scope).collect()),
        _ if (is_emphasised || category.is_some())
            && !pattern!(r"(?i)^(note|warning|important|example)$| .* .* ").is_match(prefix) =>
        {
            (category, scopes(prefix).collect())
        }
        _ => (category, Vec::new()),
    }
}

fn scopes(list: &str) -> impl Iterator<Item = CompactString> {
    list.split(',')
        .map(str::trim)
        .filter(|name| name.contains(char::is_alphanumeric))
        .take(MAX_SCOPES)
        .map(|name| one_line(name).into())
}

/// A heading that warns outranks an item's own tag, and that tag outranks any other heading.
fn category(tagged: Option<Category>, heading: Option<Category>) -> Option<Category> {
    match (tagged, heading) {
        (Some(Category::Breaking), _) => tagged,
        (_, Some(Category::Breaking | Category::Security))
        | (None | Some(Category::Other), Some(_)) => heading,
        _ => tagged,
    }
}
