//! Issues as Jira's API returns them: the pages of a search, or the issues alone.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Reader, labels, objects, wording};
use crate::model::diagnostic::Result;
use crate::model::notes::{PublicReport, Records, Report};
use crate::model::reference::Reference;
use crate::model::text::pattern;
use crate::read::present;

pub const READER: Reader = Reader {
    name: "jira-json",
    read,
};

/// An issue, or a page of them.
#[derive(Deserialize)]
struct Part {
    #[serde(default)]
    issues: Vec<Part>,
    key: Option<Key>,
    fields: Option<Fields>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Key(pub Reference);

#[derive(Default, Deserialize)]
struct Fields {
    summary: Option<String>,
    status: Option<Named>,
    labels: Option<Vec<String>>,
    /// `Some(None)` for `null`, which Jira gives for an issue with no level when it was asked for the field.
    #[serde(default, deserialize_with = "present")]
    security: Option<Option<IgnoredAny>>,
    issuelinks: Option<Vec<Link>>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Link {
    r#type: Named,
    inward_issue: Option<Linked>,
    outward_issue: Option<Linked>,
}

#[derive(Deserialize)]
struct Linked {
    key: Key,
}

impl TryFrom<String> for Key {
    type Error = &'static str;

    fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
        if pattern!(r"^[A-Za-z][A-Za-z0-9_]*-[0-9]+$").is_match(&text) {
            Ok(Self(Reference::Ticket(text.to_ascii_uppercase().into())))
        } else {
            Err("expected an issue key such as SHOP-7")
        }
    }
}

/// Jira calls the kind of link "Cloners".
pub fn is_clone_link(kind: &str) -> bool {
    pattern!(r"(?i)\bclone").is_match(kind)
}

fn read(text: &str) -> Result<Records> {
    let mut records = Records::default();
    let parts = objects::<Part>(text, "Jira export")?;
    if !parts.iter().any(Part::shows_security) {
        records.missing_security_field = Some("the field `security`");
    }
    for part in parts {
        part.add_to(&mut records.reports);
    }
    Ok(records)
}

impl Part {
    fn shows_security(&self) -> bool {
        self.fields.as_ref().is_some_and(|it| it.security.is_some())
            || self.issues.iter().any(Self::shows_security)
    }

    fn add_to(self, reports: &mut Vec<Report>) {
        for issue in self.issues {
            issue.add_to(reports);
        }
        if let Some(Key(reference)) = self.key {
            reports.push(Report {
                reference,
                public: self.fields.unwrap_or_default().public(),
            });
        }
    }
}

impl Fields {
    fn public(self) -> Option<PublicReport> {
        if self.security.flatten().is_some() {
            return None;
        }
        let links = self.issuelinks.into_iter().flatten();
        let clones = links
            .filter(|link| is_clone_link(&link.r#type.name))
            .filter_map(|link| link.inward_issue.or(link.outward_issue));
        Some(PublicReport {
            title: self.summary.as_deref().and_then(wording),
            state: self.status.and_then(|status| wording(&status.name)),
            labels: labels(self.labels.iter().flatten().map(String::as_str)),
            clones: clones.map(|linked| linked.key.0).collect(),
        })
    }
}
