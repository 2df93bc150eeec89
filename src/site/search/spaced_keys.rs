//! Joins the keys that are written with spaces, such as "Bug: 123", "issue 12", "SHOP #7" and "cve 2024 1000".
//! `spaced-keys.js` does the same.

use super::identifier::{LONG_NUMBER_DIGITS, Names, is_upper_case};
use super::term::Term;
use super::terms::Probe;
use crate::model::text::pattern;

/// A word before a short number is often just that, as in "console 403 errors". It is joined only `with_short_numbers`.
pub fn joined(terms: &[Term], names: &Names, with_short_numbers: bool) -> Vec<Term> {
    let mut joined = Vec::new();
    let mut rest = terms;
    while let Some(first) = rest.first() {
        let key = advisory(rest, names).or_else(|| numbered(rest, names, with_short_numbers));
        let (term, length) = key.unwrap_or_else(|| (first.clone(), 1));
        joined.push(term);
        rest = &rest[length..];
    }
    joined
}

/// The key that the terms begin with, and how many of them it takes.
fn advisory(terms: &[Term], names: &Names) -> Option<(Term, usize)> {
    (2..=3).find_map(|length| {
        let typed: Vec<_> = terms.get(..length)?.iter().map(|it| &*it.typed).collect();
        let key = typed.join("-");
        let is_cve = pattern!("^(?i:cve)-[0-9]{4}-[0-9]{4,}$").is_match(&key);
        is_cve.then(|| (Term::new(&key, names), length))
    })
}

fn numbered(terms: &[Term], names: &Names, with_short_numbers: bool) -> Option<(Term, usize)> {
    let [first, second, ..] = terms else {
        return None;
    };
    let (word, lower) = (&first.typed, first.typed.to_lowercase());
    let (_, [hash, number]) = pattern!("^(#?)([0-9]+)$")
        .captures(&second.typed)?
        .extract();
    let is_long = number.len() >= LONG_NUMBER_DIGITS;
    if first.is_excluded || second.is_excluded || !(is_long || with_short_numbers) {
        return None;
    }
    let is_plainly_a_key = is_long || is_upper_case(word);
    let mut key = match lower.as_str() {
        "bug" | "bz" | "rhbz" | "bugzilla" => Term::new(&format!("{word}#{number}"), names),
        "pr" | "mr" => Term::new(&format!("#{number}"), names),
        "issue" | "ticket" => Term {
            probes: vec![Probe::starting(format!("n:{number} "))],
            ..Term::new(&format!("#{number}"), names)
        },
        // In lower case, "shop #12" is a pull request of the project.
        _ if names.trackers.contains(&lower) && (is_plainly_a_key || hash.is_empty()) => {
            Term::new(&format!("{}-{number}", word.to_ascii_uppercase()), names)
        }
        _ => return None,
    };
    if !is_plainly_a_key {
        key.instead = terms[..2].to_vec();
    }
    Some((key, 2))
}

#[cfg(test)]
mod tests {
    use crate::site::search::identifier::tests::with_shop;
    use crate::site::search::query::Query;

    #[test]
    fn keys_with_spaces() {
        let is_joined = |text: &str| {
            let terms = Query::parse(text, &with_shop()).terms;
            terms[0].is_key
        };
        let takes = [
            "Bug: 123",
            "SHOP - 7",
            "SHOP #7",
            "pr #12",
            "issue 12",
            "shop 1234.",
            "shop 35801 lost basket",
            "cve 2024 1000",
            "CVE 2024-1000",
        ];
        let leaves = ["shop 1.2", "till 12", "shop #12", "shop 403 errors"];
        crate::model::testing::check_rule(is_joined, &takes, &leaves);
    }
}
