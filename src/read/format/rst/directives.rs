//! The blocks that begin with two dots. No directive is run: one that is not known here keeps its text.

use super::Reader;
use super::blocks::{field, item_length, item_mark};
use super::conditions::holds_for_html;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::text::pattern;
use crate::read::format::lines::{self, Line, count_while};
use crate::read::format::{Alert, Alignment, Kind};

/// A table with more is no table for people.
const MAX_COLUMNS: usize = 30;

/// `.. name:: argument`, with its options and its content.
pub struct Directive<'l, 'a> {
    pub argument: Line<'a>,
    pub options: Vec<(&'a str, String)>,
    pub content: &'l mut [Line<'a>],
}

impl<'l, 'a> Directive<'l, 'a> {
    /// The first of `lines` is its argument.
    fn of(lines: &'l mut [Line<'a>]) -> Self {
        let mut options = Vec::new();
        let mut at = 1;
        while let Some(line) = lines.get(at)
            && let Some(option) = field(line)
        {
            let further = count_while(&lines[at + 1..], |next| next.indent > line.indent);
            let mut value = line.after(option.value_at).text.to_owned();
            for next in &lines[at + 1..=at + further] {
                value.extend([" ", next.text]);
            }
            options.push((option.name, value));
            at += 1 + further;
        }
        Self {
            argument: lines[0],
            options,
            content: &mut lines[at..],
        }
    }

    pub fn option(&self, name: &str) -> &str {
        let found = self.options.iter().find(|(known, _)| *known == name);
        found.map_or("", |(_, value)| value.trim())
    }
}

impl<'a> Reader<'a> {
    /// Comments and definitions show nothing.
    pub(super) fn explicit_markup(&mut self, lines: &mut [Line<'a>]) -> Result<()> {
        let first = lines[0];
        if let Some(found) =
            pattern!(r"^\.\.\s+\[([A-Za-z0-9#*_-]+)\](?:\s|$)").captures(first.text)
        {
            let (mark, [name]) = found.extract();
            continue_after(lines, mark.len());
            return self.container(Kind::Footnote(name.into()), lines);
        }
        let Some(found) = pattern!(r"^\.\.\s+([A-Za-z][\w:+-]*?) ?::(?:\s|$)").captures(first.text)
        else {
            let comment = &self.text[lines::source(lines)];
            self.builder
                .hidden_comment(comment.trim_start_matches('.'), first.start);
            return Ok(());
        };
        let (mark, [name]) = found.extract();
        continue_after(lines, mark.len());
        let name = name.to_ascii_lowercase();
        if let Some(alert) = alert(&name) {
            return self.container(Kind::Alert(alert), lines);
        }
        self.directive(&name, Directive::of(lines))
    }

    fn directive(&mut self, name: &str, directive: Directive<'_, 'a>) -> Result<()> {
        let argument = directive.argument;
        let is_test = name.starts_with("test") || name == "doctest";
        if is_test
            && directive
                .options
                .iter()
                .any(|(option, _)| *option == "hide")
        {
            return Ok(());
        }
        match name {
            "changelog" => self.changelog(directive),
            "change" => self.change(directive),
            "code" | "code-block" | "sourcecode" | "ipython" | "parsed-literal" | "doctest"
            | "testcode" | "testoutput" | "csv-table" | "math" => {
                self.builder.preformatted(argument.text, directive.content)
            }
            "raw" if !directive.option("file").is_empty() => self.unknown(name, directive),
            "raw" if argument.text.eq_ignore_ascii_case("html") => {
                let html = lines::preformatted(directive.content);
                self.builder
                    .leaf(Kind::HtmlBlock(html.into()), argument.source())
            }
            "meta" => {
                for (option, value) in &directive.options {
                    self.builder
                        .hidden_setting(&format!("{option}: {value}"), argument.start);
                }
                Ok(())
            }
            "draft" => {
                self.builder.hidden_setting(name, argument.start);
                self.blocks(directive.content)
            }
            "only" if holds_for_html(argument.text) => self.blocks(directive.content),
            "ifconfig" => {
                let message = "this text is not published, because it depends on Sphinx's conf.py, which relsite does not run";
                let remedy = "to publish the text, move it out of the `ifconfig` directive";
                self.builder
                    .report(Diagnostic::warning(message, remedy), argument.start);
                Ok(())
            }
            // A page that Sphinx builds does not show these either.
            "only" | "raw" | "todo" | "todolist" | "comment" | "testsetup" | "testcleanup" => {
                Ok(())
            }
            "image" | "figure" => {
                let image = Kind::Image(argument.text.into());
                self.builder.open(Kind::Paragraph, argument.source())?;
                self.builder.text_in(
                    image,
                    directive.option("alt").to_owned(),
                    argument.source(),
                )?;
                self.builder.close()?;
                self.blocks(directive.content)
            }
            "list-table" => self.list_table(directive),
            "admonition" | "topic" | "sidebar" => self.aside("", directive),
            "seealso" => self.aside("See also ", directive),
            "versionadded" => self.aside("Added in version ", directive),
            "versionchanged" => self.aside("Changed in version ", directive),
            "versionremoved" => self.aside("Removed in version ", directive),
            "deprecated" => self.aside("Deprecated since version ", directive),
            "rubric" | "dropdown" | "tab" | "tab-item" => {
                self.label(argument.source())?;
                self.blocks(directive.content)
            }
            // Their argument is for Sphinx.
            "container" | "class" | "rst-class" | "changelog_imports" => {
                self.blocks(directive.content)
            }
            "contents"
            | "toctree"
            | "currentmodule"
            | "module"
            | "py:currentmodule"
            | "py:module"
            | "highlight"
            | "index"
            | "role"
            | "default-role"
            | "tabularcolumns"
            | "towncrier-draft-entries" => Ok(()),
            _ => self.unknown(name, directive),
        }
    }

    /// Text that stands beside the changes, under a title.
    fn aside(&mut self, title: &'static str, directive: Directive<'_, 'a>) -> Result<()> {
        let source = directive.argument.source();
        self.builder.open(Kind::Quote, source.clone())?;
        self.builder.open(Kind::Paragraph, source.clone())?;
        self.builder.open(Kind::Strong, source.clone())?;
        self.builder
            .leaf(Kind::Text(title.into()), source.clone())?;
        self.spans(source)?;
        self.builder.close()?;
        self.builder.close()?;
        self.blocks(directive.content)?;
        self.builder.close()
    }

    /// `include` is one of these, so it shows the name of its file and reads none.
    fn unknown(&mut self, name: &str, directive: Directive<'_, 'a>) -> Result<()> {
        let source = directive.argument.source();
        self.builder.open(Kind::Paragraph, source.clone())?;
        self.builder
            .leaf(Kind::Text(format!("{name}: ").into()), source.clone())?;
        self.spans(source.clone())?;
        for (option, value) in &directive.options {
            self.builder.leaf(Kind::HardBreak, source.clone())?;
            self.builder.leaf(
                Kind::Text(format!("{option}: {value}").into()),
                source.clone(),
            )?;
        }
        self.builder.close()?;
        self.blocks(directive.content)
    }

    /// A list of rows, each a list of cells. One of another shape is shown as it stands.
    fn list_table(&mut self, directive: Directive<'_, 'a>) -> Result<()> {
        if !directive.argument.is_blank() {
            self.label(directive.argument.source())?;
        }
        blank_out_comments(directive.content);
        let Some(rows) = rows_of_cells(directive.content) else {
            return self.builder.preformatted("", directive.content);
        };
        let has_header = !matches!(directive.option("header-rows"), "" | "0");
        let columns = vec![Alignment::Left; rows[0].len()];
        self.builder
            .open(Kind::Table(columns), lines::source(directive.content))?;
        for (at, row) in rows.iter().enumerate() {
            let kind = if at == 0 && has_header {
                Kind::HeaderRow
            } else {
                Kind::Row
            };
            self.builder.open(kind, lines::source(&row[0]))?;
            for cell in row {
                self.builder.open(Kind::Cell, lines::source(cell))?;
                for paragraph in cell.split(Line::is_blank).filter(|it| !it.is_empty()) {
                    if paragraph[0].start != cell[0].start {
                        self.builder.leaf(Kind::SoftBreak, paragraph[0].source())?;
                    }
                    self.spans(lines::source(paragraph))?;
                }
                self.builder.close()?;
            }
            self.builder.close()?;
        }
        self.builder.close()
    }
}

/// For the content of a table, whose cells are read as words and not as blocks. It treats a `todo` as a comment.
fn blank_out_comments(lines: &mut [Line]) {
    let opening = pattern!(r"^(?<bullets>([-*+] +)*)\.\.( +(?<directive>[\w:+-]+::)?|$)");
    for at in 0..lines.len() {
        let Some(found) = opening.captures(lines[at].text) else {
            continue;
        };
        if found
            .name("directive")
            .is_some_and(|name| name.as_str() != "todo::")
        {
            continue;
        }
        let bullets = found.name("bullets").map_or("", |it| it.as_str());
        let further = lines::count_deeper(&lines[at + 1..], lines[at].indent + bullets.len());
        lines[at].text = bullets.trim_end();
        for line in &mut lines[at + 1..=at + further] {
            line.text = "";
        }
    }
}

/// Takes a mark off the first line, and puts what follows it level with the lines below.
fn continue_after(lines: &mut [Line], mark: usize) {
    let rest = lines[0].after(mark);
    let indent = lines::first_filled(&lines[1..]).map_or(rest.indent, |next| next.indent);
    lines[0] = Line { indent, ..rest };
}

fn alert(name: &str) -> Option<Alert> {
    Some(match name {
        "note" => Alert::Note,
        "tip" | "hint" => Alert::Tip,
        "important" | "attention" => Alert::Important,
        "warning" => Alert::Warning,
        "caution" | "danger" | "error" => Alert::Caution,
        _ => return None,
    })
}

type Cell<'a> = Vec<Line<'a>>;

fn rows_of_cells<'a>(lines: &[Line<'a>]) -> Option<Vec<Vec<Cell<'a>>>> {
    let rows = items(lines)?;
    let rows: Vec<_> = rows.iter().map(|row| items(row)).collect::<Option<_>>()?;
    let width = rows.first()?.len();
    let is_even = (1..=MAX_COLUMNS).contains(&width) && rows.iter().all(|row| row.len() == width);
    if is_even { Some(rows) } else { None }
}

/// The lines of each item without its bullet, if `lines` are one list.
fn items<'a>(mut lines: &[Line<'a>]) -> Option<Vec<Vec<Line<'a>>>> {
    let mut items = Vec::new();
    loop {
        lines = &lines[count_while(lines, Line::is_blank)..];
        let Some(first) = lines.first() else {
            return Some(items);
        };
        let mut item = lines.split_off(..item_length(lines))?.to_vec();
        item[0] = first.after(item_mark(first)?);
        items.push(item);
    }
}
