//! Finds what a run of text or a link refers to.

mod keys;

use std::collections::BTreeSet;
use std::ops::Range;

pub use self::keys::{STANDARDS, may_be_issue, points_elsewhere};
use crate::model::config::Tracker;
use crate::model::notes::{Mention, Role};
use crate::model::reference::{
    ADVISORY, ForgePage, Reference, Repository, is_placeholder, is_web_url,
};
use crate::model::text::{last_bytes, pattern};

/// How far back the start of a name in code is looked for.
const MAX_NAME_BYTES: usize = 80;

pub enum Found<'a> {
    Url(&'a str),
    /// `www.example.org` or `ada@example.org`, with the scheme that it lacks.
    BareUrl(&'static str),
    Mention(Mention),
    Author(&'a str),
    Emoji(&'static str),
    Version(&'a str),
}

/// Everything of note in `text`, in order and without overlaps.
pub fn scan<'a>(text: &'a str, trackers: &[Tracker]) -> Vec<(Range<usize>, Found<'a>)> {
    let candidates = pattern!(&format!(
        r"(?x-u)
          (?: https?:// | www\.[\w-]+\. ) (?u: [^\s<>\p{{Cc}}\u{{2010}}-\u{{2027}}\u{{3000}}-\u{{303f}}\u{{ff00}}-\u{{ffef}}] )+
        | [\w.+-]+ @ [A-Za-z][\w-]* (?: \.[\w-]+ )* \. [A-Za-z]{{2,}}    # an e-mail address
        | (?i: {ADVISORY} )
        | (?i: lp | launchpad | debian ) :? \ ? \# [0-9]+
        | (?i: gh ) \# [0-9]+
        | (?i: (?:rh)?bz | (?:rh)?bugs? | bugzilla ) [\ \#:]{{0,2}} [0-9]+    # Bug 1715020
        | [A-Za-z][A-Za-z0-9_]+ - [0-9]+                             # SHOP-7
        | (?: [\w.-]+ (?: / [\w.-]+ )+ )? [\#!] [0-9]+                      # acme/cart#12
        | @ [A-Za-z0-9][\w-]* (?: \[bot\] )?
        | : [a-z0-9_+-]+ :                                           # an emoji
        | (?: in | since | version | release | Changelog: | \.\. ) \ ?
          v? [0-9]+ \. [0-9]+ \. [0-9]+ (?: [-+.]? [0-9A-Za-z]+ )*"
    ));
    let built_in = candidates
        .find_iter(text)
        .filter_map(|candidate| classify(text, candidate.range()));
    if trackers.is_empty() {
        return built_in.collect();
    }
    // A configured tracker outranks the built-in shapes, so its matches go first among equals.
    let mut found: Vec<_> = trackers
        .iter()
        .flat_map(|tracker| configured_keys(text, tracker))
        .chain(built_in)
        .collect();
    found.sort_by_key(|(range, _)| range.start);
    found.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
    found
}

fn configured_keys<'a>(
    text: &'a str,
    tracker: &Tracker,
) -> impl Iterator<Item = (Range<usize>, Found<'a>)> {
    let keys = tracker
        .pattern
        .find_iter(text)
        .filter(|key| !key.is_empty() && stands_alone(text, &key.range()));
    keys.map(|key| {
        let reference =
            reference_in(key.as_str()).unwrap_or_else(|| Reference::Ticket(key.as_str().into()));
        let url = tracker.url_of(key.as_str()).map(String::into_boxed_str);
        (
            key.range(),
            Found::Mention(Mention {
                reference,
                url,
                role: Role::Issue,
            }),
        )
    })
}

/// What a candidate is, and which part of it.
fn classify(text: &str, range: Range<usize>) -> Option<(Range<usize>, Found<'_>)> {
    let (before, word, after) = (
        &text[..range.start],
        &text[range.clone()],
        &text[range.end..],
    );
    if is_web_url(word) {
        let url = without_closing_punctuation(word);
        return Some((range.start..range.start + url.len(), Found::Url(url)));
    }
    if let Some(scheme) = missing_scheme(word) {
        let range = range.start..range.start + without_closing_punctuation(word).len();
        let is_alone = stands_alone(text, &range) && !before.ends_with('/');
        return if is_alone {
            Some((range, Found::BareUrl(scheme)))
        } else {
            None
        };
    }
    if word.starts_with(':') {
        let emoji = emojis::get_by_shortcode(word.trim_matches(':'))?.as_str();
        return if is_inside_name(before, after) {
            None
        } else {
            Some((range, Found::Emoji(emoji)))
        };
    }
    if !word.contains('/')
        && let Some(version) = pattern!(r"v?[0-9]+\.[0-9]+\.[0-9].*").find(word)
    {
        if !word.starts_with('.') && !stands_alone(text, &range) {
            return None;
        }
        return Some((
            range.start + version.start()..range.end,
            Found::Version(version.as_str()),
        ));
    }
    let follows_its_name = word.starts_with('#')
        && pattern!(r"(?i)\b(pr|issue)$").is_match(last_bytes(before, " issue".len()));
    if !follows_its_name && !stands_alone(text, &range) {
        return None;
    }
    match word.strip_prefix('@') {
        // The scope of a package, as in `@acme/cart`.
        Some(_) if after.starts_with('/') => None,
        Some(name) => Some((range, Found::Author(name))),
        None => Some((range, Found::Mention(keys::mention(word, before, after)?))),
    }
}

fn missing_scheme(word: &str) -> Option<&'static str> {
    match word.find('@') {
        Some(1..) if !word.contains('/') => Some("mailto:"),
        _ if word.starts_with("www.") => Some("http://"),
        _ => None,
    }
}

/// Whether `:bug:` or `:100:` is part of `std::bug::report` or `12:100:5`. An emoji may follow a word or another.
fn is_inside_name(before: &str, after: &str) -> bool {
    let follows_scope =
        pattern!(r"(^|[^:\w])\w+(::\w+)*:$").is_match(last_bytes(before, MAX_NAME_BYTES));
    let touches = |text: Option<char>| text.is_some_and(|c| c.is_ascii_alphanumeric());
    follows_scope || (touches(before.chars().next_back()) && touches(after.chars().next()))
}

/// The reference that the whole of `text` is, as a key or as a URL.
pub fn reference_in(text: &str) -> Option<Reference> {
    let (range, found) = scan(text, &[]).pop()?;
    match found {
        _ if range.len() < text.len() => None,
        Found::Mention(mention) => Some(mention.reference),
        Found::Url(url) => Some(mention_in_url(url)?.reference),
        _ => None,
    }
}

/// The advisories whose ids stand in plain text.
pub fn advisories_in(text: &str) -> BTreeSet<Reference> {
    let ids = pattern!(&format!(r"(?ix-u) \b (?: {ADVISORY} ) \b")).find_iter(text);
    ids.filter(|id| !is_placeholder(id.as_str()))
        .map(|id| Reference::advisory(id.as_str()))
        .collect()
}

/// What a link refers to. Where its label and its URL disagree, the URL is right.
pub fn mention_in_link(label: &str, url: &str) -> Option<Mention> {
    if let Some(mention) = mention_in_url(url) {
        return Some(mention);
    }
    // GitLab's changelogs link to a short reference: `[merge request](acme/shop!24)`.
    if pattern!(r"^[\w-]+(/[\w-]+)+[!#][0-9]+$").is_match(url) {
        let role = if url.contains('!') {
            Role::PullRequest
        } else {
            Role::Issue
        };
        return Some(Mention {
            reference: reference_in(url)?,
            url: None,
            role,
        });
    }
    let reference = reference_in(label.trim_matches(['(', ')', '[', ']', ' ']))?;
    if !is_web_url(url) || !is_page_of(&reference, url) {
        return None;
    }
    Some(Mention {
        reference,
        url: Some(url.into()),
        role: Role::Issue,
    })
}

/// Whether a URL of no known shape is the page of the key that labels it.
fn is_page_of(reference: &Reference, url: &str) -> bool {
    match reference {
        Reference::Advisory(_) => true,
        Reference::Ticket(key) => {
            let number = key.rsplit('-').next().unwrap_or_default();
            url.to_ascii_uppercase().contains(key.as_str())
                || (may_be_issue(reference) && url.ends_with(number))
        }
        Reference::Bug { number, .. } => url.contains(&number.to_string()),
        Reference::Forge(_) => false,
    }
}

fn mention_in_url(url: &str) -> Option<Mention> {
    let (item, role) = match Repository::locate(url) {
        Some((repository, ForgePage::PullRequest(number))) => {
            (repository.pull_request(number), Role::PullRequest)
        }
        Some((repository, ForgePage::Issue(number))) => (repository.issue(number), Role::Issue),
        _ => return mention_in_tracker_url(url),
    };
    let usual = match role {
        Role::PullRequest => item.pull_request_url(),
        _ => item.issue_url(),
    };
    // On a forge that is not known yet, the usual URL may still change.
    let is_known = item
        .repository
        .as_ref()
        .is_some_and(|it| it.forge().is_some());
    let url = if is_known && usual.as_deref() == Some(url) {
        None
    } else {
        Some(url.into())
    };
    Some(Mention {
        reference: Reference::Forge(item),
        url,
        role,
    })
}

fn mention_in_tracker_url(url: &str) -> Option<Mention> {
    let reference = Reference::from_tracker_url(url)?;
    // `oc` links the start of a CVE id as if it were a ticket.
    if matches!(reference.ticket_parts(), Some(("CVE", _))) {
        return None;
    }
    Some(Mention {
        reference,
        url: Some(url.into()),
        role: Role::Issue,
    })
}

/// Whether a range is a word of its own, and no part of a longer one or of an entity such as `&#39;`.
fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    !text[..range.start].ends_with(|c| is_in_word(c) || c == '&')
        && !text[range.end..].starts_with(is_in_word)
}

/// The full stop after a URL belongs to the sentence, and so does a bracket that the URL did not open.
fn without_closing_punctuation(mut url: &str) -> &str {
    let mut unopened = url
        .matches(')')
        .count()
        .saturating_sub(url.matches('(').count());
    loop {
        url = url.trim_end_matches(['.', ',', ':', ';', '!', '?', '"', '\'', '*', '_', ']', '`']);
        match url.strip_suffix(')') {
            Some(shorter) if unopened > 0 => (url, unopened) = (shorter, unopened - 1),
            _ => return url,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn references_in_text() {
        let has_mention = |text: &str| {
            scan(text, &[])
                .iter()
                .any(|(_, found)| matches!(found, Found::Mention(_)))
        };
        check_rule(
            has_mention,
            &["see (#12).", "PR#12", "SHOP-7,"],
            &["&#39;", "page#12", "SHOP-7b", "UTF-8"],
        );
    }

    #[test]
    fn a_url_ends_before_the_punctuation_of_its_sentence() {
        assert_eq!(
            without_closing_punctuation("https://a.example/b_(c))."),
            "https://a.example/b_(c)"
        );
    }

    #[test]
    fn a_label_names_the_page_that_it_links_to() {
        let takes = [
            "https://t.example/shop-7/title",
            "https://t.example/view?id=7",
        ];
        check_rule(
            |url| mention_in_link("SHOP-7", url).is_some(),
            &takes,
            &["https://t.example/guide", "shop-7.md"],
        );
    }
}
