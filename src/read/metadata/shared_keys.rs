//! Reads [`Metadata`] from front matter, which it shares with other tools.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Metadata;
use super::values::TableOrOther;

/// Metadata among the keys of other tools, which are passed over. Its own keys may be in any letter case.
pub struct FrontMatter(pub Metadata);

impl<'de> Deserialize<'de> for FrontMatter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(FrontMatterVisitor)
    }
}

struct FrontMatterVisitor;

impl<'de> de::Visitor<'de> for FrontMatterVisitor {
    type Value = FrontMatter;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("key-value pairs")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<FrontMatter, A::Error> {
        let mut keys = OwnKeys {
            map,
            fields: &[],
            releases: BTreeMap::new(),
            bundled: TableOrOther::default(),
            path: None,
            is_unpublished: false,
        };
        let metadata = Metadata::deserialize(&mut keys)?;
        let releases = keys
            .releases
            .into_iter()
            .map(|(version, FrontMatter(own))| (version, own))
            .collect();
        Ok(FrontMatter(Metadata {
            releases,
            bundled: keys.bundled.0,
            path: keys.path,
            draft: keys.is_unpublished.then_some(true).or(metadata.draft),
            ..metadata
        }))
    }
}

/// Shows a struct only those keys of a map that are its fields, and keeps those that front matter reads otherwise.
struct OwnKeys<A> {
    map: A,
    fields: &'static [&'static str],
    releases: BTreeMap<String, FrontMatter>,
    bundled: TableOrOther,
    path: Option<String>,
    /// Jekyll marks a draft with `published: false`, and Pelican with `status: draft`.
    is_unpublished: bool,
}

impl<'de, A: de::MapAccess<'de>> Deserializer<'de> for &mut OwnKeys<A> {
    type Error = A::Error;

    fn deserialize_struct<V: de::Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.fields = fields;
        visitor.visit_map(self)
    }

    fn deserialize_any<V: de::Visitor<'de>>(self, visitor: V) -> Result<V::Value, A::Error> {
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
    ) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.map.next_key::<String>()? {
            match self
                .fields
                .iter()
                .find(|field| field.eq_ignore_ascii_case(&key))
            {
                Some(&"releases") => self.releases = self.map.next_value()?,
                Some(&("bundled" | "bundles")) => self.bundled = self.map.next_value()?,
                Some(field) => return seed.deserialize(field.into_deserializer()).map(Some),
                None if key == "path" => self.path = self.map.next_value()?,
                None if ["published", "publish"]
                    .iter()
                    .any(|it| key.eq_ignore_ascii_case(it)) =>
                {
                    self.is_unpublished |= self.map.next_value::<Value>()? == false;
                }
                None if key.eq_ignore_ascii_case("status") => {
                    let status = self.map.next_value::<Value>()?;
                    self.is_unpublished |= status
                        .as_str()
                        .is_some_and(|it| it.eq_ignore_ascii_case("draft"));
                }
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
    ) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
