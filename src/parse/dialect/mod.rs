//! The formats that relsite reads. A new one is a file here and a line in [`DIALECTS`].

mod forge_json;
mod markdown;
mod openshift;
mod openshift_json;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Input, Parsed};
use crate::diagnostic::{Diagnostic, Result, did_you_mean};

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// What metadata calls it, and what `check --verbose` prints.
    pub name: &'static str,
    pub claims: fn(&Input) -> bool,
    pub read: fn(&Input) -> Result<Parsed>,
}

/// The first to claim a file reads it.
const DIALECTS: [Dialect; 4] = [
    openshift_json::DIALECT,
    forge_json::DIALECT,
    openshift::DIALECT,
    markdown::DIALECT,
];

pub fn choose(input: &Input) -> Dialect {
    let claimant = || DIALECTS.into_iter().find(|dialect| (dialect.claims)(input));
    input
        .sidecar
        .dialect
        .or_else(claimant)
        .unwrap_or(markdown::DIALECT)
}

impl<'de> Deserialize<'de> for Dialect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let (name, names) = (
            String::deserialize(deserializer)?,
            DIALECTS.map(|dialect| dialect.name),
        );
        DIALECTS
            .into_iter()
            .find(|dialect| name.eq_ignore_ascii_case(dialect.name))
            .ok_or_else(|| {
                let hint = did_you_mean(&name, names);
                D::Error::custom(format!(
                    "`{name}` is no dialect; {hint}the dialects are {}",
                    names.join(", ")
                ))
            })
    }
}

pub fn is_json(input: &Input) -> bool {
    input
        .name
        .rsplit('.')
        .next()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

fn json_error(error: &serde_json::Error) -> Diagnostic {
    Diagnostic::error(
        format!("this JSON cannot be read: {error}"),
        "fetch the file again, or correct it here",
    )
    .on_line(error.line().max(1))
}

fn no_version() -> Parsed {
    let remedy = "begin it with a heading such as `# 1.2.0`, name it `1.2.0.md`, or set `version = \"1.2.0\"` in its front matter or sidecar";
    let warning =
        Diagnostic::warning("no version found, so this note is not published", remedy).on_line(1);
    Parsed {
        diagnostics: vec![warning],
        ..Parsed::default()
    }
}
