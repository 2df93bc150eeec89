//! What a file of data says: advisories, ends of support, or the issues of a tracker.

use compact_str::CompactString;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::date::Date;
use crate::model::reference::{Reference, Repository};

#[derive(Debug, Default)]
pub struct Records {
    pub advisories: Vec<Advisory>,
    pub cycles: Vec<Cycle>,
    pub reports: Vec<Report>,
    /// For an export without the column or the field that marks restricted issues: what the user must add.
    pub missing_security_field: Option<&'static str>,
}

/// One record in the OSV schema.
#[derive(Debug)]
pub struct Advisory {
    pub id: Reference,
    pub aliases: Vec<Reference>,
    /// Other vulnerabilities, which it is near to or comes from.
    pub related: Vec<Reference>,
    pub summary: Option<String>,
    /// The first line of its long text.
    pub opening: Option<String>,
    pub severity: Option<Severity>,
    /// Of two copies of a record, the later one counts.
    pub modified: Option<Timestamp>,
    pub published: Option<Date>,
    pub is_withdrawn: bool,
    /// Where it is published.
    pub url: Option<String>,
    pub affected: Vec<AffectedPackage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

/// Versions stay text, since only the package's project can tell what they mean.
#[derive(Debug)]
pub struct AffectedPackage {
    /// Empty where the record names none.
    pub name: String,
    pub ecosystem: String,
    pub repository: Option<Repository>,
    /// Without those that are given in commits.
    pub ranges: Vec<Vec<Event>>,
    /// The ranges that Go's database could not give in versions of the module.
    pub custom_ranges: Vec<Vec<Event>>,
    pub versions: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Event {
    pub kind: EventKind,
    pub version: String,
}

/// In the order in which they apply to one version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EventKind {
    Fixed,
    Introduced,
    LastAffected,
    Limit,
}

/// A line of releases, such as `1.28` or `20`, whose support has an end.
#[derive(Debug)]
pub struct Cycle {
    pub name: String,
    pub end: SupportEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SupportEnd {
    On(Date),
    /// It has come, on a day that is not known.
    Past,
}

/// An issue as its tracker has it. Nothing else of an export is kept, so nothing else can be published.
#[derive(Debug)]
pub struct Report {
    pub reference: Reference,
    /// `None` for one that has a security level.
    pub public: Option<PublicReport>,
}

#[derive(Clone, Debug, Default)]
pub struct PublicReport {
    pub title: Option<String>,
    pub state: Option<CompactString>,
    pub labels: Vec<CompactString>,
    /// The issues that it clones, or that clone it.
    pub clones: Vec<Reference>,
}

impl Severity {
    pub const ALL: [Self; 4] = [Self::Critical, Self::High, Self::Medium, Self::Low];

    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }
}

impl SupportEnd {
    pub fn date(self) -> Option<Date> {
        match self {
            Self::On(date) => Some(date),
            Self::Past => None,
        }
    }
}
