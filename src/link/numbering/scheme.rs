//! Chooses the scheme under which the notes contradict themselves least.

use super::timeline::{Point, Timeline};
use crate::link::NoteId;
use crate::model::diagnostic::Diagnostic;
use crate::model::text::pattern;
use crate::model::version::{Scheme, Version};

/// Each reads some spelling otherwise than most projects mean it.
const UNUSUAL: [Scheme; 4] = [
    Scheme::Decimal,
    Scheme::Pep440,
    Scheme::Letters,
    Scheme::Maven,
];

/// Of schemes that fit alike, an expected one is taken, or else none.
pub fn likeliest(timeline: &Timeline, expected: &[Scheme]) -> Option<Scheme> {
    if let Some(of_packagers) = of_packagers(timeline) {
        return Some(of_packagers);
    }
    let with_two_numbers = timeline.versions().filter(|it| it.numbers().len() == 2);
    let may_be_decimal = with_two_numbers.count() * 2 > timeline.0.len();
    let unusual = UNUSUAL
        .into_iter()
        .filter(|&scheme| scheme != Scheme::Decimal || may_be_decimal);
    let expected = expected.iter().copied().map(Some);
    let candidates = expected.chain([None]).chain(unusual.map(Some));
    let mut best = (usize::MAX, None);
    for scheme in candidates {
        let misfits = misfits(&timeline.read_in(scheme));
        if misfits < best.0 {
            best = (misfits, scheme);
        }
        if misfits == 0 {
            break;
        }
    }
    best.1
}

/// Only packagers write `1:1.0`, `-1ubuntu1`, `-1.el8` or a tilde, and they never write `-rc.1`.
fn of_packagers(timeline: &Timeline) -> Option<Scheme> {
    if let Some(of_format) = timeline.versions().find_map(Version::scheme) {
        return Some(of_format);
    }
    let any = |marks: &regex::Regex| timeline.versions().any(|it| marks.is_match(it.as_str()));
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

fn misfits(timeline: &Timeline) -> usize {
    let points = &timeline.0;
    let pairs = points.windows(2).filter(|it| are_misplaced(&it[0], &it[1]));
    let misjudged = points.iter().filter(|point| is_misjudged(point));
    pairs.count() + misjudged.count() + usize::from(never_became_final(timeline))
}

/// Whether the lower of two neighbours came out later, or two spellings have become one version. Among
/// versions with the same numbers, the order of the file counts too.
fn are_misplaced(lower: &Point, higher: &Point) -> bool {
    let (ours, theirs) = (&lower.version, &higher.version);
    if ours == theirs {
        return lower.section.version != higher.section.version;
    }
    if ours.has_numbers_of(theirs) {
        return lower.came_after(higher);
    }
    lower.by_date(higher).is_gt()
}

/// Whether the scheme contradicts a forge's flag, the version's own words, or the predecessor that the notes name, as
/// in "Changes from 3.5 to 3.5a".
fn is_misjudged(point: &Point) -> bool {
    let (facts, version) = (&point.section.facts, &point.version);
    let follows_own_numbers = facts
        .previous
        .as_ref()
        .is_some_and(|previous| !previous.is_prerelease() && previous.has_numbers_of(version));
    // Perl writes one as `1.23_01`.
    let is_trial = version.numbers().len() == 2 && version.as_str().contains('_');
    let is_said_to_be_early = match facts.prerelease {
        _ if point.section.version.spells_prerelease() || is_trial => true,
        Some(flag) => flag,
        None if follows_own_numbers => false,
        None => return false,
    };
    is_said_to_be_early != version.is_prerelease()
}

/// Whether the project went on from one supposed pre-release to that of a higher version, and has had no final release
/// since, as with `2.0-jre` and `2.1-jre`.
fn never_became_final(timeline: &Timeline) -> bool {
    let newest_first = timeline.0.iter().rev().map(|point| &point.version);
    let since_final = newest_first.take_while(|version| version.is_prerelease());
    let mut doubtful = since_final.filter(|version| !version.spells_prerelease());
    doubtful
        .next()
        .is_some_and(|newest| doubtful.any(|older| !older.has_numbers_of(newest)))
}

/// The warning for `1.0.0-1` or `3.5a` beside the plain version, where nothing shows which came first.
pub fn doubt(timeline: &Timeline) -> Option<(NoteId, Diagnostic)> {
    let mut unsettled = None;
    for same_numbers in timeline
        .0
        .chunk_by(|a, b| a.version.has_numbers_of(&b.version))
    {
        let plain = same_numbers.iter().find(|it| !it.version.is_prerelease());
        for point in same_numbers.iter().filter(|it| it.version.is_prerelease()) {
            let Some(remedy) = remedy_for(&point.version) else {
                continue;
            };
            let is_flagged = point.section.facts.prerelease == Some(true);
            if is_flagged || plain.is_some_and(|plain| plain.by_date(point).is_gt()) {
                return None;
            }
            unsettled = plain.map(|_| (point, remedy)).or(unsettled);
        }
    }
    let (point, remedy) = unsettled?;
    let message = format!(
        "{} is treated as a pre-release, but its suffix could also mean a later release",
        point.version
    );
    let warning = Diagnostic::warning(message, format!("in the project's settings, set {remedy}"));
    Some((point.note, warning.on_line(point.section.line)))
}

fn remedy_for(version: &Version) -> Option<&'static str> {
    let is_number = |c: char| c.is_ascii_digit() || c == '.';
    match version.as_str().trim_matches(is_number) {
        "-" => Some(
            r#"`versions = "semver"` if the version is a pre-release, or "debian" if it is a revision"#,
        ),
        "a" | "b" | "c" if !version.spells_prerelease() => Some(
            r#"`versions = "pep440"` if the version is a pre-release, or "letters" if it is a patch"#,
        ),
        _ => None,
    }
}
