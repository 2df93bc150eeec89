//! `relsite check --verbose`: how each file was read, which rule gave each release its facts, and what stays behind.

use std::io::{self, Write};

use crate::cli::load::{LeftBehind, Loaded};
use crate::link::{Archive, NoteFile, Predecessor, ReleaseId};
use crate::model::notes::{Facts, Rule, Section};
use crate::model::text::{count, one_line};
use crate::model::version::Version;

pub fn write(loaded: &Loaded, out: &mut dyn Write) -> io::Result<()> {
    let archive = &loaded.archive;
    for note in archive.catalog.notes.rows() {
        let sections = &note.content.sections;
        writeln!(
            out,
            "{}: {}, {}",
            one_line(&note.name),
            note.content.dialect,
            count(sections.len(), "release")
        )?;
        let releases = releases_by_line(archive, note);
        for section in sections {
            writeln!(out, "  line {}: {}", section.line, summary(section))?;
            writeln!(out, "    version: {}", section.version_rule.explanation())?;
            writeln!(
                out,
                "    date: {}",
                section
                    .facts
                    .date_rule
                    .map_or("none found", Rule::explanation)
            )?;
            let release = releases.get(&(section.line, section.version.as_str()));
            // The imported tags and other notes may give a release a status that this section does not state.
            let facts = release.map_or(&section.facts, |&id| &archive[id].facts);
            writeln!(out, "    status: {}", status(facts, &section.version))?;
            if let Some(&release) = release {
                writeln!(out, "    predecessor: {}", predecessor(archive, release))?;
            }
        }
    }
    for LeftBehind { name, reason } in &loaded.left_behind {
        writeln!(out, "{}: not published, because {reason}", one_line(name))?;
    }
    Ok(())
}

/// The release of each of a note's sections, by that section's line and version. A draft has none.
fn releases_by_line<'a>(
    archive: &'a Archive,
    note: &NoteFile,
) -> foldhash::HashMap<(usize, &'a str), ReleaseId> {
    let mut releases = foldhash::HashMap::default();
    for &release in &note.releases {
        for (_, section) in archive[release]
            .sections
            .iter()
            .filter(|(id, _)| archive[*id].name == note.name)
        {
            releases.insert((section.line, section.version.as_str()), release);
        }
    }
    releases
}

fn summary(section: &Section) -> String {
    let Section { facts, body, .. } = section;
    let mut found = vec![facts.date.map_or("no date".into(), |date| date.to_string())];
    if let Some(previous) = &facts.previous {
        found.push(format!("after {previous}"));
    }
    found.push(count(body.entries().count(), "change"));
    if !body.images.is_empty() {
        found.push(count(body.images.len(), "image"));
    }
    found.extend(facts.statuses().map(String::from));
    let package = section
        .package
        .as_ref()
        .map(|package| format!("{package}@"))
        .unwrap_or_default();
    format!("{package}{} ({})", section.version, found.join(", "))
}

fn status(facts: &Facts, version: &Version) -> String {
    let mut statuses: Vec<_> = facts.statuses().collect();
    if facts.prerelease == Some(true) {
        statuses.push("pre-release");
    }
    let rule = facts.status_rule.map(Rule::explanation);
    match (
        statuses.is_empty(),
        facts.prerelease.is_none() && version.is_prerelease(),
    ) {
        (false, _) => format!(
            "{}, {}",
            statuses.join(" and "),
            rule.unwrap_or("from the version number")
        ),
        (true, true) => "pre-release, from the version number".into(),
        (true, false) => format!(
            "released, {}",
            rule.unwrap_or("because nothing marks the release otherwise")
        ),
    }
}

fn predecessor(archive: &Archive, release: ReleaseId) -> String {
    let Facts { previous_rule, .. } = archive[release].facts;
    let rule = previous_rule.map_or("", Rule::explanation);
    match archive.lineage.predecessor(release) {
        Predecessor::None => "none".into(),
        Predecessor::Stated(parent) => format!("{}, {rule}", archive[*parent].version),
        Predecessor::History(parent) => {
            format!("{}, from the git history", archive[*parent].version)
        }
        Predecessor::Guessed(parent) => format!(
            "{}, guessed to be the last version released before this release",
            archive[*parent].version
        ),
        Predecessor::Gap { missing, .. } => {
            format!("{missing}, {rule}; that release is not in this archive")
        }
    }
}
