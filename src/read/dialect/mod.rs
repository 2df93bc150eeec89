//! The readers of notes. The general one takes the habits that many projects share, in any syntax; the others each
//! know what one tool writes. A new one is a module here and a line in [`DIALECTS`].

mod forge_json;
mod general;
mod openshift;
mod packaging;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Input;
use crate::model::diagnostic::{Diagnostic, Result, did_you_mean};
use crate::model::notes::Note;

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// What metadata calls it, and what `check --verbose` prints.
    pub name: &'static str,
    pub claims: fn(&Input) -> bool,
    pub read: fn(&Input) -> Result<Note>,
}

/// The first to claim a file reads it.
const DIALECTS: &[Dialect] = &[
    openshift::JSON,
    forge_json::DIALECT,
    openshift::MARKDOWN,
    packaging::DEBIAN,
    packaging::RPM,
    general::DIALECT,
];

pub fn choose(input: &Input) -> Dialect {
    let claimant = || {
        DIALECTS
            .iter()
            .copied()
            .find(|dialect| (dialect.claims)(input))
    };
    input
        .metadata
        .dialect
        .or_else(claimant)
        .unwrap_or(general::DIALECT)
}

impl<'de> Deserialize<'de> for Dialect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        if let Some(&dialect) = DIALECTS
            .iter()
            .find(|dialect| name.eq_ignore_ascii_case(dialect.name))
        {
            return Ok(dialect);
        }
        let names: Vec<_> = DIALECTS.iter().map(|dialect| dialect.name).collect();
        let (hint, names) = (did_you_mean(&name, names.clone()), names.join(", "));
        Err(D::Error::custom(format!(
            "`{name}` is not a known dialect; {hint}the dialects are {names}"
        )))
    }
}

fn json_error(error: &serde_json::Error) -> Diagnostic {
    let message = format!("this JSON cannot be read: {error}");
    Diagnostic::error(
        message,
        "download the file again, or correct the JSON at this line",
    )
    .on_line(error.line().max(1))
}
