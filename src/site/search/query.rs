//! Reads a query. No text is invalid. `themes/default/assets/query.js` follows the same steps.

use std::collections::BTreeMap;

use regex::Captures;

use super::identifier::{self, Names, is_upper_case};
use super::terms::Probe;
use super::tokens::{as_typed, fold, words};
use crate::model::text::pattern;

/// Room for a pasted error message. What is past these limits is left out.
const MAX_CHARS: usize = 4000;
const MAX_TERMS: usize = 100;

#[derive(Debug, Default)]
pub struct Query {
    /// A result has one of the values of each filter.
    pub filters: BTreeMap<String, Vec<String>>,
    pub terms: Vec<Term>,
}

#[derive(Debug, Default)]
pub struct Term {
    pub typed: String,
    /// Matched side by side.
    pub words: Vec<String>,
    /// The identifiers that it may be.
    pub probes: Vec<Probe>,
    /// Whether it can only be an identifier, so that its absence is worth saying.
    pub is_key: bool,
    /// Whether it is what the whole query asks for, if the archive has it.
    pub may_lead: bool,
    pub is_excluded: bool,
    pub is_quoted: bool,
    /// Whether its last word may still be being typed.
    pub is_open: bool,
}

impl Query {
    pub fn parse(text: &str, names: &Names) -> Self {
        let text: String = text.chars().take(MAX_CHARS).collect();
        let text = join_keys(&as_typed(&text), names);
        let pieces = pattern!(
            r#"(?ix)
              (?<filter> project | stream | version | component | author | is ) :
                (?: " (?<quoted_value> [^"]* ) " | (?<value> [^\s"]+ ) )
            | (?<minus> -? ) " (?<phrase> [^"]* ) "
            | [^\s,;]+"#
        );
        let mut query = Self::default();
        for piece in pieces.captures_iter(&text) {
            if let Some(value) = piece.name("value").or(piece.name("quoted_value")) {
                query.add_filter(
                    &piece["filter"].to_lowercase(),
                    &value.as_str().to_lowercase(),
                );
            } else if let Some(phrase) = piece.name("phrase") {
                let is_excluded = !piece["minus"].is_empty();
                query.add(
                    names,
                    Term {
                        is_quoted: true,
                        is_excluded,
                        ..Term::new(phrase.as_str(), names)
                    },
                );
            } else {
                let typed = &piece[0];
                let is_excluded = is_exclusion(typed);
                let is_last = piece.get_match().end() == text.len();
                let is_open = is_last && typed.ends_with(char::is_alphanumeric) && !is_excluded;
                query.add(
                    names,
                    Term {
                        is_excluded,
                        is_open,
                        ..Term::new(typed, names)
                    },
                );
            }
        }
        query
            .terms
            .retain(|term| !term.words.is_empty() || !term.probes.is_empty());
        query.terms.truncate(MAX_TERMS);
        query.read_project_before_version(&names.projects);
        query
    }

    /// A key in capitals stands for the text around it. In lower case it may be part of a name, so the words stay.
    fn add(&mut self, names: &Names, mut term: Term) {
        if term.is_key || term.is_excluded {
            return self.terms.push(term);
        }
        let inside = identifier::tickets_inside(&term.typed, names);
        let keys: Vec<_> = inside.iter().map(|key| Term::new(key, names)).collect();
        if inside.iter().any(|key| is_upper_case(key)) {
            return self.terms.extend(keys);
        }
        if !keys.is_empty() {
            term.may_lead = true;
            term.probes = keys.into_iter().flat_map(|key| key.probes).collect();
        }
        self.terms.push(term);
    }

    /// In "shop 2.1.0" the first word says whose version it is.
    fn read_project_before_version(&mut self, projects: &[String]) {
        let [first, second] = &self.terms[..] else {
            return;
        };
        let project = first.typed.to_lowercase();
        if projects.contains(&project)
            && second
                .probes
                .iter()
                .any(|probe| probe.prefix.starts_with("v:"))
        {
            self.terms.remove(0);
            self.add_filter("project", &project);
        }
    }

    pub fn values_of(&self, filter: &str) -> &[String] {
        self.filters.get(filter).map_or(&[], Vec::as_slice)
    }

    pub fn probes_of_filter(&self, name: &str) -> Vec<Probe> {
        let values = self.values_of(name).iter();
        values.map(|value| Probe::exact(name, value)).collect()
    }

    /// The component whose name is the query's words.
    pub fn as_component(&self) -> Probe {
        let wanted = self.terms.iter().filter(|term| !term.is_excluded);
        Probe::exact(
            "c",
            &wanted
                .flat_map(|term| term.words.clone())
                .collect::<Vec<_>>()
                .join("-"),
        )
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

impl Term {
    /// Whether it is a word unless the archive has it as a key, as with `ipv6`.
    pub fn is_wordlike(&self) -> bool {
        !self.is_key && self.probes.iter().all(|it| it.prefix.starts_with("k:"))
    }

    /// Whether a result without it, or with something like it, would mislead. `TILL-7` may be a key of any tracker.
    pub fn is_literal(&self) -> bool {
        self.is_key
            || self.is_quoted
            || pattern!("^[A-Z]+-?[0-9]{2,}$|^[A-Z]+-[0-9]$").is_match(&self.typed)
    }

    pub fn is_correctable(&self) -> bool {
        !self.is_excluded && !self.is_literal() && self.is_wordlike()
    }

    fn new(piece: &str, names: &Names) -> Self {
        let typed = without_punctuation(piece);
        let lower = typed.to_lowercase();
        let certain = identifier::certain(&lower, names, is_upper_case(typed));
        let is_key = certain.is_some();
        let probes = certain.unwrap_or_else(|| identifier::possible(&lower, names));
        let words = if is_key && lower.contains("://") {
            Vec::new()
        } else {
            words(&fold(typed)).map(String::from).collect()
        };
        Self {
            typed: typed.into(),
            words,
            probes,
            is_key,
            may_lead: (is_key && !lower.starts_with('@')) || identifier::is_telling_number(&lower),
            ..Self::default()
        }
    }
}

/// It keeps the signs of `#12`, `@ada`, `.NET`, `C++` and `C#`.
fn without_punctuation(piece: &str) -> &str {
    let core = pattern!(
        r"(?isx) (\.net(?-u:\b) | [\p{Alphabetic}\pN\#!@]) (.* [\p{Alphabetic}\pN])? (\+\+ | \#)?"
    );
    let found = core.find(piece).map_or("", |it| it.as_str());
    if found.contains(char::is_alphanumeric) {
        found
    } else {
        ""
    }
}

/// `-test` leaves a word out. `--force` and `-n` are flags in a pasted command.
fn is_exclusion(typed: &str) -> bool {
    pattern!(r"^-[\pL\pN@#]{2}").is_match(typed)
}

/// "Bug: 123", "pr #12", "shop 1234" and "cve 2024 1000" are each one identifier, and lose their spaces. So is the
/// number that opens the title of a page of Bugzilla.
fn join_keys(text: &str, names: &Names) -> String {
    let text = pattern!(r"^ *([0-9]{5,}) – ").replace(text, "BZ#$1 ");
    let spaced = pattern!(
        r"(?x)
        (?-u:\b) (?<word> [A-Za-z][A-Za-z0-9_]* ) (?: : | \ *[-–] )? \ + \#? (?<number> [0-9]+ ) (?: \  (?<serial> [0-9]{4,} ) )?
        (?<end> (?-u:\b) [^.-] | [.-]? $ | [.-] [^0-9A-Za-z] )    # not the start of a version"
    );
    let join = |found: &Captures| {
        let (word, number, end) = (&found["word"], &found["number"], &found["end"]);
        match (word.to_lowercase().as_str(), found.name("serial")) {
            ("cve", Some(serial)) => format!("cve-{number}-{}{end}", serial.as_str()),
            ("bug" | "bz" | "rhbz" | "bugzilla", None) => format!("{word}#{number}{end}"),
            ("pr" | "issue" | "mr", None) => format!("#{number}{end}"),
            (prefix, None) if names.trackers.contains(prefix) && !found[0].contains('#') => {
                format!("{word}-{number}{end}")
            }
            _ => found[0].to_owned(),
        }
    };
    spaced.replace_all(&text, join).into_owned()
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
    fn keys_with_spaces() {
        let names = identifier::tests::with_shop();
        let takes = [
            "Bug 123",
            "Bug: 123",
            "SHOP - 7",
            "pr #12",
            "shop 1234.",
            "cve 2024 1000",
        ];
        check_rule(
            |text| !join_keys(text, &names).contains(' '),
            &takes,
            &["shop 1.2", "till 12", "shop #12"],
        );
    }
}
