//! What a change's title says about its kin: the words that survive a backport, and what it reverts.

use xxhash_rust::xxh3::xxh3_64;

use crate::notes::{Reverts, Title};
use crate::reference::ForgeItem;
use crate::text::{pattern, truncate};

/// Titles are short. What is longer than this is no title, and is compared by its start.
const MAX_LENGTH: usize = 400;

/// `title` is the change's own words, and `line` has its keys and credits too.
pub fn read(title: &str, line: &str) -> Title {
    let (title, line) = (truncate(title, MAX_LENGTH), truncate(line, 2 * MAX_LENGTH));
    let words = without_tags(&title);
    let unscoped = words
        .rsplit_once(": ")
        .map(|(_, rest)| rest)
        .filter(|rest| rest.split_whitespace().nth(2).is_some());
    let letters = letters(&words);
    let whole = xxh3_64(letters.as_bytes());
    let mut read = Title {
        key: whole,
        unscoped_key: unscoped.map_or(whole, key),
        start_key: xxh3_64(&letters.as_bytes()[..letters.len().min(Title::START)]),
        words: words
            .split_whitespace()
            .count()
            .try_into()
            .unwrap_or(u8::MAX),
        ..Title::default()
    };
    if pattern!(r"(?i-u:back[ -]?port|cherry|revert)|\[[^\]]*[0-9]\.[0-9]").is_match(&line) {
        let explicit = pattern!(
            r"(?i)\b(?:back-?port(?:s|ed)?|cherry[- ]?pick(?:s|ed)?)(?: of| from)?:? (?:pr |pull request )?(?:\S+/pull/|([#!]))([0-9]+)"
        );
        read.backport_of = explicit
            .captures(&line)
            .and_then(|found| item(found.get(1), &found[2]))
            .map(Box::new);
        read.is_marked_backport =
            pattern!(r"(?i)back-?port|cherry[- ]?pick|^\[[\w -]*[0-9]\.[0-9][\w.]*\]")
                .is_match(&line);
        read.reverts = reverts(&title).map(Box::new);
    }
    read
}

/// A title as letters and digits alone, without keys and branch tags.
pub fn comparable(title: &str) -> String {
    letters(&without_tags(title))
}

/// Whether the reference that follows `before` is another change, not the pull request of this one.
pub fn points_elsewhere(before: &str) -> bool {
    let end = &before[before.floor_char_boundary(before.len().saturating_sub(40))..];
    pattern!(r"(?i)\b(back-?port(s|ed)?|cherry[- ]?pick(s|ed)?|revert(s|ed)?|follow-?up|introduced|broken|caused)( of| from| to| in| by)?:? (pr |pull request )?$").is_match(end)
}

fn reverts(title: &str) -> Option<Reverts> {
    let opening = pattern!(
        r#"(?i)^(?:[^"]*?[:\]-] ?|[A-Z]+-[0-9]+ )??revert(?:s|ed)?\b:?(?: of)?(?: (?:pr |pull request )?(?:https\S+/pull/|([#!]))([0-9]+))?:? ?(.*)"#
    );
    let found = opening.captures(title)?;
    let rest = found[3].replace("\\\"", "\"");
    let quoted = rest
        .strip_prefix(['"', '“', '\''])
        .map_or(&rest[..], |inner| {
            inner.rsplit_once(['"', '”', '\'']).map_or(inner, |it| it.0)
        });
    // Git quotes the subject of a merge or a squash, and both hold the pull request's number.
    let merged = pattern!(r"^Merge pull request #([0-9]+)|\(#([0-9]+)\)$").captures(quoted);
    let number = found
        .get(2)
        .or_else(|| merged.as_ref()?.iter().skip(1).flatten().next());
    Some(Reverts {
        pull_request: number.and_then(|number| item(found.get(1), number.as_str())),
        title_key: key(&without_tags(quoted)),
        quoted: quoted.to_owned(),
    })
}

fn item(sigil: Option<regex::Match>, number: &str) -> Option<ForgeItem> {
    Some(ForgeItem {
        repository: None,
        number: number.parse().ok()?,
        is_merge_request: sigil.is_some_and(|it| it.as_str() == "!"),
    })
}

/// Takes out what a backport adds or changes: keys, branch tags, numbers of pull requests, a commit type.
fn without_tags(title: &str) -> String {
    let tags = pattern!(
        r"(?x-u)
          \[ [\w\ .:/-]* [0-9]\.[0-9] [\w\ .:/-]* \] | (?i: \[ (main|master|backport) \] )
        | (?i: \( (manual\ |release-)? ([0-9.]+\ )? (backport|cherry[-\ ]?pick) [\w\ .\#!-]* \) )
        | (?i: \b (automated\ |manual\ )? (back-?port|cherry[-\ ]?pick) (ed)? (\ of|\ from)? (\ \#[0-9]+)? :? )
        | (?i: \b release[-\ ] [0-9]+\.[0-9]+ [:,]? ) | ^ v?[0-9]+\.[0-9]+ (\.[xz])? [:\ ]
        | \b (?i:bug\ )? (?:[A-Z][A-Z0-9]+) - [0-9]+ (-[0-9]+)? \b :? | (?i: \b (bugs?|bz|rhbz) [\ \#]* [0-9]{4,} :? | \b no-(jira|issue) \b :? | \b ocpbugs-[0-9]+ :? )
        | \(? [\#!] [0-9]+ \)?
        | (?i: \b (fix|feat|chore|bug) (\([\w/-]+\))? :\  )"
    );
    let mut words = String::with_capacity(title.len());
    let mut done = 0;
    // An advisory tells two titles apart, where a tracker's key does not.
    for tag in tags
        .find_iter(title)
        .filter(|tag| !tag.as_str().starts_with("CVE-"))
    {
        words.push_str(&title[done..tag.start()]);
        done = tag.end();
    }
    words + &title[done..]
}

fn letters(words: &str) -> String {
    let mut letters = words.to_lowercase();
    letters.retain(char::is_alphanumeric);
    letters
}

fn key(words: &str) -> u64 {
    xxh3_64(letters(words).as_bytes())
}
