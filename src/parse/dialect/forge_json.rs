//! Releases as the APIs of GitHub and GitLab return them: one object, an array, or several of either in a row.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::{Dialect, is_json, json_error};
use crate::date;
use crate::diagnostic::{Diagnostic, Result};
use crate::notes::{Facts, Notes};
use crate::parse::heading::{Named, Tag};
use crate::parse::markup::Document;
use crate::parse::{Input, Parsed, body, pasted, swallowed};
use crate::reference::Repository;
use crate::text::{line_at, normalized, one_line};

pub const DIALECT: Dialect = Dialect {
    name: "forge-json",
    claims: is_json,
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

fn read(input: &Input) -> Result<Parsed> {
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_str(input.text).into_iter() {
        flatten(value.map_err(|error| json_error(&error))?, &mut values);
    }
    let mut parsed = Parsed::default();
    let mut strangers = 0;
    for value in values {
        let Ok(release) = Release::deserialize(value) else {
            strangers += 1;
            continue;
        };
        let mut problems = Vec::new();
        match notes(&release, input, &mut problems) {
            Ok(notes) => parsed.releases.push(notes),
            Err(problem) => problems.push(problem),
        }
        for problem in problems {
            let tag = input.text.find(&format!("\"{}\"", release.tag_name));
            let message = format!("release `{}`: {}", release.tag_name, problem.message);
            parsed.diagnostics.push(
                Diagnostic { message, ..problem }
                    .on_line(tag.map_or(1, |at| line_at(input.text, at))),
            );
        }
    }
    if strangers > 0 {
        let what = if parsed.releases.is_empty() {
            "this JSON is"
        } else {
            "part of this JSON is"
        };
        let remedy = "relsite reads the releases API of GitHub and GitLab, and `oc adm release info --changelog -o json`; move other JSON out of content/";
        parsed.diagnostics.push(
            Diagnostic::warning(
                format!("{what} not release notes in a known format, so it is not read"),
                remedy,
            )
            .on_line(1),
        );
    }
    Ok(parsed)
}

fn flatten(value: Value, values: &mut Vec<Value>) {
    match value {
        Value::Array(items) => items.into_iter().for_each(|item| flatten(item, values)),
        other => values.push(other),
    }
}

fn notes(release: &Release, input: &Input, warnings: &mut Vec<Diagnostic>) -> Result<Notes> {
    let name = release
        .name
        .as_deref()
        .map(|name| one_line(name.trim()).into_owned())
        .unwrap_or_default();
    let named = Named::parse(&name);
    let Tag { package, version } = Tag::parse(&release.tag_name)
        .or_else(|| Some(named.as_ref()?.tags[0].clone()))
        .ok_or_else(|| {
            Diagnostic::warning(
                "its tag and name hold no version, so it is not published",
                "give it a tag such as v1.2.0, or filter it out of the file",
            )
        })?;
    let pages = [
        release.html_url.as_deref(),
        release.links["self"].as_str(),
        release.url.as_deref(),
    ];
    let says_more = named.as_ref().map_or(!name.is_empty(), |named| {
        !named.lead.is_empty() || !named.trail.is_empty()
    });
    let mut facts = Facts {
        date: release
            .published_at
            .as_deref()
            .and_then(|time| date::find(time)?.1.resolve(None)),
        draft: release.draft,
        prerelease: release.prerelease,
        unreleased: release.upcoming_release,
        yanked: named.is_some_and(|named| named.yanked),
        home: pages
            .into_iter()
            .flatten()
            .find_map(|url| Some(Repository::locate(url)?.0)),
        title: says_more.then_some(name),
        ..Facts::default()
    };
    let text = normalized(release.body.as_deref().unwrap_or_default());
    let text = pasted::with_markdown_lists(&text);
    let document = Document::parse(&text, input.trackers)?;
    warnings.extend(swallowed::unclosed_blocks(&document));
    let mut blocks = document.blocks();
    // Tools that copy a section of a changelog into a release copy its heading too.
    let heading = blocks
        .first()
        .filter(|block| block.heading_level().is_some())
        .and_then(|block| Named::parse(&block.plain()));
    if heading.is_some_and(|named| {
        named.is_certain() && named.trail.is_empty() && *named.version() == version
    }) {
        blocks.remove(0);
    }
    let body = Arc::new(body::read(&blocks, &mut facts));
    Ok(Notes {
        version,
        package,
        line: 1,
        anchor: None,
        facts,
        body,
    })
}
