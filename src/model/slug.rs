//! Names that are safe as one segment of a path or URL, on every file system and host.

use compact_str::{CompactString, format_compact};
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::text::pattern;

const MAX_LENGTH: usize = 80;

/// Lower-case ASCII letters, digits, `.`, `_` and `-`: never empty, hidden, `..` or a name that Windows reserves.
pub fn slug(name: &str) -> CompactString {
    let mut slug = CompactString::default();
    for c in deunicode::deunicode_with_tofu_cow(name, "-").chars() {
        match c {
            _ if slug.len() == MAX_LENGTH => break,
            _ if c.is_ascii_alphanumeric() => slug.push(c.to_ascii_lowercase()),
            _ if slug.is_empty() || slug.ends_with(['-', '.']) => {}
            '.' | '_' => slug.push(c),
            // Some hosts read `+` in a path as a space, and `-` would make 1.0+rc1 look like 1.0-rc1.
            '+' => slug.push('_'),
            _ => slug.push('-'),
        }
    }
    slug.truncate(slug.trim_end_matches(['-', '.']).len());
    if slug.is_empty() || is_device(&slug) {
        slug.insert(0, '_');
    }
    slug
}

/// The same for a file, keeping the extension, by which a host knows its type.
pub fn file_slug(name: &str) -> CompactString {
    let (stem, ending) = stem_and_ending(name);
    slug(stem) + &ending
}

fn stem_and_ending(name: &str) -> (&str, String) {
    match name.rsplit_once('.') {
        Some((stem, extension)) => (stem, format!(".{}", slug(extension))),
        None => (name, String::new()),
    }
}

fn is_device(slug: &str) -> bool {
    matches!(
        slug.split('.').next().unwrap_or_default().as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// The fragment that GitHub gives a heading, so that links written for GitHub keep working.
pub fn forge_anchor(heading: &str) -> String {
    let heading = heading.trim().to_lowercase();
    pattern!(r"[^\p{Alphabetic}\pM\p{Nd}\p{Pc} -]")
        .replace_all(&heading, "")
        .replace(' ', "-")
}

/// The fragment that a page gives a heading: GitHub's, but short and without combining marks.
pub fn anchor(heading: &str) -> String {
    let kept = heading
        .trim()
        .chars()
        .filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.take(100)
        .flat_map(char::to_lowercase)
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}

/// Hands out the slugs of one folder, so that no two names share one.
#[derive(Default)]
pub struct Slugs(HashSet<CompactString>);

impl Slugs {
    /// For a folder where the site has files of its own.
    pub fn reserving(names: &[&str]) -> Self {
        Self(names.iter().map(|&name| name.into()).collect())
    }

    /// The slug of `name`, with a suffix made from `name` when it is taken. A counter would move the page
    /// whenever another name was added.
    pub fn claim(&mut self, name: &str) -> CompactString {
        self.claim_with_ending(name, name, "")
    }

    /// The same with a [`file_slug`].
    pub fn claim_file(&mut self, name: &str) -> CompactString {
        let (stem, ending) = stem_and_ending(name);
        self.claim_with_ending(name, stem, &ending)
    }

    fn claim_with_ending(&mut self, name: &str, stem: &str, ending: &str) -> CompactString {
        let mut stem = slug(stem);
        while !self.0.insert(stem.clone() + ending) {
            stem = format_compact!("{stem}-{:06x}", xxh3_64(name.as_bytes()) >> 40);
        }
        stem + ending
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn keeps_names_readable() {
        for (name, expected) in [
            ("Bug 1715020", "bug-1715020"),
            ("1.2.3+r1", "1.2.3_r1"),
            ("@shop/Café", "shop-cafe"),
            ("../../etc", "etc"),
            ("CON.txt", "_con.txt"),
            ("...", "_"),
        ] {
            assert_eq!(slug(name), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::model::testing::seeded())]

        #[test]
        fn slugs_are_safe_and_distinct(names in prop::collection::hash_set("\\PC{0,6}|[aA./ -]{0,4}", 0..30)) {
            let mut slugs = Slugs::default();
            let claimed: HashSet<_> = names.iter().map(|name| slugs.claim(name)).collect();
            prop_assert_eq!(claimed.len(), names.len());
            let safe = crate::model::text::pattern!("^[a-z0-9_]([a-z0-9_.-]*[a-z0-9_])?$");
            prop_assert!(claimed.iter().all(|slug| safe.is_match(slug) && !slug.contains("..")), "{claimed:?}");
        }
    }
}
