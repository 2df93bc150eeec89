//! Issues as Jira's API returns them: the pages of a search, or the issues alone.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Reader, labels, objects, wording};
use crate::diagnostic::Result;
use crate::notes::{PublicReport, Records, Report};
use crate::reference::Reference;
use crate::text::pattern;

pub const READER: Reader = Reader {
    name: "jira-json",
    claims: |text| {
        pattern!(r#""key"\s*:\s*"[A-Za-z]\w*-[0-9]+""#).is_match(text)
            && pattern!(r#""(fields|issues)"\s*:"#).is_match(text)
    },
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
    security: Option<IgnoredAny>,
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
            Err("expected a key such as SHOP-7")
        }
    }
}

/// Jira calls the kind of link "Cloners".
pub fn is_clone_link(kind: &str) -> bool {
    pattern!(r"(?i)\bclone").is_match(kind)
}

fn read(text: &str) -> Result<Records> {
    let mut records = Records::default();
    for part in objects::<Part>(text, "export of Jira")? {
        part.add_to(&mut records.reports);
    }
    Ok(records)
}

impl Part {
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
        if self.security.is_some() {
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
