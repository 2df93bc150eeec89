//! The way by which a fix comes through bundled parts, in words and as JSON.

use serde::Serialize;

use crate::link::{Archive, BundledVersionId};

/// A route as JSON has it: the part that the release ships, and then what is inside that.
#[derive(Serialize)]
pub struct Via<'a> {
    project: &'a str,
    version: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    via: Option<Box<Via<'a>>>,
}

impl<'a> Via<'a> {
    pub fn of(archive: &'a Archive, route: &[BundledVersionId]) -> Option<Self> {
        let (&part, inner) = route.split_first()?;
        Some(Self {
            project: &archive[archive[part].project].name,
            version: archive[part].version.as_str(),
            via: Self::of(archive, inner).map(Box::new),
        })
    }
}

/// "Store 3.5.2".
pub fn part_name(archive: &Archive, part: BundledVersionId) -> String {
    format!(
        "{} {}",
        archive[archive[part].project].title, archive[part].version
    )
}

/// "through Store 3.5.2", or "through Base 2.0, which ships Store 3.5.2".
pub fn through(archive: &Archive, route: &[BundledVersionId]) -> Option<String> {
    let names: Vec<_> = route.iter().map(|&part| part_name(archive, part)).collect();
    if names.is_empty() {
        None
    } else {
        Some(format!("through {}", names.join(", which ships ")))
    }
}
