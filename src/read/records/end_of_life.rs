//! A product as the API of endoflife.date returns it, in version 1 or in the version before.

use serde::Deserialize;

use super::{Outline, Reader, objects};
use crate::model::date::Date;
use crate::model::diagnostic::Result;
use crate::model::notes::{Cycle, Records, SupportEnd};

pub const READER: Reader = Reader {
    name: "endoflife",
    read,
};

pub fn is_product(outline: &Outline) -> bool {
    outline.has_any(&["eolFrom", "isEol"]) || (outline.has("cycle") && outline.has("eol"))
}

/// The answer, the product in it and each of its cycles are all read as this, since the API gives any of them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Part {
    result: Option<Box<Part>>,
    #[serde(default)]
    releases: Vec<Part>,
    #[serde(alias = "cycle")]
    name: Option<Name>,
    #[serde(alias = "eol")]
    eol_from: Option<End>,
    #[serde(default)]
    is_eol: bool,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected the name of a release cycle, such as \"1.28\""
)]
enum Name {
    Text(String),
    Number(serde_json::Number),
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a date such as \"2026-10-28\", or true or false"
)]
enum End {
    On(Date),
    HasCome(bool),
}

fn read(text: &str) -> Result<Records> {
    let mut records = Records::default();
    for part in objects::<Part>(text, "endoflife.date response")? {
        part.add_to(&mut records.cycles);
    }
    Ok(records)
}

impl Part {
    fn add_to(self, cycles: &mut Vec<Cycle>) {
        for inner in self.result.map(|it| *it).into_iter().chain(self.releases) {
            inner.add_to(cycles);
        }
        let end = match (self.eol_from, self.is_eol) {
            (Some(End::On(date)), _) => SupportEnd::On(date),
            (Some(End::HasCome(true)), _) | (_, true) => SupportEnd::Past,
            _ => return,
        };
        let name = match self.name {
            Some(Name::Text(text)) => text,
            Some(Name::Number(number)) => number.to_string(),
            None => return,
        };
        cycles.push(Cycle { name, end });
    }
}
