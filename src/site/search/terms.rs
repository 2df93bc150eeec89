//! How identifiers and filters are spelled in the index.
//!
//! A term ends in a space, so that a prefix can ask for the whole of it, and then in `!` on the document that the
//! identifier names. A number comes before its scope, so `35801`, `#857` and `console#857` are each one range:
//!
//! ```text
//! n:35801 ocpbugs     n:1715020 bug     n:857 /openshift/console     k:cve-2023-44487
//! h:0123456789abcdef  v:4.1.10          c:kube-apiserver             stream:4.17
//! ```

use compact_str::{CompactString, format_compact};

use super::tokens::as_typed;
use crate::link::{Archive, ReleaseId};
use crate::model::notes::Rich;
use crate::model::reference::{ForgeItem, Reference, Repository};
use crate::model::text::pattern;

/// This many digits tell hashes apart in any archive, and the rest would be most of the index.
pub const HASH_DIGITS: usize = 16;

/// The terms of one document, a line each.
#[derive(Default)]
pub struct Terms(pub String);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The document is the thing itself.
    Names,
    Mentions,
}

impl Terms {
    pub fn add(&mut self, kind: &str, value: &str, role: Role) {
        self.0.extend([kind, ":"]);
        let start = self.0.len();
        if value.is_ascii() {
            self.0.push_str(value);
            self.0[start..].make_ascii_lowercase();
        } else {
            self.0.push_str(&as_typed(value).to_lowercase());
        }
        self.0
            .push_str(if role == Role::Names { " !\n" } else { " \n" });
    }

    pub fn hash(&mut self, hex: &str, role: Role) {
        self.0.extend([&hash_term(hex, role), "\n"]);
    }

    /// The hashes that stand in a text.
    pub fn hashes_in(&mut self, text: &str) {
        let runs = pattern!(r"(?-u)\b[0-9a-fA-F]{7,64}\b")
            .find_iter(text)
            .map(|run| run.as_str());
        for hash in runs.filter(|run| run.contains(char::is_alphabetic)) {
            self.hash(hash, Role::Mentions);
        }
    }

    /// A key is found even where it is only text on the page, as a bare `#857` may be.
    pub fn mentions(&mut self, archive: &Archive, rich: &Rich, release: Option<ReleaseId>) {
        for mention in rich.mentions() {
            let resolved = archive.trackers.resolve(
                mention,
                release.and_then(|id| archive[id].repository.as_ref()),
            );
            self.reference(
                resolved.as_deref().unwrap_or(&mention.reference),
                Role::Mentions,
            );
        }
    }

    pub fn filter(&mut self, name: &str, value: &str) {
        self.add(name, value, Role::Mentions);
    }

    pub fn reference(&mut self, reference: &Reference, role: Role) {
        let as_bug = reference.as_bug();
        let reference = as_bug.as_ref().unwrap_or(reference);
        match (reference, reference.ticket_parts()) {
            (_, Some((prefix, number))) => self.numbered(number, prefix, role),
            (Reference::Bug { number, .. }, _) => self.numbered(*number, "bug", role),
            (Reference::Forge(item), _) => self.forge_item(item, role),
            (Reference::Advisory(key) | Reference::Ticket(key), _) => match key.split_once('#') {
                // A query takes `LP#12` for a number in the repository `lp`.
                Some((tracker @ ("LP" | "Debian"), number)) => self.add(
                    "n",
                    &format_compact!("{number} /{}", tracker.to_ascii_lowercase()),
                    role,
                ),
                _ => self.add("k", key, role),
            },
        }
    }

    pub fn forge_item(&mut self, item: &ForgeItem, role: Role) {
        let path = item.repository.as_ref().map_or("", Repository::path);
        self.add("n", &format_compact!("{} /{path}", item.number), role);
    }

    fn numbered(&mut self, number: u64, scope: &str, role: Role) {
        self.add("n", &format_compact!("{number} {scope}"), role);
    }
}

pub fn hash_term(hex: &str, role: Role) -> CompactString {
    let ending = if role == Role::Names { " !" } else { " " };
    let mut term = CompactString::from_iter(["h:", hex.get(..HASH_DIGITS).unwrap_or(hex), ending]);
    term.make_ascii_lowercase();
    term
}

/// A range of terms that a query asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    pub prefix: String,
    pub suffix: String,
}

impl Probe {
    pub fn starting(prefix: String) -> Self {
        Self {
            prefix,
            suffix: String::new(),
        }
    }

    /// The term with exactly this value.
    pub fn exact(kind: &str, value: &str) -> Self {
        let term = format!("{kind}:{value} ");
        Self {
            prefix: term.clone(),
            suffix: term,
        }
    }

    /// Whether it asks for a ticket, a bug or an advisory.
    pub fn is_of_a_tracker(&self) -> bool {
        pattern!("^k:|^n:[0-9]+ [a-z]").is_match(&self.prefix)
    }

    /// The role of a term of the range, if the probe accepts it.
    pub fn accepts(&self, term: &str) -> Option<Role> {
        let (term, role) = match term.strip_suffix('!') {
            Some(term) => (term, Role::Names),
            None => (term, Role::Mentions),
        };
        if term.ends_with(&self.suffix) {
            Some(role)
        } else {
            None
        }
    }
}
