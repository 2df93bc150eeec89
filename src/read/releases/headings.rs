//! Decides which headings of a document begin a release.

use std::collections::{BTreeMap, BTreeSet};

use super::pattern::{Fit, Pattern};
use super::{dates, lists_changes};
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::Rule;
use crate::model::release_name::{ReleaseName, has_package_tag};
use crate::model::text::pattern;
use crate::model::version::Version;
use crate::read::Input;
use crate::read::format::Node;

/// A heading that names a version.
#[derive(Clone)]
pub struct ReleaseHeading {
    /// Its index among the document's blocks.
    pub block: usize,
    pub level: u8,
    pub name: ReleaseName,
    pub rule: Rule,
}

/// A heading of any kind.
pub struct AnyHeading {
    pub block: usize,
    pub level: u8,
    pub names_version: bool,
}

/// Those that begin a release, and all, in the document's order. `outside` is the version that the file's name or
/// metadata gives.
pub fn find(
    input: &Input,
    blocks: &[Node],
    deepest: u8,
    outside: Option<&ReleaseName>,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<ReleaseHeading>, Vec<AnyHeading>) {
    let (all, named) = read_all(blocks, deepest);
    let (certain, doubtful): (Vec<_>, Vec<_>) =
        named.into_iter().partition(|it| it.rule == Rule::Heading);
    let mut chosen = without_inner_sections(certain, blocks);
    if is_other_release(input, &chosen) {
        return (Vec::new(), Vec::new());
    }
    if !has_number(&chosen) {
        let first = all.first().map(|first| first.block);
        chosen.extend(by_habit(doubtful.clone(), outside, first));
    }
    add_those_that_fit(&mut chosen, doubtful, blocks, diagnostics);
    chosen.sort_by_key(|heading| heading.block);
    if outside.is_none() {
        chosen.extend(named_by_dates(&all, &chosen, blocks));
        chosen.sort_by_key(|heading| heading.block);
    }
    drop_title_of_stream(&mut chosen, blocks);
    chosen.dedup_by(|inner, outer| {
        inner.name.date.is_none() && is_same_release(&inner.name, &outer.name)
    });
    drop_topics_named_like_branches(&mut chosen, blocks, outside.is_some());
    (chosen, all)
}

/// Every heading, and those that name a release on their own evidence or may.
fn read_all(blocks: &[Node], deepest: u8) -> (Vec<AnyHeading>, Vec<ReleaseHeading>) {
    let (mut all, mut named) = (Vec::new(), Vec::new());
    for (block, node) in blocks.iter().enumerate() {
        let Some(level) = node.heading_level().filter(|&level| level <= deepest) else {
            continue;
        };
        let name = ReleaseName::parse(&node.plain());
        all.push(AnyHeading {
            block,
            level,
            names_version: name.is_some(),
        });
        if let Some(name) = name.filter(|name| !name.refers_back()) {
            let rule = if name.is_certain() {
                Rule::Heading
            } else {
                Rule::HeadingLikeItsNeighbours
            };
            named.push(ReleaseHeading {
                block,
                level,
                name,
                rule,
            });
        }
    }
    (all, named)
}

/// An undated "Shop 3.1" above the releases of 3.1 is the file's title, unless it lists the changes of 3.1.0 and no
/// other heading does.
fn drop_title_of_stream(chosen: &mut Vec<ReleaseHeading>, blocks: &[Node]) {
    let [first, next, ..] = &chosen[..] else {
        return;
    };
    let (stream, others) = (first.name.version(), &chosen[1..]);
    let is_in_stream =
        |it: &ReleaseHeading| it.name.version().numbers().starts_with(stream.numbers());
    if stream.numbers().len() > 2
        || stream.is_prerelease()
        || first.name.date.is_some()
        || !is_in_stream(next)
    {
        return;
    }
    let is_first_release = |it: &ReleaseHeading| is_same_release(&it.name, &first.name);
    let says_notes = blocks[first.block].plain().to_lowercase().contains("notes");
    let has_changes = blocks[first.block..next.block].iter().any(lists_changes);
    let is_patch = next.name.version().is_patch();
    if others.iter().any(is_first_release)
        || (is_patch && !has_changes)
        || (says_notes && !is_patch && next.name.date.is_some())
    {
        chosen.remove(0);
    }
}

/// As 3.0 and 3.0.0 are.
fn is_same_release(ours: &ReleaseName, theirs: &ReleaseName) -> bool {
    let (version, other) = (ours.version(), theirs.version());
    ours.package() == theirs.package() && version != other && version.precedence(other).is_eq()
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

/// "1.2.0 highlights", "Main", "Next", "Build 2" or "3.12.1 is supported" under "1.2.0".
fn is_section_of(inner: &ReleaseName, outer: &ReleaseName) -> bool {
    let verb = pattern!(r"^(is|are|was|has|now|no|support|compatibility|users)$");
    let is_sentence =
        inner.date.is_none() && inner.trail.first().is_some_and(|word| verb.is_match(word));
    let is_count = inner.date.is_none()
        && inner.version().numbers().len() == 1
        && outer.version().numbers().len() > 2;
    !inner.version().is_numbered() || inner.tags[0] == outer.tags[0] || is_sentence || is_count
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

/// Projects with no version numbers head each release with its date alone. One that has taken up versions, or given
/// them up, has such headings level with its releases and beyond the last or the first of them.
fn named_by_dates(
    all: &[AnyHeading],
    chosen: &[ReleaseHeading],
    blocks: &[Node],
) -> Vec<ReleaseHeading> {
    let pattern = Pattern::of(chosen);
    let numbered: Vec<_> = chosen
        .iter()
        .filter(|it| it.name.version().is_numbered())
        .collect();
    let is_beyond = |heading: &&AnyHeading| match &numbered[..] {
        [] => true,
        [first, .., last] => {
            pattern.has_level(heading.level)
                && !(first.block..=last.block + 1).contains(&heading.block)
        }
        [_] => false,
    };
    let named_by_date = |heading: &AnyHeading| {
        let reading = dates::date_of_block(&blocks[heading.block])?;
        let version = Version::parse(&reading.resolve(None)?.to_string())?;
        Some(ReleaseHeading {
            block: heading.block,
            level: heading.level,
            name: ReleaseName {
                date: Some(reading),
                ..ReleaseName::of(version)
            },
            rule: Rule::DateAsHeading,
        })
    };
    let others = all.iter().filter(|it| {
        chosen
            .binary_search_by_key(&it.block, |own| own.block)
            .is_err()
    });
    others.filter(is_beyond).filter_map(named_by_date).collect()
}

fn add_those_that_fit(
    chosen: &mut Vec<ReleaseHeading>,
    mut doubtful: Vec<ReleaseHeading>,
    blocks: &[Node],
    diagnostics: &mut Vec<Diagnostic>,
) {
    if !has_number(chosen) {
        return;
    }
    let pattern = Pattern::of(chosen);
    let taken: BTreeSet<_> = chosen.iter().map(|heading| heading.block).collect();
    doubtful.retain(|heading| !taken.contains(&heading.block));
    let mut alike: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for ReleaseHeading { level, name, .. } in &doubtful {
        alike
            .entry((*level, &name.lead))
            .or_default()
            .insert(name.version());
    }
    for heading in &doubtful {
        match pattern.fit(heading, alike[&(heading.level, &heading.name.lead)].len()) {
            Fit::Release => chosen.push(heading.clone()),
            Fit::Unlike => {
                let version = heading.name.version();
                let message = format!(
                    "this heading mentions {version} but is not recognized as a release heading"
                );
                let remedy = "if this section is a release, begin the heading with the version; if not, make the heading one level deeper";
                let warning = Diagnostic::warning(message, remedy);
                diagnostics.push(warning.on_line(blocks[heading.block].line()));
            }
            Fit::None => {}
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
            ("a.md", "## 1.1.0\n### Build 1\n## 1.0.0", "1.1.0 1.0.0"),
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
            (
                "a.md",
                "# Shop 3.1 notes\n# Shop 3.1.1\n# Shop 3.1.0",
                "3.1.1 3.1.0",
            ),
            (
                "a.md",
                "## 1.1.0\n## 1.0.0\n- a\n## 2023-06-03",
                "1.1.0 1.0.0 2023-06-03",
            ),
            ("a.md", "## 1.1.0\n## 1.0.0\n## 2023-06-03", "1.1.0 1.0.0"),
            (
                "a.md",
                "## 3.0.0\n### 2.1.x (2023-03-01 - 2023-11-20)",
                "3.0.0",
            ),
            ("a.md", "## [2024.11.1] - 2024-11-20", "2024.11.1"),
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
