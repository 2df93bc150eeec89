//! Works out how a project numbers its releases, where its settings do not say.

use std::collections::BTreeMap;

use crate::model::config::ProjectConfig;
use crate::model::diagnostic::Diagnostic;
use crate::model::notes::{Facts, Section};
use crate::model::text::pattern;
use crate::model::version::{Numbering, Scheme, StreamNumbers, Version};

/// One late release may be an exception. This many show that older majors are kept up side by side.
const MIN_LATE_RELEASES: usize = 2;

/// A spelling that is a pre-release to most projects, and a later release to those of `scheme`.
struct Doubt {
    is_spelled: fn(&Version) -> bool,
    scheme: Scheme,
    remedy: &'static str,
}

const DOUBTS: [Doubt; 2] = [
    Doubt {
        is_spelled: |version| pattern!(r"^[0-9.]+-[0-9]+$").is_match(version.as_str()),
        scheme: Scheme::Pep440,
        remedy: "in the project's settings, set `versions = \"semver\"` if it is one, or \"debian\" if it is a revision",
    },
    Doubt {
        is_spelled: |version| pattern!(r"^[0-9.]+[a-c]$").is_match(version.as_str()),
        scheme: Scheme::Letters,
        remedy: "in the project's settings, set `versions = \"pep440\"` if it is one, or \"letters\" if it is a patch",
    },
];

/// What the notes show of the versions with a doubtful spelling.
enum Finding<'a> {
    Prereleases,
    LaterReleases,
    Unsettled(&'a Section),
}

/// A warning comes with the section that it is about.
pub fn of<'a>(
    sections: &[&'a Section],
    config: &ProjectConfig,
) -> (Numbering, Option<(&'a Section, Diagnostic)>) {
    let mut numbering = Numbering {
        scheme: config
            .versions
            .or_else(|| packaging_scheme(sections))
            .or_else(|| decimal_scheme(sections)),
        streams: config
            .stream_numbers
            .unwrap_or_else(|| evident_streams(sections)),
    };
    for doubt in DOUBTS {
        if numbering.scheme.is_some() {
            break;
        }
        match examine(sections, &doubt) {
            Finding::Prereleases => {}
            Finding::LaterReleases => numbering.scheme = Some(doubt.scheme),
            Finding::Unsettled(section) => {
                let message = format!(
                    "{} is read as a pre-release, but nothing shows that it is one",
                    section.version
                );
                return (
                    numbering,
                    Some((section, Diagnostic::warning(message, doubt.remedy))),
                );
            }
        }
    }
    (numbering, None)
}

/// Only packagers write `1:1.0`, `-1ubuntu1`, `-1.el8` or a tilde, and they never write `-rc.1`.
fn packaging_scheme(sections: &[&Section]) -> Option<Scheme> {
    if let Some(of_format) = sections.iter().find_map(|section| section.version.scheme()) {
        return Some(of_format);
    }
    let any = |marks: &regex::Regex| {
        sections
            .iter()
            .any(|section| marks.is_match(section.version.as_str()))
    };
    if any(pattern!(r"(?i)^[0-9.]+-(alpha|beta|rc|pre|dev)")) {
        None
    } else if any(pattern!(r"\^|-[0-9.]+\.(el|fc|amzn)[0-9]")) {
        Some(Scheme::Rpm)
    } else if any(pattern!(
        r"[:~]|-[0-9.]+\+?(ubuntu|deb|build)[0-9]|\+(dfsg|ds)"
    )) {
        Some(Scheme::Debian)
    } else {
        None
    }
}

/// Versions of two numbers are decimals where that order fits their dates better, as with 1.09, 1.1 and 1.11.
fn decimal_scheme(sections: &[&Section]) -> Option<Scheme> {
    let with_two_numbers = sections
        .iter()
        .filter(|section| section.version.numbers().len() == 2);
    let scheme = Some(Scheme::Decimal);
    if with_two_numbers.count() * 2 > sections.len()
        && misfits(sections, scheme) < misfits(sections, None)
    {
        return scheme;
    }
    None
}

/// How many versions, in the order of `scheme`, came out before the one below them or cannot be told from it.
fn misfits(sections: &[&Section], scheme: Option<Scheme>) -> usize {
    let numbering = Numbering {
        scheme,
        ..Numbering::default()
    };
    let mut ordered: Vec<_> = sections
        .iter()
        .map(|it| (it.version.read_in(numbering), &it.facts))
        .collect();
    ordered.sort_by(|(a, _), (b, _)| a.cmp(b));
    let is_misfit = |pair: &&[(Version, &Facts)]| {
        let [(lower, its), (higher, facts)] = pair else {
            return false;
        };
        if lower == higher {
            lower.as_str() != higher.as_str()
        } else {
            its.came_after(facts)
        }
    };
    ordered.windows(2).filter(is_misfit).count()
}

/// A forge's flag decides; or else that it is said to follow the plain version; or else the date of the plain version;
/// or else that the project moved on without one.
fn examine<'a>(sections: &[&'a Section], doubt: &Doubt) -> Finding<'a> {
    let is_doubtful = |section: &&Section| {
        section.version.is_prerelease() && (doubt.is_spelled)(&section.version)
    };
    let doubtful: Vec<_> = sections.iter().copied().filter(is_doubtful).collect();
    if doubtful.is_empty() {
        return Finding::Prereleases;
    }
    let finals = sections
        .iter()
        .filter(|section| !section.version.is_prerelease());
    let plain: BTreeMap<_, _> = finals
        .map(|section| (section.version.numbers(), &section.facts))
        .collect();
    let versions = sections.iter().map(|section| &section.version);
    let newest = versions.filter(|version| version.is_numbered()).max();

    let (mut early, mut late, mut unsettled) = (0, 0, None);
    for section in doubtful {
        let is_outgrown = newest.is_some_and(|newest| !newest.has_numbers_of(&section.version));
        match (
            section.facts.prerelease,
            plain.get(section.version.numbers()),
        ) {
            (Some(true), _) => early += 1,
            (Some(false), _) => late += 1,
            (None, _) if follows_own_numbers(section) => late += 1,
            (None, Some(twin)) if twin.came_after(&section.facts) => early += 1,
            (None, Some(twin)) if section.facts.came_after(twin) => late += 1,
            (None, Some(_)) => unsettled = Some(section),
            (None, None) if plain.is_empty() && is_outgrown => late += 1,
            (None, None) => {}
        }
    }
    match unsettled {
        _ if late > early => Finding::LaterReleases,
        Some(section) if early == 0 => Finding::Unsettled(section),
        _ => Finding::Prereleases,
    }
}

/// As in "Changes from 3.5 to 3.5a".
fn follows_own_numbers(section: &Section) -> bool {
    let previous = section.facts.previous.as_ref();
    previous.is_some_and(|previous| {
        !previous.is_prerelease() && previous.has_numbers_of(&section.version)
    })
}

/// Where no version has a third number, and 15.6 comes out no earlier than 16.1, the first number names the stream.
fn evident_streams(sections: &[&Section]) -> StreamNumbers {
    if sections
        .iter()
        .any(|section| section.version.numbers().len() > 2)
    {
        return StreamNumbers::Two;
    }
    let finals = sections
        .iter()
        .filter(|section| !section.version.is_prerelease());
    let mut dated: Vec<_> = finals
        .filter_map(|section| Some((section.version.numbers()[0], section.facts.date?)))
        .collect();
    dated.sort_by_key(|&(major, date)| (date, std::cmp::Reverse(major)));
    let (mut highest_major, mut late) = (0, 0);
    for (major, _) in dated {
        late += usize::from(major < highest_major);
        highest_major = highest_major.max(major);
    }
    if late >= MIN_LATE_RELEASES {
        StreamNumbers::One
    } else {
        StreamNumbers::Two
    }
}

#[cfg(test)]
mod tests {
    use crate::link::testing::catalog;
    use crate::model::testing::check_rule;

    #[test]
    fn doubtful_spellings_that_are_later_releases() {
        check_rule(
            |changelog| {
                catalog(changelog)
                    .releases
                    .rows()
                    .iter()
                    .all(|release| !release.is_prerelease())
            },
            &[
                "## 3.5a - 2024-02-01\n## 3.5 - 2024-01-01",
                "## 7.1.1-2\n## 7.1.0-9",
                "## 1.0-1ubuntu1\n## 1.0-1",
            ],
            &[
                "## 3.5 - 2024-02-01\n## 3.5a - 2024-01-01",
                "## 2.0.0-0\n## 1.0.0",
                "## 1.0.0-1\n## 1.0.0",
            ],
        );
    }

    #[test]
    fn streams_of_one_number() {
        check_rule(
            |changelog| catalog(changelog).streams.rows()[0].name == "1",
            &["## 2.1 - 2024-03-01\n## 1.2 - 2024-03-01\n## 2.0 - 2024-01-01\n## 1.1 - 2024-02-01"],
            &["## 2.0 - 2024-03-01\n## 1.2 - 2024-02-01\n## 1.1 - 2024-01-01"],
        );
    }
}
