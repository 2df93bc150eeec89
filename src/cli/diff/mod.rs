//! `relsite diff`.

mod choice;
mod json;
mod report;

use self::choice::Choice;
use self::report::Report;
use super::arguments::{Diff, Format};
use super::{Outcome, terminal};
use crate::answer;
use crate::archive::Archive;

pub fn run(archive: &Archive, options: &Diff) -> Outcome {
    let Choice {
        from,
        to,
        component,
    } = choice::of(archive, options)?;
    let mut comparison = answer::compare(archive, from, to);
    if let Some(component) = component {
        for changes in [
            &mut comparison.added,
            &mut comparison.missing,
            &mut comparison.reverted,
        ] {
            changes.retain(|&change| archive.components.of_change(change).contains(&component));
        }
    }
    terminal::print(|out| match options.format {
        Format::Json => writeln!(out, "{}", json::of(archive, &comparison)),
        format => Report {
            archive,
            comparison: &comparison,
            is_markdown: format == Format::Markdown,
        }
        .write(out),
    })
}
