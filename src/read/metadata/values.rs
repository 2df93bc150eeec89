//! Versions in metadata. They are checked as they are read, so that a mistake is reported with its line.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IgnoredAny};
use serde::{Deserialize, Deserializer};

use crate::model::config::filter;
use crate::model::release_name::Tag;
use crate::model::version::Version;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct WrittenVersion(pub Tag);

impl TryFrom<String> for WrittenVersion {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Tag::parse_known(&text)
            .or_else(|| Some(Version::parse(&text)?.into()))
            .map(Self)
            .ok_or_else(|| {
                format!("`{text}` is not a valid version; write a version such as \"1.2.0\"")
            })
    }
}

/// Versions by name. Another tool may have a key of the same name in front matter, so a flag, a word or a list is
/// passed over.
#[derive(Default)]
pub struct TableOrOther(pub BTreeMap<String, String>);

impl<'de> Deserialize<'de> for TableOrOther {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> de::Visitor<'de> for TableOrOther {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table of names and their versions")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        filter::one_line(MapAccessDeserializer::new(map)).map(Self)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        IgnoredAny::deserialize(SeqAccessDeserializer::new(list)).map(|_| self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }
}
