//! Gathers fragments, which are files with one change each, into the notes that their tool would write: reno, towncrier,
//! changesets, changie and their like.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::format::{self, Syntax};
use super::{Input, Metadata, Origin};
use crate::model::category::Category;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::{Note, Section};
use crate::model::text::{last_part, pattern};
use crate::model::version::Version;

pub struct Fragment {
    /// From the site's folder, or from the top of the repository.
    pub name: String,
    pub text: String,
}

/// The notes of one package.
pub struct Gathered {
    pub package: Option<String>,
    pub text: String,
    pub syntax: &'static Syntax,
}

struct Item {
    package: Option<String>,
    /// The tool's word for the kind of change.
    kind: String,
    text: String,
}

#[derive(Deserialize)]
struct OfChangie {
    kind: Option<String>,
    component: Option<String>,
    body: String,
    #[serde(default)]
    custom: Option<BTreeMap<String, Value>>,
}

/// The unreleased changes.
pub fn read(input: &Input, fragments: &[Fragment]) -> Note {
    let mut note = Note {
        dialect: "fragments",
        ..Note::default()
    };
    for Gathered {
        package,
        text,
        syntax,
    } in gather(fragments, &mut note.diagnostics)
    {
        let read = super::note(&Input {
            name: "",
            text: &text,
            metadata: &Metadata::of_release(Version::unreleased()),
            origin: Origin {
                syntax: Some(syntax),
                ..input.origin
            },
            ..*input
        });
        // The lines of the gathered text are in no file.
        let errors = read.diagnostics.into_iter().filter(Diagnostic::is_error);
        note.diagnostics
            .extend(errors.map(|it| Diagnostic { line: None, ..it }));
        let sections = read.sections.into_iter().take(1);
        note.sections.extend(sections.map(|it| Section {
            package: package.clone(),
            ..it
        }));
    }
    note
}

pub fn gather(fragments: &[Fragment], diagnostics: &mut Vec<Diagnostic>) -> Vec<Gathered> {
    let mut packages: BTreeMap<_, BTreeMap<_, String>> = BTreeMap::new();
    for fragment in fragments
        .iter()
        .filter(|it| !format::has_draft_mark(&it.text))
    {
        let items = items_of(fragment).unwrap_or_else(|warning| {
            diagnostics.push(warning.in_file(&fragment.name));
            Vec::new()
        });
        for Item {
            package,
            kind,
            text,
        } in items.into_iter().filter(|it| !it.text.trim().is_empty())
        {
            let list = packages
                .entry(package)
                .or_default()
                .entry(heading_of(&kind))
                .or_default();
            *list += &format!(
                "- {}\n\n",
                text.trim().trim_start_matches("- ").replace('\n', "\n  ")
            );
        }
    }
    let is_rst = |it: &Fragment| {
        it.name.to_lowercase().ends_with(".rst") || it.name.contains("releasenotes/")
    };
    let syntax = format::syntax_of(
        if fragments.iter().any(is_rst) {
            ".rst"
        } else {
            ".md"
        },
        "",
    );
    let gathered = |(package, lists): (_, BTreeMap<(_, &str), String>)| {
        let mut text = String::new();
        for ((_, heading), list) in lists {
            // Both syntaxes take an underlined heading.
            text += &format!("{heading}\n{}\n\n{list}", "-".repeat(heading.len().max(4)));
        }
        Gathered {
            package,
            text,
            syntax,
        }
    };
    packages.into_iter().map(gathered).collect()
}

fn items_of(fragment: &Fragment) -> Result<Vec<Item>> {
    let name = &last_part(&fragment.name).to_lowercase();
    if name.ends_with(".yaml") || name.ends_with(".yml") {
        return of_yaml(&fragment.text);
    }
    let changeset =
        pattern!(r"(?s)\A\s*---[ \t]*\n(.*?)(?m:^---[ \t]*$)(.*)").captures(&fragment.text);
    Ok(match changeset.map(|found| found.extract()) {
        Some((_, [bumps, text])) => of_changeset(bumps, text),
        None => of_text(name, &fragment.text),
    })
}

/// Changie has one change with a `body`, and reno a list for each kind.
fn of_yaml(text: &str) -> Result<Vec<Item>> {
    let item = |kind: &str, text: String| Item {
        package: None,
        kind: kind.into(),
        text,
    };
    if let Ok(change) = serde_saphyr::from_str::<OfChangie>(text) {
        let scope = change
            .component
            .map(|it| format!("**{it}:** "))
            .unwrap_or_default();
        let mut fields = change.custom.into_iter().flatten();
        let number = fields.find(|(key, _)| pattern!(r"(?i)^(issue|pr)$").is_match(key));
        let number =
            number.map(|(_, value)| format!(" (#{})", value.to_string().trim_matches(['"', '#'])));
        let text = [&scope, change.body.trim(), &number.unwrap_or_default()].concat();
        return Ok(vec![item(&change.kind.unwrap_or_default(), text)]);
    }
    let lists: Option<BTreeMap<String, Value>> = serde_saphyr::from_str(text).map_err(|error| {
        let remedy = "write the fragment as YAML, with a list for each kind of change; put quotes around any text that contains a colon";
        let line = error.location().map_or(1, |it| it.line() as usize);
        Diagnostic::warning("this changelog fragment cannot be read, so it is not published", remedy).on_line(line)
    })?;
    let mut items = Vec::new();
    for (kind, value) in lists.into_iter().flatten() {
        let list = value.as_array().cloned().unwrap_or(vec![value]);
        items.extend(list.iter().map(|it| item(&kind, words_of(it))));
    }
    Ok(items)
}

/// YAML takes a sentence with a colon for a table.
fn words_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(table) => table
            .iter()
            .map(|(key, it)| format!("{key}: {}\n", words_of(it)))
            .collect(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// `"@shop/cart": patch` gives the change to that package.
fn of_changeset(bumps: &str, text: &str) -> Vec<Item> {
    let bumps = pattern!(r#"(?m)^\s*["']?([^"'\s:]+)["']?\s*:\s*["']?(major|minor|patch)\b"#)
        .captures_iter(bumps);
    let item = |found: regex::Captures| Item {
        package: Some(found[1].into()),
        kind: found[2].into(),
        text: text.into(),
    };
    bumps.map(item).collect()
}

/// The kind is in a heading, or in the name: `12.bugfix.rst`, `fix_total.md`. A number there is that of an issue.
fn of_text(name: &str, text: &str) -> Vec<Item> {
    let in_name =
        pattern!(r"^(?:([0-9]+)|\+[^.]*)\.([a-z]+)|^(new|fix|change|major|minor|patch)[_.]")
            .captures(name);
    let number = in_name
        .as_ref()
        .and_then(|it| it.get(1))
        .map(|it| format!(" (#{})", it.as_str()));
    let mut kind = in_name
        .and_then(|it| it.get(2).or(it.get(3)))
        .map_or("", |it| it.as_str());
    let heading = pattern!(r"(?m)^#+ +(\w[\w ]*)\n|^(\w[\w ]{0,30})\n[-=.~]{3,}\n");
    let mut kinds = heading
        .captures_iter(text)
        .filter_map(|it| it.get(1).or(it.get(2)));
    let mut items = Vec::new();
    for part in heading.split(text).map(str::trim) {
        let bullet = pattern!(r"(?m)^[-*] +");
        let is_list = bullet.find(part).is_some_and(|it| it.start() == 0);
        let changes = if is_list {
            bullet.split(part).collect()
        } else {
            vec![part]
        };
        for change in changes
            .into_iter()
            .map(str::trim)
            .filter(|it| !it.is_empty())
        {
            let (opening, rest) = change.split_at(change.find("\n\n").unwrap_or(change.len()));
            let text = [opening, number.as_deref().unwrap_or_default(), rest].concat();
            items.push(Item {
                package: None,
                kind: kind.into(),
                text,
            });
        }
        kind = kinds.next().map_or(kind, |it| it.as_str());
    }
    items
}

/// With the category that sorts it.
fn heading_of(kind: &str) -> (Category, &'static str) {
    match kind {
        "prelude" => (Category::Breaking, "About this release"),
        "upgrade" => (Category::Breaking, "Upgrade notes"),
        "critical" => (Category::Security, "Critical issues"),
        "issues" => (Category::Other, "Known issues"),
        "major" => (Category::Breaking, Category::Breaking.title()),
        "minor" => (Category::Added, "Minor changes"),
        "patch" => (Category::Fixed, "Patch changes"),
        "" => (Category::Changed, Category::Changed.title()),
        _ => match Category::from_commit_type(kind).or(Category::from_label(kind)) {
            Some(category) => (category, category.title()),
            None => (Category::Other, Category::Other.title()),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tool_gives_its_changes_under_their_headings() {
        for (name, text, expected) in [
            (
                "notes/a.yaml",
                "fixes:\n  - Round it: once\nfeatures:\n  - |\n    Print\n    it",
                "Features - Print it Fixes - Round it: once",
            ),
            (
                "a.yaml",
                "kind: Fixed\nbody: Round it\ncustom:\n  Issue: \"12\"",
                "Fixes - Round it (#12)",
            ),
            (
                "12.bugfix.rst",
                "Round\nit.\n\nMore.",
                "Fixes - Round it. (#12) More.",
            ),
            ("fix_total.md", "* Round it", "Fixes - Round it"),
            (
                "a.md",
                "### Added\n\n- Print it\n\n### Fixed\n\n- Round it",
                "Features - Print it Fixes - Round it",
            ),
            (
                "a.md",
                "---\n'@shop/cart': minor\n---\n\nKeep it",
                "@shop/cart Minor changes - Keep it",
            ),
            ("a.md", "---\n---\n", ""),
            ("12.misc", "", ""),
            ("a.yaml", "draft: true\nfixes:\n  - Round it", ""),
        ] {
            let fragment = Fragment {
                name: name.into(),
                text: text.into(),
            };
            let gathered = gather(&[fragment], &mut Vec::new());
            let words = gathered.iter().flat_map(|it| {
                it.package
                    .as_deref()
                    .into_iter()
                    .chain(it.text.split_whitespace())
            });
            assert_eq!(
                words
                    .filter(|it| !it.starts_with("--"))
                    .collect::<Vec<_>>()
                    .join(" "),
                expected,
                "{name}"
            );
        }
    }
}
