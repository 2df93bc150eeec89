//! Reads the files of data that lie among notes. Each kind is known by signs in its text, so that a damaged file
//! still gets the error of its own kind.

mod end_of_life;
mod forge_issues;
mod jira_csv;
mod jira_json;
mod osv;

use serde::de::DeserializeOwned;

use super::Input;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::{Note, Records};
use crate::model::text::{one_line, pattern, truncate};
use crate::read::format::{self, export};

/// Titles and labels are cut to this length.
const MAX_WORDING_CHARS: usize = 300;
const MAX_LABELS: usize = 30;

#[derive(Clone, Copy)]
struct Reader {
    /// What `check --verbose` prints.
    name: &'static str,
    claims: fn(&str) -> bool,
    read: fn(&str) -> Result<Records>,
}

/// The first to claim a file reads it.
const JSON_READERS: [Reader; 4] = [
    osv::READER,
    end_of_life::READER,
    jira_json::READER,
    forge_issues::READER,
];

/// `None` for a file that holds no such data.
pub fn read(input: &Input) -> Option<Note> {
    let reader = reader_of(input)?;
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
            let message = "this export cannot show which issues are restricted, so their titles could be published";
            let remedy = format!(
                "export it again with {field}; if every issue in it is public, set `public_tracker = true` in the project's settings"
            );
            Err(Diagnostic::error(message, remedy).on_line(1))
        }
        _ => Ok(()),
    }
}

fn reader_of(input: &Input) -> Option<Reader> {
    if export::is_csv(input.name) {
        return Some(jira_csv::READER).filter(|reader| (reader.claims)(input.text));
    }
    let has_releases = pattern!(r#""(tag_name|tagName|updatedImages)"\s*:"#);
    if !format::is_json(input.name)
        || input.metadata.dialect.is_some()
        || has_releases.is_match(input.text)
    {
        return None;
    }
    JSON_READERS
        .into_iter()
        .find(|reader| (reader.claims)(input.text))
}

/// The objects of a text that has one, an array, or several of either in a row, as pages of an API are saved.
/// `what` names them in an error.
fn objects<T: DeserializeOwned>(text: &str, what: &str) -> Result<Vec<T>> {
    let values = serde_json::Deserializer::from_str(text);
    let read = if text.trim_start().starts_with('[') {
        let arrays: serde_json::Result<Vec<Vec<T>>> = values.into_iter().collect();
        arrays.map(|arrays| arrays.into_iter().flatten().collect())
    } else {
        values.into_iter().collect()
    };
    read.map_err(|error| {
        let message = format!("this {what} cannot be read: {error}");
        Diagnostic::error(message, "save the file again, or correct it here")
            .on_line(error.line().max(1))
    })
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
