//! The Markdown of `oc adm release info --changelog`.
//!
//! `oc` does not escape the titles of pull requests, so a bullet is read from its source, where a stray
//! backtick or bracket is only text. The parser's events give the blocks around it.

use std::sync::Arc;

use compact_str::CompactString;

use super::{Dialect, no_version};
use crate::date;
use crate::diagnostic::Result;
use crate::notes::{
    Block, Body, Bundled, Entry, Evidence, Facts, Heading, Hole, Image, ImageStatus, Link, Mention,
    Names, Source,
};
use crate::parse::body::Reader;
use crate::parse::heading::Named;
use crate::parse::markup::{Document, Node, Writer, mention_in_link};
use crate::parse::{Input, Parsed, Repeats, entry, outline, pasted, swallowed, title};
use crate::reference::{ForgePage, Reference, Repository};
use crate::text::{one_line, pattern, printable, strip_prefix_ignore_case};

pub const DIALECT: Dialect = Dialect {
    name: "openshift",
    claims,
    read,
};

const MAX_IMAGES_IN_HEADING: usize = 100;

/// What the bullets under a heading are.
enum Section {
    Bundled,
    Images(ImageStatus),
    Changes(Box<Heading>),
    Other,
}

fn claims(input: &Input) -> bool {
    let start = &input.text[..input.text.floor_char_boundary(4096)];
    pattern!(r"(?mi)^\W*changes from ").is_match(start)
        && pattern!(r"(?mi)^\W*(image digest|created):").is_match(start)
}

pub fn read(input: &Input) -> Result<Parsed> {
    let text = if input.text.contains("\n* ") {
        input.text.into()
    } else {
        pasted::with_markdown_lists(input.text)
    };
    let document = Document::parse(&text, input.trackers)?;
    let read_body = |blocks: &[Node], facts: &mut Facts| read_body(blocks, facts, input.repeats);
    let mut parsed = outline::read(input, &document, 2, read_body).unwrap_or_else(no_version);
    parsed
        .diagnostics
        .extend(swallowed::unclosed_blocks(&document));
    Ok(parsed)
}

fn read_body(blocks: &[Node], facts: &mut Facts, repeats: &Repeats) -> Body {
    let mut reader = Reader::default();
    let mut section = Section::Other;
    let mut entries = Vec::new();
    for block in blocks {
        if !block.is_list() {
            close(
                std::mem::replace(&mut section, Section::Other),
                &mut entries,
                &mut reader,
            );
        }
        if block.heading_level().is_some() {
            reader.flush();
            let text = block.plain();
            match open(block, &text) {
                Some(opened) => section = opened,
                None => match Named::parse(&text).filter(Named::names_predecessor) {
                    Some(named) => facts.previous = Some(named.version().clone()),
                    None => reader.block(block, None, facts),
                },
            }
        } else if block.is_list() && !matches!(section, Section::Other) {
            for item in block.children() {
                let line = line_of(&item);
                let understood = match &mut section {
                    Section::Bundled => {
                        bundled(item.plain().trim()).map(|it| reader.body().bundled.push(it))
                    }
                    Section::Images(status) => {
                        image(&line, *status).map(|it| reader.body().images.push(it))
                    }
                    Section::Changes(heading) => {
                        read_line(&item, &line, heading, repeats, &mut entries)
                    }
                    Section::Other => None,
                };
                if understood.is_none() {
                    reader.aside(item);
                }
            }
        } else if !(block.is_paragraph() && read_facts(&block.plain(), facts)) {
            reader.block(block, None, facts);
        }
    }
    close(section, &mut entries, &mut reader);
    reader.finish()
}

fn open(heading: &Node, text: &str) -> Option<Section> {
    let is = |title: &str| strip_prefix_ignore_case(text, title).is_some();
    Some(match () {
        () if text.trim().eq_ignore_ascii_case("components") => Section::Bundled,
        () if is("new images") => Section::Images(ImageStatus::New),
        () if is("removed images") => Section::Images(ImageStatus::Removed),
        () if is("rebuilt images") => Section::Images(ImageStatus::Rebuilt),
        () => {
            let components: Names = text
                .split(',')
                .map(|name| CompactString::from(one_line(name.trim())))
                .collect();
            let source = heading
                .urls()
                .find_map(|url| match Repository::locate(url) {
                    Some((repository, ForgePage::Tree(commit))) => Some(Source {
                        repository,
                        commit: Some(commit.into()),
                        compare_url: None,
                    }),
                    _ => Some(Source {
                        repository: Repository::parse(url)?,
                        commit: None,
                        compare_url: None,
                    }),
                });
            let is_name = |name: &CompactString| {
                !name.is_empty()
                    && !name.contains(|c: char| c == ' ' || (source.is_none() && c.is_uppercase()))
            };
            if components.len() > MAX_IMAGES_IN_HEADING || !components.iter().all(is_name) {
                return None;
            }
            let mut title = crate::notes::Prose {
                text: components.join(", "),
                ..Default::default()
            };
            crate::text::escape_html(&mut title.rich.html, &title.text);
            Section::Changes(Box::new(Heading {
                level: 3,
                title,
                components,
                source,
            }))
        }
    })
}

fn close(section: Section, entries: &mut Vec<Arc<Entry>>, reader: &mut Reader) {
    if let Section::Changes(heading) = section {
        reader.push_before_prose([
            Block::Heading(heading),
            Block::Changes {
                entries: std::mem::take(entries),
                start: None,
            },
        ]);
    }
}

/// Takes a paragraph if all its lines are facts.
fn read_facts(paragraph: &str, facts: &mut Facts) -> bool {
    paragraph.lines().map(str::trim).all(|line| {
        let value = |label| {
            strip_prefix_ignore_case(line, label).map(|value| printable(value.trim()).into_owned())
        };
        if let Some(created) = value("created:") {
            facts.date = date::find(&created).and_then(|(_, reading)| reading.resolve(None));
            facts.created = Some(created.replace(" +0000 UTC", " UTC"));
            return true;
        }
        let digest = value("image digest:").map(|digest| facts.digest = Some(digest));
        digest
            .or_else(|| value("promoted from").map(|origin| facts.promoted_from = Some(origin)))
            .is_some()
    })
}

/// A bullet's source on one line, without its marker.
fn line_of<'a>(item: &Node<'a>) -> std::borrow::Cow<'a, str> {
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
    let (name, version) = line
        .rsplit_once(' ')
        .filter(|(_, version)| version.contains(|c: char| c.is_ascii_digit()))?;
    Some(Bundled {
        name: name.into(),
        version: version.into(),
        from: None,
    })
}

/// `[name](repository) git [commit](url) `digest``, where all but the name may be missing.
fn image(line: &str, status: ImageStatus) -> Option<Image> {
    let mut words = line.split(' ').filter(|word| !word.is_empty()).peekable();
    let first = words.next()?;
    let (name, url) = leading_link(first).map_or((first, ""), |(name, url, _)| (name, url));
    let mut image = Image {
        name: name.into(),
        status,
        repository: Repository::parse(url),
        commit: None,
        digest: None,
    };
    if words
        .next_if(|word| word.eq_ignore_ascii_case("git"))
        .is_some()
    {
        let commit = words.next()?;
        image.commit = Some(
            leading_link(commit)
                .map_or(commit, |(short, url, _)| {
                    url.rsplit('/')
                        .next()
                        .filter(|full| full.starts_with(short))
                        .unwrap_or(short)
                })
                .into(),
        );
    }
    image.digest = words
        .next_if(|word| word.contains(':'))
        .map(|digest| digest.trim_matches('`').into());
    words.next().is_none().then_some(image)
}

/// A change, or one of the lines that close a section.
fn read_line(
    item: &Node,
    line: &str,
    heading: &mut Heading,
    repeats: &Repeats,
    entries: &mut Vec<Arc<Entry>>,
) -> Option<()> {
    if let Some((label, url, "")) = leading_link(line)
        && label.eq_ignore_ascii_case("full changelog")
    {
        let (repository, _) = Repository::locate(url)?;
        heading
            .source
            .get_or_insert(Source {
                repository,
                commit: None,
                compare_url: None,
            })
            .compare_url = Some(url.into());
        return Some(());
    }
    let closing = pattern!(
        r"(?i-u)^(and [0-9]+ elided commits?\b|[!-~]+/[!-~]+ from [0-9a-f]{7,} to [0-9a-f]{7,}$|$)"
    );
    let context = [
        heading.title.text.as_str(),
        heading.source.as_ref().map_or("", |it| it.repository.url()),
    ];
    (!closing.is_match(line))
        .then(|| entries.push(repeats.entry(line, &context, || change(item, line, heading))))
}

fn change(item: &Node, line: &str, heading: &Heading) -> Entry {
    let mut writer = Writer::new(item);
    writer.reserve(line.len());
    let (line, pull_request, commit) = split_credit(line);
    let rest = write_leading_keys(&mut writer, line);
    let subject = one_line(&html_escape::decode_html_entities(rest)).into_owned();
    // Backticks in pairs are code, as the author meant them.
    let is_paired = subject.matches('`').count().is_multiple_of(2);
    for (at, piece) in subject
        .splitn(if is_paired { usize::MAX } else { 1 }, '`')
        .enumerate()
    {
        if at % 2 == 1 {
            writer.code(piece)
        } else {
            writer.text(piece)
        }
    }
    if let Some((label, mention)) = &pull_request {
        writer.text(" ");
        writer.mention(mention.clone(), label);
    } else if let Some((hash, url)) = commit {
        writer.text(" ");
        writer.link(url, hash);
    }

    let mut body = writer.finish().rich;
    let pull_request = pull_request.and_then(|(_, mention)| {
        if let Reference::Forge(item) = mention.reference {
            Some(item)
        } else {
            None
        }
    });
    let repository = pull_request
        .as_ref()
        .and_then(|it| it.repository.as_ref())
        .or(heading.source.as_ref().map(|it| &it.repository));
    for Hole { link, .. } in &mut body.holes {
        if let Link::Mention(Mention {
            reference: Reference::Forge(item),
            evidence,
            ..
        }) = link
            && item.repository.is_none()
        {
            item.repository = repository.cloned();
            // A bare number in the title of a pull request is nearly always another pull request.
            if *evidence == Evidence::Shape {
                *evidence = Evidence::PullRequest;
            }
        }
    }
    body.html.shrink_to_fit();
    body.holes.shrink_to_fit();
    Entry {
        body,
        title: title::read(&subject, &subject),
        category: entry::read_prefix(&subject, false).0,
        text: subject,
        pull_request,
        commit: commit.map(|(hash, _)| hash.into()),
        authors: Vec::new(),
        components: Arc::clone(&heading.components),
    }
}

type Credit<'a> = (
    &'a str,
    Option<(&'a str, Mention)>,
    Option<(&'a str, &'a str)>,
);

/// Splits off the pull request (label and mention) or the commit (hash and URL) that ends a line.
fn split_credit(line: &str) -> Credit<'_> {
    let (rest, last) = line.rsplit_once(' ').unwrap_or(("", line));
    let (label, url) = leading_link(last)
        .filter(|link| link.2.is_empty())
        .map_or((last, ""), |(label, url, _)| (label, url));
    match mention_in_link(label, url).filter(|mention| mention.evidence == Evidence::PullRequest) {
        Some(mention) => (rest.trim_end(), Some((label, mention)), None),
        None if label.len() >= 7 && label.bytes().all(|b| b.is_ascii_hexdigit()) => {
            (rest.trim_end(), None, Some((label, url)))
        }
        None => (line, None, None),
    }
}

/// Writes the linked keys that open a line, and returns the rest.
fn write_leading_keys<'a>(writer: &mut Writer, mut line: &'a str) -> &'a str {
    while let Some((label, url, rest)) = leading_link(line) {
        let after = rest.trim_start_matches([',', ':', ' ']);
        if let Some(mention) = mention_in_link(label, url) {
            writer.mention(mention, label);
            writer.text(&rest[..rest.len() - after.len()]);
            line = after;
        } else if pattern!(r"^CVE-[0-9]{4}$").is_match(label) {
            // `oc` takes the year of a CVE id for a Jira key, and leaves the number in the title.
            let number = pattern!(r"^[0-9]{4,}")
                .find(after)
                .map_or("", |number| number.as_str());
            line = after[number.len()..].trim_start_matches([',', ':', ' ']);
            writer.text(
                &[
                    label,
                    if number.is_empty() { "" } else { "-" },
                    number,
                    ": ",
                ]
                .concat(),
            );
        } else {
            break;
        }
    }
    line
}

/// The label and URL of the link that `text` starts with, and what follows it.
fn leading_link(text: &str) -> Option<(&str, &str, &str)> {
    let (label, rest) = text.strip_prefix('[')?.split_once(']')?;
    let (url, rest) = rest.strip_prefix('(')?.split_once(')')?;
    Some((label, url, rest))
}
