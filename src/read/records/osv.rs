//! Advisories in the OSV schema: one record or a list, in JSON or YAML, or the answer to a query of osv.dev.

use serde::Deserialize;
use serde_json::Value;

use super::{Objects, Outline, Reader, objects, unreadable, wording};
use crate::model::date;
use crate::model::diagnostic::Result;
use crate::model::mentions::reference_in;
use crate::model::notes::{Advisory, AffectedPackage, Event, EventKind, Records, Severity};
use crate::model::reference::{Reference, Repository, is_web_url};
use crate::model::text::{first_line, one_line, pattern};

pub const JSON: Reader = Reader {
    name: "osv",
    read: |text| Ok(records(objects(text, WHAT)?)),
};

pub const ANSWER: Reader = Reader {
    name: "osv",
    read: |text| {
        let answers = objects::<Answer>(text, WHAT)?.into_iter();
        Ok(records(answers.flat_map(|answer| answer.vulns).collect()))
    },
};

pub const YAML: Reader = Reader {
    name: "osv",
    read: read_yaml,
};

const WHAT: &str = "OSV record";
/// Each release is held against every event.
const MAX_EVENTS: usize = 1000;

#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    vulns: Vec<Record>,
}

#[derive(Deserialize)]
struct Record {
    id: Id,
    aliases: Option<Vec<String>>,
    related: Option<Vec<String>>,
    upstream: Option<Vec<String>>,
    summary: Option<String>,
    details: Option<String>,
    modified: Option<String>,
    published: Option<String>,
    withdrawn: Option<String>,
    severity: Option<Vec<Score>>,
    affected: Option<Vec<Affected>>,
    references: Option<Vec<Page>>,
    #[serde(default)]
    database_specific: Value,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Id(Reference);

#[derive(Deserialize)]
struct Score {
    score: String,
}

#[derive(Deserialize)]
struct Page {
    r#type: Option<String>,
    url: String,
}

#[derive(Deserialize)]
struct Affected {
    package: Option<Package>,
    severity: Option<Vec<Score>>,
    ranges: Option<Vec<Range>>,
    versions: Option<Vec<String>>,
    #[serde(default)]
    ecosystem_specific: Value,
    #[serde(default)]
    database_specific: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Package {
    name: String,
    ecosystem: String,
}

#[derive(Deserialize)]
struct Range {
    r#type: RangeKind,
    repo: Option<String>,
    events: Events,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "UPPERCASE")]
enum RangeKind {
    Semver,
    Ecosystem,
    Git,
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<WrittenEvent>")]
struct Events(Vec<Event>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenEvent {
    introduced: Option<String>,
    fixed: Option<String>,
    last_affected: Option<String>,
    limit: Option<String>,
}

pub fn is_record(outline: &Outline) -> bool {
    let own_fields = ["modified", "schema_version", "aliases", "withdrawn"];
    outline.has("affected")
        || (outline.has("id")
            && outline.has_any(&own_fields)
            && !outline.has_any(&["title", "name"]))
}

fn read_yaml(text: &str) -> Result<Records> {
    let documents = serde_saphyr::from_multiple::<Objects<Record>>(text).map_err(|error| {
        let line = error.location().map_or(1, |at| at.line() as usize);
        unreadable(
            WHAT,
            &first_line(&error.without_snippet().to_string()),
            line,
        )
    })?;
    Ok(records(documents.into_iter().flat_map(|it| it.0).collect()))
}

fn records(all: Vec<Record>) -> Records {
    Records {
        advisories: all.into_iter().map(Record::advisory).collect(),
        ..Records::default()
    }
}

impl TryFrom<String> for Id {
    type Error = &'static str;

    fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
        match reference_in(&text) {
            Some(known) if known.is_advisory() => Ok(Self(known)),
            _ if pattern!(r"^[A-Za-z0-9][A-Za-z0-9_:.+/~ -]{0,199}$").is_match(&text) => {
                Ok(Self(Reference::Advisory(text.into())))
            }
            _ => Err("expected an advisory ID such as CVE-2025-1234"),
        }
    }
}

impl TryFrom<Vec<WrittenEvent>> for Events {
    type Error = String;

    fn try_from(written: Vec<WrittenEvent>) -> std::result::Result<Self, String> {
        if written.len() > MAX_EVENTS {
            return Err(format!(
                "a version range exceeds the limit of {MAX_EVENTS} events"
            ));
        }
        let mut events = Vec::new();
        for event in written {
            let fields = [
                (EventKind::Introduced, event.introduced),
                (EventKind::Fixed, event.fixed),
                (EventKind::LastAffected, event.last_affected),
                (EventKind::Limit, event.limit),
            ];
            let mut set = fields.into_iter().filter_map(|(kind, version)| {
                Some(Event {
                    kind,
                    version: version?,
                })
            });
            match (set.next(), set.next()) {
                (Some(only), None) => events.push(only),
                _ => {
                    return Err(
                        "each event must have exactly one of `introduced`, `fixed`, `last_affected` and `limit`"
                            .into(),
                    );
                }
            }
        }
        if events
            .iter()
            .any(|event| event.kind == EventKind::Introduced)
        {
            Ok(Self(events))
        } else {
            Err("a version range must have an `introduced` event".into())
        }
    }
}

impl Record {
    fn advisory(self) -> Advisory {
        // The schema allows any text here, and what is no id can name nothing else.
        let ids = |ids: Option<Vec<String>>| {
            ids.into_iter().flatten().filter_map(|text| {
                Some(
                    Id::try_from(text.trim_matches([' ', ',']).to_owned())
                        .ok()?
                        .0,
                )
            })
        };
        let mut lines = self.details.as_deref().unwrap_or_default().lines();
        Advisory {
            severity: self.severity(),
            url: self.page(),
            opening: lines
                .find(|line| !line.trim().is_empty() && !line.starts_with('#'))
                .and_then(wording),
            id: self.id.0,
            aliases: ids(self.aliases).collect(),
            related: ids(self.related).chain(ids(self.upstream)).collect(),
            summary: self.summary.as_deref().and_then(wording),
            modified: self.modified.and_then(|time| time.parse().ok()),
            // Go's database writes the year 1 where it has no date.
            published: self.published.as_deref().and_then(date::exact),
            is_withdrawn: self.withdrawn.is_some(),
            affected: self
                .affected
                .into_iter()
                .flatten()
                .map(Affected::package)
                .collect(),
        }
    }

    /// The most severe that its scores give, or else the word that its database gives.
    fn severity(&self) -> Option<Severity> {
        let of_packages = self.affected.iter().flatten().flat_map(|it| &it.severity);
        let scores = self.severity.iter().chain(of_packages).flatten();
        let by_scores = scores.filter_map(|it| severity(&it.score)).max();
        by_scores.or_else(|| severity(self.database_specific["severity"].as_str()?))
    }

    fn page(&self) -> Option<String> {
        let mut pages = self.references.iter().flatten();
        let page =
            pages.find(|it| it.r#type.as_deref() == Some("ADVISORY") && is_web_url(&it.url))?;
        Some(one_line(&page.url).into_owned())
    }
}

/// That of a CVSS vector, or of a word.
fn severity(score: &str) -> Option<Severity> {
    let word = match score.parse::<cvss::Cvss>() {
        Ok(vector) => vector.severity().as_str(),
        Err(_) => score,
    };
    match word.to_ascii_lowercase().as_str() {
        "low" | "negligible" => Some(Severity::Low),
        "medium" | "moderate" => Some(Severity::Medium),
        "high" | "important" => Some(Severity::High),
        "critical" => Some(Severity::Critical),
        _ => None,
    }
}

impl Affected {
    fn package(self) -> AffectedPackage {
        let in_versions = |ranges: Vec<Range>| -> Vec<Vec<Event>> {
            let ranges = ranges
                .into_iter()
                .filter(|range| range.r#type != RangeKind::Git);
            ranges.map(|range| range.events.0).collect()
        };
        let (package, ranges) = (
            self.package.unwrap_or_default(),
            self.ranges.unwrap_or_default(),
        );
        let custom_ranges = Vec::deserialize(&self.ecosystem_specific["custom_ranges"]);
        let repository = ranges
            .iter()
            .find_map(|range| Repository::parse(range.repo.as_deref()?));
        let mut ranges = in_versions(ranges);
        for open in ranges.iter_mut().filter(|events| events.len() == 1) {
            open.extend(last_known_end(&self.database_specific));
        }
        AffectedPackage {
            name: one_line(&package.name).into_owned(),
            ecosystem: package.ecosystem,
            repository,
            ranges,
            custom_ranges: in_versions(custom_ranges.unwrap_or_default()),
            versions: self.versions.unwrap_or_default(),
        }
    }
}

/// GitHub gives the end of a range that has no fix apart from its events, as `< 1.3.0` or `<= 1.2.9`.
fn last_known_end(database_specific: &Value) -> Option<Event> {
    let written = database_specific["last_known_affected_version_range"].as_str()?;
    let (kind, version) = match written.strip_prefix("<=") {
        Some(version) => (EventKind::LastAffected, version),
        None => (EventKind::Limit, written.strip_prefix('<')?),
    };
    Some(Event {
        kind,
        version: version.trim().to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn severities() {
        for (score, expected) in [
            (
                "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H",
                Some(Severity::Critical),
            ),
            (
                "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:N/VA:N/SC:N/SI:N/SA:N",
                Some(Severity::High),
            ),
            ("AV:L/AC:M/Au:N/C:N/I:P/A:N", Some(Severity::Low)),
            ("MODERATE", Some(Severity::Medium)),
            ("CVSS:9", None),
        ] {
            assert_eq!(severity(score), expected, "{score}");
        }
    }
}
