//! Reads a query. No text is invalid. `themes/default/assets/query.js` follows the same steps.

use std::collections::{BTreeMap, BTreeSet};

use super::terms::{HASH_DIGITS, Probe};
use super::tokens::{fold, words};
use crate::reference::ADVISORY;
use crate::text::pattern;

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
        let text: String = text
            .chars()
            .take(MAX_CHARS)
            .map(|c| if "“”„".contains(c) { '"' } else { c })
            .collect();
        // "Bug 123", "pr #12" and "shop 1234" are each one identifier.
        let spaced = pattern!(
            r"(?-u:\b)([A-Za-z][A-Za-z0-9_]*) +#?([0-9]+)(?: ([0-9]{4,}))?((?-u:\b)[^.-]|[.-]?$|[.-][^0-9A-Za-z])"
        );
        let text = spaced.replace_all(&text, |found: &regex::Captures| {
            let (word, number, end) = (found[1].to_lowercase(), &found[2], &found[4]);
            match found.get(3) {
                Some(serial) if word == "cve" => format!("cve-{number}-{}{end}", serial.as_str()),
                None if ["bug", "bz", "rhbz", "bugzilla"].contains(&word.as_str()) => {
                    format!("{}#{number}{end}", &found[1])
                }
                None if ["pr", "issue", "mr"].contains(&word.as_str()) => format!("#{number}{end}"),
                None if trackers.contains(&word) && !found[0].contains('#') => {
                    format!("{}-{number}{end}", &found[1])
                }
                _ => found[0].to_owned(),
            }
        });

        let mut query = Self::default();
        let pieces = pattern!(
            r#"(?i)(project|stream|version|component|author|is):(?:"([^"]*)"|([^\s"]+))|(-?)"([^"]*)"|[^\s,;]+"#
        );
        for found in pieces.captures_iter(&text) {
            let typed = &found[0];
            if let Some((name, value)) = found.get(1).zip(found.get(2).or(found.get(3))) {
                query.add_filter(
                    &name.as_str().to_lowercase(),
                    &value.as_str().to_lowercase(),
                );
            } else if let Some(phrase) = found.get(5) {
                let term = Term::new(phrase.as_str(), trackers);
                query.terms.push(Term {
                    is_quoted: true,
                    is_excluded: !found[4].is_empty(),
                    ..term
                });
            } else {
                // `--force` and `-n` are flags in a pasted command, not words to leave out.
                let is_excluded = pattern!(r"^-[\pL\pN@#]{2}").is_match(typed);
                let is_open = found.get_match().end() == text.len()
                    && typed.ends_with(char::is_alphanumeric)
                    && !is_excluded;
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
        // In "shop 2.1.0" the first word says whose version it is.
        if let [project, version] = &query.terms[..]
            && projects.contains(&project.typed.to_lowercase())
            && version
                .probes
                .iter()
                .any(|probe| probe.prefix.starts_with("v:"))
        {
            let project = query.terms.remove(0);
            query.add_filter("project", &project.typed.to_lowercase());
        }
        query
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
        let (probes, is_key) = match key(
            &lower,
            trackers,
            !typed.contains(|c: char| c.is_ascii_lowercase()),
        ) {
            Some(probes) => (probes, true),
            None => (possible_identifiers(&lower), false),
        };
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

/// The identifier that `text` can only be.
fn key(text: &str, trackers: &BTreeSet<String>, is_upper_case: bool) -> Option<Vec<Probe>> {
    let numbered = |number: &str, scope: &str| {
        Probe::exact("n", &format!("{} {scope}", number.trim_start_matches('0')))
    };
    let in_forge = |number: &str, path: &str| Probe {
        prefix: format!("n:{number} /"),
        suffix: if path.is_empty() {
            String::new()
        } else {
            format!("/{path} ")
        },
    };
    let is_url = text.contains('/') && pattern!(r"://|^[a-z0-9-]+(\.[a-z0-9-]+)+/").is_match(text);
    if let Some(found) =
        pattern!(&format!("(?i-u)(?:^|[/=])({ADVISORY})(?:$|[/?#\\]])")).captures(text)
    {
        return Some(vec![Probe::exact("k", &found[1])]);
    }
    if let Some(found) =
        pattern!(r"(?:sha256:|/commits?/)([0-9a-f]{7,64})(?:$|[/?#])").captures(text)
    {
        return Some(hash(&found[1]));
    }
    if let Some(found) =
        pattern!(r"([^/]+/[^/]+)/(?:-/)?(?:pulls?|issues|merge_requests|pull-requests)/([0-9]+)")
            .captures(text)
    {
        return Some(vec![in_forge(&found[2], found[1].trim_end_matches("/-"))]);
    }
    if let Some(found) = pattern!(
        r"(?:show_bug\.cgi\?id=|bugzil[a-z.]+/|^(?:bug|bz|rhbz|bugzilla)[#:-]?)([0-9]+)(?:$|[#&])"
    )
    .captures(text)
    {
        return Some(
            vec![numbered(&found[1], "bug"), in_forge(&found[1], "")]
                .into_iter()
                .take(if found[1].len() < 6 && !is_url { 2 } else { 1 })
                .collect(),
        );
    }
    if let Some(found) = pattern!(r"^([a-z0-9_./-]*)[#!]([0-9]+)$").captures(text) {
        return Some(vec![in_forge(&found[2], &found[1])]);
    }
    if let Some(found) = pattern!(r"^@([a-z0-9_-]+)(?:\[bot)?$").captures(text) {
        return Some(vec![Probe::exact("author", &found[1])]);
    }
    if let Some(found) = pattern!(r"/releases/(?:tag/)?v?([0-9][^/?#]*)$").captures(text) {
        return Some(vec![Probe::exact("v", &found[1].replace("%2b", "+"))]);
    }
    let ticket = if is_url {
        pattern!(r"(?:/browse/|/issues?/|selectedissue=)([a-z][a-z0-9_]*)-([0-9]+)")
    } else {
        pattern!(r"^([a-z][a-z0-9_]*)-([0-9]+)$")
    };
    let found = ticket.captures(text)?;
    // Even where ETCD is a tracker, "etcd-3" is more likely words.
    let is_known = trackers.contains(&found[1]) && (is_upper_case || found[2].len() >= 3);
    (is_url || is_known).then(|| vec![numbered(&found[2], &found[1])])
}

/// The identifiers that `text` may be, besides being words.
fn possible_identifiers(text: &str) -> Vec<Probe> {
    let mut probes = Vec::new();
    if pattern!("^[0-9]+$").is_match(text) {
        probes.push(Probe::starting(format!("n:{text} ")));
    } else if let Some(found) =
        pattern!(r"^v?([0-9]+[.-][0-9][0-9a-z.+_~-]*)$|^v([0-9]+)$").captures(text)
    {
        probes.extend(
            found
                .get(1)
                .or(found.get(2))
                .map(|version| Probe::exact("v", version.as_str())),
        );
    } else if let Some(found) = pattern!(r"^([a-z][a-z0-9_]*)-([0-9]+)$").captures(text) {
        probes.push(Probe::exact("n", &format!("{} {}", &found[2], &found[1])));
    } else if pattern!(r"^\S*[0-9]$").is_match(text) {
        probes.push(Probe::exact("k", text));
    }
    if pattern!("^[0-9a-f]{7,64}$").is_match(text) && text.contains(|c: char| c.is_ascii_digit()) {
        probes.extend(hash(text));
    }
    probes
}

/// Notes shorten commits, so the notes' hash may be the longer or the shorter one.
fn hash(hex: &str) -> Vec<Probe> {
    let shorter = (7..hex.len().min(HASH_DIGITS)).map(|length| Probe::exact("h", &hex[..length]));
    shorter
        .chain([Probe::starting(format!("h:{hex:.HASH_DIGITS$}"))])
        .collect()
}
