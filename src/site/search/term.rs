//! Reads one piece of a query: which identifiers, names and words it may be. `term.js` does the same.

use super::identifier::{self, Names, is_upper_case};
use super::qualified;
use super::terms::Probe;
use super::tokens::{Word, words};
use crate::model::text::pattern;

#[derive(Clone, Debug, Default)]
pub struct Term {
    pub typed: String,
    /// Matched side by side.
    pub words: Vec<Word>,
    /// The names inside it, which find it too: `Basket` for `shop.Basket`, and `--app` for `--app=till`.
    pub names: Vec<Vec<Word>>,
    /// The identifiers that it may be.
    pub probes: Vec<Probe>,
    /// How it is read if this reading finds nothing.
    pub instead: Vec<Term>,
    /// Whether it is only an identifier, and no words.
    pub is_key: bool,
    /// Whether it is what the whole query asks for, if the archive has it.
    pub may_lead: bool,
    /// Whether the query has no result, if the archive lacks it.
    pub is_required: bool,
    pub is_excluded: bool,
    pub is_quoted: bool,
    /// Whether it is the error that a pasted traceback is about.
    pub names_error: bool,
    /// Whether something like it would mislead, so that it is not corrected.
    pub is_literal: bool,
    /// Whether its last word may still be being typed.
    pub is_open: bool,
}

impl Term {
    pub fn new(piece: &str, names: &Names) -> Self {
        let (sign, core) = without_punctuation(piece);
        let lower = core.to_lowercase();
        let Some(probes) = identifier::certain(&lower, names, is_upper_case(core)) else {
            return Self::of_words(sign, core, identifier::possible(&lower, names));
        };
        let is_handle = core.starts_with('@');
        // `@Rule` and `RHEL-9` may be names that the notes have.
        let may_be_a_name = is_handle || pattern!("^[A-Za-z]+-[0-9]{1,3}$").is_match(core);
        let as_words = if may_be_a_name {
            vec![Self {
                is_literal: true,
                ..Self::of_words(sign, core, Vec::new())
            }]
        } else {
            Vec::new()
        };
        Self {
            typed: core.into(),
            is_key: true,
            may_lead: !is_handle,
            is_required: probes.iter().all(Probe::is_of_a_tracker),
            probes,
            instead: as_words,
            ..Self::default()
        }
    }

    fn of_words(sign: &str, core: &str, probes: Vec<Probe>) -> Self {
        let written = [sign, core].concat();
        let mut term = Self {
            typed: (if sign.starts_with('-') {
                &written
            } else {
                core
            })
            .into(),
            words: words(&written),
            probes,
            may_lead: identifier::is_telling_number(core),
            // `TILL-7` may be a key of a tracker that the archive never names.
            is_required: pattern!("^[A-Z]+-[0-9]+$").is_match(core),
            is_literal: pattern!("^[A-Z]+(-?[0-9]{2,}|-[0-9])$").is_match(core),
            ..Self::default()
        };
        if term.is_wordlike() {
            term.names = qualified::names_in(&written);
            let last_part = qualified::last_part(&written).map(|it| Self {
                words: words(&it),
                typed: it,
                is_literal: true,
                ..Self::default()
            });
            term.instead.extend(last_part);
        }
        term
    }

    /// Whether it is a word unless the archive has it as a key, as with `ipv6`.
    pub fn is_wordlike(&self) -> bool {
        !self.is_key && self.probes.iter().all(|it| it.prefix.starts_with("k:"))
    }

    pub fn is_code(&self) -> bool {
        self.words.iter().any(Word::is_code)
    }

    pub fn is_version(&self) -> bool {
        !self.is_key && self.probes.iter().any(|it| it.prefix.starts_with("v:"))
    }

    pub fn is_correctable(&self) -> bool {
        !self.is_excluded && !self.is_literal && self.is_wordlike()
    }
}

/// The sign that opens a name, and the rest. That keeps the signs of `#12`, `@ada`, `.NET`, `C++` and `C#`.
fn without_punctuation(piece: &str) -> (&str, &str) {
    let core = pattern!(
        r"(?isx) ( -* | [$.:] | _* ) ( (?: \.net(?-u:\b) | [\p{Alphabetic}\pN\#!@] ) (?: .* [\p{Alphabetic}\pN] )? (?: \+\+ | \# )? )"
    );
    match core.captures(piece).map(|found| found.extract()) {
        Some((_, [sign, core])) if core.contains(char::is_alphanumeric) => (sign, core),
        _ => ("", ""),
    }
}
