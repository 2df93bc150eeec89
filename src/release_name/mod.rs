//! What a heading, a title or a file's name says about a release.

mod tag;

use std::ops::Range;

pub use self::tag::{Tag, has_package_tag};
use crate::date::{self, Reading};
use crate::text::pattern;
use crate::version::Version;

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
    pub unreleased: bool,
    pub yanked: bool,
    /// Whether `v` or a word such as "Version" shows that the number is a version.
    pub is_marked: bool,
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
            yanked: false,
            is_marked: true,
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > MAX_BYTES {
            return None;
        }
        let emoji_id_or_url = pattern!(r":[a-z0-9_+]+:|\{#[^}]*\}|https?://\S+");
        let text = emoji_id_or_url.replace_all(text, " ");
        let Some((first, reading)) = date::find(&text) else {
            return Self::read(&text, None);
        };
        let dated = Self::read(&without(&text, &first), Some(reading));
        let may_be_calendar_version = text[first.clone()].contains('.')
            && dated.as_ref().is_none_or(|name| !name.lead.is_empty());
        if !may_be_calendar_version {
            return dated;
        }
        match date::find(&text[first.end..]) {
            Some((at, reading)) => Self::read(
                &without(&text, &(first.end + at.start..first.end + at.end)),
                Some(reading),
            ),
            None => dated.or_else(|| Self::read(&text, None)),
        }
    }

    /// Reads a file's or a folder's name, without its extension.
    pub fn from_file_name(name: &str) -> Option<Self> {
        let leading_date = pattern!(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[-_ ]");
        let closing_words = pattern!(
            r"(?i)([-_. ](release[sd]?|notes?|releasenotes|change[-_]?log|changes|announcement))+$"
        );
        let dashed_version =
            pattern!(r"(?i)((?:^|[-_ ])v?[0-9]{1,3})[-_]([0-9]+)[-_]([0-9]+)($|-[a-z])");
        let name = leading_date.replace(name, "");
        let name = closing_words.replace(&name, "");
        let name = dashed_version.replace(&name, "$1.$2.$3$4");
        let mut read = Self::parse(&name)?;
        if !has_package_tag(&name) {
            read.tags[0].package = None;
        }
        Some(read)
    }

    /// `text` has lost its date.
    fn read(text: &str, date: Option<Reading>) -> Option<Self> {
        let word = pattern!(r"[A-Za-z0-9@][A-Za-z0-9@/._+~-]*|[\pL&&[^\x00-\x7f]]+");
        let words: Vec<_> = word.find_iter(text).map(|word| word.as_str()).collect();
        let yanked = is_marked_yanked(text);
        let Some((at, mut first)) = (0..words.len()).find_map(|at| Some((at, tag_at(&words, at)?)))
        else {
            if !names_unreleased_changes(&meaningful(&words).join(" ")) {
                return None;
            }
            return Some(Self {
                yanked,
                ..Self::of(Version::unreleased())
            });
        };
        let mut after = at + 1;
        if let Some(stage) = spaced_stage(&words[after..]) {
            first.version =
                Version::parse(&format!("{}-{}", first.version, stage.replace(' ', ".")))
                    .unwrap_or(first.version);
            after += stage.split(' ').count();
        }
        let mut tags = vec![first];
        if tags[0].package.is_some() {
            tags.extend(
                (after..words.len())
                    .filter_map(|at| tag_at(&words, at))
                    .filter(|tag| tag.package.is_some()),
            );
        }
        Some(Self {
            tags,
            lead: meaningful(&words[..at]),
            trail: meaningful(&words[after..]),
            date,
            unreleased: is_marked_pending(text),
            yanked,
            is_marked: is_marked_as_version(&words, at),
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
        if self.names_predecessor() {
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

    /// "Changes since v1.1.0".
    pub fn names_predecessor(&self) -> bool {
        matches!(self.lead.as_slice(), [.., last] if last == "since") || self.lead == ["from"]
    }
}

/// A single number is a version only where it is marked as one.
fn tag_at(words: &[&str], at: usize) -> Option<Tag> {
    let tag = Tag::parse(words[at])?;
    let is_version = tag.version.numbers().len() > 1
        || (tag.version.is_numbered() && is_marked_as_version(words, at));
    if is_version { Some(tag) } else { None }
}

fn is_marked_as_version(words: &[&str], at: usize) -> bool {
    words[at].starts_with(['v', 'V']) || (at > 0 && is_version_word(words[at - 1]))
}

/// The "rc 1" of "2.0.0 RC 1", from the words after a version. It is a pre-release however it is spaced.
fn spaced_stage(words: &[&str]) -> Option<String> {
    let after = words.join(" ");
    let stage = pattern!(r"(?i)^(alpha|beta|rc)([ .]?[0-9]{1,3})?( |$)").find(&after)?;
    Some(stage.as_str().trim().to_lowercase())
}

fn is_marked_yanked(text: &str) -> bool {
    pattern!(r"(?i)\b(yanked|withdrawn|retracted)\b").is_match(text)
}

/// Whether a version is said to be still to come, by a word or by a date that is not filled in.
fn is_marked_pending(text: &str) -> bool {
    pattern!(
        r"(?ix)
          \b ( unreleased | tb[acd] | not\ yet\ released | in\ development | in\ progress | upcoming | wip | pending ) \b
        | [0-9y]{4} - ( xx | mm | \?\? )"
    )
    .is_match(text)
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

fn without(text: &str, range: &Range<usize>) -> String {
    format!("{} {}", &text[..range.start], &text[range.end..])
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
        ^ ( v | ver\.? | versi(on|ón|one|e) | versão | wersja | release
          | версия | выпуск | 版本 | バージョン | 버전 ) $"
    )
    .is_match(word)
}

/// Words that surround a version without saying anything of their own.
fn is_filler(word: &str) -> bool {
    is_version_word(word)
        || pattern!(
            r"(?i)^(release[sd]|releasenotes|notes?|change(s|log)|history|news|announcing)$"
        )
        .is_match(word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check_rule;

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
                "Changes since 1.1.0",
                "Main features",
            ],
        );
    }

    #[test]
    fn predecessors() {
        check_rule(
            holds(ReleaseName::names_predecessor),
            &["Changes since v1.1.0", "Changes from 4.1.0"],
            &["Upgrading from 1.1.0"],
        );
    }

    #[test]
    fn statuses() {
        check_rule(
            holds(|name| name.yanked),
            &["1.1.0 [YANKED]", "1.1.0 (withdrawn)"],
            &["1.1.0"],
        );
        check_rule(
            holds(|name| name.unreleased),
            &["1.2.0 (TBC)", "1.2.0 - 2025-XX-XX", "vNEXT"],
            &["1.2.0"],
        );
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
