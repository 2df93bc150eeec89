//! What the rows of a leaf have in common is stored once: each name in the leaf, and the patterns of URLs in the manifest.

use compact_str::CompactString;
use foldhash::HashMap;
use serde::{Serialize, Serializer};

/// It changes whenever a reader of the last format would misread the files.
const FORMAT: u32 = 3;

/// The kinds of rows in the order of their numbers, each with the pattern for the URL of its page.
const KINDS: [(&str, Pattern); 7] = [
    ("change", Pattern::RELEASE),
    ("issue", Pattern::ISSUE),
    ("release", Pattern::RELEASE),
    ("stream", Pattern::STREAM),
    ("component", Pattern::COMPONENT),
    ("note", Pattern::RELEASE),
    ("bundled", Pattern::RELEASE),
];

/// What it takes to read any leaf.
#[derive(Serialize)]
pub struct Layout {
    format: u32,
    kinds: [(&'static str, String); KINDS.len()],
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            format: FORMAT,
            kinds: KINDS.map(|(name, pattern)| (name, pattern.text())),
        }
    }
}

/// The number of a kind of row, and its pattern.
pub fn kind(name: &str) -> (usize, Pattern) {
    let number = KINDS.iter().position(|(it, _)| *it == name);
    let number = number.expect("each kind of row is listed");
    (number, KINDS[number].1)
}

/// How the URL of a page mostly follows from its name, which is put in lower case with a hyphen for each space.
#[derive(Clone, Copy)]
pub struct Pattern {
    folder: &'static str,
    has_project: bool,
    ending: &'static str,
}

impl Pattern {
    pub const RELEASE: Self = Self::in_project("releases/");
    const STREAM: Self = Self::in_project("streams/");
    pub const COMPONENT: Self = Self::in_project("components/");
    pub const ISSUE: Self = Self {
        folder: "issues/",
        has_project: false,
        ending: ".html",
    };

    const fn in_project(folder: &'static str) -> Self {
        Self {
            folder,
            has_project: true,
            ending: "/",
        }
    }

    fn text(self) -> String {
        let project = if self.has_project { "{project}/" } else { "" };
        [self.folder, project, "{name}", self.ending].concat()
    }

    /// A link has its URL with it only where the pattern would give another.
    pub fn link(self, project_slug: &str, name: &str, url: &str) -> Name {
        let in_url = |byte: u8| {
            if byte == b' ' {
                b'-'
            } else {
                byte.to_ascii_lowercase()
            }
        };
        match self.name_in(project_slug, url) {
            Some(slug) if name.is_ascii() && name.bytes().map(in_url).eq(slug.bytes()) => {
                Name::Alone(name.into())
            }
            _ => Name::Pair(name.into(), url.into()),
        }
    }

    fn name_in<'a>(self, project_slug: &str, url: &'a str) -> Option<&'a str> {
        let mut rest = url.strip_prefix(self.folder)?;
        if self.has_project {
            rest = rest.strip_prefix(project_slug)?.strip_prefix('/')?;
        }
        rest.strip_suffix(self.ending)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Name {
    Alone(CompactString),
    /// A link's label and URL, a project's name and slug, or what comes before a number in both.
    Pair(CompactString, CompactString),
}

/// The place of a name in its leaf's list. The empty name is the first.
pub type NameId = usize;

/// The names of one leaf.
pub struct Names(HashMap<Name, NameId>);

impl Default for Names {
    fn default() -> Self {
        let mut names = HashMap::with_capacity_and_hasher(128, Default::default());
        names.insert(Name::Alone(CompactString::default()), 0);
        Self(names)
    }
}

impl Names {
    pub fn add(&mut self, name: Name) -> NameId {
        let next = self.0.len();
        *self.0.entry(name).or_insert(next)
    }

    pub fn text(&mut self, text: &str) -> NameId {
        self.add(Name::Alone(text.into()))
    }

    pub fn pair(&mut self, first: &str, second: &str) -> NameId {
        self.add(Name::Pair(first.into(), second.into()))
    }
}

impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut names: Vec<_> = self.0.iter().collect();
        names.sort_unstable_by_key(|&(_, id)| id);
        serializer.collect_seq(names.into_iter().map(|(name, _)| name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_keeps_a_url_that_its_pattern_does_not_give() {
        for (pattern, name, url, is_alone) in [
            (Pattern::ISSUE, "SHOP-7", "issues/shop-7.html", true),
            (Pattern::ISSUE, "Bug 7", "issues/bug-7.html", true),
            (
                Pattern::ISSUE,
                "SHOP-7",
                "issues/shop-xx.html#shop-7",
                false,
            ),
            (Pattern::RELEASE, "1.0-RC1", "releases/shop/1.0-rc1/", true),
            (Pattern::RELEASE, "1.0+r1", "releases/shop/1.0_r1/", false),
            (Pattern::RELEASE, "1.0", "releases/till/1.0/", false),
        ] {
            let link = pattern.link("shop", name, url);
            assert_eq!(matches!(link, Name::Alone(_)), is_alone, "{url}");
        }
    }
}
