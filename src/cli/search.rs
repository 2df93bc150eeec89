//! `relsite search`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use super::Outcome;
use super::arguments::Search;
use super::terminal::{self, FAINT, STRONG, Terminal};
use crate::cli::load::Loaded;
use crate::link::Archive;
use crate::model::category::Category;
use crate::model::text::{and_list, count, printable, truncate};
use crate::site::search::{Answer, Documents, Index, Row, Rows};
use crate::site::words::{self, StreamSummary};

const MAX_TITLE_CHARS: usize = 200;

pub fn run(loaded: &Loaded, options: &Search, terminal: Terminal) -> Outcome {
    let Loaded {
        archive,
        answers,
        urls,
        ..
    } = loaded;
    let query = [std::slice::from_ref(&options.query), &options.more]
        .concat()
        .join(" ");
    // The process ends sooner if the index is never freed.
    let documents = ManuallyDrop::new(Documents::of(archive));
    let index = ManuallyDrop::new(Index::build(archive, &documents)?);
    let answer = index.answer(Rows::new(answers, urls), &query, options.limit)?;
    if options.json {
        return terminal::print(|out| writeln!(out, "{}", serde_json::to_string(&answer)?));
    }
    terminal::print(|out| {
        answer
            .results
            .iter()
            .try_for_each(|row| write_row(archive, row, out))
    })?;
    summarize(&answer, terminal);
    Ok(())
}

fn write_row(archive: &Archive, row: &Row, out: &mut dyn Write) -> io::Result<()> {
    let has_several_projects = archive.catalog.projects.len() > 1;
    let text = truncate(row.text.lines().next().unwrap_or_default(), MAX_TITLE_CHARS);
    let title: Vec<_> = row
        .name
        .into_iter()
        .chain([&*text])
        .filter(|part| !part.is_empty())
        .collect();
    writeln!(out, "{STRONG}{}{STRONG:#}", printable(&title.join(": ")))?;

    let mut facts = vec![row.kind];
    if has_several_projects {
        facts.extend(row.project);
    }
    facts.extend(
        row.components
            .iter()
            .chain(&row.issues)
            .map(|link| link.name),
    );
    facts.extend(row.pull_request.as_deref());
    facts.extend(row.aliases.iter().map(String::as_str));
    facts.extend(&row.tags);
    writeln!(out, "  {}", printable(&facts.join(" · ")))?;

    if !row.lacks.is_empty() {
        writeln!(out, "  without {}", printable(&row.lacks.join(", ")))?;
    }

    let summary = StreamSummary::of(archive, &row.first_releases);
    for first in summary.own {
        let stream = &archive[first.stream];
        write!(out, "  ")?;
        if summary.spans_projects || (has_several_projects && row.project.is_none()) {
            write!(out, "{} ", printable(&archive[stream.project].name))?;
        }
        write!(out, "{}: {}", stream.name, archive[first.release].version)?;
        if let Some(caveat) = words::caveat(archive, first) {
            write!(out, " ({caveat})")?;
        }
        if let Some(through) = words::through(archive, &first.via) {
            write!(out, ", {}", printable(&through))?;
        }
        writeln!(out)?;
    }
    for (opening, names) in [
        ("inherited by", summary.inheriting),
        ("likely in", summary.likely),
        ("declared fixed in", row.fixed_versions.join(", ").into()),
    ] {
        if !names.is_empty() {
            writeln!(out, "  {opening} {}", printable(&names))?;
        }
    }
    writeln!(out, "  {FAINT}{}{FAINT:#}\n", row.url)
}

fn summarize(answer: &Answer, terminal: Terminal) {
    for correction in &answer.corrections {
        terminal.status(&format!(
            "Searched for {} instead of {}",
            correction.searched.join(" or "),
            correction.typed
        ));
    }
    for key in &answer.absent {
        terminal.status(&format!("{key} was not found in this archive"));
    }
    for filter in &answer.unknown_filters {
        let known = Category::ALL.map(Category::name).join(", ");
        terminal.status(&format!("{filter} is no filter; is: takes {known}"));
    }
    if !answer.found_by.is_empty() {
        let keys = and_list(&answer.found_by);
        terminal.status(&format!("Found by {keys}, whatever the other words"));
    }
    if !answer.left_out.is_empty() {
        let words = and_list(&answer.left_out);
        terminal.status(&format!(
            "No result has all the words; the first lacks {words}"
        ));
    }
    if answer.total == 0 && answer.has_filters && answer.absent.is_empty() {
        terminal.status(&match answer.filtered_out {
            0 => "Nothing passes the filters".into(),
            hidden => format!("The filters leave none of {}", count(hidden, "result")),
        });
    }
    let (shown, total) = (answer.results.len(), count(answer.total, "result"));
    if shown < answer.total {
        terminal.status(&format!("{shown} of {total}; --limit shows more"));
    } else {
        terminal.status(&total);
    }
}
