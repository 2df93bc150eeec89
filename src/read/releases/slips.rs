//! Finds the headings of releases that a slip of the pen has made into text, in any syntax, and writes them as their
//! siblings are written.

use std::collections::BTreeSet;

use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Section;
use crate::model::release_name::ReleaseName;
use crate::model::text::pattern;
use crate::model::version::Version;
use crate::read::format::lines::{Line, first_filled, lines_of};
use crate::read::format::{Document, Kind, Node};

/// A longer line is a sentence.
const MAX_HEADING_BYTES: usize = 200;

/// A line that looks like the heading of a release which the file does not have.
pub struct Slip {
    line: usize,
    title: String,
    version: Version,
    /// How the release beside it is headed. `None` where it does not fit among the releases after all.
    style: Option<Style>,
}

#[derive(Clone, PartialEq)]
enum Style {
    /// `##` or `==`.
    Marks(String),
    Underline(char),
}

pub fn find(document: &Document, text: &str, sections: &[Section]) -> Vec<Slip> {
    let headed: Vec<_> = sections.iter().filter(|it| it.anchor.is_some()).collect();
    if headed.is_empty() {
        return Vec::new();
    }
    let lines = lines_of(text);
    let known: BTreeSet<_> = sections.iter().map(|it| &it.version).collect();
    let styles: Vec<_> = headed
        .iter()
        .map(|it| style_of(&lines[it.line - 1..]))
        .collect();
    let mut shown = None;
    let mut slips = Vec::new();
    for number in 1..=lines.len() {
        let after = headed.partition_point(|it| it.line <= number);
        let sibling = after.saturating_sub(1);
        let Some(style) = styles[sibling]
            .as_ref()
            .filter(|_| headed[sibling].line != number)
        else {
            continue;
        };
        let Some((title, name)) = as_heading(&lines, number - 1, style) else {
            continue;
        };
        let version = name.version().clone();
        if known.contains(&version)
            || !shown
                .get_or_insert_with(|| lines_of_text(document))
                .contains(&number)
        {
            continue;
        }
        let is_written_alike = name.date.is_some()
            && lines[number - 1].text.contains(['#', '='])
            && !is_introduced(&lines, number - 1);
        // What stands in a draft stays there.
        let fits = (is_written_alike || is_in_order(&version, &headed, after))
            && !headed[sibling].facts.draft;
        slips.push(Slip {
            line: number,
            title,
            version,
            style: fits.then(|| style.clone()),
        });
    }
    slips
}

/// Whether a line stands indented below a colon, as a library's own notes do below "- Update the packer:".
fn is_introduced(lines: &[Line], at: usize) -> bool {
    let above = lines[..at].iter().rfind(|it| !it.is_blank());
    above.is_some_and(|it| it.indent < lines[at].indent && it.text.ends_with(':'))
}

/// Of the heading that `lines` begin with.
fn style_of(lines: &[Line]) -> Option<Style> {
    if lines.get(1).is_some_and(Line::is_rule) && !lines[0].text.starts_with(['#', '=']) {
        return lines[1].text.chars().next().map(Style::Underline);
    }
    let (marks, _) = lines[0].text.split_once(' ')?;
    marks
        .chars()
        .all(|c| c == '#' || c == '=')
        .then(|| Style::Marks(marks.into()))
}

/// The title of a line that has the marks of its siblings in a wrong place, any underline, or nothing but a full
/// version above a list.
fn as_heading(lines: &[Line], at: usize, siblings: &Style) -> Option<(String, ReleaseName)> {
    let (line, below) = (&lines[at], &lines[at + 1..]);
    if line.text.len() > MAX_HEADING_BYTES || !line.text.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let marked = pattern!(
        r"^(?:[-*+] +)?(?:\\?(?<marks>#+ |##+|=+)|<[hH](?<level>[1-6])[^>]*>)(?<title>.*?)(?:</[hH].>)?$"
    );
    let is_underlined = below
        .first()
        .is_some_and(|it| it.text == "--" || it.is_rule());
    let is_above_list = || {
        let is_apart = at == 0 || lines[at - 1].is_blank();
        is_apart && line.indent == 0 && first_filled(below).is_some_and(|it| it.bullet().is_some())
    };
    let (title, is_marked) = match marked.captures(line.text) {
        Some(found) => {
            let level = found.name("marks").map_or_else(
                || found["level"].parse().unwrap_or(0),
                |it| it.as_str().trim().len(),
            );
            let is_other_level =
                matches!(siblings, Style::Marks(marks) if marks.len() != level && level <= 6);
            (
                found.name("title").filter(|_| !is_other_level)?.as_str(),
                true,
            )
        }
        None if line.bullet().is_none()
            && !line.text.starts_with('>')
            && (is_underlined || is_above_list()) =>
        {
            (line.text, false)
        }
        None => return None,
    };
    let title = pattern!(r"<[^>]*>|\*\*|__")
        .replace_all(title, "")
        .trim()
        .to_owned();
    let name =
        ReleaseName::parse(&title).filter(|it| it.is_certain() && it.version().is_numbered())?;
    let is_full = name.version().numbers().len() > 2 || name.date.is_some();
    let is_alone = name.lead.is_empty() && name.trail.is_empty() && name.package().is_none();
    (is_marked || (is_full && is_alone)).then_some((title, name))
}

/// The lines on which shown text begins: not those of comments, of fenced code, or of the headings that were read.
fn lines_of_text(document: &Document) -> BTreeSet<usize> {
    fn add(node: Node, lines: &mut BTreeSet<usize>) {
        match node.kind() {
            Kind::CodeBlock { language: Some(_) } => {}
            Kind::HtmlBlock(html) if !html.contains("<!--") && !html.contains("<pre") => {
                lines.extend((node.line()..).take(html.lines().count()));
            }
            Kind::Text(_) => drop(lines.insert(node.line())),
            _ => node.children().for_each(|child| add(child, lines)),
        }
    }
    let mut lines = BTreeSet::new();
    for block in document.blocks().into_iter().filter(|it| !it.is_heading()) {
        add(block, &mut lines);
    }
    lines
}

/// Whether a version carries on the order of the file, where it stands before the section `after`.
fn is_in_order(version: &Version, sections: &[&Section], after: usize) -> bool {
    let above = after.checked_sub(1).map(|at| &sections[at].version);
    let below = sections.get(after).map(|it| &it.version);
    let rises = sections[0].version < sections[sections.len() - 1].version;
    let (lower, higher) = if rises {
        (above, below)
    } else {
        (below, above)
    };
    lower.is_none_or(|it| it < version) && higher.is_none_or(|it| version < it)
}

/// The text with each slip that fits written as a heading, and with what it heads moved to the margin. Every line keeps
/// its number.
pub fn mended(text: &str, slips: &[Slip]) -> Option<String> {
    let mut fitting = slips
        .iter()
        .filter_map(|it| Some((it, it.style.as_ref()?)))
        .peekable();
    fitting.peek()?;
    let lines = lines_of(text);
    let mut written: Vec<_> = text.split('\n').map(String::from).collect();
    for (slip, style) in fitting {
        let (at, indent) = (slip.line - 1, lines[slip.line - 1].indent);
        let inside = (at + 1..lines.len())
            .take_while(|&it| indent > 0 && (lines[it].is_blank() || lines[it].indent >= indent));
        for inner in inside {
            written[inner] =
                " ".repeat(lines[inner].indent.saturating_sub(indent)) + lines[inner].text;
        }
        let below = lines
            .get(at + 1)
            .filter(|it| it.is_blank() || it.is_rule() || it.text == "--");
        let underline;
        (written[at], underline) = match style {
            Style::Marks(marks) => (format!("{marks} {}", slip.title), String::new()),
            Style::Underline(sign) => (
                slip.title.clone(),
                sign.to_string().repeat(slip.title.chars().count()),
            ),
        };
        if below.is_some() {
            written[at + 1] = underline;
        }
    }
    Some(written.join("\n"))
}

impl Slip {
    /// `sections` are those of the mended text.
    pub fn diagnostic(&self, sections: &[Section]) -> Diagnostic {
        let version = &self.version;
        let remedy = "if a release begins here, format the line like the other release headings: not indented, and after a blank line";
        let is_read = sections
            .binary_search_by_key(&self.line, |it| it.line)
            .is_ok();
        let diagnostic = if is_read {
            let message = format!(
                "this line is treated as the heading of release {version}, although it is not formatted as a heading"
            );
            Diagnostic::warning(message, remedy)
        } else if self.style.is_some() {
            let message = format!(
                "this line is not recognized as a heading, so the changes of {version} would be listed under another release"
            );
            Diagnostic::error(message, remedy)
        } else {
            let message = format!(
                "this line mentions {version} but is not recognized as a heading, so no release begins here"
            );
            Diagnostic::warning(message, remedy)
        };
        diagnostic.on_line(self.line)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::read::read_text;

    /// A file's name, how it heads a release, and the slips that people make with that. `@` is the title.
    const STYLES: [(&str, &str, [&str; 4]); 4] = [
        ("a.md", "## @", ["##@", "- ## @", "\\## @", "## @ ##"]),
        ("a.md", "@\n---", ["**@**", "@", "<h2>@</h2>", "### @"]),
        ("a.adoc", "== @", ["==@", "== @ ", "@", "=== @"]),
        (
            "a.rst",
            "@\n---------",
            ["@\n--", "@", "**@**", "@\n~~~~~~~~~"],
        ),
    ];

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn no_change_goes_to_another_release(
            (name, usual, slips) in prop::sample::select(&STYLES[..]),
            (count, odd, slip) in (3..7_usize, 0..7_usize, 0..5_usize),
            (is_dated, rises) in any::<(bool, bool)>(),
        ) {
            let mut text = String::new();
            for at in 0..count {
                let minor = if rises { at } else { count - at };
                let date = if is_dated { format!(" (2024-0{}-01)", minor + 1) } else { String::new() };
                let (style, last) = match slips.get(slip) {
                    _ if at != odd => (usual, '0'),
                    Some(slip) => (*slip, '0'),
                    None => (usual, 'O'),
                };
                let heading = style.replace('@', &format!("1.{minor}.{last}{date}"));
                text += &format!("{heading}\n\n* Change of 1.{minor}.0\n\n");
            }
            let note = read_text(name, &text);
            for section in &note.sections {
                let texts: Vec<_> = section.body.entries().map(|it| it.text.clone()).collect();
                prop_assert_eq!(texts, [format!("Change of {}", section.version)], "{}", text);
            }
            prop_assert!(note.sections.len() == count || !note.diagnostics.is_empty(), "{}", text);
        }
    }
}
