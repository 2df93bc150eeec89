//! An audit as a table, the worst first.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::{Report, Row};
use crate::answer::Answer;
use crate::cli::terminal::STRONG;
use crate::model::notes::Severity;
use crate::model::text::one_line;
use crate::site::words::{Words, say};

const HEADINGS: [&str; 5] = [
    "audit.key",
    "audit.answer",
    "label.severity",
    "audit.upgrade_to",
    "audit.reason",
];
/// A longer cell, such as a URL, pushes only its own row to the right.
const MAX_COLUMN_CHARS: usize = 40;

impl Report<'_> {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut rows: Vec<_> = self.results.iter().collect();
        rows.sort_by_key(|row| {
            (
                rank(row.reply.answer),
                !row.reply.is_placed,
                Reverse(row.severity),
            )
        });
        if !rows.is_empty() {
            write_table(&rows, out)?;
            writeln!(out)?;
        }
        for sentence in [self.counts()].into_iter().chain(self.advice()) {
            writeln!(out, "{}", one_line(&sentence))?;
        }
        Ok(())
    }

    fn counts(&self) -> String {
        let words = Words::built_in();
        let subject = format!("{} {}", self.title, self.version);
        let counts = Answer::WORST_FIRST.into_iter().filter_map(|answer| {
            let count = self
                .results
                .iter()
                .filter(|it| it.reply.answer == answer)
                .count();
            (count > 0).then(|| {
                say!(
                    words,
                    &format!("audit.count_{}", answer.name()),
                    count = count
                )
            })
        });
        let counts = counts.collect::<Vec<_>>().join(", ");
        match self.likely_left_out {
            _ if !counts.is_empty() => {
                say!(words, "audit.counts", version = subject, counts = counts)
            }
            Some(_) => say!(words, "audit.no_advisory", version = subject),
            None => say!(words, "audit.no_finding"),
        }
    }

    fn advice(&self) -> Vec<String> {
        let words = Words::built_in();
        let open = self
            .results
            .iter()
            .filter(|it| it.reply.answer != Answer::Yes);
        let (fixable, others): (Vec<_>, Vec<_>) =
            open.partition(|it| it.reply.upgrade.sure.is_some());
        let mut sentences = Vec::from_iter(match (&self.upgrade.sure, &self.upgrade.likely) {
            (Some(sure), _) => Some(say!(
                words,
                "audit.upgrade",
                count = fixable.len(),
                version = sure
            )),
            (None, Some(likely)) => Some(say!(words, "audit.likely_upgrade", version = likely)),
            (None, None) => (!fixable.is_empty()).then(|| say!(words, "audit.no_one_release")),
        });
        if !others.is_empty() {
            sentences.push(say!(words, "audit.not_fixable", count = others.len()));
        }
        if let Some(count @ 1..) = self.likely_left_out {
            sentences.push(say!(words, "audit.likely_left_out", count = count));
        }
        sentences
    }
}

fn rank(answer: Answer) -> Option<usize> {
    Answer::WORST_FIRST.iter().position(|&it| it == answer)
}

/// A column that is empty in every row is left out.
fn write_table(rows: &[&Row], out: &mut dyn Write) -> io::Result<()> {
    let rows: Vec<_> = rows.iter().map(|row| cells(row)).collect();
    let headings = HEADINGS.map(|key| say!(Words::built_in(), key));
    let widths: [_; HEADINGS.len()] = std::array::from_fn(|column| {
        let widest = rows.iter().map(|row| row[column].chars().count()).max()?;
        (widest > 0).then(|| widest.clamp(headings[column].len(), MAX_COLUMN_CHARS))
    });
    let line = |cells: &[String]| {
        let shown = cells.iter().zip(widths);
        let padded = shown.filter_map(|(cell, width)| Some(format!("{cell:0$}  ", width?)));
        padded.collect::<String>().trim_end().to_owned()
    };
    writeln!(out, "{STRONG}{}{STRONG:#}", line(&headings))?;
    rows.iter()
        .try_for_each(|row| writeln!(out, "{}", line(row)))
}

fn cells(
    Row {
        key,
        severity,
        reply,
        ..
    }: &Row,
) -> [String; HEADINGS.len()] {
    let likely = reply.upgrade.likely.as_ref();
    let upgrade = reply.upgrade.sure.clone();
    let upgrade =
        upgrade.or_else(|| Some(say!(Words::built_in(), "audit.probably", version = likely?)));
    [
        key.clone(),
        reply.answer.name().into(),
        severity.map_or("", Severity::name).into(),
        upgrade.unwrap_or_default(),
        one_line(&reply.reason).into_owned(),
    ]
}
