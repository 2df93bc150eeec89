//! The changelogs of Linux packages. Their entries have a fixed frame, which gives the releases directly, around plain
//! text. Packagers sign their work with e-mail addresses, and none of those is published.

mod debian;
mod rpm;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use regex::Captures;

pub use self::debian::DIALECT as DEBIAN;
pub use self::rpm::DIALECT as RPM;
use crate::model::date;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::{Facts, Note, Rule, Section};
use crate::model::text::{pattern, truncate};
use crate::model::version::{Numbering, Scheme, Version};
use crate::read::Input;
use crate::read::body::{self, Habits};
use crate::read::format::lines::{Line, lines_of};
use crate::read::format::plain::{self, FindSpans};
use crate::read::format::{Builder, Kind};

/// How much of a line a warning quotes.
const MAX_QUOTED_CHARS: usize = 60;

/// One entry of a changelog.
struct Upload<'a> {
    /// The index of its first line.
    header: usize,
    /// `None` where it has none yet.
    version: Option<&'a str>,
    /// As written. `None` for one that is not released.
    date: Option<&'a str>,
    /// Its lines of changes.
    body: Range<usize>,
    /// Who made it, and for where.
    signature: String,
}

/// What differs between the formats.
struct Packaging {
    scheme: Scheme,
    uploads: for<'a> fn(&[Line<'a>], &mut Vec<Diagnostic>) -> Vec<Upload<'a>>,
    spans: FindSpans,
}

fn read(input: &Input, text: &str, packaging: &Packaging) -> Result<Note> {
    let text = without_addresses(text);
    let mut lines = lines_of(&text);
    let mut note = Note::default();
    for upload in (packaging.uploads)(&lines, &mut note.diagnostics) {
        let version = version_of(&upload, packaging.scheme)?;
        let mut facts = facts_of(&upload, &mut note.diagnostics);
        let changes = plain::parse_entry(&text, &mut lines[upload.body], packaging.spans)?;
        let mut signature = Builder::default();
        signature.text_in(Kind::Emphasis, upload.signature, 0..0)?;
        let signature = signature.finish();
        let blocks = [changes.blocks(), signature.blocks()].concat();
        let body = body::read(&blocks, input.markup(), &Habits::default(), &mut facts);
        note.sections.push(Section {
            anchor: Some(version.to_string()),
            version,
            version_rule: Rule::Heading,
            package: None,
            product: String::new(),
            line: upload.header + 1,
            facts,
            body: Arc::new(body),
        });
    }
    Ok(note)
}

fn version_of(upload: &Upload, scheme: Scheme) -> Result<Version> {
    let Some(written) = upload.version else {
        return Ok(Version::unreleased());
    };
    Version::parse_in(written, Numbering::of(scheme)).ok_or_else(|| {
        let message = format!(
            "`{}` is not a valid package version",
            truncate(written, MAX_QUOTED_CHARS)
        );
        Diagnostic::error(message, "write a version such as 1.2.0-1 or 1:1.2.0-1")
            .on_line(upload.header + 1)
    })
}

fn facts_of(upload: &Upload, diagnostics: &mut Vec<Diagnostic>) -> Facts {
    let mut facts = Facts::default();
    let Some(written) = upload.date else {
        (facts.unreleased, facts.status_rule) = (true, Some(Rule::Heading));
        return facts;
    };
    facts.set_date(date::exact(written), Rule::Signature);
    if facts.date.is_none() {
        let message = "this entry has no full calendar date, so the release has no date";
        let remedy = "add a full date, in the same format as the other entries";
        diagnostics.push(Diagnostic::warning(message, remedy).on_line(upload.header + 1));
    }
    facts
}

/// Every line keeps its number. An address in brackets goes with them, and one in a sentence leaves a mark.
fn without_addresses(text: &str) -> Cow<'_, str> {
    let address = pattern!(
        r"(?ix) (?<opening> \ ? [<(] )? (mailto:)? [\w.+%=-]+ (@ | %40) (?<host> [\w-]+ (\.[\w-]+)* ) (?<closing> [>)] )?
          | \ ? < [\w.+-]+ [\ \[(_]+ at [\ \])_]+ [\w.\ \[\]()-]+ >"
    );
    address.replace_all(text, |found: &Captures| {
        let part = |name| found.name(name).map_or("", |part| part.as_str());
        let is_in_angles = part("opening").ends_with('<') && part("closing") == ">";
        match (part("opening"), part("host"), part("closing")) {
            (_, "", _) => String::new(),
            _ if is_in_angles => String::new(),
            (_, host, _) if !is_host(host) => found[0].to_owned(),
            (opening @ "", _, closing) | (opening, _, closing @ "") => {
                [opening, "[address]", closing].concat()
            }
            _ => String::new(),
        }
    })
}

/// The `tty1.service` of `getty@tty1.service` is none, nor is the `1.2` of `cart@1.2` or the `Base` of `symbol@Base`.
fn is_host(name: &str) -> bool {
    pattern!(r"\.\pL{2,}$").is_match(name)
        && !pattern!(
            r"\.(service|socket|timer|target|mount|path|slice|scope|conf|patch|diff|png|po)$"
        )
        .is_match(name)
}

/// A number this long is in some distribution's tracker, and the text does not say whose. As code it is left unlinked.
fn unplaced_number(written: &str) -> Option<Kind<'static>> {
    if pattern!(r"^#[0-9]{5,}$").is_match(written) {
        Some(Kind::Code(written.to_owned().into()))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn addresses_are_taken_out() {
        for (written, shown) in [
            ("Ann <ann@example.org> did", "Ann did"),
            ("Keep it (ann@example.org)", "Keep it"),
            ("(thanks, ann@example.org)", "(thanks, [address])"),
            ("Ann <ann at example dot org>", "Ann"),
            ("Ann <ann@localhost>", "Ann"),
            (
                "Stop till@tty1.service (cart@1.2)",
                "Stop till@tty1.service (cart@1.2)",
            ),
        ] {
            assert_eq!(super::without_addresses(written), shown);
        }
    }
}
