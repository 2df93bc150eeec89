//! Releases as the APIs of GitHub and GitLab return them: one object, an array, or several of either in a row.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::{Dialect, json_error};
use crate::date;
use crate::diagnostic::{Diagnostic, Result};
use crate::format::{self, Node, markdown};
use crate::notes::{Facts, Note, Rule, Section};
use crate::reading::{Input, body};
use crate::reference::Repository;
use crate::release_name::{ReleaseName, Tag};
use crate::text::{line_at, normalized, one_line};
use crate::version::Version;

pub const DIALECT: Dialect = Dialect {
    name: "forge-json",
    claims: |input| format::is_json(input.name),
    read,
};

#[derive(Deserialize)]
struct Release {
    #[serde(alias = "tagName")]
    tag_name: String,
    name: Option<String>,
    #[serde(alias = "description")]
    body: Option<String>,
    #[serde(alias = "publishedAt", alias = "released_at")]
    published_at: Option<String>,
    #[serde(default, alias = "isDraft")]
    draft: bool,
    #[serde(default, alias = "isPrerelease")]
    prerelease: bool,
    #[serde(default)]
    upcoming_release: bool,
    html_url: Option<String>,
    url: Option<String>,
    #[serde(default, rename = "_links")]
    links: Value,
}

fn read(input: &Input) -> Result<Note> {
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(input.text).into_iter() {
        flatten(value.map_err(|error| json_error(&error))?, &mut values);
    }
    let mut note = Note::default();
    let mut has_other_json = false;
    for value in values {
        match Release::deserialize(value) {
            Ok(release) => release.add_to(&mut note, input),
            Err(_) => has_other_json = true,
        }
    }
    if has_other_json {
        let what = if note.sections.is_empty() {
            "this JSON is"
        } else {
            "part of this JSON is"
        };
        let message = format!("{what} not release notes in a known format, so it is not read");
        let remedy = "relsite reads the releases API of GitHub and GitLab, and \
            `oc adm release info --changelog -o json`; move other JSON out of content/";
        note.diagnostics
            .push(Diagnostic::warning(message, remedy).on_line(1));
    }
    Ok(note)
}

fn flatten(value: Value, values: &mut Vec<Value>) {
    let Value::Array(items) = value else {
        return values.push(value);
    };
    for item in items {
        flatten(item, values);
    }
}

impl Release {
    fn add_to(&self, note: &mut Note, input: &Input) {
        let mut problems = Vec::new();
        match self.section(input, &mut problems) {
            Ok(section) => note.sections.push(section),
            Err(problem) => problems.push(problem),
        }
        for problem in problems {
            let tag = input.text.find(&format!("\"{}\"", self.tag_name));
            let message = format!("release `{}`: {}", self.tag_name, problem.message);
            note.diagnostics.push(
                Diagnostic { message, ..problem }
                    .on_line(tag.map_or(1, |at| line_at(input.text, at))),
            );
        }
    }

    fn section(&self, input: &Input, warnings: &mut Vec<Diagnostic>) -> Result<Section> {
        let title = one_line(self.name.as_deref().unwrap_or_default().trim());
        let name = ReleaseName::parse(&title);
        let (Tag { package, version }, version_rule) = match (Tag::parse(&self.tag_name), &name) {
            (Some(tag), _) => (tag, Rule::ForgeTag),
            (None, Some(name)) => (name.tags[0].clone(), Rule::ForgeName),
            (None, None) => {
                let remedy = "give it a tag such as v1.2.0, or filter it out of the file";
                return Err(Diagnostic::warning(
                    "its tag and name hold no version, so it is not published",
                    remedy,
                ));
            }
        };
        let mut facts = self.facts(&title, name.as_ref());

        let text = normalized(self.body.as_deref().unwrap_or_default());
        let text = markdown::with_markdown_lists(&text);
        let document = markdown::parse(&text)?;
        warnings.extend(markdown::unclosed_blocks(&document));
        let mut blocks = document.blocks();
        if blocks
            .first()
            .is_some_and(|first| only_repeats(first, &version))
        {
            blocks.remove(0);
        }
        let body = Arc::new(body::read(&blocks, input.markup(), &mut facts));
        Ok(Section {
            version,
            version_rule,
            package,
            line: 1,
            anchor: None,
            facts,
            body,
        })
    }

    fn facts(&self, title: &str, name: Option<&ReleaseName>) -> Facts {
        let pages = [
            self.html_url.as_deref(),
            self.links["self"].as_str(),
            self.url.as_deref(),
        ];
        let mut facts = Facts {
            draft: self.draft,
            prerelease: self.prerelease,
            unreleased: self.upcoming_release,
            yanked: name.is_some_and(|name| name.yanked),
            home: pages
                .into_iter()
                .flatten()
                .find_map(Repository::locate)
                .map(|(repository, _)| repository),
            ..Facts::default()
        };
        facts.set_date(
            self.published_at.as_deref().and_then(date::exact),
            Rule::JsonField,
        );
        if facts.yanked {
            facts.status_rule = Some(Rule::ForgeName);
        } else if facts.draft || facts.prerelease || facts.unreleased {
            facts.status_rule = Some(Rule::JsonField);
        }
        let says_more_than_its_version = match name {
            Some(name) => !name.lead.is_empty() || !name.trail.is_empty(),
            None => !title.is_empty(),
        };
        if says_more_than_its_version {
            facts.title = Some(title.to_owned());
        }
        facts
    }
}

/// Tools that copy a section of a changelog into a release copy its heading too.
fn only_repeats(block: &Node, version: &Version) -> bool {
    block.is_heading()
        && ReleaseName::parse(&block.plain()).is_some_and(|name| {
            name.is_certain() && name.trail.is_empty() && name.version() == version
        })
}
