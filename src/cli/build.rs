//! `relsite build` and `relsite check`.

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use indicatif::DecimalBytes;

use super::arguments::{Build, Check};
use super::terminal::{self, Terminal, contents};
use super::{Failure, Outcome, load};
use crate::archive::Archive;
use crate::publish::publish;
use crate::site::Site;
use crate::source::Survey;
use crate::text::{count, printable, thousands};

pub fn build(root: &Path, options: Build, terminal: Terminal) -> Outcome {
    let start = Instant::now();
    let mut survey = Survey::of(root);
    survey.config.base_url = options.base_url.unwrap_or(survey.config.base_url);
    let output = options
        .output
        .unwrap_or_else(|| root.join(survey.config.output()));
    let site = read(&survey, options.strict, terminal, |_| Ok(()))?;

    let progress = terminal.progress("Writing");
    progress.set_length(site.page_count() as u64);
    let on_wait =
        || progress.suspend(|| terminal.status("Waiting for another build into the same folder"));
    let report = publish(site, root, &output, on_wait, || progress.inc(1))?;
    drop(progress);
    terminal.status(&format!(
        "Built {} in {:.2} s: {} ({}) in {}, {} written, {} removed",
        contents(&site.archive),
        start.elapsed().as_secs_f64(),
        count(report.files, "file"),
        DecimalBytes(report.bytes),
        output.strip_prefix(".").unwrap_or(&output).display(),
        thousands(report.written),
        thousands(report.removed),
    ));
    report
        .notes
        .iter()
        .for_each(|note| terminal.status(&format!("note: {note}")));
    Ok(())
}

pub fn check(root: &Path, options: &Check, terminal: Terminal) -> Outcome {
    let explain = |archive: &Archive| {
        if options.verbose {
            terminal::print(|out| explain(archive, out))
        } else {
            Ok(())
        }
    };
    let site = read(&Survey::of(root), options.strict, terminal, explain)?;
    site.emit_pages(&|_, _| Ok(()))?;
    for (_, file) in site.attachments() {
        file.open()?;
    }
    terminal.status(&format!(
        "Checked {} from {}",
        contents(&site.archive),
        count(site.archive.notes.len(), "file")
    ));
    Ok(())
}

/// Reports every problem of the notes and the theme in one go. The site is never freed, like `cli::archive`.
fn read(
    survey: &Survey,
    is_strict: bool,
    terminal: Terminal,
    inspect: impl FnOnce(&Archive) -> Outcome,
) -> Outcome<&'static Site> {
    let progress = terminal.progress("Reading");
    let mut loaded = load(survey);
    drop(progress);
    inspect(&loaded.archive)?;
    let site = Site::new(survey, loaded.archive).map_err(|error| loaded.diagnostics.push(error));
    terminal.verdict(&loaded.diagnostics, is_strict)?;
    site.map(|site| &*Box::leak(Box::new(site)))
        .map_err(|()| Failure::Reported)
}

fn explain(archive: &Archive, out: &mut dyn Write) -> io::Result<()> {
    for note in &archive.notes {
        writeln!(
            out,
            "{}: {}, {}",
            printable(&note.file.name),
            note.parsed.dialect,
            count(note.parsed.releases.len(), "release")
        )?;
        for notes in &note.parsed.releases {
            let facts = &notes.facts;
            let found = [
                Some(facts.date.map_or("no date".into(), |date| date.to_string())),
                facts
                    .previous
                    .as_ref()
                    .map(|previous| format!("after {previous}")),
                Some(count(notes.body.entries().count(), "change")),
                (!notes.body.images.is_empty()).then(|| count(notes.body.images.len(), "image")),
            ];
            let found: Vec<_> = found
                .into_iter()
                .flatten()
                .chain(facts.statuses().map(String::from))
                .collect();
            let package = notes
                .package
                .as_ref()
                .map(|package| format!("{}@", printable(package)))
                .unwrap_or_default();
            writeln!(
                out,
                "  line {}: {package}{} ({})",
                notes.line,
                notes.version,
                found.join(", ")
            )?;
        }
    }
    Ok(())
}
