//! `oc adm release info --changelog -o json`, bare or as the release controller wraps it.
//!
//! It is written out as the Markdown that `oc` would print and read as that, so the twins cannot differ.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Dialect, is_json, json_error, openshift};
use crate::diagnostic::Result;
use crate::parse::{Input, Parsed};
use crate::text::pattern;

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
    is_json(input)
        && pattern!(r#""changeLogJson"\s*:|"to"\s*:\s*\{[^}]*"(created|digest)""#)
            .is_match(input.text)
}

fn read(input: &Input) -> Result<Parsed> {
    let mut log: ChangeLog =
        serde_json::from_str(input.text).map_err(|error| json_error(&error))?;
    let log = log.change_log_json.take().map_or(log, |wrapped| *wrapped);
    openshift::read(&Input {
        text: &markdown(&log),
        ..*input
    })
}

fn markdown(log: &ChangeLog) -> String {
    let created =
        field(&log.to, "created").map(|time| time.replacen('T', " ", 1).replace('Z', " +0000 UTC"));
    let mut blocks: Vec<String> = [
        field(&log.to, "name").map(|name| format!("# {name}")),
        created.map(|time| format!("Created: {time}")),
        field(&log.to, "digest").map(|digest| format!("Image Digest: `{digest}`")),
        field(&log.to, "promotedFrom").map(|origin| format!("Promoted from {origin}")),
        field(&log.from, "name").map(|name| format!("## Changes from {name}")),
        section("Components", log.components.iter().flatten().map(component)),
        log.feature_gates
            .as_deref()
            .filter(|gates| !gates.is_empty())
            .map(feature_gates),
        section("New images", log.new_images.iter().flatten().map(image)),
        section(
            "Removed images",
            log.removed_images.iter().flatten().map(image),
        ),
        section(
            "Rebuilt images without code change",
            log.rebuilt_images.iter().flatten().map(image),
        ),
    ]
    .into_iter()
    .flatten()
    .collect();
    for updated in log.updated_images.iter().flatten() {
        let commits = updated["commits"]
            .as_array()
            .into_iter()
            .flatten()
            .map(commit);
        let comparison =
            field(updated, "fullChangeLog").map(|url| format!("[Full changelog]({url})"));
        blocks.extend(section(
            &link(field(updated, "name"), field(updated, "path")),
            commits.chain(comparison),
        ));
    }
    blocks.join("\n\n")
}

/// A text or a number, on one line.
fn field(object: &Value, key: &str) -> Option<String> {
    let text = match &object[key] {
        Value::String(text) => text.replace(['\n', '\r'], " "),
        Value::Number(number) => number.to_string(),
        _ => return None,
    };
    Some(crate::text::printable(text.trim()).into_owned()).filter(|text| !text.is_empty())
}

fn link(label: Option<String>, url: Option<String>) -> String {
    let label = label.unwrap_or_default();
    url.map_or_else(|| label.clone(), |url| format!("[{label}]({url})"))
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    let bullets: String = lines.flat_map(|line| ["\n* ".to_owned(), line]).collect();
    (!bullets.is_empty()).then(|| format!("### {title}\n{bullets}"))
}

fn component(component: &Value) -> String {
    let [name, version] = ["name", "version"].map(|key| field(component, key).unwrap_or_default());
    field(component, "from").map_or_else(
        || format!("{name} {version}"),
        |from| format!("{name} upgraded from {from} to {version}"),
    )
}

fn image(image: &Value) -> String {
    let (path, commit) = (field(image, "path"), field(image, "commit"));
    let commit_url = path
        .as_ref()
        .zip(commit.as_ref())
        .map(|(path, commit)| format!("{path}/commit/{commit}"));
    let commit = field(image, "shortCommit")
        .or(commit)
        .map(|short| format!(" git {}", link(Some(short), commit_url)));
    let digest = field(image, "imageRef").map(|digest| format!(" `{digest}`"));
    [
        link(field(image, "name"), path),
        commit.unwrap_or_default(),
        digest.unwrap_or_default(),
    ]
    .concat()
}

fn commit(commit: &Value) -> String {
    let keys = |name: &str, prefix: &'static str| {
        let urls = commit[name].clone();
        let ids: Vec<_> = urls
            .as_object()
            .into_iter()
            .flatten()
            .map(|(id, _)| id.clone())
            .collect();
        ids.into_iter().map(move |id| {
            link(
                Some(format!("{prefix}{}", id.replace('\n', " "))),
                field(&urls, &id),
            )
        })
    };
    let keys: Vec<_> = keys("bugs", "Bug ").chain(keys("issues", "")).collect();
    let credit = match field(commit, "pullID").filter(|number| number != "0") {
        Some(number) => link(Some(format!("#{number}")), field(commit, "pullURL")),
        None => link(field(commit, "commitID"), field(commit, "commitURL")),
    };
    let subject = field(commit, "subject").unwrap_or_default();
    format!(
        "{}{}{subject} {credit}",
        keys.join(", "),
        if keys.is_empty() { "" } else { ": " }
    )
}

/// A gate's states are nested by cluster profile and feature set. Each path to a state is a column.
fn feature_gates(gates: &[Value]) -> String {
    fn flatten(value: &Value, path: &str, states: &mut BTreeMap<String, String>) {
        for (key, inner) in value
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| *key != "name")
        {
            let path = if key == "status" {
                path.to_owned()
            } else {
                format!("{path}<br/>{key}")
            };
            states.extend(
                field(value, key).map(|state| (path.trim_start_matches("<br/>").to_owned(), state)),
            );
            flatten(inner, &path, states);
        }
    }
    let rows: Vec<_> = gates
        .iter()
        .map(|gate| {
            let mut states = BTreeMap::new();
            flatten(gate, "", &mut states);
            (field(gate, "name").unwrap_or_default(), states)
        })
        .collect();
    let columns: std::collections::BTreeSet<_> =
        rows.iter().flat_map(|(_, states)| states.keys()).collect();
    let line = |first: &str, cell: &dyn Fn(&String) -> String| {
        let cells: Vec<_> = columns
            .iter()
            .map(|column| cell(column).replace(['|', '\n'], " "))
            .collect();
        format!("| {first} | {} |\n", cells.join(" | "))
    };
    let body: String = rows
        .iter()
        .map(|(name, states)| {
            line(name, &|column| {
                states.get(column).cloned().unwrap_or_default()
            })
        })
        .collect();
    format!(
        "### FeatureGate Changes\n\n{}{}{body}",
        line("FeatureGate", &String::clone),
        line("---", &|_| "---".into())
    )
}
