//! `relsite audit`. Programs read the keys of its JSON, so they are only ever added to.

mod report;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;

use super::arguments::Audit;
use super::ask::{Lookup, Records, Reply, Upgrade};
use super::directory::Point;
use super::{Outcome, choice, terminal};
use crate::answer::Answer;
use crate::model::diagnostic::{Diagnostic, Result};
use crate::model::notes::Severity;
use crate::model::text::one_line;
use crate::site::answers::{Found, keys_in};

const MAX_INPUT_BYTES: u64 = 256 << 20;

#[derive(Serialize)]
struct Report<'a> {
    project: &'a str,
    version: String,
    results: Vec<Row<'a>>,
    #[serde(flatten)]
    upgrade: Upgrade,
    #[serde(skip)]
    title: &'a str,
    /// Where the rows are the advisories that the version lacks: how many others it only probably has the fix for.
    #[serde(skip)]
    likely_left_out: Option<usize>,
}

#[derive(Serialize)]
struct Row<'a> {
    key: String,
    title: Option<&'a str>,
    severity: Option<Severity>,
    #[serde(flatten)]
    reply: Reply<'a>,
}

/// The text of `FILE`. A byte order mark says where it is UTF-16, as PowerShell writes it.
pub fn read_input(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let mut read = |input: &mut dyn Read| input.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes);
    let outcome = match path.to_str() {
        Some("-") => read(&mut io::stdin()),
        _ => File::open(path).and_then(|mut file| read(&mut file)),
    };
    outcome.map_err(|error| Diagnostic::io("read this file", path, &error))?;
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        let message = format!("this file has more than {} MiB", MAX_INPUT_BYTES >> 20);
        let error = Diagnostic::error(message, "give only its IDs or issue keys, one on each line");
        return Err(error.in_file(path.display().to_string()));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// `input` is the text of `FILE`.
pub fn run(lookup: &Lookup, input: Option<&str>, options: &Audit) -> Outcome {
    let version = options.version.trim();
    let meant = choice::projects(&lookup.projects, options.asking.project.as_deref())?;
    let given = input.map(|text| given_keys(text, lookup)).transpose()?;
    let keys = as_keys(given.as_deref().unwrap_or_default());
    let mut records = lookup.records(&keys, &meant)?;
    let (project, point) = choose(lookup, &records, &keys, &meant, version)?;
    let is_given = given.is_some();
    let found = match given {
        Some(given) => given,
        None => {
            let advisories = lookup.advisories(project).into_iter();
            let found: Vec<_> = advisories
                .map(|key| Found {
                    written: String::new(),
                    key,
                })
                .collect();
            records = lookup.records(&as_keys(&found), &[project])?;
            found
        }
    };

    let (mut results, mut timelines, mut likely_count) = (Vec::new(), Vec::new(), 0);
    for Found { written, key } in &found {
        let timeline = lookup.timeline(&records, key, project)?;
        let advisory = timeline.as_ref().and_then(|it| it.advisory);
        let written = match advisory {
            Some(it) if !is_given || it.label.eq_ignore_ascii_case(written) => &it.label,
            _ => &*one_line(written),
        };
        let reply = timeline
            .as_ref()
            .map(|it| Reply::of(it, &point))
            .transpose()?;
        let reply = reply.unwrap_or_else(|| {
            let is_chosen = options.asking.project.is_some();
            lookup.no_reply(&records, [written, key, version], &meant, is_chosen)
        });
        let is_too_old = timeline
            .as_ref()
            .is_some_and(|it| it.is_not_yet_affected(&point));
        if !is_given && (reply.answer.has_the_fix() || is_too_old) {
            likely_count += usize::from(reply.answer == Answer::Likely);
            continue;
        }
        timelines.extend(timeline);
        results.push(Row {
            key: written.to_owned(),
            title: advisory.and_then(|it| it.title.as_deref()),
            severity: advisory.and_then(|it| it.severity),
            reply,
        });
    }
    let project = &lookup.projects[project];
    let report = Report {
        project: &project.names.name,
        version: project.name_of(&point).to_owned(),
        results,
        upgrade: Upgrade::of(&Vec::from_iter(&timelines), &point),
        title: &project.names.title,
        likely_left_out: (!is_given).then_some(likely_count),
    };
    let is_clear = report
        .results
        .iter()
        .all(|it| it.reply.answer == Answer::Yes);
    terminal::print_answer(is_clear, |out| {
        if options.asking.json {
            writeln!(out, "{}", serde_json::to_string(&report)?)
        } else {
            report.write(out)
        }
    })
}

/// A scanner that fails leaves an empty pipe, which must not pass for a clean report.
fn given_keys(text: &str, lookup: &Lookup) -> Result<Vec<Found>> {
    keys_in(text, &lookup.manifest.vocabulary).ok_or_else(|| {
        Diagnostic::error(
            "the input names no advisory, issue or pull request",
            "give a text with keys such as CVE-2025-1234, SHOP-7 or #12, or a scanner's report as JSON",
        )
    })
}

fn as_keys(found: &[Found]) -> Vec<&str> {
    found.iter().map(|it| it.key.as_str()).collect()
}

/// The project that has the version. Of several, it is the one that knows any of the keys.
fn choose(
    lookup: &Lookup,
    records: &Records,
    keys: &[&str],
    meant: &[usize],
    version: &str,
) -> Result<(usize, Point)> {
    let all = &lookup.projects;
    let is_absent = choice::is_absent_from(all, meant, version);
    let point_in = |id: usize| match is_absent {
        true => all[id].absent(version),
        false => all[id].find(version).map(Point::Release),
    };
    let mut projects = match is_absent {
        true => meant.to_vec(),
        false => choice::having(all, meant, &[version]),
    };
    projects.retain(|&id| point_in(id).is_some());
    let knows_a_key = |&id: &usize| keys.iter().any(|key| records.of(key, lookup, id).is_some());
    if projects.iter().any(knows_a_key) {
        projects.retain(knows_a_key);
    }
    match projects[..] {
        [only] if let Some(point) = point_in(only) => Ok((only, point)),
        [] => Err(choice::unknown_version(all, meant, version)),
        _ if is_absent => {
            let message = format!("version {version} was not found in this archive");
            Err(choice::ambiguous(all, &message, &projects))
        }
        _ => {
            let message = "several projects have that version";
            Err(choice::ambiguous(all, message, &projects))
        }
    }
}
