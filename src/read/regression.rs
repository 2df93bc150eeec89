//! Finds what a line blames for a fault: a version, a pull request or the fix for an issue.
//!
//! "Introduced in" is said of features too, so it counts only in a sentence that has named a fault before it.

use super::markup::Fragment;
use super::stance::{denies_a_fix, keys_of, sentences};
use crate::model::category::Category;
use crate::model::notes::{Cause, KnownIssue};
use crate::model::text::{first_line, last_bytes, pattern};
use crate::model::version::Version;

/// How far before a version or a key its sentence is read.
const REACH_BYTES: usize = 200;
/// A line names no more versions that matter, and a table of thousands is not read for them.
const MAX_VERSIONS: usize = 20;

const VERSION: &str = r"v?(?<version> [0-9]+ (\.[0-9]+)+ ( [-+]? (?: rc | alpha | beta | [ab] ) \.? [0-9]+ )? ( \+[a-z0-9]+ )? ) (\.x)?";

/// The causes of the regression that an entry fixes.
pub fn fixed_by(fragment: &Fragment, category: Option<Category>) -> Vec<Cause> {
    let text = &fragment.text;
    if !pattern!(r"(?i-u)regress|introduced|broke|caused").is_match(text) {
        return Vec::new();
    }
    let fixes = pattern!(
        r"(?ix-u) \b ( (bug|hot)?fix | resolv | address | correct | restor | revert | repair | work(s|ed)?[-\ ]?around ) | \( regression"
    );
    let is_a_fix =
        matches!(category, Some(Category::Fixed | Category::Security)) || fixes.is_match(text);
    if !is_a_fix || sentences(text).any(denies_a_fix) {
        return Vec::new();
    }
    causes(fragment)
}

/// One item of a list of known issues. Where the heading names it, its text is left empty.
pub fn known_issue(fragment: &Fragment, is_titled: bool) -> KnownIssue {
    let causes = causes(fragment);
    let keys = keys_of(fragment).into_iter().map(|(_, key)| key);
    let keys = keys.filter(|key| !causes.contains(&Cause::Work(key.clone())));
    let fixed = pattern!(&format!(
        r"(?ix-u) ( ^ | [.:;,(\[] | \b ( is | was | has\ been ) ) \s* ( fixed | resolved ) \ in \ (version\ )? {VERSION}"
    ));
    let fixed_in = fixed.captures_iter(&fragment.text);
    KnownIssue {
        text: if is_titled {
            ""
        } else {
            first_line(&fragment.text)
        }
        .into(),
        keys: keys.collect(),
        fixed_in: fixed_in
            .filter_map(|it| Version::parse(&it["version"]))
            .collect(),
        causes,
    }
}

/// "None", "There are no known issues in this release" and "See the tracker for a list" stand in the place of a list.
pub fn names_no_issue(text: &str) -> bool {
    pattern!(
        r"(?ix) ^ \W* ( $ | ( none | n/a | nothing ) \W* ( $ | known | at | so | yet ) | ( there\ (are|is)\ (currently\ )? )? no\ (\w+\ ){0,2} (issues?|problems|bugs) \b
                    | (please\ )? ( see | refer\ to | check | for\ (a|the)\ (\w+\ )? list ) \b )"
    )
    .is_match(text)
}

fn causes(fragment: &Fragment) -> Vec<Cause> {
    let text = fragment.text.as_str();
    let before = |at: usize| {
        sentences(last_bytes(&text[..at], REACH_BYTES))
            .last()
            .unwrap_or_default()
    };
    let mut causes = Vec::new();
    for found in pattern!(&format!(r"(?ix-u) \b {VERSION}"))
        .captures_iter(text)
        .take(MAX_VERSIONS)
    {
        let place = found.get_match().range();
        let product = product_of_blamed_version(before(place.start), &text[place.end..]);
        if let Some((product, version)) = product.zip(Version::parse(&found["version"])) {
            causes.push(Cause::Version { product, version });
        }
    }
    let blamed = keys_of(fragment)
        .into_iter()
        .filter(|(place, _)| blames_a_key(before(place.start)));
    causes.extend(blamed.map(|(_, key)| Cause::Work(key)));
    causes
}

/// For "a regression in 2.1.0", "a bug introduced in Shop 2.1" and "a 2.1 regression": the name before the version,
/// which is empty where there is none.
fn product_of_blamed_version(before: &str, after: &str) -> Option<String> {
    let lead = pattern!(
        r"(?ix-u) ^ (?<words> (?u:.)*? \b ( in | since | from | with | by | for | of ) ) \ (the\ )?
                  ( (version|release) \  | (?<product> [\w.-]+ ) \  ( (version|release)\  )? )? $"
    );
    if let Some(found) = lead.captures(before)
        && names_a_fault(&found["words"])
    {
        return Some(
            found
                .name("product")
                .map_or("", |it| it.as_str())
                .to_owned(),
        );
    }
    if !pattern!(r"(?ix-u) ^ (-series)? \ (\w+\ )? regressions? \b").is_match(after)
        || is_no_fault(after)
    {
        return None;
    }
    let word = pattern!(r"(?-u)([\w.-]*) ?$")
        .captures(before)?
        .extract::<1>()
        .1[0];
    let is_no_name =
        pattern!(r"(?i-u)^(|-|an?|the|version|(bug)?fix(e[sd])?|(address|resolv)\w*)$")
            .is_match(word);
    Some(if is_no_name { "" } else { word }.to_owned())
}

/// "a regression from #12", "broken by the fix for SHOP-7", "(introduced by #12)".
fn blames_a_key(before: &str) -> bool {
    let kinds = pattern!(
        r"(?ix-u) ( \ the\ (fix|patch|change)(e?s)?\ (for|of|in|from) )? ( \ ( pr | pull\ request | issue | ticket ) )? [\s\[]* $"
    );
    let words = &before[..kinds.find(before).map_or(before.len(), |it| it.start())];
    names_a_fault(words) || pattern!(r"(?i-u)\b(introduced|caused) by$").is_match(words)
}

/// Whether these words, which end in a preposition, lead to where a fault came from.
fn names_a_fault(words: &str) -> bool {
    let leads_to_its_origin = pattern!(
        r"(?ix-u) \b ( regressions? \ \(? ( in | since | from | by | due\ to )
                     | regressions? \b (?u:.)* \b ( introduced | caused | occurred | present | released ) \ ( in | since | with | by )
                     | ( bugs? | issues? | problems? | crash(es)? | leaks? | errors? | panic | deadlock | hang | race | failure ) \b (?u:.)*
                       \b ( introduced \ ( in | with | by ) | present\ since )
                     | ( broken? | regressed ) \ ( in | since | with | by ) ) $"
    );
    leads_to_its_origin.is_match(words) && !is_no_fault(words)
}

/// A test, or a method of statistics.
fn is_no_fault(words: &str) -> bool {
    pattern!(r"(?i-u)\b(linear|logistic|ridge|isotonic|quantile|no) regression|^[ -]*(\w+ )?regression (test|suite)").is_match(words)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::read_text;

    /// The causes of a line, as "NAME VERSION" or as a key.
    fn causes_of(line: &str) -> String {
        let note = read_text("3.0.0.md", &format!("- {line}\n"));
        let causes = note.sections[0]
            .body
            .entries()
            .next()
            .unwrap()
            .details()
            .causes
            .iter();
        let names = causes.map(|cause| match cause {
            Cause::Version { product, version } => format!("{product} {version}").trim().to_owned(),
            Cause::Work(key) => key.to_string(),
        });
        names.collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_fix_names_the_cause_of_a_regression() {
        for (line, expected) in [
            (
                "Fix a regression introduced in 2.1.0 that empties the basket",
                "2.1.0",
            ),
            (
                "Fixed a regression in v2.1 where totals were rounded twice",
                "2.1",
            ),
            ("Fix a regression in `2.1.0`: totals are wrong", "2.1.0"),
            ("Fixed a 2.1 regression in the till", "2.1"),
            ("Fix 2.1.0 performance regression", "2.1.0"),
            ("Keep the basket (regression in 2.1.x)", "2.1"),
            (
                "Fix a regression in the till, introduced in version 2.1.0-rc.1",
                "2.1.0-rc.1",
            ),
            ("Fix a regression present since Shop 2.1.0", "Shop 2.1.0"),
            ("Fix a crash that was introduced in release 2.1.3", "2.1.3"),
            ("Restore the export, which was broken in 2.1.0", "2.1.0"),
            ("Work around a regression in Python 3.3", "Python 3.3"),
            ("Fixed a Django 4.2 regression", "Django 4.2"),
            ("Fix a crash at start, introduced in #12 (#15)", "#12"),
            ("Fix a regression from #12 (#15)", "#12"),
            ("Fix the total (introduced by #12). #15", "#12"),
            ("Fix a regression caused by PR #12 (#15)", "#12"),
            ("Fix the total, broken by the fix for SHOP-7", "SHOP-7"),
        ] {
            assert_eq!(causes_of(line), expected, "{line}");
        }
    }

    #[test]
    fn other_words_blame_nothing() {
        for line in [
            "Fix a regression in the till (#12)",
            "Fix the coupon field introduced in 2.1.0",
            "Remove the flag that was introduced in 2.1.0",
            "Add a regression test for the fault in 2.1.0",
            "Add a test for the regression in 2.1.0",
            "Fix the 2.1 regression tests",
            "Fix logistic regression in 2.1",
            "The regression in 2.1.0 is not fixed yet",
            "Fix a regression in the parser for 2.1 files",
            "Fix a regression by updating the parser to 2.1.0",
            "Fix the option introduced in #12",
            "Fix a crash in 2.1.0",
        ] {
            assert_eq!(causes_of(line), "", "{line}");
        }
    }
}
