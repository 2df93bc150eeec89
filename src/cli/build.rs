//! `relsite build` and `relsite check`.

use std::path::Path;
use std::time::Instant;

use indicatif::DecimalBytes;

use super::arguments::{Build, Check};
use super::terminal::{self, Terminal, contents};
use super::{Outcome, coverage, explain, load};
use crate::cli::load::Loaded;
use crate::cli::publish::publish;
use crate::model::text::{count, thousands};
use crate::read::source::SourceFiles;
use crate::site::Site;
use crate::site::render::idle_theme_files;

pub fn build(root: &Path, options: Build, terminal: Terminal) -> Outcome {
    let start = Instant::now();
    let mut source_files = SourceFiles::of(root);
    source_files.config.base_url = options.base_url.unwrap_or(source_files.config.base_url);
    let output = options
        .output
        .unwrap_or_else(|| root.join(source_files.config.output()));
    let site = site(
        &source_files,
        load_with_progress(&source_files, terminal),
        options.strict,
        terminal,
    )?;

    let progress = terminal.progress("Writing");
    progress.set_length(site.page_count() as u64);
    let on_wait = || {
        progress.suspend(|| {
            terminal.status("Waiting for another build that is writing to the same output folder")
        })
    };
    let report = publish(site, root, &output, on_wait, || progress.inc(1))?;
    drop(progress);
    terminal.status(&format!(
        "Built {} in {:.2} s: {} ({}) in {}, {} written, {} removed",
        contents(site.archive()),
        start.elapsed().as_secs_f64(),
        count(report.files, "file"),
        DecimalBytes(report.bytes),
        output.strip_prefix(".").unwrap_or(&output).display(),
        thousands(report.written),
        thousands(report.removed),
    ));
    for note in &report.notes {
        terminal.status(&format!("note: {note}"));
    }
    Ok(())
}

pub fn check(root: &Path, options: &Check, terminal: Terminal) -> Outcome {
    let source_files = SourceFiles::of(root);
    let loaded = load_with_progress(&source_files, terminal);
    if options.verbose {
        terminal::print(|out| explain::write(&loaded, out))?;
    }
    let site = site(&source_files, loaded, options.strict, terminal)?;
    site.emit_pages(&|_, _| Ok(()))?;
    for (_, file) in site.attachments() {
        file.open()?;
    }
    let files = count(site.archive().catalog.notes.len(), "file");
    terminal.status(&format!(
        "Checked {} from {files}",
        contents(site.archive())
    ));
    coverage::report(site.archive(), true, terminal);
    Ok(())
}

fn load_with_progress(source_files: &SourceFiles, terminal: Terminal) -> Loaded {
    let _progress = terminal.progress("Reading");
    let loaded = load(source_files);
    // Pages and the index can reuse little of what linking has freed, so it would add to the peak.
    mimalloc::collect(true);
    loaded
}

/// Reports every problem of the notes and the theme in one go. The site is never freed, since the process ends sooner
/// without that.
fn site(
    source_files: &SourceFiles,
    loaded: Loaded,
    is_strict: bool,
    terminal: Terminal,
) -> Outcome<&'static Site> {
    let Loaded {
        answers,
        urls,
        mut diagnostics,
        ..
    } = loaded;
    diagnostics.extend(idle_theme_files(source_files));
    let site = Site::new(source_files, answers, urls);
    if let Err(error) = &site {
        diagnostics.push(error.clone());
    }
    terminal.verdict(&diagnostics, is_strict)?;
    Ok(Box::leak(Box::new(site?)))
}
