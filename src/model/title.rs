//! What a change's title says about its kin: the words that survive a backport, and what it reverts.

use regex::Captures;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::notes::{RevertedTitle, Title};
use crate::model::reference::ForgeItem;
use crate::model::text::{pattern, truncate};

/// Titles are short. What is longer than this is no title, and is compared by its start.
const MAX_CHARS: usize = 400;
/// With fewer words after its scope, a title says too little without it.
const MIN_UNSCOPED_WORDS: usize = 3;
/// With fewer letters, the start of a title could be that of many.
const MIN_CUT_LETTERS: usize = 16;

/// `title` is the change's own words, and `line` has its keys and credits too.
pub fn read(title: &str, line: &str) -> Title {
    let (title, line) = (truncate(title, MAX_CHARS), truncate(line, 2 * MAX_CHARS));
    let landed_again = landed_again(&title);
    let words = without_tags(landed_again.unwrap_or(&title));
    let letters = letters(&words);
    let whole_key = xxh3_64(letters.as_bytes());
    let mut read = Title {
        key: whole_key,
        unscoped_key: without_scope(&words).map_or(whole_key, key),
        start_key: xxh3_64(&letters.as_bytes()[..letters.len().min(Title::START_BYTES)]),
        edge_keys: edge_keys(letters.as_bytes()),
        letters: letters.len().try_into().unwrap_or(u16::MAX),
        lands_again: landed_again.is_some(),
        words: words
            .split_whitespace()
            .count()
            .try_into()
            .unwrap_or(u8::MAX),
        ..Title::default()
    };
    // Few titles pass this quick test, and only those can match the slower rules.
    if pattern!(r"(?i-u:back[ -]?port|cherry|revert)|\[[^\]]*[0-9]\.[0-9]").is_match(&line) {
        read.backport_of = named_original(&line).map(Box::new);
        read.is_marked_backport = is_marked_backport(&line);
        read.reverts = reverted_title(&title).map(Box::new);
    }
    read
}

/// For a line that repeats the title of what it reverts, with the pull request of that.
pub fn of_revert(title: &str, pull_request: Option<ForgeItem>) -> Title {
    let quoted = format!("Revert \"{title}\"");
    let mut read = read(&quoted, &quoted);
    if let Some(reverted) = &mut read.reverts {
        reverted.pull_request = reverted.pull_request.take().or(pull_request);
    }
    read
}

/// What follows each tag such as `[release-1.2]` and each scope such as `chore(deps):` that a title opens with.
pub fn after_labels(title: &str) -> &str {
    let labels = pattern!(r"^\s*((\[[^\]]*\]|\([^)]*\)|[^\s:]+:)\s*)*").find(title);
    &title[labels.map_or(0, |it| it.end())..]
}

/// Whether two titles are the same apart from a scope or a tag before them, or from an end that a forge cut off.
pub fn is_same_bare_title(ours: &str, theirs: &str) -> bool {
    let [ours, theirs] = [ours, theirs].map(|title| {
        let words = without_tags(&truncate(title, MAX_CHARS));
        let bare = after_labels(&words).trim_end();
        (letters(bare), bare.ends_with('…') || bare.ends_with("..."))
    });
    let is_start_of = |(short, is_cut): &(String, bool), (long, _): &(String, bool)| {
        *is_cut && short.len() >= MIN_CUT_LETTERS && long.starts_with(short)
    };
    (ours.0 == theirs.0 && !ours.0.is_empty())
        || is_start_of(&ours, &theirs)
        || is_start_of(&theirs, &ours)
}

/// A title as letters and digits alone, without keys and branch tags.
pub fn comparable(title: &str) -> String {
    letters(&without_tags(title))
}

/// The same, word by word.
pub fn title_words(title: &str) -> Vec<String> {
    let words = without_tags(&truncate(title, MAX_CHARS));
    let words = words.split_whitespace().map(letters);
    words.filter(|word| !word.is_empty()).collect()
}

fn edge_keys(letters: &[u8]) -> [u32; 2] {
    let length = letters.len().min(Title::EDGE_BYTES);
    [&letters[..length], &letters[letters.len() - length..]].map(|edge| xxh3_64(edge) as u32)
}

/// The title of the change that `Reapply "…"` or `Reland: …` lands again.
fn landed_again(title: &str) -> Option<&str> {
    let opening = pattern!(r#"(?i-u)^(re-?apply|re-?land|un-?revert)(: *| +")"#).find(title)?;
    Some(&title[opening.end()..])
}

fn without_scope(words: &str) -> Option<&str> {
    let (_, rest) = words.rsplit_once(": ")?;
    if rest.split_whitespace().count() >= MIN_UNSCOPED_WORDS {
        Some(rest)
    } else {
        None
    }
}

/// The pull request in "backport of #123" or "cherry-pick https://…/pull/123".
fn named_original(line: &str) -> Option<ForgeItem> {
    let found = pattern!(
        r"(?ix)
        \b ( back-?port(s|ed)? | cherry[-\ ]?pick(s|ed)? ) ( \ of | \ from )? :? \  ( pr\  | pull\ request\  )?
        ( \S+/pull/ | (?<sigil> [\#!] ) ) (?<number> [0-9]+ )"
    )
    .captures(line)?;
    pull_request(&found)
}

/// Whether a line calls itself a backport, by that word or by a tag such as `[release-4.15]`.
fn is_marked_backport(line: &str) -> bool {
    pattern!(r"(?i)back-?port|cherry[- ]?pick|^\[[\w -]*[0-9]\.[0-9][\w.]*\]").is_match(line)
}

/// What a title reverts, if it begins with that word after any keys, tags and scope.
fn reverted_title(title: &str) -> Option<RevertedTitle> {
    let found = pattern!(
        r#"(?ix)
        ^ ( [^"]*? [:\])-] \ ? | [A-Z]+-[0-9]+ \  )??
        revert(s|ed)? \b :? (\ of)?
        ( \  ( pr\  | pull\ request\  )? ( https\S+/pull/ | (?<sigil> [\#!] ) ) (?<number> [0-9]+ ) )?
        :? \ ? (?<rest> .* )"#
    )
    .captures(title)?;
    let rest = found["rest"].replace("\\\"", "\"");
    let quoted = unquoted(&rest);
    Some(RevertedTitle {
        pull_request: pull_request(&found).or_else(|| number_in_subject(quoted)),
        key: key(&without_tags(quoted)),
        is_a_title: quoted.len() < rest.len(),
        quoted: quoted.to_owned(),
    })
}

/// What stands between the opening quote and the last one.
fn unquoted(text: &str) -> &str {
    let Some(inner) = text.strip_prefix(['"', '“', '\'']) else {
        return text;
    };
    inner
        .rsplit_once(['"', '”', '\''])
        .map_or(inner, |(quoted, _)| quoted)
}

/// Git quotes the subject of a merge or a squash, and both hold the pull request's number.
fn number_in_subject(subject: &str) -> Option<ForgeItem> {
    let (_, [number]) = pattern!(r"^Merge pull request #([0-9]+)|\(#([0-9]+)\)$")
        .captures(subject)?
        .extract();
    Some(ForgeItem::bare(number.parse().ok()?))
}

fn pull_request(found: &Captures) -> Option<ForgeItem> {
    let number = found.name("number")?.as_str().parse().ok()?;
    let is_merge_request = found
        .name("sigil")
        .is_some_and(|sigil| sigil.as_str() == "!");
    Some(ForgeItem {
        is_merge_request,
        ..ForgeItem::bare(number)
    })
}

/// Takes out what a backport adds or changes: keys, branch tags, numbers of pull requests, a commit type.
fn without_tags(title: &str) -> String {
    let tags = pattern!(
        r"(?x-u)
          \[ [\w\ .:/-]* [0-9]\.[0-9] [\w\ .:/-]* \]                  # [release-4.15]
        | (?i: \[ (main|master|backport) \] )
        | (?i: \( (manual\ |release-)? ([0-9.]+\ )? (backport|cherry[-\ ]?pick) [\w\ .\#!-]* \) )
        | (?i: \b (automated\ |manual\ )? (back-?port|cherry[-\ ]?pick) (ed)? (\ of|\ from)? (\ \#[0-9]+)? :? )
        | (?i: \b release[-\ ] [0-9]+\.[0-9]+ [:,]? )
        | ^ v?[0-9]+\.[0-9]+ (\.[xz])? [:\ ]                          # 4.15.z:
        | \b (?i:bug\ )? [A-Z][A-Z0-9]+ - [0-9]+ (-[0-9]+)? \b :?     # SHOP-7:
        | (?i: \b (bugs?|bz|rhbz) [\ \#]* [0-9]{4,} :? | \b no-(jira|issue) \b :? | \b ocpbugs-[0-9]+ :? )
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn titles_that_are_the_same_apart_from_tags() {
        check_rule(
            |title| comparable(title) == "keepthebasket",
            &[
                "[release-4.15] SHOP-7: Keep the basket (#12)",
                "Automated cherry pick of #1: fix(cart): keep the basket",
            ],
            &["CVE-2024-1000: Keep the basket", "cart: keep the basket"],
        );
    }

    #[test]
    fn titles_that_are_the_same_apart_from_a_scope_or_a_cut_end() {
        check_rule(
            |title| is_same_bare_title(title, "[till] Check the length of a coupon"),
            &[
                "feat(till)!: check the length of a coupon (#3)",
                "(api) Check the length of a cou…",
            ],
            &["Check the…", "Check the length of a cou"],
        );
    }

    #[test]
    fn titles_that_name_their_original() {
        let takes = [
            "Keep it (backport of #12)",
            "Cherry-pick https://github.com/a/b/pull/12",
        ];
        check_rule(
            |line| named_original(line).is_some_and(|it| it.number == 12),
            &takes,
            &["Backport the fix (#12)"],
        );
    }

    #[test]
    fn titles_that_land_a_change_again() {
        check_rule(
            |title| landed_again(title).is_some_and(|it| comparable(it) == "keepit"),
            &["Reapply \"Keep it\"", "reland: keep it"],
            &["Reapply keep it", "Keep it"],
        );
    }

    #[test]
    fn reverts() {
        let takes = [
            "Revert \"Keep it\"",
            "SHOP-7: [4.15] revert #12",
            "cart: Reverts 'Keep it (#12)'",
        ];
        check_rule(
            |title| reverted_title(title).is_some(),
            &takes,
            &["Do not revert prices", "Revertible carts"],
        );
    }
}
