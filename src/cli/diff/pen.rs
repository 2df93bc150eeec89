//! Writes the parts of a report as text or as Markdown. `markdown.js` does the latter for the page.

use std::io::{self, Write};

use crate::cli::terminal::STRONG;
use crate::model::text::{one_line, pattern, printable};

pub struct Pen<'a> {
    pub out: &'a mut dyn Write,
    pub is_markdown: bool,
    pub folds: bool,
}

impl Pen<'_> {
    /// Text from the notes, made safe for the format.
    pub fn inert(&self, text: &str) -> String {
        let text = one_line(text);
        if self.is_markdown {
            pattern!(r"[\\`*_\[\]<>&|~]|^[#+-]")
                .replace_all(&text, r"\$0")
                .into_owned()
        } else {
            text.into_owned()
        }
    }

    pub fn link(&self, label: &str, url: &str) -> String {
        if self.is_markdown {
            format!("[{}]({url})", self.inert(label))
        } else {
            format!("{} ({url})", self.inert(label))
        }
    }

    pub fn heading(&mut self, level: usize, title: &str) -> io::Result<()> {
        let title = self.inert(title);
        match (self.is_markdown, level) {
            (true, _) => writeln!(self.out, "{} {title}\n", "#".repeat(level)),
            (false, ..=3) => writeln!(self.out, "{STRONG}{title}{STRONG:#}\n"),
            (false, _) => writeln!(self.out, "{title}"),
        }
    }

    pub fn paragraph(&mut self, text: &str) -> io::Result<()> {
        let text = self.inert(text);
        writeln!(self.out, "{text}\n")
    }

    /// The items are inert already.
    pub fn list(&mut self, items: impl IntoIterator<Item = String>) -> io::Result<()> {
        for item in items {
            writeln!(self.out, "- {item}")?;
        }
        writeln!(self.out)
    }

    /// One item of a list, from words and code by turns.
    pub fn item_with_code(&mut self, label: &str, parts: &[String]) -> io::Result<()> {
        let mut blocks = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            if at % 2 == 0 {
                blocks.extend(part.lines().map(|line| self.inert(line)));
            } else {
                blocks.push(self.code(part));
            }
        }
        // Code cannot share a line with the label.
        let opening = if parts[0].is_empty() {
            String::new()
        } else {
            blocks.remove(0)
        };
        blocks.insert(0, format!("{label}: {opening}"));
        let text = blocks.join(if self.is_markdown { "\n\n" } else { "\n" });
        writeln!(
            self.out,
            "- {}\n",
            pattern!(r"\n(.)").replace_all(&text, "\n  $1")
        )
    }

    fn code(&self, code: &str) -> String {
        let code = printable(code);
        if !self.is_markdown {
            return format!("    {}", code.replace('\n', "\n    "));
        }
        let longest_run = pattern!("`+").find_iter(&code).map(|run| run.len()).max();
        let fence = "`".repeat(longest_run.unwrap_or(0).max(2) + 1);
        format!("{fence}\n{code}\n{fence}")
    }

    /// Markdown keeps what is folded behind its summary. Text leaves it out.
    pub fn fold(
        &mut self,
        summary: &str,
        write: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        match (self.folds, self.is_markdown) {
            (false, _) => write(self),
            (true, false) => writeln!(self.out, "… {summary}; to list them, add `--fold never`\n"),
            (true, true) => {
                writeln!(self.out, "<details><summary>{summary}</summary>\n")?;
                write(self)?;
                writeln!(self.out, "</details>\n")
            }
        }
    }
}
