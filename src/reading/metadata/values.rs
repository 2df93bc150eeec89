//! Versions and dates in metadata. They are checked as they are read, so that a mistake is reported with its line.

use std::fmt;

use serde::de::{self, Error};
use serde::{Deserialize, Deserializer};

use crate::date::{self, Date};
use crate::release_name::Tag;
use crate::version::Version;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct WrittenVersion(pub Tag);

/// `None` for a date that names only a month.
#[derive(Clone, Copy, Debug)]
pub struct WrittenDate(pub Option<Date>);

impl TryFrom<String> for WrittenVersion {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Tag::parse_known(&text)
            .or_else(|| Some(Version::parse(&text)?.into()))
            .map(Self)
            .ok_or_else(|| format!("`{text}` is no version; write one such as \"1.2.0\""))
    }
}

impl<'de> Deserialize<'de> for WrittenDate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DateVisitor)
    }
}

struct DateVisitor;

impl<'de> de::Visitor<'de> for DateVisitor {
    type Value = WrittenDate;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a date such as 2025-03-04")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<WrittenDate, E> {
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
    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<WrittenDate, A::Error> {
        let (_, text) = map.next_entry::<String, String>()?.unwrap_or_default();
        self.visit_str(&text)
    }
}
