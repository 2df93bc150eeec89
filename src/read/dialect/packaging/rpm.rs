//! The `%changelog` of an RPM's spec file, or that section alone. No macro is expanded.
//!
//! It is read by hand because `rpm-spec` finds no version in a header that has no dash before it, as tito writes them.

use std::ops::Range;

use super::{Packaging, Upload, unplaced_number};
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::Note;
use crate::model::text::{pattern, strip_prefix_ignore_case};
use crate::model::version::Scheme;
use crate::read::Input;
use crate::read::dialect::Dialect;
use crate::read::format::lines::{Line, count_while};
use crate::read::format::{self, Kind};

pub const DIALECT: Dialect = Dialect {
    name: "rpm",
    claims,
    read,
};

const PACKAGING: Packaging = Packaging {
    scheme: Scheme::Rpm,
    uploads,
    spans: long_numbers,
};

fn claims(input: &Input) -> bool {
    let is_spec = pattern!(r"(?i)\.spec(\.in)?$").is_match(input.name);
    let first_line = input.text.trim_start().lines().next().unwrap_or_default();
    let opens_with_weekday = header_pattern().captures(first_line).is_some_and(|found| {
        let days = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
        days.iter()
            .any(|day| strip_prefix_ignore_case(&found[1], day).is_some())
    });
    is_spec
        || format::is_unmarked_text(input.name)
            && (section_start(input.text).is_some() || opens_with_weekday)
}

fn section_start(text: &str) -> Option<usize> {
    Some(pattern!(r"(?mi)^%changelog[ \t]*$").find(text)?.end())
}

fn read(input: &Input) -> Result<Note> {
    let (recipe, entries) = input.text.split_at(section_start(input.text).unwrap_or(0));
    let entries = only_entries(entries)
        .replace("%{?dist}", "")
        .replace("%%", "%");
    let mut note = super::read(
        input,
        &("\n".repeat(recipe.matches('\n').count()) + &entries),
        &PACKAGING,
    )?;
    if note.sections.is_empty() {
        let remedy = "list the entries under %changelog; for %autochangelog, save the output of `rpmautospec generate-changelog`";
        note.diagnostics
            .push(Diagnostic::warning("this file has no changelog entries", remedy).on_line(1));
    }
    Ok(note)
}

/// The text with blank lines in place of comments, conditions, what `%if 0` switches off, and any other section of the
/// spec that follows.
fn only_entries(text: &str) -> String {
    let other_section = pattern!(
        r"(?ix) ^ % ( package | description | prep | conf | generate_buildrequires | build | install | check | clean | files
                    | (pre|post) (un)? (trans)? | verifyscript | \w*trigger\w* | sepolicy | (patch|source)list | end ) (\s|$)"
    );
    let for_rpm_alone = pattern!(
        r"^(\s*#( |$)|#|%(dnl|if\w*|elif\w*|else|endif|define|global|include|changelog)\b)"
    );
    let mut entries = String::new();
    let mut is_in_other_section = false;
    // For each condition that is open, whether it is switched off.
    let mut conditions = Vec::new();
    for line in text.split('\n') {
        if line.starts_with("%if") {
            conditions
                .push(pattern!(r"^%if\s+0\s*$").is_match(line) || conditions.last() == Some(&true));
        } else if line.starts_with("%else") && conditions.pop().is_some() {
            conditions.push(conditions.last() == Some(&true));
        } else if line.starts_with("%endif") {
            conditions.pop();
        }
        is_in_other_section = other_section.is_match(line)
            || (is_in_other_section && !header_pattern().is_match(line));
        if !is_in_other_section && conditions.last() != Some(&true) && !for_rpm_alone.is_match(line)
        {
            entries.push_str(line);
        }
        entries.push('\n');
    }
    entries
}

/// `* Mon Jun 03 2024 Ann Example - 1.2-1`, with the date and what follows it.
fn header_pattern() -> &'static regex::Regex {
    pattern!(r"^\*\s*((?:\pL+,?\s+)?\pL+\s+[0-9]+,?\s+(?:[0-9:]{8}\s+(?:\S+\s+)?)?[0-9]{4})\b(.*)")
}

/// An entry that names no version is part of the next one that does: that is the first which is sure to have it.
fn uploads<'a>(lines: &[Line<'a>], diagnostics: &mut Vec<Diagnostic>) -> Vec<Upload<'a>> {
    let headers: Vec<_> = (0..lines.len()).filter(|&at| fits(lines, at)).collect();
    let ends = headers.iter().skip(1).copied().chain([lines.len()]);
    let mut uploads: Vec<Upload> = Vec::new();
    for (&header, end) in headers.iter().zip(ends) {
        let Some(found) = header_pattern().captures(lines[header].text) else {
            let message =
                "this line begins an entry but cannot be read, so the entry is not published";
            let remedy = "write the line in the form `* Mon Jun 03 2024 Ann Example - 1.2-1`";
            diagnostics.push(Diagnostic::warning(message, remedy).on_line(header + 1));
            continue;
        };
        let (_, [date, rest]) = found.extract();
        let (name, mut version) = name_and_version(rest);
        let mut start = header + 1;
        start += count_while(&lines[start..end], Line::is_blank);
        if version.is_none()
            && let Some(("", Some(alone))) = lines[start..end]
                .first()
                .map(|line| name_and_version(line.text))
        {
            (version, start) = (Some(alone), start + 1);
        }
        let own = Upload {
            header,
            version,
            date: version.and(Some(date)),
            body: start..end,
            signature: name.to_owned(),
        };
        uploads.push(match uploads.last() {
            Some(newer) if version.is_none() => Upload {
                version: newer.version,
                date: newer.date,
                signature: format!("{name}, {date}"),
                ..own
            },
            _ => own,
        });
    }
    uploads
}

/// Whether a line is a header, or looks as one does: after a blank line, with a star and a version, above a dash.
fn fits(lines: &[Line], at: usize) -> bool {
    let is_apart = at == 0 || lines[at - 1].is_blank();
    let is_above_item = lines.get(at + 1).is_some_and(|it| it.text.starts_with('-'));
    let has_star = lines[at].indent == 0 && lines[at].text.starts_with('*');
    let has_version = || {
        name_and_version(lines[at].text)
            .1
            .is_some_and(|it| it.contains(['.', '-']))
    };
    header_pattern().is_match(lines[at].text)
        || (has_star && is_apart && is_above_item && has_version())
}

/// The version is the last word, or the first after a dash. It begins with a digit, and is taken whole.
fn name_and_version(signed: &str) -> (&str, Option<&str>) {
    let version = pattern!(
        r"(?x) (?:^|\s) - \s* v? ([0-9][\w.:+~^-]*) \s+ [(\[] .* $
             | (?:^|[\s-]) [\[(]? v? ([0-9][\w.:+~^-]*) [\])]? \s* $"
    )
    .captures(signed);
    let name = &signed[..version
        .as_ref()
        .map_or(signed.len(), |found| found.get_match().start())];
    let version = version.map(|found| found.extract::<1>().1[0].trim_end_matches(['.', '-']));
    (name.trim_matches([' ', '\t', '-']), version)
}

/// `rhbz#` and its like say whose number it is, and are read as anywhere.
fn long_numbers(text: &str) -> Vec<(Range<usize>, Kind<'static>)> {
    let numbers = pattern!(r"(?i)(\b(?:(?:rh)?bz|bug|bugzilla) )?\B#[0-9]+\b").find_iter(text);
    numbers
        .filter_map(|number| Some((number.range(), unplaced_number(number.as_str())?)))
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn versions_of_headers() {
        for (signed, version) in [
            (" Ann Example - 1:1.2-1.el9", Some("1:1.2-1.el9")),
            (" Ann Example 1.2~rc1-1", Some("1.2~rc1-1")),
            (" Ann Example [1.2-1]", Some("1.2-1")),
            (" Ann Example - 2024a-2", Some("2024a-2")),
            (" Ann Example - 55^2024git01ab-3", Some("55^2024git01ab-3")),
            (" Ann Example - 1.2-1 (security)", Some("1.2-1")),
            (" Ann Example", None),
        ] {
            assert_eq!(super::name_and_version(signed), ("Ann Example", version));
        }
    }
}
