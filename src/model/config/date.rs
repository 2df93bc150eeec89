//! A date in settings or metadata. It is checked as it is read, so that a mistake is reported with its line.

use std::fmt;

use serde::de::{self, Error};
use serde::{Deserialize, Deserializer};

use crate::model::date::{self, Date};

/// `None` for a date that names only a month.
#[derive(Clone, Copy, Debug)]
pub struct WrittenDate(pub Option<Date>);

/// A date that names its day.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "WrittenDate")]
pub struct Day(pub Date);

impl TryFrom<WrittenDate> for Day {
    type Error = &'static str;

    fn try_from(written: WrittenDate) -> Result<Self, Self::Error> {
        written
            .0
            .map(Self)
            .ok_or("this date has no day of the month; write the date as YYYY-MM-DD")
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
                "the date `{text}` is ambiguous, because the day or the month could come first; write the date as YYYY-MM-DD"
            ))),
            _ => Err(E::custom(format!(
                "`{text}` is not a valid date; write the date as YYYY-MM-DD"
            ))),
        }
    }

    /// TOML hands over its own date type as a map of one string.
    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<WrittenDate, A::Error> {
        let (_, text) = map.next_entry::<String, String>()?.unwrap_or_default();
        self.visit_str(&text)
    }
}
