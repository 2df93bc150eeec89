//! What a heading, a title or a file's name says about a release.

use std::ops::Range;

use crate::date::{self, Reading};
use crate::text::pattern;
use crate::version::Version;

const MAX_LENGTH: usize = 1000;

/// A version, with the package that it belongs to: `1.2.3`, `cart@1.2.3`, `cart-v1.2.3`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub package: Option<String>,
    pub version: Version,
}

/// A line of text that names a version.
#[derive(Clone, Debug)]
pub struct Named {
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

impl Tag {
    pub fn parse(word: &str) -> Option<Self> {
        let word = word.trim().trim_matches(['.', '-', '/', '_']);
        if word.eq_ignore_ascii_case("unreleased") {
            return Some(Self::from(Version::unreleased()));
        }
        Version::parse(word).map(Self::from).or_else(|| {
            let parts = pattern!(
                r"(?i)^(?:(?:version|ver\.?|r)|(@?[a-z][a-z0-9@/._-]*?)[-@/_.])(v?[0-9]+\.[0-9].*)$"
            )
            .captures(word)?;
            let package = parts
                .get(1)
                .map(|name| name.as_str())
                .filter(|name| !name.split(['-', '_']).all(is_filler));
            Some(Self {
                package: package.map(String::from),
                version: Version::parse(&parts[2])?,
            })
        })
    }
}

impl From<Version> for Tag {
    fn from(version: Version) -> Self {
        Self {
            package: None,
            version,
        }
    }
}

impl Named {
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > MAX_LENGTH {
            return None;
        }
        let text = pattern!(r":[a-z0-9_+]+:|\{#[^}]*\}|https?://\S+").replace_all(text, " ");
        let Some((range, reading)) = date::find(&text) else {
            return Self::read(&text, None);
        };
        let dated = Self::read(&blank(&text, &range), Some(reading));
        if dated.as_ref().is_some_and(|named| named.lead.is_empty())
            || !text[range.clone()].contains('.')
        {
            return dated;
        }
        // What looked like a date may be a calendar version, with the real date after it.
        let later = date::find(&text[range.end..])
            .map(|(at, reading)| (range.end + at.start..range.end + at.end, reading));
        match later {
            Some((at, reading)) => Self::read(&blank(&text, &at), Some(reading)),
            None => dated.or_else(|| Self::read(&text, None)),
        }
    }

    /// Reads a file's or a folder's name, without its extension.
    pub fn from_file_name(name: &str) -> Option<Self> {
        let name = pattern!(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[-_ ]").replace(name, "");
        let name = pattern!(
            r"(?i)([-_. ](release[sd]?|notes?|releasenotes|change[-_]?log|changes|announcement))+$"
        )
        .replace(&name, "");
        let name = pattern!(r"(?i)((?:^|[-_ ])v?[0-9]{1,3})[-_]([0-9]+)[-_]([0-9]+)($|-[a-z])")
            .replace(&name, "$1.$2.$3$4");
        let mut named = Self::parse(&name)?;
        if !has_package_tag(&name) {
            named.tags[0].package = None;
        }
        Some(named)
    }

    fn read(text: &str, date: Option<Reading>) -> Option<Self> {
        let pieces = pattern!(r"[A-Za-z0-9@][A-Za-z0-9@/._+~-]*|[\pL&&[^\x00-\x7f]]+");
        let words: Vec<_> = pieces.find_iter(text).map(|word| word.as_str()).collect();
        let meaningful = |words: &[&str]| -> Vec<_> {
            words
                .iter()
                .filter(|w| !is_filler(w))
                .map(|w| w.to_lowercase())
                .collect()
        };
        let is_marked = |at: usize| {
            words[at].starts_with(['v', 'V']) || (at > 0 && is_version_word(words[at - 1]))
        };
        let tag_at = |at: usize| {
            Tag::parse(words[at]).filter(|tag| {
                tag.version.numbers().len() > 1 || (tag.version.is_numbered() && is_marked(at))
            })
        };
        let yanked = pattern!(r"(?i)\b(yanked|withdrawn|retracted)\b").is_match(text);
        let Some((at, mut first)) = (0..words.len()).find_map(|at| Some((at, tag_at(at)?))) else {
            let words = meaningful(&words).join(" ");
            let names = pattern!(
                r"^((main|master|head) )?(head|main|master|trunk|v?next|upcoming|tb[acd]|(in )?development|unreleased( .*)?|not yet|unveröffentlicht|non publié|sin publicar|未发布|未リリース|не выпущено)$"
            );
            let tags = vec![Version::unreleased().into()];
            return names.is_match(&words).then(|| Self {
                tags,
                lead: vec![],
                trail: vec![],
                date: None,
                unreleased: true,
                yanked,
                is_marked: true,
            });
        };
        let mut rest = at + 1;
        // "2.0.0 RC 1" and "2.0 beta2" are pre-releases, however they are spaced.
        if let Some(stage) =
            pattern!(r"(?i)^(alpha|beta|rc)([ .]?[0-9]{1,3})?( |$)").find(&words[rest..].join(" "))
        {
            let stage = stage.as_str().trim().to_lowercase();
            first.version =
                Version::parse(&format!("{}-{}", first.version, stage.replace(' ', ".")))
                    .unwrap_or(first.version);
            rest += stage.split(' ').count();
        }
        let is_monorepo = first.package.is_some();
        let others = (rest..words.len())
            .filter_map(tag_at)
            .filter(|tag| is_monorepo && tag.package.is_some());
        let pending = pattern!(
            r"(?i)\b(unreleased|tb[acd]|not yet released|in development|in progress|upcoming|wip|pending)\b|[0-9Yy]{4}-(?i:xx|mm|\?\?)"
        );
        Some(Self {
            tags: [first].into_iter().chain(others).collect(),
            lead: meaningful(&words[..at]),
            trail: meaningful(&words[rest..]),
            date,
            unreleased: pending.is_match(text),
            yanked,
            is_marked: is_marked(at),
        })
    }

    pub fn version(&self) -> &Version {
        &self.tags[0].version
    }

    /// Whether the line is a release's heading on its own evidence, unlike "Envoy 1.16" or "1.1 Introduction".
    pub fn is_certain(&self) -> bool {
        if self.names_predecessor() {
            return false;
        }
        match (self.lead.len(), self.date) {
            (0, None) if self.tags[0].package.is_some() => self.trail.len() < self.tags.len() + 2,
            // "V8 10.1" and "v2 API" are names.
            (0, None) if self.version().numbers().len() == 1 => self.trail.is_empty(),
            (0, None) if self.version().numbers().len() < 3 => {
                self.trail.is_empty() || self.is_marked
            }
            (0, _) => true,
            (1..=3, Some(_)) => true,
            _ => false,
        }
    }

    /// "Changes since v1.1.0".
    pub fn names_predecessor(&self) -> bool {
        matches!(self.lead.as_slice(), [.., last] if last == "since") || self.lead == ["from"]
    }
}

/// "Shop-1.2" only names a product, where "cart-v1.2" and "cart@1.2" are tags of packages.
pub fn has_package_tag(text: &str) -> bool {
    pattern!(r"@|[-/]v[0-9]").is_match(text)
}

fn blank(text: &str, range: &Range<usize>) -> String {
    format!("{} {}", &text[..range.start], &text[range.end..])
}

fn is_version_word(word: &str) -> bool {
    pattern!(r"(?i)^(v|ver\.?|versi(on|ón|one|e)|versão|wersja|release|версия|выпуск|版本|バージョン|버전)$")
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
