//! Reads a query. No text is invalid. `themes/default/assets/query.js` follows the same steps.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::identifier::{self, LONG_NUMBER_DIGITS, Names, is_upper_case};
use super::spaced_keys;
use super::term::Term;
use super::tokens::as_typed;
use crate::model::text::pattern;

/// Room for a pasted error message. Past these limits its middle is left out, since either end may name the error.
const MAX_CHARS: usize = 4000;
const MAX_TERMS: usize = 100;
/// Nobody types more pieces than this. A program wrote them, so they have no operators and no typos.
const MAX_TYPED_PIECES: usize = 12;

#[derive(Debug, Default)]
pub struct Query {
    /// A result has one of the values of each filter.
    pub filters: BTreeMap<String, Vec<String>>,
    pub terms: Vec<Term>,
    pub is_paste: bool,
    /// Whether it has only keys, versions, projects and the words that ask about them.
    pub is_question: bool,
}

impl Query {
    pub fn parse(text: &str, names: &Names) -> Self {
        let mut letters: Vec<_> = text.chars().collect();
        keep_both_ends(&mut letters, MAX_CHARS, [' ']);
        let text = as_typed(&String::from_iter(letters));
        // The title of a page of Bugzilla opens with the bug's number.
        let text = pattern!(r"^ *([0-9]{5,}) – ").replace(&text, "BZ#$1 ");
        let mut query = Self {
            is_paste: pieces(&text).count() > MAX_TYPED_PIECES,
            ..Self::default()
        };
        query.read_pieces(&text, names);
        query.read_keys(names);
        query.read_project_before_version(&names.projects);
        let mut seen = HashSet::default();
        query
            .terms
            .retain(|it| seen.insert((it.typed.clone(), it.is_excluded)));
        keep_both_ends(&mut query.terms, MAX_TERMS, []);
        query
    }

    fn read_pieces(&mut self, text: &str, names: &Names) {
        let shapes = pattern!(
            r#"(?ix)
              (?<filter> project | stream | version | component | author | is ) :
                (?: " (?<quoted_value> [^"]* ) " | (?<value> [^\s"]+ ) )
            | (?<minus> -? ) " (?<phrase> [^"]* ) "
            | [^\s,;]+"#
        );
        for piece in shapes.captures_iter(text) {
            if let Some(value) = piece.name("value").or(piece.name("quoted_value")) {
                let (name, value) = (piece["filter"].to_lowercase(), value.as_str());
                self.add_filter(&name, &value.to_lowercase());
            } else if let Some(phrase) = piece.name("phrase") {
                self.add_phrase(phrase.as_str(), !piece["minus"].is_empty(), names);
            } else {
                let is_last = piece.get_match().end() == text.len();
                let terms = terms_of_piece(&piece[0], is_last, self.is_paste, names);
                self.terms.extend(terms);
            }
        }
        // With nothing to leave them out of, they are flags.
        if self.filters.is_empty() && self.terms.iter().all(|it| it.is_excluded) {
            self.terms.iter_mut().for_each(|it| it.is_excluded = false);
        }
    }

    fn add_phrase(&mut self, phrase: &str, is_excluded: bool, names: &Names) {
        let unquoted = pieces(phrase).flat_map(|piece| terms_of_piece(piece, false, true, names));
        if self.is_paste {
            return self.terms.extend(unquoted);
        }
        let mut term = Term {
            names: Vec::new(),
            is_quoted: true,
            is_literal: true,
            is_excluded,
            ..Term::new(phrase, names)
        };
        if !term.is_key {
            term.instead = unquoted.collect();
        }
        self.terms.extend(terms_in(term, names));
    }

    /// A question asks for its key, however that is written. Among other words, the `#1` of a stack frame is one more.
    fn read_keys(&mut self, names: &Names) {
        let with_all_keys = spaced_keys::joined(&self.terms, names, true);
        self.is_question = with_all_keys.iter().all(|it| {
            let lower = it.typed.to_lowercase();
            !it.is_wordlike() || it.is_excluded || names.is_part_of_a_question(&lower)
        });
        if self.is_question {
            self.terms = with_all_keys;
            for term in &mut self.terms {
                term.is_required |= term.is_key;
            }
            return;
        }
        self.terms = spaced_keys::joined(&self.terms, names, false);
        for term in &mut self.terms {
            let number = term.typed.strip_prefix(['#', '!']);
            term.may_lead &= number.is_none_or(|it| it.len() >= LONG_NUMBER_DIGITS);
        }
    }

    /// In "shop 2.1.0" the first word says whose version it is.
    fn read_project_before_version(&mut self, projects: &[String]) {
        let [first, second] = &self.terms[..] else {
            return;
        };
        let project = first.typed.to_lowercase();
        if projects.contains(&project) && second.is_version() {
            self.terms.remove(0);
            self.add_filter("project", &project);
        }
    }

    pub fn values_of(&self, filter: &str) -> &[String] {
        self.filters.get(filter).map_or(&[], Vec::as_slice)
    }

    pub fn allows_project(&self, name: &str) -> bool {
        let projects = self.values_of("project");
        projects.is_empty() || projects.contains(&name.to_lowercase())
    }

    fn add_filter(&mut self, name: &str, value: &str) {
        let value = match name {
            "stream" | "version" => pattern!("^v([0-9])").replace(value, "$1"),
            "author" => value
                .trim_start_matches('@')
                .trim_end_matches("[bot]")
                .into(),
            _ => value.into(),
        };
        self.filters
            .entry(name.into())
            .or_default()
            .push(value.into_owned());
    }
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    pattern!(r"[^\s,;]+").find_iter(text).map(|it| it.as_str())
}

fn terms_of_piece(piece: &str, is_last: bool, is_paste: bool, names: &Names) -> Vec<Term> {
    if is_paste && let Some(error) = error_name(piece) {
        return vec![Term {
            names_error: true,
            ..Term::new(error, names)
        }];
    }
    let mut term = Term::new(piece, names);
    if is_paste {
        // Its numbers are lines, ports and processes, and its `UTF-8` is no ticket.
        term.is_required &= term.is_key;
        term.may_lead &= term.is_key;
    } else if is_exclusion(piece) {
        term.is_excluded = true;
    } else {
        term.is_open = is_last && piece.ends_with(char::is_alphanumeric);
    }
    terms_in(term, names)
}

/// A key in capitals stands for the text around it. In lower case it may be part of a name, so the words stay.
fn terms_in(mut term: Term, names: &Names) -> Vec<Term> {
    if term.is_key {
        return vec![term];
    }
    let inside = identifier::tickets_inside(&term.typed, names);
    if !inside.is_empty() && !term.is_excluded {
        let keys: Vec<_> = inside.iter().map(|key| Term::new(key, names)).collect();
        if inside.iter().any(|key| is_upper_case(key)) {
            return keys;
        }
        term.may_lead = true;
        term.probes = keys.into_iter().flat_map(|key| key.probes).collect();
    }
    Vec::from_iter(Some(term).filter(|it| !it.words.is_empty()))
}

/// `PaperJamException`, or the `OutOfPaper` of "shop.OutOfPaper: …".
fn error_name(piece: &str) -> Option<&str> {
    let shape = pattern!(
        r"(?x) (?-u:\b) (?: ( [A-Z][A-Za-z0-9]+ (?: Error | Exception ) ) [^A-Za-z0-9_]* | ( [A-Z][a-z]+ [A-Z][A-Za-z]* ) : ) $"
    );
    let (_, [name]) = shape.captures(piece)?.extract();
    Some(name)
}

/// `-test` leaves a word out. `--force` and `-n` are flags in a pasted command.
fn is_exclusion(typed: &str) -> bool {
    pattern!(r"^-[\pL\pN@#]{2}").is_match(typed)
}

fn keep_both_ends<T>(items: &mut Vec<T>, limit: usize, gap: impl IntoIterator<Item = T>) {
    if items.len() > limit {
        items.splice(limit / 2..items.len() - limit / 2, gap);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::testing::check_rule;

    #[test]
    fn exclusions() {
        check_rule(is_exclusion, &["-test", "-#12"], &["--force", "-n", "a-b"]);
    }

    #[test]
    fn names_of_errors() {
        check_rule(
            |piece| error_name(piece).is_some(),
            &["a.b.IOException:", "(NoMethodError)", "shop.OutOfPaper:"],
            &[
                "Error:",
                "Till.reportError(Till.java:1)",
                "OutOfPaper",
                "ErrorHandler",
            ],
        );
    }

    #[test]
    fn questions() {
        let names = identifier::tests::with_shop();
        check_rule(
            |text| Query::parse(text, &names).is_question,
            &[
                "is #12 fixed in 1.2?",
                "does v1.2.0 have the fix for shop 7",
            ],
            &["#1 main() at cart.c:12", "shop 403 errors"],
        );
    }
}
