//! Tells prose that fixes an advisory from prose that warns of it or only names it.

use std::collections::BTreeSet;

use crate::model::mentions::advisories_in;
use crate::model::reference::Reference;
use crate::model::text::pattern;
use crate::read::stance::{
    advisories_fixed_in, denies_a_fix, puts_off_a_fix, reassures, sentences,
};

/// The advisories that a paragraph says its release fixes. Prose has to say so, since it names them for many reasons.
pub fn fixed_in_prose(text: &str, is_under_security: bool) -> BTreeSet<Reference> {
    let naming = sentences(text).filter(|it| !advisories_in(it).is_empty());
    let claims =
        naming.filter(|it| claims_a_fix(it) || (is_under_security && has_a_fixing_verb(it)));
    claims.flat_map(advisories_fixed_in).collect()
}

/// The advisories that prose says its release is open to.
pub fn affecting(text: &str, is_known_issue: bool) -> BTreeSet<Reference> {
    named_where(text, |sentence| {
        (is_known_issue || warns(sentence)) && !reassures(sentence) && !claims_a_fix(sentence)
    })
}

/// Whether the section of an advisory only warns or reassures. "Linux is not affected" is part of a description.
pub fn section_denies_a_fix(heading: &str, text: &str) -> bool {
    let opening = sentences(text).next().unwrap_or_default();
    let says_no_fix =
        pattern!(r"(?i)\bno (fix|patch) (is|yet)\b|\bnot yet (been )?(fixed|patched)");
    denies_a_fix(heading) || warns(heading) || reassures(opening) || says_no_fix.is_match(text)
}

fn named_where(text: &str, holds: impl Fn(&str) -> bool) -> BTreeSet<Reference> {
    let mut named = BTreeSet::new();
    for sentence in sentences(text) {
        let advisories = advisories_in(sentence);
        if !advisories.is_empty() && holds(sentence) {
            named.extend(advisories);
        }
    }
    named
}

/// "Addresses CVE-…", "This release includes a fix for CVE-…", "Go was updated to resolve CVE-…".
fn claims_a_fix(sentence: &str) -> bool {
    let claim = pattern!(
        r"(?ix)
          ^ \W* ( \w+:\  )? ( (it|also|we|we\ have|we've)\  )*
            ( address(es|ed)? | fix(e[sd])? | resolve[sd]? | patche[sd] | close[sd] | mitigate[sd] | (contains|includes)\ (\w+\ ){0,2}fix(es)? ) \b
        | \b this \ (\w+\ ){0,3} ( release | version | update | patch ) \b .*
          \b ( address(es|ing)? | fix(es|ing)? | resolv(es?|ing) | patches | closes | mitigates | remediat(es|ing) ) \b
        | \b ( update[sd] | upgrade[sd] | bump(s|ed) | built | made ) \b .* \b to\ ( address | fix | resolve | avoid ) \b
        | \b ( is | are | has\ been | have\ been ) \ (now\ )? ( fixed | addressed | resolved | patched ) ( \W*$ | \ in\ this | \ by )
        | \b fix(es)?\ for\ .* \ (is|are)\ included"
    );
    claim.is_match(sentence) && is_about_this_release(sentence)
}

fn has_a_fixing_verb(sentence: &str) -> bool {
    pattern!(r"(?i)\b(address|fix|resolv|patch|mitigat|remediat)").is_match(sentence)
        && is_about_this_release(sentence)
}

/// False for a fix that is elsewhere or still to come, and for advice to the reader.
fn is_about_this_release(sentence: &str) -> bool {
    let points_elsewhere = pattern!(
        r"(?ix) \b ( fixed | addressed | resolved | patched ) \  ( upstream | in\ (version\ )?v?[0-9] )
              | \b ( will | planned | next | upcoming | future ) \b"
    );
    let is_advice = pattern!(r"(?i)\b(should|must|please|need to)\b").is_match(sentence)
        && !speaks_of_the_release(sentence);
    !points_elsewhere.is_match(sentence) && !is_advice
}

fn speaks_of_the_release(sentence: &str) -> bool {
    pattern!(r"(?i)\bthis (\w+ )?(release|version)\b").is_match(sentence)
}

/// "affected by CVE-…", "CVE-… is not fixed yet".
fn warns(sentence: &str) -> bool {
    let is_open = pattern!(
        r"(?i)\b((affected|impacted) by|(vulnerable|susceptible|exposed) to|affects this)\b"
    );
    let is_about_others =
        pattern!(r"(?i)\b(was|were|earlier|previous|prior|older|before|no longer|if|whether)\b");
    (is_open.is_match(sentence) && !is_about_others.is_match(sentence)) || puts_off_a_fix(sentence)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    fn has_it(found: BTreeSet<Reference>) -> bool {
        found.contains(&Reference::advisory("CVE-2024-1000"))
    }

    #[test]
    fn prose_that_fixes() {
        check_rule(
            |text| has_it(fixed_in_prose(text, false)),
            &[
                "Addresses CVE-2024-1000 by updating the runtime to v1.1.12.",
                "Prices are faster. This security release includes a fix for CVE-2024-1000.",
                "The till is built with Go 1.22.1 to avoid CVE-2024-1000.",
                "CVE-2024-1000 is now fixed.",
                "Address https://advisories.example.org/CVE-2024-1000",
                "Security: contains a fix for CVE-2024-1000.",
                "You should upgrade, since this release closes CVE-2024-1000.",
            ],
            &[
                "This release includes a proxy affected by CVE-2024-1000.",
                "This release does not fix CVE-2024-1000.",
                "This release fixes CVE-2024-2000, but not CVE-2024-1000.",
                "CVE-2024-1000 was fixed in 1.0.2.",
                "Please upgrade the proxy to fix CVE-2024-1000.",
                "Fixes a regression in the fix for CVE-2024-1000.",
                "This release does not include the fix for CVE-2024-1000.",
                "This release prepares the till, and the next will fix CVE-2024-1000.",
                "We read about CVE-2024-1000.",
            ],
        );
    }

    #[test]
    fn prose_that_warns() {
        check_rule(
            |text| has_it(affecting(text, false)),
            &[
                "This release includes a proxy affected by CVE-2024-1000.",
                "CVE-2024-1000 will be fixed next week.",
            ],
            &[
                "The shop is not affected by CVE-2024-1000.",
                "Earlier releases are vulnerable to CVE-2024-1000.",
                "This release fixes a proxy that is affected by CVE-2024-1000.",
            ],
        );
    }
}
