//! Reads a query. No text is invalid. `themes/default/assets/query.js` follows the same steps.

use std::collections::{BTreeMap, BTreeSet};

use regex::Captures;

use super::identifier;
use super::terms::Probe;
use super::tokens::{fold, words};
use crate::text::pattern;

/// Room for a pasted error message. What is past these limits is left out.
const MAX_CHARS: usize = 4000;
const MAX_TERMS: usize = 100;

#[derive(Debug, Default)]
pub struct Query {
    /// A result has one of the values of each filter.
    pub filters: BTreeMap<String, Vec<Probe>>,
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
    pub is_excluded: bool,
    pub is_quoted: bool,
    /// Whether its last word may still be being typed.
    pub is_open: bool,
}

impl Query {
    pub fn parse(text: &str, trackers: &BTreeSet<String>, projects: &[String]) -> Self {
        let text: String = text.chars().take(MAX_CHARS).collect();
        let text = join_keys(&text.replace(['“', '”', '„'], "\""), trackers);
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
                query.terms.push(Term {
                    is_quoted: true,
                    is_excluded,
                    ..Term::new(phrase.as_str(), trackers)
                });
            } else {
                let typed = &piece[0];
                let is_excluded = is_exclusion(typed);
                let is_last = piece.get_match().end() == text.len();
                let is_open = is_last && typed.ends_with(char::is_alphanumeric) && !is_excluded;
                query.terms.push(Term {
                    is_excluded,
                    is_open,
                    ..Term::new(typed, trackers)
                });
            }
        }
        query
            .terms
            .retain(|term| !term.words.is_empty() || !term.probes.is_empty());
        query.terms.truncate(MAX_TERMS);
        query.read_project_before_version(projects);
        query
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

    /// Every range of identifiers that an answer looks at.
    pub fn probes(&self) -> Vec<Probe> {
        let of_terms = self
            .terms
            .iter()
            .flat_map(|term| term.probes.iter().cloned());
        of_terms
            .chain(self.filters.values().flatten().cloned())
            .chain([self.as_component()])
            .collect()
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
            .push(Probe::exact(name, &value));
    }
}

impl Term {
    pub fn is_correctable(&self) -> bool {
        !self.is_excluded && !self.is_quoted && self.probes.is_empty()
    }

    fn new(typed: &str, trackers: &BTreeSet<String>) -> Self {
        let typed = typed
            .trim_start_matches(|c: char| !c.is_alphanumeric() && !"#!@".contains(c))
            .trim_end_matches(|c: char| !c.is_alphanumeric());
        let lower = typed.to_lowercase();
        let was_upper_case = !typed.contains(|c: char| c.is_ascii_lowercase());
        let certain = identifier::certain(&lower, trackers, was_upper_case);
        let is_key = certain.is_some();
        let probes = certain.unwrap_or_else(|| identifier::possible(&lower));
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
            ..Self::default()
        }
    }
}

/// `-test` leaves a word out. `--force` and `-n` are flags in a pasted command.
fn is_exclusion(typed: &str) -> bool {
    pattern!(r"^-[\pL\pN@#]{2}").is_match(typed)
}

/// "Bug 123", "pr #12", "shop 1234" and "cve 2024 1000" are each one identifier, and lose their spaces.
fn join_keys(text: &str, trackers: &BTreeSet<String>) -> String {
    let spaced = pattern!(
        r"(?x)
        (?-u:\b) (?<word> [A-Za-z][A-Za-z0-9_]* ) \ + \#? (?<number> [0-9]+ ) (?: \  (?<serial> [0-9]{4,} ) )?
        (?<end> (?-u:\b) [^.-] | [.-]? $ | [.-] [^0-9A-Za-z] )    # not the start of a version"
    );
    let join = |found: &Captures| {
        let (word, number, end) = (&found["word"], &found["number"], &found["end"]);
        match (word.to_lowercase().as_str(), found.name("serial")) {
            ("cve", Some(serial)) => format!("cve-{number}-{}{end}", serial.as_str()),
            ("bug" | "bz" | "rhbz" | "bugzilla", None) => format!("{word}#{number}{end}"),
            ("pr" | "issue" | "mr", None) => format!("#{number}{end}"),
            (prefix, None) if trackers.contains(prefix) && !found[0].contains('#') => {
                format!("{word}-{number}{end}")
            }
            _ => found[0].to_owned(),
        }
    };
    spaced.replace_all(text, join).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::check_rule;

    #[test]
    fn exclusions() {
        check_rule(is_exclusion, &["-test", "-#12"], &["--force", "-n", "a-b"]);
    }

    #[test]
    fn keys_with_spaces() {
        let trackers = BTreeSet::from(["shop".to_owned()]);
        let takes = ["Bug 123", "pr #12", "shop 1234.", "cve 2024 1000"];
        check_rule(
            |text| !join_keys(text, &trackers).contains(' '),
            &takes,
            &["shop 1.2", "till 12", "shop #12"],
        );
    }
}
