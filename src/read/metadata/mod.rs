//! A note's sidecar and front matter, which override what its text says.

mod shared_keys;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use serde::Deserialize;

pub use self::shared_keys::FrontMatter;
use self::values::WrittenVersion;
use super::dialect::Dialect;
use crate::model::config::{self, Extra, WrittenDate, filter};
use crate::model::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::model::notes::{Facts, Note, Rule, Section};
use crate::model::reference::Repository;
use crate::model::release_name::Tag;
use crate::model::version::Version;

/// Each hint is looked for among all releases of the file, so only this many tables get one.
const MAX_HINTS: usize = 20;

type PackageAndKey = (Option<String>, String);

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
    pub(super) draft: Option<bool>,
    yanked: Option<bool>,
    unreleased: Option<bool>,
    prerelease: Option<bool>,
    required_stop: Option<bool>,
    #[serde(deserialize_with = "filter::one_line")]
    package: Option<String>,
    repository: Option<Repository>,
    pub(super) dialect: Option<Dialect>,
    #[serde(deserialize_with = "filter::one_line")]
    backports: Arc<BTreeMap<String, String>>,
    #[serde(alias = "bundles", deserialize_with = "filter::one_line")]
    bundled: BTreeMap<String, String>,
    /// For a file of many releases: the same keys, by version.
    releases: BTreeMap<String, Metadata>,
    /// The keys of `releases`, by version, each with the package that it names.
    #[serde(skip)]
    keys: OnceLock<BTreeMap<Version, Vec<PackageAndKey>>>,
    #[serde(deserialize_with = "filter::printable")]
    extra: Arc<Extra>,
    /// The URL that a blog gave the note, which often holds its date.
    #[serde(skip)]
    pub(super) path: Option<String>,
}

impl Metadata {
    pub fn from_sidecar(text: &str) -> Result<Self> {
        config::from_toml(text)
    }

    /// Says only which release the note is about.
    pub(super) fn of_release(version: Version) -> Self {
        Self {
            version: Some(WrittenVersion(version.into())),
            ..Self::default()
        }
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
            backports: laid_over(&other.backports, &self.backports),
            bundled: other.bundled.into_iter().chain(self.bundled).collect(),
            releases: other.releases.into_iter().chain(self.releases).collect(),
            keys: OnceLock::new(),
            extra: laid_over(&other.extra, &self.extra),
            path: self.path.or(other.path),
        }
    }

    /// Whether a date is given for this version, so that the text need not have a usable one.
    pub(super) fn dates(&self, version: &Version, is_only_release: bool) -> bool {
        (is_only_release && self.date.is_some())
            || self.of(version, None).is_some_and(|own| own.date.is_some())
    }

    /// Whether a table says if this release is a draft.
    pub(super) fn settles_draft(&self, section: &Section) -> bool {
        let own = self.of(&section.version, section.package.as_deref());
        own.is_some_and(|own| own.draft.is_some())
    }

    fn of(&self, version: &Version, package: Option<&str>) -> Option<&Self> {
        self.releases.get(self.key_of(version, package)?)
    }

    /// A key that names a package, as `cart@2.0.0` does, is not about the same version of another package.
    fn key_of(&self, version: &Version, package: Option<&str>) -> Option<&String> {
        let keys = self.keys.get_or_init(|| {
            let mut keys: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for key in self.releases.keys() {
                if let Some(Tag { package, version }) = Tag::parse_known(key) {
                    keys.entry(version)
                        .or_default()
                        .push((package, key.clone()));
                }
            }
            keys
        });
        let keys = keys.get(version)?;
        let naming =
            |wanted: Option<&str>| keys.iter().find(|(named, _)| named.as_deref() == wanted);
        let found = match package {
            Some(_) => naming(package).or_else(|| naming(None)),
            None => naming(None).or(keys.first()),
        };
        found.map(|(_, key)| key)
    }

    pub(super) fn apply(&self, note: &mut Note) {
        let is_only_release = note.sections.len() == 1;
        for section in &mut note.sections {
            self.apply_to(section, is_only_release);
        }
        let used: BTreeSet<_> = note
            .sections
            .iter()
            .filter_map(|it| self.key_of(&it.version, it.package.as_deref()))
            .collect();
        let strays = self.releases.iter().filter(|(key, _)| !used.contains(key));
        for (at, (key, table)) in strays.enumerate() {
            let mut hint = String::new();
            if at < MAX_HINTS {
                hint = did_you_mean(key, note.sections.iter().map(|it| it.version.as_str()));
            }
            let remedy = format!("{hint}correct or remove that release's table in the metadata");
            // The release that a draft's table was meant for would be published.
            note.diagnostics.push(if table.is_draft() {
                let message = format!(
                    "the metadata marks release {key} as a draft, but this file does not contain that release"
                );
                Diagnostic::error(message, remedy)
            } else {
                let message =
                    format!("the metadata describes release {key}, but this file does not contain that release");
                Diagnostic::warning(message, remedy)
            });
        }
    }

    fn apply_to(&self, section: &mut Section, is_only_release: bool) {
        let stated = self.version.as_ref().map(|stated| &stated.0);
        if is_only_release && let Some(tag) = stated {
            (section.version, section.version_rule) = (tag.version.clone(), Rule::Metadata);
            override_with(&mut section.package, &tag.package);
        }
        override_with(&mut section.package, &self.package);
        // Other tools write `draft: false` into every file, which must not publish one draft among its releases.
        let is_one_draft_of_many =
            section.facts.draft && !is_only_release && section.anchor.is_some();
        self.override_shared(&mut section.facts);
        section.facts.draft |= is_one_draft_of_many;
        // A section with no heading has its version from the title or the name of the whole file.
        let is_of_whole_file =
            matches!(section.version_rule, Rule::TitleInMetadata | Rule::FileName);
        if is_only_release
            || is_of_whole_file
            || stated.is_some_and(|tag| tag.version == section.version)
        {
            self.override_own(&mut section.facts);
        }
        if let Some(own) = self.of(&section.version, section.package.as_deref()) {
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
        if !self.backports.is_empty() {
            facts.backports.push(Arc::clone(&self.backports));
        }
        if !self.extra.is_empty() {
            facts.extra.push(Arc::clone(&self.extra));
        }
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

fn laid_over<T: Clone>(
    under: &BTreeMap<String, T>,
    over: &BTreeMap<String, T>,
) -> Arc<BTreeMap<String, T>> {
    Arc::new(under.clone().into_iter().chain(over.clone()).collect())
}
