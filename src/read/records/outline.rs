//! Finds the records in a file of data, through the lists and envelopes that APIs put around them.

use std::collections::BTreeSet;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::model::text::pattern;

/// The fields in which an API wraps its records.
const ENVELOPES: [&str; 5] = ["items", "issues", "vulns", "result", "releases"];

/// The names of the fields that a file's records and their envelopes have, and none from deeper inside them.
#[derive(Default)]
pub struct Outline {
    fields: BTreeSet<String>,
}

impl Outline {
    /// Of a damaged text it has those before the damage.
    pub fn of_json(text: &str) -> Self {
        let mut outline = Self::default();
        let mut values = serde_json::Deserializer::from_str(text);
        while (&mut outline).deserialize(&mut values).is_ok() {}
        outline
    }

    /// The fields at the margin, so that the start of a file is enough.
    pub fn of_yaml(text: &str) -> Self {
        let fields = pattern!(r#"(?m)^(?:- |  )?["']?(\w+)["']?:"#).captures_iter(text);
        let is_list = text.lines().any(|line| line.starts_with("- id:"));
        let outermost = fields.filter(|it| is_list || !it[0].starts_with([' ', '-']));
        Self {
            fields: outermost.map(|it| it[1].to_owned()).collect(),
        }
    }

    pub fn has(&self, field: &str) -> bool {
        self.fields.contains(field)
    }

    pub fn has_any(&self, fields: &[&str]) -> bool {
        fields.iter().any(|field| self.has(field))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Outline {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Outline {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            let is_envelope = ENVELOPES.contains(&name.as_str());
            self.fields.insert(name);
            if is_envelope {
                fields.next_value_seed(&mut *self)?;
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

/// One object, or those in lists of any depth.
pub struct Objects<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Objects<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ObjectsVisitor(PhantomData))
    }
}

struct ObjectsVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ObjectsVisitor<T> {
    type Value = Objects<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Objects<T>, A::Error> {
        let mut all = Vec::new();
        while let Some(Objects(more)) = items.next_element()? {
            all.extend(more);
        }
        Ok(Objects(all))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Objects<T>, A::Error> {
        let only = T::deserialize(MapAccessDeserializer::new(fields))?;
        Ok(Objects(vec![only]))
    }
}
