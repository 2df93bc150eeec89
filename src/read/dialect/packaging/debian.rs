//! `debian/changelog`.
//!
//! It is read by hand because `debian-changelog` finds no version for a package with a `+` in its name, and loses
//! entries and dates at the likely typos that old changelogs have.

use std::ops::Range;

use super::{Packaging, Upload, unplaced_number};
use crate::model::diagnostic::Diagnostic;
use crate::model::reference::{DEBIAN_BUGS, LAUNCHPAD_BUGS};
use crate::model::text::pattern;
use crate::model::version::Scheme;
use crate::read::dialect::Dialect;
use crate::read::format::lines::Line;
use crate::read::format::{self, Kind};

pub const DIALECT: Dialect = Dialect {
    name: "debian",
    claims: |input| format::is_unmarked_text(input.name) && has_entry(input.text),
    read: |input| super::read(input, input.text, &PACKAGING),
};

const PACKAGING: Packaging = Packaging {
    scheme: Scheme::Debian,
    uploads,
    spans: bug_numbers,
};

const MAX_LINES_OF_TITLE: usize = 10;

/// `shop (1:1.2-1) unstable; urgency=medium`, with the version and what follows it.
fn header_pattern() -> &'static regex::Regex {
    pattern!(
        r"^\w[\w.+-]* \(([0-9][^()\s]*)\)\s+([\w./+ -]+;.*|(?i:unstable|unreleased|experimental|stable|frozen))$"
    )
}

/// Any text may stand above the first entry. Below such a preamble, an entry must be signed to count.
fn has_entry(text: &str) -> bool {
    let is_header = |line: &str| line.contains(';') && header_pattern().is_match(line.trim_end());
    let mut filled = text.lines().filter(|line| !line.trim().is_empty());
    filled.position(is_header).is_some_and(|above| {
        above < MAX_LINES_OF_TITLE || filled.any(|line| line.starts_with(" -- "))
    })
}

fn is_header(line: &Line) -> bool {
    line.indent == 0 && header_pattern().is_match(line.text)
}

fn uploads<'a>(lines: &[Line<'a>], diagnostics: &mut Vec<Diagnostic>) -> Vec<Upload<'a>> {
    let headers: Vec<_> = (0..lines.len())
        .filter(|&at| is_header(&lines[at]))
        .collect();
    let ends = headers.iter().skip(1).copied().chain([lines.len()]);
    let mut uploads = Vec::new();
    for (&header, end) in headers.iter().zip(ends) {
        let (_, [version, target]) = header_pattern()
            .captures(lines[header].text)
            .expect("it is a header")
            .extract();
        let trailer = (header + 1..end).find(|&at| is_trailer(&lines[at]));
        let (name, date) = trailer.map_or(("", ""), |at| name_and_date(lines[at].text));
        let is_released = !target.to_ascii_uppercase().starts_with("UNRELEASED");
        uploads.push(Upload {
            header,
            version: Some(version),
            date: if is_released { Some(date) } else { None },
            body: header + 1..trailer.unwrap_or(end),
            signature: if name.is_empty() {
                target.into()
            } else {
                format!("{name}, for {target}")
            },
        });
        if let Some(trailer) = trailer {
            diagnostics.extend(unread_text(lines, trailer + 1..end));
        }
    }
    uploads
}

fn is_trailer(line: &Line) -> bool {
    line.indent <= 1 && pattern!(r"^--($|\s)").is_match(line.text)
}

/// Of `-- Ann Example  Mon, 03 Jun 2024 10:00:00 +0000`, which has lost its address.
fn name_and_date(trailer: &str) -> (&str, &str) {
    let signed = trailer["--".len()..].trim();
    let date = pattern!(r"\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*(,|\s+[0-9]|\s+\w{3}\s+[0-9])|\b[0-9]{1,2}\s+\w+\s+[0-9]{4}").find(signed);
    let (name, date) = signed.split_at(date.map_or(signed.len(), |date| date.start()));
    (name.trim(), date)
}

/// Between entries there may be comments and an editor's settings. Any other text there is in no release.
fn unread_text(lines: &[Line], between: Range<usize>) -> Option<Diagnostic> {
    let is_last = between.end == lines.len();
    let harmless = pattern!(
        r"(?i)^($|#|/\*|(;; *)?(local variables|end):|vim?:|(;; *)?[a-z-]+: \S+$|\$\w+:.*\$)"
    );
    let at = between
        .into_iter()
        .find(|&at| !harmless.is_match(lines[at].text))?;
    let remedy = "begin an entry with a line such as `shop (1.2-1) unstable; urgency=medium`";
    // Old packages end in entries from before the format was fixed, which Debian's own tools pass over too.
    let diagnostic = if is_last || lines[at].text.eq_ignore_ascii_case("Old Changelog:") {
        Diagnostic::note(
            "the text that starts here is outside any changelog entry, so it is not published",
            remedy,
        )
    } else {
        Diagnostic::error(
            "the text that starts here is outside any changelog entry, so it would be lost",
            remedy,
        )
    };
    Some(diagnostic.on_line(at + 1))
}

/// The numbers after `Closes:` are Debian's bugs, and those after `LP:` Launchpad's.
fn bug_numbers(text: &str) -> Vec<(Range<usize>, Kind<'static>)> {
    let lists = pattern!(
        r"(?ix) \b (?: (?<debian> closes: | closes\s+\# | debian\s+bug\s*\# ) | (?<launchpad> lp:?\s*\# ) )
                \s* (bug)? \#? \s? [0-9]+ ( ,\s* (bug)? \#? \s? [0-9]+ \b )*
          | (\B | \bbug) \# [0-9]+ \b"
    );
    let mut spans = Vec::new();
    for list in lists.captures_iter(text) {
        let whole = list.get_match();
        for number in pattern!(r"#?([0-9]+)").captures_iter(whole.as_str()) {
            let link = |tracker: &str| Kind::Link([tracker, &number[1]].concat().into());
            let kind = match (list.name("debian"), list.name("launchpad")) {
                (Some(_), _) => Some(link(DEBIAN_BUGS)),
                (_, Some(_)) => Some(link(LAUNCHPAD_BUGS)),
                _ => unplaced_number(&number[0]),
            };
            let start = whole.start() + number.get_match().start();
            spans.extend(kind.map(|kind| (start..start + number[0].len(), kind)));
        }
    }
    spans
}
