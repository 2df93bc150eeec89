//! An escape in TOML or YAML can spell what the file itself may not hold, so settings and metadata pass the filter for
//! control characters after they are parsed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::model::text;

/// For `deserialize_with`, on names and titles.
pub fn one_line<'de, D: Deserializer<'de>, T: Deserialize<'de> + HasText>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(deserializer)?.map_text(|it| text::one_line(it).into_owned()))
}

/// For `deserialize_with`, on text that may have several lines.
pub fn printable<'de, D: Deserializer<'de>, T: Deserialize<'de> + HasText>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(deserializer)?.map_text(|it| text::printable(it).into_owned()))
}

type Filter = fn(&str) -> String;

/// A value with strings in it.
pub trait HasText {
    fn map_text(self, filter: Filter) -> Self;
}

impl HasText for String {
    fn map_text(self, filter: Filter) -> Self {
        filter(&self)
    }
}

impl<T: HasText> HasText for Option<T> {
    fn map_text(self, filter: Filter) -> Self {
        self.map(|value| value.map_text(filter))
    }
}

impl<T: HasText> HasText for BTreeMap<String, T> {
    fn map_text(self, filter: Filter) -> Self {
        self.into_iter()
            .map(|(key, value)| (filter(&key), value.map_text(filter)))
            .collect()
    }
}

impl<T: HasText + Clone> HasText for Arc<T> {
    fn map_text(self, filter: Filter) -> Self {
        Self::new(Self::unwrap_or_clone(self).map_text(filter))
    }
}

impl HasText for Value {
    fn map_text(self, filter: Filter) -> Self {
        match self {
            Self::String(text) => filter(&text).into(),
            Self::Array(items) => items
                .into_iter()
                .map(|item| item.map_text(filter))
                .collect(),
            Self::Object(table) => table
                .into_iter()
                .map(|(key, value)| (filter(&key), value.map_text(filter)))
                .collect(),
            other => other,
        }
    }
}
