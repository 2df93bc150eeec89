//! Decides which headings of a document begin a release.

use std::collections::{BTreeMap, BTreeSet};

use super::{dates, lists_changes, the_one};
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Rule;
use crate::model::release_name::{ReleaseName, has_package_tag};
use crate::model::text::pattern;
use crate::model::version::Version;
use crate::read::Input;
use crate::read::format::Node;

/// With more words before its version, a heading is plainly about something else.
const MAX_STRAY_LEAD_WORDS: usize = 2;
/// This many headings that begin alike are a habit, as when a project once put its name before each version.
const MIN_STRAYS_OF_A_HABIT: usize = 3;

/// A heading that names a version.
#[derive(Clone)]
pub struct ReleaseHeading {
    /// Its index among the document's blocks.
    pub block: usize,
    level: u8,
    pub name: ReleaseName,
    pub rule: Rule,
}

/// A heading of any kind.
struct AnyHeading {
    block: usize,
    level: u8,
}

/// In the document's order. `outside` is the version that the file's name or metadata gives.
pub fn find(
    input: &Input,
    blocks: &[Node],
    deepest: u8,
    outside: Option<&ReleaseName>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<ReleaseHeading> {
    let all = blocks.iter().enumerate().filter_map(|(block, node)| {
        Some(AnyHeading {
            block,
            level: node.heading_level()?,
        })
    });
    let all: Vec<_> = all.filter(|heading| heading.level <= deepest).collect();
    let (certain, doubtful) = sort_by_certainty(&all, blocks);
    let mut chosen = without_inner_sections(certain, blocks);
    if is_other_release(input, &chosen) {
        return Vec::new();
    }
    if !has_number(&chosen) {
        chosen.extend(by_habit(
            doubtful.clone(),
            outside,
            all.first().map(|first| first.block),
        ));
        if !has_number(&chosen) && outside.is_none() {
            chosen.extend(
                all.iter()
                    .filter_map(|heading| named_by_date(heading, blocks)),
            );
        }
    } else {
        add_strays(&mut chosen, doubtful.clone(), blocks, diagnostics);
    }
    add_at_other_levels(&mut chosen, doubtful);
    chosen.sort_by_key(|heading| heading.block);
    drop_topics_named_like_branches(&mut chosen, blocks, outside.is_some());
    chosen
}

/// "Development", "Main" and "Next" head the next release only at an end of a list of releases. Inside a release,
/// or in a file about one version, they are topics.
fn drop_topics_named_like_branches(
    chosen: &mut Vec<ReleaseHeading>,
    blocks: &[Node],
    has_outside_version: bool,
) {
    let numbered: Vec<_> = chosen
        .iter()
        .filter(|heading| heading.name.version().is_numbered())
        .collect();
    let ends = numbered.first().zip(numbered.last());
    let places = match ends {
        None if has_outside_version => 0..0,
        None => 0..blocks.len(),
        Some((first, last)) if first.name.version() < last.name.version() => {
            last.block..blocks.len()
        }
        Some((first, _)) => 0..first.block,
    };
    let branch = pattern!(r"(?i)^\W*(head|main|master|trunk|next|upcoming|development)( \w+)?\W*$");
    chosen.retain(|heading| {
        heading.name.version().is_numbered()
            || places.contains(&heading.block)
            || !branch.is_match(&blocks[heading.block].plain())
    });
}

/// The headings that name a release on their own evidence, and those that may.
fn sort_by_certainty(
    all: &[AnyHeading],
    blocks: &[Node],
) -> (Vec<ReleaseHeading>, Vec<ReleaseHeading>) {
    let (mut certain, mut doubtful) = (Vec::new(), Vec::new());
    for &AnyHeading { block, level } in all {
        let Some(name) = ReleaseName::parse(&blocks[block].plain()) else {
            continue;
        };
        if name.is_certain() {
            certain.push(ReleaseHeading {
                block,
                level,
                name,
                rule: Rule::Heading,
            });
        } else if !name.refers_back() {
            doubtful.push(ReleaseHeading {
                block,
                level,
                name,
                rule: Rule::HeadingLikeItsNeighbours,
            });
        }
    }
    (certain, doubtful)
}

fn has_number(headings: &[ReleaseHeading]) -> bool {
    headings
        .iter()
        .any(|heading| heading.name.version().is_numbered())
}

/// Whether metadata states a version that none of several headings names. They are then sections of that release.
fn is_other_release(input: &Input, headings: &[ReleaseHeading]) -> bool {
    let Some(stated) = &input.metadata.version else {
        return false;
    };
    headings.len() > 1
        && headings
            .iter()
            .all(|heading| *heading.name.version() != stated.0.version)
}

/// Drops the headings that name a version but only arrange the text.
fn without_inner_sections(headings: Vec<ReleaseHeading>, blocks: &[Node]) -> Vec<ReleaseHeading> {
    let mut kept: Vec<ReleaseHeading> = Vec::new();
    for inner in headings {
        if let Some(outer) = kept.last()
            && outer.level < inner.level
        {
            if is_section_of(&inner.name, &outer.name) {
                continue;
            }
            let has_own_changes = || blocks[outer.block..inner.block].iter().any(lists_changes);
            if is_series_above(&outer.name, &inner.name) && !has_own_changes() {
                kept.pop();
            } else if is_library_in(&inner.name, &blocks[inner.block].plain(), &outer.name) {
                continue;
            }
        }
        kept.push(inner);
    }
    kept
}

/// "1.2.0 highlights", "Main", "Next" or "3.12.1 is supported" under "1.2.0".
fn is_section_of(inner: &ReleaseName, outer: &ReleaseName) -> bool {
    let verb = pattern!(r"^(is|are|was|has|now|no|support|compatibility|users)$");
    let is_sentence =
        inner.date.is_none() && inner.trail.first().is_some_and(|word| verb.is_match(word));
    !inner.version().is_numbered() || inner.tags[0] == outer.tags[0] || is_sentence
}

/// An undated "1.2" above "1.2.1".
fn is_series_above(outer: &ReleaseName, inner: &ReleaseName) -> bool {
    let series = outer.version().numbers();
    series.len() < 3
        && inner.version().numbers().starts_with(series)
        && outer.date.is_none()
        && !inner.version().is_prerelease()
}

/// An undated "zlib-1.3.1" inside a release.
fn is_library_in(inner: &ReleaseName, text: &str, outer: &ReleaseName) -> bool {
    inner.package().is_some()
        && inner.package() != outer.package()
        && inner.date.is_none()
        && !has_package_tag(text)
}

/// Among headings that prove nothing alone, the document's habit decides: "Shop 1.2" is a release where
/// "Shop 1.1" stands level with it, or where it is the title.
fn by_habit(
    doubtful: Vec<ReleaseHeading>,
    outside: Option<&ReleaseName>,
    first_heading: Option<usize>,
) -> Vec<ReleaseHeading> {
    let outside = outside.map(ReleaseName::version);
    let is_title = |heading: &ReleaseHeading| {
        Some(heading.block) == first_heading
            && (heading.level == 1
                || outside.is_none_or(|version| version == heading.name.version()))
    };
    let mut alike: BTreeMap<_, Vec<ReleaseHeading>> = BTreeMap::new();
    for heading in doubtful {
        let is_in_stream =
            outside.is_none_or(|version| version.series() == heading.name.version().series());
        // Numbered sections ("1.1 Scope", "1.2 Terms") are a habit too, but not one of releases.
        let may_be_numbered_section = heading.name.lead.is_empty() && outside.is_some();
        if (is_in_stream || is_title(&heading)) && !may_be_numbered_section {
            alike
                .entry((heading.level, heading.name.lead.clone()))
                .or_default()
                .push(heading);
        }
    }
    let mut titles = Vec::new();
    for group in alike.into_values() {
        if group
            .iter()
            .any(|heading| heading.name.version() != group[0].name.version())
        {
            return group;
        }
        titles.extend(group.into_iter().filter(is_title));
    }
    titles
}

/// Projects with no version numbers head each release with its date alone.
fn named_by_date(heading: &AnyHeading, blocks: &[Node]) -> Option<ReleaseHeading> {
    let reading = dates::date_of_block(&blocks[heading.block])?;
    let version = Version::parse(&reading.resolve(None)?.to_string())?;
    let name = ReleaseName {
        date: Some(reading),
        ..ReleaseName::of(version)
    };
    Some(ReleaseHeading {
        block: heading.block,
        level: heading.level,
        name,
        rule: Rule::DateAsHeading,
    })
}

/// Where all releases stand at one level, a doubtful heading at that level is one too if it begins as they do, as
/// several others do, or with words such as "Changes in". Otherwise it gets a warning.
fn add_strays(
    chosen: &mut Vec<ReleaseHeading>,
    doubtful: Vec<ReleaseHeading>,
    blocks: &[Node],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let Some(level) = the_one(chosen.iter().map(|heading| heading.level)) else {
        return;
    };
    let strays: Vec<_> = doubtful
        .into_iter()
        .filter(|stray| stray.level == level)
        .collect();
    let mut versions: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for ReleaseHeading { name, .. } in &strays {
        versions
            .entry(name.lead.clone())
            .or_default()
            .insert(name.version().clone());
    }
    let usual_leads: BTreeSet<_> = chosen
        .iter()
        .map(|heading| heading.name.lead.clone())
        .collect();
    let has_neighbours = chosen.len() > 1;
    for stray in strays {
        let lead = &stray.name.lead;
        let is_habit = versions[lead].len() >= MIN_STRAYS_OF_A_HABIT;
        if lead.len() > MAX_STRAY_LEAD_WORDS || !(has_neighbours || is_habit) {
            continue;
        }
        if is_habit || lead.is_empty() || usual_leads.contains(lead) || stray.name.is_announced {
            chosen.push(stray);
        } else {
            let message = format!(
                "this heading names {} but is not read as a release",
                stray.name.version()
            );
            let remedy =
                "if it is one, begin the heading with its version; if not, make it a level deeper";
            diagnostics
                .push(Diagnostic::warning(message, remedy).on_line(blocks[stray.block].line()));
        }
    }
}

/// "Shop v1.4.0" is a release at any level, where several other releases are headed "Shop" and it says no more.
fn add_at_other_levels(chosen: &mut Vec<ReleaseHeading>, doubtful: Vec<ReleaseHeading>) {
    let mut uses: BTreeMap<Vec<String>, usize> = BTreeMap::new();
    for heading in chosen
        .iter()
        .filter(|heading| !heading.name.lead.is_empty())
    {
        *uses.entry(heading.name.lead.clone()).or_default() += 1;
    }
    let known: BTreeSet<_> = chosen
        .iter()
        .map(|heading| heading.name.version().clone())
        .collect();
    let top = chosen
        .iter()
        .map(|heading| heading.level)
        .min()
        .unwrap_or_default();
    for heading in doubtful {
        let is_alike = uses.get(&heading.name.lead).is_some_and(|&count| count > 1);
        if is_alike
            && heading.level >= top
            && heading.name.trail.is_empty()
            && !known.contains(heading.name.version())
        {
            chosen.push(heading);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::read::read_text;

    #[test]
    fn headings_that_begin_a_release() {
        for (name, text, expected) in [
            ("a.md", "## 1.2.0\n### 1.2.0 highlights\n### Next", "1.2.0"),
            ("a.md", "## 1.2.0\n### 3.12.1 is supported", "1.2.0"),
            ("a.md", "# 1.2\n## 1.2.1\n## 1.2.0", "1.2.1 1.2.0"),
            (
                "a.md",
                "## 1.1.0\n#### zlib-1.3.1\n### cart@2.0.0",
                "1.1.0 2.0.0",
            ),
            (
                "a.md",
                "## Shop 1.2\n### Envoy 1.16\n## Shop 1.1",
                "1.2 1.1",
            ),
            (
                "a.md",
                "## 1.3.0\n## 1.2 Otter\n## 1.1.0",
                "1.3.0 1.2 1.1.0",
            ),
            (
                "a.md",
                "## 2024-06-03\n## May 2, 2024",
                "2024-06-03 2024-05-02",
            ),
            ("1.1.md", "## Basket\n## Development", "1.1"),
            (
                "a.md",
                "## Main\n## 1.1.0\n## Development\n## 1.0.0",
                "unreleased 1.1.0 1.0.0",
            ),
            ("1.1.md", "## 1.1 Scope\n## 1.2 Terms", "1.1"),
            (
                "a.md",
                "---\nversion: 3.0.0\n---\n## 1.1.0\n## 1.0.0",
                "3.0.0",
            ),
        ] {
            let versions: Vec<_> = read_text(name, text)
                .sections
                .iter()
                .map(|it| it.version.to_string())
                .collect();
            assert_eq!(versions.join(" "), expected, "{text}");
        }
    }
}
