//! A comparison as text or as Markdown.

use std::cmp::Ordering;
use std::io::{self, Write};

use crate::answer::{self, Comparison};
use crate::archive::{Archive, ChangeId};
use crate::cli::terminal::STRONG;
use crate::text::{count, one_line, pattern};

pub struct Report<'a> {
    pub archive: &'a Archive,
    pub comparison: &'a Comparison<'a>,
    pub is_markdown: bool,
}

impl Report<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self {
            archive,
            comparison,
            ..
        } = *self;
        let (from, to) = (&archive[comparison.from], &archive[comparison.to]);
        self.heading(
            out,
            1,
            &format!(
                "{} {} to {}",
                archive[from.project].title, from.version, to.version
            ),
        )?;
        self.remarks(out)?;

        let bundled = comparison.bundled.iter().map(|(name, moved)| {
            let [from, to] = [moved.from, moved.to].map(|version| version.unwrap_or("not listed"));
            format!("{name}: {from} to {to}")
        });
        self.list(out, "Bundled versions", bundled.collect())?;
        let added = comparison
            .images_added
            .iter()
            .map(|name| format!("{name} added"));
        let removed = comparison
            .images_removed
            .iter()
            .map(|name| format!("{name} removed"));
        self.list(out, "Images", added.chain(removed).collect())?;

        if !comparison.missing.is_empty() {
            self.changes(
                out,
                &format!("Missing from {}", to.version),
                &comparison.missing,
            )?;
        }
        if !comparison.reverted.is_empty() {
            self.changes(out, "Reverted on the way", &comparison.reverted)?;
        }
        self.changes(out, "Added", &comparison.added)
    }

    fn remarks(&self, out: &mut dyn Write) -> io::Result<()> {
        let (from, to) = (
            &self.archive[self.comparison.from].version,
            &self.archive[self.comparison.to].version,
        );
        match from.cmp(to) {
            Ordering::Equal => writeln!(out, "These are the same release.\n")?,
            Ordering::Greater => {
                writeln!(out, "This is a downgrade: {to} is older than {from}.\n")?
            }
            Ordering::Less => {}
        }
        let gaps: Vec<_> = self
            .comparison
            .gaps
            .iter()
            .map(|version| version.as_str())
            .collect();
        if !gaps.is_empty() {
            let gaps = gaps.join(", ");
            writeln!(
                out,
                "The way passes through {gaps}, which this archive lacks, so these lists may be incomplete.\n"
            )?;
        }
        Ok(())
    }

    fn list(&self, out: &mut dyn Write, title: &str, lines: Vec<String>) -> io::Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        self.heading(out, 2, title)?;
        for line in lines {
            writeln!(out, "- {}", self.inert(&line))?;
        }
        writeln!(out)
    }

    fn changes(&self, out: &mut dyn Write, title: &str, changes: &[ChangeId]) -> io::Result<()> {
        self.heading(
            out,
            2,
            &format!("{title}: {}", count(changes.len(), "change")),
        )?;
        for group in answer::groups(self.archive, changes) {
            self.heading(out, 3, &group.name)?;
            for change in group.changes {
                writeln!(out, "- {}", self.line(change))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    fn heading(&self, out: &mut dyn Write, level: usize, title: &str) -> io::Result<()> {
        let title = self.inert(title);
        match (self.is_markdown, level) {
            (true, _) => writeln!(out, "{} {title}\n", "#".repeat(level)),
            (false, 3) => writeln!(out, "{title}"),
            (false, _) => writeln!(out, "{STRONG}{title}{STRONG:#}\n"),
        }
    }

    fn line(&self, id: ChangeId) -> String {
        let archive = self.archive;
        let change = &archive[id];
        let mut remarks: Vec<_> = archive
            .issues
            .of_change(id)
            .iter()
            .map(|&issue| self.inert(&archive[issue].label))
            .collect();
        if let Some(item) = &change.pull_request {
            remarks.push(match item.pull_request_url() {
                Some(url) if self.is_markdown => format!("[{}]({url})", item.label()),
                _ => item.to_string(),
            });
        }
        remarks.extend(
            self.comparison
                .marks_of(archive, id)
                .iter()
                .map(|mark| mark.label().to_owned()),
        );

        let mut line = self.inert(change.entry.first_line());
        if let Some(category) = change.entry.category {
            line = format!("{}: {line}", category.name());
        }
        if !remarks.is_empty() {
            line = format!("{line} ({})", remarks.join(", "));
        }
        line
    }

    /// Text from the notes, made safe for the format.
    fn inert(&self, text: &str) -> String {
        let text = one_line(text);
        if self.is_markdown {
            pattern!(r"[\\`*_\[\]<>&|~]|^[#+-]")
                .replace_all(&text, r"\$0")
                .into_owned()
        } else {
            text.into_owned()
        }
    }
}
