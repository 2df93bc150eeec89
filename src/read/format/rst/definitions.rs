//! What a file defines for use anywhere in it: the targets of links, and substitutions.

use std::collections::VecDeque;
use std::ops::Range;

use foldhash::HashMap;

use crate::model::text::pattern;
use crate::read::format::lines::{self, Line, count_while};

/// References may add this many bytes to a file, besides a multiple of its own. Later ones stay as they are written.
const EXPANSION_BYTES: usize = 100_000;
const EXPANSION_FACTOR: usize = 10;
/// How far a target that names another is followed.
const MAX_ALIASES: usize = 3;

#[derive(Default)]
pub struct Definitions {
    targets: HashMap<String, String>,
    /// Links that end in two underscores take these in turn.
    anonymous_targets: VecDeque<String>,
    /// Where the text of each stands.
    substitutions: HashMap<String, Range<usize>>,
    /// `None` once a reference has asked for more than there was.
    bytes_left: Option<usize>,
}

impl Definitions {
    pub fn of(text: &str, lines: &[Line]) -> Self {
        let mut definitions = Self {
            bytes_left: Some(EXPANSION_BYTES + EXPANSION_FACTOR * text.len()),
            ..Self::default()
        };
        let definition = pattern!(
            r"(?x) ^ (?: \.\.\ +_ (?<name> `[^`]+` | [^:]+ ) : | __\  | \.\.\ +\| (?<substitution> [^|]+ ) \|\ +replace:: )"
        );
        for (at, line) in lines.iter().enumerate() {
            let Some(found) = definition.captures(line.text) else {
                continue;
            };
            let further = count_while(&lines[at + 1..], |next| {
                next.indent > line.indent && !definition.is_match(next.text)
            });
            let value = line.start + found[0].len()..lines::source(&lines[at..=at + further]).end;
            match (found.name("substitution"), found.name("name")) {
                (Some(name), _) => {
                    definitions.substitutions.insert(key(name.as_str()), value);
                }
                (None, Some(name)) if name.as_str() != "_" => {
                    definitions
                        .targets
                        .insert(key(name.as_str()), text[value].trim().into());
                }
                _ => definitions
                    .anonymous_targets
                    .push_back(text[value].trim().into()),
            }
        }
        definitions
    }

    /// The URL that `name_` leads to. `None` for a place inside the documentation, too.
    pub fn named(&mut self, name: &str) -> Option<String> {
        self.url(&format!("{name}_"))
    }

    pub fn next_anonymous(&mut self) -> Option<String> {
        let target = self.anonymous_targets.pop_front()?;
        self.url(&target)
    }

    /// `target` is a URL, which may be broken over lines, or the name of another target.
    pub fn url(&mut self, target: &str) -> Option<String> {
        let mut target = target;
        for _ in 0..=MAX_ALIASES {
            self.bytes_left = self.bytes_left?.checked_sub(target.len());
            self.bytes_left?;
            match target.strip_suffix('_') {
                Some(name) if !name.contains("://") => target = self.targets.get(&key(name))?,
                _ if target.is_empty() => return None,
                _ => return Some(target.split_whitespace().collect()),
            }
        }
        None
    }

    pub fn substitution(&mut self, name: &str) -> Option<Range<usize>> {
        let text = self.substitutions.get(&key(name))?.clone();
        self.bytes_left = self.bytes_left?.checked_sub(text.len());
        self.bytes_left.and(Some(text))
    }

    pub fn is_spent(&self) -> bool {
        self.bytes_left.is_none()
    }
}

/// Names are the same in any letter case, and however they are broken over lines.
fn key(name: &str) -> String {
    let words: Vec<_> = name.trim_matches('`').split_whitespace().collect();
    words.join(" ").to_lowercase()
}
