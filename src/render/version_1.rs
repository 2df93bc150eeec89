//! Keeps themes of format version 1 working. Their scripts worked answers out from where each change is listed.

use std::borrow::Cow;

use serde_tuple::Serialize_tuple;

use super::data::json_text;
use crate::archive::{Archive, ChangeId};
use crate::text::pattern;

/// What `lineage.js` exported for such scripts.
pub const ANCESTRY: &[u8] = include_bytes!("../../themes/default/version-1/ancestry.js");

/// What a site's theme reads of the data that only version 1 has. The rest is never worked out.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// In the data of comparisons.
    pub families: bool,
    /// On the pages of issues.
    pub presence: bool,
}

/// The versions that list a change, and the same for each revert of it.
#[derive(Serialize_tuple)]
pub struct Presence<'a> {
    versions: Vec<&'a str>,
    reverts: Vec<Presence<'a>>,
}

fn presence(archive: &Archive, change: ChangeId) -> Presence<'_> {
    let (evidence, reverts) = (archive.evidence.of(change), archive.reverts.of(change));
    Presence {
        versions: evidence
            .iter()
            .map(|it| archive[it.release].version.as_str())
            .collect(),
        reverts: reverts
            .iter()
            .map(|&revert| presence(archive, revert))
            .collect(),
    }
}

pub fn own_and_other_forms(archive: &Archive, change: ChangeId) -> Vec<Presence<'_>> {
    let others = archive
        .backports
        .family(change)
        .filter(|&form| form != change);
    let forms = [change].into_iter().chain(others);
    forms.map(|form| presence(archive, form)).collect()
}

/// The `presence` variable of `issue.html`.
pub fn presence_of_fixes(archive: &Archive, fixes: &[ChangeId]) -> String {
    let mut families: Vec<Vec<_>> = Vec::new();
    for &fix in fixes {
        let forms = archive.backports.family(fix);
        families.push(forms.map(|form| presence(archive, form)).collect());
    }
    if families.is_empty() {
        // Such a script says yes once a release has every fix, which it would of none.
        families.push(Vec::new());
    }
    json_text(&families)
}

pub fn is_script_of_version_1(name: &str, bytes: &[u8]) -> bool {
    name.ends_with(".js") && String::from_utf8_lossy(bytes).contains("Ancestry")
}

/// Gives the form of "Is it in my version?" the verdicts that the built-in script reads.
pub fn migrate_template(template: &str) -> Cow<'_, str> {
    if template.contains("data-verdicts") {
        return template.into();
    }
    pattern!(r#"data-presence=["']\{\{\s*([\w.]+)\.presence\s*\}\}["']"#)
        .replace_all(template, r#"$0 data-verdicts="{{ $1.verdicts }}""#)
}
