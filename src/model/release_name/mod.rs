//! What a heading, a title or a file's name says about a release.

mod announcement;
mod shape;
mod status;
mod tag;
mod words;

use std::ops::Range;

pub use self::shape::Shape;
pub use self::status::{is_pending_line, is_yanked_line, says_draft};
pub use self::tag::{Tag, has_package_tag};
use self::words::{Words, ends_range};
use crate::model::date::{self, Reading};
use crate::model::text::pattern;
use crate::model::version::Version;

/// A longer text is a paragraph that happens to be underlined.
const MAX_BYTES: usize = 1000;
/// With a date, this many words may name the product before its version.
const MAX_LEAD_WORDS: usize = 3;

/// A line of text that names a version.
#[derive(Clone, Debug)]
pub struct ReleaseName {
    /// Never empty. A monorepo may release several packages under one heading.
    pub tags: Vec<Tag>,
    /// The words before the version that are more than decoration, in lower case.
    pub lead: Vec<String>,
    /// The words after it that are more than decoration, such as a code name.
    pub trail: Vec<String>,
    pub date: Option<Reading>,
    pub draft: bool,
    pub unreleased: bool,
    pub yanked: bool,
    /// Whether `v` or a word such as "Version" shows that the number is a version.
    pub is_marked: bool,
    /// Whether words such as "What's new in" lead up to the version.
    pub is_announced: bool,
    /// The 1.1 of "Changes from 1.1 to 1.2".
    pub previous: Option<Version>,
    /// Whether it has words besides its version, date and status, which a page must then show.
    pub says_more: bool,
}

impl ReleaseName {
    /// A name that is this version and no more.
    pub fn of(version: Version) -> Self {
        Self {
            unreleased: !version.is_numbered(),
            tags: vec![version.into()],
            lead: Vec::new(),
            trail: Vec::new(),
            date: None,
            draft: false,
            yanked: false,
            is_marked: true,
            is_announced: false,
            previous: None,
            says_more: false,
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > MAX_BYTES {
            return None;
        }
        let emoji_id_or_url =
            pattern!(r":[0-9_+]*[a-z][a-z0-9_+]*:|\B:[0-9+]+:|\{#[^}]*\}|https?://\S+");
        let text = emoji_id_or_url.replace_all(text, " ");
        let Some(announcement) = announcement::read(&text) else {
            return Self::read_with_date(&text);
        };
        let name = match Self::read_with_date(&announcement.rest) {
            // GNU's template for the next release.
            None if announcement.rest.contains("?.?") => Self::of(Version::unreleased()),
            name => name?,
        };
        Some(Self {
            is_announced: true,
            previous: announcement.previous,
            ..name
        })
    }

    fn read_with_date(text: &str) -> Option<Self> {
        let text = with_touching_parts_apart(&status::with_blank_date_as_word(text));
        let Some((first, reading)) = date_of_release(&text) else {
            return Self::read(&text, None);
        };
        let dated = Self::read(&without(&text, &first), Some(reading))
            .or_else(|| Self::read_build_number(&text, &first, reading));
        let names_second_date = dated.as_ref().is_some_and(|name| is_date(name.version()));
        let is_dotted = text[first.clone()].contains('.');
        // Of two dates, one with dots is a calendar version. Any other two are a span of time.
        let is_version = is_dotted
            && (names_second_date || dated.as_ref().is_none_or(|name| !name.lead.is_empty()));
        if !is_version {
            return dated
                .filter(|name| !names_second_date || name.version().as_str().contains('.'));
        }
        match date::find(&text[first.end..]) {
            Some((at, reading)) => Self::read(
                &without(&text, &(first.end + at.start..first.end + at.end)),
                Some(reading),
            ),
            None => dated.or_else(|| Self::read(&text, None)),
        }
    }

    /// A number alone names nothing, unless a date follows it and ends the line: `120 - 2023-05-01`, `r120 (2023-05-01)`.
    fn read_build_number(text: &str, date: &Range<usize>, reading: Reading) -> Option<Self> {
        let word = text[..date.start].trim_matches(|c: char| " []()-–—/".contains(c));
        let number = word.strip_prefix(['r', 'b']).unwrap_or(word);
        if !number.bytes().all(|it| it.is_ascii_digit())
            || text[date.end..].contains(char::is_alphanumeric)
        {
            return None;
        }
        Some(Self {
            date: Some(reading),
            ..Self::of(Version::parse(number)?)
        })
    }

    /// Reads a file's or a folder's name, without its extension.
    pub fn from_file_name(name: &str) -> Option<Self> {
        let leading_date = pattern!(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[-_ ]");
        let closing_words = pattern!(
            r"(?i)([-_. ](release[sd]?|notes?|releasenotes|change[-_]?log|changes|announcement))+$"
        );
        let dashed_version =
            pattern!(r"(?i)((?:^|[^0-9][-_ ])v?)([0-9]{1,3}(?:[-_][0-9]+){2,3})($|-[a-z])");
        let name = leading_date.replace(name, "");
        let name = closing_words.replace(&name, "");
        let name = dashed_version.replace(&name, |found: &regex::Captures| {
            [&found[1], &found[2].replace(['-', '_'], "."), &found[3]].concat()
        });
        let mut read = Self::parse(&name)?;
        if !has_package_tag(&name) {
            read.tags[0].package = None;
        }
        Some(read)
    }

    /// `text` has lost its date.
    fn read(text: &str, date: Option<Reading>) -> Option<Self> {
        let words = Words::of(text);
        let Some(named) = words.versions() else {
            return Self::read_unreleased(text, &words);
        };
        let rest = words.text_without(&named.words);
        let phrases: Vec<_> = status::phrases(&rest).collect();
        // "Draft 7" is the name of a standard.
        let is_draft =
            |phrase: &str| status::is_draft(phrase) && named.tags[0].version.numbers().len() != 1;
        let is_status = |phrase: &str| {
            status::is_yanked(phrase) || status::is_pending(phrase) || is_draft(phrase)
        };
        let is_decoration =
            |phrase: &&str| (is_status(phrase) && !phrase.contains(' ')) || is_decoration(phrase);
        let mut lead = meaningful(&words.all[..named.words.start]);
        if is_status(&lead.join(" ")) {
            lead.clear();
        }
        let says_more = named.is_range || !phrases.iter().all(is_decoration);
        // In a title such as "Save, draft, publish" the word is no status.
        let stands_out = || pattern!(r"(?i:[(\[] *draft *[)\]])|\bDRAFT\b").is_match(text);
        let mut others = phrases
            .iter()
            .filter(|phrase| !is_status(phrase) && !is_decoration(phrase));
        let draft = phrases.iter().any(|phrase| is_draft(phrase))
            && (others.next().is_none() || stands_out());
        Some(Self {
            tags: named.tags,
            lead,
            trail: meaningful(&words.all[named.words.end..]),
            date,
            draft,
            unreleased: phrases.iter().any(|phrase| status::is_pending(phrase)),
            yanked: phrases.iter().any(|phrase| status::is_yanked(phrase)),
            is_marked: words.is_marked_as_version(named.words.start),
            is_announced: false,
            previous: None,
            says_more,
        })
    }

    fn read_unreleased(text: &str, words: &Words) -> Option<Self> {
        let words = meaningful(&words.all);
        if !names_unreleased_changes(&words.join(" ")) {
            return None;
        }
        Some(Self {
            draft: status::phrases(text).any(status::is_draft),
            says_more: words.len() > 1 && !status::is_pending_line(text),
            ..Self::of(Version::unreleased())
        })
    }

    pub fn version(&self) -> &Version {
        &self.tags[0].version
    }

    pub fn package(&self) -> Option<&str> {
        self.tags[0].package.as_deref()
    }

    /// Whether the line is a release's heading on its own evidence, unlike "Envoy 1.16" or "1.1 Introduction".
    pub fn is_certain(&self) -> bool {
        if self.refers_back() {
            return false;
        }
        if self.date.is_some() {
            return self.lead.len() <= MAX_LEAD_WORDS;
        }
        if !self.lead.is_empty() {
            return false;
        }
        if self.package().is_some() {
            return self.trail.len() < self.tags.len() + 2;
        }
        match self.version().numbers().len() {
            // "V8 10.1" and "v2 API" are names.
            1 => self.trail.is_empty(),
            2 => self.trail.is_empty() || self.is_marked,
            _ => true,
        }
    }

    /// Whether the version is an earlier one that the line speaks of, as in "Deprecated since 1.0.0".
    pub fn refers_back(&self) -> bool {
        matches!(self.lead.as_slice(), [.., last] if last == "since") || self.lead == ["from"]
    }

    /// That of "Changes since v1.1.0" or "Changes from 1.1 to 1.2". Changes of one kind since a version may well span
    /// several releases.
    pub fn predecessor(&self) -> Option<&Version> {
        let words = pattern!(
            r"^((all|other|full|notable|detailed|commits|what s (new|changed)|new|list of|summary of) )*(since|from)$"
        );
        if self.refers_back() && words.is_match(&self.lead.join(" ")) {
            return Some(self.version());
        }
        self.previous.as_ref().filter(|_| self.lead.is_empty())
    }
}

fn is_date(version: &Version) -> bool {
    date::find(version.as_str()).is_some_and(|(at, _)| at.len() == version.as_str().len())
}

/// Parts `1.2.0-2024-06-03`, `2.0.2/2.0.3`, `1.21-1.22` and `1.5.{2,3}`.
fn with_touching_parts_apart(text: &str) -> String {
    let touching = pattern!(
        r"(?x) (?<left> [0-9]+ (\.[0-9]+)+ ) (?:
            -+ (?<date> (19|20)[0-9]{2}-[0-9]{2}-[0-9]{2} (\s|$) )
          | (?<slashed> [a-z0-9-]* (/ v?[0-9]+ (\.[0-9]+)+ [a-z0-9-]*)+ )
          | - (?<last> [0-9]+ (\.[0-9]+)+ (\s|\]|$) )
          | \.\{ (?<choices> [0-9,\ ]+ ) \} )"
    );
    let apart = |found: &regex::Captures| {
        let (left, part) = (&found["left"], |name| {
            found.name(name).map(|it| it.as_str())
        });
        if let Some(date) = part("date") {
            format!("{left} - {date}")
        } else if let Some(slashed) = part("slashed") {
            [left, &slashed.replace('/', " / ")].concat()
        } else if let Some(choices) = part("choices") {
            let versions = choices.split(',').map(|it| format!("{left}.{}", it.trim()));
            versions.collect::<Vec<_>>().join(", ")
        } else if is_range(left, &found["last"]) {
            format!("{left} - {}", &found["last"])
        } else {
            found[0].to_owned()
        }
    };
    touching.replace_all(text, apart).into_owned()
}

/// Unlike a version with a packager's revision, such as `2.4-1.1`.
fn is_range(first: &str, last: &str) -> bool {
    let versions = Version::parse(first).zip(Version::parse(last.trim_end_matches(']')));
    versions.is_some_and(|(first, last)| ends_range(&first, &last))
}

/// The first date of a heading that is not the end of the release's life.
fn date_of_release(text: &str) -> Option<(Range<usize>, Reading)> {
    let (at, reading) = date::find(text)?;
    if !pattern!(
        r"(?i)\b(until|through|eol|end.of.(life|support)|expires|(yanked|withdrawn)( on)?)\W*$"
    )
    .is_match(&text[..at.start])
    {
        return Some((at, reading));
    }
    let (later, reading) = date::find(&text[at.end..])?;
    Some((at.end + later.start..at.end + later.end, reading))
}

/// A phrase such as "Release notes for", which only leads up to the version or its date.
fn is_decoration(phrase: &str) -> bool {
    let is_joint = |word: &str| pattern!(r"(?i)^(for|of|in|on|date|stable)$|^\W*$").is_match(word);
    phrase.split_whitespace().all(|word| {
        is_joint(word) || (is_filler(word) && !pattern!(r"(?i)^(news|history)$").is_match(word))
    })
}

/// Whether the meaningful words of a heading with no version stand for the next release.
fn names_unreleased_changes(words: &str) -> bool {
    pattern!(
        r"(?x)
        ^ ( (main|master|head) \  )?
          ( head | main | master | trunk | v?next | upcoming | tb[acd] | (in\ )?development | unreleased (\ .*)?
          | not\ yet | unveröffentlicht | non\ publié | sin\ publicar | 未发布 | 未リリース | не\ выпущено ) $"
    )
    .is_match(words)
}

/// The text with a bar in place of its date, and of the day of the week and the time that go with that.
fn without(text: &str, date: &Range<usize>) -> String {
    let weekday =
        pattern!(r"(?i)\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?[,.]?\s*$");
    let time = pattern!(
        r"^[T\s,]*[0-9]{1,2}:[0-9]{2}(:[0-9]{2})?(Z|\s*[-+][0-9:]{4,5})?(\s+([A-Z]{3,4}|[A-Z]\w+/\w+)\b)?"
    );
    let (before, after) = (&text[..date.start], &text[date.end..]);
    format!(
        "{} | {}",
        weekday.replace(before, ""),
        time.replace(after, "")
    )
}

fn meaningful(words: &[&str]) -> Vec<String> {
    words
        .iter()
        .filter(|word| !is_filler(word))
        .map(|word| word.to_lowercase())
        .collect()
}

fn is_version_word(word: &str) -> bool {
    pattern!(
        r"(?ix)
        ^ ( v | ver\.? | versi(on|ón|one|e) | versão | wersja | release | build
          | версия | выпуск | 版本 | バージョン | 버전 ) $"
    )
    .is_match(word)
}

/// Words that surround a version without saying anything of their own.
fn is_filler(word: &str) -> bool {
    is_version_word(word)
        || pattern!(
            r"(?i)^(rel|release[sd]|releasenotes|notes?|change(s|log)|history|news|announcing)$"
        )
        .is_match(word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    fn holds(fact: fn(&ReleaseName) -> bool) -> impl Fn(&str) -> bool {
        move |text| ReleaseName::parse(text).is_some_and(|name| fact(&name))
    }

    #[test]
    fn certain_headings() {
        check_rule(
            holds(ReleaseName::is_certain),
            &[
                "1.2.0 Otter",
                "1.2",
                "v7",
                "[120] - 2023-05-01",
                "r120 (May 1, 2023)",
                "Version 1.2 Otter",
                "Shop 1.2 (2024-01-02)",
                "cart@1.2.0",
                "Unreleased",
                "HEAD",
            ],
            &[
                "Envoy 1.16",
                "1.1 Introduction",
                "v2 API",
                "7",
                "1. 2023-05-01",
                "2023-05-01 (2)",
                "Changes since 1.1.0",
                "Main features",
            ],
        );
    }

    #[test]
    fn predecessors() {
        check_rule(
            holds(|name| name.predecessor().is_some()),
            &["Changes since v1.1.0", "Changes from 4.1.0"],
            &[
                "Upgrading from 1.1.0",
                "Removed: deprecated since 1.0.0",
                "Breaking changes since 1.0.0",
            ],
        );
    }

    #[test]
    fn statuses() {
        check_rule(
            holds(|name| name.yanked),
            &[
                "1.1.0 [YANKED]",
                "1.1.0 (withdrawn)",
                "1.1.0 - 2024-05-03 yanked",
                "1.1.0 (yanked from the index)",
            ],
            &[
                "1.1.0",
                "1.1.0: show yanked crates",
                "1.1.0 - Withdrawn orders",
            ],
        );
        check_rule(
            holds(|name| name.unreleased),
            &[
                "1.2.0 (TBC)",
                "1.2.0 - 2025-XX-XX",
                "vNEXT",
                "Upcoming release 1.2.0",
            ],
            &[
                "1.2.0",
                "1.2.0 - Pending orders",
                "1.2.0: hide unreleased goods",
            ],
        );
    }

    #[test]
    fn one_heading_may_name_several_versions() {
        for (text, expected) in [
            (
                "2.0.2/2.0.3 and 1.9.6/1.9.7 / 2024-03-01",
                "2.0.2 2.0.3 1.9.6 1.9.7",
            ),
            ("v1.2.1, v1.1.5 & v1.0.9", "1.2.1 1.1.5 1.0.9"),
            ("1.0.1 to 1.0.3", "1.0.3"),
            ("1.21-1.22", "1.22"),
            ("2.4-1.1", "2.4-1.1"),
            ("1.5.{2,3}", "1.5.2 1.5.3"),
            ("1.2.0 (needs 1.1.0)", "1.2.0"),
            ("1.2.0 - 3.12 is supported", "1.2.0"),
            ("1.2.0-2024-06-03", "1.2.0"),
            ("Notes4.13.2", "4.13.2"),
        ] {
            let tags = ReleaseName::parse(text).unwrap().tags;
            let versions: Vec<_> = tags.iter().map(|tag| tag.version.as_str()).collect();
            assert_eq!(versions.join(" "), expected, "{text}");
        }
    }

    #[test]
    fn versions_in_names_and_headings() {
        let of_file = |name| {
            ReleaseName::from_file_name(name)
                .unwrap()
                .version()
                .to_string()
        };
        assert_eq!(of_file("2024-02-03-shop-3-1-0-released"), "3.1.0");
        let of_heading = |text| ReleaseName::parse(text).unwrap().version().to_string();
        assert_eq!(of_heading("2.0.0 RC 1"), "2.0.0-rc.1");
        assert_eq!(of_heading("2021.01.07 (January 8, 2021)"), "2021.01.07");
    }
}
