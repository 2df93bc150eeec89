//! Finds the lines that head a release. Any line may name a version, so the habit of the file decides.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::layout::{self, Mark};
use crate::model::date;
use crate::model::release_name::{ReleaseName, Shape};
use crate::model::text::pattern;
use crate::read::format::lines::Line;

/// A longer line is a sentence.
const MAX_BYTES: usize = 120;
/// Of the product's name before the version, and of a code name after it.
const MAX_WORDS: usize = 3;
/// A date leaves less doubt, so an author or a title may follow it.
const MAX_WORDS_AFTER_DATED: usize = 10;
/// A file may have had another habit in its past, if this many releases show it.
const MIN_RELEASES_OF_OTHER_HABIT: usize = 3;

pub struct ReleaseLine {
    /// With the rules above and below it.
    pub lines: Range<usize>,
    /// Its words in the file.
    pub title: Range<usize>,
    pub indent: usize,
}

struct Candidate<'a> {
    line: ReleaseLine,
    style: Style<'a>,
    name: ReleaseName,
    is_underlined: bool,
}

/// What the headings of one habit share.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Style<'a> {
    indent: usize,
    bullet: &'a str,
    product: Vec<String>,
}

pub fn find(lines: &[Line]) -> Vec<ReleaseLine> {
    let candidates: Vec<_> = (0..lines.len())
        .filter_map(|at| candidate(lines, at))
        .collect();
    let mut versions: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for Candidate { style, name, .. } in &candidates {
        versions
            .entry(style.clone())
            .or_default()
            .insert(name.version().clone());
    }
    let by_use = |candidate: &&Candidate| {
        (
            Reverse(versions[&candidate.style].len()),
            candidate.style.indent,
        )
    };
    let Some(habit) = candidates
        .iter()
        .min_by_key(by_use)
        .map(|it| it.style.clone())
    else {
        return Vec::new();
    };
    let first_line = lines.iter().position(|line| !line.is_blank());

    let mut found: Vec<ReleaseLine> = Vec::new();
    for mut candidate in candidates {
        let uses = versions[&candidate.style].len();
        let is_release = if candidate.style == habit {
            uses > 1 || candidate.is_plain() || Some(candidate.line.lines.start) == first_line
        } else {
            candidate.is_release_beside(&habit, uses)
        };
        let free = found.last().map_or(0, |last| last.lines.end);
        // One rule may stand between two headings.
        candidate.line.lines.start = candidate.line.lines.start.max(free);
        // "Unreleased" right below a heading is the status of that release.
        let is_status = !candidate.name.version().is_numbered()
            && !found.is_empty()
            && lines[free..candidate.line.lines.start]
                .iter()
                .rev()
                .all(Line::is_blank);
        if is_release && !is_status {
            found.push(candidate.line);
        }
    }
    add_unread(&mut found, lines, &habit);
    found
}

/// A line with the place, the opening and the date of the headings is one too, though its version cannot be read.
fn add_unread(found: &mut Vec<ReleaseLine>, lines: &[Line], habit: &Style) {
    let opening = |text: &str| -> String {
        let before_version = text.split(|c: char| c.is_ascii_digit()).next();
        before_version
            .unwrap_or_default()
            .split(' ')
            .next()
            .unwrap_or_default()
            .into()
    };
    let headings = found
        .iter()
        .filter_map(|it| lines[it.lines.clone()].iter().find(|line| !line.is_rule()));
    let openings: BTreeSet<_> = headings.map(|line| opening(line.text)).collect();
    let mut unread = Vec::new();
    for (at, line) in lines.iter().enumerate().skip(1) {
        let is_apart = lines[at - 1].is_blank() || lines[at - 1].is_rule();
        let is_taken = || {
            found
                .get(found.partition_point(|it| it.lines.end <= at))
                .is_some_and(|it| it.lines.contains(&at))
        };
        if line.indent != habit.indent
            || line.text.len() > MAX_BYTES
            || !is_apart
            || !openings.contains(&opening(line.text))
            || is_taken()
        {
            continue;
        }
        let shape = Shape::of(line.text);
        if shape.has_date
            && shape.has_version
            && shape.lead == habit.product
            && ReleaseName::parse(line.text).is_none()
        {
            unread.push(ReleaseLine {
                lines: at..at + 1,
                title: line.source(),
                indent: line.indent,
            });
        }
    }
    found.extend(unread);
    found.sort_by_key(|it| it.lines.start);
}

impl Candidate<'_> {
    /// Whether it would head a release in any file.
    fn is_plain(&self) -> bool {
        let name = &self.name;
        name.is_certain()
            && (name.date.is_some()
                || name.is_announced
                || name.trail.is_empty()
                || self.is_underlined)
    }

    /// Whether it heads a release though most of the file's headings look otherwise.
    fn is_release_beside(&self, habit: &Style, uses: usize) -> bool {
        let Style { indent, bullet, .. } = self.style;
        let is_spelled_out = self.name.date.is_some() || self.name.is_announced;
        if indent > habit.indent + 1
            || (!bullet.is_empty() && bullet != habit.bullet && !is_spelled_out)
        {
            return false;
        }
        // In an outline, the bullet of the releases shows that "Changes in Shop 1.1" is no part of one.
        let has_their_rank = self.name.is_announced && !bullet.is_empty() && bullet == habit.bullet;
        self.is_plain() || has_their_rank || uses >= MIN_RELEASES_OF_OTHER_HABIT
    }
}

/// Whether a line that heads no release looks as if it should: it is short, with a version and then a full date.
pub fn is_missed(line: &Line) -> bool {
    let is_dated = || {
        date::find(line.text).is_some_and(|(at, reading)| {
            let before = &line.text[..at.start];
            reading.resolve(None).is_some()
                && pattern!(r"^(\S+ ){0,3}[vV]?[0-9]+\.[0-9]\S*\W+(\w{3},? )?$").is_match(before)
        })
    };
    line.indent == 0 && line.text.len() < MAX_BYTES && layout::mark(line).is_none() && is_dated()
}

fn candidate<'a>(lines: &[Line<'a>], at: usize) -> Option<Candidate<'a>> {
    let line = lines[at];
    let above = at.checked_sub(1).map(|above| &lines[above]);
    let below = lines.get(at + 1);
    let is_apart = above.is_none_or(|above| above.is_blank() || above.is_rule());
    if line.is_blank() || line.text.len() > MAX_BYTES || (line.indent > 0 && !is_apart) {
        return None;
    }
    let (bullet, words) = match layout::mark(&line) {
        Some(Mark::Bullet(length)) if line.indent <= 1 => {
            (line.text[..length].trim(), line.after(length))
        }
        Some(_) => return None,
        None => ("", line),
    };
    let title = layout::without_decoration(&words);
    let name = ReleaseName::parse(title.text)?;
    let is_underlined = below.is_some_and(Line::is_rule);
    let is_one_line = below.is_none_or(|below| {
        below.is_blank()
            || is_underlined
            || below.indent > line.indent
            || layout::mark(below).is_some()
            || layout::is_date_line(below)
            || title.text.ends_with(')')
    });
    let place = Place {
        is_alone: is_apart && is_one_line,
        is_apart,
        has_bullet: !bullet.is_empty(),
    };
    if !may_head_release(title.text, &name, place) {
        return None;
    }
    let has_overline = above.is_some_and(Line::is_rule) && (at < 2 || lines[at - 2].is_blank());
    Some(Candidate {
        line: ReleaseLine {
            lines: at - usize::from(has_overline)..at + 1 + usize::from(is_underlined),
            title: title.source(),
            indent: line.indent,
        },
        style: Style {
            indent: line.indent,
            bullet,
            product: name.lead.clone(),
        },
        name,
        is_underlined,
    })
}

#[derive(Clone, Copy)]
struct Place {
    /// Whether it is a paragraph of one line, or opens one and is closed by a comment in brackets.
    is_alone: bool,
    /// Whether a blank line or a rule is above it.
    is_apart: bool,
    has_bullet: bool,
}

/// Whether a line that names a version does no more than that. A date, or words such as "Changes in", excuse much.
fn may_head_release(text: &str, name: &ReleaseName, place: Place) -> bool {
    if name.refers_back()
        || name.lead.len() > MAX_WORDS
        || name.lead.iter().any(|word| is_word_of_sentence(word))
    {
        return false;
    }
    if !name.unreleased
        && name
            .trail
            .first()
            .is_some_and(|word| is_word_of_sentence(word))
        && !name.is_announced
    {
        return false;
    }
    if name.date.is_some() || name.is_announced {
        return name.trail.len() <= MAX_WORDS_AFTER_DATED
            && (place.is_alone || !text.ends_with([',', ';']));
    }
    if text.ends_with(['.', ',', ';']) || name.trail.len() > MAX_WORDS || is_numbered_section(text)
    {
        return false;
    }
    if name.lead.is_empty() && (name.trail.is_empty() || name.unreleased) {
        // The last line of a paragraph may be the name of a file or a package.
        return place.is_apart || name.package().is_none();
    }
    place.is_alone && !place.has_bullet
}

/// `2.1. New header layout`, as a long document numbers its parts.
fn is_numbered_section(text: &str) -> bool {
    pattern!(r"^[0-9]+(\.[0-9]+)+\.\s+\S").is_match(text)
}

/// A word that no product's name has.
fn is_word_of_sentence(word: &str) -> bool {
    pattern!(
        r"(?x) ^ ( to | with | from | since | than | before | after | and | or | is | are | was | has | have | now | this | see
                 | use[sd]? | requires? | supports? | (add|fix|drop|bump)(s|es|ed|ped)? | (updat|upgrad|remov|merg)(e[sd]?|ing) ) $"
    )
    .is_match(word)
}

#[cfg(test)]
mod tests {
    use crate::read::format::lines::lines_of;

    fn headings(text: &str) -> Vec<&str> {
        let found = super::find(&lines_of(text)).into_iter();
        found.map(|release| &text[release.title]).collect()
    }

    #[test]
    fn lines_that_head_a_release_anywhere() {
        crate::model::testing::check_rule(
            |line| headings(&format!("Shop\n\n{line}\n\n- Keep the basket")).len() == 1,
            &[
                "1.2",
                "1.02  2024-06-03 11:41:48Z",
                "* Noteworthy changes in release 1.2 (2024-06-03) [stable]",
                "CHANGES FROM 1.1 TO 1.2",
                "2024/06/03 : 1.2-dev5",
                "=== Version 1.2 ===",
            ],
            &[
                "Envoy 1.16",
                "* Update to 1.2.3",
                "1.2.0 has a better till",
                "Changes since 1.1.0:",
                "    * 1.2.0",
                "#12: 1.2.0",
                "6.1.2. Name servers",
            ],
        );
    }

    #[test]
    fn lines_that_are_reported_if_they_head_no_release() {
        crate::model::testing::check_rule(
            |line| super::is_missed(&lines_of(line)[0]),
            &["1.2.0 (2024-06-03)", "Now in Shop 1.2, Mon 3 June 2024"],
            &[
                "- 1.2.0 (2024-06-03)",
                "1.2.0 was withdrawn on 2024-06-03",
                "1.2.0",
            ],
        );
    }

    #[test]
    fn the_habit_decides_among_doubtful_lines() {
        let text = "Shop 1.2\n\nIt needs\nEnvoy 1.16\n\n    1.0.5\n\nShop 1.1\n\nPython 3.9\n\n1.0 (2024-01-02)\n";
        assert_eq!(headings(text), ["Shop 1.2", "Shop 1.1", "1.0 (2024-01-02)"]);
    }
}
