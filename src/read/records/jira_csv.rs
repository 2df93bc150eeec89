//! Issues as Jira exports them to CSV, where a field with several values has a column for each.

use csv::{ReaderBuilder, StringRecord, Trim};
use regex::Regex;

use super::jira_json::{Key, is_clone_link};
use super::{Reader, labels, wording};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::{PublicReport, Records, Report};
use crate::model::text::{line_at, pattern};
use crate::read::format::export::KEY_COLUMN;

pub const READER: Reader = Reader {
    name: "jira-csv",
    read,
};

const REMEDY: &str = "export the issues again, or put quotes around each value that contains a comma, a quote or a line break";

/// The places of the columns that are read.
struct Columns {
    count: usize,
    key: Vec<usize>,
    summary: Vec<usize>,
    status: Vec<usize>,
    labels: Vec<usize>,
    security: Vec<usize>,
    clones: Vec<usize>,
}

fn read(text: &str) -> Result<Records> {
    let (start, delimiter) = find_titles(text)?;
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(&text.as_bytes()[start..]);
    let unreadable = |error: csv::Error| {
        Diagnostic::error(format!("this export cannot be read: {error}"), REMEDY).on_line(1)
    };
    let columns = Columns::of(reader.headers().map_err(unreadable)?);
    let mut records = Records::default();
    if columns.security.is_empty() {
        records.missing_security_field = Some("the column \"Security Level\"");
    }
    for row in reader.records() {
        let row = row.map_err(unreadable)?;
        if row.iter().all(str::is_empty) {
            continue;
        }
        let report = columns.report(&row).map_err(|problem| {
            let after_last_row = start + row.position().map_or(0, |it| it.byte() as usize);
            let rest = text[after_last_row..].trim_start_matches('\n');
            Diagnostic::error(problem, REMEDY).on_line(line_at(text, text.len() - rest.len()))
        })?;
        records.reports.push(report);
    }
    Ok(records)
}

/// Where the line of titles begins, and the delimiter that was chosen for the export.
fn find_titles(text: &str) -> Result<(usize, u8)> {
    let titles = pattern!(&format!(
        r#"(?im)^(.*(?<before>[,;|^\t]))?[" ]*{KEY_COLUMN}[" ]*((?<after>[,;|^\t])|$)"#
    ));
    let Some(found) = titles.captures(text) else {
        let remedy = "export the issues with Jira's language set to English, or move this file out of the site";
        let message = "this file looks like a Jira export, but has no column \"Issue key\"";
        return Err(Diagnostic::error(message, remedy).on_line(1));
    };
    let delimiter = found.name("after").or(found.name("before"));
    Ok((
        found.get_match().start(),
        delimiter.map_or(b',', |it| it.as_str().as_bytes()[0]),
    ))
}

impl Columns {
    fn of(titles: &StringRecord) -> Self {
        let titled = |name: &Regex| -> Vec<_> {
            (0..titles.len())
                .filter(|&at| name.is_match(&titles[at]))
                .collect()
        };
        let mut clones = titled(pattern!(r"(?i)^(in|out)ward .*link"));
        clones.retain(|&at| is_clone_link(&titles[at]));
        Self {
            count: titles.len(),
            key: titled(pattern!(&format!("(?i)^{KEY_COLUMN}$"))),
            summary: titled(pattern!("(?i)^summary$")),
            status: titled(pattern!("(?i)^status$")),
            labels: titled(pattern!("(?i)^labels?$")),
            security: titled(pattern!(r"(?i)^security$|\bsecurity ?level\b")),
            clones,
        }
    }

    /// A row whose values have slipped is refused, since a description could stand in the place of its title.
    fn report(&self, row: &StringRecord) -> std::result::Result<Report, String> {
        if row.len() != self.count {
            return Err(format!(
                "this row has {} values, but the header row has {} columns",
                row.len(),
                self.count
            ));
        }
        let mut published = [&self.summary, &self.status, &self.labels]
            .into_iter()
            .flatten();
        if published.any(|&at| row[at].contains('\n')) {
            return Err("a quote in this row's summary, status or labels is not closed".into());
        }
        let key = values(row, &self.key).next().unwrap_or_default();
        let Key(reference) = Key::try_from(key.to_owned()).map_err(
            |_| "this row has no issue key, such as SHOP-7, in the column \"Issue key\"",
        )?;
        Ok(Report {
            reference,
            public: self.public(row),
        })
    }

    fn public(&self, row: &StringRecord) -> Option<PublicReport> {
        if values(row, &self.security).next().is_some() {
            return None;
        }
        let clones = values(row, &self.clones).filter_map(|key| Key::try_from(key.to_owned()).ok());
        Some(PublicReport {
            title: values(row, &self.summary).find_map(wording),
            state: values(row, &self.status).find_map(wording),
            labels: labels(values(row, &self.labels)),
            clones: clones.map(|key| key.0).collect(),
        })
    }
}

/// Those that are not empty.
fn values<'a>(row: &'a StringRecord, columns: &[usize]) -> impl Iterator<Item = &'a str> {
    columns
        .iter()
        .map(|&at| &row[at])
        .filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn a_title_is_read_whatever_stands_around_it(
            title in "[a-z][a-z ,;|\"é]{0,12}[a-z]",
            description in "[a-z ,;|\"\n]{0,30}",
            delimiter in prop::sample::select(&b",;|^\t"[..]),
        ) {
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
            writer.write_record(["Description", "Issue key", "Summary"]).unwrap();
            writer.write_record([&description, "SHOP-7", &title]).unwrap();
            let reports = read(&String::from_utf8(writer.into_inner().unwrap()).unwrap()).unwrap().reports;
            prop_assert_eq!(reports.len(), 1);
            prop_assert_eq!(reports[0].public.clone().unwrap().title, Some(title));
        }

        #[test]
        fn any_rows_are_read_or_refused_at_a_line(rows in "(SHOP-7|[,\"\né ]){0,20}") {
            let text = format!("Issue key,Summary\n{rows}");
            if let Err(error) = read(&text) {
                prop_assert!((2..=text.lines().count()).contains(&error.line.unwrap()));
            }
        }
    }
}
