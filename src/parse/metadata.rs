//! A note's sidecar and front matter, which override what its text says.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Error};
use serde::{Deserialize, Deserializer};

use super::dialect::Dialect;
use super::{Parsed, heading};
use crate::config::{self, Extra, filter};
use crate::date::{self, Date};
use crate::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::notes::Facts;
use crate::reference::Repository;
use crate::text::{line_at, pattern};
use crate::version::Version;

const KEYS: [&str; 15] = [
    "version",
    "date",
    "previous",
    "title",
    "summary",
    "draft",
    "yanked",
    "unreleased",
    "prerelease",
    "package",
    "repository",
    "dialect",
    "backports",
    "releases",
    "extra",
];

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    #[serde(alias = "Version")]
    pub(super) version: Option<WrittenVersion>,
    #[serde(alias = "Date")]
    date: Option<WrittenDate>,
    #[serde(alias = "Previous")]
    previous: Option<WrittenVersion>,
    #[serde(alias = "Title")]
    #[serde(deserialize_with = "filter::one_line")]
    pub(super) title: Option<String>,
    #[serde(alias = "Summary")]
    #[serde(deserialize_with = "filter::printable")]
    summary: Option<String>,
    #[serde(alias = "Draft")]
    draft: Option<bool>,
    #[serde(alias = "Yanked")]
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
    pub(super) path: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct WrittenVersion(pub heading::Tag);

/// `None` for a date that names only a month.
#[derive(Clone, Copy, Debug)]
struct WrittenDate(Option<Date>);

impl Metadata {
    /// Reads a sidecar. Front matter is shared with other tools, but an unknown key here is a mistake.
    pub fn from_sidecar(text: &str) -> Result<Self> {
        type Keys = BTreeMap<toml::Spanned<String>, de::IgnoredAny>;
        #[derive(Deserialize)]
        struct Nested {
            #[serde(default)]
            releases: BTreeMap<String, Keys>,
        }
        let metadata = config::from_toml(text)?;
        let (keys, nested): (Keys, Nested) = (config::from_toml(text)?, config::from_toml(text)?);
        let mut keys = keys.keys().chain(nested.releases.values().flat_map(Keys::keys));
        match keys.find(|key| !KEYS.contains(&key.get_ref().as_str())) {
            None => Ok(metadata),
            Some(key) => {
                let remedy = format!("{}the keys here are {}", did_you_mean(key.get_ref(), KEYS), KEYS.join(", "));
                Err(Diagnostic::error(format!("unknown key `{key}`"), remedy).on_line(line_at(text, key.span().start)))
            }
        }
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
        (is_only_release && self.date.is_some()) || self.of(version).is_some_and(|own| own.date.is_some())
    }

    fn of(&self, version: &Version) -> Option<&Self> {
        self.releases.iter().find(|(key, _)| names(key, version)).map(|(_, own)| own)
    }

    pub(super) fn apply(&self, parsed: &mut Parsed) {
        let is_only_release = parsed.releases.len() == 1;
        for notes in &mut parsed.releases {
            let stated = self.version.as_ref().map(|stated| &stated.0);
            if let Some(tag) = stated.filter(|_| is_only_release) {
                notes.version = tag.version.clone();
                notes.package = tag.package.clone().or(notes.package.take());
            }
            let is_meant = is_only_release || stated.is_some_and(|tag| tag.version == notes.version);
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
        for key in self.releases.keys().filter(|key| !parsed.releases.iter().any(|notes| names(key, &notes.version))) {
            let hint = did_you_mean(key, parsed.releases.iter().map(|notes| notes.version.as_str()));
            let message = format!("metadata describes release {key}, which this file does not hold");
            parsed.diagnostics.push(Diagnostic::warning(message, format!("{hint}correct or remove that table")));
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
        facts.previous = self.previous.clone().map(|previous| previous.0.version).or(facts.previous.take());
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

/// The front matter, and the text with blank lines in its place, so that line numbers still hold.
pub(super) fn split_front_matter(text: &str) -> Result<(Metadata, Cow<'_, str>)> {
    // A `---` that no `key:` follows is a rule across the page.
    let opening = pattern!(r#"\A\s*(\+\+\+[ \t]*\n|---[ \t]*\n\s*(#.*\n\s*)*["']?[\w-]+["']?[ \t]*:(\s|\z))"#);
    if !opening.is_match(text) {
        return Ok((Metadata::default(), Cow::Borrowed(text)));
    }
    let start = text.len() - text.trim_start().len() + 3;
    let fence = &text[start - 3..start];
    let closing = if fence == "+++" { pattern!(r"(?m)^\+\+\+[ \t]*$") } else { pattern!(r"(?m)^(---|\.\.\.)[ \t]*$") };
    let end = closing.find_at(text, start).ok_or_else(|| {
        Diagnostic::error("the front matter never ends", format!("close it with a line of `{fence}`"))
            .on_line(line_at(text, start))
    })?;
    let in_place = |from: usize, to: usize| "\n".repeat(line_at(text, from) - 1) + &text[from..to];
    let source = in_place(start, end.start());
    let metadata = if fence == "+++" { config::from_toml(&source)? } else { from_yaml(&source)? };
    Ok((metadata, Cow::Owned(in_place(end.end(), text.len()))))
}

fn from_yaml(source: &str) -> Result<Metadata> {
    serde_saphyr::from_str(source).map_err(|error| {
        let line = error.location().and_then(|location| location.line().try_into().ok()).unwrap_or(1);
        let remedy = "correct the front matter; YAML is written as key: value, and a value with a colon needs quotes";
        Diagnostic::error(error.without_snippet().to_string(), remedy).on_line(line)
    })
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
            Some((date::Reading::Numeric { .. }, _)) => {
                Err(E::custom(format!("`{text}` can be read day first or month first; write it as YYYY-MM-DD")))
            }
            _ => Err(E::custom(format!("`{text}` is no date; write it as YYYY-MM-DD"))),
        }
    }

    /// TOML hands over its own date type as a map of one string.
    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> std::result::Result<WrittenDate, A::Error> {
        let (_, text) = map.next_entry::<String, String>()?.unwrap_or_default();
        self.visit_str(&text)
    }
}
