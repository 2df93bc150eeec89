//! A note's sidecar and front matter, which override what its text says.

mod shared_keys;
mod values;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use self::shared_keys::FrontMatter;
use self::values::WrittenVersion;
use super::dialect::Dialect;
use crate::config::{self, Extra, WrittenDate, filter};
use crate::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::notes::{Facts, Note, Rule, Section};
use crate::reference::Repository;
use crate::release_name::Tag;
use crate::version::Version;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Metadata {
    pub(super) version: Option<WrittenVersion>,
    date: Option<WrittenDate>,
    previous: Option<WrittenVersion>,
    #[serde(deserialize_with = "filter::one_line")]
    pub(super) title: Option<String>,
    #[serde(deserialize_with = "filter::printable")]
    summary: Option<String>,
    draft: Option<bool>,
    yanked: Option<bool>,
    unreleased: Option<bool>,
    prerelease: Option<bool>,
    required_stop: Option<bool>,
    #[serde(deserialize_with = "filter::one_line")]
    package: Option<String>,
    repository: Option<Repository>,
    pub(super) dialect: Option<Dialect>,
    #[serde(deserialize_with = "filter::one_line")]
    backports: BTreeMap<String, String>,
    #[serde(alias = "bundles", deserialize_with = "filter::one_line")]
    bundled: BTreeMap<String, String>,
    /// For a file of many releases: the same keys, by version.
    releases: BTreeMap<String, Metadata>,
    #[serde(deserialize_with = "filter::printable")]
    extra: Extra,
    /// The address that a blog gave the note, which often holds its date.
    #[serde(skip)]
    pub(super) path: Option<String>,
}

impl Metadata {
    pub fn from_sidecar(text: &str) -> Result<Self> {
        config::from_toml(text)
    }

    pub(super) fn is_draft(&self) -> bool {
        self.draft == Some(true)
    }

    /// Whether `draft` is set, either way, for the file or for one of its releases.
    pub(super) fn speaks_of_drafts(&self) -> bool {
        self.draft.is_some() || self.releases.values().any(Self::speaks_of_drafts)
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self {
            version: self.version.or(other.version),
            date: self.date.or(other.date),
            previous: self.previous.or(other.previous),
            title: self.title.or(other.title),
            summary: self.summary.or(other.summary),
            draft: self.draft.or(other.draft),
            yanked: self.yanked.or(other.yanked),
            unreleased: self.unreleased.or(other.unreleased),
            prerelease: self.prerelease.or(other.prerelease),
            required_stop: self.required_stop.or(other.required_stop),
            package: self.package.or(other.package),
            repository: self.repository.or(other.repository),
            dialect: self.dialect.or(other.dialect),
            backports: other.backports.into_iter().chain(self.backports).collect(),
            bundled: other.bundled.into_iter().chain(self.bundled).collect(),
            releases: other.releases.into_iter().chain(self.releases).collect(),
            extra: other.extra.into_iter().chain(self.extra).collect(),
            path: self.path.or(other.path),
        }
    }

    /// Whether a date is given for this version, so that the text need not have a usable one.
    pub(super) fn dates(&self, version: &Version, is_only_release: bool) -> bool {
        (is_only_release && self.date.is_some())
            || self.of(version).is_some_and(|own| own.date.is_some())
    }

    fn of(&self, version: &Version) -> Option<&Self> {
        self.releases
            .iter()
            .find(|(key, _)| names(key, version))
            .map(|(_, own)| own)
    }

    pub(super) fn apply(&self, note: &mut Note) {
        let is_only_release = note.sections.len() == 1;
        for section in &mut note.sections {
            self.apply_to(section, is_only_release);
        }
        for key in self.releases.keys() {
            if !note
                .sections
                .iter()
                .any(|section| names(key, &section.version))
            {
                let hint = did_you_mean(
                    key,
                    note.sections.iter().map(|section| section.version.as_str()),
                );
                let message =
                    format!("metadata describes release {key}, which this file does not hold");
                note.diagnostics.push(Diagnostic::warning(
                    message,
                    format!("{hint}correct or remove that table"),
                ));
            }
        }
    }

    fn apply_to(&self, section: &mut Section, is_only_release: bool) {
        let stated = self.version.as_ref().map(|stated| &stated.0);
        if is_only_release && let Some(tag) = stated {
            (section.version, section.version_rule) = (tag.version.clone(), Rule::Metadata);
            override_with(&mut section.package, &tag.package);
        }
        override_with(&mut section.package, &self.package);
        self.override_shared(&mut section.facts);
        // A section with no heading has its version from the title or the name of the whole file.
        let is_of_whole_file =
            matches!(section.version_rule, Rule::TitleInMetadata | Rule::FileName);
        if is_only_release
            || is_of_whole_file
            || stated.is_some_and(|tag| tag.version == section.version)
        {
            self.override_own(&mut section.facts);
        }
        if let Some(own) = self.of(&section.version) {
            own.override_shared(&mut section.facts);
            own.override_own(&mut section.facts);
        }
    }

    /// What holds for every release of a file.
    fn override_shared(&self, facts: &mut Facts) {
        if let Some(draft) = self.draft {
            (facts.draft, facts.status_rule) = (draft, Some(Rule::Metadata));
        }
        override_with(&mut facts.repository, &self.repository);
        facts.backports.extend(self.backports.clone());
        facts.extra.extend(self.extra.clone());
    }

    /// What can only be true of one release.
    fn override_own(&self, facts: &mut Facts) {
        facts.set_date(self.date.and_then(|date| date.0), Rule::Metadata);
        facts.set_previous(
            self.previous.clone().map(|previous| previous.0.version),
            Rule::Metadata,
        );
        facts.bundled.extend(self.bundled.clone());
        override_with(&mut facts.title, &self.title);
        override_with(&mut facts.summary, &self.summary);
        facts.yanked = self.yanked.unwrap_or(facts.yanked);
        facts.unreleased = self.unreleased.unwrap_or(facts.unreleased);
        facts.is_required_stop = self.required_stop.unwrap_or(facts.is_required_stop);
        facts.prerelease = self.prerelease.or(facts.prerelease);
        if self
            .yanked
            .or(self.unreleased)
            .or(self.prerelease)
            .is_some()
        {
            facts.status_rule = Some(Rule::Metadata);
        }
    }
}

fn override_with<T: Clone>(value: &mut Option<T>, stated: &Option<T>) {
    if stated.is_some() {
        value.clone_from(stated);
    }
}

fn names(key: &str, version: &Version) -> bool {
    Tag::parse_known(key).is_some_and(|tag| tag.version == *version)
}
