//! Tells what a word with the shape of a key is, from the words around it.

use compact_str::{CompactString, format_compact};

use crate::model::notes::{Mention, Role};
use crate::model::reference::{
    ADVISORY, ForgeItem, RED_HAT_BUGZILLA, Reference, Repository, is_placeholder,
};
use crate::model::text::{last_bytes, pattern};

/// Prefixes of names that look like keys, such as `UTF-8`. They are issues only when linked or configured.
pub const STANDARDS: &str = "AES AGPL ARM ASN BSD CRC CVE CWE DNS ECMA ED EIP ES FIPS GPL HMAC HTTP IEC IEEE IPV \
    ISO JDK JEP JSR KEP LGPL MD MPL PBKDF PEP PKCS RFC RHEL RSA SHA SHA2 SHA3 SSL TLS UCS USB UTC UTF WIN X86";

/// Below this, "bug #12" is an issue of the forge.
const LEAST_HASHED_BUGZILLA_ID: u64 = 100_000;
/// Below this, "bug 12" may be no more than a count.
const LEAST_CERTAIN_BUGZILLA_ID: u64 = 10_000;
/// Lower case is how names such as etcd-0 and release-4 are written, so it takes a long number to be a key.
const LEAST_LOWER_CASE_KEY: u64 = 100;
/// Enough of the text before a number for the words that say what it is.
const CONTEXT_BYTES: usize = 40;
/// Enough for "regression in version 1.2.0 caused by the fix for ".
const CAUSE_BYTES: usize = 80;
/// Enough for the "fixes" before a list of some twenty numbers.
const LIST_BYTES: usize = 200;

/// `word` ends in a number, and stands between `before` and `after`.
pub fn mention(word: &str, before: &str, after: &str) -> Option<Mention> {
    if pattern!(&format!("^(?ix-u:{ADVISORY})$")).is_match(word) {
        return (!is_placeholder(word)).then(|| unlinked(Reference::advisory(word), Role::Issue));
    }
    let head = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = word[head.len()..].parse().ok()?;
    // "RHEL-8.4" and "#1.2" are names with a version.
    if number == 0 || pattern!(r"^[-.][0-9]").is_match(after) {
        return None;
    }
    if pattern!(r"(?i)^(lp|launchpad)\b[^/-]*$").is_match(head) {
        return Some(unlinked(
            Reference::Ticket(format_compact!("LP#{number}")),
            Role::Issue,
        ));
    }
    if pattern!(r"(?i)^debian\b[^/-]*$").is_match(head) {
        return Some(unlinked(
            Reference::Ticket(format_compact!("Debian#{number}")),
            Role::Issue,
        ));
    }
    if head == "#" && names_other_tracker(before) {
        return None;
    }
    if pattern!(r"^[bBrR][^/-]*$").is_match(head) {
        return if names_other_tracker(before) {
            None
        } else {
            Some(bug(head, number))
        };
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
    let host = if head.starts_with(['r', 'R']) {
        Some(RED_HAT_BUGZILLA.into())
    } else {
        None
    };
    unlinked(Reference::Bug { number, host }, role)
}

/// The number in "Debian bug #12" or "Trac #12" is in neither the forge nor the site's Bugzilla.
fn names_other_tracker(before: &str) -> bool {
    pattern!(r"(?i)\b(debian|ubuntu|trac|redmine|sourceforge|sf|rt|zendesk|oss-fuzz|coverity)( (bug|issue|ticket))?:? $")
        .is_match(last_bytes(before, CONTEXT_BYTES))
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

/// `#12`, `!12`, `gh-12`, `GH#12`, `acme/cart#12`.
fn forge_item(head: &str, number: u64, before: &str) -> Option<Mention> {
    let is_merge_request = head.ends_with('!');
    let repository = match head.strip_suffix(['#', '!']) {
        None | Some("" | "GH" | "gh") => None,
        Some(path) if is_merge_request => Some(Repository::short(path, "gitlab.com")?),
        Some(path) => Some(Repository::short(path, "github.com")?),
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
            is_called_pull_request: calls_it_pull_request(before),
        }),
        role,
    ))
}

/// What the words before a number show it to be.
fn role_after(before: &str) -> Role {
    if points_elsewhere(before) || calls_it_pull_request(before) {
        return Role::PullRequest;
    }
    // The word holds for a whole list: "fixes #20, #21 and #22".
    let issue_word = pattern!(
        r"(?ix) \b ( fix(e[sd])? | close[sd]? | resolve[sd]? | issues? | see | refs? ) :? \ ?
          ( [\w./-]* \# [0-9]+ ( ,\ ? | ,?\ (and|&)\  ) )* $"
    );
    if issue_word.is_match(last_bytes(before, LIST_BYTES)) {
        Role::Issue
    } else {
        Role::Unknown
    }
}

fn calls_it_pull_request(before: &str) -> bool {
    pattern!(r"(?i)\b(prs?|(pull|merge) request|mr):? ?$")
        .is_match(last_bytes(before, CONTEXT_BYTES))
}

/// Whether the number that follows `before` is another change, not the pull request of this one.
pub fn points_elsewhere(before: &str) -> bool {
    let names_an_origin = pattern!(
        r"(?ix)
        \b ( back-?port(s|ed)? | cherry[-\ ]?pick(s|ed)? | revert(s|ed|ing)? | back(s|ed|ing)?\ out | roll(s|ed|ing)?\ ?back
           | undo(es|ing)? | follow-?up | introduced | broken | caused
           | relate[sd] | similar | (un)?like | see\ also | after | since | replaces | supersedes )
        ( \ (of|from|to|in|by) )? :? \  ( pr\  | pull\ request\  )? $"
    );
    names_an_origin.is_match(last_bytes(before, CONTEXT_BYTES)) || leads_to_a_cause(before)
}

/// Whether what follows `before` is blamed for a fault.
fn leads_to_a_cause(before: &str) -> bool {
    pattern!(
        r"(?ix-u)
          \b ( ( introduced | broken | caused | regressed ) \s (by | in | with)
             | regression \s (by | in | from | after)
             | regression \b [\w\s.,]* \s (due\ to | since) )
          \s ( the \s (fix | patch | change) (e?s)? \s (for | of | in | from) \s )? ( (issue | ticket) \s )? $"
    )
    .is_match(last_bytes(before, CAUSE_BYTES))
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
    use crate::model::testing::check_rule;

    #[test]
    fn keys() {
        let takes = [
            "SHOP-7",
            "shop-700",
            "Bug 1715020",
            "#12",
            "acme/cart!12",
            "gh-12",
            "GH#12",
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
            &["it fixes ", "Closes: ", "see ", "fixes #1, #2 and "],
            &["prefixes ", "(", "fixes #1 ("],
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

    #[test]
    fn words_before_a_cause() {
        check_rule(
            leads_to_a_cause,
            &[
                "Fixed regression caused by ",
                "a crash, introduced by the fix for ",
                "a regression in version 1.2.0 due to ",
                "Mend a regression from issue ",
            ],
            &[
                "Fix the regression reported in ",
                "Fix a regression (",
                "Fix a crash due to ",
                "introduced in 1.2, see ",
            ],
        );
    }
}
