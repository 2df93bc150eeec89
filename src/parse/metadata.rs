//! A note's sidecar and front matter, which override what its text says.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use super::dialect::Dialect;
use super::{Parsed, heading};
use crate::config::{self, Extra, filter};
use crate::date::{self, Date};
use crate::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::notes::Facts;
use crate::reference::Repository;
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
    #[serde(deserialize_with = "filter::one_line")]
    package: Option<String>,
    repository: Option<Repository>,
    pub(super) dialect: Option<Dialect>,
    #[serde(deserialize_with = "filter::one_line")]
    backports: BTreeMap<String, String>,
    /// For a file of many releases: the same keys, by version.
    releases: BTreeMap<String, Metadata>,
    #[serde(deserialize_with = "filter::printable")]
    extra: Extra,
    /// The address that a blog gave the note, which often holds its date.
    #[serde(skip)]
    pub(super) path: Option<String>,
}

/// Metadata among the keys of other tools, which are passed over. Its own keys may be in any letter case.
pub(super) struct FrontMatter(pub Metadata);

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct WrittenVersion(pub heading::Tag);

/// `None` for a date that names only a month.
#[derive(Clone, Copy, Debug)]
struct WrittenDate(Option<Date>);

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
            package: self.package.or(other.package),
            repository: self.repository.or(other.repository),
            dialect: self.dialect.or(other.dialect),
            backports: other.backports.into_iter().chain(self.backports).collect(),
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

    pub(super) fn apply(&self, parsed: &mut Parsed) {
        let is_only_release = parsed.releases.len() == 1;
        for notes in &mut parsed.releases {
            let stated = self.version.as_ref().map(|stated| &stated.0);
            if let Some(tag) = stated.filter(|_| is_only_release) {
                notes.version = tag.version.clone();
                notes.package = tag.package.clone().or(notes.package.take());
            }
            let is_meant =
                is_only_release || stated.is_some_and(|tag| tag.version == notes.version);
            self.override_shared(&mut notes.facts);
            if is_meant {
                self.override_own(&mut notes.facts);
            }
            if let Some(own) = self.of(&notes.version) {
                own.override_shared(&mut notes.facts);
                own.override_own(&mut notes.facts);
            }
            notes.package = self.package.clone().or(notes.package.take());
        }
        for key in self.releases.keys().filter(|key| {
            !parsed
                .releases
                .iter()
                .any(|notes| names(key, &notes.version))
        }) {
            let hint = did_you_mean(
                key,
                parsed.releases.iter().map(|notes| notes.version.as_str()),
            );
            let message =
                format!("metadata describes release {key}, which this file does not hold");
            parsed.diagnostics.push(Diagnostic::warning(
                message,
                format!("{hint}correct or remove that table"),
            ));
        }
    }

    /// What holds for every release of a file.
    fn override_shared(&self, facts: &mut Facts) {
        facts.draft = self.draft.unwrap_or(facts.draft);
        facts.repository = self.repository.clone().or(facts.repository.take());
        facts.backports.extend(self.backports.clone());
        facts.extra.extend(self.extra.clone());
    }

    /// What can only be true of one release.
    fn override_own(&self, facts: &mut Facts) {
        facts.date = self.date.and_then(|date| date.0).or(facts.date);
        facts.previous = self
            .previous
            .clone()
            .map(|previous| previous.0.version)
            .or(facts.previous.take());
        facts.title = self.title.clone().or(facts.title.take());
        facts.summary = self.summary.clone().or(facts.summary.take());
        facts.yanked = self.yanked.unwrap_or(facts.yanked);
        facts.unreleased = self.unreleased.unwrap_or(facts.unreleased);
        facts.prerelease = self.prerelease.unwrap_or(facts.prerelease);
    }
}

fn names(key: &str, version: &Version) -> bool {
    heading::Tag::parse(key).is_some_and(|tag| tag.version == *version)
}

impl<'de> Deserialize<'de> for FrontMatter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(FrontMatterVisitor)
    }
}

struct FrontMatterVisitor;

impl<'de> de::Visitor<'de> for FrontMatterVisitor {
    type Value = FrontMatter;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("keys with their values")
    }

    fn visit_map<A: de::MapAccess<'de>>(
        self,
        map: A,
    ) -> std::result::Result<FrontMatter, A::Error> {
        let mut keys = OwnKeys {
            map,
            fields: &[],
            releases: BTreeMap::new(),
            path: None,
        };
        let metadata = Metadata::deserialize(&mut keys)?;
        let releases = keys
            .releases
            .into_iter()
            .map(|(version, FrontMatter(own))| (version, own))
            .collect();
        Ok(FrontMatter(Metadata {
            releases,
            path: keys.path,
            ..metadata
        }))
    }
}

/// Shows a struct only those keys of a map that are its fields, and keeps the two that front matter reads otherwise.
struct OwnKeys<A> {
    map: A,
    fields: &'static [&'static str],
    releases: BTreeMap<String, FrontMatter>,
    path: Option<String>,
}

impl<'de, A: de::MapAccess<'de>> Deserializer<'de> for &mut OwnKeys<A> {
    type Error = A::Error;

    fn deserialize_struct<V: de::Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> std::result::Result<V::Value, A::Error> {
        self.fields = fields;
        visitor.visit_map(self)
    }

    fn deserialize_any<V: de::Visitor<'de>>(
        self,
        visitor: V,
    ) -> std::result::Result<V::Value, A::Error> {
        visitor.visit_map(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, A: de::MapAccess<'de>> de::MapAccess<'de> for OwnKeys<A> {
    type Error = A::Error;

    fn next_key_seed<K: de::DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> std::result::Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.map.next_key::<String>()? {
            match self
                .fields
                .iter()
                .find(|field| field.eq_ignore_ascii_case(&key))
            {
                Some(&"releases") => self.releases = self.map.next_value()?,
                Some(field) => return seed.deserialize(field.into_deserializer()).map(Some),
                None if key == "path" => self.path = self.map.next_value()?,
                None => {
                    self.map.next_value::<de::IgnoredAny>()?;
                }
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: de::DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> std::result::Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}

impl TryFrom<String> for WrittenVersion {
    type Error = String;

    fn try_from(text: String) -> std::result::Result<Self, String> {
        heading::Tag::parse(&text)
            .map(Self)
            .ok_or_else(|| format!("`{text}` is no version; write one such as \"1.2.0\""))
    }
}

impl<'de> Deserialize<'de> for WrittenDate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(DateVisitor)
    }
}

struct DateVisitor;

impl<'de> de::Visitor<'de> for DateVisitor {
    type Value = WrittenDate;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a date such as 2025-03-04")
    }

    fn visit_str<E: Error>(self, text: &str) -> std::result::Result<WrittenDate, E> {
        match date::find(text).map(|(_, reading)| (reading, reading.resolve(None))) {
            Some((_, Some(date))) => Ok(WrittenDate(Some(date))),
            Some((date::Reading::Partial, _)) => Ok(WrittenDate(None)),
            Some((date::Reading::Numeric { .. }, _)) => Err(E::custom(format!(
                "`{text}` can be read day first or month first; write it as YYYY-MM-DD"
            ))),
            _ => Err(E::custom(format!(
                "`{text}` is no date; write it as YYYY-MM-DD"
            ))),
        }
    }

    /// TOML hands over its own date type as a map of one string.
    fn visit_map<A: de::MapAccess<'de>>(
        self,
        mut map: A,
    ) -> std::result::Result<WrittenDate, A::Error> {
        let (_, text) = map.next_entry::<String, String>()?.unwrap_or_default();
        self.visit_str(&text)
    }
}
