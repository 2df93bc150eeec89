//! Tells a key that a line fixes from one that it only names.
//!
//! The rule fails closed: a key is fixed only in a place that is known to mean so. Any other place gives a
//! mention. Words that deny a fix for a key in such a place still have to be known.

use std::collections::BTreeSet;
use std::ops::Range;

use regex::Regex;

use crate::model::category::Category;
use crate::model::mentions::{Found, reference_in, scan};
use crate::model::notes::{Mention, Title};
use crate::model::reference::{ADVISORY, ForgeItem, Reference};
use crate::model::text::{first_line, last_bytes, pattern};
use crate::read::markup::{Fragment, SpanKind};

/// How far from a key its sentence is read.
const REACH_BYTES: usize = 300;

/// A key, and where it stands in its text.
type Key = (Range<usize>, Reference);

/// What is known of an entry apart from its text.
pub struct Setting<'a> {
    pub category: Option<Category>,
    pub title: &'a Title,
    /// Its own, which is no key.
    pub pull_request: Option<&'a ForgeItem>,
}

/// The keys that an entry names and does not fix. A revert is tied to the keys in the words that it quotes.
pub fn only_named(fragment: &Fragment, setting: Setting) -> BTreeSet<Reference> {
    let mut keys = keys_of(fragment);
    keys.retain(
        |(_, key)| !matches!(key, Reference::Forge(item) if Some(item) == setting.pull_request),
    );
    let quotes = setting.title.reverts.as_ref().map_or("", |it| &it.quoted);
    let is_a_fix = matches!(setting.category, Some(Category::Security | Category::Fixed));
    let fixed = fixed_keys(&fragment.text, &keys, is_a_fix);
    let others = keys.iter().filter(|(range, key)| {
        !fixed.contains(key) && !quotes.contains(&fragment.text[range.clone()])
    });
    others.map(|(_, key)| key.clone()).collect()
}

/// A key with no span of its own is in the label of the link before it, or is an advisory in code.
pub fn keys_of(fragment: &Fragment) -> Vec<Key> {
    let mut spans = fragment
        .spans
        .iter()
        .filter_map(|span| match span.kind {
            SpanKind::Reference(placeholder) => Some((placeholder, span.range.clone())),
            _ => None,
        })
        .peekable();
    let mut keys = Vec::new();
    let mut place = 0..0;
    for (at, link) in fragment.rich.links().enumerate() {
        let Some(Mention { reference, .. }) = link.mention() else {
            continue;
        };
        let span = spans.next_if(|(placeholder, _)| *placeholder == at);
        if let Some((_, range)) = span {
            place = range;
            keys.push((place.clone(), reference.clone()));
            continue;
        }
        let label = reference.to_string();
        if let Some(offset) = fragment.text[place.clone()].find(&label) {
            let start = place.start + offset;
            keys.push((start..start + label.len(), reference.clone()));
            continue;
        } else if let Some(id) = advisory_pattern().find_at(&fragment.text, place.end) {
            place = id.range();
        }
        keys.push((place.clone(), reference.clone()));
    }
    keys
}

/// The advisories that a sentence fixes, if it tells of a fix.
pub fn advisories_fixed_in(sentence: &str) -> BTreeSet<Reference> {
    let ids = advisory_pattern().captures_iter(sentence);
    let keys: Vec<_> = ids
        .map(|it| (it.get_match().range(), Reference::advisory(&it["id"])))
        .collect();
    fixed_keys(sentence, &keys, true)
        .into_iter()
        .cloned()
        .collect()
}

/// The keys that plain text fixes, each with the text before the list that it is in.
pub fn keys_fixed_in(text: &str) -> Vec<(&str, Reference)> {
    let key = |(range, found): (Range<usize>, Found)| match found {
        Found::Mention(mention) => Some((range, mention.reference)),
        Found::Url(url) => Some((range, reference_in(url)?)),
        _ => None,
    };
    let keys: Vec<_> = scan(text, &[]).into_iter().filter_map(key).collect();
    let fixed = fixed_keys(text, &keys, false);
    let mut found = Vec::new();
    for list in keys.chunk_by(|a, b| are_in_one_list(text, a, b)) {
        let own = list.iter().filter(|(_, key)| fixed.contains(key));
        found.extend(own.map(|(_, key)| (&text[..list[0].0.start], key.clone())));
    }
    found
}

/// An advisory's id, or an address that ends with it.
fn advisory_pattern() -> &'static Regex {
    pattern!(&format!(
        r"(?ix-u) ( https?://[!-~]+/ )? \b (?<id> {ADVISORY} ) \b"
    ))
}

/// `is_a_fix` says whether the text stands under "Security" or "Fixed", or begins like a fix.
fn fixed_keys<'a>(text: &str, keys: &'a [Key], is_a_fix: bool) -> BTreeSet<&'a Reference> {
    if keys.is_empty() || is_unfinished(truncated(first_line(text))) {
        return BTreeSet::new();
    }
    let is_fixed = |list: &&[Key]| {
        let (start, end) = (list[0].0.start, list[list.len() - 1].0.end);
        let (before, after) = (
            last_bytes(&text[..start], REACH_BYTES),
            truncated(&text[end..]),
        );
        let before = sentences(before).last().unwrap_or_default();
        let after = sentences(after).next().unwrap_or_default();
        let opens_the_text = before.len() == start;
        let sentence = [before, "KEY", after].concat();
        let is_in_place = (opens_the_text && leads_the_line(before))
            || is_a_citation(before, after)
            || follows_a_fix(before)
            || is_called_fixed(before, after)
            || (is_a_fix && is_the_subject(before))
            || points_to_an_advisory(before, &list[0].1);
        // A test or a page of the manual may be all that an issue asks for, but it closes no vulnerability.
        let is_denied = if list[0].1.is_advisory() {
            denies_a_fix(&sentence)
        } else {
            is_unfinished(&sentence) || puts_off_a_fix(before)
        };
        is_in_place && !is_denied
    };
    let lists = keys.chunk_by(|a, b| are_in_one_list(text, a, b));
    lists
        .filter(is_fixed)
        .flatten()
        .map(|(_, key)| key)
        .collect()
}

fn truncated(text: &str) -> &str {
    &text[..text.floor_char_boundary(REACH_BYTES)]
}

/// A clause after "but" is one of its own, since it says the opposite.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    pattern!(r"(?-u)[.!?;] |\n|,? but ").split(text)
}

/// What is said of the first key of "#1, #2 and #3" holds for all, and so it does for an advisory and its alias.
fn are_in_one_list(text: &str, first: &Key, second: &Key) -> bool {
    let Some(between) = text.get(first.0.end..second.0.start) else {
        return first.0 == second.0;
    };
    pattern!(r"(?-u)^(\](\[\])?)?(, ?| ?[/&+] ?|,? (and|or) )\[?$").is_match(between)
        || (first.1.is_advisory() && second.1.is_advisory() && between.trim() == "(")
}

/// The words before a key, without those that only say what kind of key it is: "the security issue", "bug".
fn lead_in(before: &str) -> &str {
    let kinds = pattern!(
        r#"(?ix-u) ( \b ( the | an? | security | upstream | github | gh | jira | issues? | bugs? | tickets? | pr | cves?
                      | vulnerabilit(y|ies) | advisor(y|ies)(\ at)? | ids? | number ) \b | [\s"'`*] )* $"#
    );
    &before[..kinds.find(before).map_or(before.len(), |it| it.start())]
}

/// "SHOP-7: …", also after a tag or a scope.
fn leads_the_line(before: &str) -> bool {
    if before.is_empty() {
        return true;
    }
    let lead_in = lead_in(before);
    let lead_in = lead_in.strip_suffix(" and").unwrap_or(lead_in);
    let tags =
        pattern!(r"^(\[[^\]]*\]|\([^)]*\)|([^\s:]+ )?[^\s:]+:|[^:]*[0-9]:|\S*[0-9]\S*|\W)*$");
    tags.is_match(lead_in) && !is_cross_reference(lead_in)
}

/// A key in brackets, or at the end of a clause where it is not the object of a word before it.
fn is_a_citation(before: &str, after: &str) -> bool {
    let lead_in = lead_in(before);
    let takes_an_object = pattern!(
        r"(?ix-u) \b ( about | after | as | at | before | by | despite | during | for | from | in | into | like | of | on | over
                     | per | since | than | through | to | towards? | under | until | via | with(out)? | and | or | not | is | was
                     | \w+ing | mention(s|ed)? | \w*ignore[sd]? | suppress(es|ed)? | silence[sd]? | around | test | skip ) $"
    );
    let ends_a_clause = !pattern!(r"^(\](\[\])?)? +\p{Ll}").is_match(after)
        || pattern!(r"^\]? +(by|reported|thanks)\b").is_match(after);
    let word_before = lead_in.trim_end_matches(['[', ':', ' ']);
    // Right after a verb the key is its object: "Investigate KEY", "to diagnose KEY".
    let ends_with_a_verb = pattern!(r"(?i-u)(^ *[a-z]+( [a-z]+)?|\bto [a-z]+)$").is_match(lead_in);
    let closes_a_clause =
        ends_a_clause && !takes_an_object.is_match(word_before) && !ends_with_a_verb;
    (lead_in.ends_with(['(', '（']) || closes_a_clause) && !is_cross_reference(lead_in)
}

/// A sentence "See ADVISORY" names what the change before it is for. An issue is pointed to for many reasons.
fn points_to_an_advisory(before: &str, key: &Reference) -> bool {
    key.is_advisory() && lead_in(before) == "See"
}

/// "see", "Related:", "(refs".
fn is_cross_reference(lead_in: &str) -> bool {
    pattern!(
        r"(?ix-u) \b ( see(\ also)? | related | relates | refs? | references? | similar | unlike | cf | follow(s|-?up) | replaces
                     | supersedes | needs | requires ) [\s:.(\[]* $"
    )
    .is_match(lead_in)
}

/// "fixes KEY", "to address KEY", "Take the fix for KEY", "Update zlib for KEY", "as requested in KEY".
fn follows_a_fix(before: &str) -> bool {
    let lead_in = lead_in(before.trim_end_matches(['[', ':', ' ']));
    let verb = pattern!(
        r"(?ix-u) \b ( fix(e[sd]|ing)? | (clos|resolv|solv|mitigat|remediat)(e[sd]?|ing) | address(e[sd]|ing)? | patch(e[sd]|ing)?
                     | (prevent|avoid|implement|backport)(s|ed|ing)? | against | tak(es?|ing)\ care\ of
                     | ( reported | requested | asked | suggested ) \ (in|at|as) ) $"
    );
    let noun = pattern!(
        r"(?ix-u) ( ^ | [:(\[,-] | \b ( add | appl[yi] | backport | bring | carry | complete | contain | get | improve | include | merge
                                     | port | provide | ship | take | with | as | update | (pick|pull)\w*\ (up|in) | is ) \w* )
                  \s* ( \b ( an? | the | additional | another | better | bug | complete | further | incomplete | insufficient
                           | more | proper | second | security | upstream | backported ) \s+ )*
                  \b ( (bug|hot)?fix(es)? | patch(es)? | mitigations? | backport | solution ) \ (for|of|to) $"
    );
    let remedy = pattern!(
        r"(?ix-u) \b ( updat | upgrad | bump | disabl | restrict | harden | reject | sanitiz | validat | tak | pull | pin
                     | rebuil | vendor | patch | limit | escap | block | enforc ) \w* \b (?u:.)*
                  \b ( for | to\ (bring|get|include|pick\ up|pull\ in)(\ in)? | due\ to | because\ of | affected\ by | vulnerable\ to ) $"
    );
    (verb.is_match(lead_in) || noun.is_match(lead_in) || remedy.is_match(lead_in))
        && !is_blamed(lead_in)
}

/// Whether the key is that of an earlier change, which caused the fault: "broken while fixing", "by the fix for".
fn is_blamed(lead_in: &str) -> bool {
    pattern!(
        r"(?ix-u) \b ( by | in | from | after | since | when | while | bypass\w* | (introduc|caus|regress|bro)\w*\ with | due\ to
                     | tests?\ for | regression\ (of|to) )
                  \  (the\ |an?\ )? (\w+\ )? ( fix | patch | mitigat | address | resolv | change | updat | upgrad ) \w* (\ (for|of|to|in))? $"
    )
    .is_match(lead_in)
}

/// "KEY is now fixed", and "The fix for KEY was incomplete", which leads to a second one.
fn is_called_fixed(before: &str, after: &str) -> bool {
    let predicate = pattern!(
        r"(?ix-u) ^ [\])]? \ ( is | are | was | were | has\ been | have\ been ) \ (now\ )?
                  ( ( fixed | addressed | resolved | patched ) ( (?u:\W)*$ | \ in\ this | \ by ) | included | incomplete | insufficient )"
    );
    predicate.is_match(after) && !is_blamed(lead_in(before))
}

/// In a line that tells of a fix, the key may be what is fixed: "Fix the leak described in KEY", "See KEY for more".
fn is_the_subject(before: &str) -> bool {
    let before = before.trim_end_matches(['[', ':', ' ']);
    let lead_in = lead_in(before);
    let follows_its_kind =
        pattern!(r"(?i-u)\b(issue|bug|vulnerability|advisory)$").is_match(before);
    let names_the_fault = pattern!(
        r"(?ix-u) ( ^ (?u:\W)* | \b ( see | assigned | (this|which|it)\ (is|was) | details\ (in|at) | refs? | references?
                              | ( described | detailed | discussed | documented | found | identified | known | noted | outlined | tracked | disclosed | published )
                                \ ( in | at | as | by | under ) ) ) $"
    );
    names_the_fault.is_match(lead_in) || (follows_its_kind && is_a_citation(before, ""))
}

/// "Partial fix", "temporary workaround", "first step".
fn is_unfinished(text: &str) -> bool {
    pattern!(
        r"(?ix-u) \b ( ( partial(ly)? | partly | (attempt|try)\w*\ to ) \ ( fix | address | mitigat | resolv | patch | solv | implement )
                     | temporar(y|ily)\ (\w+\ )? ( fix | work[-\ ]?around | mitigat | patch ) | stop[-\ ]?gap | workaround:
                     | (first|initial)\ step\ to | in\ part \.? $ | not\ (yet|fully)\ (been\ )? ( fix | address | resolv | done ) )"
    )
    .find(text)
    .is_some_and(|it| !pattern!(r"(?i-u)\b(remov|drop|replac|revert)").is_match(&text[..it.start()]))
}

/// Whether a sentence says that the work is not done, or is only done beside the fix, or that none is needed.
pub fn denies_a_fix(sentence: &str) -> bool {
    is_unfinished(sentence)
        || reassures(sentence)
        || puts_off_a_fix(sentence)
        || is_work_beside_a_fix(sentence)
}

pub fn reassures(sentence: &str) -> bool {
    pattern!(r"(?i-u)(\bnot |n(?u:.)t |\bun)(affected|vulnerable|impacted)|\bdo(es)? ?n(?u:.)t (affect|impact)")
        .is_match(sentence)
}

pub fn puts_off_a_fix(sentence: &str) -> bool {
    pattern!(
        r"(?ix) ( \b not | n.t ) \  ( yet\  | fully\  | been\  )* ( fix(ed)? | address(ed)? | resolved? | patched ) \b
              | ( ( \b not | n.t ) \  (yet\ )? ( include | contain | have | ship ) | \b without | \b lacks ) \  (\w+\ ){0,2} ( fix | patch )
              | \b no\ (fix|patch) \b | \b ( unfixed | unpatched ) \b | \b will\ be\ ( fixed | addressed | resolved )
              | \b ( still | remains? ) \  ( affected | vulnerable | open | being ) \b"
    )
    .is_match(sentence)
}

/// A test, a page of the manual, an exception for a scanner, or a first step.
fn is_work_beside_a_fix(sentence: &str) -> bool {
    pattern!(
        r"(?ix) ^ \W* ( [\w()]+:\  )? (
                  ( add | updat | skip | disabl ) \w* \  (\w+\ ){0,3} ( tests? | notes? | docs | documentation | changelog ) \  ( for | about | on | \( )
                | wip \b
                | document(s|ed)? | prepare[sd]?\ for
                | ( \w*ignore[sd]? | suppress(es|ed)? | silence[sd]? ) \  ( [A-Z]+-[0-9] | GHSA- | KEY ) )
              | \b known\ issue"
    )
    .is_match(sentence)
}

#[cfg(test)]
mod tests {
    use crate::model::testing::check_rule;
    use crate::read::read_text;

    #[test]
    fn places_where_a_key_is_fixed() {
        let is_fixed = |line: &str| {
            [
                "CVE-2024-1000",
                "[SHOP-7](https://jira.example.org/browse/SHOP-7)",
            ]
            .map(|key| {
                let note = read_text("1.0.0.md", &format!("- {}", line.replace("KEY", key)));
                let entry = note.sections[0].body.entries().next().unwrap();
                let mut keys = entry.body.mentions().map(|it| &it.reference);
                let key = keys.find(|it| key.contains(&it.to_string())).unwrap();
                !entry.details().only_named.contains(key)
            })
        };
        check_rule(
            |line| {
                let [advisory, ticket] = is_fixed(line);
                assert_eq!(advisory, ticket, "{line}");
                advisory
            },
            &[
                "KEY: Keep the basket",
                "[release-1.2] till: KEY keep the basket",
                "Keep the basket (KEY)",
                "Keep the basket (KEY) across a reload",
                "Keep the basket [KEY]",
                "Keep the basket. KEY",
                "Keep the basket KEY",
                "Ignore overlong headers, KEY",
                "Keep the basket, which closes #3 and KEY",
                "Update the proxy to address security issue KEY",
                "Update the proxy, which is affected by KEY",
                "Bump zlib to 1.3.1 for KEY",
                "Backport the upstream fix for KEY",
                "Guard the till against KEY",
                "Disable the old ciphers for KEY",
                "Fix a leak described in KEY",
                "Fix a leak. See KEY for more",
                "Close KEY. Linux is not affected by KEY",
                "Remove the temporary workaround and fix KEY",
                "The fix for KEY was incomplete on tablets",
            ],
            &[
                "Log the basket's size, to help with KEY",
                "Add a switch, see KEY",
                "Add a switch (related to KEY)",
                "Keep the basket. Related: KEY",
                "Fix a leak similar to KEY",
                "Fix a leak like those fixed in KEY",
                "Fix a hang that our [KEY][] patches brought",
                "Fix a leak that KEY brought to light",
                "Does not yet fix KEY",
                "Say in the manual that the shop is not affected by KEY",
                "Update the proxy. This does not address KEY",
                "Fix a crash introduced by the fix for KEY",
                "Fix a hang caused by fix for KEY",
                "Fix a hang that crept in while fixing KEY",
                "Obey the setting, which was bypassing the mitigation for KEY",
                "Add a regression test for KEY",
                "Add a workaround for KEY",
                "ci: trivyignore KEY",
                "Partial fix for KEY",
                "KEY: Temporary workaround that turns coupons off",
                "Lay the ground for KEY",
                "Investigate KEY",
                "Add logging to diagnose KEY",
                "Attempt to fix KEY",
                "Fixes KEY in part",
                "Keep the basket, KEY notwithstanding",
            ],
        );
    }
}
