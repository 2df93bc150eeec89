//! Finds what a run of text or a link refers to.

use std::ops::Range;

use crate::config::Tracker;
use crate::notes::{Evidence, Mention};
use crate::reference::{ADVISORY, ForgeItem, ForgePage, Reference, Repository, is_web_address};
use crate::text::{pattern, strip_prefix_ignore_case};

/// Prefixes of names that look like keys, such as `UTF-8`. They are issues only when linked or configured.
const STANDARDS: &str = "AES AGPL ARM ASN BSD CRC CVE CWE DNS ECMA ED EIP ES FIPS GPL HMAC HTTP IEC IEEE IPV ISO JDK JEP JSR KEP LGPL MD \
    MPL PBKDF PEP PKCS RFC RHEL RSA SHA SHA2 SHA3 SSL TLS UCS USB UTC UTF WIN X86";

pub enum Found<'a> {
    Url(&'a str),
    Mention(Mention),
    Author(&'a str),
    Emoji(&'static str),
    Version(&'a str),
}

/// Everything of note in `text`, in order and without overlaps.
pub fn scan<'a>(text: &'a str, trackers: &[Tracker]) -> Vec<(Range<usize>, Found<'a>)> {
    let candidates = pattern!(&format!(
        r#"(?x-u)
          https?://[!-;=?-~]+ | (?i:{ADVISORY}) | (?i:(?:rh)?bz|bugs?|bugzilla)[\ \#:]{{0,2}}[0-9]+
        | [A-Za-z][A-Za-z0-9_]+-[0-9]+ | (?:[\w.-]+/[\w.-]+)?[\#!][0-9]+ | @[A-Za-z0-9][\w-]*(?:\[bot\])? | :[a-z0-9_+-]+:
        | (?:in|since|version|release|Changelog:|\.\.)\ ?v?[0-9]+\.[0-9]+\.[0-9]+(?:[-+.]?[0-9A-Za-z]+)*"#
    ));
    let mut found: Vec<_> = candidates
        .find_iter(text)
        .filter_map(|candidate| classify(text, candidate.range()))
        .collect();
    if !trackers.is_empty() {
        // A configured tracker outranks the built-in shapes, so its matches go first among equals.
        let configured = trackers.iter().flat_map(|tracker| {
            tracker
                .pattern
                .find_iter(text)
                .map(move |key| (tracker, key))
        });
        let configured = configured
            .filter(|(_, key)| !key.is_empty() && stands_alone(text, &key.range()))
            .map(|(tracker, key)| {
                let reference = reference_in(key.as_str())
                    .unwrap_or_else(|| Reference::Ticket(key.as_str().into()));
                let url = tracker.url_of(key.as_str()).map(String::into_boxed_str);
                (
                    key.range(),
                    Found::Mention(Mention {
                        reference,
                        url,
                        evidence: Evidence::Issue,
                    }),
                )
            });
        found.splice(0..0, configured);
        found.sort_by_key(|(range, _)| range.start);
        found.dedup_by(|next, kept| next.0.start < kept.0.end);
    }
    found
}

/// The reference that the whole of `text` is, as a key or as a URL.
pub fn reference_in(text: &str) -> Option<Reference> {
    match scan(text, &[])
        .pop()
        .filter(|(range, _)| range.len() == text.len())?
        .1
    {
        Found::Mention(mention) => Some(mention.reference),
        Found::Url(url) => Some(mention_in_url(url)?.reference),
        _ => None,
    }
}

/// What a link refers to. Where its label and its URL disagree, the URL is right.
pub fn mention_in_link(label: &str, url: &str) -> Option<Mention> {
    mention_in_url(url).or_else(|| {
        let reference = reference_in(label.trim_matches(['(', ')', '[', ']', ' ']))?;
        let is_its_page = match &reference {
            Reference::Advisory(_) => true,
            Reference::Ticket(key) => {
                url.to_ascii_uppercase().contains(key.as_str())
                    || (may_be_issue(&reference) && url.ends_with(key.rsplit('-').next()?))
            }
            Reference::Bug(number) => url.contains(&number.to_string()),
            Reference::Forge(_) => false,
        };
        (is_its_page && is_web_address(url)).then(|| Mention {
            reference,
            url: Some(url.into()),
            evidence: Evidence::Issue,
        })
    })
}

fn mention_in_url(url: &str) -> Option<Mention> {
    let (item, evidence) = match Repository::locate(url) {
        Some((repository, ForgePage::PullRequest(number))) => {
            (repository.pull_request(number), Evidence::PullRequest)
        }
        Some((repository, ForgePage::Issue(number))) => (repository.issue(number), Evidence::Issue),
        _ => {
            let reference = Reference::from_tracker_url(url)
                .filter(|it| it.ticket_parts().is_none_or(|(prefix, _)| prefix != "CVE"))?;
            return Some(Mention {
                reference,
                url: Some(url.into()),
                evidence: Evidence::Issue,
            });
        }
    };
    // Only a link to a place inside the page, such as a comment, says more than the reference does.
    let is_deep = url.contains('#') || url.ends_with("/files");
    Some(Mention {
        reference: Reference::Forge(item),
        url: is_deep.then(|| url.into()),
        evidence,
    })
}

/// False for the name of a standard that only looks like a key.
pub fn may_be_issue(reference: &Reference) -> bool {
    reference
        .ticket_parts()
        .is_none_or(|(prefix, _)| !STANDARDS.split(' ').any(|standard| standard == prefix))
}

fn classify(text: &str, range: Range<usize>) -> Option<(Range<usize>, Found<'_>)> {
    let (before, word, after) = (
        &text[..range.start],
        &text[range.clone()],
        &text[range.end..],
    );
    if word.starts_with("http") && word.contains("://") {
        let url = without_closing_punctuation(word);
        return Some((range.start..range.start + url.len(), Found::Url(url)));
    }
    if word.starts_with(':') {
        return Some((
            range,
            Found::Emoji(emojis::get_by_shortcode(word.trim_matches(':'))?.as_str()),
        ));
    }
    if let Some(version) = pattern!(r"v?[0-9]+\.[0-9]+\.[0-9].*")
        .find(word)
        .filter(|_| !word.contains('/'))
    {
        let is_word = word.starts_with('.') || stands_alone(text, &range);
        return is_word.then(|| {
            (
                range.start + version.start()..range.end,
                Found::Version(version.as_str()),
            )
        });
    }
    let is_numbered =
        word.starts_with('#') && pattern!(r"(?i)\b(pr|issue)$").is_match(last_words(before));
    if !is_numbered && !stands_alone(text, &range) {
        return None;
    }
    let found = match word.strip_prefix('@') {
        Some(_) if after.starts_with('/') => return None,
        Some(name) => Found::Author(name),
        None => Found::Mention(mention(word, before, after)?),
    };
    Some((range, found))
}

fn mention(word: &str, before: &str, after: &str) -> Option<Mention> {
    let digits = word.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let (head, number) = (&word[..digits], word[digits..].parse::<u64>().ok());
    let bare = |reference, evidence| {
        Some(Mention {
            reference,
            url: None,
            evidence,
        })
    };
    if pattern!(&format!("^(?i-u:{ADVISORY})$")).is_match(word) {
        return bare(Reference::advisory(word), Evidence::Issue);
    }
    let number = number.filter(|&number| number > 0)?;
    // "RHEL-8.4" and "#1.2" are names with a version.
    if pattern!(r"^[-.][0-9]").is_match(after) {
        return None;
    }
    if !head.contains(['/', '-'])
        && strip_prefix_ignore_case(head, "b")
            .or(strip_prefix_ignore_case(head, "r"))
            .is_some()
    {
        return match (
            head.to_ascii_lowercase().starts_with("bug") && head.ends_with('#'),
            number,
        ) {
            (true, ..100_000) => bare(
                Reference::Forge(ForgeItem {
                    repository: None,
                    number,
                    is_merge_request: false,
                }),
                Evidence::Issue,
            ),
            (_, 10_000..) => bare(Reference::Bug(number), Evidence::Issue),
            _ => bare(Reference::Bug(number), Evidence::Shape),
        };
    }
    if let Some(prefix) = head
        .strip_suffix('-')
        .filter(|prefix| !prefix.eq_ignore_ascii_case("gh"))
    {
        // Lower case is how names such as etcd-0 and release-4 are written, so it takes a long number to be a key.
        let is_upper_case = !prefix.contains(|c: char| c.is_ascii_lowercase());
        let reference =
            Reference::Ticket(compact_str::CompactString::from(word).to_ascii_uppercase());
        return ((is_upper_case || number >= 100) && may_be_issue(&reference))
            .then(|| bare(reference, Evidence::Shape))?;
    }
    let path = head
        .strip_suffix(['#', '!'])
        .filter(|path| !path.is_empty());
    let is_merge_request = head.ends_with('!');
    let context = last_words(before);
    let evidence = match () {
        () if is_merge_request
            || crate::parse::title::points_elsewhere(before)
            || pattern!(r"(?i)\b(prs?|pull request|mr):? ?$").is_match(context) =>
        {
            Evidence::PullRequest
        }
        () if pattern!(r"(?i)\b(fix(e[sd])?|close[sd]?|resolve[sd]?|issues?|see|refs?):? ?$")
            .is_match(context) =>
        {
            Evidence::Issue
        }
        () => Evidence::Shape,
    };
    let repository = match path {
        Some(path) if is_merge_request => {
            Some(Repository::parse(&format!("https://gitlab.com/{path}"))?)
        }
        Some(path) => Some(Repository::parse(path)?),
        None => None,
    };
    bare(
        Reference::Forge(ForgeItem {
            repository,
            number,
            is_merge_request,
        }),
        evidence,
    )
}

fn last_words(text: &str) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(20))..]
}

fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    !text[..range.start].ends_with(|c| is_word(c) || c == '&')
        && !text[range.end..].starts_with(is_word)
}

/// The full stop after a URL belongs to the sentence, and so does a bracket that the URL did not open.
fn without_closing_punctuation(mut url: &str) -> &str {
    let mut unopened = url
        .matches(')')
        .count()
        .saturating_sub(url.matches('(').count());
    loop {
        url = url.trim_end_matches(['.', ',', ':', ';', '!', '?', '"', '\'', '*', '_', ']', '`']);
        match url.strip_suffix(')').filter(|_| unopened > 0) {
            Some(shorter) => (url, unopened) = (shorter, unopened - 1),
            None => return url,
        }
    }
}
