//! Issues as `gh issue list --json` prints them, or as the APIs of GitHub and GitLab return them.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Outline, Reader, labels, objects, wording};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::mentions::reference_in;
use crate::model::notes::{PublicReport, Records, Report};
use crate::model::reference::{ForgeItem, Reference};
use crate::model::text::pattern;

pub const READER: Reader = Reader {
    name: "forge-issues",
    read,
};

pub fn is_list(outline: &Outline, text: &str) -> bool {
    let has_number =
        outline.has_any(&["number", "iid"]) || (outline.has("url") && text.contains("/issues/"));
    has_number && outline.has_any(&["title", "state", "labels"])
}

/// An issue, or a page of a search for them.
#[derive(Deserialize)]
struct Issue {
    items: Option<Vec<Issue>>,
    number: Option<u64>,
    /// GitLab's number.
    iid: Option<u64>,
    url: Option<String>,
    #[serde(alias = "web_url")]
    html_url: Option<String>,
    title: Option<String>,
    state: Option<String>,
    labels: Option<Vec<Label>>,
    /// GitLab's security level. GitHub has none.
    confidential: Option<bool>,
    #[serde(alias = "headRefName")]
    pull_request: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a label, such as {\"name\": \"bug\"}")]
enum Label {
    Named { name: String },
    Text(String),
}

fn read(text: &str) -> Result<Records> {
    let mut records = Records::default();
    let pages = objects::<Issue>(text, "list of issues")?;
    let issues = pages
        .iter()
        .flat_map(|it| it.items.as_deref().unwrap_or(std::slice::from_ref(it)));
    for (at, issue) in issues.enumerate() {
        if issue.is_pull_request() {
            continue;
        }
        let Some(reference) = issue.reference() else {
            let message = format!(
                "item {} in this list of issues has neither a number nor a URL",
                at + 1
            );
            let remedy =
                "export the list with `gh issue list --json number,title,state,labels,url`";
            return Err(Diagnostic::error(message, remedy).on_line(1));
        };
        if issue.is_of_gitlab() && issue.confidential.is_none() {
            records.missing_security_field = Some("the field `confidential`");
        }
        records.reports.push(Report {
            reference,
            public: issue.public(),
        });
    }
    Ok(records)
}

impl Issue {
    fn page(&self) -> &str {
        self.html_url
            .as_ref()
            .or(self.url.as_ref())
            .map_or("", String::as_str)
    }

    fn is_of_gitlab(&self) -> bool {
        self.iid.is_some() || self.page().contains("/-/")
    }

    fn is_pull_request(&self) -> bool {
        self.pull_request.is_some()
            || self
                .state
                .as_ref()
                .is_some_and(|state| state.eq_ignore_ascii_case("merged"))
            || pattern!(r"/(pull|merge_requests)/[0-9]+$").is_match(self.page())
    }

    fn reference(&self) -> Option<Reference> {
        match reference_in(self.page()) {
            Some(by_url @ Reference::Forge(_)) => Some(by_url),
            _ => Some(Reference::Forge(ForgeItem::bare(self.number.or(self.iid)?))),
        }
    }

    fn public(&self) -> Option<PublicReport> {
        if self.confidential == Some(true) {
            return None;
        }
        let names = self.labels.iter().flatten().map(|label| match label {
            Label::Named { name } | Label::Text(name) => name.as_str(),
        });
        Some(PublicReport {
            title: self.title.as_deref().and_then(wording),
            state: self
                .state
                .as_ref()
                .and_then(|state| wording(&state.to_lowercase())),
            labels: labels(names),
            clones: Vec::new(),
        })
    }
}
