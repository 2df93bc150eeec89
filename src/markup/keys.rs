//! Tells what a word with the shape of a key is, from the words around it.

use compact_str::CompactString;

use crate::notes::{Mention, Role};
use crate::reference::{ADVISORY, ForgeItem, Reference, Repository};
use crate::text::{last_bytes, pattern};

/// Prefixes of names that look like keys, such as `UTF-8`. They are issues only when linked or configured.
const STANDARDS: &str = "AES AGPL ARM ASN BSD CRC CVE CWE DNS ECMA ED EIP ES FIPS GPL HMAC HTTP IEC IEEE IPV \
    ISO JDK JEP JSR KEP LGPL MD MPL PBKDF PEP PKCS RFC RHEL RSA SHA SHA2 SHA3 SSL TLS UCS USB UTC UTF WIN X86";

/// Below this, "bug #12" is an issue of the forge.
const LEAST_HASHED_BUGZILLA_ID: u64 = 100_000;
/// Below this, "bug 12" may be no more than a count.
const LEAST_CERTAIN_BUGZILLA_ID: u64 = 10_000;
/// Lower case is how names such as etcd-0 and release-4 are written, so it takes a long number to be a key.
const LEAST_LOWER_CASE_KEY: u64 = 100;
/// Enough of the text before a number for the words that say what it is.
const CONTEXT_BYTES: usize = 40;

/// `word` ends in a number, and stands between `before` and `after`.
pub fn mention(word: &str, before: &str, after: &str) -> Option<Mention> {
    if pattern!(&format!("^(?i-u:{ADVISORY})$")).is_match(word) {
        return Some(unlinked(Reference::advisory(word), Role::Issue));
    }
    let head = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = word[head.len()..].parse().ok()?;
    // "RHEL-8.4" and "#1.2" are names with a version.
    if number == 0 || pattern!(r"^[-.][0-9]").is_match(after) {
        return None;
    }
    if pattern!(r"^[bBrR][^/-]*$").is_match(head) {
        return Some(bug(head, number));
    }
    match head.strip_suffix('-') {
        Some(prefix) if !prefix.eq_ignore_ascii_case("gh") => ticket(word, number),
        _ => forge_item(head, number, before),
    }
}

fn unlinked(reference: Reference, role: Role) -> Mention {
    Mention {
        reference,
        url: None,
        role,
    }
}

/// `Bug 1715020`, `rhbz#1715020`, `bug #12`.
fn bug(head: &str, number: u64) -> Mention {
    if pattern!(r"(?i)^bug.*#$").is_match(head) && number < LEAST_HASHED_BUGZILLA_ID {
        return unlinked(Reference::Forge(ForgeItem::bare(number)), Role::Issue);
    }
    let role = if number >= LEAST_CERTAIN_BUGZILLA_ID {
        Role::Issue
    } else {
        Role::Unknown
    };
    unlinked(Reference::Bug(number), role)
}

/// `SHOP-7`.
fn ticket(word: &str, number: u64) -> Option<Mention> {
    let has_lower_case = word.contains(|c: char| c.is_ascii_lowercase());
    let reference = Reference::Ticket(CompactString::from(word).to_ascii_uppercase());
    if (has_lower_case && number < LEAST_LOWER_CASE_KEY) || !may_be_issue(&reference) {
        return None;
    }
    Some(unlinked(reference, Role::Unknown))
}

/// `#12`, `!12`, `gh-12`, `acme/cart#12`.
fn forge_item(head: &str, number: u64, before: &str) -> Option<Mention> {
    let is_merge_request = head.ends_with('!');
    let repository = match head.strip_suffix(['#', '!']) {
        None | Some("") => None,
        Some(path) if is_merge_request => {
            Some(Repository::parse(&format!("https://gitlab.com/{path}"))?)
        }
        Some(path) => Some(Repository::parse(path)?),
    };
    let role = if is_merge_request {
        Role::PullRequest
    } else {
        role_after(before)
    };
    Some(unlinked(
        Reference::Forge(ForgeItem {
            repository,
            number,
            is_merge_request,
        }),
        role,
    ))
}

/// What the words before a number show it to be.
fn role_after(before: &str) -> Role {
    let context = last_bytes(before, CONTEXT_BYTES);
    if points_elsewhere(before) || pattern!(r"(?i)\b(prs?|pull request|mr):? ?$").is_match(context)
    {
        return Role::PullRequest;
    }
    if pattern!(r"(?i)\b(fix(e[sd])?|close[sd]?|resolve[sd]?|issues?|see|refs?):? ?$")
        .is_match(context)
    {
        return Role::Issue;
    }
    Role::Unknown
}

/// Whether the number that follows `before` is another change, not the pull request of this one.
pub fn points_elsewhere(before: &str) -> bool {
    pattern!(
        r"(?ix)
        \b ( back-?port(s|ed)? | cherry[-\ ]?pick(s|ed)? | revert(s|ed)? | follow-?up | introduced | broken | caused )
        ( \ (of|from|to|in|by) )? :? \  ( pr\  | pull\ request\  )? $"
    )
    .is_match(last_bytes(before, CONTEXT_BYTES))
}

/// False for the name of a standard that only looks like a key.
pub fn may_be_issue(reference: &Reference) -> bool {
    reference
        .ticket_parts()
        .is_none_or(|(prefix, _)| !STANDARDS.split(' ').any(|standard| standard == prefix))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check_rule;

    #[test]
    fn keys() {
        let takes = [
            "SHOP-7",
            "shop-700",
            "Bug 1715020",
            "#12",
            "acme/cart!12",
            "gh-12",
        ];
        check_rule(
            |word| mention(word, "", "").is_some(),
            &takes,
            &["UTF-8", "etcd-3", "#0"],
        );
        assert!(mention("MODEL-8", "", ".4").is_none());
    }

    #[test]
    fn words_that_give_a_number_its_role() {
        check_rule(
            |before| role_after(before) == Role::Issue,
            &["it fixes ", "Closes: ", "see "],
            &["prefixes ", "("],
        );
        check_rule(
            |before| role_after(before) == Role::PullRequest,
            &["PR ", "reverts "],
            &["fixes ", "("],
        );
        check_rule(
            points_elsewhere,
            &["backport of ", "introduced in PR "],
            &["in ", "PR "],
        );
    }
}
