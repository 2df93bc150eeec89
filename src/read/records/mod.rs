//! Reads the files of data that lie among notes. Each kind is known by the fields of its records, so that a
//! damaged file still gets the error of its own kind.

mod end_of_life;
mod forge_issues;
mod jira_csv;
mod jira_json;
mod osv;
mod outline;

use std::fmt::Display;

use serde::de::DeserializeOwned;

use self::outline::{Objects, Outline};
use super::Input;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::{Note, Records};
use crate::model::text::{one_line, truncate};
use crate::read::format::{self, export};

/// Titles and labels are cut to this length.
const MAX_WORDING_CHARS: usize = 300;
const MAX_LABELS: usize = 30;

#[derive(Clone, Copy)]
struct Reader {
    /// What `check --verbose` prints.
    name: &'static str,
    read: fn(&str) -> Result<Records>,
}

/// `None` for a file that holds no such data.
pub fn read(input: &Input) -> Option<Note> {
    if input.metadata.dialect.is_some() && format::is_json(input.name) {
        return None;
    }
    let reader = reader_for(input.name, input.text)?;
    let read = (reader.read)(input.text).and_then(|records| {
        refuse_unseen_security_levels(&records, input)?;
        Ok(records)
    });
    let (records, diagnostics) = match read {
        Ok(records) => (records, Vec::new()),
        Err(error) => (Records::default(), vec![error]),
    };
    Some(Note {
        dialect: reader.name,
        records: Some(records),
        is_draft: input.metadata.is_draft(),
        diagnostics,
        ..Note::default()
    })
}

/// An export that does not say which issues are restricted would publish their titles with the others.
fn refuse_unseen_security_levels(records: &Records, input: &Input) -> Result<()> {
    match records.missing_security_field {
        Some(field) if !records.reports.is_empty() && !input.settings.is_tracker_public => {
            let message = "this export does not say which issues are restricted, so the titles of restricted issues could be published";
            let remedy = format!(
                "export the issues again with {field}; \
                 if every exported issue is public, set `public_tracker = true` in the project's settings"
            );
            Err(Diagnostic::error(message, remedy).on_line(1))
        }
        _ => Ok(()),
    }
}

/// Whether a file that is no note by its name holds data. `start` gives the start of its text.
pub fn is_data(name: &str, start: impl FnOnce() -> String) -> bool {
    (export::is_csv(name) || is_yaml(name)) && reader_for(name, &start()).is_some()
}

fn is_yaml(name: &str) -> bool {
    let extension = name.rsplit('.').next().unwrap_or_default();
    extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
}

fn reader_for(name: &str, text: &str) -> Option<Reader> {
    if export::is_csv(name) {
        export::is_jira_csv(text).then_some(jira_csv::READER)
    } else if is_yaml(name) {
        let outline = Outline::of_yaml(text);
        (outline.has("id") && outline.has_any(&["affected", "modified"])).then_some(osv::YAML)
    } else if format::is_json(name) {
        reader_of_json(text)
    } else {
        None
    }
}

fn reader_of_json(text: &str) -> Option<Reader> {
    let outline = Outline::of_json(text);
    if outline.has_any(&["tag_name", "tagName", "updatedImages"]) {
        None
    } else if end_of_life::is_product(&outline) {
        Some(end_of_life::READER)
    } else if outline.has("key") && outline.has_any(&["fields", "issues"]) {
        Some(jira_json::READER)
    } else if forge_issues::is_list(&outline, text) {
        Some(forge_issues::READER)
    } else if outline.has("vulns") || text.split_whitespace().flat_map(str::chars).eq(['{', '}']) {
        Some(osv::ANSWER)
    } else {
        osv::is_record(&outline).then_some(osv::JSON)
    }
}

/// The objects of a text that has one, a list, or several of either in a row, as pages of an API are saved.
/// `what` names them in an error.
fn objects<T: DeserializeOwned>(text: &str, what: &str) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for page in serde_json::Deserializer::from_str(text).into_iter() {
        let Objects(more) = page.map_err(|error| unreadable(what, &error, error.line()))?;
        all.extend(more);
    }
    Ok(all)
}

fn unreadable(what: &str, cause: &impl Display, line: usize) -> Diagnostic {
    let message = format!("this {what} cannot be read: {cause}");
    Diagnostic::error(
        message,
        "download the file again, or correct the file at this line",
    )
    .on_line(line.max(1))
}

/// A title, a state or a label as the site may show it. `None` for an empty one.
fn wording<T: for<'a> From<&'a str>>(text: &str) -> Option<T> {
    let text = one_line(text.trim());
    if text.is_empty() {
        None
    } else {
        Some(T::from(&truncate(&text, MAX_WORDING_CHARS)))
    }
}

fn labels<'a, T: for<'b> From<&'b str>>(texts: impl Iterator<Item = &'a str>) -> Vec<T> {
    texts.filter_map(wording).take(MAX_LABELS).collect()
}
