//! Which elements the nodes of a document become.

use super::safe_html::{Attribute, FOCUSABLE};
use super::{Writer, highlight};
use crate::model::notes::Role;
use crate::model::slug;
use crate::model::text::printable;
use crate::read::format::raw_html::UsedTags;
use crate::read::format::{Alert, Alignment, Kind, Node};

impl<'a> Writer<'a> {
    pub fn nodes(&mut self, nodes: impl IntoIterator<Item = Node<'a>>) {
        let nodes: Vec<_> = nodes.into_iter().collect();
        let used_tags = UsedTags::among(nodes.iter().filter_map(|node| match node.kind() {
            Kind::Html(tag) => Some(&**tag),
            _ => None,
        }));
        for node in nodes {
            self.node(node, &used_tags);
        }
    }

    /// Writes a further cell of a table's row, after the title of its column.
    pub fn field(&mut self, title: &str, cell: Node<'a>) {
        self.flush();
        self.html.text(" ");
        self.open("small", &[("class", "field")]);
        self.html.text(&format!("{title}: "));
        self.plain("\n");
        self.nodes(cell.children());
        self.close("small");
    }

    fn node(&mut self, node: Node<'a>, used_tags: &UsedTags) {
        self.move_to(node);
        match node.kind() {
            Kind::Heading(_) => self.inner_heading(node),
            Kind::Paragraph => self.block(node, "p"),
            Kind::Quote => self.block(node, "blockquote"),
            Kind::Alert(alert) => self.alert(node, *alert),
            Kind::List { start: None } => self.list(node, "ul", &[]),
            Kind::List { start: Some(start) } => {
                self.list(node, "ol", &[("start", &start.to_string())])
            }
            // These are here only when they were taken out of their list or table.
            Kind::Item | Kind::HeaderRow | Kind::Row | Kind::Cell => self.block(node, "div"),
            Kind::CodeBlock { language } => {
                self.code_block(language.as_deref().unwrap_or_default(), &node.plain())
            }
            Kind::Table(columns) => self.table(node, columns),
            Kind::Footnote(name) => self.footnote(node, name),
            Kind::Rule => self.empty("hr", &[], "\n"),
            Kind::HtmlBlock(html) => self.raw_html(html, &UsedTags::All),
            Kind::Text(text) => self.text(text),
            Kind::Code(code) => self.code(code),
            Kind::Emphasis => self.inline(node, "em", &[]),
            Kind::Strong => self.inline(node, "strong", &[]),
            Kind::Strikethrough => self.inline(node, "del", &[]),
            Kind::Link(url) => {
                self.link_around(url, &node.plain(), |writer| writer.nodes(node.children()))
            }
            Kind::AutoLink(url) => self.link(url, &node.plain()),
            Kind::Image(url) => self.image(url, &node.plain(), None),
            Kind::Issue => self.numbered(&node.plain(), Role::Issue),
            Kind::PullRequest => self.numbered(&node.plain(), Role::PullRequest),
            Kind::Html(tag) => self.raw_html(tag, used_tags),
            Kind::SoftBreak if !self.markup.keeps_lines => self.text(" "),
            Kind::SoftBreak | Kind::HardBreak => self.empty("br", &[], " "),
            Kind::Checkbox { is_done } => self.checkbox(*is_done),
            Kind::FootnoteMark(name) => self.footnote_mark(name),
        }
    }

    fn inline(&mut self, node: Node<'a>, name: &'static str, attributes: &[Attribute]) {
        self.open(name, attributes);
        self.nodes(node.children());
        self.close(name);
    }

    fn block(&mut self, node: Node<'a>, name: &'static str) {
        self.open(name, &[]);
        self.finish_block(node, name);
    }

    /// Writes the content of a block that is open, and closes it.
    fn finish_block(&mut self, node: Node<'a>, name: &'static str) {
        self.plain("\n");
        self.nodes(node.children());
        self.close(name);
        self.plain("\n");
    }

    /// The page's outline is made of the note's own headings, not of those inside quotes and lists.
    fn inner_heading(&mut self, heading: Node<'a>) {
        self.open("p", &[]);
        self.block(heading, "strong");
        self.close("p");
    }

    fn alert(&mut self, node: Node<'a>, alert: Alert) {
        let title = match alert {
            Alert::Note => "Note",
            Alert::Tip => "Tip",
            Alert::Important => "Important",
            Alert::Warning => "Warning",
            Alert::Caution => "Caution",
        };
        self.open(
            "blockquote",
            &[("class", &format!("markdown-alert-{}", title.to_lowercase()))],
        );
        self.open("p", &[("class", "markdown-alert-title")]);
        self.html.text(title);
        self.close("p");
        self.finish_block(node, "blockquote");
    }

    fn list(&mut self, list: Node<'a>, name: &'static str, attributes: &[Attribute]) {
        self.open(name, attributes);
        self.plain("\n");
        for item in list.children() {
            self.block(item, "li");
        }
        self.close(name);
    }

    fn table(&mut self, table: Node<'a>, columns: &[Alignment]) {
        self.open("table", &[FOCUSABLE]);
        for row in table.children() {
            self.open("tr", &[]);
            self.plain("\n");
            for (cell, alignment) in row.children().zip(columns) {
                let is_header = *row.kind() == Kind::HeaderRow && cell.children().next().is_some();
                let attributes: &[Attribute] = match alignment {
                    Alignment::Left => &[],
                    Alignment::Center => &[("align", "center")],
                    Alignment::Right => &[("align", "right")],
                };
                self.inline(cell, if is_header { "th" } else { "td" }, attributes);
                self.plain(" ");
            }
            self.close("tr");
        }
        self.close("table");
        self.plain("\n");
    }

    fn checkbox(&mut self, is_done: bool) {
        let attributes: &[Attribute] = if is_done {
            &[
                ("type", "checkbox"),
                ("checked", ""),
                ("disabled", ""),
                ("aria-label", "done"),
            ]
        } else {
            &[
                ("type", "checkbox"),
                ("disabled", ""),
                ("aria-label", "to do"),
            ]
        };
        self.empty("input", attributes, "");
        self.html.text(" ");
    }

    fn footnote(&mut self, node: Node<'a>, name: &str) {
        self.open("div", &[("class", "footnote")]);
        self.plain("\n");
        self.anchor(&footnote_anchor(name));
        self.open("sup", &[]);
        self.literal(&format!("[{name}]"));
        self.close("sup");
        self.finish_block(node, "div");
    }

    fn footnote_mark(&mut self, name: &str) {
        self.open("sup", &[]);
        let label = format!("[{name}]");
        match self.in_label {
            Some(_) => self.literal(&label),
            None => self.link(&format!("#{}", footnote_anchor(name)), &label),
        }
        self.close("sup");
    }

    fn code_block(&mut self, language: &str, code: &str) {
        self.open("pre", &[FOCUSABLE]);
        self.html.open("code", &[]);
        self.plain("\n");
        highlight::write(&mut self.html, language, code);
        // The first line of code keeps its indent, which `plain` would take.
        let start = self.out.text.len();
        self.out
            .text
            .push_str(printable(code).trim_matches('\n').trim_end());
        self.out.code_blocks.push(start..self.out.text.len());
        self.close("pre");
        self.plain("\n");
        self.advisories_in_code(code);
    }
}

fn footnote_anchor(name: &str) -> String {
    format!("fn-{}", slug::anchor(name))
}
