//! Tells a sentence that fixes an advisory from one that warns of it or only names it.

use std::collections::BTreeSet;

use crate::model::mentions::advisories_in;
use crate::model::reference::Reference;
use crate::model::text::pattern;

/// The advisories that a paragraph says its release fixes. Prose has to say so, since it names them for many reasons.
pub fn fixed_in_prose(text: &str) -> BTreeSet<Reference> {
    named_where(text, |sentence| {
        claims_a_fix(sentence) && !is_no_fix(sentence)
    })
}

/// The advisories that prose says its release is open to.
pub fn affecting(text: &str, is_known_issue: bool) -> BTreeSet<Reference> {
    named_where(text, |sentence| {
        (is_known_issue || warns(sentence)) && !reassures(sentence) && !claims_a_fix(sentence)
    })
}

/// An entry fixes what it names, unless each sentence that names it says otherwise.
pub fn not_fixed_by_entry(text: &str) -> BTreeSet<Reference> {
    let mut unfixed = named_where(text, is_no_fix);
    if !unfixed.is_empty() {
        let fixed = named_where(text, |sentence| !is_no_fix(sentence));
        unfixed.retain(|advisory| !fixed.contains(advisory));
    }
    unfixed
}

/// Whether the section of an advisory only warns or reassures. "Linux is not affected" is part of a description.
pub fn section_denies_a_fix(heading: &str, text: &str) -> bool {
    let opening = sentences(text).next().unwrap_or_default();
    let says_no_fix =
        pattern!(r"(?i)\bno (fix|patch) (is|yet)\b|\bnot yet (been )?(fixed|patched)");
    is_no_fix(heading) || warns(heading) || reassures(opening) || says_no_fix.is_match(text)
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

/// A clause after "but" is one of its own, since it says the opposite.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    pattern!(r"(?-u)[.!?;] |\n|,? but ").split(text)
}

/// "Addresses CVE-…", "This release includes a fix for CVE-…", "Go was updated to resolve CVE-…".
fn claims_a_fix(sentence: &str) -> bool {
    let claim = pattern!(
        r"(?ix)
          ^ \W* ( \w+:\  )? ( (it|also|we|we\ have|we've)\  )*
            ( address(es|ed) | fix(e[sd])? | resolve[sd] | patche[sd] | close[sd] | mitigate[sd] | (contains|includes)\ (\w+\ ){0,2}fix(es)? ) \b
        | \b this \ (\w+\ ){0,2} ( release | version | update | patch ) \b .*
          \b ( address(es|ing)? | fix(es|ing)? | resolv(es?|ing) | patches | closes | mitigates ) \b
        | \b ( update[sd] | upgrade[sd] | bump(s|ed) | built | made ) \b .* \b to\ ( address | fix | resolve | avoid ) \b
        | \b ( is | are | has\ been | have\ been ) \ (now\ )? ( fixed | addressed | resolved | patched ) ( \W*$ | \ in\ this | \ by )
        | \b fix(es)?\ for\ .* \ (is|are)\ included"
    );
    let points_elsewhere = pattern!(
        r"(?ix) \b ( fixed | addressed | resolved | patched ) \  ( upstream | in\ (version\ )?v?[0-9] )
              | \b ( will | planned | next | upcoming | future ) \b"
    );
    let is_advice = pattern!(r"(?i)\b(should|must|please|need to)\b").is_match(sentence)
        && !speaks_of_the_release(sentence);
    claim.is_match(sentence) && !points_elsewhere.is_match(sentence) && !is_advice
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

fn reassures(sentence: &str) -> bool {
    pattern!(r"(?i)(\bnot |n.t |\bun)(affected|vulnerable|impacted)|\bdo(es)? ?n.t (affect|impact)")
        .is_match(sentence)
}

fn puts_off_a_fix(sentence: &str) -> bool {
    pattern!(
        r"(?ix) ( \b not | n.t ) \  ( yet\  | fully\  | been\  )* ( fix(ed)? | address(ed)? | resolved? | patched ) \b
              | ( ( \b not | n.t ) \  (yet\ )? ( include | contain | have | ship ) | \b without | \b lacks ) \  (\w+\ ){0,2} ( fix | patch )
              | \b no\ (fix|patch) \b | \b ( unfixed | unpatched ) \b | \b will\ be\ ( fixed | addressed | resolved )
              | \b ( still | remains? ) \  ( affected | vulnerable | open ) \b"
    )
    .is_match(sentence)
}

/// What keeps even an entry from being a fix. "Update the proxy, which is affected by CVE-…" is one.
fn is_no_fix(sentence: &str) -> bool {
    let speaks_of_an_earlier_fix = pattern!(
        r"(?i)\b(regression|introduced|caused|broken)\b.* (by|in|from) the (fix|patch) (for|of)\b"
    );
    reassures(sentence)
        || puts_off_a_fix(sentence)
        || is_work_beside_a_fix(sentence)
        || speaks_of_an_earlier_fix.is_match(sentence)
        || (speaks_of_the_release(sentence) && warns(sentence) && !claims_a_fix(sentence))
}

/// A test, a page of the manual, an exception for a scanner, or a first step.
fn is_work_beside_a_fix(sentence: &str) -> bool {
    pattern!(
        r"(?ix) ^ \W* ( [\w()]+:\  )? (
                  add(s|ed)? \  (\w+\ ){0,3} ( tests? | notes? | docs | documentation ) \  ( for | about | on )
                | document(s|ed)? | prepare[sd]?\ for | partial(ly)?
                | ( \w*ignore[sd]? | suppress(es|ed)? | silence[sd]? ) \  ( [A-Z]+-[0-9] | GHSA- ) )
              | \b known\ issue"
    )
    .is_match(sentence)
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
            |text| has_it(fixed_in_prose(text)),
            &[
                "Addresses CVE-2024-1000 by updating the runtime to v1.1.12.",
                "Prices are faster. This security release includes a fix for CVE-2024-1000.",
                "The till is built with Go 1.22.1 to avoid CVE-2024-1000.",
                "CVE-2024-1000 is now fixed.",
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

    #[test]
    fn entries_that_name_an_advisory_and_fix_none() {
        check_rule(
            |text| has_it(not_fixed_by_entry(text)),
            &[
                "Say in the manual that the shop is not affected by CVE-2024-1000",
                "Update the proxy. This does not address CVE-2024-1000",
                "Fix a crash introduced by the fix for CVE-2024-1000",
                "Add a regression test for CVE-2024-1000",
                "ci: trivyignore CVE-2024-1000",
                "Partial fix for CVE-2024-1000",
            ],
            &[
                "Update the proxy, which is affected by CVE-2024-1000",
                "Ignore overlong headers, CVE-2024-1000",
                "Close CVE-2024-1000. Linux is not affected by CVE-2024-1000",
            ],
        );
    }
}
