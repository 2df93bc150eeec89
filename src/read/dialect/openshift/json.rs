//! `oc adm release info --changelog -o json`, bare or as the release controller wraps it.
//!
//! Its fields differ between versions of `oc`, so they are looked up leniently. A test holds the result to that of
//! the Markdown twin.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::change::{Change, Credit, Key};
use super::{HEADING_LEVEL, images_heading, plain_title, set_comparison, set_created};
use crate::model::diagnostic::Result;
use crate::model::notes::{
    Block, Body, Bundled, Entry, Facts, Heading, Image, ImageStatus, Note, Rule, Section,
};
use crate::model::reference::Repository;
use crate::model::release_name::{ReleaseName, Tag};
use crate::model::slug::anchor;
use crate::model::text::{one_line, pattern};
use crate::read::dialect::{Dialect, json_error};
use crate::read::format::{self, Alignment, Builder, Document, Kind};
use crate::read::markup::{Markup, Writer};
use crate::read::{Input, body, releases};

pub const DIALECT: Dialect = Dialect {
    name: "openshift-json",
    claims,
    read,
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ChangeLog {
    change_log_json: Option<Box<ChangeLog>>,
    from: Value,
    to: Value,
    components: Option<Vec<Value>>,
    feature_gates: Option<Vec<Value>>,
    new_images: Option<Vec<Value>>,
    removed_images: Option<Vec<Value>>,
    rebuilt_images: Option<Vec<Value>>,
    updated_images: Option<Vec<Value>>,
}

fn claims(input: &Input) -> bool {
    format::is_json(input.name)
        && pattern!(r#""changeLogJson"\s*:|"to"\s*:\s*\{[^}]*"(created|digest)""#)
            .is_match(input.text)
}

fn read(input: &Input) -> Result<Note> {
    let mut log: ChangeLog =
        serde_json::from_str(input.text).map_err(|error| json_error(&error))?;
    if let Some(wrapped) = log.change_log_json {
        log = *wrapped;
    }
    let written = field(&log.to, "name");
    let own = written
        .as_deref()
        .and_then(ReleaseName::parse)
        .map(|name| (name, Rule::JsonField));
    let Some((name, version_rule)) = own.or_else(|| releases::name_outside_text(input)) else {
        return Ok(releases::no_version());
    };
    let Tag { package, version } = name.tags[0].clone();
    let section = Section {
        version,
        version_rule,
        package,
        product: String::new(),
        line: 1,
        anchor: written.as_deref().map(anchor),
        facts: log.facts(),
        body: Arc::new(log.body(input.markup())?),
    };
    Ok(Note {
        sections: vec![section],
        ..Note::default()
    })
}

impl ChangeLog {
    fn facts(&self) -> Facts {
        let mut facts = Facts {
            digest: field(&self.to, "digest"),
            promoted_from: field(&self.to, "promotedFrom"),
            ..Facts::default()
        };
        if let Some(time) = field(&self.to, "created") {
            set_created(
                &mut facts,
                &time.replacen('T', " ", 1).replace('Z', " UTC"),
                Rule::JsonField,
            );
        }
        let previous = field(&self.from, "name").and_then(|name| ReleaseName::parse(&name));
        facts.set_previous(previous.map(|name| name.version().clone()), Rule::JsonField);
        facts
    }

    fn body(&self, markup: Markup) -> Result<Body> {
        let gates = feature_gates(self.feature_gates.as_deref().unwrap_or_default())?;
        let mut body = body::prose_only(&gates.blocks(), markup);
        body.bundled
            .extend(self.components.iter().flatten().filter_map(bundled));
        for (images, status) in [
            (&self.new_images, ImageStatus::New),
            (&self.removed_images, ImageStatus::Removed),
            (&self.rebuilt_images, ImageStatus::Rebuilt),
        ] {
            body.images
                .extend(images.iter().flatten().filter_map(|it| image(it, status)));
        }
        for updated in self.updated_images.iter().flatten() {
            add_updated_image(updated, markup, &mut body);
        }
        Ok(body)
    }
}

/// A text or a number, on one line.
fn field(object: &Value, key: &str) -> Option<String> {
    match &object[key] {
        Value::String(text) if !text.trim().is_empty() => {
            Some(one_line(&text.trim().replace('\r', " ")).into_owned())
        }
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn bundled(component: &Value) -> Option<Bundled> {
    Some(Bundled {
        name: field(component, "name")?,
        version: field(component, "version").unwrap_or_default(),
        from: field(component, "from"),
    })
}

fn image(image: &Value, status: ImageStatus) -> Option<Image> {
    Some(Image {
        name: field(image, "name")?.into(),
        status,
        repository: field(image, "path").and_then(|path| Repository::parse(&path)),
        commit: field(image, "commit").or_else(|| field(image, "shortCommit")),
        digest: field(image, "imageRef"),
    })
}

fn add_updated_image(updated: &Value, markup: Markup, body: &mut Body) {
    let (name, path) = (
        field(updated, "name").unwrap_or_default(),
        field(updated, "path"),
    );
    let mut heading = match images_heading(&name, path.as_deref().into_iter()) {
        Some(heading) => heading,
        None => Heading {
            level: HEADING_LEVEL,
            title: plain_title(name),
            ..Heading::default()
        },
    };
    let commits = updated["commits"].as_array().into_iter().flatten();
    let entries: Vec<_> = commits
        .map(|commit| Arc::new(entry(commit, &heading, markup)))
        .collect();
    let has_comparison =
        field(updated, "fullChangeLog").is_some_and(|url| set_comparison(&mut heading, &url));
    let elided = updated["elidedCommits"].as_u64().unwrap_or(0);
    if has_comparison || !entries.is_empty() || elided > 0 {
        body.blocks.extend([
            Block::Heading(Box::new(heading)),
            Block::Changes {
                entries,
                start: None,
            },
        ]);
    }
    if elided > 0 {
        let mut writer = Writer::new(markup);
        writer.text(&format!("And {elided} elided commits"));
        body.blocks.push(Block::Prose(writer.finish().into()));
    }
}

fn entry(commit: &Value, heading: &Heading, markup: Markup) -> Entry {
    let mut writer = Writer::new(markup);
    let links = [
        linked_keys(&commit["bugs"], "Bug "),
        linked_keys(&commit["issues"], ""),
    ]
    .concat();
    let mut keys = Vec::new();
    for (at, (label, url)) in links.iter().enumerate() {
        let separator = if at + 1 == links.len() { ": " } else { ", " };
        match Key::from_link(label, url, separator) {
            Some(key) => keys.push(key),
            None => writer.text(&[label, separator].concat()),
        }
    }
    let (label, url) = match field(commit, "pullID") {
        Some(number) if number != "0" => (format!("#{number}"), field(commit, "pullURL")),
        _ => (
            field(commit, "commitID").unwrap_or_default(),
            field(commit, "commitURL"),
        ),
    };
    let url = url.unwrap_or_default();
    let credit = Credit::from_link(&label, &url);
    let mut subject = field(commit, "subject").unwrap_or_default();
    if credit.is_none() && !label.is_empty() {
        subject = format!("{subject} {label}");
    }
    Change {
        keys,
        subject: &subject,
        credit,
    }
    .entry(heading, writer)
}

/// The label and the URL of each key in a map from keys to URLs.
fn linked_keys(urls: &Value, prefix: &str) -> Vec<(String, String)> {
    let ids = urls.as_object().into_iter().flatten().map(|(id, _)| id);
    ids.map(|id| {
        (
            format!("{prefix}{}", one_line(id)),
            field(urls, id).unwrap_or_default(),
        )
    })
    .collect()
}

/// A gate's states, each by the cluster profile and feature set that lead to it.
type States<'a> = BTreeMap<Vec<&'a str>, String>;

/// A table with a row for each gate, and a column for each path to a state.
fn feature_gates(gates: &[Value]) -> Result<Document<'static>> {
    let mut builder = Builder::default();
    if gates.is_empty() {
        return Ok(builder.finish());
    }
    let mut rows = Vec::new();
    for gate in gates {
        let mut states = States::new();
        collect_states(gate, &[], &mut states);
        rows.push((field(gate, "name").unwrap_or_default(), states));
    }
    let columns: BTreeSet<_> = rows.iter().flat_map(|(_, states)| states.keys()).collect();

    add_lines(
        &mut builder,
        Kind::Heading(HEADING_LEVEL),
        &["FeatureGate Changes"],
    )?;
    builder.open(Kind::Table(vec![Alignment::Left; columns.len() + 1]), 0..0)?;
    builder.open(Kind::HeaderRow, 0..0)?;
    add_lines(&mut builder, Kind::Cell, &["FeatureGate"])?;
    for path in &columns {
        add_lines(&mut builder, Kind::Cell, path)?;
    }
    builder.close()?;
    for (name, states) in &rows {
        builder.open(Kind::Row, 0..0)?;
        add_lines(&mut builder, Kind::Cell, &[name])?;
        for &path in &columns {
            add_lines(
                &mut builder,
                Kind::Cell,
                &[states.get(path).map_or("", String::as_str)],
            )?;
        }
        builder.close()?;
    }
    builder.close()?;
    Ok(builder.finish())
}

fn collect_states<'a>(value: &'a Value, path: &[&'a str], states: &mut States<'a>) {
    for (key, inner) in value
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| *key != "name")
    {
        let path = if key == "status" {
            path.to_vec()
        } else {
            [path, &[key]].concat()
        };
        collect_states(inner, &path, states);
        if let Some(state) = field(value, key) {
            states.insert(path, state);
        }
    }
}

fn add_lines(builder: &mut Builder, container: Kind<'static>, lines: &[&str]) -> Result<()> {
    builder.open(container, 0..0)?;
    for (at, line) in lines.iter().enumerate() {
        if at > 0 {
            builder.leaf(Kind::HardBreak, 0..0)?;
        }
        builder.leaf(Kind::Text(one_line(line).into_owned().into()), 0..0)?;
    }
    builder.close()
}
