//! `relsite diff`.

mod filter;
mod gate;
mod json;
mod pen;
mod report;
mod summary;

use std::io::{self, IsTerminal};

use self::filter::{Filter, Hidden};
use self::pen::Pen;
use super::arguments::{Diff, Fold, Format};
use super::terminal::Terminal;
use super::{Outcome, choice, terminal};
use crate::answer::{self, Comparison};
use crate::cli::load::Loaded;
use crate::link::Archive;
use crate::model::config::BaseUrl;
use crate::model::text::and_list;
use crate::site::urls::Urls;
use crate::site::words::Words;

/// All that is printed, in whichever format.
struct Report<'a> {
    archive: &'a Archive,
    urls: &'a Urls,
    base_url: &'a BaseUrl,
    words: &'a Words,
    /// What the move loses, whatever the filter hides.
    headline: String,
    /// Without what the filter hides.
    comparison: Comparison<'a>,
    hidden: Option<Hidden>,
}

pub fn run(loaded: &Loaded, base_url: &BaseUrl, options: &Diff, terminal: Terminal) -> Outcome {
    let Loaded { archive, urls, .. } = loaded;
    let ends = [options.from.as_str(), &options.to];
    let [from, to] = choice::releases(loaded, options.project.as_deref(), ends)?;
    let mut comparison = answer::compare(&loaded.answers, from, to);
    let words = Words::built_in();
    let headline = summary::headline(words, archive, &comparison);
    let hidden =
        Filter::of(archive, archive[from].project, options)?.apply(archive, &mut comparison);
    let report = Report {
        archive,
        urls,
        base_url,
        words,
        headline,
        comparison,
        hidden,
    };
    let folds = match options.fold {
        Fold::Auto => options.format == Format::Markdown || io::stdout().is_terminal(),
        Fold::Always => true,
        Fold::Never => false,
    };
    let findings = gate::findings(&report.comparison, &options.fail_on);
    let outcome = terminal::print_answer(findings.is_empty(), |out| match options.format {
        Format::Json => writeln!(out, "{}", report.json()),
        format => report.write(&mut Pen {
            out,
            is_markdown: format == Format::Markdown,
            folds,
        }),
    });
    if !findings.is_empty() {
        terminal.status(&format!("Failed on {}", and_list(&findings)));
    }
    outcome
}
