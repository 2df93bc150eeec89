//! Sphinx's roles, such as `` :issue:`12` ``. A project defines them in a Python file, which is not run, so each has
//! the meaning that most projects give it.

use std::ops::Range;

use super::Reader;
use super::spans::split_target;
use crate::model::diagnostic::Result;
use crate::model::text::{pattern, strip_prefix_ignore_case};
use crate::read::format::Kind;

enum Meaning {
    Issue,
    PullRequest,
    /// A key or a name, which notes otherwise write with this before it.
    Key(&'static str),
    /// A page whose URL and label are these two, each with the role's text after it.
    Page(&'static str, &'static str),
    Words,
    Code,
}

fn meaning(role: &str, text: &str) -> Meaning {
    match role.to_ascii_lowercase().as_str() {
        "issue" | "issues" | "ticket" | "tickets" | "bug" | "ghissue" | "gh-issue" => {
            Meaning::Issue
        }
        "pr" | "pull" | "pull-request" | "pullreq" | "ghpull" | "gh-pr" | "mr" => {
            Meaning::PullRequest
        }
        "gh" | "github" if is_number(text) => Meaning::Key("#"),
        "cve" | "cve-nist" => Meaning::Key("CVE-"),
        "ghsa" => Meaning::Key("GHSA-"),
        "cwe" => Meaning::Key("CWE-"),
        "bpo" => Meaning::Key("bpo-"),
        "user" | "ghuser" | "gh-user" | "github_user" => Meaning::Key("@"),
        "pep" => Meaning::Page("https://peps.python.org/", "PEP "),
        "rfc" => Meaning::Page("https://www.rfc-editor.org/rfc/rfc", "RFC "),
        "pypi" => Meaning::Page("https://pypi.org/project/", ""),
        "ref" | "doc" | "term" | "abbr" | "dfn" | "guilabel" | "menuselection" | "download"
        | "numref" | "emphasis" | "strong" | "sub" | "sup" | "std:ref" | "std:doc" => {
            Meaning::Words
        }
        "" | "code" | "literal" => Meaning::Code,
        // As code, the key of a project's own tracker would be no reference.
        _ if pattern!(r"^[A-Z][A-Z0-9]+-[0-9]+$").is_match(text) => Meaning::Words,
        _ => Meaning::Code,
    }
}

impl Reader<'_> {
    /// `role` is empty for text that is only in backticks.
    pub(super) fn role(&mut self, role: &str, text: &str, source: Range<usize>) -> Result<()> {
        let (title, target) = split_target(text).unwrap_or(("", text));
        let shown = if title.is_empty() { target } else { title };
        match meaning(role, target) {
            Meaning::Words => self
                .builder
                .leaf(Kind::Text(shown.to_owned().into()), source),
            Meaning::Code => self
                .builder
                .leaf(Kind::Code(object_name(shown).into()), source),
            Meaning::Page(url, prefix) => {
                let label = if title.is_empty() {
                    [prefix, target].concat()
                } else {
                    title.into()
                };
                self.builder
                    .text_in(Kind::Link([url, target].concat().into()), label, source)
            }
            meaning if title.is_empty() => self.references(&meaning, target, source),
            meaning => {
                self.builder
                    .leaf(Kind::Text(format!("{title} (").into()), source.clone())?;
                self.references(&meaning, target, source.clone())?;
                self.builder.leaf(Kind::Text(")".into()), source)
            }
        }
    }

    /// One role may hold several, with commas between them.
    fn references(&mut self, meaning: &Meaning, list: &str, source: Range<usize>) -> Result<()> {
        for (at, written) in list.split(',').map(str::trim).enumerate() {
            let source = source.clone();
            if at > 0 {
                self.builder.leaf(Kind::Text(", ".into()), source.clone())?;
            }
            let number = if is_number(written) {
                with_prefix("#", written)
            } else {
                written.into()
            };
            match meaning {
                Meaning::Key(prefix) => self
                    .builder
                    .leaf(Kind::Text(with_prefix(prefix, written).into()), source)?,
                Meaning::PullRequest => self.builder.text_in(Kind::PullRequest, number, source)?,
                _ => self.builder.text_in(Kind::Issue, number, source)?,
            }
        }
        Ok(())
    }
}

fn is_number(text: &str) -> bool {
    pattern!(r"^#?[0-9]+(, ?#?[0-9]+)*$").is_match(text)
}

fn with_prefix(prefix: &str, text: &str) -> String {
    [
        prefix,
        strip_prefix_ignore_case(text, prefix).unwrap_or(text),
    ]
    .concat()
}

/// As Sphinx shows it: `~shop.Basket.add` is `add`, and `.Basket` and `!Basket` are `Basket`.
fn object_name(text: &str) -> String {
    let mark = pattern!(r"^(~[\w.]*\.|[~!]|\.)(?<name>[A-Za-z_][\w.]*(\(\))?)$");
    match mark.captures(text) {
        Some(found) if !is_dot_file(text) => found["name"].to_owned(),
        _ => text.to_owned(),
    }
}

/// `.shoprc` and `.py`, where `.Basket` and `.basket.add` are names that Sphinx looks up.
fn is_dot_file(text: &str) -> bool {
    pattern!(r"^\.[a-z]+$").is_match(text)
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_of_objects() {
        for (written, shown) in [
            ("~shop.Basket.add", "add"),
            (".Basket.add", "Basket.add"),
            ("!Basket", "Basket"),
            (".shoprc", ".shoprc"),
            ("~/.shop", "~/.shop"),
        ] {
            assert_eq!(super::object_name(written), shown);
        }
    }
}
